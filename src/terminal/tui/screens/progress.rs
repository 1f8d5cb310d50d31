//! Mastery by skill, the trend, and the student's own mistakes.

use crate::app::Destination;
use crate::fault::Result;
use crate::progress::Summary;
use crate::terminal::paint::Role;
use crate::terminal::tui::Context;
use crate::terminal::tui::dialogs::Reader;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Screen, offers};
use crate::terminal::tui::widgets::{Cursor, Page, Scroll, Stage, View};
use crate::tutor::Skill;

const MISTAKES_SHOWN: usize = 3;

#[derive(Default)]
pub struct ProgressScreen {
    summary: Summary,
    skills: Vec<Skill>,
    cursor: Cursor,
}

impl Screen for ProgressScreen {
    fn offers(&self) -> Vec<Offer> {
        let own = offers![Command::Accept.called("drill this skill"), Command::Report.called("all my mistakes"); if !self.summary.mistakes.is_empty()];
        [Cursor::offers(), own].concat()
    }

    fn act(&mut self, command: Command, _context: &mut Context) -> Result<Flow> {
        self.cursor.act(command, self.skills.len());
        let (skill, mistakes) =
            (self.skills[self.cursor.0].id.clone(), self.summary.mistake_lines());
        match command {
            Command::Accept => Flow::go(Destination::drill(skill)),
            Command::Report => Flow::open(Reader::new("Your mistakes", move |page, _| {
                mistakes.iter().for_each(|line| page.led("• ", Role::Bad, line, Role::Text))
            })),
            _ => Ok(Flow::Stay),
        }
    }

    fn begin(&mut self, context: &mut Context) -> Result<()> {
        self.resume(context)?;
        self.skills = self.summary.skills(&context.sets);
        Ok(())
    }

    fn resume(&mut self, context: &mut Context) -> Result<()> {
        self.summary = context.store.summary(context.seconds())?;
        Ok(())
    }

    fn draw(&self, view: &mut View) {
        let now = view.context.seconds();
        view.title(
            "Progress",
            if view.context.unsaved().is_some() { "not being saved" } else { "" },
        );
        view.narrow_to(96);
        let mut page = Page::new(view);
        self.summary.headlines(now).iter().for_each(|line| page.text(line, Role::Text));
        for (index, line) in self.summary.mistake_lines().iter().take(MISTAKES_SHOWN).enumerate() {
            page.text(if index == 0 { "Your most frequent mistakes" } else { "" }, Role::Strong);
            page.led("• ", Role::Bad, line, Role::Text);
        }
        let top = view.take_top((page.height() as u16).min(view.area.height / 2));
        view.within(top, |view| page.draw(view, &Scroll::default(), ""));
        let mut table = self.summary.skill_table(&self.skills, now);
        table.focus = Some((self.cursor.0, 0));
        Stage::default().table(view, view.area, &table);
    }
}
