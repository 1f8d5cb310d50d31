//! The stepper.

use super::predict::Prediction;
use super::present::Presenter;
use super::quiz::Quiz;
use super::worksheet::Sheet;
use crate::fault::Result;
use crate::method::Story;
use crate::problem::{Problem, ProblemSet};
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::player::Player;
use crate::terminal::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::terminal::tui::widgets::View;
use crate::trace::Pace;
use crate::tutor::Item;
use crossterm::event::Event;
use std::sync::Arc;
use std::time::Duration;

const BEAT: Duration = Duration::from_millis(1200);

pub struct Stepper {
    player: Player,
    /// The set that progress on its questions is stored under, if they can be asked from here.
    set: Option<String>,
    original: Arc<Problem>,
    is_predicting: bool,
    prediction: Option<Prediction>,
    /// When autoplay takes its next step.
    next_beat: Option<Duration>,
}

/// Steps through a problem, or asks its questions if it has no data.
pub fn open(set: &str, problem: &Arc<Problem>, context: &mut Context) -> Result<Flow> {
    if problem.spec.data.is_empty() {
        return Flow::open(Quiz::of(&problem.title, Item::of(set, problem).collect(), context)?);
    }
    if problem.spec.method.name == "none" && problem.questions.is_empty() {
        context.tell("No method is set. Press e to choose one.");
    }
    Flow::open(Stepper::new(Player::start(problem, context)?, Some(set.into())))
}

/// At the step that decides something.
pub fn open_at(problem: &Arc<Problem>, (story, step): (Story, usize), context: &mut Context) -> Result<Flow> {
    Flow::open(Stepper::new(Player::at(problem, story, step, context)?, None))
}

impl Stepper {
    fn new(player: Player, set: Option<String>) -> Self {
        Self { original: player.problem.clone(), player, set, is_predicting: false, prediction: None, next_beat: None }
    }

    fn predicted(&mut self, command: Command, context: &mut Context) -> Result<()> {
        let Some(prediction) = &mut self.prediction else { return Ok(()) };
        if command == Command::Reveal || prediction.enter(&mut self.player, context)? {
            self.prediction = None;
        }
        Ok(())
    }
}

impl Screen for Stepper {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        if let Some(prediction) = &self.prediction {
            return offers![Accept.called("check"), Reveal, Previous; if prediction.field.is_empty()];
        }
        let mut own = self.player.offers();
        let step = offers![
            Next.shown(if self.player.is_editing() { "PgDn" } else { "←→" }, "step"),
            Previous,
            Accept.called("")
        ];
        let more = offers![
            Predict.called(if self.is_predicting { "stop predicting" } else { "predict" }); if !self.player.is_comparing(),
            Quiz; if self.set.is_some() && !self.player.problem.questions.is_empty(),
            Worksheet,
        ];
        let at = own.iter().position(|offer| offer.command == WhatIf).unwrap_or(0);
        own.splice(at..at, more);
        let parts = if self.player.is_editing() { [own, step] } else { [step, own] };
        [parts.concat(), offers![Present, Resume, Autoplay]].concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        let (was_playing, problem) = (self.next_beat.take().is_some(), self.player.problem.clone());
        match command {
            Command::Accept | Command::Reveal if self.prediction.is_some() => self.predicted(command, context)?,
            Command::Next | Command::Accept => {
                if self.player.advance(Pace::Step, true, context)? && self.is_predicting {
                    self.prediction = Prediction::of(&self.player);
                }
            }
            Command::Previous => {
                self.prediction = None;
                self.player.advance(Pace::Step, false, context)?;
            }
            Command::Predict => {
                self.is_predicting ^= true;
                context.tell(if self.is_predicting {
                    "Predict mode: press →, and each result waits for your value."
                } else {
                    "Predict mode is off."
                });
            }
            Command::Autoplay => self.next_beat = (!was_playing).then_some(context.now),
            Command::Quiz => {
                // Answers about changed data must not count as answers to the set's own questions.
                let set = self.set.as_deref().filter(|_| {
                    Arc::ptr_eq(&problem.spec.data, &self.original.spec.data)
                        && problem.spec.settings == self.original.spec.settings
                });
                return Flow::open(Quiz::of(
                    &problem.title,
                    Item::of(set.unwrap_or("what-if"), &problem).collect(),
                    context,
                )?);
            }
            Command::Worksheet => return Flow::open(Sheet::open(&problem, context)?),
            Command::Resume
                if context.parked_problem == problem.id
                    && let Some(parked) = context.parked.take() =>
            {
                return Ok(Flow::Open(parked));
            }
            Command::Present | Command::Resume => {
                let set = context
                    .sets
                    .iter()
                    .find(|set| set.problems.iter().any(|own| Arc::ptr_eq(&own.spec.data, &problem.spec.data)));
                let set = set.map_or_else(|| ProblemSet::of((*problem).clone()), |set| (**set).clone());
                return Flow::open(Presenter::playing(set, self.player.copy(context)?, context)?);
            }
            _ => return self.player.act(command, context),
        }
        Ok(Flow::Stay)
    }

    fn back(&mut self, context: &mut Context) -> Result<Flow> {
        if self.prediction.take().is_some() {
            self.is_predicting = false;
            return self.player.advance(Pace::Step, false, context).map(|_| Flow::Stay);
        }
        Ok(if self.player.back(context)? { Flow::Stay } else { Flow::Close })
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        match (&mut self.prediction, event) {
            (Some(prediction), _) => drop(prediction.field.handle(event)),
            (None, Event::Mouse(mouse)) => self.player.mouse(*mouse, context)?,
            _ => {}
        }
        Ok(Flow::Stay)
    }

    fn reply(&mut self, reply: Reply, context: &mut Context) -> Result<Flow> {
        self.player.reply(reply, context)
    }

    fn timer(&self) -> Option<Duration> {
        self.next_beat.map(|_| BEAT / 8)
    }

    fn tick(&mut self, context: &mut Context) -> Result<Flow> {
        if self.next_beat.take_if(|beat| *beat <= context.now).is_some()
            && self.player.advance(Pace::Step, true, context)?
        {
            self.next_beat = Some(context.now + BEAT);
        }
        Ok(Flow::Stay)
    }

    fn is_typing(&self) -> bool {
        self.prediction.as_ref().is_some_and(|prediction| !prediction.field.is_empty())
    }

    fn takes_letters(&self) -> bool {
        self.prediction.is_some()
    }

    fn wants_mouse(&self) -> bool {
        self.prediction.is_none()
    }

    fn draw(&self, view: &mut View) {
        let playing = if self.next_beat.is_some() { "► " } else { "" };
        view.title(&self.player.title(), &format!("{playing}{}", self.player.status(!self.is_predicting)));
        let instead = self.prediction.as_ref().map(|prediction| (&prediction.veiled, prediction.page(view)));
        self.player.draw(view, false, instead);
    }
}
