//! Running the problem with some hand, to see whether that gives the student's value.

use super::branch::{Reach, branch_for};
use super::line::Claim;
use crate::data::Data;
use crate::query::{Outcome, Solver};
use crate::trace::{END, Hand};

/// A hand that gives the student's value, with its outcome.
#[derive(Clone)]
pub(super) struct Witness {
    pub hand: Hand,
    pub outcome: Outcome,
}

/// One line, ready to be tried against many hands.
pub(super) struct Trial<'a> {
    pub claim: &'a Claim,
    truth: &'a Solver,
    true_claims: &'a [Claim],
    /// The round of the line. No run need go further.
    round: usize,
}

impl<'a> Trial<'a> {
    pub fn new(claim: &'a Claim, truth: &'a Solver, true_claims: &'a [Claim]) -> Self {
        let round = truth.evaluate(&claim.query).map_or(END, |outcome| outcome.last_round());
        Self { claim, truth, true_claims, round }
    }

    pub fn data(&self) -> &Data {
        self.truth.data()
    }

    fn solver(&self, hand: &Hand) -> Option<Solver> {
        Solver::quick(self.truth.spec(), hand.clone().until(self.round)).ok()
    }

    pub fn outcome(&self, hand: &Hand) -> Option<Outcome> {
        self.solver(hand)?.evaluate(&self.claim.query).ok()
    }

    /// The hand, on a tie branch if need be, if it gives the student's value.
    pub fn bears_out(&self, hand: &Hand, reach: &Reach) -> Option<Witness> {
        let found = branch_for(self.claim, &self.solver(hand)?, self.true_claims, reach).found()?;
        let is_legal = found.hand.has_the_picks_of(hand) || self.keeps_the_true_lines(&found.hand);
        is_legal.then(|| Witness {
            hand: hand.clone().on_branch_of(&found.hand),
            outcome: found.outcome,
        })
    }

    /// Entries make the earlier lines hold on any branch, so a new one must be tried without them.
    fn keeps_the_true_lines(&self, branch: &Hand) -> bool {
        let bare = self.solver(&self.truth.hand().clone().on_branch_of(branch));
        bare.is_some_and(|bare| self.true_claims.iter().all(|claim| claim.holds(&bare)))
    }
}
