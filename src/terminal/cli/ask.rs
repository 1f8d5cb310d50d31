//! `ask`: the values of queries.

use super::{Status, console, json_switch, source};
use crate::data::Data;
use crate::export::json;
use crate::fault::{Result, refuse};
use crate::query::{Answer, Query, Solver};
use crate::trace::Hand;
use crate::words::listed;
use clap::{ArgMatches, Command};

pub fn command() -> Command {
    source::taking_a_problem("ask", Some(("QUERY", "Such as \"center(2, after=1)\" or \"merge(2)\"")))
        .about("Answer queries about a problem")
        .arg(json_switch())
        .after_help("Example:\n  cluster-tutor ask --points \"0 2 7 15\" --method agglomerative --linkage average \"heights()\" \"tree()\"")
}

pub fn run(matches: &ArgMatches) -> Result<Status> {
    let (set, queries) = source::problem(matches)?;
    let (problem, data) = (&set.problems[0], &set.problems[0].spec.data);
    if queries.is_empty() {
        refuse!("there is no query"; "add one in quotes, such as \"clusters()\"");
    }
    let answers = console::with_progress(|watch| {
        let solver = Solver::new(&problem.spec, Hand::watched(watch))?;
        queries.iter().map(|query| solver.answer(&Query::parse(query)?)).collect::<Result<Vec<_>>>()
    });
    let answers = answers.map_err(|fault| problem.locate(fault))?;
    let pairs = queries.iter().zip(&answers);
    match matches.get_flag("json") {
        true => console::print_json(
            &pairs.map(|(query, answer)| json::answer(data, query, answer)).collect(),
        )?,
        false => console::print(
            matches,
            &pairs.map(|(query, answer)| described(data, query, answer)).collect::<String>(),
        )?,
    }
    Ok(Status::Fine)
}

fn described(data: &Data, query: &str, answer: &Answer) -> String {
    let value = &answer.outcome.value;
    let shown = if value.all_numbers().is_empty() { data.text(value) } else { data.show(value) };
    let mut notes = answer.outcome.notes();
    if !answer.alternatives.is_empty() {
        notes.push(format!(
            "Other choices at a tie give {}.",
            listed(answer.alternatives.iter().map(|other| data.show(other)))
        ));
    }
    if !answer.all_ties {
        notes.push(
            "If there is a tie that was not followed, other answers may be right too.".into(),
        );
    }
    let equation = format!("{} = {shown}\n", query.trim()).replacen("= ≈", "≈ ", 1);
    notes.iter().fold(equation, |text, note| format!("{text}    {note}\n"))
}
