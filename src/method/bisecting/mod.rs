//! Bisecting K-Means: split the cluster with the highest SSE until there are K.

mod halving;
mod recipes;

pub use halving::Halving;

use super::centered::{self, CLUSTER_LIMIT, Centered};
use super::hierarchy::{DECIDE, entered_halves};
use super::measures::partition::{Clustering, cluster_table, clusters_scene, loose};
use super::measures::spread;
use super::run::{Pages, Run};
use super::{Call, Function, Method, Reading, kmeans};
use crate::data::{K, Partition, Settings, Value};
use crate::fault::{Fault, Result};
use crate::metric::Space;
use crate::number::Number;
use crate::trace::{
    Address, Cell, END, Grid, Phase, Place, Prefer, Scene, Tie, fingerprint, stage,
};
use crate::words::counted;

const CHOOSE: u8 = 12;
const PAIR: u8 = 14;
const TWO_MEANS: u8 = 16;

pub static METHOD: Method = Method {
    name: "bisecting",
    synonyms: &["bisecting kmeans"],
    title: "Bisecting K-Means",
    about: "Split the cluster with the highest SSE by 2-means, until there are K",
    on_syllabus: true,
    is_comparable: false,
    settings: &[&K],
    functions: &[
        &[Function::new("split(i)", "The two clusters of split i", "split(1)", split)
            .counting_steps()],
        centered::FUNCTIONS,
    ],
    rules: &[],
    recipes: recipes::RECIPES,
    start,
};

struct Bisecting {
    space: Space,
    /// Before the first split, then after each.
    partitions: Vec<Partition>,
    splits: Vec<(Halving, Vec<Vec<usize>>)>,
    ties: Vec<Tie>,
}

fn each_sse(space: &Space, groups: &[Vec<usize>]) -> Vec<Number> {
    groups.iter().map(|members| spread::sse(space, std::slice::from_ref(members))).collect()
}

fn start(space: &Space, settings: &Settings) -> Result<Box<dyn Run>> {
    kmeans::check_space(space, "bisecting K-Means")?;
    space.check_pairwise("bisecting K-Means")?;
    let missing = || {
        Fault::new("bisecting K-Means needs the number of clusters").help("add `k`").on("method")
    };
    let k = settings.count(&K, 1, space.len().min(CLUSTER_LIMIT))?.ok_or_else(missing)?;
    let (mut partitions, mut splits, mut chooser) =
        (vec![Partition { of: vec![0; space.len()], count: 1 }], vec![], space.chooser());
    for round in 1..k {
        space.hand.watch.tick(round, k)?;
        let stuck = || {
            Fault::new(format!(
                "k is {k}, but the points can be told apart into only {}",
                counted(round, "cluster")
            ))
            .help("use a smaller k")
            .on("k")
        };
        let mut groups = partitions[round - 1].groups();
        let (entered, sse) = (
            entered_halves(space, Address::new(round, DECIDE, 0), groups.iter().map(Vec::as_slice)),
            each_sse(space, &groups),
        );
        let options = sse.iter().enumerate().filter(|(_, sse)| !sse.is_zero());
        let highest = || {
            chooser.best(Address::new(round, CHOOSE, 0), Prefer::Most, options, |index| {
                Value::group(&groups[*index])
            })
        };
        let members = groups
            .remove(entered.as_ref().map(|(index, _)| *index).or_else(highest).ok_or_else(stuck)?);
        let halving = Halving::of(
            space,
            &members,
            Address::new(round, PAIR, 0),
            Address::new(round, TWO_MEANS, 0),
            &mut chooser,
        )?;
        let halves = entered
            .map(|(_, halves)| halves.into())
            .or_else(|| halving.divides().then(|| halving.halves(END)))
            .ok_or_else(stuck)?;
        groups.extend_from_slice(&halves);
        partitions.push(Partition::of_groups(&groups).in_point_order());
        splits.push((halving, halves));
    }
    Ok(Box::new(Bisecting { space: space.clone(), partitions, splits, ties: chooser.ties }))
}

fn split(call: &Call) -> Result<Reading> {
    let run: &Bisecting = call.run_of()?;
    let index = call.index(0, run.splits.len(), "split")?;
    let halves = &run.splits[index].1;
    Ok(Reading::blank(Value::pair(&halves[0], &halves[1]), Address::new(index + 1, DECIDE, 0)))
}

impl Bisecting {
    fn choice(&self, round: usize) -> Scene {
        let (space, partition, members) =
            (&self.space, &self.partitions[round - 1], &self.splits[round - 1].0.members);
        let (groups, chosen) = (partition.groups(), partition.of[members[0]]);
        let sse = each_sse(space, &groups);
        let sentence = if round == 1 {
            "All the points start in one cluster, so it is the one to split.".into()
        } else {
            format!(
                "No cluster has a higher SSE than {}, so it splits next.",
                space.data.set(members)
            )
        };
        let table = cluster_table(space, &groups, &["SSE"], Some(chosen), |cluster| {
            vec![Cell::number(&sse[cluster]).best(cluster == chosen)]
        });
        Scene {
            sentence,
            tables: vec![table],
            ..spread::sse_scene(space, partition, &spread::means(space, &groups))
        }
    }
}

impl Centered for Bisecting {
    fn space(&self) -> &Space {
        &self.space
    }

    fn iterations(&self) -> usize {
        self.splits.len()
    }

    fn clustering(&self, round: usize) -> Clustering {
        loose(&self.space, self.partitions[round.min(self.splits.len())].clone(), round, ())
    }
}

impl Run for Bisecting {
    fn summary(&self) -> String {
        format!("bisecting K-Means, K = {}", self.partitions.len())
    }

    fn outline(&self) -> Vec<&'static str> {
        vec![
            "Take the highest SSE",
            "Find its farthest pair",
            "Run 2-means on it",
            "Split, until there are K",
        ]
    }

    fn given_rule(&self) -> Option<&'static str> {
        Some("Split the cluster with the highest SSE, by 2-means from its two farthest points.")
    }

    fn phases(&self) -> Vec<Phase> {
        let split = |round: usize| {
            let iterations = self.splits[round - 1].0.iterations();
            [
                Phase::new(round, CHOOSE, "Choose", 1, 0),
                Phase::new(round, PAIR, "Seed", 1, 1),
                Phase::new(round, TWO_MEANS, "2-means", iterations, 2),
                Phase::new(round, DECIDE, "Split", 1, 3),
            ]
        };
        (1..=self.splits.len())
            .flat_map(split)
            .chain([Phase::new(END, stage::RESULT, "Result", 1, 3)])
            .collect()
    }

    fn round_title(&self, round: usize) -> String {
        format!("Split {round} of {}", self.splits.len())
    }

    fn scene(&self, Place { round, stage, step }: Place) -> Scene {
        let space = &self.space;
        let Some((halving, halves)) = self.splits.get(round.wrapping_sub(1)) else {
            return clusters_scene(
                space,
                &self.partitions[self.splits.len()],
                format!(
                    "There are {}, as many as were asked for.",
                    counted(self.partitions.len(), "cluster")
                ),
            );
        };
        match stage {
            CHOOSE => self.choice(round),
            PAIR => halving.pair_scene(space),
            TWO_MEANS if step == 0 => halving.iteration_scene(space, 1).ask(
                "the two halves that 2-means ends with, like {A, B} {C}",
                format!("split({round})"),
            ),
            TWO_MEANS => halving.iteration_scene(space, step + 1),
            _ => {
                let sentence = format!(
                    "The halves {} and {} replace their cluster.",
                    space.data.set(&halves[0]),
                    space.data.set(&halves[1])
                );
                clusters_scene(space, &self.partitions[round], sentence)
                    .ask("the SSE of all the clusters", format!("sse(after={round})"))
            }
        }
    }

    fn sheet(&self, round: usize) -> Vec<Grid> {
        match round {
            0 => vec![],
            END => vec![Grid::list("At the end", [("clusters", "clusters()"), ("SSE", "sse()")])],
            _ => vec![Grid::list(
                "Split",
                [
                    ("halves", format!("split({round})")),
                    ("total SSE", format!("sse(after={round})")),
                ],
            )],
        }
    }

    fn pages(&self) -> Pages {
        Pages::Fixed(self.splits.len())
    }

    fn ties(&self) -> &[Tie] {
        &self.ties
    }

    fn state(&self, round: usize) -> Option<u64> {
        Some(fingerprint(&self.partitions[round.min(self.splits.len())]))
    }

    fn centered(&self) -> Option<&dyn Centered> {
        Some(self)
    }
}
