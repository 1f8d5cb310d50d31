//! The steps that share a layout. Each is given the room that the largest needs, so that a figure holds still.

use super::table_size;
use crate::method::Story;
use crate::terminal::paint::{self, width};
use crate::trace::{Figure, Scene};
use std::collections::BTreeMap;

/// A run on more points is not looked through beforehand, since its steps are slow to work out.
const POINTS_FORESEEN: usize = 26;
const STEPS_FORESEEN: usize = 60;
const MOST_PEERS: usize = 80;

/// Steps that agree in this take the same room, nearly enough for one to stand for all.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    figure: String,
    tables: Vec<(u16, u16)>,
    lines: usize,
}

#[derive(Default)]
pub struct Peers(BTreeMap<Shape, Scene>);

fn letters(scene: &Scene) -> usize {
    scene.working.iter().chain([&scene.sentence]).map(|line| width(line)).sum()
}

impl Peers {
    pub fn foresee(&mut self, story: &Story) {
        if story.space.len() <= POINTS_FORESEEN {
            let steps = story.timeline.steps();
            let sample = (0..steps)
                .step_by(steps.div_ceil(STEPS_FORESEEN).max(1))
                .chain([story.timeline.last()]);
            sample.for_each(|step| self.add(&story.scene(step)));
        }
    }

    /// Of the steps of one shape, the wordiest is kept.
    pub fn add(&mut self, scene: &Scene) {
        let Some(figure) = scene.figure.as_ref().filter(|_| self.0.len() < MOST_PEERS) else {
            return;
        };
        let tables = scene.tables.iter().map(|table| table_size(table, 0)).collect();
        let shape = Shape { figure: figure.title().into(), tables, lines: scene.working.len() };
        if self.0.get(&shape).is_none_or(|kept| letters(kept) < letters(scene)) {
            self.0.insert(shape, scene.clone());
        }
    }

    /// The scene itself, and the steps that show the same kind of figure.
    pub fn with<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = &'a Scene> {
        let kind = |figure: &Figure| (std::mem::discriminant(figure), paint::is_strip(figure));
        let own = scene.figure.as_ref().map(kind);
        let is_alike = move |peer: &&Scene| {
            peer.figure.iter().chain(&peer.other_figure).any(|figure| Some(kind(figure)) == own)
        };
        self.0.values().filter(is_alike).chain([scene])
    }
}
