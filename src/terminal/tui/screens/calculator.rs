//! The calculator, as a popup.

use crate::app::calculator::{Calculator, CalculatorAction};
use crate::fault::Result;
use crate::terminal::paint::{Role, clip};
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Screen, offers};
use crate::terminal::tui::widgets::{Field, Page, Scroll, View};
use crossterm::event::Event;
use itertools::Itertools;

const LINES_SHOWN: usize = 4;

pub struct CalculatorScreen {
    calculator: Calculator,
    field: Field,
}

impl CalculatorScreen {
    pub fn new(calculator: Calculator) -> Self {
        Self { calculator, field: Field::default() }
    }

    fn send(&mut self, action: CalculatorAction, context: &mut Context) -> Result<Flow> {
        let flow = context.update(&mut self.calculator, action);
        self.field.follow(&self.calculator.text);
        flow
    }
}

impl Screen for CalculatorScreen {
    fn offers(&self) -> Vec<Offer> {
        offers![
            Command::Accept.called("work it out"),
            Command::Complete,
            Command::Up.called("last line")
        ]
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        let action = match command {
            Command::Up => CalculatorAction::RecallTheLast,
            Command::Complete => CalculatorAction::Complete,
            _ => CalculatorAction::WorkItOut,
        };
        self.send(action, context)
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        self.field
            .edited(event)
            .map_or(Ok(Flow::Stay), |text| self.send(CalculatorAction::Type(text), context))
    }

    fn is_typing(&self) -> bool {
        true
    }

    fn is_popup(&self) -> bool {
        true
    }

    fn draw(&self, view: &mut View) {
        let (title, example) = match self.calculator.has_a_problem() {
            true => ("Calculator and queries", "Such as sqrt(13)/2 or distance(P1, P2)"),
            false => ("Calculator", "Such as sqrt(13) + 2^3, ln(2) or ans/3"),
        };
        let shown = self.calculator.done.len().min(LINES_SHOWN);
        view.popup(title, 50, shown as u16 + 2);
        let mut page = Page::new(view);
        for line in self.calculator.done.iter().tail(shown) {
            page.led(
                &format!("{} = ", clip(&line.typed, 24)),
                Role::Text,
                &line.shown,
                Role::Strong,
            );
        }
        page.drawing(1, |view| self.field.draw(view, view.area, "> "));
        let help = self
            .calculator
            .completion()
            .map(|found| format!("{}: {}", found.signature, found.help));
        page.text(&clip(help.as_deref().unwrap_or(example), page.width.into()), Role::Faint);
        page.focus = page.height().saturating_sub(2)..page.height();
        page.draw(view, &Scroll::default(), "");
    }
}
