//! The one loader of problem sets, built in or the user's own.

use super::document::{Fields, Item, Places, text, value};
use super::table::Tabulated;
use super::{File, Problem, ProblemSet, Question, typed};
use crate::data::{DATA_KEYS, Data, Value};
use crate::fault::{Blame, Fault, Result, refuse};
use crate::method::{Method, Spec, all_settings};
use crate::words::printable;
use std::path::Path;
use std::sync::Arc;
use toml::de::{DeTable, DeValue};

/// The newest format of problem files that this version reads.
pub const FORMAT: i64 = 1;

/// Fetches a data file by the name that a set gives it.
pub type Folder<'a> = &'a dyn Fn(&str) -> Result<File>;

/// Without a folder, the set can have no data files.
pub fn load_text(name: &str, source: &str, folder: Option<Folder>) -> Result<ProblemSet> {
    let source: Arc<str> = source.into();
    let loader = Loader { file: (name.into(), source.clone()), folder };
    let table = DeTable::parse(&source).map_err(|error| syntax_fault(&error, &source));
    table
        .and_then(|table| loader.set(Fields::new(table.get_ref(), 0..0)))
        .map_err(|fault| fault.within(name, source.clone()))
}

fn syntax_fault(error: &toml::de::Error, source: &str) -> Fault {
    let span = error.span().unwrap_or(0..0);
    let line = source
        .get(..span.start)
        .map(|before| before.rfind('\n').map_or(0, |start| start + 1))
        .and_then(|start| source[start..].lines().next());
    let help = match line.unwrap_or_default() {
        line if line.contains(['“', '”', '‘', '’']) => {
            "replace the curly quotes with straight ones (\")"
        }
        line if line.contains(['−', '–']) => {
            "replace the long minus with a hyphen (-), or put the number in quotes"
        }
        line if line.contains('\u{a0}') => "replace the no-break space with an ordinary one",
        line if line.trim_end().contains('\r') => {
            "save the file again with Windows or Unix line endings"
        }
        line if line.starts_with("```") => "remove the lines of backticks around the text",
        line if line.contains('\\') => "write a backslash twice, or put the text in single quotes",
        _ => {
            "words and fractions go in quotes, lists in [brackets] with commas, and each key comes once"
        }
    };
    Fault::new(format!("this is not valid TOML: {}", error.message())).help(help).at(span)
}

struct Loader<'a> {
    file: (String, Arc<str>),
    folder: Option<Folder<'a>>,
}

impl Loader<'_> {
    fn set(&self, mut fields: Fields) -> Result<ProblemSet> {
        fields.read("format", |item| match value(item)?.whole()? {
            1..=FORMAT => Ok(()),
            format => refuse!("this file has format {format}, and this version reads format {FORMAT}"; "install a newer cluster-tutor"),
        })?;
        let stem =
            Path::new(&self.file.0).file_stem().unwrap_or_default().to_string_lossy().to_string();
        let id = fields.read("id", text)?.unwrap_or_else(|| printable(&stem));
        let (title, lesson) =
            (fields.read("title", text)?.unwrap_or_else(|| id.clone()), fields.text("lesson")?);
        let tables = fields.tables("problem")?;
        let problems = if tables.is_empty() && !fields.left.is_empty() {
            vec![Problem { id: id.clone(), title: title.clone(), ..self.problem(fields)? }]
        } else {
            fields.finish()?;
            tables.into_iter().map(|fields| self.listed_problem(fields)).collect::<Result<_>>()?
        };
        if problems.is_empty() && lesson.is_empty() {
            return Err(Fault::new("this file holds no problem")
                .help("add one, such as points = [2, 3, 10]")
                .at(0..0));
        }
        Ok(ProblemSet {
            id,
            title,
            lesson,
            problems: problems.into_iter().map(Arc::new).collect(),
            path: None,
        })
    }

    fn listed_problem(&self, mut fields: Fields) -> Result<Problem> {
        let id = fields.read("id", text)?.ok_or_else(|| {
            fields.missing("id", "give each [[problem]] a short name, such as id = \"five-points\"")
        })?;
        let title = fields.read("title", text)?.unwrap_or_else(|| id.clone());
        Ok(Problem { id, title, ..self.problem(fields)? })
    }

    fn problem(&self, mut fields: Fields) -> Result<Problem> {
        let mut places = Places::default();
        (places.file, places.whole) = (Some(self.file.clone()), fields.span.clone());
        let (text, source, working, book) = (
            fields.text("text")?,
            fields.text("source")?,
            fields.texts("working")?,
            fields.texts("book")?,
        );
        let is_beyond = fields.flag("beyond_syllabus")?;
        let questions = fields.tables("question")?;
        let compare = fields.take("compare");
        let (spec, notes) = self.spec(fields, &mut places).map_err(|fault| {
            if fault.span.is_some() || fault.source.is_some() {
                fault
            } else {
                places.locate(fault)
            }
        })?;
        let is_beyond = is_beyond.unwrap_or(!spec.method.on_syllabus);
        let questions = questions
            .into_iter()
            .enumerate()
            .map(|(position, fields)| Question::load(fields, position, is_beyond))
            .collect::<Result<_>>()?;
        let compare = compare
            .map(|item| second_run(&spec, item).map_err(|fault| fault.at(item.span())))
            .transpose()?
            .unwrap_or_default();
        Ok(Problem {
            text,
            source,
            questions,
            compare,
            working,
            book,
            notes,
            places,
            ..Problem::new("", "", spec)
        })
    }

    /// Reads all the keys that are left: the data, the method and its settings.
    fn spec(&self, mut fields: Fields, places: &mut Places) -> Result<(Spec, Vec<String>)> {
        let mut noted = |key: &'static str| fields.take(key).inspect(|item| places.note(key, item));
        let (method, labels, file, columns) =
            (noted("method"), noted("labels"), noted("data"), noted("columns"));
        let mut given: Vec<(&'static str, Item)> =
            DATA_KEYS.iter().filter_map(|(key, _)| Some((*key, noted(key)?))).collect();
        if let Some((key, _)) = given.get(usize::from(file.is_none())) {
            return Err(Fault::new("a problem has one kind of data, and this is a second")
                .help("remove one, or make two problems")
                .on(key));
        }
        let mut settings = vec![];
        for (key, span, item) in &fields.left {
            let known =
                || fields.known.iter().copied().chain(all_settings().map(|setting| setting.name));
            let setting = all_settings()
                .find(|setting| setting.answers_to(key))
                .ok_or_else(|| Fault::unknown("key", key, known()).at(span.clone()))?;
            if places.has(setting.name) {
                return Err(Fault::new(format!("`{}` is set twice", setting.name))
                    .help("remove one")
                    .at(span.clone()));
            }
            places.note(setting.name, item);
            settings.push((setting, *item));
        }
        let labels = labels.map(|item| value(item)?.each(Value::word)).transpose().on("labels")?;
        let columns =
            columns.map(|item| value(item)?.each(Value::word)).transpose().on("columns")?;
        let wants_records = settings.iter().any(|(setting, item)| {
            Tabulated::wants_records(setting.name, &text(item).unwrap_or_default())
        });
        let table = match (given.pop(), file, columns) {
            (_, Some(file), columns) => self
                .table(&text(file)?, &columns.unwrap_or_default(), wants_records)
                .on("data")?
                .relabelled(labels)?,
            (Some((key, item)), _, Some(names)) => {
                Tabulated::of(inline_data(key, item, labels)?.with_columns(names).on("columns")?)
            }
            (_, _, Some(_)) => {
                return Err(Fault::new("there are no data to have columns")
                    .help("add `points` or `data`")
                    .on("columns"));
            }
            (Some((key, item)), ..) => Tabulated::of(inline_data(key, item, labels)?),
            _ => Tabulated::of(Data::default()),
        };
        let mut spec = Spec::new(table.data.clone());
        if let Some(method) = method {
            spec = spec.with_method(Method::named(&text(method)?)?);
        }
        table.supply_classes(&mut spec)?;
        for (setting, item) in settings {
            let given = match value(item)? {
                Value::Name(text) if setting.choices.is_empty() => {
                    typed::read_setting(&spec, setting, &text)
                        .map_err(Fault::unplaced)
                        .on(setting.name)?
                }
                given => given,
            };
            spec.set(setting.name, given)?;
        }
        Ok((spec, table.notes))
    }

    fn table(&self, name: &str, columns: &[String], wants_records: bool) -> Result<Tabulated> {
        let Some(folder) = self.folder else {
            refuse!("this set has no folder in which to look for `{name}`"; "write the points into the set")
        };
        Tabulated::read(folder(&name.replace('\\', "/"))?, columns, wants_records)
    }
}

fn inline_data(key: &'static str, item: Item, labels: Option<Vec<String>>) -> Result<Data> {
    match item.get_ref() {
        DeValue::String(text) => {
            typed::read_data(key, &printable(text), labels).map_err(Fault::unplaced).on(key)
        }
        DeValue::Table(_) if labels.is_some() => {
            Err(Fault::new("the points are already named").help("remove `labels`").on("labels"))
        }
        DeValue::Table(table) => Data::build(
            key,
            &value(item)?,
            Some(table.keys().map(|name| printable(name.get_ref())).collect()),
        ),
        _ => Data::build(key, &value(item)?, labels),
    }
}

fn second_run(spec: &Spec, item: Item) -> Result<Vec<(String, Value)>> {
    let fields = Fields::of(item, "{ linkage = \"complete\" }")?;
    let changes = fields
        .left
        .iter()
        .map(|(key, _, item)| Ok((key.to_string(), value(item)?)))
        .collect::<Result<Vec<_>>>()?;
    spec.changed(&changes)?;
    Ok(changes)
}
