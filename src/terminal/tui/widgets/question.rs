//! A question on screen: its data, its options or field, and its grade once it has one.

use super::{Field, Page, Scroll, Stage, View};
use crate::fault::{Result, refuse};
use crate::problem::Kind;
use crate::terminal::paint::{self, Role};
use crate::terminal::tui::keys::Command;
use crate::trace::{Figure, Scene};
use crate::tutor::{Grade, Item, Posed, Response};
use crate::words::{capitalized, counted, letter};
use crossterm::event::Event;
use itertools::Itertools;
use ratatui::layout::Rect;

pub struct Card {
    pub item: Item,
    pub posed: Posed,
    statement: Scene,
    /// The option under the cursor.
    pub cursor: Option<usize>,
    ticked: Vec<bool>,
    pub field: Field,
    pub shows_hint: bool,
    /// Whether it takes an answer. On a projector it only shows.
    pub is_open: bool,
    pub is_revealed: bool,
    pub grade: Option<Grade>,
    /// The arithmetic to show with the key.
    pub working: Vec<String>,
    pub scroll: Scroll,
}

impl Card {
    /// `response` is as `typed` gives it.
    pub fn new(item: Item, response: &str) -> Result<Self> {
        let posed = Posed::sound(&item.problem, item.index)?;
        let chosen = if let Ok(Response::Options(chosen)) = posed.read(response) { chosen } else { vec![] };
        Ok(Self {
            statement: posed.statement()?,
            cursor: chosen.first().copied(),
            ticked: (0..posed.values.len()).map(|option| chosen.contains(&option)).collect(),
            field: Field::new(if posed.values.is_empty() { response } else { "" }),
            shows_hint: false,
            is_open: true,
            is_revealed: false,
            grade: None,
            working: vec![],
            scroll: Scroll::default(),
            item,
            posed,
        })
    }

    pub fn kind(&self) -> Kind {
        self.item.question().kind
    }

    /// Such as `MCQ · 2 marks`.
    pub fn badge(&self) -> String {
        format!("{} · {}", self.kind().name().to_uppercase(), counted(self.item.question().marks, "mark"))
    }

    pub fn typed(&self) -> String {
        let letters = self.ticked.iter().positions(|ticked| *ticked).map(letter).join(",");
        if self.kind() == Kind::Nat { self.field.text().trim().into() } else { letters }
    }

    pub fn response(&self) -> Result<Response> {
        match (self.typed().as_str(), self.kind()) {
            ("", Kind::Nat) => refuse!("type your answer first"),
            ("", _) => refuse!("choose an option first, with its letter or with ↑ ↓ and Space"),
            (typed, _) => self.posed.read(typed),
        }
    }

    pub fn reveal(&mut self, grade: Option<Grade>) {
        (self.is_open, self.is_revealed, self.grade, self.scroll) = (false, true, grade, Scroll::default());
    }

    fn tick(&mut self, option: usize) {
        self.cursor = Some(option);
        match self.kind() {
            _ if !self.is_open => {}
            Kind::Msq => self.ticked[option] ^= true,
            _ => self.ticked = (0..self.ticked.len()).map(|other| other == option).collect(),
        }
    }

    pub fn act(&mut self, command: Command) {
        let count = self.ticked.len();
        match command {
            Command::Up | Command::Down if count > 0 => {
                let (first, step) = if command == Command::Up { (count - 1, count - 1) } else { (0, 1) };
                let option = self.cursor.map_or(first, |option| (option + step) % count);
                (self.cursor, self.scroll) = (Some(option), Scroll::default());
                if self.kind() == Kind::Mcq {
                    self.tick(option);
                }
            }
            Command::Toggle if count > 0 => self.tick(self.cursor.unwrap_or(0)),
            Command::Hint => (self.shows_hint, self.scroll) = (true, Scroll::default()),
            _ => drop(self.scroll.act(command)),
        }
    }

    pub fn input(&mut self, event: &Event) {
        let typed = event.as_key_event().filter(|key| !key.modifiers.contains(crossterm::event::KeyModifiers::CONTROL));
        let typed = typed.and_then(|key| key.code.as_char()).map(|typed| typed.to_ascii_uppercase());
        match (0..self.ticked.len()).find(|option| Some(letter(*option)) == typed) {
            Some(option) => self.tick(option),
            None if self.is_open && self.kind() == Kind::Nat => drop(self.field.handle(event)),
            None => {}
        }
    }

    pub fn draw(&self, view: &mut View) {
        view.narrow_to(110);
        let (mut page, mut rest) = (Page::new(view), Page::new(view));
        page.text(&self.item.problem.text, Role::Text);
        page.text(
            &[&self.statement.sentence]
                .into_iter()
                .chain(&self.statement.working)
                .filter(|text| !text.is_empty())
                .map(|text| text.trim_end_matches('.'))
                .join(". "),
            Role::Text,
        );
        let is_roomy = view.area.height >= 28;
        if is_roomy || page.height() == 0 {
            rest.gap();
        }
        rest.text(&self.item.question().text, Role::Strong);
        if is_roomy {
            rest.gap();
        }
        self.answering(&mut rest);
        // Leave room for a hint or a short verdict, so that the data hold still when one appears.
        let reserved = rest.height() + if is_roomy { 6 } else { 0 };
        self.feedback(&mut rest);
        let spare = usize::from(view.area.height).saturating_sub(page.height() + reserved.max(rest.height())) as u16;
        let rows = Stage::data_height(&self.statement, page.width, spare);
        page.drawing(rows, |view| Stage::default().data(view, &self.statement));
        page.append(rest);
        if !self.is_open && self.grade.is_none() && !self.is_revealed {
            page.focus = 0..0;
        }
        page.draw(view, &self.scroll, "(PgUp PgDn)");
    }

    /// The cursor, the tick box and the letter, with how to paint them.
    fn lead(&self, option: usize) -> (String, Role) {
        let is_right = matches!(&self.posed.key, Response::Options(right) if right.contains(&option));
        let (sign, role) = match (self.is_revealed, is_right, self.ticked[option]) {
            (true, true, _) => ("✓", Role::Good),
            (true, false, true) => ("✗", Role::Bad),
            (false, _, true) => (" ", Role::Accent),
            _ => (" ", Role::Text),
        };
        let boxes = if self.kind() == Kind::Msq { ["[ ]", "[■]"] } else { ["( )", "(●)"] };
        let tick = if self.is_open || self.grade.is_some() { boxes[usize::from(self.ticked[option])] } else { "" };
        (format!("{}{sign}{tick} {}  ", if self.cursor == Some(option) { "►" } else { " " }, letter(option)), role)
    }

    fn answering<'a>(&'a self, page: &mut Page<'a>) {
        let start = page.height();
        let figures: Option<Vec<Figure>> =
            (0..self.ticked.len()).map(|option| self.posed.option_figure(option)).collect();
        match figures {
            _ if self.kind() == Kind::Nat && self.is_open => {
                page.drawing(1, |view| self.field.draw(view, view.area, "Your answer: "));
                match self.posed.read(self.field.text()) {
                    _ if self.field.is_empty() => page.text(&self.posed.instruction(), Role::Text),
                    Ok(response) => {
                        page.text(&format!("Read as {}. {}", response.text(), self.posed.instruction()), Role::Text)
                    }
                    Err(fault) => page.text(&capitalized(&fault.to_string()), Role::Notice),
                }
            }
            _ if self.kind() == Kind::Nat && self.grade.is_some() => {
                page.led("Your answer: ", Role::Strong, &self.typed(), Role::Text)
            }
            Some(figures) if !figures.is_empty() => self.drawn_options(page, figures),
            _ => {
                for option in 0..self.ticked.len() {
                    let (first, (lead, role)) = (page.height(), self.lead(option));
                    page.led(
                        &lead,
                        role,
                        &self.posed.option_text(option),
                        if self.is_revealed { Role::Text } else { role },
                    );
                    if self.is_revealed && !self.posed.reason(option).is_empty() {
                        page.led(&" ".repeat(paint::width(&lead)), role, &self.posed.reason(option), Role::Aside);
                    }
                    if self.cursor == Some(option) {
                        page.focus = first..page.height();
                    }
                }
                if self.kind() == Kind::Msq && !self.is_revealed {
                    page.text(&self.posed.instruction(), Role::Text);
                }
            }
        }
        if page.focus.is_empty() && (self.kind() == Kind::Nat || self.cursor.is_some()) {
            page.focus = start..page.height();
        }
    }

    fn drawn_options<'a>(&'a self, page: &mut Page<'a>, figures: Vec<Figure>) {
        let (least_width, least_height) =
            figures.iter().map(paint::whole_size).fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let across = if page.width / figures.len() as u16 >= least_width - 2 { figures.len() } else { 2 };
        let rows = least_height.max(6) + 2;
        for row in &figures.into_iter().enumerate().chunks(across) {
            let row = row.collect_vec();
            page.drawing(rows, move |view| {
                let width = view.area.width / across as u16;
                for (option, figure) in row {
                    let area = Rect { x: view.area.x + width * (option % across) as u16, width, ..view.area };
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
        let (start, question) = (page.height(), self.item.question());
        if self.is_revealed {
            let key = format!("The answer is {}.", self.posed.key_text());
            match &self.grade {
                Some(grade) if grade.is_right => {
                    page.led(&format!("✓ Right, +{}. ", grade.marks), Role::Good, &key, Role::Text)
                }
                Some(grade) if grade.marks.0 < 0 => {
                    page.led(&format!("✗ Wrong, {}. ", grade.marks), Role::Bad, &key, Role::Text)
                }
                Some(_) => page.led("✗ No marks. ", Role::Bad, &key, Role::Text),
                None => page.text(&key, Role::Good),
            }
            self.grade.iter().flat_map(|grade| &grade.remarks).for_each(|remark| page.text(remark, Role::Notice));
            page.text(&question.explanation, Role::Text);
            page.working(&self.working);
            page.routes(self.grade.as_ref().map_or(&[], |grade| &grade.routes));
            page.text(&self.item.problem.source, Role::Faint);
            let top = if page.focus.is_empty() { 0 } else { page.focus.start };
            page.focus = top.min(start)..page.height();
        } else if self.shows_hint {
            page.led("Hint: ", Role::Notice, &question.hint, Role::Text);
            page.focus = start..page.height();
        }
    }
}
