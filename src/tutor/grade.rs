//! Marking one answer as GATE does, and saying why.

use super::{Judgement, Line, Posed, Response, Route, Verdict, Worksheet, mark_against};
use crate::data::Value;
use crate::number::Number;
use crate::problem::{Basis, Kind};
use crate::query::Query;
use crate::trace::Rule;
use crate::words::{counted, letter, listed};
use itertools::Itertools;
use std::fmt;

/// In thirds of a mark, so that penalties add up exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Marks(pub i64);

impl Marks {
    pub fn whole(marks: usize) -> Self {
        Self(3 * marks as i64)
    }
}

impl std::iter::Sum for Marks {
    fn sum<I: Iterator<Item = Self>>(marks: I) -> Self {
        Self(marks.map(|marks| marks.0).sum())
    }
}

impl fmt::Display for Marks {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let marks = Number::whole(self.0) / Number::whole(3);
        out.pad(&marks.fixed(if self.0 % 3 == 0 { 0 } else { 2 }).replace('-', "−"))
    }
}

#[derive(Clone, Debug)]
pub struct Grade {
    pub is_right: bool,
    pub marks: Marks,
    /// What went wrong, or anything special about a right answer.
    pub remarks: Vec<String>,
    /// The mistake behind a wrong answer, if the answer singles one out.
    pub mistake: Option<&'static Rule>,
    pub routes: Vec<Route>,
}

impl Posed {
    pub fn accepts(&self, response: &Response) -> bool {
        match (response, self.range()) {
            (Response::Number(typed), Some([low, high])) => {
                (&low..=&high).contains(&typed) || *response == self.key
            }
            _ => *response == self.key,
        }
    }

    fn accepts_on_a_tie(&self, response: &Response) -> bool {
        let accepts = |key: &Response| match (key, response) {
            (Response::Number(key), Response::Number(typed)) => {
                let [low, high] = super::posed::accepted_range(key, self.question().decimals);
                (&low..=&high).contains(&typed)
            }
            _ => key == response,
        };
        self.other_keys.iter().any(accepts)
    }

    pub fn grade(&self, response: &Response) -> Grade {
        let question = self.question();
        let on_a_tie = !self.accepts(response) && self.accepts_on_a_tie(response);
        let is_right = self.accepts(response) || (on_a_tie && self.accepted_keys().count() > 1);
        let marks = match question.kind {
            _ if is_right => Marks::whole(question.marks),
            Kind::Mcq => Marks(-(question.marks as i64)),
            _ => Marks(0),
        };
        let mut grade = Grade { is_right, marks, remarks: vec![], mistake: None, routes: vec![] };
        match (on_a_tie, is_right) {
            (true, true) => {
                grade.remarks.push("There is a tie, and you took another legal choice.".into())
            }
            (true, false) => grade
                .remarks
                .push("You settled a tie the other way, but the question states its rule.".into()),
            (false, true) => {}
            (false, false) => self.diagnose(response, &mut grade),
        }
        grade
    }

    fn judged(&self, query: &Query, typed: &str) -> Option<Judgement> {
        mark_against(&self.solver, &[Line::new(query, typed)]).ok()?.lines.pop()?.ok()
    }

    fn diagnose(&self, response: &Response, grade: &mut Grade) {
        let question = self.question();
        let judgements = match (response, &self.key) {
            (Response::Options(chosen), Response::Options(right)) => {
                let judged = |option: &usize| match &question.options[*option].basis {
                    Basis::Value(value) => {
                        Some((Some(*option), self.judged(question.answer.as_ref()?, &value.text)?))
                    }
                    Basis::Claim(claim) => Some((Some(*option), self.judged(claim, "true")?)),
                    Basis::Theory(_) => None,
                };
                chosen
                    .iter()
                    .filter(|option| !right.contains(option))
                    .filter_map(judged)
                    .collect_vec()
            }
            (Response::Number(typed), _) => {
                let text =
                    if typed.places() > 0 { typed.fixed(typed.places()) } else { typed.text() };
                question
                    .answer
                    .iter()
                    .filter_map(|answer| Some((None, self.judged(answer, &text)?)))
                    .collect()
            }
            _ => vec![],
        };
        for (option, judgement) in judgements {
            let is_square = matches!((&judgement.expected, &self.key), (Value::Number(expected), Response::Number(key)) if expected != key);
            let remarks = match (judgement.verdict, option) {
                (Verdict::Right, None) if is_square => {
                    vec!["That is the square of the distance asked for.".into()]
                }
                (Verdict::Right, None) => vec![format!(
                    "That is the right value, but the question asks for {}.",
                    counted(question.decimals, "decimal place")
                )],
                (Verdict::Rounding, None) => {
                    vec!["The method is right, but rounding on the way took it out of range. Keep more digits.".into()]
                }
                (Verdict::Convention, _) => judgement
                    .diagnosis()
                    .into_iter()
                    .chain(["The question states which convention to use.".into()])
                    .collect(),
                (_, Some(_)) if judgement.causes.is_empty() => vec![],
                _ => judgement
                    .diagnosis()
                    .into_iter()
                    .chain(self.telling_question(&judgement))
                    .collect(),
            };
            let prefix = option
                .filter(|_| question.kind == Kind::Msq)
                .map(|option| format!("{}: ", letter(option)));
            grade.remarks.extend(
                remarks
                    .iter()
                    .map(|remark| format!("{}{remark}", prefix.as_deref().unwrap_or_default())),
            );
            if grade.routes.len() < 2
                && (judgement.expected.number().is_ok() || !judgement.causes.is_empty())
            {
                grade.routes = judgement.routes();
            }
            grade.mistake = grade.mistake.or(judgement.mistake());
        }
    }

    /// Where several mistakes fit, points to the value in the student's working that tells them apart.
    fn telling_question(&self, judgement: &Judgement) -> Option<String> {
        if judgement.causes.len() < 2 {
            return None;
        }
        let blanks = Worksheet::every_blank(&self.solver).ok()?;
        let queries: Vec<Query> =
            blanks.iter().map(|blank| Query::parse(&blank.query)).try_collect().ok()?;
        let cell = judgement.telling_cell(&queries)?;
        let values = listed(cell.values.iter().map(|value| self.data().decimal(value)));
        Some(format!(
            "To tell which, look in your working at {}. Those give {values} there, in that order.",
            blanks[cell.position].label
        ))
    }

    /// Why an option is right or wrong: its author's reason, or the values that its claim reads.
    pub fn reason(&self, option: usize) -> String {
        let choice = &self.question().options[option];
        let Basis::Claim(claim) = &choice.basis else { return choice.why.clone() };
        match self.solver.evaluate(claim).map(|outcome| outcome.reads) {
            Ok(reads)
                if choice.why.is_empty()
                    && reads.len() == 1
                    && reads[0].reading.value.truth().is_err() =>
            {
                format!("Worked out, it is {}.", self.data().show(&reads[0].reading.value))
            }
            _ => choice.why.clone(),
        }
    }
}
