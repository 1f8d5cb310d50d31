//! Presenting a set on a projector. PageDown and PageUp carry all of it, and nothing is recorded.

mod slides;

use super::Prompt;
use crate::fault::Result;
use crate::problem::ProblemSet;
use crate::terminal::files::load_file;
use crate::terminal::paint::{Role, markdown};
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::player::Player;
use crate::terminal::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::terminal::tui::widgets::{Page, Scroll, View};
use crate::trace::{Pace, Scene};
use crossterm::event::Event;
use itertools::Itertools;
use slides::{Showing, Slide, slides};
use std::time::{Duration, SystemTime};

const PACES: [(Pace, &str); 4] = [
    (Pace::Lesson, "two steps of each phase, then the rest together"),
    (Pace::Step, "every step"),
    (Pace::Phase, "a phase at a time"),
    (Pace::Round, "an iteration at a time"),
];

pub struct Presenter {
    set: ProblemSet,
    slides: Vec<Slide>,
    position: usize,
    showing: Showing,
    scroll: Scroll,
    pace: usize,
    pauses: bool,
    /// The step with its results hidden, while the class predicts them.
    veil: Option<Scene>,
    is_blank: bool,
    /// When the file was changed and how long it was, as last read.
    stamp: Option<(SystemTime, u64)>,
    broken: Option<String>,
}

fn stamp(set: &ProblemSet) -> Option<(SystemTime, u64)> {
    let found = set.path.as_ref()?.metadata().ok()?;
    Some((found.modified().ok()?, found.len()))
}

impl Presenter {
    pub fn new(set: ProblemSet, context: &mut Context) -> Result<Self> {
        let (slides, stamp, showing) = (slides(&set), stamp(&set), Showing::Words(String::new(), String::new()));
        let (scroll, veil, broken) = Default::default();
        let mut presenter = Self {
            set,
            slides,
            position: 0,
            showing,
            scroll,
            pace: 0,
            pauses: false,
            veil,
            is_blank: false,
            stamp,
            broken,
        };
        presenter.go(0, context);
        context.parked = None;
        Ok(presenter)
    }

    /// Starting from a step that is already on screen.
    pub fn playing(set: ProblemSet, player: Player, context: &mut Context) -> Result<Self> {
        let mut presenter = Self::new(set, context)?;
        let index = presenter.set.problems.iter().position(|problem| problem.id == player.problem.id).unwrap_or(0);
        presenter.position = presenter.slides.iter().position(|slide| *slide == Slide::Trace(index)).unwrap_or(0);
        presenter.showing = Showing::Player(Box::new(player));
        Ok(presenter)
    }

    pub fn go_to_problem(&mut self, id: &str, context: &mut Context) -> Result<()> {
        let index = self.set.problems.iter().position(|problem| problem.id == id);
        self.go(self.slides.iter().position(|slide| slide.problem() == index).unwrap_or(0), context);
        Ok(())
    }

    /// A slide that cannot be made shows why, so that the lesson can go on past it.
    fn go(&mut self, position: usize, context: &mut Context) {
        let showing = self.slides[position].showing(&self.set, context);
        self.showing = showing.unwrap_or_else(|fault| Showing::Words("This cannot be shown".into(), fault.located()));
        (self.position, self.scroll, self.veil) = (position, Scroll::default(), None);
    }

    fn turn(&mut self, is_forward: bool, context: &mut Context) -> Result<()> {
        if std::mem::take(&mut self.is_blank) || (self.veil.take().is_some() && is_forward) {
            return Ok(());
        }
        let paging = if is_forward { Command::PageDown } else { Command::PageUp };
        let has_moved = match &mut self.showing {
            Showing::Words(..) => self.scroll.act(paging),
            Showing::Card(card) => card.scroll.act(paging),
            Showing::Player(player) => player.advance(PACES[self.pace].0, is_forward, context)?,
        };
        let next =
            self.position.checked_add_signed(if is_forward { 1 } else { -1 }).filter(|next| *next < self.slides.len());
        if let Some(next) = next.filter(|_| !has_moved) {
            self.go(next, context);
        }
        match &mut self.showing {
            Showing::Player(player) if !is_forward && !has_moved && next.is_some() => player.go(usize::MAX, context)?,
            Showing::Player(player) if is_forward && has_moved && self.pauses && !player.is_comparing() => {
                self.veil = Some(player.veiled()).filter(|scene| !scene.asks.is_empty());
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes the file's new version, at the same slide of the same problem.
    fn reload(&mut self, set: ProblemSet, context: &mut Context) -> Result<()> {
        set.problems.iter().try_for_each(|problem| crate::tutor::Posed::all(problem).map(drop))?;
        let slide = self.slides[self.position];
        let id = slide.problem().map(|index| &self.set.problems[index].id);
        let index = set.problems.iter().position(|problem| Some(&problem.id) == id);
        let moved = index.map_or(slide, |index| slide.of_problem(index));
        (self.slides, self.set) = (slides(&set), set);
        let position =
            self.slides.iter().position(|slide| *slide == moved).unwrap_or(self.position.min(self.slides.len() - 1));
        let (before, scroll) = (
            std::mem::replace(&mut self.showing, Showing::Words(String::new(), String::new())),
            std::mem::take(&mut self.scroll),
        );
        self.go(position, context);
        self.scroll = scroll;
        if let (Showing::Player(mut old), Showing::Player(new)) = (before, &mut self.showing) {
            old.reload(new, context)?;
            *new = old;
        }
        Ok(())
    }
}

impl Screen for Presenter {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        let player = if let Showing::Player(player) = &self.showing { Some(player) } else { None };
        let own = offers![
            Next.shown("PgDn", "next"),
            Previous,
            Accept.called(""),
            Colors.called("colors"),
            Pace,
            Predict.called("pause"),
            Blank,
            Resume,
            GoTo
        ];
        let theirs = player.map(|player| player.offers()).unwrap_or_default();
        if player.is_some_and(|player| player.is_editing()) { [theirs, own] } else { [own, theirs] }.concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        match (command, &mut self.showing) {
            (Command::Next | Command::Accept | Command::Previous, _) => {
                self.turn(command != Command::Previous, context)?
            }
            (Command::Colors, _) => context.next_palette(),
            (Command::Blank, _) => self.is_blank ^= true,
            (Command::Resume, _) => {}
            (Command::Pace, _) => {
                self.pace = (self.pace + 1) % PACES.len();
                context.tell(format!("Pace: {}.", PACES[self.pace].1));
            }
            (Command::Predict, _) => {
                self.pauses ^= true;
                context.tell(if self.pauses {
                    "Pausing before each result, for the class to predict."
                } else {
                    "No pauses."
                });
            }
            (_, Showing::Player(player)) => {
                self.veil = None;
                return player.act(command, context);
            }
            _ => {
                return Flow::open(Prompt::go_to(Command::Lesson, "problem", self.set.problems.len()));
            }
        }
        Ok(Flow::Stay)
    }

    fn back(&mut self, context: &mut Context) -> Result<Flow> {
        if let Showing::Player(player) = &mut self.showing
            && player.back(context)?
        {
            return Ok(Flow::Stay);
        }
        let index = self.slides[self.position].problem();
        context.parked_problem = index.map(|index| self.set.problems[index].id.clone()).unwrap_or_default();
        context.tell("F5 returns to the presentation, where you left it.");
        Ok(Flow::Park)
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        if let (Event::Mouse(mouse), Showing::Player(player)) = (event, &mut self.showing) {
            player.mouse(*mouse, context)?;
        }
        Ok(Flow::Stay)
    }

    fn reply(&mut self, reply: Reply, context: &mut Context) -> Result<Flow> {
        match (reply, &mut self.showing) {
            (Reply::Text(Command::Lesson, text), _) => {
                let id = self.set.problems[Prompt::position(&text, self.set.problems.len())?].id.clone();
                self.go_to_problem(&id, context).map(|()| Flow::Stay)
            }
            (reply, Showing::Player(player)) => player.reply(reply, context),
            _ => Ok(Flow::Stay),
        }
    }

    fn timer(&self) -> Option<Duration> {
        self.set.path.as_ref().map(|_| Duration::from_millis(500))
    }

    fn tick(&mut self, context: &mut Context) -> Result<Flow> {
        // An editor may remove the file for a moment while it saves.
        if let (Some(path), Some(now)) = (self.set.path.clone(), stamp(&self.set))
            && self.stamp.replace(now) != Some(now)
        {
            let kept = |set: ProblemSet| match self.set.problems.as_slice() {
                [only]
                    if self.set.lesson.is_empty()
                        && set.problems.len() > 1
                        && let Ok(own) = set.problem(&only.id) =>
                {
                    ProblemSet { problems: vec![own.clone()], lesson: String::new(), ..set }
                }
                _ => set,
            };
            let loaded = load_file(&path).map(kept);
            self.broken = loaded.and_then(|set| self.reload(set, context)).err().map(|fault| fault.located());
        }
        Ok(Flow::Stay)
    }

    fn wants_mouse(&self) -> bool {
        matches!(self.showing, Showing::Player(_))
    }

    fn is_bare(&self) -> bool {
        let is_editing = matches!(&self.showing, Showing::Player(player) if player.is_editing());
        let has_begun = self.position > 0 || matches!(&self.showing, Showing::Player(player) if player.step > 0);
        self.is_blank || (has_begun && !is_editing)
    }

    fn draw(&self, view: &mut View) {
        if self.is_blank {
            return;
        }
        if let Some(fault) = &self.broken {
            view.note_at_bottom(&format!("Showing the last good version. {fault}"), Role::Bad);
        }
        let slide = self.slides[self.position];
        let count = slide
            .problem()
            .map(|index| format!("Problem {} of {}", index + 1, self.set.problems.len()))
            .unwrap_or_default();
        match &self.showing {
            Showing::Card(card) => {
                view.title(&card.item.problem.title, &card.badge());
                card.draw(view);
            }
            Showing::Player(player) => {
                view.title(&player.problem.title, &player.status(!self.pauses));
                let instead = self.veil.as_ref().map(|scene| {
                    let mut page = Page::new(view);
                    let asked = scene.asks.iter().map(|ask| ask.label.split(", like").next().unwrap_or_default());
                    page.text(
                        &format!("Work out {}.", asked.tail(if scene.asks.len() > 2 { 1 } else { 2 }).join(", and ")),
                        Role::Notice,
                    );
                    (scene, page)
                });
                player.draw(view, true, instead);
            }
            Showing::Words(title, text) => {
                view.title(&self.set.title, &count);
                view.narrow_to(76);
                let mut page = Page::new(view);
                page.gap();
                if slide == Slide::Lesson {
                    page.rows(markdown(&self.set.lesson, page.width.into(), view.theme));
                } else {
                    page.text(title, Role::Accent);
                    page.gap();
                    page.text(text, Role::Strong);
                    view.take_top(view.area.height.saturating_sub(page.height() as u16) / 3);
                }
                page.draw(view, &self.scroll, "");
            }
        }
    }
}
