//! The rules of a student's progress: what is kept, and how it changes. A front end keeps it somewhere.

mod answers;
mod exams;
mod outbox;
mod summary;
mod worksheets;

pub use answers::{Attempt, Latest, MISSED_LIMIT, RECENT_DAYS, RECENT_MISTAKES, kept_question};
pub use exams::ExamChange;
pub use outbox::Outbox;
pub use summary::{Summary, TREND_DAYS};
pub use worksheets::{Bookmark, SavedSheet, SheetChange, SheetName};

use crate::fault::Result;
use crate::tutor::{Exam, History, Slot};

/// Something to keep.
pub enum Change {
    Answer(Box<Attempt>),
    Exam { id: i64, change: ExamChange },
    Worksheet { name: SheetName, change: SheetChange },
    Setting { name: &'static str, value: String },
}

/// What has been kept so far, perhaps by another copy of the tutor too.
pub trait Records {
    /// `now` is in seconds since 1970.
    fn history(&self, now: i64) -> Result<History>;
    fn worksheet(&self, name: &SheetName) -> Result<Option<SavedSheet>>;
    /// The latest first.
    fn worksheets(&self) -> Result<Vec<SavedSheet>>;
    /// The latest exam that is not finished, with its id.
    fn open_exam(&self) -> Result<Option<(i64, Exam)>>;
    fn exam_slots(&self, id: i64, count: usize) -> Result<Vec<Slot>>;
    fn is_exam_finished(&self, id: i64) -> Result<bool>;
    fn greatest_exam_id(&self) -> i64;
}
