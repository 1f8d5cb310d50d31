//! The command line: one file for each command.

mod ask;
mod check;
mod completions;
mod console;
mod export;
mod generate;
mod lint;
mod list;
mod output;
mod progress;
mod screens;
mod solve;
mod source;

use crate::fault::Result;
use clap::{Arg, ArgAction, ArgMatches, Command};
use std::collections::HashMap;
use std::process::ExitCode;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Fine,
    /// A wrong line, or a fault in a set.
    Found,
}

type Runner = fn(&ArgMatches) -> Result<Status>;

const EXAMPLES: &str = "Examples:
  cluster-tutor                          open the tutor
  cluster-tutor my-sets/                 open it with your own problem sets too
  cluster-tutor solve --points \"2 3 4 10 11 12\" --method kmeans --centers \"3 10\"
  cluster-tutor step iris.csv --method agglomerative --linkage ward

Exit status: 0 fine; 1 check found a wrong line, or lint a fault; 2 the input cannot be used.
CLUSTER_TUTOR_HOME overrides the folder in which progress is kept.";

fn commands() -> Vec<(Command, Runner)> {
    let printing: [(Command, Runner); 10] = [
        (solve::command(), solve::run),
        (ask::command(), ask::run),
        (check::command(), check::run),
        (lint::command(), lint::run),
        (list::command(), list::run),
        (generate::command(), generate::run),
        (export::command(), export::run),
        (progress::command(), progress::run),
        (completions::command(), completions::run),
        (completions::manual_command(), completions::manual),
    ];
    screens::commands().into_iter().chain(printing).collect()
}

pub fn command() -> Command {
    root(commands().into_iter().map(|(command, _)| command))
}

fn root(subcommands: impl IntoIterator<Item = Command>) -> Command {
    Command::new("cluster-tutor")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help(EXAMPLES)
        .arg(source::sets().help("Problem sets, or folders of them, to add to the course"))
        .arg(switch("ascii", "Draw with ASCII characters only").global(true))
        .arg(screens::theme().global(true))
        .subcommands(subcommands)
}

pub fn main() -> ExitCode {
    let commands = commands();
    let runners: HashMap<String, Runner> =
        commands.iter().map(|(command, run)| (command.get_name().into(), *run)).collect();
    let matches = root(commands.into_iter().map(|(command, _)| command)).get_matches();
    let called = matches.subcommand().and_then(|(name, own)| Some((*runners.get(name)?, own)));
    let (run, matches) = called.unwrap_or((screens::home, &matches));
    match run(matches) {
        Ok(status) => ExitCode::from(status as u8),
        Err(fault) => {
            console::report(&fault);
            ExitCode::from(2)
        }
    }
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
}

fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn json_switch() -> Arg {
    switch("json", "Print JSON")
}

fn text<'a>(matches: &'a ArgMatches, name: &str) -> Option<&'a str> {
    matches.try_get_one::<String>(name).ok().flatten().map(String::as_str)
}

fn texts(matches: &ArgMatches, name: &str) -> Vec<String> {
    matches.try_get_many(name).ok().flatten().into_iter().flatten().cloned().collect()
}
