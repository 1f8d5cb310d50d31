//! The one error type: what went wrong, what to do, and enough to say where.

use std::fmt;
use std::ops::Range;

pub type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Debug, PartialEq)]
pub struct Fault(Box<Detail>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detail {
    pub message: String,
    pub help: Option<String>,
    /// The problem key at fault. The engine knows no files, so the loader turns this into a place.
    pub key: Option<&'static str>,
    /// Indices into that key's nested lists.
    pub path: Vec<usize>,
    pub span: Option<Range<usize>>,
    /// The name and the text that `span` points into.
    pub source: Option<(String, std::sync::Arc<str>)>,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Detail { message: message.into(), ..Detail::default() }))
    }

    /// An unknown word, with the nearest known one if any is close.
    pub fn unknown<'a>(what: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().take(1000).collect();
        let word: String = word.chars().take(60).collect();
        let fault = Self::new(format!("unknown {what} `{word}`"));
        let likeness =
            |other: &str| strsim::jaro_winkler(&word.to_lowercase(), &other.to_lowercase());
        match known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            Some(nearest) if likeness(nearest) > 0.8 => {
                fault.help(format!("did you mean `{nearest}`?"))
            }
            Some(_) if known.len() <= 14 => fault.help(format!("use one of: {}", known.join(", "))),
            Some(nearest) => fault.help(format!("the nearest is `{nearest}`")),
            None => fault,
        }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Blames a problem key, unless a deeper check already named one.
    pub fn on(mut self, key: &'static str) -> Self {
        self.0.key.get_or_insert(key);
        self
    }

    /// Blames one item of a list. Call it from the inside out.
    pub fn item(mut self, index: usize) -> Self {
        self.0.path.insert(0, index);
        self
    }

    pub fn at(mut self, span: Range<usize>) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub fn within(mut self, name: &str, text: impl Into<std::sync::Arc<str>>) -> Self {
        self.0.source.get_or_insert_with(|| (name.to_string(), text.into()));
        self
    }

    /// Forgets the place, so that the text around it can supply another.
    pub fn unplaced(mut self) -> Self {
        (self.0.span, self.0.source) = (None, None);
        self
    }

    pub fn prefixed(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Line and column, both from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        let before = self.source.as_ref()?.1.get(..self.span.as_ref()?.start)?;
        Some((before.matches('\n').count() + 1, before.rsplit('\n').next()?.chars().count() + 1))
    }

    /// One line that starts with `file:line:column`, where known.
    pub fn located(&self) -> String {
        match (&self.source, self.position()) {
            (Some((name, _)), Some((line, column))) => format!("{name}:{line}:{column}: {self}"),
            (Some((name, _)), None) => format!("{name}: {self}"),
            _ => self.to_string(),
        }
    }
}

impl std::ops::Deref for Fault {
    type Target = Detail;

    fn deref(&self) -> &Detail {
        &self.0
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.help {
            Some(help) => write!(out, "{}; {help}", self.message),
            None => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for Fault {}

/// Returns early with a message and, after a semicolon, what to do about it.
macro_rules! refuse {
    ($($message:expr),+ ; $($help:expr),+) => {
        return Err($crate::fault::Fault::new(format!($($message),+)).help(format!($($help),+)))
    };
    ($($message:expr),+) => {
        return Err($crate::fault::Fault::new(format!($($message),+)))
    };
}
pub(crate) use refuse;

pub trait Blame {
    fn on(self, key: &'static str) -> Self;
}

impl<T> Blame for Result<T> {
    fn on(self, key: &'static str) -> Self {
        self.map_err(|fault| fault.on(key))
    }
}
