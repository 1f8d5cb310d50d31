//! Rows of text cells, from a delimited file, a workbook or typed lines.

use crate::fault::{Fault, Result};
use crate::number::{MINUS_SIGNS, Number};
use calamine::Reader;
use std::borrow::Cow;
use std::ops::Range;

/// How many rows decide the separator and the shape of the table.
pub(super) const SAMPLE: usize = 200;
const PARALLEL_BYTES: usize = 1 << 18;

#[derive(Default)]
pub struct Sheet {
    text: String,
    cells: Vec<Range<u32>>,
    /// Each row that is not blank: its first cell, and its number in the file.
    rows: Vec<(u32, u32)>,
    /// Whether `1,234` has a decimal comma; `None` if nothing in the table tells.
    decimal_comma: Option<bool>,
    /// Typed tables are taken more literally, and their faults can be marked in the text.
    pub is_typed: bool,
}

impl Sheet {
    pub fn of_csv(text: String) -> Self {
        let sample = &text[..text.floor_char_boundary(1 << 16)];
        let trials = b"\t;|, ".map(|separator| (separator, Self::split(sample, separator, SAMPLE)));
        let fits = |sheet: &Self, numeric: bool| {
            let fitting = (0..sheet.height()).filter(|row| {
                sheet.width(*row) > 1 && (!numeric || sheet.row(*row).any(is_number))
            });
            fitting.count() * 2 >= sheet.height().max(1)
        };
        let is_column = trials[0].1.height() > 0
            && (1..trials[3].1.height())
                .all(|row| trials[3].1.width(row) == 1 && is_number(trials[3].1.cell(row, 0)));
        let found = [true, false]
            .iter()
            .find_map(|numeric| trials.iter().find(|(_, sheet)| fits(sheet, *numeric)));
        let separator = found
            .filter(|_| !is_column || trials[0].1.height() == 1)
            .map_or(b',', |(separator, _)| *separator);
        Self::split_in_halves(&text, separator).settled(separator == b';')
    }

    fn split_in_halves(text: &str, separator: u8) -> Self {
        // Only inside quotes can a line break be part of a cell.
        let middle = (text.len() > PARALLEL_BYTES).then(|| text.ceil_char_boundary(text.len() / 2));
        let Some(end) = middle
            .and_then(|middle| Some(middle + text[middle..].find('\n')? + 1))
            .filter(|end| !text[*end..].contains('"'))
        else {
            return Self::split(text, separator, usize::MAX);
        };
        let (before, after) = text.split_at(end);
        let count_lines = || before.bytes().filter(|byte| *byte == b'\n').count() as u32;
        let ((mut sheet, lines), rest) = rayon::join(
            || (Self::split(before, separator, usize::MAX), count_lines()),
            || Self::split(after, separator, usize::MAX),
        );
        let (bytes, cells) = (sheet.text.len() as u32, sheet.cells.len() as u32);
        sheet.text += &rest.text;
        sheet.cells.extend(rest.cells.iter().map(|cell| cell.start + bytes..cell.end + bytes));
        sheet.rows.extend(rest.rows.iter().map(|(first, number)| (first + cells, number + lines)));
        sheet
    }

    fn split(text: &str, separator: u8, most: usize) -> Self {
        let mut sheet = Self { text: String::with_capacity(text.len()), ..Self::default() };
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(text.as_bytes());
        let (mut record, mut line, mut counted) = (csv::StringRecord::new(), 1, 0);
        while sheet.height() < most && reader.read_record(&mut record).unwrap_or(false) {
            // The reader's own position is before any blank lines that it skipped.
            let after = record.position().map_or(counted, |position| position.byte() as usize);
            let start = after
                + text.as_bytes()[after..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            line += text.as_bytes()[counted..start].iter().filter(|byte| **byte == b'\n').count();
            counted = start;
            sheet.push_row(
                line.max(sheet.height() + 1),
                record.iter().filter(|cell| separator != b' ' || !cell.is_empty()),
            );
        }
        sheet
    }

    pub fn of_workbook(file: &crate::problem::File) -> Result<Self> {
        let unreadable = |error: calamine::Error| {
            Fault::new(format!("cannot read {}: {error}", file.name))
                .help("check the name, or save it as CSV")
        };
        let mut workbook = calamine::open_workbook_auto_from_rs(std::io::Cursor::new(&file.bytes))
            .map_err(unreadable)?;
        let mut sheet = Self::default();
        for name in workbook.sheet_names() {
            let range = workbook.worksheet_range(&name).map_err(unreadable)?;
            if range
                .used_cells()
                .any(|(.., cell)| matches!(cell, calamine::Data::Float(_) | calamine::Data::Int(_)))
                || sheet.height() == 0
            {
                sheet = Self::default();
                for (row, cells) in range.rows().enumerate() {
                    let text = |cell: &calamine::Data| {
                        if let calamine::Data::DateTime(date) = cell {
                            format!("date {date}")
                        } else {
                            cell.to_string()
                        }
                    };
                    sheet.push_row(
                        range.start().map_or(0, |start| start.0 as usize) + row + 1,
                        cells.iter().map(text),
                    );
                }
            }
            if (0..sheet.height().min(SAMPLE)).any(|row| sheet.row(row).any(is_number)) {
                break;
            }
        }
        Ok(sheet.settled(false))
    }

    /// Lines, or parts between `;` or ` / `, with cells between tabs, commas, bars or spaces.
    pub fn of_typed(text: &str) -> Self {
        let mut sheet = Self {
            text: text.into(),
            is_typed: true,
            decimal_comma: Some(false),
            ..Self::default()
        };
        let one_line = !text.trim().contains('\n');
        let lines = text
            .split(|letter| letter == '\n' || (letter == ';' && one_line))
            .flat_map(|line| line.split(if one_line { " / " } else { "\n" }));
        for line in lines.filter(|line| {
            !line.chars().all(|letter| "-=|+:_ \t\r".contains(letter)) || line.trim().len() == 1
        }) {
            let is_ruled = line.trim().contains(['\t', '|', ';']) && !one_line;
            let cells = line.split(|letter: char| {
                "\t|;".contains(letter) || (!is_ruled && (letter == ',' || letter.is_whitespace()))
            });
            let span = |cell: &str| {
                let start = (cell.as_ptr() as usize - text.as_ptr() as usize) as u32;
                start..start + cell.len() as u32
            };
            let first = sheet.cells.len();
            sheet.cells.extend(
                cells
                    .map(|cell| cell.trim().trim_end_matches([':', ',']))
                    .filter(|cell| !cell.is_empty())
                    .map(span),
            );
            if sheet.cells.len() > first {
                sheet.rows.push((first as u32, sheet.height() as u32 + 1));
            }
        }
        sheet.settled(false)
    }

    fn push_row(&mut self, number: usize, cells: impl Iterator<Item = impl AsRef<str>>) {
        let first = self.cells.len();
        for cell in cells {
            let start = self.text.len() as u32;
            let cell = cell.as_ref();
            let is_bare =
                |byte: Option<u8>| byte.is_some_and(|byte| byte.is_ascii_graphic() && byte != b'"');
            self.text += if is_bare(cell.bytes().next()) && is_bare(cell.bytes().next_back()) {
                cell
            } else {
                cell.trim().trim_matches('"')
            };
            self.cells.push(start..self.text.len() as u32);
        }
        while self.cells.len() > first && self.cells.last().is_some_and(Range::is_empty) {
            self.cells.pop();
        }
        if self.cells.len() > first {
            self.rows.push((first as u32, number as u32));
        }
    }

    /// Learns the decimal mark from the cells that can be read in one way only.
    fn settled(mut self, favors_comma: bool) -> Self {
        if self.text.contains(',') {
            let cells =
                self.cells.iter().map(|span| &self.text[span.start as usize..span.end as usize]);
            let telling = cells.filter(|cell| is_number(cell)).find_map(|cell| {
                match (plain(cell, true), plain(cell, false)) {
                    (comma, point) if comma.is_some() != point.is_some() => Some(comma.is_some()),
                    _ => None,
                }
            });
            self.decimal_comma = telling.or(favors_comma.then_some(true)).or(self.decimal_comma);
        } else {
            self.decimal_comma = Some(false);
        }
        self
    }

    /// Rows become columns.
    pub fn transposed(&self) -> Self {
        let mut sheet = Self { text: self.text.clone(), cells: vec![], rows: vec![], ..*self };
        for column in 0..(0..self.height()).map(|row| self.width(row)).max().unwrap_or(0) {
            sheet.rows.push((sheet.cells.len() as u32, column as u32 + 1));
            sheet.cells.extend(
                (0..self.height())
                    .map(|row| self.span(row, column))
                    .map(|span| span.start as u32..span.end as u32),
            );
        }
        sheet
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// Up to its last cell that is not blank.
    pub fn width(&self, row: usize) -> usize {
        self.rows.get(row + 1).map_or(self.cells.len(), |next| next.0 as usize)
            - self.rows[row].0 as usize
    }

    pub fn row_number(&self, row: usize) -> usize {
        self.rows[row].1 as usize
    }

    /// Past the end of a row, the empty place after its last cell.
    pub fn span(&self, row: usize, column: usize) -> Range<usize> {
        let width = self.width(row);
        let span = &self.cells[self.rows[row].0 as usize + column.min(width - 1)];
        (if column < width { span.start } else { span.end }) as usize..span.end as usize
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        &self.text[self.span(row, column)]
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = &str> + Clone {
        (0..self.width(row)).map(move |column| self.cell(row, column))
    }

    pub fn number(&self, row: usize, column: usize) -> Result<Number> {
        let cell = self.cell(row, column);
        let read = match (self.decimal_comma, plain(cell, true), plain(cell, false)) {
            _ if is_missing(cell) => Err(Fault::new(if cell.is_empty() {
                "the cell is empty".into()
            } else {
                format!("`{cell}` is not a number")
            })
            .help("fill it in, or remove the row")),
            (None, Some(comma), Some(point)) if cell.contains(',') => {
                Err(Fault::new(format!("`{cell}` could be {comma} or {point}"))
                    .help("save the table with a decimal point and no thousands marks"))
            }
            (Some(true), Some(text), _) | (_, _, Some(text)) | (_, Some(text), _) => {
                Number::read(&text)
            }
            _ => Number::read(cell),
        };
        read.and_then(|number| crate::data::Data::sized(&number.into()))
            .map_err(|fault| fault.at(self.span(row, column)))
    }

    /// As `number`, but fast.
    pub fn float(&self, row: usize, column: usize) -> Result<f64> {
        let is_ordinary = |value: &f64| *value == 0.0 || (1e-49..1e49).contains(&value.abs());
        let quick = fast_float2::parse(self.cell(row, column))
            .ok()
            .filter(|value| is_ordinary(value) && self.decimal_comma != Some(true));
        quick.map_or_else(
            || self.number(row, column).map(|number| crate::number::Scalar::float(&number)),
            Ok,
        )
    }
}

pub fn is_number(cell: &str) -> bool {
    let starts_like_one =
        !cell.starts_with(char::is_alphabetic) && cell.bytes().any(|byte| byte.is_ascii_digit());
    starts_like_one
        && (fast_float2::parse::<f64, _>(cell).is_ok()
            || [true, false]
                .iter()
                .any(|comma| plain(cell, *comma).is_some_and(|text| Number::read(&text).is_ok())))
}

pub fn is_missing(cell: &str) -> bool {
    ["", "na", "n/a", "nan", "null", "none", "nil", "?", "-", "--", "–", "—", ".", "#n/a"]
        .iter()
        .any(|mark| cell.eq_ignore_ascii_case(mark))
}

/// A number without its currency, percent and thousands marks, if those stand where they can under this decimal mark.
fn plain(cell: &str, decimal_comma: bool) -> Option<Cow<'_, str>> {
    let is_unit = |letter: char| "$€£₹¥%".contains(letter) || letter.is_whitespace();
    let (sign, size) = cell.strip_prefix(MINUS_SIGNS).map_or(("", cell), |size| ("-", size));
    let size = size.trim_matches(is_unit);
    let (decimal, thousands) = if decimal_comma { (',', '.') } else { ('.', ',') };
    let (whole, fraction) = size.split_once(decimal).unwrap_or((size, ""));
    let groups: Vec<&str> = whole.split([thousands, '\u{a0}', '\u{202f}', '\'', ' ']).collect();
    if let [first, middle @ .., last] = groups.as_slice() {
        let digits = first.trim_start_matches(MINUS_SIGNS);
        // Indian grouping has pairs in the middle: 1,23,456.
        if !(1..=3).contains(&digits.len())
            || digits.starts_with('0')
            || last.len() != 3
            || middle.iter().any(|group| !(2..=3).contains(&group.len()))
        {
            return None;
        }
    }
    let point = if fraction.is_empty() { "" } else { "." };
    (!fraction.contains(['.', ',']))
        .then(|| format!("{sign}{}{point}{fraction}", groups.concat()).into())
}
