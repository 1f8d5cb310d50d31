//! The options of a generated MCQ: the mistakes' results first, then near misses.

use crate::data::Value;
use crate::method::Spec;
use crate::number::{Dice, Number, Scalar};
use crate::query::Outcome;
use itertools::Itertools;

const OPTIONS: usize = 4;

pub struct Pool<'a> {
    pub spec: &'a Spec,
    pub outcome: &'a Outcome,
    /// Wrong values that something leads to, the most telling first.
    pub wrong: Vec<Value>,
}

/// The options in random order, the right one among them. A number has `rank` options below it.
pub fn options(pool: &Pool, rank: usize, dice: &mut Dice) -> Option<Vec<String>> {
    let texts = match &pool.outcome.value {
        Value::Number(truth) => numbers(truth, &pool.wrong, rank, dice)?,
        _ => structures(pool, dice)?,
    };
    Some(dice.shuffled(&texts))
}

fn numbers(truth: &Number, wrong: &[Value], rank: usize, dice: &mut Dice) -> Option<Vec<String>> {
    let (whole, size) = (Number::whole, truth.float().abs());
    let is_fraction = size < 1.0 && size > 0.0;
    // Near misses share the answer's denominator, so that its digits do not stand out.
    let parts = (1..=12)
        .find(|parts| (truth.clone() * whole(*parts)).as_whole().is_some() && !is_fraction)
        .unwrap_or(100);
    let reach = ((size * 0.4).max(if is_fraction { 0.3 } else { 3.0 }) * parts as f64) as i64;
    let near = (0..40)
        .map(|_| truth.clone() + whole(dice.between(-reach, reach)) / whole(parts))
        .collect_vec();
    let is_plausible = |value: &Number| {
        (truth.is_negative() || value.float() > 0.0) && (!is_fraction || value.float().abs() < 1.0)
    };
    let candidates = wrong
        .iter()
        .filter_map(|value| value.number().ok())
        .chain(near.into_iter().filter(is_plausible));
    let candidates = candidates.filter(|value| (value.float() - truth.float()).abs() > 0.025);
    let (below, above): (Vec<_>, Vec<_>) =
        candidates.unique_by(|value| value.fixed(2)).partition(|value| value < truth);
    let chosen = below
        .get(..rank)?
        .iter()
        .chain([truth])
        .chain(above.get(..OPTIONS - 1 - rank)?)
        .collect_vec();
    let places = if chosen.iter().all(|value| value.as_whole().is_some()) { 0 } else { 2 };
    Some(chosen.iter().map(|value| value.fixed(places)).collect())
}

fn structures(Pool { spec, outcome, wrong }: &Pool, dice: &mut Dice) -> Option<Vec<String>> {
    let data = &spec.data;
    let plain = |value: &Value| in_order(outcome.as_an_answer(value));
    let classes = spec.classes().into_iter().filter(|_| matches!(outcome.value, Value::Name(_)));
    let mut values: Vec<Value> = vec![];
    let mut add = |value: Value| {
        if values.len() < OPTIONS && values.iter().all(|known| !data.same(known, &value)) {
            values.push(value);
        }
        values.clone()
    };
    let mut known = std::iter::once(&outcome.value)
        .chain(wrong)
        .cloned()
        .chain(classes)
        .map(|value| add(plain(&value)))
        .last()?;
    // Varying any option, and not only the right one, keeps the right one from being the center of them all.
    for attempt in 0..if data.len() > 1 { 40 } else { 0 } {
        let (pair, source) = (
            near_pair(outcome, data.len(), 2 + attempt / 8, dice),
            &known[dice.below(known.len())],
        );
        let moved = moved(source, pair).filter(|_| dice.below(3) > 0);
        known = add(in_order(moved.unwrap_or_else(|| varied(source, pair, dice))));
    }
    let least = if matches!(outcome.value, Value::Name(_) | Value::Truth(_)) { 2 } else { OPTIONS };
    let text = |value: &Value| data.text(&value.map_numbers(&|number| number.rounded(2)));
    (known.len() >= least)
        .then(|| known.iter().map(text).collect_vec())
        .filter(|texts| texts.iter().all_unique())
}

/// A point and one of its nearest, since only those are easy to mix up.
fn near_pair(outcome: &Outcome, count: usize, reach: usize, dice: &mut Dice) -> [usize; 2] {
    let point = dice.below(count);
    let space = outcome
        .reads
        .first()
        .map(|read| &read.trace.space)
        .filter(|space| space.check_distances("").is_ok());
    let gap = |other: &usize| {
        space.map_or(point.abs_diff(*other) as f64, |space| space.distance(point, *other))
    };
    let others =
        (0..count).filter(|other| *other != point).sorted_by(|a, b| gap(a).total_cmp(&gap(b)));
    [point, dice.one_of(&others.take(reach).collect_vec())]
}

/// A partition with one point moved to the cluster of another. `None` for any other value, or if a cluster would empty.
fn moved(value: &Value, [point, other]: [usize; 2]) -> Option<Value> {
    let mut clusters: Vec<Vec<Value>> = value.each(Value::items).ok()?;
    let home =
        |point: usize| clusters.iter().position(|members| members.contains(&Value::Point(point)));
    let (from, to) = home(point).zip(home(other)).filter(|(from, _)| clusters[*from].len() > 1)?;
    clusters[from].retain(|member| *member != Value::Point(point));
    clusters[to].push(Value::Point(point));
    let is_flat = clusters.iter().flatten().all(|member| matches!(member, Value::Point(_)));
    is_flat.then(|| Value::Set(clusters.into_iter().map(Value::Set).collect()))
}

/// With two points exchanged, and numbers nudged.
fn varied(value: &Value, [a, b]: [usize; 2], dice: &mut Dice) -> Value {
    let mut inside =
        |items: &[Value]| items.iter().map(|item| varied(item, [a, b], dice)).collect();
    match value {
        Value::Point(point) if [a, b].contains(point) => Value::Point(a + b - point),
        Value::List(items) => Value::List(inside(items)),
        Value::Set(items) => Value::Set(inside(items)),
        Value::Number(number) => (number.clone() + Number::whole(dice.between(-2, 2))).into(),
        Value::Coordinates(numbers) => Value::Coordinates(
            numbers
                .iter()
                .map(|number| number.clone() + Number::whole(dice.between(-2, 2)))
                .collect(),
        ),
        _ => value.clone(),
    }
}

/// Sets in the order of their first points, so that the way one is written tells nothing.
fn in_order(value: Value) -> Value {
    fn first(value: &Value) -> Option<usize> {
        match value {
            Value::Point(point) => Some(*point),
            Value::Set(items) | Value::List(items) => items.iter().filter_map(first).min(),
            _ => None,
        }
    }
    match value {
        Value::Set(items) => {
            let items = items.into_iter().filter(|item| *item != Value::Set(vec![]));
            Value::Set(items.map(in_order).sorted_by_key(first).collect())
        }
        other => other,
    }
}
