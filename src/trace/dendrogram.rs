//! A tree or a forest with true heights, as a figure.

use crate::data::{Data, Value};
use itertools::Itertools;

/// Levels that differ by less are one height, worked out in two ways.
const SAME_LEVEL: f64 = 1e-10;

/// Nodes are numbered leaves first, then branches; a branch comes after its children.
#[derive(Clone, Debug, Default)]
pub struct Dendrogram {
    /// From left to right.
    pub leaves: Vec<Leaf>,
    pub branches: Vec<Branch>,
    /// The heights at the foot and at the top of the axis. Similarities fall from foot to top.
    pub span: (f64, f64),
    pub cut: Option<(f64, String)>,
    /// The heights of a growing tree once it is whole, with their labels. Room is kept for them.
    pub final_heights: Vec<(f64, String)>,
}

#[derive(Clone, Debug, Default)]
pub struct Leaf {
    pub label: String,
    /// How many points it stands for.
    pub size: usize,
    /// The position of its first point in the data.
    pub first: usize,
    pub cluster: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Branch {
    pub children: [usize; 2],
    pub height: f64,
    /// Empty where only the shape is known.
    pub label: String,
    pub active: bool,
}

impl Dendrogram {
    /// The shape of nested pairs such as `{{A, B}, C}`, with no heights.
    pub fn of_shape(data: &Data, tree: &Value) -> Option<Self> {
        fn add(
            data: &Data,
            tree: &Value,
            leaves: &mut Vec<Leaf>,
            branches: &mut Vec<Branch>,
        ) -> Option<(usize, f64)> {
            match tree {
                Value::Set(items) | Value::List(items) if items.len() == 1 => {
                    add(data, &items[0], leaves, branches)
                }
                Value::Set(items) | Value::List(items) if items.len() == 2 => {
                    let (left, right) = (
                        add(data, &items[0], leaves, branches)?,
                        add(data, &items[1], leaves, branches)?,
                    );
                    let height = left.1.max(right.1) + 1.0;
                    branches.push(Branch {
                        children: [left.0, right.0],
                        height,
                        ..Branch::default()
                    });
                    Some((data.len() + branches.len() - 1, height))
                }
                point => {
                    let first = data.point(point).ok()?;
                    leaves.push(Leaf { label: data.name(first), size: 1, first, cluster: None });
                    Some((leaves.len() - 1, 0.0))
                }
            }
        }
        let (mut leaves, mut branches) = (vec![], vec![]);
        let (_, top) = add(data, tree, &mut leaves, &mut branches)?;
        (leaves.len() == data.len() && top > 0.0).then_some(Self {
            leaves,
            branches,
            span: (0.0, top),
            ..Self::default()
        })
    }

    /// Each node's position across, in leaves.
    pub fn positions(&self) -> Vec<f64> {
        let mut positions: Vec<f64> = (0..self.leaves.len()).map(|leaf| leaf as f64).collect();
        for branch in &self.branches {
            positions.push((positions[branch.children[0]] + positions[branch.children[1]]) / 2.0);
        }
        positions
    }

    pub fn height(&self, node: usize) -> f64 {
        node.checked_sub(self.leaves.len())
            .map_or(self.span.0, |branch| self.branches[branch].height)
    }

    /// How far up the axis a height lies, from 0 to 1.
    pub fn level(&self, height: f64) -> f64 {
        let (foot, top) = self.span;
        if foot == top { 0.0 } else { ((height - foot) / (top - foot)).clamp(0.0, 1.0) }
    }

    /// The nodes that have no parent.
    pub fn roots(&self) -> Vec<usize> {
        let mut joined = vec![false; self.leaves.len() + self.branches.len()];
        self.branches
            .iter()
            .flat_map(|branch| branch.children)
            .for_each(|child| joined[child] = true);
        (0..joined.len()).filter(|node| !joined[*node]).collect()
    }

    fn leaves_under(&self, node: usize) -> Vec<usize> {
        match node.checked_sub(self.leaves.len()) {
            Some(branch) => self.branches[branch]
                .children
                .iter()
                .flat_map(|child| self.leaves_under(*child))
                .collect(),
            None => vec![node],
        }
    }

    /// The cluster that all of a node's leaves share, if any.
    pub fn cluster(&self, node: usize) -> Option<usize> {
        let leaves = self.leaves_under(node);
        self.leaves[leaves[0]]
            .cluster
            .filter(|first| leaves.iter().all(|leaf| self.leaves[*leaf].cluster == Some(*first)))
    }

    /// The order of the leaves and the top of the axis both foretell later merges.
    pub(super) fn without_hints(self) -> Self {
        let mut groups: Vec<Vec<usize>> =
            self.roots().into_iter().map(|root| self.leaves_under(root)).collect();
        groups.sort_by_key(|leaves| leaves.iter().map(|leaf| self.leaves[*leaf].first).min());
        let order = groups.concat();
        let renumbered = |node: usize| order.iter().position(|leaf| *leaf == node).unwrap_or(node);
        let branches: Vec<Branch> = self
            .branches
            .iter()
            .map(|branch| Branch {
                children: branch.children.map(renumbered),
                active: false,
                ..branch.clone()
            })
            .collect();
        let top = branches
            .iter()
            .map(|branch| branch.height)
            .max_by(|a, b| self.level(*a).total_cmp(&self.level(*b)));
        let leaves = order.iter().map(|leaf| self.leaves[*leaf].clone()).collect();
        Self {
            leaves,
            branches,
            span: (self.span.0, top.unwrap_or(self.span.0)),
            ..Self::default()
        }
    }

    /// Turns the lowest branch into one leaf. A cut below it could no longer be read, and goes.
    pub fn fold_lowest(&mut self) {
        let (count, branch) = (self.leaves.len(), self.branches.remove(0));
        self.cut = self.cut.take().filter(|(cut, _)| self.level(*cut) >= self.level(branch.height));
        let [a, b] = branch.children;
        let (kept, gone) = (a.min(b), a.max(b));
        let other = self.leaves.remove(gone);
        let leaf = &mut self.leaves[kept];
        leaf.size += other.size;
        leaf.label = Leaf::counting(leaf.size);
        leaf.cluster = leaf.cluster.filter(|_| leaf.cluster == other.cluster);
        for child in self.branches.iter_mut().flat_map(|branch| &mut branch.children) {
            *child = if *child == count {
                kept
            } else {
                *child - usize::from(*child > gone) - usize::from(*child > count)
            };
        }
    }

    /// Explains the leaves that stand for several points, if there are any.
    pub fn caveat(&self) -> String {
        let folded = self
            .leaves
            .iter()
            .find(|leaf| leaf.size > 1 && leaf.label == Leaf::counting(leaf.size));
        folded.map(|leaf| format!("{} = {} points", leaf.label, leaf.size)).unwrap_or_default()
    }

    /// The different levels of these heights and of the cut, from the foot up.
    pub fn distinct_levels(&self, heights: impl Iterator<Item = f64>) -> Vec<f64> {
        let levels = heights.map(|height| self.level(height)).chain(self.cut_level());
        levels.sorted_by(f64::total_cmp).dedup_by(|a, b| b - a < SAME_LEVEL).collect()
    }

    /// A cut at the height of a merge includes it, so it lies just above.
    pub fn cut_level(&self) -> Option<f64> {
        self.cut.as_ref().map(|(height, _)| self.level(*height) + 4.0 * SAME_LEVEL)
    }

    /// False for a bare shape.
    pub fn has_heights(&self) -> bool {
        self.branches.iter().any(|branch| !branch.label.is_empty())
    }

    pub fn heights(&self) -> impl Iterator<Item = f64> {
        self.branches.iter().map(|branch| branch.height)
    }
}

impl Leaf {
    /// The label of a leaf that stands for too many points to name.
    pub fn counting(size: usize) -> String {
        format!("({size})")
    }
}
