//! The runs that a page may be following, kept up to date as its lines are judged.

use super::Verdict;
use super::branch::neighbors;
use super::line::Claim;
use super::trial::Witness;
use crate::data::Value;
use crate::fault::Result;
use crate::query::{Outcome, Query, Solver};
use crate::trace::{Address, Hand};
use itertools::Itertools;

pub(super) struct Runs {
    /// With the student's tie choices only.
    pub truth: Solver,
    /// With their true and rounded entries too.
    rounded: Hand,
    /// With their slips and choices, but not the numbers written short: a student may go on from more digits.
    slipped: Hand,
    /// With every entry.
    pub entered: Hand,
    /// The run of `entered`. It may lack entries that only shorten its own values, until `catch_up`.
    pub student: Solver,
}

/// Without those that would only repeat the run of the one before.
fn distinct(hands: [&Hand; 2]) -> Vec<Hand> {
    hands.into_iter().dedup_by(|a, b| a.has_the_entries_of(b)).cloned().collect()
}

impl Runs {
    /// `miscopied` stands in the student's runs from the start.
    pub fn new(truth: &Solver, miscopied: Option<(Address, Value)>) -> Self {
        let entered = truth.hand().clone().entering(miscopied);
        let mut runs = Self {
            truth: truth.clone(),
            rounded: truth.hand().clone(),
            slipped: entered.clone(),
            entered,
            student: truth.clone(),
        };
        runs.catch_up();
        runs
    }

    /// The hands of a student who has made no slip.
    pub fn honest_hands(&self) -> Vec<Hand> {
        distinct([&self.rounded, self.truth.hand()])
    }

    /// The hands of a student who goes on from their slips.
    pub fn carrying_hands(&self) -> Vec<Hand> {
        distinct([&self.entered, &self.slipped])
    }

    pub fn entered_then_true_hands(&self) -> Vec<Hand> {
        distinct([&self.entered, self.truth.hand()])
    }

    /// On the student's run; if that has no such value, on the true one or a tie branch of it.
    pub fn outcome(&self, query: &Query) -> Result<Outcome> {
        let on_a_branch = |fault| {
            neighbors(&self.truth).find_map(|branch| branch.evaluate(query).ok()).ok_or(fault)
        };
        self.student.evaluate(query).or_else(|_| self.truth.evaluate(query)).or_else(on_a_branch)
    }

    /// Takes over the tie choices of a run that gave the student's value.
    pub fn follow(&mut self, verdict: Verdict, witness: &Witness) {
        if verdict == Verdict::Tie {
            self.truth = self.truth.on_branch_of(&witness.hand);
        }
        if verdict <= Verdict::Rounding {
            self.rounded = self.rounded.clone().on_branch_of(&witness.hand);
        }
        self.slipped = self.slipped.clone().on_branch_of(&witness.hand);
        self.entered = self.entered.clone().on_branch_of(&witness.hand);
        self.catch_up();
    }

    /// Writes a line into each hand that it belongs in. `honest` is its outcome on a run with no slip, and `own` on
    /// the student's.
    pub fn enter(&mut self, claim: &Claim, verdict: Verdict, honest: &Outcome, own: &Outcome) {
        if !self.truth.trace.space.is_exact() {
            return;
        }
        let data = self.truth.data();
        if verdict <= Verdict::Rounding {
            self.rounded = std::mem::take(&mut self.rounded).entering(claim.entries(data, honest));
        }
        let entries = claim.entries(data, own);
        if verdict >= Verdict::Convention || claim.typed.is_whole() {
            // Of a list with one slip in it, the other items may only be written short.
            let exact = own.entries(&own.value);
            let is_short = |(address, typed): &(Address, Value)| {
                let shortens =
                    |value: &Value| data.written_as(value, typed) && !data.same(value, typed);
                exact.iter().any(|(own, value)| own == address && shortens(value))
            };
            let kept = entries.iter().filter(|entry| !is_short(entry)).cloned();
            self.slipped = std::mem::take(&mut self.slipped).entering(kept);
        }
        let changes_the_run = !claim.fits(data, own);
        self.entered = std::mem::take(&mut self.entered).entering(entries);
        if changes_the_run {
            self.catch_up();
        }
    }

    pub fn catch_up(&mut self) {
        let is_its_run = |solver: &Solver| {
            solver.hand().has_the_entries_of(&self.entered)
                && solver.hand().has_the_picks_of(&self.entered)
        };
        if is_its_run(&self.truth) {
            self.student = self.truth.clone();
        } else if !is_its_run(&self.student)
            && let Ok(student) = Solver::as_by_hand(self.truth.spec(), self.entered.clone())
        {
            self.student = student;
        }
    }
}
