//! The family of methods that build a tree: its shape, its cuts, its figures and its queries.

mod cut;
mod figure;
mod queries;

pub use cut::{cuts_grid, miscount};
pub use queries::{FUNCTIONS, RULES};

use crate::data::{Partition, Value};
use crate::metric::Space;
use crate::number::Number;
use crate::trace::{Address, fingerprint};
use std::ops::Range;

/// The stage at which a round's merge or split is decided.
pub const DECIDE: u8 = 60;

#[derive(Clone, Debug)]
pub struct Join {
    /// Nodes: points first, then joins. The one with the earlier first member comes first.
    pub children: [usize; 2],
    pub height: Number,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    /// By merges whose heights never turn back.
    Upward,
    /// By merges that may be lower than the ones before.
    UpwardWithInversions,
    /// By splits: round 1 is the last join.
    Downward,
}

pub struct Hierarchy {
    pub space: Space,
    /// From the bottom up.
    pub joins: Vec<Join>,
    pub growth: Growth,
    /// The points from left to right.
    order: Vec<usize>,
    /// Each node's stretch of `order`.
    spans: Vec<Range<usize>>,
    first: Vec<usize>,
    parent: Vec<usize>,
}

pub const fn height_address(round: usize) -> Address {
    Address::new(round, DECIDE, 0).part(1)
}

impl Hierarchy {
    /// Each merge joins the clusters that hold two points. They come from the bottom up.
    pub fn new(space: &Space, merges: Vec<(usize, usize, Number)>, growth: Growth) -> Self {
        let count = space.len();
        let (mut first, mut sizes): (Vec<usize>, Vec<usize>) =
            ((0..count).collect(), vec![1; count]);
        let mut parent = vec![usize::MAX; count + merges.len()];
        let mut shortcut: Vec<usize> = (0..count + merges.len()).collect();
        let mut joins = vec![];
        for (a, b, height) in merges {
            let mut children = [a, b].map(|mut node| {
                while shortcut[node] != node {
                    shortcut[node] = shortcut[shortcut[node]];
                    node = shortcut[node];
                }
                node
            });
            children.sort_by_key(|child| first[*child]);
            for child in children {
                (parent[child], shortcut[child]) = (first.len(), first.len());
            }
            first.push(first[children[0]]);
            sizes.push(sizes[children[0]] + sizes[children[1]]);
            joins.push(Join { children, height });
        }
        let mut spans = vec![0..count; first.len()];
        for (index, Join { children: [left, right], .. }) in joins.iter().enumerate().rev() {
            let Range { start, end } = spans[count + index];
            (spans[*left], spans[*right]) =
                (start..start + sizes[*left], start + sizes[*left]..end);
        }
        let mut order = vec![0; count];
        (0..count).for_each(|point| order[spans[point].start] = point);
        Self { space: space.clone(), joins, growth, order, spans, first, parent }
    }

    pub fn size(&self) -> usize {
        self.order.len()
    }

    pub fn members(&self, node: usize) -> &[usize] {
        &self.order[self.spans[node].clone()]
    }

    pub fn join(&self, node: usize) -> Option<&Join> {
        self.joins.get(node.checked_sub(self.size())?)
    }

    /// The node that a round, counted from 1, makes or takes apart.
    pub fn node_of(&self, round: usize) -> usize {
        self.size()
            + if self.growth == Growth::Downward { self.joins.len() - round } else { round - 1 }
    }

    pub fn round_of(&self, node: usize) -> usize {
        let index = node - self.size();
        if self.growth == Growth::Downward { self.joins.len() - index } else { index + 1 }
    }

    pub fn join_of(&self, round: usize) -> &Join {
        &self.joins[self.node_of(round) - self.size()]
    }

    /// How many joins stand after a round.
    fn standing(&self, round: usize) -> usize {
        let round = round.min(self.joins.len());
        if self.growth == Growth::Downward { self.joins.len() - round } else { round }
    }

    /// The clusters after a round, in the order of their first members.
    pub fn clusters_after(&self, round: usize) -> Vec<usize> {
        let limit = self.size() + self.standing(round);
        self.tops(|node| node < limit)
    }

    /// The highest nodes that are kept, in the order of their first members.
    fn tops(&self, kept: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut by_first = vec![None; self.size()];
        for node in (0..self.first.len()).filter(|node| kept(*node)) {
            if self.parent[node] == usize::MAX || !kept(self.parent[node]) {
                by_first[self.first[node]] = Some(node);
            }
        }
        by_first.into_iter().flatten().collect()
    }

    pub fn partition(&self, nodes: &[usize]) -> Partition {
        Partition::of_groups(
            &nodes.iter().map(|node| self.members(*node).to_vec()).collect::<Vec<_>>(),
        )
    }

    /// The node with exactly these members.
    pub fn node_with(&self, members: &[usize]) -> Option<usize> {
        let node = members.iter().copied().reduce(|a, b| self.meeting(a, b))?;
        (self.spans[node].len() == members.len()).then_some(node)
    }

    /// The lowest node that holds a node and a point.
    fn meeting(&self, mut node: usize, point: usize) -> usize {
        while !self.spans[node].contains(&self.spans[point].start) {
            node = self.parent[node];
        }
        node
    }

    pub fn halves(&self, round: usize) -> Value {
        let [a, b] = self.join_of(round).children;
        Value::pair(self.members(a), self.members(b))
    }

    /// A node as nested pairs.
    pub fn shape(&self, node: usize) -> Value {
        self.join(node).map_or(Value::Point(node), |join| {
            Value::Set(join.children.map(|child| self.shape(child)).into())
        })
    }

    /// A fingerprint of the clusters after a round.
    pub fn state(&self, round: usize) -> u64 {
        fingerprint(self.partition(&self.clusters_after(round)))
    }

    /// A cluster as a heading in a matrix.
    pub fn heading(&self, node: usize) -> String {
        let (data, members) = (&self.space.data, self.members(node));
        let short = || format!("{}+{}", data.name(self.first[node]), members.len() - 1);
        if members.len() > 8 {
            return short();
        }
        let full = data.cluster(members).trim_matches(['{', '}']).replace(", ", ",");
        if members.len() == 1 || full.chars().count() <= 17 { full } else { short() }
    }
}

/// A split that the student entered: which of the clusters it divides, and into what.
pub fn entered_halves<'a>(
    space: &Space,
    at: Address,
    mut clusters: impl Iterator<Item = &'a [usize]>,
) -> Option<(usize, [Vec<usize>; 2])> {
    let halves = space.hand.halves(at, &space.data)?;
    let whole = Value::group(&halves.concat());
    Some((clusters.position(|members| Value::group(members) == whole)?, halves))
}
