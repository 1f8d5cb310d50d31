//! A lesson's Markdown as styled rows.

use super::{Role, TableView, Theme, to_text, wrap};
use crate::trace::{Cell, Table};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};

/// Each link to a problem is followed by its number, counted from 1.
pub fn markdown(source: &str, width: usize, theme: Theme) -> Vec<Line<'static>> {
    let mut page = Page { width, rows: vec![], spans: vec![], hang: 0, styles: vec![] };
    let (mut lists, mut links, mut in_code, mut in_link) =
        (Vec::<Option<u64>>::new(), 0, false, false);
    let mut table = Table::default();
    for event in Parser::new_ext(source, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::TableHead | Tag::TableRow) => table.rows.push(vec![]),
            Event::End(TagEnd::TableCell) => {
                let text: String = page.spans.drain(..).map(|span| span.content).collect();
                table.rows.last_mut().into_iter().for_each(|row| row.push(Cell::new(&text)));
            }
            Event::End(TagEnd::Table) => page.table(std::mem::take(&mut table), theme),
            Event::Start(Tag::Heading { .. } | Tag::Strong) => {
                page.styles.push(theme.style(Role::Strong))
            }
            Event::Start(Tag::Emphasis) => {
                page.styles.push(Style::new().add_modifier(Modifier::ITALIC))
            }
            Event::Start(Tag::Link { dest_url, .. }) => in_link = dest_url.starts_with('#'),
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::Start(Tag::List(start)) => {
                page.end_row();
                lists.push(start);
            }
            Event::Start(Tag::Item) => {
                let number = lists
                    .last_mut()
                    .and_then(Option::as_mut)
                    .map(|next| std::mem::replace(next, *next + 1));
                let bullet = number.map_or("• ".into(), |number| format!("{number}. "));
                let bullet = format!("{}{bullet}", "  ".repeat(lists.len().saturating_sub(1)));
                page.hang = super::width(&bullet);
                page.add(bullet, Style::new());
            }
            Event::End(TagEnd::Link) if std::mem::take(&mut in_link) => {
                links += 1;
                page.add(format!(" [{links}]"), theme.style(Role::Accent));
            }
            Event::End(end @ (TagEnd::Heading(_) | TagEnd::Strong | TagEnd::Emphasis)) => {
                page.styles.pop();
                if !matches!(end, TagEnd::Strong | TagEnd::Emphasis) {
                    page.end_row();
                }
            }
            Event::End(
                end @ (TagEnd::Paragraph | TagEnd::CodeBlock | TagEnd::List(_) | TagEnd::HtmlBlock),
            ) => {
                if matches!(end, TagEnd::List(_)) {
                    lists.pop();
                }
                in_code = false;
                page.end_row();
                page.rows.extend(lists.is_empty().then(Line::default));
            }
            Event::End(TagEnd::Item) | Event::HardBreak => page.end_row(),
            Event::Text(text) if in_code => {
                for row in text.lines() {
                    page.hang = 6;
                    page.add(format!("    {row}"), theme.style(Role::Accent));
                    page.end_row();
                }
            }
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                page.add(
                    crate::words::printable(&text),
                    if in_link { theme.style(Role::Accent) } else { Style::new() },
                );
            }
            Event::SoftBreak => page.add(" ".into(), Style::new()),
            _ => {}
        }
    }
    page.end_row();
    page.rows.pop_if(|row| row.width() == 0);
    page.rows
}

struct Page {
    width: usize,
    rows: Vec<Line<'static>>,
    spans: Vec<Span<'static>>,
    hang: usize,
    styles: Vec<Style>,
}

impl Page {
    fn add(&mut self, text: String, style: Style) {
        self.spans.push(Span::styled(
            text,
            self.styles.iter().fold(Style::new(), |all, one| all.patch(*one)).patch(style),
        ));
    }

    /// Its first row is its header.
    fn table(&mut self, mut table: Table, theme: Theme) {
        table.header =
            table.rows.drain(..1.min(table.rows.len())).flatten().map(|cell| cell.text).collect();
        let view = TableView::new(&table, self.width as u16);
        let width = (view.width() + 3 * table.header.len() as u16).min(self.width as u16);
        let rows = to_text(width, view.height(), |area, buffer| {
            drop(view.paint([0, 0], area, buffer, theme))
        });
        let line = |(index, row): (usize, String)| {
            Line::styled(row, theme.style(if index == 0 { Role::Strong } else { Role::Text }))
        };
        self.rows.extend(rows.into_iter().enumerate().map(line).chain([Line::default()]));
    }

    fn end_row(&mut self) {
        if !self.spans.is_empty() {
            self.rows.extend(wrap(
                &std::mem::take(&mut self.spans).into(),
                self.width,
                std::mem::take(&mut self.hang),
            ));
        }
    }
}
