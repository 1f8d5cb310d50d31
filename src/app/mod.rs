//! What a person is doing, as plain state. A front end turns its events into actions, paints the state, and carries out
//! the effects. Nothing here knows a key, a cell of the screen, a file, a thread or a clock.

pub mod calculator;
pub mod card;
pub mod catalog;
pub mod checking;
mod effect;
pub mod entry;
pub mod exam;
pub mod lesson;
pub mod playback;
pub mod prediction;
pub mod presentation;
pub mod quiz;
pub mod review;
pub mod stepper;
#[cfg(test)]
mod testing;
mod turn;

pub use effect::{Advice, Destination, Effect, Navigation, Notice, PresentationStart, Tone};
pub use turn::{AtOnce, Job, Turn, Worker};

use crate::fault::Result;

pub trait Activity {
    type Action;

    /// The effects are left in `turn`, and must be carried out even if it fails.
    fn update(&mut self, action: Self::Action, turn: &mut Turn) -> Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// The neighbor of a position among `count`, going round at the ends.
    pub fn cycled(self, position: usize, count: usize) -> usize {
        match self {
            Self::Forward => (position + 1) % count,
            Self::Backward => (position + count - 1) % count,
        }
    }

    /// `None` before the first position.
    pub fn stepped(self, position: usize) -> Option<usize> {
        match self {
            Self::Forward => Some(position + 1),
            Self::Backward => position.checked_sub(1),
        }
    }
}
