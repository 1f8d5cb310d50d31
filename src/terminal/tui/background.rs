//! Running long work on a thread, so that the terminal can show its progress and cancel it.

use crate::app::{Job, Worker};
use crate::fault::{Fault, Result};
use crate::trace::Watch;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// Work that takes longer than this shows its progress.
const PATIENCE: Duration = Duration::from_millis(200);
const STACK_BYTES: usize = 64 << 20;

pub struct Background {
    /// Called again and again during long work.
    pub on_wait: Box<dyn FnMut(&Watch)>,
}

impl Worker for Background {
    fn run(&mut self, job: Job) -> Result<()> {
        let watch = Arc::<Watch>::default();
        let (running, finished) = channel::<()>();
        std::thread::scope(|scope| {
            let jobs_watch = watch.clone();
            let work = move || {
                job(jobs_watch);
                drop(running);
            };
            let thread =
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            thread.map_err(|error| Fault::new(format!("cannot start the work: {error}")))?;
            let mut wait = PATIENCE;
            while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                (self.on_wait)(&watch);
                wait = PATIENCE / 4;
            }
            watch.check()
        })
    }
}
