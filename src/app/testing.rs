//! A front end with no screen, whose clock the test sets and whose records are in memory.

use super::{Activity, Advice, AtOnce, Effect, Navigation, Turn};
use crate::fault::Result;
use crate::number::Dice;
use crate::problem::{Problem, ProblemSet, course, load_text};
use crate::progress::{Change, Outbox, Records, SavedSheet, SheetName};
use crate::tutor::{Exam, History, Slot};
use std::sync::Arc;
use std::time::Duration;

pub const LINE: &str = "method = 'kmeans'; points = [2, 3, 4, 10, 11, 12]; centers = [3, 10]";
pub const TWO_QUESTIONS: &str = "method = 'kmeans'; points = [0, 2, 10]; centers = [0, 10]; question = [\
    { type = 'nat', text = 'SSE?', answer = 'sse()' },\
    { type = 'mcq', text = 'First center?', answer = 'center(1)', options = ['1', '2'] }]";

/// `; ` stands for a line break.
pub fn set(toml: &str) -> ProblemSet {
    load_text("test.toml", &toml.replace("; ", "\n"), None).unwrap()
}

pub fn problem(toml: &str) -> Arc<Problem> {
    set(toml).problems.remove(0)
}

pub struct FrontEnd {
    pub now: Duration,
    dice: Dice,
    /// Never sent, so it holds everything that has been saved.
    saved: Outbox,
    pub answers_saved: usize,
    pub notices: Vec<String>,
    pub advice: Vec<Advice>,
    pub navigation: Option<Navigation>,
}

impl FrontEnd {
    pub fn new() -> Self {
        Self {
            now: Duration::from_secs(1_800_000_000),
            dice: Dice::new(1),
            saved: Outbox::default(),
            answers_saved: 0,
            notices: vec![],
            advice: vec![],
            navigation: None,
        }
    }

    pub fn records(&self) -> impl Records {
        self.saved.on_top_of(&NoRecords)
    }

    pub fn take_turn<T>(&mut self, work: impl FnOnce(&mut Turn) -> Result<T>) -> Result<T> {
        let records = self.saved.on_top_of(&NoRecords);
        let mut turn = Turn {
            now: self.now,
            sets: course()?,
            dice: &mut self.dice,
            records: &records,
            worker: &mut AtOnce,
            effects: vec![],
        };
        let result = work(&mut turn);
        let effects = turn.effects;
        drop(records);
        for effect in effects {
            match effect {
                Effect::Save(change) => {
                    self.answers_saved += usize::from(matches!(change, Change::Answer(_)));
                    self.saved.add([change]);
                }
                Effect::Tell(notice) => self.notices.push(notice.text),
                Effect::Advise(advice) => self.advice.push(advice),
                Effect::Navigate(navigation) => self.navigation = Some(navigation),
            }
        }
        result
    }

    pub fn start<T>(&mut self, new: impl FnOnce(&mut Turn) -> Result<T>) -> T {
        self.take_turn(new).unwrap()
    }

    /// Each action must succeed.
    pub fn act<A: Activity>(
        &mut self,
        activity: &mut A,
        actions: impl IntoIterator<Item = A::Action>,
    ) {
        for action in actions {
            self.take_turn(|turn| activity.update(action, turn)).unwrap();
        }
    }

    pub fn wait(&mut self, seconds: u64) {
        self.now += Duration::from_secs(seconds);
    }
}

struct NoRecords;

impl Records for NoRecords {
    fn history(&self, _now: i64) -> Result<History> {
        Ok(History::default())
    }

    fn worksheet(&self, _name: &SheetName) -> Result<Option<SavedSheet>> {
        Ok(None)
    }

    fn worksheets(&self) -> Result<Vec<SavedSheet>> {
        Ok(vec![])
    }

    fn open_exam(&self) -> Result<Option<(i64, Exam)>> {
        Ok(None)
    }

    fn exam_slots(&self, _id: i64, count: usize) -> Result<Vec<Slot>> {
        Ok(vec![Slot::default(); count])
    }

    fn is_exam_finished(&self, _id: i64) -> Result<bool> {
        Ok(false)
    }

    fn greatest_exam_id(&self) -> i64 {
        0
    }
}
