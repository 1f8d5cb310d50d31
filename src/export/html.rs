//! A document as one self-contained page that prints on A4.

use super::Block;
use super::svg::svg;
use crate::drawing::symbol;
use crate::trace::{Figure, Mark, Table};
use crate::words::letter;
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// How a page of this edition starts, by which it is told from other files.
pub fn html_opening(edition: &str) -> String {
    format!("<!DOCTYPE html><!-- Written by cluster-tutor: {edition} -->")
}

pub fn html(blocks: &[Block], edition: &str) -> String {
    let title = blocks
        .iter()
        .find_map(|block| if let Block::Heading(_, title) = block { Some(title) } else { None });
    let page = html! {
        (PreEscaped(html_opening(edition)))
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title.and_then(|title| title.split(", variant").next()).unwrap_or_default()) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { (fragment(blocks, &mut |figure| svg(figure))) }
        }
    };
    page.into_string()
}

/// `drawn` puts a figure in the page.
pub(super) fn fragment(blocks: &[Block], drawn: &mut dyn FnMut(&Figure) -> Markup) -> Markup {
    html! {
        @for block in blocks {
            @match block {
                Block::Heading(1, text) => h1 { (text) },
                Block::Heading(2, text) => h2 { (text) },
                Block::Heading(3, text) => h3 { (text) },
                Block::Heading(_, text) => h4 { (text) },
                Block::Text(text) => p { (text) },
                Block::Lesson(source) => div.lesson { (lesson(source)) },
                Block::Working(lines) => div.working { @for line in lines { div { (line) } } },
                Block::Exhibit(tables, figure) => div.exhibit {
                    @for one in tables { (table(one)) }
                    @if let Some(figure) = figure { (drawn(figure)) }
                },
                Block::Options(options) => div.options.short[options.iter().all(|(text, figure)| figure.is_some() || text.len() < 40)] {
                    @for (index, (text, figure)) in options.iter().enumerate() {
                        div { b { "(" (letter(index)) ") " } @if let Some(figure) = figure { (drawn(figure)) } @else { (text) } }
                    }
                },
                Block::Together(blocks) => section { (fragment(blocks, drawn)) },
            }
        }
    }
}

fn table(table: &Table) -> Markup {
    let is_wide = table.header.len() > 7;
    html! {
        table.wide[table.header.len() > 12] border="1" cellpadding="4" {
            @if !table.title.is_empty() { caption { (table.title) } }
            @if table.header.iter().any(|heading| !heading.is_empty()) {
                thead { tr { @for heading in &table.header { th { (heading) } } } }
            }
            @for row in &table.rows {
                tr { @for cell in row {
                    td.best[cell.mark == Mark::Best].used[cell.mark == Mark::Used] {
                        @if cell.cluster.is_some() { (symbol(cell.cluster)) " " }
                        (cell.short.as_ref().filter(|_| is_wide).unwrap_or(&cell.text))
                    }
                } }
            }
            @if table.omitted > 0 { tr { td colspan=(table.header.len()) { (table.omitted) " more rows" } } }
        }
    }
}

/// Raw HTML stays text, and nothing is linked or fetched.
fn lesson(source: &str) -> Markup {
    let events = Parser::new_ext(source, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::Link { .. } | Tag::Image { .. })
        | Event::End(TagEnd::Link | TagEnd::Image) => None,
        Event::Start(Tag::Heading { .. }) => Some(Event::Html("<h4>".into())),
        Event::End(TagEnd::Heading(_)) => Some(Event::Html("</h4>".into())),
        other => Some(other),
    });
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, events);
    PreEscaped(page)
}
