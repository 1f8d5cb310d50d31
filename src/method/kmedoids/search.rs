//! BUILD, and the three ways to improve the medoids.

use super::{COST_SQUARED, SWAP, TRY, kernel, medoids_address};
use crate::data::{Partition, Value};
use crate::fault::Result;
use crate::method::WORKSHEET_LIMIT;
use crate::method::centered::{SCORE, cluster_address, distance_address};
use crate::method::measures::medoid::compared_total;
use crate::metric::{Slack, Space};
use crate::number::{Number, Scalar};
use crate::trace::{Address, Chooser, LAST, Prefer, Tie, fingerprint, stage};
use itertools::Itertools;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    Pam,
    Within,
    Alternate,
    /// The question names the only swap to try.
    OneSwap(Swap),
}

impl Variant {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pam => "PAM",
            Self::Within => "within clusters",
            Self::Alternate => "alternating",
            Self::OneSwap(_) => "one swap",
        }
    }

    /// Whether the next medoids depend on which cluster each point is in.
    pub fn reads_the_clusters(self) -> bool {
        matches!(self, Self::Within | Self::Alternate)
    }
}

#[derive(Clone)]
pub struct Stand {
    pub medoids: Vec<usize>,
    pub partition: Arc<Partition>,
    /// Under `Within`, the cluster whose turn is next.
    pub turn: usize,
    /// A student's wrong cost for the swap that led here, which they carry on with.
    pub promised: Option<Number>,
    /// Points that are equally near two medoids, where the search does not depend on which they join.
    pub ties: Vec<Tie>,
}

/// A medoid's slot, and the point that might replace it.
pub type Swap = (usize, usize);

pub fn distance_to<T: Scalar>(
    space: &Space,
    round: usize,
    point: usize,
    slot: usize,
    medoid: usize,
) -> T {
    space.hand.number(distance_address(round, point, slot), space.distance(point, medoid))
}

pub fn charge<T: Scalar>(space: &Space, distance: T) -> T {
    if space.hand.uses(&COST_SQUARED) { distance.square() } else { distance }
}

/// What a point pays under these medoids.
pub fn share<T: Scalar>(space: &Space, point: usize, medoids: &[usize]) -> T {
    charge(
        space,
        T::least(medoids.iter().map(|medoid| space.distance::<T>(point, *medoid))).result(),
    )
}

pub fn total<T: Scalar>(space: &Space, medoids: &[usize]) -> T {
    T::total((0..space.len()).map(|point| share(space, point, medoids)))
}

impl Stand {
    pub fn cost<T: Scalar>(&self, space: &Space, round: usize) -> T {
        let paid = |(point, slot): (usize, &usize)| {
            charge(space, distance_to::<T>(space, round, point, *slot, self.medoids[*slot]))
        };
        let total = || T::total(self.partition.of.iter().enumerate().map(paid));
        space
            .hand
            .number(Address::new(round, SCORE, 0), self.promised.as_ref().map_or_else(total, T::of))
    }

    pub fn swapped(&self, (slot, point): Swap) -> Vec<usize> {
        let mut medoids = self.medoids.clone();
        medoids[slot] = point;
        medoids
    }

    /// The swaps of the next round, in the order tried.
    pub fn swaps(&self, variant: Variant) -> Vec<Swap> {
        let k = self.medoids.len();
        let slots =
            (0..k).map(
                |offset| if variant == Variant::Within { (self.turn + offset) % k } else { offset },
            );
        let allowed = |swap @ (slot, point): &Swap| match variant {
            Variant::Pam => true,
            Variant::Within | Variant::Alternate => self.partition.of[*point] == *slot,
            Variant::OneSwap(named) => named == *swap,
        };
        let swaps = itertools::iproduct!(slots, 0..self.partition.of.len());
        swaps.filter(|(_, point)| !self.medoids.contains(point)).filter(allowed).collect()
    }

    /// `step` is the swap's position among those tried, or `LAST`.
    pub fn swap_address(&self, round: usize, step: usize, (slot, point): Swap) -> Address {
        Address::new(round, TRY, step).about(fingerprint((self.medoids[slot], point)))
    }

    pub fn swap_cost<T: Scalar>(&self, space: &Space, round: usize, step: usize, swap: Swap) -> T {
        space.hand.number(self.swap_address(round, step, swap), total(space, &self.swapped(swap)))
    }
}

pub struct Search<'a> {
    pub space: &'a Space,
    pub variant: Variant,
    pub chooser: Chooser<'a>,
}

impl Search<'_> {
    /// The error of a whole cost in floats.
    fn slack(&self) -> Slack {
        let space = self.space;
        (0..space.len()).map(|point| space.slack(point)).reduce(Slack::added).unwrap_or_default()
    }

    /// Whether floats first pick out the candidates that may be best, which saves working out all the rest exactly.
    fn screens(&self, round: usize) -> bool {
        !self.space.is_exact()
            || (self.space.len() > WORKSHEET_LIMIT
                && self.space.hand.leaves_alone(round, TRY..SWAP))
    }

    /// The candidates whose estimates tie for the least, with their costs: exact ones, if the data are.
    fn shortlist<C: Copy>(
        &self,
        estimates: Vec<(C, f64)>,
        medoids: impl Fn(C) -> Vec<usize>,
    ) -> Vec<(C, Number)> {
        let slack = self.slack();
        let ceiling = slack.ceiling(f64::least(estimates.iter().map(|(_, estimate)| *estimate)));
        let cost = |(candidate, estimate): (C, f64)| match self.space.is_exact() {
            true => (candidate, total(self.space, &medoids(candidate))),
            false => (candidate, slack.number(&estimate)),
        };
        estimates.into_iter().filter(|(_, estimate)| *estimate <= ceiling).map(cost).collect()
    }

    /// Adds, one at a time, the point that leaves the least cost.
    pub fn build(&mut self, k: usize) -> Result<Vec<usize>> {
        let (space, mut medoids) = (self.space, vec![]);
        while medoids.len() < k {
            space.hand.watch.tick(medoids.len(), k)?;
            let candidates = (0..space.len()).filter(|point| !medoids.contains(point));
            let with = |new: usize| [&medoids[..], &[new]].concat();
            let costs = if self.screens(0) {
                let estimates = kernel::build_costs(space, &medoids);
                self.shortlist(candidates.map(|new| (new, estimates[new])).collect(), with)
            } else {
                candidates.map(|new| (new, total(space, &with(new)))).collect()
            };
            let at = Address::new(0, stage::START, medoids.len());
            let Some(new) = self
                .chooser
                .best(at, Prefer::Least, costs.into_iter(), |point| Value::Point(*point))
            else {
                break;
            };
            medoids.push(new);
        }
        Ok(medoids)
    }

    /// The student's medoids for a round, in the slots of those they keep from `before`.
    pub fn entered(&self, round: usize, before: &[usize]) -> Option<Vec<usize>> {
        let theirs = self.space.hand.set(medoids_address(round), &self.space.data)?;
        let mut new = theirs.iter().filter(|medoid| !before.contains(medoid));
        let slots = before
            .iter()
            .map(|old| if theirs.contains(old) { Some(*old) } else { new.next().copied() });
        slots.collect::<Option<_>>().filter(|_| theirs.len() == before.len())
    }

    /// Assigns every point. A medoid belongs to its own cluster, even if another lies in the same place.
    pub fn stand<T: Scalar>(&mut self, round: usize, medoids: Vec<usize>, turn: usize) -> Stand {
        let (space, mut chooser) = (self.space, self.space.chooser());
        let mut cluster = |point: usize| {
            let slack = space.slack(point);
            let distance = |slot: usize| {
                slack.number(&distance_to::<T>(space, round, point, slot, medoids[slot]))
            };
            let options = (0..medoids.len()).map(|slot| (slot, distance(slot)));
            let nearest = || {
                chooser.best(cluster_address(round, point), Prefer::Least, options, |slot| {
                    Value::count(slot + 1)
                })
            };
            medoids.iter().position(|medoid| *medoid == point).or_else(nearest).unwrap_or(0)
        };
        let partition =
            Partition { of: (0..space.len()).map(&mut cluster).collect(), count: medoids.len() };
        if self.variant.reads_the_clusters() {
            self.chooser.ties.append(&mut chooser.ties);
        }
        Stand { medoids, partition: Arc::new(partition), turn, promised: None, ties: chooser.ties }
    }

    /// Every stand, and whether the search ended because nothing was better.
    pub fn improve<T: Scalar>(
        &mut self,
        medoids: Vec<usize>,
        most: usize,
    ) -> Result<(Vec<Stand>, bool)> {
        let hand = &self.space.hand;
        let medoids = self.entered(0, &medoids).unwrap_or(medoids);
        let mut stands = vec![self.stand::<T>(0, medoids, 0)];
        for round in hand.rounds(most) {
            hand.watch.tick(round, 0)?;
            let stand = &stands[round - 1];
            let medoids = match self.variant {
                _ if let Some(medoids) = self.entered(round, &stand.medoids) => medoids,
                Variant::Alternate => self.alternate(round, stand),
                _ => self
                    .best_swap::<T>(round, stand)
                    .map_or_else(|| stand.medoids.clone(), |swap| stand.swapped(swap)),
            };
            let changed = (0..medoids.len()).find(|slot| medoids[*slot] != stand.medoids[*slot]);
            if changed.is_none() && hand.may_stop_after(round) {
                return Ok((stands, true));
            }
            let turn = changed.map_or(stand.turn, |slot| (slot + 1) % medoids.len());
            let swap = changed
                .map(|slot| (slot, medoids[slot]))
                .filter(|swap| stand.swapped(*swap) == medoids);
            let promised = swap.and_then(|swap| self.miscounted::<T>(round, stand, swap));
            stands.push(Stand { promised, ..self.stand::<T>(round, medoids, turn) });
        }
        Ok((stands, false))
    }

    /// The cost written for a swap, if it is not the true one.
    fn miscounted<T: Scalar>(&self, round: usize, stand: &Stand, swap: Swap) -> Option<Number> {
        let written = stand
            .swap_cost::<T>(self.space, round, step_of(stand, self.variant, swap), swap)
            .number();
        (!total::<T>(self.space, &stand.swapped(swap)).number().may_be_written(&written))
            .then_some(written)
    }

    fn best_swap<T: Scalar>(&mut self, round: usize, stand: &Stand) -> Option<Swap> {
        let space = self.space;
        let current = self.slack().number(&stand.cost::<T>(space, round - 1));
        let estimate = self.screens(round).then(|| kernel::swap_costs(space, stand));
        let swaps = stand.swaps(self.variant).into_iter().enumerate();
        // Within clusters, each has its turn until one gains. Otherwise all the swaps compete at once.
        let turns =
            swaps.chunk_by(|(_, (slot, _))| (self.variant == Variant::Within).then_some(*slot));
        let mut gains = turns.into_iter().map(|(_, swaps)| {
            let mut costs = match &estimate {
                Some(estimate) => self
                    .shortlist(swaps.map(|(_, swap)| (swap, estimate(swap))).collect(), |swap| {
                        stand.swapped(swap)
                    }),
                None => swaps
                    .map(|(step, swap)| (swap, stand.swap_cost(space, round, step, swap)))
                    .collect(),
            };
            costs.retain(|(_, cost)| *cost < current);
            costs
        });
        let better = gains.find(|better| !better.is_empty())?;
        let medoids = |swap: &Swap| Value::group(&stand.swapped(*swap));
        self.chooser.best(medoids_address(round), Prefer::Least, better.into_iter(), medoids)
    }

    /// Each cluster's own medoid, with memberships frozen. A medoid gives way only to a strictly better member.
    fn alternate(&mut self, round: usize, stand: &Stand) -> Vec<usize> {
        let medoid = |(slot, members): (usize, &Vec<usize>)| {
            let current = compared_total(self.space, stand.medoids[slot], members);
            let totals = members
                .iter()
                .map(|member| (*member, compared_total(self.space, *member, members)));
            let better = totals.filter(|(_, total)| *total < current).collect_vec();
            self.chooser
                .best(Address::new(round, TRY, slot), Prefer::Least, better.into_iter(), |point| {
                    Value::Point(*point)
                })
                .unwrap_or(stand.medoids[slot])
        };
        stand.partition.groups().iter().enumerate().map(medoid).collect()
    }
}

/// A swap's position among those that a round tries.
pub fn step_of(stand: &Stand, variant: Variant, swap: Swap) -> usize {
    stand
        .swaps(variant)
        .iter()
        .position(|own| *own == swap)
        .filter(|_| variant != Variant::Alternate)
        .unwrap_or(LAST)
}
