//! Results to standard output; messages and progress to standard error.

use crate::fault::{Fault, Result};
use crate::trace::Watch;
use crate::words::printable;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use clap::ArgMatches;
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// A reader that has gone away is no error.
pub fn write(text: &str) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Fault::new(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Text for people to read.
pub fn print(matches: &ArgMatches, text: &str) -> Result<()> {
    let text = printable(text);
    write(&if matches.get_flag("ascii") {
        text.chars().map(crate::terminal::paint::ascii).collect()
    } else {
        text
    })
}

pub fn print_json(json: &serde_json::Value) -> Result<()> {
    write(&format!("{json:#}\n"))
}

pub fn say(message: &str) {
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(std::io::stderr(), "{}", printable(message));
}

pub fn wants_color() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub fn report(fault: &Fault) {
    let message = match (&fault.source, &fault.span) {
        (Some((name, _)), None) => printable(&format!("{name}: {}", fault.message)),
        _ => printable(&fault.message),
    };
    let mut group = Group::with_title(Level::ERROR.primary_title(message));
    let shown = fault.source.as_ref().zip(fault.span.clone()).and_then(|((name, text), span)| {
        // One line is enough to find the place, and a whole table would bury the message.
        let first_line = text.get(span.clone())?.split(['\r', '\n']).next()?;
        let start = text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
        let before = printable(&text[start..span.start]);
        let marked = before.len()..before.len() + printable(first_line).len();
        Some((
            printable(name),
            before + &printable(text[span.start..].lines().next().unwrap_or_default()),
            marked,
            fault.position()?.0,
        ))
    });
    if let Some((name, text, span, line)) = &shown {
        group = group.element(
            Snippet::source(text)
                .path(name)
                .line_start(*line)
                .annotation(AnnotationKind::Primary.span(span.clone())),
        );
    }
    if let Some(help) = &fault.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    let renderer = if std::io::stderr().is_terminal() && wants_color() && !cfg!(windows) {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    let _ = writeln!(std::io::stderr(), "{}", renderer.render(&[group]));
}

/// Shows a spinner on a terminal if the work takes more than a moment.
pub fn with_progress<T>(work: impl FnOnce(Arc<Watch>) -> T) -> T {
    let (watch, (running, finished)) = (Arc::<Watch>::default(), channel::<()>());
    let watched = &*watch.clone();
    std::thread::scope(|scope| {
        if std::io::stderr().is_terminal() {
            scope.spawn(move || {
                let spinner = indicatif::ProgressBar::new_spinner();
                while finished.recv_timeout(Duration::from_millis(200))
                    == Err(RecvTimeoutError::Timeout)
                {
                    spinner.set_message(format!("Working {} (Ctrl-C cancels)", watched.progress()));
                }
                spinner.finish_and_clear();
            });
        }
        let _running = running;
        work(watch)
    })
}
