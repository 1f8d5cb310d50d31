//! X-means: keep splitting clusters while the BIC says that two fit better than one.

mod scenes;

use super::bisecting::Halving;
use super::centered::{self, CLUSTER_LIMIT, Centered};
use super::kmeans::{self, KMeans};
use super::measures::partition::{Clustering, loose};
use super::measures::spread::{self, Bic};
use super::run::{Pages, Run};
use super::{Call, Draft, Function, Method, Reading, Recipe};
use crate::data::{K, Partition, Settings, Value};
use crate::fault::Result;
use crate::metric::Space;
use crate::number::{Number, Scalar};
use crate::trace::{
    Address, Chooser, END, Grid, Phase, Place, Prefer, Scene, Tie, fingerprint, group_name, stage,
};

const TEST: u8 = 12;
const KEEP: u8 = 14;
const RERUN: u8 = 16;
const DEFAULT_MOST: usize = 20;

pub static METHOD: Method = Method {
    name: "xmeans",
    synonyms: &[],
    title: "X-means",
    about: "Find K by splitting clusters while the BIC rises",
    on_syllabus: false,
    is_comparable: false,
    settings: &[&K],
    functions: &[
        &[Function::new(
            "bic_of(clusters)",
            "The BIC of these clusters, counting only their points",
            "bic_of([{P1, P2}, {P3, P4}])",
            bic_of,
        )
        .with_ways(spread::WAYS)
        .explained(scenes::explain)],
        centered::FUNCTIONS,
    ],
    rules: &[],
    recipes: &[Recipe::new(
        "bic",
        "The BIC of a clustering",
        "Find the SSE, then the shared variance, the log-likelihood and the charge.",
        |maker| {
            let groups = maker.groups(maker.by_level([&[2, 2][..], &[3, 2], &[2, 3, 2]]));
            let text = "With R points in K clusters of sizes Rₙ on a line, let v = SSE/(R − K) and \
                    BIC = Σ Rₙ ln(Rₙ/R) − (R/2) ln(2πv) − (R − K)/2 − K ln R. What is the BIC of these clusters?";
            Draft::new(text, "bic()").with("method", "none").with("points", groups.concat()).with("clusters", groups)
        },
    )
    .beyond_syllabus()],
    start,
};

struct XMeans {
    space: Space,
    /// The first split into two, if the points allow it.
    opening: Option<Halving>,
    /// At the start, then after each round.
    partitions: Vec<Partition>,
    rounds: Vec<Vec<Test>>,
    most: usize,
    ties: Vec<Tie>,
}

/// One cluster's trial split.
struct Test {
    members: Vec<usize>,
    halving: Option<Halving>,
    /// The BIC whole and split, where both are defined.
    scores: Option<[Number; 2]>,
    kept: bool,
}

fn bic_address(groups: &[Vec<usize>]) -> Address {
    Address::new(0, stage::MEASURE, 3).about(
        groups.iter().map(|members| fingerprint(group_name(members))).fold(0, u64::wrapping_add),
    )
}

fn score(space: &Space, groups: &[Vec<usize>]) -> Result<Number> {
    Ok(space.hand.number(bic_address(groups), Bic::<Number>::of(space, groups)?.score))
}

fn groups_asked(call: &Call) -> Result<Vec<Vec<usize>>> {
    let mut groups = call.data().disjoint_groups(&call.arguments[0].items()?)?;
    groups.retain(|members| !members.is_empty());
    Ok(groups)
}

fn bic_of(call: &Call) -> Result<Reading> {
    let groups = groups_asked(call)?;
    Ok(Reading::blank(score(call.space(), &groups)?, bic_address(&groups)))
}

fn halve(
    space: &Space,
    members: &[usize],
    at: Address,
    chooser: &mut Chooser,
) -> Result<Option<Halving>> {
    if spread::sse(space, &[members.to_vec()]).is_zero() {
        return Ok(None);
    }
    Ok(Some(Halving::of(space, members, at, at.part(1), chooser)?).filter(Halving::divides))
}

fn start(space: &Space, settings: &Settings) -> Result<Box<dyn Run>> {
    kmeans::check_space(space, "X-means")?;
    space.check_pairwise("X-means")?;
    let most = settings.count(&K, 2, CLUSTER_LIMIT)?.unwrap_or(DEFAULT_MOST);
    let (all, mut chooser): (Vec<usize>, _) = ((0..space.len()).collect(), space.chooser());
    let opening = halve(space, &all, Address::new(0, stage::START, 0), &mut chooser)?;
    let first = Partition::of_groups(
        &opening.as_ref().map_or_else(|| vec![all], |halving| halving.halves(END)),
    );
    let (mut partitions, mut rounds) = (vec![first.in_point_order()], vec![]);
    for round in 1..=most {
        space.hand.watch.tick(round, 0)?;
        let groups = loose(space, partitions[round - 1].clone(), round - 1, ())
            .partition
            .in_point_order()
            .groups();
        if groups.len() >= most {
            break;
        }
        let mut tests = vec![];
        for (step, members) in groups.into_iter().enumerate() {
            let halving = halve(space, &members, Address::new(round, TEST, step), &mut chooser)?;
            let both = |halving: &Halving| {
                Some([
                    score(space, std::slice::from_ref(&members)).ok()?,
                    score(space, &halving.halves(END)).ok()?,
                ])
            };
            tests.push(Test {
                scores: halving.as_ref().and_then(both),
                members,
                halving,
                kept: false,
            });
        }
        keep_the_best(&mut tests, most, round, &mut chooser);
        let parts = |test: &Test| {
            test.halving
                .as_ref()
                .filter(|_| test.kept)
                .map_or_else(|| vec![test.members.clone()], |halving| halving.halves(END))
        };
        let (groups, grew): (Vec<_>, _) =
            (tests.iter().flat_map(parts).collect(), tests.iter().any(|test| test.kept));
        rounds.push(tests);
        if !grew {
            partitions.push(partitions[round - 1].clone());
            break;
        }
        let all: Vec<usize> = (0..space.len()).collect();
        let rerun = KMeans::from_centers(
            &space.subset(&all, Address::new(round, RERUN, 0))?,
            spread::means(space, &groups),
        )?;
        chooser.ties.extend_from_slice(rerun.all_ties());
        partitions.push(rerun.partition(END).in_point_order());
    }
    Ok(Box::new(XMeans {
        space: space.clone(),
        opening,
        partitions,
        rounds,
        most,
        ties: chooser.ties,
    }))
}

/// Keeps every split that raises the BIC or, if there is no room for all, those that raise it most.
fn keep_the_best(tests: &mut [Test], most: usize, round: usize, chooser: &mut Chooser) {
    let gain = |(index, test): (usize, &Test)| {
        test.scores
            .clone()
            .map(|[whole, split]| (index, split - whole))
            .filter(|(_, gain)| *gain > Number::count(0))
    };
    let mut gains: Vec<(usize, Number)> = tests.iter().enumerate().filter_map(gain).collect();
    for surplus in 0..(tests.len() + gains.len()).saturating_sub(most) {
        let at = Address::new(round, KEEP, 0).about(surplus as u64);
        let dropped = chooser.best(at, Prefer::Least, gains.iter().rev().cloned(), |index| {
            Value::group(&tests[*index].members)
        });
        gains.retain(|(index, _)| Some(*index) != dropped);
    }
    gains.into_iter().for_each(|(index, _)| tests[index].kept = true);
}

impl Centered for XMeans {
    fn space(&self) -> &Space {
        &self.space
    }

    fn iterations(&self) -> usize {
        self.rounds.len()
    }

    fn clustering(&self, round: usize) -> Clustering {
        loose(&self.space, self.partitions[round.min(self.rounds.len())].clone(), round, ())
    }
}

impl Run for XMeans {
    fn summary(&self) -> String {
        format!("X-means, K at most {}", self.most)
    }

    fn outline(&self) -> Vec<&'static str> {
        vec![
            "Start with K = 2",
            "Try to split each",
            "Keep those that gain BIC",
            "Rerun K-Means on all",
        ]
    }

    fn given_rule(&self) -> Option<&'static str> {
        Some("Start from two clusters; k is the most allowed.")
    }

    fn phases(&self) -> Vec<Phase> {
        let round = |(index, tests): (usize, &Vec<Test>)| {
            let rerun = tests.iter().any(|test| test.kept).into();
            [
                Phase::new(index + 1, TEST, "Test", tests.len(), 1),
                Phase::new(index + 1, KEEP, "Decide", 1, 2),
                Phase::new(index + 1, RERUN, "Rerun", rerun, 3),
            ]
        };
        let start = std::iter::once(Phase::new(0, stage::START, "Start", 1, 0));
        start
            .chain(self.rounds.iter().enumerate().flat_map(round))
            .chain([Phase::new(END, stage::RESULT, "Result", 1, 2)])
            .collect()
    }

    fn round_title(&self, round: usize) -> String {
        if round == 0 { "Start".into() } else { format!("Round {round}") }
    }

    fn scene(&self, place: Place) -> Scene {
        scenes::scene(self, place)
    }

    fn sheet(&self, round: usize) -> Vec<Grid> {
        scenes::sheet(self, round)
    }

    fn pages(&self) -> Pages {
        Pages::Open
    }

    fn ties(&self) -> &[Tie] {
        &self.ties
    }

    fn state(&self, round: usize) -> Option<u64> {
        Some(fingerprint(&self.partitions[round.min(self.rounds.len())]))
    }

    fn centered(&self) -> Option<&dyn Centered> {
        Some(self)
    }
}
