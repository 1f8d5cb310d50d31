//! The arithmetic that every formula is written against, once.

use super::Number;
use std::borrow::Cow;
use std::ops::{Add, Div, Mul, Neg, Range, Sub};

/// `Number` computes a formula exactly, `f64` computes it fast, and `Worked` writes it out.
pub trait Scalar:
    Clone
    + PartialOrd
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// False for `f64`, whose runs take no entries and record no ties.
    const TRACED: bool = true;

    fn of(number: &Number) -> Self;
    fn number(&self) -> Number;
    fn float(&self) -> f64;
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    fn ln(self) -> Self;
    fn exp(self) -> Self;
    fn pow(self, exponent: Self) -> Self;

    fn count(count: usize) -> Self {
        Self::of(&Number::whole(count as i64))
    }

    fn two_pi() -> Self {
        Self::of(&Number::approximate(std::f64::consts::TAU))
    }

    #[inline]
    fn square(self) -> Self {
        self.clone() * self
    }

    #[inline]
    fn total(terms: impl IntoIterator<Item = Self>) -> Self {
        terms.into_iter().reduce(Add::add).unwrap_or_else(|| Self::count(0))
    }

    #[inline]
    fn least(terms: impl IntoIterator<Item = Self>) -> Self {
        terms.into_iter().reduce(|a, b| if b < a { b } else { a }).unwrap_or_else(|| Self::count(0))
    }

    #[inline]
    fn most(terms: impl IntoIterator<Item = Self>) -> Self {
        terms.into_iter().reduce(|a, b| if b > a { b } else { a }).unwrap_or_else(|| Self::count(0))
    }

    fn mean(terms: impl IntoIterator<Item = Self>) -> Self {
        let mut count = 0;
        let total = Self::total(terms.into_iter().inspect(|_| count += 1));
        total.subtotal() / Self::count(count.max(1))
    }

    /// Marks a value that written working shows on the way to the result.
    #[inline]
    fn subtotal(self) -> Self {
        self
    }

    /// The value without the working that led to it.
    #[inline]
    fn result(self) -> Self {
        self
    }

    fn stored(numbers: &Numbers, range: Range<usize>) -> Cow<'_, [Self]> {
        Number::stored(numbers, range).iter().map(Self::of).collect()
    }

    fn all(numbers: &[Number]) -> Vec<Self> {
        numbers.iter().map(Self::of).collect()
    }

    fn numbers(values: &[Self]) -> Vec<Number> {
        values.iter().map(Self::number).collect()
    }
}

/// A long run of numbers. Large data keep only the floats.
#[derive(Clone, Debug, Default)]
pub struct Numbers {
    floats: Vec<f64>,
    exact: Option<Vec<Number>>,
}

impl Numbers {
    pub fn exact(numbers: Vec<Number>) -> Self {
        Self { floats: numbers.iter().map(Number::float).collect(), exact: Some(numbers) }
    }

    pub fn inexact(floats: Vec<f64>) -> Self {
        Self { floats, exact: None }
    }

    pub fn is_exact(&self) -> bool {
        self.exact.is_some()
    }

    pub fn floats(&self) -> &[f64] {
        &self.floats
    }
}

impl Scalar for Number {
    fn of(number: &Number) -> Self {
        number.clone()
    }

    fn number(&self) -> Number {
        self.clone()
    }

    fn float(&self) -> f64 {
        self.value
    }

    fn sqrt(self) -> Self {
        self.square_root()
    }

    fn abs(self) -> Self {
        if self.is_negative() { -self } else { self }
    }

    fn ln(self) -> Self {
        if self.as_whole() == Some(1) { Self::whole(0) } else { self.through(f64::ln) }
    }

    fn exp(self) -> Self {
        if self.as_whole() == Some(0) { Self::whole(1) } else { self.through(f64::exp) }
    }

    fn pow(self, exponent: Self) -> Self {
        self.raised(&exponent)
    }

    fn total(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::added_up(terms.into_iter())
    }

    fn stored(numbers: &Numbers, range: Range<usize>) -> Cow<'_, [Self]> {
        match &numbers.exact {
            Some(exact) => Cow::Borrowed(&exact[range]),
            None => numbers.floats[range].iter().map(|float| Number::within(*float, 0.0)).collect(),
        }
    }
}

impl Scalar for f64 {
    const TRACED: bool = false;

    fn of(number: &Number) -> Self {
        number.value
    }

    fn number(&self) -> Number {
        Number::approximate(*self)
    }

    #[inline]
    fn float(&self) -> f64 {
        *self
    }

    #[inline]
    fn count(count: usize) -> Self {
        count as f64
    }

    #[inline]
    fn sqrt(self) -> Self {
        f64::sqrt(self)
    }

    #[inline]
    fn abs(self) -> Self {
        f64::abs(self)
    }

    fn ln(self) -> Self {
        f64::ln(self)
    }

    fn exp(self) -> Self {
        f64::exp(self)
    }

    #[inline]
    fn pow(self, exponent: Self) -> Self {
        if exponent == 2.0 { self * self } else { self.powf(exponent) }
    }

    #[inline]
    fn stored(numbers: &Numbers, range: Range<usize>) -> Cow<'_, [Self]> {
        Cow::Borrowed(&numbers.floats[range])
    }
}
