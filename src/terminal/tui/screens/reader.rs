//! Pages that are only read: the keys, a lesson, a report.

use super::stepper;
use crate::fault::Result;
use crate::problem::ProblemSet;
use crate::terminal::paint::{Role, markdown};
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Screen, offers};
use crate::terminal::tui::widgets::{Cursor, Page, Scroll, View};
use crate::tutor::{Item, find_problem};
use crossterm::event::Event;
use std::sync::Arc;

type Fill = Box<dyn Fn(&mut Page, &View)>;

pub struct Reader {
    title: String,
    fill: Fill,
    scroll: Scroll,
    /// The unit whose lesson this is.
    set: Option<Arc<ProblemSet>>,
}

impl Reader {
    pub fn new(title: &str, fill: impl Fn(&mut Page, &View) + 'static) -> Self {
        Self { title: title.into(), fill: Box::new(fill), scroll: Scroll::default(), set: None }
    }

    pub fn lesson(set: &Arc<ProblemSet>) -> Self {
        let lesson = if set.lesson.is_empty() { "This set has no lesson.".into() } else { set.lesson.clone() };
        let reader =
            Self::new(&set.title, move |page, view| page.rows(markdown(&lesson, page.width.into(), view.theme)));
        Self { set: Some(set.clone()), ..reader }
    }

    fn follow(&self, link: usize, context: &mut Context) -> Result<Flow> {
        let Some((own, id)) = self.set.as_ref().and_then(|set| Some((set, set.links().get(link)?.clone()))) else {
            return Ok(Flow::Stay);
        };
        let sets = [std::slice::from_ref(own), &context.sets].concat();
        let (set, problem) = find_problem(&sets, &id)?;
        stepper::open(&set.id, problem, context)
    }
}

pub fn help(offers: &[Offer]) -> Reader {
    let offers = offers.to_vec();
    Reader::new("Keys", move |page, view| {
        for offer in &offers {
            let key = offer.command.key();
            let is_general = key.command == Command::Accept && !offer.word.is_empty();
            let help = if is_general { crate::words::capitalized(offer.word) } else { key.help.into() };
            page.led(&format!("{:<15}", key.names), Role::Accent, &help, Role::Text);
        }
        page.gap();
        page.text("In a table, [5] is the result of this step and ‹5› goes into it.", Role::Text);
        if view.theme.is_ascii {
            page.text("In ASCII, V is a square root, \" a square, m1 a center, and ~ means about.", Role::Text);
        }
    })
}

impl Screen for Reader {
    fn offers(&self) -> Vec<Offer> {
        let links = self.set.as_ref().map_or(0, |set| set.links().len());
        let own = offers![
            Command::Accept.shown(if links > 1 { "1-9" } else { "Enter" }, "step through a link"); if links > 0,
            Command::Quiz; if self.set.as_ref().is_some_and(|set| Item::all(set).next().is_some()),
        ];
        [
            Cursor::offers()
                .into_iter()
                .map(|offer| if offer.word.is_empty() { offer } else { Offer { word: "scroll", ..offer } })
                .collect(),
            own,
        ]
        .concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        match (command, &self.set) {
            (Command::Accept, _) => return self.follow(0, context),
            (Command::Quiz, Some(set)) => {
                return Flow::open(super::quiz::Quiz::of(&set.title, Item::all(set).collect(), context)?);
            }
            _ => self.scroll.act(command),
        };
        Ok(Flow::Stay)
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        let link = event.as_key_event().and_then(|key| key.code.as_char()?.to_digit(10)?.checked_sub(1));
        link.map_or(Ok(Flow::Stay), |link| self.follow(link as usize, context))
    }

    fn draw(&self, view: &mut View) {
        view.title(&self.title, "");
        view.take_top(1);
        view.narrow_to(92);
        let mut page = Page::new(view);
        (self.fill)(&mut page, view);
        page.draw(view, &self.scroll, "");
    }
}
