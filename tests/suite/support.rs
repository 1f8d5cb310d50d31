//! Helpers for the engine and marking tests.

use cluster_tutor::data::Value;
use cluster_tutor::number::{Dice, Scalar};
use cluster_tutor::problem::{Problem, ProblemSet, load_text};
use cluster_tutor::query::{Query, Solver};
use cluster_tutor::trace::Hand;
use cluster_tutor::tutor::{Line, Marking, mark};
use proptest::test_runner::{Config, RngSeed};
use std::sync::Arc;

/// `; ` stands for a line break.
pub fn set(toml: &str) -> Arc<ProblemSet> {
    Arc::new(
        load_text("case.toml", &toml.replace("; ", "\n"), None)
            .unwrap_or_else(|fault| panic!("{}\n{toml}", fault.located())),
    )
}

pub fn problem(toml: &str) -> Arc<Problem> {
    set(toml).problems[0].clone()
}

pub fn solver(toml: &str) -> Solver {
    Solver::of(&problem(toml).spec).unwrap()
}

pub fn value(solver: &Solver, query: &str) -> Value {
    solver.ask(query).unwrap_or_else(|fault| panic!("{query}: {fault}")).value
}

pub fn text(solver: &Solver, query: &str) -> String {
    solver.data().text(&value(solver, query))
}

pub fn floats(value: &Value) -> Vec<f64> {
    value.all_numbers().iter().map(|number| number.float()).collect()
}

/// The values on every tie branch, the default first.
pub fn all_values(solver: &Solver, query: &str) -> Vec<Value> {
    let answer = solver.answer(&Query::parse(query).unwrap()).unwrap();
    assert!(answer.all_ties, "{query} has too many branches");
    [vec![answer.outcome.value], answer.alternatives].concat()
}

pub fn close(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 1e-7 * (1.0 + a.abs()))
}

pub fn marked(toml: &str, lines: &[impl AsRef<str>]) -> Marking {
    let lines: Vec<Line> = lines.iter().map(|line| Line::parse(line.as_ref()).unwrap()).collect();
    mark(&problem(toml).spec, &Hand::default(), &lines).unwrap()
}

/// The same cases on every run. `SCALE=20 cargo test` runs twenty times as many.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases: scaled(cases as usize) as u32,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn scaled(count: usize) -> usize {
    count * std::env::var("SCALE").map_or(1, |scale| scale.parse().unwrap())
}

/// Points in general position, around a few centers.
pub fn blobs(count: usize, dimensions: usize, seed: u64) -> Vec<Vec<f64>> {
    let mut dice = Dice::new(seed);
    (0..count)
        .map(|point| {
            (0..dimensions)
                .map(|axis| ((point % 4 + axis) % 3) as f64 + 2.0 * dice.fraction())
                .collect()
        })
        .collect()
}
