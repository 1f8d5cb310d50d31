//! The same merges as `merging` for large data. Each row remembers a bound on its least entry,
//! and is scanned again only when that bound comes up as the least of all and has gone stale.

use super::least::least;
use super::linkage::{Kind, Linkage, Merging, ward_factor};
use super::merging::Merged;
use super::pairing::{self, Cluster, Clusters};
use crate::fault::Result;
use crate::metric::{Columns, Slack, Space};
use crate::number::Number;
use multiversion::multiversion;
use rayon::prelude::*;

#[derive(Clone, Copy)]
pub struct Merge {
    /// A point of each cluster.
    pub a: usize,
    pub b: usize,
    pub height: f64,
    /// How far the height may be from the true one.
    pub slack: f64,
}

pub fn as_numbers(merges: Vec<Merge>) -> Merged {
    let merges = merges
        .into_iter()
        .map(|merge| (merge.a, merge.b, Number::within(merge.height, merge.slack)));
    Merged { merges: merges.collect(), ..Merged::default() }
}

/// The merges from the lowest up, with those of equal height together.
pub fn levels(mut merges: Vec<Merge>) -> Vec<Vec<Merge>> {
    merges.sort_by(|a, b| a.height.total_cmp(&b.height));
    merges
        .chunk_by(|low, high| high.height - low.height <= low.slack + high.slack)
        .map(<[Merge]>::to_vec)
        .collect()
}

/// The entries between clusters, each of which lives in a slot. Slots are in the order of their first points.
trait Entries: Sync {
    /// The entries between a slot and those after it, with infinity for the dead. `room` is there to work in.
    fn row_after<'a>(&'a self, slot: usize, sizes: &[f64], room: &'a mut [f64]) -> &'a [f64];
    /// Merges `b` into `a`, and leaves in `row` the new entries with the slots before `a`.
    fn merge(&mut self, a: usize, b: usize, sizes: &[f64], row: &mut [f64]);
    /// Drops all but these slots.
    fn keep(&mut self, slots: &[usize]);
}

pub fn merge_all(space: &Space, linkage: Linkage) -> Result<Vec<Merge>> {
    let (clusters, mut merges) = pairing::head_start(space, linkage.kind)?;
    let is_unsorted = !merges.is_empty();
    let slacks = Slacks::new(space, linkage);
    merges.extend(match space.vectors().filter(|_| linkage.is_geometric()) {
        Some(points) => {
            let means = Means { columns: Columns::of(points, 0..space.len()), kind: linkage.kind };
            run(space, &clusters, &slacks, means)?
        }
        None => run(space, &clusters, &slacks, Matrix::new(space, linkage, &clusters)?)?,
    });
    if is_unsorted {
        let mut levels = levels(merges);
        levels.iter_mut().for_each(|level| level.sort_by_key(|merge| (merge.a, merge.b)));
        merges = levels.concat();
    }
    if linkage.is_geometric() && merges.iter().any(|merge| merge.height < -merge.slack) {
        return Err(linkage.not_euclidean(space));
    }
    let shown = |entry: f64| match linkage.kind {
        Kind::Ward => linkage.on_its_scale(entry.max(0.0)),
        Kind::Centroid | Kind::Median => entry.max(0.0).sqrt(),
        _ if linkage.similar => -entry,
        _ => entry,
    };
    let as_shown = |merge: Merge| {
        let height = shown(merge.height);
        Merge { height, slack: (shown(merge.height + merge.slack) - height).abs(), ..merge }
    };
    Ok(merges.into_iter().map(as_shown).collect())
}

/// How far apart two entries may be and still tie.
struct Slacks {
    of_points: Vec<Slack>,
    widest: Slack,
    kind: Kind,
}

impl Slacks {
    fn new(space: &Space, linkage: Linkage) -> Self {
        let slack = |point: usize| match linkage.is_geometric() {
            true => space.slack_to_a_mean(point),
            false => space.slack(point),
        };
        let of_points: Vec<Slack> = (0..space.len()).map(slack).collect();
        let widest = of_points.iter().copied().reduce(Slack::widest).unwrap_or_default();
        Self { of_points, widest, kind: linkage.kind }
    }

    fn for_size(&self, slack: Slack, size: f64) -> Slack {
        match self.kind {
            Kind::Ward => slack.squared(size),
            Kind::Centroid | Kind::Median => slack.squared(1.0),
            _ => slack,
        }
    }

    /// For the entries of a cluster of this size that holds this point.
    fn of(&self, point: usize, size: f64) -> Slack {
        self.for_size(self.of_points[point], size)
    }
}

/// A slot's least entry with the slots after it, and the first of them that has it. With none, it is its own partner.
fn least_after(
    entries: &impl Entries,
    slot: usize,
    sizes: &[f64],
    slack: Slack,
    room: &mut [f64],
) -> (usize, f64) {
    let row = entries.row_after(slot, sizes, room);
    match least(row) {
        found if found.value.is_finite() => {
            (slot + 1 + found.first_up_to(slack.ceiling(found.value), row), found.value)
        }
        _ => (slot, f64::INFINITY),
    }
}

fn run(
    space: &Space,
    clusters: &[Cluster],
    slacks: &Slacks,
    mut entries: impl Entries,
) -> Result<Vec<Merge>> {
    let count = clusters.len();
    let (mut first, mut sizes): (Vec<usize>, Vec<f64>) =
        clusters.iter().map(|cluster| (cluster[0].0, cluster.len() as f64)).unzip();
    let (mut partner, mut bound): (Vec<usize>, Vec<f64>) = (0..count)
        .into_par_iter()
        .with_max_len(64)
        .map_init(
            || vec![0.0; count],
            |room, slot| {
                least_after(&entries, slot, &sizes, slacks.of(first[slot], sizes[slot]), room)
            },
        )
        .unzip();
    // The rounds in which each slot's bound was found, and in which its cluster last changed.
    let (mut found, mut changed) = (vec![0; count], vec![0; count]);
    let (mut merges, mut row) = (Vec::with_capacity(count), vec![0.0; count]);
    let widest = slacks.for_size(slacks.widest, space.len() as f64);
    while merges.len() + 1 < count {
        let round = merges.len() + 1;
        let slack = |slot: usize| slacks.of(first[slot], sizes[slot]);
        let is_stale = |slot: usize| partner[slot] == slot || changed[partner[slot]] > found[slot];
        let lowest = least(&bound);
        let lowest_slot = lowest.first_up_to(lowest.value, &bound);
        let ceiling = lowest.value + slack(lowest_slot).of(lowest.value);
        let is_tied = |slot: &usize| bound[*slot] - slack(*slot).of(bound[*slot]) <= ceiling;
        // A stale bound that only ties is looked at again too, in its turn.
        let a = lowest
            .positions_up_to(widest.ceiling(lowest.value), &bound)
            .find(is_tied)
            .unwrap_or(lowest_slot);
        let b = partner[a];
        if !is_stale(a) {
            space.hand.watch.tick(round, count)?;
            merges.push(Merge {
                a: first[a],
                b: first[b],
                height: bound[a],
                slack: slack(a).of(bound[a]),
            });
            entries.merge(a, b, &sizes, &mut row[..a]);
            (sizes[a], sizes[b]) = (sizes[a] + sizes[b], 0.0);
            (bound[b], changed[a], changed[b]) = (f64::INFINITY, round, round);
            let slack = slacks.of(first[a], sizes[a]);
            for earlier in reached(&row[..a], &bound, slack) {
                if slack.ceiling(row[earlier]) < bound[earlier]
                    || (a <= partner[earlier] && row[earlier] <= slack.ceiling(bound[earlier]))
                {
                    (bound[earlier], partner[earlier], found[earlier]) = (row[earlier], a, round);
                }
            }
        }
        (partner[a], bound[a]) =
            least_after(&entries, a, &sizes, slacks.of(first[a], sizes[a]), &mut row);
        found[a] = merges.len();
        // Every scan pays for the dead slots too.
        if (count - merges.len()) * 5 < sizes.len() * 4 {
            let living: Vec<usize> = (0..sizes.len()).filter(|slot| sizes[*slot] > 0.0).collect();
            partner = living
                .iter()
                .enumerate()
                .map(|(own, slot)| living.binary_search(&partner[*slot]).unwrap_or(own))
                .collect();
            [first, found, changed] =
                [&first, &found, &changed].map(|values| picked(values, &living));
            [sizes, bound] = [&sizes, &bound].map(|values| picked(values, &living));
            entries.keep(&living);
        }
    }
    Ok(merges)
}

fn picked<T: Copy>(values: &[T], slots: &[usize]) -> Vec<T> {
    slots.iter().map(|slot| values[*slot]).collect()
}

/// The positions at which a new entry may be as low as the bound. They are few, so this looks at many at once.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn reached(row: &[f64], bounds: &[f64], slack: Slack) -> Vec<usize> {
    const LANES: usize = 32;
    let (factor, margin) = slack.linear_ceiling();
    let reaches = |(entry, bound): (&f64, &f64)| *entry < bound + bound.abs() * factor + margin;
    let mut positions = vec![];
    for (block, (row, bounds)) in row.chunks(LANES).zip(bounds.chunks(LANES)).enumerate() {
        if row.iter().zip(bounds).fold(false, |any, pair| any | reaches(pair)) {
            let lanes = row.iter().zip(bounds).enumerate().filter(|(_, pair)| reaches(*pair));
            positions.extend(lanes.map(|(lane, _)| block * LANES + lane));
        }
    }
    positions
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
        let slices: Vec<&mut [f64]> =
            (0..count).filter_map(|a| rest.split_off_mut(..count - a - 1)).collect();
        slices.into_par_iter().enumerate().try_for_each_init(
            Default::default,
            |buffers, (a, row)| {
                rows.fill(a, row, buffers);
                match linkage.kind {
                    Kind::Ward => row.iter_mut().for_each(|cell| *cell *= *cell / 2.0),
                    Kind::Centroid | Kind::Median => row.iter_mut().for_each(|cell| *cell *= *cell),
                    _ if linkage.similar => row.iter_mut().for_each(|cell| *cell = -*cell),
                    _ => {}
                }
                space.hand.watch.check()
            },
        )?;
        Ok(Self {
            cells,
            starts,
            living: (0..count).collect(),
            linkage: Linkage { similar: false, ..linkage },
        })
    }

    #[inline(always)]
    fn index(&self, a: usize, b: usize) -> usize {
        self.starts[a] + b - a - 1
    }
}

impl Entries for Matrix {
    fn row_after<'a>(&'a self, slot: usize, _: &[f64], _: &'a mut [f64]) -> &'a [f64] {
        &self.cells[self.starts[slot]..self.starts[slot + 1]]
    }

    fn merge(&mut self, a: usize, b: usize, sizes: &[f64], row: &mut [f64]) {
        let at = self.index(a, b);
        let ab = std::mem::replace(&mut self.cells[at], f64::INFINITY);
        self.living.retain(|slot| *slot != b);
        row.fill(f64::INFINITY);
        for c in self.living.iter().copied().filter(|c| *c != a) {
            let (with_a, with_b) = (self.index(a.min(c), a.max(c)), self.index(b.min(c), b.max(c)));
            let bc = std::mem::replace(&mut self.cells[with_b], f64::INFINITY);
            self.cells[with_a] = self.linkage.combine(Merging {
                ac: self.cells[with_a],
                bc,
                ab,
                sizes: [sizes[a], sizes[b], sizes[c]],
            });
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
fn entries_from(
    columns: &Columns,
    ward_size: Option<f64>,
    slot: usize,
    start: usize,
    sizes: &[f64],
    out: &mut [f64],
) {
    columns.squared_from(&columns.place(slot), start, out);
    if let Some(own) = ward_size {
        out.iter_mut()
            .zip(&sizes[start..])
            .for_each(|(entry, size)| *entry *= ward_factor(own, size.max(1.0)));
    }
}

impl Entries for Means {
    fn row_after<'a>(&'a self, slot: usize, sizes: &[f64], room: &'a mut [f64]) -> &'a [f64] {
        let row = &mut room[slot + 1..sizes.len()];
        entries_from(
            &self.columns,
            (self.kind == Kind::Ward).then_some(sizes[slot]),
            slot,
            slot + 1,
            sizes,
            row,
        );
        row
    }

    fn merge(&mut self, a: usize, b: usize, sizes: &[f64], row: &mut [f64]) {
        let share = if self.kind == Kind::Median { 0.5 } else { sizes[b] / (sizes[a] + sizes[b]) };
        for column in &mut self.columns.0 {
            (column[a], column[b]) = (column[a] + (column[b] - column[a]) * share, f64::INFINITY);
        }
        entries_from(
            &self.columns,
            (self.kind == Kind::Ward).then_some(sizes[a] + sizes[b]),
            a,
            0,
            sizes,
            row,
        );
    }

    fn keep(&mut self, slots: &[usize]) {
        self.columns.0.iter_mut().for_each(|column| *column = picked(column, slots));
    }
}
