//! What all screens share: the library, progress, the clock, and a way to wait for long work.

use super::Looks;
use super::screen::Screen;
use crate::fault::{Fault, Result};
use crate::number::Dice;
use crate::problem::{ProblemSet, course};
use crate::progress::{Change, Outbox, Records, SavedSheet, SheetName};
use crate::terminal::paint::{Palette, Role, Theme};
use crate::terminal::store::Store;
use crate::trace::Watch;
use crate::tutor::Exam;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

const THEME: &str = "theme";
/// Work that takes longer than this shows its progress.
const PATIENCE: Duration = Duration::from_millis(200);
/// How often a write that failed is tried again.
pub(super) const RETRY_EVERY: Duration = Duration::from_secs(3);
const WORKER_STACK: usize = 64 << 20;

pub struct Context {
    /// The user's sets, then the course.
    pub sets: Vec<Arc<ProblemSet>>,
    pub store: Store,
    outbox: Outbox,
    /// Why the store could not be opened, so that the sitting is kept only in memory.
    unopened: Option<String>,
    /// Why the outbox could not be sent, and when that was last tried.
    unsent: Option<(String, Duration)>,
    /// Whether the user has been told that quitting would lose what is unsent.
    pub(super) is_warned_of_loss: bool,
    pub theme: Theme,
    /// Since 1970.
    pub now: Duration,
    pub dice: Dice,
    /// Called again and again during long work, to show it and perhaps cancel it.
    pub on_wait: Box<dyn FnMut(&Watch)>,
    pub(super) notice: Option<(Role, String)>,
    /// The presentation that was left, and the id of its problem.
    pub(super) parked: Option<Box<dyn Screen>>,
    pub(super) parked_problem: String,
}

impl Context {
    /// If `store` failed to open, the sitting is kept in memory.
    pub fn new(mut sets: Vec<Arc<ProblemSet>>, store: Result<Store>, looks: Looks, now: Duration) -> Result<Self> {
        let own = std::mem::replace(&mut sets, course()?.to_vec());
        // Damage past a database's first page shows only when it is read.
        let store =
            store.and_then(|store| store.history(now.as_secs() as i64).and(store.has_open_exam()).map(|_| store));
        let unopened = store.as_ref().err().map(Fault::to_string);
        let store = store.or_else(|_| Store::in_memory())?;
        store.wait_only_briefly()?;
        let palette = looks.palette.or_else(|| Palette::named(&store.setting(THEME).ok()??)).unwrap_or_default();
        let theme = Theme { palette, is_plain: looks.is_plain, is_ascii: looks.is_ascii };
        let (dice, on_wait) = (Dice::new(now.as_nanos() as u64), Box::new(|_: &Watch| ()));
        let mut context = Self {
            sets,
            store,
            outbox: Outbox::default(),
            unopened,
            unsent: None,
            is_warned_of_loss: false,
            theme,
            now,
            dice,
            on_wait,
            notice: None,
            parked: None,
            parked_problem: String::new(),
        };
        own.into_iter().rev().for_each(|set| context.add(set));
        Ok(context)
    }

    /// Puts a set first. A file that has a built-in unit's id is told apart from it, so as not to share its progress.
    pub(super) fn add(&mut self, mut set: Arc<ProblemSet>) {
        if set.path.is_some() && self.sets.iter().any(|other| other.path.is_none() && other.id == set.id) {
            Arc::make_mut(&mut set).id.insert_str(0, "my-");
        }
        self.sets.retain(|other| (&other.id, &other.path) != (&set.id, &set.path));
        self.sets.insert(0, set);
    }

    pub(super) fn seconds(&self) -> i64 {
        self.now.as_secs() as i64
    }

    /// Shows a message until the next key.
    pub(super) fn tell(&mut self, message: impl Into<String>) {
        self.notice = Some((Role::Notice, message.into()));
    }

    /// Why progress is not being saved, if it is not.
    pub fn unsaved(&self) -> Option<&str> {
        self.unopened.as_deref().or(self.unsent.as_ref().map(|(reason, _)| reason.as_str()))
    }

    pub(super) fn has_unsent_changes(&self) -> bool {
        !self.outbox.is_empty()
    }

    /// Writes to the store. A failure is announced, the changes wait to be tried again, and the sitting goes on.
    pub(super) fn save(&mut self, changes: impl IntoIterator<Item = Change>) {
        self.outbox.add(changes);
        // After a failure, each key must not wait for another.
        if self.unsent.is_none() {
            self.send();
        }
    }

    pub(super) fn send(&mut self) {
        let had_failed = self.unsent.is_some();
        self.unsent =
            self.outbox.send(|changes| self.store.apply(changes)).err().map(|fault| (fault.to_string(), self.now));
        match (&self.unsent, had_failed) {
            (Some((reason, _)), false) => {
                self.tell(format!("Not saved yet: {reason}. The tutor keeps trying while it is open."))
            }
            (None, true) => {
                self.is_warned_of_loss = false;
                self.tell("Everything has been saved now.");
            }
            _ => {}
        }
    }

    pub(super) fn retry_if_due(&mut self) {
        if self.unsent.as_ref().is_some_and(|(_, tried)| self.now.abs_diff(*tried) >= RETRY_EVERY) {
            self.send();
        }
    }

    /// A worksheet as it was left, even if that is not written yet.
    pub(super) fn worksheet(&self, name: &SheetName) -> Result<Option<SavedSheet>> {
        self.outbox.on_top_of(&self.store).worksheet(name)
    }

    pub(super) fn worksheets(&self) -> Result<Vec<SavedSheet>> {
        self.outbox.on_top_of(&self.store).worksheets()
    }

    pub(super) fn open_exam(&self) -> Result<Option<(i64, Exam)>> {
        self.outbox.on_top_of(&self.store).open_exam()
    }

    pub(super) fn next_palette(&mut self) {
        let palette = Palette::ALL[(self.theme.palette as usize + 1) % Palette::ALL.len()];
        self.theme.palette = palette;
        self.save([Change::Setting { name: THEME, value: palette.name().into() }]);
    }

    /// Does work that may be long, letting `on_wait` show it.
    pub(super) fn wait<T: Send>(&mut self, work: impl FnOnce(Arc<Watch>) -> Result<T> + Send) -> Result<T> {
        let (watch, (finish, finished)) = (Arc::<Watch>::default(), channel());
        std::thread::scope(|scope| {
            let own = watch.clone();
            let worker = std::thread::Builder::new()
                .stack_size(WORKER_STACK)
                .spawn_scoped(scope, move || finish.send(work(own)).is_ok());
            worker.map_err(|error| Fault::new(format!("cannot start the work: {error}")))?;
            let mut wait = PATIENCE;
            loop {
                match finished.recv_timeout(std::mem::replace(&mut wait, PATIENCE / 4)) {
                    Ok(result) => return watch.check().and(result),
                    Err(RecvTimeoutError::Timeout) => (self.on_wait)(&watch),
                    Err(RecvTimeoutError::Disconnected) => return Err(Fault::new("the work stopped")),
                }
            }
        })
    }
}
