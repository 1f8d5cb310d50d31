//! "What if?": changing the problem while it is on screen, with undo.

use super::edits::{Pieces, with_other_choices, with_other_k};
use super::{Playback, run};
use crate::app::{Advice, Direction, Turn};
use crate::data::{Setting, Value};
use crate::fault::{Result, refuse};
use crate::method::Spec;
use crate::metric::METRIC;
use crate::number::{Number, Scalar};
use crate::problem::Problem;
use crate::trace::{Dot, Figure, Hand, Scene};
use crate::tutor::keeping_sound_questions;
use crate::words::{counted, numbered};
use itertools::Itertools;
use std::sync::Arc;

#[derive(Clone, Default)]
pub(super) struct WhatIf {
    /// The point or center in hand, while editing.
    pub held: Option<usize>,
    /// The problem before each change, the original first.
    undo: Vec<Arc<Problem>>,
    /// How many changes came before the latest drag. The whole drag is one more.
    changes_before_the_drag: usize,
}

/// Pieces are numbered as in `Pieces`. A place gives a value for each of some axes, and is rounded to the data's grid.
pub enum WhatIfAction {
    Toggle,
    Undo,
    /// Forward is one cluster more.
    ChangeK(Direction),
    NextMetric,
    NextVariant,
    Replace(Spec),
    HoldAnother(Direction),
    Nudge {
        axis: usize,
        direction: Direction,
    },
    AddPointBeside {
        axis: usize,
    },
    AddCenter,
    RemoveHeld,
    Grab(usize),
    DragTo(Vec<(usize, f64)>),
    /// It takes the class and the starting cluster of the piece that it is `like`.
    AddPointAt {
        place: Vec<(usize, f64)>,
        like: usize,
    },
    Remove(usize),
}

/// What is in hand while editing.
pub struct Held {
    pub description: String,
    /// With the piece marked in place of the step's own highlight.
    pub scenes: Vec<Scene>,
}

impl Playback {
    pub fn is_editing(&self) -> bool {
        self.what_if.held.is_some()
    }

    pub fn can_undo(&self) -> bool {
        !self.what_if.undo.is_empty()
    }

    /// Fails for a problem whose points cannot be moved.
    pub fn pieces(&self) -> Result<Pieces> {
        Pieces::of(self.story())
    }

    /// The method's main choice, such as its linkage.
    pub fn variant(&self) -> Option<&'static Setting> {
        let mut settings = self.problem.spec.method.settings.iter().copied();
        settings.find(|setting| !setting.choices.is_empty() && !setting.is_open)
    }

    pub(super) fn what_if(&mut self, action: WhatIfAction, turn: &mut Turn) -> Result<()> {
        match action {
            WhatIfAction::Toggle => {
                let last_point = self.problem.spec.data.len().saturating_sub(1);
                self.what_if.held = self.what_if.held.xor(Some(last_point));
                Ok(())
            }
            WhatIfAction::Undo => {
                self.what_if.undo.pop().map_or(Ok(()), |problem| self.rerun(problem, turn))
            }
            WhatIfAction::ChangeK(direction) => {
                self.change(with_other_k(&self.problem, self.story(), direction)?, turn)
            }
            WhatIfAction::NextMetric => self.take_the_next_choice(&METRIC, turn),
            WhatIfAction::NextVariant => {
                self.take_the_next_choice(self.variant().unwrap_or(&METRIC), turn)
            }
            WhatIfAction::Replace(spec) => self.change(self.with(spec), turn),
            WhatIfAction::HoldAnother(direction) => {
                let count = self.pieces()?.count();
                self.what_if.held = self.what_if.held.map(|held| direction.cycled(held, count));
                Ok(())
            }
            WhatIfAction::Nudge { axis, direction } => self.edit(turn, |pieces, held| {
                pieces.nudge(held, axis, direction);
                Ok(held)
            }),
            WhatIfAction::AddPointBeside { axis } => self.edit(turn, |pieces, held| {
                let added = pieces.add_point(pieces.place(held).clone(), held);
                pieces.nudge(added, axis, Direction::Forward);
                Ok(added)
            }),
            WhatIfAction::AddCenter => self.edit(turn, |pieces, held| {
                pieces.centers.push(pieces.place(held).clone());
                Ok(pieces.count() - 1)
            }),
            WhatIfAction::RemoveHeld => {
                self.edit(turn, |pieces, held| pieces.remove(held).map(|()| held))
            }
            WhatIfAction::Remove(piece) => {
                self.edit(turn, |pieces, held| pieces.remove(piece).map(|()| held))
            }
            WhatIfAction::AddPointAt { place, like } => self.edit(turn, |pieces, held| {
                pieces.add_point(pieces.moved(0, &place), like);
                Ok(held)
            }),
            WhatIfAction::Grab(piece) => {
                self.what_if.held = Some(piece);
                self.what_if.changes_before_the_drag = self.what_if.undo.len();
                Ok(())
            }
            WhatIfAction::DragTo(place) => {
                self.edit(turn, |pieces, held| {
                    *pieces.place_mut(held) = pieces.moved(held, &place);
                    Ok(held)
                })?;
                self.what_if.undo.truncate(self.what_if.changes_before_the_drag + 1);
                Ok(())
            }
        }
    }

    /// `change` gets the piece in hand, and returns the one to hold next.
    fn edit(
        &mut self,
        turn: &mut Turn,
        change: impl FnOnce(&mut Pieces, usize) -> Result<usize>,
    ) -> Result<()> {
        let mut pieces = self.pieces()?;
        let held = self.what_if.held.unwrap_or(0) % pieces.count();
        let next = change(&mut pieces, held)?;
        self.change(pieces.problem(&self.problem)?, turn)?;
        self.what_if.held = self.what_if.held.map(|_| next.min(pieces.count() - 1));
        Ok(())
    }

    fn take_the_next_choice(&mut self, setting: &'static Setting, turn: &mut Turn) -> Result<()> {
        for spec in with_other_choices(&self.problem.spec, setting) {
            if self.change(self.with(spec), turn).is_ok() {
                return Ok(());
            }
        }
        refuse!("no other {} suits these data", setting.name)
    }

    fn with(&self, spec: Spec) -> Problem {
        let mut problem = (*self.problem).clone();
        problem.change(spec);
        problem
    }

    /// Takes the new version of its file. Undo brings back any changes made here.
    pub(in crate::app) fn reload(&mut self, new: &Self, turn: &mut Turn) -> Result<()> {
        let before = std::mem::replace(&mut self.problem, new.problem.clone());
        if self.can_undo() {
            self.what_if.undo = vec![new.problem.clone(), before];
            turn.advise(Advice::UndoRestoresWhatIf);
        }
        self.show(new.stories.to_vec(), turn)
    }

    /// Nothing changes if the new problem does not run.
    fn change(&mut self, mut problem: Problem, turn: &mut Turn) -> Result<()> {
        let before = self.problem.clone();
        let original = self.what_if.undo.first().unwrap_or(&before).clone();
        problem.questions.clone_from(&original.questions);
        let problem = turn.long_job(|_| Ok(keeping_sound_questions(problem)))?;
        self.rerun(Arc::new(problem), turn)?;
        if self.problem.questions.len() < before.questions.len() {
            let hidden =
                counted(original.questions.len() - self.problem.questions.len(), "question");
            turn.tell(format!("Hidden until you undo: {hidden} that the change made unsound."));
        }
        self.what_if.undo.push(before);
        Ok(())
    }

    fn rerun(&mut self, problem: Arc<Problem>, turn: &mut Turn) -> Result<()> {
        let mut specs = vec![problem.spec.clone()];
        if self.is_comparing() && !problem.compare.is_empty() {
            specs.push(problem.spec.changed(&problem.compare)?);
        }
        let stories =
            specs.iter().map(|spec| run(spec, &Hand::default(), turn)).collect::<Result<_>>()?;
        self.problem = problem;
        self.show(stories, turn)
    }

    /// `None` unless editing.
    pub fn held(&self) -> Option<Held> {
        let held = self.what_if.held?;
        let settings = self
            .problem
            .spec
            .phrases(&[])
            .into_iter()
            .chain(self.story().space.described())
            .join(" · ");
        let mut scenes = self.scenes.to_vec();
        let Ok(pieces) = self.pieces() else { return Some(Held { description: settings, scenes }) };
        let held = held % pieces.count();
        let place: Vec<Number> = pieces.place(held).clone();
        let center = held.checked_sub(pieces.points.len());
        for scene in &mut scenes {
            if let Some(Figure::Plot(plot)) = &mut scene.figure {
                plot.dots
                    .iter_mut()
                    .enumerate()
                    .for_each(|(index, dot)| dot.active = index == held);
                let start = Dot {
                    at: f64::all(&place),
                    label: "start".into(),
                    cluster: None,
                    active: true,
                };
                plot.dots.extend(center.map(|_| start));
            }
        }
        let data = &self.problem.spec.data;
        let name = center.map_or_else(
            || data.label(held),
            |center| format!("the start of {}", numbered("μ", center)),
        );
        let description = format!("{name} is at {} · {settings}", data.brief(&Value::place(place)));
        Some(Held { description, scenes })
    }
}

#[cfg(test)]
mod tests {
    use super::WhatIfAction::*;
    use super::*;
    use crate::app::playback::PlaybackAction;
    use crate::app::testing::{FrontEnd, LINE, problem};

    fn after(actions: impl IntoIterator<Item = WhatIfAction>) -> Playback {
        let mut front = FrontEnd::new();
        let mut playback = front.start(|turn| Playback::start(&problem(LINE), turn));
        front.act(&mut playback, actions.into_iter().map(PlaybackAction::WhatIf));
        playback
    }

    fn points(playback: &Playback) -> Vec<f64> {
        playback.pieces().unwrap().points.iter().map(|point| point[0].float()).collect()
    }

    #[test]
    fn each_change_is_undone_in_turn() {
        let nudge = || Nudge { axis: 0, direction: Direction::Forward };
        assert_eq!(
            points(&after([Toggle, nudge(), AddPointBeside { axis: 0 }]))[5..],
            [13.0, 14.0]
        );
        assert_eq!(points(&after([Toggle, nudge(), nudge(), Undo]))[5], 13.0);
    }

    #[test]
    fn a_drag_keeps_to_the_grid_and_is_one_change() {
        let drag = || [Grab(0), DragTo(vec![(0, 5.2)]), DragTo(vec![(0, 6.9)])];
        assert_eq!(points(&after(drag()))[0], 7.0);
        let undone = after(drag().into_iter().chain([Undo]));
        assert_eq!((points(&undone)[0], undone.can_undo()), (2.0, false));
    }

    #[test]
    fn one_cluster_more_starts_at_the_farthest_point() {
        let centers = after([ChangeK(Direction::Forward)]).pieces().unwrap().centers;
        assert_eq!(centers.iter().map(|center| center[0].float()).collect_vec(), [3.0, 10.0, 12.0]);
    }
}
