//! k-nearest neighbors: a classifier, here because it is so often confused with K-Means.

mod recipes;
mod scenes;

use super::measures::distances;
use super::measures::partition::in_number_type;
use super::run::{Pages, Run};
use super::{Call, Function, Method, Reading};
use crate::data::{Content, Data, K, Setting, Settings, Shape, Value};
use crate::fault::{Blame, Fault, Result, refuse};
use crate::metric::Space;
use crate::number::{Number, Scalar};
use crate::trace::{
    Address, Blanks, Chooser, END, Figure, Grid, LAST, Phase, Place, Prefer, Rule, Scene, Tie,
    fingerprint, looks_of_classes, stage,
};
use itertools::Itertools;
use std::sync::Arc;

const MEASURE: u8 = 20;
const RANK: u8 = 22;
const VOTE: Address = Address::new(END, 24, 0).part(1);
const NEIGHBOR_LIMIT: usize = 1000;

static CLASSES: Setting = Setting::new("classes", "Each point's class")
    .shaped(Shape::Classes)
    .said(Setting::UNSAID)
    .like("a a b b");
static QUERY: Setting = Setting::new("query", "The new item to classify")
    .shaped(Shape::Place)
    .said("the new point is {}")
    .like("(2, 1)");
static VOTING: Setting = Setting::new("vote", "Each neighbor's weight: 1, 1/d or 1/d²")
    .of(&[&["majority", "uniform"], &["inverse", "distance", "weighted"], &["inverse_square"]])
    .said("{} vote");

static NEAREST_ONLY: Rule =
    Rule::mistake("knn-nearest-only", "use only the single nearest point", "All k neighbors vote.");
static AS_CENTROID: Rule = Rule::mistake(
    "knn-as-centroid",
    "pick the nearest class mean",
    "k-NN uses no means: the k nearest points vote.",
);

pub static METHOD: Method = Method {
    name: "knn",
    synonyms: &["k nearest neighbors", "k nearest neighbours"],
    title: "k-nearest neighbors",
    about: "Classify a new point by the vote of its k nearest labelled points",
    on_syllabus: true,
    is_comparable: true,
    settings: &[&QUERY, &K, &CLASSES, &VOTING],
    functions: &[&[
        Function { read: distance, ..distances::DISTANCE },
        Function::new(
            "query_distance(p)",
            "From a point to the new one",
            "query_distance(P1)",
            query_distance,
        )
        .only_compared(),
        Function::new(
            "neighbors()",
            "The k nearest points, nearest first",
            "neighbors()",
            neighbors,
        ),
        Function::new("predict()", "The class that wins the vote", "predict(k=3)", predict),
    ]],
    rules: &[&NEAREST_ONLY, &AS_CENTROID],
    recipes: recipes::RECIPES,
    start,
};

enum Query {
    Place(Vec<Number>),
    /// An item of this space, which for strings, sets, documents and records is the data with the query added.
    Item(Box<Space>, usize),
}

/// Round i finds the i-th neighbor.
struct Knn {
    space: Space,
    query: Query,
    names: Vec<String>,
    /// The symbol of each class.
    looks: Vec<usize>,
    /// Each point's class, as a position in `names`.
    classes: Vec<usize>,
    /// The power of the distance that divides a vote.
    falloff: usize,
    neighbors: Vec<usize>,
    winner: usize,
    ties: Vec<Tie>,
}

fn read_query(space: &Space, settings: &Settings, value: &Value) -> Result<Query> {
    let data = &space.data;
    match data.content {
        Content::Points(_) => {
            let place = space.locate(value)?;
            space.check_row(&f64::all(&place), || "the query".into()).map(|()| Query::Place(place))
        }
        Content::Distances(_) => Ok(Query::Item(Box::new(space.clone()), data.point(value)?)),
        _ => {
            let items = Value::List(
                (0..data.len()).map(|index| data.item(index)).chain([value.clone()]).collect(),
            );
            let with_query = Space::new(
                Arc::new(Data::build(data.key(), &items, None)?),
                settings,
                space.hand.beside(1),
                data.len(),
            )?;
            with_query
                .check_distances("k-NN")
                .map(|()| Query::Item(Box::new(with_query), data.len()))
        }
    }
}

fn start(space: &Space, settings: &Settings) -> Result<Box<dyn Run>> {
    space.check_distances("k-NN")?;
    let missing = |name: &str| {
        Fault::new(format!("k-NN needs `{name}`"))
            .help("give `classes`, `query` and `k`")
            .on("method")
    };
    let given = settings.read(&CLASSES, |value| match value.each(Value::word)? {
        classes if classes.len() == space.len() => Ok(classes),
        classes => refuse!("there are {} classes for {} points", classes.len(), space.len(); "give one for each point"),
    })?;
    let given = given.ok_or_else(|| missing("classes"))?;
    let query = read_query(space, settings, settings.get(&QUERY).ok_or_else(|| missing("query"))?)
        .on("query")?;
    let names = given.iter().unique().cloned().collect_vec();
    let position: std::collections::HashMap<&String, usize> = names.iter().zip(0..).collect();
    let classes = given.iter().map(|class| position[class]).collect();
    let falloff = VOTING.words().position(|word| word == settings.choice(&VOTING)).unwrap_or(0);
    let mut run = Knn {
        space: space.clone(),
        query,
        looks: looks_of_classes(&names),
        names,
        classes,
        falloff,
        neighbors: vec![],
        winner: 0,
        ties: vec![],
    };
    let k = settings
        .count(&K, 1, run.voters().count().min(NEIGHBOR_LIMIT))?
        .ok_or_else(|| missing("k"))?;
    let mut chooser = space.chooser();
    run.neighbors = in_number_type!(space, T => run.rank::<T>(k, &mut chooser));
    run.winner = run.elect(&mut chooser);
    Ok(Box::new(Knn { ties: chooser.ties, ..run }))
}

impl Knn {
    /// Every point but the query itself, where it is a row of the matrix.
    fn voters(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.space.len())
            .filter(|point| !matches!(self.query, Query::Item(_, own) if own == *point))
    }

    fn measured<T: Scalar>(&self, point: usize) -> T {
        match (&self.query, self.space.vectors()) {
            (Query::Place(place), Some(points)) => {
                self.space.between(&points.row(point), &T::all(place))
            }
            (Query::Item(space, own), _) if *own != point => space.measured(point, *own),
            _ => T::count(0),
        }
    }

    fn distance<T: Scalar>(&self, point: usize) -> T {
        self.space.hand.number(Address::new(0, MEASURE, point), self.measured::<T>(point).result())
    }

    fn rank<T: Scalar>(&self, k: usize, chooser: &mut Chooser) -> Vec<usize> {
        let compared = |point: usize| {
            (point, self.space.slack_to_a_mean(point).number(&self.distance::<T>(point)))
        };
        let mut left: Vec<(usize, Number)> = self.voters().map(compared).collect();
        if !T::TRACED {
            // Only the k nearest, and whatever ties with the last of them, can be picked.
            let nearest = left.iter().k_smallest_by(k, |a, b| a.1.float().total_cmp(&b.1.float()));
            let last = nearest.last().map(|(_, distance)| distance.clone());
            left.retain(|(_, distance)| Some(distance) <= last.as_ref());
        }
        let mut nearest = |round: usize| {
            let point = chooser.best(
                Address::new(round, RANK, 0),
                Prefer::Least,
                left.iter().map(|(point, distance)| (*point, distance)),
                |point| Value::Point(*point),
            )?;
            left.retain(|(other, _)| *other != point);
            Some(point)
        };
        (1..=k).filter_map(&mut nearest).collect()
    }

    /// A neighbor's vote. Under weighting, points at distance 0 take the whole vote between them.
    fn weight<T: Scalar>(&self, point: usize) -> T {
        let on_top = |point: usize| self.distance::<Number>(point).is_zero();
        match self.falloff {
            0 => T::count(1),
            _ if self.neighbors.iter().any(|neighbor| on_top(*neighbor)) => {
                T::count(on_top(point).into())
            }
            power => self
                .space
                .hand
                .term(T::count(1) / T::of(&self.distance(point)).pow(T::count(power))),
        }
    }

    fn votes<T: Scalar>(&self, class: usize) -> T {
        let voting = if self.space.hand.uses(&NEAREST_ONLY) {
            &self.neighbors[..1]
        } else {
            &self.neighbors
        };
        T::total(
            voting
                .iter()
                .filter(|point| self.classes[**point] == class)
                .map(|point| self.weight(*point)),
        )
    }

    /// The classes among the neighbors, that of the nearest first.
    fn candidates(&self) -> Vec<usize> {
        self.neighbors.iter().map(|point| self.classes[*point]).unique().collect()
    }

    fn elect(&self, chooser: &mut Chooser) -> usize {
        let scores: Vec<(usize, Number)> = match &self.query {
            Query::Place(place) if self.space.hand.uses(&AS_CENTROID) => {
                let members = |class: usize| {
                    self.voters().filter(|point| self.classes[*point] == class).collect_vec()
                };
                (0..self.names.len())
                    .map(|class| {
                        (class, -self.space.between(&self.space.mean(&members(class)), place))
                    })
                    .collect()
            }
            _ => self.candidates().into_iter().map(|class| (class, self.votes(class))).collect(),
        };
        chooser
            .best(VOTE, Prefer::Most, scores.into_iter(), |class| Value::name(&self.names[*class]))
            .unwrap_or(0)
    }
}

/// Between a point and the new one, this is the same blank as `query_distance`.
fn distance(call: &Call) -> Result<Reading> {
    let Ok(Knn { query: Query::Place(place), space, .. }) = call.run_of() else {
        return (distances::DISTANCE.read)(call);
    };
    let is_new = |argument: usize| {
        call.data().by_label(&call.arguments[argument].word().unwrap_or_default()).is_none()
            && space.locate(&call.arguments[argument]).is_ok_and(|own| own == *place)
    };
    match (0..2).find(|argument| is_new(1 - argument) && call.point(*argument).is_ok()) {
        Some(argument) => query_distance(&Call { arguments: &call.arguments[argument..], ..*call }),
        None => (distances::DISTANCE.read)(call),
    }
}

fn query_distance(call: &Call) -> Result<Reading> {
    let point = call.point(0)?;
    Ok(Reading::blank(
        call.run_of::<Knn>()?.distance::<Number>(point),
        Address::new(0, MEASURE, point),
    ))
}

fn neighbors(call: &Call) -> Result<Reading> {
    let neighbors = &call.run_of::<Knn>()?.neighbors;
    let reading =
        Reading::new(Value::sequence(neighbors), Address::new(neighbors.len(), RANK, LAST));
    let blanks = Blanks::each((1..=neighbors.len()).map(|round| Address::new(round, RANK, 0)));
    Ok(reading.filling(blanks).reading_rounds(
        (1..).zip(neighbors).map(|(round, point)| (round, fingerprint((round, point)))),
    ))
}

fn predict(call: &Call) -> Result<Reading> {
    let run: &Knn = call.run_of()?;
    Ok(Reading::blank(Value::name(&run.names[run.winner]), VOTE))
}

impl Run for Knn {
    fn summary(&self) -> String {
        format!("k-NN, k = {}", self.neighbors.len())
    }

    fn outline(&self) -> Vec<&'static str> {
        vec![
            "Take the labelled points",
            "Measure to the new one",
            "Pick the k nearest",
            "Let them vote",
        ]
    }

    fn phases(&self) -> Vec<Phase> {
        let start = [
            Phase::new(0, stage::START, "Start", 1, 0),
            Phase::new(0, MEASURE, "Distances", self.space.len(), 1),
        ];
        let ranks = (1..=self.neighbors.len()).map(|round| Phase::new(round, RANK, "Pick", 1, 2));
        start
            .into_iter()
            .chain(ranks)
            .chain([Phase::new(END, VOTE.place.stage, "Vote", 1, 3)])
            .collect()
    }

    fn round_title(&self, round: usize) -> String {
        if round == 0 { "Start".into() } else { format!("Neighbor {round}") }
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

    fn state(&self, round: usize) -> Option<u64> {
        Some(fingerprint(self.neighbors.iter().take(round).sorted().collect_vec()))
    }

    fn given_figure(&self) -> Option<Figure> {
        scenes::plot(self, 0, &[]).map(Figure::from)
    }

    fn given_table(&self) -> Option<crate::trace::Table> {
        Some(scenes::data(self))
    }
}
