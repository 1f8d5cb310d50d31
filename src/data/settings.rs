//! Settings: declared once, and then read the same way from a file, a flag or a query.

use super::Value;
use crate::fault::{Blame, Fault, Result, refuse};
use crate::words::{folded, spells};
use std::collections::BTreeMap;

#[derive(Debug)]
pub struct Setting {
    pub name: &'static str,
    pub synonyms: &'static [&'static str],
    pub help: &'static str,
    /// For a setting that takes a word: each choice followed by its synonyms, the default first.
    pub choices: &'static [&'static [&'static str]],
    /// Other ways to say the same thing, dropped when this setting overrides a problem.
    pub replaces: &'static [&'static str],
    /// A value to show in an empty field.
    pub example: &'static str,
    /// How a problem's statement gives it, with `{}` for the value. Empty for `name = value`.
    pub phrase: &'static str,
    pub shape: Shape,
    /// Another setting and its choice, without which this one has no effect.
    pub needs: Option<[&'static str; 2]>,
    /// Whether leaving it out is anything other than its first choice.
    pub is_open: bool,
    /// Whether it only bounds a search, so that a function with an argument of this name keeps that for itself.
    pub is_bound: bool,
}

/// How a setting's value relates to the points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Plain,
    Place,
    /// Coordinates, or the labels of points.
    Places,
    Points,
    Groups,
    /// A row for each point.
    Rows,
    /// A word for each point.
    Classes,
}

const STARTS: &[&str] = &["centers", "clusters", "k", "init", "medoids", "memberships"];

pub static K: Setting = Setting::new("k", "The number of clusters; for k-NN, of neighbors")
    .also(&["n_clusters"])
    .replacing(&["centers", "clusters", "medoids", "memberships"])
    .like("2");
pub static CENTERS: Setting =
    Setting::new("centers", "The starting centers, as coordinates or labels")
        .also(&["centres", "centroids", "means"])
        .starting()
        .shaped(Shape::Places)
        .said("starting centers {}")
        .like("3 10   or   (2,10) (5,8)   or   A B");
pub static CLUSTERS: Setting = Setting::new("clusters", "A given or starting partition")
    .also(&["partition"])
    .starting()
    .shaped(Shape::Groups)
    .said("clusters {}")
    .like("{A, B} {C, D}");
pub static TIES: Setting =
    Setting::new("ties", "The stated tie rule: the first option, or in K-Means stay put")
        .of(&[&["first", "lowest"], &["stay", "keep"]])
        .open()
        .said("tie rule “{}”");
pub static MAX_ITERATIONS: Setting =
    Setting::new("max_iterations", "Stop after this many iterations (default 300)")
        .also(&["max_iter"])
        .said("iteration limit {}")
        .like("300");

impl Setting {
    /// The phrase for a setting that a statement shows in its table.
    pub const UNSAID: &str = "-";

    pub const fn new(name: &'static str, help: &'static str) -> Self {
        Self {
            name,
            synonyms: &[],
            help,
            choices: &[],
            replaces: &[],
            example: "",
            phrase: "",
            shape: Shape::Plain,
            needs: None,
            is_open: false,
            is_bound: false,
        }
    }

    pub const fn also(self, synonyms: &'static [&'static str]) -> Self {
        Self { synonyms, ..self }
    }

    pub const fn of(self, choices: &'static [&'static [&'static str]]) -> Self {
        Self { choices, ..self }
    }

    pub const fn replacing(self, replaces: &'static [&'static str]) -> Self {
        Self { replaces, ..self }
    }

    /// One of the ways to start a run.
    pub const fn starting(self) -> Self {
        self.replacing(STARTS)
    }

    pub const fn like(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    pub const fn said(self, phrase: &'static str) -> Self {
        Self { phrase, ..self }
    }

    pub const fn shaped(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    pub const fn only_with(self, setting: &'static str, choice: &'static str) -> Self {
        Self { needs: Some([setting, choice]), ..self }
    }

    pub const fn open(self) -> Self {
        Self { is_open: true, ..self }
    }

    pub fn answers_to(&self, name: &str) -> bool {
        std::iter::once(&self.name).chain(self.synonyms).any(|own| spells(name, own))
    }

    pub fn words(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.choices.iter().map(|names| names[0])
    }

    /// Whether a word is one of its choices.
    pub fn knows(&self, word: &str) -> bool {
        !self.choices.is_empty() && self.canonical(word.into()).is_ok()
    }

    fn canonical(&self, value: Value) -> Result<Value> {
        if self.choices.is_empty() {
            return Ok(value);
        }
        let word = value.word()?;
        let plain = folded(&word);
        let bare = ["linkage", "link", "distance"]
            .iter()
            .find_map(|suffix| plain.strip_suffix(suffix))
            .unwrap_or(&plain);
        match self.choices.iter().find(|names| names.iter().any(|name| spells(bare, name))) {
            Some(names) => Ok(Value::name(names[0])),
            None => Err(Fault::unknown(self.name, &word, self.words())),
        }
    }
}

#[derive(Clone, Debug, Default, Hash, PartialEq)]
pub struct Settings(BTreeMap<&'static str, Value>);

impl Settings {
    pub fn set(&mut self, setting: &Setting, value: Value) -> Result<()> {
        self.0.insert(setting.name, setting.canonical(value).on(setting.name)?);
        Ok(())
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.0.retain(|name, _| keep(name));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.0.iter().map(|(name, value)| (*name, value))
    }

    pub fn names(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn get(&self, setting: &Setting) -> Option<&Value> {
        self.0.get(setting.name)
    }

    /// Reads a setting if it is there, blaming it for any fault.
    pub fn read<T>(
        &self,
        setting: &Setting,
        read: impl FnOnce(&Value) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(setting).map(read).transpose().on(setting.name)
    }

    pub fn choice(&self, setting: &Setting) -> &'static str {
        let given =
            |word: &&str| matches!(self.get(setting), Some(Value::Name(name)) if name == word);
        setting.words().find(given).unwrap_or(setting.choices[0][0])
    }

    pub fn count(&self, setting: &Setting, least: usize, most: usize) -> Result<Option<usize>> {
        self.read(setting, |value| {
            let whole = value.whole()?;
            match usize::try_from(whole).ok().filter(|count| (least..=most).contains(count)) {
                Some(count) => Ok(count),
                None if least > most => refuse!("there are too few points for {} = {whole}", setting.name; "add points"),
                None => refuse!("{} = {whole} is out of range here", setting.name; "use a whole number from {least} to {most}"),
            }
        })
    }

    pub fn max_iterations(&self) -> Result<usize> {
        Ok(self.count(&MAX_ITERATIONS, 1, 10_000)?.unwrap_or(300))
    }
}
