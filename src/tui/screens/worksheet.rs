//! The worksheet: filling in cells, and having them marked.

use super::verdicts::{Explained, look, report};
use super::{Entry, Prompt, stepper};
use crate::fault::{Result, refuse};
use crate::paint::{Role, TableView, clip, width};
use crate::problem::{Problem, write_problem};
use crate::trace::{Cell, Grid, Scene, Table};
use crate::tui::Context;
use crate::tui::keys::Command;
use crate::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::tui::widgets::{Field, Page, Scroll, Stage, View, table_size};
use crate::tutor::{Blank, Verdict, Worksheet};
use crate::words::capitalized;
use crossterm::event::Event;
use itertools::Itertools;
use ratatui::layout::Margin;
use ratatui::text::Line;
use std::collections::HashMap;
use std::sync::Arc;

/// The setting that holds the last worksheet, so that quitting loses nothing.
pub const LAST_WORKING: &str = "last_working";
const AUTOSAVE_LIMIT: usize = 200;

pub struct Sheet {
    sheet: Worksheet,
    statement: Scene,
    blanks: Vec<Blank>,
    cursor: usize,
    /// The text being typed into the cell.
    draft: Option<Field>,
    is_marked: bool,
    explained: Option<Explained>,
    /// The cell asked for to narrow down a slip, and those that the student had no value for.
    asked: Option<String>,
    skipped: Vec<String>,
}

impl Sheet {
    pub fn new(problem: &Arc<Problem>) -> Result<Self> {
        let statement = problem.solver()?.trace.statement(&[])?;
        let sheet = Worksheet::new(problem.clone())?;
        let blanks = sheet.blanks();
        if blanks.is_empty() {
            refuse!("this problem has nothing to fill in"; "give it a method, or more points");
        }
        Ok(Self {
            sheet,
            statement,
            blanks,
            cursor: 0,
            draft: None,
            is_marked: false,
            explained: None,
            asked: None,
            skipped: vec![],
        })
    }

    fn blank(&self) -> &Blank {
        &self.blanks[self.cursor]
    }

    /// Moves to a cell, on the pages as they are now.
    fn go(&mut self, wanted: &Blank) {
        self.blanks = self.sheet.blanks();
        let same = self
            .blanks
            .iter()
            .positions(|blank| blank.query == wanted.query)
            .min_by_key(|at| self.blanks[*at].page.abs_diff(wanted.page));
        self.move_to(same.unwrap_or(self.cursor));
    }

    fn move_to(&mut self, cursor: usize) {
        self.cursor = cursor.min(self.blanks.len() - 1);
        self.explained = self.is_marked.then(|| Explained::of(&self.sheet, self.blank())).flatten();
    }

    /// Text that cannot be read stays in the field. Returns whether it answered what was asked.
    fn commit(&mut self, context: &mut Context) -> Result<bool> {
        let (Some(draft), blank) = (&self.draft, self.blank().clone()) else { return Ok(false) };
        let (typed, sheet) = (draft.text().trim(), &mut self.sheet);
        context.wait(|_| {
            if !typed.is_empty() {
                sheet.echo(&blank.query, typed)?;
            }
            sheet.set(blank.page, &blank.query, typed)
        })?;
        self.draft = None;
        self.go(&blank);
        let problem = self.sheet.problem();
        if problem.spec.data.len() <= AUTOSAVE_LIMIT {
            context.save(|store| store.set(LAST_WORKING, &write_problem(&problem)));
        }
        Ok(self.asked.as_ref() == Some(&blank.query))
    }

    fn mark(&mut self, context: &mut Context) -> Result<()> {
        if self.blanks.iter().all(|blank| self.sheet.entry(blank.page, &blank.query).is_none()) {
            refuse!("fill in a cell first; the final answer alone is enough");
        }
        self.is_marked = true;
        let (sheet, skipped) = (&mut self.sheet, &self.skipped);
        let asked = context.wait(|_| sheet.narrow(skipped))?;
        self.asked = asked.as_ref().map(|blank| blank.query.clone());
        self.go(&asked.or_else(|| self.sheet.first_slip()).unwrap_or(self.blank().clone()));
        Ok(())
    }

    /// The next cell of the same column on this page, or else the nearest in that direction.
    fn vertical(&self, is_down: bool) -> usize {
        let page = &self.sheet.pages[self.blank().page];
        let rows = page
            .grids
            .iter()
            .flat_map(|grid| &grid.rows)
            .map(|(_, cells)| cells)
            .filter(|cells| cells.iter().any(Option::is_some))
            .collect_vec();
        let here = rows.iter().enumerate().find_map(|(row, cells)| {
            Some((row, cells.iter().position(|query| query.as_ref() == Some(&self.blank().query))?))
        });
        let target = here.and_then(|(row, column)| {
            let cells = rows.get(row.checked_add_signed(if is_down { 1 } else { -1 })?)?.iter().enumerate();
            cells.filter(|(_, query)| query.is_some()).min_by_key(|(own, _)| own.abs_diff(column))?.1.as_ref()
        });
        let found =
            self.blanks.iter().position(|blank| blank.page == self.blank().page && Some(&blank.query) == target);
        found.unwrap_or(if is_down { self.cursor + 1 } else { self.cursor.saturating_sub(1) })
    }

    fn page_start(&self, page: usize) -> usize {
        self.blanks.iter().position(|blank| blank.page >= page).unwrap_or(self.cursor)
    }

    fn table(&self, grid: &Grid) -> (Table, HashMap<(usize, usize), Role>) {
        let mut table = Table::new(&grid.title, [""].into_iter().chain(grid.header.iter().map(String::as_str)));
        let (mut roles, here) = (HashMap::new(), self.blank());
        for (row, (heading, cells)) in grid.rows.iter().enumerate() {
            let mut line = vec![Cell::new(heading)];
            for (column, query) in (1..).zip(cells) {
                let entry = query.as_ref().and_then(|query| self.sheet.entry(here.page, query));
                let (text, role) = match entry {
                    None => (if query.is_some() { "___" } else { "" }.into(), Role::Faint),
                    Some((typed, Ok(judgement))) if self.is_marked => {
                        (format!("{}{}", clip(typed, 30), look(judgement.verdict).0), look(judgement.verdict).1)
                    }
                    Some((typed, Ok(_))) => (clip(typed, 30), Role::Text),
                    Some((typed, Err(_))) => (format!("{}?", clip(typed, 30)), Role::Bad),
                };
                let is_here = query.as_ref() == Some(&here.query);
                table.focus = table.focus.or(is_here.then_some((row, column)));
                roles.insert((row, column), if is_here { Role::Selected } else { role });
                line.push(
                    Cell::new(self.draft.as_ref().filter(|_| is_here).map_or(text, |draft| clip(draft.text(), 30)))
                        .best(is_here),
                );
            }
            table.rows.push(line);
        }
        (table, roles)
    }

    fn draw_tabs(&self, view: &mut View) {
        let (row, current) = (view.take_top(1).inner(Margin::new(1, 0)), self.blank().page);
        let tab = |page: usize| {
            let verdicts = self
                .blanks
                .iter()
                .filter(|blank| blank.page == page)
                .filter_map(|blank| self.sheet.entry(page, &blank.query)?.1.as_ref().ok());
            let sign = verdicts
                .map(|judgement| judgement.verdict)
                .max()
                .filter(|_| self.is_marked)
                .map_or("", |worst| look(worst).0);
            let title = &self.sheet.pages[page].title;
            if page == current { format!("[{title}{sign}]") } else { format!(" {title}{sign} ") }
        };
        let tabs = (0..self.sheet.pages.len()).map(tab).collect_vec();
        let fits = |first: &usize| {
            tabs[*first..(current + 2).min(tabs.len())].iter().map(|tab| width(tab)).sum::<usize>() + 2
                <= row.width.into()
        };
        let first = (0..current).find(fits).unwrap_or(current);
        let spans = tabs
            .iter()
            .enumerate()
            .skip(first)
            .map(|(page, tab)| view.span(tab, if page == current { Role::Accent } else { Role::Text }));
        let line: Line = (first > 0).then(|| "…".into()).into_iter().chain(spans).collect();
        view.rows(row, &[line]);
    }

    fn draw_grids(&self, view: &mut View) {
        let mut tables = self.sheet.pages[self.blank().page].grids.iter().map(|grid| self.table(grid)).collect_vec();
        let least = |table: &Table| table_size(table, u16::MAX).0.max(24);
        if tables.iter().map(|(table, _)| least(table)).sum::<u16>() > view.area.width {
            tables.retain(|(table, _)| table.focus.is_some());
        }
        let spare = view.area.width.saturating_sub(tables.iter().map(|(table, _)| least(table)).sum());
        // Rows headed by the points themselves already give the data.
        let space = &self.sheet.marking().truth.trace.space;
        let lists_points = |table: &Table| {
            table.rows.iter().map(|row| row[0].text.clone()).eq((0..space.len()).map(|point| space.heading(point)))
        };
        let shows_data = space.vectors().is_none_or(|points| points.dimensions > 2)
            || !tables.iter().any(|(table, _)| lists_points(table));
        let data = self.statement.tables.last().filter(|data| shows_data && table_size(data, u16::MAX).0 <= spare);
        let mut spare = spare;
        if let Some(data) = data {
            let area = view.take_right(table_size(data, u16::MAX).0.max(spare.min(24)));
            spare -= area.width;
            Stage::default().table(view, area, data);
        }
        for (index, (table, roles)) in tables.iter().enumerate().rev() {
            let area = view.take_right(if index == 0 { u16::MAX } else { least(table) + spare / tables.len() as u16 });
            let mut drawn = TableView::new(table, area.width.saturating_sub(2));
            drawn.roles.clone_from(roles);
            Stage::default().styled_table(view, area, &drawn, &table.title);
        }
    }

    fn panel<'a>(&'a self, view: &View) -> Page<'a> {
        let (mut page, blank, marking) = (Page::new(view), self.blank(), self.sheet.marking());
        let entry = self.sheet.entry(blank.page, &blank.query).map_or("", |(typed, _)| typed);
        let label = format!("{} = ", blank.label);
        page.drawing(1, move |view| {
            self.draft.clone().unwrap_or_else(|| Field::new(entry)).draw(view, view.area, &label)
        });
        match (self.draft.as_ref().filter(|draft| !draft.is_empty()), &self.explained) {
            (Some(draft), _) => match self.sheet.echo(&blank.query, draft.text()) {
                Ok(echo) => page.text(&format!("Read as {echo}"), Role::Text),
                Err(fault) => page.text(&capitalized(&fault.to_string()), Role::Notice),
            },
            _ if let Some(slip) = self.sheet.first_slip().filter(|_| self.asked.as_ref() == Some(&blank.query)) => {
                page.text(
                    &format!("{} is wrong, but the slip may be earlier. What do you have for this cell?", slip.label),
                    Role::Notice,
                );
                marking.first_slip().iter().filter(|(_, slip)| !slip.causes.is_empty()).for_each(|(_, slip)| {
                    page.text(&slip.diagnosis().join(" ").replace("This is", "The wrong value is"), Role::Text)
                });
            }
            (_, Some(explained)) => explained.draw(&mut page),
            _ => {
                page.text(&self.sheet.advice(blank), Role::Text);
                if !self.is_marked {
                    page.gap();
                    page.text("Fill in any cells you have, even the final answer alone; then Ctrl-K marks them. Tab and the arrows move, and PgUp and PgDn turn the page.", Role::Text);
                    page.text(
                        if self.sheet.has_open_rounds() {
                            "+ adds an iteration, and Ctrl-X takes the last one away."
                        } else {
                            ""
                        },
                        Role::Text,
                    );
                }
            }
        }
        if self.is_marked && self.draft.is_none() && marking.count(|verdict| verdict == Verdict::Wrong) == 0 {
            page.text(if marking.judged().next().is_some() { "No slip in what you entered." } else { "" }, Role::Good);
            marking.remarks.iter().for_each(|remark| page.text(remark, Role::Text));
        }
        page
    }
}

impl Screen for Sheet {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        let (is_idle, is_open) = (self.draft.is_none(), self.sheet.has_open_rounds());
        offers![
            NextField.called("next"),
            Mark,
            Unknown; if self.asked.as_ref() == Some(&self.blank().query),
            Report; if self.is_marked,
            AddRound; if is_open && is_idle,
            PageDown.called("page"),
            Save,
            Trace,
            Edit.shown("Ctrl-E", "edit"),
            DropRound; if is_open && is_idle && self.sheet.rounds() > 1,
            Accept.called(""), PreviousField, PageUp, Up, Down,
            Left; if is_idle,
            Right; if is_idle,
            Amend; if is_idle,
        ]
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        let was_asked = self.commit(context)?;
        let blank = self.blank().clone();
        match command {
            Command::Accept | Command::NextField if was_asked => self.mark(context)?,
            Command::Mark => self.mark(context)?,
            Command::Unknown => {
                self.skipped.push(blank.query);
                self.mark(context)?;
            }
            Command::Accept | Command::NextField | Command::Right => self.move_to(self.cursor + 1),
            Command::PreviousField | Command::Left => self.move_to(self.cursor.saturating_sub(1)),
            Command::Up | Command::Down => self.move_to(self.vertical(command == Command::Down)),
            Command::PageDown => self.move_to(self.page_start(blank.page + 1)),
            Command::PageUp => {
                self.move_to(self.page_start(self.blanks[self.page_start(blank.page).saturating_sub(1)].page))
            }
            Command::AddRound | Command::DropRound => {
                self.sheet.set_rounds(if command == Command::AddRound {
                    self.sheet.rounds() + 1
                } else {
                    self.sheet.rounds() - 1
                })?;
                self.go(&blank);
                let last = self.sheet.pages.iter().position(|page| page.round == self.sheet.rounds());
                self.move_to(self.page_start(last.unwrap_or(blank.page)));
            }
            Command::Amend => {
                self.draft = Some(Field::new(self.sheet.entry(blank.page, &blank.query).map_or("", |(typed, _)| typed)))
            }
            Command::Report => return Flow::open(report(&self.sheet)),
            Command::Save => return Flow::open(Prompt::save_as(&self.sheet.problem())),
            Command::Edit => return Flow::open(Entry::editing(&self.sheet.problem())),
            _ => {
                let truth = &self.sheet.marking().truth;
                let working = truth
                    .ask(&blank.query)
                    .and_then(|outcome| outcome.working())
                    .or_else(|_| truth.trace.story().map(|story| (story, 0)))?;
                return stepper::open_at(&Arc::new(self.sheet.problem()), working, context);
            }
        }
        Ok(Flow::Stay)
    }

    fn back(&mut self, _context: &mut Context) -> Result<Flow> {
        Ok(if self.draft.take().is_some() { Flow::Stay } else { Flow::Close })
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        let was_idle = self.draft.is_none();
        let erases =
            event.as_key_event().is_some_and(|key| Command::Remove.answers_to(&crate::tui::keys::name_of(key)));
        if !self.draft.get_or_insert_default().handle(event) && was_idle {
            self.draft.take_if(|_| !erases);
            self.commit(context)?;
        }
        Ok(Flow::Stay)
    }

    fn reply(&mut self, reply: Reply, _context: &mut Context) -> Result<Flow> {
        if let Reply::Problem(problem) = reply {
            *self = Self::new(&Arc::from(problem))?;
        }
        Ok(Flow::Stay)
    }

    fn is_typing(&self) -> bool {
        self.draft.is_some()
    }

    /// Any letter may begin a point's name.
    fn takes_letters(&self) -> bool {
        true
    }

    fn draw(&self, view: &mut View) {
        view.title(
            &self.statement.sentence,
            &if self.is_marked { self.sheet.marking().tally() } else { "Worksheet".into() },
        );
        self.draw_tabs(view);
        let panel = self.panel(view);
        let rows = (panel.height() as u16).max(4).min(view.area.height * 3 / 5);
        let grids = &self.sheet.pages[self.blank().page].grids;
        let tallest = grids
            .iter()
            .map(|grid| grid.rows.len())
            .chain(self.statement.tables.last().map(|data| data.rows.len()))
            .max()
            .unwrap_or(0);
        let top = view.take_top((tallest as u16 + 3).min(view.area.height - rows));
        view.within(top, |view| self.draw_grids(view));
        panel.draw(view, &Scroll::default(), "(Ctrl-R)");
    }
}
