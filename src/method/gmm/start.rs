//! The components that a mixture starts from, before any variances or weights that the problem gives.

use super::Mixture;
use super::gaussian::Gaussian;
use crate::fault::{Fault, Result};
use crate::method::centered::center_address;
use crate::method::kmeans;
use crate::method::measures::partition::in_number_type;
use crate::method::soft::{Component, Model};
use crate::metric::Space;
use crate::number::{Number, Scalar};
use crate::trace::Hand;
use itertools::Itertools;

pub fn diagonal(variances: &[Number]) -> Vec<Number> {
    let cell = |(row, column): (usize, usize)| {
        if row == column { variances[row].clone() } else { Number::whole(0) }
    };
    itertools::iproduct!(0..variances.len(), 0..variances.len()).map(cell).collect()
}

/// With unit variances and equal weights, as in a question that gives only the means.
pub fn at_given_means(means: Vec<Vec<Number>>) -> Vec<Component<Number>> {
    let weight = Number::whole(1) / Number::count(means.len());
    let unit = |mean: Vec<Number>| {
        let variance = diagonal(&vec![Number::whole(1); mean.len()]);
        Gaussian::pack(mean, weight.clone(), variance)
    };
    means.into_iter().map(unit).collect()
}

/// Each cluster of the best K-Means run gives a component its mean, its variance and its weight.
pub fn from_kmeans(space: &Space, model: &Mixture, k: usize) -> Result<Vec<Component<Number>>> {
    // The start is the problem's own, whatever the student makes of it.
    let space = &space.on_branch(Hand::watched(space.hand.watch.clone()));
    let partition = kmeans::best_of_restarts(space, k)?;
    if partition.count < k {
        return Err(Fault::new(format!("k is {k}, but there are fewer distinct points"))
            .help("use a smaller k")
            .on("k"));
    }
    let whole = fitted(space, model, |_| true);
    let spread =
        |variance: &Number| if variance.is_zero() { Number::whole(1) } else { variance.clone() };
    let widths = Gaussian(&whole)
        .variance()
        .iter()
        .step_by(whole.center.len() + 1)
        .map(spread)
        .collect_vec();
    let component = |cluster: usize| match fitted(space, model, |point| {
        partition.of[point] == cluster
    }) {
        // A cluster that is flat in some direction has no bell of its own, so it starts as wide as all the data.
        flat if model.collapse(&flat).is_some() => {
            Gaussian::pack(flat.center.clone(), Gaussian(&flat).weight().clone(), diagonal(&widths))
        }
        component => component,
    };
    Ok((0..k).map(component).collect())
}

/// The component that holds these points fully, and no others.
fn fitted(space: &Space, model: &Mixture, holds: impl Fn(usize) -> bool) -> Component<Number> {
    in_number_type!(space, T => {
        let shares = (0..space.len()).map(|point| T::count(holds(point).into())).collect_vec();
        let anywhere = Component { center: space.mean(&[0]), shape: vec![] };
        model.refit::<T>(space, &shares, &anywhere, center_address(0, 0)).convert(T::number)
    })
}
