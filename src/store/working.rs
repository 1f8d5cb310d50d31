//! The latest worksheets, kept so that leaving one loses nothing.

use super::Store;
use crate::data::EXACT_LIMIT;
use crate::fault::Result;
use crate::problem::{Problem, load_text, write_problem};
use std::sync::Arc;

const KEPT: i64 = 5;

impl Store {
    /// Replaces earlier working on the same problem, unless this has none yet.
    pub fn keep_working(&self, problem: &Problem) -> Result<()> {
        if problem.spec.data.len() > EXACT_LIMIT {
            return Ok(());
        }
        let bare = write_problem(&Problem::new("", "", problem.spec.clone()));
        let conflict = if problem.working.is_empty() && problem.book.is_empty() { "IGNORE" } else { "REPLACE" };
        self.write(|transaction| {
            transaction.execute(
                &format!("INSERT OR {conflict} INTO worksheets VALUES (NULL, ?, ?)"),
                [bare, write_problem(problem)],
            )?;
            transaction.execute(
                "DELETE FROM worksheets WHERE id NOT IN (SELECT id FROM worksheets ORDER BY id DESC LIMIT ?)",
                [KEPT],
            )?;
            Ok(())
        })
    }

    /// The latest first.
    pub fn workings(&self) -> Result<Vec<Arc<Problem>>> {
        let files: Vec<String> = self.rows("SELECT file FROM worksheets ORDER BY id DESC", [], |row| row.get(0))?;
        Ok(files.iter().filter_map(|file| load_text("working", file, None).ok()?.problems.pop()).collect())
    }
}
