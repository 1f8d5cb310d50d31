//! What a student can do to a mock exam that is kept.

use crate::problem::ProblemSet;
use crate::tutor::{Exam, Report, Slot};

/// Each says only what the student did, so that it cannot undo what they did in another copy.
pub enum ExamChange {
    Start(ProblemSet),
    /// A question has been on screen for this long in all.
    Visit {
        position: usize,
        seconds: u64,
    },
    Show {
        position: usize,
    },
    Respond {
        position: usize,
        response: String,
    },
    MarkForReview {
        position: usize,
        is_marked: bool,
    },
    /// Counts its answers as progress, once.
    Finish {
        report: Report,
        at: i64,
    },
}

impl ExamChange {
    /// The latest open exam afterwards.
    pub(super) fn applied_to(&self, id: i64, open: Option<(i64, Exam)>) -> Option<(i64, Exam)> {
        match (self, open) {
            (Self::Start(paper), _) => Some((id, Exam::unopened(paper.clone()))),
            (Self::Finish { .. }, Some((own, _))) if own == id => None,
            (Self::Show { position }, Some((own, exam))) if own == id => {
                Some((id, Exam { current: *position, ..exam }))
            }
            (_, Some((own, mut exam))) if own == id => {
                self.apply_to_slots(&mut exam.slots);
                Some((id, exam))
            }
            (_, other) => other,
        }
    }

    pub fn apply_to_slots(&self, slots: &mut [Slot]) {
        match self {
            Self::Visit { position, seconds } => {
                let slot = &mut slots[*position];
                slot.is_visited = true;
                slot.seconds = slot.seconds.max(*seconds);
            }
            Self::Respond { position, response } => slots[*position].response.clone_from(response),
            Self::MarkForReview { position, is_marked } => slots[*position].is_marked = *is_marked,
            Self::Start(_) | Self::Show { .. } | Self::Finish { .. } => {}
        }
    }
}
