//! Picking a file: a problem set, saved working, or a table.

mod columns;

use crate::app::Destination;
use crate::fault::Result;
use crate::problem::{is_table, read_words};
use crate::terminal::files::load_file;
use crate::terminal::paint::Role;
use crate::terminal::tui::Context;
use crate::terminal::tui::dialogs::Prompt;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::terminal::tui::widgets::{Cursor, Field, View};
use crossterm::event::Event;
use itertools::Itertools;
use ratatui::layout::Margin;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

pub struct FilePicker {
    folder: PathBuf,
    /// The start of a name, or a path.
    field: Field,
    found: Vec<PathBuf>,
    cursor: Cursor,
}

impl FilePicker {
    pub fn new() -> Self {
        let mut open = Self {
            folder: std::env::current_dir().unwrap_or_default(),
            field: Field::default(),
            found: vec![],
            cursor: Cursor(0),
        };
        open.list();
        open
    }

    fn list(&mut self) {
        let typed = self.field.text().trim().trim_matches(['"', '\'']);
        let (within, start) =
            typed.split_at(typed.rfind(['/', MAIN_SEPARATOR]).map_or(0, |at| at + 1));
        let folder = self.folder.join(within);
        let is_wanted = |path: &PathBuf| {
            let name = name(path).to_lowercase();
            name.starts_with(&start.to_lowercase())
                && !name.starts_with('.')
                && (name.ends_with(".toml") || is_table(path) || path.is_dir())
        };
        let entries = std::fs::read_dir(&folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .filter(is_wanted);
        let parent = "..".starts_with(start).then(|| folder.join(".."));
        self.found = entries
            .sorted_by_cached_key(|path| (path.is_dir(), path.clone()))
            .chain(parent)
            .collect();
        self.cursor = Cursor(0);
    }
}

fn name(path: &Path) -> String {
    path.file_name().map_or("..".into(), |name| name.to_string_lossy().into())
}

impl Screen for FilePicker {
    fn offers(&self) -> Vec<Offer> {
        [Cursor::offers(), offers![Command::Accept, Command::Complete]].concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        self.cursor.act(command, self.found.len());
        let path = self
            .found
            .get(self.cursor.0)
            .cloned()
            .unwrap_or_else(|| self.folder.join(self.field.text().trim()));
        if command == Command::Complete {
            let typed = self.field.text();
            let (within, end) = (
                &typed[..typed.rfind(['/', MAIN_SEPARATOR]).map_or(0, |at| at + 1)],
                if path.is_dir() { "/" } else { "" },
            );
            self.field = Field::new(&format!("{within}{}{end}", name(&path)));
            self.list();
        }
        if command != Command::Accept {
            return Ok(Flow::Stay);
        } else if path.is_dir() {
            (self.folder, self.field) = (
                if path.ends_with("..") {
                    path.ancestors().nth(2).map_or(self.folder.clone(), Path::to_path_buf)
                } else {
                    path
                },
                Field::default(),
            );
            self.list();
            return Ok(Flow::Stay);
        } else if is_table(&path) {
            return columns::open(path, &[], context).or_else(|fault| {
                // One bad column need not keep the others from being used.
                fault.help.as_ref().filter(|help| help.contains("columns")).ok_or(fault.clone())?;
                context.tell(fault.located());
                Flow::open(Prompt::new(
                    Command::Accept,
                    "Columns to use, by heading or position",
                    "",
                ))
            });
        }
        let set = Arc::new(context.long_job(|| load_file(&path))?);
        context.add(set.clone());
        match set.problems.as_slice() {
            [only] if !only.working.is_empty() || !only.book.is_empty() => {
                Flow::go(Destination::Worksheet(only.clone()))
            }
            _ => Flow::go(Destination::Catalog),
        }
    }

    fn input(&mut self, event: &Event, _context: &mut Context) -> Result<Flow> {
        if self.field.handle(event) {
            self.list();
        }
        Ok(Flow::Stay)
    }

    fn reply(&mut self, reply: Reply, context: &mut Context) -> Result<Flow> {
        match (reply, self.found.get(self.cursor.0)) {
            (Reply::Text(_, names), Some(path)) => {
                columns::open(path.clone(), &read_words(&names), context)
            }
            _ => Ok(Flow::Stay),
        }
    }

    fn is_typing(&self) -> bool {
        true
    }

    fn draw(&self, view: &mut View) {
        view.title("Open a file", "TOML, CSV, TSV or xlsx");
        let row = view.take_top(1).inner(Margin::new(1, 0));
        self.field.draw(view, row, "Name or path: ");
        let row = |index: usize| match &self.found[index] {
            path if path.is_dir() => {
                (format!("{}{MAIN_SEPARATOR}", name(path)), String::new(), Role::Accent)
            }
            path => {
                (name(path), if is_table(path) { "table" } else { "problems" }.into(), Role::Text)
            }
        };
        self.cursor.draw(
            view,
            view.area,
            &self.folder.display().to_string(),
            self.found.len(),
            row,
        );
    }
}
