//! One pass over the lines, in the order of the algorithm.

use super::branch::{Reach, branch_for, neighbors};
use super::line::{Claim, Line, squared};
use super::numbering::Renumbering;
use super::{Judgement, Marking, Verdict};
use crate::data::Value;
use crate::fault::Result;
use crate::method::{Spec, WORKSHEET_LIMIT};
use crate::query::{Outcome, Query, Solver};
use crate::trace::{Address, END, Hand, Rounding, Rule};
use itertools::Itertools;
use std::collections::HashMap;

const SQUARES: &str = "Your distance table holds squares. That is right working: squares pick the same nearest center.";

pub(super) struct Judge<'a> {
    spec: &'a Spec,
    /// With the student's tie choices only.
    truth: Solver,
    /// With the true and the rounded entries too.
    rounded: Hand,
    /// With the slips and the choices, but not the numbers written short: a student may go on from more digits.
    slipped: Hand,
    /// With every entry.
    entered: Hand,
    /// The run of `entered`. It may lack entries that only shorten its own values, until a verdict needs them.
    student: Solver,
    /// The true run under each rule that has been tried on this branch.
    under_rules: Vec<(&'static Rule, Solver)>,
    true_claims: Vec<Claim>,
    has_slipped: bool,
    conventions: Vec<&'static Rule>,
    /// For each round met, whether its distance table is kept squared.
    squared_rounds: HashMap<usize, bool>,
}

impl<'a> Judge<'a> {
    pub fn new(spec: &'a Spec, start: &Hand) -> Result<Self> {
        let truth = Solver::new(spec, start.clone())?;
        Ok(Self {
            spec,
            student: truth.clone(),
            truth,
            rounded: start.clone(),
            slipped: start.clone(),
            entered: start.clone(),
            under_rules: vec![],
            true_claims: vec![],
            has_slipped: false,
            conventions: vec![],
            squared_rounds: HashMap::new(),
        })
    }

    pub fn mark(mut self, lines: &[Line], renumbering: &Renumbering) -> Result<Marking> {
        let mut waiting = (0..lines.len()).collect_vec();
        let (mut judged, mut is_sorted) = (vec![], false);
        loop {
            self.truth.hand().watch.check()?;
            // A slip or a tie changes which clusters form, and so where their cells belong.
            if !is_sorted {
                waiting.sort_by_cached_key(|position| std::cmp::Reverse((self.address(&lines[*position]), *position)));
            }
            let Some(position) = waiting.pop() else { break };
            let later = waiting.iter().rev().map(|position| &lines[*position]);
            let judgement =
                self.claim(&lines[position], later, renumbering).and_then(|claim| self.judge(claim, renumbering));
            is_sorted = judgement.as_ref().is_ok_and(|judgement| judgement.verdict == Verdict::Right);
            judged.push((position, judgement));
        }
        let order = judged.iter().map(|(position, _)| *position).collect();
        let lines = judged.into_iter().sorted_by_key(|(position, _)| *position).map(|(_, line)| line).collect();
        let remarks = self.squared_rounds.values().contains(&true).then(|| SQUARES.into()).into_iter().collect();
        self.catch_up();
        Ok(Marking { lines, order, truth: self.truth, student: self.student, remarks })
    }

    /// On the student's run; if that has no such value, on the true one or a tie branch of it.
    fn outcome(&self, query: &Query) -> Result<Outcome> {
        let on_a_branch = |fault| neighbors(&self.truth).find_map(|branch| branch.evaluate(query).ok()).ok_or(fault);
        self.student.evaluate(query).or_else(|_| self.truth.evaluate(query)).or_else(on_a_branch)
    }

    fn address(&self, line: &Line) -> Address {
        self.outcome(&line.query).map_or(Address::new(END, u8::MAX, 0), |outcome| outcome.address())
    }

    fn read(&self, line: &Line, renumbering: &Renumbering) -> Result<(Claim, Outcome)> {
        let outcome = self.outcome(&line.query)?;
        let truth = self.has_slipped.then(|| self.truth.evaluate(&line.query).ok()).flatten();
        let typed = self.truth.read_for(&line.typed, &[&outcome].into_iter().chain(&truth).collect_vec())?;
        Ok((renumbering.to_ours(Claim { query: line.query.clone(), typed, is_squared: false }, &outcome), outcome))
    }

    /// Reads a line. The rest of its table, among the later lines, decides whether it is squared.
    fn claim<'l>(
        &mut self,
        line: &'l Line,
        later: impl Iterator<Item = &'l Line>,
        renumbering: &Renumbering,
    ) -> Result<Claim> {
        let (claim, outcome) = self.read(line, renumbering)?;
        let table = |outcome: &Outcome| {
            let read = outcome.call().filter(|read| read.function.only_compared)?;
            (read.trace.space.metric == crate::metric::Metric::Euclidean).then(|| outcome.address().place.round)
        };
        let Some(round) = table(&outcome) else { return Ok(claim) };
        if !self.squared_rounds.contains_key(&round) {
            let cells = std::iter::once(line).chain(later).filter_map(|line| self.read(line, renumbering).ok());
            let cells = cells.take_while(|(_, other)| other.address().place.round == round);
            let lean = |(claim, _): (Claim, Outcome)| {
                let holds = |claim: &Claim| claim.holds(&self.student) || claim.holds(&self.truth);
                let as_square = Claim { is_squared: true, ..claim.clone() };
                let is_either = claim.typed == squared(&claim.typed);
                if holds(&claim) { -i32::from(!is_either) } else { holds(&as_square).into() }
            };
            let lean: i32 = cells.filter(|(_, other)| table(other).is_some()).map(lean).sum();
            let as_before = self.squared_rounds.values().contains(&true);
            self.squared_rounds.insert(round, lean > 0 || (lean == 0 && as_before));
        }
        Ok(Claim { is_squared: self.squared_rounds[&round], ..claim })
    }

    fn judge(&mut self, claim: Claim, renumbering: &Renumbering) -> Result<Judgement> {
        let mut hand = self.entered.clone();
        let mut all_ties = self.truth.trace.space.is_exact();
        let (verdict, causes) = self.verdict(&claim, &mut hand, &mut all_ties)?;
        let own = self.outcome(&claim.query)?;
        let truth = self.truth.evaluate(&claim.query).unwrap_or_else(|_| own.clone());
        let data = &self.spec.data;
        let shown = |outcome: &Outcome| {
            let is_square = claim.is_squared && !data.written_as(&outcome.value, &claim.typed);
            if is_square { squared(&outcome.value) } else { renumbering.to_theirs(outcome) }
        };
        let follows = (verdict == Verdict::Wrong && self.has_slipped && !data.same(&own.value, &truth.value))
            .then(|| shown(&own));
        let expected = shown(&truth);
        let lookalikes = if verdict.is_true() { self.lookalikes(&claim, &truth) } else { vec![] };

        if verdict <= Verdict::Rounding {
            let on_rounded = if verdict.is_true() { truth.clone() } else { self.on(&self.rounded, &claim, &truth) };
            self.rounded = std::mem::take(&mut self.rounded).entering(claim.entries(data, &on_rounded));
        }
        let entries = claim.entries(data, &own);
        if verdict >= Verdict::Convention || claim.typed.is_whole() {
            // Of a list with one slip in it, the other items may only be written short.
            let exact = own.entries(&own.value);
            let is_short = |(address, typed): &(Address, Value)| {
                !typed.is_whole() && exact.iter().any(|(own, value)| own == address && data.written_as(value, typed))
            };
            self.slipped = self.slipped.clone().entering(entries.iter().filter(|entry| !is_short(entry)).cloned());
        }
        if !entries.is_empty() && self.truth.trace.space.is_exact() {
            self.entered = std::mem::take(&mut self.entered).entering(entries);
            if !claim.fits(data, &own) {
                self.catch_up();
            }
        }
        match verdict {
            Verdict::Right | Verdict::Tie => self.true_claims.push(claim.clone()),
            Verdict::Convention => self.conventions.clone_from(&causes),
            _ => self.has_slipped |= verdict == Verdict::Wrong,
        }
        let is_out_of_order =
            matches!(&expected, Value::List(items) if data.written_as(&Value::Set(items.clone()), &claim.typed));
        all_ties |= verdict != Verdict::Wrong;
        let is_contradicted = |rule: &&'static Rule| {
            let solver = Solver::new(self.spec, self.truth.hand().clone().following(rule));
            solver.is_ok_and(|solver| self.true_claims.iter().any(|claim| !claim.holds(&solver)))
        };
        let may_be_chance = verdict == Verdict::Wrong && causes.iter().all(is_contradicted);
        let causes = causes.into_iter().sorted_by_cached_key(is_contradicted).collect();
        Ok(Judgement {
            all_ties,
            may_be_chance,
            is_out_of_order,
            verdict,
            expected,
            follows,
            causes,
            lookalikes,
            claim,
            address: own.address(),
            hand,
        })
    }

    fn on(&self, hand: &Hand, claim: &Claim, otherwise: &Outcome) -> Outcome {
        let outcome = Solver::new(self.spec, hand.clone()).and_then(|solver| solver.evaluate(&claim.query));
        outcome.unwrap_or_else(|_| otherwise.clone())
    }

    /// Also moves the runs onto any tie branch that the line shows, and `hand` to where its causes fit.
    fn verdict(
        &mut self,
        claim: &Claim,
        hand: &mut Hand,
        all_ties: &mut bool,
    ) -> Result<(Verdict, Vec<&'static Rule>)> {
        if claim.holds(&self.truth) {
            return Ok((Verdict::Right, vec![]));
        }
        if !self.truth.trace.space.is_exact() {
            return Ok((Verdict::Wrong, vec![]));
        }
        self.catch_up();
        if let Some(branch) = branch_for(claim, self.truth.clone(), Reach::AnyBranch, &self.true_claims, all_ties) {
            self.rounded = self.rounded.clone().on_branch_of(branch.hand());
            self.follow(&branch);
            (self.truth, self.under_rules) = (branch, vec![]);
            return Ok((Verdict::Tie, vec![]));
        }
        if let Some(branch) = self.with_rounding(claim, &self.rounded) {
            self.rounded = self.rounded.clone().on_branch_of(branch.hand());
            self.follow(&branch);
            return Ok((Verdict::Rounding, vec![]));
        }
        let has_left = self.has_slipped || !self.conventions.is_empty();
        let slipped = self.slipped.clone().on_branch_of(self.student.hand());
        let carries = |hand: &Hand| self.with_rounding(claim, hand);
        let carried = [self.student.hand(), &slipped].into_iter().filter(|_| has_left).find_map(carries);
        if let Some(branch) = carried {
            self.follow(&branch);
            let carried = (Verdict::Carried, vec![]);
            return Ok(if self.has_slipped { carried } else { (Verdict::Convention, self.conventions.clone()) });
        }
        let rules = self.outcome(&claim.query)?.rules();
        let hands = [self.student.hand(), self.truth.hand()];
        let fitting = |rule: &'static Rule| {
            let fits = |base: &&Hand| {
                let following = (*base).clone().following(rule);
                match rule.is_convention {
                    true => self.with_rounding(claim, &following).is_some(),
                    false => self.reaches(claim, following, Reach::OwnChoices).is_some(),
                }
            };
            hands.into_iter().dedup_by(|a, b| a.writes() == b.writes()).find(fits).map(|base| (rule, base))
        };
        let (allowed, faulty): (Vec<_>, Vec<_>) =
            rules.into_iter().filter_map(fitting).partition(|(rule, _)| rule.is_open_in(&self.spec.settings));
        let (verdict, causes) =
            if allowed.is_empty() { (Verdict::Wrong, faulty) } else { (Verdict::Convention, allowed) };
        if let Some((_, base)) = causes.first() {
            *hand = (*base).clone();
        }
        Ok((verdict, causes.into_iter().map(|(rule, _)| rule).unique_by(|rule| rule.id).collect()))
    }

    fn follow(&mut self, branch: &Solver) {
        self.entered = self.entered.clone().on_branch_of(branch.hand());
        self.catch_up();
    }

    fn catch_up(&mut self) {
        if !self.student.hand().has_the_entries_of(&self.entered) {
            self.student = Solver::new(self.spec, self.entered.clone()).unwrap_or_else(|_| self.student.clone());
        }
    }

    /// Tries a hand as it is, then keeping the values that were not entered to one, two or three places.
    fn with_rounding(&self, claim: &Claim, hand: &Hand) -> Option<Solver> {
        let reach = if self.spec.data.len() <= WORKSHEET_LIMIT { Reach::AnyBranch } else { Reach::OwnChoices };
        self.reaches(claim, hand.clone(), reach).or_else(|| {
            let outcome = Solver::new(self.spec, hand.clone()).ok()?.evaluate(&claim.query).ok()?;
            let spared = outcome.entries(&outcome.value).into_iter().map(|(address, _)| address).collect_vec();
            let ways = itertools::iproduct!([2, 1, 3], [false, true], [spared]);
            // Last, this value is rounded too: 0.9997 kept to two places is 1.
            ways.chain([(2, false, vec![])]).find_map(|(places, terms, spared)| {
                let rounding = hand.clone().rounding(Rounding { places, terms }, spared);
                self.reaches(claim, rounding, Reach::OwnChoices)
            })
        })
    }

    fn reaches(&self, claim: &Claim, hand: Hand, reach: Reach) -> Option<Solver> {
        let branch =
            branch_for(claim, Solver::new(self.spec, hand.clone()).ok()?, reach, &self.true_claims, &mut true)?;
        // Entries make the earlier lines hold on any branch, so a new one must be tried without them.
        let bare = || Solver::new(self.spec, self.truth.hand().clone().on_branch_of(branch.hand()));
        let is_legal = branch.hand().has_the_entries_of(&hand)
            || bare().is_ok_and(|bare| self.true_claims.iter().all(|claim| claim.holds(&bare)));
        is_legal.then_some(branch)
    }

    fn lookalikes(&mut self, claim: &Claim, truth: &Outcome) -> Vec<&'static Rule> {
        let data = &self.spec.data;
        let is_shortened = |value: &Value| data.written_as(value, &claim.typed) && !data.same(value, &claim.typed);
        if !is_shortened(&truth.value) || !self.truth.trace.space.is_exact() {
            return vec![];
        }
        let mut rules = truth.rules();
        rules.retain(|rule| {
            let known = |(own, _): &&(&'static Rule, Solver)| std::ptr::eq(*own, *rule);
            if self.under_rules.iter().find(known).is_none() {
                let solver = Solver::new(self.spec, self.truth.hand().clone().following(rule));
                self.under_rules.extend(solver.map(|solver| (*rule, solver)));
            }
            let outcome =
                self.under_rules.iter().find(known).and_then(|(_, solver)| solver.evaluate(&claim.query).ok());
            !rule.is_convention
                && outcome.is_some_and(|outcome| claim.fits(data, &outcome) && !data.same(&outcome.value, &truth.value))
        });
        rules
    }
}
