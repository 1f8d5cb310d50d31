//! Progress at a glance.

use crate::problem::ProblemSet;
use crate::trace::{Cell, Rule, Table};
use crate::tutor::{DAY, History, Marks, Skill, skills};
use crate::words::counted;
use itertools::Itertools;
use std::sync::Arc;

pub const TREND_DAYS: i64 = 28;

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub history: History,
    /// For each recent day with any answer, oldest first: how many days ago, the answers, and the right ones.
    pub trend: Vec<(i64, i64, i64)>,
    /// The student's own, most frequent first.
    pub mistakes: Vec<(&'static Rule, i64)>,
    /// Each finished mock's score and the marks possible, oldest first.
    pub exams: Vec<(Marks, Marks)>,
}

impl Summary {
    /// All answers, and the right ones.
    pub fn totals(&self) -> (i64, i64) {
        self.history
            .memories
            .values()
            .fold((0, 0), |(asked, right), memory| (asked + memory.asked, right + memory.right))
    }

    pub fn headlines(&self, now: i64) -> Vec<String> {
        let (asked, right) = self.totals();
        let mut lines = vec![match asked {
            0 => "No answers yet. Practice and quizzes fill this in.".into(),
            _ => format!("{}, {}% right.", counted(asked as usize, "answer"), 100 * right / asked),
        }];
        if let Some(exam) = self.history.exam.filter(|exam| *exam > now) {
            lines[0] +=
                &format!(" The exam is in {}.", counted(((exam - now) / DAY + 1) as usize, "day"));
        }
        if self.trend.len() > 1 {
            let days = self
                .trend
                .iter()
                .tail(7)
                .map(|(_, asked, right)| format!("{}%", 100 * right / asked))
                .join(" → ");
            lines.push(format!("Right, day by day: {days}"));
        }
        if !self.exams.is_empty() {
            let scores = self
                .exams
                .iter()
                .tail(5)
                .map(|(score, possible)| format!("{score}/{possible}"))
                .join(" → ");
            lines.push(format!("Mock exams: {scores}"));
        }
        lines
    }

    /// Those of the sets, the syllabus first, then any others that have been answered.
    pub fn skills(&self, sets: &[Arc<ProblemSet>]) -> Vec<Skill> {
        let known = skills(sets).into_iter().sorted_by_key(|skill| !skill.on_syllabus);
        known
            .chain(self.history.memories.keys().sorted().map(|id| Skill::named(id)))
            .unique_by(|skill| skill.id.clone())
            .collect()
    }

    /// A row for each skill, in their order.
    pub fn skill_table(&self, skills: &[Skill], now: i64) -> Table {
        let row = |skill: &Skill| {
            let title =
                Cell::new(format!("{}{}", skill.title, if skill.on_syllabus { "" } else { " *" }));
            let Some(memory) = self.history.memories.get(&skill.id) else {
                return vec![title, Cell::pending(), Cell::pending(), Cell::pending()];
            };
            let filled = (memory.mastery() * 10.0).round() as usize;
            let due = match memory.due_before(self.history.exam) - now {
                ..=0 => "now".into(),
                wait if wait < DAY / 2 => "today".into(),
                wait => format!("in {}", counted(((wait + DAY / 2) / DAY) as usize, "day")),
            };
            let mastery = Cell::new(format!("{}{}", "■".repeat(filled), "·".repeat(10 - filled)));
            vec![
                title,
                mastery,
                Cell::new(format!("{}/{}", memory.right, memory.asked)),
                Cell::new(due),
            ]
        };
        Table {
            rows: skills.iter().map(row).collect(),
            ..Table::new("Skills (* beyond the syllabus)", ["", "mastery", "right", "review"])
        }
    }

    pub fn mistake_lines(&self) -> Vec<String> {
        self.mistakes
            .iter()
            .map(|(rule, times)| format!("{times}× you {}. {}", rule.deed, rule.ours))
            .collect()
    }
}
