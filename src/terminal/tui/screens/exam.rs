//! A mock exam, with its palette of questions.

use crate::app::exam::{ExamAction, Sitting};
use crate::app::{Destination, Direction};
use crate::fault::Result;
use crate::problem::Kind;
use crate::terminal::paint::Role;
use crate::terminal::tui::Context;
use crate::terminal::tui::dialogs::{Menu, Prompt};
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::terminal::tui::widgets::{CardPane, View};
use crate::tutor::Standing;
use crate::words::clock;
use crossterm::event::Event;
use itertools::Itertools;
use ratatui::text::{Line, Span};
use std::time::Duration;

const PALETTE_WIDTH: u16 = 30;

pub struct ExamScreen {
    sitting: Sitting,
    pane: CardPane,
}

fn look(standing: Standing) -> (&'static str, Role) {
    [
        ("·", Role::Text),
        ("○", Role::Bad),
        ("●", Role::Good),
        ("?", Role::Notice),
        ("♦", Role::Notice),
    ][standing as usize]
}

impl ExamScreen {
    pub fn new(sitting: Sitting) -> Self {
        Self { pane: CardPane::of(&sitting.card), sitting }
    }

    fn send(&mut self, action: ExamAction, context: &mut Context) -> Result<Flow> {
        let flow = context.update(&mut self.sitting, action);
        self.pane.follow(&self.sitting.card);
        flow
    }

    fn cell(&self, view: &View, position: usize) -> Span<'static> {
        let (sign, role) = look(self.sitting.exam.slots[position].standing());
        let (arrow, role) = if position == self.sitting.exam.current {
            ("►", Role::Selected)
        } else {
            (" ", role)
        };
        view.span(format!("{arrow}{:>2}{sign}", position + 1), role)
    }

    fn draw_palette(&self, view: &mut View) {
        let count = self.sitting.exam.slots.len();
        let legend = Standing::ALL
            .map(|standing| (look(standing), self.sitting.count(standing), standing.name()));
        if view.area.width >= 80 + PALETTE_WIDTH {
            let area = view.take_right(PALETTE_WIDTH);
            let rows = (0..count).chunks(6);
            let rows = rows
                .into_iter()
                .map(|row| row.map(|position| self.cell(view, position)).collect::<Line>());
            let legend = legend.map(|((sign, role), count, name)| {
                Line::from(vec![view.span(format!(" {sign} {count:>2} "), role), name.into()])
            });
            let lines = rows.chain([Line::default()]).chain(legend).collect_vec();
            let inside = view.pane(area, "Questions");
            return view.rows(inside, &lines);
        }
        let (area, shown) = (view.take_bottom(2), usize::from(view.area.width / 4));
        let first =
            self.sitting.exam.current.saturating_sub(shown / 2).min(count.saturating_sub(shown));
        let cells: Line =
            (first..count.min(first + shown)).map(|position| self.cell(view, position)).collect();
        let legend = legend.into_iter().flat_map(|((sign, role), _, name)| {
            [view.span(format!(" {sign}"), role), format!(" {name} ").into()]
        });
        let lines = [cells, legend.collect()];
        view.rows(area, &lines);
    }
}

impl Screen for ExamScreen {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        offers![
            Accept.called("save & next"), Review, Clear, Right.shown("←→", "move"), Submit, Calculator, Left, GoTo,
            Toggle.called(""); if self.sitting.card.kind() != Kind::Nat,
            Up, Down, PageUp, PageDown,
        ]
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        let count = self.sitting.exam.slots.len();
        let action = match command {
            Command::Accept => ExamAction::SaveAndNext,
            Command::Review => ExamAction::MarkForReviewAndNext,
            Command::Clear => ExamAction::Clear,
            Command::Right => ExamAction::Move(Direction::Forward),
            Command::Left => ExamAction::Move(Direction::Backward),
            Command::GoTo => return Flow::open(Prompt::go_to(command, "question", count)),
            Command::Calculator => return Flow::go(Destination::Calculator(None)),
            Command::Submit => {
                let title = format!("{} of {count} saved as answered", self.sitting.answered());
                return Flow::open(Menu::confirming(&title, "Go back to it", "Submit the paper"));
            }
            _ => match self.pane.action(&self.sitting.card, command) {
                Some(action) => ExamAction::Card(action),
                None => return Ok(Flow::Stay),
            },
        };
        self.send(action, context)
    }

    fn back(&mut self, context: &mut Context) -> Result<Flow> {
        self.send(ExamAction::Leave, context)
    }

    fn before_quitting(&mut self, context: &mut Context) -> Result<Flow> {
        self.send(ExamAction::SaveTheTime, context)
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        let action = self.pane.input(&self.sitting.card, event);
        action.map_or(Ok(Flow::Stay), |action| self.send(ExamAction::Card(action), context))
    }

    fn reply(&mut self, reply: Reply, context: &mut Context) -> Result<Flow> {
        match reply {
            Reply::Text(_, text) => self.send(
                ExamAction::GoTo(Prompt::position(&text, self.sitting.exam.slots.len())?),
                context,
            ),
            Reply::Agreed => self.send(ExamAction::Submit, context),
            _ => Ok(Flow::Stay),
        }
    }

    fn timer(&self) -> Option<Duration> {
        Some(Duration::from_millis(500))
    }

    fn tick(&mut self, context: &mut Context) -> Result<Flow> {
        self.send(ExamAction::Tick, context)
    }

    fn draw(&self, view: &mut View) {
        let unsaved = if view.context.unsaved().is_some() { "not saving · " } else { "" };
        view.title(
            &self.sitting.title(),
            &format!("{unsaved}{} left", clock(self.sitting.exam.seconds_left())),
        );
        self.draw_palette(view);
        self.pane.draw(&self.sitting.card, view);
    }
}
