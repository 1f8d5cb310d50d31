//! Solutions and handouts as one kind of document, and the painters that write it out.

mod handout;
mod html;
pub mod json;
mod markdown;
mod moodle;
mod solution;
mod svg;

pub use handout::{Edition, handout, revision_sheet};
pub use html::{html, html_opening};
pub use markdown::{markdown, markdown_opening};
pub use moodle::{MOODLE_OPENING, moodle};
pub use solution::solution;

use crate::trace::{Figure, Table};

#[derive(Clone, Debug)]
pub enum Block {
    /// Level 1 starts a new page.
    Heading(usize, String),
    Text(String),
    Lesson(String),
    /// Lines of arithmetic.
    Working(Vec<String>),
    /// Tables and a figure that belong side by side.
    Exhibit(Vec<Table>, Option<Figure>),
    Options(Vec<(String, Option<Figure>)>),
    /// Kept on one page.
    Together(Vec<Block>),
}

impl Block {
    /// Nothing, for empty text.
    fn paragraph(text: &str) -> Option<Self> {
        (!text.trim().is_empty()).then(|| Self::Text(text.trim().into()))
    }
}
