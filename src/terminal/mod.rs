//! All that needs a terminal, files, SQLite or threads. The rest of the library builds without it.

pub mod cli;
pub mod files;
pub mod paint;
pub mod store;
pub mod text;
pub mod tui;
