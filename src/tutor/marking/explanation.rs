//! A judgement in words.

use super::{Judgement, Verdict};
use crate::method::Numbering;
use crate::query::FalseLink;
use itertools::Itertools;

impl Judgement {
    /// What the verdict means for this line, with its causes.
    pub fn explanation(&self) -> Vec<String> {
        let data = self.data();
        let expected = data.show(&self.expected);
        let verdict = match (self.value_verdict, &self.follows) {
            (Verdict::Wrong, None) => format!("It should be {expected}."),
            (Verdict::Wrong, Some(follows)) => {
                format!(
                    "Your earlier entries lead to {}. The true value is {expected}.",
                    data.show(follows)
                )
            }
            _ if self.claim.false_link.is_some() => {
                "The line ends well, but one step in it is false.".into()
            }
            (Verdict::Right, _) => "Right.".into(),
            (Verdict::Tie, _) => "Right: there is a tie, and you took another legal choice.".into(),
            (Verdict::Rounding, _) => {
                format!("Right method, but rounded early. Unrounded, it is {expected}.")
            }
            (Verdict::Carried, _) => {
                format!("Right method, carried from the earlier slip. Without it: {expected}.")
            }
            (Verdict::Convention, _) => {
                format!("Right under another book's convention. Ours gives {expected}.")
            }
        };
        std::iter::once(verdict).chain(self.diagnosis()).collect()
    }

    /// What may have gone wrong. It does not give the right value away.
    pub fn diagnosis(&self) -> Vec<String> {
        let false_link = self.claim.false_link.as_ref().map(|FalseLink { left, value, right }| {
            match self.data().show(value) {
                value if value == *left => format!("{left} is not {right}."),
                value => format!("{left} is {value}, not {right}."),
            }
        });
        let is_wrong = self.value_verdict == Verdict::Wrong;
        let is_choice = is_wrong && self.own.numbering() == Numbering::Result;
        let comparison = is_choice.then(|| self.due_working().comparison).flatten();
        let is_explained = false_link.is_some() || comparison.is_some();
        let causes = match self.fitting_causes("This is what you get") {
            None if is_wrong && !is_explained => Some(self.lack_of_a_cause().into()),
            causes => causes,
        };
        [false_link, comparison, causes, self.doubt()].into_iter().flatten().collect()
    }

    /// The causes that fit, in a sentence that starts with `opening` if there is only one.
    pub fn fitting_causes(&self, opening: &str) -> Option<String> {
        match self.causes.as_slice() {
            [] => None,
            [cause] if self.is_one_off => Some(format!(
                "{opening} if you {}. {} You did this rightly elsewhere, but anyone can slip once.",
                cause.deed, cause.rule.ours
            )),
            [cause] => Some(format!("{opening} if you {}. {}", cause.deed, cause.rule.ours)),
            several => Some(format!(
                "There is more than one way to get your value: you get it if you {}.",
                several.iter().map(|cause| &cause.deed).join(", or if you ")
            )),
        }
    }

    fn lack_of_a_cause(&self) -> &'static str {
        if !self.all_ties {
            "Not every tie could be followed here, so yours may be another legal choice."
        } else if self.is_out_of_order {
            "These are the right items, but in another order."
        } else if self.claim.typed.all_numbers().is_empty() {
            "No known mistake gives your answer, so check the step that decides it."
        } else {
            "No known mistake gives your value, so check the arithmetic."
        }
    }

    /// Asks for another digit, where the digits typed could come from a mistake too.
    pub fn doubt(&self) -> Option<String> {
        let deeds = self.lookalikes.iter().map(|rule| rule.deed).join(", or if you ");
        (!deeds.is_empty()).then(|| {
            format!("Give one more digit to be sure: you get the same digits if you {deeds}.")
        })
    }

    /// The verdict on an answer that a book prints.
    pub fn on_a_book(&self) -> Vec<String> {
        let expected = self.data().show(&self.expected);
        let verdict = match self.verdict {
            Verdict::Right => "The book is right.".into(),
            Verdict::Tie => "The book is right, on another legal choice at a tie.".into(),
            Verdict::Rounding => format!("The book rounded early. Unrounded, it is {expected}."),
            Verdict::Carried => {
                format!("The book carries an earlier error. It should be {expected}.")
            }
            Verdict::Convention => {
                format!("The book follows another convention. Ours gives {expected}.")
            }
            Verdict::Wrong => {
                format!("The book is wrong for the problem as entered. It should be {expected}.")
            }
        };
        std::iter::once(verdict).chain(self.fitting_causes("This is what you get")).collect()
    }
}
