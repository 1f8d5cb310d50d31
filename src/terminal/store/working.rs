//! Worksheets in SQLite.

use super::Store;
use crate::fault::Result;
use crate::problem::{load_text, write_problem};
use crate::progress::{Bookmark, SavedSheet, SheetChange, SheetName};
use rusqlite::{Connection, OptionalExtension, Row, Transaction, params};

/// `None` for one whose problem no longer loads.
fn sheet_in(row: &Row) -> rusqlite::Result<Option<SavedSheet>> {
    let name = SheetName(row.get("problem")?);
    let rounds = row.get::<_, u32>("rounds")? as usize;
    let bookmark = Bookmark { cell: row.get("cell")?, rounds, is_marked: row.get("is_marked")? };
    let problem = load_text("working", &row.get::<_, String>("file")?, None)
        .ok()
        .and_then(|mut set| set.problems.pop());
    Ok(problem.map(|problem| SavedSheet { name, problem: (*problem).clone(), bookmark }))
}

fn sheet_named(connection: &Connection, name: &SheetName) -> Result<Option<SavedSheet>> {
    Ok(connection
        .query_row("SELECT * FROM worksheets WHERE problem = ?", [&name.0], sheet_in)
        .optional()?
        .flatten())
}

/// Changes what is stored now, which another copy may have added to.
pub(super) fn change(
    transaction: &Transaction,
    name: &SheetName,
    change: &SheetChange,
) -> Result<()> {
    match change.applied_to(name, sheet_named(transaction, name)?) {
        Some(SavedSheet { problem, bookmark: Bookmark { cell, rounds, is_marked }, .. }) => {
            transaction.execute(
                "INSERT OR REPLACE INTO worksheets VALUES (NULL, ?, ?, ?, ?, ?)",
                params![name.0, write_problem(&problem), cell, rounds as i64, is_marked],
            )?
        }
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
        let sheets: Vec<_> =
            self.rows("SELECT * FROM worksheets ORDER BY id DESC", [], sheet_in)?;
        Ok(sheets.into_iter().flatten().collect())
    }
}
