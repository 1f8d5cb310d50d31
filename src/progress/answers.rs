//! What an answer adds to a student's progress.

use crate::problem::{ProblemSet, load_text, write_problem};
use crate::tutor::{Grade, Item, Report};
use std::sync::Arc;

/// Mistakes older than this, or before the latest so many, no longer steer practice.
pub const RECENT_DAYS: i64 = 30;
pub const RECENT_MISTAKES: i64 = 200;
/// How many missed questions are offered again.
pub const MISSED_LIMIT: i64 = 50;

pub struct Attempt {
    pub item: Item,
    /// `quiz`, `practice` or `exam`.
    pub mode: &'static str,
    pub response: String,
    pub grade: Grade,
    pub seconds: u64,
    pub at: i64,
}

/// What is kept of a question as the latest answer to it.
pub enum Latest {
    /// A written question is found again by its ids.
    Ids,
    /// A generated one that was missed is kept whole, as a problem file, to be asked again.
    Problem(String),
    /// A generated one that was answered rightly is forgotten.
    Nothing,
}

impl Attempt {
    /// The answers of a mock exam count when it is submitted.
    pub fn all_of_an_exam(report: &Report, at: i64) -> impl Iterator<Item = Self> {
        report.rows.iter().cloned().filter_map(move |(item, slot, grade)| {
            Some(Self {
                item,
                mode: "exam",
                response: slot.response,
                grade: grade?,
                seconds: slot.seconds,
                at,
            })
        })
    }

    pub fn latest(&self) -> Latest {
        match (self.item.set.is_empty(), self.grade.is_right) {
            (false, _) => Latest::Ids,
            (true, false) => Latest::Problem(write_problem(&self.item.problem)),
            (true, true) => Latest::Nothing,
        }
    }
}

/// A question from what was kept of it. `None` if it is no longer in any set.
pub fn kept_question(
    sets: &[Arc<ProblemSet>],
    ids: &[String; 3],
    problem: Option<&str>,
) -> Option<Item> {
    match problem {
        Some(file) => Item::of("", load_text("missed", file, None).ok()?.problems.first()?).next(),
        None => sets
            .iter()
            .filter(|set| set.id == ids[0])
            .flat_map(|set| Item::all(set))
            .find(|item| item.ids() == *ids),
    }
}
