//! The searchable list of units and problems.

use crate::app::catalog::{Catalog, CatalogAction, Listing};
use crate::fault::Result;
use crate::terminal::paint::{Role, markdown};
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Screen, offers};
use crate::terminal::tui::widgets::{Cursor, Field, Page, Scroll, Stage, View};
use crate::words::counted;
use crossterm::event::Event;
use itertools::Itertools;
use ratatui::layout::Margin;

pub struct CatalogScreen {
    catalog: Catalog,
    search: Field,
    is_searching: bool,
}

impl CatalogScreen {
    pub fn new(catalog: Catalog) -> Self {
        Self { catalog, search: Field::default(), is_searching: false }
    }

    fn row(&self, index: usize) -> (String, String, Role) {
        let listing = &self.catalog.listings[index];
        let items = listing.items();
        let note = match self.catalog.count_right(&items) {
            _ if items.is_empty() => String::new(),
            right if right == items.len() => format!("✓ {right}/{right}"),
            right => format!("{right}/{}", items.len()),
        };
        match listing.problem {
            None => (listing.title().into(), note, Role::Accent),
            Some(_) if listing.is_beyond_the_syllabus() => {
                (format!("  {} *", listing.title()), note, Role::Text)
            }
            Some(_) => (format!("  {}", listing.title()), note, Role::Text),
        }
    }

    fn draw_preview(&self, view: &mut View, listing: &Listing) {
        view.area =
            view.pane(view.area, listing.problem.as_ref().map_or("Lesson", |problem| &problem.id));
        let mut page = Page::new(view);
        match &listing.problem {
            None => page.rows(markdown(&listing.set.lesson, page.width.into(), view.theme)),
            Some(problem) => {
                page.text(&problem.title, Role::Strong);
                page.text(&problem.text, Role::Text);
                page.text(&self.catalog.preview.sentence, Role::Aside);
                let kinds = problem
                    .questions
                    .iter()
                    .map(|question| question.kind.name().to_uppercase())
                    .unique()
                    .join(", ");
                page.text(
                    &format!("{} ({kinds})", counted(problem.questions.len(), "question"))
                        .replace("0 questions ()", ""),
                    Role::Text,
                );
                page.text(&problem.source, Role::Faint);
                let spare = view.area.height.saturating_sub(page.height() as u16);
                if spare >= 5 {
                    page.drawing(
                        Stage::data_height(&self.catalog.preview, page.width, spare).min(spare),
                        |view| Stage::default().data(view, &self.catalog.preview),
                    );
                }
            }
        }
        page.draw(view, &Scroll::default(), "(Enter)");
    }
}

impl Screen for CatalogScreen {
    fn offers(&self) -> Vec<Offer> {
        use Command::{Accept, Lesson, Present, Quiz, Search, Worksheet};
        let listing = self.catalog.listing();
        let has_data = self.catalog.problem().is_some_and(|problem| !problem.spec.data.is_empty());
        let word = match self.catalog.problem() {
            _ if self.is_searching => "done",
            Some(_) if has_data => "step",
            Some(_) => "quiz",
            None => "lesson",
        };
        let own = offers![
            Accept.called(word),
            Quiz; if listing.is_some_and(|listing| !listing.items().is_empty()),
            Search,
            Lesson; if listing.is_some(),
            Worksheet; if has_data,
            Present; if listing.is_some(),
        ];
        [own, Cursor::offers()].concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        if command == Command::Search || (command == Command::Accept && self.is_searching) {
            self.is_searching = command == Command::Search;
            return Ok(Flow::Stay);
        }
        let action = match command {
            Command::Accept => CatalogAction::Open,
            Command::Lesson => CatalogAction::OpenLesson,
            Command::Quiz => CatalogAction::OpenQuiz,
            Command::Worksheet => CatalogAction::OpenWorksheet,
            Command::Present => CatalogAction::Present,
            _ => CatalogAction::Select(
                Cursor(self.catalog.selected).moved(command, self.catalog.listings.len()),
            ),
        };
        context.update(&mut self.catalog, action)
    }

    fn back(&mut self, context: &mut Context) -> Result<Flow> {
        if !std::mem::take(&mut self.is_searching) && self.search.is_empty() {
            return Ok(Flow::Close);
        }
        self.search = Field::default();
        context.update(&mut self.catalog, CatalogAction::Search(String::new()))
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        let edited = self.is_searching.then(|| self.search.edited(event)).flatten();
        edited.map_or(Ok(Flow::Stay), |text| {
            context.update(&mut self.catalog, CatalogAction::Search(text))
        })
    }

    fn resume(&mut self, context: &mut Context) -> Result<()> {
        context.update(&mut self.catalog, CatalogAction::CatchUp).map(drop)
    }

    fn is_typing(&self) -> bool {
        self.is_searching
    }

    fn draw(&self, view: &mut View) {
        view.title(
            "Step through",
            &counted(
                self.catalog.listings.iter().filter(|listing| listing.problem.is_some()).count(),
                "problem",
            ),
        );
        if self.is_searching || !self.search.is_empty() {
            let row = view.take_top(1).inner(Margin::new(1, 0));
            self.search.draw(view, row, "Search: ");
            view.cursor = view.cursor.filter(|_| self.is_searching);
        }
        if let Some(row) = self.catalog.listing().filter(|_| view.area.width >= 76) {
            let area =
                view.take_right(view.area.width.saturating_sub(50).max(view.area.width * 9 / 20));
            view.within(area, |view| self.draw_preview(view, row));
        }
        let title = if self.catalog.listings.is_empty() {
            "Nothing matches"
        } else {
            "Answered right; * beyond the syllabus"
        };
        Cursor(self.catalog.selected).draw(
            view,
            view.area,
            title,
            self.catalog.listings.len(),
            |index| self.row(index),
        );
    }
}
