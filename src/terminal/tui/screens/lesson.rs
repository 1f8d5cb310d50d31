//! A unit's lesson.

use crate::app::lesson::{Lesson, LessonAction};
use crate::fault::Result;
use crate::terminal::paint::markdown;
use crate::terminal::tui::Context;
use crate::terminal::tui::dialogs::Reader;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Screen, offers};
use crate::terminal::tui::widgets::View;
use crossterm::event::Event;

pub struct LessonScreen {
    lesson: Lesson,
    reader: Reader,
}

impl LessonScreen {
    pub fn new(lesson: Lesson) -> Self {
        let source = lesson.markdown().to_string();
        let reader = Reader::new(&lesson.set.title, move |page, view| {
            page.rows(markdown(&source, page.width.into(), view.theme))
        });
        Self { lesson, reader }
    }
}

impl Screen for LessonScreen {
    fn offers(&self) -> Vec<Offer> {
        let links = self.lesson.set.links().len();
        let own = offers![
            Command::Accept.shown(if links > 1 { "1-9" } else { "Enter" }, "step through a link"); if links > 0,
            Command::Quiz; if self.lesson.has_questions(),
        ];
        [self.reader.offers(), own].concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        match command {
            Command::Accept => context.update(&mut self.lesson, LessonAction::FollowLink(0)),
            Command::Quiz => context.update(&mut self.lesson, LessonAction::OpenQuiz),
            _ => self.reader.act(command, context),
        }
    }

    fn input(&mut self, event: &Event, context: &mut Context) -> Result<Flow> {
        let link =
            event.as_key_event().and_then(|key| key.code.as_char()?.to_digit(10)?.checked_sub(1));
        link.map_or(Ok(Flow::Stay), |link| {
            context.update(&mut self.lesson, LessonAction::FollowLink(link as usize))
        })
    }

    fn draw(&self, view: &mut View) {
        self.reader.draw(view);
    }
}
