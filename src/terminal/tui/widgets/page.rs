//! Text and drawings stacked into a page, which scrolls if it is too tall.

use super::View;
use crate::terminal::paint::{Role, Theme, wrap};
use crate::terminal::tui::keys::Command;
use crate::tutor::Route;
use crate::words::printable;
use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::text::{Line, Span};
use std::cell::Cell;
use std::ops::Range;

const ROW_LIMIT: usize = 4_000;

type Drawing<'a> = Box<dyn FnOnce(&mut View) + 'a>;

pub struct Page<'a> {
    pub width: u16,
    theme: Theme,
    lines: Vec<Line<'static>>,
    /// Each over blank lines.
    drawings: Vec<(Range<usize>, Drawing<'a>)>,
    /// The rows to keep in view until the user scrolls.
    pub focus: Range<usize>,
}

/// Only drawing knows how tall a page is, so it notes here what the keys need.
#[derive(Default)]
pub struct Scroll {
    wanted: Option<usize>,
    /// The first row shown, the last that can be first, and how many show.
    drawn: Cell<(usize, usize, usize)>,
}

impl Scroll {
    /// Whether it moved.
    pub fn act(&mut self, command: Command) -> bool {
        let (first, last, height) = self.drawn.get();
        let page = height.saturating_sub(1).max(1);
        let wanted = match command {
            Command::Up => first.saturating_sub(1),
            Command::Down => first + 1,
            Command::PageUp => first.saturating_sub(page),
            Command::PageDown => first + page,
            Command::First => 0,
            Command::Last => last,
            _ => return false,
        };
        self.wanted = Some(wanted.min(last));
        self.drawn.set((wanted.min(last), last, height));
        wanted.min(last) != first
    }

    pub fn is_needed(&self) -> bool {
        self.drawn.get().1 > 0
    }
}

impl<'a> Page<'a> {
    /// As wide as the free area, less a margin.
    pub fn new(view: &View) -> Self {
        Self {
            width: view.area.width.saturating_sub(2),
            theme: view.theme,
            lines: vec![],
            drawings: vec![],
            focus: 0..0,
        }
    }

    pub fn height(&self) -> usize {
        self.lines.len()
    }

    pub fn span(&self, text: impl AsRef<str>, role: Role) -> Span<'static> {
        Span::styled(printable(text.as_ref()), self.theme.style(role))
    }

    pub fn rows(&mut self, lines: impl IntoIterator<Item = Line<'static>>) {
        self.lines.extend(lines);
    }

    /// A lead, then text that wraps clear of it.
    pub fn led(&mut self, lead: &str, lead_role: Role, text: &str, role: Role) {
        let line = Line::from(vec![self.span(lead, lead_role), self.span(text.trim(), role)]);
        self.rows(wrap(&line, self.width.into(), crate::terminal::paint::width(lead)));
    }

    /// Nothing, for empty text.
    pub fn text(&mut self, text: &str, role: Role) {
        if !text.trim().is_empty() {
            self.led("", role, text, role);
        }
    }

    pub fn working(&mut self, lines: &[String]) {
        for line in lines {
            self.rows(wrap(
                &self.span(format!("  {line}"), Role::Text).into(),
                self.width.into(),
                6,
            ));
        }
    }

    pub fn gap(&mut self) {
        self.lines.push(Line::default());
    }

    pub fn drawing(&mut self, rows: u16, draw: impl FnOnce(&mut View) + 'a) {
        let start = self.height();
        self.lines.resize(start + usize::from(rows), Line::default());
        self.drawings.push((start..self.height(), Box::new(draw)));
    }

    pub fn append(&mut self, other: Self) {
        let shift = |rows: Range<usize>| rows.start + self.lines.len()..rows.end + self.lines.len();
        if !other.focus.is_empty() {
            self.focus = shift(other.focus);
        }
        self.drawings.extend(other.drawings.into_iter().map(|(rows, draw)| (shift(rows), draw)));
        self.lines.extend(other.lines);
    }

    /// Side by side.
    pub fn routes(&mut self, routes: &[Route]) {
        let room = (usize::from(self.width) / routes.len().max(1)).saturating_sub(2);
        let column = |(route, role): (&Route, Role)| {
            let title = wrap(&self.span(&route.title, role).into(), room, 0);
            let lines = route
                .lines
                .iter()
                .flat_map(|line| wrap(&self.span(line, Role::Text).into(), room, 2));
            title.into_iter().chain(lines).collect_vec()
        };
        let columns = routes.iter().zip([Role::Good, Role::Bad]).map(column).collect_vec();
        for row in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
            let cell = |column: &Vec<Line<'static>>| {
                let line = column.get(row).cloned().unwrap_or_default();
                let padding = " ".repeat(room.saturating_sub(line.width()));
                [self.span("│ ", Role::Faint)].into_iter().chain(line.spans).chain([padding.into()])
            };
            self.lines.push(columns.iter().flat_map(cell).collect());
        }
    }

    /// Fills the free area. `hint` names the keys that show what is hidden.
    pub fn draw(self, view: &mut View, scroll: &Scroll, hint: &str) {
        let total = self.height().min(ROW_LIMIT);
        let cue_row =
            view.take_bottom((total > view.area.height.into() && view.area.height > 2).into());
        let area = view.area.inner(Margin::new(1, 0));
        let (height, last) = (usize::from(area.height), total.saturating_sub(area.height.into()));
        let first = scroll
            .wanted
            .unwrap_or(self.focus.end.saturating_sub(height).min(self.focus.start))
            .min(last);
        scroll.drawn.set((first, last, height));
        view.rows(area, &self.lines[first..]);
        for (rows, draw) in self
            .drawings
            .into_iter()
            .filter(|(rows, _)| rows.end > first && rows.start < first + height)
        {
            let top = i32::from(area.y) + rows.start as i32 - first as i32;
            let place = |x: u16, y: u16| {
                u16::try_from(top + i32::from(y))
                    .ok()
                    .map(|y| Position::new(x, y))
                    .filter(|at| area.contains(*at))
            };
            if top >= area.y.into() && rows.end <= first + height {
                view.within(Rect { y: top as u16, height: rows.len() as u16, ..area }, draw);
                continue;
            }
            let mut whole = Buffer::empty(Rect { y: 0, height: rows.len() as u16, ..area });
            draw(&mut View::new(&mut whole, view.context));
            for (from, to) in whole.area.positions().filter_map(|at| Some((at, place(at.x, at.y)?)))
            {
                view.buffer[to] = whole[from].clone();
            }
        }
        let hidden = [(first > 0, "↑"), (first < last, "↓")]
            .into_iter()
            .filter(|(is_hidden, _)| *is_hidden)
            .map(|(_, arrow)| arrow)
            .join("");
        view.cue(cue_row, format!("{hidden} more {hint}").trim());
    }
}
