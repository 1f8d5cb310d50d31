//! The calculator. Given a problem, it answers queries about that too.

use crate::fault::Result;
use crate::number::{Scalar, trimmed};
use crate::query::{BUILTINS, Solver};
use crate::terminal::paint::{Role, clip};
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Screen, offers};
use crate::terminal::tui::widgets::{Field, Page, Scroll, View};
use crossterm::event::Event;
use itertools::Itertools;

const LINES_KEPT: usize = 4;

pub struct Calculator {
    solver: Solver,
    field: Field,
    /// What was typed, and its value as shown and as it reads back.
    done: Vec<(String, String, String)>,
}

impl Calculator {
    pub fn new(solver: Solver) -> Self {
        Self { solver, field: Field::default(), done: vec![] }
    }

    pub fn plain() -> Result<Self> {
        Solver::calculator().map(Self::new)
    }

    /// The text before the word being typed, and the signature and help of each function that it could begin.
    fn completions(&self) -> (&str, Vec<(&'static str, &'static str)>) {
        let stem = self.field.text().trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        let word = &self.field.text()[stem.len()..];
        let own = self.solver.spec().method.all_functions().filter(|_| !self.solver.data().is_empty());
        let all = own
            .map(|function| (function.signature, function.help))
            .chain(BUILTINS.map(|(signature, help, _)| (signature, help)));
        (stem, all.filter(|(signature, _)| !word.is_empty() && signature.starts_with(word)).collect())
    }
}

impl Screen for Calculator {
    fn offers(&self) -> Vec<Offer> {
        offers![Command::Accept.called("work it out"), Command::Complete, Command::Up.called("last line")]
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        let (last, typed) =
            (self.done.last().cloned().unwrap_or_default(), self.field.text().trim().trim_end_matches('=').to_string());
        let (stem, found) = self.completions();
        let completed = found
            .first()
            .and_then(|(signature, _)| signature.split_inclusive('(').next())
            .map(|name| format!("{stem}{name}"));
        match (command, completed) {
            (Command::Up, _) => self.field = Field::new(&last.0),
            (Command::Complete, Some(text)) => self.field = Field::new(&text),
            (Command::Accept, _) if !typed.is_empty() => {
                let whole = if typed.starts_with(['+', '*', '/', '^']) { format!("ans{typed}") } else { typed.clone() };
                let words = whole.chars().chunk_by(|letter| letter.is_alphanumeric());
                let query: String = words
                    .into_iter()
                    .map(|(_, word)| word.collect::<String>())
                    .map(|word| if word == "ans" { format!("({})", last.2) } else { word })
                    .collect();
                let value = context.wait(|_| Ok(self.solver.ask(&query)?.value))?;
                let shown = match value.number() {
                    Ok(number) => {
                        [number.readable(), Some(trimmed(format!("{:.6}", number.float())).replace('-', "−"))]
                            .into_iter()
                            .flatten()
                            .dedup()
                            .join(" ≈ ")
                    }
                    Err(_) => self.solver.data().show(&value),
                };
                self.done.push((typed, shown, self.solver.data().text(&value)));
                self.field = Field::default();
            }
            _ => {}
        }
        Ok(Flow::Stay)
    }

    fn input(&mut self, event: &Event, _context: &mut Context) -> Result<Flow> {
        self.field.handle(event);
        Ok(Flow::Stay)
    }

    fn is_typing(&self) -> bool {
        true
    }

    fn is_popup(&self) -> bool {
        true
    }

    fn draw(&self, view: &mut View) {
        let kept = self.done.len().min(LINES_KEPT);
        view.popup(
            if self.solver.data().is_empty() { "Calculator" } else { "Calculator and queries" },
            50,
            kept as u16 + 2,
        );
        let mut page = Page::new(view);
        for (typed, shown, _) in self.done.iter().tail(kept) {
            page.led(&format!("{} = ", clip(typed, 24)), Role::Text, shown, Role::Strong);
        }
        page.drawing(1, |view| self.field.draw(view, view.area, "> "));
        let example = if self.solver.data().is_empty() {
            "Such as sqrt(13) + 2^3, ln(2) or ans/3"
        } else {
            "Such as sqrt(13)/2 or distance(P1, P2)"
        };
        let help =
            self.completions().1.first().map_or(example.into(), |(signature, help)| format!("{signature}: {help}"));
        page.text(&clip(&help, page.width.into()), Role::Faint);
        page.focus = page.height().saturating_sub(2)..page.height();
        page.draw(view, &Scroll::default(), "");
    }
}
