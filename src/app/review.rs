//! The score and the questions again, after a quiz, practice or a mock exam.

use super::card::{Card, CardAction};
use super::{Activity, Navigation, Turn};
use crate::fault::Result;
use crate::tutor::{Marks, Report};
use crate::words::clock;

pub struct Review {
    pub title: String,
    pub report: Report,
    pub selected: usize,
    /// The selected question, while it is being looked at.
    pub card: Option<Card>,
}

pub enum ReviewAction {
    Select(usize),
    Look(usize),
    Card(CardAction),
    OpenWorking,
    Back,
}

/// Marks that were not won, and why.
#[derive(Debug, PartialEq)]
pub struct Loss {
    pub marks: Marks,
    /// Completes "lost to …".
    pub reason: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Right,
    Wrong,
    NotAnswered,
}

impl Review {
    pub fn new(title: String, report: Report) -> Self {
        Self { title, report, selected: 0, card: None }
    }

    /// The marks that each question with this fate was worth.
    fn worth(&self, wanted: Fate) -> impl Iterator<Item = Marks> {
        self.report.rows.iter().filter_map(move |(item, _, grade)| {
            let fate = match grade {
                Some(grade) if grade.is_right => Fate::Right,
                Some(_) => Fate::Wrong,
                None => Fate::NotAnswered,
            };
            (fate == wanted).then(|| Marks::whole(item.question().marks))
        })
    }

    pub fn tally(&self) -> String {
        let [right, wrong, left] =
            [Fate::Right, Fate::Wrong, Fate::NotAnswered].map(|fate| self.worth(fate).count());
        let time = clock(self.report.rows.iter().map(|(_, slot, _)| slot.seconds).sum());
        format!("{right} right, {wrong} wrong, {left} not answered, in {time}.")
    }

    /// They add up to the gap between the score and the marks possible.
    pub fn losses(&self) -> Vec<Loss> {
        let mut losses = vec![];
        let mut unexplained: Marks = self.worth(Fate::Wrong).sum();
        for (rule, marks) in self.report.lost_to_mistakes() {
            unexplained.0 -= marks.0;
            losses.push(Loss { marks, reason: format!("the mistake where you {}", rule.deed) });
        }
        let others = [
            (unexplained, if losses.is_empty() { "wrong answers" } else { "other wrong answers" }),
            (self.worth(Fate::NotAnswered).sum(), "questions not answered"),
            (self.report.lost_to_negative_marking(), "negative marking, on top"),
        ];
        losses.extend(others.map(|(marks, reason)| Loss { marks, reason: reason.into() }));
        losses.retain(|loss| loss.marks.0 > 0);
        losses
    }

    fn select(&mut self, position: usize) {
        self.selected = position.min(self.report.rows.len().saturating_sub(1));
    }

    fn look(&mut self) -> Result<()> {
        if let Some((item, slot, grade)) = self.report.rows.get(self.selected) {
            let mut card = Card::new(item.clone(), &slot.response)?;
            card.reveal(grade.clone());
            self.card = Some(card);
        }
        Ok(())
    }
}

impl Activity for Review {
    type Action = ReviewAction;

    fn update(&mut self, action: ReviewAction, turn: &mut Turn) -> Result<()> {
        match action {
            ReviewAction::Select(position) => self.select(position),
            ReviewAction::Look(position) => {
                self.select(position);
                self.look()?;
            }
            ReviewAction::Card(action) => {
                if let Some(card) = &mut self.card {
                    card.apply(action);
                }
            }
            ReviewAction::OpenWorking => {
                if self.card.is_none() {
                    self.look()?;
                }
                self.card.iter().try_for_each(|card| card.open_working(turn))?;
            }
            ReviewAction::Back if self.card.is_some() => self.card = None,
            ReviewAction::Back => turn.navigate(Navigation::Close),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::testing::{FrontEnd, TWO_QUESTIONS, problem};
    use crate::tutor::{Item, Posed, Slot};

    /// The NAT is left out, and the MCQ is answered wrongly.
    fn review() -> Review {
        let row = |(item, response): (Item, &str)| {
            let posed = Posed::new(&item.problem, item.index).unwrap();
            let grade = (!response.is_empty()).then(|| posed.grade(&posed.read(response).unwrap()));
            (item, Slot { response: response.into(), ..Slot::default() }, grade)
        };
        let rows = Item::of("set", &problem(TWO_QUESTIONS)).zip(["", "B"]).map(row).collect();
        Review::new("Two".into(), Report { rows })
    }

    #[test]
    fn the_losses_account_for_every_mark() {
        let review = review();
        let lost: Marks = review.losses().iter().map(|loss| loss.marks).sum();
        assert_eq!(
            (review.losses().len(), lost.0),
            (3, review.report.possible().0 - review.report.score().0)
        );
        assert_eq!(review.tally(), "0 right, 1 wrong, 1 not answered, in 0:00.");
    }

    #[test]
    fn a_question_is_looked_at_with_its_answer() {
        let mut front = FrontEnd::new();
        let mut review = review();
        front.act(&mut review, [ReviewAction::Look(9)]);
        assert_eq!(review.card.as_ref().unwrap().typed(), "B");
        front.act(&mut review, [ReviewAction::Back]);
        assert!(review.card.is_none() && front.navigation.is_none());
    }
}
