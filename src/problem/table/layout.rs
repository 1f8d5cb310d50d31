//! Finding the header and the body of a table among titles, notes and totals.

use super::sheet::{SAMPLE, Sheet, is_missing, is_number};
use crate::fault::{Result, refuse};
use crate::words::folded;
use itertools::Itertools;
use std::ops::Range;

pub struct Layout {
    pub header: Option<usize>,
    pub body: Range<usize>,
    /// For each column, whether it holds numbers.
    pub numeric: Vec<bool>,
    pub notes: Vec<String>,
}

impl Layout {
    pub fn find(sheet: &Sheet) -> Result<Self> {
        let sample = 0..sheet.height().min(SAMPLE);
        let widths = sample.clone().map(|row| sheet.width(row)).counts();
        let Some((usual, _)) = widths.into_iter().max_by_key(|(width, count)| (*count, *width))
        else {
            refuse!("the table is empty"; "give a row for each point");
        };
        let filled = |row: usize| sheet.row(row).filter(|cell| !cell.is_empty()).count();
        let most_filled = sample.clone().map(filled).max().unwrap_or(0);
        let is_note = |row: usize| {
            let is_alone = filled(row) == 1 && most_filled > 1 && !sheet.row(row).any(is_number);
            is_alone || sheet.cell(row, 0).starts_with("# ")
        };
        // Before a blank row, short rows are notes even if they have two cells, as in `Year,2020`.
        let precedes_gap = |row: usize| {
            let is_short = |row: usize| {
                sheet.width(row) < usual || (usual == 1 && !is_number(sheet.cell(row, 0)))
            };
            let gap = (row..sample.end - 1)
                .take_while(|row| is_short(*row))
                .find(|row| sheet.row_number(row + 1) > sheet.row_number(*row) + 1);
            !is_number(sheet.cell(row, 0))
                && gap.is_some_and(|gap| !sheet.row(gap + 1).any(is_number))
        };
        let is_title = |row: usize| {
            usual == 1
                && row + 1 < sample.end
                && (row..row + 2)
                    .all(|row| !is_number(sheet.cell(row, 0)) && !is_missing(sheet.cell(row, 0)))
        };
        let first = sample
            .clone()
            .find(|row| !is_note(*row) && !precedes_gap(*row) && !is_title(*row))
            .unwrap_or(0);
        let is_total = |row: usize| {
            ["total", "totals", "grandtotal", "sum", "average", "mean"]
                .contains(&folded(sheet.cell(row, 0).trim_end_matches(':')).as_str())
        };
        let is_footnote = |row: usize| {
            is_note(row)
                && (sheet.row_number(row) > sheet.row_number(row - 1) + 1
                    || sheet.cell(row, 0).contains([':', '#'])
                    || is_note(row - 1))
        };
        let end = (first + 1..sheet.height())
            .rfind(|row| !is_footnote(*row) && !is_total(*row))
            .unwrap_or(first)
            + 1;
        let judged = if end > first + 1 { first + 1..end.min(first + SAMPLE) } else { first..end };
        let width = (first..end).map(|row| sheet.width(row)).max().unwrap_or(0);
        let holds_numbers = |column: usize| {
            let cells =
                judged.clone().map(|row| sheet.cell(row, column)).filter(|cell| !is_missing(cell));
            let numbers = cells.clone().filter(|cell| is_number(cell)).count();
            numbers > 0 && numbers * 2 >= cells.count()
        };
        let numeric: Vec<bool> = (0..width).map(holds_numbers).collect();
        let has_header = end > first + 1 && is_header(sheet, first, &numeric, judged);
        let mut notes = vec![];
        if end < sheet.height() {
            notes.push(format!(
                "Left out the totals or notes from row {} on.",
                sheet.row_number(end)
            ));
        }
        if !has_header
            && first > 0
            && !sheet.is_typed
            && sheet.row_number(first) == sheet.row_number(first - 1) + 1
            && sheet.width(first - 1) == 1
            && width == 2
            && (first..end).all(|row| {
                sheet.row(row).all(|cell| {
                    cell.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
                })
            })
        {
            refuse!("`{}` heads one column, but the rows have commas in them", sheet.cell(first - 1, 0); "use decimal points, or give both columns a heading");
        }
        Ok(Self {
            header: has_header.then_some(first),
            body: first + usize::from(has_header)..end,
            numeric,
            notes,
        })
    }
}

fn is_header(sheet: &Sheet, row: usize, numeric: &[bool], below: Range<usize>) -> bool {
    let columns = || numeric.iter().positions(|numeric| *numeric);
    let cells = || columns().map(|column| sheet.cell(row, column));
    if columns().next().is_none() {
        // Among words alone, a header repeats nothing that its columns hold.
        return !sheet.is_typed
            && sheet.row(row).enumerate().all(|(column, cell)| {
                below.clone().all(|other| sheet.cell(other, column) != cell)
            });
    }
    let (words, numbers) = (
        cells().filter(|cell| !is_number(cell) && !is_missing(cell)).count(),
        cells().filter(|cell| is_number(cell)).count(),
    );
    if words > numbers || (numbers == 0 && sheet.width(row) < numeric.len()) {
        return true;
    }
    // Years, or the 0, 1, 2 that programs write for columns with no names.
    let Ok(wholes) = cells()
        .filter(|cell| is_number(cell))
        .map(str::parse::<i64>)
        .collect::<std::result::Result<Vec<_>, _>>()
    else {
        return false;
    };
    let is_year = |cell: &str| cell.parse().is_ok_and(|year: i64| (1900..=2100).contains(&year));
    let are_years = wholes.iter().all(|whole| (1900..=2100).contains(whole))
        && below.clone().all(|other| columns().all(|column| !is_year(sheet.cell(other, column))));
    let has_decimals = || {
        below.len() >= 20
            && columns()
                .all(|column| below.clone().any(|other| sheet.cell(other, column).contains('.')))
    };
    let are_positions = wholes.iter().copied().eq(0..wholes.len() as i64)
        && (sheet.cell(row, 0).is_empty() || has_decimals());
    !sheet.is_typed && wholes.len() > 1 && (are_years || are_positions)
}
