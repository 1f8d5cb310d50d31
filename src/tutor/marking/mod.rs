//! Marking lines of working, by running the problem again with the student's entries in the hand.

mod branch;
mod judge;
mod line;
mod narrowing;
mod numbering;
mod routes;

pub use line::Line;
pub use narrowing::narrowing_blank;
pub use routes::Route;

use super::posed::accepted_range;
use crate::data::{Data, Value};
use crate::fault::{Result, refuse};
use crate::method::Spec;
use crate::query::Solver;
use crate::trace::{Address, Hand, Rule};
use crate::words::listed;
use itertools::Itertools;
use judge::Judge;
use line::Claim;
use numbering::Renumbering;

const LINE_LIMIT: usize = 2_000;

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
    pub causes: Vec<&'static Rule>,
    /// Mistakes that give the same digits as the true value.
    pub lookalikes: Vec<&'static Rule>,
    /// False for a wrong value if some tie branch could not be followed.
    pub all_ties: bool,
    /// Whether the student's right entries show that they did not follow the causes throughout.
    may_be_chance: bool,
    is_out_of_order: bool,
    claim: Claim,
    address: Address,
    /// The hand whose arithmetic the student should have done, or the one on which the causes fit.
    hand: Hand,
}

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
    if lines.len() > LINE_LIMIT {
        refuse!("there are {} lines of working", lines.len(); "check at most {LINE_LIMIT} at a time");
    }
    let mut marking = Judge::new(spec, start)?.mark(lines, &Renumbering::default())?;
    let mut is_renumbered = false;
    for (renumbering, is_voted) in Renumbering::candidates(&marking) {
        let other = Judge::new(spec, start)?.mark(lines, &renumbering)?;
        if other.badness().0 < marking.badness().0 || (is_voted && other.badness() < marking.badness()) {
            (marking, is_renumbered) = (other, true);
        }
    }
    marking.remarks.extend(is_renumbered.then(|| "You number the clusters differently from us, which is fine.".into()));
    marking.rank_causes();
    marking.remarks.extend(marking.range_remark());
    Ok(marking)
}

impl Marking {
    /// The lines that could be read, in the order of the algorithm.
    pub fn judged(&self) -> impl DoubleEndedIterator<Item = (usize, &Judgement)> {
        self.order.iter().filter_map(|position| Some((*position, self.lines[*position].as_ref().ok()?)))
    }

    pub fn count(&self, wanted: impl Fn(Verdict) -> bool) -> usize {
        self.judged().filter(|(_, judgement)| wanted(judgement.verdict)).count()
    }

    pub fn first_slip(&self) -> Option<(usize, &Judgement)> {
        self.judged().find(|(_, judgement)| judgement.verdict == Verdict::Wrong)
    }

    /// Such as `6 right, 2 carried and 1 wrong`.
    pub fn tally(&self) -> String {
        let verdicts = self.judged().map(|(_, judgement)| judgement.verdict).sorted().dedup_with_count();
        listed(verdicts.map(|(count, verdict)| format!("{count} {}", verdict.name())))
    }

    fn badness(&self) -> (usize, usize) {
        let unread = self.lines.len() - self.judged().count();
        (unread + self.count(|verdict| verdict == Verdict::Wrong), self.count(|verdict| !verdict.is_true()))
    }

    /// Puts first the cause that explains most lines.
    fn rank_causes(&mut self) {
        let counts = self.judged().flat_map(|(_, judgement)| &judgement.causes).map(|rule| rule.id).counts();
        for judgement in self.lines.iter_mut().flatten() {
            judgement.causes.sort_by_key(|rule| std::cmp::Reverse(counts[rule.id]));
        }
    }

    fn range_remark(&self) -> Option<String> {
        self.judged().find(|(_, judgement)| judgement.verdict == Verdict::Rounding)?;
        let (_, last) = self.judged().rfind(|(_, judgement)| !judgement.expected.is_whole())?;
        let pairs = last.expected.all_numbers().into_iter().zip(last.claim.typed.all_numbers());
        let (truth, typed) = pairs.filter(|_| last.verdict <= Verdict::Rounding).max_by_key(|(truth, typed)| {
            let [low, high] = accepted_range(truth, 2);
            !(&low..=&high).contains(typed)
        })?;
        let [low, high] = accepted_range(truth, 2);
        let fate = if (&low..=&high).contains(&typed) { "still pass" } else { "lose the marks" };
        let (low, high, typed) = (low.fixed(2), high.fixed(2), typed.brief());
        Some(format!("An exam that asks for two decimals accepts {low} to {high}, so your {typed} would {fate}."))
    }
}

impl Judgement {
    /// What the verdict means for this line, with its causes.
    pub fn explanation(&self, data: &Data) -> Vec<String> {
        let expected = data.show(&self.expected);
        let verdict = match (self.verdict, &self.follows) {
            (Verdict::Right, _) => "Right.".into(),
            (Verdict::Tie, _) => "Right: there is a tie, and you took another legal choice.".into(),
            (Verdict::Rounding, _) => format!("Right method, but rounded early. Unrounded, it is {expected}."),
            (Verdict::Carried, _) => format!("Right method, carried from the earlier slip. Without it: {expected}."),
            (Verdict::Convention, _) => format!("Right under another book's convention. Ours gives {expected}."),
            (Verdict::Wrong, None) => format!("It should be {expected}."),
            (Verdict::Wrong, Some(follows)) => {
                format!("Your earlier entries lead to {}. The true value is {expected}.", data.show(follows))
            }
        };
        std::iter::once(verdict).chain(self.diagnosis()).collect()
    }

    /// The rules that fit, or the lack of any.
    pub fn diagnosis(&self) -> Vec<String> {
        let deeds = |rules: &[&Rule]| rules.iter().map(|rule| rule.deed).join(", or if you ");
        match (self.causes.first(), self.verdict) {
            (Some(first), _) => {
                let doubt =
                    if self.may_be_chance { " Your earlier entries avoid that, so it may be chance." } else { "" };
                vec![format!("This is what you get if you {}. {}{doubt}", deeds(&self.causes), first.ours)]
            }
            (None, Verdict::Wrong) if !self.all_ties => {
                vec!["Not every tie could be followed here, so yours may be another legal choice.".into()]
            }
            (None, Verdict::Wrong) if self.is_out_of_order => {
                vec!["These are the right items, but in another order.".into()]
            }
            (None, Verdict::Wrong) => vec!["No known mistake gives your value, so check the arithmetic.".into()],
            _ if self.lookalikes.is_empty() => vec![],
            _ => vec![format!("Type more digits to be sure: you get the same if you {}.", deeds(&self.lookalikes))],
        }
    }

    /// The verdict on an answer that a book prints.
    pub fn on_a_book(&self, data: &Data) -> Vec<String> {
        let expected = data.show(&self.expected);
        let verdict = match self.verdict {
            Verdict::Right => "The book is right.".into(),
            Verdict::Tie => "The book is right, on another legal choice at a tie.".into(),
            Verdict::Rounding => format!("The book rounded early. Unrounded, it is {expected}."),
            Verdict::Carried => format!("The book carries an earlier error. It should be {expected}."),
            Verdict::Convention => format!("The book follows another convention. Ours gives {expected}."),
            Verdict::Wrong => format!("The book is wrong for the problem as entered. It should be {expected}."),
        };
        std::iter::once(verdict).chain(self.diagnosis().into_iter().filter(|_| !self.causes.is_empty())).collect()
    }
}
