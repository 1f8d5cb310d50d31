//! One bell curve: its parameters and its density.

use super::NO_PRIOR;
use crate::method::soft::{Component, squared_gap};
use crate::metric::Space;
use crate::number::{Number, Scalar};

/// A view of a component whose `shape` is its weight, determinant, covariance matrix and that matrix's inverse.
pub struct Gaussian<'a, T>(pub &'a Component<T>);

impl<'a, T: Scalar> Gaussian<'a, T> {
    pub fn pack(center: Vec<T>, weight: T, variance: Vec<T>) -> Component<T> {
        let plain: Vec<T> = variance.iter().cloned().map(T::result).collect();
        let (pivots, inverse) = invert(&plain, center.len());
        let determinant =
            pivots.into_iter().fold(T::count(1), |product, pivot| (product * pivot).result());
        Component { center, shape: [vec![weight, determinant], variance, inverse].concat() }
    }

    pub fn weight(&self) -> &'a T {
        &self.0.shape[0]
    }

    pub fn variance(&self) -> &'a [T] {
        &self.0.shape[2..2 + self.0.center.len().pow(2)]
    }

    /// What makes the density add up to 1.
    fn divisor(&self) -> T {
        let circles = (0..self.0.center.len()).map(|_| T::two_pi());
        (circles.reduce(T::mul).unwrap_or_else(T::two_pi) * self.0.shape[1].clone()).sqrt()
    }

    /// Half the squared Mahalanobis distance.
    fn exponent(&self, space: &Space, round: usize, point: usize, cluster: usize) -> T {
        let (center, dimensions) = (&self.0.center, self.0.center.len());
        let Some(row) =
            space.vectors().filter(|_| dimensions > 1).map(|points| points.row::<T>(point))
        else {
            return squared_gap(space, center, round, point, cluster)
                / (T::count(2) * self.variance()[0].clone());
        };
        let offset = |axis: usize| row[axis].clone() - center[axis].clone();
        let inverse = &self.0.shape[2 + dimensions * dimensions..];
        let terms = itertools::iproduct!(0..dimensions, 0..dimensions)
            .map(|(a, b)| offset(a) * inverse[a * dimensions + b].clone() * offset(b));
        T::total(terms).result() / T::count(2)
    }
}

/// Each component's weight times its density at a point, all scaled by `exp(shift)` where they would underflow.
pub fn weighted_densities<T: Scalar>(
    space: &Space,
    components: &[Component<T>],
    round: usize,
    point: usize,
) -> (Vec<T>, f64) {
    let hand = &space.hand;
    let exponent = |(cluster, component)| {
        hand.part(Gaussian(component).exponent(space, round, point, cluster))
    };
    let exponents: Vec<T> = components.iter().enumerate().map(exponent).collect();
    let least = T::least(exponents.iter().cloned()).result();
    let shift = Some(least).filter(|least| least.float() > 300.0);
    let term = |(component, exponent): (&Component<T>, T)| {
        let exponent = shift.clone().into_iter().fold(exponent, |exponent, shift| {
            T::of(&Number::approximate(exponent.float() - shift.float()))
        });
        let density = hand.term((-exponent).exp() / Gaussian(component).divisor());
        if hand.uses(&NO_PRIOR) {
            density
        } else {
            hand.part(Gaussian(component).weight().clone() * density.subtotal())
        }
    };
    (components.iter().zip(exponents).map(term).collect(), shift.map_or(0.0, |shift| shift.float()))
}

/// The pivots and the inverse of a symmetric matrix, by sweeping. It is positive definite when every pivot is positive.
pub fn invert<T: Scalar>(matrix: &[T], size: usize) -> (Vec<T>, Vec<T>) {
    let (mut cells, mut pivots) = (matrix.to_vec(), vec![]);
    for at in 0..size {
        let pivot = cells[at * size + at].clone();
        pivots.push(pivot.clone());
        if pivot.float() <= 0.0 {
            break;
        }
        let swept = |(row, column): (usize, usize)| match (row == at, column == at) {
            (true, true) => -(T::count(1) / pivot.clone()),
            (false, false) => {
                cells[row * size + column].clone()
                    - cells[row * size + at].clone() * cells[at * size + column].clone()
                        / pivot.clone()
            }
            _ => cells[row * size + column].clone() / pivot.clone(),
        };
        cells = itertools::iproduct!(0..size, 0..size).map(swept).map(T::result).collect();
    }
    (pivots, cells.into_iter().map(|cell| (-cell).result()).collect())
}
