//! The stack of screens: turning events into commands, and drawing the top one with its footer.

use super::keys::{Command, name_of};
use super::screen::{Flow, Offer, Screen, Target, offers};
use super::widgets::{View, footer};
use super::{Context, Start};
use super::{dialogs, router, screens};
use crate::app::Destination;
use crate::fault::Result;
use crate::terminal::paint::{Role, ascii};
use crate::words::capitalized;
use crossterm::event::{Event, KeyEventKind, MouseEventKind};
use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Position;
use std::time::Duration;

pub struct App {
    pub context: Context,
    /// Home is always at the bottom.
    stack: Vec<Box<dyn Screen>>,
    pub has_quit: bool,
}

impl App {
    pub fn new(mut context: Context, start: Start) -> Result<Self> {
        let first = router::first(start, &mut context)?;
        let mut app = Self {
            stack: vec![Box::new(screens::home::home(&mut context)?)],
            context,
            has_quit: false,
        };
        app.follow(first)?;
        Ok(app)
    }

    fn top(&self) -> &dyn Screen {
        self.stack[self.stack.len() - 1].as_ref()
    }

    fn offers(&self) -> Vec<Offer> {
        use Command::{Back, Calculator, Colors, Help, Quit, Resume};
        let (is_home, is_popup) = (self.stack.len() == 1, self.top().is_popup());
        let common = offers![
            Resume.called(if is_home { "presentation" } else { "" }); if self.context.parked.is_some() && !is_popup,
            Calculator.called(""); if !is_popup,
            Colors,
            Help; if !is_popup,
            Back; if !is_home,
            Quit.called(if is_home { "quit" } else { "" }),
        ];
        self.top()
            .offers()
            .into_iter()
            .chain(common)
            .unique_by(|offer| offer.command as usize)
            .collect()
    }

    pub fn handle(&mut self, event: &Event) {
        let name = match event {
            // Windows reports releases too, which would fire each key twice.
            Event::Key(key) if key.kind == KeyEventKind::Release => return,
            Event::Key(key) => name_of(*key),
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollUp => {
                Command::Up.name().into()
            }
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollDown => {
                Command::Down.name().into()
            }
            Event::Mouse(mouse) if mouse.kind != MouseEventKind::Moved => String::new(),
            Event::Paste(_) => String::new(),
            _ => return,
        };
        self.context.notice = None;
        let command = self
            .offers()
            .iter()
            .map(|offer| offer.command)
            .find(|command| command.answers_to(&name) && !self.is_text(&name));
        let result = self.obey(command, event).and_then(|flow| self.follow(flow));
        self.report(result);
    }

    fn is_text(&self, name: &str) -> bool {
        let is_letter = name.len() == 1 && name.starts_with(char::is_alphabetic);
        (self.top().is_typing() && name != "?" && (name.len() == 1 || name == "Space"))
            || (is_letter && self.top().takes_letters())
    }

    fn obey(&mut self, command: Option<Command>, event: &Event) -> Result<Flow> {
        let (offers, last) = (self.offers(), self.stack.len() - 1);
        let (top, context) = (&mut self.stack[last], &mut self.context);
        match command {
            None => return top.input(event, context),
            Some(Command::Back) => return top.back(context),
            Some(command) if top.offers().iter().any(|offer| offer.command == command) => {
                return top.act(command, context);
            }
            Some(Command::Help) => return Flow::open(dialogs::help(&offers)),
            Some(Command::Calculator) => return Flow::go(Destination::Calculator(None)),
            Some(Command::Resume) => {
                return Ok(context
                    .parked
                    .take()
                    .map(Target::Screen)
                    .map_or(Flow::Stay, Flow::Open));
            }
            Some(Command::Colors) => context.next_palette(),
            Some(_) => self.quit(),
        }
        Ok(Flow::Stay)
    }

    /// With work that still cannot be written, it asks to be told twice.
    fn quit(&mut self) {
        for screen in &mut self.stack {
            // What it cannot save stays in the outbox, which is checked below.
            screen.before_quitting(&mut self.context).ok();
        }
        self.context.send();
        self.has_quit = !self.context.has_unsent_changes()
            || std::mem::replace(&mut self.context.is_warned_of_loss, true);
        if let Some(reason) = self.context.unsaved().filter(|_| !self.has_quit) {
            let warning = format!(
                "Some work is not saved: {reason}. Mend that and wait a moment, or quit again to lose it."
            );
            self.context.notice = Some((Role::Bad, warning));
        }
    }

    fn follow(&mut self, flow: Flow) -> Result<()> {
        let last = self.stack.len() - 1;
        match flow {
            Flow::Stay => {}
            Flow::Open(target) => {
                let screen = router::screen_for(target, &mut self.context)?;
                self.stack.push(screen);
            }
            Flow::Replace(target) => {
                let screen = router::screen_for(target, &mut self.context)?;
                self.stack.truncate(last.max(1));
                self.stack.push(screen);
            }
            _ if last == 0 => {}
            Flow::Reply(reply) => {
                let flow = self.stack[last - 1].reply(reply, &mut self.context)?;
                self.follow(Flow::Close)?;
                self.follow(flow)?;
            }
            Flow::Close | Flow::Park => {
                let closed = self.stack.pop();
                if matches!(flow, Flow::Park) {
                    self.context.parked = closed;
                }
                self.stack[last - 1].resume(&mut self.context)?;
            }
        }
        Ok(())
    }

    fn report(&mut self, result: Result<()>) {
        if let Err(fault) = result {
            let is_in_file = fault.source.as_ref().is_some_and(|(name, _)| name.contains('.'));
            self.context.notice = Some((
                Role::Bad,
                if is_in_file { fault.located() } else { capitalized(&fault.to_string()) },
            ));
        }
    }

    /// How long to wait for an event before calling `tick`; `None` for ever.
    pub fn timer(&self) -> Option<Duration> {
        let retry = self.context.has_unsent_changes().then_some(super::context::RETRY_EVERY);
        self.stack.iter().filter_map(|screen| screen.timer()).chain(retry).min()
    }

    pub fn tick(&mut self, now: Duration) {
        self.context.now = now;
        self.context.retry_if_due();
        let mut index = 0;
        while let Some(screen) = self.stack.get_mut(index) {
            let result = screen.tick(&mut self.context).and_then(|flow| {
                if !matches!(flow, Flow::Stay) {
                    self.stack.truncate(index + 1);
                }
                self.follow(flow)
            });
            self.report(result);
            index += 1;
        }
    }

    pub fn wants_mouse(&self) -> bool {
        self.top().wants_mouse()
    }

    /// Returns where the cursor belongs, if anywhere.
    pub fn draw(&self, buffer: &mut Buffer) -> Option<Position> {
        let mut view = View::new(buffer, &self.context);
        if !self.top().is_bare() {
            let row = view.take_bottom(1);
            let usable = |offer: &Offer| {
                let keys = offer.command.key().names.split(' ').find(|name| !self.is_text(name))?;
                Some(if self.is_text(offer.keys) { Offer { keys, ..*offer } } else { *offer })
            };
            footer(&mut view, row, &self.offers().iter().filter_map(usable).collect_vec());
        }
        if let Some((role, notice)) = &self.context.notice {
            view.note_at_bottom(notice, *role);
        }
        let (body, base) =
            (view.area, self.stack.iter().rposition(|screen| !screen.is_popup()).unwrap_or(0));
        for screen in &self.stack[base..] {
            (view.area, view.cursor) = (body, None);
            screen.draw(&mut view);
        }
        let cursor = view.cursor;
        if self.context.theme.is_ascii {
            for cell in buffer.content.iter_mut().filter(|cell| !cell.symbol().is_ascii()) {
                cell.set_char(cell.symbol().chars().next().map_or(' ', ascii));
            }
        }
        cursor
    }
}
