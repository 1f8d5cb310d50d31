//! A line of working, and whether a run bears it out.

use crate::data::{Data, Value, best_pairing};
use crate::fault::Result;
use crate::method::Numbering;
use crate::number::Scalar;
use crate::query::{FalseLink, Outcome, Query, Solver, split_line};
use crate::trace::Address;

/// `query = typed`. The value stays text until the query shows what kind to expect.
#[derive(Clone, Debug)]
pub struct Line {
    pub query: Query,
    pub typed: String,
}

impl Line {
    pub fn new(query: &Query, typed: &str) -> Self {
        Self { query: query.clone(), typed: typed.into() }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let (query, typed) = split_line(text)?;
        Ok(Self::new(&Query::parse(query)?, typed))
    }
}

/// A line with its value read, in the engine's numbering of clusters.
#[derive(Clone, Debug)]
pub(super) struct Claim {
    pub query: Query,
    pub typed: Value,
    /// Whether it stands in a table that the student keeps squared.
    pub is_squared: bool,
    pub false_link: Option<FalseLink>,
}

pub(super) fn squared(value: &Value) -> Value {
    value.map_numbers(&|number| number.clone().square())
}

impl Claim {
    pub fn fits(&self, data: &Data, outcome: &Outcome) -> bool {
        data.written_as(&outcome.unnumbered(&outcome.value), &self.typed)
            || (self.is_squared && data.written_as(&squared(&outcome.value), &self.typed))
    }

    pub fn holds(&self, solver: &Solver) -> bool {
        solver.evaluate(&self.query).is_ok_and(|outcome| self.fits(solver.data(), &outcome))
    }

    /// The entries that it makes in the run that gave `outcome`.
    pub fn entries(&self, data: &Data, outcome: &Outcome) -> Vec<(Address, Value)> {
        let typed = match (&outcome.value, self.typed.items()) {
            (Value::List(ours), Ok(theirs))
                if outcome.numbering() == Numbering::List && ours.len() == theirs.len() =>
            {
                let scores = |our: &Value| {
                    theirs.iter().map(|their| data.written_as(our, their).into()).collect()
                };
                let partners = best_pairing(&ours.iter().map(scores).collect::<Vec<_>>());
                Value::List(partners.into_iter().map(|partner| theirs[partner].clone()).collect())
            }
            (value, _) if self.is_squared && !data.written_as(value, &self.typed) => {
                self.typed.map_numbers(&|number| number.clone().abs().sqrt())
            }
            _ => self.typed.clone(),
        };
        outcome.entries(&typed)
    }
}
