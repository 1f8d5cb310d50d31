//! What can be practised: the generator's skills and each unit's own questions, in course order.

use super::Posed;
use crate::data::EXACT_LIMIT;
use crate::fault::{Fault, Result};
use crate::method::{Method, Recipe, all_recipes};
use crate::problem::{Problem, ProblemSet};
use std::sync::Arc;

/// One question, with the ids that its progress is stored under.
#[derive(Clone, Debug)]
pub struct Item {
    /// Empty for a generated problem.
    pub set: String,
    pub problem: Arc<Problem>,
    pub index: usize,
}

impl Item {
    pub fn all(set: &ProblemSet) -> impl Iterator<Item = Self> {
        set.problems.iter().flat_map(|problem| Self::of(&set.id, problem))
    }

    pub fn of(set: &str, problem: &Arc<Problem>) -> impl Iterator<Item = Self> {
        (0..problem.questions.len()).map(|index| Self {
            set: set.into(),
            problem: problem.clone(),
            index,
        })
    }

    pub fn question(&self) -> &crate::problem::Question {
        &self.problem.questions[self.index]
    }

    pub fn ids(&self) -> [String; 3] {
        [self.set.clone(), self.problem.id.clone(), self.question().id.clone()]
    }

    /// A question that names no skill practises its unit.
    pub fn skill(&self) -> &str {
        if self.question().skill.is_empty() { &self.set } else { &self.question().skill }
    }
}

#[derive(Clone, Debug)]
pub struct Skill {
    pub id: String,
    pub title: String,
    pub on_syllabus: bool,
    pub recipe: Option<(&'static Method, &'static Recipe)>,
    /// The written questions that practise it.
    pub items: Vec<Item>,
}

impl Skill {
    /// One that only the student's history knows, from a set that is not open.
    pub fn named(id: &str) -> Self {
        Self { id: id.into(), title: id.into(), on_syllabus: false, recipe: None, items: vec![] }
    }
}

pub fn skills(sets: &[Arc<ProblemSet>]) -> Vec<Skill> {
    let generated = |(method, recipe): (&'static Method, &'static Recipe)| Skill {
        id: recipe.skill.into(),
        title: recipe.title.into(),
        on_syllabus: recipe.on_syllabus && method.on_syllabus,
        recipe: Some((method, recipe)),
        items: vec![],
    };
    let (mut unplaced, mut skills): (Vec<Skill>, Vec<Skill>) =
        (all_recipes().map(generated).collect(), vec![]);
    // The course is linted, but a user's set may hold a faulty question, or data too large to work by hand.
    let is_fit = |(set, item): &(&Arc<ProblemSet>, Item)| {
        set.path.is_none()
            || (item.problem.spec.data.len() <= EXACT_LIMIT
                && Posed::sound(&item.problem, item.index)
                    .is_ok_and(|posed| posed.statement().is_ok()))
    };
    for (set, item) in
        sets.iter().flat_map(|set| Item::all(set).map(move |item| (set, item))).filter(is_fit)
    {
        let position =
            skills.iter().position(|skill| skill.id == item.skill()).unwrap_or_else(|| {
                let title = if item.skill() == set.id {
                    format!("Unit: {}", set.title)
                } else {
                    item.skill().into()
                };
                let written = Skill { title, ..Skill::named(item.skill()) };
                skills.push(
                    unplaced
                        .extract_if(.., |skill| skill.id == item.skill())
                        .next()
                        .unwrap_or(written),
                );
                skills.len() - 1
            });
        let skill = &mut skills[position];
        skill.on_syllabus |= skill.recipe.is_none() && !item.question().is_beyond_syllabus;
        skill.items.push(item);
    }
    skills.into_iter().chain(unplaced).collect()
}

/// A problem by its id, or as `set#id`. Earlier sets are searched first.
pub fn find_problem<'a>(
    sets: &'a [Arc<ProblemSet>],
    name: &str,
) -> Result<(&'a Arc<ProblemSet>, &'a Arc<Problem>)> {
    let all = || sets.iter().flat_map(|set| set.problems.iter().map(move |problem| (set, problem)));
    let is_named = |(set, problem): &(&Arc<ProblemSet>, &Arc<Problem>)| {
        problem.id == name || name.split_once('#') == Some((&set.id, &problem.id))
    };
    all().find(is_named).ok_or_else(|| {
        Fault::unknown("problem", name, all().map(|(_, problem)| problem.id.as_str()))
    })
}
