//! The commands that open the tutor on one of its screens.

use super::{Runner, Status, console, option, source, switch, text, texts};
use crate::fault::{Fault, Result};
use crate::problem::ProblemSet;
use crate::terminal::paint::Palette;
use crate::terminal::tui::{self, Looks, Start};
use crate::tutor::Plan;
use clap::{Arg, ArgMatches, Command, value_parser};
use std::sync::Arc;

pub fn theme() -> Arg {
    option("theme", "THEME", "The colors [default: the last you chose, or else the terminal's]")
        .value_parser(Palette::ALL.map(Palette::name))
}

pub fn commands() -> [(Command, Runner); 4] {
    let beyond = || switch("beyond-syllabus", "Include topics that GATE does not name");
    let step = source::taking_a_problem("step", None)
        .about("Step through a problem")
        .after_help("Example:\n  cluster-tutor step iris.csv --method kmeans --k 3");
    let present = source::taking_a_problem("present", None)
        .about("Present a problem or a whole set on a projector")
        .after_help(
            "PageDown and PageUp carry the whole lesson. A file is read again whenever it changes.",
        );
    let practice = Command::new("practice")
        .about("Practise with fresh questions")
        .arg(
            option("minutes", "N", "Start at once, for this long")
                .value_parser(value_parser!(u64).range(1..=600)),
        )
        .arg(option("skill", "SKILL", "Drill one skill; `generate --help` lists them"))
        .arg(beyond());
    let exam = Command::new("exam")
        .about("Sit a mock exam, or resume one")
        .arg(
            option("questions", "N", "Start a new one at once, of this length")
                .value_parser(value_parser!(u64).range(1..=65)),
        )
        .arg(beyond());
    [(step, self::step), (present, self::present), (practice, self::practice), (exam, self::exam)]
}

pub fn open(matches: &ArgMatches, sets: Vec<Arc<ProblemSet>>, start: Start) -> Result<Status> {
    let palette = text(matches, "theme").and_then(Palette::named);
    tui::run(
        sets,
        start,
        Looks { palette, is_plain: !console::wants_color(), is_ascii: matches.get_flag("ascii") },
    )?;
    Ok(Status::Fine)
}

pub fn home(matches: &ArgMatches) -> Result<Status> {
    let names = texts(matches, "sets");
    let misspelled = |fault: Fault| match names
        .first()
        .filter(|name| !name.contains(['.', '/', '\\', '#']) && fault.source.is_none())
    {
        Some(name) => Fault::unknown(
            "command or set",
            name,
            super::commands().iter().map(|(command, _)| command.get_name()),
        ),
        None => fault,
    };
    let sets =
        if names.is_empty() { vec![] } else { source::all_sets(&names).map_err(misspelled)? };
    open(matches, sets, Start::Home)
}

fn step(matches: &ArgMatches) -> Result<Status> {
    open(matches, vec![], Start::Step(source::only_problem(matches)?))
}

fn present(matches: &ArgMatches) -> Result<Status> {
    let has_flags = matches
        .ids()
        .any(|id| id != "problem" && id != "theme" && text(matches, id.as_str()).is_some());
    let set = match text(matches, "problem") {
        Some(name) if !has_flags => source::named_set(name)?,
        // Reloading would undo the flags.
        _ => ProblemSet { path: None, ..source::only_problem(matches)? },
    };
    open(matches, vec![], Start::Present(set))
}

fn practice(matches: &ArgMatches) -> Result<Status> {
    let plan = Plan {
        beyond_syllabus: matches.get_flag("beyond-syllabus"),
        skill: text(matches, "skill").map(String::from),
        asked: vec![],
    };
    open(matches, vec![], Start::Practice(plan, matches.get_one("minutes").copied()))
}

fn exam(matches: &ArgMatches) -> Result<Status> {
    let questions = matches.get_one::<u64>("questions").map(|count| *count as usize);
    open(
        matches,
        vec![],
        Start::Exam { questions, beyond_syllabus: matches.get_flag("beyond-syllabus") },
    )
}
