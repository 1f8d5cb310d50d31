//! Drawing a tree as it stands after any round.

use super::{Growth, Hierarchy};
use crate::number::Scalar;
use crate::trace::{Branch, Cell, Dendrogram, Leaf, Scene, Table};
use crate::words::{counted, listed};
use itertools::Itertools;
use std::collections::BinaryHeap;

/// Larger trees show their top branches only.
const LEAVES_SHOWN: usize = 30;

impl Hierarchy {
    /// The height at which the leaves stand.
    pub(super) fn foot(&self) -> f64 {
        let heights = self.joins.iter().map(|join| join.height.float());
        if self.space.is_similarity() {
            heights.fold(1.0, f64::max)
        } else {
            heights.fold(0.0, f64::min)
        }
    }

    /// The trees under `roots`, opened from the top down while `opens` allows and there is room.
    fn drawn(
        &self,
        roots: &[usize],
        opens: impl Fn(usize) -> bool,
        active: Option<usize>,
    ) -> Dendrogram {
        let mut closed: BinaryHeap<usize> = roots.iter().copied().collect();
        let mut opened = vec![];
        while let Some(node) =
            closed.peek().copied().filter(|node| opens(*node) && closed.len() < LEAVES_SHOWN)
        {
            let Some(join) = self.join(node) else { break };
            closed.pop();
            closed.extend(join.children);
            opened.insert(0, (node, join));
        }
        let leaves = closed.into_iter().sorted_by_key(|node| self.spans[*node].start).collect_vec();
        let nodes =
            leaves.iter().copied().chain(opened.iter().map(|(node, _)| *node)).collect_vec();
        let leaf = |node: &usize| {
            let size = self.spans[*node].len();
            let label = if size == 1 || self.size() <= LEAVES_SHOWN {
                self.heading(*node)
            } else {
                Leaf::counting(size)
            };
            Leaf { label, size, first: self.first[*node], cluster: None }
        };
        let branch = |(node, join): &(usize, &super::Join)| Branch {
            children: join
                .children
                .map(|child| nodes.iter().position(|node| *node == child).unwrap_or(0)),
            height: join.height.float(),
            label: join.height.compact(),
            active: active == Some(*node),
        };
        let branches = opened.iter().map(branch).collect_vec();
        // A small tree keeps its final scale, so that it grows without jumping.
        let whole = self.joins.iter().take_while(|_| self.size() <= LEAVES_SHOWN);
        let final_heights =
            whole.map(|join| (join.height.float(), join.height.compact())).collect_vec();
        let heights = branches
            .iter()
            .map(|branch| branch.height)
            .chain(final_heights.iter().map(|own| own.0));
        let foot = self.foot();
        let top = heights.fold(foot, if self.space.is_similarity() { f64::min } else { f64::max });
        Dendrogram {
            leaves: leaves.iter().map(leaf).collect(),
            branches,
            span: (foot, top),
            cut: None,
            final_heights,
        }
    }

    pub fn whole(&self) -> Dendrogram {
        self.drawn(&[self.first.len() - 1], |_| true, None)
    }

    /// The whole tree with one node marked.
    pub(super) fn marking(&self, node: usize) -> Dendrogram {
        self.drawn(&[self.first.len() - 1], |_| true, Some(node))
    }

    /// The tree after a round, with that round's work marked if `fresh`.
    pub fn after(&self, round: usize, fresh: bool) -> Dendrogram {
        let latest = (round > 0).then(|| self.node_of(round));
        let active = latest.filter(|_| fresh);
        match self.growth {
            Growth::Downward => self.drawn(
                &[self.first.len() - 1],
                |node| latest.is_some_and(|latest| node >= latest),
                active,
            ),
            _ if self.size() <= LEAVES_SHOWN => {
                self.drawn(&self.clusters_after(round), |_| true, active)
            }
            _ => self.drawn(&[latest.unwrap_or(0)], |_| true, active),
        }
    }

    /// The rounds so far, one a row.
    pub fn log(&self, rounds: usize, active: Option<usize>) -> Table {
        let (title, header) = if self.growth == Growth::Downward {
            ("Splits", ["", "splits", "from", "height"])
        } else {
            ("Merges", ["", "joins", "with", "height"])
        };
        Table::new(title, header).rows(rounds, active.map(|round| round - 1), |index| {
            let join = self.join_of(index + 1);
            let [a, b] = join.children.map(|child| Cell::new(self.heading(child)));
            vec![
                Cell::new((index + 1).to_string()),
                a,
                b,
                Cell::number(&join.height).best(active == Some(index + 1)),
            ]
        })
    }

    pub fn result_scene(&self) -> Scene {
        let inversions = (1..self.joins.len()).filter(|index| {
            self.growth == Growth::UpwardWithInversions
                && self.joins[*index].height < self.joins[index - 1].height
        });
        let inversions = inversions.map(|index| (index + 1).to_string()).collect_vec();
        let noun = if self.growth == Growth::Downward { "split" } else { "merge" };
        let mut sentence = format!(
            "The dendrogram is complete after {}. A horizontal cut through it gives a clustering.",
            counted(self.joins.len(), noun)
        );
        if !inversions.is_empty() {
            sentence += &format!(
                " Merge {} is lower than the one before: an inversion.",
                listed(inversions)
            );
        }
        let heights = crate::data::Value::numbers(
            (1..=self.joins.len()).map(|round| self.join_of(round).height.clone()),
        );
        let working = (self.size() <= 12).then(|| {
            let data = &self.space.data;
            if data.brief(&heights).contains('√') && self.size() > 5 {
                format!("heights ≈ {}", data.decimal(&heights))
            } else {
                format!("heights = {}", data.show(&heights))
            }
        });
        Scene::new(sentence)
            .working(working)
            .table(self.log(self.joins.len(), None))
            .figure(Some(self.whole()))
    }
}
