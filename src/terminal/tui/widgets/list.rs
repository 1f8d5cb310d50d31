//! The chosen row of a list, which the list scrolls to keep in view.

use super::View;
use crate::terminal::paint::{Role, clip, width};
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Offer, offers};
use ratatui::layout::Rect;
use ratatui::text::Line;

const PAGE: usize = 10;

#[derive(Clone, Copy, Default)]
pub struct Cursor(pub usize);

impl Cursor {
    pub fn offers() -> Vec<Offer> {
        use Command::{Down, First, Last, PageDown, PageUp, Up};
        offers![Up.shown("↑↓", "move"), Down, PageUp, PageDown, First, Last]
    }

    pub fn act(&mut self, command: Command, count: usize) {
        let moved = match command {
            Command::Up => self.0.saturating_sub(1),
            Command::Down => self.0 + 1,
            Command::PageUp => self.0.saturating_sub(PAGE),
            Command::PageDown => self.0 + PAGE,
            Command::First => 0,
            Command::Last => count,
            _ => self.0,
        };
        self.0 = moved.min(count.saturating_sub(1));
    }

    /// Where a command would move it.
    pub fn moved(mut self, command: Command, count: usize) -> usize {
        self.act(command, count);
        self.0
    }

    /// Draws a titled list. `row` gives each row's text, the note at its right, and its role.
    pub fn draw(
        self,
        view: &mut View,
        area: Rect,
        title: &str,
        count: usize,
        row: impl Fn(usize) -> (String, String, Role),
    ) {
        let inside = view.pane(area, title);
        let (height, room) =
            (usize::from(inside.height), usize::from(inside.width).saturating_sub(3));
        let first = self.0.saturating_sub(height / 2).min(count.saturating_sub(height));
        let line = |index: usize| {
            let (text, note, role) = row(index);
            let text = clip(&text, room.saturating_sub(width(&note) + 1));
            let text = format!(
                "{text}{}{note} ",
                " ".repeat(room.saturating_sub(width(&text) + width(&note)))
            );
            Line::from(if index == self.0 {
                view.span(format!("► {text}"), Role::Selected)
            } else {
                view.span(format!("  {text}"), role)
            })
        };
        let lines: Vec<Line> = (first..count.min(first + height)).map(line).collect();
        view.rows(inside, &lines);
        if count > height {
            let arrows = [(first > 0, "↑"), (first + height < count, "↓")]
                .map(|(is_hidden, arrow)| if is_hidden { arrow } else { "" });
            view.cue(area, &format!("{} more", arrows.concat()));
        }
    }
}
