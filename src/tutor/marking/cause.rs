//! What a wrong value may come from, and which of those the page singles out.

use super::branch::Reach;
use super::line::Claim;
use super::neighbor::neighbors_that_fit;
use super::trial::{Trial, Witness};
use super::{Judgement, Marking, Verdict};
use crate::method::WORKSHEET_LIMIT;
use crate::query::{Query, Solver};
use crate::trace::{Address, Allowance, Hand, Rule};
use itertools::Itertools;
use std::cell::RefCell;
use std::collections::HashMap;

/// The work that naming the causes on one page may do. The first slip is served first.
const DIAGNOSIS_WORK: usize = 500_000;

/// A mistake or a convention that gives the student's value.
#[derive(Clone)]
pub struct Cause {
    pub rule: &'static Rule,
    /// Completes "This is what you get if you …".
    pub deed: String,
    /// The run in which that happens, the query that gives the value there, and the cell that it reads.
    pub(super) hand: Hand,
    pub(super) query: Query,
    pub(super) address: Address,
}

impl Cause {
    pub(super) fn of_rule(rule: &'static Rule, claim: &Claim, witness: &Witness) -> Self {
        Self {
            rule,
            deed: rule.deed.into(),
            hand: witness.hand.clone(),
            query: claim.query.clone(),
            address: witness.outcome.address(),
        }
    }
}

/// Names the causes of each wrong line, and the mistakes that a right line cannot be told from.
pub(super) fn diagnose(marking: &mut Marking) {
    if !marking.truth.trace.space.is_exact() {
        return;
    }
    let true_lines = marking.judged().filter(|(_, judgement)| judgement.value_verdict.is_true());
    let evidence = Evidence {
        true_claims: true_lines.map(|(_, judgement)| judgement.claim.clone()).collect(),
        allowance: Allowance::new(&marking.truth.hand().watch, DIAGNOSIS_WORK),
        truth: marking.truth.clone(),
        under_rules: RefCell::default(),
    };
    for position in marking.order.clone() {
        if let Ok(judgement) = &mut marking.lines[position]
            && judgement.value_verdict == Verdict::Wrong
            && judgement.causes.is_empty()
            && !judgement.is_out_of_order
        {
            judgement.causes = evidence.causes(judgement);
        }
    }
    let lines_explained =
        marking.judged().flat_map(|(_, line)| &line.causes).map(|cause| cause.rule.id).counts();
    for judgement in marking.lines.iter_mut().flatten() {
        match judgement.value_verdict {
            Verdict::Right | Verdict::Tie | Verdict::Rounding => {
                judgement.lookalikes = evidence.lookalikes(judgement)
            }
            Verdict::Wrong => evidence.keep_the_likeliest(judgement, &lines_explained),
            Verdict::Carried | Verdict::Convention => {}
        }
    }
}

/// What the whole page shows.
struct Evidence {
    truth: Solver,
    true_claims: Vec<Claim>,
    allowance: Allowance,
    /// The true run under each rule that has been tried.
    under_rules: RefCell<Vec<(&'static Rule, Option<Solver>)>>,
}

impl Evidence {
    fn under(&self, rule: &'static Rule) -> Option<Solver> {
        let mut known = self.under_rules.borrow_mut();
        if let Some((_, solver)) = known.iter().find(|(own, _)| std::ptr::eq(*own, rule)) {
            return solver.clone();
        }
        let solver =
            Solver::quick(self.truth.spec(), self.truth.hand().clone().following(rule)).ok();
        known.push((rule, solver.clone().filter(|_| !self.allowance.is_spent())));
        known.last()?.1.clone()
    }

    fn causes(&self, judgement: &Judgement) -> Vec<Cause> {
        let claim = &judgement.claim;
        let trial = Trial::new(claim, &self.truth, &[]);
        let hands = [&judgement.hand, self.truth.hand()];
        // A mistake may lead to a tie of its own, or be made on another branch of ours.
        let is_by_hand = self.truth.data().len() <= WORKSHEET_LIMIT;
        let reach = match is_by_hand {
            true => Reach::AnyBranch(Allowance::new(&self.truth.hand().watch, DIAGNOSIS_WORK / 4)),
            false => Reach::OwnChoices,
        };
        let fitting = |rule: &'static Rule| {
            let mut hands = hands.into_iter().dedup_by(|a, b| a.has_the_entries_of(b));
            let witness =
                hands.find_map(|hand| trial.bears_out(&hand.clone().following(rule), &reach))?;
            Some(Cause::of_rule(rule, claim, &witness))
        };
        let mut neighbors = neighbors_that_fit(judgement);
        let rules = judgement
            .own
            .rules()
            .into_iter()
            .filter(|rule| !rule.is_open_in(&self.truth.spec().settings));
        let of_rules =
            rules.take_while(|_| !self.allowance.is_spent()).filter_map(fitting).collect_vec();
        // A rule such as stopping after one iteration already says that the value is another step's.
        let is_of_another_round =
            |cause: &Cause| cause.address.place.round != judgement.own.address().place.round;
        if of_rules.iter().any(is_of_another_round) {
            neighbors.retain(|neighbor| !is_of_another_round(neighbor));
        }
        neighbors.into_iter().chain(of_rules).unique_by(|cause| cause.rule.id).collect()
    }

    /// Whether some true line on the page would be false if the student had this habit.
    fn speaks_against(&self, cause: &Cause) -> bool {
        let is_habit = cause.hand.uses(cause.rule) && !self.true_claims.is_empty();
        is_habit
            && self
                .under(cause.rule)
                .is_some_and(|run| self.true_claims.iter().any(|claim| !claim.holds(&run)))
    }

    /// Keeps the causes that explain most lines and, of those, the ones that no true line speaks against.
    fn keep_the_likeliest(
        &self,
        judgement: &mut Judgement,
        lines_explained: &HashMap<&str, usize>,
    ) {
        let causes = std::mem::take(&mut judgement.causes).into_iter();
        judgement.causes = causes
            .max_set_by_key(|cause| (lines_explained[cause.rule.id], !self.speaks_against(cause)));
        judgement.is_one_off =
            judgement.causes.first().is_some_and(|cause| self.speaks_against(cause));
    }

    /// The mistakes that give the very digits typed, though not the true value.
    fn lookalikes(&self, judgement: &Judgement) -> Vec<&'static Rule> {
        let (data, claim, truth) = (self.truth.data(), &judgement.claim, &judgement.truth);
        if data.same(&truth.value, &claim.typed) || claim.typed.all_numbers().is_empty() {
            return vec![];
        }
        let looks_alike = |rule: &&'static Rule| {
            let outcome = self.under(rule).and_then(|run| run.evaluate(&claim.query).ok());
            let is_alike = outcome
                .is_some_and(|own| claim.fits(data, &own) && !data.same(&own.value, &truth.value));
            // If another line shows that the student does not do this, there is nothing to ask.
            let holds = |run: Solver| self.true_claims.iter().all(|claim| claim.holds(&run));
            is_alike && self.under(rule).is_some_and(holds)
        };
        truth.rules().into_iter().filter(|rule| !rule.is_convention).filter(looks_alike).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::tutor::marking::tests::{causes, marked};

    const LINE: &str = "method = 'kmeans'; points = [0, 7, 14, 21, 25]; centers = [0, 7]";

    #[test]
    fn several_fitting_rules_single_out_none() {
        let marking = marked(LINE, &["center(1) = 0"]);
        let (_, slip) = marking.first_slip().unwrap();
        assert!(slip.causes.len() > 1 && slip.mistake().is_none());
    }

    #[test]
    fn a_second_line_singles_one_out() {
        let lines = ["center(2, after=1) = 11.875", "center(1) = 0"];
        assert_eq!(causes(LINE, &lines), ["midpoint-update", "midpoint-update"]);
    }

    #[test]
    fn a_mistake_made_once_is_still_named() {
        let marking = marked(LINE, &["center(2, after=1) = 16.75", "center(2, after=2) = 12"]);
        let (_, slip) = marking.first_slip().unwrap();
        assert_eq!((slip.mistake().unwrap().id, slip.is_one_off), ("divide-by-n", true));
    }

    #[test]
    fn too_few_digits_leave_a_doubt() {
        let rows = "distances = [[0.10], [0.20, 0.24], [0.22, 0.22, 0.38]]";
        let average = format!("method = 'agglomerative'; linkage = 'average'; {rows}");
        let doubt = |typed: &str| {
            marked(&average, &["merge(2) = P1 P2 P3", &format!("height(3) = {typed}")])
                .first_doubt()
                .is_some()
        };
        assert_eq!([doubt("0.3"), doubt("0.27")], [true, false]);
    }
}
