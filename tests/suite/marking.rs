//! Verdicts, and the promises of marking for every method.

use crate::support::*;
use cluster_tutor::data::Value;
use cluster_tutor::method::{METHODS, Pages};
use cluster_tutor::number::{Dice, Number};
use cluster_tutor::query::Solver;
use cluster_tutor::trace::{END, Grid, Hand};
use cluster_tutor::tutor::{Posed, Verdict, Worksheet};
use itertools::Itertools;

const THIRDS: &str = "method = 'kmeans'; points = [1, 2, 6, 7, 15]; centers = [1.5, 7.5]";
const TIED: &str = "method = 'kmeans'; points = [1, 2, 6, 7, 15]; centers = [2.5, 10]";
const EIGHT: &str = "method = 'kmeans'; points = 'A1(2,10) A2(2,5) A3(8,4) B1(5,8) B2(7,5) B3(6,4) C1(1,2) C2(4,9)'; centers = ['A1', 'B1', 'C1']";

fn verdicts(toml: &str, lines: &[&str]) -> String {
    marked(toml, lines).lines.into_iter().map(|line| line.unwrap().verdict.name()).join(" ")
}

#[test]
fn each_verdict() {
    let cases: [(&str, &[&str], &str); 12] = [
        (
            THIRDS,
            &["center(2, after=1) = 9.3", "distance_to(15, 2, after=1) = 5.70"],
            "right rounding",
        ),
        (THIRDS, &["center(2, after=1) = 9"], "wrong"),
        (THIRDS, &["center(2, after=1) = 28/3 = 9.33"], "right"),
        (TIED, &["centers() = [3, 11]", "clusters(after=2) = {1,2,6} {7,15}"], "right tie"),
        (TIED, &["clusters(after=2) = {1,2,6,7} {15}", "centers() = [3, 11]"], "right wrong"),
        (
            TIED,
            &[
                "center(2, after=1) = 12",
                "distance_to(15, 2, after=1) = 3",
                "distance_to(7, 2, after=1) = 6",
            ],
            "wrong carried wrong",
        ),
        (TIED, &["center(1, after=1) = 11"], "wrong"),
        (
            TIED,
            &[
                "cluster_of(1, after=1) = 2",
                "cluster_of(15, after=1) = 1",
                "center(1, after=1) = 11",
            ],
            "right right right",
        ),
        (
            EIGHT,
            &[
                "distance_to(A2, 1, after=0) = 25",
                "distance_to(A2, 2, after=0) = 18",
                "distance_to(A2, 3, after=0) = 10",
            ],
            "right right right",
        ),
        (
            EIGHT,
            &[
                "distance_to(A2, 1, after=0) = 5",
                "distance_to(A2, 2, after=0) = 18",
                "distance_to(A2, 3, after=0) = 3.16",
            ],
            "right wrong right",
        ),
        (EIGHT, &["clusters(after=1) = {A2, C1} {A1} {C2, B1, B2, B3, A3}"], "right"),
        (
            "method = 'agglomerative'; linkage = 'complete'; points = [0, 1, 2, 3.5]",
            &["height(2) = 2", "merge(1) = 1 2"],
            "right tie",
        ),
    ];
    for (toml, lines, expected) in cases {
        assert_eq!(verdicts(toml, lines), expected, "{lines:?}");
    }
}

#[test]
fn verdicts_on_partial_working() {
    let even = "method = 'kmeans'; points = [0, 20, 40]; centers = [0, 40]";
    let plain = "method = 'kmeans'; points = [1, 3, 8, 11, 20]; centers = [2, 9]";
    let medoids = "method = 'kmedoids'; points = [0, 1, 4, 6, 11]; medoids = [4, 11]";
    let gmm = "method = 'gmm'; points = [0, 2, 5]; centers = [0, 4]";
    let knn = "method = 'knn'; points = [[1, 0], [0, 2], [4, 0], [0, 7]]; classes = 'a b b a'; query = [0, 0]; k = 3";
    let cases: &[(&str, &[&str], &str)] = &[
        (even, &["center(1, after=1) = 10", "center(2, after=1) = 30"], "right wrong"),
        (even, &["center(1, after=1) = 30", "center(2, after=1) = 0"], "tie right"),
        (plain, &["center(1, after=1) = 13", "center(2, after=1) = 2.5"], "right wrong"),
        (
            plain,
            &["clusters(after=1) = {{8,11,20},{1,3}}", "center(1, after=1) = 13"],
            "right right",
        ),
        (
            plain,
            &["clusters(after=1) = [{1,3},{8,11,20}]", "center(1, after=1) = 13"],
            "right wrong",
        ),
        (
            medoids,
            &["swap_cost(4, 1) = 8", "medoids(after=1) = {1, 11}", "cost(after=1) = 8"],
            "wrong carried carried",
        ),
        (medoids, &["swap_cost(4, 1) = 7", "medoids() = {1, 11}"], "wrong carried"),
        (knn, &["distance(P2, (0, 0)) = 10", "neighbors() = [P1, P3, P4]"], "wrong carried"),
        (
            gmm,
            &["distance_to(2, 1, after=0) = 3", "membership(2, 1, after=1) = 0.076"],
            "wrong carried",
        ),
        (
            gmm,
            &["membership(2, 1, after=1) = 0.25", "weights(after=1) = [0.42, 0.58]"],
            "wrong carried",
        ),
        (
            "method = 'fuzzy'; points = [1, 2, 6]; centers = [0, 5]",
            &["distance_to(1, 1, after=0) = 3", "membership(1, 1, after=1) = 0.64"],
            "wrong carried",
        ),
        (
            "method = 'silhouette'; points = [0, 1, 5, 6, 20, 22]; k = 4",
            &["silhouette(k=3) = 0.822", "sse(k=3) = 3"],
            "right right",
        ),
        (
            "strings = ['10110', '01010']; metric = 'hamming'",
            &["distance(10110, 01010) = 3"],
            "right",
        ),
    ];
    let failed = cases
        .iter()
        .map(|(toml, lines, expected)| (lines, verdicts(toml, lines), expected))
        .filter(|(_, found, expected)| found != **expected);
    assert_eq!(failed.map(|failure| format!("{failure:?}")).collect_vec(), [""; 0]);
}

#[test]
fn a_right_value_may_be_written_in_many_ways() {
    let matrix = "method = 'agglomerative'; linkage = 'average'; distances = [[9], [3, 7], [6, 5, 9], [11, 10, 2, 8]]";
    let lettered = format!("{matrix}; labels = ['A', 'B', 'C', 'D', 'E']");
    let cases: [(&str, &str, &[&str]); 13] = [
        (
            THIRDS,
            "clusters(after=1)",
            &[
                "C1={1,2}, C2={6,7,15}",
                "Cluster 1: 1, 2; Cluster 2: 6, 7, 15",
                "(1,2) (6,7,15)",
                "1 2 | 6 7 15",
            ],
        ),
        (THIRDS, "centers(after=1)", &["μ1=1.5, μ2=9.33", "m1 = 3/2 and m2 = 28/3", "(1.5, 9.33)"]),
        (THIRDS, "center(2, after=1)", &["9 1/3", "9⅓", "9.33...", "≈9.33"]),
        (EIGHT, "distance(A1, B1)", &["root 13", "root(13)", "sqrt13", "√13"]),
        (EIGHT, "cluster_of(A1, after=1)", &["C1", "μ₁", "K1", "I", "cluster 1"]),
        (matrix, "merge(1)", &["(3,5)", "35", "3-5", "P3P5", "P3 and P5"]),
        (matrix, "clusters(k=2)", &["(135),(24)", "{1,3,5} {2,4}"]),
        (&lettered, "merge(3)", &["ACE", "{A,C,E}", "A, CE", "A+CE", "(A,(C,E))"]),
        (&lettered, "merge(4)", &["((A,(C,E)),(B,D))", "(A,(C,E)),(B,D)"]),
        (&lettered, "tree()", &["((A(CE))(BD))"]),
        (&lettered, "clusters(k=1)", &["{{A,B,C,D,E}}", "ABCDE"]),
        ("method = 'diana'; points = [0, 1, 3, 8, 10]", "split(1)", &["{8, 10}", "0 1 3 / 8 10"]),
        (
            "method = 'kmedoids'; points = { A = 0, B = 1, C = 9 }; medoids = ['A', 'C']",
            "cluster_of(B, after=0)",
            &["A"],
        ),
    ];
    let all = cases.iter().flat_map(|(toml, query, ways)| {
        ways.iter().map(move |way| (toml, format!("{query} = {way}")))
    });
    let refused = all.filter(|(toml, line)| {
        !marked(toml, &[line]).lines[0].as_ref().is_ok_and(|line| line.verdict == Verdict::Right)
    });
    assert_eq!(refused.map(|(_, line)| line).collect_vec(), [""; 0]);
    assert_eq!(verdicts(&lettered, &["merge(3) = ABD", "linkage(CE, A) = 7"]), "wrong right");
    assert!(marked(THIRDS, &["clusters() = {1, 2} {6, 7, 16}"]).lines[0].is_err());
}

#[test]
fn a_tie_branch_too_far_out_to_walk_to_is_still_found() {
    let even = format!("method = 'agglomerative'; points = {:?}", (1..=16).collect_vec());
    for line in [
        "clusters(k=2) = {1} {2,3,4,5,6,7,8,9,10,11,12,13,14,15,16}",
        "clusters(k=3) = {1,2} {3,4,5,6,7} {8,9,10,11,12,13,14,15,16}",
    ] {
        assert_eq!(verdicts(&even, &[line]), "tie");
    }
    let wrong = marked(&even, &["clusters(k=2) = {2} {1,3,4,5,6,7,8,9,10,11,12,13,14,15,16}"])
        .lines
        .remove(0)
        .unwrap();
    assert!(wrong.verdict == Verdict::Wrong && !wrong.all_ties);
}

#[test]
fn early_rounding_is_held_against_the_exams_range() {
    let remarks =
        marked(THIRDS, &["center(2, after=1) = 9.3", "distance_to(15, 2, after=1) = 5.70"]).remarks;
    assert_eq!(
        remarks,
        [
            "An exam that asks for two decimals accepts 5.66 to 5.67, so your 5.7 would lose the marks."
        ]
    );
}

#[test]
fn a_nat_is_marked_by_its_range_and_explained_by_its_verdict() {
    let posed = Posed::new(
        &problem(&format!(
            "{THIRDS}; [[question]]; type = 'nat'; text = '?'; answer = 'center(2, after=1)'"
        )),
        0,
    )
    .unwrap();
    let grade = |typed: &str| posed.grade(&posed.read(typed).unwrap());
    assert_eq!(
        ["9.33", "9.34", "28/3", "9.333", "9.32", "9.35"].map(|typed| grade(typed).is_right),
        [true, true, true, true, false, false]
    );
    assert_eq!(
        grade("9.3").remarks,
        ["That is the right value, but the question asks for 2 decimal places."]
    );
    assert_eq!(grade("14").mistake.unwrap().id, "divide-by-k");
    assert!(posed.read("9,33").is_err() && posed.read("center(2, after=1)").is_err());
}

#[test]
fn an_answer_that_several_mistakes_give_records_none_and_says_how_to_tell() {
    let question = "[[question]]; type = 'nat'; text = '?'; answer = 'center(1)'";
    let posed = Posed::new(
        &problem(&format!(
            "method = 'kmeans'; points = [0, 7, 14, 21, 25]; centers = [0, 7]; {question}"
        )),
        0,
    )
    .unwrap();
    let grade = posed.grade(&posed.read("0").unwrap());
    assert!(grade.mistake.is_none());
    assert!(grade.remarks[0].starts_with("There is more than one way"), "{:?}", grade.remarks);
    assert!(
        grade.remarks[1].starts_with("To tell which, look in your working at Iteration"),
        "{:?}",
        grade.remarks
    );
}

#[test]
fn a_question_that_names_one_swap_is_marked_on_that_swap() {
    let pam = "method = 'kmedoids'; points = [0, 1, 4, 5, 9]; medoids = [0, 1]";
    let lines = ["swap_cost(1, 9) = 9", "medoids() = {0, 9}", "cost() = 9"];
    assert_eq!(verdicts(&format!("{pam}; swap = [1, 9]"), &lines), "right right right");
    assert_eq!(verdicts(pam, &lines), "right wrong carried");
    assert!(problem(&format!("{pam}; swap = [4, 9]")).solver().is_err());
}

#[test]
fn a_question_accepts_another_tie_unless_it_states_its_rule() {
    for (rule, is_accepted) in [("", true), ("ties = 'first'", false)] {
        let posed = Posed::new(
            &problem(&format!(
                "{TIED}; {rule}; [[question]]; type = 'nat'; text = '?'; answer = 'center(2)'"
            )),
            0,
        )
        .unwrap();
        assert_eq!(posed.grade(&posed.read("11").unwrap()).is_right, is_accepted);
        assert_eq!(posed.statement().unwrap().working.is_empty(), is_accepted);
    }
}

#[test]
fn narrowing_leads_from_a_final_answer_to_the_slip() {
    let spec = &problem(EIGHT).spec;
    let truth = Solver::of(spec).unwrap();
    let moves = ["A1", "A3", "B2", "C1"].into_iter().cartesian_product(1..=3);
    let moves = moves
        .map(|(point, cluster)| (format!("cluster_of({point}, after=2)"), Value::from(cluster)));
    let (mut found, mut asked) = (0, 0);
    for (slip, typed) in moves.chain([("center(2, after=2)".into(), value(&truth, "(9, 1)"))]) {
        let student =
            Solver::new(spec, Hand::default().entering(truth.ask(&slip).unwrap().entries(&typed)))
                .unwrap();
        let differs = |query: &&str| text(&student, query) != text(&truth, query);
        let Some(last) = ["centers(after=3)", "sse(after=2)"].into_iter().find(differs) else {
            continue;
        };
        found += 1;
        let mut sheet = Worksheet::new(problem(&format!(
            "{EIGHT}; working = ['{last} = {}']",
            text(&student, last)
        )))
        .unwrap();

        while let Some(blank) = sheet.narrow(&[]).unwrap() {
            sheet.set(blank.page, &blank.query, &text(&student, &blank.query)).unwrap();
            asked += 1;
        }
        assert_eq!(sheet.first_slip().unwrap().query, slip);
    }
    assert!(found >= 3 && asked <= 5 * found, "{asked} questions for {found} slips");
}

#[test]
fn a_worksheet_holds_back_rows_that_would_name_the_merge() {
    let mut sheet =
        Worksheet::new(problem("method = 'agglomerative'; distances = [[2], [6, 5], [10, 9, 4]]"))
            .unwrap();
    assert!(sheet.blanks().iter().all(|blank| !blank.query.starts_with("linkage")));
    sheet.set(0, "merge(1)", "P3 P4").unwrap();
    assert!(sheet.blanks().iter().any(|blank| blank.query.starts_with("linkage({P3, P4}")));
}

/// A small problem full of ties.
pub fn random_problem(method: &str, dice: &mut Dice) -> String {
    let (count, dimensions) = (dice.between(4, 6), dice.between(1, 2));
    let mut rows = |count: i64| {
        (0..count).map(|_| (0..dimensions).map(|_| dice.between(0, 7)).collect_vec()).collect_vec()
    };
    let (points, centers) = (rows(count), rows(2));
    let metric = format!("metric = '{}'", dice.one_of(&["euclidean", "manhattan"]));
    let settings = match method {
        "kmeans" => format!(
            "{metric}; centers = {centers:?}; update = '{}'",
            dice.one_of(&["mean", "mean", "median", "online"])
        ),
        "agglomerative" => format!(
            "linkage = '{}'",
            dice.one_of(&[
                "single", "complete", "average", "weighted", "centroid", "median", "ward"
            ])
        ),
        "kmedoids" => format!(
            "{metric}; {}; variant = '{}'",
            dice.one_of(&["k = 2", "medoids = ['P1', 'P2']"]),
            dice.one_of(&["pam", "within", "alternate"])
        ),
        "knn" => format!(
            "k = 3; query = {:?}; classes = {:?}",
            centers[0],
            (0..count).map(|_| dice.one_of(&["a", "b"])).collect_vec()
        ),
        "fuzzy" | "gmm" => format!(
            "centers = {centers:?}; max_iterations = 2{}",
            if method == "gmm" { "; variances = [6, 9]" } else { "" }
        ),
        "voronoi" => format!("centers = {centers:?}"),
        "none" => format!(
            "{metric}; clusters = [['P1', 'P2'], {:?}]",
            (3..=count).map(|point| format!("P{point}")).collect_vec()
        ),
        "dendrogram" => {
            return format!("merges = [['A', 'B', {count}], ['C', 'D', 5], ['A', 'C', 9]]");
        }
        "diana" => metric,
        _ => "k = 3".into(),
    };
    format!("method = '{method}'; points = {points:?}; {settings}")
}

/// The same problem with each tie settled at random.
fn on_a_random_branch(mut solver: Solver, dice: &mut Dice) -> Solver {
    for position in 0.. {
        let Some(tie) = solver.trace.story().ok().and(solver.trace.ties().get(position)) else {
            break;
        };
        solver =
            solver.branch([(tie.address, dice.one_of(&tie.options.iter().collect_vec()).clone())]);
    }
    solver
}

/// Every cell of the worksheet, as a student with this run would fill it in.
fn page_of(student: &Solver, write: impl Fn(&Number) -> Number) -> Vec<String> {
    let timeline = student.trace.story().unwrap().timeline;
    let last = (0..timeline.steps())
        .map(|step| timeline.place(step).round)
        .filter(|round| *round != END)
        .max()
        .unwrap_or(0);
    let rounds = if let Pages::Fixed(rounds) = student.trace.pages().unwrap() {
        rounds
    } else {
        last.min(4)
    };
    let grids = (0..=rounds)
        .chain([END])
        .flat_map(|round| student.trace.sheet(round).unwrap().1)
        .collect_vec();
    let written = |value: Value| {
        let text = |number: &Number| {
            if write(number) == *number && number.is_exact() {
                number.text()
            } else {
                write(number).fixed(if write(number) == number.rounded(2) { 2 } else { 9 })
            }
        };
        fn spelled(value: &Value, student: &Solver, text: &dyn Fn(&Number) -> String) -> String {
            match value {
                Value::Number(number) => text(number),
                Value::List(_) | Value::Coordinates(_) if !value.all_numbers().is_empty() => {
                    format!(
                        "[{}]",
                        value
                            .items()
                            .unwrap()
                            .iter()
                            .map(|item| spelled(item, student, text))
                            .join(", ")
                    )
                }
                _ => student.data().text(value),
            }
        }
        spelled(&value, student, &text)
    };
    let line =
        |query: &String| Some(format!("{query} = {}", written(student.ask(query).ok()?.value)));
    grids.iter().flat_map(Grid::queries).unique().filter_map(line).collect()
}

fn for_random_problems(cases: usize, check: impl Fn(&str, Solver, &mut Dice) -> Option<String>) {
    let mut failures = vec![];
    for method in METHODS {
        let mut checked = 0;
        for seed in 0..scaled(cases) as u64 {
            let dice = &mut Dice::new(seed);
            let toml = random_problem(method.name, dice);
            if let Ok(solver) = problem(&toml).solver() {
                checked += 1;
                failures.extend(
                    check(&toml, on_a_random_branch(solver, dice), dice)
                        .map(|failure| format!("{toml}\n    {failure}")),
                );
            }
        }
        assert!(checked > cases / 2, "{} has too few problems", method.name);
    }
    let shown = failures.iter().unique_by(|failure| failure[..18].to_string()).join("\n");
    assert!(failures.is_empty(), "{} failures, such as:\n{shown}", failures.len());
}

#[test]
fn any_part_of_right_working_on_any_branch_is_true() {
    for_random_problems(25, |toml, branch, dice| {
        let mut lines = dice.shuffled(&page_of(&branch, |number| number.rounded(9)));
        lines.truncate(1 + dice.below(lines.len()));
        let marking = marked(toml, &lines);
        let untrue = lines
            .iter()
            .zip(&marking.lines)
            .filter(|(_, line)| !line.as_ref().is_ok_and(|line| line.verdict <= Verdict::Rounding));
        Some(untrue.map(|(line, _)| line).collect_vec())
            .filter(|untrue| !untrue.is_empty())
            .map(|untrue| format!("{untrue:?} among {lines:?}"))
    });
}
