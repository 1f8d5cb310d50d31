//! The stepper.

use crate::app::playback::PlaybackAction;
use crate::app::prediction::Prediction;
use crate::app::stepper::{BEAT, Stepper, StepperAction};
use crate::app::{Destination, Direction};
use crate::fault::Result;
use crate::terminal::paint::Role;
use crate::terminal::tui::Context;
use crate::terminal::tui::advice::role_of;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::playback::{Audience, Meaning, PlaybackPane};
use crate::terminal::tui::screen::{Flow, Offer, Reply, Screen, Target, offers};
use crate::terminal::tui::widgets::{Field, Page, View};
use crossterm::event::Event;
use std::time::Duration;

pub struct StepperScreen {
    stepper: Stepper,
    pane: PlaybackPane,
    /// For a prediction.
    field: Field,
}

impl StepperScreen {
    pub fn new(stepper: Stepper) -> Self {
        let mut pane = PlaybackPane::default();
        pane.follow(&stepper.playback);
        Self { stepper, pane, field: Field::default() }
    }

    fn send(&mut self, action: StepperAction, context: &mut Context) -> Result<Flow> {
        let flow = context.update(&mut self.stepper, action);
        self.pane.follow(&self.stepper.playback);
        self.field
            .follow(self.stepper.prediction.as_ref().map_or("", |prediction| &prediction.text));
        flow
    }

    fn obey(&mut self, meaning: Meaning, context: &mut Context) -> Result<Flow> {
        match meaning {
            Meaning::Action(action) => self.send(StepperAction::Playback(action), context),
            Meaning::Flow(flow) => self.send(StepperAction::Pause, context).and(Ok(flow)),
        }
    }

    fn prediction_page<'a>(&'a self, prediction: &Prediction, view: &View) -> Page<'a> {
        let mut page = Page::new(view);
        prediction.feedback.iter().for_each(|notice| page.text(&notice.text, role_of(notice.tone)));
        prediction
            .asked()
            .iter()
            .for_each(|ask| page.text(&format!("Work out {}.", ask.label), Role::Strong));
        page.drawing(1, |view| self.field.draw(view, view.area, "Your value: "));
        page.focus = page.height() - 1..page.height();
        page
    }
}

impl Screen for StepperScreen {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        let playback = &self.stepper.playback;
        if self.stepper.prediction.is_some() {
            return offers![Accept.called("check"), Reveal, Previous; if self.field.is_empty()];
        }
        let mut own = PlaybackPane::offers(playback);
        let keys = if playback.is_editing() { "PgDn" } else { "←→" };
        let step = offers![Next.shown(keys, "step"), Previous, Accept.called("")];
        let predict = if self.stepper.is_predicting { "stop predicting" } else { "predict" };
        let more = offers![
            Predict.called(predict); if !playback.is_comparing(),
            Quiz; if self.stepper.has_a_quiz(),
            Worksheet,
        ];
        let place = own.iter().position(|offer| offer.command == WhatIf).unwrap_or(0);
        own.splice(place..place, more);
        let parts = if playback.is_editing() { [own, step] } else { [step, own] };
        [parts.concat(), offers![Present, Resume, Autoplay]].concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        let problem = self.stepper.playback.problem.clone();
        let action = match command {
            Command::Accept if self.stepper.prediction.is_some() => StepperAction::CheckPrediction,
            Command::Reveal => StepperAction::RevealPrediction,
            Command::Next | Command::Accept => StepperAction::Step(Direction::Forward),
            Command::Previous => StepperAction::Step(Direction::Backward),
            Command::Predict => StepperAction::TogglePredicting,
            Command::Autoplay => StepperAction::ToggleAutoplay,
            Command::Quiz => StepperAction::OpenQuiz,
            Command::Worksheet => {
                return self
                    .obey(Meaning::Flow(Flow::go(Destination::Worksheet(problem))?), context);
            }
            Command::Resume
                if context.parked_problem == problem.id
                    && let Some(parked) = context.parked.take() =>
            {
                return self.obey(Meaning::Flow(Flow::Open(Target::Screen(parked))), context);
            }
            Command::Present | Command::Resume => StepperAction::Present,
            _ => {
                let meaning = self.pane.command(&self.stepper.playback, command)?;
                return self.obey(meaning, context);
            }
        };
        self.send(action, context)
    }

    fn back(&mut self, context: &mut Context) -> Result<Flow> {
        self.send(StepperAction::Back, context)
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        let action = match event {
            _ if self.stepper.prediction.is_some() => {
                self.field.edited(event).map(StepperAction::TypePrediction)
            }
            Event::Mouse(mouse) => {
                let edit = self.pane.mouse(&self.stepper.playback, *mouse)?;
                edit.map(PlaybackAction::WhatIf).map(StepperAction::Playback)
            }
            _ => None,
        };
        action.map_or(Ok(Flow::Stay), |action| self.send(action, context))
    }

    fn reply(&mut self, reply: Reply, context: &mut Context) -> Result<Flow> {
        self.obey(PlaybackPane::reply(&self.stepper.playback, reply)?, context)
    }

    fn timer(&self) -> Option<Duration> {
        self.stepper.is_playing().then_some(BEAT / 8)
    }

    fn tick(&mut self, context: &mut Context) -> Result<Flow> {
        self.send(StepperAction::Tick, context)
    }

    fn is_typing(&self) -> bool {
        !self.field.is_empty()
    }

    fn takes_letters(&self) -> bool {
        self.stepper.prediction.is_some()
    }

    fn wants_mouse(&self) -> bool {
        self.stepper.prediction.is_none()
    }

    fn draw(&self, view: &mut View) {
        let Stepper { playback, prediction, is_predicting, .. } = &self.stepper;
        let playing = if self.stepper.is_playing() { "► " } else { "" };
        view.title(&playback.title(), &format!("{playing}{}", playback.status(!is_predicting)));
        let instead = prediction.as_ref().map(|own| (&own.veiled, self.prediction_page(own, view)));
        self.pane.draw(playback, view, Audience::OneReader, instead);
    }
}
