//! Every candidate's cost in floats. One row of distances from a candidate gives its swap's cost
//! for every medoid at once (Schubert and Rousseeuw's FastPAM1).

use super::search::{Stand, Swap, charge, share};
use crate::metric::{Rows, Space};
use crate::number::{Number, Scalar};
use multiversion::multiversion;
use rayon::prelude::*;

/// The sum of each distance or its cap, whichever is less.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn capped_total(row: &[f64], caps: &[f64]) -> f64 {
    let smaller = |a: f64, b: f64| if b < a { b } else { a };
    let ((row, row_rest), (caps, caps_rest)) = (row.as_chunks::<8>(), caps.as_chunks::<8>());
    let lanes = row.iter().zip(caps).fold([0.0; 8], |lanes, (row, caps)| {
        std::array::from_fn(|lane| lanes[lane] + smaller(row[lane], caps[lane]))
    });
    lanes.into_iter().chain(row_rest.iter().zip(caps_rest).map(|(a, b)| smaller(*a, *b))).sum()
}

fn for_each_row<R: Send>(
    space: &Space,
    order: Vec<usize>,
    measure: impl Fn(&[f64]) -> R + Sync,
) -> Vec<R> {
    space.hand.watch.spend(space.len().pow(2) / 8);
    let rows = Rows::new(space, order);
    let one = |row: &mut Vec<f64>, position: usize| {
        rows.fill(position, 0, row);
        row.iter_mut().for_each(|distance| *distance = charge(space, *distance));
        measure(row)
    };
    (0..space.len()).into_par_iter().map_init(|| vec![0.0; space.len()], one).collect()
}

/// What a point pays under these medoids; infinity if there are none.
fn paid(space: &Space, point: usize, medoids: &[usize]) -> f64 {
    match medoids {
        [] => f64::INFINITY,
        _ if space.is_exact() => share::<Number>(space, point, medoids).float(),
        _ => share(space, point, medoids),
    }
}

/// The cost after adding each point to the medoids.
pub fn build_costs(space: &Space, medoids: &[usize]) -> Vec<f64> {
    let caps: Vec<f64> = (0..space.len()).map(|point| paid(space, point, medoids)).collect();
    for_each_row(space, (0..space.len()).collect(), |row| capped_total(row, &caps))
}

/// The cost after any swap.
pub fn swap_costs(space: &Space, stand: &Stand) -> impl Fn(Swap) -> f64 + use<> {
    let groups = stand.partition.groups();
    let order = groups.concat();
    let without_own = |point: usize| {
        let own = stand.partition.of[point];
        paid(space, point, &[&stand.medoids[..own], &stand.medoids[own + 1..]].concat())
    };
    let nearest: Vec<f64> = order.iter().map(|point| paid(space, *point, &stand.medoids)).collect();
    let second: Vec<f64> = order.iter().map(|point| without_own(*point)).collect();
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
    move |(slot, point)| costs[position[point]][slot]
}
