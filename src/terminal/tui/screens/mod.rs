//! One file for each screen. None of them makes another: see `router.rs`.

pub mod calculator;
pub mod catalog;
pub mod entry;
pub mod exam;
pub mod home;
pub mod lesson;
pub mod open;
pub mod presentation;
pub mod progress;
pub mod quiz;
pub mod review;
pub mod stepper;
pub mod worksheet;
