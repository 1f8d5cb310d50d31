//! Finding a tie branch on which a line is true.

use super::Marking;
use super::line::Claim;
use super::trial::Witness;
use crate::data::{Data, Value};
use crate::query::{Outcome, Query, Solver};
use crate::trace::{Address, Allowance, END, Tie};
use itertools::Itertools;
use std::collections::BTreeSet;

const NEIGHBOR_WORK: usize = 300_000;
const GUIDING_WORK: usize = 300_000;

pub(super) enum Reach {
    /// Only the choices that the line itself makes.
    OwnChoices,
    AnyBranch(Allowance),
}

pub(super) enum Search {
    Found(Box<Witness>),
    /// It is complete if no branch was left untried.
    NotFound {
        is_complete: bool,
    },
}

impl Search {
    pub fn found(self) -> Option<Witness> {
        if let Self::Found(witness) = self { Some(*witness) } else { None }
    }

    fn on(branch: Option<Solver>, claim: &Claim, is_complete: bool) -> Self {
        let witness = |branch: Solver| {
            Some(Witness {
                outcome: branch.evaluate(&claim.query).ok()?,
                hand: branch.hand().clone(),
            })
        };
        branch
            .and_then(witness)
            .map_or(Self::NotFound { is_complete }, |witness| Self::Found(witness.into()))
    }
}

/// Looks for the claim in the solver's run, and then on its tie branches that keep the `earlier` claims true.
pub(super) fn branch_for(
    claim: &Claim,
    solver: &Solver,
    earlier: &[Claim],
    reach: &Reach,
) -> Search {
    let Ok(outcome) = solver.evaluate(&claim.query) else {
        let agrees =
            |branch: &Solver| earlier.iter().chain([claim]).all(|claim| claim.holds(branch));
        let may_look = matches!(reach, Reach::AnyBranch(_));
        return Search::on(neighbors(solver).take_while(|_| may_look).find(agrees), claim, true);
    };
    if claim.fits(solver.data(), &outcome) {
        return Search::Found(Witness { hand: solver.hand().clone(), outcome }.into());
    }
    if !outcome.has_other_branches() {
        return Search::NotFound { is_complete: outcome.knows_its_ties() };
    }
    let claims =
        earlier.iter().filter(|earlier| earlier.holds(solver)).chain([claim]).collect_vec();
    let agrees = |branch: &Solver| claims.iter().rev().all(|claim| claim.holds(branch));
    let (quick, own_picks) = (solver.quickened(), own_picks(claim, solver.data(), &outcome));
    let own = (!own_picks.is_empty()).then(|| quick.branch(own_picks.clone())).filter(agrees);
    let (None, Reach::AnyBranch(allowance)) = (&own, reach) else {
        return Search::on(own, claim, false);
    };
    let guided = guided(&quick, claims.iter().map(|claim| &claim.typed), allowance)
        .map(|guided| guided.branch(own_picks))
        .filter(agrees);
    if guided.is_some() {
        return Search::on(guided, claim, true);
    }
    let mut walk = quick.walk(&claim.query, &outcome, allowance.clone());
    let first =
        walk.find(|branch| claim.fits(solver.data(), &branch.outcome)).map(|branch| branch.solver);
    if first.as_ref().is_none_or(agrees) {
        return Search::on(first, claim, walk.is_complete);
    }
    // The walk merges branches that this line cannot tell apart, though the earlier lines can.
    let all = Query::list(claims.iter().map(|claim| &claim.query));
    let Ok(outcome) = solver.evaluate(&all) else { return Search::NotFound { is_complete: false } };
    let mut walk = quick.walk(&all, &outcome, allowance.clone());
    let found = walk.find(|branch| agrees(&branch.solver)).map(|branch| branch.solver);
    Search::on(found, claim, walk.is_complete)
}

/// The line's entries as tie choices. A final answer also speaks for the same choice in the rounds before it.
fn own_picks(claim: &Claim, data: &Data, outcome: &Outcome) -> Vec<(Address, Value)> {
    let entries = claim.entries(data, outcome);
    let pick = |tie: &&Tie| {
        let is_its_choice =
            |address: &Address| *address == tie.address || *address == tie.address.in_round(END);
        entries
            .iter()
            .find(|(address, _)| is_its_choice(address))
            .map(|(_, value)| (tie.address, value.clone()))
    };
    let of_ties = outcome.ties().iter().filter_map(pick).collect_vec();
    // Ties that appear only after those choices are settled by the entries too.
    if of_ties.is_empty() { of_ties } else { [entries, of_ties].concat() }
}

/// The runs that settle just one tie differently.
pub(super) fn neighbors(solver: &Solver) -> impl Iterator<Item = Solver> {
    let picks = solver
        .trace
        .ties()
        .iter()
        .flat_map(|tie| tie.options.iter().map(|option| (tie.address, option.clone())));
    let allowance = Allowance::new(&solver.hand().watch, NEIGHBOR_WORK);
    picks.take_while(move |_| !allowance.is_spent()).map(|pick| solver.branch([pick]))
}

/// The points of a value, after adding those of each set inside it to `groups`.
fn points_of(data: &Data, value: &Value, groups: &mut Vec<BTreeSet<usize>>) -> BTreeSet<usize> {
    let (Value::Set(items) | Value::List(items)) = value else {
        return data.candidates(value).into_iter().collect();
    };
    let points: BTreeSet<usize> =
        items.iter().flat_map(|item| points_of(data, item, groups)).collect();
    groups.push(points.clone());
    points
}

/// Another tie branch that builds the clusters which the page names. A line such as `linkage({A, B}, C)` is true on any
/// branch, but shows which one the student took.
pub(super) fn named_by(marking: &Marking, truth: &Solver) -> Option<Solver> {
    let lines = marking.judged().map(|(_, judgement)| judgement);
    let values = lines.flat_map(|line| {
        line.own.reads.iter().flat_map(|read| &read.arguments).chain([&line.claim.typed])
    });
    let branch =
        guided(&truth.quickened(), values, &Allowance::new(&truth.hand().watch, GUIDING_WORK))?;
    (!branch.hand().has_the_picks_of(truth.hand())).then(|| truth.on_branch_of(branch.hand()))
}

/// Settles each tie so as to build the clusters among these values. It reaches branches too far out to walk to.
fn guided<'a>(
    solver: &Solver,
    values: impl Iterator<Item = &'a Value>,
    allowance: &Allowance,
) -> Option<Solver> {
    let (data, mut groups) = (solver.data(), vec![]);
    for value in values.filter(|value| value.all_numbers().is_empty()) {
        points_of(data, value, &mut groups);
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
            groups
                .iter()
                .filter(|group| points.is_subset(group))
                .map(BTreeSet::len)
                .min()
                .unwrap_or(usize::MAX),
        )
    };
    let mut branch = solver.clone();
    for position in (0..4 * data.len()).take_while(|_| !allowance.is_spent()) {
        let Some(tie) = branch.trace.story().ok().and(branch.trace.ties().get(position)) else {
            break;
        };
        let taken = &tie.options[tie.taken];
        let best = [taken].into_iter().chain(&tie.options).min_by_key(rank)?;
        if best != taken {
            branch = branch.branch([(tie.address, best.clone())]);
        }
    }
    Some(branch)
}
