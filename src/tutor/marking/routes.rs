//! The right arithmetic for a line's own cell, beside the arithmetic of the mistake that fits it.

use super::{Judgement, Verdict};
use crate::data::Value;
use crate::method::Working;
use crate::query::{Outcome, Solver};
use crate::trace::Address;
use itertools::Itertools;

const LINES_SHOWN: usize = 5;

#[derive(Clone, Debug)]
pub struct Route {
    pub title: String,
    /// The last gives the value that the route arrives at.
    pub lines: Vec<String>,
}

impl Judgement {
    /// The outcome that the student should have reached, given their earlier entries.
    fn due(&self) -> &Outcome {
        if self.follows.is_some() { &self.own } else { &self.truth }
    }

    /// The first entry of the line that is not as due. Only a list has several.
    fn entry_at_fault(&self) -> Option<Address> {
        let (data, due) = (self.data(), self.due());
        let ours = due.entries(&due.value);
        let is_due = |(address, typed): &(Address, Value)| {
            ours.iter().any(|(own, value)| own == address && data.written_as(value, typed))
        };
        let entries = self.claim.entries(data, due);
        entries.iter().find(|entry| ours.len() > 1 && !is_due(entry)).map(|(address, _)| *address)
    }

    pub(super) fn due_working(&self) -> Working {
        self.due().arithmetic(self.entry_at_fault())
    }

    /// The right route, then the student's if one cause explains it.
    pub fn routes(&self) -> Vec<Route> {
        if self.is_out_of_order {
            return vec![];
        }
        let title = match self.value_verdict {
            Verdict::Convention => "Our route",
            _ if self.follows.is_some() => "Right route from your entries",
            _ => "Right route",
        };
        let right =
            self.route(title, self.due_working(), self.follows.as_ref().unwrap_or(&self.expected));
        std::iter::once(right).chain(self.student_route()).collect()
    }

    fn student_route(&self) -> Option<Route> {
        let [cause] = self.causes.as_slice() else { return None };
        let outcome =
            Solver::as_by_hand(&self.spec, cause.hand.clone()).ok()?.evaluate(&cause.query).ok()?;
        Some(self.route("Your route", outcome.arithmetic(self.entry_at_fault()), &self.typed))
    }

    fn route(&self, title: &str, working: Working, value: &Value) -> Route {
        let arrival = format!("→ {}", self.data().show(value));
        Route {
            title: title.into(),
            lines: working.lines.into_iter().tail(LINES_SHOWN).chain([arrival]).collect(),
        }
    }
}
