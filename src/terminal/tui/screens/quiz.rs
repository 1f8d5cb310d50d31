//! A quiz, or timed practice.

use crate::app::Destination;
use crate::app::quiz::{Quiz, QuizAction};
use crate::fault::Result;
use crate::problem::Kind;
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Screen, offers};
use crate::terminal::tui::widgets::{CardPane, View};
use crossterm::event::Event;
use std::time::Duration;

pub struct QuizScreen {
    quiz: Quiz,
    pane: CardPane,
}

impl QuizScreen {
    pub fn new(quiz: Quiz) -> Self {
        Self { pane: CardPane::of(&quiz.card), quiz }
    }

    fn send(&mut self, action: Option<QuizAction>, context: &mut Context) -> Result<Flow> {
        let flow = action.map_or(Ok(Flow::Stay), |action| context.update(&mut self.quiz, action));
        self.pane.follow(&self.quiz.card);
        flow
    }
}

impl Screen for QuizScreen {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        let (card, kind) = (&self.quiz.card, self.quiz.card.kind());
        let own = match card.is_open() {
            true => offers![
                Up.shown(if kind == Kind::Msq { "a-d" } else { "a-d ↑↓" }, if kind == Kind::Msq { "tick" } else { "choose" }); if kind != Kind::Nat,
                Accept.called("answer"),
                Hint; if !card.item.question().hint.is_empty() && !card.shows_hint,
                Calculator,
                Skip,
                Toggle.called(""); if kind != Kind::Nat,
            ],
            false => [
                offers![Accept.called("next"), Next.called("")],
                CardPane::offers_once_revealed(card),
            ]
            .concat(),
        };
        [
            offers![PageUp, PageDown; if card.is_open() || self.pane.scroll.is_needed()],
            own,
            offers![Up, Down],
        ]
        .concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        let action = match command {
            Command::Accept if self.quiz.card.is_open() => Some(QuizAction::Answer),
            Command::Accept | Command::Next | Command::Skip => Some(QuizAction::Next),
            Command::Working => Some(QuizAction::OpenWorking),
            Command::Calculator => return Flow::go(Destination::Calculator(None)),
            _ => self.pane.action(&self.quiz.card, command).map(QuizAction::Card),
        };
        self.send(action, context)
    }

    fn back(&mut self, context: &mut Context) -> Result<Flow> {
        self.send(Some(QuizAction::Leave), context)
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        let action = self.pane.input(&self.quiz.card, event);
        self.send(action.map(QuizAction::Card), context)
    }

    fn timer(&self) -> Option<Duration> {
        self.quiz.is_timed().then_some(Duration::from_secs(1))
    }

    /// Once an answer is begun, only the letters that no formula has stay commands.
    fn is_typing(&self) -> bool {
        self.quiz.card.is_open() && self.quiz.card.text.ends_with(char::is_alphabetic)
    }

    fn draw(&self, view: &mut View) {
        let unsaved = if view.context.unsaved().is_some() { " · not saving" } else { "" };
        view.title(&self.quiz.title, &format!("{}{unsaved}", self.quiz.status(view.context.now)));
        self.pane.draw(&self.quiz.card, view);
    }
}
