//! Turning arguments and flags into a problem, or into sets.

use super::{console, option, text, texts};
use crate::data::{DATA_KEYS, Data, Setting, Value};
use crate::fault::{Blame, Result, refuse};
use crate::method::{METHODS, Method, Spec, all_settings};
use crate::problem::{
    Problem, ProblemSet, Tabulated, course, is_table, read_data, read_setting, read_words,
    units_mentioning,
};
use crate::terminal::files::{load_file, load_paths, read_table};
use crate::tutor::find_problem;
use crate::words::listed;
use clap::{Arg, ArgMatches, Command};
use itertools::Itertools;
use std::path::Path;
use std::sync::Arc;

const PROBLEM_HELP: &str = "set.toml#id, a file with one problem, a built-in id, or a table; leave it out if flags give the data";

pub fn sets() -> Arg {
    Arg::new("sets").value_name("SET").num_args(0..).value_hint(clap::ValueHint::AnyPath)
}

/// A command that takes a problem, by name or by flags, and perhaps more words after it.
pub fn taking_a_problem(name: &'static str, rest: Option<(&'static str, &'static str)>) -> Command {
    let flag =
        |arg: Arg, heading: &'static str| arg.allow_hyphen_values(true).help_heading(heading);
    let data = DATA_KEYS.iter().map(|(key, help)| option(key, "TEXT", help)).chain([
        option("labels", "NAMES", "Names for the points"),
        option("columns", "NAMES", "The columns of a table to use, by heading or position"),
    ]);
    let setting = |setting: &Setting| {
        let choices = if setting.choices.is_empty() {
            String::new()
        } else {
            format!(" [{}]", setting.words().join(", "))
        };
        let spellings = [setting.name]
            .into_iter()
            .chain(setting.synonyms.iter().copied())
            .flat_map(|name| [name.into(), name.replace('_', "-")]);
        let long = setting.name.replace('_', "-");
        let aliases = spellings.unique().filter(|alias: &String| {
            *alias != long && DATA_KEYS.iter().all(|(key, _)| key != alias)
        });
        Arg::new(setting.name)
            .aliases(aliases.collect_vec())
            .long(long)
            .value_name("VALUE")
            .help(format!("{}{choices}", setting.help))
    };
    let method = option("method", "NAME", "")
        .help(format!("[{}]", METHODS.iter().map(|method| method.name).join(", ")));
    Command::new(name)
        .arg(
            Arg::new("problem")
                .value_name("PROBLEM")
                .help(PROBLEM_HELP)
                .value_hint(clap::ValueHint::FilePath),
        )
        .args(rest.map(|(name, help)| {
            Arg::new("rest").value_name(name).help(help).num_args(0..).allow_negative_numbers(true)
        }))
        .args(data.map(|arg| flag(arg, "Data")))
        .args(
            [method]
                .into_iter()
                .chain(all_settings().map(setting))
                .map(|arg| flag(arg, "Settings")),
        )
}

pub fn names_a_problem(matches: &ArgMatches) -> bool {
    text(matches, "problem").is_some()
        || DATA_KEYS.iter().any(|(key, _)| text(matches, key).is_some())
}

/// The problem, for a command that takes nothing after it.
pub fn only_problem(matches: &ArgMatches) -> Result<ProblemSet> {
    let (set, rest) = problem(matches)?;
    if let Some(word) = rest.first() {
        refuse!("both `{word}` and a flag give the data"; "leave one out, or put all of the data in quotes");
    }
    Ok(set)
}

/// The problem, in a set of its own that keeps the id and file of the one it came from, and the words after it.
pub fn problem(matches: &ArgMatches) -> Result<(ProblemSet, Vec<String>)> {
    let (first, mut rest) = (text(matches, "problem"), texts(matches, "rest"));
    let labels = text(matches, "labels").map(read_words);
    let given =
        DATA_KEYS.iter().filter_map(|(key, _)| Some((*key, text(matches, key)?))).collect_vec();
    let mut table = None;
    let mut set = match (given.as_slice(), first) {
        ([], None) => {
            refuse!("there is no problem"; "name one, or give its data, as in --points \"2 3 10\"")
        }
        ([], Some(name)) if is_table(Path::new(name)) => {
            let wants_records = all_settings().any(|setting| {
                Tabulated::wants_records(
                    setting.name,
                    text(matches, setting.name).unwrap_or_default(),
                )
            });
            let columns = text(matches, "columns").map(read_words).unwrap_or_default();
            let table = table
                .insert(read_table(Path::new(name), &columns, wants_records)?.relabelled(labels)?);
            ProblemSet::of(table.problem(Path::new(name)))
        }
        ([], Some(name)) => {
            let set = named_set(name)?;
            let [problem] = set.problems.as_slice() else {
                let example = set.problems.first().map_or("id", |problem| &problem.id);
                let ids = listed(set.problems.iter().map(|problem| problem.id.clone()));
                refuse!("`{name}` holds {} problems: {ids}", set.problems.len(); "name one, as in {name}#{example}")
            };
            let mut problem = (**problem).clone();
            if let Some(labels) = labels {
                problem.spec.data = Arc::new(Data::clone(&problem.spec.data).labelled(labels)?);
            }
            ProblemSet { problems: vec![Arc::new(problem)], ..set }
        }
        ([(key, typed)], _) => {
            rest.splice(..0, first.map(String::from));
            ProblemSet::of(Problem::new(
                "typed",
                "Your problem",
                Spec::new(Arc::new(read_data(key, typed, labels)?)),
            ))
        }
        ([(a, _), (b, _), ..], _) => refuse!("--{a} and --{b} both give the data"; "leave one out"),
    };
    if table.is_none() && text(matches, "columns").is_some() {
        refuse!("--columns picks from a table"; "give a CSV, TSV or xlsx file as the problem");
    }
    let problem = Arc::make_mut(&mut set.problems[0]);
    let changes = changes(matches, &problem.spec)?;
    if !changes.is_empty() {
        problem.change(problem.spec.changed(&changes)?);
    }
    table.iter().try_for_each(|table| table.supply_classes(&mut problem.spec))?;
    problem.notes.iter().for_each(|note| console::say(note));
    Ok((set, rest))
}

fn changes(matches: &ArgMatches, spec: &Spec) -> Result<Vec<(String, Value)>> {
    let method = text(matches, "method").map(Method::named).transpose()?;
    let setting = |setting: &Setting| {
        let value = read_setting(spec, setting, text(matches, setting.name)?).on(setting.name);
        Some(value.map(|value| (setting.name.to_string(), value)))
    };
    method
        .map(|method| Ok(("method".into(), method.name.into())))
        .into_iter()
        .chain(all_settings().filter_map(setting))
        .collect()
}

/// A file or a built-in unit, cut down to one problem by `#id`; or a built-in problem.
pub fn named_set(name: &str) -> Result<ProblemSet> {
    let only = |set: &ProblemSet, problem: &Arc<Problem>| ProblemSet {
        problems: vec![problem.clone()],
        lesson: String::new(),
        ..set.clone()
    };
    let is_file = |name: &str| Path::new(name).is_file() || name.contains(['.', '/', '\\']);
    match name.rsplit_once('#').filter(|_| !Path::new(name).is_file()) {
        Some((file, id)) => named_set(file).and_then(|set| Ok(only(&set, set.problem(id)?))),
        None if is_file(name) => load_file(Path::new(name)),
        None => {
            let units = units_mentioning(&format!("id = \"{name}\""))?;
            match (units.iter().find(|set| set.id == name), find_problem(&units, name)) {
                (Some(set), _) => Ok((**set).clone()),
                (_, Ok((set, problem))) => Ok(only(set, problem)),
                _ => find_problem(course()?, name).map(|(set, problem)| only(set, problem)),
            }
        }
    }
}

/// Each set that the arguments name, or its fault. With none, or with `course`, the built-in ones.
pub fn each_set(names: &[String]) -> Result<Vec<Result<Arc<ProblemSet>>>> {
    if names.is_empty() || (names == ["course"] && !Path::new("course").exists()) {
        return Ok(course()?.iter().cloned().map(Ok).collect());
    }
    let load = |name: &String| {
        if Path::new(name).is_dir() { load_paths(&[name.into()]) } else { vec![named_set(name)] }
    };
    Ok(names.iter().flat_map(load).map(|set| set.map(Arc::new)).collect())
}

pub fn all_sets(names: &[String]) -> Result<Vec<Arc<ProblemSet>>> {
    each_set(names)?.into_iter().collect()
}
