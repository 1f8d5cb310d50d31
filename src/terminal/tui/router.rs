//! Making the screen for each destination. Screens ask to go somewhere, and never make each other.

use super::dialogs::Prompt;
use super::screen::{Flow, Screen, Target};
use super::screens::calculator::CalculatorScreen;
use super::screens::catalog::CatalogScreen;
use super::screens::entry::EntryScreen;
use super::screens::exam::ExamScreen;
use super::screens::home;
use super::screens::lesson::LessonScreen;
use super::screens::open::FilePicker;
use super::screens::presentation::PresentationScreen;
use super::screens::progress::ProgressScreen;
use super::screens::quiz::QuizScreen;
use super::screens::review::ReviewScreen;
use super::screens::stepper::StepperScreen;
use super::screens::worksheet::WorksheetScreen;
use super::{Context, Start};
use crate::app::calculator::Calculator;
use crate::app::catalog::Catalog;
use crate::app::checking::Checking;
use crate::app::entry::ProblemEntry;
use crate::app::exam::Sitting;
use crate::app::lesson::Lesson;
use crate::app::presentation::Presentation;
use crate::app::quiz::{DRILL_MINUTES, Quiz};
use crate::app::review::Review;
use crate::app::stepper::Stepper;
use crate::app::{Destination, PresentationStart, Turn};
use crate::fault::Result;
use crate::progress::Records;

pub fn screen_for(target: Target, context: &mut Context) -> Result<Box<dyn Screen>> {
    let destination = match target {
        Target::Screen(screen) => return Ok(screen),
        Target::Destination(destination) => *destination,
    };
    if matches!(destination, Destination::Presentation { .. }) {
        context.parked = None;
    }
    let mut screen = context.with_turn(|turn| start(destination, turn))?;
    screen.begin(context)?;
    Ok(screen)
}

fn start(destination: Destination, turn: &mut Turn) -> Result<Box<dyn Screen>> {
    use Destination as To;
    Ok(match destination {
        To::Catalog => Box::new(CatalogScreen::new(Catalog::new(turn)?)),
        To::Lesson(set) => Box::new(LessonScreen::new(Lesson { set })),
        To::Steps { set, problem } => {
            Box::new(StepperScreen::new(Stepper::start(set, &problem, turn)?))
        }
        To::DecidingStep { problem, story, step } => {
            Box::new(StepperScreen::new(Stepper::at(&problem, *story, step, turn)?))
        }
        To::Quiz { title, items } => Box::new(QuizScreen::new(Quiz::of(title, items, turn)?)),
        To::Practice { plan, minutes } => {
            Box::new(QuizScreen::new(Quiz::practice(plan, minutes, turn)?))
        }
        To::NewExam { questions, beyond_syllabus } => {
            Box::new(ExamScreen::new(Sitting::start(questions, beyond_syllabus, turn)?))
        }
        To::Exam { id, exam } => Box::new(ExamScreen::new(Sitting::resume(id, exam, turn)?)),
        To::Review { title, report } => Box::new(ReviewScreen::new(Review::new(title, report))),
        To::Progress => Box::new(ProgressScreen::default()),
        To::Worksheet(problem) => Box::new(WorksheetScreen::new(Checking::open(&problem, turn)?)),
        To::SavedWorksheet(saved) => {
            Box::new(WorksheetScreen::new(Checking::go_on_with(&saved, turn)?))
        }
        To::NewProblem => Box::new(EntryScreen::new(ProblemEntry::blank())),
        To::EditProblem(problem) => Box::new(EntryScreen::new(ProblemEntry::editing(*problem))),
        To::TableProblem { table, problem } => {
            Box::new(EntryScreen::new(ProblemEntry::on_table(&table, *problem)))
        }
        To::Presentation { set, start } => {
            Box::new(PresentationScreen::new(Presentation::new(set, start, turn)))
        }
        To::Calculator(solver) => Box::new(CalculatorScreen::new(Calculator::new(solver)?)),
        To::OpenFile => Box::new(FilePicker::new()),
        To::SaveFile(problem) => Box::new(Prompt::save_as(&problem)),
    })
}

/// Where the command line asks to start.
pub fn first(start: Start, context: &mut Context) -> Result<Flow> {
    match start {
        Start::Home => Ok(Flow::Stay),
        Start::Entry => Flow::open(home::checking(context)?),
        Start::Step(set) => Flow::go(Destination::of_problem(&set.id, &set.problems[0])),
        Start::Worksheet(set) => Flow::go(Destination::Worksheet(set.problems[0].clone())),
        Start::Present(set) => {
            Flow::go(Destination::Presentation { set, start: PresentationStart::Beginning })
        }
        Start::Practice(plan, None) if plan.skill.is_none() => {
            Flow::open(home::practice(plan.beyond_syllabus, context)?)
        }
        Start::Practice(plan, minutes) => {
            Flow::go(Destination::Practice { plan, minutes: minutes.unwrap_or(DRILL_MINUTES) })
        }
        Start::Exam { questions: Some(questions), beyond_syllabus } => {
            Flow::go(Destination::NewExam { questions, beyond_syllabus })
        }
        Start::Exam { beyond_syllabus, .. } => {
            let open = context.records().open_exam()?;
            match open {
                Some((id, exam)) => Flow::go(Destination::Exam { id, exam }),
                None => Flow::open(home::exams(beyond_syllabus, context)?),
            }
        }
    }
}
