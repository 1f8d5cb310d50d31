//! A table that narrows its numbers, and then scrolls, to keep the cell in play in view.

use super::canvas::Canvas;
use super::{Role, Theme, clip, symbol, width};
use crate::trace::{Cell, Mark, Table};
use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use std::collections::HashMap;

/// A cell is clipped to no less than this before the table scrolls instead.
const LEAST_CLIPPED: usize = 18;

pub struct TableView<'a> {
    table: &'a Table,
    is_narrow: bool,
    widths: Vec<usize>,
    /// Styles for single cells, by row and column.
    pub roles: HashMap<(usize, usize), Role>,
}

/// With room for the brackets that a mark would add, so that columns hold still from step to step.
fn text(cell: &Cell, is_narrow: bool, is_heading: bool) -> String {
    let marked = cell.marked(is_narrow);
    let marked =
        if cell.cluster.is_some() { format!("{} {marked}", symbol(cell.cluster)) } else { marked };
    if is_heading || matches!(cell.mark, Mark::Best | Mark::Used) {
        marked
    } else {
        format!(" {marked} ")
    }
}

impl<'a> TableView<'a> {
    /// In its full form if that fits in `room` columns.
    pub fn new(table: &'a Table, room: u16) -> Self {
        let full = Self::measured(table, false);
        if full.width() <= room {
            return full;
        }
        let mut narrow = Self::narrow(table);
        while narrow.width() > room
            && let Some(widest) =
                narrow.widths.iter_mut().max().filter(|widest| **widest > LEAST_CLIPPED)
        {
            *widest = (*widest - 1).min(room.into()).max(LEAST_CLIPPED);
        }
        narrow
    }

    /// With short numbers, and no cell clipped.
    pub fn narrow(table: &'a Table) -> Self {
        Self::measured(table, true)
    }

    fn measured(table: &'a Table, is_narrow: bool) -> Self {
        let columns =
            table.rows.iter().map(Vec::len).chain([table.header.len()]).max().unwrap_or(0);
        let column = |column: usize| {
            let cells = table
                .rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell| width(&text(cell, is_narrow, column == 0)));
            cells
                .chain(table.header.get(column).map(|heading| width(heading) + 1))
                .max()
                .unwrap_or(0)
        };
        Self { table, is_narrow, widths: (0..columns).map(column).collect(), roles: HashMap::new() }
    }

    fn has_header(&self) -> bool {
        self.table.header.iter().any(|heading| !heading.is_empty())
    }

    pub fn width(&self) -> u16 {
        (self.widths.iter().sum::<usize>() + 2).max(width(&self.table.title) + 2).min(2_000) as u16
    }

    pub fn height(&self) -> u16 {
        (self.table.rows.len() + usize::from(self.has_header())).min(60_000) as u16
    }

    /// `shift` scrolls by rows and columns from where the focus puts it. Returns a cue to what is out of view.
    pub fn paint(
        &self,
        shift: [isize; 2],
        area: Rect,
        buffer: &mut Buffer,
        theme: Theme,
    ) -> String {
        let (table, canvas) = (self.table, &mut Canvas::new(area, buffer, theme));
        let top = usize::from(self.has_header() && canvas.height > 1);
        let (room, rows) = (canvas.width as usize, (canvas.height as usize).saturating_sub(top));
        let (focus_row, focus_column) = table.focus.unwrap_or((0, 0));
        let last_first = table.rows.len().saturating_sub(rows);
        let first = focus_row
            .saturating_sub(rows / 2)
            .min(last_first)
            .saturating_add_signed(shift[0])
            .min(last_first);
        let Some(heading) = self.widths.first().map(|heading| {
            if usize::from(self.width()) > room { (*heading).min(room / 3) } else { *heading }
        }) else {
            return String::new();
        };
        let reach = |start: usize| {
            let ends = self.widths.iter().skip(start).scan(heading + 2, |used, width| {
                *used += width;
                Some(*used)
            });
            start + ends.take_while(|end| *end <= room).count().max(1)
        };
        let start_for = |column: usize| {
            (1..self.widths.len()).find(|start| reach(*start) > column).unwrap_or(1)
        };
        let start = start_for(focus_column)
            .saturating_add_signed(shift[1])
            .clamp(1, start_for(self.widths.len() - 1));
        let columns = (start..reach(start).min(self.widths.len())).collect_vec();
        let used = heading + 2 + columns.iter().map(|column| self.widths[*column]).sum::<usize>();
        let gap = (room.saturating_sub(used) / (columns.len() + 1)).min(3);
        let margin = room.saturating_sub(used + gap * columns.len()) / 2;

        let mut put_row = |y: usize, is_focus: bool, cell: &dyn Fn(usize) -> (String, Role)| {
            let (label, role) = cell(0);
            canvas.shade(margin as i32, y as i32, if is_focus { "►" } else { "" }, Role::Accent);
            canvas.shade(
                margin as i32 + 2,
                y as i32,
                &clip(&label, heading),
                if is_focus && role == Role::Text { Role::Strong } else { role },
            );
            let mut x = margin + heading + 2 + gap;
            for column in &columns {
                let ((text, role), room) = (cell(*column), self.widths[*column]);
                let text = clip(&text, room);
                canvas.shade((x + (room - width(&text)).div_ceil(2)) as i32, y as i32, &text, role);
                x += room + gap;
            }
        };
        if top == 1 {
            put_row(0, false, &|column| {
                (table.header.get(column).cloned().unwrap_or_default(), Role::Strong)
            });
        }
        for (index, row) in table.rows.iter().enumerate().skip(first).take(rows) {
            let cell = |column: usize| {
                row.get(column).map_or((String::new(), Role::Text), |cell| {
                    (
                        text(cell, self.is_narrow, column == 0),
                        self.roles.get(&(index, column)).copied().unwrap_or(role(cell)),
                    )
                })
            };
            put_row(top + index - first, table.focus.is_some() && index == focus_row, &cell);
        }
        let hidden = [
            ("↑", first),
            ("↓", last_first - first),
            ("←", start - 1),
            ("→", self.widths.len() - columns.len() - start),
        ];
        let cues = hidden
            .iter()
            .filter(|(_, count)| *count > 0)
            .map(|(arrow, count)| format!("{arrow}{count}"));
        cues.chain(
            (table.omitted > 0)
                .then(|| format!("{} rows in all", table.omitted + table.rows.len())),
        )
        .join(" ")
    }
}

fn role(cell: &Cell) -> Role {
    match cell.mark {
        Mark::Best => Role::Accent,
        Mark::Faint => Role::Faint,
        _ if cell.cluster.is_some() => cell.cluster.into(),
        Mark::Used => Role::Notice,
        Mark::Plain if cell.fresh => Role::Strong,
        Mark::Plain => Role::Text,
    }
}
