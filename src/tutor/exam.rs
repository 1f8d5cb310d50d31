//! A mock exam under GATE's rules: its paper, its palette and its report.

use super::{Grade, Item, Marks, Posed, Skill, generate};
use crate::fault::Result;
use crate::method::Level;
use crate::number::Dice;
use crate::problem::ProblemSet;
use crate::trace::Rule;
use itertools::Itertools;
use std::sync::Arc;

/// The papers on offer, with their numbers of questions.
pub const LENGTHS: [(&str, usize); 4] =
    [("Short", 10), ("Medium", 20), ("Long", 35), ("As long as GATE", 65)];
/// 180 minutes for 100 marks.
pub const SECONDS_PER_MARK: u64 = 108;

/// A question's state on the palette.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    NotVisited,
    NotAnswered,
    Answered,
    Marked,
    AnsweredAndMarked,
}

impl Standing {
    pub const ALL: [Self; 5] = [
        Self::NotVisited,
        Self::NotAnswered,
        Self::Answered,
        Self::Marked,
        Self::AnsweredAndMarked,
    ];

    pub fn name(self) -> &'static str {
        ["not visited", "not answered", "answered", "for review", "answered, for review"]
            [self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slot {
    pub is_visited: bool,
    pub is_marked: bool,
    /// As typed; empty if there is none.
    pub response: String,
    pub seconds: u64,
}

impl Slot {
    pub fn standing(&self) -> Standing {
        match (self.is_visited, self.is_marked, self.response.is_empty()) {
            (_, true, false) => Standing::AnsweredAndMarked,
            (_, true, true) => Standing::Marked,
            (_, false, false) => Standing::Answered,
            (true, ..) => Standing::NotAnswered,
            _ => Standing::NotVisited,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Exam {
    /// One question to a problem, whose id holds its set's id on a line before its own.
    pub paper: ProblemSet,
    pub slots: Vec<Slot>,
    pub current: usize,
}

/// GATE's mix: 30 one-mark questions in every 65.
fn one_mark_share(questions: usize) -> usize {
    (questions * 30 + 32) / 65
}

impl Exam {
    /// Two questions in five are written ones, and the rest are new.
    pub fn new(
        skills: &[Skill],
        questions: usize,
        beyond_syllabus: bool,
        dice: &mut Dice,
    ) -> Result<Self> {
        let recipes = skills
            .iter()
            .filter(|skill| beyond_syllabus || skill.on_syllabus)
            .filter_map(|skill| skill.recipe);
        let mut recipes = dice.shuffled(&recipes.collect_vec()).into_iter().cycle();
        let written = skills.iter().flat_map(|skill| &skill.items);
        let written = written
            .filter(|item| beyond_syllabus || !item.question().is_beyond_syllabus)
            .collect_vec();
        // Two questions on one problem could give each other away.
        let written = dice
            .shuffled(&written)
            .into_iter()
            .unique_by(|item| (&item.set, &item.problem.id))
            .collect_vec();
        let one_mark = one_mark_share(questions);
        let mut items = vec![];
        for (marks, count) in [(1, one_mark), (2, questions - one_mark)] {
            let mut band = written
                .iter()
                .filter(|item| item.question().marks == marks)
                .take(count * 2 / 5)
                .map(|item| (*item).clone())
                .collect_vec();
            for (method, recipe) in recipes.by_ref().take(count - band.len()) {
                let level = if marks == 1 { Level::Easy } else { dice.one_of(&Level::ALL[1..]) };
                let problem = generate(method, recipe, level, dice.below(1_000_000_000) as u64)?;
                band.push(Item { set: String::new(), problem: Arc::new(problem), index: 0 });
            }
            items.extend(
                dice.shuffled(&band).into_iter().sorted_by_key(|item| item.question().kind),
            );
        }
        let problem = |item: &Item| {
            let mut problem = (*item.problem).clone();
            (problem.id, problem.questions) =
                (format!("{}\n{}", item.set, problem.id), vec![item.question().clone()]);
            Arc::new(problem)
        };
        let paper = ProblemSet {
            id: "mock".into(),
            title: "Mock exam".into(),
            problems: items.iter().map(problem).collect(),
            ..ProblemSet::default()
        };
        Ok(Self::unopened(paper))
    }

    pub fn unopened(paper: ProblemSet) -> Self {
        Self { slots: vec![Slot::default(); paper.problems.len()], paper, current: 0 }
    }

    pub fn minutes_for(questions: usize) -> u64 {
        (2 * questions - one_mark_share(questions)) as u64 * SECONDS_PER_MARK / 60
    }

    /// The question at a position, under the ids that it has outside the paper.
    pub fn item(&self, position: usize) -> Item {
        let mut problem = (*self.paper.problems[position]).clone();
        let name = std::mem::take(&mut problem.id);
        let (set, id) = name.split_once('\n').unwrap_or(("", &name));
        problem.id = id.into();
        Item { set: set.into(), problem: Arc::new(problem), index: 0 }
    }

    pub fn marks(&self) -> usize {
        self.paper.problems.iter().map(|problem| problem.questions[0].marks).sum()
    }

    /// The clock runs only while a question is on screen.
    pub fn seconds_left(&self) -> u64 {
        (self.marks() as u64 * SECONDS_PER_MARK)
            .saturating_sub(self.slots.iter().map(|slot| slot.seconds).sum())
    }

    pub fn report(&self) -> Result<Report> {
        let row = |(position, slot): (usize, &Slot)| {
            let item = self.item(position);
            let posed = Posed::new(&item.problem, 0)?;
            let grade = posed
                .read(&slot.response)
                .ok()
                .filter(|_| !slot.response.is_empty())
                .map(|response| posed.grade(&response));
            Ok((item, slot.clone(), grade))
        };
        Ok(Report { rows: self.slots.iter().enumerate().map(row).collect::<Result<_>>()? })
    }
}

/// The outcome of any sitting: each question, what was done with it, and its grade if it was answered.
#[derive(Clone, Default)]
pub struct Report {
    pub rows: Vec<(Item, Slot, Option<Grade>)>,
}

impl Report {
    fn grades(&self) -> impl Iterator<Item = (&Item, &Grade)> {
        self.rows.iter().filter_map(|(item, _, grade)| Some((item, grade.as_ref()?)))
    }

    pub fn score(&self) -> Marks {
        self.grades().map(|(_, grade)| grade.marks).sum()
    }

    pub fn possible(&self) -> Marks {
        self.rows.iter().map(|(item, ..)| Marks::whole(item.question().marks)).sum()
    }

    pub fn lost_to_negative_marking(&self) -> Marks {
        self.grades().map(|(_, grade)| Marks(-grade.marks.0.min(0))).sum()
    }

    /// The marks of the questions that each mistake cost, most first. A question counts only if it singles one out.
    pub fn lost_to_mistakes(&self) -> Vec<(&'static Rule, Marks)> {
        let losses = self.grades().filter_map(|(item, grade)| {
            Some((grade.mistake?, Marks::whole(item.question().marks)))
        });
        let total = |losses: Vec<(&'static Rule, Marks)>| {
            (losses[0].0, losses.iter().map(|(_, marks)| *marks).sum::<Marks>())
        };
        let totals = losses.into_group_map_by(|(rule, _)| rule.id).into_values().map(total);
        totals.sorted_by_key(|(rule, marks)| (std::cmp::Reverse(*marks), rule.id)).collect()
    }
}
