//! One test program, so that it links once.

mod course;
mod docs;
mod engine;
mod explanations;
mod export;
mod figures;
mod files;
mod fuzz;
mod large;
mod marking;
mod oracles;
mod reference;
mod screens;
mod store;
mod student;
mod support;
mod terminal;
mod witnesses;
