//! A run as something to step through.

use super::run::Run;
use super::{Spec, Trace};
use crate::data::Value;
use crate::metric::{Space, scenes};
use crate::trace::{Address, END, Figure, Grid, Phase, Place, Scene, Timeline, stage};
use std::sync::Arc;

#[derive(Clone)]
pub struct Story {
    pub spec: Spec,
    pub space: Space,
    pub timeline: Timeline,
    run: Arc<dyn Run>,
    /// The working of a function that is no step of the run.
    coda: Arc<[Scene]>,
}

const CODA: u8 = u8::MAX;

impl Story {
    pub(super) fn new(trace: &Trace, run: Arc<dyn Run>, coda: Vec<Scene>) -> Self {
        let (spec, space) = (trace.spec.clone(), trace.space.clone());
        let working = Phase::new(END, CODA, "Working", coda.len(), usize::MAX);
        let phases =
            scenes::preparation(&space).into_iter().chain(run.phases()).chain([working]).collect();
        Self { spec, space, timeline: Timeline::new(phases), run, coda: coda.into() }
    }

    pub fn summary(&self) -> String {
        self.run.summary()
    }

    /// Empty for an exact run.
    pub fn precision_note(&self) -> &'static str {
        if self.space.is_exact() {
            ""
        } else {
            "Above 200 points the numbers are decimals, and a tie takes its first option unannounced."
        }
    }

    pub fn outline(&self) -> Vec<&'static str> {
        self.run.outline()
    }

    /// Such as `Iteration 2 · Assign`.
    pub fn heading(&self, step: usize) -> String {
        let phase = self.timeline.phase(step);
        match if phase.round == END { String::new() } else { self.run.round_title(phase.round) } {
            round if round.is_empty() || round == phase.name => phase.name.into(),
            round => format!("{round} · {}", phase.name),
        }
    }

    pub fn scene(&self, step: usize) -> Scene {
        let place = self.timeline.place(step);
        if place.stage < stage::PAIR {
            return scenes::preparation_scene(&self.space, place);
        }
        if place.stage == CODA {
            return self.coda[place.step].clone();
        }
        let mut scene = Scene { tie: self.run.tie_at(place), ..self.run.scene(place) };
        // Where a method has no words of its own for a tie, name the other choices.
        if let Some(tie) = scene
            .tie
            .as_ref()
            .filter(|_| !["equal", "level", "tie"].iter().any(|word| scene.sentence.contains(word)))
        {
            let others = tie.options.iter().enumerate().filter(|(option, _)| *option != tie.taken);
            let others = others.map(|(_, option)| self.space.data.brief(option));
            scene.sentence +=
                &format!(" Just as good, by a tie: {}.", crate::words::listed(others));
        }
        scene
    }

    /// The choice that takes the next branch of the tie at this step.
    pub fn other_branch(&self, step: usize) -> Option<(Address, Value)> {
        let tie = self.scene(step).tie?;
        Some((tie.address, tie.options[(tie.taken + 1) % tie.options.len()].clone()))
    }

    /// How many clusters there are at the end; for a hierarchy, nothing.
    pub fn cluster_count(&self) -> Option<usize> {
        Some(self.run.centered()?.clustering(END).partition.value().items().ok()?.len())
    }

    pub fn can_cut(&self) -> bool {
        self.run.hierarchy().is_some()
    }

    pub fn dendrogram(&self) -> Option<Figure> {
        Some(self.run.hierarchy()?.whole().into())
    }

    /// The finished dendrogram, cut into this many clusters.
    pub fn cut(&self, clusters: usize) -> Option<Scene> {
        Some(self.run.hierarchy()?.cut_scene(clusters.clamp(1, self.space.len())))
    }

    /// The first step, up to `limit`, whose arithmetic or decision differs from the other story's.
    pub fn first_difference(&self, other: &Self, limit: usize) -> Option<usize> {
        let outcome = |story: &Self, step: usize| {
            let scene = story.scene(step);
            let results = scene
                .working
                .iter()
                .map(|line| line.rsplit(['=', '≈']).next().unwrap_or_default().to_string());
            (
                story.timeline.place(step),
                results.collect::<Vec<_>>(),
                scene.tie.map(|tie| tie.taken),
                scene.asks,
            )
        };
        (0..=limit.min(self.timeline.last())).find(|step| {
            *step > other.timeline.last() || outcome(self, *step) != outcome(other, *step)
        })
    }
}

/// The run of a story that is only a function's working.
pub(super) struct Aside;

impl Run for Aside {
    fn summary(&self) -> String {
        String::new()
    }

    fn outline(&self) -> Vec<&'static str> {
        vec![]
    }

    fn phases(&self) -> Vec<Phase> {
        vec![]
    }

    fn round_title(&self, _round: usize) -> String {
        String::new()
    }

    fn scene(&self, _place: Place) -> Scene {
        Scene::default()
    }

    fn sheet(&self, _round: usize) -> Vec<Grid> {
        vec![]
    }
}
