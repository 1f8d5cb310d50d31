//! `export`: a handout or a question bank.

use super::{Status, console, option, output, source, text, texts};
use crate::export::{
    Block, Edition, MOODLE_OPENING, handout, html, html_opening, markdown, markdown_opening,
    moodle, revision_sheet,
};
use crate::fault::{Result, refuse};
use crate::problem::ProblemSet;
use crate::terminal::store::{Store, default_path};
use crate::tutor::variant;
use clap::{ArgMatches, Command, value_parser};
use std::path::Path;
use std::sync::Arc;

pub fn command() -> Command {
    Command::new("export")
        .about("Write a handout or a question bank")
        .arg(source::sets().help("Files, folders, built-in units or problems [default: the built-in course]"))
        .arg(option("to", "FORMAT", "The format").value_parser(["html", "markdown", "moodle"]).required(true))
        .arg(option("out", "FILE", "Where to write it [default: standard output]"))
        .arg(output::force_switch().requires("out"))
        .arg(
            option("as", "EDITION", "A question paper, its key, worked solutions, or formulas with your own mistakes")
                .value_parser(["paper", "key", "solutions", "revision"])
                .default_value("solutions"),
        )
        .arg(option("variants", "N", "Numbered versions: new numbers if generated, a new order if not").value_parser(value_parser!(u64).range(1..=200)))
        .arg(option("seed", "N", "Picks the variants; use the same for a paper and its key").value_parser(value_parser!(u64)).default_value("0"))
        .arg(
            option("msq", "FORM", "In Moodle: one choice among the combinations, or the multichoiceset plugin's type")
                .value_parser(["combinations", "plugin"])
                .default_value("combinations"),
        )
        .after_help("Examples:\n  cluster-tutor export homework.toml --to html --as paper --variants 3 --out paper.html\n  cluster-tutor export homework.toml --to html --as key --variants 3 --out key.html")
}

pub fn run(matches: &ArgMatches) -> Result<Status> {
    let sets = source::all_sets(&texts(matches, "sets"))?;
    let out = text(matches, "out").map(Path::new);
    if text(matches, "to") == Some("moodle") && text(matches, "as") != Some("solutions") {
        refuse!("a Moodle bank always holds its keys and solutions"; "leave out --as");
    }
    let edition = text(matches, "as").unwrap_or_default();
    let written = console::with_progress(|_| {
        let versions = versions(matches, &sets)?;
        match text(matches, "to") {
            Some("moodle") => moodle(
                &versions.into_iter().flat_map(|(_, sets)| sets).collect::<Vec<_>>(),
                text(matches, "msq") == Some("plugin"),
            ),
            Some("markdown") => document(matches, &versions)
                .map(|blocks| markdown(&blocks, edition, crate::terminal::text::figure)),
            _ => document(matches, &versions).map(|blocks| html(&blocks, edition)),
        }
    })?;
    let opening = match text(matches, "to") {
        Some("moodle") => MOODLE_OPENING.into(),
        Some("markdown") => markdown_opening(edition),
        _ => html_opening(edition),
    };
    out.map_or_else(
        || console::write(&written),
        |out| output::save_output(matches, out, &written, &opening),
    )?;
    Ok(Status::Fine)
}

type Version = (String, Vec<Arc<ProblemSet>>);

/// Variant 1 is the sets as they are.
fn versions(matches: &ArgMatches, sets: &[Arc<ProblemSet>]) -> Result<Vec<Version>> {
    let title = if let [only] = sets { only.title.as_str() } else { "Clustering" };
    let Some(count) = matches.get_one::<u64>("variants") else {
        return Ok(vec![(title.into(), sets.to_vec())]);
    };
    let seed = matches.get_one::<u64>("seed").map_or(0, |seed| seed.wrapping_mul(1000));
    let version = |number: u64| {
        let varied = |set: &Arc<ProblemSet>| {
            let set = if number == 1 {
                (**set).clone()
            } else {
                variant(set, seed.wrapping_add(number))?
            };
            Ok(Arc::new(ProblemSet { title: format!("{}, variant {number}", set.title), ..set }))
        };
        Ok((format!("{title}, variant {number}"), sets.iter().map(varied).collect::<Result<_>>()?))
    };
    (1..=*count).map(version).collect()
}

fn document(matches: &ArgMatches, versions: &[Version]) -> Result<Vec<Block>> {
    let edition = match text(matches, "as") {
        Some("revision") => {
            let summary =
                Store::open(&default_path()?)?.summary(jiff::Timestamp::now().as_second())?;
            return Ok(revision_sheet(&versions[0].1, &summary.mistakes));
        }
        Some("paper") => Edition::Paper,
        Some("key") => Edition::Key,
        _ => Edition::Solutions,
    };
    Ok(versions
        .iter()
        .map(|(title, sets)| handout(title, sets, edition))
        .collect::<Result<Vec<_>>>()?
        .concat())
}
