//! Drawing the form, and the preview beside it.

use super::EntryScreen;
use crate::app::entry::{FormRow, Purpose};
use crate::data::DATA_KEYS;
use crate::fault::Fault;
use crate::terminal::paint::{Role, clip};
use crate::terminal::tui::widgets::{Page, Scroll, Stage, View};
use crate::words::{capitalized, counted};
use ratatui::layout::Margin;
use ratatui::style::Style;
use ratatui::widgets::Widget;

/// In the order of `DATA_KEYS`.
const EXAMPLES: [&str; 8] = [
    "2 3 4 10   or   A(2,10), B(2,5)   or one point a line",
    "A row a line: the full matrix or a triangle, with or without headings",
    "A row a line: the full matrix or a triangle, with or without headings",
    "A merge a line, like   A B 35",
    "kitten sitting",
    "{a, b, c} {c, d}",
    "A document a line",
    "A record a line, like   20 red",
];

impl EntryScreen {
    pub(super) fn draw_all(&self, view: &mut View) {
        view.title(
            if self.entry.purpose == Purpose::Worksheet {
                "Enter a problem"
            } else {
                &self.entry.problem.title
            },
            "",
        );
        let help = match self.entry.current() {
            FormRow::Method => self.entry.form.method.about.into(),
            FormRow::Kind | FormRow::Data => DATA_KEYS[self.entry.form.kind].1.into(),
            FormRow::Names => "Names for the points, if the data have none. Such as A B C".into(),
            FormRow::Setting(setting) if setting.example.is_empty() => setting.help.into(),
            FormRow::Setting(setting) => format!("{}. Such as {}", setting.help, setting.example),
        };
        let foot = view.take_bottom(2);
        view.rows(foot.inner(Margin::new(1, 0)), &view.wrapped(&help, Role::Aside));
        let rows = self.entry.form.rows();
        let above = if self.entry.form.is_typed { 2 } else { 1 };
        let mut page = Page::new(view);
        rows.iter()
            .enumerate()
            .take(above)
            .for_each(|(index, row)| self.draw_row(&mut page, index, *row));
        let top = view.take_top(above as u16);
        view.within(top, |view| page.draw(view, &Scroll::default(), ""));
        if self.entry.form.is_typed {
            self.draw_text(view);
        }
        let right = view.take_right(view.area.width / 2);
        view.within(right, |view| self.draw_preview(view));
        let mut page = Page::new(view);
        rows.iter()
            .enumerate()
            .skip(above)
            .filter(|(_, row)| !matches!(row, FormRow::Data))
            .for_each(|(index, row)| self.draw_row(&mut page, index, *row));
        page.draw(view, &Scroll::default(), "");
    }

    fn draw_row<'a>(&'a self, page: &mut Page<'a>, index: usize, row: FormRow) {
        let (form, is_current) = (&self.entry.form, index == self.entry.row);
        let choice = |word: &str| if is_current { format!("◄ {word} ►") } else { word.into() };
        let (label, value) = match row {
            FormRow::Method => ("method", choice(form.method.title)),
            FormRow::Kind => (
                "data are",
                choice(&form.found.map_or(DATA_KEYS[form.kind].0.into(), |found| {
                    format!("{found}, by their shape")
                })),
            ),
            FormRow::Setting(setting) if !setting.choices.is_empty() => {
                let default = if setting.is_open { "default" } else { setting.choices[0][0] };
                (
                    setting.name,
                    choice(
                        Some(form.value(setting.name))
                            .filter(|word| !word.is_empty())
                            .unwrap_or(default),
                    ),
                )
            }
            _ => (form.key(row), form.value(form.key(row)).into()),
        };
        let is_blamed = self
            .entry
            .outcome
            .as_ref()
            .is_err_and(|fault| fault.key == Some(label) && label != "method");
        let lead = format!(
            "{} {:<15}",
            if is_current {
                "►"
            } else if is_blamed {
                "!"
            } else {
                " "
            },
            label.replace('_', " ")
        );
        if is_current {
            page.focus = page.height()..page.height() + 1;
        }
        if is_current && !row.has_choices() {
            return page.drawing(1, move |view| self.field.draw(view, view.area, &lead));
        }
        let (value, role) = if value.is_empty() {
            ("___", Role::Faint)
        } else {
            (value.as_str(), if is_current { Role::Accent } else { Role::Text })
        };
        let value = page.span(clip(value, usize::from(page.width).saturating_sub(17)), role);
        page.rows([vec![
            page.span(lead, if is_current { Role::Strong } else { Role::Text }),
            value,
        ]
        .into()]);
    }

    fn draw_text(&self, view: &mut View) {
        let is_current = matches!(self.entry.current(), FormRow::Data);
        let area = view.take_top((view.area.height / 3).max(3));
        let inside = view
            .pane(area, if is_current { "► Type or paste the data" } else { "Data" })
            .inner(Margin::new(1, 0));
        let mut text = self.data_box.clone();
        text.set_cursor_line_style(Style::new());
        text.set_cursor_style(if is_current {
            view.theme.style(Role::Selected)
        } else {
            Style::new()
        });
        text.set_placeholder_text(EXAMPLES[self.entry.form.kind]);
        text.set_placeholder_style(view.theme.style(Role::Faint));
        if inside.width > 2 && inside.height > 0 {
            text.render(inside, view.buffer);
        }
    }

    fn draw_preview(&self, view: &mut View) {
        let mut page = Page::new(view);
        match &self.entry.outcome {
            Ok(spec) => {
                page.text(&format!("✓ {}. {}", counted(spec.data.len(), "point"), self.entry.preview.sentence), Role::Good)
            }
            Err(_) if self.entry.form.text.is_empty() && self.entry.form.data.is_none() => {
                page.text("Type or paste the data, then give the start. Leave the rest unless your problem names it. The problem appears here as it is understood.", Role::Text)
            }
            Err(fault) => draw_fault(&mut page, fault),
        }
        let top = view.take_top((page.height() as u16).min(view.area.height));
        view.within(top, |view| page.draw(view, &Scroll::default(), ""));
        if view.area.height >= 4 {
            Stage::default().data(view, &self.entry.preview);
        }
    }
}

/// The message, and the text around the spot with the spot marked.
fn draw_fault(page: &mut Page, fault: &Fault) {
    page.text(&capitalized(&fault.to_string()), Role::Notice);
    let Some(((_, text), span)) = fault.source.as_ref().zip(fault.span.clone()) else { return };
    let (Some(before), Some(spot), Some(after)) =
        (text.get(..span.start), text.get(span.clone()), text.get(span.end..))
    else {
        return;
    };
    let before: String =
        itertools::Itertools::tail(before.rsplit('\n').next().unwrap_or_default().chars(), 12)
            .collect();
    let parts = [
        (before, Role::Text),
        (format!("»{}«", clip(&spot.replace('\n', " "), 14)), Role::Selected),
        (after.lines().next().unwrap_or_default().into(), Role::Text),
    ];
    page.rows([parts.into_iter().map(|(text, role)| page.span(text, role)).collect()]);
}
