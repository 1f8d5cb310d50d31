//! The hand: every value a student would write, and every choice, passes through it.

use super::{Address, END, Place, Rule, Watch, fingerprint};
use crate::data::{Data, Value};
use crate::number::{Number, Scalar};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A tie lists at most this many options.
const OPTION_LIMIT: usize = 300;

/// The default hand keeps each value and takes the first best option. It holds no state of its own,
/// so a value can be worked out again at any time and come out the same.
#[derive(Clone, Debug, Default)]
pub struct Hand {
    /// Written in place of the engine's value or choice, right or wrong.
    entries: BTreeMap<Address, Value>,
    /// Taken only where they are among the tied best.
    picks: BTreeMap<Address, Value>,
    /// Applies at every address but the spared ones.
    rounding: Option<(Rounding, Vec<Address>)>,
    rule: Option<&'static Rule>,
    /// Keeps the addresses of a side run apart: a salt, and the step that an inner run belongs to.
    scope: Option<(u64, Option<Place>)>,
    pub watch: Arc<Watch>,
}

/// How a student shortens what they write.
#[derive(Clone, Copy, Debug)]
pub struct Rounding {
    pub places: usize,
    /// Whether the terms of a sum are rounded too.
    pub terms: bool,
}

impl Hand {
    pub fn watched(watch: Arc<Watch>) -> Self {
        Self::default().watched_by(watch)
    }

    pub fn watched_by(self, watch: Arc<Watch>) -> Self {
        Self { watch, ..self }
    }

    pub fn entering(mut self, entries: impl IntoIterator<Item = (Address, Value)>) -> Self {
        self.entries.extend(entries);
        self
    }

    pub fn picking(mut self, picks: impl IntoIterator<Item = (Address, Value)>) -> Self {
        self.picks.extend(picks);
        self
    }

    /// Takes over the tie choices of another hand.
    pub fn on_branch_of(self, other: &Self) -> Self {
        self.picking(other.picks.clone())
    }

    pub fn rounding(self, rounding: Rounding, spared: Vec<Address>) -> Self {
        Self { rounding: Some((rounding, spared)), ..self }
    }

    pub fn following(self, rule: &'static Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// The hand for the same problem under other settings.
    pub fn beside(&self, salt: u64) -> Self {
        Self { scope: Some((salt, None)), ..self.clone() }
    }

    /// The hand for a run that happens inside one step of this one.
    pub fn inside(&self, step: Address) -> Self {
        let step = self.resolve(step);
        Self { scope: Some((fingerprint(step), Some(step.place))), ..self.clone() }
    }

    pub fn resolve(&self, address: Address) -> Address {
        match self.scope {
            Some((salt, place)) => {
                Address { place: place.unwrap_or(address.place), part: 0, subject: fingerprint((salt, address)) }
            }
            None => address,
        }
    }

    #[inline]
    pub fn uses(&self, rule: &'static Rule) -> bool {
        self.rule.is_some_and(|own| std::ptr::eq(own, rule))
    }

    pub fn has_the_entries_of(&self, other: &Self) -> bool {
        self.entries == other.entries && self.picks == other.picks
    }

    /// Whether it follows a faulty rule.
    pub fn errs(&self) -> bool {
        self.rule.is_some_and(|rule| !rule.is_convention)
    }

    /// Whether it changes any value.
    #[inline]
    pub fn writes(&self) -> bool {
        !self.entries.is_empty() || self.rounding.is_some()
    }

    /// The last round with an entry: the student's run goes at least that far.
    pub fn last_round(&self) -> usize {
        let rounds = self.entries.keys().map(|address| address.place.round).filter(|round| *round != END);
        rounds.max().filter(|_| self.scope.is_none()).unwrap_or(0)
    }

    pub fn entry(&self, at: Address) -> Option<&Value> {
        if self.entries.is_empty() { None } else { self.entries.get(&self.resolve(at)) }
    }

    fn kept<T: Scalar>(&self, at: Address, value: T) -> T {
        match &self.rounding {
            Some((rounding, spared)) if !spared.contains(&at) && value.float().is_finite() => {
                T::of(&value.number().rounded(rounding.places))
            }
            _ => value,
        }
    }

    /// A term of a sum, which has no blank of its own but may be rounded.
    #[inline]
    pub fn term<T: Scalar>(&self, value: T) -> T {
        match &self.rounding {
            Some((Rounding { places, terms: true }, _)) if T::TRACED => T::of(&value.number().rounded(*places)),
            _ => value,
        }
    }

    #[inline]
    pub fn number<T: Scalar>(&self, at: Address, value: T) -> T {
        if !T::TRACED || !self.writes() {
            return value;
        }
        match self.entry(at) {
            Some(Value::Number(entry)) => T::of(entry),
            _ => self.kept(at, value),
        }
    }

    pub fn coordinates<T: Scalar>(&self, at: Address, values: Vec<T>) -> Vec<T> {
        if !T::TRACED || !self.writes() {
            return values;
        }
        let entry = self.entry(at).and_then(|entry| entry.coordinates().ok());
        match entry.filter(|entry: &Vec<Number>| entry.len() == values.len()) {
            Some(entry) => T::all(&entry),
            None => values.into_iter().map(|value| self.kept(at, value)).collect(),
        }
    }
}

/// A choice among equals.
#[derive(Clone, Debug)]
pub struct Tie {
    pub address: Address,
    pub options: Vec<Value>,
    pub taken: usize,
    /// False when there were too many options to list.
    pub complete: bool,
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
        let better = if prefer == Prefer::Least { Ordering::Less } else { Ordering::Greater };
        if self.exact
            && let Some(entry) = self.hand.entry(at)
            && let Some((option, _)) = options.clone().find(|(option, _)| self.data.same(&write(option), entry))
        {
            return Some(option);
        }
        let mut options = options;
        let (mut first, mut best) = options.next()?;
        let mut equals = vec![];
        for (option, score) in options {
            match score.partial_cmp(&best) {
                Some(order) if order == better => {
                    (first, best) = (option, score);
                    equals.clear();
                }
                Some(Ordering::Equal) if self.exact => equals.push(option),
                _ => {}
            }
        }
        if equals.is_empty() {
            return Some(first);
        }
        equals.insert(0, first);
        Some(self.among(at, equals, write))
    }

    /// Settles a tie between these options, of which there must be one at least.
    pub fn among<C>(&mut self, at: Address, mut tied: Vec<C>, write: impl Fn(&C) -> Value) -> C {
        let address = self.hand.resolve(at);
        let picked = |pick: &Value| tied.iter().position(|option| self.data.same(&write(option), pick));
        let taken = self.hand.picks.get(&address).and_then(picked).unwrap_or(0);
        if self.exact && tied.len() > 1 {
            let options = tied.iter().take(OPTION_LIMIT.max(taken + 1)).map(&write).collect();
            self.ties.push(Tie { address, options, taken, complete: tied.len() <= OPTION_LIMIT });
        }
        tied.swap_remove(taken)
    }
}
