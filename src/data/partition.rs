//! A division of the points into numbered clusters.

use super::{Data, Value};
use crate::fault::{Result, refuse};
use crate::words::listed;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Partition {
    /// Each point's cluster.
    pub of: Vec<usize>,
    /// Some clusters may be empty.
    pub count: usize,
}

impl Partition {
    /// The groups must cover every point once.
    pub fn of_groups(groups: &[Vec<usize>]) -> Self {
        let mut of = vec![0; groups.iter().map(Vec::len).sum()];
        for (cluster, members) in groups.iter().enumerate() {
            members.iter().for_each(|member| of[*member] = cluster);
        }
        Self { of, count: groups.len() }
    }

    pub fn read(data: &Data, value: &Value) -> Result<Self> {
        // Inside a partition a list is a cluster, even if it could be read as coordinates.
        let cluster =
            |item: Value| if let Value::List(members) = item { Value::Set(members) } else { item };
        let groups =
            data.disjoint_groups(&value.items()?.into_iter().map(cluster).collect::<Vec<_>>())?;
        if groups.iter().map(Vec::len).sum::<usize>() < data.len() {
            let present: std::collections::HashSet<&usize> = groups.iter().flatten().collect();
            let missing = (0..data.len())
                .filter(|point| !present.contains(point))
                .map(|point| data.name(point));
            refuse!("the clusters leave out {}", listed(missing); "put every point in one cluster");
        }
        Ok(Self::of_groups(&groups))
    }

    /// The same clusters, numbered in the order of their first members.
    pub fn in_point_order(&self) -> Self {
        let mut groups = self.groups();
        groups.retain(|members| !members.is_empty());
        groups.sort_by_key(|members| members[0]);
        Self::of_groups(&groups)
    }

    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups = vec![vec![]; self.count];
        for (point, cluster) in self.of.iter().enumerate() {
            groups[*cluster].push(point);
        }
        groups
    }

    pub fn members(&self, cluster: usize) -> Vec<usize> {
        (0..self.of.len()).filter(|point| self.of[*point] == cluster).collect()
    }

    /// For each of these clusters, the cluster of `other` that it overlaps most.
    pub fn matched_to(&self, other: &Self) -> Vec<usize> {
        let size = self.count.max(other.count);
        let mut overlap = vec![vec![0; size]; size];
        self.of.iter().zip(&other.of).for_each(|(own, theirs)| overlap[*own][*theirs] += 1);
        best_pairing(&overlap)
    }

    pub fn value(&self) -> Value {
        Value::groups(&self.groups())
    }
}

/// Gives each row of a square table its own column, best scores first and the diagonal among equals.
pub fn best_pairing(scores: &[Vec<usize>]) -> Vec<usize> {
    let size = scores.len();
    let mut cells: Vec<(usize, usize)> = itertools::iproduct!(0..size, 0..size).collect();
    cells.sort_by_key(|(row, column)| (std::cmp::Reverse(scores[*row][*column]), row != column));
    let (mut paired, mut taken) = (vec![None; size], vec![false; size]);
    for (row, column) in cells {
        if paired[row].is_none() && !taken[column] {
            (paired[row], taken[column]) = (Some(column), true);
        }
    }
    paired.into_iter().flatten().collect()
}
