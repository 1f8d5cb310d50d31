//! The part of the terminal that is still free, and the ways to draw in it.

use crate::terminal::paint::{Role, Theme, clip, width, wrap};
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::Offer;
use crate::words::printable;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Widget};

pub struct View<'a> {
    pub buffer: &'a mut Buffer,
    pub context: &'a Context,
    pub area: Rect,
    pub theme: Theme,
    pub cursor: Option<Position>,
}

impl<'a> View<'a> {
    pub fn new(buffer: &'a mut Buffer, context: &'a Context) -> Self {
        buffer.set_style(buffer.area, context.theme.background());
        Self { area: buffer.area, buffer, context, theme: context.theme, cursor: None }
    }

    pub fn span(&self, text: impl AsRef<str>, role: Role) -> Span<'static> {
        Span::styled(printable(text.as_ref()), self.theme.style(role))
    }

    pub fn take_top(&mut self, rows: u16) -> Rect {
        let top = Rect { height: rows.min(self.area.height), ..self.area };
        self.area = Rect { y: top.bottom(), height: self.area.height - top.height, ..self.area };
        top
    }

    pub fn take_bottom(&mut self, rows: u16) -> Rect {
        let height = rows.min(self.area.height);
        self.area.height -= height;
        Rect { y: self.area.bottom(), height, ..self.area }
    }

    pub fn take_right(&mut self, columns: u16) -> Rect {
        let width = columns.min(self.area.width);
        self.area.width -= width;
        Rect { x: self.area.right(), width, ..self.area }
    }

    /// Draws with another area as the free one.
    pub fn within<T>(&mut self, area: Rect, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.area, area);
        let result = draw(self);
        self.area = outer;
        result
    }

    /// Keeps a column of at most this width, in the middle.
    pub fn narrow_to(&mut self, most: u16) {
        self.area = self.area.inner(Margin::new(self.area.width.saturating_sub(most) / 2, 0));
    }

    pub fn rows(&mut self, area: Rect, lines: &[Line]) {
        for (row, line) in area.intersection(self.buffer.area).rows().zip(lines) {
            self.buffer.set_line(row.x, row.y, line, row.width);
        }
    }

    /// Text wrapped to the free width, less a margin.
    pub fn wrapped(&self, text: &str, role: Role) -> Vec<Line<'static>> {
        wrap(&self.span(text, role).into(), self.area.width.saturating_sub(2).into(), 0)
    }

    pub fn note_at_bottom(&mut self, text: &str, role: Role) {
        let lines = self.wrapped(text, role);
        let area = self.take_bottom(lines.len().min(4) as u16);
        self.rows(area.inner(Margin::new(1, 0)), &lines);
    }

    /// Takes the top row. The title gives way to the status.
    pub fn title(&mut self, title: &str, status: &str) {
        let row = self.take_top(1).inner(Margin::new(1, 0));
        let status = clip(status, row.width.into());
        let title = clip(title, usize::from(row.width).saturating_sub(width(&status) + 2));
        let gap = " ".repeat(usize::from(row.width).saturating_sub(width(&title) + width(&status)));
        self.rows(
            row,
            &[vec![self.span(title, Role::Strong), gap.into(), self.span(status, Role::Accent)]
                .into()],
        );
    }

    /// Draws a titled box, and returns its inside.
    pub fn pane(&mut self, area: Rect, title: &str) -> Rect {
        let title = if title.is_empty() {
            String::new()
        } else {
            format!(" {} ", clip(title, area.width.saturating_sub(4).into()))
        };
        let block = Block::bordered()
            .border_style(self.theme.style(Role::Faint))
            .title(self.span(title, Role::Text));
        let inside = block.inner(area);
        block.render(area.intersection(self.buffer.area), self.buffer);
        inside
    }

    /// Writes a cue to hidden content at the right of an area's last row.
    pub fn cue(&mut self, area: Rect, cue: &str) {
        if !cue.is_empty() && !area.is_empty() {
            let columns = (width(cue) as u16 + 2).min(area.width);
            let place = Rect::new(
                (area.right() - columns).saturating_sub(1).max(area.x),
                area.bottom() - 1,
                columns,
                1,
            );
            self.rows(place, &[self.span(format!(" {cue} "), Role::Accent).into()]);
        }
    }

    /// Makes the inside of a box, at the foot of the screen, the free area.
    pub fn popup(&mut self, title: &str, columns: u16, rows: u16) {
        let (width, height) =
            ((columns + 4).min(self.area.width), rows.saturating_add(2).min(self.area.height));
        let area = Rect::new(self.area.right() - width, self.area.bottom() - height, width, height);
        Clear.render(area, self.buffer);
        self.buffer.set_style(area, self.theme.background());
        let block = Block::bordered()
            .border_style(self.theme.style(Role::Accent))
            .title(self.span(format!(" {title} "), Role::Strong));
        self.area = block.inner(area);
        block.render(area, self.buffer);
    }
}

/// As many offers as fit, always ending with the ways to help and out.
pub fn footer(view: &mut View, row: Rect, offers: &[Offer]) {
    let is_kept =
        |offer: &Offer| matches!(offer.command, Command::Help | Command::Back | Command::Quit);
    let (kept, others): (Vec<&Offer>, Vec<&Offer>) =
        offers.iter().filter(|offer| !offer.word.is_empty()).partition(|offer| is_kept(offer));
    let cost = |offer: &&Offer| width(offer.keys) + width(offer.word) + 3;
    let mut used: usize = kept.iter().map(cost).sum();
    let fitting = others.into_iter().take_while(|offer| {
        used += cost(offer);
        used <= row.width.into()
    });
    let spans = fitting.chain(kept).flat_map(|offer| {
        [view.span(format!(" {}", offer.keys), Role::Accent), format!(" {} ", offer.word).into()]
    });
    let line: Line = spans.collect();
    view.rows(row, &[line]);
}
