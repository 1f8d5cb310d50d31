//! Points that fall in one cell share it, since moving one aside would show it where it is not.

use super::canvas::Canvas;
use super::{Role, symbol};
use crate::trace::Dot;
use itertools::Itertools;

pub struct Spot<'a> {
    pub cell: (i32, i32),
    pub dots: Vec<&'a Dot>,
}

impl<'a> Spot<'a> {
    pub fn all(dots: &'a [Dot], cell: impl Fn(&Dot) -> (i32, i32)) -> Vec<Self> {
        let cells = dots.iter().into_group_map_by(|dot| cell(dot));
        cells
            .into_iter()
            .map(|(cell, dots)| Self { cell, dots })
            .sorted_by_key(|spot| spot.cell)
            .collect()
    }

    pub fn is_active(&self) -> bool {
        self.dots.iter().any(|dot| dot.active)
    }

    /// How its names are painted.
    pub fn role(&self) -> Role {
        if self.is_active() { Role::Strong } else { Role::Text }
    }

    /// With `tells_mixtures`, a cell that holds several clusters is a `+`.
    pub fn paint(&self, tells_mixtures: bool, canvas: &mut Canvas) {
        let is_mixed =
            tells_mixtures && !self.dots.iter().filter_map(|dot| dot.cluster).all_equal();
        let shown = self.dots.iter().max_by_key(|dot| (dot.active, dot.cluster.is_some()));
        let cluster = shown.and_then(|dot| dot.cluster).filter(|_| !is_mixed);
        canvas.put(
            self.cell.0,
            self.cell.1,
            if is_mixed { "+" } else { symbol(cluster) },
            cluster.into(),
        );
    }

    pub fn paint_brackets(&self, may_cover: bool, canvas: &mut Canvas) {
        let (column, row) = self.cell;
        for (side, bracket) in [(-1, "["), (1, "]")].into_iter().filter(|_| self.is_active()) {
            if may_cover || canvas.is_free(column + side, row) {
                canvas.put(column + side, row, bracket, Role::Strong);
            }
        }
    }
}
