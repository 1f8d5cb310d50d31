//! The core of cluster-tutor, and its terminal front end. A module uses only those before it in ARCHITECTURE.md.

pub mod app;
pub mod data;
pub mod drawing;
pub mod export;
pub mod fault;
pub mod method;
pub mod metric;
pub mod number;
pub mod problem;
pub mod progress;
pub mod query;
#[cfg(feature = "terminal")]
pub mod terminal;
pub mod trace;
pub mod tutor;
pub mod words;
