//! Checking one's own working: filling in a worksheet's cells, and having them marked.

mod verdicts;

pub use verdicts::{CellVerdict, Sign};

use super::{Activity, Advice, Destination, Direction, Navigation, Turn};
use crate::fault::{Result, refuse};
use crate::problem::Problem;
use crate::progress::{Bookmark, Change, SavedSheet, SheetChange, SheetName};
use crate::trace::Scene;
use crate::tutor::{Blank, Entry, Worksheet};
use itertools::Itertools;
use std::sync::Arc;

pub struct Checking {
    /// The problem as it was opened.
    opened: Arc<Problem>,
    /// The name under which its working is kept, unless it is too large.
    name: Option<SheetName>,
    pub sheet: Worksheet,
    pub statement: Scene,
    pub blanks: Vec<Blank>,
    /// A position in `blanks`.
    cursor: usize,
    /// The text being typed into the cell in hand.
    pub draft: Option<String>,
    pub is_marked: bool,
    /// That of the cell in hand.
    pub verdict: Option<CellVerdict>,
    /// The query of the cell asked for to narrow down a slip.
    asked: Option<String>,
    /// Those that were asked for, and that the student had no value for.
    skipped: Vec<String>,
}

/// All but `Type` and `Back` first enter the draft, and fail if it cannot be read.
pub enum CheckingAction {
    Type(String),
    Enter,
    /// Goes to the next cell, or marks again if this one was asked for.
    Next,
    Move(Direction),
    MoveByRow(Direction),
    MoveByPage(Direction),
    /// Makes the cell's value the draft.
    Amend,
    Mark,
    HaveNoValue,
    AddRound,
    DropRound,
    OpenSteps,
    /// A changed problem is a worksheet of its own, which starts from this one's working.
    ChangeProblem(Box<Problem>),
    /// Takes in what was entered in the same worksheet elsewhere.
    CatchUp,
    /// Keeps the draft if it can be read, and the place, before the front end closes.
    SaveThePlace,
    Back,
}

impl Checking {
    /// As it was last left, or else with the working that the problem holds.
    pub fn open(problem: &Arc<Problem>, turn: &Turn) -> Result<Self> {
        Self::named(SheetName::of(problem), problem, turn)
    }

    pub fn go_on_with(saved: &SavedSheet, turn: &Turn) -> Result<Self> {
        Self::named(Some(saved.name.clone()), &Arc::new(saved.origin()?), turn)
    }

    fn named(name: Option<SheetName>, problem: &Arc<Problem>, turn: &Turn) -> Result<Self> {
        let mut filled = (**problem).clone();
        let mut bookmark = Bookmark::default();
        if let Some(saved) = kept(name.as_ref(), turn)? {
            filled.working = saved.problem.working;
            filled.book = saved.problem.book;
            bookmark = saved.bookmark;
        }
        let statement = problem.solver()?.trace.statement(&[])?;
        let mut sheet = Worksheet::new(Arc::new(filled))?;
        sheet.set_rounds(sheet.rounds().max(bookmark.rounds))?;
        let blanks = sheet.blanks();
        if blanks.is_empty() {
            refuse!("this problem has nothing to fill in"; "give it a method, or more points");
        }
        let cursor = blanks.iter().position(|blank| blank.query == bookmark.cell).unwrap_or(0);
        let mut checking = Self {
            opened: problem.clone(),
            name,
            sheet,
            statement,
            blanks,
            cursor,
            draft: None,
            is_marked: bookmark.is_marked,
            verdict: None,
            asked: None,
            skipped: vec![],
        };
        checking.move_to(cursor);
        Ok(checking)
    }

    pub fn is_kept(&self) -> bool {
        self.name.is_some()
    }

    /// The cell in hand.
    pub fn blank(&self) -> &Blank {
        &self.blanks[self.cursor]
    }

    /// What the cell in hand holds.
    pub fn entered_text(&self) -> &str {
        self.sheet.entry(self.blank().page, &self.blank().query).map_or("", |(typed, _)| typed)
    }

    /// Whether the cell in hand is the one asked for to narrow down a slip.
    pub fn is_asked(&self) -> bool {
        self.asked.as_ref() == Some(&self.blank().query)
    }

    /// Saves these changes, and where the student is.
    fn save(&self, changes: impl IntoIterator<Item = SheetChange>, turn: &mut Turn) {
        let Some(name) = &self.name else { return turn.advise(Advice::WorksheetIsNotKept) };
        let bookmark = Bookmark {
            cell: self.blank().query.clone(),
            rounds: self.sheet.rounds(),
            is_marked: self.is_marked,
        };
        for change in changes.into_iter().chain([SheetChange::Bookmark(bookmark)]) {
            turn.save(Change::Worksheet { name: name.clone(), change });
        }
    }

    fn start(&self) -> SheetChange {
        SheetChange::Start(Box::new((*self.opened).clone()))
    }

    /// Moves to a cell, on the pages as they are now.
    fn go(&mut self, wanted: &Blank) {
        self.blanks = self.sheet.blanks();
        let same = self.blanks.iter().positions(|blank| blank.query == wanted.query);
        let nearest = same.min_by_key(|position| self.blanks[*position].page.abs_diff(wanted.page));
        self.move_to(nearest.unwrap_or(self.cursor));
    }

    fn move_to(&mut self, cursor: usize) {
        self.cursor = cursor.min(self.blanks.len() - 1);
        self.verdict = self.is_marked.then(|| CellVerdict::of(&self.sheet, self.blank())).flatten();
    }

    /// Text that cannot be read stays the draft.
    fn enter_the_draft(&mut self, turn: &mut Turn) -> Result<()> {
        let Some(typed) = self.draft.as_ref().map(|draft| draft.trim().to_string()) else {
            return Ok(());
        };
        let blank = self.blank().clone();
        let is_book = self.sheet.pages[blank.page].is_book;
        turn.long_job(|_| {
            if !typed.is_empty() {
                self.sheet.echo(&blank.query, &typed)?;
            }
            self.sheet.set(blank.page, &blank.query, &typed)
        })?;
        self.draft = None;
        self.go(&blank);
        self.save(
            [self.start(), SheetChange::Enter(Entry { query: blank.query, typed, is_book })],
            turn,
        );
        Ok(())
    }

    /// Goes to the cell that best narrows the slip down, or else to the slip.
    fn mark(&mut self, turn: &mut Turn) -> Result<()> {
        if self.blanks.iter().all(|blank| self.sheet.entry(blank.page, &blank.query).is_none()) {
            refuse!("fill in a cell first; the final answer alone is enough");
        }
        self.is_marked = true;
        let asked = turn.long_job(|_| self.sheet.narrow(&self.skipped))?;
        self.asked = asked.as_ref().map(|blank| blank.query.clone());
        let wanted = asked.or_else(|| self.sheet.first_slip()).or_else(|| self.sheet.first_doubt());
        self.go(&wanted.unwrap_or(self.blank().clone()));
        Ok(())
    }

    fn beside(&self, direction: Direction) -> usize {
        direction.stepped(self.cursor).unwrap_or(0)
    }

    /// The nearest cell in the next row of this page, if it has one.
    fn in_the_next_row(&self, direction: Direction) -> Option<usize> {
        let here = self.blank();
        let rows = self.sheet.pages[here.page].grids.iter().flat_map(|grid| &grid.rows);
        let rows = rows
            .map(|(_, cells)| cells)
            .filter(|cells| cells.iter().any(Option::is_some))
            .collect_vec();
        let column_in = |cells: &Vec<Option<String>>| {
            cells.iter().position(|query| query.as_ref() == Some(&here.query))
        };
        let (row, column) =
            rows.iter().enumerate().find_map(|(row, cells)| Some((row, column_in(cells)?)))?;
        let cells = rows.get(direction.stepped(row)?)?.iter().enumerate();
        let queries = cells.filter_map(|(own, query)| Some((own, query.as_ref()?)));
        let (_, query) = queries.min_by_key(|(own, _)| own.abs_diff(column))?;
        self.blanks.iter().position(|blank| blank.page == here.page && blank.query == *query)
    }

    fn page_start(&self, page: usize) -> usize {
        self.blanks.iter().position(|blank| blank.page >= page).unwrap_or(self.cursor)
    }

    fn turn_the_page(&mut self, direction: Direction) {
        let page = match direction {
            Direction::Forward => self.blank().page + 1,
            Direction::Backward => {
                self.blanks[self.page_start(self.blank().page).saturating_sub(1)].page
            }
        };
        self.move_to(self.page_start(page));
    }

    fn set_rounds(&mut self, rounds: usize) -> Result<()> {
        let blank = self.blank().clone();
        self.sheet.set_rounds(rounds)?;
        self.go(&blank);
        let last = self.sheet.pages.iter().position(|page| page.round == self.sheet.rounds());
        self.move_to(self.page_start(last.unwrap_or(blank.page)));
        Ok(())
    }

    fn open_steps(&self, turn: &mut Turn) -> Result<()> {
        let truth = &self.sheet.marking().truth;
        let deciding = truth.ask(&self.blank().query).and_then(|outcome| outcome.working());
        let working = deciding.or_else(|_| truth.trace.story().map(|story| (story, 0)))?;
        self.save([], turn);
        turn.open(Destination::deciding(&self.opened, working));
        Ok(())
    }

    fn change_problem(&mut self, problem: Problem, turn: &mut Turn) -> Result<()> {
        let name = SheetName::of(&problem);
        if name.is_none() || name != SheetName::of(&self.sheet.problem()) {
            *self = Self::named(name, &Arc::new(problem), turn)?;
            self.save([self.start()], turn);
        }
        Ok(())
    }

    fn catch_up(&mut self, turn: &Turn) -> Result<()> {
        let lines = |problem: &Problem| {
            [&problem.working, &problem.book]
                .map(|lines| lines.iter().cloned().sorted().collect_vec())
        };
        if kept(self.name.as_ref(), turn)?
            .is_some_and(|saved| lines(&saved.problem) != lines(&self.sheet.problem()))
        {
            *self = Self::named(self.name.clone(), &self.opened, turn)?;
        }
        Ok(())
    }
}

fn kept(name: Option<&SheetName>, turn: &Turn) -> Result<Option<SavedSheet>> {
    name.map_or(Ok(None), |name| turn.records.worksheet(name))
}

impl Activity for Checking {
    type Action = CheckingAction;

    fn update(&mut self, action: CheckingAction, turn: &mut Turn) -> Result<()> {
        use CheckingAction::*;
        let answers_what_was_asked = self.draft.is_some() && self.is_asked();
        if !matches!(action, Type(_) | Back | SaveThePlace | CatchUp) {
            self.enter_the_draft(turn)?;
        }
        match action {
            Type(text) => self.draft = Some(text),
            Enter => {}
            Next if answers_what_was_asked => self.mark(turn)?,
            Next => self.move_to(self.beside(Direction::Forward)),
            Move(direction) => self.move_to(self.beside(direction)),
            MoveByRow(direction) => {
                self.move_to(self.in_the_next_row(direction).unwrap_or(self.beside(direction)))
            }
            MoveByPage(direction) => self.turn_the_page(direction),
            Amend => self.draft = Some(self.entered_text().into()),
            Mark => self.mark(turn)?,
            HaveNoValue => {
                self.skipped.push(self.blank().query.clone());
                self.mark(turn)?;
            }
            AddRound => self.set_rounds(self.sheet.rounds() + 1)?,
            DropRound => self.set_rounds(self.sheet.rounds().saturating_sub(1))?,
            OpenSteps => self.open_steps(turn)?,
            ChangeProblem(problem) => self.change_problem(*problem, turn)?,
            CatchUp => self.catch_up(turn)?,
            SaveThePlace => {
                if self.draft.as_ref().is_none_or(String::is_empty)
                    || self.enter_the_draft(turn).is_err()
                {
                    self.save([], turn);
                }
            }
            Back if self.draft.is_some() => self.draft = None,
            Back => {
                self.save([], turn);
                turn.navigate(Navigation::Close);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::CheckingAction::*;
    use super::*;
    use crate::app::testing::{FrontEnd, LINE, problem};

    #[test]
    fn it_reopens_as_it_was_left() {
        let mut front = FrontEnd::new();
        let mut checking = front.start(|turn| Checking::open(&problem(LINE), turn));
        front.act(&mut checking, [Type("1".into()), Next, Type("8".into()), SaveThePlace]);
        let reopened = front.start(|turn| Checking::open(&problem(LINE), turn));
        assert_eq!((reopened.entered_text(), reopened.sheet.problem().working.len()), ("8", 2));
    }

    #[test]
    fn text_that_cannot_be_read_stays_the_draft() {
        let mut front = FrontEnd::new();
        let mut checking = front.start(|turn| Checking::open(&problem(LINE), turn));
        front.act(&mut checking, [Type("3 +".into())]);
        assert!(front.take_turn(|turn| checking.update(Next, turn)).is_err());
        assert_eq!((checking.draft.as_deref(), checking.cursor), (Some("3 +"), 0));
    }

    #[test]
    fn a_wrong_result_is_narrowed_down_to_its_slip() {
        let mut front = FrontEnd::new();
        let worked = problem(&format!("{LINE}; working = ['sse(after=1) = 77']"));
        let mut checking = front.start(|turn| Checking::open(&worked, turn));
        front.act(&mut checking, [Mark]);
        assert!(checking.is_asked());
        while checking.is_asked() {
            let truth = &checking.sheet.marking().truth;
            let right = truth.data().text(&truth.ask(&checking.blank().query).unwrap().value);
            front.act(&mut checking, [Type(right), Next]);
        }
        assert_eq!(checking.entered_text(), "77");
        assert!(checking.verdict.unwrap().is_first_slip);
    }
}
