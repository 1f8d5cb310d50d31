//! What has been typed of a problem, and the problem that it makes.

use crate::app::Direction;
use crate::data::{DATA_KEYS, Data, Setting, Shape, Value};
use crate::fault::{Blame, Result};
use crate::method::{METHODS, Method, Spec};
use crate::problem::{read_data, read_setting, read_words, setting_text};
use itertools::Itertools;
use std::collections::HashMap;
use std::sync::Arc;

/// More points than this are not put in the text box.
const TYPED_LIMIT: usize = 60;

#[derive(Clone, Copy)]
pub enum FormRow {
    Method,
    Kind,
    Data,
    Setting(&'static Setting),
    Names,
}

impl FormRow {
    /// Whether it is changed by cycling rather than by typing.
    pub fn has_choices(self) -> bool {
        match self {
            Self::Method | Self::Kind => true,
            Self::Setting(setting) => !setting.choices.is_empty(),
            Self::Data | Self::Names => false,
        }
    }
}

pub struct Form {
    pub method: &'static Method,
    /// A position in `DATA_KEYS`.
    pub kind: usize,
    /// The kind that the text turned out to be, though it was given as points.
    pub found: Option<&'static str>,
    pub text: String,
    /// Data that came from elsewhere, until the text is touched.
    pub data: Option<Arc<Data>>,
    pub is_typed: bool,
    /// By key. They outlive a change of method, so nothing typed is lost.
    pub fields: HashMap<&'static str, String>,
    /// A table's class column, for methods that take one.
    pub classes: Option<Value>,
}

impl Form {
    pub fn of(spec: &Spec) -> Self {
        let data = &spec.data;
        let is_typed = data.len() <= TYPED_LIMIT;
        let item = |(index, item): (usize, &Value)| {
            let cells = item
                .items()
                .unwrap_or(vec![item.clone()])
                .iter()
                .map(|cell| cell.word().unwrap_or_default())
                .join(", ");
            match (data.key(), data.given_labels()) {
                ("points", Some(labels))
                    if labels.iter().all(|label| label.chars().all(char::is_alphanumeric)) =>
                {
                    format!("{}({cells})", labels[index])
                }
                ("points", _) if item.items().is_ok() => format!("({cells})"),
                ("sets", _) => format!("{{{cells}}}"),
                _ => cells,
            }
        };
        let items = if is_typed { data.written().items().unwrap_or_default() } else { vec![] };
        let written = items
            .iter()
            .enumerate()
            .map(item)
            .join(if ["points", "strings"].contains(&data.key()) { ", " } else { "\n" });
        let is_named_inline = data.key() == "merges"
            || (data.key() == "points" && !written.starts_with('(') && written.contains('('));
        let names = data
            .given_labels()
            .filter(|_| is_typed && !is_named_inline)
            .map(|labels| ("labels", labels.join(", ")));
        let setting = |setting: &'static Setting| {
            let value = spec
                .settings
                .get(setting)
                .filter(|_| is_typed || setting.shape != Shape::Classes)?;
            Some((setting.name, setting_text(data, setting, value)))
        };
        Self {
            method: spec.method,
            kind: DATA_KEYS.iter().position(|(key, _)| *key == data.key()).unwrap_or(0),
            found: None,
            text: written,
            data: (!data.is_empty()).then(|| data.clone()),
            is_typed,
            fields: spec.method.all_settings().filter_map(setting).chain(names).collect(),
            classes: Some(spec.classes()).filter(|classes| !classes.is_empty()).map(Value::List),
        }
    }

    pub fn rows(&self) -> Vec<FormRow> {
        let key = self.found.unwrap_or(DATA_KEYS[self.kind].0);
        let is_relevant = |setting: &&Setting| match setting.name {
            _ if let Some([other, choice]) = setting.needs => self.value(other) == choice,
            "encoding" => ["documents", "records"].contains(&key),
            "metric" | "scale" => !["distances", "similarities", "merges"].contains(&key),
            _ => true,
        };
        let data = if self.is_typed { vec![FormRow::Kind, FormRow::Data] } else { vec![] };
        let settings = self.method.all_settings().filter(is_relevant).map(FormRow::Setting);
        // The metric matters more than a method's rarer settings.
        let settings = settings
            .enumerate()
            .sorted_by_key(|(index, row)| if self.key(*row) == "metric" { 3 } else { 2 * index })
            .map(|(_, row)| row);
        [FormRow::Method]
            .into_iter()
            .chain(data)
            .chain(settings)
            .chain(self.is_typed.then_some(FormRow::Names))
            .collect()
    }

    pub fn value(&self, key: &str) -> &str {
        self.fields.get(key).map_or("", |field| field.trim())
    }

    /// The key that a fault blames.
    pub fn key(&self, row: FormRow) -> &'static str {
        match row {
            FormRow::Method => "method",
            FormRow::Kind => "",
            FormRow::Data => DATA_KEYS[self.kind].0,
            FormRow::Setting(setting) => setting.name,
            FormRow::Names => "labels",
        }
    }

    /// As it was typed.
    pub fn text_of(&self, row: FormRow) -> &str {
        match row {
            FormRow::Data => &self.text,
            _ => self.fields.get(self.key(row)).map_or("", String::as_str),
        }
    }

    pub(super) fn set(&mut self, row: FormRow, text: String) {
        self.data.take_if(|_| matches!(row, FormRow::Data | FormRow::Names));
        match row {
            FormRow::Data => self.text = text,
            _ => drop(self.fields.insert(self.key(row), text)),
        }
    }

    /// Takes the next or the previous choice of a row that has choices.
    pub(super) fn cycle(&mut self, row: FormRow, direction: Direction) {
        match row {
            FormRow::Method => {
                let position =
                    METHODS.iter().position(|method| method.name == self.method.name).unwrap_or(0);
                self.method = METHODS[direction.cycled(position, METHODS.len())];
            }
            FormRow::Kind => {
                self.kind = direction.cycled(self.kind, DATA_KEYS.len());
                self.data = None;
            }
            FormRow::Setting(setting) if row.has_choices() => {
                let words = [""]
                    .into_iter()
                    .chain(setting.words().skip((!setting.is_open).into()))
                    .collect_vec();
                let position =
                    words.iter().position(|word| *word == self.value(setting.name)).unwrap_or(0);
                self.fields
                    .insert(setting.name, words[direction.cycled(position, words.len())].into());
            }
            _ => {}
        }
    }

    pub(super) fn read_data(&mut self) -> Result<Arc<Data>> {
        let labels = Some(read_words(self.value("labels"))).filter(|labels| !labels.is_empty());
        let read = |key| read_data(key, &self.text, labels.clone()).map(Arc::new);
        let (key, data) = (
            DATA_KEYS[self.kind].0,
            self.data.clone().map_or_else(|| read(DATA_KEYS[self.kind].0), Ok),
        );
        self.found = data
            .as_ref()
            .err()
            .and_then(|fault| fault.key)
            .filter(|other| ![key, "labels"].contains(other));
        self.found.map_or(data, read)
    }

    pub(super) fn spec(&self, data: Arc<Data>) -> Result<Spec> {
        let mut spec = Spec::new(data).with_method(self.method);
        for row in self.rows() {
            let FormRow::Setting(setting) = row else { continue };
            match (self.value(setting.name), &self.classes) {
                ("", Some(classes)) if setting.shape == Shape::Classes => {
                    spec.set(setting.name, classes.clone())?
                }
                ("", _) => {}
                (text, _) => {
                    spec.set(setting.name, read_setting(&spec, setting, text).on(setting.name)?)?
                }
            }
        }
        Ok(spec)
    }
}
