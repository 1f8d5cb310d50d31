//! What a problem is about: labelled points or a matrix, the values that describe them, and settings.

mod build;
mod compare;
mod names;
mod partition;
mod settings;
mod value;

pub use build::DATA_KEYS;
pub use partition::{Partition, best_pairing};
pub use settings::{CENTERS, CLUSTERS, K, MAX_ITERATIONS, Setting, Settings, Shape, TIES};
pub use value::Value;

use crate::number::{Number, Numbers, Scalar};
use names::Labels;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Up to this many points every number is exact; above it, they are `f64`.
pub const EXACT_LIMIT: usize = 200;
/// For anything that looks at every pair of points.
pub const PAIRWISE_LIMIT: usize = 20_000;
pub const POINT_LIMIT: usize = 2_000_000;
pub const DIMENSION_LIMIT: usize = 2_000;
/// So that squares and their sums stay inside `f64`.
pub const MAGNITUDE_LIMIT: f64 = 1e50;

#[derive(Clone, Debug, Default)]
pub struct Data {
    pub content: Content,
    labels: Labels,
    /// Names of the coordinates or fields, where a table gave them.
    pub columns: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub enum Content {
    /// Pure theory.
    #[default]
    Nothing,
    Points(Arc<Points>),
    Distances(Arc<Triangle>),
    Similarities(Arc<Triangle>),
    /// Each joins the clusters that hold two points, at a height.
    Merges(Vec<(usize, usize, Number)>),
    Strings(Vec<Vec<char>>),
    Sets(Vec<BTreeSet<String>>),
    Documents(Vec<String>),
    /// Rows of numbers and names.
    Records(Vec<Vec<Value>>),
}

impl Data {
    pub fn len(&self) -> usize {
        match &self.content {
            Content::Nothing => 0,
            Content::Points(points) => points.len(),
            Content::Distances(matrix) | Content::Similarities(matrix) => matrix.size,
            Content::Merges(merges) => merges.len() + 1,
            Content::Strings(items) => items.len(),
            Content::Sets(items) => items.len(),
            Content::Documents(items) => items.len(),
            Content::Records(items) => items.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn points(&self) -> Option<&Arc<Points>> {
        if let Content::Points(points) = &self.content { Some(points) } else { None }
    }

    /// The problem-file key that holds this kind of data.
    pub fn key(&self) -> &'static str {
        match self.content {
            Content::Nothing | Content::Points(_) => "points",
            Content::Distances(_) => "distances",
            Content::Similarities(_) => "similarities",
            Content::Merges(_) => "merges",
            Content::Strings(_) => "strings",
            Content::Sets(_) => "sets",
            Content::Documents(_) => "documents",
            Content::Records(_) => "records",
        }
    }

    /// Item `index` as a problem file would give it. A matrix gives the row up to its diagonal.
    pub fn item(&self, index: usize) -> Value {
        match &self.content {
            Content::Points(points) => Value::place(points.row::<Number>(index).into_owned()),
            Content::Distances(matrix) => Value::numbers(
                (0..index).map(|other| matrix.get(index, other)).chain([Number::whole(0)]),
            ),
            Content::Similarities(matrix) => Value::numbers(
                (0..index).map(|other| matrix.get(index, other)).chain([Number::whole(1)]),
            ),
            Content::Strings(items) => Value::Name(items[index].iter().collect()),
            Content::Sets(items) => {
                Value::Set(items[index].iter().cloned().map(Value::Name).collect())
            }
            Content::Documents(items) => Value::Name(items[index].clone()),
            Content::Records(items) => Value::List(items[index].clone()),
            Content::Nothing | Content::Merges(_) => Value::Point(index),
        }
    }

    /// The value of its key in a problem file.
    pub fn written(&self) -> Value {
        let label = |point: &usize| Value::Name(self.label(*point));
        Value::List(match &self.content {
            Content::Merges(merges) => merges
                .iter()
                .map(|(a, b, height)| Value::List(vec![label(a), label(b), height.clone().into()]))
                .collect(),
            _ => (0..self.len()).map(|index| self.item(index)).collect(),
        })
    }
}

/// Rows of coordinates.
#[derive(Clone, Debug)]
pub struct Points {
    pub dimensions: usize,
    pub values: Numbers,
}

impl Points {
    pub fn new(dimensions: usize, values: Vec<Number>) -> Self {
        Self { dimensions, values: stored(values.len() / dimensions.max(1), values) }
    }

    pub fn len(&self) -> usize {
        self.values.floats().len() / self.dimensions.max(1)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn row<T: Scalar>(&self, index: usize) -> Cow<'_, [T]> {
        T::stored(&self.values, index * self.dimensions..(index + 1) * self.dimensions)
    }

    #[inline]
    pub fn at<T: Scalar>(&self, index: usize, axis: usize) -> T {
        let at = index * self.dimensions + axis;
        T::stored(&self.values, at..at + 1)[0].clone()
    }

    pub fn column(&self, axis: usize) -> impl Iterator<Item = f64> {
        self.values.floats().iter().copied().skip(axis).step_by(self.dimensions)
    }

    /// The least value of each column, and the greatest.
    pub fn corners(&self) -> [Vec<f64>; 2] {
        [f64::min, f64::max].map(|pick| {
            (0..self.dimensions).filter_map(|axis| self.column(axis).reduce(pick)).collect()
        })
    }

    pub fn subset(&self, members: &[usize]) -> Self {
        let values = if self.values.is_exact() {
            Numbers::exact(
                members
                    .iter()
                    .flat_map(|member| self.row::<Number>(*member).into_owned())
                    .collect(),
            )
        } else {
            Numbers::inexact(
                members.iter().flat_map(|member| self.row::<f64>(*member).into_owned()).collect(),
            )
        };
        Self { dimensions: self.dimensions, values }
    }
}

/// The cells of a symmetric matrix below its diagonal, row by row.
#[derive(Clone, Debug)]
pub struct Triangle {
    pub size: usize,
    pub values: Numbers,
}

impl Triangle {
    #[inline]
    pub fn index(a: usize, b: usize) -> usize {
        let (low, high) = (a.min(b), a.max(b));
        high * (high - 1) / 2 + low
    }

    /// `a` and `b` must differ.
    #[inline]
    pub fn get<T: Scalar>(&self, a: usize, b: usize) -> T {
        let at = Self::index(a, b);
        T::stored(&self.values, at..at + 1)[0].clone()
    }
}

fn stored(points: usize, values: Vec<Number>) -> Numbers {
    if points <= EXACT_LIMIT { Numbers::exact(values) } else { Numbers::inexact(f64::all(&values)) }
}
