//! K-Means: assign every point to its nearest center, move each center, and repeat.

mod kernel;
mod lloyd;
mod mistakes;
mod recipes;
mod scenes;
pub mod seeding;

use super::Method;
use super::centered::{
    self, ASSIGN, CLUSTER_LIMIT, Centered, Grounds, SCORE, STOP, UPDATE, center_address,
    cluster_address,
};
use super::measures::partition::{Clustering, in_number_type};
use super::measures::spread;
use super::run::{Pages, Run};
use crate::data::{
    CENTERS, CLUSTERS, Content, Data, K, MAX_ITERATIONS, Partition, Points, Setting, Settings, TIES,
};
use crate::fault::{Blame, Fault, Result, refuse};
use crate::metric::{Metric, Space};
use crate::number::{Number, Numbers};
use crate::trace::{
    Address, END, Figure, Grid, Hand, Phase, Place, Prefer, Scene, Tie, fingerprint, stage,
};
use lloyd::{Ending, Plan, Round, Update};
use rayon::prelude::*;
use seeding::{INIT, SEED, Seeding};
use std::sync::{Arc, Mutex};

static UPDATE_RULE: Setting = Setting::new(
    "update",
    "How centers move: to the mean, to the median, or to the mean after every point",
)
.of(&[&["mean", "batch"], &["median"], &["online", "sequential", "macqueen"]])
.said("{} updates");

/// Online updates revisit a whole cluster after every point.
const ONLINE_LIMIT: usize = 2_000;

pub static METHOD: Method = Method {
    name: "kmeans",
    synonyms: &["lloyd", "kmean"],
    title: "K-Means",
    about: "Assign points to the nearest center, move the centers, repeat",
    on_syllabus: true,
    is_comparable: true,
    settings: &[&CENTERS, &K, &CLUSTERS, &INIT, &SEED, &UPDATE_RULE, &TIES, &MAX_ITERATIONS],
    functions: &[centered::FUNCTIONS],
    rules: mistakes::RULES,
    recipes: recipes::RECIPES,
    start: |space, settings| Ok(Box::new(KMeans::start(space, settings)?)),
};

pub struct KMeans {
    space: Space,
    plan: Plan,
    seeding: Option<Seeding>,
    /// The start, then each iteration.
    rounds: Vec<Round>,
    ending: Ending,
    ties: Vec<Tie>,
    /// Large runs store only centers; this is the last partition worked out from them.
    recent: Mutex<Option<(usize, Arc<Partition>)>>,
}

impl KMeans {
    fn start(space: &Space, settings: &Settings) -> Result<Self> {
        check_space(space, "K-Means")?;
        let update = match settings.choice(&UPDATE_RULE) {
            "median" => Update::Median,
            "online" if space.len() > ONLINE_LIMIT => {
                refuse!("online updates take at most {ONLINE_LIMIT} points"; "use update = \"mean\"")
            }
            "online" => Update::Online,
            _ => Update::Mean,
        };
        let plan = Plan {
            update,
            stay: settings.choice(&TIES) == "stay",
            most: settings.max_iterations()?,
        };
        let partition = settings.read(&CLUSTERS, |value| Partition::read(&space.data, value))?;
        if ["centers", "clusters", "init"].iter().filter(|name| settings.names(name)).count() > 1 {
            let fault = Fault::new("K-Means has two starts")
                .help("keep one of `centers`, `clusters` and `init`");
            return Err(fault.on(if partition.is_some() { "clusters" } else { "init" }));
        }
        match (centered::given_centers(space, settings)?, partition) {
            (Some(centers), _) => Self::run(space, plan, Round::at(centers), None),
            (_, Some(partition)) => {
                centered::check_count(partition.count, settings).on("clusters")?;
                Self::run(space, plan, plan.start_from(space, partition).on("clusters")?, None)
            }
            _ => {
                let Some(k) = settings.count(&K, 1, space.len().min(CLUSTER_LIMIT))? else {
                    return Err(Fault::new("K-Means needs a start")
                        .help("give `centers`, `clusters` or `k`")
                        .on("method"));
                };
                let seeding = Seeding::choose(space, settings, k)?;
                let copied = |(center, place)| space.hand.copied(center_address(0, center), place);
                let centers = seeding.centers(space).into_iter().enumerate().map(copied).collect();
                Self::run(space, plan, Round::at(centers), Some(seeding))
            }
        }
    }

    /// Plain K-Means from these centers, as other methods need it.
    pub fn from_centers(space: &Space, centers: Vec<Vec<Number>>) -> Result<Self> {
        Self::run(
            space,
            Plan { update: Update::Mean, stay: false, most: 300 },
            Round::at(centers),
            None,
        )
    }

    fn run(space: &Space, plan: Plan, start: Round, seeding: Option<Seeding>) -> Result<Self> {
        let mut chooser = space.chooser();
        chooser.ties = seeding.as_ref().map_or_else(Vec::new, |seeding| seeding.ties.clone());
        let (rounds, ending) = if !space.is_exact()
            && space.metric.is_euclidean()
            && plan.update == Update::Mean
            && !plan.stay
        {
            kernel::iterate(space, plan.most, start)?
        } else {
            in_number_type!(space, T => plan.iterate::<T>(space, start, &mut chooser)?)
        };
        Ok(Self {
            space: space.clone(),
            plan,
            seeding,
            rounds,
            ending,
            ties: chooser.ties,
            recent: Mutex::default(),
        })
    }

    fn last(&self) -> usize {
        self.rounds.len() - 1
    }

    fn k(&self) -> usize {
        self.rounds[0].centers.len()
    }

    /// One point's cluster in a round from 1 on, without working out the others'.
    fn cluster_at(&self, round: usize, point: usize) -> usize {
        match &self.rounds[round].partition {
            Some(partition) => partition.of[point],
            None => lloyd::nearest(&self.space, &self.rounds[round - 1].centers, point),
        }
    }

    pub fn partition(&self, round: usize) -> Arc<Partition> {
        let round = round.min(self.last());
        if let Some(partition) = &self.rounds[round].partition {
            return partition.clone();
        }
        if round == 0 {
            return self.partition(1);
        }
        let mut recent = self.recent.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let known = recent.take().filter(|(own, _)| *own == round);
        let fresh =
            || (round, Arc::new(lloyd::assign_all(&self.space, &self.rounds[round - 1].centers)));
        recent.insert(known.unwrap_or_else(fresh)).1.clone()
    }

    /// The centers that the SSE of a round is measured about.
    fn scored_centers(&self, round: usize) -> Vec<Vec<Number>> {
        if self.space.hand.uses(&mistakes::SSE_OLD_CENTERS) {
            self.centers(round.min(self.last()).saturating_sub(1))
        } else {
            self.centers(round)
        }
    }

    fn final_clustering(&self) -> Clustering {
        Clustering::new(self.partition(END), cluster_address(END, 0)).written(&self.space.hand)
    }

    pub fn all_ties(&self) -> &[Tie] {
        &self.ties
    }
}

/// Refuses data or a metric for which a mean makes no sense.
pub fn check_space(space: &Space, method: &str) -> Result<()> {
    space.coordinates(method)?;
    if matches!(space.metric, Metric::Hamming | Metric::Jaccard) {
        let fault = Fault::new(format!(
            "{method} moves its centers to means, to which {} distance does not apply",
            space.metric.title()
        ));
        return Err(fault.help("use kmedoids, or another metric").on("metric"));
    }
    space.check_distances(method)
}

/// The partition with the least SSE that K-Means reaches from several seeded k-means++ starts, in floats.
pub fn best_of_restarts(space: &Space, k: usize) -> Result<Partition> {
    let points = space.coordinates("K-Means")?;
    let floats = Points {
        dimensions: points.dimensions,
        values: Numbers::inexact(points.values.floats().to_vec()),
    };
    let data = Arc::new(Data::of(Content::Points(Arc::new(floats))));
    let floats = Space::new(
        data,
        &Settings::default(),
        Hand::watched(space.hand.watch.clone()),
        space.len(),
    )?;
    let starts = (200_000 / space.len()).clamp(3, 40);
    space.hand.watch.spend(starts * space.len() * k);
    let run = |seed: usize| {
        let centers = Seeding::spread_out(&floats, k, seed as u64).centers(&floats);
        let partition = KMeans::from_centers(&floats, centers)?.partition(END).in_point_order();
        Ok((spread::sse(&floats, &partition.groups()), partition))
    };
    let mut runs = (0..starts).into_par_iter().map(run).collect::<Result<Vec<_>>>()?;
    let best =
        (0..starts).fold(0, |best, other| if runs[other].0 < runs[best].0 { other } else { best });
    Ok(runs.swap_remove(best).1)
}

impl Centered for KMeans {
    fn space(&self) -> &Space {
        &self.space
    }

    fn iterations(&self) -> usize {
        if let Ending::Converged(round) = self.ending { round } else { self.last() }
    }

    fn clustering(&self, round: usize) -> Clustering {
        let clustering = match round {
            END => self.final_clustering(),
            // Before any iteration, the clusters are those that the starting centers attract.
            0 if self.rounds[0].partition.is_none() => {
                Clustering::new(self.partition(1), cluster_address(1, 0))
            }
            _ => Clustering::new(self.partition(round), cluster_address(round, 0)),
        };
        Clustering {
            scored: Some((Address::new(round, SCORE, 0), self.scored_centers(round))),
            ..clustering
        }
    }

    fn centers(&self, round: usize) -> Vec<Vec<Number>> {
        let centers = &self.rounds[round.min(self.last())].centers;
        if round != END || !self.space.is_exact() {
            return centers.clone();
        }
        // The final centers follow the final clusters, which the student may have entered on their own.
        let (theirs, ours) = (self.final_clustering().partition, self.partition(END));
        let center = |cluster: usize| {
            let members = theirs.members(cluster);
            let place = match members == ours.members(cluster) {
                true => centers[cluster].clone(),
                false => self.plan.center(&self.space, &members, &centers[cluster], self.k()),
            };
            self.space.hand.coordinates(center_address(END, cluster), place)
        };
        (0..self.k()).map(center).collect()
    }

    fn center_lines(&self, center: usize, round: usize) -> Vec<String> {
        scenes::center_working(self, center, round)
    }

    fn grounds(&self, point: usize, round: usize) -> Option<Grounds> {
        let is_given = round == 0 && self.rounds[0].partition.is_some();
        let values = scenes::assignment_distances(self, round.clamp(1, self.last()), point);
        (!is_given).then_some(Grounds { values, prefer: Prefer::Least })
    }
}

impl Run for KMeans {
    fn summary(&self) -> String {
        format!("K-Means, K = {}", self.k())
    }

    fn outline(&self) -> Vec<&'static str> {
        let update = if self.plan.update == Update::Median {
            "Move each to its median"
        } else {
            "Move each to its mean"
        };
        vec![
            "Start with K centers",
            "Assign to the nearest",
            update,
            "Measure the SSE",
            "Stop if none moved",
        ]
    }

    fn phases(&self) -> Vec<Phase> {
        let seeds = self.seeding.as_ref().map_or(0, Seeding::steps);
        let start = [
            Phase::new(0, stage::START, "Seed", seeds, 0),
            Phase::new(0, stage::START + 1, "Start", 1, 0),
        ];
        let iteration = |round: usize| {
            [
                Phase::new(round, ASSIGN, "Assign", self.space.len(), 1),
                Phase::new(round, UPDATE, "Update", self.k(), 2),
                Phase::new(round, SCORE, "SSE", 1, 3),
                Phase::new(round, STOP, "Stop?", 1, 4),
            ]
        };
        start
            .into_iter()
            .chain((1..=self.last()).flat_map(iteration))
            .chain([Phase::new(END, stage::RESULT, "Result", 1, 4)])
            .collect()
    }

    fn round_title(&self, round: usize) -> String {
        if round == 0 { "Start".into() } else { format!("Iteration {round}") }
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
        let round = &self.rounds[round.min(self.last())];
        // The last iteration's clusters matter too: `moved` and online updates read them.
        Some(fingerprint((&round.centers, &round.partition)))
    }

    fn given_figure(&self) -> Option<Figure> {
        let given = self.seeding.is_none() && self.rounds[0].partition.is_none();
        let plot = self.space.plot(|_| None, &[]).filter(|_| given)?;
        Some(self.space.with_centers(plot, &self.rounds[0].centers, "μ").into())
    }

    fn centered(&self) -> Option<&dyn Centered> {
        Some(self)
    }
}
