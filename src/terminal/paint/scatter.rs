//! A scatter plot, with the borders between the centers' regions.

use super::axes::{Frame, Span};
use super::canvas::Canvas;
use super::spots::Spot;
use super::{Axes, Role, Scale, width};
use crate::number::Number;
use crate::trace::{Dot, Plot, Regions};
use itertools::Itertools;

/// Beyond this many points, single ones no longer matter.
const EXACT_LIMIT: usize = 26;
/// Up to this many are always named.
const FEW: usize = 12;
/// More are named only if the plot has this many cells for each letter of their names.
const CELLS_FOR_A_LETTER: usize = 20;
const CENTERS_NAMED: usize = 12;

type Cell = (i32, i32);

pub fn paint(plot: &Plot, axes: Axes, canvas: &mut Canvas) -> [Scale; 2] {
    let is_small = plot.dots.len() <= EXACT_LIMIT;
    let [across, up] = axes.map(|axis| Span {
        extent: plot.extent(axis),
        exact: plot.dots.iter().filter(|_| is_small).map(|dot| dot.at[axis]).collect(),
    });
    let frame = Frame::new(&across, &up, true, canvas);
    frame.paint(canvas);
    let cell = |place: &[f64]| (frame.x.cell(place[axes[0]]), frame.y.cell(place[axes[1]]));
    if let Some(regions) = plot.regions.as_ref().filter(|_| plot.axes.len() == 2 && axes == [0, 1])
    {
        paint_borders(regions, &frame, canvas);
    }
    plot.segments.iter().for_each(|[from, to]| canvas.dotted(cell(from), cell(to), Role::Text));
    let spots = Spot::all(&plot.dots, |dot| cell(&dot.at));
    spots.iter().for_each(|spot| spot.paint(is_small, canvas));
    for center in &plot.centers {
        let (column, row) = cell(&center.at);
        if canvas.is_free(column, row) || !is_small {
            canvas.put(column, row, "×", center.cluster.into());
        }
    }
    spots.iter().for_each(|spot| spot.paint_brackets(!is_small, canvas));

    let has_room = is_small && has_room_for_names(plot, &frame, [&across, &up]);
    let (active, others): (Vec<_>, Vec<_>) = spots.iter().partition(|spot| spot.is_active());
    let named = active.into_iter().chain(others.into_iter().filter(|_| has_room));
    let ends =
        named.filter_map(|spot| Some((spot, name_spot(spot, has_room, canvas)?))).collect_vec();
    for center in plot.centers.iter().take(CENTERS_NAMED) {
        let (column, row) = cell(&center.at);
        let places = places_around((column, row), &center.label, 0);
        if canvas.label(places, &center.label, center.cluster.into()).is_none() && !is_small {
            canvas.put(column + 1, row, &center.label, Role::Strong);
        }
    }
    for (spot, end) in ends {
        if let [dot] = spot.dots.as_slice()
            && frame.mislabels(dot.at[axes[1]])
        {
            canvas.continue_label(end, &coordinates(dot, axes), Role::Faint);
        }
    }
    [frame.x, frame.y]
}

fn has_room_for_names(plot: &Plot, frame: &Frame, [across, up]: [&Span; 2]) -> bool {
    let length = |scale: Scale, (low, high): (f64, f64)| {
        scale.cell(low).abs_diff(scale.cell(high)) as usize + 1
    };
    let letters: usize = plot.dots.iter().map(|dot| width(&dot.label)).sum();
    let cells = length(frame.x, across.extent) * length(frame.y, up.extent);
    plot.dots.len() <= FEW || letters * CELLS_FOR_A_LETTER <= cells
}

/// Returns the cell after the name, if it found a place.
fn name_spot(spot: &Spot, with_others: bool, canvas: &mut Canvas) -> Option<Cell> {
    let name =
        spot.dots.iter().filter(|dot| with_others || dot.active).map(|dot| &dot.label).join(",");
    let (column, row) = canvas.label(
        places_around(spot.cell, &name, spot.is_active().into()),
        &name,
        spot.role(),
    )?;
    Some((column + width(&name) as i32, row))
}

/// Where a label may start, the best place first. `gap` leaves room for brackets.
fn places_around((column, row): Cell, label: &str, gap: i32) -> impl Iterator<Item = Cell> + use<> {
    let length = width(label) as i32;
    let beside = [(1 + gap, 0), (-length - gap, 0), (0, -1), (0, 1), (-length - 1, 0)];
    let corners = [(1, -1), (1, 1), (-length, -1), (-length, 1)];
    beside.into_iter().chain(corners).map(move |(right, down)| (column + right, row + down))
}

fn coordinates(dot: &Dot, axes: Axes) -> String {
    format!("({})", axes.map(|axis| Number::approximate(dot.at[axis]).decimal()).join(","))
}

fn paint_borders(regions: &Regions, frame: &Frame, canvas: &mut Canvas) {
    let owner = |column: i32, row: i32| regions.at([frame.x.value(column), frame.y.value(row)]);
    for (row, column) in itertools::iproduct!(0..canvas.height - 2, frame.left + 1..canvas.width) {
        if [owner(column + 1, row), owner(column, row + 1)] != [owner(column, row); 2] {
            canvas.shade(column, row, "·", Role::Faint);
        }
    }
}
