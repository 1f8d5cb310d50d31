//! The query language: an answer key, the claim behind an option, a line of working and the calculator.

mod arithmetic;
mod branches;
mod evaluate;
mod handwriting;
mod links;
mod parse;
mod solver;
mod tokens;
mod typed;

pub use arithmetic::BUILTINS;
pub use branches::{Answer, Branch, Walk};
pub use links::FalseLink;
pub use parse::{Query, split_line};
pub use solver::{Outcome, Read, Solver};
pub use typed::read_loosely;
