//! A number line with its centers above it and its labels below.

use super::canvas::{Canvas, Scale, ticks};
use super::{Role, symbol};
use crate::trace::Plot;
use itertools::Itertools;

/// With more points, the line shows a scale instead of their names.
const NAMED_LIMIT: usize = 30;

pub fn paint(plot: &Plot, canvas: &mut Canvas) -> Scale {
    let scale = Scale::new(plot.extent(0), 2, canvas.width - 3);
    let cell = |place: &[f64]| scale.cell(place.first().copied().unwrap_or(0.0));
    let axis = (canvas.height / 2).min(canvas.height - 2).max(0);
    let below = || axis + 1..axis + 4;
    (0..canvas.width).for_each(|x| canvas.shade(x, axis, "─", Role::Faint));
    for (at, _) in &plot.boundaries {
        (axis - 2..=axis).for_each(|y| canvas.shade(scale.cell(*at), y, "┊", Role::Text));
    }
    for [from, to] in plot.segments.iter().filter(|[from, to]| cell(from) != cell(to)) {
        canvas.dotted((cell(from), axis - 1), (cell(to), axis - 1), Role::Faint);
        let backward = (cell(from) - cell(to)).signum();
        canvas.shade(cell(to) + backward, axis - 1, if backward < 0 { "►" } else { "◄" }, Role::Faint);
    }
    for center in plot.centers.iter().sorted_by_key(|center| !center.active) {
        let (x, role) = (cell(&center.at), center.cluster.into());
        if axis > 1 {
            canvas.put(x, axis - 1, "↓", role);
        }
        let (start, row) = (canvas.centered(x, &center.label), (axis - 2).max(0));
        canvas.label([0, 1, 2, -1, -2, 3, -3].map(|shift| (start + shift, row)), &center.label, role);
    }
    let is_named = plot.dots.len() <= NAMED_LIMIT;
    let mut placed = vec![];
    for dot in plot.dots.iter().sorted_by(|a, b| a.at[0].total_cmp(&b.at[0])) {
        // Points that share a cell stand side by side.
        let x = cell(&dot.at);
        let x = (x..x + 3).find(|x| is_named && canvas.is_free(*x, axis)).unwrap_or(x);
        canvas.put(x, axis, symbol(dot.cluster), dot.cluster.into());
        placed.push((x, dot));
    }
    for (x, dot) in placed.into_iter().sorted_by_key(|(_, dot)| !dot.active).filter(|(_, dot)| is_named || dot.active) {
        for (side, bracket) in [(-1, "["), (1, "]")].into_iter().filter(|_| dot.active) {
            if canvas.is_free(x + side, axis) {
                canvas.put(x + side, axis, bracket, Role::Strong);
            }
        }
        let start = canvas.centered(x, &dot.label);
        canvas.label(
            below().map(|y| (start, y)).chain([1, 2, -1].map(|shift| (start + shift, axis + 1))),
            &dot.label,
            if dot.active { Role::Strong } else { Role::Text },
        );
    }
    let marks = if is_named { vec![] } else { ticks(plot.extent(0), canvas.width / 10) };
    for (at, text) in plot.boundaries.iter().chain(&marks) {
        let start = canvas.centered(scale.cell(*at), text);
        canvas.label(below().map(|y| (start, y)), text, Role::Faint);
    }
    scale
}
