//! For each mistake and convention, an input on which it gives another value, and is named for it.

use crate::support::*;
use cluster_tutor::method::all_rules;
use cluster_tutor::tutor::Verdict;

const PQ: &str = "points = { P = [1, 5], Q = [4, 1] }";
const DOCUMENTS: &str = "documents = ['red red car', 'red bus', 'blue bus']";
const K: &str = "method = 'kmeans'; points = [0, 2, 6, 10, 17]; centers = [3, 10]";
const SLOW: &str = "method = 'kmeans'; points = [0, 2, 3, 10]; centers = [0, 3]";
const SEEDS: &str = "points = [0, 1, 3, 6]";
const FIVE: &str = "points = [0, 1, 2, 3, 14]";
const L: &str = "method = 'agglomerative'; points = [0, 2, 7, 15, 28]";
const TRIANGLE: &str = "method = 'agglomerative'; points = [[0, 0], [0, 6], [8, 3]]";
const DIANA: &str = "method = 'diana'; points = [0, 1, 3, 8, 10]";
const S: &str = "points = [0, 1, 5, 8, 14, 20, 24]; clusters = [[0, 1, 5], [8, 14], [20, 24]]";
const FUZZY: &str = "method = 'fuzzy'; points = [1, 3]; centers = [0, 4]";
const G: &str = "method = 'gmm'; points = [0, 2, 5]; weights = [0.3, 0.7]; centers = [0, 4]; variances = [4, 1]";

/// A rule (with † for a convention), a problem and more of its settings, a query, the right value and the faulty one.
#[rustfmt::skip]
const WITNESSES: &[[&str; 6]] = &[
    ["neighboring-value", L, "", "height(3)", "8", "5"],
    ["no-sqrt", PQ, "", "distance(P, Q)", "5", "25"],
    ["metric-swap", PQ, "", "distance(P, Q)", "5", "7"],
    ["metric-swap", PQ, "metric = 'manhattan'", "distance(P, Q)", "7", "5"],
    ["manhattan-signed", PQ, "metric = 'manhattan'", "distance(P, Q)", "7", "1"],
    ["cos-sim-as-dist", PQ, "metric = 'cosine'", "distance(P, Q)", "0.572", "0.428"],
    ["cos-sim-as-dist", PQ, "metric = 'cosine'", "similarity(P, Q)", "0.428", "0.572"],
    ["jaccard-sim-as-dist", "sets = [['a', 'b', 'c'], ['c', 'd', 'e']]", "", "distance(P1, P2)", "0.8", "0.2"],
    ["jaccard-counts-00", "strings = ['11000', '10100']", "metric = 'jaccard'", "similarity(P1, P2)", "0.333", "0.6"],
    ["hamming-fraction†", "strings = ['10110', '11010']", "metric = 'hamming'", "distance(P1, P2)", "2", "0.4"],
    ["edit-as-hamming", "strings = ['stop', 'tops']", "metric = 'edit'", "distance(P1, P2)", "2", "4"],
    ["edit-sub-2†", "strings = ['cat', 'cut']", "metric = 'edit'", "distance(P1, P2)", "1", "2"],
    ["gower-no-range", "records = [[20, 'red'], [30, 'blue'], [60, 'red']]", "metric = 'gower'", "distance(P1, P2)", "0.625", "5.5"],
    ["zscore-sample†", "points = [0, 2, 4]", "scale = 'zscore'", "vector(P3)", "1.225", "1"],
    ["idf-no-log", DOCUMENTS, "", "tfidf(P1, red)", "0.811", "3"],
    ["idf-base†", DOCUMENTS, "", "tfidf(P1, red)", "0.811", "0.352"],
    ["idf-base†", DOCUMENTS, "", "tfidf(P1, red)", "0.811", "1.170"],
    ["old-center-in-mean", K, "", "centers(after=1)", "[2.667, 13.5]", "[2.75, 12.333]"],
    ["midpoint-update", K, "", "centers(after=1)", "[2.667, 13.5]", "[2.833, 11.75]"],
    ["divide-by-n", K, "", "centers(after=1)", "[2.667, 13.5]", "[1.6, 5.4]"],
    ["divide-by-k", K, "", "centers(after=1)", "[2.667, 13.5]", "[4, 13.5]"],
    ["median-update", K, "", "centers(after=1)", "[2.667, 13.5]", "[2, 13.5]"],
    ["median-update†", K, "metric = 'manhattan'", "centers(after=1)", "[2.667, 13.5]", "[2, 13.5]"],
    ["median-update", K, "metric = 'manhattan'; update = 'mean'", "centers(after=1)", "[2.667, 13.5]", "[2, 13.5]"],
    ["stop-after-one", SLOW, "", "centers()", "[1.667, 10]", "[0, 5]"],
    ["run-past-asked", SLOW, "", "centers(after=1)", "[0, 5]", "[1.667, 10]"],
    ["iteration-count†", K, "", "iterations()", "2", "1"],
    ["sse-unsquared", K, "", "sse(after=1)", "43.167", "13.667"],
    ["sse-old-centers†", K, "", "sse(after=1)", "43.167", "68"],
    ["sse-mean", K, "", "sse(after=1)", "43.167", "8.633"],
    ["pp-linear", SEEDS, "", "seeding_chances([0])", "[0, 0.022, 0.196, 0.783]", "[0, 0.1, 0.3, 0.6]"],
    ["pp-last-center", SEEDS, "", "seeding_chances([0, 6])", "[0, 0.1, 0.9, 0]", "[0, 0.735, 0.265, 0]"],
    ["elbow-min-sse", "method = 'elbow'; points = [0, 1, 10, 11, 20, 21]", "k = 6", "best_k()", "3", "6"],
    ["medoid-is-mean", FIVE, "", "medoid({0, 1, 2, 3, 14})", "2", "4"],
    ["medoid-nearest-mean", FIVE, "", "medoid({0, 1, 2, 3, 14})", "2", "3"],
    ["medoid-cost-squared", FIVE, "method = 'kmedoids'; medoids = [2]", "cost(after=0)", "16", "150"],
    ["swap-own-cluster†", "points = [0, 1, 4, 5, 9]", "method = 'kmedoids'; medoids = [4, 9]", "cost()", "6", "8"],
    ["pam-stop-early", "points = [0, 1, 4, 5, 9]", "method = 'kmedoids'; medoids = [0, 1]", "cost()", "6", "15"],
    ["swap-cost-change†", "points = [0, 1, 4, 5, 9]", "method = 'kmedoids'; medoids = [4, 9]", "swap_cost(9, 0)", "7", "-1"],
    ["complete-uses-min", L, "linkage = 'complete'", "heights()", "[2, 7, 13, 28]", "[2, 5, 8, 13]"],
    ["single-uses-max", L, "", "heights()", "[2, 5, 8, 13]", "[2, 7, 13, 28]"],
    ["merge-largest", L, "linkage = 'complete'", "heights()", "[2, 7, 13, 28]", "[28, 26, 21, 15]"],
    ["average-unweighted", L, "linkage = 'average'", "heights()", "[2, 6, 12, 22]", "[2, 6, 11, 18.5]"],
    ["average-sum-sizes", L, "linkage = 'average'", "heights()", "[2, 6, 12, 22]", "[1, 4, 6.5, 22.2]"],
    ["average-as-centroid", TRIANGLE, "linkage = 'average'", "heights()", "[6, 8.544]", "[6, 8]"],
    ["stale-row", L, "", "heights()", "[2, 5, 8, 13]", "[2, 7, 13, 15]"],
    ["centroid-as-median", L, "linkage = 'centroid'", "heights()", "[2, 6, 12, 22]", "[2, 6, 11, 18.5]"],
    ["centroid-unsquared", TRIANGLE, "linkage = 'centroid'", "heights()", "[6, 8]", "[6, 7.044]"],
    ["ward-total", L, "linkage = 'ward'", "heights()", "[2, 24, 84.5, 410.7]", "[2, 26, 84.5, 521.2]"],
    ["ward-scale†", L, "linkage = 'ward'", "heights()", "[2, 24, 84.5, 410.7]", "[2, 6.928, 13, 28.66]"],
    ["ward-scale†", L, "linkage = 'ward'", "height(2)", "24", "48"],
    ["height-halved†", L, "linkage = 'average'", "heights()", "[2, 6, 12, 22]", "[1, 3, 6, 11]"],
    ["skip-zero", "method = 'agglomerative'; points = [0, 0, 3]", "", "height(1)", "0", "3"],
    ["cut-strict†", L, "", "count(clusters(height=5))", "3", "4"],
    ["cut-count-merges", L, "", "count(clusters(height=6))", "3", "2"],
    ["cut-drop-singletons", L, "", "count(clusters(height=6))", "3", "1"],
    ["cophenetic-direct", L, "", "cophenetic(0, 15)", "8", "15"],
    ["diana-no-followers", DIANA, "", "split(1)", "{{0, 1, 3}, {8, 10}}", "{{0, 1, 3, 8}, {10}}"],
    ["diana-height-gap", DIANA, "", "height(1)", "10", "7.667"],
    ["sil-self", S, "", "silhouette(0)", "0.727", "0.818"],
    ["sil-b-nearest-point", S, "", "silhouette(0)", "0.727", "0.625"],
    ["sil-b-all", S, "", "silhouette(0)", "0.727", "0.818"],
    ["sil-sign", S, "", "silhouette(0)", "0.727", "-0.727"],
    ["sil-squared†", S, "", "silhouette(0)", "0.727", "0.9"],
    ["fcm-exponent", FUZZY, "", "membership(1, 1, after=1)", "0.9", "0.75"],
    ["fcm-inverted", FUZZY, "", "membership(1, 1, after=1)", "0.9", "0.1"],
    ["fcm-no-power", "method = 'fuzzy'; points = [0, 2, 5]", "memberships = [[0.9, 0.1], [0.5, 0.5], [0.2, 0.8]]", "center(1, after=0)", "0.636", "1.25"],
    ["em-no-prior", G, "", "membership(2, 1, after=1)", "0.49", "0.691"],
    ["em-var-as-sd", G, "", "membership(2, 1, after=1)", "0.49", "0.411"],
    ["em-old-mean", G, "", "variance(1, after=1)", "1.064", "1.557"],
    ["knn-nearest-only", "method = 'knn'; points = [1, 2, 3, 9, 10]", "classes = ['a', 'b', 'b', 'a', 'a']; query = 0; k = 3", "predict()", "b", "a"],
    ["knn-as-centroid", "method = 'knn'; points = [1, 2, 30, 5, 6]", "classes = ['a', 'a', 'a', 'b', 'b']; query = 0; k = 3", "predict()", "a", "b"],
];

#[test]
fn each_witness_is_diagnosed() {
    let failure = |[rule, data, settings, query, right, faulty]: &[&str; 6]| {
        let toml = format!("{data}; {settings}");
        let [right, faulty] = [right, faulty]
            .map(|typed| marked(&toml, &[format!("{query} = {typed}")]).lines.remove(0).unwrap());
        let verdict = if rule.ends_with('†') { Verdict::Convention } else { Verdict::Wrong };
        let is_named =
            faulty.causes.iter().any(|cause| cause.rule.id == rule.trim_end_matches('†'));
        let routes = faulty.routes();
        let is_sound = right.verdict == Verdict::Right
            && faulty.verdict == verdict
            && is_named
            && (faulty.causes.len() > 1 || routes[0].lines != routes[1].lines);
        (!is_sound).then(|| {
            format!(
                "{rule}: {:?}, {:?}, named {is_named}, {routes:?}",
                right.verdict, faulty.verdict
            )
        })
    };
    assert_eq!(WITNESSES.iter().filter_map(failure).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_rule_has_a_witness() {
    let lacks = |id: &&str| WITNESSES.iter().all(|witness| witness[0].trim_end_matches('†') != *id);
    // A miscopied number shows only on a page of several lines, so its tests stand beside its code.
    assert_eq!(
        all_rules().map(|rule| rule.id).filter(lacks).collect::<Vec<_>>(),
        ["miscopied-number"]
    );
}
