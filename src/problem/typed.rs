//! Data and settings as a book prints them, typed or pasted.

use super::table::{Sheet, read_matrix, read_typed_points, recognized};
use crate::data::{Data, Setting, Shape, Value};
use crate::fault::{Blame, Fault, Result, refuse};
use crate::method::Spec;
use crate::number::Number;
use crate::query::read_loosely;
use crate::words::{folded, printable};
use itertools::Itertools;
use std::ops::Range;

const TEXT_LIMIT: usize = 1 << 20;
const OPENING: [char; 4] = ['(', '[', '{', '⟨'];
const CLOSING: [char; 4] = [')', ']', '}', '⟩'];

/// A word or number, or a bracket of them, perhaps with a name before it.
#[derive(Clone, Debug, Default)]
struct Piece {
    name: Option<String>,
    word: String,
    inside: Option<Vec<Piece>>,
    span: Range<usize>,
}

/// Reads the data for one of the problem-file keys. A fault's span points into `text`.
pub fn read_data(key: &'static str, text: &str, labels: Option<Vec<String>>) -> Result<Data> {
    if text.trim().is_empty() || text.len() > TEXT_LIMIT {
        refuse!("there {}", if text.len() > TEXT_LIMIT { "is over a megabyte of text" } else { "are no data" }; "type or paste a small problem, or open a table file");
    }
    let relabelled = |data: Data| match labels.clone() {
        Some(labels) => data.labelled(labels).on("labels"),
        None => Ok(data),
    };
    let is_bracketed = text.contains(OPENING) && !is_headed_table(text);
    if key == "points"
        && !is_bracketed
        && let Some(matrix) = recognized(&Sheet::of_typed(text))
    {
        let fault = Fault::new(format!("this has the shape of a matrix of {matrix}"));
        return Err(fault
            .help(format!("give it as {matrix}; or, if its rows are points, put each in brackets"))
            .on(matrix));
    }
    let read = match key {
        "documents" => Data::build(
            key,
            &text
                .split(['\n', ';', '|'])
                .map(str::trim)
                .filter(|line| !line.is_empty())
                .collect_vec()
                .into(),
            labels.clone(),
        ),
        "distances" | "similarities" if !is_bracketed => {
            read_matrix(&Sheet::of_typed(text), key, labels.clone())
        }
        "points" | "records"
            if !is_bracketed
                && !text.contains('=')
                && is_table(&Sheet::of_typed(text), text, key) =>
        {
            let sheet = Sheet::of_typed(text);
            read_typed_points(
                &if lies_sideways(&sheet) { sheet.transposed() } else { sheet },
                key == "records",
            )
            .and_then(relabelled)
        }
        _ => from_pieces(key, text, labels.clone()),
    };
    read.map_err(|fault| fault.within(key, text)).on(key)
}

/// A table whose only brackets are in its headings: `Height (cm)`.
fn is_headed_table(text: &str) -> bool {
    text.trim().split_once('\n').is_some_and(|(header, rows)| {
        !rows.contains(OPENING)
            && !rows.contains(CLOSING)
            && !header.contains(|letter: char| letter.is_ascii_digit())
    })
}

fn is_table(sheet: &Sheet, text: &str, key: &str) -> bool {
    let lines = text.trim().lines().map(str::trim_end).collect_vec();
    let runs_on = lines.len() > 1
        && lines[..lines.len() - 1].iter().all(|line| line.ends_with(','))
        && !lines[lines.len() - 1].ends_with(',');
    let is_ragged = || !(0..sheet.height()).map(|row| sheet.width(row)).all_equal();
    key == "records" || (sheet.height() > 1 && !(runs_on && is_ragged()))
}

/// Whether its rows are the axes: `x 1 2 3` over `y 4 5 6`.
fn lies_sideways(sheet: &Sheet) -> bool {
    let heads = (0..sheet.height()).map(|row| folded(sheet.cell(row, 0))).collect_vec();
    let starts_with_axes = |heads: &[String]| {
        [&["x"][..], &["x", "y"], &["x", "y", "z"]].iter().any(|axes| heads == *axes)
    };
    let has_numbers = |row: usize| row < sheet.height() && Number::read(sheet.cell(row, 1)).is_ok();
    (starts_with_axes(&heads) && has_numbers(0) && sheet.width(0) > heads.len() + 1)
        || (heads.len() > 1
            && starts_with_axes(&heads[1..])
            && sheet.width(0) == sheet.width(1)
            && sheet.width(0) > heads.len() + 1)
}

fn from_pieces(key: &'static str, text: &str, labels: Option<Vec<String>>) -> Result<Data> {
    let takes_rows = !matches!(key, "points" | "strings");
    let is_joined = |word: &str| word.trim_matches([',', ';']).contains(',');
    if key == "points"
        && !text.contains(OPENING)
        && text.split_whitespace().filter(|word| is_joined(word)).count() > 1
        && !text.contains(", ")
    {
        let fault = Fault::new("these commas could separate coordinates or be decimal commas");
        return Err(fault
            .help("write points like (1, 2) (5, 4), or decimals like 1.2 5.4")
            .at(0..text.len()));
    }
    let mut items = if takes_rows && !text.contains(OPENING) {
        rows(text)?
    } else {
        pieces(text, &mut 0, 0, key == "points")?
    };
    // The brackets around the whole: `{2, 3, 4}` or `X = [(1, 2), (3, 4)]`.
    while let [Piece { inside: Some(inner), name, span, .. }] = items.as_slice() {
        let holds_rows = inner.iter().all(|piece| piece.inside.is_some());
        if !holds_rows
            && (takes_rows
                || (name.is_some() && text[span.clone()].ends_with(')') && inner.len() <= 3))
        {
            break;
        }
        items = inner.clone();
    }
    let named = items.iter().filter(|piece| piece.name.is_some()).count();
    if named == 1 && items.len() > 1 && items[0].name.is_some() && text.contains(['=', ':']) {
        items[0].name = None;
    } else if let Some(piece) = items.iter().find(|piece| named > 0 && piece.name.is_none()) {
        return Err(Fault::new("this point has no name, but others do")
            .help("name them all, or none")
            .at(piece.span.clone()));
    }
    let names: Option<Vec<String>> = items.iter().map(|piece| piece.name.clone()).collect();
    let value = Value::List(items.iter().map(|piece| piece.value(key == "strings")).collect());
    Data::build(key, &value, labels.or(names)).map_err(|fault| {
        let whole = Piece { inside: Some(items), span: 0..text.len(), ..Piece::default() };
        let piece = fault.path.iter().fold(&whole, |piece, index| {
            piece.inside.as_ref().and_then(|inside| inside.get(*index)).unwrap_or(piece)
        });
        let span = piece.span.clone();
        fault.at(span)
    })
}

/// Each line, or each part between semicolons, as if it stood in brackets.
fn rows(text: &str) -> Result<Vec<Piece>> {
    let row = |line: &str| {
        let start = line.as_ptr() as usize - text.as_ptr() as usize;
        let mut inside = pieces(&text[..start + line.len()], &mut { start }, 0, false)?;
        Ok(Piece {
            name: inside.first_mut().and_then(|first| first.name.take()),
            inside: Some(inside),
            span: start..start + line.len(),
            ..Piece::default()
        })
    };
    text.split(['\n', ';']).filter(|line| !line.trim().is_empty()).map(row).collect()
}

/// Reads from `at` to the closing bracket, or to the end at depth 0. With `names_numbers`, a word names the number after it.
fn pieces(text: &str, at: &mut usize, depth: usize, names_numbers: bool) -> Result<Vec<Piece>> {
    let is_separator = |letter: char| letter.is_whitespace() || ",;|\"“”".contains(letter);
    let mut items = Vec::<Piece>::new();
    let mut name = None::<Piece>;
    while let Some(letter) = text[*at..].chars().next() {
        let start = *at;
        *at += letter.len_utf8();
        let mut piece = Piece::default();
        match letter {
            _ if is_separator(letter) => continue,
            '=' | ':' => {
                name = name.or_else(|| items.pop_if(|last| last.inside.is_none()));
                continue;
            }
            _ if CLOSING.contains(&letter) && depth > 0 => {
                return Ok(items.into_iter().chain(name).collect());
            }
            _ if CLOSING.contains(&letter) || (OPENING.contains(&letter) && depth > 3) => {
                return Err(Fault::new("this bracket has no partner")
                    .help("remove it, or add the other")
                    .at(start..*at));
            }
            _ if OPENING.contains(&letter) => {
                piece.inside = Some(
                    pieces(text, at, depth + 1, names_numbers)
                        .map_err(|fault| fault.at(start..start + letter.len_utf8()))?,
                );
                name = name.or_else(|| {
                    items.pop_if(|last| {
                        last.inside.is_none()
                            && last.name.is_none()
                            && (last.span.end == start || !last.is_numeric())
                    })
                });
            }
            _ => {
                *at += text[*at..]
                    .find(|letter| {
                        is_separator(letter)
                            || "=:".contains(letter)
                            || OPENING.contains(&letter)
                            || CLOSING.contains(&letter)
                    })
                    .unwrap_or(text.len() - *at);
                piece.word = printable(text[start..*at].trim_end_matches('.'));
                if piece.word.is_empty()
                    || (names_numbers && ["and", "&"].contains(&piece.word.as_str()))
                {
                    continue;
                }
                let is_name = |last: &mut Piece| {
                    last.inside.is_none()
                        && last.name.is_none()
                        && last.word.starts_with(char::is_alphabetic)
                };
                name = name.or_else(|| {
                    items.pop_if(|last| {
                        names_numbers
                            && depth == 0
                            && piece.is_numeric()
                            && is_name(last)
                            && !text[last.span.end..start].contains(',')
                    })
                });
            }
        }
        items.push(Piece { name: name.take().map(|name| name.word), span: start..*at, ..piece });
    }
    if depth > 0 {
        refuse!("this bracket is never closed"; "add its partner");
    }
    Ok(items.into_iter().chain(name).collect())
}

impl Piece {
    fn is_numeric(&self) -> bool {
        Number::read(&self.word).is_ok()
    }

    fn value(&self, as_text: bool) -> Value {
        match (&self.inside, Number::read(&self.word)) {
            (Some(inside), _) => {
                Value::List(inside.iter().map(|piece| piece.value(as_text)).collect())
            }
            (None, Ok(number)) if !as_text => number.into(),
            _ => self.word.as_str().into(),
        }
    }
}

/// Names between commas or, if there are none, spaces.
pub fn read_words(text: &str) -> Vec<String> {
    let words = text.split(
        |letter: char| if text.contains(',') { letter == ',' } else { letter.is_whitespace() },
    );
    words.map(|word| printable(word.trim())).filter(|word| !word.is_empty()).collect()
}

/// A setting as typed. A fault's span points into `text`.
pub fn read_setting(spec: &Spec, setting: &Setting, text: &str) -> Result<Value> {
    let text = text.trim();
    let is_list = setting.example.contains(' ') && setting.shape != Shape::Place;
    if !setting.choices.is_empty()
        || (setting.shape == Shape::Place
            && spec.data.points().is_none()
            && !text.contains(OPENING))
    {
        return Ok(printable(text).into());
    }
    let words = read_words(text);
    if is_list
        && !words.is_empty()
        && words.iter().all(|word| spec.data.by_label(word).is_some())
        && setting.shape != Shape::Groups
    {
        return Ok(words.into());
    }
    let read = || {
        let mut items = if text.contains(';') && !text.contains(OPENING) {
            rows(text)?
        } else {
            pieces(text, &mut 0, 0, false)?
        };
        let dimensions = spec.data.points().map_or(1, |points| points.dimensions);
        let is_one_place = |inner: &[Piece]| {
            is_list
                && dimensions > 1
                && inner.len() == dimensions
                && inner.iter().all(Piece::is_numeric)
                && text.ends_with(')')
        };
        if let [Piece { inside: Some(inner), .. }] = items.as_slice()
            && !is_one_place(inner)
            && (setting.shape != Shape::Groups || inner.iter().all(|piece| piece.inside.is_some()))
        {
            items = inner.clone();
        }
        let values = items.iter().map(|piece| piece.value(false)).collect_vec();
        Ok(if is_list || values.len() > 1 { Value::List(values) } else { read_loosely(text)? })
    };
    read().map_err(|fault: Fault| fault.within(setting.name, text)).on(setting.name)
}

/// The text that `read_setting` reads back as this value.
pub fn setting_text(data: &Data, setting: &Setting, value: &Value) -> String {
    fn written(data: &Data, value: &Value, brackets: [&str; 2]) -> String {
        match value.items() {
            Ok(items) => format!(
                "{}{}{}",
                brackets[0],
                items.iter().map(|item| written(data, item, ["(", ")"])).join(", "),
                brackets[1]
            ),
            Err(_) => value.word().unwrap_or_else(|_| data.text(value)),
        }
    }
    let brackets = if setting.shape == Shape::Groups { ["{", "}"] } else { ["(", ")"] };
    value.items().map_or_else(
        |_| written(data, value, brackets),
        |items| items.iter().map(|item| written(data, item, brackets)).join(", "),
    )
}
