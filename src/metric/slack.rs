//! How far a distance worked out in floats may lie from the true one.
//!
//! 1000.2 − 1000.1 is not 0.1 in floats. Large data must still tie where small data do, so two
//! distances count as equal when they are within their slack of each other.

use super::{Metric, Space};
use crate::number::{Number, Scalar};

/// Covers the rounding in a long sum, in proportion to the result.
const RELATIVE: f64 = 1e-12;
/// Covers the rounding of the coordinates, in proportion to their size.
const NOISE: f64 = 16.0 * f64::EPSILON;

/// The error of the distances that are measured from one point.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slack {
    /// The error of a plain distance, however short it is.
    noise: f64,
    /// Set where the values are this multiple of a squared distance.
    squared_by: Option<f64>,
}

impl Slack {
    pub fn squared(self, factor: f64) -> Self {
        Self { squared_by: Some(factor), ..self }
    }

    /// For the sum of this many distances.
    pub fn of_a_sum(self, count: usize) -> Self {
        match self.squared_by {
            Some(factor) => self.squared(factor * count as f64),
            None => Self { noise: self.noise * count as f64, ..self },
        }
    }

    /// For the sum of a distance from each of two points.
    pub fn added(self, other: Self) -> Self {
        Self { noise: self.noise + other.noise, ..self }
    }

    pub fn widest(self, other: Self) -> Self {
        if other.noise > self.noise { other } else { self }
    }

    #[inline(always)]
    pub fn of(self, value: f64) -> f64 {
        let from_noise = match self.squared_by {
            Some(factor) => {
                self.noise * (2.0 * (factor * value.abs()).sqrt() + factor * self.noise)
            }
            None => self.noise,
        };
        RELATIVE * value.abs() + from_noise
    }

    /// The greatest value that ties with this one.
    #[inline(always)]
    pub fn ceiling(self, value: f64) -> f64 {
        value + 2.0 * self.of(value)
    }

    /// A factor and a margin such that `value + |value| × factor + margin` is above the ceiling. It needs no root.
    pub fn linear_ceiling(self) -> (f64, f64) {
        // 2ab ≤ εa² + b²/ε, for any ε.
        const EPSILON: f64 = 1e-6;
        match self.squared_by {
            Some(factor) => (
                4.0 * EPSILON,
                4.0 * factor * self.noise * self.noise / EPSILON + f64::MIN_POSITIVE,
            ),
            None => (4.0 * RELATIVE, 4.0 * self.noise + f64::MIN_POSITIVE),
        }
    }

    /// A value as a number that compares equal to those it ties with. An exact one stays as it is.
    #[inline]
    pub fn number<T: Scalar>(self, value: &T) -> Number {
        if T::TRACED {
            value.number()
        } else {
            Number::within(value.float(), self.of(value.float()))
        }
    }
}

impl Space {
    /// For distances from this point to others. Floats hold whole numbers exactly, so a column of them adds no noise.
    pub fn slack(&self, point: usize) -> Slack {
        let whole_columns = self.whole_columns.get_or_init(|| self.find_whole_columns());
        self.slack_counting(point, |axis| !whole_columns[axis])
    }

    fn find_whole_columns(&self) -> Vec<bool> {
        let Some(points) = &self.vectors else { return vec![] };
        let is_whole = |axis: usize| {
            self.scaling.is_none() && points.column(axis).all(|value| value.fract() == 0.0)
        };
        (0..points.dimensions).map(is_whole).collect()
    }

    /// For distances from this point to a mean, which is seldom whole.
    pub fn slack_to_a_mean(&self, point: usize) -> Slack {
        self.slack_counting(point, |_| true)
    }

    /// The distance between two points, as a number that equals those it ties with.
    pub fn compared_distance(&self, a: usize, b: usize) -> Number {
        if self.is_exact() {
            self.distance(a, b)
        } else {
            self.slack(a).number(&self.distance::<f64>(a, b))
        }
    }

    fn slack_counting(&self, point: usize, is_noisy: impl Fn(usize) -> bool) -> Slack {
        let row = self.vectors.as_ref().map(|points| points.row::<f64>(point)).unwrap_or_default();
        let size = |(axis, coordinate): (usize, &f64)| {
            // Scaling moves a coordinate near 0, but its error stays as large as it was.
            let lost = self.scaling.as_ref().map_or(0.0, |scaling| scaling.origin_distance(axis));
            let unit = match &self.metric {
                Metric::Gower(ranges) => {
                    ranges[axis].as_ref().map(Number::float).filter(|range| *range > 0.0)
                }
                _ => None,
            };
            (coordinate.abs() + lost) / unit.unwrap_or(1.0)
        };
        let size = match self.metric {
            _ if self.metric.has_similarity() || self.is_similarity() => 1.0,
            Metric::Hamming | Metric::Edit | Metric::Given => 0.0,
            _ => row.iter().enumerate().filter(|(axis, _)| is_noisy(*axis)).map(size).sum(),
        };
        Slack {
            noise: NOISE * size,
            squared_by: (self.metric == Metric::SquaredEuclidean).then_some(1.0),
        }
    }
}
