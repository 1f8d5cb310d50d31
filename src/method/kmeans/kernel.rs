//! The same decisions as `lloyd` for large Euclidean data, in vectorized blocks on all cores.
//!
//! A point cannot change cluster until the centers have moved, in all, by half its lead over the runner-up.
//! So each round measures only the points whose lead has been used up.

use super::lloyd::{Ending, Round, nearest_of};
use crate::data::Partition;
use crate::fault::Result;
use crate::metric::{Columns, Space, squared_distance};
use crate::number::Scalar;
use multiversion::multiversion;
use rayon::prelude::*;
use std::sync::Arc;

const BLOCK: usize = 256;
/// Fixed, so that sums add up in the same order on any number of cores.
const SHARE: usize = 32 * BLOCK;
/// Covers rounding error in a lead.
const CAUTION: f64 = 1.0 - 1e-9;
/// Covers the rounding of the coordinates, even after scaling has hidden how large they were.
const CENTER_NOISE: f64 = 1e-9;
const UNASSIGNED: usize = usize::MAX;

/// What the points that changed cluster add to each cluster's coordinate sums and size.
struct Change {
    sums: Vec<f64>,
    sizes: Vec<isize>,
}

pub fn iterate(space: &Space, most: usize, start: Round) -> Result<(Vec<Round>, Ending)> {
    let points = space.coordinates("K-Means")?;
    let (k, dimensions) = (start.centers.len(), points.dimensions);
    let mut centers: Vec<f64> = start.centers.iter().flat_map(|center| f64::all(center)).collect();
    let (mut clusters, mut safe_until, mut drift) =
        (vec![UNASSIGNED; points.len()], vec![0.0; points.len()], 0.0);
    let (mut sums, mut sizes) = (vec![0.0; k * dimensions], vec![0; k]);
    let (mut rounds, mut ending) = (vec![start], Ending::Limit);
    for round in 1..=most {
        space.hand.watch.tick(round, 0)?;
        let shares = (
            points.values.floats().par_chunks(SHARE * dimensions),
            clusters.par_chunks_mut(SHARE),
            safe_until.par_chunks_mut(SHARE),
        );
        let places: Vec<Vec<f64>> = centers.chunks(dimensions).map(<[f64]>::to_vec).collect();
        let changes =
            shares.into_par_iter().enumerate().map(|(share, (rows, clusters, safe_until))| {
                let settle_tie = |point: usize| nearest_of(space, &places, share * SHARE + point);
                assign(rows, &centers, drift, clusters, safe_until, &settle_tie)
            });
        for change in changes.collect::<Vec<_>>() {
            sums.iter_mut().zip(change.sums).for_each(|(sum, added)| *sum += added);
            sizes.iter_mut().zip(change.sizes).for_each(|(size, added)| *size += added);
        }
        let old = centers.clone();
        for (index, center) in centers.iter_mut().enumerate() {
            match sizes[index / dimensions] {
                0 => sums[index] = 0.0,
                size => *center = sums[index] / size as f64,
            }
        }
        let moves = old
            .chunks(dimensions)
            .zip(centers.chunks(dimensions))
            .map(|(old, new)| squared_distance(old, new));
        drift += moves.fold(0.0, f64::max).sqrt();
        rounds.push(Round::at(centers.chunks(dimensions).map(f64::numbers).collect()));
        if rounds[round].centers == rounds[round - 1].centers {
            ending = Ending::Converged(round);
            break;
        }
    }
    let last = rounds.len() - 1;
    rounds[last].partition = Some(Arc::new(Partition { of: clusters, count: k }));
    Ok((rounds, ending))
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn assign(
    rows: &[f64],
    centers: &[f64],
    drift: f64,
    clusters: &mut [usize],
    safe_until: &mut [f64],
    settle_tie: &dyn Fn(usize) -> usize,
) -> Change {
    let dimensions = rows.len() / clusters.len();
    // A point is no further from 0 than its center and its distance together, so this covers its slack.
    let noise = CENTER_NOISE
        * centers
            .chunks(dimensions)
            .map(|center| center.iter().map(|at| at.abs()).sum())
            .fold(0.0, f64::max);
    let mut change =
        Change { sums: vec![0.0; centers.len()], sizes: vec![0; centers.len() / dimensions] };
    let (mut doubtful, mut count) = (vec![0; clusters.len()], 0);
    for (point, safe_until) in safe_until.iter().enumerate() {
        // Written without a branch, which would be unpredictable.
        doubtful[count] = point;
        count += usize::from(*safe_until <= drift);
    }
    let mut columns = Columns(vec![vec![0.0; BLOCK]; dimensions]);
    for block in doubtful[..count].chunks(BLOCK) {
        for (axis, column) in columns.0.iter_mut().enumerate() {
            column
                .iter_mut()
                .zip(block)
                .for_each(|(cell, point)| *cell = rows[point * dimensions + axis]);
        }
        let (mut squares, mut nearest) = ([0.0; BLOCK], [0_usize; BLOCK]);
        let (mut least, mut second) = ([f64::INFINITY; BLOCK], [f64::INFINITY; BLOCK]);
        for (center, place) in centers.chunks(dimensions).enumerate() {
            columns.squared_from(place, 0, &mut squares);
            for lane in 0..BLOCK {
                let nearer = squares[lane] < least[lane];
                let loser = if nearer { least[lane] } else { squares[lane] };
                second[lane] = if loser < second[lane] { loser } else { second[lane] };
                least[lane] = if nearer { squares[lane] } else { least[lane] };
                nearest[lane] = if nearer { center } else { nearest[lane] };
            }
        }
        let limits: [f64; BLOCK] = std::array::from_fn(|lane| {
            (drift + second[lane].sqrt() / 2.0) * CAUTION - least[lane].sqrt() / 2.0 - noise
        });
        for (point, new, limit) in itertools::izip!(block, nearest, limits) {
            safe_until[*point] = limit;
            let new = if limit <= drift { settle_tie(*point) } else { new };
            let old = std::mem::replace(&mut clusters[*point], new);
            if old == new {
                continue;
            }
            for (cluster, sign) in
                [(old, -1), (new, 1)].into_iter().filter(|(cluster, _)| *cluster != UNASSIGNED)
            {
                change.sizes[cluster] += sign;
                let sums = change.sums[cluster * dimensions..][..dimensions].iter_mut();
                sums.zip(&rows[point * dimensions..])
                    .for_each(|(sum, value)| *sum += sign as f64 * value);
            }
        }
    }
    change
}
