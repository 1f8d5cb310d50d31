//! The right arithmetic for a line, beside the arithmetic of the mistake that fits it.

use super::Judgement;
use crate::fault::Result;
use crate::method::{Spec, Story};
use crate::query::{Outcome, Solver};
use crate::trace::Hand;

const LINES_SHOWN: usize = 6;
const STEPS_COMPARED: usize = 3_000;

#[derive(Clone, Debug)]
pub struct Route {
    pub title: String,
    pub lines: Vec<String>,
}

impl Judgement {
    fn outcome(&self, spec: &Spec, hand: Hand) -> Result<Outcome> {
        Solver::new(spec, hand)?.evaluate(&self.claim.query)
    }

    /// The right route, then the student's if a rule explains it. They start where they part.
    pub fn routes(&self, spec: &Spec) -> Vec<Route> {
        let walked = |hand: Hand| {
            let outcome = self.outcome(spec, hand).ok()?;
            outcome.working().ok().map(|(story, step)| (outcome, story, step))
        };
        let Some(ours) = walked(self.hand.clone()).filter(|_| !self.is_out_of_order) else { return vec![] };
        let theirs = self.causes.first().and_then(|rule| walked(self.hand.clone().following(rule)));
        let parting = theirs.as_ref().and_then(|theirs| ours.1.first_difference(&theirs.1, ours.2.min(STEPS_COMPARED)));
        let route = |title: &str, (outcome, story, step): &(Outcome, Story, usize)| {
            let shown = parting.map_or_else(|| story.deciding_steps(*step), |parting| parting..=parting);
            let lines = shown.clone().flat_map(|step| {
                let scene = story.scene(step);
                if scene.working.is_empty() { vec![scene.sentence] } else { scene.working }
            });
            let mut lines: Vec<String> = itertools::Itertools::tail(lines, LINES_SHOWN).collect();
            let result = spec.data.show(&outcome.value);
            if theirs.is_some() && !lines.last().is_some_and(|line| line.ends_with(&format!(" {result}"))) {
                lines.push(format!("→ {result}"));
            }
            Route { title: format!("{title} ({})", story.heading(*shown.end())), lines }
        };
        let name = if self.causes.first().is_some_and(|rule| rule.is_convention) { "Our route" } else { "Right route" };
        std::iter::once(route(name, &ours)).chain(theirs.as_ref().map(|theirs| route("Your route", theirs))).collect()
    }
}
