//! Laying out a scene's tables, figure and outline in the room there is.

use super::View;
use crate::paint::{self, Axes, Role, Scale, TableView, width};
use crate::trace::{Figure, Scene, Table};
use itertools::Itertools;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;
use std::cell::RefCell;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Zoom {
    #[default]
    All,
    Figure,
    Table,
    Text,
}

/// Where a plot was drawn, so that a click can be turned into a place.
#[derive(Clone)]
pub struct Hit {
    pub area: Rect,
    pub scales: Vec<Scale>,
}

impl Hit {
    pub fn place(&self, at: Position) -> Vec<f64> {
        let cells = [i32::from(at.x) - i32::from(self.area.x), i32::from(at.y) - i32::from(self.area.y)];
        self.scales.iter().zip(cells).map(|(scale, cell)| scale.value(cell)).collect()
    }
}

/// How the user has chosen to look at scenes.
#[derive(Default)]
pub struct Stage {
    pub zoom: Zoom,
    /// Added to the first two axes.
    pub turns: Axes,
    pub shift: [isize; 2],
    pub hits: RefCell<Vec<Hit>>,
}

impl Stage {
    pub fn axes(&self, dimensions: usize) -> Axes {
        [self.turns[0] % dimensions.max(1), (self.turns[1] + 1) % dimensions.max(1)]
    }

    pub fn figure(&self, view: &mut View, area: Rect, figure: &Figure) {
        let (mut title, mut axes) = (figure.title().to_string(), [0, 1]);
        if let Figure::Plot(plot) = figure {
            axes = self.axes(plot.axes.len());
            if plot.axes.len() > 2 || (plot.axes.len() == 2 && plot.axes != ["x", "y"]) {
                title = format!("→ {}  ↑ {}", plot.axes[axes[0]], plot.axes[axes[1]]);
            }
            title += &paint::legend(figure);
            if plot.omitted > 0 {
                title += &format!("  ({} of {})", plot.dots.len(), plot.dots.len() + plot.omitted);
            }
        }
        let inside = view.pane(area, &title);
        let scales = paint::figure(figure, axes, inside, view.buffer, view.theme);
        self.hits.borrow_mut().extend((!scales.is_empty()).then_some(Hit { area: inside, scales }));
    }

    pub fn table(&self, view: &mut View, area: Rect, table: &Table) {
        self.styled_table(view, area, &TableView::new(table, area.width.saturating_sub(2)), &table.title);
    }

    pub fn styled_table(&self, view: &mut View, area: Rect, table: &TableView, title: &str) {
        let inside = view.pane(area, title);
        let cue = table.paint(self.shift, inside, view.buffer, view.theme);
        view.cue(area, &cue);
    }

    /// The last table, and the one before it if both fit.
    fn tables(&self, view: &mut View, tables: &[Table]) {
        if let [.., before, last] = tables {
            let [(before_width, before_height), (last_width, last_height)] = [before, last].map(|table| size(table, 0));
            let area = view.area;
            if before_height + last_height <= area.height && before_width <= area.width {
                let top = view.take_top(before_height + (area.height - before_height - last_height) / 2);
                self.table(view, top, before);
            } else if before_width + last_width <= area.width {
                let right = view.take_right(last_width + (area.width - before_width - last_width) / 2);
                self.table(view, view.area, before);
                view.area = right;
            }
        }
        tables.last().into_iter().for_each(|table| self.table(view, view.area, table));
    }

    /// Fills the free area. `outline` has the algorithm's lines and the current one.
    pub fn exhibits(&self, view: &mut View, scene: &Scene, outline: Option<(&[&str], usize)>) {
        let figure = scene.figure.as_ref().filter(|_| self.zoom != Zoom::Table || scene.tables.is_empty());
        let tables = if self.zoom == Zoom::Figure && figure.is_some() { &[] } else { scene.tables.as_slice() };
        let outline = outline.filter(|(lines, _)| !lines.is_empty() && self.zoom == Zoom::All);
        let (outline_width, outline_height) = outline.map_or((0, 0), |(lines, _)| {
            (lines.iter().map(|line| width(line)).max().unwrap_or(0) as u16 + 8, lines.len() as u16 + 2)
        });
        let Rect { width: room, height, .. } = view.area;
        let beside = figure.filter(|figure| !paint::is_strip(figure) && !tables.is_empty());
        let least = beside.map_or(0, |figure| paint::least_size(figure).0 + 2);
        let (table_width, table_height) = tables.last().map_or((0, 0), |table| size(table, room.saturating_sub(least)));
        let stacked_height: u16 = tables.iter().tail(2).map(|table| size(table, 0).1).sum();
        let outline_fits = match (beside, tables.len()) {
            (Some(_), _) => stacked_height + outline_height <= height,
            (None, 0) => false,
            (None, _) => tables.iter().tail(2).map(|table| size(table, room).0).sum::<u16>() + outline_width <= room,
        };
        if let Some((lines, current)) = outline.filter(|(lines, current)| !outline_fits && *current < lines.len()) {
            let row = view.take_top(1);
            let dots = (0..lines.len()).map(|line| if line == current { "●" } else { "○" }).join("");
            view.rows(
                row,
                &[vec![view.span(format!(" {dots} "), Role::Accent), lines[current].to_string().into()].into()],
            );
        }
        let outline = outline.filter(|_| outline_fits);
        match (figure, beside) {
            (Some(figure), _) if tables.is_empty() => return self.figure(view, view.area, figure),
            (_, Some(figure)) => {
                let both: u16 = tables.iter().tail(2).map(|table| size(table, 0).0).sum();
                let wanted = if stacked_height > view.area.height && both + least <= room { both } else { table_width };
                let left = wanted
                    .max(room * 9 / 20)
                    .max(outline.map_or(0, |_| outline_width))
                    .min(room.saturating_sub(least).max(wanted));
                let least_height = paint::least_size(figure).1 + 1;
                if room.saturating_sub(left) < least.min(24) && view.area.height >= least_height + table_height.min(7) {
                    let below = view.take_bottom(view.area.height.saturating_sub(table_height).max(least_height));
                    self.figure(view, below, figure);
                    return self.tables(view, &tables[tables.len() - 1..]);
                }
                if room.saturating_sub(left) >= least.min(24) {
                    let right = view.take_right(room - left);
                    self.figure(view, right, figure);
                }
                if let Some((lines, current)) = outline {
                    let area = view.take_bottom(outline_height);
                    draw_outline(view, area, lines, current);
                }
            }
            (strip, None) => {
                if let Some(strip) = strip.filter(|_| view.area.height >= 6 + table_height.min(5)) {
                    let top = view.take_top(view.area.height.saturating_sub(table_height.max(13)).clamp(6, 9));
                    self.figure(view, top, strip);
                }
                if let Some((lines, current)) = outline {
                    let area = view.take_right(outline_width);
                    draw_outline(view, area, lines, current);
                }
            }
        }
        self.tables(view, tables);
    }

    /// The rows that a problem's data want, given that there are `spare`.
    pub fn data_height(scene: &Scene, room: u16, spare: u16) -> u16 {
        let table = scene.tables.last().map(|table| size(&fitted(table, room, 0), room).1);
        let upright = scene.tables.last().map_or(0, |table| size(table, room).1);
        match (table, &scene.figure) {
            (None, None) => 0,
            (Some(table), None) => {
                if upright <= spare {
                    upright
                } else {
                    table.min(14)
                }
            }
            (table, Some(strip)) if paint::is_strip(strip) => {
                table.map_or(6, |table| if table + 6 <= spare { table + 6 } else { table.min(14) })
            }
            (Some(table), Some(_)) if spare < upright.clamp(10, 14) => table.min(14),
            (_, Some(figure)) => spare.clamp(paint::least_size(figure).1.min(9) + 1, 18),
        }
    }

    /// A problem's data: the table whole, and the figure too if it fits.
    pub fn data(&self, view: &mut View, scene: &Scene) {
        let Rect { width: room, height, .. } = view.area;
        let Some(table) = scene.tables.last() else {
            return scene.figure.iter().for_each(|figure| self.figure(view, view.area, figure));
        };
        let (upright_width, upright_height) = size(table, room);
        match &scene.figure {
            Some(strip) if paint::is_strip(strip) && size(&fitted(table, room, 0), room).1 + 6 <= height => {
                let area = view.take_bottom(6);
                self.figure(view, area, strip);
            }
            Some(figure)
                if !paint::is_strip(figure) && height >= upright_height.clamp(10, 14) && upright_width + 26 <= room =>
            {
                let area = view.take_right(room - upright_width.max(room / 3).min(room - 26));
                self.figure(view, area, figure);
            }
            _ => {}
        }
        self.table(view, view.area, &fitted(table, view.area.width, view.area.height));
    }
}

/// With its box.
pub fn size(table: &Table, room: u16) -> (u16, u16) {
    let view = TableView::new(table, room.saturating_sub(2));
    (if room == 0 { TableView::narrow(table).width() } else { view.width() } + 2, view.height() + 2)
}

/// Turned sideways, if it is too tall upright and fits that way.
fn fitted(table: &Table, room: u16, height: u16) -> Table {
    let sideways = table.sideways();
    let ((_, upright), (across, lying)) = (size(table, room), size(&sideways, u16::MAX));
    if upright > height && lying < upright && across <= room && !sideways.rows.is_empty() && table.omitted == 0 {
        sideways
    } else {
        table.clone()
    }
}

fn draw_outline(view: &mut View, area: Rect, lines: &[&str], current: usize) {
    let line = |(index, line): (usize, &&str)| {
        let (arrow, role) = if index == current { ("►", Role::Accent) } else { (" ", Role::Text) };
        Line::from(view.span(format!(" {arrow} {} {line}", index + 1), role))
    };
    let lines = lines.iter().enumerate().map(line).collect_vec();
    let inside = view.pane(area, "Algorithm");
    view.rows(inside, &lines);
}
