//! A document as Markdown, for notes.

use super::Block;
use crate::trace::{Figure, Table};
use crate::words::letter;
use itertools::Itertools;
use pulldown_cmark::{Event, Parser, Tag};

/// How a document of this edition starts, by which it is told from a user's own notes.
pub fn markdown_opening(edition: &str) -> String {
    format!("[//]: # (Written by cluster-tutor: {edition})")
}

/// Turns a figure into rows of text.
type Draw = fn(&Figure) -> Vec<String>;

pub fn markdown(blocks: &[Block], edition: &str, draw: Draw) -> String {
    format!("{}\n\n{}", markdown_opening(edition), fragment(blocks, draw))
}

fn fragment(blocks: &[Block], draw: Draw) -> String {
    let figure = |figure: &Figure| code(&draw(figure));
    let block = |block: &Block| match block {
        Block::Heading(level, text) => format!("{} {}\n\n", "#".repeat(*level), escaped(text)),
        Block::Text(text) => format!("{}\n\n", escaped(text)),
        Block::Lesson(source) => format!("{}\n\n", inert(source.trim())),
        Block::Working(lines) => code(lines),
        Block::Exhibit(tables, drawing) => {
            tables.iter().map(table).chain(drawing.iter().map(figure)).collect()
        }
        Block::Options(options) => {
            let option = |(index, (text, drawing)): (usize, &(String, Option<Figure>))| {
                format!(
                    "({}) {}\n\n{}",
                    letter(index),
                    escaped(text),
                    drawing.iter().map(figure).join("")
                )
            };
            options.iter().enumerate().map(option).collect()
        }
        Block::Together(blocks) => fragment(blocks, draw),
    };
    blocks.iter().map(block).collect()
}

fn escaped(text: &str) -> String {
    let text = text.split_whitespace().join(" ");
    let opening = text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(0);
    let escape = |(at, letter): (usize, char)| {
        let starts_list = at == opening
            && "-+.)=".contains(letter)
            && text[at + 1..].starts_with([' ', '-', '=']);
        (starts_list || "\\`*_[]<>&|#~$".contains(letter))
            .then_some('\\')
            .into_iter()
            .chain([letter])
    };
    text.char_indices().flat_map(escape).collect()
}

/// A lesson with its raw HTML, images and links turned into text.
fn inert(source: &str) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for (event, span) in Parser::new(source).into_offset_iter() {
        let plain = match event {
            _ if span.start < done => continue,
            Event::Start(Tag::Link { dest_url, .. }) if dest_url.starts_with("http") => continue,
            Event::Start(Tag::Link { dest_url, .. }) if dest_url.starts_with('#') => {
                source[span.clone()].trim_start_matches('[').split(']').next().unwrap_or_default()
            }
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::HtmlBlock)
            | Event::InlineHtml(_) => source[span.clone()].trim_end(),
            _ => continue,
        };
        text += &source[done..span.start];
        text += &escaped(plain);
        done = span.start + source[span].trim_end().len();
    }
    text + &source[done..]
}

fn code(lines: &[String]) -> String {
    let longest =
        lines.iter().flat_map(|line| line.split(|letter| letter != '`')).map(str::len).max();
    let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n\n", lines.join("\n").trim_end())
}

fn table(table: &Table) -> String {
    let columns = table.rows.iter().map(Vec::len).chain([table.header.len()]).max().unwrap_or(0);
    let row = |cells: Vec<String>| {
        format!("| {} |\n", cells.into_iter().pad_using(columns, |_| String::new()).join(" | "))
    };
    let rows = table
        .rows
        .iter()
        .map(|cells| row(cells.iter().map(|cell| escaped(&cell.marked(false))).collect()));
    let title = if table.title.is_empty() {
        String::new()
    } else {
        format!("*{}*\n\n", escaped(&table.title))
    };
    let omitted = if table.omitted > 0 {
        format!("{} more rows are left out.\n\n", table.omitted)
    } else {
        String::new()
    };
    let header = row(table.header.iter().map(|heading| escaped(heading)).collect());
    format!("{title}{header}{}{}\n{omitted}", row(vec![":-:".into(); columns]), rows.format(""))
}
