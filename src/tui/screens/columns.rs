//! Which columns of a table to cluster on.

use super::Entry;
use crate::fault::{Result, refuse};
use crate::paint::Role;
use crate::problem::{Role as Use, Tabulated, read_table};
use crate::tui::Context;
use crate::tui::keys::Command;
use crate::tui::screen::{Flow, Offer, Screen, offers};
use crate::tui::widgets::{Cursor, View};
use crate::words::counted;
use itertools::Itertools;
use std::path::PathBuf;

pub struct Columns {
    path: PathBuf,
    table: Tabulated,
    cursor: Cursor,
}

impl Columns {
    pub fn new(path: PathBuf, context: &mut Context) -> Result<Self> {
        Ok(Self { table: context.wait(|_| read_table(&path, &[], false))?, path, cursor: Cursor::default() })
    }

    fn toggle(&mut self, context: &mut Context) -> Result<()> {
        let columns = self.table.columns.iter().enumerate();
        let used =
            columns.filter(|(index, column)| (column.role == Use::Used) != (*index == self.cursor.0)).collect_vec();
        if used.is_empty() {
            refuse!("keep at least one column");
        }
        let (names, has_words) = (
            used.iter().map(|(_, column)| column.name.clone()).collect_vec(),
            used.iter().any(|(_, column)| !column.is_numeric),
        );
        self.table = context.wait(|_| read_table(&self.path, &names, has_words))?;
        Ok(())
    }
}

impl Screen for Columns {
    fn offers(&self) -> Vec<Offer> {
        [
            offers![Command::Accept.called("choose a method"), Command::Toggle; if !self.table.columns.is_empty()],
            Cursor::offers(),
        ]
        .concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        match command {
            Command::Accept => return Flow::open(Entry::on_table(&self.table, &self.path)),
            Command::Toggle => self.toggle(context)?,
            _ => self.cursor.act(command, self.table.columns.len()),
        }
        Ok(Flow::Stay)
    }

    fn draw(&self, view: &mut View) {
        view.title(
            &self.path.file_name().unwrap_or_default().to_string_lossy(),
            &counted(self.table.data.len(), "point"),
        );
        view.note_at_bottom(&self.table.notes.join(" "), Role::Text);
        let row = |index: usize| {
            let column = &self.table.columns[index];
            (
                format!("{} {}", if column.role == Use::Used { "[■]" } else { "[ ]" }, column.name),
                column.role.describe().into(),
                Role::Text,
            )
        };
        self.cursor.draw(view, view.area, "Columns", self.table.columns.len(), row);
    }
}
