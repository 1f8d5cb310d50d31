//! Checking each kind of data as a problem gives it.

use super::{
    Content, DIMENSION_LIMIT, Data, MAGNITUDE_LIMIT, PAIRWISE_LIMIT, POINT_LIMIT, Points, Triangle,
    Value, stored,
};
use crate::fault::{Blame, Fault, Result, refuse};
use crate::number::{Number, Scalar};
use crate::words::counted;
use itertools::Itertools;
use std::sync::Arc;

/// Each key that holds data, with its help.
pub const DATA_KEYS: [(&str, &str); 8] = [
    ("points", "Numbers on a line, or a row of coordinates for each point"),
    ("distances", "A distance matrix: full, or either triangle, with or without its diagonal"),
    ("similarities", "A similarity matrix, in the same shapes"),
    ("merges", "A given dendrogram: two points and a height for each merge"),
    ("strings", "Words or bit strings"),
    ("sets", "Sets of words"),
    ("documents", "Texts"),
    ("records", "Rows that mix numbers and words"),
];

const STRING_LIMIT: usize = 500;

impl Data {
    pub fn of(content: Content) -> Self {
        Self { content, ..Self::default() }
    }

    pub fn build(key: &'static str, value: &Value, labels: Option<Vec<String>>) -> Result<Self> {
        let rows = value.items().on(key)?.len();
        let limit = if key == "points" { POINT_LIMIT } else { PAIRWISE_LIMIT };
        if rows == 0 || rows > limit {
            return Err(Fault::new(format!("`{key}` has {rows} items"))
                .help(format!("give from 1 to {limit}"))
                .on(key));
        }
        let size = labels.as_ref().map(Vec::len);
        let content = match key {
            "merges" => return given_merges(value, labels).on(key),
            "points" => points(value).map(|points| Content::Points(Arc::new(points))),
            "distances" => matrix(value, size, false).map(Content::Distances),
            "similarities" => matrix(value, size, true).map(Content::Similarities),
            "strings" => value.each(letters).map(Content::Strings),
            "sets" => value
                .each(|set| Ok(set.each(Value::word)?.into_iter().collect()))
                .map(Content::Sets),
            "documents" => value.each(Value::word).map(Content::Documents),
            _ => records(value).map(Content::Records),
        };
        let data = Self::of(content.on(key)?);
        match labels {
            Some(labels) => data.labelled(labels).on("labels"),
            None => Ok(data),
        }
    }

    /// A number that data may hold.
    pub fn sized(value: &Value) -> Result<Number> {
        let number = value.number()?;
        let size = number.float().abs();
        if !number.is_zero() && !(1.0 / MAGNITUDE_LIMIT..=MAGNITUDE_LIMIT).contains(&size) {
            refuse!("this number is too {}", if size > 1.0 { "large" } else { "small" }; "keep sizes between 1e-50 and 1e50, or use 0");
        }
        Ok(number)
    }

    /// A number or a list of them, of the sizes that data may hold.
    pub fn place(value: &Value) -> Result<Vec<Number>> {
        if matches!(value, Value::List(_) | Value::Coordinates(_)) {
            value.each(Self::sized)
        } else {
            Ok(vec![Self::sized(value)?])
        }
    }
}

fn points(value: &Value) -> Result<Points> {
    let rows = value.each(Data::place)?;
    let dimensions = rows[0].len();
    if !(1..=DIMENSION_LIMIT).contains(&dimensions) {
        refuse!("the first point has {dimensions} coordinates"; "give from 1 to {DIMENSION_LIMIT}");
    }
    if let Some((index, row)) = rows.iter().find_position(|row| row.len() != dimensions) {
        let message = format!(
            "point {} has {}, but the first has {dimensions}",
            index + 1,
            counted(row.len(), "coordinate")
        );
        return Err(Fault::new(message)
            .help("give every point the same number of coordinates")
            .item(index));
    }
    Ok(Points::new(dimensions, rows.concat()))
}

fn letters(value: &Value) -> Result<Vec<char>> {
    let Value::Name(text) = value else {
        refuse!("expected a string, found {}", value.kind(); "put it in quotes")
    };
    if text.chars().count() > STRING_LIMIT {
        refuse!("this string is longer than {STRING_LIMIT} characters"; "use `documents` for long texts");
    }
    Ok(text.chars().collect())
}

fn records(value: &Value) -> Result<Vec<Vec<Value>>> {
    let field = |field: &Value| {
        if let Value::Number(_) = field {
            Data::sized(field).map(Value::Number)
        } else {
            field.word().map(Value::Name)
        }
    };
    let rows = value.each(|row| row.each(field))?;
    for (index, row) in rows.iter().enumerate() {
        if row.len() != rows[0].len() || row.is_empty() {
            let message = format!("record {} has {}", index + 1, counted(row.len(), "field"));
            return Err(Fault::new(message)
                .help("give every record the same fields, at least one")
                .item(index));
        }
        if let Some(column) =
            row.iter().zip(&rows[0]).position(|(own, first)| own.kind() != first.kind())
        {
            let fault = Fault::new(format!("field {} mixes numbers and words", column + 1));
            return Err(fault
                .help("keep each field all numbers or all words")
                .item(column)
                .item(index));
        }
    }
    Ok(rows)
}

fn matrix(value: &Value, labelled: Option<usize>, similar: bool) -> Result<Arc<Triangle>> {
    let mut rows = value.each(|row| row.each(Data::sized))?;
    // A triangle without its diagonal may keep the empty row.
    let skipped = usize::from(rows[0].is_empty());
    rows.retain(|row| !row.is_empty());
    let blame = |fault: Fault, row: usize, column: usize| fault.item(column).item(row + skipped);
    let count = rows.len();
    if count == 0 {
        refuse!("the matrix is empty"; "give a row of numbers for each point");
    }
    let full = count > 1 && rows[0].len() == count && rows[1].len() == count;
    let lower = !full && rows[0].len() == 1;
    let length = |row: usize| {
        if full {
            count
        } else if lower {
            row + 1
        } else {
            count - row
        }
    };
    if let Some(row) = (0..count).find(|row| rows[*row].len() != length(*row)) {
        let message = format!(
            "row {} has {} where {} would fit",
            row + 1,
            counted(rows[row].len(), "number"),
            length(row)
        );
        return Err(Fault::new(message)
            .help("give a full square matrix, or its lower or upper triangle")
            .item(row + skipped));
    }
    let own = Number::whole(similar.into());
    let edge = |row: usize| if full || lower { row } else { 0 };
    let off_diagonal = (0..count).find(|row| rows[*row][edge(*row)] != own);
    let diagonal = full || labelled.map_or(off_diagonal.is_none(), |size| size == count);
    if let Some(row) = off_diagonal.filter(|_| diagonal && !(similar && full)) {
        let fault = Fault::new(format!("the diagonal entry of row {} is not {own}", row + 1));
        let help = if full {
            "for similarities use `similarities`; for coordinates, `points`"
        } else {
            "check the number of labels"
        };
        return Err(blame(fault.help(help), row, edge(row)));
    }
    let size = count + usize::from(!diagonal);
    let gap = usize::from(!diagonal);
    let mut values = vec![];
    for (high, low) in (1..size).flat_map(|high| (0..high).map(move |low| (high, low))) {
        let (row, column) = if full || lower { (high - gap, low) } else { (low, high - low - gap) };
        let cell = &rows[row][column];
        if full && *cell != rows[low][high] {
            let (here, there) = (cell.brief(), rows[low][high].brief());
            let (high, low) = (high + 1, low + 1);
            let message = format!(
                "the matrix is not symmetric: row {high}, column {low} is {here} but row {low}, column {high} is {there}"
            );
            return Err(blame(
                Fault::new(message).help("make them equal, or give only one triangle"),
                row,
                column,
            ));
        }
        if !similar && cell.is_negative() {
            return Err(blame(
                Fault::new("a distance cannot be negative").help("check the sign"),
                row,
                column,
            ));
        }
        values.push(cell.clone());
    }
    Ok(Arc::new(Triangle { size, values: stored(size, values) }))
}

fn given_merges(value: &Value, labels: Option<Vec<String>>) -> Result<Data> {
    let rows = value.each(|row| match row.items()?.as_slice() {
        [a, b, height] => {
            Ok((a.word()?, b.word()?, Data::sized(height).map_err(|fault| fault.item(2))?))
        }
        _ => refuse!("a merge is two points and a height"; "write it like [\"A\", \"B\", 35]"),
    })?;
    let labels = labels.unwrap_or_else(|| {
        let named = rows.iter().flat_map(|(a, b, _)| [a.clone(), b.clone()]).unique();
        named.sorted_by_key(|label| (label.len(), label.clone())).collect()
    });
    let mut cluster: Vec<usize> = (0..labels.len()).collect();
    let mut merges = vec![];
    for (index, (a, b, height)) in rows.into_iter().enumerate() {
        let find = |name: &String| {
            let unknown =
                || Fault::unknown("point", name, labels.iter().map(String::as_str)).item(index);
            labels.iter().position(|label| label == name).ok_or_else(unknown)
        };
        let (first, second) = (find(&a)?, find(&b)?);
        let (kept, gone) = (cluster[first], cluster[second]);
        if kept == gone {
            return Err(Fault::new(format!("{a} and {b} are already in one cluster"))
                .help("remove this merge")
                .item(index));
        }
        cluster.iter_mut().filter(|own| **own == gone).for_each(|own| *own = kept);
        merges.push((first, second, height));
    }
    if merges.len() + 1 != labels.len() {
        refuse!("the merges leave {} clusters", labels.len() - merges.len(); "add merges until every point is joined");
    }
    Data::of(Content::Merges(merges)).labelled(labels)
}
