//! The docs' examples run, and their reference tables match the declarations.

use crate::terminal::run;
use cluster_tutor::method::{COMMON_FUNCTIONS, Function, METHODS, all_rules, all_settings};
use cluster_tutor::query::BUILTINS;
use cluster_tutor::terminal::tui::KEYS;
use itertools::Itertools;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use std::path::{Path, PathBuf};

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file());
    docs.chain([root.join("README.md"), root.join("ARCHITECTURE.md")]).collect()
}

fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows = [header.map(String::from)]
        .into_iter()
        .chain(rows)
        .map(|cells| format!("| {} |\n", cells.join(" | ")))
        .collect_vec();
    format!("{}{}|\n{}", rows[0], "|---".repeat(N), rows[1..].concat())
}

fn code<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().map(|word| format!("`{word}`")).join(", ")
}

fn functions() -> String {
    let owners = |function: &Function| {
        let is_common =
            COMMON_FUNCTIONS.iter().copied().flatten().any(|own| own.name() == function.name());
        let methods = METHODS
            .iter()
            .filter(|method| method.all_functions().any(|own| own.name() == function.name()));
        if is_common { "any".into() } else { methods.map(|method| method.name).join(", ") }
    };
    let all = COMMON_FUNCTIONS
        .iter()
        .copied()
        .flatten()
        .chain(METHODS.iter().flat_map(|method| method.all_functions()));
    let own = all
        .unique_by(|function| function.name())
        .map(|function| [code([function.signature]), function.help.into(), owners(function)]);
    let builtins =
        BUILTINS.map(|(signature, help, _)| [code([signature]), help.into(), "any".into()]);
    table(["Function", "Gives", "Methods"], builtins.into_iter().chain(own))
}

fn methods() -> String {
    let methods = METHODS.iter().map(|method| {
        let syllabus = if method.on_syllabus { "" } else { " (beyond the GATE syllabus)" };
        [
            code([method.name]),
            format!("{}{syllabus}", method.about),
            code(method.settings.iter().map(|setting| setting.name)),
        ]
    });
    let settings = all_settings()
        .map(|setting| [code([setting.name]), setting.help.into(), code(setting.words())]);
    format!(
        "{}\n{}",
        table(["Method", "Does", "Settings"], methods),
        table(["Setting", "Meaning", "Choices"], settings)
    )
}

fn mistakes() -> String {
    let rules = all_rules().map(|rule| {
        [format!("`{}`{}", rule.id, if rule.is_convention { " †" } else { "" }), rule.deed.into()]
    });
    table(["Id", "You get it if you"], rules)
}

fn keys() -> String {
    let groups = KEYS.chunk_by(|a, b| a.group == b.group);
    let group = |keys: &[_]| {
        table(
            ["Key", "Does"],
            keys.iter().map(|key: &cluster_tutor::terminal::tui::Key| {
                [code(key.names.split(' ')), key.help.into()]
            }),
        )
    };
    groups.map(|keys| format!("## {}\n\n{}", keys[0].group, group(keys))).join("\n")
}

#[test]
fn reference_tables_are_current() {
    for (name, tables) in [
        ("queries.md", vec![functions()]),
        ("methods.md", vec![methods(), mistakes()]),
        ("keys.md", vec![keys()]),
    ] {
        let path = pages().into_iter().find(|path| path.ends_with(name)).unwrap();
        let page = std::fs::read_to_string(&path).unwrap().replace('\r', "");
        let mut parts = page.split("<!-- generated -->");
        let opening = parts.next().unwrap();
        let filled = parts.zip_eq(tables).map(|(part, table)| {
            format!(
                "<!-- generated -->\n\n{table}\n{}",
                &part[part.find("<!-- end -->").unwrap()..]
            )
        });
        let current = format!("{opening}{}", filled.format(""));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, &current).unwrap();
        } else {
            assert!(page == current, "{name} is out of date: run UPDATE_DOCS=1 cargo test docs");
        }
    }
}

/// A fence that names a file, as in `toml homework.toml`, makes that file for the commands after it.
#[test]
fn examples_run_and_links_lead_somewhere() {
    let mut commands = 0;
    for path in pages() {
        let (page, folder) =
            (std::fs::read_to_string(&path).unwrap(), tempfile::tempdir().unwrap());
        for (event, next) in
            pulldown_cmark::TextMergeStream::new(Parser::new(&page)).tuple_windows()
        {
            match (event, next) {
                (Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }), _)
                    if !dest_url.starts_with("http") =>
                {
                    assert!(
                        path.parent().unwrap().join(dest_url.split('#').next().unwrap()).exists(),
                        "{dest_url}"
                    );
                }
                (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), Event::Text(text)) => {
                    match info.split_once(' ') {
                        Some((_, name)) => {
                            std::fs::write(folder.path().join(name), &*text).unwrap()
                        }
                        None => {
                            for line in
                                text.lines().filter_map(|line| line.strip_prefix("cluster-tutor "))
                            {
                                let (line, target) =
                                    line.split_once(" > ").unwrap_or((line, "output"));
                                let words = shell_words::split(line).unwrap();
                                let output = run(
                                    folder.path(),
                                    &words.iter().map(String::as_str).collect_vec(),
                                );
                                let message = String::from_utf8_lossy(&output.stderr);
                                assert!(
                                    output.status.success() || message.contains("needs a terminal"),
                                    "{line}: {message}"
                                );
                                std::fs::write(folder.path().join(target), output.stdout).unwrap();
                                commands += 1;
                            }
                        }
                    }
                }
                _ => {}
            }
        }
    }
    assert!(commands > 20);
}
