//! Single linkage on large data: its merges are the edges of a minimum spanning tree, shortest first.

use super::kernel::{Merge, levels};
use super::least::least;
use crate::fault::Result;
use crate::metric::{Columns, Metric, Space};
use itertools::Itertools;
use multiversion::multiversion;
use std::collections::BTreeMap;

/// Similarities are negated, so that the least is always the nearest.
fn sign(space: &Space) -> f64 {
    if space.is_similarity() { -1.0 } else { 1.0 }
}

pub fn merge_all(space: &Space) -> Result<Vec<Merge>> {
    let mut forest = Forest::new(space.len());
    let mut merges = vec![];
    for level in levels(spanning_tree(space)?) {
        space.hand.watch.check()?;
        let ceiling =
            level.iter().map(|edge| edge.height + edge.slack).fold(f64::NEG_INFINITY, f64::max);
        for group in forest.groups_joined_by(&level) {
            for joining in joining_order(space, &forest, &group.clusters, ceiling) {
                merges.push(Merge { a: group.clusters[0], b: joining, ..group.edge });
            }
            forest.join(&group.clusters);
        }
    }
    Ok(merges
        .into_iter()
        .map(|merge| Merge { height: sign(space) * merge.height, ..merge })
        .collect())
}

fn spanning_tree(space: &Space) -> Result<Vec<Merge>> {
    let count = space.len();
    // Euclidean edges are compared as squares, from columns that shrink along with `outside`.
    let mut columns = space
        .vectors()
        .filter(|_| space.metric == Metric::Euclidean)
        .map(|points| Columns::of(points, 0..count));
    let mut outside: Vec<usize> = (0..count).collect();
    let (mut reach, mut via, mut row) =
        (vec![f64::INFINITY; count], vec![0; count], vec![0.0; count]);
    let (mut edges, mut next) = (Vec::with_capacity(count), 0);
    while outside.len() > 1 {
        space.hand.watch.tick(edges.len(), count)?;
        let point = outside.swap_remove(next);
        reach.swap_remove(next);
        via.swap_remove(next);
        let row = &mut row[..outside.len()];
        match &mut columns {
            Some(columns) => {
                let place: Vec<f64> =
                    columns.0.iter_mut().map(|column| column.swap_remove(next)).collect();
                squares(columns, &place, row);
            }
            None => row.iter_mut().zip(&outside).for_each(|(cell, other)| {
                *cell = sign(space) * space.distance::<f64>(point, *other)
            }),
        }
        shorten(row, point, &mut reach, &mut via);
        let nearest = least(&reach);
        next = nearest.first_up_to(nearest.value, &reach);
        let height = if columns.is_some() { nearest.value.sqrt() } else { nearest.value };
        let slack = space.slack(via[next]).widest(space.slack(outside[next])).of(height);
        edges.push(Merge { a: via[next], b: outside[next], height, slack });
    }
    Ok(edges)
}

/// The clusters so far, each named by its first point.
struct Forest {
    /// Where each point is kept.
    home_of: Vec<usize>,
    members: Vec<Vec<usize>>,
    /// Where each cluster's members are kept. The largest part keeps its place, so that few points are moved.
    home: Vec<usize>,
    /// For each place, the name of the cluster kept there.
    name: Vec<usize>,
}

/// Clusters that all join at one height.
struct Group {
    /// In rising order.
    clusters: Vec<usize>,
    /// One of the edges that join them.
    edge: Merge,
}

impl Forest {
    fn new(count: usize) -> Self {
        let each = (0..count).collect_vec();
        let members = each.iter().map(|point| vec![*point]).collect();
        Self { home_of: each.clone(), members, home: each.clone(), name: each }
    }

    fn members(&self, cluster: usize) -> &[usize] {
        &self.members[self.home[cluster]]
    }

    /// In the order of their first points.
    fn groups_joined_by(&self, edges: &[Merge]) -> Vec<Group> {
        let mut neighbors = BTreeMap::<usize, Vec<(usize, Merge)>>::new();
        for edge in edges {
            let [a, b] = [edge.a, edge.b].map(|point| self.name[self.home_of[point]]);
            neighbors.entry(a).or_default().push((b, *edge));
            neighbors.entry(b).or_default().push((a, *edge));
        }
        let mut groups = vec![];
        while let Some((first, mut open)) = neighbors.pop_first() {
            let mut group = Group { clusters: vec![first], edge: open[0].1 };
            while let Some((cluster, _)) = open.pop() {
                if let Some(more) = neighbors.remove(&cluster) {
                    group.clusters.push(cluster);
                    open.extend(more);
                }
            }
            group.clusters.sort_unstable();
            groups.push(group);
        }
        groups
    }

    fn join(&mut self, clusters: &[usize]) {
        let homes = clusters.iter().map(|cluster| self.home[*cluster]).collect_vec();
        let Some(kept) = homes.iter().copied().max_by_key(|home| self.members[*home].len()) else {
            return;
        };
        for home in homes.into_iter().filter(|home| *home != kept) {
            let moved = std::mem::take(&mut self.members[home]);
            moved.iter().for_each(|point| self.home_of[*point] = kept);
            self.members[kept].extend(moved);
        }
        (self.home[clusters[0]], self.name[kept]) = (kept, clusters[0]);
    }
}

/// The tie rule has the first cluster take in the others one by one, always the first that it touches. The tree has
/// only some of the tied edges, so the rest are looked for here. No pair of points is measured twice.
fn joining_order(space: &Space, forest: &Forest, clusters: &[usize], ceiling: f64) -> Vec<usize> {
    if let [_, only] = clusters {
        return vec![*only];
    }
    let mut inside = forest.members(clusters[0]).to_vec();
    // Each cluster still outside, with how many of the points inside are known to be too far from it.
    let mut outside = clusters[1..].iter().map(|cluster| (*cluster, 0)).collect_vec();
    let mut order = vec![];
    while outside.len() > 1 {
        let touches = |(cluster, checked): &mut (usize, usize)| {
            let unchecked = &inside[std::mem::replace(checked, inside.len())..];
            let mut pairs = itertools::iproduct!(unchecked, forest.members(*cluster));
            pairs.any(|(a, b)| sign(space) * space.distance::<f64>(*a, *b) <= ceiling)
        };
        let position = outside.iter_mut().position(touches).unwrap_or(0);
        let (cluster, _) = outside.remove(position);
        inside.extend(forest.members(cluster));
        order.push(cluster);
    }
    order.extend(outside.iter().map(|(cluster, _)| *cluster));
    order
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn squares(columns: &Columns, place: &[f64], out: &mut [f64]) {
    columns.squared_from(place, 0, out);
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn shorten(row: &[f64], point: usize, reach: &mut [f64], via: &mut [usize]) {
    for (length, reach, via) in itertools::izip!(row, reach, via) {
        if *length < *reach {
            (*reach, *via) = (*length, point);
        }
    }
}
