//! The algorithm as it is done by hand: scan the matrix, merge, update.

use super::link_address;
use super::linkage::{Kind, Linkage, Member, Merging};
use super::mistakes::{HEIGHT_HALVED, SKIP_ZERO};
use super::ways::{BY_SSE, FROM_THE_POINTS};
use crate::data::Value;
use crate::fault::Result;
use crate::method::hierarchy::{DECIDE, height_address};
use crate::metric::Space;
use crate::number::{Number, Scalar};
use crate::trace::{Address, Chooser, Reordering, Tie, group_name};
use itertools::Itertools;

/// What one update of the matrix adds to the watch's count of work.
const WORK_OF_AN_UPDATE: usize = 4;

#[derive(Default)]
pub struct Merged {
    /// A point of each cluster, and the height.
    pub merges: Vec<(usize, usize, Number)>,
    /// For each node, its entries with the nodes that stood when it formed. Float runs keep none.
    pub links: Vec<Vec<(usize, Number)>>,
    pub ties: Vec<Tie>,
}

struct Cluster {
    node: usize,
    members: Vec<Member>,
    name: u64,
    formed_at: Number,
    /// Its entries with the clusters after it.
    row: Vec<Number>,
}

impl Cluster {
    fn points(&self) -> Vec<usize> {
        self.members.iter().map(|member| member.point).collect()
    }
}

/// The clusters that stand, in the order of their first points, with the entries between them.
struct Matrix<'a> {
    space: &'a Space,
    linkage: Linkage,
    clusters: Vec<Cluster>,
}

pub fn merge_all(space: &Space, linkage: Linkage) -> Result<Merged> {
    let (hand, count) = (&space.hand, space.len());
    let mut chooser = space.chooser();
    let mut matrix = Matrix::new(space, linkage);
    let mut links =
        (0..count).map(|b| (0..b).map(|a| (a, matrix.entry(a, b))).collect_vec()).collect_vec();
    let mut merges = vec![];
    for round in 1..count {
        hand.watch.tick(round, count)?;
        let Some((a, b)) = matrix.nearest_pair(round, &mut chooser) else { break };
        let is_halved =
            matches!(linkage.kind, Kind::Average | Kind::Weighted) && hand.uses(&HEIGHT_HALVED);
        let height =
            if is_halved { matrix.entry(a, b) / Number::whole(2) } else { matrix.entry(a, b) };
        let [first, second] = [a, b].map(|index| matrix.clusters[index].members[0].point);
        merges.push((first, second, hand.number(height_address(round), height)));
        links.push(matrix.merge(round, a, b)?);
    }
    Ok(Merged { merges, links, ties: chooser.ties })
}

impl<'a> Matrix<'a> {
    fn new(space: &'a Space, linkage: Linkage) -> Self {
        let cluster = |a: usize| Cluster {
            node: a,
            members: vec![Member { point: a, depth: 0 }],
            name: group_name(&[a]),
            formed_at: Number::whole(0),
            row: (a + 1..space.len()).map(|b| linkage.written_start(space, a, b)).collect(),
        };
        Self { space, linkage, clusters: (0..space.len()).map(cluster).collect() }
    }

    fn entry(&self, a: usize, b: usize) -> Number {
        self.clusters[a.min(b)].row[a.abs_diff(b) - 1].clone()
    }

    fn nearest_pair(&self, round: usize, chooser: &mut Chooser) -> Option<(usize, usize)> {
        let hand = &self.space.hand;
        let rows = self.clusters.iter().enumerate();
        let cells = rows.flat_map(|(a, cluster)| {
            (a + 1..).zip(&cluster.row).map(move |(b, entry)| ((a, b), entry))
        });
        let skips_zeros = hand.uses(&SKIP_ZERO) && cells.clone().any(|(_, entry)| !entry.is_zero());
        let options = cells.filter(|(_, entry)| !(skips_zeros && entry.is_zero()));
        let pair = |(a, b): &(usize, usize)| {
            Value::pair(&self.clusters[*a].points(), &self.clusters[*b].points())
        };
        let at = Address::new(round, DECIDE, 0);
        chooser.best_noting(at, self.linkage.prefers(hand), options, pair, |tied| {
            self.reordering(round, tied)
        })
    }

    /// Tied pairs that are not linked by shared clusters all get their turn, in any order. That holds wherever a merge
    /// cannot bring a cluster nearer to others than its parts were.
    fn reordering(&self, round: usize, tied: &[(usize, usize)]) -> Option<Reordering> {
        let (first, second) = tied[0];
        let coincide = self.space.vectors().is_some() && self.entry(first, second).is_zero();
        if matches!(self.linkage.kind, Kind::Centroid | Kind::Median) && !coincide {
            return None;
        }
        let mut group = (0..self.clusters.len()).collect_vec();
        let mut most_merges = 0;
        for (a, b) in tied {
            let (kept, gone) = (group[*a], group[*b]);
            if kept != gone {
                group.iter_mut().filter(|own| **own == gone).for_each(|own| *own = kept);
                most_merges += 1;
            }
        }
        Some(Reordering {
            last_round: round - 1 + most_merges,
            rivals: tied.iter().positions(|(a, _)| group[*a] == group[first]).collect(),
            keeps_heights: coincide || self.linkage.kind == Kind::Single,
        })
    }

    /// The entry between `c` and the cluster of these members that `a` and `b` make.
    fn updated(&self, [a, b, c]: [usize; 3], members: &[Member]) -> Result<Number> {
        let (space, hand) = (self.space, &self.space.hand);
        if hand.takes(&FROM_THE_POINTS) || hand.takes(&BY_SSE) {
            return Ok(self.linkage.defined(space, members, &self.clusters[c].members));
        }
        hand.watch.spend(WORK_OF_AN_UPDATE);
        let sizes = [a, b, c].map(|index| Number::count(self.clusters[index].members.len()));
        let merging =
            Merging { ac: self.entry(a, c), bc: self.entry(b, c), ab: self.entry(a, b), sizes };
        let formed_at = [a, b, c].map(|index| self.clusters[index].formed_at.clone());
        let entry = self
            .linkage
            .update(merging, formed_at, hand)
            .or_else(|| hand.stand_in(Number::whole(0)));
        entry.ok_or_else(|| self.linkage.not_euclidean(space))
    }

    /// Merges `b` into `a`. Returns the new entries, by the node of the other cluster.
    fn merge(&mut self, round: usize, a: usize, b: usize) -> Result<Vec<(usize, Number)>> {
        let parts = [a, b].into_iter().flat_map(|index| &self.clusters[index].members);
        let members =
            parts.map(|member| Member { depth: member.depth + 1, ..*member }).collect_vec();
        let name = self.clusters[a].name.wrapping_add(self.clusters[b].name);
        let mut links = vec![];
        for (step, c) in (0..self.clusters.len()).filter(|c| *c != a && *c != b).enumerate() {
            let at = || link_address(round, step, [name, self.clusters[c].name]);
            let entry = self.space.hand.number_at(at, self.updated([a, b, c], &members)?);
            links.push((self.clusters[c].node, entry.clone()));
            self.clusters[a.min(c)].row[a.abs_diff(c) - 1] = entry;
        }
        let formed_at = self.entry(a, b);
        self.clusters.remove(b);
        for (index, cluster) in self.clusters[..b].iter_mut().enumerate() {
            cluster.row.remove(b - index - 1);
        }
        let row = std::mem::take(&mut self.clusters[a].row);
        self.clusters[a] =
            Cluster { node: self.space.len() + round - 1, members, name, formed_at, row };
        Ok(links)
    }
}
