//! The member of a set that is nearest to the others.

use crate::data::Value;
use crate::fault::Result;
use crate::method::{Call, Function, Reading};
use crate::metric::Space;
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Address, Cell, Prefer, Rule, Scene, Table, group_name, stage};
use itertools::Itertools;

pub static IS_MEAN: Rule = Rule::mistake(
    "medoid-is-mean",
    "take the mean as the medoid",
    "A medoid is one of the points: the one with the least total distance.",
);
pub static NEAREST_MEAN: Rule = Rule::mistake(
    "medoid-nearest-mean",
    "take the point nearest the mean",
    "The medoid has the least total of plain distances, and need not be nearest the mean.",
);

pub const FUNCTION: Function = Function::new(
    "medoid(set)",
    "The member with the least total distance to the others",
    "medoid({P1, P2, P3})",
    medoid,
)
.explained(explain)
.with_rules(const { &[&IS_MEAN, &NEAREST_MEAN] });

/// The point nearest the mean is the one with the least total of squared distances.
pub fn total_distance<T: Scalar>(space: &Space, from: usize, members: &[usize]) -> T {
    let distances = members
        .iter()
        .filter(|member| **member != from)
        .map(|member| space.distance::<T>(from, *member));
    T::total(
        distances.map(
            |distance| if space.hand.uses(&NEAREST_MEAN) { distance.square() } else { distance },
        ),
    )
}

/// That total, as a number that equals those it ties with.
pub fn compared_total(space: &Space, from: usize, members: &[usize]) -> Number {
    if space.is_exact() {
        return total_distance(space, from, members);
    }
    space.slack(from).of_a_sum(members.len()).number(&total_distance::<f64>(space, from, members))
}

fn totals(call: &Call) -> Result<Vec<(usize, Number)>> {
    let (space, members) = (call.space(), call.group(0)?.into_iter().sorted().collect_vec());
    space.check_distances("a medoid")?;
    Ok(members.iter().map(|member| (*member, compared_total(space, *member, &members))).collect())
}

fn medoid(call: &Call) -> Result<Reading> {
    let (space, members) = (call.space(), call.group(0)?);
    let at = Address::new(0, stage::MEASURE, 1).about(group_name(&members));
    if space.hand.uses(&IS_MEAN) && space.vectors().is_some() {
        return Ok(Reading::new(Value::place(space.mean(&members)), at));
    }
    let mut chooser = space.chooser();
    let best =
        chooser.best(at, Prefer::Least, totals(call)?.into_iter(), |point| Value::Point(*point));
    Ok(Reading {
        ties: chooser.ties,
        ..Reading::blank(Value::Point(best.unwrap_or(members[0])), at)
    })
}

fn explain(call: &Call) -> Result<Vec<Scene>> {
    let (space, members, totals) = (call.space(), call.group(0)?, totals(call)?);
    let least = Number::least(totals.iter().map(|(_, total)| total.clone()));
    let best = totals.iter().position(|(_, total)| *total == least).unwrap_or(0);
    let (medoid, name) = (totals[best].0, space.data.name(totals[best].0));
    let table = Table::new("Totals", ["candidate", "total distance"]).rows(
        totals.len(),
        Some(best),
        |row| {
            vec![
                Cell::new(space.heading(totals[row].0)),
                Cell::number(&totals[row].1).best(totals[row].1 == least),
            ]
        },
    );
    let scene = Scene::new(format!(
        "Add each member's distances to the others. The least total is {name}'s, so {name} is the medoid."
    ));
    let plot = space.plot(|point| members.contains(&point).then_some(0), &[medoid]);
    Ok(vec![
        scene
            .working([total_distance::<Worked>(space, medoid, &members)
                .line(&format!("total for {name}"))])
            .table(table)
            .figure(plot),
    ])
}
