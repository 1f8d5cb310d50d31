//! A playback on screen: its keys, and how its tables and figures are being looked at.

mod draw;
mod mouse;

use super::dialogs::{Choice, Menu, Prompt};
use super::keys::Command;
use super::screen::{Flow, Offer, Reply, offers};
use super::widgets::{Hit, Page, Peers, Stage, View, Zoom};
use crate::app::playback::{Comparison, Playback, PlaybackAction, WhatIfAction};
use crate::app::{Destination, Direction};
use crate::data::{CENTERS, K};
use crate::fault::Result;
use crate::method::Story;
use crate::trace::{Figure, Scene};
use draw::Drawn;
use std::sync::Arc;

#[derive(Default)]
pub struct PlaybackPane {
    stage: Stage,
    /// The plot as it was when a drag began, since its scale moves with the points.
    dragged_on: Option<Hit>,
    /// As they were last followed.
    stories: Arc<[Story]>,
    scenes: Arc<[Scene]>,
}

/// What an event means for a playback.
pub enum Meaning {
    Action(PlaybackAction),
    Flow(Flow),
}

impl PlaybackPane {
    /// Call it after each update.
    pub fn follow(&mut self, playback: &Playback) {
        // An edit leaves the steps much as they were, and must answer at once.
        if !Arc::ptr_eq(&self.stories, &playback.stories) && !playback.is_editing() {
            self.stage.peers = Peers::default();
            playback.stories.iter().for_each(|story| self.stage.peers.foresee(story));
        }
        if !Arc::ptr_eq(&self.scenes, &playback.scenes) {
            self.stage.shift = [0, 0];
            playback
                .scenes
                .iter()
                .filter(|_| playback.cut.is_none())
                .for_each(|scene| self.stage.peers.add(scene));
            work_ahead(playback);
        }
        self.stories = playback.stories.clone();
        self.scenes = playback.scenes.clone();
    }

    pub fn offers(playback: &Playback) -> Vec<Offer> {
        use Command::*;
        let dimensions = if let Some(Figure::Plot(plot)) = &playback.scenes[0].figure {
            plot.axes.len()
        } else {
            0
        };
        let is_cut = playback.cut.is_some();
        let common = offers![
            OtherTie; if playback.scenes[0].tie.is_some(),
            Difference; if playback.is_comparing(),
            Up.shown("↑↓", "move the cut"); if is_cut,
            OtherFigure; if playback.scenes.iter().any(|scene| scene.other_figure.is_some()),
            NextRound.shown("[ ]", "round"),
            Cut.called(if is_cut { "uncut" } else { "cut" }); if playback.stories.iter().any(Story::can_cut),
            AxisAcross.shown("x y", "axes"); if dimensions > 2,
            AxisUp; if dimensions > 2,
        ];
        let moving = offers![WhatIf, Compare, PreviousRound, First, Last, GoTo.called("")];
        let looking = offers![Zoom, Up, Down, ScrollLeft, ScrollRight];
        [what_if_offers(playback), common, moving, looking, offers![Edit, Save, Calculator]]
            .concat()
    }

    pub fn command(&mut self, playback: &Playback, command: Command) -> Result<Meaning> {
        let problem = || Box::new((*playback.problem).clone());
        let flow = match command {
            _ if let Some(action) = self.action(playback, command) => {
                return Ok(Meaning::Action(action));
            }
            Command::GoTo => {
                Flow::open(Prompt::go_to(command, "step", playback.timeline().steps()))?
            }
            Command::Compare => Flow::open(comparisons(playback))?,
            Command::Edit => Flow::go(Destination::EditProblem(problem()))?,
            Command::Save => Flow::go(Destination::SaveFile(problem()))?,
            Command::Calculator => Flow::go(Destination::Calculator(Some(playback.solver()?)))?,
            _ => {
                self.look(playback, command);
                Flow::Stay
            }
        };
        Ok(Meaning::Flow(flow))
    }

    fn action(&self, playback: &Playback, command: Command) -> Option<PlaybackAction> {
        let is_an_edit = what_if_offers(playback).iter().any(|offer| offer.command == command);
        Some(match command {
            _ if is_an_edit => PlaybackAction::WhatIf(self.edit(playback, command)?),
            Command::WhatIf => PlaybackAction::WhatIf(WhatIfAction::Toggle),
            Command::First => PlaybackAction::GoTo(0),
            Command::Last => PlaybackAction::GoTo(usize::MAX),
            Command::NextRound => PlaybackAction::Round(Direction::Forward),
            Command::PreviousRound => PlaybackAction::Round(Direction::Backward),
            Command::OtherTie => PlaybackAction::OtherTie,
            Command::Cut => PlaybackAction::ToggleCut,
            Command::Up if playback.cut.is_some() => PlaybackAction::RaiseCut,
            Command::Down if playback.cut.is_some() => PlaybackAction::LowerCut,
            Command::OtherFigure => PlaybackAction::OtherFigure,
            Command::Compare if playback.is_comparing() => PlaybackAction::StopComparing,
            Command::Difference => PlaybackAction::FirstDifference,
            _ => return None,
        })
    }

    fn edit(&self, playback: &Playback, command: Command) -> Option<WhatIfAction> {
        use Direction::{Backward, Forward};
        let [across, up] = self.stage.axes(playback.story().space.axes().len());
        Some(match command {
            Command::Undo => WhatIfAction::Undo,
            Command::MoreClusters => WhatIfAction::ChangeK(Forward),
            Command::FewerClusters => WhatIfAction::ChangeK(Backward),
            Command::Metric => WhatIfAction::NextMetric,
            Command::Variant => WhatIfAction::NextVariant,
            Command::NextField => WhatIfAction::HoldAnother(Forward),
            Command::PreviousField => WhatIfAction::HoldAnother(Backward),
            Command::Right => WhatIfAction::Nudge { axis: across, direction: Forward },
            Command::Left => WhatIfAction::Nudge { axis: across, direction: Backward },
            Command::Up => WhatIfAction::Nudge { axis: up, direction: Forward },
            Command::Down => WhatIfAction::Nudge { axis: up, direction: Backward },
            Command::AddPoint => WhatIfAction::AddPointBeside { axis: across },
            Command::AddCenter => WhatIfAction::AddCenter,
            Command::Remove => WhatIfAction::RemoveHeld,
            _ => return None,
        })
    }

    /// The commands that change only how the step is looked at.
    fn look(&mut self, playback: &Playback, command: Command) {
        let table = playback.scenes[0].tables.last();
        let reach = table.map_or(0, |table| table.rows.len().max(table.header.len())) as isize;
        let mut scroll = |axis: usize, by: isize| {
            self.stage.shift[axis] = (self.stage.shift[axis] + by).clamp(-reach, reach)
        };
        match command {
            Command::Up => scroll(0, -1),
            Command::Down => scroll(0, 1),
            Command::ScrollLeft => scroll(1, -1),
            Command::ScrollRight => scroll(1, 1),
            Command::Zoom => {
                self.stage.zoom =
                    [Zoom::Figure, Zoom::Table, Zoom::Text, Zoom::All][self.stage.zoom as usize]
            }
            Command::AxisAcross => self.stage.turns[0] += 1,
            Command::AxisUp => self.stage.turns[1] += 1,
            _ => {}
        }
    }

    /// To one of the dialogs that `command` opens.
    pub fn reply(playback: &Playback, reply: Reply) -> Result<Meaning> {
        Ok(Meaning::Action(match reply {
            Reply::Text(Command::GoTo, text) => {
                PlaybackAction::GoTo(Prompt::position(&text, playback.timeline().steps())?)
            }
            Reply::Text(_, text) => PlaybackAction::Compare(Comparison::Typed(text)),
            Reply::Comparison(Comparison::Unfilled(setting)) => {
                let prompt =
                    Prompt::new(Command::Compare, "Compare with", &playback.current_text(setting));
                return Flow::open(prompt).map(Meaning::Flow);
            }
            Reply::Comparison(comparison) => PlaybackAction::Compare(comparison),
            Reply::Problem(problem) => PlaybackAction::WhatIf(WhatIfAction::Replace(problem.spec)),
            Reply::Agreed => return Ok(Meaning::Flow(Flow::Stay)),
        }))
    }

    /// `instead` is drawn in place of the step, with its own page of words.
    pub fn draw(
        &self,
        playback: &Playback,
        view: &mut View,
        audience: Audience,
        instead: Option<(&Scene, Page)>,
    ) {
        Drawn { playback, stage: &self.stage }.draw(view, audience == Audience::Class, instead);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    /// Everything at once.
    OneReader,
    /// One thing at a time, for a projector.
    Class,
}

fn what_if_offers(playback: &Playback) -> Vec<Offer> {
    use Command::*;
    if !playback.is_editing() {
        return offers![Undo.called(""); if playback.can_undo()];
    }
    let method = playback.problem.spec.method;
    let can_move = playback.pieces().is_ok();
    let moving = offers![
        NextField.called("pick"),
        PreviousField,
        Left.shown("←↑↓→", "move"),
        Right,
        Up,
        Down
    ];
    let variant = playback.variant().map(|setting| setting.name);
    let rest = offers![
        Undo; if playback.can_undo(),
        MoreClusters.shown("+ -", "K"); if method.takes(K.name),
        FewerClusters; if method.takes(K.name),
        Variant.called(variant.unwrap_or_default()); if variant.is_some(),
        Metric,
        AddPoint.called("add"); if can_move,
        AddCenter; if can_move && method.takes(CENTERS.name),
        Remove; if can_move,
    ];
    [if can_move { moving } else { vec![] }, rest].concat()
}

fn comparisons(playback: &Playback) -> Menu {
    let choice = |comparison: Comparison| {
        Choice::new(&comparison.label(), "", move |_| {
            Ok(Flow::Reply(Reply::Comparison(comparison.clone())))
        })
    };
    Menu::popup("Compare with", playback.comparisons().into_iter().map(choice).collect())
}

/// A large run keeps what its scenes measure, so working out the likely next ones now makes their keys instant.
fn work_ahead(playback: &Playback) {
    let story = playback.story().clone();
    let step = playback.step_of(0);
    if !story.space.is_exact() && story.can_cut() {
        rayon::spawn(move || {
            let timeline = &story.timeline;
            let rounds =
                [timeline.next_round(step), timeline.previous_round(step), timeline.last()];
            for likely in [step + 1, step.saturating_sub(1)].into_iter().chain(rounds) {
                story.scene(likely.min(timeline.last()));
            }
        });
    }
}
