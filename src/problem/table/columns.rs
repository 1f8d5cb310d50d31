//! Giving each column of a table its role, and reading the rows as points.

use super::Tabulated;
use super::layout::Layout;
use super::sheet::{Sheet, is_number};
use crate::data::{Content, DIMENSION_LIMIT, Data, EXACT_LIMIT, POINT_LIMIT, Points, Value};
use crate::fault::{Fault, Result, refuse};
use crate::number::Numbers;
use crate::words::{clipped, folded, listed, printable};
use itertools::Itertools;
use rayon::prelude::*;
use std::sync::Arc;

const NUMBERING_HEADINGS: [&str; 22] = [
    "",
    "#",
    "no",
    "number",
    "id",
    "index",
    "idx",
    "row",
    "rownames",
    "unnamed0",
    "sno",
    "srno",
    "slno",
    "sr",
    "sn",
    "serial",
    "serialno",
    "rollno",
    "point",
    "object",
    "individual",
    "subject",
];
const CLASS_HEADINGS: [&str; 8] =
    ["class", "label", "target", "species", "cluster", "category", "group", "variety"];
/// With fewer rows, a first column of 1, 2, 3 may well be a measurement.
const TELLING_ROWS: usize = 6;

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub role: Role,
    pub is_numeric: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Used,
    Names,
    RowNumbers,
    Classes,
    LeftOut,
}

impl Role {
    pub fn describe(self) -> &'static str {
        ["used", "the points' names", "row numbers or ids", "classes", "not used"][self as usize]
    }
}

struct Reader<'a> {
    sheet: &'a Sheet,
    layout: Layout,
    /// R writes no heading over its row names.
    unheaded: usize,
}

pub fn read_points(sheet: &Sheet, picked: &[String], wants_records: bool) -> Result<Tabulated> {
    let layout = Layout::find(sheet)?;
    let short_header =
        layout.header.is_some_and(|header| sheet.width(header) + 1 == layout.numeric.len());
    let unheaded = usize::from(
        short_header
            && layout.body.clone().all(|row| sheet.width(row) == layout.numeric.len())
            && (!layout.numeric[0] || sheet.cell(layout.body.start, 0) == "1"),
    );
    let reader = Reader { sheet, layout, unheaded };
    if reader.layout.body.len() > POINT_LIMIT {
        refuse!("the table has {} rows, and the limit is {POINT_LIMIT}", reader.layout.body.len(); "use a sample");
    }
    if !sheet.is_typed && reader.layout.body.len() == 1 && !reader.layout.numeric.contains(&true) {
        refuse!("the table has headings but no rows under them"; "give a row for each point");
    }
    let columns = reader.roles(picked, wants_records)?;
    let with_role = |role: Role| columns.iter().positions(move |column| column.role == role);
    let used: Vec<usize> = if picked.is_empty() {
        with_role(Role::Used).collect()
    } else {
        picked
            .iter()
            .map(|name| reader.find(name))
            .unique_by(|found| found.clone().ok())
            .collect::<Result<_>>()?
    };
    if !(1..=DIMENSION_LIMIT).contains(&used.len()) {
        refuse!("the table has {} columns to cluster on", used.len(); "choose from 1 to {DIMENSION_LIMIT}");
    }
    let mut data = reader.data(&used)?;
    if let Some(column) = with_role(Role::Names)
        .chain(with_role(Role::RowNumbers).filter(|_| data.len() <= EXACT_LIMIT && sheet.is_typed))
        .next()
    {
        data = data
            .labelled(reader.words(column).collect())
            .map_err(|fault| reader.blame(fault, column))?;
    }
    if reader.layout.header.is_some() {
        data.columns = used.iter().map(|column| columns[*column].name.clone()).collect();
    }
    let classes = with_role(Role::Classes)
        .next_back()
        .map(|column| Value::List(reader.words(column).map(Value::Name).collect()));
    let mut notes = vec![format!(
        "Read {} using {}.",
        crate::words::counted(data.len(), "row"),
        listed(used.iter().map(|column| columns[*column].name.clone()))
    )];
    let left_out = columns
        .iter()
        .enumerate()
        .filter(|(index, column)| column.role != Role::Used && !reader.is_blank(*index));
    let left_out = left_out
        .map(|(_, column)| format!("{} ({})", column.name, column.role.describe()))
        .collect_vec();
    notes.extend((!left_out.is_empty()).then(|| format!("Left out {}.", listed(left_out))));
    let counting = used.iter().find(|column| picked.is_empty() && reader.counts_rows(**column));
    notes.extend(counting.map(|column| {
        format!(
            "{} counts up like row numbers, and is used. If it is no measurement, choose the columns.",
            columns[*column].name
        )
    }));
    notes.extend(reader.layout.notes);
    Ok(Tabulated { data: Arc::new(data), columns, classes, notes })
}

impl Reader<'_> {
    fn heading(&self, column: usize) -> &str {
        self.layout
            .header
            .zip(column.checked_sub(self.unheaded))
            .map_or("", |(header, column)| self.sheet.cell(header, column))
    }

    fn name(&self, column: usize) -> String {
        match self.heading(column) {
            "" => format!("column {}", column + 1),
            heading => clipped(&printable(heading).replace('\n', " "), 40),
        }
    }

    fn find(&self, name: &str) -> Result<usize> {
        let columns = 0..self.layout.numeric.len();
        let headed = columns
            .clone()
            .find(|column| self.name(*column) == name)
            .or_else(|| columns.clone().find(|column| folded(&self.name(*column)) == folded(name)));
        let numbered =
            || name.parse::<usize>().ok()?.checked_sub(1).filter(|column| columns.contains(column));
        let names = columns.clone().map(|column| self.name(column)).collect_vec();
        headed
            .or_else(numbered)
            .ok_or_else(|| Fault::unknown("column", name, names.iter().map(String::as_str)))
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.layout.body.clone().map(move |row| self.sheet.cell(row, column))
    }

    fn words(&self, column: usize) -> impl Iterator<Item = String> {
        self.cells(column).map(|cell| printable(cell).replace('\n', " "))
    }

    fn is_blank(&self, column: usize) -> bool {
        self.cells(column).all(str::is_empty)
    }

    fn counts_rows(&self, column: usize) -> bool {
        let from = |start: usize| {
            self.cells(column)
                .enumerate()
                .all(|(row, cell)| cell.trim_end_matches('.').parse() == Ok(row + start))
        };
        self.layout.body.len() > 2 && (from(0) || from(1))
    }

    fn is_numbering(&self, column: usize) -> bool {
        let (written, is_first) =
            (self.heading(column), !self.layout.numeric[..column].contains(&true));
        let heading = folded(written).replace(['.', ':'], "");
        let says_so = NUMBERING_HEADINGS.contains(&heading.as_str())
            || ["ID", "Id", "_id", " id"].iter().any(|end| written.ends_with(end));
        let is_distinct = || {
            self.cells(column)
                .all(|cell| cell.trim_end_matches('.').bytes().all(|byte| byte.is_ascii_digit()))
                && self.cells(column).all_unique()
        };
        let is_axis = heading.starts_with(['x', 'y', 'z']) && heading.len() <= 2;
        let looks_so =
            !self.sheet.is_typed && is_first && !is_axis && self.layout.body.len() >= TELLING_ROWS;
        (says_so && self.layout.header.is_some() && is_distinct())
            || (looks_so && self.counts_rows(column))
    }

    fn roles(&self, picked: &[String], wants_records: bool) -> Result<Vec<Column>> {
        let picked: Vec<usize> =
            picked.iter().map(|name| self.find(name)).collect::<Result<_>>()?;
        let measures = self.layout.numeric.iter().filter(|numeric| **numeric).count();
        let mut columns = Vec::<Column>::new();
        for (column, is_numeric) in self.layout.numeric.iter().copied().enumerate() {
            let is_named = columns.iter().any(|own| own.role == Role::Names);
            let names_classes = CLASS_HEADINGS.contains(&folded(self.heading(column)).as_str());
            let is_distinct =
                || self.cells(column).all_unique() && !self.cells(column).any(str::is_empty);
            let role = match is_numeric {
                _ if picked.contains(&column) => Role::Used,
                true if measures > 1 && self.is_numbering(column) => Role::RowNumbers,
                true if measures > 1 && names_classes && !is_distinct() => Role::Classes,
                true if picked.is_empty() => Role::Used,
                false if self.is_blank(column) => Role::LeftOut,
                false
                    if !is_named
                        && self.layout.numeric.len() > 1
                        && ((self.sheet.is_typed && column == 0 && !wants_records)
                            || is_distinct())
                        && !(self.sheet.is_typed && wants_records && column > 0) =>
                {
                    Role::Names
                }
                false if picked.is_empty() && (wants_records || measures == 0) => Role::Used,
                false if self.sheet.is_typed => Role::Used,
                false if names_classes || self.cells(column).take(1000).unique().count() <= 20 => {
                    Role::Classes
                }
                _ => Role::LeftOut,
            };
            columns.push(Column { name: self.name(column), role, is_numeric });
        }
        if self.sheet.is_typed
            && !wants_records
            && let Some(column) =
                columns.iter().position(|column| column.role == Role::Used && !column.is_numeric)
        {
            let row = self
                .layout
                .body
                .clone()
                .find(|row| !is_number(self.sheet.cell(*row, column)))
                .unwrap_or(self.layout.body.start);
            self.sheet.number(row, column).map_err(|fault| self.in_cell(fault, row, column))?;
        }
        Ok(columns)
    }

    fn in_cell(&self, fault: Fault, row: usize, column: usize) -> Fault {
        let name = self.name(column);
        let column = if self.heading(column).is_empty() { name } else { format!("column {name}") };
        let help = fault.help.clone().map(|help| {
            if self.sheet.is_typed { help } else { format!("{help}; or choose the other columns") }
        });
        help.into_iter().fold(
            fault.prefixed(format!("row {}, {column}", self.sheet.row_number(row))),
            Fault::help,
        )
    }

    /// Points a fault about one item of a column at its cell.
    fn blame(&self, fault: Fault, column: usize) -> Fault {
        let row = self.layout.body.start + fault.path.first().copied().unwrap_or(0);
        self.in_cell(fault.at(self.sheet.span(row, column)), row, column)
    }

    fn data(&self, used: &[usize]) -> Result<Data> {
        let (sheet, body) = (self.sheet, self.layout.body.clone());
        let headed = self.layout.header.map(|header| sheet.width(header) + self.unheaded);
        if let Some((row, width)) = headed
            .and_then(|width| Some((body.clone().find(|row| sheet.width(*row) > width)?, width)))
        {
            let fault = Fault::new(format!(
                "row {} has {} cells under {width} headings",
                sheet.row_number(row),
                sheet.width(row)
            ));
            return Err(fault
                .help("give every column a heading, and put quotes around cells that hold the separator")
                .at(sheet.span(row, width)));
        }
        let all_numeric = used.iter().all(|column| self.layout.numeric[*column]);
        if all_numeric && body.len() > EXACT_LIMIT {
            let mut floats = vec![0.0; body.len() * used.len()];
            let read_row = |(floats, row): (&mut [f64], usize)| {
                let read = |(float, column): (&mut f64, &usize)| {
                    sheet
                        .float(row, *column)
                        .map(|read| *float = read)
                        .map_err(|fault| self.in_cell(fault, row, *column))
                };
                floats.iter_mut().zip(used).try_for_each(read).err()
            };
            let fault = floats
                .par_chunks_mut(used.len())
                .zip(body)
                .with_min_len(4096)
                .find_map_first(read_row);
            return fault.map_or_else(
                || {
                    Ok(Data::of(Content::Points(Arc::new(Points {
                        dimensions: used.len(),
                        values: Numbers::inexact(floats),
                    }))))
                },
                Err,
            );
        }
        let field = |row: usize, column: usize| match sheet.cell(row, column) {
            word if !self.layout.numeric[column] && !word.is_empty() => {
                Ok(Value::Name(printable(word)))
            }
            _ => sheet
                .number(row, column)
                .map(Value::Number)
                .map_err(|fault| self.in_cell(fault, row, column)),
        };
        let rows = body
            .map(|row| {
                used.iter()
                    .map(|column| field(row, *column))
                    .collect::<Result<_>>()
                    .map(Value::List)
            })
            .collect::<Result<_>>()?;
        Data::build(if all_numeric { "points" } else { "records" }, &Value::List(rows), None)
    }
}
