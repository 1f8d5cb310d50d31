//! Writing problems back out as TOML that the loader reads.

use super::{Basis, Choice, FORMAT, Kind, Problem, ProblemSet, Question, Show};
use crate::data::{Content, Data, Value};
use crate::number::{Number, Scalar};
use itertools::Itertools;
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

pub fn write_set(set: &ProblemSet) -> String {
    let mut out = format!("format = {FORMAT}\n");
    texts(&mut out, [("id", &set.id), ("title", &set.title), ("lesson", &set.lesson)]);
    for problem in &set.problems {
        out += "\n[[problem]]\n";
        body(&mut out, problem, "problem.question");
    }
    out
}

/// A file of one problem.
pub fn write_problem(problem: &Problem) -> String {
    let mut out = format!("format = {FORMAT}\n");
    body(&mut out, problem, "question");
    out
}

fn texts<'a>(out: &mut String, fields: impl IntoIterator<Item = (&'a str, &'a String)>) {
    for (key, text) in fields.into_iter().filter(|(_, text)| !text.is_empty()) {
        *out += &format!("{key} = {}\n", text.to_toml_value());
    }
}

fn lines(out: &mut String, key: &str, items: impl IntoIterator<Item = String>) {
    let items = items.into_iter().map(|item| format!("  {item},\n")).join("");
    if !items.is_empty() {
        *out += &format!("{key} = [\n{items}]\n");
    }
}

fn body(out: &mut String, problem: &Problem, heading: &str) {
    let (spec, data) = (&problem.spec, &problem.spec.data);
    texts(
        out,
        [
            ("id", &problem.id),
            ("title", &problem.title),
            ("text", &problem.text),
            ("source", &problem.source),
        ],
    );
    *out += &format!("method = \"{}\"\n", spec.method.name);
    if let Some(labels) = data.given_labels() {
        *out += &format!("labels = [{}]\n", labels.iter().map(|label| string(label)).join(", "));
    }
    if !data.columns.is_empty() {
        *out +=
            &format!("columns = [{}]\n", data.columns.iter().map(|name| string(name)).join(", "));
    }
    match (&data.content, data.written()) {
        (Content::Nothing, _) => {}
        (Content::Points(_), written) if data.len() <= 12 => {
            *out += &format!("points = {}\n", value(data, &written))
        }
        (_, written) => lines(
            out,
            data.key(),
            written.items().unwrap_or_default().iter().map(|item| value(data, item)),
        ),
    }
    for (name, given) in spec.settings.iter() {
        *out += &format!("{name} = {}\n", value(data, given));
    }
    if !problem.compare.is_empty() {
        *out += &format!(
            "compare = {{ {} }}\n",
            problem
                .compare
                .iter()
                .map(|(name, given)| format!("{} = {}", name.to_toml_key(), value(data, given)))
                .join(", ")
        );
    }
    lines(out, "working", problem.working.iter().map(|line| string(line)));
    lines(out, "book", problem.book.iter().map(|line| string(line)));
    for one in &problem.questions {
        *out += &format!("\n[[{heading}]]\n");
        question(out, problem, one);
    }
}

fn question(out: &mut String, problem: &Problem, question: &Question) {
    let data = &problem.spec.data;
    let answer = question.answer.as_ref().map(|query| query.text.to_string()).unwrap_or_default();
    texts(
        out,
        [
            ("id", &question.id),
            ("type", &question.kind.name().into()),
            ("text", &question.text),
            ("answer", &answer),
        ],
    );
    lines(out, "options", question.options.iter().map(choice));
    texts(
        out,
        [
            ("hint", &question.hint),
            ("skill", &question.skill),
            ("explanation", &question.explanation),
        ],
    );
    let others = [
        ("marks", Some(question.marks.to_string())),
        (
            "decimals",
            (question.kind == Kind::Nat && question.decimals != 2)
                .then(|| question.decimals.to_string()),
        ),
        ("range", question.range.clone().map(|range| value(data, &Value::numbers(range)))),
        ("key", question.key.as_ref().map(|key| value(data, key))),
        ("show", (question.show != Show::Data).then(|| string(question.show.name()))),
        (
            "beyond_syllabus",
            (question.is_beyond_syllabus == problem.spec.method.on_syllabus)
                .then(|| question.is_beyond_syllabus.to_string()),
        ),
    ];
    out.extend(others.into_iter().filter_map(|(key, text)| Some(format!("{key} = {}\n", text?))));
}

fn choice(option: &Choice) -> String {
    let basis = match &option.basis {
        Basis::Value(query)
            if option.text.is_empty() && option.why.is_empty() && option.evidence.is_none() =>
        {
            return string(&query.text);
        }
        Basis::Value(query) => format!("value = {}", string(&query.text)),
        Basis::Claim(query) => format!("claim = {}", string(&query.text)),
        Basis::Theory(correct) => format!("correct = {correct}"),
    };
    let evidence = option
        .evidence
        .iter()
        .flat_map(|(problem, shows)| [("evidence", problem.as_str()), ("shows", &*shows.text)]);
    let texts = [("text", option.text.as_str()), ("why", &option.why)]
        .into_iter()
        .chain(evidence)
        .filter(|(_, text)| !text.is_empty());
    format!(
        "{{ {} }}",
        texts.map(|(key, text)| format!("{key} = {}", string(text))).chain([basis]).join(", ")
    )
}

/// On one line.
fn string(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

fn number(number: &Number) -> String {
    match number.text() {
        _ if !number.is_exact() => format!("{:e}", number.float()),
        text if text.contains(['/', '√']) || text.len() > 18 => string(&text),
        text => text,
    }
}

fn value(data: &Data, given: &Value) -> String {
    match given {
        Value::Number(own) => number(own),
        Value::Truth(truth) => truth.to_string(),
        Value::Name(name) => string(name),
        Value::Point(point) => string(&data.label(*point)),
        _ => format!(
            "[{}]",
            given.items().unwrap_or_default().iter().map(|item| value(data, item)).join(", ")
        ),
    }
}
