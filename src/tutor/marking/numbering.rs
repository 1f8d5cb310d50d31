//! The student's own numbering of clusters, found by overlap with ours.

use super::Marking;
use super::line::Claim;
use crate::data::{Partition, Value, best_pairing};
use crate::method::Numbering;
use crate::query::{Outcome, Solver};
use crate::trace::END;
use itertools::Itertools;
use std::collections::HashMap;

const CLUSTERS_MATCHED: usize = 40;
const CLUSTERS_PERMUTED: usize = 4;
/// By how many votes another numbering must lead.
const LEAST_GAIN: usize = 2;

/// For each round, our cluster for each of theirs.
#[derive(Default)]
pub(super) struct Renumbering(HashMap<usize, Vec<usize>>);

/// A round, their cluster, and ours.
type Vote = (usize, usize, usize);

/// A distance to the centers after one iteration is numbered as the clusters of the next, which it decides.
fn round(outcome: &Outcome) -> usize {
    outcome.call().map_or(0, |read| match read.reading.at.place.round {
        END => read.reading.horizon,
        own => own.max(read.reading.horizon),
    })
}

fn position(number: &Value) -> Option<usize> {
    usize::try_from(number.whole().ok()? - 1).ok().filter(|position| *position < CLUSTERS_MATCHED)
}

impl Renumbering {
    pub fn is_ours(&self) -> bool {
        self.0.is_empty()
    }

    /// Numberings other than ours that are worth marking again under, each with whether the lines vote for it.
    pub fn candidates(marking: &Marking) -> Vec<(Self, bool)> {
        let (mut rounds, mut all) = (vec![], vec![]);
        for (_, judgement) in marking.judged().filter(|_| marking.untrue() > 0) {
            let outcome = marking.truth.evaluate(&judgement.claim.query).ok();
            let Some(outcome) = outcome.filter(|outcome| outcome.numbering() != Numbering::Nowhere)
            else {
                continue;
            };
            rounds.push(round(&outcome));
            let pairs = pairs(&marking.truth, &judgement.claim, &outcome);
            all.extend(pairs.into_iter().map(|(theirs, ours)| (round(&outcome), theirs, ours)));
        }
        // One line that fits another cluster is a slip; it takes two to show another numbering.
        if rounds.len() < 2 {
            return vec![];
        }
        let count = marking
            .truth
            .ask("centers()")
            .ok()
            .and_then(|centers| Some(centers.value.items().ok()?.len()));
        let size = all
            .iter()
            .map(|(_, theirs, ours)| theirs.max(ours) + 1)
            .chain(count)
            .max()
            .unwrap_or(0)
            .min(CLUSTERS_MATCHED);
        let same = (0..size).collect_vec();
        let overall = elected(&all, &same);
        let each_round = |numbering: &dyn Fn(usize) -> Vec<usize>| {
            Self(rounds.iter().unique().map(|round| (*round, numbering(*round))).collect())
        };
        let voted = each_round(&|round| {
            elected(&all.iter().copied().filter(|(own, ..)| *own == round).collect_vec(), &overall)
        });
        let voted = voted.0.values().any(|numbering| *numbering != same).then_some((voted, true));
        // Slips and ties hide votes, so with few clusters try every numbering that the votes do not speak against.
        let others = same
            .iter()
            .copied()
            .permutations(size)
            .skip(1)
            .take_while(|_| size <= CLUSTERS_PERMUTED && marking.faults() > 0);
        let others = others.filter(|numbering| support(&all, numbering) >= support(&all, &same));
        voted
            .into_iter()
            .chain(others.map(|numbering| (each_round(&|_| numbering.clone()), false)))
            .collect()
    }

    pub fn to_ours(&self, claim: Claim, outcome: &Outcome) -> Claim {
        let (Some(numbering), Some(read)) = (self.0.get(&round(outcome)), outcome.call()) else {
            return claim;
        };
        let ours = |theirs: &Value| numbering.get(position(theirs)?).map(|ours| ours + 1);
        match (outcome.numbering(), &claim.typed) {
            (Numbering::Argument(at), _)
                if let Some(ours) = read.arguments.get(at).and_then(ours) =>
            {
                Claim { query: claim.query.with_argument(at, ours), ..claim }
            }
            (Numbering::Result, typed) if let Some(ours) = ours(typed) => {
                Claim { typed: Value::count(ours), ..claim }
            }
            (Numbering::List, Value::List(items)) if items.len() == numbering.len() => {
                let items = numbering.iter().zip(items).sorted_by_key(|(ours, _)| **ours);
                Claim { typed: Value::List(items.map(|(_, item)| item.clone()).collect()), ..claim }
            }
            _ => claim,
        }
    }

    pub fn to_theirs(&self, outcome: &Outcome) -> Value {
        self.renumbered(&outcome.value, outcome)
    }

    /// The value as the student typed it.
    pub fn typed_in_theirs(&self, claim: &Claim, outcome: &Outcome) -> Value {
        self.renumbered(&claim.typed, outcome)
    }

    /// One of an outcome's possible values, in their numbering.
    fn renumbered(&self, value: &Value, outcome: &Outcome) -> Value {
        let numbering = self.0.get(&round(outcome)).map_or(&[][..], Vec::as_slice);
        let theirs = numbering.iter().position(|ours| Some(*ours) == position(value));
        match (outcome.numbering(), value, theirs) {
            (Numbering::Result, _, Some(theirs)) => Value::count(theirs + 1),
            (Numbering::List, Value::List(items), _) if items.len() == numbering.len() => {
                Value::List(numbering.iter().map(|ours| items[*ours].clone()).collect())
            }
            _ => value.clone(),
        }
    }
}

fn support(votes: &[Vote], numbering: &[usize]) -> usize {
    votes.iter().filter(|(_, theirs, ours)| numbering[*theirs] == *ours).count()
}

fn elected(votes: &[Vote], incumbent: &[usize]) -> Vec<usize> {
    let mut scores = vec![vec![0; incumbent.len()]; incumbent.len()];
    votes.iter().for_each(|(_, theirs, ours)| scores[*theirs][*ours] += 1);
    let best = best_pairing(&scores);
    if support(votes, &best) >= support(votes, incumbent) + LEAST_GAIN {
        best
    } else {
        incumbent.to_vec()
    }
}

/// The clusters of theirs and ours that a line shows to be the same.
fn pairs(truth: &Solver, claim: &Claim, outcome: &Outcome) -> Vec<(usize, usize)> {
    let data = truth.data();
    let pairs = match (outcome.numbering(), &claim.typed) {
        (Numbering::Result, typed) => {
            position(typed).zip(position(&outcome.value)).into_iter().collect()
        }
        (Numbering::Argument(at), _) => {
            let theirs = outcome.call().and_then(|read| position(read.arguments.get(at)?));
            let others = (0..CLUSTERS_MATCHED).map_while(|ours| {
                Some((ours, truth.evaluate(&claim.query.with_argument(at, ours + 1)).ok()?))
            });
            let claim = Claim {
                is_squared: outcome.call().is_some_and(|read| read.function.only_compared),
                ..claim.clone()
            };
            others
                .filter(|(_, other)| claim.fits(data, other))
                .filter_map(|(ours, _)| Some((theirs?, ours)))
                .collect()
        }
        (Numbering::List, typed @ (Value::List(theirs) | Value::Set(theirs))) => {
            let ours = outcome.value.items().unwrap_or_default();
            match (Partition::read(data, typed), Partition::read(data, &outcome.value)) {
                (Ok(theirs), Ok(ours)) => {
                    theirs.matched_to(&ours).into_iter().enumerate().collect()
                }
                _ => itertools::iproduct!(0..theirs.len(), 0..ours.len())
                    .filter(|(their, our)| data.written_as(&ours[*our], &theirs[*their]))
                    .collect(),
            }
        }
        _ => vec![],
    };
    pairs.into_iter().filter(|(theirs, ours)| *theirs.max(ours) < CLUSTERS_MATCHED).collect()
}
