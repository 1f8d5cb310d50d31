//! A problem and a hand, ready to answer queries.

use super::Query;
use super::evaluate::Evaluation;
use crate::data::{Data, Value};
use crate::fault::{Fault, Result};
use crate::method::{Call, Function, Numbering, Reading, Spec, Story, Trace};
use crate::trace::{Address, Hand, Rule, fingerprint};
use itertools::Itertools;
use std::sync::{Arc, Mutex, PoisonError};

type Variants = Vec<(u64, Arc<Trace>)>;

#[derive(Clone)]
pub struct Solver {
    pub trace: Arc<Trace>,
    /// Runs of the same problem under other settings, by their fingerprints.
    variants: Arc<Mutex<Variants>>,
}

/// One call of an engine function.
#[derive(Clone)]
pub struct Read {
    pub function: &'static Function,
    pub trace: Arc<Trace>,
    pub arguments: Vec<Value>,
    pub named: Vec<(String, Value)>,
    /// The settings that the call overrides.
    pub changes: Vec<(String, Value)>,
    pub reading: Reading,
}

/// A query's value, and how the engine came by it.
#[derive(Clone)]
pub struct Outcome {
    pub value: Value,
    pub reads: Vec<Read>,
    /// Whether the query is one call and nothing else.
    is_call: bool,
    /// Whether that call reads the problem's own run.
    is_blank: bool,
    pub(super) is_chained: bool,
}

impl Solver {
    pub fn new(spec: &Spec, hand: Hand) -> Result<Self> {
        Ok(Self::on(Trace::new(spec, hand)?))
    }

    pub fn of(spec: &Spec) -> Result<Self> {
        Self::new(spec, Hand::default())
    }

    /// For arithmetic alone.
    pub fn calculator() -> Result<Self> {
        Self::of(&Spec::new(Arc::default()))
    }

    fn on(trace: Trace) -> Self {
        Self { trace: Arc::new(trace), variants: Arc::default() }
    }

    pub fn spec(&self) -> &Spec {
        &self.trace.spec
    }

    pub fn data(&self) -> &Data {
        &self.trace.spec.data
    }

    pub fn hand(&self) -> &Hand {
        &self.trace.space.hand
    }

    /// The same problem with some ties settled differently.
    pub fn branch(&self, picks: impl IntoIterator<Item = (Address, Value)>) -> Self {
        Self::on(self.trace.branch(picks))
    }

    pub fn evaluate(&self, query: &Query) -> Result<Outcome> {
        self.evaluated(query, false)
    }

    pub(super) fn evaluated(&self, query: &Query, takes_any_word: bool) -> Result<Outcome> {
        let mut evaluation = Evaluation::new(self, takes_any_word);
        let value = evaluation.value(&query.root).map_err(|fault| fault.within("query", query.text.clone()))?;
        let is_call = evaluation.reads.last().is_some_and(|read| query.called() == Some(read.function.name()));
        let is_blank = is_call && evaluation.reads.last().is_some_and(|read| Arc::ptr_eq(&read.trace, &self.trace));
        Ok(Outcome { value, reads: evaluation.reads, is_call, is_blank, is_chained: evaluation.is_chained })
    }

    /// Parses and evaluates.
    pub fn ask(&self, text: &str) -> Result<Outcome> {
        self.evaluate(&Query::parse(text)?)
    }

    pub(super) fn trace_with(&self, changes: &[(String, Value)]) -> Result<Arc<Trace>> {
        if changes.is_empty() {
            return Ok(self.trace.clone());
        }
        let spec = self.spec().changed(changes)?;
        let name = |spec: &Spec| fingerprint((spec.method.name, &spec.settings));
        let salt = name(&spec);
        if salt == name(self.spec()) {
            return Ok(self.trace.clone());
        }
        let mut variants = self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, trace)) = variants.iter().find(|(own, _)| *own == salt) {
            return Ok(trace.clone());
        }
        let trace = Arc::new(Trace::new(&spec, self.hand().beside(salt))?);
        variants.push((salt, trace.clone()));
        Ok(trace)
    }
}

impl Read {
    pub(super) fn call(&self) -> Call<'_> {
        Call { trace: &self.trace, arguments: &self.arguments, named: &self.named }
    }
}

impl Outcome {
    /// One of its values, as a set if its order is only the numbering of the clusters.
    pub fn unnumbered(&self, value: &Value) -> Value {
        match value {
            Value::List(items) if self.numbering() == Numbering::List => Value::Set(items.clone()),
            _ => value.clone(),
        }
    }

    /// As `unnumbered`, but numbers keep their order, since a question may ask which center is which.
    pub fn as_an_answer(&self, value: &Value) -> Value {
        if value.all_numbers().is_empty() { self.unnumbered(value) } else { value.clone() }
    }

    /// The call, if the query is nothing else.
    pub fn call(&self) -> Option<&Read> {
        self.reads.last().filter(|_| self.is_call)
    }

    pub fn numbering(&self) -> Numbering {
        self.call().map_or(Numbering::Nowhere, |read| read.function.numbering)
    }

    /// Where it stands in the order of the algorithm.
    pub fn address(&self) -> Address {
        self.reads.iter().map(|read| read.reading.at).max().unwrap_or_default()
    }

    /// The entries that a student's value for this query makes.
    pub fn entries(&self, typed: &Value) -> Vec<(Address, Value)> {
        let split = |read: &Read| read.reading.blanks.split(&read.trace.spec.data, &self.value, typed);
        self.call().filter(|_| self.is_blank).map(split).unwrap_or_default()
    }

    /// The mistakes and conventions that could change it.
    pub fn rules(&self) -> Vec<&'static Rule> {
        let of_read = |read: &Read| read.function.rules.iter().copied().chain(read.trace.rules());
        self.reads.iter().flat_map(of_read).unique_by(|rule| std::ptr::from_ref(*rule)).collect()
    }

    pub fn notes(&self) -> Vec<String> {
        self.reads.iter().filter_map(|read| read.reading.note.clone()).unique().collect()
    }

    /// The story that decides it, and the step at which it does.
    pub fn working(&self) -> Result<(Story, usize)> {
        let read = self.reads.last().ok_or_else(|| Fault::new("this is plain arithmetic, with no steps to show"))?;
        let scenes = (read.function.explain)(&read.call())?;
        if scenes.is_empty() {
            let story = read.trace.story()?;
            let step = story.timeline.find(read.reading.at.place);
            return Ok((story, step));
        }
        let story = read.trace.story_ending_in(scenes)?;
        let step = story.timeline.last();
        Ok((story, step))
    }
}
