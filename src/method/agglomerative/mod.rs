//! Agglomerative clustering: merge the nearest two clusters until one is left.

mod kernel;
mod least;
mod linkage;
mod merging;
mod mistakes;
mod pairing;
mod queries;
mod recipes;
mod scenes;
mod spanning;
mod ways;

use super::Method;
use super::hierarchy::{self, DECIDE, Growth, Hierarchy};
use super::run::{Pages, Run};
use crate::data::{Setting, Settings};
use crate::fault::Result;
use crate::metric::{Metric, Space};
use crate::number::{Number, Scalar};
use crate::trace::{
    Address, END, Grid, Phase, Place, Scene, Tie, Ways, fingerprint, group_name, stage,
};
use linkage::{Kind, Linkage, Member};
use std::collections::HashMap;
use std::sync::Mutex;

const MERGE: u8 = DECIDE + 1;
const UPDATE: u8 = DECIDE + 2;
/// Up to this many points, every starting distance gets its own step.
const PAIRS_WORKED: usize = 10;

static LINKAGE: Setting =
    Setting::new("linkage", "How the distance between two clusters is measured")
        .of(&[
            &["single", "min", "minimum", "nearest"],
            &["complete", "max", "maximum", "farthest"],
            &["average", "upgma", "groupaverage", "avg"],
            &["weighted", "wpgma", "mcquitty"],
            &["centroid", "upgmc"],
            &["median", "wpgmc"],
            &["ward", "wards"],
        ])
        .said("{} linkage");
static WARD: Setting =
    Setting::new("ward", "Ward's heights: the increase in SSE, or SciPy's √(2 × increase)")
        .of(&[&["increase"], &["scipy"]])
        .only_with("linkage", "ward")
        .said("heights on the “{}” scale");

pub static METHOD: Method = Method {
    name: "agglomerative",
    synonyms: &["agnes", "hierarchical", "hac", "bottom-up"],
    title: "Agglomerative clustering",
    about: "Merge the nearest two clusters until one is left",
    on_syllabus: true,
    is_comparable: true,
    settings: &[&LINKAGE, &WARD],
    functions: &[queries::FUNCTIONS, hierarchy::FUNCTIONS],
    rules: mistakes::RULES,
    recipes: recipes::RECIPES,
    start,
};

struct Agglomerative {
    tree: Hierarchy,
    linkage: Linkage,
    /// For an exact run, each node's entries with the nodes that stood when it formed.
    links: Vec<Vec<(usize, Number)>>,
    /// For a float run, the entries that have been looked at, by node and the later first.
    recalled: Mutex<HashMap<(usize, usize), Number>>,
    ties: Vec<Tie>,
}

fn start(space: &Space, settings: &Settings) -> Result<Box<dyn Run>> {
    let linkage = Linkage::new(space, settings.choice(&LINKAGE), settings.choice(&WARD))?;
    let merging::Merged { merges, links, ties } = match linkage.kind {
        _ if space.is_exact() => merging::merge_all(space, linkage)?,
        Kind::Single => kernel::as_numbers(spanning::merge_all(space)?),
        _ => kernel::as_numbers(kernel::merge_all(space, linkage)?),
    };
    let growth = if matches!(linkage.kind, Kind::Centroid | Kind::Median) {
        Growth::UpwardWithInversions
    } else {
        Growth::Upward
    };
    Ok(Box::new(Agglomerative {
        tree: Hierarchy::new(space, merges, growth),
        linkage,
        links,
        recalled: Mutex::default(),
        ties,
    }))
}

/// The cell between a round's new cluster and the `step`-th of the others.
fn link_address(round: usize, step: usize, names: [u64; 2]) -> Address {
    Address::new(round, UPDATE, step)
        .about(fingerprint(names[0]).wrapping_add(fingerprint(names[1])))
}

impl Agglomerative {
    /// The matrix cell for two clusters that stand at the same time.
    fn link(&self, a: usize, b: usize) -> Number {
        let written =
            self.links.get(a.max(b)).and_then(|row| row.iter().find(|(node, _)| *node == a.min(b)));
        if let Some((_, entry)) = written {
            return entry.clone();
        }
        let mut recalled = self.recalled.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let defined = || {
            let (space, [x, y]) = (&self.tree.space, [a, b].map(|node| self.members(node)));
            pairing::entry(space, self.linkage.kind, &x, &y)
                .unwrap_or_else(|| self.linkage.defined(space, &x, &y))
                .number()
        };
        recalled.entry((a.max(b), a.min(b))).or_insert_with(defined).clone()
    }

    fn members(&self, node: usize) -> Vec<Member> {
        let (mut members, mut open) = (vec![], vec![(node, 0)]);
        while let Some((node, depth)) = open.pop() {
            match self.tree.join(node) {
                Some(join) => {
                    open.extend(join.children.iter().rev().map(|child| (*child, depth + 1)))
                }
                None => members.push(Member { point: node, depth }),
            }
        }
        members
    }

    /// Where a cell was written.
    fn address(&self, a: usize, b: usize) -> Address {
        let (earlier, later) = (a.min(b), a.max(b));
        if later < self.tree.size() {
            return self.linkage.start_address(earlier, later);
        }
        let round = self.tree.round_of(later);
        let step = self.others(round).iter().position(|other| *other == earlier).unwrap_or(0);
        link_address(round, step, [a, b].map(|node| group_name(self.tree.members(node))))
    }

    /// The clusters that stand beside the one a round makes.
    fn others(&self, round: usize) -> Vec<usize> {
        let mut others = self.tree.clusters_after(round);
        others.retain(|node| *node != self.tree.node_of(round));
        others
    }
}

impl Run for Agglomerative {
    fn summary(&self) -> String {
        format!("{} linkage", self.linkage.name())
    }

    fn outline(&self) -> Vec<&'static str> {
        vec![
            "Each point is a cluster",
            "Find the nearest pair",
            "Merge them",
            "Update the matrix",
            "Stop at one cluster",
        ]
    }

    fn phases(&self) -> Vec<Phase> {
        let (count, measured) = (self.tree.size(), self.tree.space.metric != Metric::Given);
        let pairs = if count <= PAIRS_WORKED { count * (count - 1) / 2 } else { 3 };
        let start = [
            Phase::new(0, stage::PAIR, "Distances", if measured { pairs } else { 0 }, 0),
            Phase::new(0, stage::START, "Start", 1, 0),
        ];
        let merge = |round: usize| {
            [
                Phase::new(round, DECIDE, "Find", 1, 1),
                Phase::new(round, MERGE, "Merge", 1, 2),
                Phase::new(round, UPDATE, "Update", count - round - 1, 3),
            ]
        };
        start
            .into_iter()
            .chain((1..count).flat_map(merge))
            .chain([Phase::new(END, stage::RESULT, "Result", 1, 4)])
            .collect()
    }

    fn round_title(&self, round: usize) -> String {
        if round == 0 {
            "Start".into()
        } else {
            format!("Merge {round} of {}", self.tree.joins.len())
        }
    }

    fn scene(&self, place: Place) -> Scene {
        scenes::scene(self, place)
    }

    fn sheet(&self, round: usize) -> Vec<Grid> {
        scenes::sheet(self, round)
    }

    fn pages(&self) -> Pages {
        Pages::Fixed(self.tree.joins.len())
    }

    fn ties(&self) -> &[Tie] {
        &self.ties
    }

    fn state(&self, round: usize) -> Option<u64> {
        // Under these linkages the matrix depends on how each cluster was built, and not only on its members.
        if matches!(self.linkage.kind, Kind::Weighted | Kind::Median) {
            return Some(fingerprint(
                self.tree
                    .clusters_after(round)
                    .iter()
                    .map(|node| self.tree.shape(*node))
                    .collect::<Vec<_>>(),
            ));
        }
        Some(self.tree.state(round))
    }

    fn ways(&self) -> &'static [Ways] {
        ways::ways_of(self.linkage.kind)
    }

    fn height_lines(&self, round: usize) -> Vec<String> {
        let [a, b] = self.tree.join_of(round).children;
        scenes::entry_lines(self, a, b)
    }

    fn hierarchy(&self) -> Option<&Hierarchy> {
        Some(&self.tree)
    }
}
