//! One pass over the lines, in the order of the algorithm. Each verdict has a function that says whether it fits.

use super::branch::{Reach, Search, branch_for};
use super::cause::Cause;
use super::line::{Claim, Line, squared};
use super::miscopy::Miscopy;
use super::numbering::Renumbering;
use super::rounding::{self, Habit};
use super::runs::Runs;
use super::squares::SquaredTables;
use super::trial::{Trial, Witness};
use super::{Judgement, Marking, Verdict};
use crate::data::Value;
use crate::fault::Result;
use crate::method::Spec;
use crate::query::{Outcome, Solver};
use crate::trace::{Address, Allowance, END, Hand, Rule};
use itertools::Itertools;

/// The work that each search may do for one line. See `Watch::spend`.
const TIE_WORK: usize = 350_000;
const ROUNDING_WORK: usize = 700_000;
const CONVENTION_WORK: usize = 200_000;

pub(super) struct Judge<'a> {
    spec: &'a Spec,
    renumbering: &'a Renumbering,
    /// A number that the student is supposed to have copied wrongly.
    miscopy: Option<&'a Miscopy>,
    runs: Runs,
    squares: SquaredTables,
    habit: Habit,
    /// The lines so far whose values are true. A tie branch must keep them so.
    true_claims: Vec<Claim>,
    slips: usize,
    /// The conventions that the latest such line followed.
    conventions: Vec<&'static Rule>,
}

/// A verdict that fits a line.
struct Finding {
    verdict: Verdict,
    /// The run that gives the student's value, unless it is the true one or there is none.
    witness: Option<Witness>,
    causes: Vec<Cause>,
    /// False for a wrong value if some tie branch could not be followed.
    all_ties: bool,
}

impl Finding {
    fn of(verdict: Verdict) -> Self {
        Self { verdict, witness: None, causes: vec![], all_ties: true }
    }

    fn witnessed(verdict: Verdict, witness: Witness) -> Self {
        Self { witness: Some(witness), ..Self::of(verdict) }
    }
}

impl<'a> Judge<'a> {
    pub fn new(
        truth: &'a Solver,
        renumbering: &'a Renumbering,
        miscopy: Option<&'a Miscopy>,
    ) -> Self {
        Self {
            spec: truth.spec(),
            renumbering,
            miscopy,
            runs: Runs::new(truth, miscopy.map(Miscopy::entry)),
            squares: SquaredTables::default(),
            habit: Habit::default(),
            true_claims: vec![],
            slips: 0,
            conventions: vec![],
        }
    }

    pub fn mark(mut self, lines: &[Line]) -> Result<Marking> {
        let mut waiting = (0..lines.len()).collect_vec();
        let mut judged = vec![];
        let mut is_sorted = false;
        loop {
            self.runs.truth.hand().watch.check()?;
            // A slip or a tie changes which clusters form, and so where their cells belong.
            if !is_sorted {
                waiting.sort_by_cached_key(|position| {
                    std::cmp::Reverse((self.address(&lines[*position]), *position))
                });
            }
            let Some(position) = waiting.pop() else { break };
            let later = waiting.iter().rev().map(|position| &lines[*position]);
            let judgement = self.claim(&lines[position], later).and_then(|claim| self.judge(claim));
            is_sorted =
                judgement.as_ref().is_ok_and(|judgement| judgement.verdict == Verdict::Right);
            judged.push((position, judgement));
        }
        self.runs.catch_up();
        Ok(Marking {
            order: judged.iter().map(|(position, _)| *position).collect(),
            lines: judged
                .into_iter()
                .sorted_by_key(|(position, _)| *position)
                .map(|(_, line)| line)
                .collect(),
            remarks: self.squares.remark().into_iter().collect(),
            truth: self.runs.truth,
            student: self.runs.student,
        })
    }

    fn judge(&mut self, claim: Claim) -> Result<Judgement> {
        let finding = match self.right(&claim) {
            Some(finding) => finding,
            None => {
                self.runs.catch_up();
                self.other_verdict(&claim)
            }
        };
        if let Some(witness) = &finding.witness {
            self.runs.follow(finding.verdict, witness);
        }
        let judgement = self.judgement(&claim, &finding)?;
        self.remember(claim, &finding, &judgement);
        Ok(judgement)
    }
}

/// The verdicts.
impl<'a> Judge<'a> {
    /// The first verdict that fits a value which is not plainly right.
    fn other_verdict(&self, claim: &Claim) -> Finding {
        if !self.runs.truth.trace.space.is_exact() {
            return Finding { all_ties: false, ..Finding::of(Verdict::Wrong) };
        }
        let tie = self.tie(claim);
        let all_ties = !matches!(tie, Search::NotFound { is_complete: false });
        // What the student wrote is better evidence than a guess at what they did not write, so it comes first.
        let found = tie
            .found()
            .map(|witness| Finding::witnessed(Verdict::Tie, witness))
            .or_else(|| self.rounding(claim, Self::as_entered))
            .or_else(|| self.carried(claim, Self::as_entered))
            .or_else(|| self.miscopied(claim, Self::as_entered))
            .or_else(|| self.rounding(claim, Self::with_unwritten_rounding))
            .or_else(|| self.carried(claim, Self::with_unwritten_rounding))
            .or_else(|| self.miscopied(claim, Self::with_unwritten_rounding))
            .or_else(|| self.convention(claim));
        found.unwrap_or(Finding { all_ties, ..Finding::of(Verdict::Wrong) })
    }

    fn right(&self, claim: &Claim) -> Option<Finding> {
        claim.holds(&self.runs.truth).then(|| Finding::of(Verdict::Right))
    }

    /// True under another tie choice that keeps the earlier lines true.
    fn tie(&self, claim: &Claim) -> Search {
        branch_for(
            claim,
            &self.runs.truth,
            &self.true_claims,
            &Reach::AnyBranch(self.allowance(TIE_WORK)),
        )
    }

    /// Follows from values that were written short.
    fn rounding(&self, claim: &Claim, attempt: Attempt<'a>) -> Option<Finding> {
        let witness = attempt(self, claim, &self.runs.honest_hands())?;
        Some(Finding::witnessed(Verdict::Rounding, witness))
    }

    /// Follows from an earlier slip.
    fn carried(&self, claim: &Claim, attempt: Attempt<'a>) -> Option<Finding> {
        if self.slips == 0 {
            return None;
        }
        let witness = attempt(self, claim, &self.runs.carrying_hands())?;
        Some(Finding::witnessed(Verdict::Carried, witness))
    }

    /// The first value to show the miscopied number. The later ones are carried from it.
    fn miscopied(&self, claim: &Claim, attempt: Attempt<'a>) -> Option<Finding> {
        let miscopy = self.miscopy.filter(|_| self.slips == 0)?;
        let witness = attempt(self, claim, &self.runs.carrying_hands())?;
        let causes = vec![miscopy.cause(claim, &witness)];
        Some(Finding { causes, ..Finding::witnessed(Verdict::Wrong, witness) })
    }

    /// True under a convention that the problem leaves open, or follows from a line that was.
    fn convention(&self, claim: &Claim) -> Option<Finding> {
        let allowance = self.allowance(CONVENTION_WORK);
        let rules = self.runs.outcome(&claim.query).ok()?.rules();
        let open = rules.into_iter().filter(|rule| rule.is_open_in(&self.spec.settings));
        let fitting = |rule: &'static Rule| {
            let hands = self
                .runs
                .entered_then_true_hands()
                .into_iter()
                .map(|hand| hand.following(rule))
                .collect_vec();
            let trial = self.trial(claim);
            let witness = hands
                .iter()
                .find_map(|hand| trial.bears_out(hand, &Reach::AnyBranch(allowance.clone())));
            let witness =
                witness.or_else(|| rounding::close_by(&trial, &hands, self.habit, &allowance))?;
            Some(Cause::of_rule(rule, claim, &witness))
        };
        let causes = open.take_while(|_| !allowance.is_spent()).filter_map(fitting);
        let causes = Some(causes.unique_by(|cause| cause.rule.id).collect_vec())
            .filter(|causes| !causes.is_empty());
        let causes = causes.or_else(|| self.earlier_conventions(claim))?;
        Some(Finding { causes, ..Finding::of(Verdict::Convention) })
    }

    fn earlier_conventions(&self, claim: &Claim) -> Option<Vec<Cause>> {
        if self.conventions.is_empty() {
            return None;
        }
        let hands = self.runs.carrying_hands();
        let witness = self
            .as_entered(claim, &hands)
            .or_else(|| self.with_unwritten_rounding(claim, &hands))?;
        Some(self.conventions.iter().map(|rule| Cause::of_rule(rule, claim, &witness)).collect())
    }
}

/// A way to look for a run of one of these hands that gives the student's value.
type Attempt<'a> = fn(&Judge<'a>, &Claim, &[Hand]) -> Option<Witness>;

/// Trying hands.
impl Judge<'_> {
    fn as_entered(&self, claim: &Claim, hands: &[Hand]) -> Option<Witness> {
        // The true run has been searched already.
        let mut untried =
            hands.iter().filter(|hand| !hand.has_the_entries_of(self.runs.truth.hand()));
        let reach = Reach::AnyBranch(self.allowance(TIE_WORK));
        untried.find_map(|hand| self.trial(claim).bears_out(hand, &reach))
    }

    fn with_unwritten_rounding(&self, claim: &Claim, hands: &[Hand]) -> Option<Witness> {
        rounding::by_any_route(
            &self.trial(claim),
            hands,
            self.habit,
            &self.allowance(ROUNDING_WORK),
        )
    }

    fn trial<'t>(&'t self, claim: &'t Claim) -> Trial<'t> {
        Trial::new(claim, &self.runs.truth, &self.true_claims)
    }

    /// Each wrong line has used up a whole search, so a page full of them gets less for each.
    fn allowance(&self, work: usize) -> Allowance {
        Allowance::new(&self.runs.truth.hand().watch, work / (1 + self.slips / 3))
    }
}

/// Reading lines, and keeping what they show.
impl Judge<'_> {
    fn address(&self, line: &Line) -> Address {
        self.runs
            .outcome(&line.query)
            .map_or(Address::new(END, u8::MAX, 0), |outcome| outcome.address())
    }

    fn read(&self, line: &Line) -> Result<(Claim, Outcome)> {
        let truth = &self.runs.truth;
        let own = self.runs.outcome(&line.query)?;
        // After a slip, the student's value may have the shape of either run's.
        let true_outcome = (self.slips > 0).then(|| truth.evaluate(&line.query).ok()).flatten();
        let outcomes = [&own].into_iter().chain(&true_outcome).collect_vec();
        let claim = Claim {
            query: line.query.clone(),
            typed: truth.read_for(&line.typed, &outcomes)?,
            false_link: truth.false_link(&line.typed, &own.value),
            is_squared: false,
        };
        Ok((self.renumbering.to_ours(claim, &own), own))
    }

    /// Reads a line. The rest of its table, among the later lines, decides whether it is squared.
    fn claim<'l>(
        &mut self,
        line: &'l Line,
        later: impl Iterator<Item = &'l Line>,
    ) -> Result<Claim> {
        let (claim, outcome) = self.read(line)?;
        let Some(table) = SquaredTables::table_of(&outcome) else { return Ok(claim) };
        if !self.squares.has_met(table) {
            let cells = std::iter::once(line).chain(later).filter_map(|line| self.read(line).ok());
            let lean = SquaredTables::lean(table, cells, &self.runs);
            self.squares.decide(table, lean);
        }
        Ok(Claim { is_squared: self.squares.is_squared(table), ..claim })
    }

    fn judgement(&self, claim: &Claim, finding: &Finding) -> Result<Judgement> {
        let data = &self.spec.data;
        let own = self.runs.outcome(&claim.query)?;
        let truth = self.runs.truth.evaluate(&claim.query).unwrap_or_else(|_| own.clone());
        let shown = |outcome: &Outcome| match claim.is_squared
            && !data.written_as(&outcome.value, &claim.typed)
        {
            true => squared(&outcome.value),
            false => self.renumbering.to_theirs(outcome),
        };
        let has_parted = finding.verdict == Verdict::Wrong
            && self.slips > 0
            && !data.same(&own.value, &truth.value);
        let expected = shown(&truth);
        let is_reordered =
            |items: &Vec<Value>| data.written_as(&Value::Set(items.clone()), &claim.typed);
        Ok(Judgement {
            verdict: if claim.false_link.is_some() { Verdict::Wrong } else { finding.verdict },
            value_verdict: finding.verdict,
            follows: has_parted.then(|| shown(&own)),
            causes: finding.causes.clone(),
            lookalikes: vec![],
            all_ties: finding.all_ties,
            is_one_off: false,
            is_out_of_order: matches!(&expected, Value::List(items) if is_reordered(items)),
            typed: self.renumbering.typed_in_theirs(claim, &own),
            expected,
            claim: claim.clone(),
            spec: self.spec.clone(),
            hand: self.runs.entered.clone(),
            truth,
            own,
        })
    }

    fn remember(&mut self, claim: Claim, finding: &Finding, judgement: &Judgement) {
        let honest = finding.witness.as_ref().map_or(&judgement.truth, |witness| &witness.outcome);
        self.runs.enter(&claim, finding.verdict, honest, &judgement.own);
        if finding.verdict <= Verdict::Carried {
            self.habit.learn(&claim.typed, &honest.value);
        }
        match finding.verdict {
            Verdict::Right | Verdict::Tie => self.true_claims.push(claim),
            Verdict::Rounding | Verdict::Carried => {}
            Verdict::Convention => {
                self.conventions = finding.causes.iter().map(|cause| cause.rule).collect()
            }
            Verdict::Wrong => self.slips += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::tutor::marking::tests::{THIRDS, TIED, verdicts};

    #[test]
    fn right_is_the_true_value_as_a_student_may_write_it() {
        for typed in ["28/3", "9.33", "9.3", "93.3*10^-1", "(6+7+15)/3 = 28/3 ≈ 9.33"] {
            assert_eq!(
                verdicts(THIRDS, &[&format!("center(2, after=1) = {typed}")]),
                "right",
                "{typed}"
            );
        }
    }

    #[test]
    fn a_tie_must_agree_with_the_earlier_lines() {
        assert_eq!(
            verdicts(TIED, &["clusters(after=2) = {1,2,6} {7,15}", "centers() = [3, 11]"]),
            "tie right"
        );
        assert_eq!(
            verdicts(TIED, &["clusters(after=2) = {1,2,6,7} {15}", "centers() = [3, 11]"]),
            "right wrong"
        );
    }

    #[test]
    fn rounding_follows_from_written_or_unwritten_values() {
        let distance = "distance_to(15, 2, after=1) = 5.70";
        assert_eq!(verdicts(THIRDS, &["center(2, after=1) = 9.3", distance]), "right rounding");
        assert_eq!(verdicts(THIRDS, &[distance]), "rounding");
    }

    #[test]
    fn carried_needs_an_earlier_slip() {
        let distance = "distance_to(15, 2, after=1) = 3";
        assert_eq!(verdicts(THIRDS, &["center(2, after=1) = 12", distance]), "wrong carried");
        assert_eq!(verdicts(THIRDS, &[distance]), "wrong");
    }

    #[test]
    fn a_slip_in_a_distance_is_carried_under_any_name() {
        let named = "method = 'kmeans'; points = { A = [0, 0], B = [2, 3], C = [6, 6] }; centers = ['A', [6, 7]]";
        let joins = |cluster: usize| format!("cluster_of(B, after=1) = {cluster}");
        assert_eq!(verdicts(named, &["distance(B, A) = 13", &joins(2)]), "wrong carried");
        assert_eq!(verdicts(named, &["distance((6, 7), B) = 1", &joins(2)]), "wrong carried");
    }

    #[test]
    fn a_convention_stands_only_while_the_problem_leaves_it_open() {
        let ward = "method = 'agglomerative'; linkage = 'ward'; points = [0, 2, 7]";
        assert_eq!(verdicts(ward, &["height(2) = 6.93"]), "convention");
        assert_eq!(verdicts(&format!("{ward}; ward = 'increase'"), &["height(2) = 6.93"]), "wrong");
    }

    #[test]
    fn a_false_link_is_wrong_but_its_right_result_is_no_slip_to_carry() {
        let lines =
            ["center(2, after=1) = (6+7+16)/2 = 9.33", "distance_to(15, 2, after=1) = 5.67"];
        assert_eq!(verdicts(THIRDS, &lines), "wrong right");
    }

    #[test]
    fn one_slip_in_a_membership_leaves_the_other_free() {
        let fuzzy = "method = 'fuzzy'; points = [1, 2, 6]; centers = [0, 5]";
        let slip = "membership(2, 1, after=1) = 0.6";
        assert_eq!(verdicts(fuzzy, &[slip, "membership(2, 2, after=1) = 0.31"]), "wrong right");
        assert_eq!(verdicts(fuzzy, &[slip, "membership(2, 2, after=1) = 0.4"]), "wrong carried");
    }
}
