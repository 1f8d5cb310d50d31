//! Queries about DIANA's splits.

use super::Diana;
use super::splitting::{mean_address, mean_distance, splinter_address};
use crate::data::Value;
use crate::fault::{Result, refuse};
use crate::method::{Call, Function, Reading, Working};
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Address, END, Scene, fingerprint, stage};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "splinter(i)",
        "The splinter group of split i, in the order its points left",
        "splinter(1)",
        splinter,
    )
    .worked(|call, at| {
        Ok(Working::of(super::scenes::splinter_lines(call.run_of()?, at.place.round)))
    })
    .counting_steps(),
    Function::new(
        "mean_distance(p, set)",
        "A point's mean distance to the others of a set",
        "mean_distance(P1, {P2, P3})",
        |call| {
            let (point, group) = (call.point(0)?, call.group(1)?);
            Ok(Reading::blank(
                mean_distance::<Number>(call.space(), point, &group),
                mean_address(point, &group),
            ))
        },
    )
    .explained(|call| {
        let point = call.point(0)?;
        let name = format!("mean for {}", call.data().name(point));
        let line = mean_distance::<Worked>(call.space(), point, &call.group(1)?).line(&name);
        Ok(vec![
            Scene::new("Add the distances to the other points, and divide by their number.")
                .working([line])
                .table(call.space().data_table(&[])),
        ])
    }),
    Function::new(
        "divisive_coefficient()",
        "The mean of 1 − (a point's last height over the first)",
        "divisive_coefficient()",
        |call| {
            let run: &Diana = call.run_of()?;
            let history = run.splits.iter().enumerate().map(|(index, split)| {
                (index + 1, fingerprint((&split.height, run.tree.halves(index + 1))))
            });
            Ok(Reading::new(coefficient::<Number>(run)?, Address::new(END, stage::RESULT, 0))
                .reading_rounds(history.filter(|_| run.tree.space.is_exact())))
        },
    ),
];

fn splinter(call: &Call) -> Result<Reading> {
    let run: &Diana = call.run_of()?;
    let index = call.index(0, run.splits.len(), "split")?;
    Ok(Reading::blank(Value::sequence(&run.splits[index].splinter), splinter_address(index + 1)))
}

pub fn coefficient<T: Scalar>(run: &Diana) -> Result<T> {
    let Some(first) = run.splits.first().filter(|split| !split.height.is_zero()) else {
        refuse!("the divisive coefficient is undefined when all the points coincide");
    };
    let leaving = run.tree.joins.iter().flat_map(|join| {
        join.children.iter().filter(|child| **child < run.tree.size()).map(|_| &join.height)
    });
    Ok(T::count(1) - T::mean(leaving.map(T::of)).subtotal() / T::of(&first.height))
}
