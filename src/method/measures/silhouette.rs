//! Silhouettes: how much nearer each point is to its own cluster than to the next.

use super::partition::{Clustering, asked};
use crate::data::Value;
use crate::fault::{Result, refuse};
use crate::method::{Call, Function, Reading, WORKSHEET_LIMIT, Working};
use crate::metric::{Metric, Rows, Space};
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Address, Bar, Bars, Cell, LAST, Rule, Scene, Table, stage, thinned};
use crate::words::numbered;
use itertools::Itertools;
use rayon::prelude::*;

/// A score lies between −1 and 1, so its error in floats does not shrink with it.
const SCORE_ERROR: f64 = 1e-12;

static SELF: Rule = Rule::mistake(
    "sil-self",
    "count the point itself in a",
    "a averages over the other members only.",
);
static NEAREST_POINT: Rule = Rule::mistake(
    "sil-b-nearest-point",
    "take b as the distance to the nearest outside point",
    "b is the mean distance to the nearest other cluster.",
);
static ALL_OTHERS: Rule = Rule::mistake(
    "sil-b-all",
    "average b over all the other clusters",
    "b uses only the nearest other cluster.",
);
static SIGN: Rule =
    Rule::mistake("sil-sign", "compute a minus b", "The silhouette is (b − a)/max(a, b).");
static SQUARED: Rule =
    Rule::convention("sil-squared", "use squared distances", "Silhouettes use plain distances.");
pub const RULES: &[&Rule] = &[&SELF, &NEAREST_POINT, &ALL_OTHERS, &SIGN, &SQUARED];

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "silhouette(p?, cut)",
        "A point's silhouette, or the mean over all points",
        "silhouette(P1, after=1)",
        |call| read(call, 2),
    )
    .explained(explain)
    .worked(work)
    .with_rules(RULES),
    Function::new(
        "silhouette_a(p, cut)",
        "The mean distance to the rest of its cluster",
        "silhouette_a(P1, after=1)",
        |call| read(call, 0),
    )
    .explained(explain)
    .worked(work)
    .with_rules(RULES),
    Function::new(
        "silhouette_b(p, cut)",
        "The mean distance to the nearest other cluster",
        "silhouette_b(P1, after=1)",
        |call| read(call, 1),
    )
    .explained(explain)
    .worked(work)
    .with_rules(RULES),
];

pub struct Silhouettes<'a> {
    space: &'a Space,
    clustering: Clustering,
    groups: Vec<Vec<usize>>,
}

fn score<T: Scalar>(a: T, b: T, alone: bool, flipped: bool) -> T {
    let larger = T::most([a.clone(), b.clone()]);
    match (alone || larger == T::count(0), flipped) {
        (true, _) => T::count(0),
        (false, true) => (a - b) / larger,
        (false, false) => (b - a).subtotal() / larger.subtotal(),
    }
}

impl<'a> Silhouettes<'a> {
    pub fn new(space: &'a Space, clustering: Clustering) -> Result<Self> {
        space.check_distances("a silhouette")?;
        space.check_pairwise("a silhouette")?;
        let groups = clustering.partition.groups();
        if groups.iter().filter(|members| !members.is_empty()).count() < 2 {
            refuse!("the silhouette is undefined for one cluster"; "use two or more");
        }
        Ok(Self { space, clustering, groups })
    }

    fn address(&self, point: usize, part: u8) -> Address {
        self.clustering.measure(2, point).part(part)
    }

    fn gap<T: Scalar>(&self, a: usize, b: usize) -> T {
        let distance: T = self.space.distance(a, b);
        match (self.space.metric == Metric::SquaredEuclidean, self.space.hand.uses(&SQUARED)) {
            (true, false) => distance.sqrt().result(),
            (false, true) => distance.square(),
            _ => distance,
        }
    }

    /// `a`, `b` and the silhouette.
    fn parts<T: Scalar>(&self, point: usize) -> [T; 3] {
        let (hand, own) = (&self.space.hand, self.clustering.partition.of[point]);
        let gaps = |members: &[usize]| {
            members
                .iter()
                .filter(|member| **member != point || hand.uses(&SELF))
                .map(|member| self.gap::<T>(point, *member))
                .collect_vec()
        };
        let others = self
            .groups
            .iter()
            .enumerate()
            .filter(|(cluster, members)| *cluster != own && !members.is_empty())
            .map(|(_, members)| gaps(members));
        let b = match () {
            () if hand.uses(&NEAREST_POINT) => T::least(others.flatten()),
            () if hand.uses(&ALL_OTHERS) => T::mean(others.flatten()),
            () => T::least(others.map(|gaps| T::mean(gaps).subtotal())),
        };
        let a = hand.number(self.address(point, 0), T::mean(gaps(&self.groups[own])));
        let b = hand.number(self.address(point, 1), b);
        let silhouette = score(
            a.clone().result(),
            b.clone().result(),
            self.groups[own].len() == 1,
            hand.uses(&SIGN),
        );
        [a, b, hand.number(self.address(point, 2), silhouette)]
    }

    fn numbers(&self, point: usize) -> [Number; 3] {
        if self.space.is_exact() {
            self.parts(point)
        } else {
            self.parts::<f64>(point).map(|part| part.number())
        }
    }

    /// Every point's silhouette.
    fn all(&self) -> Vec<Number> {
        let (space, hand) = (self.space, &self.space.hand);
        let is_plain = hand
            .leaves_alone(self.clustering.at.place.round, stage::MEASURE..stage::RESULT)
            && !RULES.iter().any(|rule| hand.uses(rule))
            && space.metric != Metric::SquaredEuclidean;
        if !is_plain || space.len() <= WORKSHEET_LIMIT {
            return (0..space.len()).map(|point| self.numbers(point)[2].clone()).collect();
        }
        hand.watch.spend(space.len().pow(2) / 8);
        // With the points in cluster order, each cluster's distances are one slice of a row.
        let order = self.groups.concat();
        let rows = Rows::new(self.space, order.clone());
        let one = |row: &mut Vec<f64>, (position, point): (usize, &usize)| {
            let own = self.clustering.partition.of[*point];
            let (mut a, mut b, mut start) = (0.0, f64::INFINITY, 0);
            for (cluster, size) in
                self.groups.iter().map(Vec::len).enumerate().filter(|(_, size)| *size > 0)
            {
                rows.fill(position, start, &mut row[..size]);
                let total = Rows::total(&row[..size]);
                if cluster == own {
                    a = total / (size - 1).max(1) as f64
                } else {
                    b = b.min(total / size as f64)
                }
                start += size;
            }
            (*point, score(a, b, self.groups[own].len() == 1, false))
        };
        let scores: Vec<(usize, f64)> =
            order.par_iter().enumerate().map_init(|| vec![0.0; order.len()], one).collect();
        scores
            .into_iter()
            .sorted_by_key(|(point, _)| *point)
            .map(|(_, score)| Number::within(score, SCORE_ERROR))
            .collect()
    }

    pub fn mean(&self) -> Number {
        self.space.hand.number(self.address(LAST, 2), Number::mean(self.all()))
    }

    fn bars(&self, score: impl Fn(usize) -> Option<Number>, active: Option<usize>) -> Bars {
        let bar = |point: usize| {
            let (score, cluster) = (score(point)?, Some(self.clustering.partition.of[point]));
            Some(Bar {
                label: self.space.data.name(point),
                value: score.float(),
                text: score.compact(),
                cluster,
                active: active == Some(point),
            })
        };
        let points = thinned(self.space.len(), &[]);
        let sample =
            points.iter().step_by(points.len().div_ceil(40)).copied().chain(active).unique();
        let bars = sample
            .filter_map(bar)
            .sorted_by(|a, b| a.cluster.cmp(&b.cluster).then(b.value.total_cmp(&a.value)))
            .collect_vec();
        let low = if bars.iter().any(|bar| bar.value < 0.0) { -1.0 } else { 0.0 };
        Bars { title: "Silhouette plot".into(), bars, range: (low, 1.0) }
    }

    fn table(&self, reached: usize) -> Table {
        Table::new("Silhouettes", ["", "cluster", "a", "b", "s"]).rows(
            self.space.len(),
            Some(reached).filter(|point| *point != LAST),
            |point| {
                let parts = (point <= reached).then(|| self.numbers(point));
                let cell = |part: usize| {
                    parts.as_ref().map_or_else(Cell::pending, |parts| {
                        Cell::number(&parts[part]).fresh(point == reached)
                    })
                };
                vec![
                    Cell::new(self.space.heading(point)),
                    Cell::cluster(self.clustering.partition.of[point]),
                    cell(0),
                    cell(1),
                    cell(2),
                ]
            },
        )
    }

    /// `cut` is the rest of a query's arguments, such as `, k=3`.
    pub fn point_scene(&self, point: usize, cut: &str) -> Scene {
        let [a, b, silhouette] = self.parts::<Worked>(point);
        let (name, own) = (self.space.data.name(point), self.clustering.partition.of[point]);
        let sentence = match self.groups[own].len() {
            1 => format!("{name} is alone in its cluster, so its silhouette is 0 by convention."),
            _ => format!(
                "For {name}, a is its mean distance to the rest of {}, and b its mean distance to the nearest other cluster.",
                numbered("C", own)
            ),
        };
        let query =
            |function: &str| format!("{function}({}{cut})", self.space.data.reference(point));
        Scene::new(sentence)
            .working([a.line("a"), b.line("b"), silhouette.line("s")])
            .table(self.table(point))
            .figure(Some(self.bars(
                |other| (other <= point).then(|| self.numbers(other)[2].clone()),
                Some(point),
            )))
            .ask(format!("a for {name}"), query("silhouette_a"))
            .ask(format!("b for {name}"), query("silhouette_b"))
            .ask(format!("the silhouette of {name}"), query("silhouette"))
    }

    pub fn mean_scene(&self) -> Scene {
        let all = self.all();
        let mean = if self.space.is_exact() {
            Worked::mean(Worked::all(&all))
        } else {
            Worked::of(&Number::mean(all.clone()))
        };
        Scene::new("The silhouette of the whole clustering is the mean over its points. Near 1 is good; below 0, a point sits in the wrong cluster.")
            .working([mean.line("mean s")])
            .table(self.table(LAST))
            .figure(Some(self.bars(|point| Some(all[point].clone()), None)))
    }
}

fn read(call: &Call, part: u8) -> Result<Reading> {
    let silhouettes = Silhouettes::new(call.space(), asked(call)?)?;
    let (value, point) = match call.arguments {
        [] => (silhouettes.mean(), LAST),
        _ => call
            .point(0)
            .map(|point| (silhouettes.numbers(point)[usize::from(part)].clone(), point))?,
    };
    Ok(silhouettes
        .clustering
        .reading(Reading::blank(Value::Number(value), silhouettes.address(point, part))))
}

fn work(call: &Call, at: Address) -> Result<Working> {
    let silhouettes = Silhouettes::new(call.space(), asked(call)?)?;
    if call.arguments.is_empty() {
        return Ok(Working::of(silhouettes.mean_scene().working));
    }
    let (point, part) = (at.place.step, usize::from(at.part));
    let name = call.data().name(point);
    let parts = silhouettes.parts::<Worked>(point);
    let line = |part: usize| parts[part].line(&format!("{}({name})", ["a", "b", "s"][part]));
    // The silhouette rests on a and b, and neither of those on the other.
    Ok(Working::of(if part == 2 { 0..=2 } else { part..=part }.map(line)))
}

fn explain(call: &Call) -> Result<Vec<Scene>> {
    let silhouettes = Silhouettes::new(call.space(), asked(call)?)?;
    let cut: String = call
        .named
        .iter()
        .map(|(name, value)| format!(", {name}={}", call.data().text(value)))
        .collect();
    Ok(match call.arguments {
        [] => (0..call.space().len().min(12))
            .map(|point| silhouettes.point_scene(point, &cut))
            .chain([silhouettes.mean_scene()])
            .collect(),
        _ => vec![silhouettes.point_scene(call.point(0)?, &cut)],
    })
}
