//! The real terminal: taking it over, the event loop, and giving it back on every way out.

use super::keys::{Command, name_of};
use super::{App, Context, Looks, Start};
use crate::fault::{Fault, Result, refuse};
use crate::problem::ProblemSet;
use crate::terminal::store::{Store, default_path};
use crate::trace::Watch;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    Event, KeyEventKind,
};
use crossterm::style::Print;
use crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use std::cell::Cell;
use std::io::{self, BufWriter, IsTerminal, stdout};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

pub fn has_terminal() -> bool {
    io::stdin().is_terminal() && stdout().is_terminal()
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub fn run(sets: Vec<Arc<ProblemSet>>, start: Start, looks: Looks) -> Result<()> {
    if !has_terminal() {
        refuse!("this needs a terminal"; "run it in one, or use solve, ask or check, which print their results");
    }
    let lost = |error: io::Error| Fault::new(format!("the terminal cannot be used: {error}"));
    let mut context =
        Context::new(sets, default_path().and_then(|path| Store::open(&path)), looks, now())?;
    let _taken = Taken::over().map_err(lost)?;
    let has_waited = Rc::new(Cell::new(false));
    let flag = has_waited.clone();
    context.worker.on_wait = Box::new(move |watch| {
        flag.set(true);
        show_progress(watch).unwrap_or_else(|_| watch.cancel());
    });
    event_loop(App::new(context, start)?, &has_waited).map_err(lost)
}

fn event_loop(mut app: App, has_waited: &Cell<bool>) -> io::Result<()> {
    let mut terminal =
        Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, stdout())))?;
    let mut has_mouse = false;
    while !app.has_quit {
        if has_waited.take() {
            // Progress was written behind the backend's back, so it must forget what is on screen.
            let area = terminal.get_frame().area();
            terminal.resize(area)?;
        }
        // Left off elsewhere, so that text can be selected and pasted.
        match (std::mem::replace(&mut has_mouse, app.wants_mouse()), has_mouse) {
            (false, true) => execute!(stdout(), EnableMouseCapture)?,
            (true, false) => execute!(stdout(), DisableMouseCapture)?,
            _ => {}
        }
        terminal.draw(|frame| {
            if let Some(cursor) = app.draw(frame.buffer_mut()) {
                frame.set_cursor_position(cursor);
            }
        })?;
        let has_event = app.timer().map_or(Ok(true), event::poll)?;
        let event = has_event.then(read).transpose()?;
        app.tick(now());
        event.iter().for_each(|event| app.handle(event));
    }
    Ok(())
}

fn read() -> io::Result<Event> {
    let event = event::read()?;
    // Windows delivers a paste as keys. A finger cannot release Tab before its press has been read.
    let is_tab = event.as_key_press_event().is_some_and(|key| key.code == event::KeyCode::Tab);
    Ok(if cfg!(windows) && is_tab && event::poll(Duration::ZERO)? {
        Event::Paste("\t".into())
    } else {
        event
    })
}

fn show_progress(watch: &Watch) -> io::Result<()> {
    while event::poll(Duration::ZERO)? {
        let key = event::read()?
            .as_key_event()
            .filter(|key| key.kind != KeyEventKind::Release)
            .map(name_of);
        if key
            .is_some_and(|name| Command::Back.answers_to(&name) || Command::Quit.answers_to(&name))
        {
            watch.cancel();
        }
    }
    let message = if watch.check().is_ok() {
        format!(" Working {}   Esc cancels", watch.progress())
    } else {
        " Stopping".into()
    };
    let last_row = crossterm::terminal::size()?.1.saturating_sub(1);
    execute!(stdout(), cursor::MoveTo(0, last_row), Clear(ClearType::CurrentLine), Print(message))
}

/// Holds the terminal until it is dropped, the program panics or a signal ends it.
struct Taken;

impl Taken {
    fn over() -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        #[cfg(unix)]
        {
            let mut signals = signal_hook::iterator::Signals::new(
                [signal_hook::consts::SIGHUP].iter().chain(signal_hook::consts::TERM_SIGNALS),
            )?;
            std::thread::spawn(move || {
                if let Some(signal) = signals.forever().next() {
                    // Held so that no frame is drawn after the terminal is given back.
                    let _output = stdout().lock();
                    restore();
                    std::process::exit(128 + signal);
                }
            });
        }
        enable_raw_mode()?;
        let taken = Self;
        execute!(stdout(), EnterAlternateScreen, Clear(ClearType::All))?;
        // Old Windows consoles lack it, and then a paste arrives as keys.
        let _ = execute!(stdout(), EnableBracketedPaste);
        Ok(taken)
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        restore();
    }
}

/// Each step is tried even if one fails, as after a hang-up.
fn restore() {
    let _ = execute!(stdout(), DisableMouseCapture);
    let _ = execute!(stdout(), DisableBracketedPaste);
    let _ = execute!(stdout(), LeaveAlternateScreen, cursor::Show);
    let _ = disable_raw_mode();
}
