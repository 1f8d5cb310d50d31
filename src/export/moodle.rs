//! A question bank in Moodle XML, with GATE's marks.

use super::handout::{answer, asking, data, options};
use super::html::fragment;
use super::{Block, svg::svg};

use crate::fault::{Fault, Result};
use crate::number::{Number, trimmed};
use crate::problem::{Kind, ProblemSet};
use crate::trace::Figure;
use crate::tutor::{Posed, Response, accepted_range};
use base64::Engine;
use itertools::Itertools;
use maud::html;
use quick_xml::Writer;
use quick_xml::events::BytesText;
use std::io;
use std::sync::Arc;

/// How every bank starts, by which it is told from one that Moodle itself wrote.
pub const MOODLE_OPENING: &str =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- Written by cluster-tutor -->";

/// A third of the marks, as Moodle's list of weights has it.
const PENALTY: &str = "-33.33333";

type Xml = Writer<Vec<u8>>;

/// `uses_plugin` writes an MSQ for the `multichoiceset` plugin, rather than as one choice among its combinations.
pub fn moodle(sets: &[Arc<ProblemSet>], uses_plugin: bool) -> Result<String> {
    let mut banks = vec![];
    for set in sets {
        let questions = set
            .problems
            .iter()
            .map(Posed::all)
            .flatten_ok()
            .map(|posed| Entry::new(&posed?.checked()?, uses_plugin));
        banks.push((&set.title, questions.collect::<Result<Vec<_>>>()?));
    }
    let mut xml = Writer::new_with_indent(vec![], ' ', 2);
    let mut write = || {
        xml.create_element("quiz").write_inner_content(|xml| {
            for (title, entries) in &banks {
                let category = format!("$course$/top/{}", title.replace('/', "//"));
                let element = xml.create_element("question").with_attribute(("type", "category"));
                element.write_inner_content(|xml| titled(xml, "category", &category))?;
                entries.iter().try_for_each(|entry| entry.write(xml))?;
            }
            Ok(())
        })?;
        io::Result::Ok(())
    };
    write().map_err(|error| Fault::new(error.to_string()))?;
    Ok(format!("{MOODLE_OPENING}\n{}\n", String::from_utf8_lossy(&xml.into_inner())))
}

struct Entry {
    kind: &'static str,
    name: String,
    text: Vec<Block>,
    solution: Vec<Block>,
    settings: Vec<(&'static str, String)>,
    answers: Vec<Answer>,
}

struct Answer {
    fraction: &'static str,
    text: Block,
    tolerance: Option<String>,
    feedback: String,
}

impl Entry {
    fn new(posed: &Posed, uses_plugin: bool) -> Result<Self> {
        let question = posed.question();
        // The plugin cannot accept two sets of options.
        let is_combined =
            question.kind == Kind::Msq && (!uses_plugin || posed.accepted_keys().count() > 1);
        let mut settings =
            vec![("defaultgrade", question.marks.to_string()), ("penalty", "0".into())];
        let choosing = [
            ("shuffleanswers", "false"),
            ("answernumbering", if is_combined { "none" } else { "ABCD" }),
            ("single", "true"),
        ];
        let (kind, answers, chosen) = match question.kind {
            Kind::Nat => ("numerical", ranges(posed), 0),
            Kind::Msq if !is_combined => ("multichoiceset", each_option(posed), 2),
            Kind::Msq => ("multichoice", combinations(posed), 3),
            Kind::Mcq => ("multichoice", each_option(posed), 3),
        };
        settings.extend(choosing[..chosen].iter().map(|(name, value)| (*name, value.to_string())));
        let text = data(posed)?
            .into_iter()
            .chain([asking(posed)])
            .chain(is_combined.then(|| options(posed)))
            .collect();
        let name = format!("{} ({})", posed.problem.id, question.id).replace(['<', '>'], "");
        Ok(Self {
            kind,
            name,
            text,
            solution: answer(posed, &mut Default::default()),
            settings,
            answers,
        })
    }

    fn write(&self, xml: &mut Xml) -> io::Result<()> {
        xml.create_element("question").with_attribute(("type", self.kind)).write_inner_content(
            |xml| {
                titled(xml, "name", &self.name)?;
                formatted(xml, "questiontext", &self.text)?;
                formatted(xml, "generalfeedback", &self.solution)?;
                self.settings.iter().try_for_each(|(name, value)| plain(xml, name, value))?;
                self.answers.iter().try_for_each(|answer| answer.write(xml))
            },
        )?;
        Ok(())
    }
}

impl Answer {
    fn write(&self, xml: &mut Xml) -> io::Result<()> {
        let format = if self.tolerance.is_some() { "moodle_auto_format" } else { "html" };
        let element = xml
            .create_element("answer")
            .with_attributes([("fraction", self.fraction), ("format", format)]);
        element.write_inner_content(|xml| {
            match (&self.text, &self.tolerance) {
                (Block::Text(number), Some(tolerance)) => {
                    plain(xml, "text", number).and(plain(xml, "tolerance", tolerance))?
                }
                (block, _) => with_files(xml, std::slice::from_ref(block))?,
            }
            formatted(xml, "feedback", Block::paragraph(&self.feedback).as_slice())
        })?;
        Ok(())
    }
}

fn each_option(posed: &Posed) -> Vec<Answer> {
    let answer = |option: usize| {
        let grade = posed.grade(&Response::Options(vec![option]));
        let (fraction, remarks) = match (posed.question().kind, &posed.key) {
            (Kind::Msq, Response::Options(right)) => {
                (if right.contains(&option) { "100" } else { "0" }, vec![])
            }
            _ => (if grade.is_right { "100" } else { PENALTY }, grade.remarks),
        };
        let text =
            posed.option_figure(option).map_or(Block::Text(posed.option_text(option)), |figure| {
                Block::Exhibit(vec![], Some(figure))
            });
        Answer {
            fraction,
            text,
            tolerance: None,
            feedback: [posed.reason(option)].into_iter().chain(remarks).join(" "),
        }
    };
    (0..posed.values.len()).map(answer).collect()
}

fn combinations(posed: &Posed) -> Vec<Answer> {
    let answer = |options: Vec<usize>| {
        let response = Response::Options(options);
        let grade = posed.grade(&response);
        let fraction = if grade.is_right { "100" } else { "0" };
        Answer {
            fraction,
            text: Block::Text(response.text()),
            tolerance: None,
            feedback: grade.remarks.join(" "),
        }
    };
    (0..posed.values.len()).powerset().skip(1).map(answer).collect()
}

/// Moodle takes the first range that holds the response, so the right ones lead.
fn ranges(posed: &Posed) -> Vec<Answer> {
    let range = |key: &Response| {
        if let Response::Number(key) = key {
            Some(accepted_range(key, posed.question().decimals))
        } else {
            None
        }
    };
    let ties = posed.accepted_keys().skip(1).filter_map(range);
    let right = posed.range().into_iter().chain(ties).map(|range| ("100", range, String::new()));
    let wrong = posed.wrong_keys(|_| true).into_iter().filter_map(|(rule, key)| {
        Some((
            "0",
            range(&key)?,
            format!("This is what you get if you {}. {}", rule.deed, rule.ours),
        ))
    });
    let answer = |(fraction, [low, high], feedback): (_, [Number; 2], _)| {
        let half = |sum: Number| trimmed((sum / Number::whole(2)).fixed(12));
        Answer {
            fraction,
            text: Block::Text(half(high.clone() + low.clone())),
            tolerance: Some(half(high - low)),
            feedback,
        }
    };
    right
        .chain(wrong)
        .unique_by(|(_, range, _)| range.clone().map(|end| end.text()))
        .map(answer)
        .collect()
}

fn plain(xml: &mut Xml, name: &str, text: &str) -> io::Result<()> {
    xml.create_element(name).write_text_content(BytesText::new(text)).map(drop)
}

fn titled(xml: &mut Xml, name: &str, text: &str) -> io::Result<()> {
    xml.create_element(name).write_inner_content(|xml| plain(xml, "text", text)).map(drop)
}

fn formatted(xml: &mut Xml, name: &str, blocks: &[Block]) -> io::Result<()> {
    xml.create_element(name)
        .with_attribute(("format", "html"))
        .write_inner_content(|xml| with_files(xml, blocks))
        .map(drop)
}

fn with_files(xml: &mut Xml, blocks: &[Block]) -> io::Result<()> {
    let mut files = vec![];
    let mut attach = |figure: &Figure| {
        let name = format!("figure-{}.svg", files.len() + 1);
        let image = html! { img src={ "@@PLUGINFILE@@/" (name) } alt=(figure.title()); };
        files.push((name, base64::prelude::BASE64_STANDARD.encode(svg(figure).into_string())));
        image
    };
    plain(xml, "text", &fragment(blocks, &mut attach).into_string())?;
    files.iter().try_for_each(|(name, content)| {
        let element = xml.create_element("file").with_attributes([
            ("name", name.as_str()),
            ("path", "/"),
            ("encoding", "base64"),
        ]);
        element.write_text_content(BytesText::new(content)).map(drop)
    })
}
