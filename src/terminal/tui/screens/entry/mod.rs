//! Entering or editing a problem, with a live preview of how it is understood.

mod draw;
mod form;

use super::worksheet::Sheet;
use super::{Choice, Menu, Prompt, stepper};
use crate::fault::Result;
use crate::method::{METHODS, Spec, Trace};
use crate::problem::{Problem, Tabulated};
use crate::progress::{Change, SheetChange, SheetName};
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::terminal::tui::widgets::View;
use crate::trace::Scene;
use crate::words::printable;
use crossterm::event::Event;
use form::{Form, Row};
use std::sync::Arc;

/// Larger problems are not run at every key.
const LIVE_LIMIT: usize = 30;
const PASTE_LIMIT: usize = 100_000;

pub struct Entry {
    problem: Problem,
    form: Form,
    row: usize,
    /// What Enter does with a sound problem: `Mark`, `Trace`, or `Edit` to hand it back.
    purpose: Command,
    preview: Scene,
    outcome: Result<Spec>,
    has_unused_text: bool,
}

impl Entry {
    pub fn new() -> Self {
        Self::on(
            Problem::new("problem", "Your problem", Spec::new(Arc::default()).with_method(METHODS[0])),
            Command::Mark,
        )
    }

    pub fn editing(problem: &Problem) -> Self {
        Self::on(problem.clone(), Command::Edit)
    }

    pub fn on_table(table: &Tabulated, path: &std::path::Path) -> Self {
        let mut problem = table.problem(path);
        problem.spec = problem.spec.with_method(METHODS[usize::from(table.data.points().is_none())]);
        let mut entry = Self::on(problem, Command::Trace);
        (entry.form.classes, entry.form.is_typed) = (table.classes.clone(), false);
        entry.form.fields.insert("k", crate::terminal::tui::widgets::Field::new("3"));
        entry.read();
        entry
    }

    fn on(problem: Problem, purpose: Command) -> Self {
        let (form, outcome) = (Form::of(&problem.spec), Ok(problem.spec.clone()));
        let mut entry =
            Self { problem, form, row: 0, purpose, preview: Scene::default(), outcome, has_unused_text: false };
        entry.read();
        entry
    }

    fn current(&self) -> Row {
        let rows = self.form.rows();
        rows[self.row.min(rows.len() - 1)]
    }

    fn read(&mut self) {
        self.preview = Scene::default();
        self.outcome = self.form.read_data().and_then(|data| {
            self.preview = Trace::of(&Spec::new(data.clone()))
                .map(|trace| Scene::default().table(trace.space.data_table(&[])))
                .unwrap_or_default();
            let spec = self.form.spec(data)?;
            if spec.data.len() <= LIVE_LIMIT {
                self.preview = Trace::of(&spec)?.statement(&[])?;
            }
            Ok(spec)
        });
    }

    fn finish(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        let spec = self.outcome.clone().inspect_err(|fault| {
            self.row =
                self.form.rows().iter().position(|row| Some(row.key(&self.form)) == fault.key).unwrap_or(self.row);
        })?;
        let mut problem = self.problem.clone();
        problem.change(spec);
        if let Some(name) = SheetName::of(&problem).filter(|_| self.purpose == Command::Mark) {
            context.save([Change::Worksheet { name, change: SheetChange::Start(problem.clone().into()) }]);
        }
        self.has_unused_text = false;
        match command {
            Command::Save => Flow::open(Prompt::save_as(&problem)),
            Command::Edit => Ok(Flow::Reply(Reply::Problem(Box::new(problem)))),
            Command::Trace => stepper::open("typed", &Arc::new(problem), context),
            _ => Flow::replace(Sheet::open(&Arc::new(problem), context)?),
        }
    }

    fn has_choices(&self) -> bool {
        matches!(self.current(), Row::Method | Row::Kind)
            || matches!(self.current(), Row::Setting(setting) if !setting.choices.is_empty())
    }
}

impl Screen for Entry {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        let is_text = matches!(self.current(), Row::Data);
        let (top, bottom) =
            (self.form.text.cursor().0 == 0, self.form.text.cursor().0 + 1 == self.form.text.lines().len());
        let go = match self.purpose {
            Mark => "to the worksheet",
            Trace => "step through",
            _ => "apply",
        };
        offers![
            Left.shown("←→", "change"); if self.has_choices(),
            Right; if self.has_choices(),
            NextField.called("next field"),
            Accept.called(if self.outcome.is_ok() { go } else { "" }); if !is_text,
            Mark.called(if is_text { "worksheet" } else { "" }); if self.purpose != Edit,
            Trace; if self.purpose != Edit,
            Save,
            PreviousField,
            Up; if !is_text || top,
            Down; if !is_text || bottom,
        ]
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        let count = self.form.rows().len();
        match command {
            Command::Left | Command::Right => {
                self.form.cycle(self.current(), command == Command::Right);
                self.read();
            }
            Command::Accept if self.outcome.is_ok() => return self.finish(self.purpose, context),
            Command::NextField | Command::Down | Command::Accept => self.row = (self.row + 1) % count,
            Command::PreviousField | Command::Up => self.row = (self.row + count - 1) % count,
            _ => return self.finish(command, context),
        }
        Ok(Flow::Stay)
    }

    fn back(&mut self, _context: &mut Context) -> Result<Flow> {
        let leave = Choice::new("Discard it", "", |_| Ok(Flow::Reply(Reply::Text(Command::Back, String::new()))));
        match self.has_unused_text {
            true => Flow::open(Menu::popup(
                "You have typed a problem",
                vec![Choice::new("Keep editing", "", |_| Ok(Flow::Close)), leave],
            )),
            false => Ok(Flow::Close),
        }
    }

    fn reply(&mut self, _reply: Reply, _context: &mut Context) -> Result<Flow> {
        Ok(Flow::Close)
    }

    fn input(&mut self, event: &Event, _context: &mut Context) -> Result<Flow> {
        // Data typed on the rows above their box belong in it.
        let is_text =
            matches!(event, Event::Paste(_)) || event.as_key_event().is_some_and(|key| key.code.as_char().is_some());
        if is_text && self.form.is_typed && matches!(self.current(), Row::Method | Row::Kind) {
            self.row = 2;
        }
        let (row, has_choices) = (self.current(), self.has_choices());
        let has_changed = match (row, event) {
            (Row::Data, Event::Paste(text)) if text.len() > PASTE_LIMIT => {
                crate::fault::refuse!("that is too much to paste"; "save it as a CSV file, and open that")
            }
            (Row::Data, Event::Paste(text)) => {
                let text = text.replace("\r\n", "\n").replace('\r', "\n");
                self.form.text.insert_str(text.split('\t').map(printable).collect::<Vec<_>>().join("\t"))
            }
            (Row::Data, Event::Key(key)) if !key.code.as_char().is_some_and(char::is_control) => {
                self.form.text.input(*key)
            }
            (Row::Data, _) => false,
            _ => !has_choices && self.form.fields.entry(row.key(&self.form)).or_default().handle(event),
        };
        if has_changed {
            self.form.data.take_if(|_| matches!(row, Row::Data | Row::Names));
            self.has_unused_text = true;
            self.read();
        }
        Ok(Flow::Stay)
    }

    fn is_typing(&self) -> bool {
        true
    }

    fn draw(&self, view: &mut View) {
        self.draw_all(view);
    }
}
