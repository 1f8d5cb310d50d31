//! Finding the faults of problem sets that load.

use super::{Posed, Response, find_problem};
use crate::data::{TIES, Value};
use crate::fault::{Fault, Result, refuse};
use crate::problem::{Basis, Choice, Problem, ProblemSet};
use crate::query::Solver;
use crate::words::{letter, listed};
use itertools::Itertools;
use rayon::prelude::*;
use std::sync::Arc;

/// Every fault in `sets`. Evidence may also come from the `library`.
pub fn lint(sets: &[Arc<ProblemSet>], library: &[Arc<ProblemSet>]) -> Vec<Fault> {
    let mut faults = vec![];
    for set in sets.iter().duplicates_by(|set| &set.id) {
        let fault =
            Fault::new(format!("two sets have the id `{}`", set.id)).help("give each its own `id`");
        faults.push(set.problems.first().map_or(fault.clone(), |problem| problem.locate(fault)));
    }
    for set in sets {
        let sources = [set].into_iter().chain(sets).chain(library).cloned().collect_vec();
        for problem in set.problems.iter().duplicates_by(|problem| &problem.id) {
            let fault = Fault::new(format!("duplicate problem id `{}`", problem.id))
                .help("give each its own `id`");
            faults.push(problem.locate(fault));
        }
        faults.par_extend(
            set.problems.par_iter().flat_map_iter(|problem| problem_faults(problem, &sources)),
        );
        for id in set.links().into_iter().filter(|id| find_problem(&sources, id).is_err()) {
            let fault = Fault::new(format!(
                "the lesson of `{}` links to `#{id}`, which is no problem",
                set.id
            ));
            faults.push(fault.help("use the id of a problem"));
        }
    }
    faults
}

/// A changed problem, without the questions whose options no longer fit, or the explanations of its old numbers.
pub fn keeping_sound_questions(mut problem: Problem) -> Problem {
    for question in &mut problem.questions {
        (question.key, question.range) = (None, None);
        if question.is_computed() {
            question.explanation.clear();
            question.options.iter_mut().for_each(|option| option.why.clear());
        }
    }
    let whole = Arc::new(problem.clone());
    let (solver, mut index) = (Solver::of(&problem.spec), 0..);
    problem.questions.retain(|_| {
        let posed =
            solver.clone().and_then(|solver| Posed::on(&solver, &whole, index.next().unwrap_or(0)));
        posed.is_ok_and(|posed| {
            [Posed::check_options, duplicate_options].iter().all(|check| check(&posed).is_ok())
        })
    });
    problem
}

fn problem_faults(problem: &Arc<Problem>, sources: &[Arc<ProblemSet>]) -> Vec<Fault> {
    let solver = match problem.solver() {
        Ok(solver) => solver,
        Err(fault) => return vec![fault],
    };
    let mut faults = vec![];
    if !problem.compare.is_empty() {
        let second = problem
            .spec
            .changed(&problem.compare)
            .and_then(|spec| Solver::of(&spec)?.trace.story());
        faults.extend(second.err().map(|fault| problem.locate(fault.prefixed("compare"))));
    }
    for question in problem.questions.iter().duplicates_by(|question| &question.id) {
        let fault = Fault::new(format!("duplicate question id `{}`", question.id))
            .help("give each its own `id`");
        faults.push(problem.locate_at(fault, &question.span));
    }
    for (index, question) in problem.questions.iter().enumerate() {
        let named =
            |fault: Fault| fault.prefixed(format!("{}, question {}", problem.id, question.id));
        match Posed::on(&solver, problem, index) {
            Err(fault) => faults.push(named(fault)),
            Ok(posed) => {
                let found = [
                    printed_key,
                    printed_range,
                    ties,
                    Posed::check_options,
                    duplicate_options,
                    shown,
                ]
                .into_iter()
                .filter_map(|check| check(&posed).err());
                faults.extend(found.map(|fault| named(problem.locate_at(fault, &question.span))));
            }
        }
        for option in &question.options {
            faults.extend(
                evidence(option, sources)
                    .err()
                    .map(|fault| named(problem.locate_at(fault, &option.span))),
            );
        }
    }
    faults
}

fn printed_key(posed: &Posed) -> Result<()> {
    let Some(printed) = &posed.question().key else { return Ok(()) };
    let words = printed.each(Value::word).or_else(|_| printed.word().map(|word| vec![word]))?;
    let key = posed.read(&words.join(",")).map_err(|fault| fault.prefixed("`key`"))?;
    let is_rounded = matches!((&posed.key, printed.number()), (Response::Number(own), Ok(printed)) if own.rounds_to(&printed));
    if !posed.accepts(&key) && !is_rounded {
        refuse!("the key is {}, but the engine gives {}", key.text(), posed.key.text(); "correct `key`, or the question");
    }
    Ok(())
}

fn printed_range(posed: &Posed) -> Result<()> {
    match (&posed.question().range, &posed.key) {
        (Some([low, high]), Response::Number(key)) => {
            let holds = |value: &crate::number::Number| (low..=high).contains(&value);
            if !holds(key) && !holds(&key.rounded(posed.question().decimals)) {
                refuse!("the range is {low} to {high}, but the engine gives {key}"; "correct `range`, or the question");
            }
            Ok(())
        }
        (Some(_), _) => refuse!("only a NAT has a range"; "remove `range`"),
        _ => Ok(()),
    }
}

fn ties(posed: &Posed) -> Result<()> {
    const HELP: &str = "change the data, or set `ties` so that the question states its rule";
    let describe =
        |key: &Response| if key.text().is_empty() { "no option".into() } else { key.text() };
    match posed.problem.spec.settings.get(&TIES) {
        None if !posed.other_keys.is_empty() => {
            let others = listed(posed.other_keys.iter().map(describe));
            refuse!("the answer rests on a tie: {} here, but {others} on other choices", describe(&posed.key); "{HELP}")
        }
        None if !posed.knows_all_keys => {
            refuse!("the answer may rest on a tie: there are too many to check"; "{HELP}")
        }
        _ => Ok(()),
    }
}

fn duplicate_options(posed: &Posed) -> Result<()> {
    let options = &posed.question().options;
    let is_same = |[a, b]: &[usize; 2]| match (
        &posed.values[*a],
        &posed.values[*b],
        &options[*a].basis,
        &options[*b].basis,
    ) {
        (Some(a), Some(b), ..) => posed.data().same(a, b),
        (.., Basis::Claim(a), Basis::Claim(b))
            if a.text.replace(' ', "") == b.text.replace(' ', "") =>
        {
            true
        }
        _ => options[*a].text.split_whitespace().eq(options[*b].text.split_whitespace()),
    };
    match (0..options.len()).array_combinations().find(is_same) {
        Some([a, b]) => {
            refuse!("options {} and {} are duplicates", letter(a), letter(b); "change one")
        }
        None => Ok(()),
    }
}

fn shown(posed: &Posed) -> Result<()> {
    posed.statement().map(drop)
}

fn evidence(option: &Choice, sources: &[Arc<ProblemSet>]) -> Result<()> {
    let Some((id, claim)) = &option.evidence else { return Ok(()) };
    let answer = find_problem(sources, id)?
        .1
        .solver()?
        .answer(claim)
        .map_err(|fault| fault.prefixed("evidence"))?;
    if !answer.outcome.value.truth()? {
        refuse!("the evidence `{id}` does not show `{}`", claim.text; "correct the claim, or the problem");
    }
    Ok(())
}
