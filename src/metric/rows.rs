//! Float distances from one point to many, laid out so that the loops vectorize.

use super::{Metric, Space};
use crate::data::Points;
use crate::number::{Number, Scalar};
use multiversion::multiversion;

/// Coordinates stored axis by axis.
#[derive(Clone)]
pub struct Columns(pub Vec<Vec<f64>>);

impl Columns {
    pub fn of(points: &Points, order: impl Iterator<Item = usize> + Clone) -> Self {
        let (floats, dimensions) = (points.values.floats(), points.dimensions);
        Self(
            (0..dimensions)
                .map(|axis| order.clone().map(|point| floats[point * dimensions + axis]).collect())
                .collect(),
        )
    }

    pub fn place(&self, index: usize) -> Vec<f64> {
        self.0.iter().map(|column| column[index]).collect()
    }

    /// Fills `out` with the squared distances from `place` to the points from `start` on.
    #[inline(always)]
    pub fn squared_from(&self, place: &[f64], start: usize, out: &mut [f64]) {
        out.fill(0.0);
        let span = start..start + out.len();
        // Two axes a pass halve the traffic to `out`.
        for (columns, at) in self.0.chunks(2).zip(place.chunks(2)) {
            match (columns, at) {
                ([xs, ys], [x0, y0]) => {
                    for ((total, x), y) in
                        out.iter_mut().zip(&xs[span.clone()]).zip(&ys[span.clone()])
                    {
                        *total = *total + (x - x0) * (x - x0) + (y - y0) * (y - y0);
                    }
                }
                _ => out
                    .iter_mut()
                    .zip(&columns[0][span.clone()])
                    .for_each(|(total, x)| *total += (x - at[0]) * (x - at[0])),
            }
        }
    }
}

/// Whole rows of a space's distance matrix, with the points in a chosen order.
pub struct Rows<'a> {
    space: &'a Space,
    order: Vec<usize>,
    /// Present where the vectorized loop applies.
    columns: Option<Columns>,
}

impl<'a> Rows<'a> {
    pub fn new(space: &'a Space, order: Vec<usize>) -> Self {
        let points =
            space.vectors().filter(|_| space.metric == Metric::Euclidean && space.is_as_given());
        Self {
            space,
            columns: points.map(|points| Columns::of(points, order.iter().copied())),
            order,
        }
    }

    /// A sum in eight lanes, which the compiler may not reorder for itself.
    #[inline(always)]
    pub fn total(values: &[f64]) -> f64 {
        let (chunks, rest) = values.as_chunks::<8>();
        let lanes = chunks
            .iter()
            .fold([0.0; 8], |lanes, chunk| std::array::from_fn(|lane| lanes[lane] + chunk[lane]));
        lanes.iter().chain(rest).sum()
    }

    /// Fills `out` with the distances from position `from` to the positions from `start` on.
    pub fn fill(&self, from: usize, start: usize, out: &mut [f64]) {
        match &self.columns {
            Some(columns) => euclidean_from(columns, &columns.place(from), start, out),
            // The hand may have changed an exact space's distances, so those are read as it wrote them.
            None if self.space.is_exact() => {
                out.iter_mut().zip(&self.order[start..]).for_each(|(cell, other)| {
                    *cell = self.space.distance::<Number>(self.order[from], *other).float()
                })
            }
            None => out
                .iter_mut()
                .zip(&self.order[start..])
                .for_each(|(cell, other)| *cell = self.space.distance(self.order[from], *other)),
        }
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn euclidean_from(columns: &Columns, place: &[f64], start: usize, out: &mut [f64]) {
    const BLOCK: usize = 512;
    for (block, out) in out.chunks_mut(BLOCK).enumerate() {
        columns.squared_from(place, start + block * BLOCK, out);
        out.iter_mut().for_each(|cell| *cell = cell.sqrt());
    }
}
