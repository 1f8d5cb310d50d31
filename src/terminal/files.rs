//! Reading and writing files. The rest of the library takes bytes and text.

use crate::fault::{Fault, Result, refuse};
use crate::problem::{File, ProblemSet, Tabulated, is_table, load_text};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

const SET_MEGABYTES: u64 = 32;
const TABLE_MEGABYTES: u64 = 1024;

pub fn read_file(path: &Path, megabytes: u64) -> Result<File> {
    let name = path.display().to_string();
    let unreadable = |error| {
        Fault::new(format!("cannot read {name}: {error}")).help("check the name and the folder")
    };
    let limit = megabytes << 20;
    let file = std::fs::File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::with_capacity(size.min(limit) as usize);
    // A pipe has no size, so the reading itself is bounded too.
    if size > limit
        || file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > limit
    {
        refuse!("{name} is larger than {megabytes} MB"; "use a smaller file");
    }
    Ok(File { name, bytes })
}

/// See `Tabulated::read`.
pub fn read_table(path: &Path, columns: &[String], wants_records: bool) -> Result<Tabulated> {
    Tabulated::read(read_file(path, TABLE_MEGABYTES)?, columns, wants_records)
}

/// A problem set, or a table as a set of one problem.
pub fn load_file(path: &Path) -> Result<ProblemSet> {
    let beside = |name: &str| read_file(&path.with_file_name(name), TABLE_MEGABYTES);
    let set = match is_table(path) {
        true => ProblemSet::of(read_table(path, &[], false)?.problem(path)),
        false => load_text(
            &path.display().to_string(),
            &read_file(path, SET_MEGABYTES)?.into_text(),
            Some(&beside),
        )?,
    };
    Ok(ProblemSet { path: Some(path.into()), ..set })
}

/// The sets in these files and folders, each or its fault.
pub fn load_paths(paths: &[PathBuf]) -> Vec<Result<ProblemSet>> {
    let expand = |path: &PathBuf| {
        let Ok(entries) = std::fs::read_dir(path) else { return vec![load_file(path)] };
        let is_set = |file: &PathBuf| {
            file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        };
        let mut files: Vec<PathBuf> =
            entries.flatten().map(|entry| entry.path()).filter(is_set).collect();
        files.sort();
        match files.is_empty() {
            true => vec![Err(Fault::new(format!("{} holds no problem sets", path.display()))
                .help("give a folder with .toml files in it"))],
            false => files.iter().map(|file| load_file(file)).collect(),
        }
    };
    paths.iter().flat_map(expand).collect()
}

/// Replaces a file whole or not at all.
pub fn save_text(path: &Path, text: &str) -> Result<()> {
    let save = || {
        let mut file =
            atomic_write_file::AtomicWriteFile::open(path.canonicalize().unwrap_or(path.into()))?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    let is_device = path.metadata().is_ok_and(|found| !found.is_file());
    if is_device { std::fs::write(path, text) } else { save() }.map_err(|error| {
        Fault::new(format!("cannot write {}: {error}", path.display()))
            .help("check the folder, and that the disk has room")
    })
}
