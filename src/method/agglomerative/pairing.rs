//! A head start for complete, average and weighted linkage on points of few dimensions.
//!
//! Under these linkages two clusters that are each other's nearest will merge, whatever happens elsewhere. A few
//! rounds of merging all such pairs at once, straight from the points, leave a matrix a tenth of the size.

use super::kernel::{Merge, reached};
use super::least::least;
use super::linkage::{Kind, Member};
use crate::fault::Result;
use crate::metric::{Metric, Rows, Slack, Space};
use itertools::Itertools;
use multiversion::multiversion;
use rayon::prelude::*;

/// Beyond this, measuring the distances again costs more than the matrix does.
const DIMENSION_LIMIT: usize = 12;
const ROUNDS: usize = 4;

/// Each member with its weight in its cluster.
pub type Cluster = Vec<(usize, f64)>;

/// Clusters laid end to end, so that the entries of one with all the later ones come from whole rows of distances.
pub struct Clusters<'a> {
    rows: Rows<'a>,
    weights: Vec<f64>,
    /// Where each cluster starts, then the end.
    starts: Vec<usize>,
    kind: Kind,
}

impl<'a> Clusters<'a> {
    pub fn new(space: &'a Space, kind: Kind, clusters: &[Cluster]) -> Self {
        let (order, weights) = clusters.iter().flatten().copied().unzip();
        let ends = clusters.iter().scan(0, |end, cluster| {
            Some(std::mem::replace(end, *end + cluster.len()) + cluster.len())
        });
        Self {
            rows: Rows::new(space, order),
            weights,
            starts: [0].into_iter().chain(ends).collect(),
            kind,
        }
    }

    /// Fills `out` with the entries between a cluster and each of those after it.
    pub fn fill(&self, cluster: usize, out: &mut [f64], [row, total]: &mut [Vec<f64>; 2]) {
        let (members, later) =
            (self.starts[cluster]..self.starts[cluster + 1], self.starts[cluster + 1]);
        if self.weights.len() - self.starts[cluster] == out.len() + 1 {
            return self.rows.fill(members.start, later, out);
        }
        row.resize(self.weights.len() - later, 0.0);
        total.clear();
        total.resize(row.len(), if self.kind == Kind::Single { f64::INFINITY } else { 0.0 });
        for member in members {
            self.rows.fill(member, later, row);
            gather(self.kind, self.weights[member], row, total);
        }
        for (entry, ends) in out.iter_mut().zip(self.starts[cluster + 1..].windows(2)) {
            let totals = total[ends[0] - later..ends[1] - later].iter();
            *entry = match self.kind {
                Kind::Single => totals.copied().fold(f64::INFINITY, f64::min),
                Kind::Complete => {
                    totals.fold(0.0, |most, total| if *total > most { *total } else { most })
                }
                _ => {
                    totals.zip(&self.weights[ends[0]..]).map(|(total, weight)| total * weight).sum()
                }
            };
        }
    }

    /// Each cluster's least entry, and the first cluster with which it has it.
    fn nearest(&self, slacks: &[Slack]) -> Vec<(f64, usize)> {
        let (count, shares) = (self.starts.len() - 1, rayon::current_num_threads());
        let share = |share: usize| {
            let (mut bound, mut partner) = (vec![f64::INFINITY; count], vec![0; count]);
            let (mut row, mut buffers) = (vec![0.0; count], Default::default());
            for cluster in (share..count).step_by(shares) {
                let row = &mut row[cluster + 1..];
                self.fill(cluster, row, &mut buffers);
                // Partners are met in rising order, so only a truly lower entry displaces one.
                let (found, slack) = (least(row), slacks[cluster]);
                if slack.ceiling(found.value) < bound[cluster] {
                    let offset = found.first_up_to(slack.ceiling(found.value), row);
                    (bound[cluster], partner[cluster]) = (found.value, cluster + 1 + offset);
                }
                for offset in reached(row, &bound[cluster + 1..], slack) {
                    let later = cluster + 1 + offset;
                    if slack.ceiling(row[offset]) < bound[later] {
                        (bound[later], partner[later]) = (row[offset], cluster);
                    }
                }
            }
            bound.into_iter().zip(partner).collect_vec()
        };
        let nearer = |(a, b, slack): ((f64, usize), (f64, usize), &Slack)| {
            let (earlier, later) = if a.1 <= b.1 { (a, b) } else { (b, a) };
            if slack.ceiling(later.0) < earlier.0 { later } else { earlier }
        };
        let lesser =
            |a: Vec<(f64, usize)>, b: Vec<_>| itertools::izip!(a, b, slacks).map(nearer).collect();
        (0..shares).into_par_iter().map(share).reduce_with(lesser).unwrap_or_default()
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn gather(kind: Kind, weight: f64, row: &[f64], total: &mut [f64]) {
    let pairs = total.iter_mut().zip(row);
    match kind {
        Kind::Single => pairs.for_each(|(total, distance)| {
            *total = if *distance < *total { *distance } else { *total }
        }),
        Kind::Complete => pairs.for_each(|(total, distance)| {
            *total = if *distance > *total { *distance } else { *total }
        }),
        _ => pairs.for_each(|(total, distance)| *total += weight * distance),
    }
}

/// `Linkage::defined` for two large clusters, faster; `None` where that is as fast.
pub fn entry(space: &Space, kind: Kind, x: &[Member], y: &[Member]) -> Option<f64> {
    let weighted = |members: &[Member]| {
        let weight = |depth: usize| {
            if kind == Kind::Weighted {
                0.5_f64.powi(depth as i32)
            } else {
                1.0 / members.len() as f64
            }
        };
        members.iter().map(|member| (member.point, weight(member.depth))).collect()
    };
    let is_pairwise =
        matches!(kind, Kind::Single | Kind::Complete | Kind::Average | Kind::Weighted);
    (is_pairwise && space.metric == Metric::Euclidean && x.len() * y.len() > 100).then(|| {
        let (mut out, pair) = ([0.0], if x.len() < y.len() { [x, y] } else { [y, x] });
        Clusters::new(space, kind, &pair.map(weighted)).fill(0, &mut out, &mut Default::default());
        out[0]
    })
}

fn applies(space: &Space, kind: Kind) -> bool {
    matches!(kind, Kind::Complete | Kind::Average | Kind::Weighted)
        && space.metric == Metric::Euclidean
        && space.vectors().is_some_and(|points| points.dimensions <= DIMENSION_LIMIT)
}

/// The clusters left, in the order of their first points, and the merges made, in no order of height.
pub fn head_start(space: &Space, kind: Kind) -> Result<(Vec<Cluster>, Vec<Merge>)> {
    let (mut clusters, mut merges) =
        ((0..space.len()).map(|point| vec![(point, 1.0)]).collect_vec(), vec![]);
    for _ in 0..if applies(space, kind) { ROUNDS } else { 0 } {
        space.hand.watch.tick(merges.len(), space.len())?;
        let slacks = clusters.iter().map(|cluster| space.slack(cluster[0].0)).collect_vec();
        let nearest = Clusters::new(space, kind, &clusters).nearest(&slacks);
        for (a, (height, b)) in
            nearest.iter().copied().enumerate().filter(|(a, (_, b))| a < b && nearest[*b].1 == *a)
        {
            merges.push(Merge {
                a: clusters[a][0].0,
                b: clusters[b][0].0,
                height,
                slack: slacks[a].of(height),
            });
            let other = std::mem::take(&mut clusters[b]);
            clusters[a].extend(other);
            let size = clusters[a].len() as f64;
            clusters[a].iter_mut().for_each(|(_, weight)| {
                *weight = if kind == Kind::Weighted { *weight / 2.0 } else { 1.0 / size }
            });
        }
        clusters.retain(|cluster| !cluster.is_empty());
    }
    Ok((clusters, merges))
}
