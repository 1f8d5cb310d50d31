//! A question on screen: its data, its options or field, and its grade once it has one.

use super::{Field, Page, Scroll, Stage, View};
use crate::app::Direction;
use crate::app::card::{Card, CardAction, CardState};
use crate::problem::Kind;
use crate::terminal::paint::{self, Role};
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Offer, offers};
use crate::trace::Figure;
use crate::tutor::{Posed, Response};
use crate::words::{capitalized, letter};
use crossterm::event::{Event, KeyModifiers};
use itertools::Itertools;
use ratatui::layout::Rect;
use std::sync::Arc;

/// What the terminal adds to a card: a text cursor and a place on its page.
#[derive(Default)]
pub struct CardPane {
    field: Field,
    pub scroll: Scroll,
    /// The card as it was last followed.
    shown: Option<(Arc<Posed>, CardState)>,
}

impl CardPane {
    pub fn of(card: &Card) -> Self {
        let mut pane = Self::default();
        pane.follow(card);
        pane
    }

    /// Call it after each update. Another card, or its answer, starts unscrolled.
    pub fn follow(&mut self, card: &Card) {
        let before = self.shown.replace((card.posed.clone(), card.state));
        if !before
            .is_some_and(|(posed, state)| Arc::ptr_eq(&posed, &card.posed) && state == card.state)
        {
            self.scroll = Scroll::default();
        }
        self.field.follow(&card.text);
    }

    /// `None` if the command only scrolls.
    pub fn action(&mut self, card: &Card, command: Command) -> Option<CardAction> {
        let has_options = !card.ticked.is_empty();
        let action = match command {
            Command::Toggle => return Some(CardAction::Choose(card.current_option.unwrap_or(0))),
            Command::Up if has_options => CardAction::Move(Direction::Backward),
            Command::Down if has_options => CardAction::Move(Direction::Forward),
            Command::Hint => CardAction::ShowHint,
            _ => {
                self.scroll.act(command);
                return None;
            }
        };
        self.scroll = Scroll::default();
        Some(action)
    }

    pub fn input(&mut self, card: &Card, event: &Event) -> Option<CardAction> {
        let key = event.as_key_event().filter(|key| !key.modifiers.contains(KeyModifiers::CONTROL));
        let typed = key.and_then(|key| key.code.as_char()).map(|typed| typed.to_ascii_uppercase());
        let option = (0..card.ticked.len()).find(|option| Some(letter(*option)) == typed);
        option.map(CardAction::Choose).or_else(|| self.field.edited(event).map(CardAction::Type))
    }

    /// The keys of a question whose answer is on screen.
    pub fn offers_once_revealed(card: &Card) -> Vec<Offer> {
        let explained = card.explained_option();
        let has_evidence = explained.is_some_and(|(_, option)| option.evidence.is_some());
        let has_working = explained.is_some() || !card.posed.data().is_empty();
        offers![
            Command::Working.called(if has_evidence { "evidence" } else { "working" }); if has_working,
            Command::Up.shown("↑↓", "option"); if explained.is_some(),
        ]
    }

    pub fn draw(&self, card: &Card, view: &mut View) {
        Drawn { pane: self, card }.draw(view);
    }
}

struct Drawn<'c> {
    pane: &'c CardPane,
    card: &'c Card,
}

impl Drawn<'_> {
    fn draw(&self, view: &mut View) {
        view.narrow_to(110);
        let (mut page, mut rest) = (Page::new(view), Page::new(view));
        page.text(&self.card.item.problem.text, Role::Text);
        page.text(
            &[&self.card.statement.sentence]
                .into_iter()
                .chain(&self.card.statement.working)
                .filter(|text| !text.is_empty())
                .map(|text| text.trim_end_matches('.'))
                .join(". "),
            Role::Text,
        );
        let is_roomy = view.area.height >= 28;
        if is_roomy || page.height() == 0 {
            rest.gap();
        }
        rest.text(&self.card.item.question().text, Role::Strong);
        if is_roomy {
            rest.gap();
        }
        self.answering(&mut rest);
        // Leave room for a hint or a short verdict, so that the data hold still when one appears.
        let reserved = rest.height() + if is_roomy { 6 } else { 0 };
        self.feedback(&mut rest);
        let spare = usize::from(view.area.height)
            .saturating_sub(page.height() + reserved.max(rest.height())) as u16;
        let rows = Stage::data_height(&self.card.statement, page.width, spare);
        page.drawing(rows, |view| Stage::default().data(view, &self.card.statement));
        page.append(rest);
        if !self.card.is_open() && self.card.grade.is_none() && !self.card.is_revealed() {
            page.focus = 0..0;
        }
        page.draw(view, &self.pane.scroll, "(PgUp PgDn)");
    }

    /// The cursor, the tick box and the letter, with how to paint them.
    fn lead(&self, option: usize) -> (String, Role) {
        let is_right =
            matches!(&self.card.posed.key, Response::Options(right) if right.contains(&option));
        let (sign, role) = match (self.card.is_revealed(), is_right, self.card.ticked[option]) {
            (true, true, _) => ("✓", Role::Good),
            (true, false, true) => ("✗", Role::Bad),
            (false, _, true) => (" ", Role::Accent),
            _ => (" ", Role::Text),
        };
        let boxes = if self.card.kind() == Kind::Msq { ["[ ]", "[■]"] } else { ["( )", "(●)"] };
        let tick = if self.card.is_open() || self.card.grade.is_some() {
            boxes[usize::from(self.card.ticked[option])]
        } else {
            ""
        };
        (
            format!(
                "{}{sign}{tick} {}  ",
                if self.card.current_option == Some(option) { "►" } else { " " },
                letter(option)
            ),
            role,
        )
    }

    fn answering<'a>(&'a self, page: &mut Page<'a>) {
        let start = page.height();
        let figures: Option<Vec<Figure>> = (0..self.card.ticked.len())
            .map(|option| self.card.posed.option_figure(option))
            .collect();
        match figures {
            _ if self.card.kind() == Kind::Nat && self.card.is_open() => {
                page.drawing(1, |view| self.pane.field.draw(view, view.area, "Your answer: "));
                match self.card.posed.read(self.pane.field.text()) {
                    _ if self.pane.field.is_empty() => {
                        page.text(&self.card.posed.instruction(), Role::Text)
                    }
                    Ok(response) => page.text(
                        &format!("Read as {}. {}", response.text(), self.card.posed.instruction()),
                        Role::Text,
                    ),
                    Err(fault) => page.text(&capitalized(&fault.to_string()), Role::Notice),
                }
            }
            _ if self.card.kind() == Kind::Nat && self.card.grade.is_some() => {
                page.led("Your answer: ", Role::Strong, &self.card.typed(), Role::Text)
            }
            Some(figures) if !figures.is_empty() => self.drawn_options(page, figures),
            _ => {
                for option in 0..self.card.ticked.len() {
                    let (first, (lead, role)) = (page.height(), self.lead(option));
                    page.led(
                        &lead,
                        role,
                        &self.card.posed.option_text(option),
                        if self.card.is_revealed() { Role::Text } else { role },
                    );
                    if self.card.is_revealed() && !self.card.posed.reason(option).is_empty() {
                        page.led(
                            &" ".repeat(paint::width(&lead)),
                            role,
                            &self.card.posed.reason(option),
                            Role::Aside,
                        );
                    }
                    if self.card.current_option == Some(option) {
                        page.focus = first..page.height();
                    }
                }
                if self.card.kind() == Kind::Msq && !self.card.is_revealed() {
                    page.text(&self.card.posed.instruction(), Role::Text);
                }
            }
        }
        if page.focus.is_empty()
            && (self.card.kind() == Kind::Nat || self.card.current_option.is_some())
        {
            page.focus = start..page.height();
        }
    }

    fn drawn_options<'a>(&'a self, page: &mut Page<'a>, figures: Vec<Figure>) {
        let (least_width, least_height) =
            figures.iter().map(paint::whole_size).fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let across =
            if page.width / figures.len() as u16 >= least_width - 2 { figures.len() } else { 2 };
        let rows = least_height.max(6) + 2;
        for row in &figures.into_iter().enumerate().chunks(across) {
            let row = row.collect_vec();
            page.drawing(rows, move |view| {
                let width = view.area.width / across as u16;
                for (option, figure) in row {
                    let area = Rect {
                        x: view.area.x + width * (option % across) as u16,
                        width,
                        ..view.area
                    };
                    let ((lead, role), inside) = (self.lead(option), view.pane(area, ""));
                    view.rows(
                        Rect { x: area.x + 1, width: width.saturating_sub(2), ..area },
                        &[view.span(lead, role).into()],
                    );
                    paint::figure(&figure, [0, 1], inside, view.buffer, view.theme);
                }
            });
        }
    }

    fn feedback(&self, page: &mut Page) {
        let (start, question) = (page.height(), self.card.item.question());
        if self.card.is_revealed() {
            let key = format!("The answer is {}.", self.card.posed.key_text());
            match &self.card.grade {
                Some(grade) if grade.is_right => {
                    page.led(&format!("✓ Right, +{}. ", grade.marks), Role::Good, &key, Role::Text)
                }
                Some(grade) if grade.marks.0 < 0 => {
                    page.led(&format!("✗ Wrong, {}. ", grade.marks), Role::Bad, &key, Role::Text)
                }
                Some(_) => page.led("✗ No marks. ", Role::Bad, &key, Role::Text),
                None => page.text(&key, Role::Good),
            }
            self.card
                .grade
                .iter()
                .flat_map(|grade| &grade.remarks)
                .for_each(|remark| page.text(remark, Role::Notice));
            page.text(&question.explanation, Role::Text);
            page.working(&self.card.working);
            page.routes(self.card.grade.as_ref().map_or(&[], |grade| &grade.routes));
            page.text(&self.card.item.problem.source, Role::Faint);
            let top = if page.focus.is_empty() { 0 } else { page.focus.start };
            page.focus = top.min(start)..page.height();
        } else if self.card.shows_hint {
            page.led("Hint: ", Role::Notice, &question.hint, Role::Text);
            page.focus = start..page.height();
        }
    }
}
