//! Small screens that any other may open: a menu, a prompt, and a page to read.

mod menu;
mod prompt;
mod reader;

pub use menu::{Choice, Menu};
pub use prompt::Prompt;
pub use reader::{Reader, help};
