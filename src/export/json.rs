//! Values, answers and steps as JSON.

use super::solution::written_steps;
use crate::data::{Data, Value};
use crate::method::Story;
use crate::number::{Number, Scalar};
use crate::query::Answer;
use crate::trace::Table;
use serde_json::{Value as Json, json};

pub fn number(number: &Number) -> Json {
    // JSON readers cannot hold a number past the range of a float.
    let float =
        || if number.float().is_finite() { number.float().into() } else { number.text().into() };
    number.as_whole().map_or_else(float, Json::from)
}

pub fn value(data: &Data, own: &Value) -> Json {
    match own {
        Value::Number(own) => number(own),
        Value::Truth(truth) => (*truth).into(),
        Value::Name(name) => name.as_str().into(),
        Value::Point(point) => data.label(*point).into(),
        Value::Coordinates(numbers) => numbers.iter().map(number).collect(),
        Value::List(items) | Value::Set(items) => {
            items.iter().map(|item| value(data, item)).collect()
        }
    }
}

pub fn answer(data: &Data, query: &str, answer: &Answer) -> Json {
    let own = &answer.outcome.value;
    json!({
        "query": query,
        "value": value(data, own),
        "text": data.text(own),
        "exact": own.is_exact() && answer.outcome.reads.iter().all(|read| read.trace.space.is_exact()),
        "alternatives": answer.alternatives.iter().map(|other| value(data, other)).collect::<Json>(),
        "all_ties": answer.all_ties,
        "notes": answer.outcome.notes(),
    })
}

pub fn steps(story: &Story) -> Json {
    let data = &story.space.data;
    let table = |table: &Table| {
        let rows = table
            .rows
            .iter()
            .map(|row| row.iter().map(|cell| cell.text.as_str()).collect::<Json>());
        json!({ "title": table.title, "header": table.header, "rows": rows.collect::<Json>(), "omitted": table.omitted })
    };
    let step = |step: usize| {
        let scene = story.scene(step);
        json!({
            "step": step + 1,
            "heading": story.heading(step),
            "sentence": scene.sentence,
            "working": scene.working,
            "tables": scene.tables.iter().map(table).collect::<Json>(),
            "tie": scene.tie.map(|tie| tie.options.iter().map(|option| value(data, option)).collect::<Json>()),
        })
    };
    written_steps(story, story.timeline.last()).into_iter().map(step).collect()
}
