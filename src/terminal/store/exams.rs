//! Mock exams, stored with their papers so that they resume and can be reviewed.

use super::Store;
use super::answers::record;
use crate::fault::Result;
use crate::problem::{load_text, write_set};
use crate::progress::{Attempt, ExamChange};
use crate::tutor::{Exam, Report, Slot};
use rusqlite::{Connection, OptionalExtension, Transaction, params};

pub(super) fn change(transaction: &Transaction, id: i64, change: &ExamChange) -> Result<()> {
    let in_slot = |position: &usize, assignment: &str, value: &dyn rusqlite::ToSql| {
        let position = *position as i64;
        transaction
            .execute("INSERT OR IGNORE INTO exam_slots VALUES (?, ?, 0, '', 0)", [id, position])?;
        let sql = format!("UPDATE exam_slots SET {assignment} WHERE exam = ? AND position = ?");
        transaction.execute(&sql, params![value, id, position])
    };
    match change {
        _ if is_finished(transaction, id)? => 0,
        ExamChange::Start(paper) => transaction.execute(
            "INSERT OR IGNORE INTO exams (id, paper) VALUES (?, ?)",
            params![id, write_set(paper)],
        )?,
        ExamChange::Visit { position, seconds } => {
            in_slot(position, "seconds = max(seconds, ?)", &(*seconds as i64))?
        }
        ExamChange::Show { position } => transaction
            .execute("UPDATE exams SET position = ? WHERE id = ?", [*position as i64, id])?,
        ExamChange::Respond { position, response } => in_slot(position, "response = ?", response)?,
        ExamChange::MarkForReview { position, is_marked } => {
            in_slot(position, "is_marked = ?", is_marked)?
        }
        ExamChange::Finish { report, at } => return finish(transaction, id, report, *at),
    };
    Ok(())
}

fn is_finished(connection: &Connection, id: i64) -> Result<bool> {
    Ok(connection
        .prepare("SELECT 1 FROM exams WHERE id = ? AND finished IS NOT NULL")?
        .exists([id])?)
}

fn finish(transaction: &Transaction, id: i64, report: &Report, at: i64) -> Result<()> {
    let sql = "UPDATE exams SET finished = ?, thirds_scored = ?, thirds_possible = ? WHERE id = ?";
    transaction.execute(sql, [at, report.score().0, report.possible().0, id])?;
    Attempt::all_of_an_exam(report, at).try_for_each(|attempt| record(transaction, &attempt))
}

impl Store {
    pub(super) fn greatest_exam_id(&self) -> i64 {
        self.connection.query_row("SELECT max(id) FROM exams", [], |row| row.get(0)).unwrap_or(0)
    }

    pub fn is_exam_finished(&self, id: i64) -> Result<bool> {
        is_finished(&self.connection, id)
    }

    /// The state of each of an exam's questions.
    pub fn exam_slots(&self, id: i64, count: usize) -> Result<Vec<Slot>> {
        let mut slots = vec![Slot::default(); count];
        let sql = "SELECT position, is_marked, response, seconds FROM exam_slots WHERE exam = ?";
        let rows: Vec<(u32, bool, String, u32)> = self.rows(sql, [id], |row| row.try_into())?;
        for (position, is_marked, response, seconds) in rows {
            if let Some(slot) = slots.get_mut(position as usize) {
                *slot = Slot { is_visited: true, is_marked, response, seconds: seconds.into() };
            }
        }
        Ok(slots)
    }

    pub fn has_open_exam(&self) -> Result<bool> {
        Ok(self.connection.prepare("SELECT 1 FROM exams WHERE finished IS NULL")?.exists([])?)
    }

    /// The latest exam that is finished, or the latest that is not.
    pub fn last_exam(&self, is_finished: bool) -> Result<Option<(i64, Exam)>> {
        let sql = "SELECT id, paper, position FROM exams WHERE (finished IS NOT NULL) = ? ORDER BY id DESC";
        let row = self
            .connection
            .query_row(sql, [is_finished], |row| <(i64, String, u32)>::try_from(row))
            .optional()?;
        let Some((id, paper, current)) = row else { return Ok(None) };
        let paper = load_text("the stored exam", &paper, None)?;
        let slots = self.exam_slots(id, paper.problems.len())?;
        Ok(Some((
            id,
            Exam { current: (current as usize).min(slots.len().saturating_sub(1)), paper, slots },
        )))
    }
}
