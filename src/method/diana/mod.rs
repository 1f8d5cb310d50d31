//! DIANA: split the widest cluster by growing a splinter group, until every point is alone.

mod queries;
mod recipes;
mod scenes;
mod splitting;

use super::Method;
use super::hierarchy::{self, DECIDE, Growth, Hierarchy};
use super::measures::partition::in_number_type;
use super::run::{Pages, Run};
use crate::data::Settings;
use crate::fault::Result;
use crate::metric::{Metric, Space, scenes::distance_grid};
use crate::trace::{END, Grid, Phase, Place, Rule, Scene, Tie, stage};
use splitting::Split;

const CHOOSE: u8 = DECIDE - 3;
const SEED: u8 = DECIDE - 2;
const MOVE: u8 = DECIDE - 1;

static NO_FOLLOWERS: Rule = Rule::mistake(
    "diana-no-followers",
    "split off the first point and stop",
    "Other points follow the splinter group while they are nearer to it on average.",
);
static HEIGHT_GAP: Rule = Rule::mistake(
    "diana-height-gap",
    "take the mean gap between the halves as the height",
    "A split's height is the diameter of the cluster before it splits.",
);

pub static METHOD: Method = Method {
    name: "diana",
    synonyms: &["divisive", "top-down"],
    title: "DIANA (divisive clustering)",
    about: "Split the widest cluster by growing a splinter group",
    on_syllabus: true,
    is_comparable: true,
    settings: &[],
    functions: &[queries::FUNCTIONS, hierarchy::FUNCTIONS],
    rules: &[
        &NO_FOLLOWERS,
        &HEIGHT_GAP,
        hierarchy::RULES[0],
        hierarchy::RULES[1],
        hierarchy::RULES[2],
    ],
    recipes: recipes::RECIPES,
    start,
};

struct Diana {
    tree: Hierarchy,
    splits: Vec<Split>,
    ties: Vec<Tie>,
}

fn start(space: &Space, _: &Settings) -> Result<Box<dyn Run>> {
    space.check_distances("DIANA")?;
    space.check_pairwise("DIANA")?;
    let mut chooser = space.chooser();
    let splits = in_number_type!(space, T => splitting::split_all::<T>(space, &mut chooser)?);
    let merges = splits
        .iter()
        .rev()
        .map(|split| (split.splinter[0], split.stayer, split.height.clone()))
        .collect();
    Ok(Box::new(Diana {
        tree: Hierarchy::new(space, merges, Growth::Downward),
        splits,
        ties: chooser.ties,
    }))
}

impl Run for Diana {
    fn summary(&self) -> String {
        "DIANA".into()
    }

    fn outline(&self) -> Vec<&'static str> {
        vec![
            "Start with one cluster",
            "Take the widest",
            "Start a splinter group",
            "Move points that gain",
            "Split, and repeat",
        ]
    }

    fn phases(&self) -> Vec<Phase> {
        let split = |(index, split): (usize, &Split)| {
            let (round, size) = (index + 1, self.tree.members(self.tree.node_of(index + 1)).len());
            // The last look for a gain is needless once a single point is left.
            let moves = split.splinter.len() - usize::from(split.splinter.len() + 1 == size);
            [
                Phase::new(round, CHOOSE, "Choose", 1, 1),
                Phase::new(round, SEED, "Splinter", 1, 2),
                Phase::new(round, MOVE, "Move", moves, 3),
                Phase::new(round, DECIDE, "Split", 1, 4),
            ]
        };
        let start = std::iter::once(Phase::new(0, stage::START, "Start", 1, 0));
        start
            .chain(self.splits.iter().enumerate().flat_map(split))
            .chain([Phase::new(END, stage::RESULT, "Result", 1, 4)])
            .collect()
    }

    fn round_title(&self, round: usize) -> String {
        if round == 0 { "Start".into() } else { format!("Split {round} of {}", self.splits.len()) }
    }

    fn scene(&self, place: Place) -> Scene {
        scenes::scene(self, place)
    }

    fn sheet(&self, round: usize) -> Vec<Grid> {
        match round {
            0 if self.tree.space.metric == Metric::Given => vec![],
            0 => vec![distance_grid(&self.tree.space, "distance")],
            END => vec![
                Grid::list("At the end", [("all heights", "heights()"), ("tree", "tree()")]),
                hierarchy::cuts_grid(&self.tree),
            ],
            _ => scenes::sheet(self, round),
        }
    }

    fn pages(&self) -> Pages {
        Pages::Fixed(self.splits.len())
    }

    fn ties(&self) -> &[Tie] {
        &self.ties
    }

    fn state(&self, round: usize) -> Option<u64> {
        Some(self.tree.state(round))
    }

    fn height_lines(&self, round: usize) -> Vec<String> {
        vec![scenes::height_line(self, round)]
    }

    fn hierarchy(&self) -> Option<&Hierarchy> {
        Some(&self.tree)
    }
}
