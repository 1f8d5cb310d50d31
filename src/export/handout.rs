//! Question papers, answer keys, worked solutions and the revision sheet.

use super::{Block, solution};
use crate::fault::Result;
use crate::problem::{Kind, Problem, ProblemSet};
use crate::trace::{Cell, Rule, Table};
use crate::tutor::{Posed, Response};
use crate::words::{counted, letter};
use pulldown_cmark::{Event, Parser, Tag};
use std::collections::HashSet;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edition {
    Paper,
    Key,
    Solutions,
}

/// The sets under one title, with their questions numbered through.
pub fn handout(title: &str, sets: &[Arc<ProblemSet>], edition: Edition) -> Result<Vec<Block>> {
    let suffix = ["", ": answer key", ": worked solutions"][edition as usize];
    let mut blocks = vec![Block::Heading(1, format!("{title}{suffix}"))];
    let (mut number, mut key) = (0, Table::new("", ["Question", "Type", "Marks", "Key"]));
    for set in sets {
        if edition == Edition::Solutions {
            blocks.extend((sets.len() > 1).then(|| Block::Heading(2, set.title.clone())));
            blocks.extend((!set.lesson.is_empty()).then(|| Block::Lesson(set.lesson.clone())));
        }
        for problem in &set.problems {
            let questions: Vec<Posed> =
                Posed::all(problem)?.into_iter().map(Posed::checked).collect::<Result<_>>()?;
            if edition == Edition::Solutions {
                blocks.push(Block::Heading(2, problem.title.clone()));
                blocks.extend(worked(problem, &questions, &mut number)?);
                continue;
            }
            let mut given = Default::default();
            for posed in &questions {
                number += 1;
                let (kind, marks) = (
                    posed.question().kind.name().to_uppercase(),
                    posed.question().marks.to_string(),
                );
                key.rows.push(
                    [number.to_string(), kind, marks, posed.key_text()].map(Cell::new).into(),
                );
                if edition == Edition::Paper {
                    let space = (posed.question().kind == Kind::Nat)
                        .then(|| Block::Text("Answer __________".into()));
                    blocks.push(Block::Together(
                        [numbered(posed, number, &mut given)?].into_iter().chain(space).collect(),
                    ));
                }
            }
        }
    }
    match edition {
        Edition::Key => blocks.push(Block::Exhibit(vec![key], None)),
        Edition::Paper => {
            let marks = sets
                .iter()
                .flat_map(|set| &set.problems)
                .flat_map(|problem| &problem.questions)
                .map(|question| question.marks);
            let rules = "A wrong MCQ answer costs a third of its marks. MSQ and NAT have no penalty and no partial credit.";
            blocks.insert(
                1,
                Block::Text(format!("Name {}    Roll number {}", "_".repeat(30), "_".repeat(14))),
            );
            blocks.insert(
                2,
                Block::Text(format!(
                    "{}, {}. {rules}",
                    counted(number, "question"),
                    counted(marks.sum(), "mark")
                )),
            );
        }
        Edition::Solutions => {}
    }
    Ok(blocks)
}

fn worked(problem: &Problem, questions: &[Posed], number: &mut usize) -> Result<Vec<Block>> {
    let mut blocks = vec![];
    let (mut given, mut shown) = Default::default();
    for posed in questions {
        *number += 1;
        blocks.push(numbered(posed, *number, &mut given)?);
        blocks.extend(answer(posed, &mut shown));
    }
    if questions.is_empty() && !problem.spec.data.is_empty() {
        let story = problem.solver()?.trace.story()?;
        blocks.extend(
            Block::paragraph(&problem.text)
                .into_iter()
                .chain(solution(&story, story.timeline.last())),
        );
    }
    blocks.extend(
        Block::paragraph(&problem.source)
            .map(|_| Block::Text(format!("Source: {}", problem.source))),
    );
    Ok(blocks)
}

/// Equal for blocks that a reader could not tell apart.
fn as_printed(blocks: &[Block]) -> String {
    super::html::fragment(blocks, &mut super::svg::svg).into_string()
}

/// `given` remembers the data last printed, and for which question. They need not be printed again.
fn numbered(posed: &Posed, number: usize, given: &mut (String, usize)) -> Result<Block> {
    let question = posed.question();
    let heading = format!(
        "Q{number} · {} · {}",
        question.kind.name().to_uppercase(),
        counted(question.marks, "mark")
    );
    let mut data = data(posed)?;
    let fresh = as_printed(&data[data.len() - 1..]);
    let has_data = !matches!(data.last(), Some(Block::Exhibit(tables, None)) if tables.is_empty());
    if given.0 == fresh && has_data {
        data.pop();
        data.retain(
            |block| !matches!(block, Block::Text(text) if *text == posed.problem.text.trim()),
        );
        data.push(Block::Text(format!("The data are those of Q{}.", given.1)));
    } else {
        *given = (fresh, number);
    }
    let options = (question.kind != Kind::Nat).then(|| options(posed));
    Ok(Block::Together(
        [Block::Heading(3, heading)]
            .into_iter()
            .chain(data)
            .chain([asking(posed)])
            .chain(options)
            .collect(),
    ))
}

pub(super) fn data(posed: &Posed) -> Result<Vec<Block>> {
    let scene = posed.statement()?;
    let texts = [&posed.problem.text, &scene.sentence, &scene.working.join(" ")]
        .map(|text| Block::paragraph(text));
    Ok(texts.into_iter().flatten().chain([Block::Exhibit(scene.tables, scene.figure)]).collect())
}

pub(super) fn asking(posed: &Posed) -> Block {
    let instruction = if posed.question().kind == Kind::Mcq {
        String::new()
    } else {
        format!(" ({})", posed.instruction())
    };
    Block::Text(format!("{}{instruction}", posed.question().text.trim()))
}

pub(super) fn options(posed: &Posed) -> Block {
    Block::Options(
        (0..posed.values.len())
            .map(|option| (posed.option_text(option), posed.option_figure(option)))
            .collect(),
    )
}

/// The key, the reasons and the working. `shown` holds the steps already written for this problem.
pub(super) fn answer(posed: &Posed, shown: &mut HashSet<String>) -> Vec<Block> {
    let mut blocks = vec![Block::Heading(4, format!("Answer: {}", posed.key_text()))];
    blocks.extend(Block::paragraph(&posed.question().explanation));
    if let Response::Options(right) = &posed.key {
        for (option, reason) in (0..posed.values.len())
            .map(|option| (option, posed.reason(option)))
            .filter(|(_, reason)| !reason.is_empty())
        {
            let verdict = if right.contains(&option) { "right" } else { "wrong" };
            blocks.push(Block::Text(format!("{} is {verdict}. {reason}", letter(option))));
        }
    }
    let options = (0..posed.values.len())
        .map(Some)
        .filter(|_| posed.answer.is_none() && posed.question().is_computed());
    let (was_shown, mut has_skipped) = (!shown.is_empty(), false);
    // The same step gains or loses its figure with where the solution ends, so go by its words.
    let mut is_new = |step: &Block| {
        let Block::Together(parts) = step else { return true };
        let words = as_printed(
            &parts
                .iter()
                .filter(|part| !matches!(part, Block::Exhibit(..)))
                .cloned()
                .collect::<Vec<_>>(),
        );
        let is_new = shown.insert(words);
        has_skipped |= !is_new;
        is_new
    };
    for option in options.chain(posed.answer.is_some().then_some(None)) {
        let Ok((story, step)) = posed.working(option) else { continue };
        let steps: Vec<Block> = solution(&story, step).into_iter().filter(&mut is_new).collect();
        blocks.extend(
            option
                .filter(|_| !steps.is_empty())
                .map(|option| Block::Text(format!("For option {}:", letter(option)))),
        );
        blocks.extend(steps);
    }
    blocks.extend(
        (was_shown && has_skipped)
            .then(|| Block::Text("Steps worked above are not repeated.".into())),
    );
    blocks
}

/// The formulas of every lesson, then the student's own mistakes.
pub fn revision_sheet(sets: &[Arc<ProblemSet>], mistakes: &[(&Rule, i64)]) -> Vec<Block> {
    let mut blocks =
        vec![Block::Heading(1, "Revision sheet".into()), Block::Heading(2, "Your mistakes".into())];
    blocks.extend(mistakes.is_empty().then(|| Block::Text("None has been recorded yet.".into())));
    for (rule, times) in mistakes {
        blocks.push(Block::Text(format!(
            "{}: your answer was what you get if you {}. {}",
            counted(*times as usize, "time"),
            rule.deed,
            rule.ours
        )));
    }
    blocks.push(Block::Heading(2, "Formulas".into()));
    for set in sets {
        let (mut formulas, mut in_code) = (vec![], false);
        for event in Parser::new(&set.lesson) {
            match event {
                Event::Text(text) if in_code => formulas.extend(text.lines().map(String::from)),
                event => in_code = matches!(event, Event::Start(Tag::CodeBlock(_))),
            }
        }
        if !formulas.is_empty() {
            blocks.push(Block::Together(vec![
                Block::Heading(4, set.title.clone()),
                Block::Working(formulas),
            ]));
        }
    }
    blocks
}
