//! One question in front of a person: their answer so far, and its grade once it has one.

use super::{Destination, Direction, Turn};
use crate::fault::Result;
use crate::problem::{Basis, Choice, Kind};
use crate::trace::Scene;
use crate::tutor::{Grade, Item, Posed, Response, find_problem};
use crate::words::{counted, letter};
use itertools::Itertools;
use std::sync::Arc;

pub struct Card {
    pub item: Item,
    pub posed: Arc<Posed>,
    pub statement: Scene,
    pub state: CardState,
    /// The option that is being looked at.
    pub current_option: Option<usize>,
    pub ticked: Vec<bool>,
    /// The answer to a NAT, as typed.
    pub text: String,
    pub shows_hint: bool,
    pub grade: Option<Grade>,
    /// The arithmetic to show with the key.
    pub working: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CardState {
    /// It takes an answer.
    Open,
    /// It only shows the question, as on a projector.
    Shown,
    Revealed,
}

#[derive(Clone, Debug)]
pub enum CardAction {
    /// Ticks an option; in an MSQ, ticks or unticks it.
    Choose(usize),
    Move(Direction),
    Type(String),
    ShowHint,
}

impl Card {
    /// `response` is as `typed` gives it.
    pub fn new(item: Item, response: &str) -> Result<Self> {
        let posed = Posed::sound(&item.problem, item.index)?;
        let chosen = match posed.read(response) {
            Ok(Response::Options(chosen)) => chosen,
            _ => vec![],
        };
        Ok(Self {
            statement: posed.statement()?,
            state: CardState::Open,
            current_option: chosen.first().copied(),
            ticked: (0..posed.values.len()).map(|option| chosen.contains(&option)).collect(),
            text: if posed.values.is_empty() { response.into() } else { String::new() },
            shows_hint: false,
            grade: None,
            working: vec![],
            item,
            posed: Arc::new(posed),
        })
    }

    pub fn kind(&self) -> Kind {
        self.item.question().kind
    }

    pub fn is_open(&self) -> bool {
        self.state == CardState::Open
    }

    pub fn is_revealed(&self) -> bool {
        self.state == CardState::Revealed
    }

    /// Such as `MCQ · 2 marks`.
    pub fn badge(&self) -> String {
        let marks = counted(self.item.question().marks, "mark");
        format!("{} · {marks}", self.kind().name().to_uppercase())
    }

    /// The answer as it is kept: a number, or letters between commas.
    pub fn typed(&self) -> String {
        match self.kind() {
            Kind::Nat => self.text.trim().into(),
            Kind::Mcq | Kind::Msq => {
                self.ticked.iter().positions(|ticked| *ticked).map(letter).join(",")
            }
        }
    }

    pub fn reveal(&mut self, grade: Option<Grade>) {
        self.state = CardState::Revealed;
        self.grade = grade;
    }

    pub fn apply(&mut self, action: CardAction) {
        let count = self.ticked.len();
        match action {
            CardAction::Choose(option) if option < count => self.choose(option),
            CardAction::Move(direction) if count > 0 => {
                let first = if direction == Direction::Forward { 0 } else { count - 1 };
                let option =
                    self.current_option.map_or(first, |option| direction.cycled(option, count));
                self.current_option = Some(option);
                if self.kind() == Kind::Mcq {
                    self.choose(option);
                }
            }
            CardAction::Type(text) if self.is_open() && self.kind() == Kind::Nat => {
                self.text = text
            }
            CardAction::ShowHint => self.shows_hint = true,
            CardAction::Choose(_) | CardAction::Move(_) | CardAction::Type(_) => {}
        }
    }

    fn choose(&mut self, option: usize) {
        self.current_option = Some(option);
        match self.kind() {
            _ if !self.is_open() => {}
            Kind::Msq => self.ticked[option] ^= true,
            _ => self.ticked = (0..self.ticked.len()).map(|other| other == option).collect(),
        }
    }

    /// The current option if it has evidence or working of its own, or else the first that has.
    pub fn explained_option(&self) -> Option<(usize, &Choice)> {
        let options = &self.item.question().options;
        let has_its_own =
            |option: &Choice| option.evidence.is_some() || matches!(option.basis, Basis::Claim(_));
        let positions = self.current_option.into_iter().chain(0..options.len());
        positions
            .map(|position| (position, &options[position]))
            .find(|(_, option)| has_its_own(option))
    }

    /// Opens the steps that decide the answer, or an option's evidence.
    pub(super) fn open_working(&self, turn: &mut Turn) -> Result<()> {
        let explained = self.explained_option();
        let destination = match explained.and_then(|(_, option)| option.evidence.as_ref()) {
            Some((id, claim)) => {
                let own_set_first = turn.sets.iter().sorted_by_key(|set| set.id != self.item.set);
                let sets = own_set_first.cloned().collect_vec();
                let (_, problem) = find_problem(&sets, id)?;
                let working = turn.long_job(|_| problem.solver()?.evaluate(claim)?.working())?;
                Destination::deciding(problem, working)
            }
            None => {
                let option = explained.map(|(position, _)| position);
                let working = turn.long_job(|_| self.posed.working(option))?;
                Destination::deciding(&self.item.problem, working)
            }
        };
        turn.open(destination);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::testing::problem;

    fn card(kind: &str, options: &str) -> Card {
        let question = format!("{{ type = '{kind}', text = '?', {options} }}");
        let problem = problem(&format!("points = [0, 2]; question = [{question}]"));
        Card::new(Item::of("set", &problem).next().unwrap(), "").unwrap()
    }

    #[test]
    fn an_mcq_holds_one_choice_and_follows_the_movement() {
        let mut card = card("mcq", "answer = 'distance(P1, P2)', options = ['1', '2', '3']");
        card.apply(CardAction::Choose(0));
        card.apply(CardAction::Move(Direction::Backward));
        assert_eq!(card.typed(), "C");
        card.reveal(None);
        card.apply(CardAction::Choose(1));
        assert_eq!(card.typed(), "C");
    }

    #[test]
    fn an_msq_ticks_and_unticks() {
        let options =
            "options = [{ text = 'a', claim = '1 < 2' }, { text = 'b', claim = '2 < 1' }]";
        let mut card = card("msq", options);
        [0, 1, 0].into_iter().for_each(|option| card.apply(CardAction::Choose(option)));
        assert_eq!(card.typed(), "B");
    }
}
