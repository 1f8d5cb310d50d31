//! When a skill is next due, by FSRS. Times are seconds since 1970.

use fsrs::{FSRS, MemoryState};

pub const DAY: i64 = 86_400;
/// A missed skill comes back within the same sitting.
const RELEARN: i64 = 5 * 60;
const RETENTION: f32 = 0.9;
/// A skill that is remembered for this many days counts as mastered.
const MASTERED_DAYS: f32 = 21.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Memory {
    pub stability: f32,
    pub difficulty: f32,
    pub reviewed: i64,
    pub due: i64,
    pub asked: i64,
    pub right: i64,
    /// Right answers since the last wrong one.
    pub streak: i64,
}

impl Memory {
    pub fn after(self, is_right: bool, now: i64) -> Self {
        let state = (self.asked > 0)
            .then_some(MemoryState { stability: self.stability, difficulty: self.difficulty });
        let days =
            if self.asked > 0 { ((now - self.reviewed) / DAY).clamp(0, 36_500) as u32 } else { 0 };
        let counted = Self {
            reviewed: now,
            due: now + RELEARN,
            asked: self.asked + 1,
            right: self.right + i64::from(is_right),
            streak: if is_right { self.streak + 1 } else { 0 },
            ..self
        };
        let Ok(states) = FSRS::default().next_states(state, RETENTION, days) else {
            return counted;
        };
        let next = if is_right { states.good } else { states.again };
        let due =
            if is_right { now + (next.interval.max(1.0) * DAY as f32) as i64 } else { counted.due };
        Self {
            stability: next.memory.stability,
            difficulty: next.memory.difficulty,
            due,
            ..counted
        }
    }

    /// Never after the start of the exam day, while that is ahead.
    pub fn due_before(&self, exam: Option<i64>) -> i64 {
        match exam.filter(|exam| self.reviewed < *exam) {
            Some(exam) => self.due.min((exam - DAY).max(self.reviewed.midpoint(exam))),
            None => self.due,
        }
    }

    /// From 0 to 1: half for a run of three right answers, half for how long the memory lasts.
    pub fn mastery(&self) -> f64 {
        let lasting = if self.streak > 0 { (self.stability / MASTERED_DAYS).min(1.0) } else { 0.0 };
        (self.streak.min(3) as f64 / 3.0 + f64::from(lasting)) / 2.0
    }
}
