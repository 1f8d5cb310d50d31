//! The boundary between two centers, as an equation.

use crate::data::Value;
use crate::fault::{Result, refuse};
use crate::method::{Call, Function, Reading};
use crate::metric::Space;
use crate::number::{Number, Scalar};
use crate::trace::{Address, END, Scene, stage};
use itertools::Itertools;

pub const FORM: &str = "a, b, c in ax + by = c, scaled to begin with 1";

pub const FUNCTION: Function = Function::new(
    "bisector(a, b)",
    "The boundary between two centers: [a, b, c] for ax + by = c, scaled to begin with 1",
    "bisector(P1, P2)",
    |call| {
        let (a, b) = ends(call)?;
        Ok(Reading::new(Value::numbers(simplest(&a, &b)), Address::new(END, stage::MEASURE, 0)))
    },
)
.explained(|call| ends(call).map(|(a, b)| scenes(call.space(), &a, &b).into()));

fn ends(call: &Call) -> Result<(Vec<Number>, Vec<Number>)> {
    let (a, b) =
        (call.space().locate(&call.arguments[0])?, call.space().locate(&call.arguments[1])?);
    check(call.space(), &a, &b).map(|()| (a, b))
}

pub fn check(space: &Space, a: &[Number], b: &[Number]) -> Result<()> {
    if !space.metric.is_euclidean() {
        refuse!("under {} distance a boundary need not be straight", space.metric.title(); "use Euclidean distance");
    }
    if a == b {
        refuse!("two centers are in the same place, so they have no boundary"; "move one");
    }
    Ok(())
}

/// `|x − a|² = |x − b|²` gives `2(b − a)·x = |b|² − |a|²`. The right-hand side comes last.
fn expanded(a: &[Number], b: &[Number]) -> Vec<Number> {
    let length = |place: &[Number]| Number::total(place.iter().cloned().map(Number::square));
    a.iter()
        .zip(b)
        .map(|(a, b)| Number::whole(2) * (b.clone() - a.clone()))
        .chain([length(b) - length(a)])
        .collect()
}

fn simplest(a: &[Number], b: &[Number]) -> Vec<Number> {
    let terms = expanded(a, b);
    let lead =
        terms.iter().find(|term| !term.is_zero()).cloned().unwrap_or_else(|| Number::whole(1));
    terms.into_iter().map(|term| term / lead.clone()).collect()
}

fn written(space: &Space, terms: &[Number]) -> String {
    let mut text = String::new();
    for (factor, axis) in terms.iter().zip(space.axes()).filter(|(factor, _)| !factor.is_zero()) {
        text += match (text.is_empty(), factor.is_negative()) {
            (true, negative) => ["", "−"][usize::from(negative)],
            (false, negative) => [" + ", " − "][usize::from(negative)],
        };
        text += &match factor.clone().abs().brief() {
            size if size == "1" => axis.clone(),
            size if size.contains(['/', '√', '≈']) => format!("({size}){axis}"),
            size => format!("{size}{axis}"),
        };
    }
    format!("{text} = {}", terms[terms.len() - 1].brief())
}

pub fn equation(space: &Space, a: &[Number], b: &[Number]) -> String {
    written(space, &simplest(a, b))
}

pub fn scenes(space: &Space, a: &[Number], b: &[Number]) -> [Scene; 2] {
    let centers = [a.to_vec(), b.to_vec()];
    let gap = |(value, axis): (&Number, &String)| {
        format!(
            "({axis} {} {})²",
            if value.is_negative() { '+' } else { '−' },
            value.clone().abs().brief()
        )
    };
    let [left, right] =
        [a, b].map(|place| place.iter().zip(space.axes()).take(4).map(gap).join(" + "));
    let [from, to] = [a, b].map(|place| space.data.brief(&Value::place(place.to_vec())));
    let middle =
        Value::place(a.iter().zip(b).map(|(a, b)| Number::mean([a.clone(), b.clone()])).collect());
    let plot = space.plot(|_| None, &[]).map(|plot| space.with_centers(plot, &centers, "μ")).map(
        |mut plot| {
            plot.segments.push([f64::all(a), f64::all(b)]);
            plot.centers
                .iter_mut()
                .zip([&from, &to])
                .for_each(|(center, name)| center.label = name.clone());
            plot
        },
    );
    [
        Scene::new(format!(
            "A place on the boundary is as far from {from} as from {to}, so the two squared distances are equal."
        ))
        .working([format!("{left} = {right}")])
        .figure(plot.clone()),
        Scene::new(format!(
            "The squared terms cancel, which leaves a linear equation: the perpendicular bisector through {}.",
            space.data.brief(&middle)
        ))
        .working([written(space, &expanded(a, b)), equation(space, a, b)].into_iter().dedup())
        .figure(plot.map(|plot| space.with_regions(plot, &centers))),
    ]
}
