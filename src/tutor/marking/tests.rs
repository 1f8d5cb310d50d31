//! Helpers for the tests beside each part of marking.

use super::{Line, Marking, mark};
use crate::problem::load_text;
use crate::trace::Hand;
use itertools::Itertools;

pub const THIRDS: &str = "method = 'kmeans'; points = [1, 2, 6, 7, 15]; centers = [1.5, 7.5]";
pub const TIED: &str = "method = 'kmeans'; points = [1, 2, 6, 7, 15]; centers = [2.5, 10]";

/// In the problem, `; ` stands for a line break.
pub fn marked(toml: &str, lines: &[&str]) -> Marking {
    let set = load_text("case.toml", &toml.replace("; ", "\n"), None).unwrap();
    let lines = lines.iter().map(|line| Line::parse(line).unwrap()).collect_vec();
    mark(&set.problems[0].spec, &Hand::default(), &lines).unwrap()
}

pub fn verdicts(toml: &str, lines: &[&str]) -> String {
    marked(toml, lines).lines.into_iter().map(|line| line.unwrap().verdict.name()).join(" ")
}

/// For each line, the ids of its causes.
pub fn causes(toml: &str, lines: &[&str]) -> Vec<String> {
    let ids = |line: super::Judgement| line.causes.iter().map(|cause| cause.rule.id).join(" ");
    marked(toml, lines).lines.into_iter().map(|line| ids(line.unwrap())).collect()
}
