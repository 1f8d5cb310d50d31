//! Choosing K from the best partition for each K: by the elbow of the SSE, or by the mean silhouette.

mod recipes;
mod scenes;

use super::centered::{self, Centered};
use super::measures::optimum::{Optimum, Search};
use super::measures::partition::{Clustering, loose};
use super::measures::silhouette::{self, Silhouettes};
use super::run::{Pages, Run};
use super::{Call, Function, Method, Reading};
use crate::data::{K, Setting, Settings, Value};
use crate::fault::{Result, refuse};
use crate::metric::Space;
use crate::number::{Number, Scalar};
use crate::trace::{Address, END, Grid, Phase, Place, Prefer, Rule, Scene, Tie, stage};

const BEST: u8 = stage::START + 1;
const SCORE: u8 = stage::MEASURE + 2;
const CHOICE: Address = Address::new(END, stage::START, 0);
const POINTS_WORKED: usize = 12;
const K_LIMIT: usize = 50;

static LOWEST_SSE: Rule = Rule::mistake(
    "elbow-min-sse",
    "pick the K with the lowest SSE",
    "The best SSE always falls as K grows; the elbow is where it stops falling fast.",
);

/// In a query on a partition, `k` picks one of those tried.
static LARGEST_K: Setting =
    Setting { is_bound: true, ..Setting::new("k", "The largest K to try").like("6") };

const FUNCTIONS: &[Function] =
    &[Function::new("best_k()", "The K that the method chooses", "best_k()", |call| {
        Ok(Reading::blank(Value::count(call.run_of::<ChooseK>()?.best), CHOICE)
            .reading_rounds(call.run_of::<ChooseK>()?.history()))
    })];

pub static ELBOW: Method = Method {
    name: "elbow",
    synonyms: &[],
    title: "The elbow method",
    about: "Plot the best SSE for each K, and find the bend",
    on_syllabus: false,
    is_comparable: true,
    settings: &[&LARGEST_K],
    functions: &[FUNCTIONS, centered::FUNCTIONS],
    rules: &[&LOWEST_SSE],
    recipes: recipes::ELBOW,
    start: |space, settings| start(space, settings, true),
};

pub static SILHOUETTE: Method = Method {
    name: "silhouette",
    title: "The silhouette method",
    about: "Choose the K whose best partition has the highest mean silhouette",
    rules: silhouette::RULES,
    recipes: recipes::SILHOUETTE,
    start: |space, settings| start(space, settings, false),
    ..ELBOW
};

struct ChooseK {
    space: Space,
    by_elbow: bool,
    /// From K = 1; a round is its K.
    optima: Vec<Optimum>,
    /// For each K that has one: its gap below the chord, or its mean silhouette.
    scores: Vec<Option<Number>>,
    best: usize,
    ties: Vec<Tie>,
}

/// How far the curve at `k` lies below the chord between its ends. The perpendicular distance is in proportion.
fn gap<T: Scalar>(optima: &[Optimum], k: usize) -> T {
    let sse = |k: usize| T::of(&optima[k - 1].sse);
    let chord = sse(1)
        - (sse(1) - sse(optima.len())) * T::count(k - 1) / T::count((optima.len() - 1).max(1));
    chord.subtotal() - sse(k)
}

fn start(space: &Space, settings: &Settings, by_elbow: bool) -> Result<Box<dyn Run>> {
    space.coordinates("choosing K")?;
    let (least, most) = (if by_elbow { 3 } else { 2 }, space.len().min(K_LIMIT));
    if most < least {
        refuse!("choosing K this way needs at least {least} points"; "add points");
    }
    let largest = settings.count(&K, least, most)?.unwrap_or(most.min(8));
    let optima = (1..=largest)
        .map(|k| space.hand.watch.tick(k, largest).and_then(|()| Optimum::find(space, k)))
        .collect::<Result<Vec<_>>>()?;
    let mut run =
        ChooseK { space: space.clone(), by_elbow, optima, scores: vec![], best: 1, ties: vec![] };
    let score = |k: usize| match k {
        _ if by_elbow && space.hand.uses(&LOWEST_SSE) => Ok(Some(-run.optima[k - 1].sse.clone())),
        _ if by_elbow => Ok(Some(gap(&run.optima, k))),
        1 => Ok(None),
        _ => Silhouettes::new(space, Centered::clustering(&run, k))
            .map(|silhouettes| Some(silhouettes.mean())),
    };
    run.scores = (1..=largest).map(score).collect::<Result<_>>()?;
    let mut chooser = space.chooser();
    // Partitions that tie have the same SSE, so the elbow does not depend on them. Their silhouettes may differ.
    chooser.ties =
        run.optima.iter().filter(|_| !by_elbow).flat_map(|optimum| optimum.ties.clone()).collect();
    let options = (1..).zip(&run.scores).filter_map(|(k, score)| Some((k, score.as_ref()?)));
    run.best = chooser.best(CHOICE, Prefer::Most, options, |k| Value::count(*k)).unwrap_or(1);
    Ok(Box::new(ChooseK { ties: chooser.ties, ..run }))
}

impl ChooseK {
    /// How many points' silhouettes get a step of their own, for each K.
    fn points_worked(&self) -> usize {
        if self.by_elbow || self.space.len() > POINTS_WORKED { 0 } else { self.space.len() }
    }

    fn history(&self) -> impl Iterator<Item = (usize, u64)> {
        (1..).zip(&self.scores).map(|(k, score)| (k, crate::trace::fingerprint((k, score))))
    }
}

impl Centered for ChooseK {
    fn space(&self) -> &Space {
        &self.space
    }

    fn iterations(&self) -> usize {
        self.optima.len()
    }

    fn clustering(&self, round: usize) -> Clustering {
        let k = if round == END { self.best } else { round.clamp(1, self.optima.len()) };
        let clustering = loose(&self.space, self.optima[k - 1].partition.clone(), round, ());
        // Any K may turn out the best, so every K's partition is part of the past that matters.
        let partitions = (1..)
            .zip(&self.optima)
            .map(|(k, optimum)| (k, crate::trace::fingerprint(&optimum.partition)));
        Clustering {
            history: if round == END && self.space.is_exact() {
                partitions.collect()
            } else {
                vec![]
            },
            ties: if self.by_elbow { self.optima[k - 1].ties.clone() } else { vec![] },
            ..clustering
        }
    }
}

impl Run for ChooseK {
    fn summary(&self) -> String {
        format!(
            "{}, K up to {}",
            if self.by_elbow { "elbow" } else { "silhouettes" },
            self.optima.len()
        )
    }

    fn outline(&self) -> Vec<&'static str> {
        if self.by_elbow {
            vec!["Best clusters for each K", "Plot the SSE", "Find the bend"]
        } else {
            vec!["Best clusters for each K", "Average the silhouettes", "Take the highest"]
        }
    }

    fn given_rule(&self) -> Option<&'static str> {
        Some("Every K up to k is tried, each with its least-SSE clusters.")
    }

    fn phases(&self) -> Vec<Phase> {
        let each = |k: usize| {
            [
                Phase::new(k, BEST, "Best clusters", 1, 0),
                Phase::new(
                    k,
                    SCORE,
                    if self.by_elbow { "Plot" } else { "Score" },
                    self.points_worked() + 1,
                    1,
                ),
            ]
        };
        let rounds = (1 + usize::from(!self.by_elbow)..=self.optima.len()).flat_map(each);
        rounds.chain([Phase::new(END, CHOICE.place.stage, "Choose K", 1, 2)]).collect()
    }

    fn round_title(&self, round: usize) -> String {
        format!("K = {round}")
    }

    fn scene(&self, place: Place) -> Scene {
        scenes::scene(self, place)
    }

    fn sheet(&self, round: usize) -> Vec<Grid> {
        scenes::sheet(self, round)
    }

    fn pages(&self) -> Pages {
        Pages::Fixed(0)
    }

    fn ties(&self) -> &[Tie] {
        &self.ties
    }

    fn tie_at(&self, place: Place) -> Option<Tie> {
        let of_partitions = self.optima.iter().flat_map(|optimum| &optimum.ties);
        self.ties.iter().chain(of_partitions).find(|tie| tie.address.place == place).cloned()
    }

    fn knows_its_ties(&self) -> bool {
        self.optima.iter().all(|optimum| optimum.search == Search::Exhaustive)
    }

    fn clustering(&self, call: &Call) -> Result<Clustering> {
        let k = call.named("k").map(|k| k.index(self.optima.len(), "K")).transpose()?;
        Ok(Centered::clustering(self, k.map_or_else(|| call.after(), |index| Ok(index + 1))?))
    }

    fn centered(&self) -> Option<&dyn Centered> {
        Some(self)
    }
}
