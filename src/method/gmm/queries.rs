//! Queries about a mixture's parameters and its fit.

use super::Mixture;
use super::gaussian::{Gaussian, weighted_densities};
use crate::data::Value;
use crate::fault::{Result, refuse};
use crate::method::centered::{STOP, center_address, round_asked};
use crate::method::soft::{Component, Model, Soft};
use crate::method::{Call, Function, Numbering, Reading, WORKSHEET_LIMIT, Working};
use crate::metric::Space;
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Address, Blanks, END, LAST};
use crate::words::numbered;

const VARIANCE: u8 = 2;
const WEIGHT: u8 = 3;

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "variances(after=t)",
        "Each component's variance or covariance matrix",
        "variances(after=1)",
        |call| parameter(call, VARIANCE),
    )
    .worked(work)
    .numbered(Numbering::List),
    Function::new("variance(i, after=t)", "That of component i", "variance(1, after=1)", |call| {
        parameter(call, VARIANCE)
    })
    .worked(work)
    .numbered(Numbering::Argument(0)),
    Function::new("weights(after=t)", "The mixing weights", "weights(after=1)", |call| {
        parameter(call, WEIGHT)
    })
    .worked(work)
    .numbered(Numbering::List),
    Function::new("weight(i, after=t)", "That of component i", "weight(1, after=1)", |call| {
        parameter(call, WEIGHT)
    })
    .worked(work)
    .numbered(Numbering::Argument(0)),
    Function::new(
        "log_likelihood(after=t)",
        "The log-likelihood under the parameters after t",
        "log_likelihood(after=1)",
        |call| {
            let (run, round) = (call.run_of::<Soft<Mixture>>()?, round_asked(call)?);
            Ok(Reading::new(
                log_likelihood(&run.model, &run.space, run.components(round))?,
                Address::new(round, STOP, 0),
            ))
        },
    )
    .worked(|call, at| {
        let run = call.run_of::<Soft<Mixture>>()?;
        let terms = log_densities(&run.space, run.components(at.place.round))
            .into_iter()
            .map(Number::approximate);
        let sum = (run.space.len() <= WORKSHEET_LIMIT)
            .then(|| Worked::total(terms.map(|term| Worked::of(&term))));
        let recipe = "Add ln(w₁N₁ + w₂N₂ + …) over the points.".to_string();
        Ok(Working::of([recipe].into_iter().chain(sum.map(|sum| sum.line("ln L")))))
    }),
];

/// One parameter of the component that the call names, or of them all.
fn parameter(call: &Call, part: u8) -> Result<Reading> {
    let round = round_asked(call)?;
    let value = |component: &Component<Number>| match Gaussian(component).variance() {
        _ if part == WEIGHT => Gaussian(component).weight().clone().into(),
        [variance] => variance.clone().into(),
        matrix => Value::List(
            matrix.chunks(component.center.len()).map(|row| Value::numbers(row.to_vec())).collect(),
        ),
    };
    let values: Vec<Value> =
        call.run_of::<Soft<Mixture>>()?.components(round).iter().map(value).collect();
    let address = |component: usize| center_address(round, component).part(part);
    if call.arguments.is_empty() {
        return Ok(Reading::new(values.clone(), address(LAST))
            .filling(Blanks::each((0..values.len()).map(address))));
    }
    call.index(0, values.len(), "component")
        .map(|component| Reading::blank(values[component].clone(), address(component)))
}

fn work(call: &Call, at: Address) -> Result<Working> {
    let (run, cluster) = (call.run_of::<Soft<Mixture>>()?, at.place.step);
    if cluster == LAST {
        return Ok(Working::default());
    }
    let component = run.refitted(round_asked(call)?, cluster);
    let (name, values) = match at.part {
        WEIGHT => (numbered("w", cluster), std::slice::from_ref(Gaussian(&component).weight())),
        _ => (format!("variance of {}", numbered("C", cluster)), Gaussian(&component).variance()),
    };
    Ok(Working::of(values.iter().take(4).map(|value| value.line(&name))))
}

pub fn log_likelihood(
    model: &Mixture,
    space: &Space,
    components: &[Component<Number>],
) -> Result<Number> {
    if let Some(why) = components.iter().find_map(|component| model.collapse(component)) {
        refuse!("the log-likelihood is undefined, because a component {why}"; "ask about an earlier iteration");
    }
    Ok(f64::total(log_densities(space, components)).number())
}

fn log_densities(space: &Space, components: &[Component<Number>]) -> Vec<f64> {
    let floats: Vec<Component<f64>> =
        components.iter().map(|component| component.convert(Number::float)).collect();
    let each = (0..space.len()).map(|point| weighted_densities(space, &floats, END, point));
    each.map(|(terms, shift)| f64::total(terms).ln() - shift).collect()
}
