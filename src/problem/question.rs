//! Questions as a problem file gives them.

use super::document::{Fields, Item, items, text, value};
use crate::data::Value;
use crate::fault::{Fault, Result, refuse};
use crate::number::Number;
use crate::query::Query;
use crate::words::folded;
use std::ops::Range;

const OPTION_LIMIT: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Mcq,
    Msq,
    #[default]
    Nat,
}

/// How a question shows its data.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Show {
    /// A table, and a figure where there is room.
    #[default]
    Data,
    Table,
    Plot,
    Dendrogram,
    Nothing,
}

#[derive(Clone, Debug, Default)]
pub struct Question {
    pub id: String,
    pub kind: Kind,
    pub text: String,
    pub answer: Option<Query>,
    pub options: Vec<Choice>,
    pub marks: usize,
    pub hint: String,
    pub skill: String,
    pub explanation: String,
    pub is_beyond_syllabus: bool,
    /// What a book printed. Only `lint` reads it.
    pub key: Option<Value>,
    pub decimals: usize,
    pub range: Option<[Number; 2]>,
    pub show: Show,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Choice {
    /// Empty where the value speaks for itself.
    pub text: String,
    pub basis: Basis,
    pub why: String,
    /// A problem that demonstrates the point, and the claim that it shows.
    pub evidence: Option<(String, Query)>,
    pub span: Range<usize>,
}

/// What makes an option right.
#[derive(Clone, Debug)]
pub enum Basis {
    /// It is the value of the question's `answer`.
    Value(Query),
    Claim(Query),
    Theory(bool),
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["mcq", "msq", "nat"][self as usize]
    }
}

impl Show {
    const ALL: [Self; 5] = [Self::Data, Self::Table, Self::Plot, Self::Dendrogram, Self::Nothing];

    pub fn name(self) -> &'static str {
        ["data", "table", "plot", "dendrogram", "nothing"][self as usize]
    }
}

fn query(item: Item) -> Result<Query> {
    Query::parse(&text(item)?).map_err(|fault| placed_in(fault, item))
}

/// Moves a fault's place from a query into the file, exactly if the string has no escapes.
fn placed_in(fault: Fault, item: Item) -> Fault {
    let (Some(inner), Some((_, query)), outer) =
        (fault.span.clone(), fault.source.clone(), item.span())
    else {
        return fault;
    };
    fault.unplaced().at(if outer.len() == query.len() + 2 {
        outer.start + 1 + inner.start..outer.start + 1 + inner.end
    } else {
        outer
    })
}

fn one_of<T: Copy>(
    item: Item,
    what: &str,
    options: &[T],
    name: fn(T) -> &'static str,
) -> Result<T> {
    let word = folded(&text(item)?).replace("matrix", "table");
    options
        .iter()
        .copied()
        .find(|option| name(*option) == word)
        .ok_or_else(|| Fault::unknown(what, &word, options.iter().copied().map(name)))
}

fn count(item: Item, key: &str, least: usize, most: usize) -> Result<usize> {
    match usize::try_from(value(item)?.whole()?) {
        Ok(count) if (least..=most).contains(&count) => Ok(count),
        _ => refuse!("`{key}` is out of range"; "use {least} to {most}"),
    }
}

fn range(item: Item) -> Result<[Number; 2]> {
    match <[Number; 2]>::try_from(value(item)?.each(Value::number)?) {
        Ok([low, high]) if low <= high => Ok([low, high]),
        _ => refuse!("a range is its low end, then its high end"; "write it like [8.9, 9.1]"),
    }
}

impl Question {
    pub(super) fn load(mut fields: Fields, position: usize, is_beyond: bool) -> Result<Self> {
        let kind = fields.read("type", |item| {
            one_of(item, "question type", &[Kind::Mcq, Kind::Msq, Kind::Nat], Kind::name)
        })?;
        let question = Self {
            kind: kind
                .ok_or_else(|| fields.missing("type", "add type = \"mcq\", \"msq\" or \"nat\""))?,
            id: fields.read("id", text)?.unwrap_or_else(|| (position + 1).to_string()),
            text: fields.read("text", text)?.ok_or_else(|| {
                fields.missing("text", "add the question's wording as text = \"…\"")
            })?,
            answer: fields.read("answer", query)?,
            options: fields
                .read("options", |item| items(item)?.into_iter().map(Choice::load).collect())?
                .unwrap_or_default(),
            marks: fields.read("marks", |item| count(item, "marks", 1, 2))?.unwrap_or(1),
            hint: fields.text("hint")?,
            skill: fields.text("skill")?,
            explanation: fields.text("explanation")?,
            is_beyond_syllabus: fields.flag("beyond_syllabus")?.unwrap_or(is_beyond),
            key: fields.read("key", value)?,
            decimals: fields.read("decimals", |item| count(item, "decimals", 0, 10))?.unwrap_or(2),
            range: fields.read("range", range)?,
            show: fields
                .read("show", |item| one_of(item, "way to show data", &Show::ALL, Show::name))?
                .unwrap_or_default(),
            span: fields.span.clone(),
        };
        fields.finish()?;
        question.check().map_err(|fault| fault.at(question.span.clone()))?;
        Ok(question)
    }

    fn check(&self) -> Result<()> {
        let needs_answer = self.kind == Kind::Nat
            || self.options.iter().any(|option| matches!(option.basis, Basis::Value(_)));
        match self.kind {
            Kind::Nat if !self.options.is_empty() => {
                refuse!("a NAT has no options"; "remove them, or set type = \"mcq\"")
            }
            Kind::Mcq | Kind::Msq if !(2..=OPTION_LIMIT).contains(&self.options.len()) => {
                refuse!("this question has {}", crate::words::counted(self.options.len(), "option"); "give 2 to {OPTION_LIMIT} in `options`")
            }
            _ if needs_answer && self.answer.is_none() => {
                refuse!("`answer` is missing"; "give the query that answers it, such as answer = \"sse(after=1)\"")
            }
            _ => Ok(()),
        }
    }

    /// False where any option is theory.
    pub fn is_computed(&self) -> bool {
        !self.options.iter().any(|option| matches!(option.basis, Basis::Theory(_)))
    }

    /// The queries that decide it.
    pub fn queries(&self) -> impl Iterator<Item = &Query> {
        self.answer.iter().chain(self.options.iter().filter_map(|option| {
            if let Basis::Claim(claim) = &option.basis { Some(claim) } else { None }
        }))
    }
}

impl Choice {
    pub fn new(basis: Basis) -> Self {
        Self { text: String::new(), basis, why: String::new(), evidence: None, span: 0..0 }
    }

    fn load(item: Item) -> Result<Self> {
        let as_value = |item: Item| {
            let literal = || Query::parse(&crate::data::Data::default().text(&value(item)?));
            if item.get_ref().is_array() {
                literal()
            } else {
                query(item).or_else(|fault| {
                    if text(item)?.contains(['(', '[', '{']) { Err(fault) } else { literal() }
                })
            }
        };
        if !item.get_ref().is_table() {
            return Ok(Self { span: item.span(), ..Self::new(Basis::Value(as_value(item)?)) });
        }
        let mut fields = Fields::of(item, "")?;
        let (wording, why) = (fields.text("text")?, fields.text("why")?);
        let bases = [
            fields.read("value", as_value)?.map(Basis::Value),
            fields.read("claim", query)?.map(Basis::Claim),
            fields.flag("correct")?.map(Basis::Theory),
        ];
        let evidence = (fields.read("evidence", text)?, fields.read("shows", query)?);
        fields.finish()?;
        let fault = |message: &str, help: &str| Err(Fault::new(message).help(help).at(item.span()));
        let Ok(basis) = itertools::Itertools::exactly_one(bases.into_iter().flatten()) else {
            return fault(
                "an option needs exactly one of `claim`, `correct` and `value`",
                "use `claim` for what the engine can check, and `correct` for theory",
            );
        };
        match evidence {
            _ if wording.is_empty() && !matches!(basis, Basis::Value(_)) => {
                fault("this option has no `text`", "add its wording")
            }
            (Some(_), None) | (None, Some(_)) => fault(
                "`evidence` and `shows` go together",
                "name a problem in `evidence`, and a claim about it in `shows`",
            ),
            (problem, shows) => Ok(Self {
                text: wording,
                basis,
                why,
                evidence: problem.zip(shows),
                span: item.span(),
            }),
        }
    }
}
