//! Recording answers, and reading back what practice needs.

use super::Store;
use crate::fault::Result;
use crate::problem::ProblemSet;
use crate::progress::{Attempt, Latest, MISSED_LIMIT, RECENT_DAYS, RECENT_MISTAKES, kept_question};
use crate::tutor::{DAY, History, Item, Memory};
use rusqlite::{OptionalExtension, Row, Transaction, params};
use std::sync::Arc;

fn memory(row: &Row) -> rusqlite::Result<Memory> {
    Ok(Memory {
        stability: row.get("stability")?,
        difficulty: row.get("difficulty")?,
        reviewed: row.get("reviewed")?,
        due: row.get("due")?,
        asked: row.get("asked")?,
        right: row.get("right_count")?,
        streak: row.get("streak")?,
    })
}

pub(super) fn record(transaction: &Transaction, attempt: &Attempt) -> Result<()> {
    let Attempt { item, mode, response, grade, seconds, at } = attempt;
    let ([set, problem, question], skill) = (item.ids(), item.skill());
    transaction.execute(
        "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            at,
            set,
            problem,
            question,
            skill,
            mode,
            response,
            grade.is_right,
            grade.marks.0,
            *seconds as i64
        ],
    )?;
    if let Some(rule) = grade.mistake {
        transaction.execute(
            "INSERT INTO mistakes VALUES (last_insert_rowid(), ?, ?, ?)",
            params![at, skill, rule.id],
        )?;
    }
    let keep = |file: Option<String>| {
        let row = params![set, problem, question, at, grade.is_right, file];
        transaction.execute("INSERT OR REPLACE INTO latest VALUES (?, ?, ?, ?, ?, ?)", row)
    };
    match attempt.latest() {
        Latest::Ids => keep(None)?,
        Latest::Problem(file) => keep(Some(file))?,
        Latest::Nothing => transaction
            .execute("DELETE FROM latest WHERE set_id = '' AND problem_id = ?", [&problem])?,
    };
    let before = transaction
        .query_row("SELECT * FROM skills WHERE skill = ?", [skill], memory)
        .optional()?;
    let now = before.unwrap_or_default().after(grade.is_right, *at);
    transaction.execute(
        "INSERT OR REPLACE INTO skills VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            skill,
            now.stability,
            now.difficulty,
            now.reviewed,
            now.due,
            now.asked,
            now.right,
            now.streak
        ],
    )?;
    Ok(())
}

impl Store {
    pub fn history(&self, now: i64) -> Result<History> {
        let mistakes = "SELECT skill, count(*) FROM (SELECT * FROM mistakes WHERE at > ? ORDER BY at DESC LIMIT ?) GROUP BY skill";
        let latest =
            "SELECT set_id, problem_id, question_id, at, is_right FROM latest WHERE set_id > ''";
        Ok(History {
            memories: self
                .rows("SELECT * FROM skills", [], |row| Ok((row.get("skill")?, memory(row)?)))?,
            mistakes: self
                .rows(mistakes, [now - RECENT_DAYS * DAY, RECENT_MISTAKES], |row| row.try_into())?,
            latest: self.rows(latest, [], |row| {
                Ok(([row.get(0)?, row.get(1)?, row.get(2)?], (row.get(3)?, row.get(4)?)))
            })?,
            exam: self.exam_start()?,
        })
    }

    /// The questions last answered wrongly, the latest first.
    pub fn missed(&self, sets: &[Arc<ProblemSet>]) -> Result<Vec<Item>> {
        let sql = "SELECT set_id, problem_id, question_id, problem FROM latest WHERE NOT is_right ORDER BY at DESC LIMIT ?";
        let rows: Vec<([String; 3], Option<String>)> = self.rows(sql, [MISSED_LIMIT], |row| {
            Ok(([row.get(0)?, row.get(1)?, row.get(2)?], row.get(3)?))
        })?;
        Ok(rows
            .iter()
            .filter_map(|(ids, file)| kept_question(sets, ids, file.as_deref()))
            .collect())
    }
}
