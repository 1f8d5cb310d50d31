//! Tables, figures and text as character cells, for the terminal and for plain-text output.

mod canvas;
mod chart;
mod dendrogram;
mod line;
mod markdown;
mod scatter;
mod table;
mod text;
mod theme;

pub use canvas::{Scale, ticks};
pub use markdown::markdown;
pub use table::TableView;
pub use text::{ascii, clip, width, wrap};
pub use theme::{Palette, Role, Theme, symbol};

use crate::trace::Figure;
use canvas::Canvas;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

/// The two coordinates that a plot shows, across and up.
pub type Axes = [usize; 2];

/// Returns the scale of each axis of a plot, which turns a cell back into a place.
pub fn figure(figure: &Figure, axes: Axes, area: Rect, buffer: &mut Buffer, theme: Theme) -> Vec<Scale> {
    let canvas = &mut Canvas::new(area, buffer, theme);
    match figure {
        _ if area.width < 8 || area.height < 2 => {}
        Figure::Plot(plot) if plot.axes.len() < 2 => return vec![line::paint(plot, canvas)],
        Figure::Plot(plot) => return scatter::paint(plot, axes.map(|axis| axis % plot.axes.len()), canvas).into(),
        Figure::Dendrogram(tree) => dendrogram::paint(tree, canvas),
        Figure::Curve(curve) => chart::curve(curve, canvas),
        Figure::Bars(bars) => chart::bars(bars, canvas),
    }
    vec![]
}

/// The width and height below which a figure gets hard to read.
pub fn least_size(figure: &Figure) -> (u16, u16) {
    match figure {
        Figure::Plot(plot) if plot.axes.len() < 2 => (40, 4),
        Figure::Dendrogram(tree) => dendrogram::least_size(tree),
        Figure::Bars(bars) => (30, bars.bars.len().clamp(2, 12) as u16),
        _ => (28, 9),
    }
}

/// What a plot's symbols stand for, where they are classes.
pub fn legend(figure: &Figure) -> String {
    let Figure::Plot(plot) = figure else { return String::new() };
    plot.legend.iter().enumerate().map(|(class, name)| format!("  {} {name}", symbol(Some(class)))).collect()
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
