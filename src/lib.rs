//! The engine and the screens of cluster-tutor. A module uses only those before it in ARCHITECTURE.md.

pub mod cli;
pub mod data;
pub mod export;
pub mod fault;
pub mod method;
pub mod metric;
pub mod number;
pub mod paint;
pub mod problem;
pub mod query;
pub mod store;
pub mod trace;
pub mod tui;
pub mod tutor;
pub mod words;
