//! Questions with instant feedback: a fixed list, or timed practice that picks each next one.

use super::card::{Card, CardAction};
use super::{Activity, Advice, Destination, Navigation, Turn};
use crate::fault::{Fault, Result, refuse};
use crate::problem::Kind;
use crate::progress::{Attempt, Change};
use crate::tutor::{
    Item, Marks, Plan, Report, SECONDS_PER_MARK, Skill, Slot, next_question, skills,
};
use crate::words::clock;
use std::time::Duration;

pub const DRILL_MINUTES: u64 = 10;
const PRACTICE: &str = "Practice";

pub struct Quiz {
    /// In practice, it says why the question was picked.
    pub title: String,
    pub card: Card,
    source: Source,
    /// When this question appeared.
    asked: Duration,
    report: Report,
    /// How many questions are behind, answered or not.
    passed: usize,
}

pub enum QuizAction {
    Card(CardAction),
    Answer,
    /// Skips the question if it is still open.
    Next,
    OpenWorking,
    Leave,
}

enum Source {
    List { title: String, items: Vec<Item> },
    Practice { plan: Plan, skills: Vec<Skill>, ends: Duration },
}

impl Source {
    /// The next question, with the title to show above it.
    fn next(&mut self, passed: usize, turn: &mut Turn) -> Result<Option<(Card, String)>> {
        let next = match self {
            Self::List { title, items } => {
                items.get(passed).map(|item| (item.clone(), title.clone()))
            }
            Self::Practice { ends, .. } if *ends <= turn.now => None,
            Self::Practice { plan, skills, .. } => {
                let now = turn.seconds();
                let picked =
                    next_question(skills, &turn.records.history(now)?, plan, now, turn.dice)?;
                picked.map(|(item, reason)| {
                    plan.asked.push(item.skill().into());
                    let title = format!("{} ({})", item.problem.title, reason.phrase());
                    (item, title)
                })
            }
        };
        let Some((item, title)) = next else { return Ok(None) };
        Ok(Some((turn.long_job(|_| Card::new(item, ""))?, title)))
    }
}

impl Quiz {
    pub fn of(title: String, items: Vec<Item>, turn: &mut Turn) -> Result<Self> {
        Self::new(Source::List { title, items }, turn)
    }

    pub fn practice(plan: Plan, minutes: u64, turn: &mut Turn) -> Result<Self> {
        let skills = skills(turn.sets);
        if let Some(id) =
            plan.skill.as_ref().filter(|id| skills.iter().all(|skill| skill.id != **id))
        {
            return Err(Fault::unknown("skill", id, skills.iter().map(|skill| skill.id.as_str())));
        }
        let ends = turn.now + Duration::from_secs(60 * minutes);
        Self::new(Source::Practice { plan, skills, ends }, turn)
    }

    fn new(mut source: Source, turn: &mut Turn) -> Result<Self> {
        let Some((card, title)) = source.next(0, turn)? else {
            refuse!("there are no questions here")
        };
        Ok(Self { title, card, source, asked: turn.now, report: Report::default(), passed: 0 })
    }

    /// Whether its status changes with the time.
    pub fn is_timed(&self) -> bool {
        matches!(self.source, Source::Practice { .. })
    }

    pub fn status(&self, now: Duration) -> String {
        let badge = self.card.badge();
        match &self.source {
            Source::List { items, .. } => {
                let place =
                    format!("{} of {} · {badge}", (self.passed + 1).min(items.len()), items.len());
                match self.report.score() {
                    Marks(0) => place,
                    score => format!("{place} · score {score}"),
                }
            }
            Source::Practice { ends, .. } if *ends <= now => {
                format!("{badge} · time is up: last one")
            }
            Source::Practice { ends, .. } => {
                let answered = self.report.rows.last().filter(|_| !self.card.is_open());
                let spent = answered.map_or(self.seconds_spent(now), |(_, slot, _)| slot.seconds);
                let aim = self.card.item.question().marks as u64 * SECONDS_PER_MARK;
                let left = (*ends - now).as_secs();
                format!("{badge} · {} of {} · {} left", clock(spent), clock(aim), clock(left))
            }
        }
    }

    fn seconds_spent(&self, now: Duration) -> u64 {
        now.saturating_sub(self.asked).as_secs()
    }

    fn add_to_the_report(&mut self, now: Duration) {
        let response = if self.card.grade.is_some() { self.card.typed() } else { String::new() };
        let slot =
            Slot { is_visited: true, is_marked: false, response, seconds: self.seconds_spent(now) };
        self.report.rows.push((self.card.item.clone(), slot, self.card.grade.clone()));
    }

    fn answer(&mut self, turn: &mut Turn) -> Result<()> {
        let typed = self.card.typed();
        match (typed.as_str(), self.card.kind()) {
            _ if !self.card.is_open() => {}
            ("", Kind::Nat) => refuse!("type your answer first"),
            ("", _) => turn.advise(Advice::ChooseAnOption),
            _ => {
                let response = self.card.posed.read(&typed)?;
                let grade = turn.long_job(|_| Ok(self.card.posed.grade(&response)))?;
                turn.save(Change::Answer(Box::new(Attempt {
                    item: self.card.item.clone(),
                    mode: if self.is_timed() { "practice" } else { "quiz" },
                    response: typed,
                    grade: grade.clone(),
                    seconds: self.seconds_spent(turn.now),
                    at: turn.seconds(),
                })));
                self.card.reveal(Some(grade));
                self.add_to_the_report(turn.now);
            }
        }
        Ok(())
    }

    /// A question that cannot be posed is reported, and passed over the next time.
    fn advance(&mut self, turn: &mut Turn) -> Result<()> {
        self.passed += 1;
        let next = self.source.next(self.passed, turn)?;
        if self.card.is_open() {
            self.add_to_the_report(turn.now);
        }
        match next {
            Some((card, title)) => {
                self.card = card;
                self.title = title;
                self.asked = turn.now;
            }
            None => self.finish(turn),
        }
        Ok(())
    }

    fn finish(&mut self, turn: &mut Turn) {
        let title = if self.is_timed() { PRACTICE.into() } else { self.title.clone() };
        let report = std::mem::take(&mut self.report);
        turn.navigate(Navigation::Replace(Destination::Review { title, report }));
    }
}

impl Activity for Quiz {
    type Action = QuizAction;

    fn update(&mut self, action: QuizAction, turn: &mut Turn) -> Result<()> {
        match action {
            QuizAction::Card(action) => self.card.apply(action),
            QuizAction::Answer => self.answer(turn)?,
            QuizAction::Next => self.advance(turn)?,
            QuizAction::OpenWorking => self.card.open_working(turn)?,
            QuizAction::Leave if self.report.rows.len() > 1 => self.finish(turn),
            QuizAction::Leave => turn.navigate(Navigation::Close),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::QuizAction::{Answer, Next};
    use super::*;
    use crate::app::testing::{FrontEnd, TWO_QUESTIONS, problem};

    fn report_shown(front: FrontEnd) -> Report {
        match front.navigation {
            Some(Navigation::Replace(Destination::Review { report, .. })) => report,
            _ => panic!("the review was not opened"),
        }
    }

    #[test]
    fn an_answer_is_saved_once_and_a_skipped_question_not_at_all() {
        let mut front = FrontEnd::new();
        let items = Item::of("set", &problem(TWO_QUESTIONS)).collect();
        let mut quiz = front.start(|turn| Quiz::of("Two".into(), items, turn));
        front.wait(40);
        front.act(
            &mut quiz,
            [QuizAction::Card(CardAction::Type("2".into())), Answer, Answer, Next, Answer],
        );
        assert_eq!(front.advice, [Advice::ChooseAnOption]);
        assert_eq!(quiz.status(front.now), "2 of 2 · MCQ · 1 mark · score 1");
        front.act(&mut quiz, [Next]);
        assert_eq!(front.answers_saved, 1);
        let seconds: Vec<u64> =
            report_shown(front).rows.iter().map(|(_, slot, _)| slot.seconds).collect();
        assert_eq!(seconds, [40, 0]);
    }

    #[test]
    fn practice_ends_after_the_question_in_hand_when_time_is_up() {
        let mut front = FrontEnd::new();
        let mut quiz = front.start(|turn| Quiz::practice(Plan::default(), 1, turn));
        front.act(&mut quiz, [Next]);
        front.wait(60);
        assert!(quiz.status(front.now).ends_with("time is up: last one"));
        front.act(&mut quiz, [Next]);
        assert_eq!(report_shown(front).rows.len(), 2);
    }
}
