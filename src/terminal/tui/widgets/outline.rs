//! An algorithm's lines, with the one that is being carried out.

use super::View;
use crate::terminal::paint::{Role, width};
use itertools::Itertools;
use ratatui::layout::Rect;
use ratatui::text::Line;

pub struct Outline {
    pub lines: Vec<&'static str>,
    /// Beyond the lines, if the step belongs to none.
    pub current: usize,
}

impl Outline {
    /// With its box.
    pub fn size(&self) -> (u16, u16) {
        let widest = self.lines.iter().map(|line| width(line)).max().unwrap_or(0);
        (widest as u16 + 8, self.lines.len() as u16 + 2)
    }

    pub fn draw(&self, view: &mut View, area: Rect) {
        let line = |(index, line): (usize, &&str)| {
            let (arrow, role) =
                if index == self.current { ("►", Role::Accent) } else { (" ", Role::Text) };
            Line::from(view.span(format!(" {arrow} {} {line}", index + 1), role))
        };
        let lines = self.lines.iter().enumerate().map(line).collect_vec();
        let inside = view.pane(area, "Algorithm");
        view.rows(inside, &lines);
    }

    /// Takes the top row of the free area.
    pub fn draw_as_a_row(&self, view: &mut View) {
        let Some(current) = self.lines.get(self.current) else { return };
        let row = view.take_top(1);
        let dots =
            (0..self.lines.len()).map(|line| if line == self.current { "●" } else { "○" }).join("");
        view.rows(
            row,
            &[vec![view.span(format!(" {dots} "), Role::Accent), current.to_string().into()]
                .into()],
        );
    }
}
