//! DIANA's splits, in any number type.

use super::{CHOOSE, HEIGHT_GAP, MOVE, NO_FOLLOWERS, SEED};
use crate::data::Value;
use crate::fault::Result;
use crate::method::WORKSHEET_LIMIT;
use crate::method::hierarchy::{DECIDE, entered_halves, height_address};
use crate::metric::Space;
use crate::number::{Number, Scalar};
use crate::trace::{
    Address, Chooser, END, LAST, Prefer, Reordering, fingerprint, group_name, stage,
};
use itertools::Itertools;

pub struct Split {
    /// In the order in which they left.
    pub splinter: Vec<usize>,
    /// One of the points that stayed.
    pub stayer: usize,
    pub diameter: Number,
    pub height: Number,
}

struct Cluster<T> {
    members: Vec<usize>,
    diameter: Number,
    /// Each member's total distance to the others.
    totals: Vec<T>,
}

impl<T: Scalar> Cluster<T> {
    fn of(space: &Space, members: Vec<usize>) -> Result<Self> {
        let (mut diameter, mut totals) = (T::count(0), vec![T::count(0); members.len()]);
        for a in 0..members.len() {
            space.hand.watch.check()?;
            for b in 0..a {
                let distance: T = space.distance(members[a], members[b]);
                let term = for_totals(space, &distance);
                (totals[a], totals[b]) =
                    (totals[a].clone() + term.clone(), totals[b].clone() + term);
                diameter = T::most([diameter, distance]);
            }
        }
        Ok(Self { diameter: space.slack(members[0]).number(&diameter), members, totals })
    }
}

/// The totals are only compared. With many points, exact ones would be long sums of roots, and slow.
fn for_totals<T: Scalar>(space: &Space, distance: &T) -> T {
    if T::TRACED && space.len() > WORKSHEET_LIMIT {
        T::of(&distance.number().estimated())
    } else {
        distance.clone()
    }
}

/// The mean distance from a point to the others of a group.
pub fn mean_address(point: usize, group: &[usize]) -> Address {
    let others = group.iter().copied().filter(|other| *other != point).collect_vec();
    Address::new(0, stage::MEASURE, 2).about(fingerprint((point, group_name(&others))))
}

pub fn mean_distance<T: Scalar>(space: &Space, point: usize, group: &[usize]) -> T {
    written(
        space,
        point,
        group,
        T::mean(
            group
                .iter()
                .filter(|other| **other != point)
                .map(|other| space.distance(point, *other)),
        ),
    )
}

fn written<T: Scalar>(space: &Space, point: usize, group: &[usize], mean: T) -> T {
    space.hand.number_at(|| mean_address(point, group), mean)
}

/// What a student takes for the height under `HEIGHT_GAP`.
pub fn mean_gap<T: Scalar>(space: &Space, a: &[usize], b: &[usize]) -> T {
    T::mean(itertools::iproduct!(a, b).map(|(a, b)| space.distance(*a, *b)))
}

pub const fn splinter_address(round: usize) -> Address {
    Address::new(round, MOVE, LAST)
}

pub fn split_all<T: Scalar>(space: &Space, chooser: &mut Chooser) -> Result<Vec<Split>> {
    let (mut clusters, mut splits) =
        (vec![Cluster::<T>::of(space, (0..space.len()).collect())?], vec![]);
    for round in 1..space.len() {
        space.hand.watch.tick(round, space.len())?;
        let groups = clusters.iter().map(|cluster| cluster.members.as_slice());
        let entered = entered_halves(space, Address::new(round, DECIDE, 0), groups);
        let options =
            clusters.iter().enumerate().map(|(index, cluster)| (index, &cluster.diameter));
        let widest = || {
            let members = |index: &usize| Value::group(&clusters[*index].members);
            // Clusters split apart from each other, so their order changes nothing once all are done.
            let reordering = |tied: &[usize]| {
                let splits: usize =
                    tied.iter().map(|index| clusters[*index].members.len() - 1).sum();
                Some(Reordering {
                    last_round: round - 1 + splits,
                    rivals: vec![],
                    keeps_heights: true,
                })
            };
            chooser.best_noting(
                Address::new(round, CHOOSE, 0),
                Prefer::Most,
                options,
                members,
                reordering,
            )
        };
        let Some(index) = entered.as_ref().map(|(index, _)| *index).or_else(widest) else { break };
        let cluster = clusters.remove(index);
        let proper = |splinter: &Vec<usize>| {
            (1..cluster.members.len()).contains(&splinter.len())
                && splinter.iter().all(|point| cluster.members.contains(point))
        };
        let typed = space.hand.set(splinter_address(round), &space.data).filter(proper);
        let splinter = entered
            .map(|(_, [half, _])| half)
            .or(typed)
            .unwrap_or_else(|| grow(space, round, &cluster, chooser));
        let rest =
            cluster.members.iter().copied().filter(|point| !splinter.contains(point)).collect_vec();
        let height = match space.hand.uses(&HEIGHT_GAP) {
            true => mean_gap::<T>(space, &splinter, &rest).number(),
            false => cluster.diameter.clone(),
        };
        let height = space.hand.number(height_address(round), height);
        let halves = [splinter.iter().copied().sorted().collect_vec(), rest];
        splits.push(Split {
            splinter,
            stayer: halves[1][0],
            diameter: cluster.diameter.clone(),
            height,
        });
        for half in halves.into_iter().filter(|half| half.len() > 1) {
            let at = clusters.partition_point(|cluster| cluster.members[0] < half[0]);
            // Equal points leave one at a time, and measuring the rest again each time would take cubic time.
            let zeros = |members: Vec<usize>| Cluster {
                totals: vec![T::count(0); members.len()],
                members,
                diameter: Number::whole(0),
            };
            clusters.insert(
                at,
                if cluster.diameter.float() == 0.0 {
                    zeros(half)
                } else {
                    Cluster::of(space, half)?
                },
            );
        }
    }
    Ok(splits)
}

/// Starts from the point farthest from the rest on average, then moves the greatest gain while one is positive.
fn grow<T: Scalar>(
    space: &Space,
    round: usize,
    cluster: &Cluster<T>,
    chooser: &mut Chooser,
) -> Vec<usize> {
    let (mut rest, mut splinter) = (cluster.members.clone(), vec![]);
    let (mut to_rest, mut to_splinter) = (cluster.totals.clone(), vec![T::count(0); rest.len()]);
    let mut slacks = rest.iter().map(|point| space.slack(*point)).collect_vec();
    while rest.len() > 1 && (splinter.is_empty() || !space.hand.uses(&NO_FOLLOWERS)) {
        let gain = |index: usize| {
            let mean = |group: &[usize], total: &T, count: usize| {
                slacks[index].number(&written(
                    space,
                    rest[index],
                    group,
                    total.clone() / T::count(count),
                ))
            };
            let stay = mean(&rest, &to_rest[index], rest.len() - 1);
            if splinter.is_empty() {
                stay
            } else {
                stay - mean(&splinter, &to_splinter[index], splinter.len())
            }
        };
        let options = (0..rest.len())
            .map(|index| (index, gain(index)))
            .filter(|(_, gain)| splinter.is_empty() || *gain > Number::whole(0))
            .collect_vec();
        let at = splinter
            .len()
            .checked_sub(1)
            .map_or(Address::new(round, SEED, 0), |step| Address::new(round, MOVE, step));
        let reordering = |tied: &[usize]| alike(round, cluster, tied.len());
        let point = |index: &usize| Value::Point(rest[*index]);
        let Some(index) =
            chooser.best_noting(at, Prefer::Most, options.into_iter(), point, reordering)
        else {
            break;
        };
        slacks.remove(index);
        let mover = rest.remove(index);
        to_rest.remove(index);
        to_splinter.remove(index);
        for (index, point) in rest.iter().enumerate() {
            let distance: T = for_totals(space, &space.distance(*point, mover));
            (to_rest[index], to_splinter[index]) =
                (to_rest[index].clone() - distance.clone(), to_splinter[index].clone() + distance);
        }
        splinter.push(mover);
    }
    splinter
}

/// Two points split in one way only, and points that coincide all part at height 0, whichever leaves first.
fn alike<T>(round: usize, cluster: &Cluster<T>, options: usize) -> Option<Reordering> {
    match cluster.members.len() {
        2 => Some(Reordering { last_round: round, rivals: vec![], keeps_heights: true }),
        _ if cluster.diameter.is_zero() => Some(Reordering {
            last_round: END,
            rivals: (0..options).collect(),
            keeps_heights: true,
        }),
        _ => None,
    }
}
