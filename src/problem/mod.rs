//! Problem files, tables and typed data, read into checked problems and questions.

mod course;
mod document;
mod file;
mod load;
mod question;
mod table;
mod typed;
mod write;

pub use course::{course, units_mentioning};
pub use file::File;
pub use load::{FORMAT, load_text};
pub use question::{Basis, Choice, Kind, Question, Show};
pub use table::{Column, Role, Tabulated, is_table};
pub use typed::{read_data, read_setting, read_words, setting_text};
pub use write::{write_problem, write_set};

use crate::data::Value;
use crate::fault::{Fault, Result};
use crate::method::Spec;
use crate::query::Solver;
use crate::trace::Hand;
use document::Places;
use pulldown_cmark::{Event, Parser, Tag};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct ProblemSet {
    pub id: String,
    pub title: String,
    /// Markdown.
    pub lesson: String,
    pub problems: Vec<Arc<Problem>>,
    /// The file it came from, if any.
    pub path: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub id: String,
    pub title: String,
    pub text: String,
    pub source: String,
    pub spec: Spec,
    pub questions: Vec<Question>,
    /// Settings for a second run to show beside the first.
    pub compare: Vec<(String, Value)>,
    /// A student's saved lines of working, and a book's answers.
    pub working: Vec<String>,
    pub book: Vec<String>,
    /// How a table was read.
    pub notes: Vec<String>,
    places: Places,
}

impl ProblemSet {
    pub fn of(problem: Problem) -> Self {
        Self {
            id: problem.id.clone(),
            title: problem.title.clone(),
            problems: vec![Arc::new(problem)],
            ..Self::default()
        }
    }

    /// The ids of the problems that the lesson links to, as `[text](#id)`.
    pub fn links(&self) -> Vec<String> {
        let link = |event| match event {
            Event::Start(Tag::Link { dest_url, .. }) => {
                dest_url.strip_prefix('#').map(String::from)
            }
            _ => None,
        };
        Parser::new(&self.lesson).filter_map(link).collect()
    }

    pub fn problem(&self, id: &str) -> Result<&Arc<Problem>> {
        let unknown = || {
            Fault::unknown("problem", id, self.problems.iter().map(|problem| problem.id.as_str()))
        };
        self.problems.iter().find(|problem| problem.id == id).ok_or_else(unknown)
    }
}

impl Problem {
    pub fn new(id: &str, title: &str, spec: Spec) -> Self {
        let (text, source, places) = Default::default();
        Self {
            id: id.into(),
            title: title.into(),
            text,
            source,
            spec,
            questions: vec![],
            compare: vec![],
            working: vec![],
            book: vec![],
            notes: vec![],
            places,
        }
    }

    /// Gives it other data or settings, which its file no longer describes.
    pub fn change(&mut self, spec: Spec) {
        (self.spec, self.places) = (spec, Places::default());
    }

    /// Points a fault from the engine at the key that caused it.
    pub fn locate(&self, fault: Fault) -> Fault {
        if fault.span.is_some() && fault.key.is_none() {
            fault
        } else {
            self.places.locate(fault.unplaced())
        }
    }

    /// Points a fault at a place in the problem's file.
    pub fn locate_at(&self, fault: Fault, span: &std::ops::Range<usize>) -> Fault {
        if fault.key.is_some_and(|key| self.places.has(key)) {
            self.locate(fault)
        } else {
            self.places.within(fault.unplaced().at(span.clone()))
        }
    }

    /// Runs a small problem at once, to find the faults that only a run shows.
    pub fn solver(&self) -> Result<Solver> {
        self.solver_with(Hand::default())
    }

    pub fn solver_with(&self, hand: Hand) -> Result<Solver> {
        let run = || {
            let solver = Solver::new(&self.spec, hand)?;
            if solver.trace.space.is_exact() {
                solver.trace.story()?;
            }
            Ok(solver)
        };
        run().map_err(|fault| self.locate(fault))
    }
}
