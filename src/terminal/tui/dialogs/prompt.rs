//! Popups that ask for one line.

use crate::fault::{Result, refuse};
use crate::problem::{Problem, write_problem};
use crate::terminal::files::save_text;
use crate::terminal::paint::Role;
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::terminal::tui::widgets::{Field, View};
use crossterm::event::Event;
use ratatui::layout::Margin;
use std::path::PathBuf;

pub struct Prompt {
    command: Command,
    title: String,
    field: Field,
    /// What to do with the text, if not to hand it to the screen below.
    saving: Option<Problem>,
}

impl Prompt {
    pub fn new(command: Command, title: &str, text: &str) -> Self {
        Self { command, title: title.into(), field: Field::new(text), saving: None }
    }

    pub fn go_to(command: Command, noun: &str, count: usize) -> Self {
        Self::new(command, &format!("Go to {noun} (1 to {count})"), "")
    }

    /// Reads the reply to `go_to`, as a position from 0.
    pub fn position(text: &str, count: usize) -> Result<usize> {
        match text.trim().parse::<usize>() {
            Ok(number) if (1..=count).contains(&number) => Ok(number - 1),
            _ => refuse!("give a number from 1 to {count}"),
        }
    }

    /// Asks where to save a problem, and again before it replaces a file.
    pub fn save_as(problem: &Problem) -> Self {
        let name: String = problem
            .id
            .chars()
            .filter(|letter| letter.is_alphanumeric() || "-_".contains(*letter))
            .collect();
        Self {
            saving: Some(problem.clone()),
            ..Self::new(
                Command::Save,
                "Save as",
                &format!("my-{}.toml", name.trim_start_matches("my-")),
            )
        }
    }

    fn save(&self, mut problem: Problem, context: &mut Context) -> Result<Flow> {
        let mut path = PathBuf::from(self.field.text().trim().trim_matches('"'));
        let Some(stem) = path.file_stem().map(|stem| stem.to_string_lossy().to_string()) else {
            refuse!("give the file a name")
        };
        if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("toml")) {
            path.as_mut_os_string().push(".toml");
        }
        problem.id = stem;
        let (text, exists) = (write_problem(&problem), path.exists());
        let question = format!("{} exists", path.display());
        let save = move |context: &mut Context| {
            save_text(&path, &text)?;
            context.tell(format!(
                "Saved as {}",
                std::path::absolute(&path).unwrap_or(path.clone()).display()
            ));
            Ok(Flow::Close)
        };
        if !exists {
            return save(context);
        }
        let keep = super::Choice::new("Keep it, and save nothing", "", |_| Ok(Flow::Close));
        Flow::replace(super::Menu::popup(
            &question,
            vec![keep, super::Choice::new("Replace it", "", save)],
        ))
    }
}

impl Screen for Prompt {
    fn offers(&self) -> Vec<Offer> {
        offers![Command::Accept.called("accept")]
    }

    fn act(&mut self, _command: Command, context: &mut Context) -> Result<Flow> {
        match self.saving.clone() {
            Some(problem) => self.save(problem, context),
            None => Ok(Flow::Reply(Reply::Text(self.command, self.field.text().into()))),
        }
    }

    fn input(&mut self, event: &Event, _context: &mut Context) -> Result<Flow> {
        self.field.handle(event);
        Ok(Flow::Stay)
    }

    fn is_typing(&self) -> bool {
        true
    }

    fn is_popup(&self) -> bool {
        true
    }

    fn draw(&self, view: &mut View) {
        view.popup(&self.title, view.area.width, 1 + u16::from(self.saving.is_some()));
        if let (Some(_), Ok(folder)) = (&self.saving, std::env::current_dir()) {
            view.note_at_bottom(
                &crate::terminal::paint::clip(
                    &format!("in {}", folder.display()),
                    view.area.width.saturating_sub(2).into(),
                ),
                Role::Text,
            );
        }
        self.field.draw(view, view.area.inner(Margin::new(1, 0)), "");
    }
}
