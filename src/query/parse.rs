//! The grammar of queries.

use super::tokens::{Kind, Token, tokens};
use crate::data::Value;
use crate::fault::{Fault, Result};
use std::ops::Range;
use std::sync::Arc;

const NESTING_LIMIT: usize = 200;
const LENGTH_LIMIT: usize = 200_000;
/// From the loosest to the tightest.
const LEVELS: [&[&str]; 5] =
    [&["or"], &["and"], &["==", "!=", "<", "<=", ">", ">="], &["+", "-"], &["*", "/"]];
const COMPARISON: usize = 2;

#[derive(Clone, Debug)]
pub struct Query {
    pub text: Arc<str>,
    pub(super) root: Arc<Node>,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub form: Form,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    Literal(Value),
    Word(String),
    /// Items between brackets, with the opening one.
    Group(&'static str, Vec<Node>),
    Prefix(&'static str, Box<Node>),
    /// Operators from left to right, kept flat so that a long sum is not deep. `[` indexes.
    Chain(Box<Node>, Vec<(&'static str, Node)>),
    Call {
        name: String,
        arguments: Vec<Node>,
        named: Vec<(String, Node)>,
    },
    /// `any`, `all` or `first`.
    Over {
        name: String,
        variable: String,
        list: Box<Node>,
        claim: Box<Node>,
    },
}

impl Query {
    pub fn parse(text: &str) -> Result<Self> {
        Self::parsed(text, false)
    }

    /// As people write a value by hand: commas and the outer brackets may be left out.
    pub(super) fn parse_loosely(text: &str) -> Result<Self> {
        Self::parsed(text, true)
    }

    fn parsed(text: &str, loose: bool) -> Result<Self> {
        let text = text.trim();
        if text.len() > LENGTH_LIMIT {
            return Err(Fault::new(format!("this is longer than {LENGTH_LIMIT} characters"))
                .help("shorten it"));
        }
        let root =
            tokens(text).and_then(|tokens| Parser { tokens, next: 0, depth: 0, loose }.whole());
        Ok(Self {
            root: Arc::new(root.map_err(|fault| fault.within("query", text))?),
            text: text.into(),
        })
    }

    /// The same call with another whole number as one argument.
    pub fn with_argument(&self, position: usize, number: usize) -> Self {
        let mut root = (*self.root).clone();
        if let Form::Call { arguments, .. } = &mut root.form
            && let Some(argument) = arguments.get_mut(position)
        {
            argument.form = Form::Literal(Value::count(number));
        }
        Self { root: Arc::new(root), text: self.text.clone() }
    }

    /// The list of several queries' values.
    pub fn list<'a>(queries: impl IntoIterator<Item = &'a Self>) -> Self {
        let form =
            Form::Group("[", queries.into_iter().map(|query| (*query.root).clone()).collect());
        Self { text: "".into(), root: Arc::new(Node { form, span: 0..0 }) }
    }

    /// The number in the brackets, if the query only picks one item from a call's list.
    pub(super) fn item_picked(&self) -> Option<&Value> {
        let Form::Chain(list, links) = &self.root.form else { return None };
        match (&list.form, links.first()?) {
            (Form::Call { .. }, ("[", Node { form: Form::Literal(item), .. })) => Some(item),
            _ => None,
        }
    }

    pub(super) fn called(&self) -> Option<&str> {
        if let Form::Call { name, .. } = &self.root.form { Some(name) } else { None }
    }
}

/// The two sides of a line of working, `query = value`.
pub fn split_line(line: &str) -> Result<(&str, &str)> {
    // The value may be written in ways that are no query, so only the left side is read as tokens.
    for (at, sign) in line.match_indices(['=', '≈']).take(NESTING_LIMIT) {
        let (query, typed) = (&line[..at], &line[at + sign.len()..]);
        let depth = |token: &Token| match token.kind {
            Kind::Sign("(" | "[" | "{") => 1,
            Kind::Sign(")" | "]" | "}") => -1,
            _ => 0,
        };
        let compares = query.ends_with(['=', '<', '>', '!']) || typed.starts_with('=');
        if !compares && tokens(query).is_ok_and(|tokens| tokens.iter().map(depth).sum::<i32>() == 0)
        {
            return Ok((query.trim(), typed.trim()));
        }
    }
    tokens(line).map_err(|fault| fault.within("line", line))?;
    let fault = Fault::new("this line has no `=` outside brackets")
        .help("write a query and your value, like center(1, after=1) = 3");
    Err(fault.at(0..line.len()).within("line", line))
}

struct Parser {
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
    loose: bool,
}

impl Parser {
    fn peek(&self, ahead: usize) -> &Token {
        &self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    fn sees(&self, ahead: usize, text: &str) -> bool {
        match &self.peek(ahead).kind {
            Kind::Sign(sign) => *sign == text,
            Kind::Word(word) => word == text,
            _ => false,
        }
    }

    fn take(&mut self, texts: &[&'static str]) -> Option<&'static str> {
        let found = texts.iter().find(|text| self.sees(0, text))?;
        self.next += 1;
        Some(found)
    }

    /// In loose text a space ends an item.
    fn touches(&self) -> bool {
        !(self.loose && self.peek(0).follows_space)
    }

    fn node(&self, start: usize, form: Form) -> Node {
        Node { form, span: start..self.tokens[self.next.saturating_sub(1)].span.end.max(start) }
    }

    fn expected(&self, what: &str) -> Fault {
        let fault = match self.peek(0).kind {
            Kind::End => Fault::new(format!("it ends where {what} should come")).help("finish it"),
            Kind::Sign("=") => Fault::new("a single `=` does not compare").help("write `==`"),
            _ => Fault::new(format!("expected {what} here")).help("check the commas and brackets"),
        };
        fault.at(self.peek(0).span.clone())
    }

    fn whole(mut self) -> Result<Node> {
        let root = if self.loose { self.loose_items()? } else { self.chain(0)? };
        if self.peek(0).kind == Kind::End {
            Ok(root)
        } else {
            Err(self.expected("an operator or the end"))
        }
    }

    /// Rows between `;` or `|`, each of one item or several.
    fn loose_items(&mut self) -> Result<Node> {
        let mut rows = vec![];
        while rows.is_empty() || self.take(&[";", "|"]).is_some() {
            let (start, mut items) = (self.peek(0).span.start, vec![self.chain(COMPARISON)?]);
            while self.peek(0).kind != Kind::End && !self.sees(0, ";") && !self.sees(0, "|") {
                while self.take(&[",", "and", "&", "with"]).is_some() {}
                items.push(self.chain(COMPARISON)?);
            }
            rows.push(if items.len() == 1 {
                items.remove(0)
            } else {
                self.node(start, Form::Group("[", items))
            });
        }
        Ok(if rows.len() == 1 { rows.remove(0) } else { self.node(0, Form::Group("[", rows)) })
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        if self.depth > NESTING_LIMIT {
            return Err(Fault::new(format!("this is nested more than {NESTING_LIMIT} deep"))
                .help("simplify it")
                .at(self.peek(0).span.clone()));
        }
        let parsed = parse(self)?;
        self.depth -= 1;
        Ok(parsed)
    }

    /// The operators of `lowest` and of every tighter level.
    fn chain(&mut self, lowest: usize) -> Result<Node> {
        let start = self.peek(0).span.start;
        let mut left = match lowest <= COMPARISON && self.take(&["not"]).is_some() {
            true => self
                .nested(|parser| parser.chain(COMPARISON))
                .map(|claim| self.node(start, Form::Prefix("not", claim.into())))?,
            false => self.signed()?,
        };
        for level in (lowest..LEVELS.len()).rev() {
            let mut rest = vec![];
            // In `2 -3` the sign starts a new item.
            while (self.touches() || self.peek(1).follows_space || level != COMPARISON + 1)
                && let Some(operator) = self.take(LEVELS[level])
            {
                rest.push((operator, self.chain(level + 1)?));
            }
            if !rest.is_empty() {
                left = self.node(start, Form::Chain(left.into(), rest));
            }
        }
        Ok(left)
    }

    fn signed(&mut self) -> Result<Node> {
        let start = self.peek(0).span.start;
        if let Some(sign) = self.take(&["-", "+"]) {
            return self
                .nested(Self::signed)
                .map(|inner| self.node(start, Form::Prefix(sign, inner.into())));
        }
        let base = self.indexed()?;
        let is_factor = matches!(base.form, Form::Literal(Value::Number(_)) | Form::Group("(", _));
        let operator = if is_factor && self.sees(0, "√") && self.touches() {
            Some("*")
        } else {
            self.take(&["^"])
        };
        match operator {
            Some(operator) => self
                .nested(Self::signed)
                .map(|right| self.node(start, Form::Chain(base.into(), vec![(operator, right)]))),
            None => Ok(base),
        }
    }

    fn indexed(&mut self) -> Result<Node> {
        let (start, base, mut rest) = (self.peek(0).span.start, self.atom()?, vec![]);
        while self.touches()
            && let Some(sign) = self.take(&["[", "²", "³"])
        {
            rest.push(match sign {
                "[" => (
                    "[",
                    self.nested(|parser| parser.chain(0))
                        .and_then(|index| self.close("]").map(|()| index))?,
                ),
                _ => (
                    "^",
                    self.node(start, Form::Literal(Value::count(if sign == "²" { 2 } else { 3 }))),
                ),
            });
        }
        Ok(if rest.is_empty() { base } else { self.node(start, Form::Chain(base.into(), rest)) })
    }

    fn close(&mut self, bracket: &'static str) -> Result<()> {
        self.take(&[bracket]).map(drop).ok_or_else(|| self.expected(&format!("`{bracket}`")))
    }

    fn atom(&mut self) -> Result<Node> {
        let Token { kind, span, .. } = self.peek(0).clone();
        if matches!(kind, Kind::End) || matches!(kind, Kind::Sign(sign) if !"√([{".contains(sign))
        {
            return Err(self.expected("a value"));
        }
        self.next += 1;
        let form = match kind {
            Kind::Number(number) => Form::Literal(number.into()),
            Kind::Quoted(name) => Form::Literal(name.into()),
            Kind::Sign("√") => Form::Prefix("√", self.nested(Self::atom)?.into()),
            Kind::Sign(open) => {
                let close = if open == "(" {
                    ")"
                } else if open == "[" {
                    "]"
                } else {
                    "}"
                };
                Form::Group(
                    open,
                    self.items(close, |parser| {
                        parser.chain(if parser.loose { COMPARISON } else { 0 })
                    })?,
                )
            }
            Kind::Word(name) if self.touches() && self.take(&["("]).is_some() => self.call(name)?,
            Kind::Word(word) => Form::Word(word),
            Kind::End => return Err(self.expected("a value")),
        };
        Ok(self.node(span.start, form))
    }

    fn items<T>(
        &mut self,
        close: &'static str,
        item: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![];
        while self.take(&[close]).is_none() {
            items.push(self.nested(&item)?);
            let spaced = self.loose && self.peek(0).kind != Kind::End;
            if self.take(&[",", ";"]).is_none() && !self.sees(0, close) && !spaced {
                return Err(self.expected(&format!("a comma or `{close}`")));
            }
        }
        Ok(items)
    }

    fn call(&mut self, name: String) -> Result<Form> {
        if let (Kind::Word(variable), true) = (self.peek(0).kind.clone(), self.sees(1, "in")) {
            self.next += 2;
            let Ok([list, claim]) =
                <[Node; 2]>::try_from(self.items(")", |parser| parser.chain(0))?)
            else {
                return Err(Fault::new(format!("{name} takes a list and a claim"))
                    .help(format!("write it like {name}(x in [1, 2], x > 1)")));
            };
            return Ok(Form::Over { name, variable, list: list.into(), claim: claim.into() });
        }
        let (mut arguments, mut named) = (vec![], Vec::<(String, Node)>::new());
        for (key, node) in self.items(")", Self::argument)? {
            match key {
                Some(key) if named.iter().any(|(own, _)| *own == key) => {
                    return Err(Fault::new(format!("`{key}` is given twice"))
                        .help("keep one")
                        .at(node.span));
                }
                Some(key) => named.push((key, node)),
                None => arguments.push(node),
            }
        }
        Ok(Form::Call { name, arguments, named })
    }

    fn argument(&mut self) -> Result<(Option<String>, Node)> {
        let (Kind::Word(key), true) = (self.peek(0).kind.clone(), self.sees(1, "=")) else {
            return Ok((None, self.chain(0)?));
        };
        self.next += 2;
        let Token { kind: Kind::Word(mut word), span, .. } = self.peek(0).clone() else {
            return Ok((Some(key), self.chain(0)?));
        };
        // The words of settings may hold signs: `k-means++`.
        let mut length = 1;
        while !self.peek(length).follows_space {
            match &self.peek(length).kind {
                Kind::Sign(sign @ ("-" | "+")) => word += sign,
                Kind::Word(more) => word += more,
                _ => break,
            }
            length += 1;
        }
        if !self.sees(length, ",") && !self.sees(length, ")") {
            return Ok((Some(key), self.chain(0)?));
        }
        self.next += length;
        Ok((Some(key), self.node(span.start, Form::Word(word))))
    }
}
