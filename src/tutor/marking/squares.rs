//! Tables of distances that a student keeps squared, which is right working where they are only compared.

use super::line::{Claim, squared};
use super::runs::Runs;
use crate::metric::Metric;
use crate::query::Outcome;
use std::collections::HashMap;

const REMARK: &str = "Your distance table holds squares. That is right working: squares pick the same nearest center.";

/// For each table met, by its round, whether it is squared.
#[derive(Default)]
pub(super) struct SquaredTables(HashMap<usize, bool>);

impl SquaredTables {
    /// The table that a cell is in, if it is one that may be squared.
    pub fn table_of(outcome: &Outcome) -> Option<usize> {
        let read = outcome.call().filter(|read| read.function.only_compared)?;
        (read.trace.space.metric == Metric::Euclidean).then(|| outcome.address().place.round)
    }

    /// How many more of a table's cells are right as squares than as they stand. `cells` starts with its first.
    pub fn lean(table: usize, cells: impl Iterator<Item = (Claim, Outcome)>, runs: &Runs) -> i32 {
        let holds = |claim: &Claim| claim.holds(&runs.student) || claim.holds(&runs.truth);
        let lean = |(claim, _): (Claim, Outcome)| match holds(&claim) {
            // 0 and 1 are their own squares.
            true if claim.typed == squared(&claim.typed) => 0,
            true => -1,
            false => holds(&Claim { is_squared: true, ..claim }).into(),
        };
        let of_round = cells.take_while(|(_, outcome)| outcome.address().place.round == table);
        of_round.filter(|(_, outcome)| Self::table_of(outcome).is_some()).map(lean).sum()
    }

    /// With no lean either way, a table is like those before it.
    pub fn decide(&mut self, table: usize, lean: i32) {
        self.0.insert(table, lean > 0 || (lean == 0 && self.has_any()));
    }

    pub fn has_met(&self, table: usize) -> bool {
        self.0.contains_key(&table)
    }

    pub fn is_squared(&self, table: usize) -> bool {
        self.0.get(&table) == Some(&true)
    }

    pub fn remark(&self) -> Option<String> {
        self.has_any().then(|| REMARK.into())
    }

    fn has_any(&self) -> bool {
        self.0.values().any(|is_squared| *is_squared)
    }
}
