//! `lint`: every fault in some sets.

use super::{Status, console, json_switch, source, texts};
use crate::data::EXACT_LIMIT;
use crate::fault::{Fault, Result};
use crate::number::Number;
use crate::problem::course;
use crate::words::counted;
use clap::{ArgMatches, Command};
use itertools::Itertools;

pub fn command() -> Command {
    Command::new("lint")
        .about("Report every fault in problem sets")
        .arg(source::sets().help("Files or folders [default: the built-in course]"))
        .arg(json_switch())
        .after_help("Example:\n  cluster-tutor lint homework.toml")
}

pub fn run(matches: &ArgMatches) -> Result<Status> {
    let (sets, mut unreadable): (Vec<_>, Vec<_>) =
        source::each_set(&texts(matches, "sets"))?.into_iter().partition_result();
    let faults = console::with_progress(|_| Ok::<_, Fault>(crate::tutor::lint(&sets, course()?)))?;
    if matches.get_flag("json") {
        let entry = |fault: &Fault| {
            let (file, (line, column)) =
                (fault.source.as_ref().map(|(name, _)| name), fault.position().unzip());
            serde_json::json!({ "file": file, "line": line, "column": column, "message": fault.message, "help": fault.help })
        };
        console::print_json(&unreadable.iter().chain(&faults).map(entry).collect())?;
    } else {
        console::print(
            matches,
            &faults.iter().map(|fault| format!("{}\n", fault.located())).join(""),
        )?;
    }
    let problems = sets.iter().flat_map(|set| &set.problems).collect_vec();
    let questions =
        counted(problems.iter().map(|problem| problem.questions.len()).sum(), "question");
    for problem in problems
        .iter()
        .filter(|problem| problem.spec.data.len() > EXACT_LIMIT && !problem.questions.is_empty())
    {
        console::say(&format!(
            "{} has over {EXACT_LIMIT} points, so its answers were not checked for ties.",
            problem.id
        ));
    }
    for (problem, question) in problems
        .iter()
        .flat_map(|problem| problem.questions.iter().map(move |question| (problem, question)))
    {
        if !problem.spec.data.is_empty()
            && question.answer.as_ref().is_some_and(|answer| Number::read(&answer.text).is_ok())
        {
            console::say(&format!(
                "{}, question {}: `answer` is a bare number, which cannot be checked. Give a query, and the number as `key`.",
                problem.id, question.id
            ));
        }
    }
    if !sets.is_empty() {
        console::say(&format!(
            "{} in {} and {questions}.",
            counted(faults.len(), "fault"),
            counted(problems.len(), "problem")
        ));
    }
    let last = unreadable.pop();
    unreadable.iter().for_each(console::report);
    last.map_or(Ok(if faults.is_empty() { Status::Fine } else { Status::Found }), Err)
}
