//! Stepping through a problem alone, perhaps predicting each result.

use super::playback::{Playback, PlaybackAction};
use super::prediction::Prediction;
use super::{Activity, Advice, Destination, Direction, Navigation, PresentationStart, Turn};
use crate::fault::Result;
use crate::method::Story;
use crate::problem::{Problem, ProblemSet};
use crate::trace::Pace;
use crate::tutor::Item;
use std::sync::Arc;
use std::time::Duration;

/// The time between two steps of autoplay.
pub const BEAT: Duration = Duration::from_millis(1200);
/// The set under which answers about a changed problem are kept.
const CHANGED_SET: &str = "what-if";

pub struct Stepper {
    pub playback: Playback,
    pub is_predicting: bool,
    pub prediction: Option<Prediction>,
    /// The set that answers to its questions are kept under, if they can be asked from here.
    set: Option<String>,
    original: Arc<Problem>,
    /// When autoplay takes its next step.
    next_beat: Option<Duration>,
}

pub enum StepperAction {
    Playback(PlaybackAction),
    Step(Direction),
    TogglePredicting,
    TypePrediction(String),
    CheckPrediction,
    RevealPrediction,
    ToggleAutoplay,
    Pause,
    /// Some time has passed.
    Tick,
    OpenQuiz,
    Present,
    Back,
}

impl Stepper {
    pub fn start(set: String, problem: &Arc<Problem>, turn: &mut Turn) -> Result<Self> {
        if problem.spec.method.is_no_method() && problem.questions.is_empty() {
            turn.advise(Advice::ChooseAMethod);
        }
        Ok(Self::new(Playback::start(problem, turn)?, Some(set)))
    }

    pub fn at(problem: &Arc<Problem>, story: Story, step: usize, turn: &mut Turn) -> Result<Self> {
        Ok(Self::new(Playback::at(problem, story, step, turn)?, None))
    }

    fn new(playback: Playback, set: Option<String>) -> Self {
        let original = playback.problem.clone();
        Self { playback, is_predicting: false, prediction: None, set, original, next_beat: None }
    }

    pub fn is_playing(&self) -> bool {
        self.next_beat.is_some()
    }

    pub fn has_a_quiz(&self) -> bool {
        self.set.is_some() && !self.playback.problem.questions.is_empty()
    }

    fn step(&mut self, direction: Direction, turn: &mut Turn) -> Result<()> {
        self.prediction = None;
        let has_moved = self.playback.advance(Pace::Step, direction, turn)?;
        if has_moved && direction == Direction::Forward && self.is_predicting {
            self.prediction = Prediction::of(&self.playback);
        }
        Ok(())
    }

    fn check_prediction(&mut self, turn: &mut Turn) -> Result<()> {
        if let Some(prediction) = &mut self.prediction {
            prediction.check(&mut self.playback, turn)?;
        }
        self.prediction.take_if(|prediction| prediction.asked().is_none());
        Ok(())
    }

    fn open_quiz(&self, turn: &mut Turn) {
        let problem = &self.playback.problem;
        // Answers about changed data must not count as answers to the set's own questions.
        let is_unchanged = Arc::ptr_eq(&problem.spec.data, &self.original.spec.data)
            && problem.spec.settings == self.original.spec.settings;
        let set = self.set.as_deref().filter(|_| is_unchanged).unwrap_or(CHANGED_SET);
        turn.open(Destination::Quiz {
            title: problem.title.clone(),
            items: Item::of(set, problem).collect(),
        });
    }

    fn present(&self, turn: &mut Turn) {
        let problem = &self.playback.problem;
        let has_its_data = |own: &Arc<Problem>| Arc::ptr_eq(&own.spec.data, &problem.spec.data);
        let set = turn.sets.iter().find(|set| set.problems.iter().any(has_its_data));
        let set = set.map_or_else(|| ProblemSet::of((**problem).clone()), |set| (**set).clone());
        let start = PresentationStart::Playback(Box::new(self.playback.without_what_if()));
        turn.open(Destination::Presentation { set, start });
    }

    fn back(&mut self, turn: &mut Turn) -> Result<()> {
        if self.prediction.is_some() {
            self.is_predicting = false;
            self.step(Direction::Backward, turn)?;
        } else if !self.playback.leave_its_mode(turn)? {
            turn.navigate(Navigation::Close);
        }
        Ok(())
    }
}

impl Activity for Stepper {
    type Action = StepperAction;

    fn update(&mut self, action: StepperAction, turn: &mut Turn) -> Result<()> {
        // Whatever the person does pauses autoplay.
        let next_beat = self.next_beat.take();
        match action {
            StepperAction::Playback(action) => self.playback.update(action, turn)?,
            StepperAction::Step(direction) => self.step(direction, turn)?,
            StepperAction::TogglePredicting => {
                self.is_predicting ^= true;
                if self.is_predicting {
                    turn.advise(Advice::PredictingHasBegun);
                } else {
                    turn.tell("Predict mode is off.");
                }
            }
            StepperAction::TypePrediction(text) => {
                if let Some(prediction) = &mut self.prediction {
                    prediction.text = text;
                }
            }
            StepperAction::CheckPrediction => self.check_prediction(turn)?,
            StepperAction::RevealPrediction => self.prediction = None,
            StepperAction::ToggleAutoplay => self.next_beat = next_beat.xor(Some(turn.now)),
            StepperAction::Pause => {}
            StepperAction::Tick if next_beat.is_some_and(|beat| beat <= turn.now) => {
                let has_moved = self.playback.advance(Pace::Step, Direction::Forward, turn)?;
                self.next_beat = has_moved.then_some(turn.now + BEAT);
            }
            StepperAction::Tick => self.next_beat = next_beat,
            StepperAction::OpenQuiz => self.open_quiz(turn),
            StepperAction::Present => self.present(turn),
            StepperAction::Back => self.back(turn)?,
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::StepperAction::*;
    use super::*;
    use crate::app::Tone;
    use crate::app::playback::WhatIfAction;
    use crate::app::testing::{FrontEnd, LINE, TWO_QUESTIONS, problem};

    #[test]
    fn a_result_stays_hidden_until_each_of_its_values_is_right() {
        let mut front = FrontEnd::new();
        let mut stepper = front.start(|turn| Stepper::start("set".into(), &problem(LINE), turn));
        front.act(&mut stepper, [TogglePredicting, Step(Direction::Forward)]);
        front.act(&mut stepper, [TypePrediction("5".into()), CheckPrediction]);
        assert_eq!(stepper.prediction.as_ref().unwrap().feedback.as_ref().unwrap().tone, Tone::Bad);
        // The first point is 1 from the first center and 8 from the second, so it joins the first.
        for value in ["1", "8", "1"] {
            assert!(stepper.prediction.is_some());
            front.act(&mut stepper, [TypePrediction(value.into()), CheckPrediction]);
        }
        assert!(stepper.prediction.is_none());
    }

    #[test]
    fn autoplay_steps_on_the_beat_until_anything_else_is_done() {
        let mut front = FrontEnd::new();
        let mut stepper = front.start(|turn| Stepper::start("set".into(), &problem(LINE), turn));
        front.act(&mut stepper, [ToggleAutoplay, Tick, Tick]);
        assert_eq!(stepper.playback.step, 1);
        front.wait(2);
        front.act(&mut stepper, [Tick, Step(Direction::Backward), Tick]);
        assert_eq!((stepper.playback.step, stepper.is_playing()), (1, false));
    }

    #[test]
    fn answers_about_a_changed_problem_are_kept_apart() {
        let mut front = FrontEnd::new();
        let mut stepper =
            front.start(|turn| Stepper::start("set".into(), &problem(TWO_QUESTIONS), turn));
        let nudge = WhatIfAction::Nudge { axis: 0, direction: Direction::Forward };
        front.act(
            &mut stepper,
            [WhatIfAction::Toggle, nudge].map(|edit| Playback(PlaybackAction::WhatIf(edit))),
        );
        front.act(&mut stepper, [OpenQuiz]);
        let Some(Navigation::Open(Destination::Quiz { items, .. })) = front.navigation else {
            panic!()
        };
        assert_eq!(items[0].set, CHANGED_SET);
    }
}
