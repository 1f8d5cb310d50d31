//! z-score and min-max scaling.

use super::mistakes::ZSCORE_SAMPLE;
use crate::data::Points;
use crate::number::{Number, Numbers, Scalar};
use crate::trace::{Address, Hand, stage};

const EXACT_ROOT_LIMIT: usize = 20;

/// For each column, what is subtracted and what the rest is divided by.
#[derive(Clone, Debug)]
pub(super) struct Scaling {
    pub zscore: bool,
    pub columns: Vec<(Number, Number)>,
}

pub fn scaled_address(point: usize) -> Address {
    Address::new(0, stage::SCALE, point)
}

/// The mean and standard deviation of a column, or its least value and its range.
pub(super) fn shift_and_spread<T: Scalar>(column: &[T], zscore: bool, hand: &Hand) -> (T, T) {
    let values = || column.iter().cloned();
    if !zscore {
        return (T::least(values()), T::most(values()).result() - T::least(values()).result());
    }
    let mean = hand.term(T::mean(values()));
    let center = mean.clone().result();
    let squares = T::total(values().map(|value| (value - center.clone()).square())).subtotal();
    let divisor = (column.len() - usize::from(hand.uses(&ZSCORE_SAMPLE))).max(1);
    (mean, hand.term(hand.part(squares / T::count(divisor)).sqrt()))
}

impl Scaling {
    /// Measures the first `fitted` points.
    pub fn fit(points: &Points, fitted: usize, zscore: bool, hand: &Hand) -> Self {
        fn measure<T: Scalar>(
            points: &Points,
            fitted: usize,
            axis: usize,
            zscore: bool,
            hand: &Hand,
        ) -> (Number, Number) {
            let column: Vec<T> = (0..fitted).map(|point| points.at(point, axis)).collect();
            let (shift, spread) = shift_and_spread(&column, zscore, hand);
            let constant = column.iter().all(|value| *value == column[0]);
            // The root of many points' variance is too long to read, and would make every distance slow.
            let is_root = zscore && points.len() > EXACT_ROOT_LIMIT;
            let spread = if is_root { spread.number().estimated() } else { spread.number() };
            (shift.number(), if constant { Number::whole(0) } else { spread })
        }
        let measure = if points.values.is_exact() { measure::<Number> } else { measure::<f64> };
        Self {
            zscore,
            columns: (0..points.dimensions)
                .map(|axis| measure(points, fitted, axis, zscore, hand))
                .collect(),
        }
    }

    /// How far 0 lies from a column's scaled values.
    pub fn origin_distance(&self, axis: usize) -> f64 {
        let (shift, spread) = &self.columns[axis];
        if spread.is_zero() { 0.0 } else { (shift.float() / spread.float()).abs() }
    }

    /// A column that never varies becomes 0.
    pub fn row<T: Scalar>(&self, row: &[T]) -> Vec<T> {
        let scaled = |(value, (shift, spread)): (&T, &(Number, Number))| {
            if spread.float() == 0.0 {
                T::count(0)
            } else {
                (value.clone() - T::of(shift)).subtotal() / T::of(spread)
            }
        };
        row.iter().zip(&self.columns).map(scaled).collect()
    }

    pub fn apply(&self, points: &Points, hand: &Hand) -> Points {
        let all = 0..points.len();
        let values = if points.values.is_exact() {
            Numbers::exact(
                all.flat_map(|point| {
                    hand.coordinates(scaled_address(point), self.row(&points.row(point)))
                })
                .collect(),
            )
        } else {
            Numbers::inexact(all.flat_map(|point| self.row::<f64>(&points.row(point))).collect())
        };
        Points { dimensions: points.dimensions, values }
    }
}
