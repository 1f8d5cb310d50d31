//! Laying out a scene's tables, figure and outline in the room there is.

use super::{Outline, Peers, View};
use crate::drawing::Scale;
use crate::terminal::paint::{self, Axes, Painted, TableView};
use crate::trace::{Figure, Scene, Table};
use itertools::Itertools;
use ratatui::layout::{Position, Rect};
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
        let cells =
            [i32::from(at.x) - i32::from(self.area.x), i32::from(at.y) - i32::from(self.area.y)];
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
    pub peers: Peers,
}

impl Stage {
    pub fn axes(&self, dimensions: usize) -> Axes {
        [self.turns[0] % dimensions.max(1), (self.turns[1] + 1) % dimensions.max(1)]
    }

    pub fn figure(&self, view: &mut View, area: Rect, figure: &Figure) {
        let axes =
            if let Figure::Plot(plot) = figure { self.axes(plot.axes.len()) } else { [0, 1] };
        let key = paint::key(figure, axes);
        let inside = view.pane(area, if key.is_empty() { figure.title() } else { &key });
        let Painted { scales, caveat } =
            paint::figure(figure, axes, inside, view.buffer, view.theme);
        view.cue(area, &caveat);
        self.hits.borrow_mut().extend((!scales.is_empty()).then_some(Hit { area: inside, scales }));
    }

    pub fn table(&self, view: &mut View, area: Rect, table: &Table) {
        self.styled_table(
            view,
            area,
            &TableView::new(table, area.width.saturating_sub(2)),
            &table.title,
        );
    }

    pub fn styled_table(&self, view: &mut View, area: Rect, table: &TableView, title: &str) {
        let inside = view.pane(area, title);
        let cue = table.paint(self.shift, inside, view.buffer, view.theme);
        view.cue(area, &cue);
    }

    /// The last table, and the one before it if both fit.
    fn tables(&self, view: &mut View, tables: &[Table]) {
        if let [.., before, last] = tables {
            let [(before_width, before_height), (last_width, last_height)] =
                [before, last].map(|table| size(table, 0));
            let area = view.area;
            if before_height + last_height <= area.height && before_width <= area.width {
                let top =
                    view.take_top(before_height + (area.height - before_height - last_height) / 2);
                self.table(view, top, before);
            } else if before_width + last_width <= area.width {
                let right =
                    view.take_right(last_width + (area.width - before_width - last_width) / 2);
                self.table(view, view.area, before);
                view.area = right;
            }
        }
        tables.last().into_iter().for_each(|table| self.table(view, view.area, table));
    }

    /// Fills the free area.
    pub fn exhibits(&self, view: &mut View, scene: &Scene, outline: Option<Outline>) {
        let figure =
            scene.figure.as_ref().filter(|_| self.zoom != Zoom::Table || scene.tables.is_empty());
        let outline = outline.filter(|outline| !outline.lines.is_empty() && self.zoom == Zoom::All);
        match figure {
            Some(figure) if scene.tables.is_empty() || self.zoom == Zoom::Figure => {
                outline.iter().for_each(|outline| outline.draw_as_a_row(view));
                self.figure(view, view.area, figure);
            }
            Some(figure) if !paint::is_strip(figure) => {
                self.side_by_side(view, scene, figure, outline)
            }
            strip => self.under_a_strip(view, &scene.tables, strip, outline),
        }
    }

    fn side_by_side(
        &self,
        view: &mut View,
        scene: &Scene,
        figure: &Figure,
        outline: Option<Outline>,
    ) {
        let (room, (least_width, least_height)) = (view.area.width, paint::least_size(figure));
        let leaves_room = |left: &u16| room.saturating_sub(*left) >= (least_width + 2).min(24);
        let wanted = |scene: &Scene| tables_width(&scene.tables, view.area, least_width + 2);
        let table_height = scene
            .tables
            .last()
            .map_or(0, |table| size(table, room.saturating_sub(least_width + 2)).1);
        if leaves_room(&wanted(scene)) {
            let left = self.peers.with(scene).map(wanted).filter(leaves_room).max().unwrap_or(0);
            let right = view.take_right(room - left);
            self.figure(view, right, figure);
        } else if view.area.height > least_height + table_height.min(7) + 1 {
            let below = view.take_bottom(
                view.area.height.saturating_sub(table_height + 1).max(least_height + 1),
            );
            self.figure(view, below, figure);
        }
        if let Some(outline) = outline {
            let (width, height) = outline.size();
            if width <= view.area.width
                && stacked_height(&scene.tables) + height <= view.area.height
            {
                let area = view.take_bottom(height);
                outline.draw(view, area);
            } else {
                outline.draw_as_a_row(view);
            }
        }
        self.tables(view, &scene.tables);
    }

    fn under_a_strip(
        &self,
        view: &mut View,
        tables: &[Table],
        strip: Option<&Figure>,
        outline: Option<Outline>,
    ) {
        let Rect { width: room, height, .. } = view.area;
        let table_height = tables.last().map_or(0, |table| size(table, room).1);
        if let Some(strip) = strip.filter(|_| height > 6 + table_height.min(5)) {
            let top = view.take_top(height.saturating_sub(14).clamp(6, 9));
            self.figure(view, top, strip);
        }
        let tables_width: u16 = tables.iter().tail(2).map(|table| size(table, room).0).sum();
        match outline {
            Some(outline) if !tables.is_empty() && tables_width + outline.size().0 <= room => {
                let area = view.take_right(outline.size().0);
                outline.draw(view, area);
            }
            outline => outline.iter().for_each(|outline| outline.draw_as_a_row(view)),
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
            // A question about a tree needs all of it, even if the page must scroll.
            (_, Some(tree @ Figure::Dendrogram(_))) => {
                spare.min(18).max(paint::whole_size(tree).1 + 2)
            }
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
            Some(strip)
                if paint::is_strip(strip)
                    && size(&fitted(table, room, 0), room).1 + 6 <= height =>
            {
                let area = view.take_bottom(6);
                self.figure(view, area, strip);
            }
            Some(figure)
                if !paint::is_strip(figure)
                    && height >= upright_height.clamp(10, 14)
                    && upright_width + 26 <= room =>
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
    if upright > height
        && lying < upright
        && across <= room
        && !sideways.rows.is_empty()
        && table.omitted == 0
    {
        sideways
    } else {
        table.clone()
    }
}

fn stacked_height(tables: &[Table]) -> u16 {
    tables.iter().tail(2).map(|table| size(table, 0).1).sum()
}

/// The columns that tables take beside a figure that needs `least` of them.
fn tables_width(tables: &[Table], area: Rect, least: u16) -> u16 {
    let room = area.width.saturating_sub(least);
    let last = tables.last().map_or(0, |table| size(table, room).0);
    let both: u16 = tables.iter().tail(2).map(|table| size(table, 0).0).sum();
    let needed = if stacked_height(tables) > area.height && both <= room { both } else { last };
    needed.max((area.width * 9 / 20).min(room))
}
