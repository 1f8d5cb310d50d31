//! The hand: every value a student would write, and every choice, passes through it.

use super::{Address, END, Place, Rule, Watch, Way, Ways, fingerprint};
use crate::data::{Data, Partition, Value};
use crate::number::{Direction, Number, Precision, Scalar};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What writing one value adds to the watch's count of work.
const WORK_OF_A_VALUE: usize = 4;
const WORK_OF_ROUNDING: usize = 8;

/// The default hand keeps each value and takes the first best option. It holds no state of its own,
/// so a value can be worked out again at any time and come out the same.
#[derive(Clone, Debug, Default)]
pub struct Hand {
    /// Written in place of the engine's value or choice, right or wrong.
    entries: Arc<BTreeMap<Address, Value>>,
    /// Taken only where they are among the tied best.
    picks: Arc<BTreeMap<Address, Value>>,
    rounding: Option<Rounding>,
    /// The values that the rounding leaves whole.
    spared: Vec<Address>,
    rule: Option<&'static Rule>,
    ways: Ways,
    /// No round after this one is wanted.
    last_wanted: Option<usize>,
    is_estimating: bool,
    /// Keeps the addresses of a side run apart: a salt, and the step that an inner run belongs to.
    scope: Option<(u64, Option<Place>)>,
    pub watch: Arc<Watch>,
}

/// How a student shortens the values that they did not enter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounding {
    pub precision: Precision,
    pub direction: Direction,
    pub layers: &'static [Layer],
}

/// How deep inside a calculation a value lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer {
    /// It has a blank of its own, as a center has.
    Cell,
    /// It goes straight into a cell, as one point's squared distance goes into the SSE.
    Term,
    /// It goes into a term, as one axis's square goes into a squared distance.
    Part,
}

/// Making one hand from another.
impl Hand {
    pub fn watched(watch: Arc<Watch>) -> Self {
        Self::default().watched_by(watch)
    }

    pub fn watched_by(self, watch: Arc<Watch>) -> Self {
        Self { watch, ..self }
    }

    pub fn entering(mut self, entries: impl IntoIterator<Item = (Address, Value)>) -> Self {
        Arc::make_mut(&mut self.entries).extend(entries);
        self
    }

    pub fn picking(mut self, picks: impl IntoIterator<Item = (Address, Value)>) -> Self {
        Arc::make_mut(&mut self.picks).extend(picks);
        self
    }

    /// Takes over the tie choices of another hand.
    pub fn on_branch_of(self, other: &Self) -> Self {
        self.picking((*other.picks).clone())
    }

    pub fn rounding(self, rounding: Rounding, spared: Vec<Address>) -> Self {
        Self { rounding: Some(rounding), spared, ..self }
    }

    pub fn following(self, rule: &'static Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    pub fn taking(self, ways: Ways) -> Self {
        Self { ways, ..self }
    }

    /// Lets a method that iterates stop after this round. A rule may read a later one, so it has the whole run.
    pub fn until(self, round: usize) -> Self {
        Self { last_wanted: self.rule.is_none().then_some(round), ..self }
    }

    /// Works in floating point with error bounds, which finds the same ties several times faster.
    pub fn estimating(self) -> Self {
        Self { is_estimating: true, ..self }
    }

    /// The hand for the same problem under other settings.
    pub fn beside(&self, salt: u64) -> Self {
        Self { scope: Some((salt, None)), last_wanted: None, ..self.clone() }
    }

    /// The hand for a run that happens inside one step of this one.
    pub fn inside(&self, step: Address) -> Self {
        let step = self.resolve(step);
        Self {
            scope: Some((fingerprint(step), Some(step.place))),
            last_wanted: None,
            ..self.clone()
        }
    }

    pub fn is_estimating(&self) -> bool {
        self.is_estimating
    }

    pub fn has_the_entries_of(&self, other: &Self) -> bool {
        self.entries == other.entries
    }

    pub fn has_the_picks_of(&self, other: &Self) -> bool {
        self.picks == other.picks
    }
}

/// What a method asks of it.
impl Hand {
    #[inline]
    pub fn uses(&self, rule: &'static Rule) -> bool {
        self.rule.is_some_and(|own| std::ptr::eq(own, rule))
    }

    #[inline]
    pub fn takes(&self, way: &'static Way) -> bool {
        self.ways.contains(&way)
    }

    /// A value with a blank of its own.
    #[inline]
    pub fn number<T: Scalar>(&self, at: Address, value: T) -> T {
        self.number_at(|| at, value)
    }

    /// As `number`, where the address takes work to find.
    #[inline]
    pub fn number_at<T: Scalar>(&self, at: impl FnOnce() -> Address, value: T) -> T {
        if !T::TRACED {
            return value;
        }
        self.watch.spend(WORK_OF_A_VALUE);
        if !self.writes() {
            return value;
        }
        let at = at();
        match self.entry(at) {
            Some(Value::Number(entry)) => T::of(entry),
            _ if self.spared.contains(&at) => value,
            _ => self.shortened(Layer::Cell, value),
        }
    }

    /// A value that has a second blank besides its own, where it is not rounded again.
    pub fn entered_or<T: Scalar>(&self, at: Address, value: T) -> T {
        if let Some(Value::Number(entry)) = self.entry(at) { T::of(entry) } else { value }
    }

    pub fn coordinates<T: Scalar>(&self, at: Address, values: Vec<T>) -> Vec<T> {
        match self.entered_coordinates(at, values.len()) {
            Some(entered) => entered,
            None if self.spared.contains(&at) => values,
            None => values.into_iter().map(|value| self.shortened(Layer::Cell, value)).collect(),
        }
    }

    /// Numbers that the problem gives. They may be miscopied, but nobody rounds them.
    pub fn copied(&self, at: Address, values: Vec<Number>) -> Vec<Number> {
        let values = self.entered_coordinates(at, values.len()).unwrap_or(values);
        if self.is_estimating { values.iter().map(Number::estimated).collect() } else { values }
    }

    /// A value that goes straight into a cell. It has no blank, but may be rounded.
    #[inline]
    pub fn term<T: Scalar>(&self, value: T) -> T {
        self.shortened(Layer::Term, value)
    }

    /// A value that goes into a term.
    #[inline]
    pub fn part<T: Scalar>(&self, value: T) -> T {
        self.shortened(Layer::Part, value)
    }

    /// The points entered for a set, in the order written.
    pub fn set(&self, at: Address, data: &Data) -> Option<Vec<usize>> {
        let entry = self.entry(at)?;
        data.group(&entry.items().map_or_else(|_| entry.clone(), Value::Set)).ok()
    }

    /// The two halves entered for a split.
    pub fn halves(&self, at: Address, data: &Data) -> Option<[Vec<usize>; 2]> {
        let halves: [Vec<usize>; 2] =
            data.disjoint_groups(&self.entry(at)?.items().ok()?).ok()?.try_into().ok()?;
        halves.iter().all(|half| !half.is_empty()).then_some(halves)
    }

    /// A partition with the cluster numbers entered for its points, which follow `first` step by step.
    pub fn partition(&self, first: Address, mut partition: Arc<Partition>) -> Arc<Partition> {
        for point in (0..partition.of.len()).take_while(|_| !self.entries.is_empty()) {
            let entered = self
                .entry(first.step(point))
                .and_then(|entry| entry.index(partition.count, "cluster").ok());
            if let Some(cluster) = entered.filter(|cluster| *cluster != partition.of[point]) {
                Arc::make_mut(&mut partition).of[point] = cluster;
            }
        }
        partition
    }

    /// The rounds of a method that iterates at most `most` times.
    pub fn rounds(&self, most: usize) -> std::ops::RangeInclusive<usize> {
        1..=self.last_wanted.map_or(most, |last| last.max(1).min(most))
    }

    /// Whether a run that has settled may end after this round. It may not if the student went on.
    pub fn may_stop_after(&self, round: usize) -> bool {
        self.scope.is_some()
            || !self.has_entries(Address::new(round + 1, 0, 0)..Address::new(END, 0, 0))
    }

    /// Whether it changes nothing in these stages, so that a faster route through it gives the same result.
    pub fn leaves_alone(&self, round: usize, stages: std::ops::Range<u8>) -> bool {
        let addresses = Address::new(round, stages.start, 0)..Address::new(round, stages.end, 0);
        self.rounding.is_none() && !self.has_entries(addresses)
    }

    /// A stand-in for a value that cannot exist. A slip can lead to one, and the student's run must still go on.
    pub fn stand_in<T>(&self, value: T) -> Option<T> {
        self.writes().then_some(value)
    }
}

impl Hand {
    #[inline]
    fn writes(&self) -> bool {
        !self.entries.is_empty() || self.rounding.is_some()
    }

    fn has_entries(&self, addresses: std::ops::Range<Address>) -> bool {
        self.entries.range(addresses).next().is_some()
    }

    pub(super) fn resolve(&self, address: Address) -> Address {
        match self.scope {
            Some((salt, place)) => Address {
                place: place.unwrap_or(address.place),
                part: 0,
                subject: fingerprint((salt, address)),
            },
            None => address,
        }
    }

    pub(super) fn entry(&self, at: Address) -> Option<&Value> {
        if self.entries.is_empty() { None } else { self.entries.get(&self.resolve(at)) }
    }

    pub(super) fn pick(&self, at: Address) -> Option<&Value> {
        self.picks.get(&self.resolve(at))
    }

    fn entered_coordinates<T: Scalar>(&self, at: Address, count: usize) -> Option<Vec<T>> {
        let entered = self.entry(at).filter(|_| T::TRACED)?.coordinates().ok()?;
        (entered.len() == count).then(|| T::all(&entered))
    }

    #[inline]
    fn shortened<T: Scalar>(&self, layer: Layer, value: T) -> T {
        match self.rounding {
            Some(rounding)
                if T::TRACED && rounding.layers.contains(&layer) && value.float().is_finite() =>
            {
                self.watch.spend(WORK_OF_ROUNDING);
                T::of(&value.number().honestly_shortened(rounding.precision, rounding.direction))
            }
            _ => value,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_goes_on_as_far_as_the_entries_do() {
        let entries = [3, END].map(|round| (Address::new(round, 20, 0), Value::count(1)));
        let hand = Hand::default().entering(entries);
        assert_eq!([2, 3].map(|round| hand.may_stop_after(round)), [false, true]);
        assert_eq!(hand.until(2).rounds(300), 1..=2);
    }

    #[test]
    fn rounding_touches_only_its_layers_and_never_the_given_numbers() {
        let rounding = Rounding {
            precision: Precision::Places(1),
            direction: Direction::CutOff,
            layers: &[Layer::Cell],
        };
        let [kept, spared] = [0, 1].map(|step| Address::new(1, 20, step));
        let hand = Hand::default().rounding(rounding, vec![spared]);
        let value = Number::read("2.75").unwrap();
        assert_eq!(hand.number(kept, value.clone()).text(), "2.7");
        assert_eq!(hand.number(spared, value.clone()), value);
        assert_eq!(hand.term(value.clone()), value);
        assert_eq!(hand.copied(kept, vec![value.clone()]), [value]);
    }
}
