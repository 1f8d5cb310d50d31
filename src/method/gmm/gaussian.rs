//! One bell curve: its parameters and its density.

use super::NO_PRIOR;
use crate::method::soft::Component;
use crate::metric::Space;
use crate::number::{Number, Scalar};

/// A view of a component whose `shape` is its weight, determinant, covariance matrix and that matrix's inverse.
pub struct Gaussian<'a, T>(pub &'a Component<T>);

impl<'a, T: Scalar> Gaussian<'a, T> {
    pub fn pack(center: Vec<T>, weight: T, variance: Vec<T>) -> Component<T> {
        let plain: Vec<T> = variance.iter().cloned().map(T::result).collect();
        let (pivots, inverse) = invert(&plain, center.len());
        let determinant = pivots.into_iter().fold(T::count(1), |product, pivot| (product * pivot).result());
        Component { center, shape: [vec![weight, determinant], variance, inverse].concat() }
    }

    pub fn weight(&self) -> &'a T {
        &self.0.shape[0]
    }

    pub fn variance(&self) -> &'a [T] {
        &self.0.shape[2..2 + self.0.center.len().pow(2)]
    }

    /// Half the squared Mahalanobis distance.
    fn exponent(&self, row: &[T]) -> T {
        let (dimensions, offset) = (row.len(), |axis: usize| row[axis].clone() - self.0.center[axis].clone());
        if dimensions == 1 {
            return offset(0).square() / (T::count(2) * self.variance()[0].clone());
        }
        let inverse = &self.0.shape[2 + dimensions * dimensions..];
        let terms = itertools::iproduct!(0..dimensions, 0..dimensions)
            .map(|(a, b)| offset(a) * inverse[a * dimensions + b].clone() * offset(b));
        T::total(terms).result() / T::count(2)
    }
}

/// Each component's weight times its density at a point, all scaled by `exp(shift)` where they would underflow.
pub fn weighted_densities<T: Scalar>(space: &Space, components: &[Component<T>], point: usize) -> (Vec<T>, f64) {
    let Some(row) = space.vectors().map(|points| points.row::<T>(point)) else { return (vec![], 0.0) };
    let exponents: Vec<T> = components.iter().map(|component| Gaussian(component).exponent(&row)).collect();
    let least = T::least(exponents.iter().cloned()).result();
    let shift = Some(least).filter(|least| least.float() > 300.0);
    let term = |(component, exponent): (&Component<T>, T)| {
        let exponent = shift
            .clone()
            .into_iter()
            .fold(exponent, |exponent, shift| T::of(&Number::approximate(exponent.float() - shift.float())));
        let density = (-exponent).exp() / (T::two_pi().pow(T::count(row.len())) * component.shape[1].clone()).sqrt();
        if space.hand.uses(&NO_PRIOR) { density } else { Gaussian(component).weight().clone() * density.subtotal() }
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
                    - cells[row * size + at].clone() * cells[at * size + column].clone() / pivot.clone()
            }
            _ => cells[row * size + column].clone() / pivot.clone(),
        };
        cells = itertools::iproduct!(0..size, 0..size).map(swept).map(T::result).collect();
    }
    (pivots, cells.into_iter().map(|cell| (-cell).result()).collect())
}
