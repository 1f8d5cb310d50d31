//! The same merges as `merging` for large data. Each row remembers a bound on its least entry,
//! and is scanned again only when that bound comes up as the least of all and has gone stale.

use super::linkage::{Kind, Linkage, Merging, WardScale, ward_factor};
use super::pairing::{self, Cluster, Clusters};
use crate::fault::Result;
use crate::metric::{Columns, Space};
use multiversion::multiversion;
use rayon::prelude::*;

/// A point of each cluster, and the height.
pub type Merge = (usize, usize, f64);

/// The entries between clusters, each of which lives in a slot. Slots are in the order of their first points.
trait Entries: Sync {
    /// The least entry between a slot and the living slots after it. `row` is room to work in.
    fn least_after(&self, slot: usize, sizes: &[f64], row: &mut [f64]) -> (usize, f64);
    /// Merges `b` into `a`, and leaves in `row` the new entries with the slots before `a`.
    fn merge(&mut self, a: usize, b: usize, sizes: &[f64], row: &mut [f64]);
    /// Drops all but these slots.
    fn keep(&mut self, slots: &[usize]);
}

pub fn merge_all(space: &Space, linkage: Linkage) -> Result<Vec<Merge>> {
    let (clusters, mut merges) = pairing::head_start(space, linkage.kind)?;
    let is_unsorted = !merges.is_empty();
    merges.extend(match space.vectors().filter(|_| linkage.is_geometric()) {
        Some(points) => {
            run(space, &clusters, Means { columns: Columns::of(points, 0..space.len()), kind: linkage.kind })?
        }
        None => run(space, &clusters, Matrix::new(space, linkage, &clusters)?)?,
    });
    if is_unsorted {
        merges.sort_by(|a, b| a.2.total_cmp(&b.2));
    }
    for (_, _, height) in &mut merges {
        if *height < 0.0 && linkage.is_geometric() {
            return Err(linkage.not_euclidean(space));
        }
        *height = match (linkage.kind, linkage.ward) {
            (Kind::Ward, WardScale::Root) => (2.0 * *height).sqrt(),
            (Kind::Centroid | Kind::Median, _) => height.sqrt(),
            _ if linkage.similar => -*height,
            _ => *height,
        };
    }
    Ok(merges)
}

fn run(space: &Space, clusters: &[Cluster], mut entries: impl Entries) -> Result<Vec<Merge>> {
    let count = clusters.len();
    let (mut first, mut sizes): (Vec<usize>, Vec<f64>) =
        clusters.iter().map(|cluster| (cluster[0].0, cluster.len() as f64)).unzip();
    let (mut partner, mut bound): (Vec<usize>, Vec<f64>) = (0..count)
        .into_par_iter()
        .with_max_len(64)
        .map_init(|| vec![0.0; count], |row, slot| entries.least_after(slot, &sizes, row))
        .unzip();
    // The rounds in which each slot's bound was found, and in which its cluster last changed.
    let (mut found, mut changed) = (vec![0; count], vec![0; count]);
    let (mut merges, mut row) = (Vec::with_capacity(count), vec![0.0; count]);
    while merges.len() + 1 < count {
        let round = merges.len() + 1;
        let (a, height) = least(&bound);
        let b = partner[a];
        if b != a && changed[b] <= found[a] {
            space.hand.watch.tick(round, count)?;
            merges.push((first[a], first[b], height));
            entries.merge(a, b, &sizes, &mut row[..a]);
            (sizes[a], sizes[b], bound[b], changed[a], changed[b]) =
                (sizes[a] + sizes[b], 0.0, f64::INFINITY, round, round);
            tighten(&row[..a], a, round, &mut bound, &mut partner, &mut found);
        }
        ((partner[a], bound[a]), found[a]) = (entries.least_after(a, &sizes, &mut row), merges.len());
        // Every scan pays for the dead slots too.
        if (count - merges.len()) * 5 < sizes.len() * 4 {
            let living: Vec<usize> = (0..sizes.len()).filter(|slot| sizes[*slot] > 0.0).collect();
            // A slot that is its own partner is stale.
            partner = living
                .iter()
                .enumerate()
                .map(|(own, slot)| living.binary_search(&partner[*slot]).unwrap_or(own))
                .collect();
            [first, found, changed] = [&first, &found, &changed].map(|values| picked(values, &living));
            [sizes, bound] = [&sizes, &bound].map(|values| picked(values, &living));
            entries.keep(&living);
        }
    }
    Ok(merges)
}

fn picked<T: Copy>(values: &[T], slots: &[usize]) -> Vec<T> {
    slots.iter().map(|slot| values[*slot]).collect()
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn tighten(row: &[f64], slot: usize, round: usize, bound: &mut [f64], partner: &mut [usize], found: &mut [usize]) {
    for (entry, bound, partner, found) in itertools::izip!(row, bound, partner, found) {
        if *entry < *bound {
            (*bound, *partner, *found) = (*entry, slot, round);
        }
    }
}

/// The first least value and its position. An empty slice gives infinity.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn least(values: &[f64]) -> (usize, f64) {
    const BLOCK: usize = 128;
    let smaller = |a: f64, b: f64| if b < a { b } else { a };
    let (mut best_block, mut best) = (0, f64::INFINITY);
    for (block, values) in values.chunks(BLOCK).enumerate() {
        let (chunks, rest) = values.as_chunks::<16>();
        let lanes = chunks
            .iter()
            .fold([best; 16], |lanes, chunk| std::array::from_fn(|lane| smaller(lanes[lane], chunk[lane])));
        if lanes.iter().chain(rest).fold(false, |any, value| any | (*value < best)) {
            (best_block, best) = (block, lanes.iter().chain(rest).copied().fold(best, smaller));
        }
    }
    (best_block * BLOCK + values[best_block * BLOCK..].iter().position(|value| *value == best).unwrap_or(0), best)
}

/// The upper triangle, row by row: squares or Ward's increases where the update needs them, and similarities negated.
struct Matrix {
    cells: Vec<f64>,
    /// Cell `(a, b)` is at `starts[a] + b - a - 1`.
    starts: Vec<usize>,
    living: Vec<usize>,
    linkage: Linkage,
}

impl Matrix {
    fn starts(count: usize) -> Vec<usize> {
        (0..=count).map(|a| a * count - a * (a + 1) / 2).collect()
    }

    fn new(space: &Space, linkage: Linkage, clusters: &[Cluster]) -> Result<Self> {
        let (count, starts) = (clusters.len(), Self::starts(clusters.len()));
        let mut cells = vec![0.0; starts[count]];
        let (rows, mut rest) = (Clusters::new(space, linkage.kind, clusters), cells.as_mut_slice());
        let slices: Vec<&mut [f64]> = (0..count).filter_map(|a| rest.split_off_mut(..count - a - 1)).collect();
        slices.into_par_iter().enumerate().try_for_each_init(Default::default, |buffers, (a, row)| {
            rows.fill(a, row, buffers);
            match linkage.kind {
                Kind::Ward => row.iter_mut().for_each(|cell| *cell *= *cell / 2.0),
                Kind::Centroid | Kind::Median => row.iter_mut().for_each(|cell| *cell *= *cell),
                _ if linkage.similar => row.iter_mut().for_each(|cell| *cell = -*cell),
                _ => {}
            }
            space.hand.watch.check()
        })?;
        Ok(Self { cells, starts, living: (0..count).collect(), linkage: Linkage { similar: false, ..linkage } })
    }

    #[inline(always)]
    fn index(&self, a: usize, b: usize) -> usize {
        self.starts[a] + b - a - 1
    }
}

impl Entries for Matrix {
    fn least_after(&self, slot: usize, _: &[f64], _: &mut [f64]) -> (usize, f64) {
        let (offset, entry) = least(&self.cells[self.starts[slot]..self.starts[slot + 1]]);
        ((slot + 1 + offset).min(self.starts.len() - 2), entry)
    }

    fn merge(&mut self, a: usize, b: usize, sizes: &[f64], row: &mut [f64]) {
        let at = self.index(a, b);
        let ab = std::mem::replace(&mut self.cells[at], f64::INFINITY);
        self.living.retain(|slot| *slot != b);
        row.fill(f64::INFINITY);
        for c in self.living.iter().copied().filter(|c| *c != a) {
            let (with_a, with_b) = (self.index(a.min(c), a.max(c)), self.index(b.min(c), b.max(c)));
            let bc = std::mem::replace(&mut self.cells[with_b], f64::INFINITY);
            self.cells[with_a] =
                self.linkage.combine(Merging { ac: self.cells[with_a], bc, ab, sizes: [sizes[a], sizes[b], sizes[c]] });
            if c < a {
                row[c] = self.cells[with_a];
            }
        }
    }

    fn keep(&mut self, slots: &[usize]) {
        let mut next = 0;
        for (position, a) in slots.iter().enumerate() {
            for b in &slots[position + 1..] {
                self.cells[next] = self.cells[self.index(*a, *b)];
                next += 1;
            }
        }
        (self.starts, self.living) = (Self::starts(slots.len()), (0..slots.len()).collect());
    }
}

/// Cluster centers, from which centroid, median and Ward entries follow with no matrix. A dead slot lies at infinity.
struct Means {
    columns: Columns,
    kind: Kind,
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn entries_from(columns: &Columns, ward_size: Option<f64>, slot: usize, start: usize, sizes: &[f64], out: &mut [f64]) {
    columns.squared_from(&columns.place(slot), start, out);
    if let Some(own) = ward_size {
        out.iter_mut().zip(&sizes[start..]).for_each(|(entry, size)| *entry *= ward_factor(own, size.max(1.0)));
    }
}

impl Entries for Means {
    fn least_after(&self, slot: usize, sizes: &[f64], row: &mut [f64]) -> (usize, f64) {
        let row = &mut row[slot + 1..sizes.len()];
        entries_from(&self.columns, (self.kind == Kind::Ward).then_some(sizes[slot]), slot, slot + 1, sizes, row);
        let (offset, entry) = least(row);
        ((slot + 1 + offset).min(sizes.len() - 1), entry)
    }

    fn merge(&mut self, a: usize, b: usize, sizes: &[f64], row: &mut [f64]) {
        let share = if self.kind == Kind::Median { 0.5 } else { sizes[b] / (sizes[a] + sizes[b]) };
        for column in &mut self.columns.0 {
            (column[a], column[b]) = (column[a] + (column[b] - column[a]) * share, f64::INFINITY);
        }
        entries_from(&self.columns, (self.kind == Kind::Ward).then_some(sizes[a] + sizes[b]), a, 0, sizes, row);
    }

    fn keep(&mut self, slots: &[usize]) {
        self.columns.0.iter_mut().for_each(|column| *column = picked(column, slots));
    }
}
