//! Reading a value as a student writes it, in the light of the kind of value expected.

use super::{Query, Solver};
use crate::data::{Data, Value};
use crate::fault::{Fault, Result};

/// A value whose commas and outer brackets may be left out, and whose words need be no points.
pub fn read_loosely(text: &str) -> Result<Value> {
    Ok(Solver::calculator()?.evaluated(&Query::parse_loosely(text)?, true)?.value)
}

impl Solver {
    /// Reads `text` as a value of the same kind as `like`. Of `28/3 = 9.33` it reads the last form.
    pub fn read_typed(&self, text: &str, like: &Value) -> Result<Value> {
        let mut text = text.trim().trim_start_matches(['≈', '~']);
        while let Ok((_, last)) = super::split_line(text) {
            text = last;
        }
        let read = |query: Result<Query>| {
            let outcome = self.evaluated(&query?, like.all_numbers().is_empty())?;
            match outcome.reads.first() {
                Some(read) => {
                    Err(Fault::new(format!("{}() asks the engine", read.function.name())).help("type your own value"))
                }
                None => shaped(self.data(), outcome.value, like),
            }
        };
        let numbered = text
            .strip_prefix(['C', 'c'])
            .filter(|rest| matches!(like, Value::Number(_)) && rest.parse::<usize>().is_ok());
        let text = numbered.unwrap_or(text);
        read(Query::parse(text)).or_else(|strict| match like {
            Value::Number(_) if text.contains(',') && Query::parse(text).is_err() => {
                Err(Fault::new("a number cannot hold a comma").help("write it like 9.33 or 1250"))
            }
            Value::Number(_) | Value::Truth(_) => Err(strict),
            _ => read(Query::parse_loosely(text)).or_else(|fault| {
                if self.data().by_label(text).is_some() { shaped(self.data(), text.into(), like) } else { Err(fault) }
            }),
        })
    }
}

fn shaped(data: &Data, typed: Value, like: &Value) -> Result<Value> {
    let mismatch = |typed: &Value, example: &str| {
        Err(Fault::new(format!("expected {}, found {}", like.kind(), typed.kind()))
            .help(format!("write it like {example}")))
    };
    let inside = |items: Vec<Value>, like: Option<&Value>| {
        items
            .into_iter()
            .map(|item| like.map_or(Ok(item.clone()), |like| shaped(data, item, like)))
            .collect::<Result<Vec<_>>>()
    };
    match (like, typed) {
        (Value::Number(_) | Value::Coordinates(_), Value::Point(point)) if data.points().is_some() => {
            shaped(data, data.item(point), like)
        }
        (Value::Number(_), typed @ Value::Number(_)) | (Value::Truth(_), typed @ Value::Truth(_)) => Ok(typed),
        (Value::Number(_), typed) => mismatch(&typed, "7, -2.5 or 28/3"),
        (Value::Truth(_), Value::Name(word)) if ["yes", "no"].contains(&word.to_lowercase().as_str()) => {
            Ok(Value::Truth(word.len() == 3))
        }
        (Value::Truth(_), typed) => mismatch(&typed, "true or false"),
        (Value::Name(_), typed) => typed.word().map(Value::Name),
        (Value::Coordinates(own), typed) => match typed.coordinates() {
            Ok(numbers) if numbers.len() == own.len() => Ok(Value::Coordinates(numbers)),
            _ => Err(Fault::new(format!("expected {} coordinates", own.len())).help("write them like (2, 5)")),
        },
        (Value::List(own), typed) if !like.all_numbers().is_empty() => match typed {
            Value::Set(items) => inside(items, own.first()).map(Value::Set),
            one if own.len() == 1
                && let Ok(only) = shaped(data, one.clone(), &own[0]) =>
            {
                Ok(Value::List(vec![only]))
            }
            typed => typed
                .items()
                .map_or_else(|_| mismatch(&typed, "[3, 11]"), |items| inside(items, own.first()).map(Value::List)),
        },
        (Value::Point(_), typed) => named_points(data, typed),
        (_, typed) => Ok(match named_points(data, typed)? {
            Value::Coordinates(numbers) if data.points().is_none_or(|points| points.dimensions == 1) => {
                Value::numbers(numbers)
            }
            one @ (Value::Point(_) | Value::Number(_) | Value::Coordinates(_)) => Value::List(vec![one]),
            several => several,
        }),
    }
}

/// Turns words into points. Labels run together, as in `AB` or `P1P2`, make a set.
fn named_points(data: &Data, typed: Value) -> Result<Value> {
    let each = |items: Vec<Value>| items.into_iter().map(|item| named_points(data, item)).collect::<Result<Vec<_>>>();
    match typed {
        Value::List(items) => each(items).map(Value::List),
        Value::Set(items) => Ok(match each(items)? {
            items if matches!(items.as_slice(), [Value::Set(_)]) => items[0].clone(),
            items => Value::Set(items),
        }),
        Value::Name(word) if let Some(point) = data.candidates(&word.as_str().into()).first() => {
            Ok(Value::Point(*point))
        }
        Value::Name(word) if word.eq_ignore_ascii_case("none") => Ok(Value::Set(vec![])),
        Value::Name(word) => {
            let starts: Vec<usize> =
                word.match_indices(char::is_alphabetic).map(|(start, _)| start).chain([word.len()]).collect();
            let points: Option<Vec<usize>> =
                starts.windows(2).map(|ends| data.by_label(&word[ends[0]..ends[1]])).collect();
            points
                .filter(|points| points.len() > 1)
                .map(|points| Value::group(&points))
                .ok_or_else(|| data.no_such_point(&word.into()))
        }
        other => Ok(other),
    }
}
