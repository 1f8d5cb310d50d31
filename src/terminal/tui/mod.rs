//! The screens. They turn events into the actions of `app`, paint its state, and carry out its effects.

mod advice;
mod app;
mod background;
mod context;
mod dialogs;
mod keys;
mod playback;
mod router;
mod screen;
mod screens;
mod terminal;
mod widgets;

pub use app::App;
pub use context::Context;
pub use keys::{KEYS, Key};
pub use terminal::{has_terminal, run};

use crate::problem::ProblemSet;
use crate::terminal::paint::Palette;
use crate::tutor::Plan;

#[derive(Clone, Copy, Debug, Default)]
pub struct Looks {
    /// `None` for the one last chosen.
    pub palette: Option<Palette>,
    pub is_plain: bool,
    pub is_ascii: bool,
}

/// The first screen. A set given to `Step` or `Worksheet` holds one problem.
pub enum Start {
    Home,
    Entry,
    Step(ProblemSet),
    Present(ProblemSet),
    Worksheet(ProblemSet),
    /// With its minutes, or else from the menu.
    Practice(Plan, Option<u64>),
    Exam {
        questions: Option<usize>,
        beyond_syllabus: bool,
    },
}
