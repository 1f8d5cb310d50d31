//! The same choices as `search` for large data. One row of distances from a candidate
//! gives its swap's cost for every medoid at once (Schubert and Rousseeuw's FastPAM1).

use super::search::{Stand, Swap, Variant};
use crate::metric::{Rows, Space};
use crate::number::{Number, Scalar};
use multiversion::multiversion;
use rayon::prelude::*;

/// The sum of each distance or its cap, whichever is less.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn capped_total(row: &[f64], caps: &[f64]) -> f64 {
    let smaller = |a: f64, b: f64| if b < a { b } else { a };
    let ((row, row_rest), (caps, caps_rest)) = (row.as_chunks::<8>(), caps.as_chunks::<8>());
    let lanes = row
        .iter()
        .zip(caps)
        .fold([0.0; 8], |lanes, (row, caps)| std::array::from_fn(|lane| lanes[lane] + smaller(row[lane], caps[lane])));
    lanes.into_iter().chain(row_rest.iter().zip(caps_rest).map(|(a, b)| smaller(*a, *b))).sum()
}

fn for_each_row<R: Send>(space: &Space, order: Vec<usize>, measure: impl Fn(&[f64]) -> R + Sync) -> Vec<R> {
    let rows = Rows::new(space, order);
    let one = |row: &mut Vec<f64>, position: usize| {
        rows.fill(position, 0, row);
        measure(row)
    };
    (0..space.len()).into_par_iter().map_init(|| vec![0.0; space.len()], one).collect()
}

/// The cost after adding each point to the medoids.
pub fn build_costs(space: &Space, nearest: &[Option<Number>]) -> Vec<f64> {
    let caps: Vec<f64> = nearest.iter().map(|cost| cost.as_ref().map_or(f64::INFINITY, Number::float)).collect();
    for_each_row(space, (0..space.len()).collect(), |row| capped_total(row, &caps))
}

pub fn best_swap(space: &Space, stand: &Stand, variant: Variant) -> Option<Swap> {
    let groups = stand.partition.groups();
    let order = groups.concat();
    let to = |point: usize, own: bool| {
        let medoids = stand.medoids.iter().enumerate().filter(|(slot, _)| (*slot == stand.partition.of[point]) == own);
        medoids.map(|(_, medoid)| space.distance(point, *medoid)).fold(f64::INFINITY, f64::min)
    };
    let [nearest, second] = [true, false].map(|own| order.iter().map(|point| to(*point, own)).collect::<Vec<f64>>());
    let costs = for_each_row(space, order.clone(), |row| {
        let mut start = 0;
        let mut both = |members: &Vec<usize>| {
            let span = start..start + members.len();
            start = span.end;
            [&nearest, &second].map(|caps| capped_total(&row[span.clone()], &caps[span.clone()]))
        };
        let parts: Vec<[f64; 2]> = groups.iter().map(&mut both).collect();
        let all_kept: f64 = parts.iter().map(|[kept, _]| kept).sum();
        parts.iter().map(|[kept, removed]| all_kept - kept + removed).collect::<Vec<f64>>()
    });
    let mut position = vec![0; order.len()];
    order.iter().enumerate().for_each(|(at, point)| position[*point] = at);
    // A gain within rounding error is no gain.
    let mut best = (None::<Swap>, Rows::total(&nearest) * (1.0 - 1e-12));
    for swap @ (slot, point) in stand.swaps(variant) {
        if variant == Variant::Within && best.0.is_some_and(|(found, _)| found != slot) {
            break;
        }
        if costs[position[point]][slot] < best.1 {
            best = (Some(swap), costs[position[point]][slot] * (1.0 - 1e-12));
        }
    }
    best.0
}
