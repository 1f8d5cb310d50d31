//! The two axes around a plot or a curve.

use super::canvas::Canvas;
use super::{Role, width};
use crate::drawing::{Demand, Grain, Scale};

/// Free columns beside the outermost points, for their labels.
const LEFT_MARGIN: i32 = 3;
const RIGHT_MARGIN: i32 = 4;

/// The values along one axis.
pub struct Span {
    pub extent: (f64, f64),
    /// Those that a reader may want to read off it.
    pub exact: Vec<f64>,
}

pub struct Frame {
    pub x: Scale,
    pub y: Scale,
    /// The column of the upright axis.
    pub left: i32,
    rows: Vec<Tick>,
    columns: Vec<Tick>,
}

struct Tick {
    value: f64,
    text: String,
}

/// A tick reads `≈5` if its cell also holds a value that is not 5.
fn ticks(grain: Grain, scale: Scale, gap: i32, exact: &[f64]) -> Vec<Tick> {
    let tick = |(value, text): (f64, String)| {
        let is_shared = exact
            .iter()
            .any(|other| scale.cell(*other) == scale.cell(value) && !grain.holds(*other));
        Tick { value, text: if is_shared { format!("≈{text}") } else { text } }
    };
    grain.ticks(scale, gap).into_iter().map(tick).collect()
}

fn widest(ticks: &[Tick]) -> i32 {
    ticks.iter().map(|tick| width(&tick.text) as i32).max().unwrap_or(0)
}

impl Frame {
    /// With `is_map`, a unit is as long across as up.
    pub fn new(across: &Span, up: &Span, is_map: bool, canvas: &Canvas) -> Self {
        // The labels of the rows depend on the scale, which depends on the room that they leave.
        let mut frame = Self::with_axis_at(1, across, up, is_map, canvas);
        while widest(&frame.rows) > frame.left && frame.left < canvas.width / 3 {
            frame = Self::with_axis_at(frame.left + 1, across, up, is_map, canvas);
        }
        frame
    }

    fn with_axis_at(left: i32, across: &Span, up: &Span, is_map: bool, canvas: &Canvas) -> Self {
        let first = left + LEFT_MARGIN;
        let (last, foot) =
            ((canvas.width - 1 - RIGHT_MARGIN).max(first + 1), (canvas.height - 3).max(1));
        let demand = |span: &Span, room: i32, cells_per_row: i32| Demand {
            extent: span.extent,
            room,
            exact: span.exact.clone(),
            cells_per_row,
        };
        let [x_grain, y_grain] = if is_map {
            // A cell is about twice as tall as it is wide.
            Grain::fitting([&demand(across, last - first, 2), &demand(up, foot, 1)])
        } else {
            [demand(across, last - first, 1), demand(up, foot, 1)]
                .map(|own| Grain::fitting([&own])[0])
        };
        let (x, y) = (x_grain.scale(across.extent, first, last), y_grain.scale(up.extent, foot, 0));
        let rows = ticks(y_grain, y, (foot / 8).max(if foot < 4 { 1 } else { 2 }), &up.exact);
        let gap = widest(&ticks(x_grain, x, 4, &across.exact)).max(2) + 2;
        Self { x, y, left, rows, columns: ticks(x_grain, x, gap, &across.exact) }
    }

    /// Whether a value stands on a row that is labelled with another.
    pub fn mislabels(&self, up: f64) -> bool {
        let is_other =
            |tick: &Tick| (self.y.position(up) - self.y.position(tick.value)).abs() > 1e-6;
        self.rows.iter().any(|tick| self.y.cell(tick.value) == self.y.cell(up) && is_other(tick))
    }

    pub fn paint(&self, canvas: &mut Canvas) {
        let foot = canvas.height - 2;
        for row in 0..foot {
            canvas.put(0, row, &format!("{}│", " ".repeat(self.left as usize)), Role::Faint);
        }
        canvas.put(
            self.left,
            foot,
            &format!("└{}", "─".repeat(canvas.width as usize)),
            Role::Faint,
        );
        for Tick { value, text } in &self.rows {
            let start = (self.left - width(text) as i32).max(0);
            canvas.put(start, self.y.cell(*value), &format!("{text}┤"), Role::Faint);
        }
        for Tick { value, text } in &self.columns {
            let column = self.x.cell(*value);
            canvas.put(column, foot, "┬", Role::Faint);
            canvas.label([(canvas.centered(column, text), foot + 1)], text, Role::Faint);
        }
    }
}
