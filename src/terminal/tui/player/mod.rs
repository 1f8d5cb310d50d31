//! A problem being stepped through, alone or beside a second run. The stepper and the presenter both hold one.

mod compare;
mod draw;
mod edits;
mod whatif;

use super::Context;
use super::keys::Command;
use super::screen::{Flow, Offer, Reply, offers};
use super::screens::{Calculator, Entry, Prompt};
use super::widgets::{Peers, Stage, Zoom};
use crate::fault::Result;
use crate::method::{Spec, Story, Trace};
use crate::problem::Problem;
use crate::query::Solver;
use crate::trace::{Figure, Hand, Pace, Scene, Timeline};
use std::sync::Arc;
use whatif::WhatIf;

/// How many earlier steps a tall terminal recalls, on problems of how many points.
const TRAIL: usize = 6;
const TRAIL_POINTS: usize = 12;

pub struct Player {
    pub problem: Arc<Problem>,
    /// The run, then the one it is compared with, if any.
    pub stories: Vec<Story>,
    pub scenes: Vec<Scene>,
    /// The sentences of the steps just before, the latest first.
    trail: Vec<String>,
    pub step: usize,
    pub stage: Stage,
    /// Into how many clusters the dendrogram is cut, while it is.
    cut: Option<usize>,
    shows_other_figure: bool,
    /// Whether the tables matter more than the figures, at this step only.
    is_on_tables: bool,
    what_if: WhatIf,
}

pub fn run(spec: &Spec, branch: &Hand, context: &mut Context) -> Result<Story> {
    context.wait(|watch| Trace::new(spec, branch.clone().watched_by(watch))?.story())
}

impl Player {
    pub fn start(problem: &Arc<Problem>, context: &mut Context) -> Result<Self> {
        let story = run(&problem.spec, &Hand::default(), context).map_err(|fault| problem.locate(fault))?;
        let mut player = Self::at(problem, story, 0, context)?;
        if !problem.compare.is_empty() {
            player.compare_with(problem.compare.clone(), context)?;
        }
        Ok(player)
    }

    /// At a step of a story, which may be of the problem under other settings.
    pub fn at(problem: &Arc<Problem>, story: Story, step: usize, context: &mut Context) -> Result<Self> {
        let mut problem = problem.clone();
        if (story.spec.method.name, &story.spec.settings) != (problem.spec.method.name, &problem.spec.settings) {
            Arc::make_mut(&mut problem).change(story.spec.clone());
        }
        let (mut stage, what_if): (Stage, WhatIf) = Default::default();
        stage.peers.foresee(&story);
        let mut player = Self {
            problem,
            stories: vec![story],
            scenes: vec![],
            trail: vec![],
            step,
            stage,
            cut: None,
            shows_other_figure: false,
            is_on_tables: false,
            what_if,
        };
        player.go(step, context)?;
        Ok(player)
    }

    /// The same runs at the same step.
    pub fn copy(&self, context: &mut Context) -> Result<Self> {
        let copy = Self::at(&self.problem, self.story().clone(), self.step, context)?;
        Ok(Self { stories: self.stories.clone(), scenes: self.scenes.clone(), step: self.step, cut: self.cut, ..copy })
    }

    pub fn story(&self) -> &Story {
        &self.stories[0]
    }

    /// That of the longer run.
    pub fn timeline(&self) -> &Timeline {
        self.stories
            .iter()
            .map(|story| &story.timeline)
            .rev()
            .max_by_key(|timeline| timeline.steps())
            .unwrap_or(&self.story().timeline)
    }

    pub fn is_comparing(&self) -> bool {
        self.stories.len() > 1
    }

    fn has_one_method(&self) -> bool {
        self.stories.iter().all(|story| story.spec.method.name == self.story().spec.method.name)
    }

    /// Where one run stands. Runs of one method keep to the same place in it, and a finished run waits.
    fn step_of(&self, side: usize) -> usize {
        let (lead, own) = (self.timeline(), &self.stories[side.min(self.stories.len() - 1)].timeline);
        match lead.place(self.step) {
            _ if std::ptr::eq(lead, own) || !self.has_one_method() || self.step == 0 => self.step.min(own.last()),
            place if own.place(own.find(place)).round < place.round => own.last(),
            place => own.find(place),
        }
    }

    pub fn is_editing(&self) -> bool {
        self.what_if.is_on()
    }

    pub fn go(&mut self, step: usize, context: &mut Context) -> Result<()> {
        (self.step, self.stage.shift, self.is_on_tables) = (step.min(self.timeline().last()), [0, 0], false);
        // Beside flat clusters, a finished tree is shown cut into as many.
        let flat = self
            .stories
            .iter()
            .filter(|_| self.is_comparing() && self.step == self.timeline().last())
            .find_map(Story::outcome);
        let (flat, step) = (flat.and_then(|clusters| Some(clusters.items().ok()?.len())), self.step);
        let (cut, is_swapped) = (self.cut.or(flat), self.shows_other_figure != flat.is_some());
        let scene = |(story, step): (&Story, usize)| {
            let mut scene = cut.and_then(|clusters| story.cut(clusters)).unwrap_or_else(|| story.scene(step));
            if scene.other_figure.is_some() && is_swapped {
                std::mem::swap(&mut scene.figure, &mut scene.other_figure);
            }
            scene
        };
        let (stories, steps) = (&self.stories, [0, 1].map(|side| self.step_of(side)));
        self.scenes = context.wait(|_| Ok(stories.iter().zip(steps).map(scene).collect()))?;
        self.scenes.iter().filter(|_| self.cut.is_none()).for_each(|scene| self.stage.peers.add(scene));
        self.look_ahead();
        let earlier = (0..step)
            .rev()
            .take(TRAIL)
            .filter(|_| self.problem.spec.data.len() <= TRAIL_POINTS && !self.is_comparing());
        self.trail = earlier.map(|step| self.story().scene(step).sentence).collect();

        Ok(())
    }

    /// A large run keeps what its scenes measure, so working out the likely next ones now makes their keys instant.
    fn look_ahead(&self) {
        let (story, step) = (self.story(), self.step_of(0));
        if !story.space.is_exact() && story.can_cut() {
            let (story, timeline) = (story.clone(), &story.timeline);
            let likely = [
                step + 1,
                step.saturating_sub(1),
                timeline.next_round(step),
                timeline.previous_round(step),
                timeline.last(),
            ];
            rayon::spawn(move || {
                likely.into_iter().for_each(|step| drop(story.scene(step.min(story.timeline.last()))))
            });
        }
    }

    /// Whether there was a step to go to.
    pub fn advance(&mut self, pace: Pace, is_forward: bool, context: &mut Context) -> Result<bool> {
        let step =
            if is_forward { self.timeline().next(self.step, pace) } else { self.timeline().previous(self.step, pace) };
        // Two methods share no steps, so a lesson goes from their start to their results.
        let end = if is_forward { usize::MAX } else { 0 };
        let step = step.map(|step| if pace == Pace::Lesson && !self.has_one_method() { end } else { step });
        let was_cut = self.cut.take().is_some();
        self.go(step.filter(|_| !was_cut).unwrap_or(self.step), context)?;
        Ok(was_cut || step.is_some())
    }

    /// Takes other runs, at the same place in the algorithm.
    pub fn show(&mut self, stories: Vec<Story>, context: &mut Context) -> Result<()> {
        let (place, was_last) = (self.timeline().place(self.step), self.step == self.timeline().last());
        let was_first = self.step == 0;
        // An edit leaves the steps much as they were, and must answer at once.
        if !self.is_editing() {
            self.stage.peers = Peers::default();
            stories.iter().for_each(|story| self.stage.peers.foresee(story));
        }
        self.stories = stories;
        self.go(
            if was_first {
                0
            } else if was_last {
                usize::MAX
            } else {
                self.timeline().find(place)
            },
            context,
        )
    }

    pub fn offers(&self) -> Vec<Offer> {
        use Command::*;
        let dimensions = if let Some(Figure::Plot(plot)) = &self.scenes[0].figure { plot.axes.len() } else { 0 };
        let common = offers![
            OtherTie; if self.scenes[0].tie.is_some(),
            Difference; if self.is_comparing(),
            Up.shown("↑↓", "move the cut"); if self.cut.is_some(),
            OtherFigure; if self.scenes.iter().any(|scene| scene.other_figure.is_some()),
            NextRound.shown("[ ]", "round"),
            Cut.called(if self.cut.is_some() { "uncut" } else { "cut" }); if self.stories.iter().any(Story::can_cut),
            AxisAcross.shown("x y", "axes"); if dimensions > 2,
            AxisUp; if dimensions > 2,
        ];
        let rest = offers![
            WhatIf,
            Compare,
            PreviousRound,
            First,
            Last,
            GoTo.called(""),
            Zoom,
            Up,
            Down,
            ScrollLeft,
            ScrollRight
        ];
        [self.what_if_offers(), common, rest, offers![Edit, Save, Calculator]].concat()
    }

    pub fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        let is_change = self.what_if_offers().iter().any(|offer| offer.command == command);
        if is_change || command == Command::WhatIf {
            return self.what_if(command, context).map(|()| Flow::Stay);
        }
        let (step, points) = (self.step, self.problem.spec.data.len());
        let rows = self.scenes[0].tables.last().map_or(0, |table| table.rows.len().max(table.header.len())) as isize;
        let scrolled = |shift: isize, by: isize| (shift + by).clamp(-rows, rows);
        match command {
            Command::First | Command::Last | Command::NextRound | Command::PreviousRound => {
                let timeline = self.timeline();
                let step = match command {
                    Command::First => 0,
                    Command::NextRound => timeline.next_round(step),
                    Command::PreviousRound => timeline.previous_round(step),
                    _ => timeline.last(),
                };
                self.cut = None;
                self.go(step, context)?;
            }
            Command::GoTo => {
                return Flow::open(Prompt::go_to(command, "step", self.timeline().steps()));
            }
            Command::OtherTie => {
                let mut stories = self.stories.clone();
                stories[0] = self.other_branch(context)?;
                self.show(stories, context)?;
            }
            Command::Cut => {
                self.cut = self.cut.xor(Some(2.min(points)));
                self.go(step, context)?;
            }
            Command::Up | Command::Down if let Some(clusters) = self.cut => {
                self.cut = Some(if command == Command::Up { clusters - 1 } else { clusters + 1 }.clamp(1, points));
                self.go(step, context)?;
            }
            Command::Up | Command::Down => {
                self.stage.shift[0] = scrolled(self.stage.shift[0], if command == Command::Up { -1 } else { 1 })
            }
            Command::ScrollLeft => self.stage.shift[1] = scrolled(self.stage.shift[1], -1),
            Command::ScrollRight => self.stage.shift[1] = scrolled(self.stage.shift[1], 1),
            Command::Zoom => {
                self.stage.zoom = [Zoom::Figure, Zoom::Table, Zoom::Text, Zoom::All][self.stage.zoom as usize]
            }
            Command::OtherFigure => {
                self.shows_other_figure ^= true;
                self.go(step, context)?;
            }
            Command::AxisAcross => self.stage.turns[0] += 1,
            Command::AxisUp => self.stage.turns[1] += 1,
            Command::Compare => return self.toggle_comparison(context),
            Command::Difference => self.first_difference(context)?,
            Command::Edit => return Flow::open(Entry::editing(&self.problem)),
            Command::Save => return Flow::open(Prompt::save_as(&self.problem)),
            Command::Calculator => {
                return Flow::open(Calculator::new(Solver::new(&self.problem.spec, self.story().space.hand.clone())?));
            }
            _ => {}
        }
        Ok(Flow::Stay)
    }

    fn other_branch(&self, context: &mut Context) -> Result<Story> {
        let hand = self.story().space.hand.clone().picking(self.story().other_branch(self.step_of(0)));
        run(&self.problem.spec, &hand, context)
    }

    pub fn reply(&mut self, reply: Reply, context: &mut Context) -> Result<Flow> {
        match reply {
            Reply::Text(Command::GoTo, text) => {
                self.cut = None;
                self.go(Prompt::position(&text, self.timeline().steps())?, context)?;
            }
            Reply::Text(_, text) => return self.comparison_chosen(&text, context),
            Reply::Problem(problem) => self.change(self.with(problem.spec), context)?,
        }
        Ok(Flow::Stay)
    }

    /// Leaves the cut or the editing, if either is on.
    pub fn back(&mut self, context: &mut Context) -> Result<bool> {
        let was_busy = self.cut.take().is_some() | self.what_if.stop();
        self.go(self.step, context)?;
        Ok(was_busy)
    }
}
