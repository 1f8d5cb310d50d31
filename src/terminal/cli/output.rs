//! Writing a command's output to a file, without replacing a file of another kind.

use super::switch;
use crate::fault::{Result, refuse};
use crate::terminal::files::save_text;
use crate::terminal::store::default_path;
use clap::{Arg, ArgMatches};
use std::io::Read;
use std::path::Path;

/// Enough of a file to hold any output's opening.
const OPENING_BYTES: u64 = 1024;

pub fn force_switch() -> Arg {
    switch("force", "Replace the file even if it holds something else")
}

/// Writes `text`, which starts with `opening` as all output of its kind does. An existing file must start so too.
pub fn save_output(matches: &ArgMatches, path: &Path, text: &str, opening: &str) -> Result<()> {
    let own = path.canonicalize().ok();
    if own.is_some() && own == default_path().ok().and_then(|progress| progress.canonicalize().ok())
    {
        refuse!("{} is the file that holds your progress", path.display(); "choose another name");
    }
    let has_content = path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
    if has_content && !matches.get_flag("force") && !starts_with(path, opening) {
        refuse!("{} exists, and is not this kind of output", path.display(); "choose another name, or add --force to replace it");
    }
    save_text(path, text)
}

fn starts_with(path: &Path, opening: &str) -> bool {
    let mut start = vec![];
    let read =
        std::fs::File::open(path).and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut start));
    read.is_ok() && start.starts_with(opening.as_bytes())
}
