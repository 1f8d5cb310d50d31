//! `completions` and `man`.

use super::{Status, console};
use crate::fault::{Fault, Result};
use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;

pub fn command() -> Command {
    Command::new("completions")
        .about("Print shell completions")
        .arg(
            Arg::new("shell")
                .value_name("SHELL")
                .value_parser(value_parser!(Shell))
                .help("[default: your shell]"),
        )
        .after_help("Example:\n  cluster-tutor completions powershell >> $PROFILE")
}

pub fn run(matches: &ArgMatches) -> Result<Status> {
    let unknown = || {
        Fault::new("your shell is not known").help("name it: bash, zsh, fish, powershell or elvish")
    };
    let shell =
        matches.get_one::<Shell>("shell").copied().or_else(Shell::from_env).ok_or_else(unknown)?;
    let mut script = vec![];
    clap_complete::generate(shell, &mut super::command(), "cluster-tutor", &mut script);
    console::write(&String::from_utf8_lossy(&script)).map(|()| Status::Fine)
}

pub fn manual_command() -> Command {
    Command::new("man")
        .about("Print the manual page")
        .arg(
            Arg::new("folder")
                .value_name("FOLDER")
                .help("Write a page for every command here instead"),
        )
        .after_help("Example:\n  cluster-tutor man ~/.local/share/man/man1")
}

pub fn manual(matches: &ArgMatches) -> Result<Status> {
    let mut page = vec![];
    let written = match super::text(matches, "folder") {
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(super::command(), folder)),
        None => clap_mangen::Man::new(super::command()).render(&mut page),
    };
    written.map_err(|error| {
        Fault::new(format!("cannot write the manual: {error}"))
            .help("choose a folder that you can write to")
    })?;
    console::write(&String::from_utf8_lossy(&page)).map(|()| Status::Fine)
}
