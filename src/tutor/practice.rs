//! Choosing what to ask next.

use super::{Item, Memory, Skill, generate};
use crate::fault::Result;
use crate::method::Level;
use crate::number::Dice;
use itertools::Itertools;
use std::collections::HashMap;
use std::sync::Arc;

/// How many questions must pass before a skill comes back.
const SPACING: usize = 3;

/// What the student has done so far.
#[derive(Clone, Debug, Default)]
pub struct History {
    pub memories: HashMap<String, Memory>,
    /// For each skill, how often a named mistake was made lately.
    pub mistakes: HashMap<String, i64>,
    /// For each written question by its ids, when it was last answered and whether rightly.
    pub latest: HashMap<[String; 3], (i64, bool)>,
    /// The start of the exam day.
    pub exam: Option<i64>,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub beyond_syllabus: bool,
    /// The one skill to drill.
    pub skill: Option<String>,
    /// The skills asked in this sitting, in order.
    pub asked: Vec<String>,
}

/// In order of urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Due,
    Mistakes,
    New,
    Extra,
}

impl Reason {
    pub fn phrase(self) -> &'static str {
        ["due for review", "a mistake keeps coming back", "new", "extra practice"][self as usize]
    }
}

impl History {
    /// Why to ask a skill now, and its order among those with the same reason.
    pub fn urgency(&self, skill: &Skill, now: i64) -> (Reason, i64) {
        let mistakes = self.mistakes.get(&skill.id).copied().unwrap_or(0);
        match self.memories.get(&skill.id) {
            None => (Reason::New, 0),
            Some(memory) if memory.due_before(self.exam) <= now => {
                (Reason::Due, memory.due_before(self.exam))
            }
            Some(memory) if mistakes >= 2 && memory.streak < 2 => (Reason::Mistakes, -mistakes),
            Some(memory) => (Reason::Extra, memory.reviewed),
        }
    }
}

/// `None` if the plan leaves no skill.
pub fn next_question(
    skills: &[Skill],
    history: &History,
    plan: &Plan,
    now: i64,
    dice: &mut Dice,
) -> Result<Option<(Item, Reason)>> {
    let is_wanted = |skill: &&Skill| {
        plan.skill.as_ref().map_or(plan.beyond_syllabus || skill.on_syllabus, |id| *id == skill.id)
    };
    let is_recent = |skill: &Skill| plan.asked.iter().rev().take(SPACING).contains(&skill.id);
    let Some(skill) = skills
        .iter()
        .filter(is_wanted)
        .min_by_key(|skill| (is_recent(skill), history.urgency(skill, now)))
    else {
        return Ok(None);
    };
    let item = match skill.recipe {
        Some((method, recipe)) => {
            let streak = history.memories.get(&skill.id).map_or(0, |memory| memory.streak);
            let level = Level::ALL[((streak + 1) / 2).clamp(0, 2) as usize];
            let problem = generate(method, recipe, level, dice.below(1_000_000_000) as u64)?;
            Some(Item { set: String::new(), problem: Arc::new(problem), index: 0 })
        }
        None => {
            let is_allowed = |item: &&Item| {
                plan.beyond_syllabus || !skill.on_syllabus || !item.question().is_beyond_syllabus
            };
            let items = skill.items.iter().filter(is_allowed).collect_vec();
            // A skipped question leaves no history, so rotate past those already offered.
            let offered = plan.asked.iter().filter(|id| **id == skill.id).count();
            let turns = items.iter().cycle().skip(offered).take(items.len());
            turns
                .min_by_key(|item| history.latest.get(&item.ids()).map(|(at, _)| *at))
                .map(|item| (*item).clone())
        }
    };
    Ok(item.map(|item| (item, history.urgency(skill, now).0)))
}
