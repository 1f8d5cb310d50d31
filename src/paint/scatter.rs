//! A scatter plot, with the borders between the centers' regions.

use super::canvas::{Canvas, Scale, ticks};
use super::{Axes, Role, symbol, width};
use crate::trace::{Dot, Plot};
use itertools::Itertools;

const NAMED_LIMIT: usize = 26;

/// Draws two axes with their ticks. With `is_map`, a unit is as long across as up, where there is room.
pub fn frame(across: (f64, f64), up: (f64, f64), is_map: bool, canvas: &mut Canvas) -> [Scale; 2] {
    let foot = canvas.height - 2;
    let y = Scale::new(up, foot - 1, 0);
    let y_ticks = ticks(up, (foot / 2).clamp(2, 6));
    let left = y_ticks.iter().map(|(_, text)| width(text) as i32).max().unwrap_or(0).min(canvas.width / 3);
    let (first, room) = (left + 3, (canvas.width - left - 8).max(1));
    // A cell is about twice as tall as it is wide.
    let true_width = (2.0 * f64::from(foot - 1) * (across.1 - across.0) / (up.1 - up.0)).min(1e4) as i32;
    let used = if is_map { room.min(true_width.max(room * 3 / 5)) } else { room };
    let x = Scale::new(across, first + (room - used) / 2, first + (room + used) / 2);
    (0..foot).for_each(|row| canvas.put(left, row, "│", Role::Faint));
    canvas.put(left, foot, &format!("└{}", "─".repeat(canvas.width as usize)), Role::Faint);
    for (value, text) in y_ticks {
        canvas.put(
            0,
            y.cell(value),
            &format!("{}{text}┤", " ".repeat((left as usize).saturating_sub(width(&text)))),
            Role::Faint,
        );
    }
    for (value, text) in
        ticks(across, (used / 4).clamp(2, 10)).into_iter().filter(|(value, _)| is_map || value.fract() == 0.0)
    {
        if canvas.label([(canvas.centered(x.cell(value), &text), foot + 1)], &text, Role::Faint) {
            canvas.put(x.cell(value), foot, "┬", Role::Faint);
        }
    }
    [x, y]
}

pub fn paint(plot: &Plot, axes: Axes, canvas: &mut Canvas) -> [Scale; 2] {
    let [x, y] = frame(plot.extent(axes[0]), plot.extent(axes[1]), true, canvas);
    let along = |place: &[f64], axis: usize| place.get(axes[axis]).copied().unwrap_or(0.0);
    let cell = |place: &[f64]| (x.cell(along(place, 0)), y.cell(along(place, 1)));
    if let Some(regions) = plot.regions.as_ref().filter(|_| plot.axes.len() == 2 && axes == [0, 1]) {
        let owners = |row| (0..=canvas.width).map(|column| regions.at([x.value(column), y.value(row)])).collect_vec();
        let owners = (0..canvas.height - 1).map(owners).collect_vec();
        for (row, column) in itertools::iproduct!(0..owners.len() - 1, 0..canvas.width as usize) {
            let is_border = [owners[row][column + 1], owners[row + 1][column]] != [owners[row][column]; 2];
            if is_border && canvas.is_free(column as i32, row as i32) && column as i32 > x.first.min(4) {
                canvas.shade(column as i32, row as i32, "·", Role::Faint);
            }
        }
    }
    plot.segments.iter().for_each(|[from, to]| canvas.dotted(cell(from), cell(to), Role::Text));
    let is_named = plot.dots.len() <= NAMED_LIMIT;
    let mut placed: Vec<((i32, i32), &Dot)> = vec![];
    for dot in plot.dots.iter().sorted_by_key(|dot| dot.active && !is_named) {
        let (column, row) = cell(&dot.at);
        let column = (column..column + 3).find(|column| is_named && canvas.is_free(*column, row)).unwrap_or(column);
        canvas.put(column, row, symbol(dot.cluster), dot.cluster.into());
        placed.extend((is_named || dot.active).then_some(((column, row), dot)));
    }
    for center in &plot.centers {
        let (column, row) = cell(&center.at);
        if canvas.is_free(column, row) || !is_named {
            canvas.put(column, row, "×", center.cluster.into());
        }
    }
    for ((column, row), _) in placed.iter().filter(|(_, dot)| dot.active) {
        for (side, bracket) in [(-1, "["), (1, "]")] {
            if canvas.is_free(column + side, *row) || !is_named {
                canvas.put(column + side, *row, bracket, Role::Strong);
            }
        }
    }
    let dots = placed.iter().sorted_by_key(|(_, dot)| !dot.active);
    let dots = dots.map(|(at, dot)| (*at, *dot, if dot.active { Role::Strong } else { Role::Text }, false));
    let centers = plot.centers.iter().take(12).map(|center| (cell(&center.at), center, center.cluster.into(), true));
    for ((column, row), dot, role, is_center) in dots.chain(centers) {
        let (length, gap) = (width(&dot.label) as i32, i32::from(dot.active && !is_center));
        let places = [
            (1 + gap, 0),
            (-length - gap, 0),
            (0, -1),
            (0, 1),
            (-length - 1, 0),
            (1, -1),
            (1, 1),
            (-length, -1),
            (-length, 1),
        ];
        if !canvas.label(places.map(|(right, down)| (column + right, row + down)), &dot.label, role)
            && is_center
            && !is_named
        {
            canvas.put(column + 1, row, &dot.label, Role::Strong);
        }
    }
    [x, y]
}
