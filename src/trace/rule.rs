//! A faulty rule, or another book's convention, that the engine can run in place of its own.

use crate::data::Settings;

#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    /// Completes "This is what you get if you …".
    pub deed: &'static str,
    /// What we do instead, as a sentence.
    pub ours: &'static str,
    pub is_convention: bool,
    /// The setting that, when a problem names it, makes this convention a mistake.
    pub fixed_by: Option<&'static str>,
}

impl Rule {
    pub const fn mistake(id: &'static str, deed: &'static str, ours: &'static str) -> Self {
        Self { id, deed, ours, is_convention: false, fixed_by: None }
    }

    pub const fn convention(id: &'static str, deed: &'static str, ours: &'static str) -> Self {
        Self { is_convention: true, ..Self::mistake(id, deed, ours) }
    }

    pub const fn unless_named(self, setting: &'static str) -> Self {
        Self { fixed_by: Some(setting), ..self }
    }

    /// Whether it is a convention that the problem leaves open.
    pub fn is_open_in(&self, settings: &Settings) -> bool {
        self.is_convention && !self.fixed_by.is_some_and(|setting| settings.names(setting))
    }
}

/// Another route that books teach to the same value. It shows only when values are rounded or wrong on the way.
#[derive(Debug, PartialEq)]
pub struct Way(pub &'static str);

/// Ways that are taken together.
pub type Ways = &'static [&'static Way];

/// The two mistakes that can be made in any method. Marking looks for them itself, so no method runs them.
pub static MISCOPIED_NUMBER: Rule = Rule::mistake(
    "miscopied-number",
    "copy one number of the question wrongly",
    "Check each number against the question before you start.",
);
pub static NEIGHBORING_VALUE: Rule = Rule::mistake(
    "neighboring-value",
    "give the value of a neighboring step or subject",
    "Read again exactly which value is asked for.",
);
