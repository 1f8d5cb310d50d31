//! A table as a matrix: full or triangular, with or without its diagonal and headings.

use super::sheet::{Sheet, is_missing, is_number};
use crate::data::{Data, Value};
use crate::fault::{Fault, Result, refuse};
use crate::number::{Number, Scalar};
use crate::words::{folded, printable};
use itertools::Itertools;

/// Larger matrices are better given as points.
const CELL_LIMIT: usize = 3000;

struct Shape {
    labels: Option<Vec<String>>,
    /// For each row that has entries, its row in the sheet and the columns of its entries.
    rows: Vec<(usize, Vec<usize>)>,
    /// Whether the same names stand along both edges.
    is_headed_twice: bool,
}

fn is_gap(cell: &str) -> bool {
    is_missing(cell) || ["x", "X", "*", "·", "−"].contains(&cell)
}

fn shape(sheet: &Sheet) -> Shape {
    let is_word = |cell: &str| !is_number(cell) && !is_gap(cell);
    let has_entries = |row: usize| sheet.row(row).any(is_number);
    let mut first = (0..sheet.height()).find(|row| has_entries(*row)).unwrap_or(sheet.height());
    let end = (first..sheet.height())
        .rfind(|row| has_entries(*row) || sheet.width(*row) > 1)
        .map_or(first, |last| last + 1);
    let filled = |row: usize| sheet.row(row).filter(|cell| !cell.is_empty());
    // Headings that are numbers show themselves by running along both edges.
    let numbered = end > first + 2
        && filled(first)
            .skip_while(|cell| !is_number(cell))
            .eq((first + 1..end).map(|row| sheet.cell(row, 0)))
        && {
            let size = end - first - 1;
            (first + 1..end).any(|row| sheet.width(row) == size + 1)
        };
    first += usize::from(numbered);
    let header = (0..first).rfind(|row| filled(*row).filter(|cell| !is_gap(cell)).count() > 1);
    let first = header.map_or(first, |header| header + 1);
    let is_named = numbered || (first..end).any(|row| is_word(sheet.cell(row, 0)));
    let down =
        (first..end).filter(|_| is_named).map(|row| printable(sheet.cell(row, 0))).collect_vec();
    let entries = |row: usize| {
        let columns = usize::from(is_named)..sheet.width(row);
        let lone_gap =
            columns.clone().filter(|column| is_gap(sheet.cell(row, *column))).exactly_one().ok();
        let diagonal = lone_gap.filter(|column| {
            *column - columns.start == row - first
                && (first..end).all(|row| sheet.width(row) + 1 >= columns.start + end - first)
        });
        let mut kept = columns
            .clone()
            .filter(|column| !is_gap(sheet.cell(row, *column)) || Some(*column) == diagonal)
            .collect_vec();
        // The blank last cell of a full matrix's diagonal.
        kept.extend(
            (row + 1 == end
                && sheet.width(first) > columns.end
                && is_gap(sheet.cell(first, columns.start))
                && kept.len() > 1)
                .then_some(columns.end),
        );
        (row, kept)
    };
    let rows = (first..end).map(entries).filter(|(_, columns)| !columns.is_empty()).collect_vec();
    let mut across = header.iter().flat_map(|header| filled(*header)).map(printable).collect_vec();
    let has_corner = across.len() > 1
        && (!is_named || !down.contains(&across[0]))
        && sheet.cell(header.unwrap_or(0), 0) == across[0];
    let widest = rows.iter().map(|(_, columns)| columns.len()).max().unwrap_or(0);
    if has_corner
        && (across.len() > widest + 1
            || (is_named
                && (across[1] == down[0]
                    || across.len() == widest + 1 && across.last() != down.last())))
    {
        across.remove(0);
    }
    // Column headings may be the rows' names shortened, or in another case.
    let is_short_for = |(short, name): (&String, &String)| folded(name).starts_with(&folded(short));
    if across.len() == down.len() && across.iter().zip(&down).all(is_short_for) {
        across.clone_from(&down);
    }
    let is_headed_twice = is_named
        && across.iter().filter(|name| down.contains(name)).count() + 1 >= down.len().max(3);
    let (leading, trailing) = if down.first().is_some_and(|name| !across.contains(name)) {
        (down, across)
    } else {
        (across, down)
    };
    let labels = leading.into_iter().chain(trailing).unique().collect_vec();
    Shape { labels: (!labels.is_empty()).then_some(labels), rows, is_headed_twice }
}

/// The kind of matrix that a table is, if it is one.
pub fn recognized(sheet: &Sheet) -> Option<&'static str> {
    let widest = (0..sheet.height().min(CELL_LIMIT)).map(|row| sheet.width(row)).max()?;
    if sheet.height() > widest + 8 || widest < 3 {
        return None;
    }
    let Shape { rows, is_headed_twice, .. } = shape(sheet);
    let entry =
        |row: usize, column: usize| sheet.float(rows[row].0, *rows[row].1.get(column)?).ok();
    let lengths = rows.iter().map(|(_, columns)| columns.len()).collect_vec();
    let (size, is_upper) = (rows.len(), lengths.iter().rev().copied().eq(1..=rows.len()));
    let is_triangle = is_upper || lengths.iter().copied().eq(1..=size);
    let is_symmetric = lengths.iter().all(|length| *length == size)
        && (0..size).array_combinations().all(|[a, b]| entry(a, b) == entry(b, a));
    let diagonal_is = |value: f64| {
        (0..size).all(|row| entry(row, if is_upper { 0 } else { row }).unwrap_or(0.0) == value)
    };
    match size >= 3 && (is_triangle || is_symmetric) {
        true if diagonal_is(1.0) => Some("similarities"),
        true if diagonal_is(0.0) => Some("distances"),
        _ => {
            (is_headed_twice || (is_triangle && size >= 3 && sheet.is_typed)).then_some("distances")
        }
    }
}

pub fn read_matrix(sheet: &Sheet, key: &'static str, labels: Option<Vec<String>>) -> Result<Data> {
    if sheet.height() > CELL_LIMIT {
        refuse!("this matrix has more than {CELL_LIMIT} rows"; "give the points instead");
    }
    let shape = shape(sheet);
    let in_cell = |fault: Fault, row: usize, column: usize| {
        fault.at(sheet.span(row, column)).prefixed(format!(
            "row {}, column {}",
            sheet.row_number(row),
            column + 1
        ))
    };
    let entry = |row: usize, column: usize| match sheet.cell(row, column) {
        cell if is_gap(cell) => Ok(Number::count((key == "similarities").into())),
        _ => sheet.number(row, column).map_err(|fault| in_cell(fault, row, column)),
    };
    let rows = shape.rows.iter().map(|(row, columns)| {
        columns
            .iter()
            .map(|column| entry(*row, *column))
            .collect::<Result<Vec<_>>>()
            .map(Value::numbers)
    });
    Data::build(key, &Value::List(rows.collect::<Result<_>>()?), labels.or(shape.labels)).map_err(
        |fault| {
            let Some((row, columns)) = fault
                .path
                .first()
                .and_then(|row| shape.rows.get(*row))
                .filter(|_| fault.key == Some(key))
            else {
                return fault;
            };
            let column = fault.path.get(1).and_then(|column| columns.get(*column));
            let span = column
                .map_or(sheet.span(*row, 0).start..sheet.span(*row, usize::MAX).end, |column| {
                    sheet.span(*row, *column)
                });
            fault.at(span)
        },
    )
}
