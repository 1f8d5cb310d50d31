//! The SSE, and the BIC score that rests on it.

use super::distances::written_mean;
use super::partition::{cluster_table, in_number_type};
use crate::data::{Partition, Value};
use crate::fault::{Result, refuse};
use crate::metric::{BY_SQUARING, Space};
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Cell, Rule, Scene, Ways};
use crate::words::numbered;

pub static SSE_UNSQUARED: Rule = Rule::mistake(
    "sse-unsquared",
    "add the distances without squaring them",
    "The SSE adds squared distances.",
);
pub static SSE_MEAN: Rule = Rule::mistake(
    "sse-mean",
    "divide the SSE by the number of points",
    "The SSE is a sum, not a mean.",
);

pub static WAYS: &[Ways] = &[&[&BY_SQUARING]];

/// Larger clusters show their SSE without its terms.
const TERMS_WORKED: usize = 60;

pub fn means(space: &Space, groups: &[Vec<usize>]) -> Vec<Vec<Number>> {
    groups
        .iter()
        .map(|members| in_number_type!(space, T => T::numbers(&written_mean::<T>(space, members))))
        .collect()
}

pub fn cluster_sse<T: Scalar>(space: &Space, members: &[usize], center: &[Number]) -> T {
    let (Some(points), center) = (space.vectors(), T::all(center)) else { return T::count(0) };
    let squares =
        members.iter().map(|member| space.square(&points.row(*member), &center).subtotal());
    T::total(
        squares.map(|square| if space.hand.uses(&SSE_UNSQUARED) { square.sqrt() } else { square }),
    )
}

fn shares(space: &Space, groups: &[Vec<usize>], centers: &[Vec<Number>]) -> Vec<Number> {
    let share = |(members, center): (&Vec<usize>, &Vec<Number>)| {
        let slack = members.first().map(|first| space.slack_to_a_mean(*first)).unwrap_or_default();
        let sse = in_number_type!(space, T => {
            slack.squared(members.len() as f64).number(&cluster_sse::<T>(space, members, center))
        });
        space.hand.part(sse)
    };
    groups.iter().zip(centers).map(share).collect()
}

fn total<T: Scalar>(space: &Space, shares: &[Number]) -> T {
    let total = T::total(T::all(shares));
    if space.hand.uses(&SSE_MEAN) { total / T::count(space.len()) } else { total }
}

pub fn sse_about(space: &Space, groups: &[Vec<usize>], centers: &[Vec<Number>]) -> Number {
    total(space, &shares(space, groups, centers))
}

/// About the clusters' means.
pub fn sse(space: &Space, groups: &[Vec<usize>]) -> Number {
    sse_about(space, groups, &means(space, groups))
}

pub fn sse_scene(space: &Space, partition: &Partition, centers: &[Vec<Number>]) -> Scene {
    let groups = partition.groups();
    let shares = shares(space, &groups, centers);
    let worked = groups
        .iter()
        .zip(centers)
        .enumerate()
        .take(3)
        .filter(|(_, (members, _))| members.len() <= TERMS_WORKED);
    let lines = worked.map(|(cluster, (members, center))| {
        cluster_sse::<Worked>(space, members, center)
            .line(&format!("SSE of {}", numbered("C", cluster)))
    });
    let table = cluster_table(space, &groups, &["center", "SSE"], None, |cluster| {
        vec![
            Cell::value(&space.data, &Value::place(centers[cluster].clone())),
            Cell::number(&shares[cluster]).fresh(true),
        ]
    });
    let plot = space
        .plot(|point| Some(partition.of[point]), &[])
        .map(|plot| space.with_centers(plot, centers, "μ"));
    Scene::new("The SSE adds up every point's squared distance to its own center.")
        .working(lines.chain([total::<Worked>(space, &shares).line("SSE")]))
        .table(table)
        .figure(plot)
}

/// The Bayesian information criterion for spherical clusters that share one variance.
pub struct Bic<T> {
    pub variance: T,
    pub likelihood: T,
    pub score: T,
}

impl<T: Scalar> Bic<T> {
    pub fn of(space: &Space, groups: &[Vec<usize>]) -> Result<Self> {
        let (points, clusters) = (groups.iter().map(Vec::len).sum::<usize>(), groups.len());
        let (sse, dimensions) = (sse(space, groups), space.coordinates("the BIC")?.dimensions);
        if points == clusters || sse.is_zero() {
            refuse!("the BIC is undefined when every point lies on its center"; "use fewer clusters");
        }
        let count = T::count;
        let hand = &space.hand;
        let ln = |value: T| hand.part(value.ln());
        let variance = hand.term(T::of(&sse) / (count(dimensions) * count(points - clusters)));
        let sizes = groups.iter().map(|members| {
            hand.term(count(members.len()) * ln(count(members.len()) / count(points)))
        });
        let half = |whole: usize| (count(whole) / count(2)).result();
        let density =
            hand.term(half(points * dimensions) * ln(T::two_pi() * variance.clone().result()));
        let likelihood = T::total(sizes).subtotal()
            - density.subtotal()
            - half(dimensions * (points - clusters));
        let score = likelihood.clone().result()
            - hand.term(half(clusters * (dimensions + 1)) * ln(count(points)));
        Ok(Self { variance, likelihood, score })
    }
}

pub fn bic_scene(space: &Space, groups: &[Vec<usize>]) -> Result<Scene> {
    let bic = Bic::<Worked>::of(space, groups)?;
    Ok(Scene::new(
        "The BIC is the log-likelihood less a charge for each parameter. Higher is better.",
    )
    .working([
        bic.variance.line("variance"),
        bic.likelihood.line("log-likelihood"),
        bic.score.line("BIC"),
    ])
    .table(cluster_table(space, groups, &[], None, |_| vec![]))
    .figure(space.plot(|point| groups.iter().position(|members| members.contains(&point)), &[])))
}
