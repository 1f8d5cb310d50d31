//! A query function, declared once: its signature, help, example, value and working.

use super::Trace;
use super::run::Run;
use crate::data::{Data, Value};
use crate::fault::{Fault, Result, refuse};
use crate::metric::Space;
use crate::trace::{Address, Blanks, END, Rule, Scene, Tie, Ways};
use std::any::Any;

type Interpret = fn(&Call, &Value) -> Option<Value>;
type Explain = fn(&Call) -> Result<Vec<Scene>>;
type Work = fn(&Call, Address) -> Result<Working>;

/// The arithmetic of one cell.
#[derive(Clone, Debug, Default)]
pub struct Working {
    pub lines: Vec<String>,
    /// For a choice, what it compares, in a sentence.
    pub comparison: Option<String>,
}

impl Working {
    pub fn of(lines: impl IntoIterator<Item = String>) -> Self {
        Self { lines: lines.into_iter().collect(), comparison: None }
    }
}

#[derive(Debug)]
pub struct Function {
    /// Such as `center(i, after=t)`. A trailing `?` marks an optional argument.
    pub signature: &'static str,
    pub help: &'static str,
    pub example: &'static str,
    pub read: fn(&Call) -> Result<Reading>,
    /// Scenes of its own. Without any, its working is the step at its address.
    pub explain: Explain,
    /// The arithmetic at one of its addresses. It is needed where a scene works out several cells, or not this one.
    pub work: Work,
    /// Its value, from another way that students write it.
    pub interpret: Interpret,
    pub numbering: Numbering,
    /// Its values are only compared with each other, so Euclidean ones may all be left squared.
    pub only_compared: bool,
    /// Its value is a whole tree, so that options for it are drawn.
    pub is_tree: bool,
    /// Its first argument counts steps, as in `height(3)`.
    pub counts_steps: bool,
    pub rules: &'static [&'static Rule],
    pub ways: &'static [Ways],
}

/// Where a function shows the numbering of clusters, which is the student's to choose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Numbering {
    Nowhere,
    Argument(usize),
    /// Its value has an item for each cluster.
    List,
    /// Its value is a cluster's number.
    Result,
}

impl Function {
    pub const fn new(
        signature: &'static str,
        help: &'static str,
        example: &'static str,
        read: fn(&Call) -> Result<Reading>,
    ) -> Self {
        Self {
            signature,
            help,
            example,
            read,
            explain: |_| Ok(vec![]),
            work: |_, _| Ok(Working::default()),
            interpret: |_, _| None,
            numbering: Numbering::Nowhere,
            only_compared: false,
            is_tree: false,
            counts_steps: false,
            rules: &[],
            ways: &[],
        }
    }

    pub const fn explained(self, explain: Explain) -> Self {
        Self { explain, ..self }
    }

    pub const fn worked(self, work: Work) -> Self {
        Self { work, ..self }
    }

    pub const fn counting_steps(self) -> Self {
        Self { counts_steps: true, ..self }
    }

    pub const fn with_ways(self, ways: &'static [Ways]) -> Self {
        Self { ways, ..self }
    }

    pub const fn interpreting(self, interpret: Interpret) -> Self {
        Self { interpret, ..self }
    }

    pub const fn numbered(self, numbering: Numbering) -> Self {
        Self { numbering, ..self }
    }

    pub const fn only_compared(self) -> Self {
        Self { only_compared: true, ..self }
    }

    pub const fn drawn_as_a_tree(self) -> Self {
        Self { is_tree: true, ..self }
    }

    pub const fn with_rules(self, rules: &'static [&'static Rule]) -> Self {
        Self { rules, ..self }
    }

    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    fn parameters(&self) -> impl Iterator<Item = &'static str> {
        self.signature[self.name().len()..]
            .trim_matches(['(', ')'])
            .split(", ")
            .filter(|parameter| !parameter.is_empty())
    }

    /// Whether a named argument is its own, rather than a setting. `cut` stands for `after`, `k` and `height`.
    pub fn takes(&self, name: &str) -> bool {
        self.parameters().any(|own| {
            own.split_once('=').is_some_and(|(own, _)| own == name)
                || (own == "cut" && ["after", "k", "height"].contains(&name))
        })
    }

    pub fn check_count(&self, given: usize) -> Result<()> {
        let positional = || {
            self.parameters().filter(|parameter| !parameter.contains('=') && *parameter != "cut")
        };
        if given > positional().count()
            || given < positional().filter(|parameter| !parameter.ends_with('?')).count()
        {
            refuse!("{} does not take {}", self.name(), crate::words::counted(given, "argument"); "write it like {}", self.example);
        }
        Ok(())
    }
}

/// A function's value, with where it belongs in the run.
#[derive(Clone, Debug)]
pub struct Reading {
    pub value: Value,
    pub at: Address,
    pub blanks: Blanks,
    /// The last round whose ties could change it.
    pub horizon: usize,
    /// For a value that depends on the path and not just the state: a fingerprint for each round that it reads.
    pub history: Vec<(usize, u64)>,
    /// Ties that bear on this value, but on nothing that the run does later.
    pub ties: Vec<Tie>,
    pub sees: Sees,
    pub note: Option<String>,
}

/// How much of the way that a tree was built shows in a value. The less it sees, the fewer ties are followed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sees {
    /// What happens in its last round, and the clusters that stand by then.
    Round,
    /// Every cluster that forms, but not when.
    Shape,
    /// Only the heights, and the clusters that stand between them.
    Heights,
}

impl Reading {
    /// A value that is judged but never substituted.
    pub fn new(value: impl Into<Value>, at: Address) -> Self {
        Self {
            value: value.into(),
            at,
            blanks: Blanks::None,
            horizon: at.place.round,
            history: vec![],
            ties: vec![],
            sees: Sees::Round,
            note: None,
        }
    }

    /// A value that the student's entry replaces.
    pub fn blank(value: impl Into<Value>, at: Address) -> Self {
        Self::new(value, at).filling(Blanks::One(at))
    }

    pub fn filling(self, blanks: Blanks) -> Self {
        Self { blanks, ..self }
    }

    pub fn seeing(self, sees: Sees) -> Self {
        Self { sees, ..self }
    }

    pub fn reading_rounds(self, history: impl IntoIterator<Item = (usize, u64)>) -> Self {
        Self { history: history.into_iter().collect(), ..self }
    }
}

pub struct Call<'a> {
    pub trace: &'a Trace,
    pub arguments: &'a [Value],
    pub named: &'a [(String, Value)],
}

impl Call<'_> {
    pub(super) fn space(&self) -> &Space {
        &self.trace.space
    }

    pub(super) fn data(&self) -> &Data {
        &self.trace.space.data
    }

    pub(super) fn run(&self) -> Result<&dyn Run> {
        Ok(self.trace.run()?.as_ref())
    }

    /// The run of the method that declared this function.
    pub(super) fn run_of<R: Any>(&self) -> Result<&R> {
        (self.run()? as &dyn Any).downcast_ref().ok_or_else(|| self.wrong_method())
    }

    pub(super) fn wrong_method(&self) -> Fault {
        Fault::new(format!("the method `{}` has no such value", self.trace.spec.method.name))
    }

    pub(super) fn named(&self, name: &str) -> Option<&Value> {
        self.named.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    pub(super) fn point(&self, argument: usize) -> Result<usize> {
        self.data().point(&self.arguments[argument])
    }

    pub(super) fn group(&self, argument: usize) -> Result<Vec<usize>> {
        let members = self.data().group(&self.arguments[argument])?;
        if members.is_empty() {
            refuse!("the set is empty"; "put a point in it");
        }
        Ok(members)
    }

    pub(super) fn index(&self, argument: usize, count: usize, noun: &str) -> Result<usize> {
        self.arguments[argument].index(count, noun)
    }

    /// The round that `after=` names; `END` without it.
    pub(super) fn after(&self) -> Result<usize> {
        match self.named("after").map(Value::whole).transpose()? {
            Some(round) if round < 0 => {
                refuse!("after={round} is before the start"; "use 0 for the start, or leave it out for the end")
            }
            Some(round) => Ok(round as usize),
            None => Ok(END),
        }
    }
}
