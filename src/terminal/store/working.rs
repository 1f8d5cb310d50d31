//! Worksheets, kept cell by cell so that leaving one, or opening it twice, loses nothing.

use super::Store;
use crate::fault::Result;
use crate::problem::{Problem, load_text, write_problem};
use crate::tutor::Entry;
use rusqlite::{Connection, OptionalExtension, Row, Transaction, params};

/// The data are stored again with every cell, which would be slow with more points than this.
const POINT_LIMIT: usize = 5_000;

/// Names a worksheet by what it was opened with: the data, the settings, and any working that its file holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SheetName(String);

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
        (origin.working, origin.book) = named.map(|own| (own.working.clone(), own.book.clone())).unwrap_or_default();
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
            (Self::Start(problem), None) => {
                Some(SavedSheet { name: name.clone(), problem: (**problem).clone(), bookmark: Bookmark::default() })
            }
            (Self::Start(_), kept) => kept,
            (Self::Enter(entry), Some(mut kept)) => {
                entry.write_into(&mut kept.problem);
                Some(kept)
            }
            (Self::Bookmark(bookmark), Some(kept)) => Some(SavedSheet { bookmark: bookmark.clone(), ..kept }),
            (Self::Delete, _) | (_, None) => None,
        }
    }
}

/// `None` for one whose problem no longer loads.
fn sheet_in(row: &Row) -> rusqlite::Result<Option<SavedSheet>> {
    let name = SheetName(row.get("problem")?);
    let rounds = row.get::<_, u32>("rounds")? as usize;
    let bookmark = Bookmark { cell: row.get("cell")?, rounds, is_marked: row.get("is_marked")? };
    let problem =
        load_text("working", &row.get::<_, String>("file")?, None).ok().and_then(|mut set| set.problems.pop());
    Ok(problem.map(|problem| SavedSheet { name, problem: (*problem).clone(), bookmark }))
}

fn sheet_named(connection: &Connection, name: &SheetName) -> Result<Option<SavedSheet>> {
    Ok(connection.query_row("SELECT * FROM worksheets WHERE problem = ?", [&name.0], sheet_in).optional()?.flatten())
}

/// Changes what is stored now, which another copy may have added to.
pub(super) fn change(transaction: &Transaction, name: &SheetName, change: &SheetChange) -> Result<()> {
    match change.applied_to(name, sheet_named(transaction, name)?) {
        Some(SavedSheet { problem, bookmark: Bookmark { cell, rounds, is_marked }, .. }) => transaction.execute(
            "INSERT OR REPLACE INTO worksheets VALUES (NULL, ?, ?, ?, ?, ?)",
            params![name.0, write_problem(&problem), cell, rounds as i64, is_marked],
        )?,
        None if matches!(change, SheetChange::Delete) => {
            transaction.execute("DELETE FROM worksheets WHERE problem = ?", [&name.0])?
        }
        None => 0,
    };
    Ok(())
}

impl Store {
    pub fn worksheet(&self, name: &SheetName) -> Result<Option<SavedSheet>> {
        sheet_named(&self.connection, name)
    }

    /// The latest first.
    pub fn worksheets(&self) -> Result<Vec<SavedSheet>> {
        let sheets: Vec<_> = self.rows("SELECT * FROM worksheets ORDER BY id DESC", [], sheet_in)?;
        Ok(sheets.into_iter().flatten().collect())
    }
}
