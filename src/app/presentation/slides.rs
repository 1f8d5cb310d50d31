//! A set as a sequence of slides, and what each one shows.

use crate::app::Turn;
use crate::app::card::{Card, CardState};
use crate::app::playback::Playback;
use crate::fault::Result;
use crate::problem::{Problem, ProblemSet};
use crate::tutor::Item;
use std::sync::Arc;

/// A problem's questions come before its trace, which would give them away.
#[derive(Clone, Copy, PartialEq)]
pub enum Slide {
    Lesson,
    Title(usize),
    Question(usize, usize),
    Answer(usize, usize),
    Trace(usize),
    End,
}

pub enum Showing {
    Lesson,
    Words { heading: String, text: String },
    End,
    Card(Box<Card>),
    Playback(Box<Playback>),
}

pub fn slides(set: &ProblemSet) -> Vec<Slide> {
    let of_problem = |(index, problem): (usize, &Arc<Problem>)| {
        let questions = (0..problem.questions.len()).flat_map(move |question| {
            [Slide::Question(index, question), Slide::Answer(index, question)]
        });
        let title =
            (set.problems.len() > 1 || !problem.text.is_empty()).then_some(Slide::Title(index));
        title
            .into_iter()
            .chain(questions)
            .chain((!problem.spec.data.is_empty()).then_some(Slide::Trace(index)))
    };
    let lesson = (!set.lesson.is_empty()).then_some(Slide::Lesson);
    lesson
        .into_iter()
        .chain(set.problems.iter().enumerate().flat_map(of_problem))
        .chain([Slide::End])
        .collect()
}

impl Slide {
    pub fn problem(self) -> Option<usize> {
        match self {
            Self::Title(index)
            | Self::Question(index, _)
            | Self::Answer(index, _)
            | Self::Trace(index) => Some(index),
            Self::Lesson | Self::End => None,
        }
    }

    /// The same slide of the problem at another position.
    pub fn of_problem(self, index: usize) -> Self {
        match self {
            Self::Title(_) => Self::Title(index),
            Self::Question(_, question) => Self::Question(index, question),
            Self::Answer(_, question) => Self::Answer(index, question),
            Self::Trace(_) => Self::Trace(index),
            Self::Lesson | Self::End => self,
        }
    }

    pub fn showing(self, set: &ProblemSet, turn: &mut Turn) -> Result<Showing> {
        let problems = &set.problems;
        Ok(match self {
            Self::Lesson => Showing::Lesson,
            Self::End => Showing::End,
            Self::Title(index) => Showing::Words {
                heading: problems[index].title.clone(),
                text: problems[index].text.clone(),
            },
            Self::Trace(index) => {
                Showing::Playback(Box::new(Playback::start(&problems[index], turn)?))
            }
            Self::Question(index, question) | Self::Answer(index, question) => {
                let mut card = Card::new(
                    Item { set: set.id.clone(), problem: problems[index].clone(), index: question },
                    "",
                )?;
                card.state = CardState::Shown;
                if matches!(self, Self::Answer(..)) {
                    let working =
                        card.posed.answer.as_ref().and_then(|answer| answer.working().ok());
                    card.working =
                        working.map(|(story, step)| story.scene(step).working).unwrap_or_default();
                    card.reveal(None);
                }
                Showing::Card(Box::new(card))
            }
        })
    }
}
