//! One test program, so that it links once.

mod course;
mod docs;
mod engine;
mod export;
mod files;
mod fuzz;
mod marking;
mod oracles;
mod reference;
mod screens;
mod store;
mod student;
mod support;
mod terminal;
mod witnesses;
