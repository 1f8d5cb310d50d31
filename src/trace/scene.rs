//! One step, ready for any painter: a sentence, the arithmetic, tables and a figure.

use super::{Figure, Tie};
use crate::data::Value;
use crate::number::Number;
use crate::words::numbered;

#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub sentence: String,
    /// The formulas with the numbers put in.
    pub working: Vec<String>,
    /// The last is the one that matters most.
    pub tables: Vec<Table>,
    pub figure: Option<Figure>,
    /// Another view of the same step, such as the points behind a dendrogram.
    pub other_figure: Option<Figure>,
    /// What a student could work out before seeing this step.
    pub asks: Vec<Ask>,
    pub tie: Option<Tie>,
}

/// A blank, by the query that fills it.
#[derive(Clone, Debug, PartialEq)]
pub struct Ask {
    pub label: String,
    pub query: String,
}

impl Scene {
    pub fn new(sentence: impl Into<String>) -> Self {
        Self { sentence: sentence.into(), ..Self::default() }
    }

    pub fn working(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.working.extend(lines);
        self
    }

    pub fn table(mut self, table: Table) -> Self {
        self.tables.push(table);
        self
    }

    pub fn figure(self, figure: Option<impl Into<Figure>>) -> Self {
        Self { figure: figure.map(Into::into), ..self }
    }

    pub fn ask(mut self, label: impl Into<String>, query: impl Into<String>) -> Self {
        self.asks.push(Ask { label: label.into(), query: query.into() });
        self
    }

    /// The working, with each formula cut down to its name and its result.
    pub fn results(&self) -> Vec<String> {
        let result = |line: &String| {
            let signs: Vec<usize> = line
                .match_indices(" = ")
                .chain(line.match_indices(" ≈ "))
                .map(|(at, _)| at)
                .collect();
            match (signs.iter().min(), signs.iter().max()) {
                (Some(first), Some(last)) => format!("{}{}", &line[..*first], &line[*last..]),
                _ => line.clone(),
            }
        };
        self.working.iter().map(result).collect()
    }

    /// This step with its results hidden. What cannot be hidden cell by cell is taken from the step before.
    pub fn veiled(&self, before: &Self) -> Self {
        let has_results =
            self.tables.iter().flat_map(|table| table.rows.iter().flatten()).any(|cell| cell.fresh);
        let mut tables = if has_results {
            self.tables.clone()
        } else {
            before.tables.last().cloned().into_iter().collect()
        };
        for table in &mut tables {
            table.focus = table.focus.filter(|_| has_results);
            for cell in table.rows.iter_mut().flatten() {
                if cell.fresh && has_results {
                    *cell = Cell::new("?").fresh(true);
                } else if cell.mark == Mark::Best || !has_results {
                    (cell.mark, cell.fresh) = (Mark::Plain, false);
                }
            }
        }
        Self {
            tables,
            figure: before.figure.clone().map(Figure::without_hints),
            asks: self.asks.clone(),
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    /// The first cell of a row is its heading.
    pub rows: Vec<Vec<Cell>>,
    /// The row and column that must stay in view.
    pub focus: Option<(usize, usize)>,
    /// Rows of a large table that this window leaves out.
    pub omitted: usize,
}

impl Table {
    pub fn new<S: Into<String>>(
        title: impl Into<String>,
        header: impl IntoIterator<Item = S>,
    ) -> Self {
        Self {
            title: title.into(),
            header: header.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// With its rows as columns, which suits a list of points on a wide screen.
    pub fn sideways(&self) -> Self {
        let cell = |row: &Vec<Cell>, column: usize| row.get(column).cloned().unwrap_or_default();
        let row = |(column, heading): (usize, &String)| {
            std::iter::once(Cell::new(heading))
                .chain(self.rows.iter().map(|row| cell(row, column)))
                .collect()
        };
        let header =
            std::iter::once(String::new()).chain(self.rows.iter().map(|row| cell(row, 0).text));
        Self {
            rows: self.header.iter().enumerate().skip(1).map(row).collect(),
            ..Self::new(&self.title, header)
        }
    }

    /// Fills in the rows of `total` that lie around the active one.
    pub fn rows(
        mut self,
        total: usize,
        active: Option<usize>,
        mut row: impl FnMut(usize) -> Vec<Cell>,
    ) -> Self {
        let shown = window(total, active.as_slice(), if total <= 60 { total } else { 24 });
        self.rows = shown.iter().map(|index| row(*index)).collect();
        self.omitted = total - shown.len();
        self.focus = shown.iter().position(|index| Some(*index) == active).map(|at| {
            let cells = &self.rows[at];
            (
                at,
                cells
                    .iter()
                    .position(|cell| cell.mark == Mark::Best)
                    .or(cells.iter().position(|cell| cell.fresh))
                    .unwrap_or(0),
            )
        });
        self
    }
}

/// At most `limit` of `total` positions, in order: the active ones and their neighbors.
pub fn window(total: usize, active: &[usize], limit: usize) -> Vec<usize> {
    if total <= limit {
        return (0..total).collect();
    }
    let mut shown = std::collections::BTreeSet::new();
    let centers = if active.is_empty() { &[0] } else { active };
    for (reach, center) in itertools::iproduct!(0..limit, centers) {
        for position in [center.checked_sub(reach), Some(center + reach)].into_iter().flatten() {
            if position < total && shown.len() < limit {
                shown.insert(position);
            }
        }
    }
    shown.into_iter().collect()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    /// A narrower form, for when the table does not fit.
    pub short: Option<String>,
    pub mark: Mark,
    /// Worked out in this step.
    pub fresh: bool,
    pub cluster: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mark {
    #[default]
    Plain,
    /// Goes into this step's arithmetic.
    Used,
    /// Wins this step's comparison.
    Best,
    /// Not worked out yet, or of no interest.
    Faint,
}

impl Cell {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn number(number: &Number) -> Self {
        Self { short: Some(number.compact()), ..Self::new(number.to_string()) }
    }

    pub fn value(data: &crate::data::Data, value: &Value) -> Self {
        match value {
            Value::Number(number) => Self::number(number),
            _ => Self { short: Some(data.decimal(value)), ..Self::new(data.brief(value)) },
        }
    }

    pub fn pending() -> Self {
        Self { mark: Mark::Faint, ..Self::new("·") }
    }

    pub fn cluster(cluster: usize) -> Self {
        Self::new(numbered("C", cluster)).in_cluster(cluster)
    }

    pub fn in_cluster(self, cluster: usize) -> Self {
        Self { cluster: Some(cluster), ..self }
    }

    pub fn fresh(self, fresh: bool) -> Self {
        Self { fresh, ..self }
    }

    pub fn best(self, best: bool) -> Self {
        if best { Self { mark: Mark::Best, ..self } } else { self }
    }

    pub fn used(self, used: bool) -> Self {
        if used { Self { mark: Mark::Used, ..self } } else { self }
    }

    /// The text with its mark spelled out, so that it reads without color.
    pub fn marked(&self, narrow: bool) -> String {
        let text = self.short.as_ref().filter(|_| narrow).unwrap_or(&self.text);
        match self.mark {
            Mark::Best => format!("[{text}]"),
            Mark::Used => format!("‹{text}›"),
            Mark::Plain | Mark::Faint => text.clone(),
        }
    }
}

/// A table of blanks on the worksheet.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    pub title: String,
    pub header: Vec<String>,
    /// A heading, then the query behind each cell.
    pub rows: Vec<(String, Vec<Option<String>>)>,
    /// Queries the student must answer first, because the headings would give them away.
    pub needs: Vec<String>,
}

impl Grid {
    pub fn new<S: Into<String>>(
        title: impl Into<String>,
        header: impl IntoIterator<Item = S>,
    ) -> Self {
        Self {
            title: title.into(),
            header: header.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// A column of labelled blanks.
    pub fn list<A: Into<String>, B: Into<String>>(
        title: &str,
        blanks: impl IntoIterator<Item = (A, B)>,
    ) -> Self {
        blanks
            .into_iter()
            .fold(Self::new(title, [""; 0]), |grid, (label, query)| grid.row(label, [query.into()]))
    }

    pub fn row(
        mut self,
        heading: impl Into<String>,
        queries: impl IntoIterator<Item = impl Into<Option<String>>>,
    ) -> Self {
        self.rows.push((heading.into(), queries.into_iter().map(Into::into).collect()));
        self
    }

    pub fn needing(self, needs: impl IntoIterator<Item = String>) -> Self {
        Self { needs: needs.into_iter().collect(), ..self }
    }

    pub fn queries(&self) -> impl Iterator<Item = &String> {
        self.rows.iter().flat_map(|(_, cells)| cells).flatten()
    }
}
