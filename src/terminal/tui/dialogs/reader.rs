//! Pages that are only read: the keys, a lesson, a report.

use crate::fault::Result;
use crate::terminal::paint::Role;
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Screen};
use crate::terminal::tui::widgets::{Cursor, Page, Scroll, View};

type Fill = Box<dyn Fn(&mut Page, &View)>;

pub struct Reader {
    title: String,
    fill: Fill,
    scroll: Scroll,
}

impl Reader {
    pub fn new(title: &str, fill: impl Fn(&mut Page, &View) + 'static) -> Self {
        Self { title: title.into(), fill: Box::new(fill), scroll: Scroll::default() }
    }
}

pub fn help(offers: &[Offer]) -> Reader {
    let offers = offers.to_vec();
    Reader::new("Keys", move |page, view| {
        for offer in &offers {
            let key = offer.command.key();
            let is_general = key.command == Command::Accept && !offer.word.is_empty();
            let help =
                if is_general { crate::words::capitalized(offer.word) } else { key.help.into() };
            page.led(&format!("{:<15}", key.names), Role::Accent, &help, Role::Text);
        }
        page.gap();
        page.text("In a table, [5] is the result of this step and ‹5› goes into it.", Role::Text);
        if view.theme.is_ascii {
            page.text(
                "In ASCII, V is a square root, \" a square, m1 a center, and ~ means about.",
                Role::Text,
            );
        }
    })
}

impl Screen for Reader {
    fn offers(&self) -> Vec<Offer> {
        let scrolling = |offer: Offer| {
            if offer.word.is_empty() { offer } else { Offer { word: "scroll", ..offer } }
        };
        Cursor::offers().into_iter().map(scrolling).collect()
    }

    fn act(&mut self, command: Command, _context: &mut Context) -> Result<Flow> {
        self.scroll.act(command);
        Ok(Flow::Stay)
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
