//! `progress`: showing, exporting and resetting it.

use super::{Status, console, json_switch, option, output, switch, text};
use crate::export::Block;
use crate::fault::{Fault, Result, refuse};
use crate::problem::course;
use crate::progress::{Change, Summary};
use crate::terminal::store::{Store, default_path};
use crate::terminal::text::plain_text;
use crate::tutor::Skill;
use clap::{ArgMatches, Command};
use serde_json::{Value as Json, json};
use std::io::IsTerminal;
use std::path::Path;

pub fn command() -> Command {
    Command::new("progress")
        .about("Show, export or reset your progress")
        .arg(option("export", "FILE", "Write every answer to a CSV file"))
        .arg(output::force_switch().requires("export"))
        .arg(option(
            "exam-date",
            "DATE",
            "Set the exam date, as in 2027-02-14, or none; no review falls after it",
        ))
        .arg(switch("reset", "Forget every answer, after confirming"))
        .arg(switch("yes", "Reset without asking").requires("reset"))
        .arg(json_switch())
}

pub fn run(matches: &ArgMatches) -> Result<Status> {
    let (path, now) = (default_path()?, jiff::Timestamp::now().as_second());
    let store = Store::open(&path)?;
    if let Some(date) = text(matches, "exam-date") {
        store.apply([&Change::exam_date(date)?])?;
    }
    if let Some(file) = text(matches, "export").map(Path::new) {
        let table = spreadsheet(&store).map_err(|error| Fault::new(error.to_string()))?;
        output::save_output(matches, file, &table, table.lines().next().unwrap_or_default())?;
    }
    if matches.get_flag("reset") && (matches.get_flag("yes") || confirmed()?) {
        store.reset()?;
    }
    let summary = store.summary(now)?;
    let skills = summary.skills(course()?);
    if matches.get_flag("json") {
        console::print_json(&as_json(&store, &summary, &skills)?)?;
    } else {
        let mut blocks: Vec<Block> = summary.headlines(now).into_iter().map(Block::Text).collect();
        let mut table = summary.skill_table(&skills, now);
        table.rows.retain(|row| row[1].text != "·");
        blocks.extend((!table.rows.is_empty()).then(|| Block::Exhibit(vec![table], None)));
        blocks.extend(summary.mistake_lines().into_iter().map(Block::Text));
        console::print(matches, &format!("{}Kept in {}\n", plain_text(&blocks), path.display()))?;
    }
    Ok(Status::Fine)
}

fn confirmed() -> Result<bool> {
    if !std::io::stdin().is_terminal() {
        refuse!("resetting needs your confirmation"; "run it in a terminal, or add --yes");
    }
    console::say("This forgets every answer and mock exam. Type yes to go on.");
    let is_yes = std::io::stdin()
        .lines()
        .next()
        .is_some_and(|line| line.is_ok_and(|line| line.trim().eq_ignore_ascii_case("yes")));
    console::say(if is_yes { "Reset." } else { "Nothing was changed." });
    Ok(is_yes)
}

fn spreadsheet(store: &Store) -> std::result::Result<String, Box<dyn std::error::Error>> {
    // A spreadsheet would run a cell that starts like a formula.
    let inert = |cell: String| {
        if cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err() {
            format!("'{cell}")
        } else {
            cell
        }
    };
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    writer.write_record(Store::COLUMNS)?;
    store.log()?.into_iter().try_for_each(|row| writer.write_record(row.into_iter().map(inert)))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn as_json(store: &Store, summary: &Summary, skills: &[Skill]) -> Result<Json> {
    let skill = |skill: &Skill| {
        let memory = summary.history.memories.get(&skill.id)?;
        let due =
            jiff::Timestamp::from_second(memory.due_before(summary.history.exam)).ok()?.to_string();
        Some(
            json!({ "id": skill.id, "title": skill.title, "answered": memory.asked, "right": memory.right, "mastery": memory.mastery(), "due": due }),
        )
    };
    let marks = |marks: crate::tutor::Marks| marks.0 as f64 / 3.0;
    Ok(json!({
        "answered": summary.totals().0,
        "right": summary.totals().1,
        "exam_date": store.exam_date()?.map(|date| date.to_string()),
        "skills": skills.iter().filter_map(skill).collect::<Json>(),
        "mistakes": summary.mistakes.iter().map(|(rule, times)| json!({ "id": rule.id, "times": times })).collect::<Json>(),
        "days": summary.trend.iter().map(|(ago, answered, right)| json!({ "days_ago": ago, "answered": answered, "right": right })).collect::<Json>(),
        "exams": summary.exams.iter().map(|(score, possible)| json!({ "score": marks(*score), "out_of": marks(*possible) })).collect::<Json>(),
    }))
}
