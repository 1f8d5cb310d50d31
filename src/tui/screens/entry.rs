//! Entering or editing a problem, with a live preview of how it is understood.

use super::form::{Form, Row};
use super::worksheet::Sheet;
use super::{Choice, Menu, Prompt, stepper};
use crate::data::DATA_KEYS;
use crate::fault::{Fault, Result};
use crate::method::{METHODS, Spec, Trace};
use crate::paint::{Role, clip};
use crate::problem::{Problem, Tabulated};
use crate::trace::Scene;
use crate::tui::Context;
use crate::tui::keys::Command;
use crate::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::tui::widgets::{Page, Scroll, Stage, View};
use crate::words::{capitalized, counted, printable};
use crossterm::event::Event;
use ratatui::layout::Margin;
use ratatui::style::Style;
use ratatui::widgets::Widget;
use std::sync::Arc;

/// Larger problems are not run at every key.
const LIVE_LIMIT: usize = 30;
const PASTE_LIMIT: usize = 100_000;
/// In the order of `DATA_KEYS`.
const EXAMPLES: [&str; 8] = [
    "2 3 4 10   or   A(2,10), B(2,5)   or one point a line",
    "A row a line: the full matrix or a triangle, with or without headings",
    "A row a line: the full matrix or a triangle, with or without headings",
    "A merge a line, like   A B 35",
    "kitten sitting",
    "{a, b, c} {c, d}",
    "A document a line",
    "A record a line, like   20 red",
];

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
        entry.form.fields.insert("k", crate::tui::widgets::Field::new("3"));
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
        self.has_unused_text = false;
        match command {
            Command::Save => Flow::open(Prompt::save_as(&problem)),
            Command::Edit => Ok(Flow::Reply(Reply::Problem(Box::new(problem)))),
            Command::Trace => stepper::open("typed", &Arc::new(problem), context),
            _ => Flow::replace(Sheet::new(&Arc::new(problem))?),
        }
    }

    fn has_choices(&self) -> bool {
        matches!(self.current(), Row::Method | Row::Kind)
            || matches!(self.current(), Row::Setting(setting) if !setting.choices.is_empty())
    }

    fn draw_row<'a>(&'a self, page: &mut Page<'a>, index: usize, row: Row) {
        let (form, is_current) = (&self.form, index == self.row);
        let choice = |word: &str| if is_current { format!("◄ {word} ►") } else { word.into() };
        let (label, value) = match row {
            Row::Method => ("method", choice(form.method.title)),
            Row::Kind => ("data are", choice(DATA_KEYS[form.kind].0)),
            Row::Setting(setting) if !setting.choices.is_empty() => {
                let default = if ["metric", "init", "ties", "encoding"].contains(&setting.name) {
                    "default"
                } else {
                    setting.choices[0][0]
                };
                (
                    setting.name,
                    choice(Some(form.value(setting.name)).filter(|word| !word.is_empty()).unwrap_or(default)),
                )
            }
            _ => (row.key(form), form.value(row.key(form)).into()),
        };
        let is_blamed = self.outcome.as_ref().is_err_and(|fault| fault.key == Some(label) && label != "method");
        let lead = format!(
            "{} {:<15}",
            if is_current {
                "►"
            } else if is_blamed {
                "!"
            } else {
                " "
            },
            label.replace('_', " ")
        );
        if is_current {
            page.focus = page.height()..page.height() + 1;
        }
        if is_current && !self.has_choices() {
            return page.drawing(1, move |view| {
                form.fields.get(label).cloned().unwrap_or_default().draw(view, view.area, &lead)
            });
        }
        let (value, role) = if value.is_empty() {
            ("___", Role::Faint)
        } else {
            (value.as_str(), if is_current { Role::Accent } else { Role::Text })
        };
        let value = page.span(clip(value, usize::from(page.width).saturating_sub(17)), role);
        page.rows([vec![page.span(lead, if is_current { Role::Strong } else { Role::Text }), value].into()]);
    }

    fn draw_text(&self, view: &mut View) {
        let is_current = matches!(self.current(), Row::Data);
        let area = view.take_top((view.area.height / 3).max(3));
        let inside =
            view.pane(area, if is_current { "► Type or paste the data" } else { "Data" }).inner(Margin::new(1, 0));
        let mut text = self.form.text.clone();
        text.set_cursor_line_style(Style::new());
        text.set_cursor_style(if is_current { view.theme.style(Role::Selected) } else { Style::new() });
        text.set_placeholder_text(EXAMPLES[self.form.kind]);
        text.set_placeholder_style(view.theme.style(Role::Faint));
        if inside.width > 2 && inside.height > 0 {
            text.render(inside, view.buffer);
        }
    }

    fn draw_preview(&self, view: &mut View) {
        let mut page = Page::new(view);
        match &self.outcome {
            Ok(spec) => {
                page.text(&format!("✓ {}. {}", counted(spec.data.len(), "point"), self.preview.sentence), Role::Good)
            }
            Err(_) if self.form.text.is_empty() && self.form.data.is_none() => {
                page.text("Type or paste the data, then give the start. Leave the rest unless your problem names it. The problem appears here as it is understood.", Role::Text)
            }
            Err(fault) => draw_fault(&mut page, fault),
        }
        let top = view.take_top((page.height() as u16).min(view.area.height));
        view.within(top, |view| page.draw(view, &Scroll::default(), ""));
        if view.area.height >= 4 {
            Stage::default().data(view, &self.preview);
        }
    }
}

/// The message, and the text around the spot with the spot marked.
fn draw_fault(page: &mut Page, fault: &Fault) {
    page.text(&capitalized(&fault.to_string()), Role::Notice);
    let Some(((_, text), span)) = fault.source.as_ref().zip(fault.span.clone()) else { return };
    let (Some(before), Some(spot), Some(after)) =
        (text.get(..span.start), text.get(span.clone()), text.get(span.end..))
    else {
        return;
    };
    let before: String =
        itertools::Itertools::tail(before.rsplit('\n').next().unwrap_or_default().chars(), 12).collect();
    let parts = [
        (before, Role::Text),
        (format!("»{}«", clip(&spot.replace('\n', " "), 14)), Role::Selected),
        (after.lines().next().unwrap_or_default().into(), Role::Text),
    ];
    page.rows([parts.into_iter().map(|(text, role)| page.span(text, role)).collect()]);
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
        view.title(if self.purpose == Command::Mark { "Enter a problem" } else { &self.problem.title }, "");
        let help = match self.current() {
            Row::Method => self.form.method.about.into(),
            Row::Kind | Row::Data => DATA_KEYS[self.form.kind].1.into(),
            Row::Names => "Names for the points, if the data have none. Such as A B C".into(),
            Row::Setting(setting) if setting.example.is_empty() => setting.help.into(),
            Row::Setting(setting) => format!("{}. Such as {}", setting.help, setting.example),
        };
        let foot = view.take_bottom(2);
        view.rows(foot.inner(Margin::new(1, 0)), &view.wrapped(&help, Role::Aside));
        let rows = self.form.rows();
        let above = if self.form.is_typed { 2 } else { 1 };
        let mut page = Page::new(view);
        rows.iter().enumerate().take(above).for_each(|(index, row)| self.draw_row(&mut page, index, *row));
        let top = view.take_top(above as u16);
        view.within(top, |view| page.draw(view, &Scroll::default(), ""));
        if self.form.is_typed {
            self.draw_text(view);
        }
        let right = view.take_right(view.area.width / 2);
        view.within(right, |view| self.draw_preview(view));
        let mut page = Page::new(view);
        rows.iter()
            .enumerate()
            .skip(above)
            .filter(|(_, row)| !matches!(row, Row::Data))
            .for_each(|(index, row)| self.draw_row(&mut page, index, *row));
        page.draw(view, &Scroll::default(), "");
    }
}
