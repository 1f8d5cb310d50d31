//! A problem and a hand, ready to answer queries.

use super::Query;
use super::evaluate::{Evaluation, Mode};
use crate::data::{Data, Value};
use crate::fault::{Fault, Result};
use crate::method::{
    Call, Function, Numbering, Reading, Spec, Story, Trace, WORKSHEET_LIMIT, Working,
};
use crate::trace::{Address, Blanks, Hand, Rule, Ways, fingerprint};
use itertools::Itertools;
use std::sync::{Arc, Mutex, PoisonError};

/// Up to this many points, an exact run is as quick as an estimate.
const QUICKLY_EXACT_LIMIT: usize = 12;
/// What reading a value from a finished run adds to the watch's count of work, besides a unit for each point.
const WORK_OF_A_QUERY: usize = 10;
/// Of a query that makes several calls, only the last few are explained.
const CALLS_EXPLAINED: usize = 3;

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
    /// The entry that the query picks from a call's list, as `centers()[2]` does.
    picked: Option<Address>,
}

impl Solver {
    pub fn new(spec: &Spec, hand: Hand) -> Result<Self> {
        Ok(Self::on(Trace::new(spec, hand)?))
    }

    /// For one of many trial runs, whose values are compared but not shown.
    pub fn quick(spec: &Spec, hand: Hand) -> Result<Self> {
        Self::new(
            spec,
            if spec.data.len() > QUICKLY_EXACT_LIMIT { hand.estimating() } else { hand },
        )
    }

    /// For a student's run. It is exact on any problem that is small enough to be worked by hand.
    pub fn as_by_hand(spec: &Spec, hand: Hand) -> Result<Self> {
        Self::new(spec, if spec.data.len() > WORKSHEET_LIMIT { hand.estimating() } else { hand })
    }

    /// The same run, ready to be branched many times.
    pub fn quickened(&self) -> Self {
        match self.data().len() > QUICKLY_EXACT_LIMIT && !self.hand().is_estimating() {
            true => Self::quick(self.spec(), self.hand().clone()).unwrap_or_else(|_| self.clone()),
            false => self.clone(),
        }
    }

    pub fn of(spec: &Spec) -> Result<Self> {
        Self::new(spec, Hand::default())
    }

    /// For arithmetic alone.
    pub fn calculator() -> Result<Self> {
        Self::of(&Spec::new(Arc::default()))
    }

    pub fn on(trace: impl Into<Arc<Trace>>) -> Self {
        Self { trace: trace.into(), variants: Arc::default() }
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
        Self::on(self.trace.with_picks_of(&Hand::default().picking(picks)))
    }

    /// The same problem with its ties settled as another hand settles them.
    pub fn on_branch_of(&self, other: &Hand) -> Self {
        Self::on(self.trace.with_picks_of(other))
    }

    pub fn evaluate(&self, query: &Query) -> Result<Outcome> {
        self.evaluated(query, Mode::Plain)
    }

    pub(super) fn evaluated(&self, query: &Query, mode: Mode) -> Result<Outcome> {
        self.hand().watch.spend(WORK_OF_A_QUERY + self.data().len());
        let mut evaluation = Evaluation::new(self, mode);
        let value = evaluation
            .value(&query.root)
            .map_err(|fault| fault.within("query", query.text.clone()))?;
        let is_call = evaluation
            .reads
            .last()
            .is_some_and(|read| query.called() == Some(read.function.name()));
        let is_blank = is_call
            && evaluation.reads.last().is_some_and(|read| Arc::ptr_eq(&read.trace, &self.trace));
        let picked = query
            .item_picked()
            .zip(evaluation.reads.last())
            .and_then(|(item, read)| read.address_of(item));
        Ok(Outcome {
            value,
            reads: evaluation.reads,
            is_call,
            is_blank,
            is_chained: evaluation.is_chained,
            picked,
        })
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

    /// A call of the same function on other arguments.
    pub fn query_with(&self, arguments: &[Value], named: &[(String, Value)]) -> Result<Query> {
        let data = &self.trace.spec.data;
        let named = named.iter().map(|(name, value)| format!("{name}={}", data.text(value)));
        let mut inside = arguments.iter().map(|argument| data.text(argument)).chain(named);
        Query::parse(&format!("{}({})", self.function.name(), inside.join(", ")))
    }

    fn address_of(&self, item: &Value) -> Option<Address> {
        let Blanks::Each(blanks) = &self.reading.blanks else { return None };
        if let Blanks::One(address) = blanks[item.index(blanks.len(), "item").ok()?] {
            Some(address)
        } else {
            None
        }
    }

    /// The function's own lines for the cell, or else those of the scene that decides it.
    fn arithmetic(&self, at: Address) -> Result<Working> {
        let working = (self.function.work)(&self.call(), at)?;
        if !working.lines.is_empty() {
            return Ok(working);
        }
        let scene = match (self.function.explain)(&self.call())?.pop() {
            Some(scene) => scene,
            None => self.trace.story().map(|story| story.scene(story.timeline.find(at.place)))?,
        };
        // A choice is explained by the sentence, and a number by its arithmetic.
        let needs_words = scene.working.is_empty() || self.reading.value.all_numbers().is_empty();
        Ok(Working::of(needs_words.then_some(scene.sentence).into_iter().chain(scene.working)))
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
        let split =
            |read: &Read| read.reading.blanks.split(&read.trace.spec.data, &self.value, typed);
        self.call().filter(|_| self.is_blank).map(split).unwrap_or_default()
    }

    /// The mistakes and conventions that could change it.
    pub fn rules(&self) -> Vec<&'static Rule> {
        let of_read = |read: &Read| read.function.rules.iter().copied().chain(read.trace.rules());
        self.reads.iter().flat_map(of_read).unique_by(|rule| std::ptr::from_ref(*rule)).collect()
    }

    /// The other routes that books teach to it.
    pub fn ways(&self) -> Vec<Ways> {
        let of_read = |read: &Read| read.function.ways.iter().chain(read.trace.ways()).copied();
        self.reads.iter().flat_map(of_read).unique_by(|ways| ways.as_ptr()).collect()
    }

    /// The last round of the run that it reads.
    pub fn last_round(&self) -> usize {
        let rounds =
            self.reads.iter().map(|read| read.reading.horizon.max(read.reading.at.place.round));
        rounds.max().filter(|_| !self.is_chained).unwrap_or(crate::trace::END)
    }

    /// The arithmetic of its own cell or, if it is a list, of the entry at this address.
    pub fn arithmetic(&self, entry: Option<Address>) -> Working {
        let Some((last, earlier)) = self.reads.split_last() else { return Working::default() };
        let earlier = earlier
            .iter()
            .tail(CALLS_EXPLAINED - 1)
            .filter_map(|read| read.arithmetic(read.reading.at).ok());
        let own =
            last.arithmetic(entry.or(self.picked).unwrap_or(last.reading.at)).unwrap_or_default();
        Working {
            lines: earlier.flat_map(|working| working.lines).chain(own.lines).collect(),
            ..own
        }
    }

    pub fn notes(&self) -> Vec<String> {
        self.reads.iter().filter_map(|read| read.reading.note.clone()).unique().collect()
    }

    /// The story that decides it, and the step at which it does.
    pub fn working(&self) -> Result<(Story, usize)> {
        let read = self
            .reads
            .last()
            .ok_or_else(|| Fault::new("this is plain arithmetic, with no steps to show"))?;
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
