//! The iterations themselves, in any number type.

use super::mistakes::*;
use crate::data::{Partition, Value};
use crate::fault::{Result, refuse};
use crate::method::centered::{center_address, cluster_address, distance_address};
use crate::method::measures::partition::in_number_type;
use crate::metric::{Metric, Slack, Space};
use crate::number::{Number, Scalar};
use crate::trace::{Chooser, Prefer, fingerprint};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Update {
    Mean,
    Median,
    /// After every point, each center is the mean of the points now in its cluster.
    Online,
}

#[derive(Clone, Copy)]
pub struct Plan {
    pub update: Update,
    /// Whether a tied point stays in its cluster, rather than taking the first center.
    pub stay: bool,
    pub most: usize,
}

#[derive(Clone, Default)]
pub struct Round {
    pub centers: Vec<Vec<Number>>,
    /// Left out where it would be large and follows from the centers before.
    pub partition: Option<Arc<Partition>>,
    /// Under online updates, the centers that each point met.
    pub met: Vec<Vec<Vec<Number>>>,
}

impl Round {
    pub fn at(centers: Vec<Vec<Number>>) -> Self {
        Self { centers, ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// In this iteration no center moved.
    Converged(usize),
    /// The centers are as they were after this earlier iteration.
    Cycle(usize),
    Limit,
}

impl Plan {
    pub fn start_from(&self, space: &Space, partition: Partition) -> Result<Round> {
        let groups = partition.groups();
        if groups.iter().any(Vec::is_empty) {
            refuse!("a starting cluster is empty, so it has no mean"; "put a point in it, or give `centers`");
        }
        let center = |(cluster, members): (usize, &Vec<usize>)| {
            let place = in_number_type!(space, T => {
                T::numbers(&self.center::<T>(space, members, &space.mean(members), groups.len()))
            });
            space.hand.coordinates(center_address(0, cluster), place)
        };
        Ok(Round {
            partition: Some(Arc::new(partition)),
            ..Round::at(groups.iter().enumerate().map(center).collect())
        })
    }

    /// Where a cluster's center moves. An empty cluster keeps its center.
    pub fn center<T: Scalar>(
        &self,
        space: &Space,
        members: &[usize],
        old: &[T],
        k: usize,
    ) -> Vec<T> {
        let (Some(points), false, hand) = (space.vectors(), members.is_empty(), &space.hand) else {
            return old.to_vec();
        };
        let median_rule = if space.metric == Metric::Manhattan {
            &MEDIAN_UNDER_MANHATTAN
        } else {
            &MEDIAN_UPDATE
        };
        // Online updates have no one old center to mix in.
        let mixes = |rule| hand.uses(rule) && self.update != Update::Online;
        let coordinate = |(axis, old): (usize, &T)| {
            let values = members.iter().map(|member| points.at::<T>(*member, axis));
            match () {
                () if self.update == Update::Median || hand.uses(median_rule) => {
                    median(values.collect())
                }
                () if mixes(&OLD_CENTER_IN_MEAN) => T::mean(values.chain([old.clone()])),
                () if mixes(&MIDPOINT_UPDATE) => T::mean([old.clone(), T::mean(values).result()]),
                () if hand.uses(&DIVIDE_BY_N) => {
                    T::total(values).subtotal() / T::count(space.len())
                }
                () if hand.uses(&DIVIDE_BY_K) => T::total(values).subtotal() / T::count(k),
                () => T::mean(values),
            }
        };
        old.iter().enumerate().map(coordinate).collect()
    }

    pub fn iterate<T: Scalar>(
        &self,
        space: &Space,
        start: Round,
        chooser: &mut Chooser,
    ) -> Result<(Vec<Round>, Ending)> {
        let (hand, k) = (&space.hand, start.centers.len());
        let mut centers: Vec<Vec<T>> = start.centers.iter().map(|center| T::all(center)).collect();
        let mut computed = centers.clone();
        let mut clusters: Vec<Option<usize>> = (0..space.len())
            .map(|point| start.partition.as_ref().map(|partition| partition.of[point]))
            .collect();
        let mut seen = HashMap::from([(fingerprint(&start.centers), 0)]);
        let (mut rounds, mut still_since) = (vec![start], None);
        for round in hand.rounds(self.most) {
            hand.watch.tick(round, 0)?;
            let old = centers.clone();
            let met = self.assign(space, round, &mut centers, &mut clusters, chooser)?;
            let partition =
                Partition { of: clusters.iter().flatten().copied().collect(), count: k };
            let mut still = true;
            for (cluster, members) in partition.groups().iter().enumerate() {
                let (at, place) = (
                    center_address(round, cluster),
                    self.center(space, members, &centers[cluster], k),
                );
                centers[cluster] = hand.coordinates(at, place.clone());
                // The same mean written to other digits has not moved.
                let repeats = place == computed[cluster]
                    && is_written_as(&place, &old[cluster])
                    && is_written_as(&place, &centers[cluster]);
                still &= repeats || centers[cluster] == old[cluster];
                computed[cluster] = place;
            }
            // Under these mistakes the centers creep for ever. A student stops when the clusters stay the same.
            let creeps = hand.uses(&OLD_CENTER_IN_MEAN) || hand.uses(&MIDPOINT_UPDATE);
            still |=
                creeps && round > 1 && rounds[round - 1].partition.as_deref() == Some(&partition);
            let stored = (T::TRACED || self.stay || self.update == Update::Online)
                .then(|| Arc::new(partition));
            rounds.push(Round {
                centers: centers.iter().map(|center| T::numbers(center)).collect(),
                partition: stored,
                met,
            });
            still_since = if still { still_since.or(Some(round)) } else { None };
            let earlier = seen.insert(fingerprint(&rounds[round].centers), round);
            match (still_since, earlier) {
                _ if !hand.may_stop_after(round) => {}
                (Some(first), _) => return Ok((rounds, Ending::Converged(first))),
                (None, Some(earlier)) if hand.may_stop_after(earlier) => {
                    return Ok((rounds, Ending::Cycle(earlier)));
                }
                _ => {}
            }
        }
        Ok((rounds, Ending::Limit))
    }

    /// One pass over the points. Returns the centers that each met, if they move on the way.
    fn assign<T: Scalar>(
        &self,
        space: &Space,
        round: usize,
        centers: &mut [Vec<T>],
        clusters: &mut [Option<usize>],
        chooser: &mut Chooser,
    ) -> Result<Vec<Vec<Vec<Number>>>> {
        let (k, online) = (centers.len(), self.update == Update::Online);
        centers.iter().try_for_each(|center| {
            space.check_row(&center.iter().map(T::float).collect::<Vec<_>>(), || "a center".into())
        })?;
        let (mut met, mut distances) = (vec![], vec![]);
        for point in 0..space.len() {
            let before = clusters[point];
            let slack = if T::TRACED { Slack::default() } else { space.slack_to_a_mean(point) };
            distances.clear();
            distances.extend(centers.iter().enumerate().map(|(center, place)| {
                let at = distance_address(round, point, center).part(online.into());
                slack.number(&space.hand.number(at, space.distance_to_place(point, place)))
            }));
            let favored = before.filter(|_| self.stay);
            let order =
                favored.into_iter().chain((0..k).filter(move |center| Some(*center) != favored));
            let options = order.map(|center| (center, &distances[center]));
            clusters[point] =
                chooser.best(cluster_address(round, point), Prefer::Least, options, |center| {
                    Value::count(center + 1)
                });
            if online {
                met.push(centers.iter().map(|center| T::numbers(center)).collect());
                for cluster in [before, clusters[point]]
                    .into_iter()
                    .flatten()
                    .filter(|_| before != clusters[point])
                {
                    let members: Vec<usize> = (0..space.len())
                        .filter(|other| clusters[*other] == Some(cluster))
                        .collect();
                    centers[cluster] = self.center(space, &members, &centers[cluster], k);
                }
            }
        }
        Ok(met)
    }
}

fn is_written_as<T: Scalar>(place: &[T], written: &[T]) -> bool {
    place.iter().zip(written).all(|(own, written)| own.number().may_be_written(&written.number()))
}

fn median<T: Scalar>(mut values: Vec<T>) -> T {
    values.sort_by(|a, b| a.float().total_cmp(&b.float()));
    let middle = values.len() / 2;
    if values.len() % 2 == 1 {
        values.swap_remove(middle)
    } else {
        T::mean(values.drain(middle - 1..=middle))
    }
}

/// The first of the centers that are nearest to a point, in floats.
pub fn nearest_of(space: &Space, centers: &[Vec<f64>], point: usize) -> usize {
    let slack = space.slack_to_a_mean(point);
    let distances = centers
        .iter()
        .map(|center| slack.number(&space.distance_to_place(point, center)))
        .enumerate();
    distances
        .reduce(|best, other| if other.1 < best.1 { other } else { best })
        .map_or(0, |(center, _)| center)
}

/// For float runs, which store no assignments.
pub fn nearest(space: &Space, centers: &[Vec<Number>], point: usize) -> usize {
    nearest_of(space, &centers.iter().map(|center| f64::all(center)).collect::<Vec<_>>(), point)
}

pub fn assign_all(space: &Space, centers: &[Vec<Number>]) -> Partition {
    let centers: Vec<Vec<f64>> = centers.iter().map(|center| f64::all(center)).collect();
    Partition {
        of: (0..space.len())
            .into_par_iter()
            .map(|point| nearest_of(space, &centers, point))
            .collect(),
        count: centers.len(),
    }
}
