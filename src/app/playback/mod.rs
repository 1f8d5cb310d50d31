//! A problem being stepped through, alone or beside a second run. The stepper and the presentation both hold one.

mod comparison;
mod edits;
mod what_if;

pub use comparison::Comparison;
pub use edits::Pieces;
pub use what_if::{Held, WhatIfAction};

use super::{Activity, Direction, Turn};
use crate::fault::Result;
use crate::method::{Spec, Story, Trace};
use crate::problem::Problem;
use crate::query::Solver;
use crate::trace::{Hand, Pace, Scene, Timeline};
use std::sync::Arc;
use what_if::WhatIf;

/// How many earlier steps are recalled, on problems of how many points.
const TRAIL: usize = 6;
const TRAIL_POINTS: usize = 12;

#[derive(Clone)]
pub struct Playback {
    pub problem: Arc<Problem>,
    /// The run, then the one it is compared with, if any.
    pub stories: Arc<[Story]>,
    /// One for each run.
    pub scenes: Arc<[Scene]>,
    /// The sentences of the steps just before, the latest first.
    pub trail: Vec<String>,
    pub step: usize,
    /// Into how many clusters the dendrogram is cut, while it is.
    pub cut: Option<usize>,
    /// Whether the tables matter more than the figures, at this step only.
    pub is_on_tables: bool,
    shows_other_figure: bool,
    what_if: WhatIf,
}

pub enum PlaybackAction {
    /// A step beyond the last means the last.
    GoTo(usize),
    Round(Direction),
    OtherTie,
    ToggleCut,
    RaiseCut,
    LowerCut,
    OtherFigure,
    Compare(Comparison),
    StopComparing,
    FirstDifference,
    WhatIf(WhatIfAction),
}

fn run(spec: &Spec, branch: &Hand, turn: &mut Turn) -> Result<Story> {
    turn.long_job(|watch| Trace::new(spec, branch.clone().watched_by(watch))?.story())
}

impl Playback {
    pub fn start(problem: &Arc<Problem>, turn: &mut Turn) -> Result<Self> {
        let story =
            run(&problem.spec, &Hand::default(), turn).map_err(|fault| problem.locate(fault))?;
        let mut playback = Self::at(problem, story, 0, turn)?;
        if !problem.compare.is_empty() {
            playback.compare_with(problem.compare.clone(), turn)?;
        }
        Ok(playback)
    }

    /// At a step of a story, which may be of the problem under other settings.
    pub fn at(problem: &Arc<Problem>, story: Story, step: usize, turn: &mut Turn) -> Result<Self> {
        let mut problem = problem.clone();
        if story.spec.method.name != problem.spec.method.name
            || story.spec.settings != problem.spec.settings
        {
            Arc::make_mut(&mut problem).change(story.spec.clone());
        }
        let mut playback = Self {
            problem,
            stories: Arc::new([story]),
            scenes: Arc::default(),
            trail: vec![],
            step,
            cut: None,
            is_on_tables: false,
            shows_other_figure: false,
            what_if: WhatIf::default(),
        };
        playback.go(step, turn)?;
        Ok(playback)
    }

    /// The same runs at the same step, with nothing in hand and nothing to undo.
    pub(super) fn without_what_if(&self) -> Self {
        Self { what_if: WhatIf::default(), ..self.clone() }
    }

    pub fn story(&self) -> &Story {
        &self.stories[0]
    }

    /// Answers queries about the run on screen.
    pub fn solver(&self) -> Result<Solver> {
        Solver::new(&self.problem.spec, self.story().space.hand.clone())
    }

    /// That of the longer run.
    pub fn timeline(&self) -> &Timeline {
        let timelines = self.stories.iter().map(|story| &story.timeline);
        timelines.rev().max_by_key(|timeline| timeline.steps()).unwrap_or(&self.story().timeline)
    }

    pub fn is_comparing(&self) -> bool {
        self.stories.len() > 1
    }

    fn has_one_method(&self) -> bool {
        self.stories.iter().all(|story| story.spec.method.name == self.story().spec.method.name)
    }

    /// Where one run stands. Runs of one method keep to the same place in it, and a finished run waits.
    pub fn step_of(&self, side: usize) -> usize {
        let lead = self.timeline();
        let own = &self.stories[side.min(self.stories.len() - 1)].timeline;
        match lead.place(self.step) {
            _ if std::ptr::eq(lead, own) || !self.has_one_method() || self.step == 0 => {
                self.step.min(own.last())
            }
            place if own.place(own.find(place)).round < place.round => own.last(),
            place => own.find(place),
        }
    }

    pub fn heading_of(&self, side: usize) -> String {
        self.stories[side].heading(self.step_of(side))
    }

    pub fn title(&self) -> String {
        let mut parts = vec![self.problem.title.clone()];
        parts.extend(
            Some(self.story().summary())
                .filter(|summary| !summary.is_empty() && !self.is_comparing()),
        );
        parts.extend((!self.story().space.is_exact()).then(|| "approximate".into()));
        parts.join(" · ")
    }

    /// The number of steps tells how long the run is, so it can be held back.
    pub fn status(&self, shows_total: bool) -> String {
        let total =
            if shows_total { format!("/{}", self.timeline().steps()) } else { String::new() };
        let count = format!("{}{total}", self.step + 1);
        match self.cut {
            Some(_) => "Cut".into(),
            None if self.is_comparing() && self.heading_of(0) != self.heading_of(1) => count,
            None => format!("{} · {count}", self.heading_of(0)),
        }
    }

    /// The step with its results hidden, if it has any to predict.
    pub(super) fn veiled(&self) -> Option<Scene> {
        let before =
            self.step.checked_sub(1).map(|step| self.story().scene(step)).unwrap_or_default();
        Some(self.scenes[0].veiled(&before))
            .filter(|scene| !scene.asks.is_empty() && !self.is_comparing())
    }

    pub(super) fn go(&mut self, step: usize, turn: &mut Turn) -> Result<()> {
        self.step = step.min(self.timeline().last());
        self.is_on_tables = false;
        // Beside flat clusters, a finished tree is shown cut into as many.
        let is_at_both_results = self.is_comparing() && self.step == self.timeline().last();
        let flat =
            self.stories.iter().filter(|_| is_at_both_results).find_map(Story::cluster_count);
        let cut = self.cut.or(flat);
        let is_swapped = self.shows_other_figure != flat.is_some();
        let scene = |(side, story): (usize, &Story)| {
            let cut_scene = cut.and_then(|clusters| story.cut(clusters));
            let mut scene = cut_scene.unwrap_or_else(|| story.scene(self.step_of(side)));
            if scene.other_figure.is_some() && is_swapped {
                std::mem::swap(&mut scene.figure, &mut scene.other_figure);
            }
            scene
        };
        self.scenes =
            turn.long_job(|_| Ok(self.stories.iter().enumerate().map(scene).collect()))?;
        let has_trail = self.problem.spec.data.len() <= TRAIL_POINTS && !self.is_comparing();
        let earlier = (0..self.step).rev().take(if has_trail { TRAIL } else { 0 });
        self.trail = earlier.map(|step| self.story().scene(step).sentence).collect();
        Ok(())
    }

    fn go_uncut(&mut self, step: usize, turn: &mut Turn) -> Result<()> {
        self.cut = None;
        self.go(step, turn)
    }

    fn cut_into(&mut self, clusters: Option<usize>, turn: &mut Turn) -> Result<()> {
        self.cut = clusters.map(|clusters| clusters.clamp(1, self.problem.spec.data.len().max(1)));
        self.go(self.step, turn)
    }

    /// Returns whether there was a step to go to, or a cut to leave.
    pub(super) fn advance(
        &mut self,
        pace: Pace,
        direction: Direction,
        turn: &mut Turn,
    ) -> Result<bool> {
        let (next, end) = match direction {
            Direction::Forward => (self.timeline().next(self.step, pace), usize::MAX),
            Direction::Backward => (self.timeline().previous(self.step, pace), 0),
        };
        // Two methods share no steps, so a lesson goes from their start to their results.
        let next = next
            .map(|step| if pace == Pace::Lesson && !self.has_one_method() { end } else { step });
        let was_cut = self.cut.is_some();
        self.go_uncut(next.filter(|_| !was_cut).unwrap_or(self.step), turn)?;
        Ok(was_cut || next.is_some())
    }

    /// Takes other runs, at the same place in the algorithm.
    pub(super) fn show(&mut self, stories: Vec<Story>, turn: &mut Turn) -> Result<()> {
        let place = self.timeline().place(self.step);
        let was_last = self.step == self.timeline().last();
        self.stories = stories.into();
        let step = match self.step {
            0 => 0,
            _ if was_last => usize::MAX,
            _ => self.timeline().find(place),
        };
        self.go(step, turn)
    }

    fn other_branch(&self, turn: &mut Turn) -> Result<Story> {
        let hand =
            self.story().space.hand.clone().picking(self.story().other_branch(self.step_of(0)));
        run(&self.problem.spec, &hand, turn)
    }

    /// Leaves the cut and the editing. Returns whether either was on.
    pub(super) fn leave_its_mode(&mut self, turn: &mut Turn) -> Result<bool> {
        let was_in_a_mode = self.cut.is_some() || self.is_editing();
        self.what_if.held = None;
        self.go_uncut(self.step, turn)?;
        Ok(was_in_a_mode)
    }
}

impl Activity for Playback {
    type Action = PlaybackAction;

    fn update(&mut self, action: PlaybackAction, turn: &mut Turn) -> Result<()> {
        match action {
            PlaybackAction::GoTo(step) => self.go_uncut(step, turn),
            PlaybackAction::Round(Direction::Forward) => {
                self.go_uncut(self.timeline().next_round(self.step), turn)
            }
            PlaybackAction::Round(Direction::Backward) => {
                self.go_uncut(self.timeline().previous_round(self.step), turn)
            }
            PlaybackAction::OtherTie => {
                let mut stories = self.stories.to_vec();
                stories[0] = self.other_branch(turn)?;
                self.show(stories, turn)
            }
            PlaybackAction::ToggleCut => self.cut_into(self.cut.xor(Some(2)), turn),
            PlaybackAction::RaiseCut => self.cut_into(self.cut.map(|clusters| clusters - 1), turn),
            PlaybackAction::LowerCut => self.cut_into(self.cut.map(|clusters| clusters + 1), turn),
            PlaybackAction::OtherFigure => {
                self.shows_other_figure ^= true;
                self.go(self.step, turn)
            }
            PlaybackAction::Compare(comparison) => self.compare(comparison, turn),
            PlaybackAction::StopComparing => self.show(vec![self.story().clone()], turn),
            PlaybackAction::FirstDifference => self.go_to_the_first_difference(turn),
            PlaybackAction::WhatIf(action) => self.what_if(action, turn),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PlaybackAction::*;
    use super::*;
    use crate::app::testing::{FrontEnd, problem};

    #[test]
    fn the_cut_stays_between_one_cluster_and_every_point() {
        let mut front = FrontEnd::new();
        let tree = problem("method = 'agglomerative'; points = [0, 2, 7]");
        let mut playback = front.start(|turn| Playback::start(&tree, turn));
        front.act(&mut playback, [ToggleCut, LowerCut, LowerCut]);
        assert_eq!(playback.cut, Some(3));
        front.act(&mut playback, [RaiseCut, RaiseCut, RaiseCut]);
        assert_eq!(playback.cut, Some(1));
        front.act(&mut playback, [GoTo(usize::MAX)]);
        assert_eq!((playback.cut, playback.step), (None, playback.timeline().last()));
    }
}
