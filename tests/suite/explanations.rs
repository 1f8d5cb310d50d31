//! An explanation is about the very cell that was wrong, and each route ends in its own value.

use crate::marking::random_problem;
use crate::support::*;
use cluster_tutor::data::Value;
use cluster_tutor::method::METHODS;
use cluster_tutor::number::{Dice, Number, Scalar};
use cluster_tutor::query::{Outcome, Solver};
use cluster_tutor::trace::Hand;
use cluster_tutor::tutor::{Route, Verdict, Worksheet};
use cluster_tutor::words::numbered;
use itertools::Itertools;

/// What the lines must call the things that a cell is about.
fn subjects(solver: &Solver, outcome: &Outcome) -> Vec<String> {
    let (data, read) = (solver.data(), outcome.call().unwrap());
    let point = |at: usize| data.cluster(&data.group(&read.arguments[at]).unwrap());
    let cluster = |symbol: &str, at: usize| {
        numbered(symbol, read.arguments[at].whole().unwrap() as usize - 1)
    };
    match read.function.name() {
        "center" => vec![cluster("μ", 0)],
        "distance_to" => vec![format!("d({}, {})", point(0), cluster("μ", 1))],
        "membership" => vec![format!("{}({})", cluster("", 1), point(0))],
        "variance" | "weight" => vec![cluster("", 0)],
        "distance" | "linkage" | "swap_cost" => vec![point(0), point(1)],
        "cluster_of" | "mean_distance" | "query_distance" | "silhouette_a" | "silhouette_b" => {
            vec![point(0)]
        }
        "silhouette" if !read.arguments.is_empty() => vec![point(0)],
        _ => vec![],
    }
}

/// Its last line is the value, and its arithmetic comes to each of the value's numbers.
fn ends_in(route: &Route, solver: &Solver, value: &Value, is_choice: bool) -> bool {
    let (arrival, arithmetic) = route.lines.split_last().unwrap();
    // A lone number must be the result of the very last line.
    let arithmetic = if matches!(value, Value::Number(_)) {
        &arithmetic[arithmetic.len() - 1..]
    } else {
        arithmetic
    };
    let results =
        arithmetic.iter().flat_map(|line| line.rsplit(['=', '≈', ' ']).next()).collect_vec();
    let is_result = |number: &&Number| {
        let read = results.iter().filter_map(|result| Number::read(&result.replace('−', "-")).ok());
        read.map(|result| (result.float() - number.float()).abs()).any(|gap| gap < 0.002)
    };
    *arrival == format!("→ {}", solver.data().show(value))
        && (is_choice || value.all_numbers().iter().all(is_result))
}

fn typed(solver: &Solver, value: &Value) -> String {
    solver.data().text(&value.map_numbers(&|number| number.rounded(4)))
}

#[test]
fn each_route_names_its_subject_and_ends_in_its_value() {
    let (mut faults, mut right_routes, mut student_routes) = (vec![], 0, 0);
    for (method, seed) in METHODS.iter().cartesian_product(0..scaled(12) as u64) {
        let dice = &mut Dice::new(seed);
        let toml = random_problem(method.name, dice);
        let Ok(truth) = problem(&toml).solver() else { continue };
        for blank in dice.shuffled(&Worksheet::every_blank(&truth).unwrap()).into_iter().take(8) {
            let Ok(outcome) = truth.ask(&blank.query) else { continue };
            let name = outcome.call().unwrap().function.name();
            let is_worked_out = matches!(outcome.value, Value::Number(_) | Value::Coordinates(_));
            if !is_worked_out || ["iterations", "best_k"].contains(&name) {
                continue;
            }
            let under = |rule| {
                Solver::new(truth.spec(), Hand::default().following(rule))
                    .ok()?
                    .ask(&blank.query)
                    .ok()
            };
            let mistaken = outcome.rules().into_iter().filter_map(under).map(|own| own.value);
            for wrong in mistaken
                .chain([outcome.value.map_numbers(&|number| number.clone() + Number::whole(17))])
            {
                let line = format!("{} = {}", blank.query, typed(&truth, &wrong));
                let judgement = marked(&toml, &[&line]).lines.remove(0).unwrap();
                if judgement.verdict != Verdict::Wrong {
                    continue;
                }
                let (routes, is_choice) = (judgement.routes(), name == "cluster_of");
                let is_named = |route: &Route| {
                    subjects(&truth, &outcome).iter().all(|own| route.lines.concat().contains(own))
                };
                let mut is_sound =
                    is_named(&routes[0]) && ends_in(&routes[0], &truth, &outcome.value, is_choice);
                right_routes += 1;
                if let ([_, theirs], [cause]) = (routes.as_slice(), judgement.causes.as_slice()) {
                    let is_its_own = is_named(theirs) || cause.rule.id == "neighboring-value";
                    is_sound &= is_its_own
                        && ends_in(
                            theirs,
                            &truth,
                            &wrong.map_numbers(&|number| number.rounded(4)),
                            is_choice,
                        );
                    student_routes += 1;
                }
                faults.extend((!is_sound).then(|| format!("{toml}\n  {line}\n  {routes:?}")));
            }
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.iter().take(14).join("\n"));
    assert!(
        right_routes > 1000 && student_routes > 300,
        "only {right_routes} and {student_routes} routes were checked"
    );
}

#[test]
fn a_list_is_explained_at_its_first_wrong_item() {
    let plane =
        "method = 'kmeans'; points = '(1,1) (2,1) (5,4) (6,5) (7,7)'; centers = ['P1', 'P3']";
    for line in ["centers(after=1) = [(1.5, 1), (6.5, 5)]", "centers(after=1)[2] = (6.5, 5)"] {
        let routes = marked(plane, &[line]).lines.remove(0).unwrap().routes();
        assert_eq!(routes[0].lines[0], "μ₂ x = (5 + 6 + 7)/3 = 18/3 = 6");
    }
}

#[test]
fn the_right_route_ends_in_the_value_that_the_verdict_names() {
    let toml = "method = 'agglomerative'; linkage = 'average'; points = '(0,0) (1,1) (0,3) (5,4)'";
    let lines = ["linkage({P1, P2}, P4) = 5.7", "distance(P3, P4) = 5.1", "height(3) = 9"];
    let slip = marked(toml, &lines).lines.remove(2).unwrap();
    assert_eq!(slip.explanation()[0], "It should be ≈5.501.");
    assert!(slip.routes()[0].lines.iter().rev().all(|line| line.ends_with("5.501")));
}

#[test]
fn a_wrong_cluster_is_answered_with_its_distances() {
    let toml = "method = 'kmeans'; points = { A = 0, B = 2, C = 9 }; centers = ['A', 'C']";
    let slip = marked(toml, &["cluster_of(B, after=1) = 2"]).lines.remove(0).unwrap();
    assert_eq!(slip.diagnosis(), ["Compare d(B, μ₁) = 2 and d(B, μ₂) = 7: the smallest wins."]);
}

const SEVEN: &str = "points = 'A(1,2) B(2,5) C(4,3) D(7,8) E(9,6) F(8,11) G(3,9)'";

#[test]
fn distances_fix_the_numbering_of_the_clusters_that_they_decide() {
    let line = "method = 'kmeans'; points = [1, 2, 6, 7, 15]; centers = [2.5, 10]";
    let distances = [
        "distance_to(6, 1, after=0) = 3.5",
        "distance_to(7, 2, after=0) = 3",
        "distance_to(7, 1, after=0) = 4.5",
    ];
    let farther = ["cluster_of(6, after=1) = 2", "cluster_of(7, after=1) = 1"];
    assert_eq!(marked(line, &[&distances[..], &farther].concat()).first_slip().unwrap().0, 3);
    let fuzzy = "method = 'fuzzy'; points = [1, 3, 6, 10]; centers = [2, 8]";
    let distances = ["distance_to(P3, 1, after=0) = 4", "distance_to(P3, 2, after=0) = 2"];
    let inverted = ["membership(P3, 1, after=1) = 0.8", "membership(P3, 2, after=1) = 0.2"];
    assert_eq!(marked(fuzzy, &[distances, inverted].concat()).first_slip().unwrap().0, 2);
}

#[test]
fn the_right_items_in_another_order_are_blamed_on_nothing_else() {
    let toml = format!("method = 'knn'; query = [5, 6]; k = 3; classes = 'x x x y y y x'; {SEVEN}");
    let slip = marked(&toml, &["neighbors() = [B, C, D]"]).lines.remove(0).unwrap();
    assert_eq!(slip.diagnosis(), ["These are the right items, but in another order."]);
}

#[test]
fn a_splinter_group_is_explained_by_the_gains_of_its_points() {
    let routes = marked(&format!("method = 'diana'; {SEVEN}"), &["splinter(1) = [F]"])
        .lines
        .remove(0)
        .unwrap()
        .routes();
    assert!(routes[0].lines.iter().any(|line| line.starts_with("gain for D")));
    assert!(routes[1].lines.contains(&"D is left where it is, though its gain is above 0.".into()));
}
