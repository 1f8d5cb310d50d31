//! Handouts, and Moodle's import rules.

use crate::support::*;
use base64::Engine;
use cluster_tutor::export::{Edition, handout, html, markdown, moodle};
use cluster_tutor::method::all_recipes;
use cluster_tutor::number::Scalar;
use cluster_tutor::problem::{Kind, course};
use cluster_tutor::tutor::{Item, Posed, generate_set, variant};
use itertools::Itertools;
use roxmltree::{Document, Node};

const HOSTILE: &str = r#"title = "<script>a</script>"; lesson = "<script>b</script> ![x](http://example.com/x.png) [y](javascript:z)"; points = { "<i>" = 1, "a|b" = 2 }; [[question]]; type = "mcq"; text = "<script>c</script> ]]> *d* \u001b[2J"; options = [{ text = "<img src=x>", correct = true }, { text = "&amp;", correct = false }]"#;

fn children<'a>(node: Node<'a, 'a>, name: &str) -> Vec<Node<'a, 'a>> {
    node.children().filter(|child| child.has_tag_name(name)).collect()
}

fn at<'a>(node: Node<'a, 'a>, path: &str) -> &'a str {
    path.split('/').fold(node, |node, name| children(node, name)[0]).text().unwrap_or_default()
}

#[test]
fn the_moodle_bank_follows_every_rule() {
    let xml = moodle(course().unwrap(), false).unwrap();
    let document = Document::parse(&xml).unwrap();
    let mut entries = children(document.root_element(), "question");
    entries.retain(|entry| entry.attribute("type") != Some("category"));
    for (entry, item) in
        entries.into_iter().zip_eq(course().unwrap().iter().flat_map(|set| Item::all(set)))
    {
        let (posed, answers) =
            (Posed::new(&item.problem, item.index).unwrap(), children(entry, "answer"));
        let fractions =
            answers.iter().map(|answer| answer.attribute("fraction").unwrap()).collect_vec();
        let right = answers[fractions.iter().position(|fraction| *fraction == "100").unwrap()];
        assert!(
            !at(entry, "name/text").is_empty()
                && at(entry, "generalfeedback/text").contains("Answer: ")
        );
        assert_eq!(at(entry, "defaultgrade"), item.question().marks.to_string());
        let others = fractions.iter().filter(|fraction| **fraction != "100").dedup().join(" ");
        if let Some([low, high]) = posed.range() {
            let [middle, tolerance] = ["text", "tolerance"].map(|name| at(right, name));
            assert!(
                entry.attribute("type") == Some("numerical")
                    && fractions[0] == "100"
                    && "0".contains(&others)
                    && !middle.contains('e')
            );
            let [middle, tolerance] = [middle, tolerance].map(|text| text.parse::<f64>().unwrap());
            assert!(close(&[middle - tolerance, middle + tolerance], &[low.float(), high.float()]));
            assert!(answers[1..].iter().all(|answer| !at(*answer, "feedback/text").is_empty()));
        } else {
            assert_eq!(
                (entry.attribute("type"), at(entry, "single"), at(entry, "shuffleanswers")),
                (Some("multichoice"), "true", "false")
            );
            assert_eq!(fractions.iter().filter(|fraction| **fraction == "100").count(), 1);
            if item.question().kind == Kind::Mcq {
                assert_eq!((others.as_str(), at(entry, "answernumbering")), ("-33.33333", "ABCD"));
                assert_eq!(
                    posed.read(&posed.key.text()).unwrap(),
                    cluster_tutor::tutor::Response::Options(vec![
                        answers.iter().position(|own| *own == right).unwrap()
                    ])
                );
            } else {
                assert_eq!((others.as_str(), answers.len()), ("0", (1 << posed.values.len()) - 1));
                assert_eq!(at(right, "text"), format!("<p>{}</p>", posed.key.text()));
            }
        }
    }
    let holders = document
        .descendants()
        .filter(|node| node.attribute("format") == Some("html"))
        .collect_vec();
    assert!(holders.iter().any(|holder| !children(*holder, "file").is_empty()));
    for holder in holders {
        let files = children(holder, "file");
        assert_eq!(at(holder, "text").matches("@@PLUGINFILE@@").count(), files.len());
        for file in files {
            assert!(
                at(holder, "text")
                    .contains(&format!("@@PLUGINFILE@@/{}", file.attribute("name").unwrap()))
            );
            let svg = String::from_utf8(
                base64::prelude::BASE64_STANDARD.decode(file.text().unwrap()).unwrap(),
            )
            .unwrap();
            assert!(Document::parse(&svg).unwrap().root_element().has_tag_name("svg"));
        }
    }
    assert!(moodle(&course().unwrap()[..1], true).unwrap().contains(r#"type="multichoiceset""#));
}

#[test]
fn text_from_a_file_stays_text() {
    let sets = [set(HOSTILE)];
    let blocks = handout(&sets[0].title, &sets, Edition::Solutions).unwrap();
    let mut rendered = String::new();
    pulldown_cmark::html::push_html(
        &mut rendered,
        pulldown_cmark::Parser::new(&markdown(
            &blocks,
            "solutions",
            cluster_tutor::terminal::text::figure,
        )),
    );
    let xml = moodle(&sets, false).unwrap();
    let document = Document::parse(&xml).unwrap();
    let in_moodle = document
        .descendants()
        .filter(|node| node.attribute("format") == Some("html"))
        .map(|node| at(node, "text"))
        .join("");
    for page in [html(&blocks, "solutions"), rendered, in_moodle] {
        assert!(
            page.contains("&lt;script&gt;c") && page.contains("&amp;amp;") && page.contains("*d*"),
            "{page}"
        );
        for live in ["<script", "<img src=x", "<i>", "href", "src=\"http", "\u{1b}"] {
            assert!(!page.contains(live), "{live} in {page}");
        }
    }
}

#[test]
fn a_paper_holds_no_answers() {
    let [paper, solutions] = [Edition::Paper, Edition::Solutions]
        .map(|edition| html(&handout("", course().unwrap(), edition).unwrap(), "any"));
    assert!(solutions.contains("Answer:") && solutions.contains(r#"class="best"#));
    assert!(!paper.contains("Answer:") && !paper.contains(r#"class="best"#));
}

#[test]
fn variants_of_a_generated_set_have_their_own_numbers() {
    let set = generate_set(&all_recipes().take(3).collect_vec(), None, 3, 5).unwrap();
    let sets = [variant(&set, 2).unwrap(), variant(&set, 3).unwrap(), set];
    let problems = sets.iter().flat_map(|set| &set.problems);
    assert!(
        problems
            .clone()
            .map(|problem| problem.spec.data.text(&problem.spec.data.written()))
            .all_unique()
    );
    assert_eq!(problems.map(|problem| &problem.title).unique().count(), 3);
}
