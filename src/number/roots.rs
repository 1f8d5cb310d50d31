//! Sums of rational multiples of square roots, of any size.

use dashu_int::ops::{BitTest, Gcd, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use num_rational::Ratio;
use std::cmp::Ordering;

/// Longer sums become approximate: nobody can read them, and they make long runs slow.
const TERM_LIMIT: usize = 12;
const BIT_LIMIT: usize = 12_000;
/// Square factors are sought up to here, which settles every radicand below its cube.
const FACTOR_LIMIT: u64 = 256;

/// Terms are `coefficient × √radicand`. No two radicands multiply to a square, so the
/// terms are linearly independent and the sum is zero only when it has none.
#[derive(Clone, Debug, Default, Hash, PartialEq)]
pub(super) struct RootSum {
    terms: Vec<(UBig, RBig)>,
}

impl RootSum {
    pub fn rational(value: RBig) -> Self {
        Self::term(UBig::ONE, value)
    }

    fn term(radicand: UBig, coefficient: RBig) -> Self {
        Self { terms: if coefficient.is_zero() { vec![] } else { vec![(radicand, coefficient)] } }
    }

    pub fn from_small(ratio: Ratio<i64>) -> Self {
        Self::rational(RBig::from_parts(
            (*ratio.numer()).into(),
            ratio.denom().unsigned_abs().into(),
        ))
    }

    pub fn terms(&self) -> &[(UBig, RBig)] {
        &self.terms
    }

    pub fn as_rational(&self) -> Option<RBig> {
        match self.terms.as_slice() {
            [] => Some(RBig::ZERO),
            [(radicand, value)] if radicand.is_one() => Some(value.clone()),
            _ => None,
        }
    }

    pub fn as_small(&self) -> Option<Ratio<i64>> {
        let value = self.as_rational()?;
        let numerator =
            i64::try_from(value.numerator()).ok().filter(|numerator| *numerator != i64::MIN)?;
        Some(Ratio::new_raw(numerator, value.denominator().try_into().ok()?))
    }

    pub fn bits(&self) -> usize {
        let widest = |(radicand, value): &(UBig, RBig)| {
            radicand.bit_len().max(value.numerator().bit_len()).max(value.denominator().bit_len())
        };
        self.terms.iter().map(widest).max().unwrap_or(0)
    }

    pub fn is_unwieldy(&self) -> bool {
        self.terms.len() > TERM_LIMIT || self.bits() > BIT_LIMIT
    }

    /// The nearest float, and a bound on its error.
    pub fn estimate(&self) -> (f64, f64) {
        let (mut value, mut size) = (0.0, 0.0);
        for (radicand, coefficient) in &self.terms {
            let mut term = coefficient.to_f64_fast() * radicand.to_f64().value().sqrt();
            if !term.is_normal() {
                let magnitude = (coefficient.sqr() * radicand.clone()).to_f64_fast().sqrt();
                term = if *coefficient < RBig::ZERO { -magnitude } else { magnitude };
                size += 1e-130;
            }
            value += term;
            size += term.abs();
        }
        (value, size * f64::EPSILON * (self.terms.len() + 6) as f64)
    }

    pub fn negated(&self) -> Self {
        Self {
            terms: self.terms.iter().map(|(radicand, value)| (radicand.clone(), -value)).collect(),
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut sum = self.clone();
        sum.add(other);
        sum
    }

    pub fn add(&mut self, other: &Self) {
        for (radicand, coefficient) in &other.terms {
            self.add_term(radicand.clone(), coefficient.clone());
        }
    }

    fn add_term(&mut self, radicand: UBig, coefficient: RBig) {
        let same =
            self.terms.iter().position(|(own, _)| *own == radicand).map(|at| (at, RBig::ONE));
        let like = || {
            self.terms
                .iter()
                .enumerate()
                .find_map(|(at, (own, _))| Some((at, root_ratio(&radicand, own)?)))
        };
        match same.or_else(like) {
            Some((at, ratio)) => {
                self.terms[at].1 += coefficient * ratio;
                if self.terms[at].1.is_zero() {
                    self.terms.remove(at);
                }
            }
            None => {
                let at = self.terms.partition_point(|(own, _)| *own < radicand);
                self.terms.insert(at, (radicand, coefficient));
            }
        }
    }

    pub fn times(&self, other: &Self) -> Self {
        if let Some(factor) = other.as_rational().filter(|factor| !factor.is_zero()) {
            return Self {
                terms: self
                    .terms
                    .iter()
                    .map(|(root, value)| (root.clone(), value * &factor))
                    .collect(),
            };
        }
        let mut product = Self::default();
        for ((a, x), (b, y)) in itertools::iproduct!(&self.terms, &other.terms) {
            let shared = a.gcd(b);
            let (outside, inside) = pull_squares((a / &shared) * (b / &shared));
            product.add_term(inside, x * y * (shared * outside));
        }
        product
    }

    /// Exact for a single term; a quotient of sums is left to the approximate case.
    pub fn reciprocal(&self) -> Option<Self> {
        let [(radicand, coefficient)] = self.terms.as_slice() else { return None };
        Some(Self::term(radicand.clone(), RBig::ONE / (coefficient * radicand.clone())))
    }

    pub fn sqrt(&self) -> Option<Self> {
        let (numerator, denominator) =
            self.as_rational().filter(|value| *value >= RBig::ZERO)?.into_parts();
        let (top, top_root) = pull_squares(numerator.unsigned_abs());
        let (bottom, bottom_root) = pull_squares(denominator);
        Some(Self::term(
            top_root * &bottom_root,
            RBig::from_parts(top.into(), bottom * bottom_root),
        ))
    }

    /// Integers below and above the sum times `2^bits`.
    fn bracket(&self, bits: usize) -> (IBig, IBig) {
        let mut middle = IBig::ZERO;
        for (radicand, value) in &self.terms {
            let square = (value.numerator().unsigned_abs().sqr() * radicand) << (2 * bits);
            middle += value.numerator().signum() * (square.sqrt() / value.denominator());
        }
        (&middle - self.terms.len(), middle + self.terms.len())
    }

    pub fn sign(&self) -> Ordering {
        match self.as_rational() {
            Some(value) => value.cmp(&RBig::ZERO),
            None if self.floor() < IBig::ZERO => Ordering::Less,
            None => Ordering::Greater,
        }
    }

    pub fn floor(&self) -> IBig {
        if let Some(value) = self.as_rational() {
            return value.floor();
        }
        // An irrational number is no integer, so some precision separates it from them all.
        let mut bits = 64;
        loop {
            let (low, high) = self.bracket(bits);
            if &low >> bits == high >> bits {
                return low >> bits;
            }
            bits *= 2;
        }
    }
}

/// `√a / √b`, where that is rational.
fn root_ratio(a: &UBig, b: &UBig) -> Option<RBig> {
    if a.bit_len().max(b.bit_len()) <= 3 * FACTOR_LIMIT.ilog2() as usize {
        return None;
    }
    let product = a * b;
    let root = product.sqrt();
    (root.sqr() == product).then(|| RBig::from_parts(root.into(), b.clone()))
}

/// Writes `√n` as `outside × √inside` without factoring a large number.
fn pull_squares(n: UBig) -> (UBig, UBig) {
    match u64::try_from(&n) {
        Ok(0) => (UBig::ZERO, UBig::ONE),
        Ok(mut rest) => {
            let (mut outside, mut inside, mut factor) = (1_u64, 1_u64, 2);
            while factor <= FACTOR_LIMIT && factor * factor * factor <= rest {
                while rest % factor == 0 {
                    rest /= factor;
                    if rest % factor == 0 {
                        (rest, outside) = (rest / factor, outside * factor);
                    } else {
                        inside *= factor;
                    }
                }
                // From 5 on, only the neighbors of multiples of 6 can be prime.
                factor += if factor < 5 { factor - 1 } else { 2 + 2 * u64::from(factor % 6 == 1) };
            }
            let root = rest.isqrt();
            if root * root == rest {
                ((outside * root).into(), inside.into())
            } else {
                (outside.into(), (inside * rest).into())
            }
        }
        Err(_) => {
            let root = n.sqrt();
            if root.sqr() == n { (root, UBig::ONE) } else { (UBig::ONE, n) }
        }
    }
}
