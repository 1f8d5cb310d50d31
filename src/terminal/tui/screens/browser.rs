//! The searchable list of units and problems.

use super::present::Presenter;
use super::quiz::Quiz;
use super::reader::Reader;
use super::stepper;
use super::worksheet::Sheet;
use crate::fault::Result;
use crate::method::Trace;
use crate::problem::{Problem, ProblemSet};
use crate::terminal::paint::{Role, markdown};
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Screen, offers};
use crate::terminal::tui::widgets::{Cursor, Field, Page, Scroll, Stage, View};
use crate::trace::Scene;
use crate::tutor::{History, Item};
use crate::words::{counted, folded};
use crossterm::event::Event;
use itertools::Itertools;
use ratatui::layout::Margin;
use std::sync::Arc;

/// Larger problems are not run just for a preview.
const PREVIEW_LIMIT: usize = 30;

/// A unit's heading, or one of its problems.
type Row = (Arc<ProblemSet>, Option<Arc<Problem>>);

pub struct Browser {
    rows: Vec<Row>,
    cursor: Cursor,
    search: Field,
    is_searching: bool,
    history: History,
    preview: Scene,
}

fn items((set, problem): &Row) -> Vec<Item> {
    problem.as_ref().map_or_else(|| Item::all(set).collect(), |problem| Item::of(&set.id, problem).collect())
}

impl Browser {
    pub fn new(context: &mut Context) -> Result<Self> {
        let (cursor, search, history, preview) = Default::default();
        let mut browser = Self { rows: vec![], cursor, search, is_searching: false, history, preview };
        browser.filter(context);
        browser.resume(context)?;
        Ok(browser)
    }

    fn filter(&mut self, context: &Context) {
        let words = self.search.text().split_whitespace().map(folded).collect_vec();
        let is_found = |set: &ProblemSet, problem: &Problem| {
            let Problem { id, title, text, source, spec, questions, .. } = problem;
            let texts = [&set.title, id, title, text, source]
                .into_iter()
                .chain(questions.iter().map(|question| &question.text));
            let all = || {
                folded(&format!("{} {} {}", texts.clone().join(" "), spec.method.title, spec.phrases(&[]).join(" ")))
            };
            words.is_empty() || {
                let all = all();
                words.iter().all(|word| all.contains(word))
            }
        };
        let rows = |set: &Arc<ProblemSet>| {
            let found = set.problems.iter().filter(|problem| is_found(set, problem)).cloned().map(Some).collect_vec();
            let heading = (words.is_empty() || !found.is_empty()).then_some(None);
            heading.into_iter().chain(found).map(|problem| (set.clone(), problem)).collect_vec()
        };
        self.rows = context.sets.iter().flat_map(rows).collect();
        self.cursor = Cursor(self.rows.iter().position(|(_, problem)| problem.is_some()).unwrap_or(0));
        self.look();
    }

    fn problem(&self) -> Option<&Arc<Problem>> {
        self.rows.get(self.cursor.0)?.1.as_ref()
    }

    fn look(&mut self) {
        let small = self.problem().filter(|problem| problem.spec.data.len() <= PREVIEW_LIMIT);
        self.preview = small.and_then(|problem| Trace::of(&problem.spec).ok()?.statement(&[]).ok()).unwrap_or_default();
    }

    fn row(&self, index: usize) -> (String, String, Role) {
        let items = items(&self.rows[index]);
        let right = items
            .iter()
            .filter(|item| self.history.latest.get(&item.ids()).is_some_and(|(_, is_right)| *is_right))
            .count();
        let note = if items.is_empty() {
            String::new()
        } else {
            format!("{}{right}/{}", if right == items.len() { "✓ " } else { "" }, items.len())
        };
        match &self.rows[index] {
            (set, None) => (set.title.clone(), note, Role::Accent),
            (_, Some(problem)) => {
                let is_beyond = !items.is_empty() && items.iter().all(|item| item.question().is_beyond_syllabus);
                (format!("  {}{}", problem.title, if is_beyond { " *" } else { "" }), note, Role::Text)
            }
        }
    }

    fn draw_preview(&self, view: &mut View, row: &Row) {
        view.area = view.pane(view.area, row.1.as_ref().map_or("Lesson", |problem| &problem.id));
        let mut page = Page::new(view);
        match row {
            (set, None) => page.rows(markdown(&set.lesson, page.width.into(), view.theme)),
            (_, Some(problem)) => {
                page.text(&problem.title, Role::Strong);
                page.text(&problem.text, Role::Text);
                page.text(&self.preview.sentence, Role::Aside);
                let kinds =
                    problem.questions.iter().map(|question| question.kind.name().to_uppercase()).unique().join(", ");
                page.text(
                    &format!("{} ({kinds})", counted(problem.questions.len(), "question"))
                        .replace("0 questions ()", ""),
                    Role::Text,
                );
                page.text(&problem.source, Role::Faint);
                let spare = view.area.height.saturating_sub(page.height() as u16);
                if spare >= 5 {
                    page.drawing(Stage::data_height(&self.preview, page.width, spare).min(spare), |view| {
                        Stage::default().data(view, &self.preview)
                    });
                }
            }
        }
        page.draw(view, &Scroll::default(), "(Enter)");
    }
}

impl Screen for Browser {
    fn offers(&self) -> Vec<Offer> {
        use Command::{Accept, Lesson, Present, Quiz, Search, Worksheet};
        let (row, has_data) =
            (self.rows.get(self.cursor.0), self.problem().is_some_and(|problem| !problem.spec.data.is_empty()));
        let word = if has_data {
            "step"
        } else if self.problem().is_some() {
            "quiz"
        } else {
            "lesson"
        };
        let own = offers![
            Accept.called(if self.is_searching { "done" } else { word }),
            Quiz; if row.is_some_and(|row| !items(row).is_empty()),
            Search,
            Lesson; if row.is_some(),
            Worksheet; if has_data,
            Present; if row.is_some(),
        ];
        [own, Cursor::offers()].concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        if command == Command::Search || (command == Command::Accept && self.is_searching) {
            self.is_searching = command == Command::Search;
            return Ok(Flow::Stay);
        }
        let Some(row @ (set, problem)) = self.rows.get(self.cursor.0) else { return Ok(Flow::Stay) };
        match (command, problem) {
            (Command::Lesson, _) | (Command::Accept, None) => Flow::open(Reader::lesson(set)),
            (Command::Accept, Some(problem)) => stepper::open(&set.id, problem, context),
            (Command::Quiz, _) => Flow::open(Quiz::of(
                problem.as_ref().map_or(&set.title, |problem| &problem.title),
                items(row),
                context,
            )?),
            (Command::Worksheet, Some(problem)) => Flow::open(Sheet::open(problem, context)?),
            (Command::Present, _) => {
                let mut presenter = Presenter::new((**set).clone(), context)?;
                problem.iter().try_for_each(|problem| presenter.go_to_problem(&problem.id, context))?;
                Flow::open(presenter)
            }
            _ => {
                self.cursor.act(command, self.rows.len());
                self.look();
                Ok(Flow::Stay)
            }
        }
    }

    fn back(&mut self, context: &mut Context) -> Result<Flow> {
        if !std::mem::take(&mut self.is_searching) && self.search.is_empty() {
            return Ok(Flow::Close);
        }
        self.search = Field::default();
        self.filter(context);
        Ok(Flow::Stay)
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        if self.is_searching && self.search.handle(event) {
            self.filter(context);
        }
        Ok(Flow::Stay)
    }

    fn resume(&mut self, context: &mut Context) -> Result<()> {
        self.history = context.store.history(context.seconds())?;
        Ok(())
    }

    fn is_typing(&self) -> bool {
        self.is_searching
    }

    fn draw(&self, view: &mut View) {
        view.title(
            "Step through",
            &counted(self.rows.iter().filter(|(_, problem)| problem.is_some()).count(), "problem"),
        );
        if self.is_searching || !self.search.is_empty() {
            let row = view.take_top(1).inner(Margin::new(1, 0));
            self.search.draw(view, row, "Search: ");
            view.cursor = view.cursor.filter(|_| self.is_searching);
        }
        if let Some(row) = self.rows.get(self.cursor.0).filter(|_| view.area.width >= 76) {
            let area = view.take_right(view.area.width.saturating_sub(50).max(view.area.width * 9 / 20));
            view.within(area, |view| self.draw_preview(view, row));
        }
        let title = if self.rows.is_empty() { "Nothing matches" } else { "Answered right; * beyond the syllabus" };
        self.cursor.draw(view, view.area, title, self.rows.len(), |index| self.row(index));
    }
}
