//! The steps of a run, numbered without being stored.

use super::Place;

/// Steps of one kind that follow each other, such as the assignments of one iteration.
#[derive(Clone, Debug)]
pub struct Phase {
    pub round: usize,
    pub stage: u8,
    pub name: &'static str,
    pub steps: usize,
    /// The line of the algorithm's outline that these steps carry out.
    pub line: usize,
}

impl Phase {
    pub fn new(round: usize, stage: u8, name: &'static str, steps: usize, line: usize) -> Self {
        Self { round, stage, name, steps, line }
    }
}

/// How far one key press goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// The first two steps of a phase, then the rest together.
    Lesson,
    Step,
    Phase,
    Round,
}

#[derive(Clone, Debug)]
pub struct Timeline {
    phases: Vec<Phase>,
    /// The number of each phase's first step, then the total.
    starts: Vec<usize>,
}

impl Timeline {
    /// There must be a step at least.
    pub fn new(mut phases: Vec<Phase>) -> Self {
        phases.retain(|phase| phase.steps > 0);
        let mut starts = vec![0];
        starts.extend(phases.iter().scan(0, |total, phase| {
            *total += phase.steps;
            Some(*total)
        }));
        Self { phases, starts }
    }

    pub fn steps(&self) -> usize {
        self.starts[self.phases.len()]
    }

    pub fn last(&self) -> usize {
        self.steps() - 1
    }

    fn phase_index(&self, step: usize) -> usize {
        self.starts.partition_point(|start| *start <= step.min(self.last())) - 1
    }

    pub fn phase(&self, step: usize) -> &Phase {
        &self.phases[self.phase_index(step)]
    }

    pub fn place(&self, step: usize) -> Place {
        let index = self.phase_index(step);
        let Phase { round, stage, .. } = self.phases[index];
        Place { round, stage, step: step.min(self.last()) - self.starts[index] }
    }

    /// The step at a place, or else the latest of its kind before it.
    pub fn find(&self, place: Place) -> usize {
        let reached = |phase: &Phase| phase.round <= place.round && phase.stage <= place.stage;
        let index = self.phases.iter().rposition(reached).unwrap_or(0);
        self.starts[index] + place.step.min(self.phases[index].steps - 1)
    }

    fn stops_at(&self, step: usize, pace: Pace) -> bool {
        let index = self.phase_index(step);
        let ends_phase = step + 1 == self.starts[index + 1];
        match pace {
            Pace::Step => true,
            Pace::Lesson => ends_phase || step - self.starts[index] < 2,
            Pace::Phase => ends_phase,
            Pace::Round => {
                ends_phase
                    && self
                        .phases
                        .get(index + 1)
                        .is_none_or(|next| next.round != self.phases[index].round)
            }
        }
    }

    pub fn next(&self, step: usize, pace: Pace) -> Option<usize> {
        let mut next = step + 1;
        while next < self.steps() && !self.stops_at(next, pace) {
            next = (self.starts[self.phase_index(next) + 1] - 1).max(next + 1);
        }
        (next < self.steps()).then_some(next)
    }

    pub fn previous(&self, step: usize, pace: Pace) -> Option<usize> {
        let mut previous = step.checked_sub(1)?;
        while previous > 0 && !self.stops_at(previous, pace) {
            previous = (self.starts[self.phase_index(previous)] + 1).min(previous - 1);
        }
        Some(previous)
    }

    /// The first step of the round after this step's.
    pub fn next_round(&self, step: usize) -> usize {
        let index = self.phase_index(step);
        let later = (index..self.phases.len())
            .find(|later| self.phases[*later].round != self.phases[index].round);
        later.map_or(self.last(), |later| self.starts[later])
    }

    /// The first step of this round, or of the one before if this is it.
    pub fn previous_round(&self, step: usize) -> usize {
        let index = self.phase_index(step.saturating_sub(1));
        let earlier =
            (0..index).rfind(|earlier| self.phases[*earlier].round != self.phases[index].round);
        earlier.map_or(0, |earlier| self.starts[earlier + 1])
    }
}
