//! A clipped area to draw in, which keeps labels from covering each other.

use super::{Role, Theme, width};
use crate::number::Number;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use std::collections::HashSet;

pub struct Canvas<'a> {
    area: Rect,
    buffer: &'a mut Buffer,
    theme: Theme,
    taken: HashSet<(i32, i32)>,
    pub width: i32,
    pub height: i32,
}

impl<'a> Canvas<'a> {
    pub fn new(area: Rect, buffer: &'a mut Buffer, theme: Theme) -> Self {
        let area = area.intersection(buffer.area);
        Self { area, buffer, theme, taken: HashSet::new(), width: area.width.into(), height: area.height.into() }
    }

    /// Draws something that a label may cover.
    pub fn shade(&mut self, x: i32, y: i32, text: &str, role: Role) {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            let (column, row) = (self.area.x + x as u16, self.area.y + y as u16);
            self.buffer.set_stringn(column, row, text, (self.width - x) as usize, self.theme.style(role));
        }
    }

    pub fn put(&mut self, x: i32, y: i32, text: &str, role: Role) {
        self.shade(x, y, text, role);
        self.taken.extend((x..x + width(text) as i32).map(|x| (x, y)));
    }

    pub fn is_free(&self, x: i32, y: i32) -> bool {
        (0..self.width).contains(&x) && (0..self.height).contains(&y) && !self.taken.contains(&(x, y))
    }

    /// Puts text at the first of the places where it fits, and keeps a space on each side of it.
    pub fn label(&mut self, places: impl IntoIterator<Item = (i32, i32)>, text: &str, role: Role) -> bool {
        let length = width(text) as i32;
        let Some((x, y)) = places.into_iter().find(|(x, y)| (*x..x + length).all(|x| self.is_free(x, *y))) else {
            return false;
        };
        self.put(x, y, text, role);
        self.taken.extend([(x - 1, y), (x + length, y)]);
        true
    }

    /// Where text starts if it is centered on `x`, but kept inside.
    pub fn centered(&self, x: i32, text: &str) -> i32 {
        let length = width(text) as i32;
        (x - (length - 1) / 2).min(self.width - length).max(0)
    }

    pub fn dotted(&mut self, from: (i32, i32), to: (i32, i32), role: Role) {
        let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs()).clamp(1, 1000);
        let along =
            |a: i32, b: i32, step: i32| a + (f64::from(b - a) * f64::from(step) / f64::from(steps)).round() as i32;
        (0..=steps).for_each(|step| self.shade(along(from.0, to.0, step), along(from.1, to.1, step), "·", role));
    }
}

/// Values from `low` to `high` laid over the cells from `first` to `last`, which may run backward.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    pub first: i32,
    pub last: i32,
}

impl Scale {
    pub fn new((low, high): (f64, f64), first: i32, last: i32) -> Self {
        Self { low, high, first, last }
    }

    pub fn position(&self, value: f64) -> f64 {
        let share = if self.high == self.low { 0.5 } else { (value - self.low) / (self.high - self.low) };
        f64::from(self.first) + share.clamp(-9.0, 9.0) * f64::from(self.last - self.first)
    }

    pub fn cell(&self, value: f64) -> i32 {
        self.position(value).round() as i32
    }

    pub fn value(&self, cell: i32) -> f64 {
        let share = if self.first == self.last {
            0.5
        } else {
            f64::from(cell - self.first) / f64::from(self.last - self.first)
        };
        self.low + share * (self.high - self.low)
    }
}

/// At most about `most` round values in a range, with their labels.
pub fn ticks((low, high): (f64, f64), most: i32) -> Vec<(f64, String)> {
    // Whole numbers read best, where there are three of them.
    let rough = ((high - low) / f64::from(most.max(1))).max(if high - low >= 2.0 { 1.0 } else { 0.0 });
    let unit = 10_f64.powf(rough.log10().floor());
    let Some(step) =
        [1.0, 2.0, 5.0, 10.0].map(|times| times * unit).into_iter().find(|step| *step >= rough && *step > 0.0)
    else {
        return vec![];
    };
    let values = (0..=most + 1).map(|index| ((low / step - 1e-9).ceil() + f64::from(index)) * step);
    values
        .take_while(|value| *value <= high + step * 1e-9)
        .map(|value| (value, Number::approximate(value).decimal()))
        .collect()
}
