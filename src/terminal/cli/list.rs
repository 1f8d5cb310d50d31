//! `list`: the problems and questions of some sets.

use super::{Status, console, json_switch, source, texts};
use crate::export::json;
use crate::fault::Result;
use crate::problem::{Problem, ProblemSet};
use crate::terminal::paint::clip;
use crate::tutor::{Posed, Response};
use crate::words::letter;
use clap::{ArgMatches, Command};
use itertools::Itertools;
use serde_json::{Value as Json, json};
use std::sync::Arc;

pub fn command() -> Command {
    Command::new("list")
        .about("List problems and questions; the JSON has their keys")
        .arg(source::sets().help("Files, folders or built-in units [default: the built-in course]"))
        .arg(json_switch())
}

pub fn run(matches: &ArgMatches) -> Result<Status> {
    let sets = source::all_sets(&texts(matches, "sets"))?;
    if matches.get_flag("json") {
        let entries =
            sets.iter().flat_map(|set| set.problems.iter().map(|problem| entry(set, problem)));
        console::print_json(&entries.collect::<Result<Json>>()?)?;
    } else {
        console::print(matches, &sets.iter().map(|set| outline(set)).join("\n"))?;
    }
    Ok(Status::Fine)
}

fn outline(set: &ProblemSet) -> String {
    let mut text = format!("{} ({})\n", set.title, set.id);
    for problem in &set.problems {
        text += &format!("  {:<30} {}\n", problem.id, problem.title);
        for question in &problem.questions {
            let wording = clip(&question.text.split_whitespace().join(" "), 70);
            text += &format!("      {} {wording}\n", question.kind.name().to_uppercase());
        }
    }
    text
}

fn entry(set: &ProblemSet, problem: &Arc<Problem>) -> Result<Json> {
    let question = |posed: Posed| {
        let question = posed.question();
        let key = match &posed.key {
            Response::Number(number) => json::number(number),
            Response::Options(right) => right.iter().copied().map(letter).join(",").into(),
        };
        json!({
            "id": question.id, "type": question.kind.name(), "computed": question.is_computed(), "key": key,
            "marks": question.marks, "skill": question.skill, "beyond_syllabus": question.is_beyond_syllabus,
        })
    };
    let questions: Json = Posed::all(problem)?.into_iter().map(question).collect();
    Ok(
        json!({ "id": problem.id, "set": set.id, "title": problem.title, "method": problem.spec.method.name, "questions": questions }),
    )
}
