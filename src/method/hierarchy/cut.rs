//! Cutting a tree by height, by count or by round.

use super::{Growth, Hierarchy};
use crate::fault::{Result, refuse};
use crate::method::measures::partition::{Clustering, cluster_table, loose};
use crate::method::{Call, Sees};
use crate::number::{Number, Scalar};
use crate::trace::{END, Grid, Hand, Rule, Scene, fingerprint, group_name};
use crate::words::counted;

const LONE_POINTS: &str =
    "The clusters are the branches that the cut line crosses, lone points included.";

pub static STRICT: Rule = Rule::convention(
    "cut-strict",
    "leave out a merge that is exactly at the cut",
    "A merge exactly at the cut counts as made.",
);
pub static COUNT_MERGES: Rule = Rule::mistake(
    "cut-count-merges",
    "count the merges above the cut and forget to add 1",
    LONE_POINTS,
);
pub static DROP_SINGLETONS: Rule =
    Rule::mistake("cut-drop-singletons", "do not count lone points as clusters", LONE_POINTS);

/// Loses clusters from a cut as the faulty ways of counting do.
pub fn miscount(hand: &Hand, groups: &mut Vec<Vec<usize>>) {
    if hand.uses(&COUNT_MERGES) {
        groups.pop();
    }
    groups.retain(|members| members.len() > 1 || !hand.uses(&DROP_SINGLETONS));
}

enum Cut {
    Round(usize),
    Height(Number),
}

impl Hierarchy {
    fn round_with(&self, clusters: usize) -> usize {
        if self.growth == Growth::Downward { clusters - 1 } else { self.size() - clusters }
    }

    fn asked_cut(&self, call: &Call) -> Result<Cut> {
        if call.named.len() > 1 {
            refuse!("a cut is given in two ways"; "use one of k=, height= and after=");
        }
        match (call.named("k"), call.named("height")) {
            (Some(k), _) => match k.whole()? {
                k if (1..=self.size() as i64).contains(&k) => {
                    Ok(Cut::Round(self.round_with(k as usize)))
                }
                k => {
                    refuse!("{} cannot be cut into {k} clusters", counted(self.size(), "point"); "use k from 1 to {}", self.size())
                }
            },
            (_, Some(height)) => Ok(Cut::Height(height.number()?)),
            _ => Ok(Cut::Round(call.after()?.min(self.joins.len()))),
        }
    }

    /// Whether height `a` comes before height `b` on the way up the tree.
    fn below(&self, a: &Number, b: &Number) -> bool {
        if self.space.is_similarity() { a > b } else { a < b }
    }

    /// A subtree stays whole only if all its merges are at or below the cut.
    fn kept_at(&self, cut: &Number) -> Vec<bool> {
        let mut kept = vec![true; self.size()];
        for join in &self.joins {
            let made = if join.height == *cut {
                !self.space.hand.uses(&STRICT)
            } else {
                self.below(&join.height, cut)
            };
            kept.push(made && join.children.iter().all(|child| kept[*child]));
        }
        kept
    }

    pub fn clustering(&self, call: &Call) -> Result<Clustering> {
        let height = match self.asked_cut(call)? {
            Cut::Round(round) => {
                return Ok(loose(
                    &self.space,
                    self.partition(&self.clusters_after(round)),
                    round,
                    (),
                ));
            }
            Cut::Height(height) => height,
        };
        let kept = self.kept_at(&height);
        let tops = self.tops(|node| kept[node]);
        let clustering = Clustering {
            sees: Sees::Heights,
            ..loose(&self.space, self.partition(&tops), END, &height)
        };
        if self.growth != Growth::UpwardWithInversions {
            return Ok(Clustering { horizon: self.round_with(tops.len()), ..clustering });
        }
        let made = (self.size()..kept.len()).filter(|node| kept[*node] && self.space.is_exact());
        Ok(Clustering {
            history: made
                .map(|node| (self.round_of(node), fingerprint(group_name(self.members(node)))))
                .collect(),
            ..clustering
        })
    }

    pub fn explain_cut(&self, call: &Call) -> Result<Scene> {
        let height = match self.asked_cut(call)? {
            Cut::Round(round) => return Ok(self.cut_scene(self.size() - self.standing(round))),
            Cut::Height(height) => height,
        };
        let kept = self.kept_at(&height);
        let tops = self.tops(|node| kept[node]);
        let mut sentence = format!(
            "A cut at {} keeps the merges below the line, and leaves {}.",
            height.brief(),
            counted(tops.len(), "cluster")
        );
        if self.joins.iter().any(|join| join.height == height) {
            sentence += &format!(" {}", STRICT.ours);
        }
        Ok(self.cut_at(&tops, Some(height), sentence))
    }

    pub fn cut_scene(&self, clusters: usize) -> Scene {
        let tops = self.clusters_after(self.round_with(clusters));
        let (made, rest) = self.joins.split_at(self.size() - clusters);
        let highest = made
            .iter()
            .map(|join| &join.height)
            .reduce(|a, b| if self.below(a, b) { b } else { a });
        // Only a join of two whole clusters can spoil the cut; those above it follow.
        let next = rest
            .iter()
            .filter(|join| join.children.iter().all(|child| *child < self.size() + made.len()))
            .map(|join| &join.height);
        let lowest = next.reduce(|a, b| if self.below(b, a) { b } else { a });
        let (at_least, under) =
            if self.space.is_similarity() { ("≥", ">") } else { ("≤", "<") };
        let count = counted(clusters, "cluster");
        // Roots are hard to compare by eye.
        let plain = |height: &Number| {
            if height.brief().contains('√') { height.decimal() } else { height.brief() }
        };
        let (line, sentence) = match (highest, lowest) {
            (Some(low), Some(high)) if self.below(low, high) => (
                Some(Number::mean([low.clone(), high.clone()])),
                format!(
                    "A cut at any height h with {} {at_least} h {under} {} leaves {count}.",
                    plain(low),
                    plain(high)
                ),
            ),
            (Some(_), Some(_)) => (
                None,
                format!(
                    "No horizontal line leaves {count}, because heights tie or turn back. These are the clusters at that stage."
                ),
            ),
            (Some(low), None) => {
                (Some(low.clone()), format!("A cut at the top, {}, leaves {count}.", plain(low)))
            }
            (None, Some(high)) => (
                Some(Number::mean([high.clone(), Number::approximate(self.foot())])),
                format!(
                    "A cut below the first merge, at {}, leaves every point alone: {count}.",
                    plain(high)
                ),
            ),
            (None, None) => (None, "One point is one cluster.".into()),
        };
        self.cut_at(&tops, line, sentence)
    }

    fn cut_at(&self, tops: &[usize], line: Option<Number>, sentence: String) -> Scene {
        let partition = self.partition(tops);
        let mut dendrogram = self.whole();
        for leaf in &mut dendrogram.leaves {
            let cluster = partition.of[leaf.first];
            leaf.cluster = (self.spans[tops[cluster]].len() >= leaf.size).then_some(cluster);
        }
        // A line through a leaf that stands for several clusters would count them as one.
        let line = line.filter(|_| dendrogram.leaves.iter().all(|leaf| leaf.cluster.is_some()));
        dendrogram.cut = line.map(|height| (height.float(), height.compact()));
        let other_figure = self.space.plot(|point| Some(partition.of[point]), &[]).map(Into::into);
        Scene { other_figure, ..Scene::new(sentence) }
            .table(cluster_table(&self.space, &partition.groups(), &[], None, |_| vec![]))
            .figure(Some(dendrogram))
    }
}

/// The worksheet's blanks for the first few cuts.
pub fn cuts_grid(tree: &Hierarchy) -> Grid {
    Grid::list(
        "Cuts",
        (2..tree.size().min(5)).map(|k| (counted(k, "cluster"), format!("clusters(k={k})"))),
    )
}
