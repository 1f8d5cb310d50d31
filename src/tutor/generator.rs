//! New problems: drafts from a method's recipe, kept only when the engine finds them sound.

use super::distractors::{Pool, options};
use super::posed::accepted_range;
use crate::data::{DATA_KEYS, Data, Value};
use crate::fault::{Result, refuse};
use crate::method::{Draft, Level, Maker, Method, Recipe, Spec, all_recipes};
use crate::number::{Dice, Scalar};
use crate::problem::{Basis, Choice, Kind, Problem, ProblemSet, Question, write_problem};
use crate::query::{Query, Solver};
use crate::trace::Hand;
use crate::words::letter;
use rayon::prelude::*;
use std::sync::Arc;

const ATTEMPTS: usize = 5_000;
const COUNT_LIMIT: usize = 100_000;

/// The same seed gives the same problem on every platform.
pub fn generate(
    method: &'static Method,
    recipe: &Recipe,
    level: Level,
    seed: u64,
) -> Result<Problem> {
    let mut maker = Maker { dice: Dice::new(seed), level };
    // Drawn before the numbers, so that rejecting a draft cannot bias them.
    let shape = Shape { prefers_options: maker.dice.below(5) < 2, rank: maker.dice.below(4) };
    for attempt in 0..ATTEMPTS {
        let draft = (recipe.make)(&mut maker);
        // Some answers, such as a count of 1, cannot have every rank.
        let shape = Shape { prefers_options: shape.prefers_options && attempt < 200, ..shape };
        let Ok(spec) = spec(method, &draft) else { continue };
        if let Ok(Some(question)) = question(&spec, &draft, shape, &mut maker.dice) {
            let question = Question {
                id: "1".into(),
                hint: recipe.hint.into(),
                skill: recipe.skill.into(),
                marks: if level == Level::Easy { 1 } else { 2 },
                is_beyond_syllabus: !recipe.on_syllabus || !method.on_syllabus,
                ..question
            };
            let mut problem = Problem::new(
                &format!("{}-{}-{seed}", recipe.skill, level.name()),
                recipe.title,
                spec,
            );
            problem.questions.push(question);
            return Ok(problem);
        }
    }
    refuse!("no sound problem on `{}` came from the seed {seed}", recipe.skill; "try another seed")
}

/// Takes the recipes in turn, and the levels too unless one is given.
pub fn generate_set(
    recipes: &[(&'static Method, &Recipe)],
    level: Option<Level>,
    count: usize,
    seed: u64,
) -> Result<ProblemSet> {
    if !(1..=COUNT_LIMIT).contains(&count) {
        refuse!("{count} problems is out of range"; "ask for 1 to {COUNT_LIMIT}");
    }
    let mut dice = Dice::new(seed);
    let order = dice.shuffled(recipes);
    let first = dice.below(1_000_000_000) as u64;
    let problem = |index: usize| {
        let (method, recipe) = order[index % order.len()];
        let level = level.unwrap_or(Level::ALL[(index % order.len() + index / order.len()) % 3]);
        generate(method, recipe, level, first + index as u64).map(Arc::new)
    };
    let problems = (0..count).into_par_iter().map(problem).collect::<Result<_>>()?;
    Ok(ProblemSet {
        id: format!("generated-{seed}"),
        title: format!("Problems from seed {seed}"),
        problems,
        ..ProblemSet::default()
    })
}

/// Another version of a set: new numbers for its generated problems, and a new order for the rest and their options.
pub fn variant(set: &ProblemSet, seed: u64) -> Result<ProblemSet> {
    let mut dice = Dice::new(seed);
    let mut problems = vec![];
    for problem in dice.shuffled(&set.problems) {
        let mut origins = itertools::iproduct!(all_recipes(), Level::ALL);
        let origin = origins.find_map(|((method, recipe), level)| {
            let own: u64 = problem
                .id
                .strip_prefix(&format!("{}-{}-", recipe.skill, level.name()))?
                .parse()
                .ok()?;
            // A problem that the teacher has edited is theirs, and stays.
            generate(method, recipe, level, own)
                .ok()
                .filter(|fresh| write_problem(fresh) == write_problem(&problem))?;
            Some(generate(method, recipe, level, own ^ (dice.below(1 << 30) as u64)))
        });
        let mut problem = origin.transpose()?.unwrap_or_else(|| (*problem).clone());
        for question in problem
            .questions
            .iter_mut()
            .filter(|question| !names_its_options(question, &problem.spec.data))
        {
            (question.options, question.key) = (dice.shuffled(&question.options), None);
        }
        problems.push(Arc::new(problem));
    }
    Ok(ProblemSet { problems, ..set.clone() })
}

/// Whether any of its words may refer to an option by its place.
fn names_its_options(question: &Question, data: &Data) -> bool {
    let texts = question
        .options
        .iter()
        .flat_map(|option| [&option.text, &option.why])
        .chain([&question.explanation, &question.hint]);
    let is_letter = |word: &str| {
        (1..question.options.len()).any(|option| word == letter(option).to_string())
            && data.by_label(word).is_none()
    };
    let mut words = texts.flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric()));
    words.any(|word| {
        is_letter(word)
            || ["above", "both", "neither", "these", "option"]
                .contains(&word.to_lowercase().as_str())
    })
}

#[derive(Clone, Copy)]
struct Shape {
    prefers_options: bool,
    /// How many numeric options lie below the right one.
    rank: usize,
}

fn spec(method: &'static Method, draft: &Draft) -> Result<Spec> {
    let given = |key: &str| draft.keys.iter().find(|(own, _)| *own == key).map(|(_, value)| value);
    let labels = given("labels").map(|labels| labels.each(Value::word)).transpose()?;
    let data =
        DATA_KEYS.iter().find_map(|(key, _)| Some(Data::build(key, given(key)?, labels.clone())));
    let is_setting = |key: &str| key != "labels" && DATA_KEYS.iter().all(|(own, _)| *own != key);
    let settings = draft.keys.iter().filter(|(key, _)| is_setting(key));
    let mut spec = Spec::new(Arc::new(data.transpose()?.unwrap_or_default())).with_method(method);
    for (key, value) in settings {
        match *key {
            "method" => spec = spec.with_method(Method::named(&value.word()?)?),
            _ => spec.set(key, value.clone())?,
        }
    }
    Ok(spec)
}

/// `None` if the draft is not worth asking.
fn question(spec: &Spec, draft: &Draft, shape: Shape, dice: &mut Dice) -> Result<Option<Question>> {
    let (solver, query) = (Solver::of(spec)?, Query::parse(&draft.answer)?);
    for demand in &draft.demands {
        if !solver.ask(demand)?.value.truth()? {
            return Ok(None);
        }
    }
    let answer = solver.answer(&query)?;
    if !answer.all_ties || answer.alternatives.is_empty() == draft.about_ties {
        return Ok(None);
    }
    let truth = &answer.outcome.value;
    let (exposed, others): (Vec<_>, Vec<_>) =
        answer.outcome.rules().into_iter().partition(|rule| draft.exposes.contains(&rule.id));
    let result = |rule| {
        Some(Solver::new(spec, Hand::default().following(rule)).ok()?.evaluate(&query).ok()?.value)
    };
    let differs = |value: &Value| match (truth, value) {
        (Value::Number(truth), Value::Number(value)) => {
            let [low, high] = accepted_range(truth, 2);
            !(low..=high).contains(&value.rounded(2))
                && (truth.float() - value.float()).abs() > 0.015
        }
        _ => !spec.data.same(truth, value),
    };
    let exposed: Vec<Value> = exposed.into_iter().filter_map(result).filter(differs).collect();
    if exposed.len() < draft.exposes.len() {
        return Ok(None);
    }
    let question = Question {
        text: draft.text.clone(),
        answer: Some(query.clone()),
        decimals: 2,
        ..Question::default()
    };
    if matches!(truth, Value::Number(_)) && !shape.prefers_options {
        return Ok(Some(question));
    }
    let mistakes = others.into_iter().filter(|rule| !rule.is_convention).filter_map(result);
    let rivals = draft.rivals.iter().filter_map(|rival| Some(solver.ask(rival).ok()?.value));
    let wrong = exposed
        .into_iter()
        .chain(answer.alternatives)
        .chain(mistakes)
        .chain(rivals)
        .filter(differs)
        .collect();
    let Some(texts) = options(&Pool { spec, outcome: &answer.outcome, wrong }, shape.rank, dice)
    else {
        return Ok(None);
    };
    let options = texts
        .iter()
        .map(|text| Ok(Choice::new(Basis::Value(Query::parse(text)?))))
        .collect::<Result<_>>()?;
    Ok(Some(Question { kind: Kind::Mcq, options, ..question }))
}
