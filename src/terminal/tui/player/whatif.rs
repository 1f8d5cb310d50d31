//! "What if?": changing the problem by key or mouse, with undo.

use super::edits::{Pieces, with_other_choices, with_other_k};
use super::{Player, run};
use crate::data::{CENTERS, K, Setting, Value};
use crate::fault::{Fault, Result};
use crate::method::Spec;
use crate::metric::METRIC;
use crate::number::{Number, Scalar};
use crate::problem::Problem;
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Offer, offers};
use crate::terminal::tui::widgets::Hit;
use crate::trace::{Dot, Figure, Hand, Scene};
use crate::tutor::keeping_sound_questions;
use crate::words::{counted, numbered};
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;
use std::sync::Arc;

#[derive(Default)]
pub struct WhatIf {
    /// The point or center in hand, while editing.
    piece: Option<usize>,
    /// The problem before each change, the original first.
    undo: Vec<Arc<Problem>>,
    /// The plot as it was when a drag began, since the scale moves with the points; and the changes before it.
    drag: Option<(Hit, usize)>,
}

impl WhatIf {
    pub fn is_on(&self) -> bool {
        self.piece.is_some()
    }

    pub fn stop(&mut self) -> bool {
        self.piece.take().is_some()
    }
}

impl Player {
    /// The method's main choice, such as its linkage.
    fn variant(&self) -> Option<&'static Setting> {
        self.problem
            .spec
            .method
            .settings
            .iter()
            .copied()
            .find(|setting| !setting.choices.is_empty() && !setting.is_open)
    }

    pub(super) fn what_if_offers(&self) -> Vec<Offer> {
        use Command::*;
        if !self.is_editing() {
            return offers![Undo.called(""); if !self.what_if.undo.is_empty()];
        }
        let (method, can_move) = (self.problem.spec.method, Pieces::of(self.story()).is_ok());
        let moving = offers![NextField.called("pick"), PreviousField, Left.shown("←↑↓→", "move"), Right, Up, Down];
        let rest = offers![
            Undo; if !self.what_if.undo.is_empty(),
            MoreClusters.shown("+ -", "K"); if method.takes(K.name),
            FewerClusters; if method.takes(K.name),
            Variant.called(self.variant().map_or("", |setting| setting.name)); if self.variant().is_some(),
            Metric,
            AddPoint.called("add"); if can_move,
            AddCenter; if can_move && method.takes(CENTERS.name),
            Remove; if can_move,
        ];
        [if can_move { moving } else { vec![] }, rest].concat()
    }

    pub(super) fn what_if(&mut self, command: Command, context: &mut Context) -> Result<()> {
        match command {
            Command::WhatIf => {
                self.what_if.piece = self.what_if.piece.xor(Some(self.problem.spec.data.len().saturating_sub(1)))
            }
            Command::Undo if let Some(problem) = self.what_if.undo.pop() => self.rerun(problem, context)?,
            Command::MoreClusters | Command::FewerClusters => {
                self.change(with_other_k(&self.problem, self.story(), command == Command::MoreClusters)?, context)?
            }
            Command::Metric | Command::Variant => {
                let setting = self.variant().filter(|_| command == Command::Variant).unwrap_or(&METRIC);
                let mut specs = with_other_choices(&self.problem.spec, setting).into_iter();
                specs
                    .find_map(|spec| self.change(self.with(spec), context).ok())
                    .ok_or_else(|| Fault::new(format!("no other {} suits these data", setting.name)))?;
            }

            _ => self.handle_piece(command, context)?,
        }
        Ok(())
    }

    fn handle_piece(&mut self, command: Command, context: &mut Context) -> Result<()> {
        let mut pieces = Pieces::of(self.story())?;
        let (count, dimensions) = (pieces.count(), pieces.points[0].len());
        let (mut piece, [across, up]) = (self.what_if.piece.unwrap_or(0) % count, self.stage.axes(dimensions));
        let mut place = pieces.place(piece).clone();
        match command {
            Command::NextField | Command::PreviousField => {
                self.what_if.piece = Some((piece + if command == Command::NextField { 1 } else { count - 1 }) % count);
                return Ok(());
            }
            Command::Remove => pieces.remove(piece)?,
            Command::AddCenter => (piece, ()) = (count, pieces.centers.push(place)),
            Command::AddPoint => {
                place[across] = place[across].clone() + pieces.stride(across);
                pieces.add_point(place, piece);
                piece = pieces.points.len() - 1;
            }
            _ => {
                let axis = if matches!(command, Command::Left | Command::Right) { across } else { up };
                let stride = if matches!(command, Command::Right | Command::Up) {
                    pieces.stride(axis)
                } else {
                    -pieces.stride(axis)
                };
                pieces.place(piece)[axis] = place[axis].clone() + stride;
            }
        }
        self.change(pieces.problem(&self.problem)?, context)?;
        self.what_if.piece = Some(piece.min(pieces.count() - 1));
        Ok(())
    }

    /// The left button drags. The right one removes what it hits, or else adds a point.
    pub fn mouse(&mut self, mouse: MouseEvent, context: &mut Context) -> Result<()> {
        let at = Position::new(mouse.column, mouse.row);
        let under = self.stage.hits.borrow().iter().find(|hit| hit.area.contains(at)).cloned();
        let hit = match mouse.kind {
            MouseEventKind::Down(_) => under,
            MouseEventKind::Drag(MouseButton::Left) => self.what_if.drag.as_ref().map(|(hit, _)| hit.clone()),
            _ => self.what_if.drag.take().and(None),
        };
        let Some(hit) = hit else { return Ok(()) };
        let mut pieces = Pieces::of(self.story())?;
        let axes = self.stage.axes(pieces.points[0].len());
        let target = axes.into_iter().zip(hit.place(at)).map(|(axis, value)| {
            let stride = pieces.stride(axis);
            (axis, Number::whole((value / stride.float()).round().clamp(-1e9, 1e9) as i64) * stride)
        });
        let target: Vec<(usize, Number)> = target.collect();
        let moved = |mut place: Vec<Number>| {
            target.iter().for_each(|(axis, value)| place[*axis] = value.clone());
            place
        };
        let cells = |place: &[f64]| {
            let gaps = axes
                .iter()
                .zip(&hit.scales)
                .zip(hit.place(at))
                .map(|((axis, scale), value)| scale.cell(place[*axis]).abs_diff(scale.cell(value)));
            gaps.zip([1, 2]).map(|(gap, weight)| gap * weight).sum::<u32>()
        };
        // On a number line the centers stand above the points.
        let is_above = hit.scales.len() == 1 && at.y < hit.area.y + hit.area.height / 2;
        let drawn = |center: usize| match &self.scenes[0].figure {
            Some(Figure::Plot(plot)) => plot.centers.get(center).map(|dot| cells(&dot.at)),
            _ => None,
        };
        let points = pieces.points.iter().map(|point| cells(&f64::all(point)) + 3 * u32::from(is_above));
        let gaps = points.chain((0..pieces.centers.len()).map(|center| drawn(center).unwrap_or(u32::MAX)));
        let (nearest, gap) = gaps.enumerate().min_by_key(|(_, gap)| *gap).unwrap_or((0, u32::MAX));
        match (mouse.kind, self.what_if.piece, self.what_if.drag.as_ref().map(|(_, changes)| *changes)) {
            (MouseEventKind::Down(MouseButton::Left), ..) if gap <= 3 => {
                (self.what_if.piece, self.what_if.drag) = (Some(nearest), Some((hit, self.what_if.undo.len())));
            }
            (MouseEventKind::Down(MouseButton::Right), ..) => {
                if gap <= 1 {
                    pieces.remove(nearest)?
                } else {
                    pieces.add_point(moved(pieces.points[0].clone()), nearest)
                }
                self.change(pieces.problem(&self.problem)?, context)?;
            }
            (MouseEventKind::Drag(_), Some(piece), Some(changes)) => {
                *pieces.place(piece) = moved(pieces.place(piece).clone());
                self.change(pieces.problem(&self.problem)?, context)?;
                self.what_if.undo.truncate(changes + 1);
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn with(&self, spec: Spec) -> Problem {
        let mut problem = (*self.problem).clone();
        problem.change(spec);
        problem
    }

    /// Takes the new version of its file. Undo brings back any changes made here.
    pub fn reload(&mut self, new: &Self, context: &mut Context) -> Result<()> {
        let before = std::mem::replace(&mut self.problem, new.problem.clone());
        if !self.what_if.undo.is_empty() {
            self.what_if.undo = vec![new.problem.clone(), before];
            context.tell("The file has changed. u brings back your what-if.");
        }
        self.show(new.stories.clone(), context)
    }

    /// Nothing changes if the new problem does not run.
    pub(super) fn change(&mut self, mut problem: Problem, context: &mut Context) -> Result<()> {
        let before = self.problem.clone();
        let original = self.what_if.undo.first().unwrap_or(&before).clone();
        problem.questions.clone_from(&original.questions);
        let problem = context.wait(|_| Ok(keeping_sound_questions(problem)))?;
        let hidden = original.questions.len() - problem.questions.len();
        self.rerun(Arc::new(problem), context)?;
        if hidden + before.questions.len() > original.questions.len() {
            context
                .tell(format!("Hidden until you undo: {} that the change made unsound.", counted(hidden, "question")));
        }
        self.what_if.undo.push(before);
        Ok(())
    }

    fn rerun(&mut self, problem: Arc<Problem>, context: &mut Context) -> Result<()> {
        let second = (self.is_comparing() && !problem.compare.is_empty())
            .then(|| problem.spec.changed(&problem.compare))
            .transpose()?;
        let specs = [&problem.spec].into_iter().chain(&second);
        let stories = specs.map(|spec| run(spec, &Hand::default(), context)).collect::<Result<_>>()?;
        self.problem = problem;
        self.show(stories, context)
    }

    /// While editing: what is in hand, and the scenes with it marked in place of the step's own highlight.
    pub(super) fn in_hand(&self) -> Option<(String, Vec<Scene>)> {
        let settings = self
            .problem
            .spec
            .phrases(&[])
            .into_iter()
            .chain(self.story().space.described())
            .collect::<Vec<_>>()
            .join(" · ");
        let (piece, Ok(mut pieces)) = (self.what_if.piece?, Pieces::of(self.story())) else {
            return Some((settings, self.scenes.clone()));
        };
        let (piece, data) = (piece % pieces.count(), &self.problem.spec.data);
        let place = pieces.place(piece).clone();
        let center = piece.checked_sub(pieces.points.len());
        let mut scenes = self.scenes.clone();
        for scene in &mut scenes {
            if let Some(Figure::Plot(plot)) = &mut scene.figure {
                plot.dots.iter_mut().enumerate().for_each(|(index, dot)| dot.active = index == piece);
                plot.dots.extend(center.map(|_| Dot {
                    at: f64::all(&place),
                    label: "start".into(),
                    cluster: None,
                    active: true,
                }));
            }
        }
        let name = center.map_or_else(|| data.label(piece), |center| format!("the start of {}", numbered("μ", center)));
        Some((format!("{name} is at {} · {settings}", data.brief(&Value::place(place))), scenes))
    }
}
