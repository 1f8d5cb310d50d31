//! A clipped area to draw in, which keeps labels from covering each other.

use super::{Role, Theme, width};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use std::collections::HashSet;

pub struct Canvas<'a> {
    area: Rect,
    buffer: &'a mut Buffer,
    theme: Theme,
    taken: HashSet<(i32, i32)>,
    /// The blank cells beside labels.
    margins: HashSet<(i32, i32)>,
    pub width: i32,
    pub height: i32,
}

impl<'a> Canvas<'a> {
    pub fn new(area: Rect, buffer: &'a mut Buffer, theme: Theme) -> Self {
        let area = area.intersection(buffer.area);
        let (taken, margins) = Default::default();
        Self {
            area,
            buffer,
            theme,
            taken,
            margins,
            width: area.width.into(),
            height: area.height.into(),
        }
    }

    /// Draws something that a label may cover.
    pub fn shade(&mut self, x: i32, y: i32, text: &str, role: Role) {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            let (column, row) = (self.area.x + x as u16, self.area.y + y as u16);
            self.buffer.set_stringn(
                column,
                row,
                text,
                (self.width - x) as usize,
                self.theme.style(role),
            );
        }
    }

    pub fn put(&mut self, x: i32, y: i32, text: &str, role: Role) {
        self.shade(x, y, text, role);
        self.taken.extend((x..x + width(text) as i32).map(|x| (x, y)));
    }

    pub fn is_free(&self, x: i32, y: i32) -> bool {
        let is_inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        is_inside && !self.taken.contains(&(x, y)) && !self.margins.contains(&(x, y))
    }

    /// Puts text at the first of the places where it fits, and keeps a space on each side of it.
    pub fn label(
        &mut self,
        places: impl IntoIterator<Item = (i32, i32)>,
        text: &str,
        role: Role,
    ) -> Option<(i32, i32)> {
        let length = width(text) as i32;
        let (x, y) =
            places.into_iter().find(|(x, y)| (*x..x + length).all(|x| self.is_free(x, *y)))?;
        self.put(x, y, text, role);
        self.margins.extend([(x - 1, y), (x + length, y)]);
        Some((x, y))
    }

    /// Adds to the label that ends just before this cell, if there is room.
    pub fn continue_label(&mut self, end: (i32, i32), text: &str, role: Role) {
        self.margins.remove(&end);
        self.label([end], text, role);
        self.margins.insert(end);
    }

    /// Where text starts if it is centered on `x`, but kept inside.
    pub fn centered(&self, x: i32, text: &str) -> i32 {
        let length = width(text) as i32;
        (x - (length - 1) / 2).min(self.width - length).max(0)
    }

    pub fn dotted(&mut self, from: (i32, i32), to: (i32, i32), role: Role) {
        let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs()).clamp(1, 1000);
        let along = |a: i32, b: i32, step: i32| {
            a + (f64::from(b - a) * f64::from(step) / f64::from(steps)).round() as i32
        };
        (0..=steps).for_each(|step| {
            self.shade(along(from.0, to.0, step), along(from.1, to.1, step), "·", role)
        });
    }
}
