//! A document as plain text, 80 columns wide.

use crate::export::Block;
use crate::terminal::paint::{self, TableView, Theme, to_text};
use crate::trace::{Figure, Table};
use crate::words::letter;
use itertools::Itertools;

const WIDTH: u16 = 80;

pub fn plain_text(blocks: &[Block]) -> String {
    rows(blocks)
        .iter()
        .map(|row| format!("{}\n", row.trim_end()))
        .dedup_by(|a, b| a == "\n" && b == "\n")
        .skip_while(|row| row == "\n")
        .collect()
}

fn rows(blocks: &[Block]) -> Vec<String> {
    let filled = |text: &str, indent: &str| {
        let options = textwrap::Options::new(WIDTH.into())
            .subsequent_indent(indent)
            .word_separator(textwrap::WordSeparator::AsciiSpace);
        textwrap::wrap(text, options).into_iter().map(String::from).collect_vec()
    };
    let block = |block: &Block| match block {
        Block::Heading(level, text) => {
            vec![
                String::new(),
                text.clone(),
                if *level == 1 { "═" } else { "─" }.repeat(paint::width(text).min(WIDTH.into())),
            ]
        }
        Block::Text(text) => filled(text, ""),
        Block::Lesson(source) => paint::markdown(source, WIDTH.into(), Theme::default())
            .iter()
            .map(ToString::to_string)
            .collect(),
        Block::Working(lines) => {
            lines.iter().flat_map(|line| filled(&format!("    {line}"), "        ")).collect()
        }
        Block::Exhibit(tables, drawing) => {
            let parts = tables.iter().map(table).chain(drawing.iter().map(figure));
            parts
                .flat_map(|rows| [String::new()].into_iter().chain(rows).chain([String::new()]))
                .collect()
        }
        Block::Options(options) => {
            let option = |(index, (text, drawing)): (usize, &(String, Option<Figure>))| {
                filled(&format!("  ({}) {text}", letter(index)), "      ")
                    .into_iter()
                    .chain(drawing.iter().flat_map(figure))
                    .collect_vec()
            };
            options.iter().enumerate().flat_map(option).collect()
        }
        Block::Together(blocks) => rows(blocks),
    };
    blocks.iter().flat_map(block).collect()
}

fn table(table: &Table) -> Vec<String> {
    let table = &Table { focus: None, ..table.clone() };
    let least = TableView::new(table, WIDTH);
    // Nothing scrolls on paper, so a table that cannot fit runs wide instead.
    let view = if least.width() < WIDTH { least } else { TableView::narrow(table) };
    let width = view.width() + if view.width() < 60 { 2 * table.header.len() as u16 } else { 0 };
    let mut cue = String::new();
    let rows = to_text(width, view.height(), |area, buffer| {
        cue = view.paint([0, 0], area, buffer, Theme::default())
    });
    let title = [&table.title, &cue].into_iter().filter(|text| !text.is_empty()).join(", ");
    (!title.is_empty()).then(|| format!("  {title}")).into_iter().chain(rows).collect()
}

pub fn figure(figure: &Figure) -> Vec<String> {
    let (width, height) = paint::whole_size(figure);
    let (width, height) = match figure {
        _ if paint::is_strip(figure) => (WIDTH - 4, height + 1),
        Figure::Bars(bars) => (60, bars.bars.len().clamp(2, 60) as u16),
        // Spare rows let the gaps between heights show.
        Figure::Dendrogram(_) => {
            ((width * 3 / 2).min(WIDTH).max(width), (height * 3 / 2).min(20).max(height))
        }
        _ => (56, 14),
    };
    let mut caveat = String::new();
    let mut rows = to_text(width, height, |area, buffer| {
        caveat = paint::figure(figure, [0, 1], area, buffer, Theme::default()).caveat;
    });
    let notes = [paint::key(figure, [0, 1]), caveat].into_iter().filter(|note| !note.is_empty());
    rows.extend(notes.map(|note| format!("  {note}")));
    rows
}
