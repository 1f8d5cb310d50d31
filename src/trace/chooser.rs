//! Making a run's choices, and keeping the ties among them.

use super::{Address, Hand};
use crate::data::{Data, Value};
use std::cmp::Ordering;

/// A tie lists at most this many options divided by the number of points, since one option may name them all.
const OPTION_ROOM: usize = 4_000;
/// Comparing this many scores is one unit of work, and listing one option is this many.
const WORK_RATIO: usize = 6;

/// A choice among equals.
#[derive(Clone, Debug)]
pub struct Tie {
    pub address: Address,
    pub options: Vec<Value>,
    pub taken: usize,
    /// False when there were too many options to list.
    pub complete: bool,
    pub reordering: Option<Reordering>,
}

/// Says that most options of a tie only do the same things in another order, so that they need not be followed.
#[derive(Clone, Debug)]
pub struct Reordering {
    /// By the end of this round, every order has caught up with the others.
    pub last_round: usize,
    /// The options that may build another tree.
    pub rivals: Vec<usize>,
    /// Whether even those lead to the same heights, and to the same clusters from `last_round` on.
    pub keeps_heights: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Prefer {
    Least,
    Most,
}

/// Makes a run's choices through its hand, and keeps the ties it meets.
pub struct Chooser<'a> {
    hand: &'a Hand,
    data: &'a Data,
    /// Float runs take the first best option and record nothing.
    exact: bool,
    pub ties: Vec<Tie>,
}

impl<'a> Chooser<'a> {
    pub fn new(hand: &'a Hand, data: &'a Data, exact: bool) -> Self {
        Self { hand, data, exact, ties: vec![] }
    }

    /// The first option with the best score, unless the hand says otherwise. `write` gives an option
    /// as a student would. `None` only when there are no options.
    #[inline]
    pub fn best<C: Clone, S: PartialOrd>(
        &mut self,
        at: Address,
        prefer: Prefer,
        options: impl Iterator<Item = (C, S)> + Clone,
        write: impl Fn(&C) -> Value,
    ) -> Option<C> {
        self.best_noting(at, prefer, options, write, |_| None)
    }

    /// As `best`. At a tie, `reordering` is shown all the tied options and may say how few of them matter.
    #[inline]
    pub fn best_noting<C: Clone, S: PartialOrd>(
        &mut self,
        at: Address,
        prefer: Prefer,
        mut options: impl Iterator<Item = (C, S)> + Clone,
        write: impl Fn(&C) -> Value,
        reordering: impl FnOnce(&[C]) -> Option<Reordering>,
    ) -> Option<C> {
        if let Some(entry) = self.hand.entry(at).filter(|_| self.exact)
            && let Some((entered, _)) =
                options.clone().find(|(option, _)| self.is_written(&write(option), entry))
        {
            return Some(entered);
        }
        let better = if prefer == Prefer::Least { Ordering::Less } else { Ordering::Greater };
        let (mut first, mut best) = options.next()?;
        let mut equals = vec![];
        let mut compared = 0;
        options.for_each(|(option, score)| {
            compared += 1;
            match score.partial_cmp(&best) {
                Some(order) if order == better => {
                    (first, best) = (option, score);
                    equals.clear();
                }
                Some(Ordering::Equal) if self.exact => equals.push(option),
                _ => {}
            }
        });
        if self.exact {
            self.hand.watch.spend(compared / WORK_RATIO);
        }
        if equals.is_empty() {
            return Some(first);
        }
        equals.insert(0, first);
        let is_picked =
            |pick: &Value| equals.iter().position(|option| self.is_written(&write(option), pick));
        let taken = self.hand.pick(at).and_then(is_picked).unwrap_or(0);
        let listed: Vec<Value> = equals
            .iter()
            .take((OPTION_ROOM / self.data.len().max(1)).max(taken + 1))
            .map(&write)
            .collect();
        self.hand.watch.spend(listed.len() * WORK_RATIO);
        self.ties.push(Tie {
            address: self.hand.resolve(at),
            complete: listed.len() == equals.len(),
            options: listed,
            taken,
            reordering: reordering(&equals),
        });
        Some(equals.swap_remove(taken))
    }

    fn is_written(&self, option: &Value, written: &Value) -> bool {
        self.hand.watch.spend(WORK_RATIO);
        self.data.same(option, written)
    }
}
