//! The algorithm as it is done by hand: scan the matrix, merge, update.

use super::link_address;
use super::linkage::{Kind, Linkage, Merging};
use super::mistakes::{HEIGHT_HALVED, SKIP_ZERO};
use crate::data::Value;
use crate::fault::Result;
use crate::method::hierarchy::{DECIDE, height_address};
use crate::metric::Space;
use crate::number::{Number, Scalar};
use crate::trace::{Address, Tie, group_name};
use std::collections::HashMap;

#[derive(Default)]
pub struct Merged {
    /// A point of each cluster, and the height.
    pub merges: Vec<(usize, usize, Number)>,
    pub links: HashMap<(usize, usize), Number>,
    pub ties: Vec<Tie>,
}

impl From<Vec<(usize, usize, f64)>> for Merged {
    fn from(merges: Vec<(usize, usize, f64)>) -> Self {
        Self { merges: merges.into_iter().map(|(a, b, height)| (a, b, height.number())).collect(), ..Self::default() }
    }
}

struct Cluster {
    node: usize,
    members: Vec<usize>,
    name: u64,
    formed_at: Number,
    /// Its entries with the clusters after it.
    row: Vec<Number>,
}

pub fn merge_all(space: &Space, linkage: Linkage) -> Result<Merged> {
    let (hand, count, mut chooser, mut merged) = (&space.hand, space.len(), space.chooser(), Merged::default());
    let mut clusters: Vec<Cluster> = vec![];
    for a in 0..count {
        let cell = |b: usize| {
            let entry = linkage.start(space.distance(a, b), hand);
            if linkage.kind == Kind::Ward { hand.number(linkage.start_address(a, b), entry) } else { entry }
        };
        let row: Vec<Number> = (a + 1..count).map(cell).collect();
        merged.links.extend((a + 1..count).map(|b| (b, a)).zip(row.clone()));
        clusters.push(Cluster { node: a, members: vec![a], name: group_name(&[a]), formed_at: Number::whole(0), row });
    }
    for round in 1..count {
        hand.watch.tick(round, count)?;
        let cells = clusters
            .iter()
            .enumerate()
            .flat_map(|(a, cluster)| (a + 1..).zip(&cluster.row).map(move |(b, entry)| ((a, b), entry)));
        let skips_zeros = hand.uses(&SKIP_ZERO) && cells.clone().any(|(_, entry)| !entry.is_zero());
        let options = cells.filter(|(_, entry)| !(skips_zeros && entry.is_zero()));
        let pair = |(a, b): &(usize, usize)| Value::pair(&clusters[*a].members, &clusters[*b].members);
        let Some((a, b)) = chooser.best(Address::new(round, DECIDE, 0), linkage.prefers(hand), options, pair) else {
            break;
        };
        let entry = |x: usize, y: usize| clusters[x.min(y)].row[x.abs_diff(y) - 1].clone();
        let halved = matches!(linkage.kind, Kind::Average | Kind::Weighted) && hand.uses(&HEIGHT_HALVED);
        let height = if halved { entry(a, b) / Number::whole(2) } else { entry(a, b) };
        merged.merges.push((
            clusters[a].members[0],
            clusters[b].members[0],
            hand.number(height_address(round), height),
        ));
        let (node, name) = (count + round - 1, clusters[a].name.wrapping_add(clusters[b].name));
        let mut updated = vec![];
        for (step, c) in (0..clusters.len()).filter(|c| *c != a && *c != b).enumerate() {
            let sizes = [a, b, c].map(|index| Number::count(clusters[index].members.len()));
            let merging = Merging { ac: entry(a, c), bc: entry(b, c), ab: entry(a, b), sizes };
            let value = match linkage.update(merging, [a, b, c].map(|index| clusters[index].formed_at.clone()), hand) {
                Some(value) => value,
                // A student's slip may make any data look non-Euclidean; their run must still go on.
                None if hand.writes() => Number::whole(0),
                None => return Err(linkage.not_euclidean(space)),
            };
            updated.push((c, hand.number(link_address(round, step, [name, clusters[c].name]), value)));
        }
        clusters[a].formed_at = entry(a, b);
        for (c, value) in updated {
            merged.links.insert((node, clusters[c].node), value.clone());
            clusters[a.min(c)].row[a.abs_diff(c) - 1] = value;
        }
        let gone = clusters.remove(b);
        for (index, cluster) in clusters[..b].iter_mut().enumerate() {
            cluster.row.remove(b - index - 1);
        }
        clusters[a].members.extend(gone.members);
        (clusters[a].node, clusters[a].name) = (node, name);
    }
    Ok(Merged { ties: chooser.ties, ..merged })
}
