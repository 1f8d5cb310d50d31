//! Which columns of a table to cluster on.

use crate::app::Destination;
use crate::fault::{Result, refuse};
use crate::problem::{Role as Use, Tabulated};
use crate::terminal::files::read_table;
use crate::terminal::paint::Role;
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Screen, offers};
use crate::terminal::tui::widgets::{Cursor, View};
use crate::words::counted;
use itertools::Itertools;
use std::path::{Path, PathBuf};

pub struct Columns {
    path: PathBuf,
    table: Tabulated,
    cursor: Cursor,
}

/// With no names, the columns that look like measurements. A matrix has none to choose.
pub fn open(path: PathBuf, names: &[String], context: &mut Context) -> Result<Flow> {
    let table = context.long_job(|| read_table(&path, names, false))?;
    if table.columns.is_empty() {
        context.tell(format!("Read as a matrix of {}.", table.data.key()));
        return choose_a_method(&table, &path);
    }
    Flow::open(Columns { table, path, cursor: Cursor::default() })
}

fn choose_a_method(table: &Tabulated, path: &Path) -> Result<Flow> {
    Flow::go(Destination::TableProblem {
        table: table.clone(),
        problem: Box::new(table.problem(path)),
    })
}

impl Columns {
    fn toggle(&mut self, context: &mut Context) -> Result<()> {
        let columns = self.table.columns.iter().enumerate();
        let used = columns
            .filter(|(index, column)| (column.role == Use::Used) != (*index == self.cursor.0))
            .collect_vec();
        if used.is_empty() {
            refuse!("keep at least one column");
        }
        let (names, has_words) = (
            used.iter().map(|(_, column)| column.name.clone()).collect_vec(),
            used.iter().any(|(_, column)| !column.is_numeric),
        );
        self.table = context.long_job(|| read_table(&self.path, &names, has_words))?;
        Ok(())
    }
}

impl Screen for Columns {
    fn offers(&self) -> Vec<Offer> {
        [offers![Command::Accept.called("choose a method"), Command::Toggle], Cursor::offers()]
            .concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        match command {
            Command::Accept => return choose_a_method(&self.table, &self.path),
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
