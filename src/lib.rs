//! The engine and the screens of cluster-tutor. A module uses only those before it in ARCHITECTURE.md.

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
