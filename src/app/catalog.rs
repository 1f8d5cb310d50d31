//! The searchable list of units and problems.

use super::{Activity, Destination, PresentationStart, Turn};
use crate::fault::Result;
use crate::method::Trace;
use crate::problem::{Problem, ProblemSet};
use crate::trace::Scene;
use crate::tutor::{History, Item};
use crate::words::folded;
use itertools::Itertools;
use std::sync::Arc;

/// Larger problems are not run just for a preview.
const PREVIEW_LIMIT: usize = 30;

#[derive(Default)]
pub struct Catalog {
    pub listings: Vec<Listing>,
    pub selected: usize,
    pub search: String,
    pub preview: Scene,
    history: History,
}

/// A unit's heading, or one of its problems.
pub struct Listing {
    pub set: Arc<ProblemSet>,
    pub problem: Option<Arc<Problem>>,
}

pub enum CatalogAction {
    Search(String),
    Select(usize),
    /// Reads again which questions have been answered rightly.
    CatchUp,
    Open,
    OpenLesson,
    OpenQuiz,
    OpenWorksheet,
    Present,
}

impl Listing {
    pub fn title(&self) -> &str {
        self.problem.as_ref().map_or(&self.set.title, |problem| &problem.title)
    }

    pub fn items(&self) -> Vec<Item> {
        match &self.problem {
            Some(problem) => Item::of(&self.set.id, problem).collect(),
            None => Item::all(&self.set).collect(),
        }
    }

    pub fn is_beyond_the_syllabus(&self) -> bool {
        let items = self.items();
        !items.is_empty() && items.iter().all(|item| item.question().is_beyond_syllabus)
    }

    fn destination(&self, action: CatalogAction) -> Destination {
        match (action, &self.problem) {
            (CatalogAction::Open, Some(problem)) => Destination::of_problem(&self.set.id, problem),
            (CatalogAction::OpenWorksheet, Some(problem)) => {
                Destination::Worksheet(problem.clone())
            }
            (CatalogAction::OpenQuiz, _) => {
                Destination::Quiz { title: self.title().into(), items: self.items() }
            }
            (CatalogAction::Present, problem) => {
                let start =
                    problem.as_ref().map(|problem| PresentationStart::Problem(problem.id.clone()));
                Destination::Presentation {
                    set: (*self.set).clone(),
                    start: start.unwrap_or(PresentationStart::Beginning),
                }
            }
            _ => Destination::Lesson(self.set.clone()),
        }
    }
}

fn mentions(set: &ProblemSet, problem: &Problem, words: &[String]) -> bool {
    let Problem { id, title, text, source, spec, questions, .. } = problem;
    let mut texts = [&set.title, id, title, text, source]
        .into_iter()
        .chain(questions.iter().map(|question| &question.text));
    let all = folded(&format!(
        "{} {} {}",
        texts.join(" "),
        spec.method.title,
        spec.phrases(&[]).join(" ")
    ));
    words.iter().all(|word| all.contains(word))
}

impl Catalog {
    pub fn new(turn: &mut Turn) -> Result<Self> {
        let mut catalog = Self::default();
        catalog.search(String::new(), turn);
        catalog.update(CatalogAction::CatchUp, turn)?;
        Ok(catalog)
    }

    pub fn listing(&self) -> Option<&Listing> {
        self.listings.get(self.selected)
    }

    pub fn problem(&self) -> Option<&Arc<Problem>> {
        self.listing()?.problem.as_ref()
    }

    /// How many of these were answered rightly the last time.
    pub fn count_right(&self, items: &[Item]) -> usize {
        let latest = items.iter().filter_map(|item| self.history.latest.get(&item.ids()));
        latest.filter(|(_, is_right)| *is_right).count()
    }

    fn search(&mut self, text: String, turn: &Turn) {
        let words = text.split_whitespace().map(folded).collect_vec();
        self.search = text;
        self.listings.clear();
        for set in turn.sets {
            let found = set
                .problems
                .iter()
                .filter(|problem| words.is_empty() || mentions(set, problem, &words));
            let found = found.cloned().map(Some).collect_vec();
            let heading = (words.is_empty() || !found.is_empty()).then_some(None);
            self.listings.extend(
                heading
                    .into_iter()
                    .chain(found)
                    .map(|problem| Listing { set: set.clone(), problem }),
            );
        }
        self.select(
            self.listings.iter().position(|listing| listing.problem.is_some()).unwrap_or(0),
        );
    }

    fn select(&mut self, position: usize) {
        self.selected = position.min(self.listings.len().saturating_sub(1));
        let small = self.problem().filter(|problem| problem.spec.data.len() <= PREVIEW_LIMIT);
        self.preview = small
            .and_then(|problem| Trace::of(&problem.spec).ok()?.statement(&[]).ok())
            .unwrap_or_default();
    }
}

impl Activity for Catalog {
    type Action = CatalogAction;

    fn update(&mut self, action: CatalogAction, turn: &mut Turn) -> Result<()> {
        match action {
            CatalogAction::Search(text) => self.search(text, turn),
            CatalogAction::Select(position) => self.select(position),
            CatalogAction::CatchUp => self.history = turn.records.history(turn.seconds())?,
            opening => {
                if let Some(listing) = self.listing() {
                    turn.open(listing.destination(opening));
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::CatalogAction::{Open, Search};
    use super::*;
    use crate::app::Navigation;
    use crate::app::testing::FrontEnd;

    #[test]
    fn a_search_keeps_the_problems_with_every_word_under_their_units() {
        let mut front = FrontEnd::new();
        let mut catalog = front.start(Catalog::new);
        front.act(&mut catalog, [Search("no such words".into()), Search("zzzz".into()), Open]);
        assert!(catalog.listings.is_empty() && front.navigation.is_none());
        front.act(&mut catalog, [Search("KAMBER eight".into()), Open]);
        assert!(catalog.listings[0].problem.is_none());
        let Some(Navigation::Open(Destination::Steps { problem, .. })) = front.navigation else {
            panic!()
        };
        assert_eq!(problem.id, "han-kamber");
    }
}
