//! The verdicts of a worksheet's cells, in words.

use super::Checking;
use crate::fault::Result;
use crate::tutor::{Blank, Judgement, Route, Verdict, Worksheet};
use crate::words::capitalized;

/// What stands beside a marked cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Judged(Verdict),
    /// It could also come from a mistake, so it gets no tick yet.
    Doubted,
    Unread,
}

impl Sign {
    pub fn of(judgement: &Result<Judgement>) -> Self {
        match judgement {
            Ok(judgement) if judgement.lookalikes.is_empty() => Self::Judged(judgement.verdict),
            Ok(_) => Self::Doubted,
            Err(_) => Self::Unread,
        }
    }
}

#[derive(Clone)]
pub struct CellVerdict {
    /// Such as `μ₁ = 3`.
    pub heading: String,
    pub sign: Sign,
    pub is_first_slip: bool,
    pub text: String,
    pub routes: Vec<Route>,
}

impl CellVerdict {
    /// `None` for an empty cell.
    pub(super) fn of(sheet: &Worksheet, blank: &Blank) -> Option<Self> {
        let (typed, judgement) = sheet.entry(blank.page, &blank.query)?;
        let text = match judgement {
            Ok(judgement) if sheet.pages[blank.page].is_book => judgement.on_a_book().join(" "),
            Ok(judgement) => judgement.explanation().join(" "),
            Err(fault) => capitalized(&fault.to_string()),
        };
        let disputed =
            judgement.as_ref().ok().filter(|judgement| judgement.verdict >= Verdict::Convention);
        Some(Self {
            heading: format!("{} = {typed}", blank.label),
            sign: Sign::of(judgement),
            is_first_slip: sheet.first_slip().is_some_and(|first| first == *blank),
            text,
            routes: disputed.map(Judgement::routes).unwrap_or_default(),
        })
    }
}

impl Checking {
    /// The book's answers, and every entry that is not plainly right.
    pub fn notable_verdicts(&self) -> Vec<CellVerdict> {
        let notable = |blank: &Blank| {
            let verdict = CellVerdict::of(&self.sheet, blank)?;
            let is_notable = self.sheet.pages[blank.page].is_book
                || verdict.sign != Sign::Judged(Verdict::Right);
            is_notable.then_some(verdict)
        };
        self.blanks.iter().filter_map(notable).collect()
    }

    /// The worst verdict on a page, once it is marked.
    pub fn page_verdict(&self, page: usize) -> Option<Verdict> {
        let blanks = self.blanks.iter().filter(|blank| self.is_marked && blank.page == page);
        let judgements =
            blanks.filter_map(|blank| self.sheet.entry(page, &blank.query)?.1.as_ref().ok());
        judgements.map(|judgement| judgement.verdict).max()
    }
}
