//! A number line with its centers above it and its labels below.

use super::Role;
use super::canvas::Canvas;
use super::spots::Spot;
use crate::drawing::{Demand, Grain, Scale};
use crate::trace::Plot;
use itertools::Itertools;

/// With more points, the line shows a scale instead of their names.
const NAMED_LIMIT: usize = 30;

pub fn paint(plot: &Plot, canvas: &mut Canvas) -> Scale {
    let (extent, is_named) = (plot.extent(0), plot.dots.len() <= NAMED_LIMIT);
    let exact = plot.dots.iter().filter(|_| is_named).map(|dot| dot.at[0]).collect();
    let [grain] =
        Grain::fitting([&Demand { extent, room: canvas.width - 5, exact, cells_per_row: 1 }]);
    let scale = grain.scale(extent, 2, canvas.width - 3);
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
        canvas.shade(
            cell(to) + backward,
            axis - 1,
            if backward < 0 { "►" } else { "◄" },
            Role::Faint,
        );
    }
    for center in plot.centers.iter().filter(|_| axis > 0).sorted_by_key(|center| !center.active) {
        let (x, role) = (cell(&center.at), center.cluster.into());
        if axis > 1 {
            canvas.put(x, axis - 1, "↓", role);
        }
        let (start, row) = (canvas.centered(x, &center.label), (axis - 2).max(0));
        canvas.label(
            [0, 1, 2, -1, -2, 3, -3].map(|shift| (start + shift, row)),
            &center.label,
            role,
        );
    }
    let spots = Spot::all(&plot.dots, |dot| (cell(&dot.at), axis));
    spots.iter().for_each(|spot| spot.paint(is_named, canvas));
    for spot in spots.iter().sorted_by_key(|spot| !spot.is_active()) {
        spot.paint_brackets(false, canvas);
        let name =
            spot.dots.iter().filter(|dot| is_named || dot.active).map(|dot| &dot.label).join(",");
        let start = canvas.centered(spot.cell.0, &name);
        let places =
            below().map(|y| (start, y)).chain([1, 2, -1].map(|shift| (start + shift, axis + 1)));
        canvas.label(places.filter(|_| !name.is_empty()), &name, spot.role());
    }
    // With no row above the line, a center is marked on it and named where there is room.
    for center in plot.centers.iter().filter(|_| axis == 0) {
        let x = cell(&center.at);
        if canvas.is_free(x, axis) {
            canvas.put(x, axis, "×", center.cluster.into());
        }
        canvas.label([(x + 1, axis), (x, axis + 1)], &center.label, center.cluster.into());
    }
    let marks = if is_named { vec![] } else { grain.ticks(scale, 8) };
    for (at, text) in plot.boundaries.iter().chain(&marks) {
        let start = canvas.centered(scale.cell(*at), text);
        canvas.label(below().map(|y| (start, y)), text, Role::Faint);
    }
    scale
}
