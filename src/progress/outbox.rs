//! Changes on their way to be kept. One that cannot be written waits, with all those after it, to be tried again.

use super::{Change, ExamChange, Records, SavedSheet, SheetName};
use crate::fault::Result;
use crate::tutor::{Exam, History, Slot};
use itertools::Itertools;

#[derive(Default)]
pub struct Outbox(Vec<Change>);

impl Outbox {
    pub fn add(&mut self, changes: impl IntoIterator<Item = Change>) {
        self.0.extend(changes);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `write` must keep all of the changes or none.
    pub fn send(&mut self, write: impl FnOnce(&[Change]) -> Result<()>) -> Result<()> {
        if !self.is_empty() {
            write(&self.0)?;
            self.0.clear();
        }
        Ok(())
    }

    /// The exams and worksheets as they will be once everything is sent.
    pub fn on_top_of<'a>(&'a self, kept: &'a dyn Records) -> impl Records {
        Expected { waiting: &self.0, kept }
    }
}

struct Expected<'a> {
    waiting: &'a [Change],
    kept: &'a dyn Records,
}

impl Expected<'_> {
    fn exam_changes(&self) -> impl Iterator<Item = (i64, &ExamChange)> {
        self.waiting.iter().filter_map(|change| match change {
            Change::Exam { id, change } => Some((*id, change)),
            _ => None,
        })
    }
}

impl Records for Expected<'_> {
    fn history(&self, now: i64) -> Result<History> {
        self.kept.history(now)
    }

    fn worksheet(&self, wanted: &SheetName) -> Result<Option<SavedSheet>> {
        let with = |kept, change: &Change| match change {
            Change::Worksheet { name, change } if name == wanted => change.applied_to(name, kept),
            _ => kept,
        };
        Ok(self.waiting.iter().fold(self.kept.worksheet(wanted)?, with))
    }

    fn worksheets(&self) -> Result<Vec<SavedSheet>> {
        let names = self.waiting.iter().rev().filter_map(|change| match change {
            Change::Worksheet { name, .. } => Some(name),
            _ => None,
        });
        let changed = names.unique().collect_vec();
        let waiting = changed.iter().map(|name| self.worksheet(name)).flatten_ok();
        let others =
            self.kept.worksheets()?.into_iter().filter(|sheet| !changed.contains(&&sheet.name));
        waiting.chain(others.map(Ok)).collect()
    }

    fn open_exam(&self) -> Result<Option<(i64, Exam)>> {
        Ok(self
            .exam_changes()
            .fold(self.kept.open_exam()?, |open, (id, change)| change.applied_to(id, open)))
    }

    fn exam_slots(&self, id: i64, count: usize) -> Result<Vec<Slot>> {
        let mut slots = self.kept.exam_slots(id, count)?;
        self.exam_changes()
            .filter(|(own, _)| *own == id)
            .for_each(|(_, change)| change.apply_to_slots(&mut slots));
        Ok(slots)
    }

    fn is_exam_finished(&self, id: i64) -> Result<bool> {
        let finishes = |(own, change): (i64, &ExamChange)| {
            own == id && matches!(change, ExamChange::Finish { .. })
        };
        Ok(self.exam_changes().any(finishes) || self.kept.is_exam_finished(id)?)
    }

    fn greatest_exam_id(&self) -> i64 {
        self.exam_changes().map(|(id, _)| id).fold(self.kept.greatest_exam_id(), i64::max)
    }
}
