//! Drawing the worksheet: its tabs, its grids, and the panel for the cell in hand.

use super::WorksheetScreen;
use super::verdicts::{draw_verdict, look};
use crate::app::checking::Sign;
use crate::terminal::paint::{Role, TableView, clip, width};
use crate::terminal::tui::widgets::{Field, Page, Scroll, Stage, View, table_size};
use crate::trace::{Cell, Grid, Table};
use crate::tutor::Verdict;
use crate::words::capitalized;
use itertools::Itertools;
use ratatui::layout::{Margin, Rect};
use ratatui::text::Line;
use std::collections::HashMap;

/// A table, and the roles of its cells.
type Styled = (Table, HashMap<(usize, usize), Role>);

impl WorksheetScreen {
    pub(super) fn draw_all(&self, view: &mut View) {
        view.title(
            &self.checking.statement.sentence,
            &match () {
                () if self.checking.is_marked => self.checking.sheet.marking().tally(),
                () if !self.checking.is_kept() => "Too large to keep: Ctrl-S saves".into(),
                () => "Worksheet".into(),
            },
        );
        self.draw_tabs(view);
        let panel = self.panel(view);
        let rows = (panel.height() as u16).max(4).min(view.area.height * 3 / 5);
        let tables = self.tables(view.area.width);
        let tallest = tables.iter().map(|(table, _)| table.rows.len()).max().unwrap_or(0);
        let top = view.take_top((tallest as u16 + 3).min(view.area.height - rows));
        let spare =
            top.width.saturating_sub(tables.iter().map(|(table, _)| least_width(table)).sum());
        view.within(top, |view| {
            for (index, (table, roles)) in tables.iter().enumerate().rev() {
                let area = view.take_right(if index == 0 {
                    u16::MAX
                } else {
                    least_width(table) + spare / tables.len() as u16
                });
                let mut drawn = TableView::new(table, area.width.saturating_sub(2));
                drawn.roles.clone_from(roles);
                Stage::default().styled_table(view, area, &drawn, &table.title);
            }
        });
        panel.draw(view, &Scroll::default(), "(Ctrl-R)");
    }

    fn table(&self, grid: &Grid) -> Styled {
        let mut table =
            Table::new(&grid.title, [""].into_iter().chain(grid.header.iter().map(String::as_str)));
        let (mut roles, here) = (HashMap::new(), self.checking.blank());
        for (row, (heading, cells)) in grid.rows.iter().enumerate() {
            let mut line = vec![Cell::new(heading)];
            for (column, query) in (1..).zip(cells) {
                let entry =
                    query.as_ref().and_then(|query| self.checking.sheet.entry(here.page, query));
                let (text, role) = match entry {
                    None => (if query.is_some() { "___" } else { "" }.into(), Role::Faint),
                    Some((typed, Ok(_))) if !self.checking.is_marked => {
                        (clip(typed, 30), Role::Text)
                    }
                    Some((typed, judgement)) => {
                        let (sign, role) = look(Sign::of(judgement));
                        (format!("{}{sign}", clip(typed, 30)), role)
                    }
                };
                let is_here = query.as_ref() == Some(&here.query);
                table.focus = table.focus.or(is_here.then_some((row, column)));
                roles.insert((row, column), if is_here { Role::Selected } else { role });
                line.push(
                    Cell::new(
                        self.draft
                            .as_ref()
                            .filter(|_| is_here)
                            .map_or(text, |draft| clip(draft.text(), 30)),
                    )
                    .best(is_here),
                );
            }
            table.rows.push(line);
        }
        (table, roles)
    }

    fn draw_tabs(&self, view: &mut View) {
        let (row, current) =
            (view.take_top(1).inner(Margin::new(1, 0)), self.checking.blank().page);
        let tab = |page: usize| {
            let sign =
                self.checking.page_verdict(page).map_or("", |worst| look(Sign::Judged(worst)).0);
            let title = &self.checking.sheet.pages[page].title;
            if page == current { format!("[{title}{sign}]") } else { format!(" {title}{sign} ") }
        };
        let tabs = (0..self.checking.sheet.pages.len()).map(tab).collect_vec();
        let fits = |first: &usize| {
            tabs[*first..(current + 2).min(tabs.len())].iter().map(|tab| width(tab)).sum::<usize>()
                + 2
                <= row.width.into()
        };
        let first = (0..current).find(fits).unwrap_or(current);
        let spans = tabs.iter().enumerate().skip(first).map(|(page, tab)| {
            view.span(tab, if page == current { Role::Accent } else { Role::Text })
        });
        let line: Line = (first > 0).then(|| "…".into()).into_iter().chain(spans).collect();
        let is_clipped = line.width() > row.width.into();
        view.rows(row, &[line]);
        view.cue(Rect { width: row.width + 1, ..row }, if is_clipped { "…" } else { "" });
    }

    /// The page's grids, and the problem's data unless the rows' headings give them. The data matter most.
    fn tables(&self, room: u16) -> Vec<Styled> {
        let (grids, space) = (
            &self.checking.sheet.pages[self.checking.blank().page].grids,
            &self.checking.sheet.marking().truth.trace.space,
        );
        let lists_points = |grid: &Grid| {
            grid.rows
                .iter()
                .map(|(heading, _)| heading.clone())
                .eq((0..space.len()).map(|point| space.heading(point)))
        };
        let shows_data = space.vectors().is_none_or(|points| points.dimensions > 2)
            || !grids.iter().any(lists_points);
        let data = self
            .checking
            .statement
            .tables
            .last()
            .filter(|_| shows_data)
            .map(|data| (data.clone(), HashMap::new()));
        let each = grids.iter().map(|grid| self.table(grid)).collect_vec();
        let current = each.iter().filter(|(table, _)| table.focus.is_some()).cloned().collect_vec();
        let rows = grids.iter().enumerate().flat_map(|(index, grid)| {
            (index > 0).then(|| (grid.title.clone(), vec![])).into_iter().chain(grid.rows.clone())
        });
        let stacked = grids
            .iter()
            .all(|grid| grid.header.is_empty())
            .then(|| vec![self.table(&Grid { rows: rows.collect(), ..grids[0].clone() })]);
        let layouts =
            [Some(each), stacked, Some(current.clone())].into_iter().flatten().collect_vec();
        let with_data =
            layouts.iter().map(|tables| tables.iter().cloned().chain(data.clone()).collect_vec());
        let fits = |tables: &Vec<(Table, _)>| {
            tables.iter().map(|(table, _)| least_width(table)).sum::<u16>() <= room
        };
        with_data.chain(layouts.clone()).find(fits).unwrap_or(current)
    }

    fn panel<'a>(&'a self, view: &View) -> Page<'a> {
        let (mut page, blank, marking) =
            (Page::new(view), self.checking.blank(), self.checking.sheet.marking());
        let entry = self.checking.entered_text();
        let label = format!("{} = ", blank.label);
        page.drawing(1, move |view| {
            self.draft.clone().unwrap_or_else(|| Field::new(entry)).draw(view, view.area, &label)
        });
        match (self.draft.as_ref().filter(|draft| !draft.is_empty()), &self.checking.verdict) {
            (Some(draft), _) => match self.checking.sheet.echo(&blank.query, draft.text()) {
                Ok(echo) => page.text(&format!("Read as {echo}"), Role::Text),
                Err(fault) => {
                    // After Enter, the same message is already at the foot of the screen.
                    page.text(
                        &view
                            .context
                            .notice
                            .as_ref()
                            .map_or(capitalized(&fault.to_string()), |_| String::new()),
                        Role::Notice,
                    );
                    page.text(&self.checking.sheet.advice(blank), Role::Text);
                }
            },
            _ if let Some(slip) =
                self.checking.sheet.first_slip().filter(|_| self.checking.is_asked()) =>
            {
                page.text(
                    &format!("{} is wrong, but the slip may be earlier. What do you have for this cell? If you have no such values, press Ctrl-N.", slip.label),
                    Role::Notice,
                );
                let causes = marking
                    .first_slip()
                    .and_then(|(_, slip)| slip.fitting_causes("You get the wrong value"));
                page.text(&causes.unwrap_or_default(), Role::Text);
            }
            (_, Some(verdict)) => draw_verdict(verdict, &mut page),
            _ => {
                page.text(&self.checking.sheet.advice(blank), Role::Text);
                if !self.checking.is_marked {
                    page.gap();
                    page.text("Fill in any cells you have, even the final answer alone; then Ctrl-K marks them. Tab and the arrows move, and PgUp and PgDn turn the page.", Role::Text);
                    page.text(
                        if self.checking.sheet.has_open_rounds() {
                            "+ adds an iteration, and Ctrl-X takes the last one away."
                        } else {
                            ""
                        },
                        Role::Text,
                    );
                }
            }
        }
        if self.checking.is_marked
            && self.draft.is_none()
            && marking.count(|verdict| verdict == Verdict::Wrong) == 0
        {
            match self.checking.sheet.first_doubt() {
                Some(doubted) if doubted == *blank => {}
                Some(doubted) => {
                    page.text(&format!("{} needs one more digit.", doubted.label), Role::Notice)
                }
                None if marking.judged().next().is_some() => {
                    page.text("No slip in what you entered.", Role::Good)
                }
                None => {}
            }
            marking.remarks.iter().for_each(|remark| page.text(remark, Role::Text));
        }
        page
    }
}

fn least_width(table: &Table) -> u16 {
    table_size(table, u16::MAX).0.max(20)
}
