//! Adding up the stored answers, and listing them.

use super::Store;
use crate::fault::Result;
use crate::method::all_rules;
use crate::progress::{Summary, TREND_DAYS};
use crate::tutor::{DAY, Marks};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rusqlite::types::Value;

impl Store {
    pub const COLUMNS: [&str; 11] = [
        "time", "set", "problem", "question", "skill", "mode", "response", "right", "marks",
        "seconds", "mistake",
    ];

    pub fn summary(&self, now: i64) -> Result<Summary> {
        let offset = Timestamp::from_second(now)
            .map_or(0, |now| TimeZone::system().to_offset(now).seconds().into());
        let trend = "SELECT ?1 - (at + ?2) / 86400 AS ago, count(*), sum(is_right) FROM answers WHERE at > ?3 GROUP BY ago ORDER BY ago DESC";
        let mistakes =
            "SELECT rule, count(*) AS times FROM mistakes GROUP BY rule ORDER BY times DESC, rule";
        let mistakes: Vec<(String, i64)> = self.rows(mistakes, [], |row| row.try_into())?;
        let exams = "SELECT thirds_scored, thirds_possible FROM exams WHERE finished IS NOT NULL ORDER BY id";
        Ok(Summary {
            history: self.history(now)?,
            trend: self.rows(
                trend,
                [(now + offset) / DAY, offset, now - TREND_DAYS * DAY],
                |row| row.try_into(),
            )?,
            mistakes: mistakes
                .iter()
                .filter_map(|(id, times)| Some((all_rules().find(|rule| rule.id == id)?, *times)))
                .collect(),
            exams: self.rows(exams, [], |row| Ok((Marks(row.get(0)?), Marks(row.get(1)?))))?,
        })
    }

    /// Every answer, under `COLUMNS`.
    pub fn log(&self) -> Result<Vec<Vec<String>>> {
        let sql = "SELECT strftime('%Y-%m-%dT%H:%M:%SZ', answers.at, 'unixepoch'), set_id, problem_id, question_id, answers.skill, mode,
                   response, is_right, round(thirds_of_marks / 3.0, 2), seconds, rule
                   FROM answers LEFT JOIN mistakes ON answer = id ORDER BY id";
        let text = |value: Value| match value {
            Value::Text(text) => text,
            Value::Integer(whole) => whole.to_string(),
            Value::Real(real) => real.to_string(),
            _ => String::new(),
        };
        self.rows(sql, [], |row| {
            (0..Self::COLUMNS.len()).map(|column| row.get(column).map(text)).collect()
        })
    }
}
