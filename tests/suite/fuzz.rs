//! Mutated input for each parser. Anything may be refused; nothing may panic, and what is read must write back.

use crate::support::*;
use cluster_tutor::data::DATA_KEYS;
use cluster_tutor::method::METHODS;
use cluster_tutor::number::Dice;
use cluster_tutor::problem::{
    ProblemSet, course, load_text, read_data, read_setting, write_problem,
};
use cluster_tutor::query::{Query, Solver};
use cluster_tutor::terminal::files::read_table;
use cluster_tutor::trace::Hand;
use cluster_tutor::tutor::{Line, lint, mark};
use itertools::Itertools;
use std::sync::Arc;

#[rustfmt::skip]
const PIECES: [&str; 44] = [
    "0", "1", "-1", "2", "99999999999999999999", "1e50", "1e-300", "0.5", "1/0", "nan", "√", "^", "(", ")", "[", "]", "{", "}", ",", ";", "=",
    "\"", "'", "\n", "\r", "\t", " ", "−", "é", "東", "\u{301}", "\u{0}", "\u{1b}", "A", "P1", "[]", "{}", ", after=0", ", k=1", ", k=99",
    ", metric=cosine", ", method=diana", ", scale=zscore", ", centers=[1, 1]",
];

fn mutated(text: &str, dice: &mut Dice) -> String {
    let mut letters = text.chars().collect_vec();
    for _ in 0..=dice.below(3) {
        // Most of the structure is at the digits and brackets.
        let spots = letters
            .iter()
            .positions(|letter| !letter.is_alphabetic() && *letter != ' ')
            .chain([0])
            .collect_vec();
        let start =
            if dice.below(4) == 0 { dice.below(letters.len() + 1) } else { dice.one_of(&spots) };
        let end = (start + dice.one_of(&[0, 0, 1, 1, 1, 2, 9])).min(letters.len());
        let new = if dice.below(2) == 0 {
            dice.one_of(&PIECES).into()
        } else {
            dice.below(10).to_string()
        };
        letters.splice(start..end, new.chars().take(dice.below(4) * 20));
    }
    letters.into_iter().collect()
}

/// Runs `read` on mutants, and requires that some are read and some refused.
fn fuzz(cases: usize, case: impl Fn(&mut Dice) -> (String, Box<dyn FnOnce(&str) -> bool>)) {
    let (mut read, mut failures) = (0, vec![]);
    for seed in 0..scaled(cases) as u64 {
        let dice = &mut Dice::new(seed);
        let (text, run) = case(dice);
        let text = mutated(&text, dice);
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(&text))) {
            Ok(was_read) => read += usize::from(was_read),
            Err(_) => failures
                .push(format!("seed {seed}: {:?}", cluster_tutor::words::clipped(&text, 700))),
        }
    }
    assert!(failures.is_empty(), "{}", failures.iter().take(9).join("\n"));
    assert!((1..scaled(cases)).contains(&read));
}

fn any_problem(dice: &mut Dice) -> Arc<cluster_tutor::problem::Problem> {
    dice.one_of(&course().unwrap().iter().flat_map(|set| &set.problems).collect_vec()).clone()
}

#[test]
fn queries() {
    fuzz(4_000, |dice| {
        let problem = any_problem(dice);
        let own = problem
            .questions
            .iter()
            .flat_map(|question| question.queries())
            .map(|query| query.text.to_string());
        let queries = own
            .chain(dice.one_of(METHODS).all_functions().map(|function| function.example.into()))
            .collect_vec();
        let typed = mutated(dice.one_of(&["3", "(1, 2)", "{P1, P2} {P3}", "[1, 2]", "P1"]), dice);
        let run = move |text: &str| {
            let Ok(query) = Query::parse(text) else { return false };
            let Ok(outcome) = Solver::of(&problem.spec).unwrap().evaluate(&query) else {
                return false;
            };
            if let Ok((story, step)) = outcome.working() {
                story.scene(step);
            }
            let marking = mark(
                &problem.spec,
                &Hand::default(),
                &[Line::new(&query, &typed), Line::new(&query, "1")],
            )
            .unwrap();
            marking.lines.iter().flatten().for_each(|line| drop(line.routes()));
            true
        };
        (queries[dice.below(queries.len())].clone(), Box::new(run))
    });
}

#[test]
fn problem_files() {
    fuzz(2_000, |dice| {
        let mut problem = (*any_problem(dice)).clone();
        problem.questions.truncate(dice.below(2));
        (problem.text, problem.source) = Default::default();
        let run = |text: &str| {
            let Ok(set) = load_text("case.toml", text, None)
                .inspect_err(|fault| drop(fault.located()))
                .map(Arc::<ProblemSet>::new)
            else {
                return false;
            };
            lint(std::slice::from_ref(&set), &[]);
            for problem in &set.problems {
                load_text("again.toml", &write_problem(problem), None).unwrap();
                if let Ok(story) = problem.solver().and_then(|solver| solver.trace.story()) {
                    (0..story.timeline.steps().min(150)).for_each(|step| drop(story.scene(step)));
                }
            }
            true
        };
        (write_problem(&problem), Box::new(run))
    });
}

const TYPED: [&str; 7] = [
    "2 3 4 10",
    "A(2,10), B(2,5)",
    "  A B C\nA 0 2 6\nB 2 0 5\nC 6 5 0",
    "2\n6 5",
    "A B 35\nA C 95",
    "{a, b} {b}",
    "name;x;y\nA;1,5;2\nB;3;4\nC;5;6",
];

#[test]
fn typed_data() {
    fuzz(20_000, |dice| {
        let (key, problem) = (dice.one_of(&DATA_KEYS).0, any_problem(dice));
        let run = move |text: &str| {
            for setting in problem.spec.method.all_settings() {
                let _ = read_setting(&problem.spec, setting, text);
            }
            read_data(key, text, None)
                .inspect_err(|fault| {
                    assert!(fault.span.clone().is_none_or(|span| text.get(span).is_some()))
                })
                .is_ok()
        };
        (dice.one_of(&TYPED).into(), Box::new(run))
    });
}

#[test]
fn tables() {
    fuzz(3_000, |dice| {
        let wants_records = dice.below(4) == 0;
        let run = move |text: &str| {
            let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
            std::fs::write(&file, text).unwrap();
            read_table(file.path(), &[], wants_records).is_ok()
        };
        (
            dice.one_of(&[
                TYPED[2],
                TYPED[6],
                "Title\n\nid,x,class\n1,0.5,a\n2,\"1,200\",a\n3,7,b\n",
            ])
            .into(),
            Box::new(run),
        )
    });
}
