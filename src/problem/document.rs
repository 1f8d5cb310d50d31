//! TOML tables read key by key, with the place of everything kept.

use crate::data::Value;
use crate::fault::{Fault, Result};
use crate::number::Number;
use crate::words::{folded, printable};
use std::ops::Range;
use std::sync::Arc;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(super) type Item<'a> = &'a Spanned<DeValue<'a>>;

/// A table's keys that are not yet read.
pub(super) struct Fields<'a> {
    pub span: Range<usize>,
    pub left: Vec<(&'a str, Range<usize>, Item<'a>)>,
    /// Every key asked for, to suggest in place of an unknown one.
    pub known: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    pub fn new(table: &'a DeTable<'a>, span: Range<usize>) -> Self {
        Self {
            span,
            left: table
                .iter()
                .map(|(key, item)| (key.get_ref().as_ref(), key.span(), item))
                .collect(),
            known: vec![],
        }
    }

    pub fn of(item: Item<'a>, example: &str) -> Result<Self> {
        match item.get_ref() {
            DeValue::Table(table) => Ok(Self::new(table, item.span())),
            _ => Err(mismatch(item, "a table", example)),
        }
    }

    pub fn take(&mut self, key: &'static str) -> Option<Item<'a>> {
        self.known.push(key);
        let position =
            self.left.iter().position(|(own, ..)| *own == key || folded(own) == folded(key))?;
        Some(self.left.remove(position).2)
    }

    pub fn read<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Item<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.take(key).map(|item| read(item).map_err(|fault| fault.at(item.span()))).transpose()
    }

    pub fn text(&mut self, key: &'static str) -> Result<String> {
        Ok(self.read(key, text)?.unwrap_or_default())
    }

    pub fn texts(&mut self, key: &'static str) -> Result<Vec<String>> {
        Ok(self.read(key, |item| items(item)?.into_iter().map(text).collect())?.unwrap_or_default())
    }

    pub fn flag(&mut self, key: &'static str) -> Result<Option<bool>> {
        self.read(key, |item| {
            item.get_ref()
                .as_bool()
                .ok_or_else(|| mismatch(item, "true or false", "true, without quotes"))
        })
    }

    /// The tables under `[[key]]`.
    pub fn tables(&mut self, key: &'static str) -> Result<Vec<Self>> {
        let table = |item| Self::of(item, &format!("[[{key}]]"));
        match self.take(key) {
            Some(item) if item.get_ref().is_array() => {
                items(item)?.into_iter().map(table).collect()
            }
            one => one.into_iter().map(table).collect(),
        }
    }

    pub fn missing(&self, key: &str, help: &str) -> Fault {
        // A misspelt key is the likelier cause.
        let misspelt = self.left.iter().find(|(own, ..)| strsim::jaro_winkler(own, key) > 0.85);
        match misspelt {
            Some((own, span, _)) => Fault::unknown("key", own, [key]).at(span.clone()),
            None => Fault::new(format!("`{key}` is missing")).help(help).at(self.span.clone()),
        }
    }

    pub fn finish(self) -> Result<()> {
        self.left.first().map_or(Ok(()), |(key, span, _)| {
            Err(Fault::unknown("key", key, self.known).at(span.clone()))
        })
    }
}

fn mismatch(item: Item, wanted: &str, example: &str) -> Fault {
    Fault::new(format!("expected {wanted} here, not this {}", item.get_ref().type_str()))
        .help(format!("write it like {example}"))
        .at(item.span())
}

pub(super) fn items<'a>(item: Item<'a>) -> Result<Vec<Item<'a>>> {
    item.get_ref()
        .as_array()
        .map(|array| array.iter().collect())
        .ok_or_else(|| mismatch(item, "a list", "[a, b]"))
}

/// A string, or a number or truth as it was written.
pub(super) fn text(item: Item) -> Result<String> {
    match item.get_ref() {
        DeValue::String(text) => Ok(printable(text.trim())),
        DeValue::Float(float) => Ok(float.as_str().into()),
        DeValue::Integer(_) | DeValue::Boolean(_) => value(item)?.word(),
        _ => Err(mismatch(item, "text", "\"this\"")),
    }
}

/// A decimal keeps its exact value. A table gives its values in the order written.
pub(super) fn value(item: Item) -> Result<Value> {
    let read = match item.get_ref() {
        DeValue::String(text) => Ok(printable(text).into()),
        DeValue::Boolean(truth) => Ok(Value::Truth(*truth)),
        DeValue::Float(float) => Number::read(float.as_str()).map(Value::Number),
        DeValue::Integer(whole) => match i64::from_str_radix(whole.as_str(), whole.radix()) {
            Ok(whole) => Ok(whole.into()),
            Err(_) => Number::read(&whole.to_string()).map(Value::Number),
        },
        DeValue::Array(array) => array.iter().map(value).collect::<Result<_>>().map(Value::List),
        DeValue::Table(table) => table.values().map(value).collect::<Result<_>>().map(Value::List),
        DeValue::Datetime(_) => {
            Err(Fault::new("a date has no meaning here").help("put it in quotes"))
        }
    };
    read.map_err(|fault| fault.at(item.span()))
}

/// Where a problem's keys stand in its file.
#[derive(Clone, Debug, Default)]
pub(super) struct Places {
    pub file: Option<(String, Arc<str>)>,
    pub whole: Range<usize>,
    keys: Vec<(&'static str, Spans)>,
}

#[derive(Clone, Debug)]
struct Spans(Range<usize>, Vec<Spans>);

impl Spans {
    fn of(item: Item) -> Self {
        let inner = match item.get_ref() {
            DeValue::Array(array) => array.iter().map(Self::of).collect(),
            DeValue::Table(table) => table.values().map(Self::of).collect(),
            _ => vec![],
        };
        Self(item.span(), inner)
    }
}

impl Places {
    pub fn note(&mut self, key: &'static str, item: Item) {
        self.keys.push((key, Spans::of(item)));
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|(own, _)| *own == key)
    }

    pub fn within(&self, fault: Fault) -> Fault {
        match &self.file {
            Some((name, text)) => fault.within(name, text.clone()),
            None => fault.unplaced(),
        }
    }

    pub fn locate(&self, fault: Fault) -> Fault {
        let spans =
            |key: &str| self.keys.iter().find(|(own, _)| *own == key).map(|(_, spans)| spans);
        let span = match fault.key.and_then(spans) {
            Some(spans) => fault
                .path
                .iter()
                .fold(spans, |spans, index| spans.1.get(*index).unwrap_or(spans))
                .0
                .clone(),
            None => spans("method").map_or(self.whole.clone(), |spans| spans.0.clone()),
        };
        self.within(fault.at(span))
    }
}
