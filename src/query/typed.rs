//! Reading a value as a student writes it, in the light of the kind of value expected.

use super::evaluate::Mode;
use super::{Outcome, Query, Solver, handwriting, links};
use crate::data::{Data, Value};
use crate::fault::{Fault, Result};
use crate::method::Numbering;

/// A value whose commas and outer brackets may be left out, and whose words need be no points.
pub fn read_loosely(text: &str) -> Result<Value> {
    Ok(Solver::calculator()?.evaluated(&Query::parse_loosely(text)?, Mode::AnyWord)?.value)
}

impl Solver {
    /// Reads `text` as a student's value for a query, given its outcome on each run that they may be following.
    pub fn read_for(&self, text: &str, outcomes: &[&Outcome]) -> Result<Value> {
        let calls = || outcomes.iter().filter_map(|outcome| outcome.call());
        let meant =
            |typed: &Value| calls().find_map(|read| (read.function.interpret)(&read.call(), typed));
        if outcomes[0].numbering() == Numbering::Result {
            let named = || meant(&Value::Point(self.data().by_label(text.trim())?));
            let unread = || Fault::new("expected a cluster's number").help("write it like 2 or C2");
            return handwriting::cluster_number(text.trim())
                .map(Value::count)
                .or_else(named)
                .ok_or_else(unread);
        }
        let typed = self.read_typed(text, &outcomes[0].value)?;
        let holds_clusters = outcomes[0]
            .value
            .items()
            .is_ok_and(|items| items.iter().all(|item| matches!(item, Value::Set(_))));
        let is_tree = calls().any(|read| read.function.is_tree);
        let typed = if holds_clusters && !is_tree { flattened_clusters(typed) } else { typed };
        Ok(meant(&typed).unwrap_or(typed))
    }

    /// Reads `text` as a value of the same kind as `like`. Of `28/3 = 9.33` it reads the last form.
    pub fn read_typed(&self, text: &str, like: &Value) -> Result<Value> {
        if let (Value::List(own) | Value::Set(own), Some(items)) =
            (like, handwriting::named_items(text))
            && let Some(first) = own.first()
        {
            return items
                .iter()
                .map(|item| self.read_typed(item, first))
                .collect::<Result<_>>()
                .map(Value::List);
        }
        let mode = if like.all_numbers().is_empty() { Mode::AnyWord } else { Mode::Plain };
        self.read_form(links::forms(text).pop().unwrap_or_default(), like, mode)
    }

    /// Reads one form of a value, with no equals sign in it.
    pub(super) fn read_form(&self, text: &str, like: &Value, mode: Mode) -> Result<Value> {
        let has_numbers = !like.all_numbers().is_empty();
        let read = |query: Result<Query>| {
            let outcome = self.evaluated(&query?, mode)?;
            match outcome.reads.first() {
                Some(read) => {
                    Err(Fault::new(format!("{}() asks the engine", read.function.name()))
                        .help("type your own value"))
                }
                None => shaped(self.data(), outcome.value, like),
            }
        };
        let is_lone = matches!(like, Value::Number(_) | Value::Truth(_));
        let read_either = |text: &str| {
            read(Query::parse(text)).or_else(|strict| {
                if is_lone { Err(strict) } else { read(Query::parse_loosely(text)) }
            })
        };
        read_either(text).or_else(|fault| match like {
            Value::Number(_) if text.contains(',') && Query::parse(text).is_err() => {
                Err(Fault::new("a number cannot hold a comma").help("write it like 9.33 or 1250"))
            }
            _ if has_numbers => {
                read_either(&handwriting::arithmetic(text, is_lone)).map_err(|_| fault)
            }
            _ if self.data().by_label(text).is_some() => shaped(self.data(), text.into(), like),
            _ => read_either(&handwriting::grouping(text)).map_err(|_| fault),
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
        (Value::Number(_) | Value::Coordinates(_), Value::Point(point))
            if data.points().is_some() =>
        {
            shaped(data, data.item(point), like)
        }
        (Value::Number(_), typed @ Value::Number(_))
        | (Value::Truth(_), typed @ Value::Truth(_)) => Ok(typed),
        (Value::Number(_), typed) => mismatch(&typed, "7, -2.5 or 28/3"),
        (Value::Truth(_), Value::Name(word))
            if ["yes", "no"].contains(&word.to_lowercase().as_str()) =>
        {
            Ok(Value::Truth(word.len() == 3))
        }
        (Value::Truth(_), typed) => mismatch(&typed, "true or false"),
        (Value::Name(_), typed) => typed.word().map(Value::Name),
        (Value::Coordinates(own), typed) => match typed.coordinates() {
            Ok(numbers) if numbers.len() == own.len() => Ok(Value::Coordinates(numbers)),
            _ => Err(Fault::new(format!("expected {} coordinates", own.len()))
                .help("write them like (2, 5)")),
        },
        (Value::List(own), typed) if !like.all_numbers().is_empty() => match typed {
            Value::Set(items) => inside(items, own.first()).map(Value::Set),
            one if own.len() == 1
                && let Ok(only) = shaped(data, one.clone(), &own[0]) =>
            {
                Ok(Value::List(vec![only]))
            }
            typed => typed.items().map_or_else(
                |_| mismatch(&typed, "[3, 11]"),
                |items| inside(items, own.first()).map(Value::List),
            ),
        },
        // A number where a center belongs may be a mean, which is a wrong answer rather than an unreadable one.
        (Value::Point(_), typed @ (Value::Number(_) | Value::Coordinates(_)))
            if data.points().is_some() =>
        {
            Ok(named_points(data, typed.clone())
                .ok()
                .filter(|point| point.items().is_err())
                .unwrap_or(typed))
        }
        (Value::Point(_), typed) => named_points(data, typed),
        (Value::List(own), Value::List(items)) if matches!(own.first(), Some(Value::Point(_))) => {
            let points = inside(items, own.first())?;
            Ok(if let [several @ Value::Set(_)] = points.as_slice() {
                several.clone()
            } else {
                Value::List(points)
            })
        }
        (_, typed) => {
            let points = match named_points(data, typed)? {
                several @ (Value::List(_) | Value::Set(_)) => several,
                one => Value::List(vec![one]),
            };
            // The members of a lone cluster may go without their own braces.
            let is_lone =
                matches!(like, Value::List(own) if matches!(own.as_slice(), [Value::Set(_)]));
            Ok(match points.items()? {
                items if is_lone && !items.iter().any(is_group) => {
                    Value::List(vec![Value::Set(items)])
                }
                _ => points,
            })
        }
    }
}

fn is_group(value: &Value) -> bool {
    matches!(value, Value::List(_) | Value::Set(_))
}

/// Students keep the brackets of earlier merges inside a cluster: `((A,B),(C,D)),E` is two clusters.
fn flattened_clusters(clusters: Value) -> Value {
    fn members(value: Value) -> Vec<Value> {
        match value {
            Value::List(items) | Value::Set(items) => items.into_iter().flat_map(members).collect(),
            one => vec![one],
        }
    }
    let flat = |cluster: Value| match &cluster {
        Value::List(items) | Value::Set(items) if items.iter().any(is_group) => {
            Value::Set(members(cluster))
        }
        _ => cluster,
    };
    match clusters {
        Value::List(items) => Value::List(items.into_iter().map(flat).collect()),
        Value::Set(items) => Value::Set(items.into_iter().map(flat).collect()),
        one => one,
    }
}

/// Checks that everything in a value is a point, and spells out labels that run together.
fn named_points(data: &Data, typed: Value) -> Result<Value> {
    let each = |items: Vec<Value>| {
        items.into_iter().map(|item| named_points(data, item)).collect::<Result<Vec<_>>>()
    };
    match (&typed, data.candidates(&typed).as_slice()) {
        (Value::Set(items), _) => Ok(match (items.as_slice(), each(items.clone())?) {
            ([Value::Name(_) | Value::Number(_)], read) if matches!(read[0], Value::Set(_)) => {
                read[0].clone()
            }
            (_, read) => Value::Set(read),
        }),
        (Value::List(items), _) => each(items.clone()).map(Value::List),
        (_, [point]) => Ok(Value::Point(*point)),
        // Equal points are told apart later, as a multiset.
        (_, [_, ..]) => Ok(typed),
        (Value::Coordinates(_), _) => {
            each(typed.items()?).map(Value::List).map_err(|_| data.no_such_point(&typed))
        }
        (Value::Name(word), _) if word.eq_ignore_ascii_case("none") => Ok(Value::Set(vec![])),
        _ => match data.by_shorthand(&typed).as_deref() {
            Some([point]) => Ok(Value::Point(*point)),
            Some(points) => Ok(Value::group(points)),
            None => Err(data.no_such_point(&typed)),
        },
    }
}
