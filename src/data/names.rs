//! Naming points, finding them by name or place, and writing values out.

use super::{Data, Value};
use crate::fault::{Fault, Result, refuse};
use crate::number::Number;
use crate::words::{clipped, listed};
use itertools::Itertools;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// Sets longer than this are cut short in sentences.
const MEMBERS_SHOWN: usize = 10;

#[derive(Clone, Debug, Default)]
pub(super) struct Labels {
    /// Empty for the default P1, P2, ….
    given: Arc<[String]>,
    positions: Arc<HashMap<String, usize>>,
    /// For unlabelled points on a line: the value that names each, unless another shares it.
    by_value: OnceLock<Vec<Option<Number>>>,
}

impl Data {
    pub fn labelled(mut self, labels: Vec<String>) -> Result<Self> {
        if labels.len() != self.len() {
            refuse!("there are {} labels for {} points", labels.len(), self.len(); "give one label for each point");
        }
        let mut positions = HashMap::new();
        for (index, label) in labels.iter().enumerate() {
            if label.trim().is_empty() || label.contains('\n') {
                return Err(Fault::new("a label is empty or has a line break")
                    .help("give each point a name")
                    .item(index));
            }
            if positions.insert(label.clone(), index).is_some() {
                return Err(Fault::new(format!("two points are named `{label}`"))
                    .help("rename one")
                    .item(index));
            }
        }
        self.labels =
            Labels { given: labels.into(), positions: positions.into(), by_value: OnceLock::new() };
        Ok(self)
    }

    pub fn with_columns(mut self, names: Vec<String>) -> Result<Self> {
        let count = match &self.content {
            super::Content::Points(points) => points.dimensions,
            super::Content::Records(rows) => rows[0].len(),
            _ => refuse!("only points and records have columns"; "remove `columns`"),
        };
        if names.len() != count {
            refuse!("there are {} names for {count} columns", names.len(); "give one for each");
        }
        self.columns = names;
        Ok(self)
    }

    pub fn given_labels(&self) -> Option<&[String]> {
        (!self.labels.given.is_empty()).then_some(&self.labels.given)
    }

    pub fn label(&self, point: usize) -> String {
        self.labels.given.get(point).cloned().unwrap_or_else(|| format!("P{}", point + 1))
    }

    fn naming_value(&self, point: usize) -> Option<&Number> {
        let find = || match self.points() {
            Some(points)
                if points.dimensions == 1
                    && points.values.is_exact()
                    && self.given_labels().is_none() =>
            {
                let values: Vec<Number> =
                    (0..points.len()).map(|index| points.at(index, 0)).collect();
                let alone =
                    |value: &Number| values.iter().filter(|other| *other == value).count() == 1;
                values
                    .iter()
                    .map(|value| {
                        (alone(value) && value.readable().is_some()).then(|| value.clone())
                    })
                    .collect()
            }
            _ => vec![],
        };
        self.labels.by_value.get_or_init(find).get(point)?.as_ref()
    }

    /// What screens call a point.
    pub fn name(&self, point: usize) -> String {
        self.naming_value(point).map_or_else(|| clipped(&self.label(point), 18), Number::brief)
    }

    /// Whether a point's name already tells where it is.
    pub fn named_by_value(&self) -> bool {
        (0..self.len()).all(|point| self.naming_value(point).is_some())
    }

    /// What a query calls a point.
    pub fn reference(&self, point: usize) -> String {
        self.naming_value(point).map_or_else(|| quoted(&self.label(point)), Number::text)
    }

    /// A cluster in a sentence: `{A, B}`.
    pub fn set(&self, members: &[usize]) -> String {
        self.set_of_at_most(members, MEMBERS_SHOWN)
    }

    pub fn set_of_at_most(&self, members: &[usize], most: usize) -> String {
        let mut names: Vec<String> =
            members.iter().k_smallest(most).map(|point| self.name(*point)).collect();
        if members.len() > most {
            names.truncate(3);
            names.push(format!("… {} points", members.len()));
        }
        format!("{{{}}}", names.join(", "))
    }

    /// As `set`, but a lone point goes without braces.
    pub fn cluster(&self, members: &[usize]) -> String {
        if let [point] = members { self.name(*point) } else { self.set(members) }
    }

    pub fn by_label(&self, label: &str) -> Option<usize> {
        if self.given_labels().is_some() {
            let alike = || {
                self.labels
                    .given
                    .iter()
                    .positions(|own| own.eq_ignore_ascii_case(label))
                    .exactly_one()
                    .ok()
            };
            return self.labels.positions.get(label).copied().or_else(alike);
        }
        let position: usize = label.strip_prefix(['P', 'p'])?.parse().ok()?;
        (1..=self.len()).contains(&position).then(|| position - 1)
    }

    /// The points of labels run together, as in `AB` or `P1P2`, or of their numbers alone: `3` or `35` for P3 and P5.
    pub fn by_shorthand(&self, value: &Value) -> Option<Vec<usize>> {
        let word = value.word().ok()?;
        let starts =
            word.match_indices(char::is_alphabetic).map(|(start, _)| start).chain([word.len()]);
        let by_number = |number: &str| {
            let has_it = |point: &usize| {
                self.label(*point).trim_start_matches(char::is_alphabetic) == number
            };
            (0..self.len().min(super::EXACT_LIMIT)).filter(has_it).exactly_one().ok()
        };
        match value {
            Value::Name(_) if word.starts_with(char::is_alphabetic) => starts
                .tuple_windows()
                .map(|(start, end)| self.by_label(&word[start..end]))
                .collect(),
            // On a line, a number is a place.
            _ if self.points().is_some_and(|points| points.dimensions == 1) || word.is_empty() => {
                None
            }
            _ if self.len() < 10 => {
                word.chars().map(|digit| by_number(&digit.to_string())).collect()
            }
            _ => by_number(&word).map(|point| vec![point]),
        }
    }

    /// Every point that a value could mean: the one so labelled, or else all at that place.
    pub fn candidates(&self, value: &Value) -> Vec<usize> {
        if let Value::Point(point) = value {
            return vec![*point];
        }
        if let Some(point) = value.word().ok().and_then(|label| self.by_label(&label)) {
            return vec![point];
        }
        match (self.points(), value.coordinates()) {
            (Some(points), Ok(place)) => {
                (0..points.len()).filter(|point| *points.row::<Number>(*point) == *place).collect()
            }
            (None, _) if matches!(self.content, super::Content::Strings(_)) => {
                // A bit string without quotes is read as a number.
                let is_it = |item: Value| {
                    item == *value
                        || (matches!(value, Value::Number(_))
                            && item.number().is_ok_and(|number| Value::Number(number) == *value))
                };
                (0..self.len()).filter(|point| is_it(self.item(*point))).collect()
            }
            _ => vec![],
        }
    }

    pub fn point(&self, value: &Value) -> Result<usize> {
        match self.candidates(value).as_slice() {
            [point] => Ok(*point),
            [] => Err(self.no_such_point(value)),
            several => {
                let labels = listed(several.iter().map(|point| self.label(*point)));
                refuse!("{} is ambiguous: {labels} are all there", self.text(value); "give the label of one")
            }
        }
    }

    pub fn no_such_point(&self, value: &Value) -> Fault {
        let labels: Vec<String> =
            (0..self.len().min(1000)).map(|point| self.label(point)).collect();
        match value {
            Value::Name(name) => Fault::unknown("point", name, labels.iter().map(String::as_str)),
            _ => Fault::new(format!("{} is not one of the points", clipped(&self.text(value), 40)))
                .help(format!(
                    "the points are {}",
                    listed((0..self.len()).map(|point| self.name(point)))
                )),
        }
    }

    /// The points of a typed set, in the order typed. Equal points are matched as a multiset.
    pub fn group(&self, value: &Value) -> Result<Vec<usize>> {
        Ok(self.disjoint_groups(std::slice::from_ref(value))?.remove(0))
    }

    /// Typed sets that share no point.
    pub fn disjoint_groups(&self, values: &[Value]) -> Result<Vec<Vec<usize>>> {
        let members = |value: &Value| match value {
            Value::Set(items) => items.clone(),
            Value::List(items) if self.candidates(value).is_empty() || items.len() == 1 => {
                items.clone()
            }
            Value::Name(_)
                if self.candidates(value).is_empty()
                    && let Some(points) = self.by_shorthand(value) =>
            {
                points.into_iter().map(Value::Point).collect()
            }
            one => vec![one.clone()],
        };
        let options: Vec<Vec<(Vec<usize>, Value)>> = values
            .iter()
            .map(|value| {
                members(value).into_iter().map(|item| (self.candidates(&item), item)).collect()
            })
            .collect();
        let mut groups: Vec<Vec<usize>> =
            options.iter().map(|items| vec![0; items.len()]).collect();
        let mut taken = vec![false; self.len()];
        let slots = options
            .iter()
            .enumerate()
            .flat_map(|(group, items)| (0..items.len()).map(move |slot| (group, slot)));
        // Labels claim their points before coordinates that several points share.
        for (group, slot) in slots.sorted_by_key(|(group, slot)| options[*group][*slot].0.len()) {
            let (candidates, item) = &options[group][slot];
            let Some(point) = candidates.iter().find(|point| !taken[**point]) else {
                let twice = || {
                    Fault::new(format!("{} is listed twice", self.text(item)))
                        .help("list each point once")
                };
                return Err(if candidates.is_empty() { self.no_such_point(item) } else { twice() }
                    .item(slot)
                    .item(group));
            };
            (taken[*point], groups[group][slot]) = (true, *point);
        }
        Ok(groups)
    }

    /// The exact form, which the query parser reads back.
    pub fn text(&self, value: &Value) -> String {
        self.spelled(value, &Number::text, &|point| self.reference(point), &quoted, usize::MAX)
    }

    /// A short form for screens.
    pub fn brief(&self, value: &Value) -> String {
        self.spelled(value, &Number::brief, &|point| self.name(point), &str::to_string, 24)
    }

    pub fn decimal(&self, value: &Value) -> String {
        self.spelled(value, &Number::compact, &|point| self.name(point), &str::to_string, 24)
    }

    /// The short form, with decimals beside it where they help.
    pub fn show(&self, value: &Value) -> String {
        let brief = self.brief(value);
        match value {
            Value::Number(number) => number.to_string(),
            _ if value.all_numbers().iter().any(|number| number.brief().contains(['/', '√'])) => {
                format!("{brief} ≈ {}", self.decimal(value))
            }
            _ => brief,
        }
    }

    fn spelled(
        &self,
        value: &Value,
        number: &dyn Fn(&Number) -> String,
        point: &dyn Fn(usize) -> String,
        name: &dyn Fn(&str) -> String,
        most: usize,
    ) -> String {
        let inside = |items: &[Value]| {
            let shown =
                items.iter().take(most).map(|item| self.spelled(item, number, point, name, most));
            shown
                .chain((items.len() > most).then(|| format!("… {} in all", items.len())))
                .join(", ")
        };
        match value {
            Value::Number(value) => number(value),
            Value::Truth(truth) => truth.to_string(),
            Value::Name(word) => name(word),
            Value::Point(index) => point(*index),
            Value::Coordinates(numbers) => {
                format!("({})", inside(&numbers.iter().cloned().map(Value::Number).collect_vec()))
            }
            Value::List(items) => format!("[{}]", inside(items)),
            Value::Set(items) => format!("{{{}}}", inside(items)),
        }
    }

    pub fn column(&self, axis: usize, of: usize) -> String {
        let default = || {
            if of <= 3 { ["x", "y", "z"][axis].into() } else { crate::words::numbered("x", axis) }
        };
        self.columns.get(axis).cloned().unwrap_or_else(default)
    }
}

fn quoted(name: &str) -> String {
    let plain = name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let reserved =
        ["true", "false", "and", "or", "not", "in"].contains(&name.to_lowercase().as_str());
    if plain && !reserved {
        name.into()
    } else {
        format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
    }
}
