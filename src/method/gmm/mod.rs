//! Gaussian mixtures, fitted by expectation and maximization.

mod gaussian;
mod queries;
mod start;

use super::centered;
use super::run::Run;
use super::soft::{self, Component, Model, Soft, weighted_mean};
use super::{Draft, Method, Recipe};
use crate::data::{CENTERS, Data, K, MAX_ITERATIONS, Setting, Settings, Value};
use crate::fault::{Blame, Fault, Result, refuse};
use crate::metric::Space;
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Address, Rule, Ways};
use crate::words::numbered;
use gaussian::Gaussian;

const DIMENSION_LIMIT: usize = 30;

static VARIANCES: Setting = Setting::new(
    "variances",
    "For each component, a variance or a covariance matrix (with given means, default 1)",
)
.also(&["covariances"])
.said("variances {}")
.like("4 1");
static WEIGHTS: Setting =
    Setting::new("weights", "The mixing weights (with given means, default equal)")
        .also(&["priors"])
        .said("weights {}")
        .like("0.3 0.7");

static NO_PRIOR: Rule = Rule::mistake(
    "em-no-prior",
    "leave the mixing weights out of the E-step",
    "Multiply each density by its component's weight.",
);
static VARIANCE_AS_DEVIATION: Rule = Rule::mistake(
    "em-var-as-sd",
    "read the variance as a standard deviation",
    "The given number is σ², not σ.",
);
static OLD_MEAN: Rule = Rule::mistake(
    "em-old-mean",
    "take the new variance about the old mean",
    "The new variance is about the new mean.",
);

pub static METHOD: Method = Method {
    name: "gmm",
    synonyms: &["em", "gaussian mixture", "gaussian"],
    title: "Gaussian mixture (EM)",
    about: "Fit a weighted sum of bell curves by expectation and maximization",
    on_syllabus: false,
    is_comparable: true,
    settings: &[&CENTERS, &K, &VARIANCES, &WEIGHTS, &MAX_ITERATIONS],
    functions: &[&[Soft::<Mixture>::MEMBERSHIP], queries::FUNCTIONS, centered::FUNCTIONS],
    rules: &[
        &NO_PRIOR,
        &VARIANCE_AS_DEVIATION,
        &OLD_MEAN,
        &centered::STOP_AFTER_ONE,
        &centered::RUN_PAST_ASKED,
    ],
    recipes: &[Recipe::new(
        "em-responsibility",
        "EM: responsibilities",
        "Multiply each density by its weight, then divide by their sum.",
        |maker| {
            let tenths = maker.dice.one_of(&[2, 3, 4, 6, 7, 8]);
            let weights =
                [tenths, 10 - tenths].map(|tenths| Number::whole(tenths) / Number::whole(10));
            let variances = maker.by_level([[4, 4], [4, 1], [9, 4]]);
            let draft = Draft::new(
                "In the first E-step, what is the responsibility of component 1 for A?",
                "membership(A, 1, after=1)",
            );
            let draft = draft
                .lettered("points", maker.row(3, 0, 8))
                .with("centers", maker.line(2, 8))
                .with("variances", variances.to_vec())
                .with("weights", weights.to_vec());
            draft
                .with("max_iterations", 1)
                .demand("abs(membership(A, 1, after=1) - 0.5) < 0.42")
                .exposing(&["em-no-prior", "em-var-as-sd"])
        },
    )
    .beyond_syllabus()],
    start,
};

struct Mixture {
    /// For each axis, a variance too small to be anything but a collapse.
    floors: Vec<f64>,
}

fn start(space: &Space, settings: &Settings) -> Result<Box<dyn Run>> {
    let points = space.coordinates("a Gaussian mixture")?;
    if !space.metric.is_euclidean() || points.dimensions > DIMENSION_LIMIT {
        refuse!("a Gaussian mixture measures by its own densities, in at most {DIMENSION_LIMIT} dimensions"; "remove `metric`, or use fewer columns");
    }
    let floors = soft::ranges(space).iter().map(|range| 1e-12 * range * range).collect();
    let model = Mixture { floors };
    let defaults = match centered::given_centers(space, settings)? {
        Some(centers) => start::at_given_means(centers),
        None => {
            let missing = || {
                Fault::new("a Gaussian mixture needs its starting means")
                    .help("give `centers`, or `k`")
            };
            let k = settings
                .count(&K, 1, space.len().min(centered::CLUSTER_LIMIT))?
                .ok_or_else(missing)
                .on("method")?;
            start::from_kmeans(space, &model, k)?
        }
    };
    let (k, dimensions) = (defaults.len(), points.dimensions);
    let one_each = |value: &Value| {
        if value.items()?.len() == k {
            Ok(())
        } else {
            refuse!("there are {k} components"; "give one for each")
        }
    };
    let variances = settings.read(&VARIANCES, |value| {
        one_each(value).and_then(|()| value.each(|variance| covariance(variance, dimensions)))
    })?;
    let weights = settings.read(&WEIGHTS, |value| {
        let weights = one_each(value).and_then(|()| value.each(Data::sized))?;
        if weights.iter().any(|weight| weight.float() <= 0.0)
            || (Number::total(weights.clone()).float() - 1.0).abs() > 0.021
        {
            refuse!("the weights must be above 0 and add up to 1"; "write a third as \"1/3\"");
        }
        Ok(weights)
    })?;
    let component = |(index, default): (usize, &Component<Number>)| {
        let as_read = |entry: &Number| {
            if space.hand.uses(&VARIANCE_AS_DEVIATION) {
                entry.clone().square()
            } else {
                entry.clone()
            }
        };
        let variance = match &variances {
            Some(given) => given[index].iter().map(as_read).collect(),
            None => Gaussian(default).variance().to_vec(),
        };
        let weight = weights.as_ref().map_or(Gaussian(default).weight(), |given| &given[index]);
        Gaussian::pack(default.center.clone(), weight.clone(), variance)
    };
    let start = defaults.iter().enumerate().map(component).collect();
    Soft::run(space, model, start, None, settings.max_iterations()?)
}

/// A covariance matrix, row after row, from a matrix or from one variance for every axis.
fn covariance(value: &Value, dimensions: usize) -> Result<Vec<Number>> {
    let cells = itertools::iproduct!(0..dimensions, 0..dimensions);
    let matrix: Vec<Number> = match value {
        Value::List(_) => value.each(Data::place)?.concat(),
        _ => start::diagonal(&vec![Data::sized(value)?; dimensions]),
    };
    let symmetric = || {
        cells.clone().all(|(row, column)| {
            matrix[row * dimensions + column] == matrix[column * dimensions + row]
        })
    };
    if matrix.len() != dimensions * dimensions
        || !symmetric()
        || gaussian::invert(&matrix, dimensions).0.iter().any(|pivot| pivot.float() <= 0.0)
    {
        refuse!("this is not a usable variance"; "give a number above 0, or a symmetric positive definite {dimensions} × {dimensions} matrix");
    }
    Ok(matrix)
}

impl Model for Mixture {
    const TITLE: &'static str = "EM";
    const SYMBOL: &'static str = "γ";
    const OUTLINE: [&'static str; 4] = [
        "Start with K Gaussians",
        "E: responsibilities",
        "M: refit each Gaussian",
        "Stop if none changed",
    ];
    const RECIPES: [&'static str; 2] = [
        "E-step: multiply each component's density at the point by its weight. A responsibility is that product over their sum.",
        "M-step: with the responsibilities as weights, take the mean, then the variance about it. The weight is their average.",
    ];

    const WAYS: &'static [Ways] = soft::WAYS.split_at(4).0;

    fn shares<T: Scalar>(
        &self,
        space: &Space,
        components: &[Component<T>],
        round: usize,
        point: usize,
    ) -> Vec<T> {
        let (terms, _) = gaussian::weighted_densities(space, components, round, point);
        let terms: Vec<T> = terms.into_iter().map(T::result).collect();
        let total = T::total(terms.iter().cloned());
        terms.into_iter().map(|term| term / total.clone()).collect()
    }

    fn refit<T: Scalar>(
        &self,
        space: &Space,
        shares: &[T],
        old: &Component<T>,
        at: Address,
    ) -> Component<T> {
        let (hand, total) = (&space.hand, T::total(shares.iter().cloned()));
        let center = hand.coordinates(at, weighted_mean(space, shares, &old.center));
        let about: Vec<T> = if hand.uses(&OLD_MEAN) { &old.center } else { &center }
            .iter()
            .cloned()
            .map(T::result)
            .collect();
        let spread = |(row, column): (usize, usize)| {
            let Some(points) = space.vectors().filter(|_| total.float() > 0.0) else {
                return T::count(0);
            };
            let offset =
                |point: usize, axis: usize| points.at::<T>(point, axis) - about[axis].clone();
            let product = |point: usize| {
                if row == column {
                    offset(point, row).square()
                } else {
                    offset(point, row) * offset(point, column)
                }
            };
            T::total(
                shares
                    .iter()
                    .enumerate()
                    .map(|(point, share)| hand.part(share.clone() * hand.term(product(point)))),
            )
            .subtotal()
                / total.clone().result()
        };
        let variance = hand.coordinates(
            at.part(2),
            itertools::iproduct!(0..about.len(), 0..about.len()).map(spread).collect(),
        );
        Gaussian::pack(
            center,
            hand.number(at.part(3), total.result() / T::count(space.len())),
            variance,
        )
    }

    fn collapse(&self, component: &Component<Number>) -> Option<&'static str> {
        let pivots =
            gaussian::invert(&f64::all(Gaussian(component).variance()), self.floors.len()).0;
        let flat = pivots
            .iter()
            .zip(&self.floors)
            .any(|(pivot, floor)| *pivot <= floor.max(1e-200) || pivot.is_nan());
        (flat || Gaussian(component).weight().float() <= 0.0).then_some(
            "has collapsed: its variance is 0 in some direction, so its density would be infinite",
        )
    }

    fn share_lines(
        &self,
        space: &Space,
        components: &[Component<Worked>],
        round: usize,
        point: usize,
    ) -> Vec<String> {
        let (terms, _) = gaussian::weighted_densities(space, components, round, point);
        terms
            .iter()
            .take(3)
            .enumerate()
            .map(|(cluster, term)| {
                term.line(&format!("{}{}", numbered("w", cluster), numbered("N", cluster)))
            })
            .collect()
    }

    fn widths(&self, component: &Component<Number>) -> Vec<f64> {
        let diagonal = Gaussian(component).variance().iter().step_by(component.center.len() + 1);
        diagonal.map(|variance| variance.float().sqrt()).collect()
    }

    fn parameters<T: Scalar>(
        &self,
        component: &Component<T>,
    ) -> Vec<(&'static str, &'static str, Vec<T>)> {
        vec![
            ("variance", "variance", Gaussian(component).variance().to_vec()),
            ("weight", "weight", vec![Gaussian(component).weight().clone()]),
        ]
    }

    fn fit_line(&self, space: &Space, components: &[Component<Number>]) -> Option<String> {
        Some(format!(
            "log-likelihood {}",
            queries::log_likelihood(self, space, components).ok()?.equals()
        ))
    }
}
