//! Single linkage on large data: its merges are the edges of a minimum spanning tree, shortest first.

use super::kernel::least;
use crate::fault::Result;
use crate::metric::{Columns, Metric, Space};
use multiversion::multiversion;

pub fn merge_all(space: &Space) -> Result<Vec<(usize, usize, f64)>> {
    let count = space.len();
    let sign = if space.is_similarity() { -1.0 } else { 1.0 };
    // Euclidean edges are compared as squares, from columns that shrink along with `outside`.
    let mut columns =
        space.vectors().filter(|_| space.metric == Metric::Euclidean).map(|points| Columns::of(points, 0..count));
    let mut outside: Vec<usize> = (0..count).collect();
    let (mut reach, mut via, mut row) = (vec![f64::INFINITY; count], vec![0; count], vec![0.0; count]);
    let (mut edges, mut next) = (Vec::with_capacity(count), 0);
    while outside.len() > 1 {
        space.hand.watch.tick(edges.len(), count)?;
        let point = outside.swap_remove(next);
        reach.swap_remove(next);
        via.swap_remove(next);
        let row = &mut row[..outside.len()];
        match &mut columns {
            Some(columns) => {
                let place: Vec<f64> = columns.0.iter_mut().map(|column| column.swap_remove(next)).collect();
                squares(columns, &place, row);
            }
            None => row
                .iter_mut()
                .zip(&outside)
                .for_each(|(cell, other)| *cell = sign * space.distance::<f64>(point, *other)),
        }
        shorten(row, point, &mut reach, &mut via);
        let (nearest, length) = least(&reach);
        edges.push((via[nearest], outside[nearest], length));
        next = nearest;
    }
    edges.sort_by(|a, b| a.2.total_cmp(&b.2));
    Ok(edges
        .into_iter()
        .map(|(a, b, length)| (a, b, if columns.is_some() { length.sqrt() } else { sign * length }))
        .collect())
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn squares(columns: &Columns, place: &[f64], out: &mut [f64]) {
    columns.squared_from(place, 0, out);
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn shorten(row: &[f64], point: usize, reach: &mut [f64], via: &mut [usize]) {
    for (length, reach, via) in itertools::izip!(row, reach, via) {
        if *length < *reach {
            (*reach, *via) = (*length, point);
        }
    }
}
