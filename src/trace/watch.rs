//! Lets another thread follow a long run and stop it, and counts the work that it does.

use crate::fault::{Result, refuse};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

#[derive(Debug, Default)]
pub struct Watch {
    cancelled: AtomicBool,
    done: AtomicUsize,
    total: AtomicUsize,
    work: AtomicUsize,
}

/// A limit on a search. It counts work and not time, so that a result is the same on every computer.
#[derive(Clone, Debug)]
pub struct Allowance {
    watch: Arc<Watch>,
    end: usize,
}

impl Allowance {
    pub fn new(watch: &Arc<Watch>, work: usize) -> Self {
        Self { watch: watch.clone(), end: watch.work().saturating_add(work) }
    }

    pub fn is_spent(&self) -> bool {
        self.watch.work() >= self.end || self.watch.check().is_err()
    }
}

impl Watch {
    /// Reports progress; `total` is 0 when the end is unknown. Fails once the work is cancelled.
    pub fn tick(&self, done: usize, total: usize) -> Result<()> {
        self.done.store(done, Relaxed);
        self.total.store(total, Relaxed);
        self.check()
    }

    /// One unit is about one operation on a `Number`.
    #[inline]
    pub fn spend(&self, work: usize) {
        self.work.fetch_add(work, Relaxed);
    }

    pub fn work(&self) -> usize {
        self.work.load(Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) {
            refuse!("the run was cancelled");
        }
        Ok(())
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn progress(&self) -> String {
        match (self.done.load(Relaxed), self.total.load(Relaxed)) {
            (0, 0) => String::new(),
            (done, 0) => format!("round {done}"),
            (done, total) => format!("{}%", done * 100 / total),
        }
    }
}
