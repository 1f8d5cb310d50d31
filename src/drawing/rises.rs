//! Where the heights of a dendrogram are drawn.

use super::spread;
use crate::trace::Dendrogram;
use itertools::Itertools;

/// How far from the leaves each level stands: near its true place, but clear of every other.
pub struct Rises {
    levels: Vec<f64>,
    places: Vec<i32>,
    room: i32,
}

impl Rises {
    pub fn new(tree: &Dendrogram, gap: i32, room: i32) -> Self {
        let finals = tree.final_heights.iter().map(|(height, _)| *height);
        let whole = Some(tree.distinct_levels(tree.heights().chain(finals)));
        let whole = whole.filter(|levels| levels.len() as i32 * gap <= room);
        let levels = whole.unwrap_or_else(|| tree.distinct_levels(tree.heights()));
        let true_places =
            levels.iter().map(|level| ((level * f64::from(room)).round() as i32).max(gap));
        Self { places: spread(true_places.collect(), gap, room), levels, room }
    }

    /// The tree's own caveat, and a warning if some level stands more than `leeway` from its true place.
    pub fn caveat(&self, tree: &Dendrogram, leeway: f64) -> String {
        let is_off = |(level, place): (&f64, &i32)| {
            (level * f64::from(self.room) - f64::from(*place)).abs() > leeway
        };
        let is_bent = tree.has_heights() && self.levels.iter().zip(&self.places).any(is_off);
        let caveats = [tree.caveat(), if is_bent { "not to scale".into() } else { String::new() }];
        caveats.into_iter().filter(|caveat| !caveat.is_empty()).join("; ")
    }

    pub fn of(&self, level: f64) -> i32 {
        self.places[self.levels.partition_point(|other| *other <= level).saturating_sub(1)]
    }
}
