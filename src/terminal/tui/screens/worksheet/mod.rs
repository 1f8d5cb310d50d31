//! The worksheet.

mod draw;
mod verdicts;

use crate::app::checking::{Checking, CheckingAction};
use crate::app::{Destination, Direction};
use crate::fault::Result;
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::{Command, name_of};
use crate::terminal::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::terminal::tui::widgets::{Field, View};
use crossterm::event::Event;

pub struct WorksheetScreen {
    checking: Checking,
    draft: Option<Field>,
}

impl WorksheetScreen {
    pub fn new(checking: Checking) -> Self {
        Self { checking, draft: None }
    }

    fn send(&mut self, action: CheckingAction, context: &mut Context) -> Result<Flow> {
        let flow = context.update(&mut self.checking, action);
        match &self.checking.draft {
            Some(text) => self.draft.get_or_insert_default().follow(text),
            None => self.draft = None,
        }
        flow
    }

    /// The report, or a screen about the problem with all of its working.
    fn open(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        self.send(CheckingAction::Enter, context)?;
        let problem = Box::new(self.checking.sheet.problem());
        match command {
            Command::Save => Flow::go(Destination::SaveFile(problem)),
            Command::Edit => Flow::go(Destination::EditProblem(problem)),
            _ => Flow::open(verdicts::report(&self.checking)),
        }
    }
}

impl Screen for WorksheetScreen {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        let (is_idle, is_open) = (self.draft.is_none(), self.checking.sheet.has_open_rounds());
        offers![
            NextField.called("next"),
            Mark,
            Unknown; if self.checking.is_asked(),
            Report; if self.checking.is_marked,
            AddRound; if is_open && is_idle,
            PageDown.called("page"),
            Save,
            Trace,
            Edit.shown("Ctrl-E", "edit"),
            DropRound; if is_open && is_idle && self.checking.sheet.rounds() > 1,
            Accept.called(""), PreviousField, PageUp, Up, Down,
            Left; if is_idle,
            Right; if is_idle,
            Amend; if is_idle,
        ]
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        use Direction::{Backward, Forward};
        let action = match command {
            Command::Accept | Command::NextField => CheckingAction::Next,
            Command::Right => CheckingAction::Move(Forward),
            Command::PreviousField | Command::Left => CheckingAction::Move(Backward),
            Command::Down => CheckingAction::MoveByRow(Forward),
            Command::Up => CheckingAction::MoveByRow(Backward),
            Command::PageDown => CheckingAction::MoveByPage(Forward),
            Command::PageUp => CheckingAction::MoveByPage(Backward),
            Command::Mark => CheckingAction::Mark,
            Command::Unknown => CheckingAction::HaveNoValue,
            Command::AddRound => CheckingAction::AddRound,
            Command::DropRound => CheckingAction::DropRound,
            Command::Amend => CheckingAction::Amend,
            Command::Trace => CheckingAction::OpenSteps,
            _ => return self.open(command, context),
        };
        self.send(action, context)
    }

    fn back(&mut self, context: &mut Context) -> Result<Flow> {
        self.send(CheckingAction::Back, context)
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        let mut field = self.draft.clone().unwrap_or_default();
        let edited = field.edited(event);
        let erases =
            event.as_key_event().is_some_and(|key| Command::Remove.answers_to(&name_of(key)));
        if edited.is_some() || self.draft.is_some() {
            self.draft = Some(field);
        } else if erases {
            self.send(CheckingAction::Type(String::new()), context)?;
            return self.send(CheckingAction::Enter, context);
        }
        edited.map_or(Ok(Flow::Stay), |text| self.send(CheckingAction::Type(text), context))
    }

    fn reply(&mut self, reply: Reply, context: &mut Context) -> Result<Flow> {
        match reply {
            Reply::Problem(problem) => self.send(CheckingAction::ChangeProblem(problem), context),
            _ => Ok(Flow::Stay),
        }
    }

    fn resume(&mut self, context: &mut Context) -> Result<()> {
        self.send(CheckingAction::CatchUp, context).map(drop)
    }

    fn before_quitting(&mut self, context: &mut Context) -> Result<Flow> {
        self.send(CheckingAction::SaveThePlace, context)
    }

    fn is_typing(&self) -> bool {
        self.draft.is_some()
    }

    /// Any letter may begin a point's name.
    fn takes_letters(&self) -> bool {
        true
    }

    fn draw(&self, view: &mut View) {
        self.draw_all(view);
    }
}
