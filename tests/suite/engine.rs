//! Known answers, and the queries' grammar.

use crate::support::*;
use cluster_tutor::method::METHODS;
use cluster_tutor::problem::course;
use cluster_tutor::query::{BUILTINS, Query, Solver};

const LINE: &str = "method = 'kmeans'; points = [1, 2, 6, 7, 15]";

#[test]
fn known_answers() {
    let cases = [
        (&*format!("{LINE}; centers = [1.5, 7.5]"), "centers(after=1)", "[1.5, 28/3]"),
        (&format!("{LINE}; centers = [2.5, 10]"), "center(cluster_of(15, after=1), after=1)", "11"),
        ("points = [[0, 0], [4, 4]]", "distance(P1, P2)", "4√2"),
        ("points = [0.1, 0.2, 0.3]", "mean({P1, P2, P3}) == 0.2", "true"),
        (
            "method = 'kmeans'; points = [0, 4, 7]; centers = [2, 7]",
            "[sse(), best_sse(2)]",
            "[8, 4.5]",
        ),
        ("method = 'kmeans'; points = [0, 1]; centers = [0, 9]", "centers()", "[0.5, 9]"),
        (
            "method = 'agglomerative'; linkage = 'centroid'; points = [[0, 0], [10, 0], [5, 9]]",
            "heights()",
            "[10, 9]",
        ),
        (
            "method = 'agglomerative'; linkage = 'ward'; points = [0, 2, 7]",
            "[height(2), height(2, ward=scipy)]",
            "[24, 4√3]",
        ),
        ("method = 'agglomerative'; similarities = [[0.9], [0.1, 0.4]]", "heights()", "[0.9, 0.4]"),
        (
            "merges = [['A', 'B', 35], ['D', 'E', 55], ['A', 'C', 95], ['A', 'D', 135]]",
            "count(clusters(height=55))",
            "3",
        ),
        (
            "method = 'kmedoids'; points = [0, 1, 4, 5, 9]; medoids = [4, 9]",
            "[cost(), cost(variant=within)]",
            "[6, 8]",
        ),
        ("method = 'elbow'; points = [0, 1, 10, 11, 20, 21]; k = 6", "best_k()", "3"),
        ("strings = ['kitten', 'sitting']; metric = 'edit'", "distance(P1, P2)", "3"),
    ];
    for (toml, query, expected) in cases {
        assert_eq!(text(&solver(toml), query), expected, "{toml}: {query}");
    }
}

#[test]
fn arithmetic_is_exact_and_reads_back() {
    let calculator = Solver::calculator().unwrap();
    let cases = [
        ("√8 + √2", "3√2"),
        ("2^3^2", "512"),
        ("-2^2", "-4"),
        ("round(-2.5, 0)", "-3"),
        ("1/(1 + √2) == √2 - 1", "true"),
        ("[4, 5][-1]", "5"),
    ];
    for (query, expected) in cases {
        assert_eq!(text(&calculator, query), expected);
        assert_eq!(text(&calculator, expected), expected);
    }
    for refused in ["1/0", "9^9^9", "1e999999999", "sqrt(-1)", &"(".repeat(201), "2 +"] {
        assert!(calculator.ask(refused).is_err(), "{refused}");
    }
}

#[test]
fn a_tie_gives_every_answer() {
    let solver =
        solver("method = 'kmeans'; points = [6, 12, 18, 24, 30, 42, 48]; centers = [10, 20]");
    let mut found: Vec<f64> = all_values(&solver, "sse()").iter().flat_map(floats).collect();
    found.sort_by(f64::total_cmp);
    assert_eq!(found, [348.0, 432.0]);
}

#[test]
fn too_many_ties_are_admitted() {
    let rows: Vec<Vec<u8>> = (1..14).map(|row| vec![2; row]).collect();
    let answer = solver(&format!("method = 'agglomerative'; distances = {rows:?}"))
        .answer(&Query::parse("tree()").unwrap())
        .unwrap();
    assert!(!answer.all_ties && answer.alternatives.len() >= 20);
}

#[test]
fn every_function_has_a_working_example() {
    let others = [
        "documents = ['red car', 'bus']",
        "method = 'kmedoids'; points = [1, 2, 7]; medoids = [1, 2]",
    ]
    .map(problem);
    let problems: Vec<_> =
        course().unwrap().iter().flat_map(|set| &set.problems).chain(&others).collect();
    for (method, function) in METHODS
        .iter()
        .flat_map(|method| method.all_functions().map(move |function| (method, function)))
    {
        let has_it = |problem: &&&std::sync::Arc<cluster_tutor::problem::Problem>| {
            problem.spec.method.all_functions().any(|own| own.name() == function.name())
        };
        let works = problems.iter().filter(has_it).any(|problem| {
            Solver::of(&problem.spec)
                .and_then(|solver| solver.ask(function.example)?.working())
                .is_ok()
        });
        assert!(works, "{} of {}", function.example, method.name);
    }
    for (_, _, example) in BUILTINS {
        value(&Solver::calculator().unwrap(), example);
    }
}

#[test]
fn awkward_data_runs_or_is_refused_with_advice() {
    let data = [
        "points = [5]",
        "points = [3, 3, 3, 3]",
        "points = [[0, 0], [0, 0], [1, 1]]",
        "points = [1e40, -1e40, 3e39, 1]",
        "points = [1e-40, 2e-40, 5e-40, 0]",
        "distances = [[1], [1, 1], [1, 1, 1]]",
        "points = { '東京都東京都東京都東京都東京都東京都' = [1, 2], 'e\u{301}e\u{301}' = [2, 1], 'a, b' = [7, 7] }",
        "strings = ['', 'a', 'a']; metric = 'edit'",
        "sets = [[], [], ['a']]",
    ];
    for (data, method, k) in itertools::iproduct!(data, METHODS, [1, 2, 9]) {
        let k = if method.takes("k") { format!("k = {k}") } else { String::new() };
        let toml = format!("method = '{}'\n{}\n{k}", method.name, data.replace("; ", "\n"));
        match cluster_tutor::problem::load_text("case.toml", &toml, None)
            .and_then(|set| set.problems[0].solver()?.trace.story())
        {
            Ok(story) => {
                let text = cluster_tutor::terminal::text::plain_text(
                    &cluster_tutor::export::solution(&story, story.timeline.last()),
                );
                assert!(
                    !text
                        .split(|letter: char| !letter.is_alphabetic())
                        .any(|word| ["NaN", "inf"].contains(&word)),
                    "{toml}\n{text}"
                );
            }
            Err(fault) => assert!(
                fault.help.is_some() && fault.position().is_some(),
                "{toml}\n{}",
                fault.located()
            ),
        }
    }
}
