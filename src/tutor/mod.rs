//! Marking, diagnosis, lint, new problems, practice and exams. Nothing here knows any particular method.

mod distractors;
mod exam;
mod generator;
mod grade;
mod lint;
mod marking;
mod posed;
mod practice;
mod schedule;
mod skills;
mod worksheet;

pub use exam::{Exam, LENGTHS, Report, SECONDS_PER_MARK, Slot, Standing};
pub use generator::{generate, generate_set, variant};
pub use grade::{Grade, Marks};
pub use lint::{keeping_sound_questions, lint};
pub use marking::{
    Cause, Judgement, Line, Marking, Route, Verdict, mark, mark_against, narrowing_blank,
};
pub use posed::{Posed, Response, accepted_range};
pub use practice::{History, Plan, Reason, next_question};
pub use schedule::{DAY, Memory};
pub use skills::{Item, Skill, find_problem, skills};
pub use worksheet::{Blank, Entry, Page, Worksheet};
