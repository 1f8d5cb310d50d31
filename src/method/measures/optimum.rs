//! The partition into K clusters with the least SSE.

use super::partition::in_number_type;
use super::spread;
use crate::data::{Partition, Points};
use crate::fault::{Result, refuse};
use crate::method::centered::CLUSTER_LIMIT;
use crate::method::{Call, Function, Reading, kmeans};
use crate::metric::{Space, squared_distance};
use crate::number::{Number, Scalar};
use crate::trace::{Address, Prefer, Scene, Tie, stage};
use itertools::Itertools;

const EXHAUSTIVE_LIMIT: usize = 12;
const CANDIDATE_LIMIT: usize = 300;

pub const FUNCTIONS: &[Function] = &[Function::new(
    "best_sse(k)",
    "The least SSE that any k clusters have",
    "best_sse(2)",
    best_sse,
)
.counting_steps()
.with_ways(spread::WAYS)
.explained(explain)];

pub struct Optimum {
    pub partition: Partition,
    pub sse: Number,
    pub search: Search,
    pub ties: Vec<Tie>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    Exhaustive,
    Line,
    Restarts,
}

impl Search {
    pub fn described(self) -> &'static str {
        match self {
            Self::Exhaustive => "the best of all partitions",
            Self::Line => "the best of all partitions, by dynamic programming",
            Self::Restarts => "the best of seeded K-Means restarts, not a proven optimum",
        }
    }
}

pub const fn sse_address(k: usize) -> Address {
    Address::new(k, stage::START + 1, 0).part(1)
}

impl Optimum {
    pub fn find(space: &Space, k: usize) -> Result<Self> {
        let points = space.coordinates("the best SSE")?;
        let (search, candidates) = match points.dimensions {
            _ if k == 1 => {
                (Search::Exhaustive, vec![Partition { of: vec![0; points.len()], count: 1 }])
            }
            _ if points.len() <= EXHAUSTIVE_LIMIT => {
                (Search::Exhaustive, near_best(space, points, k))
            }
            1 => (Search::Line, vec![in_number_type!(space, T => on_a_line::<T>(points, k))]),
            _ => (Search::Restarts, vec![kmeans::best_of_restarts(space, k)?]),
        };
        let scored = candidates
            .iter()
            .map(Partition::in_point_order)
            .unique()
            .map(|partition| (spread::sse(space, &partition.groups()), partition))
            .collect_vec();
        let mut chooser = space.chooser();
        let options = scored.iter().enumerate().map(|(index, (sse, _))| (index, sse));
        let best = chooser
            .best(sse_address(k).part(0), Prefer::Least, options, |index| scored[*index].1.value())
            .unwrap_or(0);
        let (sse, partition) = scored[best].clone();
        Ok(Self {
            partition,
            sse: space.hand.number(sse_address(k), sse),
            search,
            ties: chooser.ties,
        })
    }

    pub fn scene(&self, space: &Space) -> Scene {
        let scene = spread::sse_scene(
            space,
            &self.partition,
            &spread::means(space, &self.partition.groups()),
        );
        Scene {
            sentence: format!(
                "For K = {}, this is {}.",
                self.partition.count,
                self.search.described()
            ),
            ..scene
        }
    }
}

/// The partitions whose SSE, in floats, is too close to the least to rule out.
fn near_best(space: &Space, points: &Points, k: usize) -> Vec<Partition> {
    let count = points.len();
    space.hand.watch.spend((1 << count) + k * 3_usize.pow(count as u32) / 40);
    let square =
        |a: usize, b: usize| squared_distance::<Number>(&points.row(a), &points.row(b)).float();
    let squares = (0..count).map(|a| (0..count).map(|b| square(a, b)).collect_vec()).collect_vec();
    let members = |set: usize| (0..count).filter(move |point| set >> point & 1 == 1);
    // A cluster's SSE is the sum of its pairs' squared distances over its size.
    let mut pair_sums = vec![0.0];
    for set in 1_usize..1 << count {
        let (first, rest) = (set.trailing_zeros() as usize, set & (set - 1));
        pair_sums
            .push(pair_sums[rest] + members(rest).map(|other| squares[first][other]).sum::<f64>());
    }
    let costs = (0_usize..)
        .zip(pair_sums)
        .map(|(set, sum)| sum / f64::from(set.count_ones().max(1)))
        .collect_vec();
    // The subsets of `set` that hold its first point.
    let leading = |set: usize| {
        let (first, rest) = (set & set.wrapping_neg(), set & set.wrapping_sub(1));
        std::iter::successors(Some(rest).filter(|_| set != 0), move |part| {
            part.checked_sub(1).map(|less| less & rest)
        })
        .map(move |part| part | first)
    };
    let all = (1 << count) - 1;
    let mut best = vec![
        (0..1_usize << count).map(|set| if set == 0 { 0.0 } else { f64::INFINITY }).collect_vec(),
    ];
    for clusters in 0..k {
        let least = |set: usize| {
            leading(set)
                .map(|part| costs[part] + best[clusters][set ^ part])
                .fold(f64::INFINITY, f64::min)
        };
        // The first point is in the first cluster, so only the whole set is ever asked about with it.
        let is_needed = |set: usize| set & 1 == 0 || set == all;
        best.push(
            (0..=all).map(|set| if is_needed(set) { least(set) } else { f64::INFINITY }).collect(),
        );
    }
    let (mut found, mut open) = (vec![], vec![(all, vec![], best[k][all] * (1.0 + 1e-11))]);
    while let Some((set, groups, allowance)) = open.pop().filter(|_| found.len() <= CANDIDATE_LIMIT)
    {
        if set == 0 {
            found.push(Partition::of_groups(&groups));
            continue;
        }
        for part in leading(set)
            .filter(|part| costs[*part] + best[k - groups.len() - 1][set ^ part] <= allowance)
        {
            open.push((
                set ^ part,
                groups.iter().cloned().chain([members(part).collect()]).collect(),
                allowance - costs[part],
            ));
        }
    }
    found
}

/// On a line the best clusters are intervals, and a cluster's start never moves left as its end moves right.
fn on_a_line<T: Scalar>(points: &Points, k: usize) -> Partition {
    let order = (0..points.len())
        .sorted_by(|a, b| points.at::<f64>(*a, 0).total_cmp(&points.at(*b, 0)))
        .collect_vec();
    let middle: T = points.at(order[order.len() / 2], 0);
    let mut sums = vec![(T::count(0), T::count(0))];
    for (index, point) in order.iter().enumerate() {
        let (value, (sum, squares)) =
            (points.at::<T>(*point, 0) - middle.clone(), sums[index].clone());
        sums.push((sum + value.clone(), squares + value.square()));
    }
    let cost = |from: usize, to: usize| {
        sums[to].1.clone()
            - sums[from].1.clone()
            - (sums[to].0.clone() - sums[from].0.clone()).square() / T::count((to - from).max(1))
    };
    let mut best: Vec<T> = (0..=order.len()).map(|to| cost(0, to)).collect();
    let mut starts = vec![vec![0; order.len() + 1]];
    for clusters in 2..=k {
        let (mut next, mut start) = (best.clone(), starts[0].clone());
        let mut open = vec![(clusters, order.len(), clusters - 1, order.len() - 1)];
        while let Some((low, high, earliest, latest)) = open.pop() {
            let to = (low + high) / 2;
            let options = (earliest..=latest.min(to - 1))
                .map(|from| (best[from].clone() + cost(from, to), from));
            // In floats, a cost is only as precise as the sums that it is the difference of.
            let noise = if T::TRACED { 0.0 } else { 16.0 * f64::EPSILON * sums[to].1.float() };
            let is_lower =
                |new: &T, old: &T| new < old && (T::TRACED || new.float() + noise < old.float());
            let Some(least) = options.reduce(|a, b| if is_lower(&b.0, &a.0) { b } else { a })
            else {
                continue;
            };
            (next[to], start[to]) = least;
            open.extend(
                [(low, to - 1, earliest, start[to]), (to + 1, high, start[to], latest)]
                    .into_iter()
                    .filter(|(low, high, ..)| low <= high),
            );
        }
        best = next;
        starts.push(start);
    }
    let mut end = order.len();
    let interval = |start: &Vec<usize>| {
        let from = start[end];
        order[from..std::mem::replace(&mut end, from)].to_vec()
    };
    Partition::of_groups(&starts.iter().rev().map(interval).collect_vec())
}

fn asked(call: &Call) -> Result<(usize, Optimum)> {
    let (k, most) = (call.arguments[0].whole()?, call.space().len().min(CLUSTER_LIMIT));
    if !(1..=most as i64).contains(&k) {
        refuse!("{} points cannot make {k} clusters here", call.space().len(); "use k from 1 to {most}");
    }
    Ok((k as usize, Optimum::find(call.space(), k as usize)?))
}

fn best_sse(call: &Call) -> Result<Reading> {
    let (k, optimum) = asked(call)?;
    let note = (optimum.search == Search::Restarts).then(|| optimum.search.described().to_string());
    Ok(Reading { note, horizon: 0, ..Reading::blank(optimum.sse, sse_address(k)) })
}

fn explain(call: &Call) -> Result<Vec<Scene>> {
    Ok(vec![asked(call)?.1.scene(call.space())])
}
