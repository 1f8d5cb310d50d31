//! The same decisions as `lloyd` for large Euclidean data, in vectorized blocks on all cores.

use super::lloyd::{Ending, Round};
use crate::data::Partition;
use crate::fault::Result;
use crate::metric::{Columns, Space};
use crate::number::Scalar;
use multiversion::multiversion;
use rayon::prelude::*;
use std::sync::Arc;

const BLOCK: usize = 256;
/// Fixed, so that sums add up in the same order on any number of cores.
const SHARE: usize = 32 * BLOCK;
const UNASSIGNED: usize = usize::MAX;

/// What the points that changed cluster add to each cluster's coordinate sums and size.
struct Change {
    sums: Vec<f64>,
    sizes: Vec<isize>,
}

pub fn iterate(space: &Space, most: usize, start: Round) -> Result<(Vec<Round>, Ending)> {
    let points = space.coordinates("K-Means")?;
    let (columns, k, dimensions) = (Columns::of(points, 0..points.len()), start.centers.len(), points.dimensions);
    let mut centers: Vec<f64> = start.centers.iter().flat_map(|center| f64::all(center)).collect();
    let mut clusters = vec![UNASSIGNED; points.len()];
    let (mut sums, mut sizes) = (vec![0.0; k * dimensions], vec![0; k]);
    let (mut rounds, mut ending) = (vec![start], Ending::Limit);
    for round in 1..=most {
        space.hand.watch.tick(round, 0)?;
        let shares = clusters.par_chunks_mut(SHARE).enumerate();
        for change in
            shares.map(|(share, clusters)| assign(&columns, &centers, share * SHARE, clusters)).collect::<Vec<_>>()
        {
            sums.iter_mut().zip(change.sums).for_each(|(sum, added)| *sum += added);
            sizes.iter_mut().zip(change.sizes).for_each(|(size, added)| *size += added);
        }
        for (index, center) in centers.iter_mut().enumerate() {
            match sizes[index / dimensions] {
                0 => sums[index] = 0.0,
                size => *center = sums[index] / size as f64,
            }
        }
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
fn assign(columns: &Columns, centers: &[f64], start: usize, clusters: &mut [usize]) -> Change {
    let dimensions = columns.0.len();
    let mut change = Change { sums: vec![0.0; centers.len()], sizes: vec![0; centers.len() / dimensions] };
    for (block, clusters) in clusters.chunks_mut(BLOCK).enumerate() {
        let first = start + block * BLOCK;
        let (mut squares, mut least, mut nearest) = ([0.0; BLOCK], [f64::INFINITY; BLOCK], [0_usize; BLOCK]);
        for (center, place) in centers.chunks(dimensions).enumerate() {
            columns.squared_from(place, first, &mut squares[..clusters.len()]);
            for lane in 0..BLOCK {
                let nearer = squares[lane] < least[lane];
                least[lane] = if nearer { squares[lane] } else { least[lane] };
                nearest[lane] = if nearer { center } else { nearest[lane] };
            }
        }
        if *clusters == nearest[..clusters.len()] {
            continue;
        }
        for (offset, (own, new)) in clusters.iter_mut().zip(nearest).enumerate().filter(|(_, (own, new))| **own != *new)
        {
            for (cluster, sign) in
                [(std::mem::replace(own, new), -1), (new, 1)].into_iter().filter(|(cluster, _)| *cluster != UNASSIGNED)
            {
                change.sizes[cluster] += sign;
                let sums = change.sums[cluster * dimensions..].iter_mut();
                sums.zip(&columns.0).for_each(|(sum, column)| *sum += sign as f64 * column[first + offset]);
            }
        }
    }
    change
}
