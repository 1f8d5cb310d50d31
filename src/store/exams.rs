//! Mock exams, stored with their papers so that they resume and can be reviewed.

use super::Store;
use super::answers::{Attempt, record};
use crate::fault::Result;
use crate::problem::{load_text, write_set};
use crate::tutor::{Exam, Report, Slot};
use rusqlite::{OptionalExtension, params};

impl Store {
    /// Returns its id.
    pub fn start_exam(&self, exam: &Exam) -> Result<i64> {
        self.connection.execute("INSERT INTO exams (paper) VALUES (?)", [write_set(&exam.paper)])?;
        Ok(self.connection.last_insert_rowid())
    }

    /// Saves one question's state, and which question is on screen.
    pub fn save_slot(&self, id: i64, exam: &Exam, position: usize) -> Result<()> {
        let Slot { is_marked, response, seconds, .. } = &exam.slots[position];
        self.write(|transaction| {
            let open = "UPDATE exams SET position = ? WHERE id = ? AND finished IS NULL";
            if transaction.execute(open, [exam.current as i64, id])? > 0 {
                let row = params![id, position as i64, is_marked, response, *seconds as i64];
                transaction.execute("INSERT OR REPLACE INTO exam_slots VALUES (?, ?, ?, ?, ?)", row)?;
            }
            Ok(())
        })
    }

    pub fn has_open_exam(&self) -> Result<bool> {
        Ok(self.connection.prepare("SELECT 1 FROM exams WHERE finished IS NULL")?.exists([])?)
    }

    /// The latest exam that is finished, or the latest that is not.
    pub fn last_exam(&self, is_finished: bool) -> Result<Option<(i64, Exam)>> {
        let sql = "SELECT id, paper, position FROM exams WHERE (finished IS NOT NULL) = ? ORDER BY id DESC";
        let row =
            self.connection.query_row(sql, [is_finished], |row| <(i64, String, u32)>::try_from(row)).optional()?;
        let Some((id, paper, current)) = row else { return Ok(None) };
        let paper = load_text("the stored exam", &paper, None)?;
        let mut slots = vec![Slot::default(); paper.problems.len()];
        let sql = "SELECT position, is_marked, response, seconds FROM exam_slots WHERE exam = ?";
        let rows: Vec<(u32, bool, String, u32)> = self.rows(sql, [id], |row| row.try_into())?;
        for (position, is_marked, response, seconds) in rows {
            if let Some(slot) = slots.get_mut(position as usize) {
                *slot = Slot { is_visited: true, is_marked, response, seconds: seconds.into() };
            }
        }
        Ok(Some((id, Exam { current: (current as usize).min(slots.len().saturating_sub(1)), paper, slots })))
    }

    /// Counts its answers as progress, once.
    pub fn finish_exam(&self, id: i64, report: &Report, at: i64) -> Result<()> {
        self.write(|transaction| {
            let sql = "UPDATE exams SET finished = ?, thirds_scored = ?, thirds_possible = ? WHERE id = ? AND finished IS NULL";
            if transaction.execute(sql, [at, report.score().0, report.possible().0, id])? == 0 {
                return Ok(());
            }
            let mut answered = report.rows.iter().filter_map(|(item, slot, grade)| Some((item, slot, grade.as_ref()?)));
            answered.try_for_each(|(item, Slot { response, seconds, .. }, grade)| {
                record(transaction, &Attempt { item, mode: "exam", response, grade, seconds: *seconds, at })
            })
        })
    }
}
