//! What all screens share: the library, progress, the clock, and a way to wait for long work.

use super::Looks;
use super::advice::{role_of, worded};
use super::background::Background;
use super::screen::{Flow, Screen};
use crate::app::{Activity, Effect, Turn};
use crate::fault::{Fault, Result};
use crate::number::Dice;
use crate::problem::{ProblemSet, course};
use crate::progress::{Change, Outbox, Records};
use crate::terminal::paint::{Palette, Role, Theme};
use crate::terminal::store::Store;
use std::sync::Arc;
use std::time::Duration;

const THEME: &str = "theme";
/// How often a write that failed is tried again.
pub(super) const RETRY_EVERY: Duration = Duration::from_secs(3);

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
    pub(super) worker: Background,
    pub(super) notice: Option<(Role, String)>,
    /// The presentation that was left, and the id of its problem.
    pub(super) parked: Option<Box<dyn Screen>>,
    pub(super) parked_problem: String,
}

impl Context {
    /// If `store` failed to open, the sitting is kept in memory.
    pub fn new(
        mut sets: Vec<Arc<ProblemSet>>,
        store: Result<Store>,
        looks: Looks,
        now: Duration,
    ) -> Result<Self> {
        let own = std::mem::replace(&mut sets, course()?.to_vec());
        // Damage past a database's first page shows only when it is read.
        let store = store.and_then(|store| {
            store.history(now.as_secs() as i64).and(store.has_open_exam()).map(|_| store)
        });
        let unopened = store.as_ref().err().map(Fault::to_string);
        let store = store.or_else(|_| Store::in_memory())?;
        store.wait_only_briefly()?;
        let palette = looks
            .palette
            .or_else(|| Palette::named(&store.setting(THEME).ok()??))
            .unwrap_or_default();
        let theme = Theme { palette, is_plain: looks.is_plain, is_ascii: looks.is_ascii };
        let mut context = Self {
            sets,
            store,
            outbox: Outbox::default(),
            unopened,
            unsent: None,
            is_warned_of_loss: false,
            theme,
            now,
            dice: Dice::new(now.as_nanos() as u64),
            worker: Background { on_wait: Box::new(|_| ()) },
            notice: None,
            parked: None,
            parked_problem: String::new(),
        };
        own.into_iter().rev().for_each(|set| context.add(set));
        Ok(context)
    }

    /// Puts a set first. A file that has a built-in unit's id is told apart from it, so as not to share its progress.
    pub(super) fn add(&mut self, mut set: Arc<ProblemSet>) {
        if set.path.is_some()
            && self.sets.iter().any(|other| other.path.is_none() && other.id == set.id)
        {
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
        self.unsent = self
            .outbox
            .send(|changes| self.store.apply(changes))
            .err()
            .map(|fault| (fault.to_string(), self.now));
        match (&self.unsent, had_failed) {
            (Some((reason, _)), false) => self
                .tell(format!("Not saved yet: {reason}. The tutor keeps trying while it is open.")),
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

    /// As they were left, even if that is not written yet.
    pub(super) fn records(&self) -> impl Records {
        self.outbox.on_top_of(&self.store)
    }

    pub(super) fn next_palette(&mut self) {
        let palette = Palette::ALL[(self.theme.palette as usize + 1) % Palette::ALL.len()];
        self.theme.palette = palette;
        self.save([Change::Setting { name: THEME, value: palette.name().into() }]);
    }

    /// Lends an activity what it needs, and carries out its effects. Where it asks to go is returned.
    fn take_turn<T>(&mut self, work: impl FnOnce(&mut Turn) -> Result<T>) -> Result<(T, Flow)> {
        let records = self.outbox.on_top_of(&self.store);
        let mut turn = Turn {
            now: self.now,
            sets: &self.sets,
            dice: &mut self.dice,
            records: &records,
            worker: &mut self.worker,
            effects: vec![],
        };
        let result = work(&mut turn);
        let effects = turn.effects;
        drop(records);
        let mut changes = vec![];
        let mut flow = Flow::Stay;
        for effect in effects {
            match effect {
                Effect::Save(change) => changes.push(change),
                Effect::Tell(notice) => self.notice = Some((role_of(notice.tone), notice.text)),
                Effect::Advise(advice) => self.notice = Some(worded(advice)),
                Effect::Navigate(navigation) => flow = navigation.into(),
            }
        }
        self.save(changes);
        Ok((result?, flow))
    }

    /// For work that leads nowhere else, such as starting an activity.
    pub(super) fn with_turn<T>(&mut self, work: impl FnOnce(&mut Turn) -> Result<T>) -> Result<T> {
        self.take_turn(work).map(|(result, _)| result)
    }

    pub(super) fn update<A: Activity>(
        &mut self,
        activity: &mut A,
        action: A::Action,
    ) -> Result<Flow> {
        self.take_turn(|turn| activity.update(action, turn)).map(|((), flow)| flow)
    }

    pub(super) fn long_job<T: Send>(
        &mut self,
        job: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        self.with_turn(|turn| turn.long_job(|_| job()))
    }
}
