//! Choosing the starting centers among the points.

use crate::data::{Setting, Settings, Value};
use crate::fault::{Fault, Result, refuse};
use crate::method::measures::partition::in_number_type;
use crate::method::{Call, Function, Reading, Working};
use crate::metric::{Metric, Space};
use crate::number::{Dice, Number, Scalar, Worked};
use crate::trace::{Address, Blanks, Cell, Prefer, Rule, Scene, Table, Tie, stage};
use crate::words::{listed, numbered};

pub static INIT: Setting =
    Setting::new("init", "How the k starting centers are chosen among the points")
        .of(&[
            &["first"],
            &["random", "forgy"],
            &["kmeans++", "++", "plusplus", "kmeansplusplus"],
            &["farthest", "maximin"],
        ])
        .replacing(&["centers", "clusters"])
        .open()
        .said("centers chosen by the “{}” rule");
pub static SEED: Setting = Setting::new("seed", "Fixes the random choices (default 0)").like("0");

static LINEAR: Rule = Rule::mistake(
    "pp-linear",
    "weight by the distance instead of its square",
    "k-means++ weights each point by D².",
);
static LAST_CENTER: Rule = Rule::mistake(
    "pp-last-center",
    "measure to the latest center only",
    "D is the distance to the nearest of all the centers so far.",
);

pub const FUNCTIONS: &[Function] = &[Function::new(
    "seeding_chances(chosen)",
    "Each point's chance of being the next k-means++ center",
    "seeding_chances([P1])",
    |call| {
        let chances = Value::numbers(chances(call.space(), &chosen(call)?));
        let blanks = Blanks::each((0..call.space().len()).map(chance_address));
        Ok(Reading::new(chances, chance_address(0)).filling(blanks))
    },
)
.worked(|call, at| {
    let weights = weight_numbers(call.space(), &chosen(call)?);
    Ok(Working::of(chance_lines(call.space(), &weights, at.place.step)))
})
.explained(|call| Ok(vec![chances_scene(call.space(), &chosen(call)?, None)]))
.with_rules(const { &[&LINEAR, &LAST_CENTER] })];

const fn chance_address(point: usize) -> Address {
    Address::new(0, stage::START, point).part(1)
}

pub struct Seeding {
    init: &'static str,
    points: Vec<usize>,
    pub ties: Vec<Tie>,
}

/// Each point's squared distance to the nearest chosen one.
fn weights<T: Scalar>(space: &Space, chosen: &[usize]) -> Vec<T> {
    let weight = |point: usize| {
        let counted = if space.hand.uses(&LAST_CENTER) && !chosen.contains(&point) {
            &chosen[chosen.len() - 1..]
        } else {
            chosen
        };
        let nearest = T::least(counted.iter().map(|center| space.distance::<T>(point, *center)));
        if space.hand.uses(&LINEAR) || space.metric == Metric::SquaredEuclidean {
            nearest
        } else {
            nearest.square()
        }
    };
    (0..space.len()).map(weight).collect()
}

fn weight_numbers(space: &Space, chosen: &[usize]) -> Vec<Number> {
    in_number_type!(space, T => T::numbers(&weights::<T>(space, chosen)))
}

fn chances(space: &Space, chosen: &[usize]) -> Vec<Number> {
    let weights = weight_numbers(space, chosen);
    let total = Number::total(weights.clone());
    weights.into_iter().map(|weight| weight / total.clone()).collect()
}

fn chosen(call: &Call) -> Result<Vec<usize>> {
    call.space().check_distances("k-means++")?;
    let chosen = call.group(0)?;
    if weight_numbers(call.space(), &chosen).iter().all(Number::is_zero) {
        refuse!("every point lies on a chosen center, so none can be drawn"; "choose fewer centers");
    }
    Ok(chosen)
}

impl Seeding {
    pub fn choose(space: &Space, settings: &Settings, k: usize) -> Result<Self> {
        let seed = settings.count(&SEED, 0, i64::MAX as usize)?.unwrap_or(0) as u64;
        let init = settings.choice(&INIT);
        let seeding = match init {
            "random" => {
                Self { init, points: Dice::new(seed).distinct(k, space.len()), ties: vec![] }
            }
            "kmeans++" => Self::spread_out(space, k, seed),
            "farthest" => in_number_type!(space, T => Self::farthest::<T>(space, k)),
            _ => Self { init, points: (0..k).collect(), ties: vec![] },
        };
        if seeding.points.len() < k {
            let distinct = seeding.points.len();
            return Err(Fault::new(format!(
                "k is {k}, but there are only {distinct} distinct points"
            ))
            .help("use a smaller k")
            .on("k"));
        }
        Ok(seeding)
    }

    /// k-means++. Stops short if the distinct points run out.
    pub fn spread_out(space: &Space, k: usize, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let mut points = vec![dice.below(space.len())];
        let mut nearest = vec![f64::INFINITY; space.len()];
        while points.len() < k {
            nearest
                .iter_mut()
                .zip(weights::<f64>(space, &points[points.len() - 1..]))
                .for_each(|(least, new)| *least = least.min(new));
            if nearest.iter().all(|weight| *weight == 0.0) {
                break;
            }
            points.push(dice.weighted(&nearest));
        }
        Self { init: "kmeans++", points, ties: vec![] }
    }

    fn farthest<T: Scalar>(space: &Space, k: usize) -> Self {
        let (mut points, mut chooser) = (vec![0], space.chooser());
        let mut nearest = weights::<T>(space, &points);
        while points.len() < k {
            let at = Address::new(0, stage::START, points.len());
            let compared = |(point, weight): (usize, &T)| {
                (point, space.slack(point).squared(1.0).number(weight))
            };
            let options = nearest
                .iter()
                .enumerate()
                .filter(|(_, weight)| **weight > T::count(0))
                .map(compared);
            let Some(point) = chooser.best(at, Prefer::Most, options, |point| Value::Point(*point))
            else {
                break;
            };
            nearest = nearest
                .into_iter()
                .zip(weights::<T>(space, &[point]))
                .map(|(old, new)| T::least([old, new]))
                .collect();
            points.push(point);
        }
        Self { init: "farthest", points, ties: chooser.ties }
    }

    pub fn centers(&self, space: &Space) -> Vec<Vec<Number>> {
        self.points
            .iter()
            .filter_map(|point| Some(space.vectors()?.row(*point).into_owned()))
            .collect()
    }

    pub fn steps(&self) -> usize {
        if matches!(self.init, "first" | "random") { 1 } else { self.points.len() }
    }

    pub fn scene(&self, space: &Space, step: usize) -> Scene {
        let names = listed(self.points.iter().map(|point| space.data.name(*point)));
        let (name, center) = (space.data.name(self.points[step]), numbered("μ", step));
        let simple = |sentence: String, points: &[usize]| {
            Scene::new(sentence)
                .table(space.data_table(points))
                .figure(space.plot(|_| None, points))
        };
        match (self.init, step) {
            ("first", _) => simple(
                format!("The first K points are the starting centers: {names}."),
                &self.points,
            ),
            ("random", _) => simple(
                format!("K points are drawn at random as the starting centers: {names}."),
                &self.points,
            ),
            ("farthest", 0) => {
                simple(format!("The first point, {name}, is {center}."), &self.points[..1])
            }
            (_, 0) => simple(
                format!("k-means++ draws its first center with equal chances. It drew {name}."),
                &self.points[..1],
            ),
            ("farthest", _) => {
                let mut scene = chances_scene(space, &self.points[..step], Some(self.points[step]));
                scene.tables[0].header.pop();
                scene.tables[0].rows.iter_mut().for_each(|row| row.truncate(2));
                let sentence =
                    format!("{name} is farthest from the centers so far, so it is {center}.");
                Scene { sentence, working: vec![], asks: vec![], ..scene }
                    .ask(center, format!("center({}, after=0)", step + 1))
            }
            _ => {
                let scene = chances_scene(space, &self.points[..step], Some(self.points[step]));
                Scene {
                    sentence: format!("{} The draw gave {name} as {center}.", scene.sentence),
                    ..scene
                }
            }
        }
    }
}

fn chance_lines(space: &Space, weights: &[Number], point: usize) -> [String; 2] {
    let total = match space.is_exact() {
        true => Worked::total(Worked::all(weights)),
        false => Worked::of(&Number::total(weights.to_vec())),
    };
    let chance = Worked::of(&weights[point]) / total.clone().result();
    [total.line("total"), chance.line(&format!("the chance of {}", space.data.name(point)))]
}

fn chances_scene(space: &Space, chosen: &[usize], drawn: Option<usize>) -> Scene {
    let (weights, chances) = (weight_numbers(space, chosen), chances(space, chosen));
    let shown = drawn
        .or_else(|| {
            (0..space.len()).max_by(|a, b| weights[*a].float().total_cmp(&weights[*b].float()))
        })
        .unwrap_or(0);
    let table = Table::new("Distances to the nearest center", ["", "D²", "chance"]).rows(
        space.len(),
        Some(shown),
        |point| {
            let weight = Cell::number(&weights[point]).best(Some(point) == drawn).fresh(true);
            vec![Cell::new(space.heading(point)), weight, Cell::number(&chances[point]).fresh(true)]
        },
    );
    let name = format!("the chance of {}", space.data.name(shown));
    let centers = Seeding { init: "", points: chosen.to_vec(), ties: vec![] }.centers(space);
    Scene::new("Each point's chance is its D², the squared distance to the nearest center so far, over the total.")
        .working(chance_lines(space, &weights, shown))
        .table(table)
        .figure(space.plot(|_| None, drawn.as_slice()).map(|plot| space.with_centers(plot, &centers, "μ")))
        .ask(name, format!("seeding_chances({})[{}]", space.data.text(&Value::sequence(chosen)), shown + 1))
}
