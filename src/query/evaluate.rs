//! Working out one query against one solver.

use super::arithmetic::{BUILTINS, binary, builtin, builtin_example, prefix};
use super::parse::{Form, Node};
use super::{Read, Solver};
use crate::data::{Content, Value};
use crate::fault::{Fault, Result, refuse};
use crate::method::{Call, METHODS, Method};
use crate::number::{Number, Scalar};
use crate::words::listed;

const STEP_LIMIT: usize = 200_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Plain,
    /// A bare word need not be a point.
    AnyWord,
    /// Each decimal, and each result that does not fit in this many places, may be a unit out in its last place.
    Blurred(usize),
}

pub(super) struct Evaluation<'a> {
    solver: &'a Solver,
    mode: Mode,
    variables: Vec<(&'a str, Value)>,
    /// Inside an engine function's arguments, which judges bare words itself.
    in_call: bool,
    steps: usize,
    pub reads: Vec<Read>,
    /// Whether what one call reads can depend on the value of another.
    pub is_chained: bool,
}

impl<'a> Evaluation<'a> {
    pub fn new(solver: &'a Solver, mode: Mode) -> Self {
        Self {
            solver,
            mode,
            variables: vec![],
            in_call: mode == Mode::AnyWord,
            steps: 0,
            reads: vec![],
            is_chained: false,
        }
    }

    pub fn value(&mut self, node: &'a Node) -> Result<Value> {
        self.steps += 1;
        if self.steps > STEP_LIMIT {
            refuse!("this takes more than {STEP_LIMIT} steps"; "loop over shorter lists");
        }
        let value = self.form(&node.form).map_err(|fault| fault.at(node.span.clone()))?;
        Ok(match (self.mode, value) {
            (Mode::Blurred(_), Value::Number(typed)) if typed.places() > 0 => {
                typed.blurred(typed.places()).into()
            }
            (Mode::Blurred(places), Value::Number(result)) if result.rounded(places) != result => {
                result.blurred(places).into()
            }
            (_, value) => value,
        })
    }

    fn values(&mut self, nodes: &'a [Node]) -> Result<Vec<Value>> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn form(&mut self, form: &'a Form) -> Result<Value> {
        match form {
            Form::Literal(value) => Ok(value.clone()),
            Form::Word(word) => self.word(word),
            Form::Group(open, nodes) => Ok(group(open, self.values(nodes)?)),
            Form::Prefix(operator, inner) => {
                prefix(self.solver.data(), operator, &self.value(inner)?)
            }
            Form::Chain(first, rest) => self.chain(first, rest),
            Form::Over { name, variable, list, claim } => self.over(name, variable, list, claim),
            Form::Call { name, arguments, named }
                if named.is_empty() && builtin_example(name).is_some() =>
            {
                builtin(self.solver.data(), name, &self.values(arguments)?)
            }
            Form::Call { name, arguments, named } => self.call(name, arguments, named),
        }
    }

    fn word(&self, word: &str) -> Result<Value> {
        if let Some((_, value)) = self.variables.iter().rfind(|(name, _)| *name == word) {
            return Ok(value.clone());
        }
        let (spec, data) = (self.solver.spec(), self.solver.data());
        let is_class = || {
            let is_word =
                |item: &Value| matches!(item, Value::Name(name) if name.eq_ignore_ascii_case(word));
            spec.classes().iter().any(is_word)
        };
        let is_choice = || {
            crate::method::all_settings().any(|setting| setting.knows(word))
                || Method::named(word).is_ok()
        };
        Ok(match (word.to_lowercase().as_str(), data.by_label(word)) {
            ("true", _) => Value::Truth(true),
            ("false", _) => Value::Truth(false),
            ("pi" | "π", None) if !is_class() => (Number::two_pi() / Number::whole(2)).into(),
            _ if self.in_call || is_class() => word.into(),
            (_, Some(point)) => Value::Point(point),
            _ if is_choice() || matches!(data.content, Content::Strings(_)) => word.into(),
            _ if data.is_empty() => {
                refuse!("`{word}` is not a number"; "write it like 7, -2.5, 28/3 or sqrt(13)")
            }
            _ if spec.method.all_functions().any(|function| function.name() == word) => {
                refuse!("`{word}` is a function"; "write {word}()")
            }
            _ => return Err(data.no_such_point(&word.into())),
        })
    }

    fn chain(&mut self, first: &'a Node, rest: &'a [(&'static str, Node)]) -> Result<Value> {
        let mut left = self.value(first)?;
        // `1 < x < 3` compares each value with the next.
        let mut held = true;
        for (position, (operator, node)) in rest.iter().enumerate() {
            left = match *operator {
                "and" | "or" => {
                    self.is_chained = true;
                    if left.truth()? == (*operator == "or") {
                        return Ok(left);
                    } else {
                        Value::Truth(self.value(node)?.truth()?)
                    }
                }
                "==" | "!=" | "<" | "<=" | ">" | ">=" => {
                    let right = self.value(node)?;
                    held &= binary(self.solver.data(), operator, &left, &right)?.truth()?;
                    if position + 1 == rest.len() { Value::Truth(held) } else { right }
                }
                _ => binary(self.solver.data(), operator, &left, &self.value(node)?)?,
            };
        }
        Ok(left)
    }

    fn over(
        &mut self,
        name: &str,
        variable: &'a str,
        list: &'a Node,
        claim: &'a Node,
    ) -> Result<Value> {
        if !["any", "all", "first"].contains(&name) {
            refuse!("{name} does not loop over a list"; "use any, all or first");
        }
        self.is_chained = true;
        for item in self.value(list)?.items()? {
            self.variables.push((variable, item.clone()));
            let holds = self.value(claim)?.truth().map_err(|fault| fault.at(claim.span.clone()))?;
            self.variables.pop();
            match name {
                "first" if holds => return Ok(item),
                "any" if holds => return Ok(Value::Truth(true)),
                "all" if !holds => return Ok(Value::Truth(false)),
                _ => {}
            }
        }
        if name == "first" {
            refuse!("the claim holds for no item"; "lengthen the list");
        }
        Ok(Value::Truth(name == "all"))
    }

    fn call(
        &mut self,
        name: &str,
        arguments: &'a [Node],
        named: &'a [(String, Node)],
    ) -> Result<Value> {
        let (outer, reads_before) = (std::mem::replace(&mut self.in_call, true), self.reads.len());
        let arguments = self.values(arguments)?;
        let named = named
            .iter()
            .map(|(key, node)| Ok((key.clone(), self.value(node)?)))
            .collect::<Result<Vec<_>>>()?;
        self.in_call = outer;
        self.is_chained |= self.reads.len() > reads_before;
        let method = match named.iter().find(|(key, _)| key == "method") {
            Some((_, method)) => Method::named(&method.word()?)?,
            None => self.solver.spec().method,
        };
        let function = method
            .all_functions()
            .find(|function| function.name() == name)
            .ok_or_else(|| unknown_function(method, name))?;
        function.check_count(arguments.len())?;
        let (named, changes): (Vec<_>, Vec<_>) = named.into_iter().partition(|(key, _)| {
            function.takes(key)
                && !method
                    .all_settings()
                    .any(|setting| setting.answers_to(key) && !setting.is_bound)
        });
        if let Some((key, _)) =
            changes.iter().find(|(key, _)| ["after", "height"].contains(&key.as_str()))
        {
            refuse!("{name} does not take {key}="; "write it like {}", function.example);
        }
        let trace = self.solver.trace_with(&changes)?;
        let reading =
            (function.read)(&Call { trace: &trace, arguments: &arguments, named: &named })?;
        if reading.value.all_numbers().iter().any(|number| !number.is_finite()) {
            refuse!("{name} is undefined here"; "step through the problem to see why");
        }
        let value = reading.value.clone();
        self.reads.push(Read { function, trace, arguments, named, changes, reading });
        Ok(value)
    }
}

fn group(open: &str, mut items: Vec<Value>) -> Value {
    let numbers: Option<Vec<Number>> = items
        .iter()
        .map(|item| if let Value::Number(number) = item { Some(number.clone()) } else { None })
        .collect();
    match (open, numbers) {
        ("(", _) if items.len() == 1 => items.remove(0),
        ("(", Some(numbers)) if !numbers.is_empty() => Value::Coordinates(numbers),
        ("{", _) => Value::Set(items),
        _ => Value::List(items),
    }
}

fn unknown_function(method: &Method, name: &str) -> Fault {
    if let Some(example) = builtin_example(name) {
        return Fault::new(format!("{name} takes no named arguments"))
            .help(format!("write it like {example}"));
    }
    let owners = METHODS
        .iter()
        .filter(|owner| owner.all_functions().any(|function| function.name() == name));
    match owners.map(|owner| owner.name.to_string()).collect::<Vec<_>>() {
        owners if owners.is_empty() => {
            let builtins =
                BUILTINS.iter().filter_map(|(signature, ..)| signature.split('(').next());
            Fault::unknown(
                "function",
                name,
                method.all_functions().map(|function| function.name()).chain(builtins),
            )
        }
        owners => Fault::new(format!("the method `{}` has no {name}()", method.name))
            .help(format!("it belongs to {}", listed(owners))),
    }
}
