//! Finding a tie branch on which a line is true.

use super::line::Claim;
use crate::data::{Data, Value};
use crate::query::{Query, Solver};
use itertools::Itertools;
use std::collections::BTreeSet;

const NEIGHBOR_LIMIT: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Only the choices that the line itself makes.
    OwnChoices,
    AnyBranch,
}

/// The solver, or a tie branch of it on which the `earlier` claims stay true, if one bears the claim out.
/// Clears `all_ties` if it had to leave some branch untried.
pub(super) fn branch_for(
    claim: &Claim,
    solver: Solver,
    reach: Reach,
    earlier: &[Claim],
    all_ties: &mut bool,
) -> Option<Solver> {
    let Ok(outcome) = solver.evaluate(&claim.query) else {
        let agrees = |branch: &Solver| earlier.iter().chain([claim]).all(|claim| claim.holds(branch));
        return neighbors(&solver).filter(|_| reach == Reach::AnyBranch).find(agrees);
    };
    if claim.fits(solver.data(), &outcome) {
        return Some(solver);
    }
    if outcome.ties().is_empty() {
        return None;
    }
    let claims = earlier.iter().filter(|earlier| earlier.holds(&solver)).chain([claim]).collect_vec();
    let agrees = |branch: &Solver| claims.iter().rev().all(|claim| claim.holds(branch));
    let own_picks = claim.entries(solver.data(), &outcome);
    let own = Some(solver.branch(own_picks.clone())).filter(agrees);
    if own.is_some() || reach == Reach::OwnChoices {
        return own;
    }
    if let Some(guided) = guided(&solver, &claims).map(|guided| guided.branch(own_picks)).filter(agrees) {
        return Some(guided);
    }
    let mut walk = solver.walk(&claim.query, &outcome);
    let first = walk.find(|branch| claim.fits(solver.data(), &branch.outcome));
    *all_ties &= walk.is_complete;
    let first = first?.solver;
    if agrees(&first) {
        return Some(first);
    }
    // The walk merges branches that this line cannot tell apart, though the earlier lines can.
    let all = Query::list(claims.iter().map(|claim| &claim.query));
    let mut walk = solver.walk(&all, &solver.evaluate(&all).ok()?);
    let found = walk.find(|branch| agrees(&branch.solver));
    *all_ties &= walk.is_complete;
    found.map(|branch| branch.solver)
}

/// The runs that settle just one tie differently.
pub(super) fn neighbors(solver: &Solver) -> impl Iterator<Item = Solver> {
    let picks =
        solver.trace.ties().iter().flat_map(|tie| tie.options.iter().map(|option| (tie.address, option.clone())));
    picks.take(NEIGHBOR_LIMIT).map(|pick| solver.branch([pick]))
}

/// The points of a value, after adding those of each set inside it to `groups`.
fn points_of(data: &Data, value: &Value, groups: &mut Vec<BTreeSet<usize>>) -> BTreeSet<usize> {
    let (Value::Set(items) | Value::List(items)) = value else { return data.candidates(value).into_iter().collect() };
    let points: BTreeSet<usize> = items.iter().flat_map(|item| points_of(data, item, groups)).collect();
    groups.push(points.clone());
    points
}

/// Settles each tie so as to build the clusters that the claims name. It reaches branches too far out to walk to.
fn guided(solver: &Solver, claims: &[&Claim]) -> Option<Solver> {
    let (data, mut groups) = (solver.data(), vec![]);
    for claim in claims.iter().filter(|claim| claim.typed.all_numbers().is_empty()) {
        points_of(data, &claim.typed, &mut groups);
    }
    groups.iter().find(|group| group.len() > 1)?;
    let rank = |option: &&Value| {
        let points = points_of(data, option, &mut vec![]);
        let crosses = |group: &BTreeSet<usize>| {
            !group.is_disjoint(&points) && !group.is_subset(&points) && !points.is_subset(group)
        };
        // Joining two claimed clusters is put off for as long as anything else can happen.
        let spans = groups.iter().filter(|group| group.is_subset(&points)).count() > 2;
        (
            groups.iter().any(crosses),
            spans,
            groups.iter().filter(|group| points.is_subset(group)).map(BTreeSet::len).min().unwrap_or(usize::MAX),
        )
    };
    let mut branch = solver.clone();
    for position in 0..4 * data.len() {
        let Some(tie) = branch.trace.story().ok().and(branch.trace.ties().get(position)) else { break };
        let taken = &tie.options[tie.taken];
        let best = [taken].into_iter().chain(&tie.options).min_by_key(rank)?;
        if best != taken {
            branch = branch.branch([(tie.address, best.clone())]);
        }
    }
    Some(branch)
}
