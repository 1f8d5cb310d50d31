//! Neither size nor scale changes an answer: the float kernels make the exact algorithm's decisions, ties included.

use crate::support::*;
use cluster_tutor::data::{Content, Points, Triangle};
use cluster_tutor::number::{Dice, Numbers};
use cluster_tutor::query::Solver;
use itertools::Itertools;
use proptest::prelude::*;
use std::sync::Arc;

const METRICS: [&str; 8] = [
    "metric = 'euclidean'",
    "metric = 'squared_euclidean'",
    "metric = 'manhattan'",
    "metric = 'chebyshev'",
    "metric = 'minkowski'; p = 3",
    "metric = 'cosine'",
    "metric = 'gower'",
    "metric = 'hamming'",
];
const PAIRWISE_LINKAGES: [&str; 4] = ["single", "complete", "average", "weighted"];
const GEOMETRIC_LINKAGES: [&str; 3] = ["centroid", "median", "ward"];

/// The same problem with its numbers held as floats, as those of large data are.
fn in_floats(toml: &str) -> Solver {
    let mut spec = problem(toml).spec.clone();
    let floats = |values: &Numbers| Numbers::inexact(values.floats().to_vec());
    let matrix =
        |own: &Triangle| Arc::new(Triangle { size: own.size, values: floats(&own.values) });
    let content = match &spec.data.content {
        Content::Points(own) => Content::Points(Arc::new(Points {
            dimensions: own.dimensions,
            values: floats(&own.values),
        })),
        Content::Distances(own) => Content::Distances(matrix(own)),
        Content::Similarities(own) => Content::Similarities(matrix(own)),
        _ => panic!("only numbers can be held as floats"),
    };
    Arc::make_mut(&mut spec.data).content = content;
    let solver = Solver::of(&spec).unwrap();
    assert!(!solver.trace.space.is_exact());
    solver
}

fn assert_same(toml: &str, queries: &[String]) {
    let (exact, floats) = (solver(toml), in_floats(toml));
    for query in queries {
        let [wanted, found] = [&exact, &floats].map(|solver| value(solver, query));
        let is_same = if wanted.all_numbers().is_empty() {
            wanted == found
        } else {
            close(&self::floats(&wanted), &self::floats(&found))
        };
        assert!(
            is_same,
            "{query} is {}, not {}\n{toml}",
            exact.data().brief(&found),
            exact.data().brief(&wanted)
        );
    }
}

/// Tenths on a small grid, which floats cannot hold exactly, near 0 or far from it. One point may be remote.
fn tenths(dice: &mut Dice, count: usize) -> String {
    let (dimensions, origin) = (dice.between(1, 3), dice.one_of(&[0, 0, 1000, 100_000]));
    let reach = [0, 39, 8, 4][dimensions as usize];
    let mut row = |shift: i64| {
        let tenths = (0..dimensions)
            .map(|_| 10 * (origin + shift) + 1 + dice.between(0, reach))
            .collect_vec();
        format!(
            "[{}]",
            tenths.iter().map(|tenths| format!("{}.{}", tenths / 10, tenths % 10)).join(", ")
        )
    };
    let rows =
        (0..count).map(|point| row(if point == 7 && count.is_multiple_of(2) { 5_000 } else { 0 }));
    format!("points = [{}]", rows.collect_vec().join(", "))
}

fn tree_queries(count: usize, function: &str) -> Vec<String> {
    let steps = (1..count).map(|step| format!("{function}({step})"));
    let cuts = ["0", "0.1", "0.2", "0.3", "0.5"].map(|height| format!("clusters(height={height})"));
    steps.chain(cuts).chain(["heights()".into()]).collect()
}

/// Floats cannot tell apart the angles of points far from 0, nor the ranges that a remote point sets.
fn suits(settings: &str, points: &str) -> bool {
    let has_remote_point = ["[500", "[600", "[10500"].iter().any(|start| points.contains(start));
    match settings {
        _ if settings.contains("cosine") => {
            points.starts_with("points = [[0.") && !has_remote_point
        }
        _ if settings.contains("gower") || settings.contains("minmax") => !has_remote_point,
        _ => true,
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn linkages_under_every_metric(seed: u64, count in 20..70_usize) {
        let points = tenths(&mut Dice::new(seed), count);
        let pairwise = PAIRWISE_LINKAGES.into_iter().cartesian_product(METRICS).filter(|(_, metric)| suits(metric, &points));
        for (linkage, metric) in pairwise.chain(GEOMETRIC_LINKAGES.map(|linkage| (linkage, METRICS[0]))) {
            let toml = format!("method = 'agglomerative'; linkage = '{linkage}'; {metric}; {points}");
            assert_same(&toml, &tree_queries(count, "merge"));
        }
    }

    #[test]
    fn linkages_on_bits(seed: u64, count in 20..60_usize) {
        let mut dice = Dice::new(seed);
        let bits = (0..count).map(|_| (0..5).map(|_| dice.below(2)).collect_vec()).collect_vec();
        for linkage in PAIRWISE_LINKAGES {
            let toml = format!("method = 'agglomerative'; linkage = '{linkage}'; metric = 'jaccard'; points = {bits:?}");
            assert_same(&toml, &tree_queries(count, "merge"));
        }
    }

    #[test]
    fn given_distances_and_similarities(seed: u64, count in 10..50_usize) {
        let mut dice = Dice::new(seed);
        let rows = (1..count).map(|row| (0..row).map(|_| dice.between(5, 9) as f64 / 10.0).collect_vec()).collect_vec();
        for (key, linkage) in ["distances", "similarities"].into_iter().cartesian_product(PAIRWISE_LINKAGES) {
            let toml = format!("method = 'agglomerative'; linkage = '{linkage}'; {key} = {rows:?}");
            assert_same(&toml, &[tree_queries(count, "merge"), vec!["clusters(height=0.7)".into()]].concat());
        }
        assert_same(&format!("method = 'agglomerative'; linkage = 'ward'; distances = {rows:?}"), &tree_queries(count, "merge"));
        assert_same(&format!("method = 'diana'; distances = {rows:?}"), &tree_queries(count, "split"));
        assert_same(&format!("method = 'kmedoids'; k = 3; distances = {rows:?}"), &["medoids()".into(), "clusters()".into()]);
    }

    #[test]
    fn the_other_methods_under_every_metric(seed: u64, count in 20..60_usize) {
        let points = tenths(&mut Dice::new(seed), count);
        let queries = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect_vec();
        let classes = (0..count).map(|point| ["a", "b"][point % 2]).collect_vec();
        for metric in METRICS.into_iter().filter(|metric| suits(metric, &points)) {
            let with = |settings: &str| format!("{settings}; {metric}; {points}");
            assert_same(&with("method = 'diana'"), &tree_queries(count, "split"));
            for variant in ["pam", "within", "alternate"] {
                let toml = with(&format!("method = 'kmedoids'; k = 3; variant = '{variant}'"));
                assert_same(&toml, &queries(&["medoids(after=0)", "medoids()", "clusters()"]));
            }
            assert_same(&with(&format!("method = 'knn'; k = 7; query = 'P1'; classes = {classes:?}")), &queries(&["neighbors()"]));
            if !metric.contains("hamming") && !metric.contains("cosine") {
                let starts = ["k = 3", "k = 3; ties = 'stay'", "k = 3; init = 'farthest'", "k = 3; scale = 'minmax'"];
                for start in starts.into_iter().filter(|start| suits(start, &points)) {
                    let toml = with(&format!("method = 'kmeans'; {start}"));
                    assert_same(&toml, &queries(&["clusters(after=1)", "clusters(after=2)", "clusters()"]));
                }
                assert_same(&with("method = 'bisecting'; k = 4"), &queries(&["clusters()"]));
            }
        }
    }
}

#[test]
fn a_cut_at_a_typed_height_holds_above_the_exact_limit() {
    for count in [200, 201] {
        let points =
            (1..=count).map(|tenths| format!("{}.{}", 1000 + tenths / 10, tenths % 10)).join(", ");
        let line = solver(&format!("method = 'agglomerative'; points = [{points}]"));
        assert_eq!(floats(&value(&line, "count(clusters(height=0.1))")), [1.0]);
    }
}

#[test]
fn a_soft_method_ends_alike_in_any_units() {
    for method in ["gmm", "fuzzy"] {
        let in_units = |exponent: i32| {
            let points =
                [1, 2, 4, 10, 11, 12].map(|whole| format!("{whole}e{exponent}")).join(", ");
            let run = solver(&format!("method = '{method}'; k = 2; points = [{points}]"));
            floats(&value(
                &run,
                &format!(
                    "[min(centers()) / 10^({exponent}), max(centers()) / 10^({exponent}), iterations()]"
                ),
            ))
        };
        let plain = in_units(0);
        assert!(
            (plain[0] - 7.0 / 3.0).abs() < 0.1 && (plain[1] - 11.0).abs() < 0.1,
            "{method}: {plain:?}"
        );
        for exponent in [-7, -2, 6] {
            assert!(close(&in_units(exponent), &plain), "{method} in units of 1e{exponent}");
        }
    }
}
