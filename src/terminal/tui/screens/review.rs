//! The score and review after a quiz, practice or a mock exam.

use crate::app::review::{Review, ReviewAction};
use crate::fault::Result;
use crate::terminal::paint::Role;
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Screen, offers};
use crate::terminal::tui::widgets::{CardPane, Cursor, Page, Scroll, View};
use crate::tutor::Marks;
use crate::words::clock;
use crossterm::event::Event;
use itertools::Itertools;

pub struct ReviewScreen {
    review: Review,
    pane: CardPane,
}

impl ReviewScreen {
    pub fn new(review: Review) -> Self {
        Self { review, pane: CardPane::default() }
    }

    fn send(&mut self, action: Option<ReviewAction>, context: &mut Context) -> Result<Flow> {
        let flow = action.map_or(Ok(Flow::Stay), |action| context.update(&mut self.review, action));
        self.review.card.iter().for_each(|card| self.pane.follow(card));
        flow
    }

    fn summary(&self, page: &mut Page) {
        let report = &self.review.report;
        let score = format!("Score {} of {}.  ", report.score(), report.possible());
        page.led(&score, Role::Accent, &self.review.tally(), Role::Text);
        for loss in self.review.losses() {
            page.led(&format!("{:>6} lost to ", loss.marks), Role::Bad, &loss.reason, Role::Text);
        }
    }

    fn row(&self, index: usize) -> (String, String, Role) {
        let (item, slot, grade) = &self.review.report.rows[index];
        let (sign, role) = match grade {
            Some(grade) if grade.is_right => ("✓", Role::Cluster(2)),
            Some(_) => ("✗", Role::Strong),
            None => ("·", Role::Text),
        };
        let (question, marks) =
            (item.question(), grade.as_ref().map_or(Marks(0), |grade| grade.marks));
        let text = format!(
            "{sign} {:>2} {} {}",
            index + 1,
            question.kind.name().to_uppercase(),
            question.text.split_whitespace().join(" ")
        );
        (text, format!("{marks:>5}/{} {:>6}", question.marks, clock(slot.seconds)), role)
    }
}

impl Screen for ReviewScreen {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        match &self.review.card {
            Some(card) => {
                let moving =
                    offers![Right.shown("←→", "question"), Left, Up, Down, PageUp, PageDown];
                [CardPane::offers_once_revealed(card), moving].concat()
            }
            None if self.review.report.rows.is_empty() => vec![],
            None => {
                [Cursor::offers(), offers![Accept.called("see the question"), Working]].concat()
            }
        }
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        let selected = self.review.selected;
        let action = match (command, &self.review.card) {
            (Command::Working, _) => Some(ReviewAction::OpenWorking),
            (Command::Accept, _) => Some(ReviewAction::Look(selected)),
            (Command::Left, _) => Some(ReviewAction::Look(selected.saturating_sub(1))),
            (Command::Right, _) => Some(ReviewAction::Look(selected + 1)),
            (_, Some(card)) => self.pane.action(card, command).map(ReviewAction::Card),
            (_, None) => Some(ReviewAction::Select(
                Cursor(selected).moved(command, self.review.report.rows.len()),
            )),
        };
        self.send(action, context)
    }

    fn back(&mut self, context: &mut Context) -> Result<Flow> {
        self.send(Some(ReviewAction::Back), context)
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        let action = self.review.card.as_ref().and_then(|card| self.pane.input(card, event));
        self.send(action.map(ReviewAction::Card), context)
    }

    fn draw(&self, view: &mut View) {
        let count = self.review.report.rows.len();
        if let Some(card) = &self.review.card {
            view.title(
                &card.item.problem.title,
                &format!("{} of {count} · {}", self.review.selected + 1, card.badge()),
            );
            return self.pane.draw(card, view);
        }
        view.title(&self.review.title, "Review");
        view.narrow_to(110);
        let mut page = Page::new(view);
        page.gap();
        self.summary(&mut page);
        let top = view.take_top((page.height() as u16).min(view.area.height / 2));
        view.within(top, |view| page.draw(view, &Scroll::default(), ""));
        let list = view.take_top(count.min(1000) as u16 + 2);
        Cursor(self.review.selected).draw(
            view,
            list,
            "Questions, marks and time",
            count,
            |index| self.row(index),
        );
    }
}
