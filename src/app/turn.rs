//! What a front end lends an activity for one action, and what it gets back.

use super::{Advice, Destination, Effect, Navigation, Notice, Tone};
use crate::fault::{Fault, Result};
use crate::number::Dice;
use crate::problem::ProblemSet;
use crate::progress::{Change, Records};
use crate::trace::Watch;
use std::sync::Arc;
use std::time::Duration;

pub type Job<'a> = Box<dyn FnOnce(Arc<Watch>) + Send + 'a>;

/// Runs work that may be long, perhaps showing its progress.
pub trait Worker {
    /// Fails if the user cancels it.
    fn run(&mut self, job: Job) -> Result<()>;
}

/// For a front end whose whole update already runs in the background.
pub struct AtOnce;

impl Worker for AtOnce {
    fn run(&mut self, job: Job) -> Result<()> {
        job(Arc::default());
        Ok(())
    }
}

pub struct Turn<'a> {
    /// Since 1970.
    pub now: Duration,
    /// The user's sets, then the course.
    pub sets: &'a [Arc<ProblemSet>],
    pub dice: &'a mut Dice,
    pub records: &'a dyn Records,
    pub worker: &'a mut dyn Worker,
    pub effects: Vec<Effect>,
}

impl Turn<'_> {
    pub fn seconds(&self) -> i64 {
        self.now.as_secs() as i64
    }

    pub fn long_job<T: Send>(
        &mut self,
        job: impl FnOnce(Arc<Watch>) -> Result<T> + Send,
    ) -> Result<T> {
        let mut result = Err(Fault::new("the work stopped"));
        self.worker.run(Box::new(|watch| result = job(watch)))?;
        result
    }

    pub(super) fn save(&mut self, change: Change) {
        self.effects.push(Effect::Save(change));
    }

    pub(super) fn tell(&mut self, text: impl Into<String>) {
        self.effects.push(Effect::Tell(Notice { tone: Tone::Neutral, text: text.into() }));
    }

    pub(super) fn advise(&mut self, advice: Advice) {
        self.effects.push(Effect::Advise(advice));
    }

    pub(super) fn navigate(&mut self, navigation: Navigation) {
        self.effects.push(Effect::Navigate(navigation));
    }

    pub(super) fn open(&mut self, destination: Destination) {
        self.navigate(Navigation::Open(destination));
    }
}
