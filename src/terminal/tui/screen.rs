//! What every screen does, and where it can send the user next.

use super::Context;
use super::keys::Command;
use super::widgets::View;
use crate::app::playback::Comparison;
use crate::app::{Destination, Navigation};
use crate::fault::Result;
use crate::problem::Problem;
use crossterm::event::Event;
use std::time::Duration;

pub enum Flow {
    Stay,
    Open(Target),
    Replace(Target),
    Close,
    /// Closes, and keeps the screen for `Command::Resume`.
    Park,
    /// Hands a result to the screen below, and closes if that takes it.
    Reply(Reply),
}

pub enum Target {
    /// The router makes its screen.
    Destination(Box<Destination>),
    /// A dialog, or a screen that was parked.
    Screen(Box<dyn Screen>),
}

impl Flow {
    pub fn go(destination: Destination) -> Result<Self> {
        Ok(Navigation::Open(destination).into())
    }

    pub fn open(dialog: impl Screen + 'static) -> Result<Self> {
        Ok(Self::Open(Target::Screen(Box::new(dialog))))
    }

    pub fn replace(dialog: impl Screen + 'static) -> Result<Self> {
        Ok(Self::Replace(Target::Screen(Box::new(dialog))))
    }
}

impl From<Navigation> for Flow {
    fn from(navigation: Navigation) -> Self {
        match navigation {
            Navigation::Open(destination) => Self::Open(Target::Destination(Box::new(destination))),
            Navigation::Replace(destination) => {
                Self::Replace(Target::Destination(Box::new(destination)))
            }
            Navigation::Close => Self::Close,
            Navigation::Park => Self::Park,
            Navigation::Return(problem) => Self::Reply(Reply::Problem(problem)),
        }
    }
}

pub enum Reply {
    /// To the command that asked for it.
    Text(Command, String),
    /// The user has agreed to what a dialog asked.
    Agreed,
    Problem(Box<Problem>),
    Comparison(Comparison),
}

/// A command on offer, with its keys and its word in the footer.
#[derive(Clone, Copy)]
pub struct Offer {
    pub command: Command,
    pub keys: &'static str,
    pub word: &'static str,
}

impl From<Command> for Offer {
    fn from(command: Command) -> Self {
        Self { command, keys: command.name(), word: command.key().short }
    }
}

impl Command {
    /// With another word in the footer, or none.
    pub fn called(self, word: &'static str) -> Offer {
        Offer { word, ..self.into() }
    }

    /// Standing in the footer for a group of keys.
    pub fn shown(self, keys: &'static str, word: &'static str) -> Offer {
        Offer { command: self, keys, word }
    }
}

/// Commands and offers, each perhaps followed by `; if condition`.
macro_rules! offers {
    ($($offer:expr $(; if $condition:expr)?),* $(,)?) => {
        [$((true $(&& $condition)?).then(|| $crate::terminal::tui::screen::Offer::from($offer))),*].into_iter().flatten().collect::<Vec<_>>()
    };
}
pub(super) use offers;

pub trait Screen {
    /// Most useful first. Of two with the same key, the first gets it.
    fn offers(&self) -> Vec<Offer>;
    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow>;
    fn draw(&self, view: &mut View);

    /// Called once, before it is first drawn.
    fn begin(&mut self, _context: &mut Context) -> Result<()> {
        Ok(())
    }

    fn back(&mut self, _context: &mut Context) -> Result<Flow> {
        Ok(Flow::Close)
    }

    /// Any event that is no command: text, a paste or the mouse.
    fn input(&mut self, _event: &Event, _context: &mut Context) -> Result<Flow> {
        Ok(Flow::Stay)
    }

    fn reply(&mut self, _reply: Reply, _context: &mut Context) -> Result<Flow> {
        Ok(Flow::Stay)
    }

    /// Saves what is not worth saving at every key.
    fn before_quitting(&mut self, _context: &mut Context) -> Result<Flow> {
        Ok(Flow::Stay)
    }

    /// Called when it comes back on top.
    fn resume(&mut self, _context: &mut Context) -> Result<()> {
        Ok(())
    }

    /// How soon it wants `tick`, even when covered.
    fn timer(&self) -> Option<Duration> {
        None
    }

    fn tick(&mut self, _context: &mut Context) -> Result<Flow> {
        Ok(Flow::Stay)
    }

    /// Whether every character is text rather than a command.
    fn is_typing(&self) -> bool {
        false
    }

    /// Whether a letter begins text, even before anything is typed.
    fn takes_letters(&self) -> bool {
        false
    }

    /// Whether the screen below shows around it.
    fn is_popup(&self) -> bool {
        false
    }

    fn wants_mouse(&self) -> bool {
        false
    }

    /// Whether it wants the whole terminal, with no footer.
    fn is_bare(&self) -> bool {
        false
    }
}
