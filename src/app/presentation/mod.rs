//! Presenting a set to a class. Turning forward and back carries all of it, and nothing is recorded.

mod slides;

pub use slides::Showing;

use super::playback::{Playback, PlaybackAction};
use super::{Activity, Advice, Direction, Navigation, PresentationStart, Turn};
use crate::fault::Result;
use crate::problem::{Problem, ProblemSet};
use crate::trace::{Pace, Scene};
use crate::tutor::Posed;
use slides::{Slide, slides};

const PACES: [(Pace, &str); 4] = [
    (Pace::Lesson, "two steps of each phase, then the rest together"),
    (Pace::Step, "every step"),
    (Pace::Phase, "a phase at a time"),
    (Pace::Round, "an iteration at a time"),
];

pub struct Presentation {
    pub set: ProblemSet,
    slides: Vec<Slide>,
    pub position: usize,
    pub showing: Showing,
    /// A position in `PACES`.
    pace: usize,
    /// Whether each result waits for the class to predict it.
    pub pauses: bool,
    /// The step with its results hidden, during such a pause.
    pub veil: Option<Scene>,
    pub is_blank: bool,
    /// Why the newest version of the set cannot be used, while the one before is shown.
    pub broken: Option<String>,
}

pub enum PresentationAction {
    Turn(Direction),
    GoToProblem(usize),
    Playback(PlaybackAction),
    ToggleBlank,
    TogglePauses,
    NextPace,
    /// The set's file has changed, and this is what it now holds.
    Reload(Result<ProblemSet>),
    Back,
}

impl Presentation {
    pub fn new(set: ProblemSet, start: PresentationStart, turn: &mut Turn) -> Self {
        let mut presentation = Self {
            slides: slides(&set),
            set,
            position: 0,
            showing: Showing::Lesson,
            pace: 0,
            pauses: false,
            veil: None,
            is_blank: false,
            broken: None,
        };
        match start {
            PresentationStart::Beginning => presentation.go(0, turn),
            PresentationStart::Problem(id) => {
                presentation.go_to_problem(presentation.index_of(&id), turn)
            }
            PresentationStart::Playback(playback) => {
                let trace = Slide::Trace(presentation.index_of(&playback.problem.id).unwrap_or(0));
                presentation.position =
                    presentation.slides.iter().position(|slide| *slide == trace).unwrap_or(0);
                presentation.showing = Showing::Playback(playback);
            }
        }
        presentation
    }

    fn index_of(&self, id: &str) -> Option<usize> {
        self.set.problems.iter().position(|problem| problem.id == id)
    }

    /// The problem on show, with its position in the set.
    pub fn problem(&self) -> Option<(usize, &Problem)> {
        self.slides[self.position].problem().map(|index| (index, &*self.set.problems[index]))
    }

    pub fn playback(&self) -> Option<&Playback> {
        match &self.showing {
            Showing::Playback(playback) => Some(playback),
            _ => None,
        }
    }

    fn go_to_problem(&mut self, index: Option<usize>, turn: &mut Turn) {
        self.go(self.slides.iter().position(|slide| slide.problem() == index).unwrap_or(0), turn);
    }

    /// A slide that cannot be made shows why, so that the lesson can go on past it.
    fn go(&mut self, position: usize, turn: &mut Turn) {
        self.showing = self.slides[position].showing(&self.set, turn).unwrap_or_else(|fault| {
            Showing::Words { heading: "This cannot be shown".into(), text: fault.located() }
        });
        self.position = position;
        self.veil = None;
    }

    fn turn(&mut self, direction: Direction, turn: &mut Turn) -> Result<()> {
        let is_forward = direction == Direction::Forward;
        if std::mem::take(&mut self.is_blank) || (self.veil.take().is_some() && is_forward) {
            return Ok(());
        }
        if let Showing::Playback(playback) = &mut self.showing
            && playback.advance(PACES[self.pace].0, direction, turn)?
        {
            self.veil = (is_forward && self.pauses).then(|| playback.veiled()).flatten();
            return Ok(());
        }
        let Some(next) = direction.stepped(self.position).filter(|next| *next < self.slides.len())
        else {
            return Ok(());
        };
        self.go(next, turn);
        match &mut self.showing {
            Showing::Playback(playback) if !is_forward => playback.go(usize::MAX, turn),
            _ => Ok(()),
        }
    }

    /// One problem that was picked from a larger file stays alone.
    fn as_picked(&self, set: ProblemSet) -> ProblemSet {
        match self.set.problems.as_slice() {
            [only]
                if self.set.lesson.is_empty()
                    && set.problems.len() > 1
                    && let Ok(own) = set.problem(&only.id) =>
            {
                ProblemSet { problems: vec![own.clone()], lesson: String::new(), ..set }
            }
            _ => set,
        }
    }

    /// Takes the new version, at the same slide of the same problem.
    fn reload(&mut self, set: ProblemSet, turn: &mut Turn) -> Result<()> {
        let set = self.as_picked(set);
        set.problems.iter().try_for_each(|problem| Posed::all(problem).map(drop))?;
        let slide = self.slides[self.position];
        let id = self.problem().map(|(_, problem)| problem.id.clone());
        self.slides = slides(&set);
        self.set = set;
        let moved =
            id.and_then(|id| self.index_of(&id)).map_or(slide, |index| slide.of_problem(index));
        let same = self.slides.iter().position(|slide| *slide == moved);
        let before = std::mem::replace(&mut self.showing, Showing::Lesson);
        self.go(same.unwrap_or(self.position.min(self.slides.len() - 1)), turn);
        if let (Showing::Playback(mut old), Showing::Playback(new)) = (before, &mut self.showing) {
            old.reload(new, turn)?;
            *new = old;
        }
        Ok(())
    }

    fn back(&mut self, turn: &mut Turn) -> Result<()> {
        if let Showing::Playback(playback) = &mut self.showing
            && playback.leave_its_mode(turn)?
        {
            return Ok(());
        }
        turn.advise(Advice::PresentationCanResume);
        turn.navigate(Navigation::Park);
        Ok(())
    }
}

impl Activity for Presentation {
    type Action = PresentationAction;

    fn update(&mut self, action: PresentationAction, turn: &mut Turn) -> Result<()> {
        match action {
            PresentationAction::Turn(direction) => self.turn(direction, turn)?,
            PresentationAction::GoToProblem(index) => self.go_to_problem(Some(index), turn),
            PresentationAction::Playback(action) => {
                if let Showing::Playback(playback) = &mut self.showing {
                    self.veil = None;
                    playback.update(action, turn)?;
                }
            }
            PresentationAction::ToggleBlank => self.is_blank ^= true,
            PresentationAction::TogglePauses => {
                self.pauses ^= true;
                turn.tell(if self.pauses {
                    "Pausing before each result, for the class to predict."
                } else {
                    "No pauses."
                });
            }
            PresentationAction::NextPace => {
                self.pace = Direction::Forward.cycled(self.pace, PACES.len());
                turn.tell(format!("Pace: {}.", PACES[self.pace].1));
            }
            PresentationAction::Reload(loaded) => {
                self.broken = loaded
                    .and_then(|set| self.reload(set, turn))
                    .err()
                    .map(|fault| fault.located());
            }
            PresentationAction::Back => self.back(turn)?,
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::PresentationAction::{Reload, TogglePauses};
    use super::*;
    use crate::app::testing::{FrontEnd, LINE, TWO_QUESTIONS, set};
    use crate::fault::Fault;

    const FORWARD: PresentationAction = PresentationAction::Turn(Direction::Forward);

    fn presenting(toml: &str, front: &mut FrontEnd) -> Presentation {
        front.start(|turn| Ok(Presentation::new(set(toml), PresentationStart::Beginning, turn)))
    }

    #[test]
    fn each_question_and_its_answer_come_before_the_trace() {
        let mut front = FrontEnd::new();
        let mut presentation = presenting(TWO_QUESTIONS, &mut front);
        for is_revealed in [false, true, false, true] {
            assert!(
                matches!(&presentation.showing, Showing::Card(card) if card.is_revealed() == is_revealed)
            );
            front.act(&mut presentation, [FORWARD]);
        }
        assert!(presentation.playback().is_some());
        assert_eq!(front.answers_saved, 0);
    }

    #[test]
    fn a_pause_takes_one_more_turn() {
        let mut front = FrontEnd::new();
        let mut presentation = presenting(LINE, &mut front);
        front.act(&mut presentation, [TogglePauses, FORWARD]);
        assert!(presentation.veil.is_some());
        front.act(&mut presentation, [FORWARD]);
        assert_eq!(
            (presentation.veil.is_some(), presentation.playback().unwrap().step),
            (false, 1)
        );
    }

    #[test]
    fn a_changed_set_keeps_the_step_and_a_broken_one_changes_nothing() {
        let mut front = FrontEnd::new();
        let mut presentation = presenting(LINE, &mut front);
        let changed = set(&LINE.replace("12]", "12, 30]"));
        front.act(
            &mut presentation,
            [FORWARD, Reload(Ok(changed)), Reload(Err(Fault::new("a typo")))],
        );
        let playback = presentation.playback().unwrap();
        assert_eq!((playback.step, playback.problem.spec.data.len()), (1, 7));
        assert!(presentation.broken.is_some());
    }
}
