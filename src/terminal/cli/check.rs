//! `check`: marking lines of working.

use super::{Status, console, json_switch, option, screens, source, text, texts};
use crate::export::{Block, json};
use crate::fault::{Fault, Result};
use crate::method::WORKSHEET_LIMIT;
use crate::problem::Problem;
use crate::query::Solver;
use crate::terminal::files::read_file;
use crate::terminal::text::plain_text;
use crate::trace::Hand;
use crate::tutor::{Judgement, Line, Marking, Verdict, Worksheet, mark_against};
use clap::{ArgAction, ArgMatches, Command};
use std::path::Path;
use std::sync::Arc;

pub fn command() -> Command {
    source::taking_a_problem("check", Some(("LINE", "Such as \"center(2, after=1) = 9.33\"")))
        .about("Mark lines of working; with none, open the worksheet")
        .arg(option("work", "FILE", "A file with a line of working on each line; # starts a comment"))
        .arg(option("book", "LINE", "An answer that a book prints, to be judged too").action(ArgAction::Append))
        .arg(json_switch())
        .after_help("Example:\n  cluster-tutor check --points \"1 2 6 7 15\" --method kmeans --centers \"2.5 10\" \"center(2, after=1) = 15\"")
}

/// A line, and where in a file it stands.
struct Given {
    text: String,
    place: Option<(String, Arc<str>, std::ops::Range<usize>)>,
}

impl Given {
    fn typed(text: impl Into<String>) -> Self {
        Self { text: text.into(), place: None }
    }

    fn locate(&self, problem: &Problem, fault: Fault) -> Fault {
        match &self.place {
            _ if fault.key.is_some() => problem.locate(fault),
            Some((name, source, span)) => {
                fault.unplaced().at(span.clone()).within(name, source.clone())
            }
            None => fault.unplaced().at(0..self.text.len()).within("line", self.text.as_str()),
        }
    }
}

fn lines_of(file: &str) -> Result<Vec<Given>> {
    let source: Arc<str> = read_file(Path::new(file), 4)?.into_text().into();
    let given = |line: &str| {
        let start = line.as_ptr() as usize - source.as_ptr() as usize;
        Given {
            text: line.into(),
            place: Some((file.into(), source.clone(), start..start + line.len())),
        }
    };
    let lines =
        source.split(['\n', '\r']).map(|line| line.split(" #").next().unwrap_or(line).trim());
    let lines: Vec<Given> =
        lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(given).collect();
    if lines.is_empty() {
        crate::fault::refuse!("{file} holds no working"; "write one `query = value` on each line");
    }
    Ok(lines)
}

pub fn run(matches: &ArgMatches) -> Result<Status> {
    if !source::names_a_problem(matches)
        && !matches.get_flag("json")
        && text(matches, "work").is_none()
    {
        return screens::open(matches, vec![], crate::terminal::tui::Start::Entry);
    }
    let (set, typed) = source::problem(matches)?;
    let problem = &set.problems[0];
    let mut own: Vec<Given> = typed.iter().map(Given::typed).collect();
    own.extend(text(matches, "work").map(lines_of).transpose()?.into_iter().flatten());
    let mut book: Vec<Given> = texts(matches, "book").iter().map(Given::typed).collect();
    if own.is_empty() && book.is_empty() {
        let is_saved = !problem.working.is_empty() || !problem.book.is_empty();
        if !is_saved || (crate::terminal::tui::has_terminal() && !matches.get_flag("json")) {
            return screens::open(matches, vec![], crate::terminal::tui::Start::Worksheet(set));
        }
        (own, book) = (
            problem.working.iter().map(Given::typed).collect(),
            problem.book.iter().map(Given::typed).collect(),
        );
    }
    let (marking, book_marking) = console::with_progress(|watch| {
        let truth = problem.solver_with(Hand::watched(watch))?;
        Result::Ok((marked(problem, &truth, &own)?, marked(problem, &truth, &book)?))
    })?;
    let lines = || {
        judged(&own, &marking)
            .map(|line| (line, false))
            .chain(judged(&book, &book_marking).map(|line| (line, true)))
    };
    if matches.get_flag("json") {
        let entry = |((given, judgement), is_book): ((&Given, &Judgement), bool)| {
            let mut entry = serde_json::json!({
                "line": given.text,
                "verdict": judgement.verdict.name(),
                "expected": json::value(&problem.spec.data, &judgement.expected),
                "causes": judgement.causes.iter().map(|cause| cause.rule.id).collect::<Vec<_>>(),
                "all_ties": judgement.all_ties,
                "explanation": judgement.explanation().join(" "),
            });
            if is_book {
                entry["book"] = true.into();
            }
            entry
        };
        marking.remarks.iter().for_each(|remark| console::say(remark));
        console::print_json(&lines().map(entry).collect())?;
    } else {
        let mut blocks = vec![];
        for ((given, judgement), is_book) in lines() {
            blocks.push(Block::Text(format!(
                "{:<11}{}{}",
                judgement.verdict.name(),
                given.text,
                if is_book { "  (the book)" } else { "" }
            )));
            let notes = if is_book { judgement.on_a_book() } else { judgement.explanation() };
            blocks.push(Block::Working(
                notes
                    .into_iter()
                    .skip((judgement.verdict == Verdict::Right && !is_book).into())
                    .collect(),
            ));
        }
        blocks.extend(conclusion(problem, &own, &marking));
        console::print(matches, &plain_text(&blocks))?;
    }
    Ok(if lines().any(|((_, judgement), _)| judgement.verdict == Verdict::Wrong) {
        Status::Found
    } else {
        Status::Fine
    })
}

fn marked(problem: &Problem, truth: &Solver, given: &[Given]) -> Result<Marking> {
    let parse =
        |given: &Given| Line::parse(&given.text).map_err(|fault| given.locate(problem, fault));
    let lines = given.iter().map(parse).collect::<Result<Vec<_>>>()?;
    let marking = mark_against(truth, &lines)?;
    match marking
        .lines
        .iter()
        .zip(given)
        .find_map(|(line, given)| Some((line.as_ref().err()?, given)))
    {
        Some((fault, given)) => Err(given.locate(problem, fault.clone())),
        None => Ok(marking),
    }
}

fn judged<'a>(
    given: &'a [Given],
    marking: &'a Marking,
) -> impl Iterator<Item = (&'a Given, &'a Judgement)> {
    given.iter().zip(marking.lines.iter().flatten())
}

fn conclusion(problem: &Problem, given: &[Given], marking: &Marking) -> Vec<Block> {
    let mut blocks = vec![Block::Text(String::new())];
    blocks.extend((!given.is_empty()).then(|| Block::Text(format!("{}.", marking.tally()))));
    blocks.extend(marking.remarks.iter().cloned().map(Block::Text));
    let Some((position, slip)) = marking.first_slip() else {
        let doubt = |(position, _): (usize, _)| {
            format!("Give one more digit before you trust this line: {}", given[position].text)
        };
        blocks.extend(marking.first_doubt().map(doubt).map(Block::Text));
        return blocks;
    };
    blocks.push(Block::Heading(2, format!("First slip: {}", given[position].text)));
    for route in slip.routes() {
        blocks.extend([Block::Text(route.title), Block::Working(route.lines)]);
    }
    let lines: Vec<String> = given.iter().map(|given| given.text.clone()).collect();
    if problem.spec.data.len() <= WORKSHEET_LIMIT
        && let Ok(Some(blank)) =
            Worksheet::marked(Arc::new(problem.clone()), &lines, marking.clone())
                .and_then(|mut sheet| sheet.narrow(&[]))
    {
        let reason = if slip.causes.len() > 1 {
            "To tell which mistake it was"
        } else {
            "The slip may be earlier. To narrow it down"
        };
        blocks.push(Block::Text(format!("{reason}, add your value for {}:", blank.label)));
        blocks.push(Block::Working(vec![format!("{} = …", blank.query)]));
    }
    blocks
}
