//! The worksheet: pages of blanks that follow the student's own run, and what has been typed in them.

use super::{Judgement, Line, Marking, mark_against, narrowing_blank};
use crate::data::Value;
use crate::fault::Result;
use crate::method::{Numbering, Pages};
use crate::problem::Problem;
use crate::query::{Query, Solver, split_line};
use crate::trace::{END, Grid};
use itertools::Itertools;
use std::sync::Arc;

const ROUND_LIMIT: usize = 300;

pub struct Page {
    pub title: String,
    pub round: usize,
    /// Whether it takes a book's answers rather than the student's.
    pub is_book: bool,
    pub grids: Vec<Grid>,
    /// Whether a grid is held back until the student fills in what it would give away.
    pub is_waiting: bool,
}

/// One cell, by its page, its name in words and the query that fills it.
#[derive(Clone, Debug, PartialEq)]
pub struct Blank {
    pub page: usize,
    pub label: String,
    pub query: String,
}

/// What was typed in one cell. Empty text clears it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub query: String,
    pub typed: String,
    pub is_book: bool,
}

impl Entry {
    /// Puts it among a problem's lines, in place of any for the same cell.
    pub fn write_into(&self, problem: &mut Problem) {
        let lines = if self.is_book { &mut problem.book } else { &mut problem.working };
        lines.retain(|line| {
            !split_line(line).is_ok_and(|(query, _)| is_same_query(query, &self.query))
        });
        lines.extend((!self.typed.is_empty()).then(|| format!("{} = {}", self.query, self.typed)));
    }
}

fn is_same_query(a: &str, b: &str) -> bool {
    a == b
        || a.chars().filter(|letter| *letter != ' ').eq(b.chars().filter(|letter| *letter != ' '))
}

/// Queries with the text typed for them, and their marking in the same order.
struct Column {
    entries: Vec<(String, String)>,
    marking: Marking,
}

pub struct Worksheet {
    problem: Arc<Problem>,
    /// The true run, before the student has made any tie choice.
    truth: Solver,
    own: Column,
    book: Column,
    /// How many rounds the student has opened, where that is theirs to decide.
    rounds: usize,
    pub pages: Vec<Page>,
}

fn entries_of(lines: &[String]) -> Result<Vec<(String, String)>> {
    lines
        .iter()
        .map(|line| split_line(line).map(|(query, typed)| (query.into(), typed.into())))
        .collect()
}

impl Column {
    fn new(truth: &Solver, entries: Vec<(String, String)>) -> Result<Self> {
        let line = |(query, typed): &(String, String)| Ok(Line::new(&Query::parse(query)?, typed));
        let lines = entries.iter().map(line).collect::<Result<Vec<_>>>()?;
        Ok(Self { entries, marking: mark_against(truth, &lines)? })
    }

    fn of_lines(truth: &Solver, lines: &[String]) -> Result<Self> {
        Self::new(truth, entries_of(lines)?)
    }

    fn position(&self, query: &str) -> Option<usize> {
        self.entries.iter().position(|(own, _)| is_same_query(own, query))
    }

    fn lines(&self) -> Vec<String> {
        let line = |position: &usize| {
            format!("{} = {}", self.entries[*position].0, self.entries[*position].1)
        };
        self.marking.order.iter().map(line).collect()
    }
}

impl Worksheet {
    /// Opens with the working that the problem holds.
    pub fn new(problem: Arc<Problem>) -> Result<Self> {
        let truth = Solver::of(&problem.spec)?;
        let own = Column::of_lines(&truth, &problem.working)?;
        Self::with(problem, truth, own)
    }

    /// For lines of working that have been marked already.
    pub fn marked(problem: Arc<Problem>, lines: &[String], marking: Marking) -> Result<Self> {
        Self::with(problem, marking.truth.clone(), Column { entries: entries_of(lines)?, marking })
    }

    fn with(problem: Arc<Problem>, truth: Solver, own: Column) -> Result<Self> {
        let book = Column::of_lines(&truth, &problem.book)?;
        let student = &own.marking.student;
        let round =
            |(query, _): &(String, String)| Some(student.ask(query).ok()?.address().place.round);
        let rounds =
            own.entries.iter().filter_map(round).filter(|round| *round != END).fold(1, usize::max);
        let mut worksheet =
            Self { problem, truth, own, book, rounds: rounds.min(ROUND_LIMIT), pages: vec![] };
        worksheet.lay_out()?;
        Ok(worksheet)
    }

    /// The problem with this working in it, ready to save.
    pub fn problem(&self) -> Problem {
        let mut problem = (*self.problem).clone();
        (problem.working, problem.book) = (self.own.lines(), self.book.lines());
        problem
    }

    pub fn marking(&self) -> &Marking {
        &self.own.marking
    }

    fn column(&self, page: usize) -> &Column {
        if self.pages[page].is_book { &self.book } else { &self.own }
    }

    pub fn entry(&self, page: usize, query: &str) -> Option<(&str, &Result<Judgement>)> {
        let column = self.column(page);
        let position = column.position(query)?;
        Some((&column.entries[position].1, &column.marking.lines[position]))
    }

    /// How the text would be understood, without saying whether it is right.
    pub fn echo(&self, query: &str, typed: &str) -> Result<String> {
        let Marking { student, truth, .. } = self.marking();
        let outcome = student.ask(query).or_else(|_| truth.ask(query))?;
        Ok(truth.data().show(&truth.read_for(typed, &[&outcome])?))
    }

    /// How to write a cell's value, and what the page is waiting for. It gives no value away.
    pub fn advice(&self, blank: &Blank) -> String {
        let Marking { student, truth, .. } = self.marking();
        let Ok(outcome) = student.ask(&blank.query).or_else(|_| truth.ask(&blank.query)) else {
            return String::new();
        };
        let [a, b, c] = [0, 1, 2].map(|point| truth.data().name(point % truth.data().len().max(1)));
        let is_nested = outcome
            .value
            .items()
            .is_ok_and(|items| items.iter().any(|item| matches!(item, Value::Set(_))));
        let form = match &outcome.value {
            _ if outcome.numbering() == Numbering::Result => {
                "The cluster's number, like 1. Your own numbering is fine.".into()
            }
            Value::Number(_) => "A number, like 2.5, 28/3 or sqrt(13).".into(),
            Value::Coordinates(_) => "Coordinates, like (2, 5.5).".into(),
            Value::Truth(_) => "Yes or no.".into(),
            Value::Point(_) | Value::Name(_) => "A name.".into(),
            Value::Set(halves)
                if halves.len() == 2
                    && is_nested
                    && !outcome.call().is_some_and(|read| read.function.is_tree) =>
            {
                format!("The two clusters, like {{{a}, {b}}} {{{c}}}.")
            }
            _ if is_nested => {
                format!("Clusters in braces, in any order, like {{{a}, {b}}} {{{c}}}.")
            }
            Value::List(_)
                if outcome.value.all_numbers().is_empty()
                    && outcome.numbering() != Numbering::List =>
            {
                format!("Points in order, like {a}, {b}. In braces, the order is not marked.")
            }
            value if value.all_numbers().is_empty() => format!("Points, like {a}, {b}."),
            _ => "Numbers in order, like 1, 2.5, 4.".into(),
        };
        let waiting = if self.pages[blank.page].is_waiting {
            " More cells appear once your choices so far are filled in."
        } else {
            ""
        };
        format!("{form}{waiting}")
    }

    /// Empty text clears the cell.
    pub fn set(&mut self, page: usize, query: &str, typed: &str) -> Result<()> {
        let mut entries = self.column(page).entries.clone();
        if let Some(position) = self.column(page).position(query) {
            entries.remove(position);
        }
        entries.extend(
            (!typed.trim().is_empty()).then(|| (query.to_string(), typed.trim().to_string())),
        );
        let column = Column::new(&self.truth, entries)?;
        *(if self.pages[page].is_book { &mut self.book } else { &mut self.own }) = column;
        self.lay_out()
    }

    pub fn has_open_rounds(&self) -> bool {
        self.marking().truth.trace.pages().is_ok_and(|pages| pages == Pages::Open)
    }

    pub fn rounds(&self) -> usize {
        self.rounds
    }

    /// Entries on a page that goes are kept, among the other lines.
    pub fn set_rounds(&mut self, rounds: usize) -> Result<()> {
        self.rounds = rounds.clamp(1, ROUND_LIMIT);
        self.lay_out()
    }

    fn page(&self, round: usize) -> Result<Page> {
        let Marking { student, truth, .. } = self.marking();
        let (title, grids) = student.trace.sheet(round).or_else(|_| truth.trace.sheet(round))?;
        let is_ready =
            |grid: &Grid| grid.needs.iter().all(|query| self.own.position(query).is_some());
        let (grids, held): (Vec<_>, Vec<_>) = grids.into_iter().partition(is_ready);
        Ok(Page { title, round, is_book: false, grids, is_waiting: !held.is_empty() })
    }

    fn pages_up_to(&self, open_rounds: usize) -> Result<Vec<Page>> {
        let rounds = if let Pages::Fixed(rounds) = self.marking().truth.trace.pages()? {
            rounds
        } else {
            open_rounds
        };
        let pages = (0..=rounds).chain([END]).map(|round| self.page(round));
        pages.filter_ok(|page| !page.grids.is_empty() || page.is_waiting).collect()
    }

    fn lay_out(&mut self) -> Result<()> {
        let mut pages = self.pages_up_to(self.rounds)?;
        let leftovers = |column: &Column, pages: &[Page]| {
            let placed = pages.iter().flat_map(|page| &page.grids).flat_map(Grid::queries);
            let placed = placed.filter_map(|query| column.position(query)).collect_vec();
            let others = column
                .entries
                .iter()
                .enumerate()
                .filter(|(position, _)| !placed.contains(position));
            let grid = Grid::list("Other lines", others.map(|(_, (query, _))| (query, query)));
            (!grid.rows.is_empty()).then_some(grid)
        };
        let mut book =
            Page { title: "The book's answers".into(), is_book: true, ..self.page(END)? };
        book.grids.extend(leftovers(&self.book, std::slice::from_ref(&book)));
        if let Some(others) = leftovers(&self.own, &pages) {
            pages.push(Page {
                title: "Other lines".into(),
                grids: vec![others],
                ..self.page(END)?
            });
        }
        self.pages = pages.into_iter().chain((!book.grids.is_empty()).then_some(book)).collect();
        Ok(())
    }

    /// The cells of every page, in reading order.
    pub fn blanks(&self) -> Vec<Blank> {
        blanks(&self.pages)
    }

    pub fn first_slip(&self) -> Option<Blank> {
        self.blank_of(self.marking().first_slip()?.0)
    }

    /// The first cell that needs another digit.
    pub fn first_doubt(&self) -> Option<Blank> {
        self.blank_of(self.marking().first_doubt()?.0)
    }

    fn blank_of(&self, line: usize) -> Option<Blank> {
        self.blanks().into_iter().find(|blank| self.own.position(&blank.query) == Some(line))
    }

    /// The cells of a worksheet that is open as far as this run goes.
    pub fn every_blank(run: &Solver) -> Result<Vec<Blank>> {
        let rounds =
            if let Pages::Fixed(rounds) = run.trace.pages()? { rounds } else { last_round(run)? };
        let page = |round: usize| {
            let (title, grids) = run.trace.sheet(round)?;
            Ok(Page { title, round, is_book: false, grids, is_waiting: false })
        };
        Ok(blanks(&(0..=rounds).chain([END]).map(page).collect::<Result<Vec<_>>>()?))
    }

    /// The empty cell to ask for next. Opens its page if the student has not.
    pub fn narrow(&mut self, skipped: &[String]) -> Result<Option<Blank>> {
        let pages = self.pages_up_to(last_round(&self.marking().truth)?)?;
        let mut empty = blanks(&pages);
        // A student who lacks one cell of a kind lacks the rest, and nothing is worked out from a final answer.
        let kind = |query: &str| query.split('(').next().map(String::from);
        let is_skipped =
            |blank: &Blank| skipped.iter().any(|query| kind(query) == kind(&blank.query));
        let is_final = self.first_slip().is_some_and(|slip| self.pages[slip.page].round == END);
        empty.retain(|blank| {
            self.own.position(&blank.query).is_none()
                && !is_skipped(blank)
                && (is_final || pages[blank.page].round != END)
        });
        let queries =
            empty.iter().map(|blank| Query::parse(&blank.query)).collect::<Result<Vec<_>>>()?;
        let Some(asked) =
            narrowing_blank(self.marking(), &queries).map(|position| &empty[position])
        else {
            return Ok(None);
        };
        if pages[asked.page].round != END {
            self.set_rounds(self.rounds.max(pages[asked.page].round))?;
        }
        Ok(self.blanks().into_iter().find(|blank| blank.query == asked.query))
    }
}

fn last_round(run: &Solver) -> Result<usize> {
    let timeline = run.trace.story()?.timeline;
    let last = (0..timeline.steps())
        .rev()
        .map(|step| timeline.place(step).round)
        .find(|round| *round != END);
    Ok(last.unwrap_or(0).min(ROUND_LIMIT))
}

fn blanks(pages: &[Page]) -> Vec<Blank> {
    let mut blanks = vec![];
    for (index, page) in pages.iter().enumerate() {
        for (grid, (heading, cells)) in
            page.grids.iter().flat_map(|grid| grid.rows.iter().map(move |row| (grid, row)))
        {
            for (column, query) in cells
                .iter()
                .enumerate()
                .filter_map(|(column, query)| Some((column, query.as_ref()?)))
            {
                let label =
                    [&page.title, heading].into_iter().chain(grid.header.get(column)).join(" · ");
                blanks.push(Blank { page: index, label, query: query.clone() });
            }
        }
    }
    blanks
}
