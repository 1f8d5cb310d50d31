//! Fuzzy c-means: memberships from distances, then centers from memberships.

mod recipes;

use super::centered::{self, center_address};
use super::kmeans::seeding::Seeding;
use super::run::Run;
use super::soft::{self, BY_RECIPROCALS, Component, Model, Soft, squared_gap, weighted_mean};
use super::{Method, kmeans};
use crate::data::{CENTERS, K, MAX_ITERATIONS, Setting, Settings, Shape, Value};
use crate::fault::{Blame, Fault, Result, refuse};
use crate::metric::Space;
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Address, Rule, Ways};
use crate::words::numbered;

static MEMBERSHIPS: Setting =
    Setting::new("memberships", "The starting memberships: a row for each point")
        .starting()
        .shaped(Shape::Rows)
        .said("starting memberships {}")
        .like("0.8 0.2; 0.3 0.7");
static FUZZIFIER: Setting =
    Setting::new("m", "The fuzzifier, above 1 (default 2)").also(&["fuzzifier"]).like("2");

const SHARES: &str =
    "A membership is 1 over the sum of (its distance / each distance) to the power 2/(m − 1).";
static EXPONENT: Rule = Rule::mistake("fcm-exponent", "use plain distance ratios", SHARES);
static INVERTED: Rule =
    Rule::mistake("fcm-inverted", "turn the distance ratio upside down", SHARES);
static NO_POWER: Rule = Rule::mistake(
    "fcm-no-power",
    "weight the center by u instead of u to the power m",
    "A center weights each point by its membership to the power m.",
);

pub static METHOD: Method = Method {
    name: "fuzzy",
    synonyms: &["fcm", "cmeans", "fuzzy cmeans"],
    title: "Fuzzy c-means",
    about: "Every point belongs to every cluster in part",
    on_syllabus: false,
    is_comparable: true,
    settings: &[&CENTERS, &MEMBERSHIPS, &K, &FUZZIFIER, &MAX_ITERATIONS],
    functions: &[&[Soft::<Fuzzy>::MEMBERSHIP], centered::FUNCTIONS],
    rules: &[&EXPONENT, &INVERTED, &NO_POWER, &centered::STOP_AFTER_ONE, &centered::RUN_PAST_ASKED],
    recipes: recipes::RECIPES,
    start,
};

struct Fuzzy {
    m: Number,
    /// `1/(m − 1)`, the power of a ratio of squared distances.
    power: Number,
}

fn start(space: &Space, settings: &Settings) -> Result<Box<dyn Run>> {
    kmeans::check_space(space, "fuzzy c-means")?;
    let m = settings.read(&FUZZIFIER, Value::number)?.unwrap_or_else(|| Number::whole(2));
    if !(1.05..=20.0).contains(&m.float()) {
        return Err(Fault::new(format!("m = {} is out of range", m.brief()))
            .help("use 1.05 to 20; 2 is usual")
            .on("m"));
    }
    let model = Fuzzy { power: Number::whole(1) / (m.clone() - Number::whole(1)), m };
    let given = settings.read(&MEMBERSHIPS, |value| memberships(space, value))?;
    let bare = |center: Vec<Number>| Component { center, shape: vec![] };
    let start = match (starting_centers(space, settings)?, &given) {
        (Some(centers), None) => centers.into_iter().map(bare).collect(),
        (None, Some(rows)) => {
            centered::check_count(rows[0].len(), settings).on("memberships")?;
            let column =
                |cluster: usize| rows.iter().map(|row| row[cluster].clone()).collect::<Vec<_>>();
            (0..rows[0].len())
                .map(|cluster| {
                    model.refit(
                        space,
                        &column(cluster),
                        &bare(space.mean(&[0])),
                        center_address(0, cluster),
                    )
                })
                .collect()
        }
        _ => {
            return Err(Fault::new("fuzzy c-means needs one start")
                .help("give `centers`, `memberships` or `k`")
                .on("method"));
        }
    };
    Soft::run(space, model, start, given, settings.max_iterations()?)
}

/// The given centers or else, with only a `k` to go by, those that k-means++ draws with seed 0.
fn starting_centers(space: &Space, settings: &Settings) -> Result<Option<Vec<Vec<Number>>>> {
    if settings.get(&CENTERS).is_some() || settings.get(&MEMBERSHIPS).is_some() {
        return centered::given_centers(space, settings);
    }
    let Some(k) = settings.count(&K, 1, space.len().min(centered::CLUSTER_LIMIT))? else {
        return Ok(None);
    };
    let centers = Seeding::spread_out(space, k, 0).centers(space);
    centered::check_count(centers.len(), settings)?;
    Ok(Some(centers))
}

fn memberships(space: &Space, value: &Value) -> Result<Vec<Vec<Number>>> {
    let rows = value.each(|row| {
        let shares = row.coordinates()?;
        // Books print memberships rounded, so a row may miss 1 by a little.
        if shares.iter().any(Number::is_negative) || (Number::total(shares.clone()).float() - 1.0).abs() > 0.021 {
            refuse!("a point's memberships must add up to 1, with none negative"; "give one row for each point");
        }
        Ok(shares)
    })?;
    if rows.len() != space.len() || rows.iter().any(|row| row.len() != rows[0].len()) {
        refuse!("the memberships need {} rows of one length", space.len(); "give one row for each point");
    }
    if (0..rows[0].len()).any(|cluster| rows.iter().all(|row| row[cluster].is_zero())) {
        refuse!("a cluster has no members at all"; "give some point a share in it");
    }
    Ok(rows)
}

fn squares<T: Scalar>(
    space: &Space,
    components: &[Component<T>],
    round: usize,
    point: usize,
) -> Vec<T> {
    let square = |(cluster, component): (usize, &Component<T>)| {
        squared_gap(space, &component.center, round, point, cluster)
    };
    components.iter().enumerate().map(square).collect()
}

impl Model for Fuzzy {
    const TITLE: &'static str = "fuzzy c-means";
    const SYMBOL: &'static str = "u";
    const OUTLINE: [&'static str; 4] = [
        "Start with K centers",
        "Share out each point",
        "Move to weighted means",
        "Stop if none moved",
    ];
    const RECIPES: [&'static str; 2] = [
        "The nearer a center, the larger its share of the point. A point on a center belongs to it fully.",
        "The new center is the mean of all the points, each weighted by its membership to the power m.",
    ];

    const WAYS: &'static [Ways] = soft::WAYS;

    fn shares<T: Scalar>(
        &self,
        space: &Space,
        components: &[Component<T>],
        round: usize,
        point: usize,
    ) -> Vec<T> {
        let hand = &space.hand;
        let squares: Vec<T> =
            squares(space, components, round, point).into_iter().map(T::result).collect();
        let on_top = |square: &T| square.float() < 1e-200;
        let coincident = squares.iter().filter(|square| on_top(square)).count();
        let share = |own: &T| {
            if hand.takes(&BY_RECIPROCALS) {
                let reciprocal =
                    |square: &T| hand.term(T::count(1) / square.clone().pow(T::of(&self.power)));
                return reciprocal(own) / T::total(squares.iter().map(reciprocal));
            }
            let ratios = squares.iter().map(|other| {
                if space.hand.uses(&INVERTED) {
                    other.clone() / own.clone()
                } else {
                    own.clone() / other.clone()
                }
            });
            let powers = ratios.map(|ratio| {
                if space.hand.uses(&EXPONENT) { ratio.sqrt() } else { ratio }
                    .pow(T::of(&self.power))
            });
            match T::total(powers.map(|power| hand.term(power))) {
                total if total.float().is_finite() => T::count(1) / total.subtotal(),
                _ => T::count(0),
            }
        };
        squares
            .iter()
            .map(|own| {
                if coincident > 0 {
                    (T::count(on_top(own).into()) / T::count(coincident)).result()
                } else {
                    share(own)
                }
            })
            .collect()
    }

    fn refit<T: Scalar>(
        &self,
        space: &Space,
        shares: &[T],
        old: &Component<T>,
        at: Address,
    ) -> Component<T> {
        let weight = |share: &T| {
            if space.hand.uses(&NO_POWER) {
                share.clone()
            } else {
                share.clone().pow(T::of(&self.m))
            }
        };
        let weights: Vec<T> = shares.iter().map(|share| space.hand.term(weight(share))).collect();
        Component {
            center: space.hand.coordinates(at, weighted_mean(space, &weights, &old.center)),
            shape: vec![],
        }
    }

    fn share_lines(
        &self,
        space: &Space,
        components: &[Component<Worked>],
        round: usize,
        point: usize,
    ) -> Vec<String> {
        squares(space, components, round, point)
            .iter()
            .take(3)
            .enumerate()
            .map(|(cluster, square)| square.line(&format!("{}²", numbered("d", cluster))))
            .collect()
    }
}
