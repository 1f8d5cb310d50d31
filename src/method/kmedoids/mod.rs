//! K-Medoids: the centers are points, improved by swaps.

mod kernel;
mod queries;
mod recipes;
mod scenes;
mod search;

use super::Method;
use super::centered::{
    self, ASSIGN, CLUSTER_LIMIT, Centered, Grounds, Named, SCORE, cluster_address,
};
use super::measures::medoid::NEAREST_MEAN;
use super::measures::partition::{Clustering, in_number_type};
use super::run::{Pages, Run};
use crate::data::{K, MAX_ITERATIONS, Setting, Settings, Shape, Value};
use crate::fault::{Blame, Fault, Result, refuse};
use crate::metric::Space;
use crate::number::{Number, Scalar, Worked};
use crate::trace::{
    Address, END, Grid, Phase, Place, Prefer, Rule, Scene, Tie, fingerprint, stage,
};
use crate::words::numbered;
use search::{Search, Stand, Swap, Variant};

const TRY: u8 = 14;
const SWAP: u8 = 16;

static MEDOIDS: Setting = Setting::new("medoids", "The starting medoids, as labels or coordinates")
    .starting()
    .shaped(Shape::Points)
    .said("starting medoids {}")
    .like("A B");
static VARIANT: Setting = Setting::new(
    "variant",
    "Which swaps are tried: all, those within a cluster, or with memberships frozen",
)
.of(&[&["pam"], &["within"], &["alternate", "alternating", "voronoi"]])
.replacing(&["swap"])
.said("the “{}” variant");

static ONE_SWAP: Setting =
    Setting::new("swap", "The only swap to try: a starting medoid, and the point to replace it")
        .replacing(&["variant"])
        .shaped(Shape::Points)
        .said("one trial swap, of {}")
        .like("B E");

static COST_SQUARED: Rule = Rule::mistake(
    "medoid-cost-squared",
    "square the distances in the cost",
    "The cost is a sum of plain distances.",
);
static OWN_CLUSTER: Rule = Rule::convention(
    "swap-own-cluster",
    "try only swaps within the medoid's own cluster",
    "PAM tries every pair of a medoid and a non-medoid.",
)
.unless_named("variant");

static NO_SWAP: Rule = Rule::mistake(
    "pam-stop-early",
    "keep the starting medoids once one swap has failed",
    "Try every swap; stop only when none lowers the cost.",
);
static CHANGE_IN_COST: Rule = Rule::convention(
    "swap-cost-change",
    "give a swap's change in cost",
    "A swap's cost is the total after it.",
);

pub static METHOD: Method = Method {
    name: "kmedoids",
    synonyms: &["kmedoid", "pam"],
    title: "K-Medoids",
    about: "Centers are points of the data; swap them while the cost falls",
    on_syllabus: true,
    is_comparable: true,
    settings: &[&MEDOIDS, &K, &VARIANT, &ONE_SWAP, &MAX_ITERATIONS],
    functions: &[queries::FUNCTIONS, centered::FUNCTIONS],
    rules: &[
        &COST_SQUARED,
        &OWN_CLUSTER,
        &NEAREST_MEAN,
        &NO_SWAP,
        &centered::STOP_AFTER_ONE,
        &centered::RUN_PAST_ASKED,
    ],
    recipes: recipes::RECIPES,
    start,
};

struct KMedoids {
    space: Space,
    variant: Variant,
    /// The medoids that BUILD chose, in order, if it ran.
    built: Option<Vec<usize>>,
    /// The start, then the stand after each round that changed a medoid.
    stands: Vec<Stand>,
    /// Whether a last round found nothing better.
    settled: bool,
    ties: Vec<Tie>,
}

fn start(space: &Space, settings: &Settings) -> Result<Box<dyn Run>> {
    space.check_distances("K-Medoids")?;
    space.check_pairwise("K-Medoids")?;
    let variant = match settings.choice(&VARIANT) {
        "alternate" => Variant::Alternate,
        "pam" if !space.hand.uses(&OWN_CLUSTER) => Variant::Pam,
        _ => Variant::Within,
    };
    let mut search = Search { space, variant, chooser: space.chooser() };
    let given = settings.read(&MEDOIDS, |value| space.data.group(&Value::Set(value.items()?)))?;
    given
        .iter()
        .try_for_each(|medoids| centered::check_count(medoids.len(), settings))
        .on("medoids")?;
    let built = match (&given, settings.count(&K, 1, space.len().min(CLUSTER_LIMIT))?) {
        (Some(_), _) => None,
        (None, Some(k)) => Some(search.build(k)?),
        (None, None) => {
            return Err(Fault::new("K-Medoids needs a start")
                .help("give `medoids` or `k`")
                .on("method"));
        }
    };
    let medoids = given.or(built.clone()).unwrap_or_default();
    let named = settings.read(&ONE_SWAP, |value| named_swap(space, &medoids, value))?;
    search.variant = named.map_or(variant, Variant::OneSwap);
    let most = match named {
        _ if space.hand.uses(&NO_SWAP) => 0,
        Some(_) => 1,
        None => settings.max_iterations()?,
    };
    let (stands, settled) = in_number_type!(space, T => search.improve::<T>(medoids, most)?);
    let Search { variant, chooser, .. } = search;
    Ok(Box::new(KMedoids {
        space: space.clone(),
        variant,
        built,
        stands,
        settled,
        ties: chooser.ties,
    }))
}

/// The two points may come in either order, since only one of them is a medoid.
fn named_swap(space: &Space, medoids: &[usize], value: &Value) -> Result<Swap> {
    let slot = |point: &usize| medoids.iter().position(|medoid| medoid == point);
    match space.data.group(&Value::Set(value.items()?))?.as_slice() {
        [out, new] | [new, out] if let (Some(slot), None) = (slot(out), slot(new)) => {
            Ok((slot, *new))
        }
        _ => {
            refuse!("a swap names one medoid and one other point"; "the medoids here are {}", space.data.set(medoids))
        }
    }
}

const fn medoids_address(round: usize) -> Address {
    Address::new(round, SWAP, 0)
}

impl KMedoids {
    /// The stand after a round, with the student's final answers at `END`.
    fn stand(&self, round: usize) -> Stand {
        let stand = self.stands[round.min(self.stands.len() - 1)].clone();
        let mut search =
            Search { space: &self.space, variant: self.variant, chooser: self.space.chooser() };
        match search.entered(round, &stand.medoids).filter(|entered| *entered != stand.medoids) {
            Some(medoids) => search.stand::<Number>(round, medoids, 0),
            None => stand,
        }
    }

    fn cost_as<T: Scalar>(&self, round: usize) -> T {
        let stand =
            Stand { partition: Centered::clustering(self, round).partition, ..self.stand(round) };
        stand.cost(&self.space, round)
    }

    fn cost(&self, round: usize) -> Number {
        in_number_type!(self.space, T => self.cost_as::<T>(round).number())
    }

    fn rounds(&self) -> usize {
        self.stands.len() - usize::from(!self.settled)
    }
}

impl Centered for KMedoids {
    fn space(&self) -> &Space {
        &self.space
    }

    fn iterations(&self) -> usize {
        self.rounds()
    }

    fn clustering(&self, round: usize) -> Clustering {
        let Stand { partition, ties, .. } = self.stand(round);
        Clustering {
            ties,
            ..Clustering::new(partition, cluster_address(round, 0)).written(&self.space.hand)
        }
    }

    fn worked_distance(&self, point: usize, center: usize, round: usize) -> Named {
        let (data, medoid) = (&self.space.data, self.stand(round).medoids[center]);
        let value =
            if medoid == point { Worked::count(0) } else { self.space.measured(point, medoid) };
        Named { name: format!("d({}, {})", data.name(point), data.name(medoid)), value }
    }

    fn center_lines(&self, center: usize, round: usize) -> Vec<String> {
        let medoid = self.space.heading(self.stand(round).medoids[center]);
        vec![format!("The medoid of {} is {medoid}", numbered("C", center))]
    }

    fn grounds(&self, point: usize, round: usize) -> Option<Grounds> {
        let written = |center: usize| {
            let Named { name, value } = self.worked_distance(point, center, round);
            let (distance, _) = self.distance_to(point, center, round);
            Named {
                name,
                value: if value.number() == distance { value } else { Worked::of(&distance) },
            }
        };
        Some(Grounds {
            values: (0..self.stands[0].medoids.len()).map(written).collect(),
            prefer: Prefer::Least,
        })
    }

    fn center_values(&self, round: usize) -> Vec<Value> {
        let place = |medoid: usize| {
            self.space.vectors().map_or(Value::Point(medoid), |points| {
                Value::place(points.row(medoid).into_owned())
            })
        };
        self.stand(round).medoids.into_iter().map(place).collect()
    }

    fn distance_to(&self, point: usize, center: usize, round: usize) -> (Number, Address) {
        (
            search::distance_to(
                &self.space,
                round,
                point,
                center,
                self.stand(round).medoids[center],
            ),
            centered::distance_address(round, point, center),
        )
    }
}

impl Run for KMedoids {
    fn summary(&self) -> String {
        format!("K-Medoids ({}), K = {}", self.variant.name(), self.stands[0].medoids.len())
    }

    fn outline(&self) -> Vec<&'static str> {
        let (trial, swap) = if self.variant == Variant::Alternate {
            ("Find each cluster's medoid", "Replace them, or stop")
        } else {
            ("Try the swaps", "Make the best, or stop")
        };
        vec!["Start with K medoids", "Assign to the nearest", "Add up the cost", trial, swap]
    }

    fn phases(&self) -> Vec<Phase> {
        let mut phases = vec![
            Phase::new(0, stage::START, "BUILD", self.built.as_ref().map_or(0, Vec::len), 0),
            Phase::new(0, SWAP, "Start", 1, 0),
        ];
        for round in 0..=self.rounds() {
            if round > 0 {
                phases.extend([
                    Phase::new(round, TRY, "Try", scenes::trial_count(self, round), 3),
                    Phase::new(round, SWAP, "Decide", 1, 4),
                ]);
            }
            if round < self.stands.len() {
                phases.extend([
                    Phase::new(round, ASSIGN, "Assign", self.space.len(), 1),
                    Phase::new(round, SCORE, "Cost", 1, 2),
                ]);
            }
        }
        phases.into_iter().chain([Phase::new(END, stage::RESULT, "Result", 1, 4)]).collect()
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
        if matches!(self.variant, Variant::OneSwap(_)) { Pages::Fixed(1) } else { Pages::Open }
    }

    fn ties(&self) -> &[Tie] {
        &self.ties
    }

    fn tie_at(&self, place: Place) -> Option<Tie> {
        let of_points = self.stands.get(place.round).map_or(&[][..], |stand| &stand.ties);
        self.ties.iter().chain(of_points).find(|tie| tie.address.place == place).cloned()
    }

    fn state(&self, round: usize) -> Option<u64> {
        let stand = &self.stands[round.min(self.stands.len() - 1)];
        Some(fingerprint((
            &stand.medoids,
            self.variant.reads_the_clusters().then_some((&stand.partition, stand.turn)),
        )))
    }

    fn centered(&self) -> Option<&dyn Centered> {
        Some(self)
    }
}
