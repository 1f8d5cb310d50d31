//! Tables, figures and text as character cells, for the terminal and for plain-text output.

mod axes;
mod canvas;
mod chart;
mod dendrogram;
mod line;
mod markdown;
mod scatter;
mod spots;
mod table;
mod text;
mod theme;

pub use markdown::markdown;
pub use table::TableView;
pub use text::{ascii, clip, width, wrap};
pub use theme::{Palette, Role, Theme};

use crate::drawing::{Scale, symbol};
use crate::trace::Figure;
use canvas::Canvas;
use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

/// The two coordinates that a plot shows, across and up.
pub type Axes = [usize; 2];

/// What a painter has to tell about a figure.
#[derive(Default)]
pub struct Painted {
    /// The scale of each axis of a plot, which turns a cell back into a place.
    pub scales: Vec<Scale>,
    /// What the figure leaves out. It must be shown with it.
    pub caveat: String,
}

pub fn figure(
    figure: &Figure,
    axes: Axes,
    area: Rect,
    buffer: &mut Buffer,
    theme: Theme,
) -> Painted {
    let canvas = &mut Canvas::new(area, buffer, theme);
    let mut painted = Painted { scales: vec![], caveat: figure.caveat() };
    match figure {
        _ if area.width < 8 || area.height < 2 => {}
        Figure::Plot(plot) if plot.axes.len() < 2 => painted.scales.push(line::paint(plot, canvas)),
        Figure::Plot(plot) => {
            painted.scales =
                scatter::paint(plot, axes.map(|axis| axis % plot.axes.len()), canvas).into()
        }
        Figure::Dendrogram(tree) => painted.caveat = dendrogram::paint(tree, canvas),
        Figure::Curve(curve) => chart::curve(curve, canvas),
        Figure::Bars(bars) => chart::bars(bars, canvas),
    }
    painted
}

/// The width and height below which a figure gets hard to read.
pub fn least_size(figure: &Figure) -> (u16, u16) {
    match figure {
        Figure::Plot(plot) if plot.axes.len() < 2 => (40, 4),
        Figure::Dendrogram(tree) => {
            let (across, up) = dendrogram::whole_size(tree);
            (
                across.max(tree.leaves.len() as i32 * 3 + 4).clamp(20, 44) as u16,
                up.clamp(5, 12) as u16,
            )
        }
        Figure::Bars(bars) => (30, bars.bars.len().clamp(2, 12) as u16),
        _ => (28, 9),
    }
}

/// The size at which a dendrogram has no folded branch. Other figures have nothing to fold.
pub fn whole_size(figure: &Figure) -> (u16, u16) {
    let Figure::Dendrogram(tree) = figure else { return least_size(figure) };
    let ((across, up), least) = (dendrogram::whole_size(tree), least_size(figure));
    (least.0.max(across as u16), least.1.max(up as u16))
}

/// A plot's columns, unless they are plain x and y, and what its symbols stand for.
pub fn key(figure: &Figure, [across, up]: Axes) -> String {
    let Figure::Plot(plot) = figure else { return String::new() };
    let has_names = plot.axes.len() > 1 && plot.axes != ["x", "y"];
    let columns = has_names.then(|| format!("→ {}  ↑ {}", plot.axes[across], plot.axes[up]));
    let classes = plot.legend.iter().map(|(look, name)| format!("{} {name}", symbol(Some(*look))));
    columns.into_iter().chain(classes).join("  ")
}

/// Whether it wants the full width and few rows.
pub fn is_strip(figure: &Figure) -> bool {
    matches!(figure, Figure::Plot(plot) if plot.axes.len() < 2)
}

/// The rows of whatever `draw` paints, as plain text.
pub fn to_text(width: u16, height: u16, draw: impl FnOnce(Rect, &mut Buffer)) -> Vec<String> {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    draw(buffer.area, &mut buffer);
    rows_of(&buffer)
}

pub fn rows_of(buffer: &Buffer) -> Vec<String> {
    let row = |cells: &[ratatui::buffer::Cell]| {
        let mut text = String::new();
        let mut next = 0;
        for (column, cell) in cells.iter().enumerate() {
            if column >= next {
                text += cell.symbol();
                next = column + width(cell.symbol());
            }
        }
        text.trim_end().to_string()
    };
    buffer.content.chunks(usize::from(buffer.area.width).max(1)).map(row).collect()
}
