//! What an activity can ask of its front end.

use crate::method::Story;
use crate::problem::{Problem, ProblemSet, Tabulated};
use crate::progress::{Change, SavedSheet};
use crate::query::Solver;
use crate::tutor::{Exam, Item, Plan, Report};
use std::sync::Arc;

pub enum Effect {
    Save(Change),
    Tell(Notice),
    Advise(Advice),
    Navigate(Navigation),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Neutral,
    Good,
    Bad,
}

/// A notice that names a key or a button, so that each front end words it for itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Advice {
    ChooseAnOption,
    TypeAPlainDecimal,
    TypeAPrediction,
    /// With the question's number.
    AnswerWasNotSaved(usize),
    PaperHasComeRound,
    ExamClockHasStopped,
    ChooseAMethod,
    PredictingHasBegun,
    UndoRestoresWhatIf,
    WorksheetIsNotKept,
    PresentationCanResume,
}

pub enum Navigation {
    Open(Destination),
    /// In place of this activity.
    Replace(Destination),
    Close,
    /// Closes, but is kept to come back to.
    Park,
    /// Closes, and hands an edited problem to the activity that opened it.
    Return(Box<Problem>),
}

/// Somewhere to go, with all that is needed to start there. The front end starts it.
pub enum Destination {
    Catalog,
    Lesson(Arc<ProblemSet>),
    /// Answers to the problem's questions are kept under `set`.
    Steps {
        set: String,
        problem: Arc<Problem>,
    },
    /// At the step that decides something.
    DecidingStep {
        problem: Arc<Problem>,
        story: Box<Story>,
        step: usize,
    },
    Quiz {
        title: String,
        items: Vec<Item>,
    },
    Practice {
        plan: Plan,
        minutes: u64,
    },
    NewExam {
        questions: usize,
        beyond_syllabus: bool,
    },
    Exam {
        id: i64,
        exam: Exam,
    },
    Review {
        title: String,
        report: Report,
    },
    Progress,
    Worksheet(Arc<Problem>),
    SavedWorksheet(Box<SavedSheet>),
    NewProblem,
    EditProblem(Box<Problem>),
    TableProblem {
        table: Tabulated,
        problem: Box<Problem>,
    },
    Presentation {
        set: ProblemSet,
        start: PresentationStart,
    },
    /// With a run to answer queries about, or none.
    Calculator(Option<Solver>),
    OpenFile,
    SaveFile(Box<Problem>),
}

pub enum PresentationStart {
    Beginning,
    /// By its id.
    Problem(String),
    /// A step that is already on screen.
    Playback(Box<super::playback::Playback>),
}

impl Destination {
    /// A problem's steps, or its questions if it has no data.
    pub fn of_problem(set: &str, problem: &Arc<Problem>) -> Self {
        if problem.spec.data.is_empty() {
            Self::Quiz { title: problem.title.clone(), items: Item::of(set, problem).collect() }
        } else {
            Self::Steps { set: set.into(), problem: problem.clone() }
        }
    }

    pub fn drill(skill: String) -> Self {
        let plan = Plan { skill: Some(skill), ..Plan::default() };
        Self::Practice { plan, minutes: super::quiz::DRILL_MINUTES }
    }

    pub(super) fn deciding(problem: &Arc<Problem>, (story, step): (Story, usize)) -> Self {
        Self::DecidingStep { problem: problem.clone(), story: Box::new(story), step }
    }
}
