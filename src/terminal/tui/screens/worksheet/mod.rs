//! The worksheet: filling in cells, and having them marked.

mod draw;
mod verdicts;

use super::{Entry, Prompt, stepper};
use crate::fault::{Result, refuse};
use crate::problem::Problem;
use crate::progress::{Bookmark, Change, SheetChange, SheetName};
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::terminal::tui::widgets::{Field, View};
use crate::trace::Scene;
use crate::tutor::{self, Blank, Worksheet};
use crossterm::event::Event;
use itertools::Itertools;
use std::sync::Arc;
use verdicts::{Explained, report};

pub struct Sheet {
    /// The problem as it was opened, and the name under which its working is kept, unless it is too large.
    opened: Arc<Problem>,
    name: Option<SheetName>,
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
    /// As it was last left, or else with the working that the problem holds.
    pub fn open(problem: &Arc<Problem>, context: &Context) -> Result<Self> {
        Self::named(SheetName::of(problem), problem, context)
    }

    pub fn named(name: Option<SheetName>, problem: &Arc<Problem>, context: &Context) -> Result<Self> {
        let saved = name.as_ref().map(|name| context.worksheet(name)).transpose()?.flatten();
        let mut filled = (**problem).clone();
        let mut bookmark = Bookmark::default();
        if let Some(saved) = saved {
            (filled.working, filled.book, bookmark) = (saved.problem.working, saved.problem.book, saved.bookmark);
        }
        let statement = problem.solver()?.trace.statement(&[])?;
        let mut sheet = Worksheet::new(Arc::new(filled))?;
        sheet.set_rounds(sheet.rounds().max(bookmark.rounds))?;
        let blanks = sheet.blanks();
        if blanks.is_empty() {
            refuse!("this problem has nothing to fill in"; "give it a method, or more points");
        }
        let cursor = blanks.iter().position(|blank| blank.query == bookmark.cell).unwrap_or(0);
        let mut screen = Self {
            opened: problem.clone(),
            name,
            sheet,
            statement,
            blanks,
            cursor,
            draft: None,
            is_marked: bookmark.is_marked,
            explained: None,
            asked: None,
            skipped: vec![],
        };
        screen.move_to(cursor);
        Ok(screen)
    }

    /// Saves these changes, and where the student is.
    fn save(&self, changes: impl IntoIterator<Item = SheetChange>, context: &mut Context) {
        let Some(name) = &self.name else {
            return context.tell("A worksheet on so many points is not kept. Ctrl-S saves it as a file.");
        };
        let cell = self.blank().query.clone();
        let bookmark = SheetChange::Bookmark(Bookmark { cell, rounds: self.sheet.rounds(), is_marked: self.is_marked });
        let changes = changes.into_iter().chain([bookmark]);
        context.save(changes.map(|change| Change::Worksheet { name: name.clone(), change }));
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
        let is_book = self.sheet.pages[blank.page].is_book;
        let (typed, sheet) = (draft.text().trim(), &mut self.sheet);
        context.wait(|_| {
            if !typed.is_empty() {
                sheet.echo(&blank.query, typed)?;
            }
            sheet.set(blank.page, &blank.query, typed)
        })?;
        let entry = tutor::Entry { query: blank.query.clone(), typed: typed.into(), is_book };
        self.draft = None;
        self.go(&blank);
        self.save([SheetChange::Start((*self.opened).clone().into()), SheetChange::Enter(entry)], context);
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
        let wanted = asked.or_else(|| self.sheet.first_slip()).or_else(|| self.sheet.first_doubt());
        self.go(&wanted.unwrap_or(self.blank().clone()));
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
                self.save([], context);
                return stepper::open_at(&self.opened, working, context);
            }
        }
        Ok(Flow::Stay)
    }

    fn back(&mut self, _context: &mut Context) -> Result<Flow> {
        Ok(if self.draft.take().is_some() { Flow::Stay } else { Flow::Close })
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        let was_idle = self.draft.is_none();
        let erases = event
            .as_key_event()
            .is_some_and(|key| Command::Remove.answers_to(&crate::terminal::tui::keys::name_of(key)));
        if !self.draft.get_or_insert_default().handle(event) && was_idle {
            self.draft.take_if(|_| !erases);
            self.commit(context)?;
        }
        Ok(Flow::Stay)
    }

    /// A changed problem is a worksheet of its own, which starts from this one's working.
    fn reply(&mut self, reply: Reply, context: &mut Context) -> Result<Flow> {
        if let Reply::Problem(problem) = reply
            && SheetName::of(&problem).is_none_or(|changed| Some(changed) != SheetName::of(&self.sheet.problem()))
        {
            *self = Self::open(&Arc::from(problem), context)?;
            self.save([SheetChange::Start((*self.opened).clone().into())], context);
        }
        Ok(Flow::Stay)
    }

    /// Its trace may have opened it again, and changed it there.
    fn resume(&mut self, context: &mut Context) -> Result<()> {
        let saved = self.name.as_ref().map(|name| context.worksheet(name)).transpose()?.flatten();
        let lines = |problem: &Problem| {
            [&problem.working, &problem.book].map(|lines| lines.iter().cloned().sorted().collect_vec())
        };
        if saved.is_some_and(|saved| lines(&saved.problem) != lines(&self.sheet.problem())) {
            *self = Self::named(self.name.clone(), &self.opened, context)?;
        }
        Ok(())
    }

    /// A value that is typed but not yet entered is kept too, if it can be read.
    fn leave(&mut self, context: &mut Context) {
        if self.draft.as_ref().is_none_or(Field::is_empty) || self.commit(context).is_err() {
            self.save([], context);
        }
    }

    fn is_typing(&self) -> bool {
        self.draft.is_some()
    }

    /// Any letter may begin a point's name.
    fn takes_letters(&self) -> bool {
        true
    }

    fn draw(&self, view: &mut View) {
        self.draw_all(view);
    }
}
