//! `generate`: new problems, as an ordinary set.

use super::{Status, console, option, switch, text, texts};
use crate::fault::{Fault, Result};
use crate::method::{Level, all_recipes};
use crate::problem::write_set;
use crate::tutor::generate_set;
use clap::{ArgAction, ArgMatches, Command, value_parser};
use itertools::Itertools;

pub fn command() -> Command {
    let skills = all_recipes()
        .map(|(_, recipe)| format!("  {:<22}{}", recipe.skill, recipe.title))
        .join("\n");
    Command::new("generate")
        .about("Print new problems as a set")
        .arg(option("skill", "SKILL", "A skill to practise; repeat it for more [default: all]").action(ArgAction::Append).value_delimiter(','))
        .arg(option("count", "N", "How many problems").value_parser(value_parser!(usize)).default_value("10"))
        .arg(option("seed", "N", "The same seed gives the same problems anywhere [default: the time]").value_parser(value_parser!(u64)))
        .arg(option("level", "LEVEL", "The difficulty [default: a mix]").alias("difficulty").value_parser(Level::ALL.map(Level::name)))
        .arg(switch("syllabus", "Keep to the GATE syllabus").conflicts_with("skill"))
        .after_help(format!("Example:\n  cluster-tutor generate --skill single-linkage --count 5 --seed 7 > homework.toml\n\nSkills:\n{skills}"))
}

pub fn run(matches: &ArgMatches) -> Result<Status> {
    let named = |skill: &String| {
        let unknown =
            || Fault::unknown("skill", skill, all_recipes().map(|(_, recipe)| recipe.skill));
        all_recipes().find(|(_, recipe)| recipe.skill == skill).ok_or_else(unknown)
    };
    let mut recipes = texts(matches, "skill").iter().map(named).collect::<Result<Vec<_>>>()?;
    if recipes.is_empty() {
        recipes.extend(all_recipes().filter(|(method, recipe)| {
            !matches.get_flag("syllabus") || (method.on_syllabus && recipe.on_syllabus)
        }));
    }
    let level = Level::ALL.into_iter().find(|level| text(matches, "level") == Some(level.name()));
    let seed = matches
        .get_one("seed")
        .copied()
        .unwrap_or(jiff::Timestamp::now().as_millisecond() as u64 % 1_000_000);
    let count = matches.get_one("count").copied().unwrap_or_default();
    console::write(&write_set(&console::with_progress(|_| {
        generate_set(&recipes, level, count, seed)
    })?))?;
    Ok(Status::Fine)
}
