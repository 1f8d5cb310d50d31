//! Changes on their way to the store. One that cannot be written waits, with all those after it, to be tried again.

use super::working::{self, SavedSheet, SheetChange, SheetName};
use super::{Attempt, ExamChange, Store, answers, exams};
use crate::fault::Result;
use crate::tutor::Exam;
use itertools::Itertools;
use std::collections::VecDeque;

pub enum Change {
    Answer(Box<Attempt>),
    Exam { id: i64, change: ExamChange },
    Worksheet { name: SheetName, change: SheetChange },
    Setting { name: &'static str, value: String },
}

#[derive(Default)]
pub struct Outbox(VecDeque<Change>);

impl Store {
    /// All of them, in one transaction, or none.
    pub fn apply<'a>(&self, changes: impl IntoIterator<Item = &'a Change>) -> Result<()> {
        self.write(|transaction| {
            changes.into_iter().try_for_each(|change| match change {
                Change::Answer(attempt) => answers::record(transaction, attempt),
                Change::Exam { id, change } => exams::change(transaction, *id, change),
                Change::Worksheet { name, change } => working::change(transaction, name, change),
                Change::Setting { name, value } => self.set(name, value),
            })
        })
    }
}

impl Outbox {
    pub fn add(&mut self, changes: impl IntoIterator<Item = Change>) {
        self.0.extend(changes);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn send(&mut self, store: &Store) -> Result<()> {
        if !self.is_empty() {
            store.apply(&self.0)?;
            self.0.clear();
        }
        Ok(())
    }

    /// The latest unfinished exam, as it will be once everything is sent.
    pub fn open_exam(&self, store: &Store) -> Result<Option<(i64, Exam)>> {
        let with = |open, change: &Change| match change {
            Change::Exam { id, change } => change.applied_to(*id, open),
            _ => open,
        };
        Ok(self.0.iter().fold(store.last_exam(false)?, with))
    }

    /// Every worksheet as it will be once everything is sent, the latest first.
    pub fn worksheets(&self, store: &Store) -> Result<Vec<SavedSheet>> {
        let names = self.0.iter().rev().filter_map(|change| match change {
            Change::Worksheet { name, .. } => Some(name),
            _ => None,
        });
        let changed = names.unique().collect_vec();
        let waiting = changed.iter().map(|name| self.worksheet(store, name)).flatten_ok();
        let others = store.worksheets()?.into_iter().filter(|sheet| !changed.contains(&&sheet.name));
        waiting.chain(others.map(Ok)).collect()
    }

    /// A worksheet as it will be once everything is sent.
    pub fn worksheet(&self, store: &Store, wanted: &SheetName) -> Result<Option<SavedSheet>> {
        let with = |kept, change: &Change| match change {
            Change::Worksheet { name, change } if name == wanted => change.applied_to(name, kept),
            _ => kept,
        };
        Ok(self.0.iter().fold(store.worksheet(wanted)?, with))
    }
}
