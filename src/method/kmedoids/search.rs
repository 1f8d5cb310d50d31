//! BUILD, and the three ways to improve the medoids.

use super::{COST_SQUARED, TRY, kernel, medoids_address};
use crate::data::{Partition, Value};
use crate::fault::Result;
use crate::method::centered::{SCORE, cluster_address, distance_address};
use crate::method::measures::medoid::total_distance;
use crate::metric::Space;
use crate::number::{Number, Scalar};
use crate::trace::{Address, Chooser, LAST, Prefer, fingerprint, stage};
use itertools::Itertools;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    Pam,
    Within,
    Alternate,
}

impl Variant {
    pub fn name(self) -> &'static str {
        ["PAM", "within clusters", "alternating"][self as usize]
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
}

/// A medoid's slot, and the point that might replace it.
pub type Swap = (usize, usize);

pub fn distance_to<T: Scalar>(space: &Space, round: usize, point: usize, slot: usize, medoid: usize) -> T {
    space.hand.number(distance_address(round, point, slot), space.distance(point, medoid))
}

fn charge<T: Scalar>(space: &Space, distance: T) -> T {
    if space.hand.uses(&COST_SQUARED) { distance.square() } else { distance }
}

/// What a point pays under these medoids.
pub fn share<T: Scalar>(space: &Space, point: usize, medoids: &[usize]) -> T {
    charge(space, T::least(medoids.iter().map(|medoid| space.distance::<T>(point, *medoid))).result())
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
        space.hand.number(Address::new(round, SCORE, 0), self.promised.as_ref().map_or_else(total, T::of))
    }

    pub fn swapped(&self, (slot, point): Swap) -> Vec<usize> {
        let mut medoids = self.medoids.clone();
        medoids[slot] = point;
        medoids
    }

    /// The swaps of the next round, in the order tried.
    pub fn swaps(&self, variant: Variant) -> Vec<Swap> {
        let k = self.medoids.len();
        let slots = (0..k).map(|offset| if variant == Variant::Within { (self.turn + offset) % k } else { offset });
        let allowed = |(slot, point): &Swap| {
            !self.medoids.contains(point) && (variant == Variant::Pam || self.partition.of[*point] == *slot)
        };
        itertools::iproduct!(slots, 0..self.partition.of.len()).filter(allowed).collect()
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
    /// Adds, one at a time, the point that leaves the least cost.
    pub fn build(&mut self, k: usize) -> Result<Vec<usize>> {
        let (space, mut medoids) = (self.space, vec![]);
        let mut nearest: Vec<Option<Number>> = vec![None; space.len()];
        while medoids.len() < k {
            space.hand.watch.tick(medoids.len(), k)?;
            let paid = |point: usize, new: usize| {
                Number::least(nearest[point].clone().into_iter().chain([share(space, point, &[new])]))
            };
            let costs: Vec<Number> = match space.is_exact() {
                true => {
                    (0..space.len()).map(|new| Number::total((0..space.len()).map(|point| paid(point, new)))).collect()
                }
                false => f64::numbers(&kernel::build_costs(space, &nearest)),
            };
            let options = costs.iter().enumerate().filter(|(point, _)| !medoids.contains(point));
            let Some(new) =
                self.chooser.best(Address::new(0, stage::START, medoids.len()), Prefer::Least, options, |point| {
                    Value::Point(*point)
                })
            else {
                break;
            };
            nearest = (0..space.len()).map(|point| Some(paid(point, new))).collect();
            medoids.push(new);
        }
        Ok(medoids)
    }

    /// The student's medoids for a round, in the slots of those they keep from `before`.
    pub fn entered(&self, round: usize, before: &[usize]) -> Option<Vec<usize>> {
        let entry = Value::Set(self.space.hand.entry(medoids_address(round))?.items().ok()?);
        let theirs = self.space.data.group(&entry).ok().filter(|theirs| theirs.len() == before.len())?;
        let mut new = theirs.iter().filter(|medoid| !before.contains(medoid));
        before.iter().map(|old| if theirs.contains(old) { Some(*old) } else { new.next().copied() }).collect()
    }

    /// Assigns every point. A medoid belongs to its own cluster, even if another lies in the same place.
    pub fn stand<T: Scalar>(&mut self, round: usize, medoids: Vec<usize>, turn: usize) -> Stand {
        let space = self.space;
        let mut cluster = |point: usize| {
            let options = medoids
                .iter()
                .enumerate()
                .map(|(slot, medoid)| (slot, distance_to::<T>(space, round, point, slot, *medoid)));
            let nearest = || {
                self.chooser.best(cluster_address(round, point), Prefer::Least, options, |slot| Value::count(slot + 1))
            };
            medoids.iter().position(|medoid| *medoid == point).or_else(nearest).unwrap_or(0)
        };
        let partition = Partition { of: (0..space.len()).map(&mut cluster).collect(), count: medoids.len() };
        Stand { medoids, partition: Arc::new(partition), turn, promised: None }
    }

    /// Every stand, and whether the search ended because nothing was better.
    pub fn improve<T: Scalar>(&mut self, medoids: Vec<usize>, most: usize) -> Result<(Vec<Stand>, bool)> {
        let medoids = self.entered(0, &medoids).unwrap_or(medoids);
        let mut stands = vec![self.stand::<T>(0, medoids, 0)];
        for round in 1..=most {
            self.space.hand.watch.tick(round, 0)?;
            let stand = &stands[round - 1];
            let medoids = match self.variant {
                _ if let Some(medoids) = self.entered(round, &stand.medoids) => medoids,
                Variant::Alternate => self.alternate::<T>(round, stand),
                _ => {
                    self.best_swap::<T>(round, stand).map_or_else(|| stand.medoids.clone(), |swap| stand.swapped(swap))
                }
            };
            let changed = (0..medoids.len()).find(|slot| medoids[*slot] != stand.medoids[*slot]);
            if changed.is_none() && round >= self.space.hand.last_round() {
                return Ok((stands, true));
            }
            let turn = changed.map_or(stand.turn, |slot| (slot + 1) % medoids.len());
            let swap = changed
                .map(|slot| (slot, medoids[slot]))
                .filter(|swap| self.space.hand.writes() && stand.swapped(*swap) == medoids);
            let entered =
                swap.map(|swap| stand.swap_cost::<Number>(self.space, round, step_of(stand, self.variant, swap), swap));
            let promised = entered.filter(|entered| !total::<Number>(self.space, &medoids).may_be_written(entered));
            stands.push(Stand { promised, ..self.stand::<T>(round, medoids, turn) });
        }
        Ok((stands, false))
    }

    fn best_swap<T: Scalar>(&mut self, round: usize, stand: &Stand) -> Option<Swap> {
        let space = self.space;
        if !T::TRACED {
            return kernel::best_swap(space, stand, self.variant);
        }
        let (current, swaps) = (stand.cost::<T>(space, round - 1), stand.swaps(self.variant));
        // A swap leaves each point its nearest other medoid, or the new one.
        let without = |slot: usize| [&stand.medoids[..slot], &stand.medoids[slot + 1..]].concat();
        let others = |rest: Vec<usize>| {
            (0..space.len()).map(|point| (!rest.is_empty()).then(|| share::<T>(space, point, &rest))).collect_vec()
        };
        let others = (0..stand.medoids.len()).map(without).map(others).collect_vec();
        let cost = |step: usize, swap @ (slot, new): Swap| {
            let paid =
                |point: usize| T::least(others[slot][point].clone().into_iter().chain([share(space, point, &[new])]));
            space.hand.number(stand.swap_address(round, step, swap), T::total((0..space.len()).map(paid)))
        };
        let turns =
            swaps.iter().enumerate().chunk_by(|(_, (slot, _))| (self.variant == Variant::Within).then_some(*slot));
        let mut turns = turns.into_iter().map(|(_, swaps)| {
            swaps.map(|(step, swap)| (*swap, cost(step, *swap))).filter(|(_, cost)| *cost < current).collect_vec()
        });
        let better = turns.find(|better| !better.is_empty())?;
        self.chooser
            .best(medoids_address(round), Prefer::Least, better.into_iter(), |swap| Value::group(&stand.swapped(*swap)))
    }

    /// Each cluster's own medoid, with memberships frozen. A medoid gives way only to a strictly better member.
    fn alternate<T: Scalar>(&mut self, round: usize, stand: &Stand) -> Vec<usize> {
        let medoid = |(slot, members): (usize, &Vec<usize>)| {
            let current = total_distance::<T>(self.space, stand.medoids[slot], members);
            let totals = members.iter().map(|member| (*member, total_distance::<T>(self.space, *member, members)));
            let better = totals.filter(|(_, total)| *total < current).collect_vec();
            self.chooser
                .best(Address::new(round, TRY, slot), Prefer::Least, better.into_iter(), |point| Value::Point(*point))
                .unwrap_or(stand.medoids[slot])
        };
        stand.partition.groups().iter().enumerate().map(medoid).collect()
    }
}

/// A swap's position among those that a round tries.
pub fn step_of(stand: &Stand, variant: Variant, swap: Swap) -> usize {
    stand.swaps(variant).iter().position(|own| *own == swap).filter(|_| variant != Variant::Alternate).unwrap_or(LAST)
}
