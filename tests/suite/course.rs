//! The built-in course, the generator, practice and the mock exam.

use crate::support::*;
use cluster_tutor::method::{Level, METHODS, all_recipes};
use cluster_tutor::number::{Dice, Number};
use cluster_tutor::problem::{Basis, Kind, course, load_text, write_problem, write_set};
use cluster_tutor::tutor::*;
use itertools::Itertools;
use std::sync::Arc;

#[test]
fn the_course_is_sound_and_complete() {
    let sets = course().unwrap();
    assert_eq!(lint(sets, &[]).iter().map(|fault| fault.located()).collect_vec(), [""; 0]);
    let items = sets.iter().flat_map(|set| Item::all(set)).collect_vec();
    assert!(
        items.len() >= 150
            && items.iter().filter(|item| item.question().is_computed()).count() >= 100
    );
    assert!(
        sets.iter()
            .flat_map(|set| &set.problems)
            .map(|problem| &problem.id)
            .chain(sets.iter().map(|set| &set.id))
            .all_unique()
    );
    assert!(sets.iter().all(|set| !set.links().is_empty()));
    for item in &items {
        let question = item.question();
        assert!(
            question.id.parse::<usize>().is_err(),
            "{:?} needs an id that outlives reordering",
            item.ids()
        );
        assert!(
            question.skill.is_empty()
                || all_recipes().any(|(_, recipe)| recipe.skill == question.skill)
        );
        assert!(
            question
                .options
                .iter()
                .all(|option| !matches!(option.basis, Basis::Theory(_)) || !option.why.is_empty())
        );
    }
    for method in METHODS.iter().filter(|method| method.name != "voronoi") {
        let problems = items
            .iter()
            .filter(|item| item.problem.spec.method.name == method.name)
            .unique_by(|item| &item.problem.id);
        assert!(problems.count() >= 3, "{}", method.name);
    }
}

#[test]
fn past_gate_questions_have_their_official_keys() {
    for (id, key) in [("gate-2024-q19", "D"), ("gate-2024-q42", "A"), ("gate-2024-q63", "5")] {
        let (_, problem) = find_problem(course().unwrap(), id).unwrap();
        assert_eq!(Posed::new(problem, 0).unwrap().key.text(), key);
    }
}

#[test]
fn ten_thousand_generated_problems_are_sound_and_give_nothing_away() {
    let set = generate_set(&all_recipes().collect_vec(), None, 10_000, 1).unwrap();
    let set = Arc::new(load_text("generated.toml", &write_set(&set), None).unwrap());
    assert_eq!(
        lint(std::slice::from_ref(&set), &[]).iter().map(|fault| fault.located()).collect_vec(),
        [""; 0]
    );
    let (mut positions, mut ranks) = (vec![], vec![]);
    for posed in set
        .problems
        .iter()
        .map(|problem| Posed::new(problem, 0).unwrap())
        .filter(|posed| posed.values.len() == 4)
    {
        let Response::Options(right) = &posed.key else { panic!("an MCQ has a numeric key") };
        positions.push(right[0]);
        let numbers: Option<Vec<Number>> =
            posed.values.iter().map(|value| value.as_ref()?.number().ok()).collect();
        ranks.extend(
            numbers.map(|numbers| {
                numbers.iter().filter(|number| **number < numbers[right[0]]).count()
            }),
        );
    }
    for places in [positions, ranks] {
        let shares = places
            .iter()
            .counts()
            .into_values()
            .map(|count| count as f64 / places.len() as f64)
            .collect_vec();
        assert!(
            shares.len() == 4 && shares.iter().all(|share| (0.21..0.29).contains(share)),
            "{shares:?}"
        );
    }
}

#[test]
fn a_seed_keeps_its_problem() {
    let problems = all_recipes().step_by(9).map(|(method, recipe)| {
        write_problem(&generate(method, recipe, Level::Medium, 42).unwrap())
    });
    insta::assert_snapshot!(problems.format("\n").to_string());
}

#[test]
fn practice_asks_what_is_due_then_what_is_missed_then_what_is_new() {
    let (skills, now) = (skills(course().unwrap()), 1000 * DAY);
    let known = Memory::default().after(true, now);
    let mut history = History::default();
    history.memories.extend(
        [("single-linkage", known), ("diana-split", Memory::default().after(true, now - 30 * DAY))]
            .map(|(id, memory)| (id.into(), memory)),
    );
    history.mistakes.insert("single-linkage".into(), 3);
    let mut plan = Plan::default();
    for _ in 0..3 {
        let (item, _) =
            next_question(&skills, &history, &plan, now, &mut Dice::new(1)).unwrap().unwrap();
        plan.asked.push(item.skill().into());
    }
    assert_eq!(plan.asked, ["diana-split", "single-linkage", &skills[0].id]);
}

#[test]
fn no_review_falls_after_the_exam() {
    let mut memory = Memory::default().after(true, 0);
    for _ in 0..4 {
        memory = memory.after(true, memory.due);
    }
    for days in [1, 2, 30] {
        let exam = memory.reviewed + days * DAY;
        assert!(
            memory.due > exam
                && (memory.reviewed + 1..exam).contains(&memory.due_before(Some(exam)))
        );
    }
}

#[test]
fn a_whole_paper_has_gates_shape_and_marks() {
    for seed in 0..scaled(3) as u64 {
        let mut exam =
            Exam::new(&skills(course().unwrap()), 65, false, &mut Dice::new(seed)).unwrap();
        assert_eq!((exam.slots.len(), exam.marks(), exam.seconds_left()), (65, 100, 180 * 60));
        let questions =
            (0..65).map(|position| exam.item(position).question().clone()).collect_vec();
        assert!(questions.is_sorted_by_key(|question| (question.marks, question.kind)));
        assert!(
            questions.iter().all(|question| !question.is_beyond_syllabus)
                && questions.iter().map(|question| question.kind).sorted().dedup().count() == 3
        );
        let mut thirds = 0;
        for (position, question) in questions.iter().enumerate() {
            let (key, marks) =
                (Posed::new(&exam.item(position).problem, 0).unwrap().key, question.marks as i64);
            let (response, gain) = match (position % 3, &key) {
                (0, _) => (String::new(), 0),
                (1, Response::Number(number)) => (number.fixed(question.decimals), 3 * marks),
                (1, _) => (key.text(), 3 * marks),
                (_, Response::Number(_)) => ("-987".into(), 0),
                _ => (
                    if key.text() == "A" { "B" } else { "A" }.into(),
                    if question.kind == Kind::Mcq { -marks } else { 0 },
                ),
            };
            (exam.slots[position].response, exam.slots[position].is_marked, thirds) =
                (response, position % 2 == 0, thirds + gain);
        }
        assert_eq!(exam.report().unwrap().score(), Marks(thirds));
    }
}
