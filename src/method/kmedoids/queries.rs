//! Queries about medoids and their cost.

use super::search::{Stand, Swap, step_of};
use super::{KMedoids, medoids_address, scenes};
use crate::data::Value;
use crate::fault::{Result, refuse};
use crate::method::centered::{SCORE, round_asked};
use crate::method::measures::partition::in_number_type;
use crate::method::{Call, Function, Numbering, Reading, Working};
use crate::number::Scalar;
use crate::trace::{Address, Scene};

pub const FUNCTIONS: &[Function] = &[
    Function::new("medoids(after=t)", "The medoids after t swaps", "medoids(after=0)", medoids)
        .numbered(Numbering::List),
    Function::new(
        "cost(after=t)",
        "The sum of the distances to the medoids",
        "cost(after=0)",
        cost,
    )
    .worked(|call, at| Ok(Working::of([scenes::cost_line(call.run_of()?, at.place.round)]))),
    Function::new(
        "swap_cost(out, in, after=t)",
        "The total cost if this swap were made; t defaults to 0",
        "swap_cost(P1, P3)",
        swap_cost,
    )
    .explained(explain)
    .with_rules(const { &[&super::CHANGE_IN_COST] }),
];

fn medoids(call: &Call) -> Result<Reading> {
    let round = round_asked(call)?;
    Ok(Reading::blank(
        Value::sequence(&call.run_of::<KMedoids>()?.stand(round).medoids),
        medoids_address(round),
    ))
}

fn cost(call: &Call) -> Result<Reading> {
    let round = round_asked(call)?;
    Ok(Reading::blank(call.run_of::<KMedoids>()?.cost(round), Address::new(round, SCORE, 0)))
}

fn asked<'a>(call: &'a Call) -> Result<(&'a KMedoids, usize, Stand, Swap)> {
    let run: &KMedoids = call.run_of()?;
    let round = if call.named("after").is_some() { call.after()? } else { 0 };
    let (stand, out, new) = (run.stand(round), call.point(0)?, call.point(1)?);
    match stand
        .medoids
        .iter()
        .position(|medoid| *medoid == out)
        .filter(|_| !stand.medoids.contains(&new))
    {
        Some(slot) => Ok((run, round, stand, (slot, new))),
        None => {
            refuse!("a swap takes a medoid out and brings another point in"; "the medoids here are {}", call.data().set(&stand.medoids))
        }
    }
}

fn swap_cost(call: &Call) -> Result<Reading> {
    let (run, round, stand, swap) = asked(call)?;
    let step = step_of(&stand, run.variant, swap);
    let cost = in_number_type!(run.space, T => stand.swap_cost::<T>(&run.space, round + 1, step, swap).number());
    let cost =
        if run.space.hand.uses(&super::CHANGE_IN_COST) { cost - run.cost(round) } else { cost };
    Ok(Reading {
        horizon: round,
        ..Reading::blank(cost, stand.swap_address(round + 1, step, swap))
    })
}

fn explain(call: &Call) -> Result<Vec<Scene>> {
    let (run, round, stand, swap) = asked(call)?;
    let tried = round < run.rounds()
        && step_of(&stand, run.variant, swap) < scenes::trial_count(run, round + 1);
    Ok(if tried { vec![] } else { vec![scenes::trial(run, round + 1, &stand, &[swap], 0)] })
}
