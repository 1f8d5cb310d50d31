//! Marking lines of working, by running the problem again with the student's entries in the hand.

mod branch;
mod cause;
mod explanation;
mod judge;
mod line;
mod miscopy;
mod narrowing;
mod neighbor;
mod numbering;
mod rounding;
mod routes;
mod runs;
mod squares;
#[cfg(test)]
mod tests;
mod trial;

pub use cause::Cause;
pub use line::Line;
pub use narrowing::narrowing_blank;
pub use routes::Route;

use super::posed::accepted_range;
use crate::data::{Data, Value};
use crate::fault::{Result, refuse};
use crate::method::Spec;
use crate::query::{Outcome, Solver};
use crate::trace::{Allowance, Hand, Rule};
use crate::words::listed;
use itertools::Itertools;
use judge::Judge;
use line::Claim;
use miscopy::Miscopy;
use numbering::Renumbering;

const LINE_LIMIT: usize = 2_000;
/// The work that marking again under numberings that no line votes for may do. See `Watch::spend`.
const RENUMBERING_WORK: usize = 600_000;

/// The first of these that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Right,
    Tie,
    Rounding,
    Carried,
    Convention,
    Wrong,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["right", "tie", "rounding", "carried", "convention", "wrong"][self as usize]
    }

    /// Whether the value is a true one.
    pub fn is_true(self) -> bool {
        self <= Self::Tie
    }
}

#[derive(Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The true value on the student's tie branch, in the student's numbering.
    pub expected: Value,
    /// What the student's own earlier entries lead to, where that is something else.
    pub follows: Option<Value>,
    /// The mistakes or conventions that give the value, and fit the rest of the page best.
    pub causes: Vec<Cause>,
    /// Mistakes that give the same digits as the true value.
    pub lookalikes: Vec<&'static Rule>,
    /// False for a wrong value if some tie branch could not be followed.
    pub all_ties: bool,
    /// The verdict on the last value of a chain. A false link makes the line wrong, whatever this is.
    value_verdict: Verdict,
    /// Whether the student's true lines show that they did not make this mistake throughout.
    is_one_off: bool,
    is_out_of_order: bool,
    /// In the student's numbering.
    typed: Value,
    claim: Claim,
    spec: Spec,
    /// With the entries before this line.
    hand: Hand,
    /// The line's outcome on the true run, and on the student's.
    truth: Outcome,
    own: Outcome,
}

impl Judgement {
    /// The mistake, if the evidence singles one out.
    pub fn mistake(&self) -> Option<&'static Rule> {
        // Any mistake that turns a claim round gives the other of its two values, and so does a guess.
        let is_telling = !matches!(self.typed, Value::Truth(_));
        self.causes.iter().exactly_one().ok().filter(|_| is_telling).map(|cause| cause.rule)
    }

    fn data(&self) -> &Data {
        &self.spec.data
    }
}

#[derive(Clone)]
pub struct Marking {
    /// In the order given. A line that cannot be read changes nothing.
    pub lines: Vec<Result<Judgement>>,
    /// Positions in `lines`, in the order of the algorithm.
    pub order: Vec<usize>,
    /// The true run on the student's tie branch.
    pub truth: Solver,
    /// The run with all of the student's entries.
    pub student: Solver,
    pub remarks: Vec<String>,
}

/// Marks lines of working. `start` gives the tie branch to assume until they show another.
pub fn mark(spec: &Spec, start: &Hand, lines: &[Line]) -> Result<Marking> {
    mark_against(&Solver::new(spec, start.clone())?, lines)
}

/// As `mark`, where the true run is at hand.
pub fn mark_against(truth: &Solver, lines: &[Line]) -> Result<Marking> {
    if lines.len() > LINE_LIMIT {
        refuse!("there are {} lines of working", lines.len(); "check at most {LINE_LIMIT} at a time");
    }
    let (mut marking, renumbering) = in_the_best_numbering(truth, lines)?;
    // Several wrong lines may be one slip, on another tie branch or in copying the question.
    if marking.faults() > 1
        && let Some(branch) = branch::named_by(&marking, truth)
    {
        marking = marking.or_better(Judge::new(&branch, &renumbering, None).mark(lines)?);
    }
    let with_miscopy =
        |miscopy: &Miscopy| Judge::new(truth, &renumbering, Some(miscopy)).mark(lines);
    let faults =
        |miscopy: &Miscopy| with_miscopy(miscopy).map_or(usize::MAX, |marking| marking.faults());
    let mut fitting = Miscopy::that_fit(&marking);
    // Ranking marks the whole page again for each, which a lone one does not need.
    if fitting.len() > 1 {
        fitting = fitting.into_iter().min_set_by_key(faults);
    }
    if let Some(miscopy) = Miscopy::one_of(fitting) {
        marking = marking.or_better(with_miscopy(&miscopy)?);
    }
    cause::diagnose(&mut marking);
    if !renumbering.is_ours() {
        marking.remarks.push("You number the clusters differently from us, which is fine.".into());
    }
    marking.remarks.extend(marking.range_remark());
    Ok(marking)
}

fn in_the_best_numbering(truth: &Solver, lines: &[Line]) -> Result<(Marking, Renumbering)> {
    let mut numbering = Renumbering::default();
    let mut best = Judge::new(truth, &numbering, None).mark(lines)?;
    let allowance = Allowance::new(&truth.hand().watch, RENUMBERING_WORK);
    for (candidate, is_voted) in Renumbering::candidates(&best) {
        if !is_voted && allowance.is_spent() {
            break;
        }
        let other = Judge::new(truth, &candidate, None).mark(lines)?;
        let is_as_good = other.faults() == best.faults();
        if other.faults() < best.faults()
            || (is_voted && is_as_good && other.untrue() < best.untrue())
        {
            (best, numbering) = (other, candidate);
        }
    }
    Ok((best, numbering))
}

impl Marking {
    /// The lines that could be read, in the order of the algorithm.
    pub fn judged(&self) -> impl DoubleEndedIterator<Item = (usize, &Judgement)> {
        self.order
            .iter()
            .filter_map(|position| Some((*position, self.lines[*position].as_ref().ok()?)))
    }

    pub fn count(&self, wanted: impl Fn(Verdict) -> bool) -> usize {
        self.judged().filter(|(_, judgement)| wanted(judgement.verdict)).count()
    }

    pub fn first_slip(&self) -> Option<(usize, &Judgement)> {
        self.judged().find(|(_, judgement)| judgement.verdict == Verdict::Wrong)
    }

    /// Such as `6 right, 2 carried and 1 wrong`.
    pub fn tally(&self) -> String {
        let verdicts =
            self.judged().map(|(_, judgement)| judgement.verdict).sorted().dedup_with_count();
        listed(verdicts.map(|(count, verdict)| format!("{count} {}", verdict.name())))
    }

    /// The first line whose digits are too few to tell a right value from a known mistake.
    pub fn first_doubt(&self) -> Option<(usize, &Judgement)> {
        self.judged().find(|(_, judgement)| !judgement.lookalikes.is_empty())
    }

    /// How many lines are wrong or cannot be read.
    fn faults(&self) -> usize {
        self.lines.len() - self.count(|verdict| verdict != Verdict::Wrong)
    }

    fn or_better(self, other: Self) -> Self {
        if other.faults() < self.faults() { other } else { self }
    }

    fn untrue(&self) -> usize {
        self.count(|verdict| !verdict.is_true())
    }

    fn range_remark(&self) -> Option<String> {
        self.judged().find(|(_, judgement)| judgement.verdict == Verdict::Rounding)?;
        let (_, last) = self.judged().rfind(|(_, judgement)| !judgement.expected.is_whole())?;
        let pairs = last.expected.all_numbers().into_iter().zip(last.claim.typed.all_numbers());
        let (truth, typed) =
            pairs.filter(|_| last.verdict <= Verdict::Rounding).max_by_key(|(truth, typed)| {
                let [low, high] = accepted_range(truth, 2);
                !(&low..=&high).contains(typed)
            })?;
        let [low, high] = accepted_range(truth, 2);
        let fate = if (&low..=&high).contains(&typed) { "still pass" } else { "lose the marks" };
        let (low, high, typed) = (low.fixed(2), high.fixed(2), typed.brief());
        Some(format!(
            "An exam that asks for two decimals accepts {low} to {high}, so your {typed} would {fate}."
        ))
    }
}
