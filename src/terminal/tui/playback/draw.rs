//! Drawing a step: in full for the stepper, or one thing at a time for a projector.

use crate::app::playback::{Held, Playback};
use crate::terminal::paint::{self, Role};
use crate::terminal::tui::widgets::{Outline, Page, Scroll, Stage, View, Zoom, table_size};
use crate::trace::{Figure, Scene};
use ratatui::layout::Rect;

pub(super) struct Drawn<'p> {
    pub playback: &'p Playback,
    pub stage: &'p Stage,
}

impl Drawn<'_> {
    /// `instead` is drawn in place of the step, with its own page of words.
    pub fn draw(&self, view: &mut View, is_large: bool, instead: Option<(&Scene, Page)>) {
        self.stage.hits.borrow_mut().clear();
        let held = self.playback.held();
        if let Some(Held { description: text, .. }) = &held {
            let row = view.take_top(1);
            view.rows(
                row,
                &[view
                    .span(paint::clip(&format!(" What if: {text}"), row.width.into()), Role::Notice)
                    .into()],
            );
        }
        let scenes = held.as_ref().map_or(&self.playback.scenes[..], |held| &held.scenes);
        if !self.playback.is_comparing() {
            let is_plain = instead.is_none() && !is_large && self.playback.cut.is_none();
            let (scene, mut words) = instead
                .unwrap_or_else(|| (&scenes[0], self.words_with_notes(view, &scenes[0], is_large)));
            let floor = if is_large { 3 } else { (view.area.height / 5).clamp(4, 8) };
            let wanted = words.height().max(self.tallest_words(view, scene, is_large));
            let rows = self.rows_for(view, scene, wanted, floor);
            let useful = self
                .stage
                .peers
                .with(scene)
                .map(|peer| self.useful_height(peer))
                .max()
                .unwrap_or(0);
            let rows =
                if is_large { rows } else { rows.max(view.area.height.saturating_sub(useful)) };
            if is_plain {
                self.recall(view, &mut words, rows);
            }
            return self.side(view, scene, words, rows, is_large);
        }
        // Number lines are easiest to compare one above the other.
        let is_stacked =
            scenes.iter().all(|scene| scene.figure.as_ref().is_some_and(paint::is_strip))
                && self.stage.zoom != Zoom::Table;
        let second = if is_stacked {
            view.take_bottom(view.area.height / 2)
        } else {
            view.take_right(view.area.width / 2)
        };
        let areas = [view.area, second];
        let words = [0, 1]
            .map(|side| view.within(areas[side], |view| self.words(view, &scenes[side], true)));
        let tallest = [0, 1].map(|side| {
            view.within(areas[side], |view| self.tallest_words(view, &scenes[side], true))
        });
        let tallest = tallest[0].max(tallest[1]);
        for ((side, words), name) in words.into_iter().enumerate().zip(self.playback.side_names()) {
            view.within(areas[side], |view| {
                let row = view.take_top(1);
                let row = Rect { width: row.width.saturating_sub(1), ..row };
                let [own, other] = [side, 1 - side].map(|side| self.playback.heading_of(side));
                let heading = if self.playback.cut.is_some() || own == other {
                    String::new()
                } else {
                    format!(" · {own}")
                };
                let name = view.span(
                    paint::clip(
                        &format!(" {}", crate::words::capitalized(&name)),
                        row.width.saturating_sub(1).into(),
                    ),
                    Role::Accent,
                );
                view.rows(row, &[vec![name, heading.into()].into()]);
                let rows = self.rows_for(view, &scenes[side], tallest, 2);
                self.side(view, &scenes[side], words, rows, true);
            });
        }
    }

    fn words<'a>(&self, view: &View, scene: &Scene, is_large: bool) -> Page<'a> {
        let with = |working: &[String]| {
            let mut page = Page::new(view);
            let role = if is_large { Role::Strong } else { Role::Text };
            page.led(
                if scene.tie.is_some() { "Tie! " } else { "" },
                Role::Notice,
                &scene.sentence,
                role,
            );
            page.working(working);
            page
        };
        // Where a projector has no room for all the arithmetic, it still shows every result.
        let whole = with(&scene.working);
        if !is_large
            || self.stage.zoom == Zoom::Text
            || whole.height() <= (view.area.height / 3).into()
        {
            return whole;
        }
        let results = with(&scene.results());
        if 2 * results.height() < view.area.height.into() || scene.working.is_empty() {
            return results;
        }
        with(&[scene.results().join("; ")])
    }

    /// The first step also introduces the problem.
    fn words_with_notes<'a>(&self, view: &View, scene: &Scene, is_large: bool) -> Page<'a> {
        let mut page = self.words(view, scene, is_large);
        if self.playback.step == 0 && self.playback.cut.is_none() && !is_large {
            let notes =
                [self.playback.problem.text.as_str(), self.playback.story().precision_note()];
            let notes =
                notes.into_iter().chain(self.playback.problem.notes.iter().map(String::as_str));
            notes.for_each(|note| page.text(note, Role::Text));
        }
        page
    }

    fn tallest_words(&self, view: &View, scene: &Scene, is_large: bool) -> usize {
        let heights =
            self.stage.peers.with(scene).map(|peer| self.words(view, peer, is_large).height());
        heights.max().unwrap_or(0)
    }

    /// A number line and a short table gain nothing from more rows.
    fn useful_height(&self, scene: &Scene) -> u16 {
        let rows = scene
            .tables
            .iter()
            .map(|table| table.rows.len() + 3)
            .sum::<usize>()
            .max(self.playback.problem.spec.data.len() + 3);
        match &scene.figure {
            Some(figure) if !paint::is_strip(figure) => u16::MAX,
            _ => rows.clamp(10, 1000) as u16 + 8,
        }
    }

    /// Fills spare rows with the steps before.
    fn recall(&self, view: &View, words: &mut Page, rows: u16) {
        for (index, sentence) in self.playback.trail.iter().enumerate() {
            let mut earlier = Page::new(view);
            if index == 0 {
                earlier.gap();
            }
            earlier.led(
                &format!("{:>3}  ", self.playback.step - index),
                Role::Faint,
                sentence,
                Role::Faint,
            );
            if words.height() + earlier.height() + 1 > rows.into() {
                break;
            }
            words.append(earlier);
        }
    }

    fn rows_for(&self, view: &View, scene: &Scene, wanted: usize, floor: u16) -> u16 {
        let height = view.area.height;
        match self.stage.zoom == Zoom::Text || (scene.tables.is_empty() && scene.figure.is_none()) {
            true => height,
            false => (wanted.min(height.into()) as u16).max(floor).min(height / 2),
        }
    }

    fn side(&self, view: &mut View, scene: &Scene, words: Page, rows: u16, is_large: bool) {
        let foot = view.take_bottom(rows);
        view.within(foot, |view| words.draw(view, &Scroll::default(), "(f shows it all)"));
        let table = scene.tables.last();
        let is_worked = !scene.asks.is_empty()
            && (scene.sentence.is_empty() || table.is_some_and(|table| table.focus.is_some()));
        let prefers_figure = match &scene.figure {
            _ if self.playback.is_editing() || self.playback.cut.is_some() => true,
            Some(Figure::Dendrogram(tree)) if tree.branches.is_empty() => false,
            Some(Figure::Curve(_)) => true,
            _ if self.playback.is_comparing() => !self.playback.is_on_tables,
            _ => !is_worked,
        };
        let shows_figure =
            self.stage.zoom == Zoom::Figure || (self.stage.zoom == Zoom::All && prefers_figure);
        match (&scene.figure, table) {
            _ if view.area.height < 2 => {}
            _ if !is_large => {
                let outline = Outline {
                    lines: self.playback.story().outline(),
                    current: self.playback.story().timeline.phase(self.playback.step).line,
                };
                self.stage.exhibits(view, scene, self.playback.cut.is_none().then_some(outline));
            }
            (Some(figure), _) if shows_figure || table.is_none() => self.stage.figure(
                view,
                centered(view.area, if paint::is_strip(figure) { 9 } else { u16::MAX }),
                figure,
            ),
            (_, Some(table)) => self.stage.table(
                view,
                centered(view.area, table_size(table, view.area.width).1),
                table,
            ),
            _ => {}
        }
    }
}

fn centered(area: Rect, height: u16) -> Rect {
    let height = height.min(area.height);
    Rect { y: area.y + (area.height - height) / 2, height, ..area }
}
