//! A step whose results stay hidden while the student enters them one by one.

use super::playback::Playback;
use super::{Advice, Effect, Notice, Tone, Turn};
use crate::fault::Result;
use crate::query::Query;
use crate::trace::{Ask, Scene};
use crate::tutor::{Line, Verdict, mark};
use itertools::Itertools;

pub struct Prediction {
    pub veiled: Scene,
    pub text: String,
    pub feedback: Option<Notice>,
    /// Those of the step's blanks that are already right.
    done: Vec<Line>,
}

impl Prediction {
    /// `None` for a step with nothing to work out.
    pub(super) fn of(playback: &Playback) -> Option<Self> {
        Some(Self { veiled: playback.veiled()?, text: String::new(), feedback: None, done: vec![] })
    }

    /// `None` once they are all done.
    pub fn asked(&self) -> Option<&Ask> {
        self.veiled.asks.get(self.done.len())
    }

    /// Marks the text. After another legal choice at a tie, the playback is on the student's branch.
    pub(super) fn check(&mut self, playback: &mut Playback, turn: &mut Turn) -> Result<()> {
        let typed = self.text.trim().to_string();
        let Some(ask) = self.asked().filter(|_| !typed.is_empty()) else {
            turn.advise(Advice::TypeAPrediction);
            return Ok(());
        };
        let mut lines = self.done.clone();
        lines.push(Line::new(&Query::parse(&ask.query)?, &typed));
        let story = playback.story();
        let mut marking = turn.long_job(|watch| {
            mark(&story.spec, &story.space.hand.clone().watched_by(watch), &lines)
        })?;
        let judgement = marking.lines.remove(self.done.len())?;
        if judgement.verdict == Verdict::Wrong {
            let text = format!("✗ Not {typed}. {} Try again.", judgement.diagnosis().join(" "));
            self.feedback = Some(Notice { tone: Tone::Bad, text });
            self.text.clear();
            return Ok(());
        }
        if let Some(text) = judgement.doubt() {
            self.feedback = Some(Notice { tone: Tone::Neutral, text });
            return Ok(());
        }
        self.done = lines;
        self.text.clear();
        if judgement.verdict == Verdict::Tie {
            playback.show(vec![marking.truth.trace.story()?], turn)?;
        }
        let sentences = judgement.explanation().into_iter().chain(marking.remarks).join(" ");
        let praise = Notice { tone: Tone::Good, text: format!("✓ {typed}: {sentences}") };
        match self.asked() {
            Some(_) => self.feedback = Some(praise),
            None => turn.effects.push(Effect::Tell(praise)),
        }
        Ok(())
    }
}
