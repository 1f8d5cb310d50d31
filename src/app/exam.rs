//! Sitting a mock exam.

use super::card::{Card, CardAction};
use super::{Activity, Advice, Destination, Direction, Navigation, Turn};
use crate::fault::Result;
use crate::problem::Kind;
use crate::progress::{Change, ExamChange};
use crate::tutor::{Exam, Marks, Slot, Standing, skills};
use std::time::Duration;

/// A longer gap between ticks means that the computer slept, and is not counted.
const LONGEST_TICK: u64 = 30;
const SAVE_EVERY: u64 = 5;

pub struct Sitting {
    id: i64,
    pub exam: Exam,
    pub card: Card,
    /// The saved response that the card was last filled in with.
    shown_response: String,
    /// The time up to which the clock has been charged.
    counted: Duration,
}

pub enum ExamAction {
    Card(CardAction),
    SaveAndNext,
    MarkForReviewAndNext,
    Clear,
    /// Without saving the answer in hand, as in GATE.
    Move(Direction),
    GoTo(usize),
    Submit,
    /// Some time has passed.
    Tick,
    /// Saves the time spent, before the front end closes.
    SaveTheTime,
    Leave,
}

impl Sitting {
    pub fn start(questions: usize, beyond_syllabus: bool, turn: &mut Turn) -> Result<Self> {
        let exam = Exam::new(&skills(turn.sets), questions, beyond_syllabus, turn.dice)?;
        // It comes from the clock, so that two copies that cannot write yet still differ.
        let id = (turn.now.as_micros() as i64).max(turn.records.greatest_exam_id() + 1);
        turn.save(Change::Exam { id, change: ExamChange::Start(exam.paper.clone()) });
        Self::resume(id, exam, turn)
    }

    pub fn resume(id: i64, exam: Exam, turn: &mut Turn) -> Result<Self> {
        let card = Card::new(exam.item(exam.current), "")?;
        let mut sitting = Self { id, exam, card, shown_response: String::new(), counted: turn.now };
        sitting.show(sitting.exam.current, turn)?;
        Ok(sitting)
    }

    pub fn title(&self) -> String {
        let penalty = match self.card.kind() {
            Kind::Mcq => format!(", {} if wrong", Marks(-(self.card.item.question().marks as i64))),
            Kind::Msq | Kind::Nat => String::new(),
        };
        let number = self.exam.current + 1;
        format!("Question {number} of {} · {}{penalty}", self.exam.slots.len(), self.card.badge())
    }

    pub fn count(&self, standing: Standing) -> usize {
        self.exam.slots.iter().filter(|slot| slot.standing() == standing).count()
    }

    pub fn answered(&self) -> usize {
        self.count(Standing::Answered) + self.count(Standing::AnsweredAndMarked)
    }

    /// Takes in what another copy has saved. If the records cannot be read, this copy goes on with its own.
    fn catch_up(&mut self, turn: &Turn) {
        let kept = turn.records.exam_slots(self.id, self.exam.slots.len()).unwrap_or_default();
        for (own, kept) in self.exam.slots.iter_mut().zip(kept) {
            // Each copy keeps its own clock, or two open at once would run it twice as fast.
            *own = Slot { seconds: own.seconds, ..kept };
        }
    }

    fn save(&mut self, change: ExamChange, turn: &mut Turn) {
        change.apply_to_slots(&mut self.exam.slots);
        turn.save(Change::Exam { id: self.id, change });
    }

    fn save_the_time(&mut self, turn: &mut Turn) {
        let position = self.exam.current;
        self.save(ExamChange::Visit { position, seconds: self.exam.slots[position].seconds }, turn);
    }

    fn show(&mut self, position: usize, turn: &mut Turn) -> Result<()> {
        self.save_the_time(turn);
        self.exam.current = position;
        self.save(ExamChange::Show { position }, turn);
        self.save_the_time(turn);
        self.shown_response.clone_from(&self.exam.slots[position].response);
        self.card = Card::new(self.exam.item(position), &self.shown_response)?;
        Ok(())
    }

    fn go(&mut self, position: usize, turn: &mut Turn) -> Result<()> {
        if self.card.typed() != self.shown_response {
            turn.advise(Advice::AnswerWasNotSaved(self.exam.current + 1));
        }
        self.show(position.min(self.exam.slots.len() - 1), turn)
    }

    /// A response that is as it was shown is not written again, since another copy may have changed it.
    fn respond(&mut self, response: String, turn: &mut Turn) {
        if response != self.shown_response {
            self.shown_response.clone_from(&response);
            self.save(ExamChange::Respond { position: self.exam.current, response }, turn);
        }
    }

    fn save_and_next(&mut self, is_marked: bool, turn: &mut Turn) -> Result<()> {
        let is_plain = |letter: char| letter.is_ascii_digit() || "+-.".contains(letter);
        if !self.card.text.trim().chars().all(is_plain) {
            turn.advise(Advice::TypeAPlainDecimal);
            return Ok(());
        }
        let typed = self.card.typed();
        if !typed.is_empty() {
            self.card.posed.read(&typed)?;
        }
        self.respond(typed, turn);
        self.save(ExamChange::MarkForReview { position: self.exam.current, is_marked }, turn);
        self.go(Direction::Forward.cycled(self.exam.current, self.exam.slots.len()), turn)?;
        if self.exam.current == 0 {
            turn.advise(Advice::PaperHasComeRound);
        }
        Ok(())
    }

    fn submit(&mut self, turn: &mut Turn) -> Result<()> {
        self.save_the_time(turn);
        let report = self.exam.report()?;
        self.save(ExamChange::Finish { report: report.clone(), at: turn.seconds() }, turn);
        turn.navigate(Navigation::Replace(Destination::Review {
            title: "Mock exam".into(),
            report,
        }));
        Ok(())
    }

    fn tick(&mut self, turn: &mut Turn) -> Result<()> {
        if turn.records.is_exam_finished(self.id).unwrap_or(false) {
            turn.tell("This paper has been submitted in another window.");
            return self.submit(turn);
        }
        let passed = turn.now.saturating_sub(self.counted).as_secs();
        self.counted = (self.counted + Duration::from_secs(passed)).min(turn.now);
        let charged = if passed > LONGEST_TICK { 0 } else { passed.min(self.exam.seconds_left()) };
        let before = self.exam.slots[self.exam.current].seconds;
        self.exam.slots[self.exam.current].seconds += charged;
        if self.exam.seconds_left() == 0 {
            turn.tell("Time is up, and the paper has been submitted.");
            return self.submit(turn);
        }
        if (before + charged) / SAVE_EVERY != before / SAVE_EVERY {
            self.save_the_time(turn);
        }
        Ok(())
    }
}

impl Activity for Sitting {
    type Action = ExamAction;

    fn update(&mut self, action: ExamAction, turn: &mut Turn) -> Result<()> {
        self.catch_up(turn);
        match action {
            ExamAction::Card(action) => self.card.apply(action),
            ExamAction::SaveAndNext => self.save_and_next(false, turn)?,
            ExamAction::MarkForReviewAndNext => self.save_and_next(true, turn)?,
            ExamAction::Clear => {
                self.card = Card::new(self.exam.item(self.exam.current), "")?;
                self.respond(String::new(), turn);
            }
            ExamAction::Move(direction) => {
                self.go(direction.cycled(self.exam.current, self.exam.slots.len()), turn)?
            }
            ExamAction::GoTo(position) => self.go(position, turn)?,
            ExamAction::Submit => self.submit(turn)?,
            ExamAction::Tick => self.tick(turn)?,
            ExamAction::SaveTheTime => self.save_the_time(turn),
            ExamAction::Leave => {
                self.save_the_time(turn);
                turn.advise(Advice::ExamClockHasStopped);
                turn.navigate(Navigation::Close);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::ExamAction::{Leave, Move, SaveAndNext, Tick};
    use super::*;
    use crate::app::testing::FrontEnd;
    use crate::progress::Records;

    /// Enters an answer to a question of any kind.
    fn any_answer() -> [ExamAction; 2] {
        [CardAction::Choose(0), CardAction::Type("7".into())].map(ExamAction::Card)
    }

    #[test]
    fn an_answer_counts_only_once_it_is_saved() {
        let mut front = FrontEnd::new();
        let mut sitting = front.start(|turn| Sitting::start(10, false, turn));
        front.act(&mut sitting, any_answer().into_iter().chain([Move(Direction::Forward)]));
        assert_eq!(
            (sitting.answered(), front.advice.clone()),
            (0, vec![Advice::AnswerWasNotSaved(1)])
        );
        front.act(&mut sitting, any_answer().into_iter().chain([SaveAndNext]));
        assert_eq!((sitting.answered(), sitting.exam.current), (1, 2));
    }

    #[test]
    fn the_clock_skips_a_sleep_and_stops_while_the_paper_is_closed() {
        let mut front = FrontEnd::new();
        let mut sitting = front.start(|turn| Sitting::start(10, false, turn));
        let full = sitting.exam.seconds_left();
        for seconds in [3, 3600] {
            front.wait(seconds);
            front.act(&mut sitting, [Tick]);
        }
        front.act(&mut sitting, [Leave]);
        front.wait(20);
        let (id, exam) = front.records().open_exam().unwrap().unwrap();
        let mut resumed = front.start(|turn| Sitting::resume(id, exam, turn));
        front.act(&mut resumed, [Tick]);
        assert_eq!(resumed.exam.seconds_left(), full - 3);
    }

    #[test]
    fn the_paper_submits_itself_when_time_is_up() {
        let mut front = FrontEnd::new();
        let mut sitting = front.start(|turn| Sitting::start(10, false, turn));
        for _ in 0..sitting.exam.seconds_left().div_ceil(LONGEST_TICK) {
            assert!(front.navigation.is_none());
            front.wait(LONGEST_TICK);
            front.act(&mut sitting, [Tick]);
        }
        assert!(matches!(front.navigation, Some(Navigation::Replace(Destination::Review { .. }))));
        assert!(front.records().open_exam().unwrap().is_none());
    }
}
