//! One file for each screen.

mod browser;
mod calculator;
mod columns;
mod entry;
mod exam;

mod home;
mod menu;
mod open;
mod predict;
mod present;
mod progress;
mod prompt;
mod quiz;
mod reader;
mod review;
mod stepper;

mod worksheet;

pub use calculator::Calculator;
pub use entry::Entry;
pub use home::home;
pub use menu::{Choice, Menu};
pub use prompt::Prompt;
pub use reader::help;

use super::screen::Flow;
use super::{Context, Start};
use crate::fault::Result;

pub fn first(start: Start, context: &mut Context) -> Result<Flow> {
    match start {
        Start::Home => Ok(Flow::Stay),
        Start::Entry => Flow::open(home::checking(context)?),
        Start::Step(set) => stepper::open(&set.id, &set.problems[0], context),
        Start::Worksheet(set) => Flow::open(worksheet::Sheet::open(&set.problems[0], context)?),
        Start::Present(set) => Flow::open(present::Presenter::new(set, context)?),
        Start::Practice(plan, None) if plan.skill.is_none() => {
            Flow::open(home::practice(plan.beyond_syllabus, context)?)
        }
        Start::Practice(plan, minutes) => Flow::open(quiz::Quiz::practice(plan, minutes.unwrap_or(10), context)?),
        Start::Exam { questions: Some(questions), beyond_syllabus } => {
            Flow::open(exam::Hall::start(questions, beyond_syllabus, context)?)
        }
        Start::Exam { beyond_syllabus, .. } => match context.open_exam()? {
            Some((id, exam)) => Flow::open(exam::Hall::new(id, exam, context)?),
            None => Flow::open(home::exams(beyond_syllabus, context)?),
        },
    }
}
