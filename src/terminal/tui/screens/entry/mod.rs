//! The form for entering or editing a problem.

mod draw;

use crate::app::Direction;
use crate::app::entry::{EntryAction, FormRow, ProblemEntry, Purpose};
use crate::fault::{Result, refuse};
use crate::terminal::tui::Context;
use crate::terminal::tui::dialogs::Menu;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::terminal::tui::widgets::{Field, View};
use crate::words::printable;
use crossterm::event::Event;
use itertools::Itertools;
use ratatui_textarea::{CursorMove, TextArea, WrapMode};

const PASTE_LIMIT: usize = 100_000;

pub struct EntryScreen {
    entry: ProblemEntry,
    data_box: TextArea<'static>,
    /// For the current row, if it takes one line.
    field: Field,
}

impl EntryScreen {
    pub fn new(entry: ProblemEntry) -> Self {
        let mut data_box = TextArea::from(entry.form.text.lines());
        data_box.set_wrap_mode(WrapMode::WordOrGlyph);
        data_box.move_cursor(CursorMove::Bottom);
        data_box.move_cursor(CursorMove::End);
        Self { entry, data_box, field: Field::default() }
    }

    fn send(&mut self, action: EntryAction, context: &mut Context) -> Result<Flow> {
        let flow = context.update(&mut self.entry, action);
        if !matches!(self.entry.current(), FormRow::Data) {
            self.field.follow(self.entry.form.text_of(self.entry.current()));
        }
        flow
    }

    /// The data's new text, if the event changed it.
    fn edit_the_data(&mut self, event: &Event) -> Result<Option<String>> {
        let has_changed = match event {
            Event::Paste(text) if text.len() > PASTE_LIMIT => {
                refuse!("that is too much to paste"; "save it as a CSV file, and open that")
            }
            Event::Paste(text) => {
                let text = text.replace("\r\n", "\n").replace('\r', "\n");
                self.data_box.insert_str(text.split('\t').map(printable).join("\t"))
            }
            Event::Key(key) if !key.code.as_char().is_some_and(char::is_control) => {
                self.data_box.input(*key)
            }
            _ => false,
        };
        Ok(has_changed.then(|| self.data_box.lines().join("\n")))
    }
}

impl Screen for EntryScreen {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        let ProblemEntry { purpose, outcome, .. } = &self.entry;
        let is_in_the_box = matches!(self.entry.current(), FormRow::Data);
        let has_choices = self.entry.current().has_choices();
        let line = self.data_box.cursor().0;
        let go = match purpose {
            Purpose::Worksheet => "to the worksheet",
            Purpose::Steps => "step through",
            Purpose::Edit | Purpose::Save => "apply",
        };
        offers![
            Left.shown("←→", "change"); if has_choices,
            Right; if has_choices,
            NextField.called("next field"),
            Accept.called(if outcome.is_ok() { go } else { "" }); if !is_in_the_box,
            Mark.called(if is_in_the_box { "worksheet" } else { "" }); if *purpose != Purpose::Edit,
            Trace; if *purpose != Purpose::Edit,
            Save,
            PreviousField,
            Up; if !is_in_the_box || line == 0,
            Down; if !is_in_the_box || line + 1 == self.data_box.lines().len(),
        ]
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        let action = match command {
            Command::Left => EntryAction::Cycle(Direction::Backward),
            Command::Right => EntryAction::Cycle(Direction::Forward),
            Command::NextField | Command::Down => EntryAction::Move(Direction::Forward),
            Command::PreviousField | Command::Up => EntryAction::Move(Direction::Backward),
            Command::Mark => EntryAction::Finish(Purpose::Worksheet),
            Command::Trace => EntryAction::Finish(Purpose::Steps),
            Command::Save => EntryAction::Finish(Purpose::Save),
            _ => EntryAction::Accept,
        };
        self.send(action, context)
    }

    fn back(&mut self, _context: &mut Context) -> Result<Flow> {
        if self.entry.has_unused_text {
            Flow::open(Menu::confirming("You have typed a problem", "Keep editing", "Discard it"))
        } else {
            Ok(Flow::Close)
        }
    }

    fn reply(&mut self, _reply: Reply, _context: &mut Context) -> Result<Flow> {
        Ok(Flow::Close)
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        // Data typed on the rows above their box belong in it.
        let is_text = matches!(event, Event::Paste(_))
            || event.as_key_event().is_some_and(|key| key.code.as_char().is_some());
        if is_text && matches!(self.entry.current(), FormRow::Method | FormRow::Kind) {
            self.send(EntryAction::GoToTheData, context)?;
        }
        let edited = match self.entry.current() {
            FormRow::Data => self.edit_the_data(event)?,
            _ => self.field.edited(event),
        };
        edited.map_or(Ok(Flow::Stay), |text| self.send(EntryAction::Type(text), context))
    }

    fn is_typing(&self) -> bool {
        true
    }

    fn draw(&self, view: &mut View) {
        self.draw_all(view);
    }
}
