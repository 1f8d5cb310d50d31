//! Lets another thread follow a long run and stop it.

use crate::fault::{Result, refuse};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

#[derive(Debug, Default)]
pub struct Watch {
    cancelled: AtomicBool,
    done: AtomicUsize,
    total: AtomicUsize,
}

impl Watch {
    /// Reports progress; `total` is 0 when the end is unknown. Fails once the work is cancelled.
    pub fn tick(&self, done: usize, total: usize) -> Result<()> {
        self.done.store(done, Relaxed);
        self.total.store(total, Relaxed);
        self.check()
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
