//! A presentation on a projector. PageDown and PageUp carry all of it.

use crate::app::Direction;
use crate::app::playback::{Playback, PlaybackAction};
use crate::app::presentation::{Presentation, PresentationAction, Showing};
use crate::fault::Result;
use crate::problem::ProblemSet;
use crate::terminal::files::load_file;
use crate::terminal::paint::{Role, markdown};
use crate::terminal::tui::Context;
use crate::terminal::tui::dialogs::Prompt;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::playback::{Audience, Meaning, PlaybackPane};
use crate::terminal::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::terminal::tui::widgets::{CardPane, Page, Scroll, View};
use crate::trace::Scene;
use crossterm::event::Event;
use itertools::Itertools;
use std::time::{Duration, SystemTime};

pub struct PresentationScreen {
    presentation: Presentation,
    panes: Panes,
    /// The set's file as it was last read.
    stamp: Option<Stamp>,
}

/// They start afresh on each slide.
#[derive(Default)]
struct Panes {
    words: Scroll,
    card: CardPane,
    playback: PlaybackPane,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    changed: SystemTime,
    bytes: u64,
}

fn stamp(set: &ProblemSet) -> Option<Stamp> {
    let found = set.path.as_ref()?.metadata().ok()?;
    Some(Stamp { changed: found.modified().ok()?, bytes: found.len() })
}

impl PresentationScreen {
    pub fn new(presentation: Presentation) -> Self {
        let mut screen =
            Self { stamp: stamp(&presentation.set), presentation, panes: Panes::default() };
        screen.follow();
        screen
    }

    fn follow(&mut self) {
        match &self.presentation.showing {
            Showing::Card(card) => self.panes.card.follow(card),
            Showing::Playback(playback) => self.panes.playback.follow(playback),
            _ => {}
        }
    }

    fn send(&mut self, action: PresentationAction, context: &mut Context) -> Result<Flow> {
        let position = self.presentation.position;
        let keeps_its_slide = matches!(action, PresentationAction::Reload(_));
        let flow = context.update(&mut self.presentation, action);
        if position != self.presentation.position && !keeps_its_slide {
            self.panes = Panes::default();
        }
        self.follow();
        flow
    }

    fn obey(&mut self, meaning: Meaning, context: &mut Context) -> Result<Flow> {
        match meaning {
            Meaning::Action(action) => self.send(PresentationAction::Playback(action), context),
            Meaning::Flow(flow) => Ok(flow),
        }
    }

    /// A slide that is taller than the screen is paged through first.
    fn turn(&mut self, direction: Direction, context: &mut Context) -> Result<Flow> {
        let paging =
            if direction == Direction::Forward { Command::PageDown } else { Command::PageUp };
        let has_scrolled = match &self.presentation.showing {
            _ if self.presentation.is_blank => false,
            Showing::Playback(_) => false,
            Showing::Card(_) => self.panes.card.scroll.act(paging),
            _ => self.panes.words.act(paging),
        };
        if has_scrolled {
            Ok(Flow::Stay)
        } else {
            self.send(PresentationAction::Turn(direction), context)
        }
    }

    /// Without a heading and a text, it draws the lesson.
    fn draw_words(&self, view: &mut View, words: Option<(&str, &str)>) {
        let set = &self.presentation.set;
        let count = self
            .presentation
            .problem()
            .map(|(index, _)| format!("Problem {} of {}", index + 1, set.problems.len()));
        view.title(&set.title, &count.unwrap_or_default());
        view.narrow_to(76);
        let mut page = Page::new(view);
        page.gap();
        if let Some((heading, text)) = words {
            page.text(heading, Role::Accent);
            page.gap();
            page.text(text, Role::Strong);
            view.take_top(view.area.height.saturating_sub(page.height() as u16) / 3);
        } else {
            page.rows(markdown(&set.lesson, page.width.into(), view.theme));
        }
        page.draw(view, &self.panes.words, "");
    }
}

/// What the class is to predict.
fn asking<'a>(veil: &Scene, view: &View) -> Page<'a> {
    let mut page = Page::new(view);
    let asked = veil.asks.iter().map(|ask| ask.label.split(", like").next().unwrap_or_default());
    let last = asked.tail(if veil.asks.len() > 2 { 1 } else { 2 }).join(", and ");
    page.text(&format!("Work out {last}."), Role::Notice);
    page
}

impl Screen for PresentationScreen {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        let playback = self.presentation.playback();
        let turning = offers![
            Next.shown("PgDn", "next"),
            Previous,
            Accept.called(""),
            Colors.called("colors")
        ];
        let own = [turning, offers![Pace, Predict.called("pause"), Blank, Resume, GoTo]].concat();
        let theirs = playback.map(PlaybackPane::offers).unwrap_or_default();
        if playback.is_some_and(Playback::is_editing) { [theirs, own] } else { [own, theirs] }
            .concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        match (command, self.presentation.playback()) {
            (Command::Next | Command::Accept, _) => self.turn(Direction::Forward, context),
            (Command::Previous, _) => self.turn(Direction::Backward, context),
            (Command::Blank, _) => self.send(PresentationAction::ToggleBlank, context),
            (Command::Pace, _) => self.send(PresentationAction::NextPace, context),
            (Command::Predict, _) => self.send(PresentationAction::TogglePauses, context),
            (Command::Resume, _) => Ok(Flow::Stay),
            (Command::Colors, _) => {
                context.next_palette();
                Ok(Flow::Stay)
            }
            (_, Some(playback)) => {
                let meaning = self.panes.playback.command(playback, command)?;
                self.obey(meaning, context)
            }
            (_, None) => Flow::open(Prompt::go_to(
                Command::Lesson,
                "problem",
                self.presentation.set.problems.len(),
            )),
        }
    }

    fn back(&mut self, context: &mut Context) -> Result<Flow> {
        let flow = self.send(PresentationAction::Back, context)?;
        context.parked_problem =
            self.presentation.problem().map(|(_, problem)| problem.id.clone()).unwrap_or_default();
        Ok(flow)
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        if let (Event::Mouse(mouse), Some(playback)) = (event, self.presentation.playback())
            && let Some(edit) = self.panes.playback.mouse(playback, *mouse)?
        {
            return self.send(PresentationAction::Playback(PlaybackAction::WhatIf(edit)), context);
        }
        Ok(Flow::Stay)
    }

    fn reply(&mut self, reply: Reply, context: &mut Context) -> Result<Flow> {
        match (reply, self.presentation.playback()) {
            (Reply::Text(Command::Lesson, text), _) => {
                let index = Prompt::position(&text, self.presentation.set.problems.len())?;
                self.send(PresentationAction::GoToProblem(index), context)
            }
            (reply, Some(playback)) => self.obey(PlaybackPane::reply(playback, reply)?, context),
            _ => Ok(Flow::Stay),
        }
    }

    fn timer(&self) -> Option<Duration> {
        self.presentation.set.path.as_ref().map(|_| Duration::from_millis(500))
    }

    fn tick(&mut self, context: &mut Context) -> Result<Flow> {
        // An editor may remove the file for a moment while it saves.
        if let (Some(path), Some(now)) =
            (&self.presentation.set.path, stamp(&self.presentation.set))
            && self.stamp.replace(now) != Some(now)
        {
            return self.send(PresentationAction::Reload(load_file(path)), context);
        }
        Ok(Flow::Stay)
    }

    fn wants_mouse(&self) -> bool {
        self.presentation.playback().is_some()
    }

    fn is_bare(&self) -> bool {
        let playback = self.presentation.playback();
        let has_begun =
            self.presentation.position > 0 || playback.is_some_and(|playback| playback.step > 0);
        self.presentation.is_blank || (has_begun && !playback.is_some_and(Playback::is_editing))
    }

    fn draw(&self, view: &mut View) {
        let Presentation { showing, veil, pauses, is_blank, broken, .. } = &self.presentation;
        if *is_blank {
            return;
        }
        if let Some(fault) = broken {
            view.note_at_bottom(&format!("Showing the last good version. {fault}"), Role::Bad);
        }
        match showing {
            Showing::Card(card) => {
                view.title(&card.item.problem.title, &card.badge());
                self.panes.card.draw(card, view);
            }
            Showing::Playback(playback) => {
                view.title(&playback.problem.title, &playback.status(!pauses));
                let instead = veil.as_ref().map(|veil| (veil, asking(veil, view)));
                self.panes.playback.draw(playback, view, Audience::Class, instead);
            }
            Showing::Lesson => self.draw_words(view, None),
            Showing::Words { heading, text } => self.draw_words(view, Some((heading, text))),
            Showing::End => self
                .draw_words(view, Some(("That is the end.", "PageUp goes back, and Esc leaves."))),
        }
    }
}
