//! Walking every legal way to settle the ties that a query rests on.

use super::{Outcome, Query, Read, Solver};
use crate::data::Value;
use crate::fault::Result;
use crate::method::{Numbering, Sees, WORKSHEET_LIMIT};
use crate::trace::{Address, Allowance, END, Tie, fingerprint, stage};
use itertools::Itertools;
use std::collections::{HashSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

/// The work that looking for a query's other values may do. See `Watch::spend`.
const ALTERNATIVES_WORK: usize = 900_000;
/// More branches than any allowance can pay for are not queued.
const QUEUE_LIMIT: usize = 5_000;

/// One way through the ties.
pub struct Branch {
    pub solver: Solver,
    pub outcome: Outcome,
}

/// A branch that has not been run yet.
#[derive(Default)]
struct Fork {
    picks: Vec<(Address, Value)>,
    /// The ties of the branch that it leaves. The first `settled` of them are not opened again.
    ties: Rc<[Address]>,
    settled: usize,
}

/// The branches of a query other than the solver's own, those with fewest changes first.
pub struct Walk<'a> {
    solver: Solver,
    query: &'a Query,
    waiting: VecDeque<Fork>,
    /// States already expanded, with all that the query has read on the way to them.
    seen: HashSet<u64>,
    allowance: Allowance,
    /// False once some branch is known to be left out.
    pub is_complete: bool,
}

/// A query's value with the others that legal tie choices give.
#[derive(Clone)]
pub struct Answer {
    pub outcome: Outcome,
    pub alternatives: Vec<Value>,
    pub all_ties: bool,
}

impl Solver {
    /// `own` must be this solver's outcome for the query.
    pub fn walk<'a>(&self, query: &'a Query, own: &Outcome, allowance: Allowance) -> Walk<'a> {
        let (waiting, seen) = Default::default();
        let mut walk =
            Walk { solver: self.clone(), query, waiting, seen, allowance, is_complete: true };
        walk.expand(own, &Fork::default());
        if !walk.waiting.is_empty() {
            walk.solver = self.quickened();
        }
        walk
    }

    pub fn answer(&self, query: &Query) -> Result<Answer> {
        let outcome = self.evaluate(query)?;
        let allowance = Allowance::new(&self.hand().watch, ALTERNATIVES_WORK);
        let mut walk = self.walk(query, &outcome, allowance);
        let mut alternatives = Vec::<Value>::new();
        let mut known = HashSet::from([fingerprint(&outcome.value)]);
        for branch in walk.by_ref() {
            let value = &branch.outcome.value;
            let is_new = |known: &Value| !self.data().same(&outcome.as_an_answer(known), value);
            // Values made of points alone are equal only if their fingerprints are, which saves comparing trees.
            let compares =
                !value.all_numbers().is_empty() || outcome.numbering() == Numbering::List;
            if known.insert(fingerprint(value))
                && (!compares || (is_new(&outcome.value) && alternatives.iter().all(is_new)))
            {
                alternatives.push(self.exact_value(query, branch));
            }
        }
        self.hand().watch.check()?;
        Ok(Answer { all_ties: walk.is_complete, outcome, alternatives })
    }

    /// A walk may only estimate its values. On a problem that is worked by hand, those shown are exact.
    fn exact_value(&self, query: &Query, Branch { solver, outcome }: Branch) -> Value {
        let needs_a_run = solver.hand().is_estimating()
            && !outcome.value.is_exact()
            && self.data().len() <= WORKSHEET_LIMIT;
        let exact =
            needs_a_run.then(|| self.on_branch_of(solver.hand()).evaluate(query).ok()).flatten();
        exact.unwrap_or(outcome).value
    }
}

/// The options of a tie that could change a value.
struct Choices {
    options: Vec<usize>,
    /// False if the tie does not list them all.
    are_all_listed: bool,
}

/// How much of a tie matters to a value, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bearing {
    None,
    Rivals,
    Every,
}

impl Outcome {
    /// The ties that it rests on, in the order met.
    pub fn ties(&self) -> Vec<&Tie> {
        let traces =
            self.reads.iter().map(|read| &read.trace).unique_by(|trace| Arc::as_ptr(trace));
        let of_runs = traces.flat_map(|trace| {
            let of_trace = self.reads.iter().filter(|read| Arc::ptr_eq(&read.trace, trace));
            let horizon = of_trace.map(Read::horizon).max().flatten();
            trace.ties().iter().filter(move |tie| Some(tie.address.place.round) <= horizon)
        });
        of_runs
            .chain(self.reads.iter().flat_map(|read| &read.reading.ties))
            .unique_by(|tie| tie.address)
            .collect()
    }

    /// Whether settling some tie differently could change it.
    pub fn has_other_branches(&self) -> bool {
        self.ties().into_iter().any(|tie| !self.choices(tie).options.is_empty())
    }

    pub fn knows_its_ties(&self) -> bool {
        self.reads.iter().all(|read| read.trace.knows_its_ties() && read.trace.space.is_exact())
    }

    fn choices(&self, tie: &Tie) -> Choices {
        let options = match (self.reads.iter().map(|read| read.bearing(tie)).max(), &tie.reordering)
        {
            (Some(Bearing::None), _) => vec![],
            (Some(Bearing::Rivals), Some(reordering)) => reordering.rivals.clone(),
            _ => (0..tie.options.len() + usize::from(!tie.complete)).collect(),
        };
        let (listed, unlisted): (Vec<_>, Vec<_>) =
            options.into_iter().partition(|option| *option < tie.options.len());
        let options = listed.into_iter().filter(|option| *option != tie.taken).collect();
        Choices { options, are_all_listed: unlisted.is_empty() }
    }

    /// Equal for two branches only if the query has the same possible values on both from `round` on.
    fn future(&self, round: usize) -> Option<u64> {
        let trace = &self.reads.first()?.trace;
        let alone = self
            .reads
            .iter()
            .all(|read| Arc::ptr_eq(&read.trace, trace) && read.reading.ties.is_empty());
        let done = round.checked_sub(1).filter(|_| alone && !self.is_chained && round != END)?;
        let past = self.reads.iter().map(|read| {
            let history = read
                .reading
                .history
                .iter()
                .filter(|(own, _)| *own <= done)
                .fold(0, |sum: u64, (_, mark)| sum.wrapping_add(*mark));
            (history, (read.reading.horizon <= done).then_some(&read.reading.value))
        });
        Some(fingerprint((done, trace.state(done)?, past.collect_vec())))
    }
}

impl Read {
    /// The last round whose ties matter; none for a value that the data alone give.
    fn horizon(&self) -> Option<usize> {
        let place = self.reading.at.place;
        (place.round > 0 || place.stage > stage::PAIR).then_some(self.reading.horizon)
    }

    fn bearing(&self, tie: &Tie) -> Bearing {
        let Some(reordering) = &tie.reordering else { return Bearing::Every };
        let Some(horizon) = self.horizon().filter(|horizon| *horizon >= tie.address.place.round)
        else {
            return Bearing::None;
        };
        match self.reading.sees {
            Sees::Round if horizon != END && horizon <= reordering.last_round => Bearing::Every,
            Sees::Round | Sees::Heights if reordering.keeps_heights => Bearing::None,
            Sees::Round | Sees::Heights | Sees::Shape => Bearing::Rivals,
        }
    }
}

impl Walk<'_> {
    /// Queues the other options of each tie that the fork leaves open.
    fn expand(&mut self, outcome: &Outcome, fork: &Fork) {
        self.is_complete &= outcome.knows_its_ties();
        let settled: HashSet<&Address> = fork.ties[..fork.settled].iter().collect();
        let ties = outcome.ties();
        let addresses: Rc<[Address]> = ties.iter().map(|tie| tie.address).collect();
        let mut last_round = None;
        for (position, tie) in ties.into_iter().enumerate() {
            let round = tie.address.place.round;
            let opens_round = last_round.replace(round) != Some(round);
            if settled.contains(&tie.address) {
                continue;
            }
            let Choices { options, are_all_listed } = outcome.choices(tie);
            if opens_round
                && !options.is_empty()
                && outcome.future(round).is_some_and(|future| !self.seen.insert(future))
            {
                return;
            }
            self.is_complete &= are_all_listed;
            if self.waiting.len() + options.len() > QUEUE_LIMIT {
                self.is_complete = false;
                return;
            }
            for option in options {
                let picks = fork
                    .picks
                    .iter()
                    .cloned()
                    .chain([(tie.address, tie.options[option].clone())])
                    .collect();
                self.waiting.push_back(Fork {
                    picks,
                    ties: addresses.clone(),
                    settled: position + 1,
                });
            }
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Branch;

    fn next(&mut self) -> Option<Branch> {
        while let Some(fork) = self.waiting.pop_front() {
            if self.allowance.is_spent() {
                self.is_complete = false;
                return None;
            }
            let solver = self.solver.branch(fork.picks.clone());
            match solver.evaluate(self.query) {
                Ok(outcome) => {
                    self.expand(&outcome, &fork);
                    return Some(Branch { solver, outcome });
                }
                // The query has no value on this branch, and the ties beyond it stay unseen.
                Err(_) => self.is_complete = false,
            }
        }
        None
    }
}
