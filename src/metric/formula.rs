//! The distance between two rows of numbers, under each metric.

use super::mistakes::*;
use crate::number::{Number, Scalar};
use crate::trace::{Hand, Rule};

#[derive(Clone, Debug, PartialEq)]
pub enum Metric {
    Euclidean,
    SquaredEuclidean,
    Manhattan,
    Chebyshev,
    Minkowski(Number),
    Cosine,
    Hamming,
    Jaccard,
    Edit,
    /// With each column's range, or `None` for a column of words.
    Gower(Vec<Option<Number>>),
    /// Read from a matrix.
    Given,
}

#[inline]
pub fn squared_distance<T: Scalar>(a: &[T], b: &[T]) -> T {
    T::total(squared_gaps(a, b))
}

/// As `squared_distance`, with each axis's square as the hand keeps it.
#[inline]
pub(super) fn written_square<T: Scalar>(a: &[T], b: &[T], hand: &Hand) -> T {
    T::total(squared_gaps(a, b).map(|square| hand.part(square)))
}

#[inline]
fn squared_gaps<'a, T: Scalar>(a: &'a [T], b: &'a [T]) -> impl Iterator<Item = T> + 'a {
    a.iter().zip(b).map(|(a, b)| (a.clone() - b.clone()).square().subtotal())
}

impl Metric {
    pub fn title(&self) -> String {
        match self {
            Self::Euclidean => "Euclidean",
            Self::SquaredEuclidean => "squared Euclidean",
            Self::Manhattan => "Manhattan",
            Self::Chebyshev => "Chebyshev",
            Self::Minkowski(power) => return format!("Minkowski (p = {})", power.brief()),
            Self::Cosine => "cosine",
            Self::Hamming => "Hamming",
            Self::Jaccard => "Jaccard",
            Self::Edit => "edit",
            Self::Gower(_) => "Gower",
            Self::Given => "given",
        }
        .into()
    }

    /// What to do, in a sentence.
    pub fn recipe(&self) -> &'static str {
        match self {
            Self::Euclidean => "Square the gap on each axis, add, and take the root.",
            Self::SquaredEuclidean => "Square the gap on each axis and add.",
            Self::Manhattan => "Add the gaps on the axes, ignoring their signs.",
            Self::Chebyshev => "Take the largest gap on any axis.",
            Self::Minkowski(_) => "Raise each gap to the power p, add, and take the p-th root.",
            Self::Cosine => {
                "The similarity is the dot product over the two lengths; the distance is 1 minus that."
            }
            Self::Hamming => "Count the positions that differ.",
            Self::Jaccard => {
                "The similarity is what both have over what either has; the distance is 1 minus that."
            }
            Self::Edit => "Count the fewest insertions, deletions and substitutions.",
            Self::Gower(_) => {
                "Score each field from 0 to 1 (a gap over its column's range; for words, 1 if they differ), then average."
            }
            Self::Given => "Read it from the matrix.",
        }
    }

    pub fn is_euclidean(&self) -> bool {
        matches!(self, Self::Euclidean | Self::SquaredEuclidean)
    }

    /// Whether the distance is 1 minus a similarity.
    pub fn has_similarity(&self) -> bool {
        matches!(self, Self::Cosine | Self::Jaccard)
    }

    pub fn rules(&self) -> Vec<&'static Rule> {
        match self {
            Self::Euclidean => vec![&NO_SQRT, &METRIC_SWAP],
            Self::Manhattan => vec![&METRIC_SWAP, &MANHATTAN_SIGNED],
            Self::Cosine => vec![&COSINE_FLIPPED],
            Self::Jaccard => vec![&JACCARD_FLIPPED, &JACCARD_ZEROS],
            Self::Hamming => vec![&HAMMING_FRACTION],
            Self::Edit => vec![&EDIT_AS_HAMMING, &EDIT_SUBSTITUTION],
            Self::Gower(_) => vec![&GOWER_NO_RANGE],
            _ => vec![],
        }
    }

    #[inline]
    pub fn between<T: Scalar>(&self, a: &[T], b: &[T], hand: &Hand) -> T {
        let differences = || a.iter().zip(b).map(|(a, b)| a.clone() - b.clone());
        let gaps = || differences().map(|difference| difference.abs().subtotal());
        match (self, hand.uses(&METRIC_SWAP)) {
            (Self::Euclidean, _) if hand.uses(&NO_SQRT) => squared_distance(a, b),
            (Self::Manhattan, _) if hand.uses(&MANHATTAN_SIGNED) => T::total(differences()).abs(),
            (Self::Euclidean, false) if a.len() == 1 => T::total(gaps()),
            (Self::Euclidean, false) | (Self::Manhattan, true) => {
                hand.term(written_square(a, b, hand)).subtotal().sqrt()
            }
            (Self::Manhattan, false) | (Self::Euclidean, true) => T::total(gaps()),
            (Self::SquaredEuclidean, _) => written_square(a, b, hand),
            (Self::Chebyshev, _) => T::most(gaps()),
            (Self::Minkowski(power), _) => {
                let total = hand.term(T::total(gaps().map(|gap| hand.part(gap.pow(T::of(power))))));
                total.subtotal().pow((T::count(1) / T::of(power)).result())
            }
            (Self::Cosine | Self::Jaccard, _) => T::count(1) - self.similarity(a, b, hand).result(),
            (Self::Gower(ranges), _) => {
                T::mean(itertools::izip!(a, b, ranges).map(|(a, b, range)| match range {
                    Some(_) if hand.uses(&GOWER_NO_RANGE) => (a.clone() - b.clone()).abs(),
                    Some(range) if !range.is_zero() => {
                        hand.term((a.clone() - b.clone()).abs() / T::of(range))
                    }
                    _ => T::count((a != b).into()),
                }))
            }
            (Self::Hamming | Self::Edit | Self::Given, _) => hamming(a, b, hand),
        }
    }

    /// For cosine and Jaccard.
    pub fn similarity<T: Scalar>(&self, a: &[T], b: &[T], hand: &Hand) -> T {
        let zero = T::count(0);
        let similarity = if *self == Self::Cosine {
            let products = a
                .iter()
                .zip(b)
                .filter(|(a, b)| **a != zero && **b != zero)
                .map(|(a, b)| a.clone() * b.clone());
            let length = |row: &[T]| {
                let squares = row
                    .iter()
                    .filter(|value| **value != zero)
                    .map(|value| hand.part(value.clone().square()));
                hand.term(T::total(squares).subtotal().sqrt())
            };
            T::total(products).subtotal() / hand.part(length(a) * length(b))
        } else {
            let present = || a.iter().zip(b).map(|(a, b)| (*a != zero, *b != zero));
            let counted = || present().filter(|(a, b)| *a || *b || hand.uses(&JACCARD_ZEROS));
            match counted().count() {
                0 => T::count(1),
                either => T::count(counted().filter(|(a, b)| a == b).count()) / T::count(either),
            }
        };
        if hand.uses(&COSINE_FLIPPED) || hand.uses(&JACCARD_FLIPPED) {
            T::count(1) - similarity
        } else {
            similarity
        }
    }
}

pub(super) fn hamming<T: Scalar, Item: PartialEq>(a: &[Item], b: &[Item], hand: &Hand) -> T {
    let length = a.len().max(b.len());
    let mismatches = T::total((0..length).map(|at| T::count((a.get(at) != b.get(at)).into())));
    if hand.uses(&HAMMING_FRACTION) && length > 0 {
        mismatches.subtotal() / T::count(length)
    } else {
        mismatches
    }
}
