//! Predict mode: a step's results stay hidden while the student enters them one by one.

use crate::fault::Result;
use crate::query::Query;
use crate::terminal::paint::Role;
use crate::terminal::tui::Context;
use crate::terminal::tui::player::Player;
use crate::terminal::tui::widgets::{Field, Page, View};
use crate::trace::Scene;
use crate::tutor::{Line, Verdict, mark};

pub struct Prediction {
    pub veiled: Scene,
    pub field: Field,
    /// Those of the step's blanks that are already right.
    done: Vec<Line>,
    feedback: Option<(Role, String)>,
}

impl Prediction {
    /// `None` for a step with nothing to work out.
    pub fn of(player: &Player) -> Option<Self> {
        let veiled = Some(player.veiled()).filter(|scene| !scene.asks.is_empty() && !player.is_comparing())?;
        Some(Self { veiled, field: Field::default(), done: vec![], feedback: None })
    }

    /// Marks the entry. Returns whether the step is done, and then the player is on the student's tie branch.
    pub fn enter(&mut self, player: &mut Player, context: &mut Context) -> Result<bool> {
        if self.field.text().trim().is_empty() {
            crate::fault::refuse!("type your value, or press Tab to be shown");
        }
        let (story, ask) = (player.story(), &self.veiled.asks[self.done.len()]);
        let lines = [self.done.clone(), vec![Line::new(&Query::parse(&ask.query)?, self.field.text())]].concat();
        let mut marking =
            context.wait(|watch| mark(&story.spec, &story.space.hand.clone().watched_by(watch), &lines))?;
        let judgement = marking.lines.remove(self.done.len())?;
        if judgement.verdict == Verdict::Wrong {
            self.feedback = Some((
                Role::Bad,
                format!("✗ Not {}. {} Try again.", self.field.text().trim(), judgement.diagnosis().join(" ")),
            ));
            self.field = Field::default();
            return Ok(false);
        }
        if let Some(doubt) = judgement.doubt() {
            self.feedback = Some((Role::Notice, doubt));
            return Ok(false);
        }
        let said = format!(
            "✓ {}: {}",
            self.field.text().trim(),
            judgement.explanation().into_iter().chain(marking.remarks).collect::<Vec<_>>().join(" ")
        );
        (self.done, self.field) = (lines, Field::default());
        let is_done = self.done.len() == self.veiled.asks.len();
        if judgement.verdict == Verdict::Tie {
            player.show(vec![marking.truth.trace.story()?], context)?;
        }
        *(if is_done { &mut context.notice } else { &mut self.feedback }) = Some((Role::Good, said));
        Ok(is_done)
    }

    pub fn page<'a>(&'a self, view: &View) -> Page<'a> {
        let mut page = Page::new(view);
        self.feedback.iter().for_each(|(role, text)| page.text(text, *role));
        page.text(&format!("Work out {}.", self.veiled.asks[self.done.len()].label), Role::Strong);
        page.drawing(1, |view| self.field.draw(view, view.area, "Your value: "));
        page.focus = page.height() - 1..page.height();
        page
    }
}
