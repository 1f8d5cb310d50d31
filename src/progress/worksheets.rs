//! Worksheets, kept cell by cell so that leaving one, or opening it twice, loses nothing.

use crate::fault::Result;
use crate::problem::{Problem, load_text, write_problem};
use crate::tutor::Entry;

/// The data are stored again with every cell, which would be slow with more points than this.
const POINT_LIMIT: usize = 5_000;

/// Names a worksheet by what it was opened with: the data, the settings, and any working that its file holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SheetName(pub String);

impl SheetName {
    /// `None` for a problem too large to keep.
    pub fn of(problem: &Problem) -> Option<Self> {
        (problem.spec.data.len() <= POINT_LIMIT).then(|| {
            let mut bare = Problem::new("", "", problem.spec.clone());
            (bare.working, bare.book) = (problem.working.clone(), problem.book.clone());
            Self(write_problem(&bare))
        })
    }
}

/// Where the student was in a worksheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bookmark {
    /// The query of the cell in hand.
    pub cell: String,
    pub rounds: usize,
    pub is_marked: bool,
}

#[derive(Clone)]
pub struct SavedSheet {
    pub name: SheetName,
    /// With the working in it.
    pub problem: Problem,
    pub bookmark: Bookmark,
}

impl SavedSheet {
    /// The problem as it was first opened, whose name this worksheet has.
    pub fn origin(&self) -> Result<Problem> {
        let named = load_text("working", &self.name.0, None)?.problems.pop();
        let mut origin = self.problem.clone();
        (origin.working, origin.book) =
            named.map(|own| (own.working.clone(), own.book.clone())).unwrap_or_default();
        Ok(origin)
    }
}

#[derive(Clone)]
pub enum SheetChange {
    /// Keeps this problem, unless the worksheet is kept already.
    Start(Box<Problem>),
    Enter(Entry),
    Bookmark(Bookmark),
    Delete,
}

impl SheetChange {
    /// What is kept under this name afterwards.
    pub fn applied_to(&self, name: &SheetName, kept: Option<SavedSheet>) -> Option<SavedSheet> {
        match (self, kept) {
            (Self::Start(problem), None) => Some(SavedSheet {
                name: name.clone(),
                problem: (**problem).clone(),
                bookmark: Bookmark::default(),
            }),
            (Self::Start(_), kept) => kept,
            (Self::Enter(entry), Some(mut kept)) => {
                entry.write_into(&mut kept.problem);
                Some(kept)
            }
            (Self::Bookmark(bookmark), Some(kept)) => {
                Some(SavedSheet { bookmark: bookmark.clone(), ..kept })
            }
            (Self::Delete, _) | (_, None) => None,
        }
    }
}
