//! Exact numbers: a rational plus rational multiples of square roots, with a contagious approximate case.

mod dice;
mod read;
mod roots;
mod rounding;
mod scalar;
mod show;
#[cfg(test)]
mod tests;
mod worked;

pub use dice::Dice;
pub use read::{DIGIT_LIMIT, MINUS_SIGNS};
pub use rounding::{CUT_OFF_FIGURES, Direction, Precision};
pub use scalar::{Numbers, Scalar};
pub use show::trimmed;
pub use worked::Worked;

use dashu_ratio::RBig;
use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedMul};
use roots::RootSum;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::Arc;

/// Two exact numbers are equal only when they truly are. An approximate one equals
/// whatever lies within its error bound: too close to call counts as a tie.
#[derive(Clone, Debug)]
pub struct Number {
    value: f64,
    /// A bound on the distance from `value` to the true number.
    error: f64,
    form: Form,
    /// The decimal places it was typed with. Arithmetic forgets them.
    places: u16,
}

#[derive(Clone, Debug)]
enum Form {
    /// Nearly every number in a hand-sized problem, kept off the heap.
    Small(Ratio<i64>),
    Sum(Arc<RootSum>),
    Approximate,
}

const ROUNDING: f64 = 2.0 * f64::EPSILON;

impl Number {
    pub fn whole(value: i64) -> Self {
        Self::small(Ratio::from_integer(value))
    }

    pub fn approximate(value: f64) -> Self {
        Self::within(value, value.abs() * 1e-13)
    }

    /// A number that lies no further than `error` from `value`.
    #[inline]
    pub fn within(value: f64, error: f64) -> Self {
        Self { value, error: error + value.abs() * ROUNDING, form: Form::Approximate, places: 0 }
    }

    fn small(ratio: Ratio<i64>) -> Self {
        if *ratio.numer() == i64::MIN {
            return Self::of_sum(RootSum::from_small(ratio));
        }
        let value = *ratio.numer() as f64 / *ratio.denom() as f64;
        Self { value, error: value.abs() * ROUNDING, form: Form::Small(ratio), places: 0 }
    }

    fn of_sum(sum: RootSum) -> Self {
        if let Some(ratio) = sum.as_small() {
            return Self::small(ratio);
        }
        let (value, error) = sum.estimate();
        let form = if sum.is_unwieldy() { Form::Approximate } else { Form::Sum(Arc::new(sum)) };
        Self { value, error, form, places: 0 }
    }

    fn rational(value: RBig) -> Self {
        Self::of_sum(RootSum::rational(value))
    }

    fn sum(&self) -> Option<Cow<'_, RootSum>> {
        match &self.form {
            Form::Small(ratio) => Some(Cow::Owned(RootSum::from_small(*ratio))),
            Form::Sum(sum) => Some(Cow::Borrowed(sum)),
            Form::Approximate => None,
        }
    }

    fn exactly(
        &self,
        other: &Self,
        combine: impl FnOnce(&RootSum, &RootSum) -> RootSum,
    ) -> Option<Self> {
        (self.is_exact() && other.is_exact()).then_some(())?;
        Some(Self::of_sum(combine(&*self.sum()?, &*other.sum()?)))
    }

    pub fn is_exact(&self) -> bool {
        !matches!(self.form, Form::Approximate)
    }

    pub fn is_finite(&self) -> bool {
        self.is_exact() || self.value.is_finite()
    }

    pub fn is_zero(&self) -> bool {
        *self == Self::whole(0)
    }

    pub fn is_negative(&self) -> bool {
        *self < Self::whole(0)
    }

    pub fn as_whole(&self) -> Option<i64> {
        match self.form {
            Form::Small(ratio) if ratio.is_integer() => Some(*ratio.numer()),
            _ => None,
        }
    }

    /// Roughly how many digits its longest part has.
    pub fn digits(&self) -> usize {
        self.sum().map_or(0, |sum| {
            (sum.bits().saturating_sub(1) as f64 * std::f64::consts::LOG10_2) as usize + 1
        })
    }

    pub fn places(&self) -> usize {
        self.places.into()
    }

    /// Applies a smooth function that has no exact form, carrying the error through it.
    fn through(&self, function: impl Fn(f64) -> f64) -> Self {
        let value = function(self.value);
        let drift = |side: f64| (function(self.value + side * self.error) - value).abs();
        Self::within(value, drift(1.0).max(drift(-1.0)) + value.abs() * ROUNDING)
    }

    /// The roots go into one running sum, which is much quicker than making a new one for each term.
    fn added_up(terms: impl Iterator<Item = Self>) -> Self {
        let mut rest: Option<Self> = None;
        let mut roots = RootSum::default();
        for term in terms {
            match &term.form {
                Form::Sum(sum)
                    if rest.as_ref().is_none_or(Self::is_exact) && !roots.is_unwieldy() =>
                {
                    roots.add(sum)
                }
                // With too many roots already, the total will be approximate.
                Form::Sum(_) => rest = Some(rest.into_iter().fold(term.estimated(), Add::add)),
                _ => rest = Some(rest.into_iter().fold(term, Add::add)),
            }
        }
        let rest = rest.unwrap_or_else(|| Self::whole(0));
        if roots.terms().is_empty() { rest } else { Self::of_sum(roots) + rest }
    }

    fn square_root(&self) -> Self {
        match self.sum().and_then(|sum| sum.sqrt()) {
            Some(root) => Self::of_sum(root),
            None if self.is_negative() => Self::approximate(f64::NAN),
            None => self.through(|value| value.max(0.0).sqrt()),
        }
    }

    fn raised(&self, exponent: &Self) -> Self {
        let halves = (exponent.clone() * Self::whole(2)).as_whole();
        match halves.filter(|halves| self.is_exact() && halves.unsigned_abs() <= 8000) {
            Some(halves) if halves < 0 => self.raised(&-exponent.clone()).reciprocal(),
            Some(halves) => {
                let root = if halves % 2 == 1 { self.square_root() } else { Self::whole(1) };
                let (mut power, mut base, mut left) = (root, self.clone(), halves / 2);
                while left > 0 {
                    if left % 2 == 1 {
                        power = power * base.clone();
                    }
                    (base, left) = (base.clone() * base, left / 2);
                }
                power
            }
            None => {
                let power = self.through(|value| value.powf(exponent.value));
                Self::within(power.value, power.error + power.value.abs() * 1e-13)
            }
        }
    }

    fn reciprocal(&self) -> Self {
        match &self.form {
            Form::Small(ratio) if *ratio.numer() != 0 => Self::small(ratio.recip()),
            Form::Sum(sum) if let Some(inverse) = sum.reciprocal() => Self::of_sum(inverse),
            _ => self.through(f64::recip),
        }
    }
}

impl Add for Number {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if let (Some(a), Some(b)) = (self.as_whole(), other.as_whole())
            && let Some(sum) = i64::checked_add(a, b)
        {
            return Self::whole(sum);
        }
        if let (Form::Small(a), Form::Small(b)) = (&self.form, &other.form)
            && let Some(sum) = a.checked_add(b)
        {
            return Self::small(sum);
        }
        self.exactly(&other, RootSum::plus)
            .unwrap_or_else(|| Self::within(self.value + other.value, self.error + other.error))
    }
}

impl Mul for Number {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if let (Some(a), Some(b)) = (self.as_whole(), other.as_whole())
            && let Some(product) = i64::checked_mul(a, b)
        {
            return Self::whole(product);
        }
        if let (Form::Small(a), Form::Small(b)) = (&self.form, &other.form)
            && let Some(product) = a.checked_mul(b)
        {
            return Self::small(product);
        }
        self.exactly(&other, RootSum::times).unwrap_or_else(|| {
            let error = self.error.mul_add(
                other.value.abs(),
                other.error.mul_add(self.value.abs(), self.error * other.error),
            );
            Self::within(self.value * other.value, error)
        })
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        let form = match self.form {
            Form::Small(ratio) => Form::Small(-ratio),
            Form::Sum(sum) => Form::Sum(Arc::new(sum.negated())),
            Form::Approximate => Form::Approximate,
        };
        Self { value: 0.0 - self.value, form, ..self }
    }
}

impl Sub for Number {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(other.neg())
    }
}

impl Div for Number {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.mul(other.reciprocal())
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let gap = self.value - other.value;
        if gap.abs() > self.error + other.error {
            return gap.partial_cmp(&0.0);
        }
        match (&self.form, &other.form) {
            (Form::Small(a), Form::Small(b)) => {
                let cross = |top: &i64, bottom: &i64| i128::from(*top) * i128::from(*bottom);
                Some(cross(a.numer(), b.denom()).cmp(&cross(b.numer(), a.denom())))
            }
            (Form::Sum(a), Form::Sum(b)) if a == b => Some(Ordering::Equal),
            (Form::Approximate, _) | (_, Form::Approximate) if gap.is_finite() => {
                Some(Ordering::Equal)
            }
            (Form::Approximate, _) | (_, Form::Approximate) => self.value.partial_cmp(&other.value),
            _ => Some(self.sum()?.plus(&other.sum()?.negated()).sign()),
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

/// For fingerprints of states: equal hashes imply equal numbers, though not the reverse.
impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.form {
            Form::Small(ratio) => (ratio.numer(), ratio.denom()).hash(state),
            Form::Sum(sum) => sum.hash(state),
            Form::Approximate => self.value.to_bits().hash(state),
        }
    }
}
