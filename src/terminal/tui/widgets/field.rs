//! A one-line text field.

use super::View;
use crate::terminal::paint::{Role, width};
use crate::words::printable;
use crossterm::event::{Event, KeyModifiers};
use ratatui::layout::{Position, Rect};
use ratatui::widgets::{Paragraph, Widget};
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

const LENGTH_LIMIT: usize = 10_000;

#[derive(Clone, Default)]
pub struct Field(Input);

impl Field {
    pub fn new(text: &str) -> Self {
        Self(Input::new(printable(text).replace('\n', " ")))
    }

    pub fn text(&self) -> &str {
        self.0.value()
    }

    pub fn is_empty(&self) -> bool {
        self.text().is_empty()
    }

    /// Takes an activity's text. The cursor stays where it is if that is the same.
    pub fn follow(&mut self, text: &str) {
        if self.text() != text {
            *self = Self::new(text);
        }
    }

    /// The new text, if the event changed it.
    pub fn edited(&mut self, event: &Event) -> Option<String> {
        self.handle(event).then(|| self.text().into())
    }

    /// Whether the event changed the text.
    pub fn handle(&mut self, event: &Event) -> bool {
        let typed = match event {
            Event::Paste(text) => printable(&text.replace(['\r', '\n'], " ")),
            // AltGr arrives as Ctrl and Alt together.
            Event::Key(key)
                if key.modifiers.contains(KeyModifiers::CONTROL | KeyModifiers::ALT) =>
            {
                key.code.as_char().into_iter().collect()
            }
            _ => match to_input_request(event) {
                Some(InputRequest::InsertChar(letter)) => printable(&letter.to_string()),
                request => {
                    return request
                        .and_then(|request| self.0.handle(request))
                        .is_some_and(|change| change.value);
                }
            },
        };
        let room = LENGTH_LIMIT.saturating_sub(self.text().len());
        typed
            .chars()
            .take(room)
            .filter_map(|letter| self.0.handle(InputRequest::InsertChar(letter)))
            .count()
            > 0
    }

    /// Draws it after a prompt, with the cursor in it.
    pub fn draw(&self, view: &mut View, row: Rect, prompt: &str) {
        let row = Rect { height: row.height.min(1), ..row }.intersection(view.buffer.area);
        let prompt =
            crate::terminal::paint::clip(prompt, usize::from(row.width).saturating_sub(12));
        view.rows(row, &[view.span(&prompt, Role::Strong).into()]);
        let area = Rect {
            x: row.x + width(&prompt) as u16,
            width: row.width - width(&prompt) as u16,
            ..row
        };
        if !area.is_empty() {
            let scroll = self.0.visual_scroll(usize::from(area.width - 1));
            Paragraph::new(view.span(self.text(), Role::Accent))
                .scroll((0, scroll as u16))
                .render(area, view.buffer);
            view.cursor = Some(Position::new(
                area.x + (self.0.visual_cursor().saturating_sub(scroll) as u16).min(area.width - 1),
                area.y,
            ));
        }
    }
}
