//! The calculator. Given a problem, it answers queries about that too.

use super::{Activity, Turn};
use crate::data::Value;
use crate::fault::Result;
use crate::number::{Scalar, trimmed};
use crate::query::{BUILTINS, Solver};
use itertools::Itertools;

/// The word for the last result.
const LAST: &str = "ans";

pub struct Calculator {
    solver: Solver,
    pub text: String,
    /// The oldest first.
    pub done: Vec<Calculation>,
}

pub struct Calculation {
    pub typed: String,
    pub shown: String,
    /// The value in a form that reads back.
    exact: String,
}

pub struct Completion {
    name: &'static str,
    pub signature: &'static str,
    pub help: &'static str,
}

pub enum CalculatorAction {
    Type(String),
    Complete,
    RecallTheLast,
    WorkItOut,
}

impl Calculator {
    pub fn new(solver: Option<Solver>) -> Result<Self> {
        Ok(Self {
            solver: solver.map_or_else(Solver::calculator, Ok)?,
            text: String::new(),
            done: vec![],
        })
    }

    pub fn has_a_problem(&self) -> bool {
        !self.solver.data().is_empty()
    }

    /// The text before the word being typed.
    fn stem(&self) -> &str {
        self.text.trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_')
    }

    /// The first function that the word being typed could begin.
    pub fn completion(&self) -> Option<Completion> {
        let word = Some(&self.text[self.stem().len()..]).filter(|word| !word.is_empty())?;
        let own = self.solver.spec().method.all_functions().filter(|_| self.has_a_problem());
        let own = own.map(|own| Completion {
            name: own.name(),
            signature: own.signature,
            help: own.help,
        });
        let builtin = BUILTINS.map(|(signature, help, _)| Completion {
            name: signature.split('(').next().unwrap_or_default(),
            signature,
            help,
        });
        own.chain(builtin).find(|completion| completion.name.starts_with(word))
    }

    /// A line that starts with an operator goes on from the last result.
    fn with_the_last_result(&self, typed: &str) -> String {
        let whole = if typed.starts_with(['+', '*', '/', '^']) {
            format!("{LAST}{typed}")
        } else {
            typed.into()
        };
        let last = format!("({})", self.done.last().map_or("", |last| &last.exact));
        let runs = whole.chars().chunk_by(|letter| letter.is_alphanumeric());
        let words = runs.into_iter().map(|(_, letters)| letters.collect::<String>());
        words.map(|word| if word == LAST { last.clone() } else { word }).collect()
    }

    fn shown(&self, value: &Value) -> String {
        let Ok(number) = value.number() else { return self.solver.data().show(value) };
        let decimal = trimmed(format!("{:.6}", number.float())).replace('-', "−");
        number.readable().into_iter().chain([decimal]).dedup().join(" ≈ ")
    }

    fn work_it_out(&mut self, turn: &mut Turn) -> Result<()> {
        let typed = self.text.trim().trim_end_matches('=').to_string();
        if !typed.is_empty() {
            let query = self.with_the_last_result(&typed);
            let value = turn.long_job(|_| Ok(self.solver.ask(&query)?.value))?;
            self.done.push(Calculation {
                typed,
                shown: self.shown(&value),
                exact: self.solver.data().text(&value),
            });
            self.text.clear();
        }
        Ok(())
    }
}

impl Activity for Calculator {
    type Action = CalculatorAction;

    fn update(&mut self, action: CalculatorAction, turn: &mut Turn) -> Result<()> {
        match action {
            CalculatorAction::Type(text) => self.text = text,
            CalculatorAction::Complete => {
                if let Some(completion) = self.completion() {
                    self.text = format!("{}{}(", self.stem(), completion.name);
                }
            }
            CalculatorAction::RecallTheLast => {
                self.text = self.done.last().map_or("", |last| &last.typed).into()
            }
            CalculatorAction::WorkItOut => self.work_it_out(turn)?,
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::CalculatorAction::*;
    use super::*;
    use crate::app::testing::FrontEnd;

    #[test]
    fn it_goes_on_from_the_exact_last_result_and_completes_names() {
        let mut front = FrontEnd::new();
        let mut calculator = Calculator::new(None).unwrap();
        front.act(&mut calculator, [Type("1/3".into()), WorkItOut, Type("*3".into()), WorkItOut]);
        assert_eq!(
            calculator.done.iter().map(|line| &line.shown).collect_vec(),
            ["1/3 ≈ 0.333333", "1"]
        );
        front.act(&mut calculator, [Type("2 + sq".into()), Complete]);
        assert_eq!(calculator.text, "2 + sqrt(");
    }
}
