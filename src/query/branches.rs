//! Walking every legal way to settle the ties that a query rests on.

use super::{Outcome, Query, Solver};
use crate::data::{EXACT_LIMIT, Value};
use crate::fault::Result;
use crate::method::Numbering;
use crate::trace::{Address, END, Tie, fingerprint};
use itertools::Itertools;
use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

const LEAST_BUDGET: usize = 256;
const MOST_BUDGET: usize = 20_000;
/// Above this many points, a walk that cannot finish stops as soon as that is certain.
const PATIENT_LIMIT: usize = 30;

type Picks = Vec<(Address, Value)>;

/// One way through the ties.
pub struct Branch {
    pub solver: Solver,
    pub outcome: Outcome,
}

/// The branches of a query other than the solver's own, those with fewest changes first.
pub struct Walk<'a> {
    solver: &'a Solver,
    query: &'a Query,
    waiting: VecDeque<Picks>,
    /// States already expanded, with all that the query has read on the way to them.
    seen: HashSet<u64>,
    budget: usize,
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
    pub fn walk<'a>(&'a self, query: &'a Query, own: &Outcome) -> Walk<'a> {
        let budget = (4_000_000 / self.data().len().max(1).saturating_pow(3)).clamp(LEAST_BUDGET, MOST_BUDGET);
        let mut walk =
            Walk { solver: self, query, waiting: VecDeque::new(), seen: HashSet::new(), budget, is_complete: true };
        walk.expand(own, vec![]);
        walk
    }

    pub fn answer(&self, query: &Query) -> Result<Answer> {
        let outcome = self.evaluate(query)?;
        let (mut walk, mut alternatives) = (self.walk(query, &outcome), Vec::<Value>::new());
        let mut known = HashSet::from([fingerprint(&outcome.value)]);
        for branch in walk.by_ref() {
            let value = branch.outcome.value;
            let is_new = |known: &Value| !self.data().same(&outcome.as_an_answer(known), &value);
            // Values made of points alone are equal only if their fingerprints are, which saves comparing trees.
            let compares = !value.all_numbers().is_empty() || outcome.numbering() == Numbering::List;
            if known.insert(fingerprint(&value))
                && (!compares || (is_new(&outcome.value) && alternatives.iter().all(is_new)))
            {
                alternatives.push(value);
            }
        }
        self.hand().watch.check()?;
        Ok(Answer { all_ties: walk.is_complete, outcome, alternatives })
    }
}

impl Outcome {
    /// The ties that could change it, in the order met.
    pub fn ties(&self) -> Vec<&Tie> {
        let traces = self.reads.iter().map(|read| &read.trace).unique_by(|trace| Arc::as_ptr(trace));
        let of_runs = traces.flat_map(|trace| {
            let horizon = self
                .reads
                .iter()
                .filter(|read| Arc::ptr_eq(&read.trace, trace))
                .map(|read| read.horizon())
                .max()
                .flatten();
            trace.ties().iter().filter(move |tie| Some(tie.address.place.round) <= horizon)
        });
        of_runs.chain(self.reads.iter().flat_map(|read| &read.reading.ties)).unique_by(|tie| tie.address).collect()
    }

    /// Equal for two branches only if the query has the same possible values on both from `round` on.
    fn future(&self, round: usize) -> Option<u64> {
        let trace = &self.reads.first()?.trace;
        let alone = self.reads.iter().all(|read| Arc::ptr_eq(&read.trace, trace) && read.reading.ties.is_empty());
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

impl super::Read {
    /// The last round whose ties matter; none for a value that the data alone give.
    fn horizon(&self) -> Option<usize> {
        (self.reading.at.place.round > 0 || self.reading.at.place.stage > crate::trace::stage::PAIR)
            .then_some(self.reading.horizon)
    }
}

impl Walk<'_> {
    /// Queues the other options of each tie that `picks` leaves open.
    fn expand(&mut self, outcome: &Outcome, mut picks: Picks) {
        let is_large = self.solver.data().len() > EXACT_LIMIT;
        self.is_complete &= outcome.reads.iter().all(|read| read.trace.knows_its_ties() && !is_large);
        let (settled, mut round): (HashSet<Address>, _) = (picks.iter().map(|(address, _)| *address).collect(), None);
        for tie in outcome.ties() {
            let opens_round = round.replace(tie.address.place.round) != Some(tie.address.place.round);
            if settled.contains(&tie.address) {
                continue;
            }
            if opens_round && outcome.future(tie.address.place.round).is_some_and(|future| !self.seen.insert(future)) {
                return;
            }
            self.is_complete &= tie.complete;
            for (_, option) in tie.options.iter().enumerate().filter(|(index, _)| *index != tie.taken) {
                if self.budget == 0 {
                    self.is_complete = false;
                    self.waiting.truncate(if self.solver.data().len() > PATIENT_LIMIT { 8 } else { usize::MAX });
                    return;
                }
                self.budget -= 1;
                self.waiting.push_back(picks.iter().cloned().chain([(tie.address, option.clone())]).collect());
            }
            picks.push((tie.address, tie.options[tie.taken].clone()));
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Branch;

    fn next(&mut self) -> Option<Branch> {
        while let Some(picks) = self.waiting.pop_front().filter(|_| self.solver.hand().watch.check().is_ok()) {
            let solver = self.solver.branch(picks.clone());
            match solver.evaluate(self.query) {
                Ok(outcome) => {
                    self.expand(&outcome, picks);
                    return Some(Branch { solver, outcome });
                }
                // The query has no value on this branch, and the ties beyond it stay unseen.
                Err(_) => self.is_complete = false,
            }
        }
        None
    }
}
