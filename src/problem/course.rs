//! The built-in course: ordinary problem sets, embedded at build time.

use super::{ProblemSet, load_text};
use crate::fault::Result;
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use rayon::prelude::*;
use std::path::Path;
use std::sync::{Arc, LazyLock};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");

static COURSE: LazyLock<Result<Vec<Arc<ProblemSet>>>> = LazyLock::new(|| units_mentioning(""));

/// Only the units that hold this text, so that finding one problem need not read them all.
pub fn units_mentioning(text: &str) -> Result<Vec<Arc<ProblemSet>>> {
    let files = FILES
        .files()
        .filter(|file| file.path().extension().is_some_and(|extension| extension == "toml"));
    let sources = files.filter_map(|file| {
        Some((file.path(), file.contents_utf8().filter(|source| source.contains(text))?))
    });
    let load = |(path, source): (&Path, &str)| {
        load_text(&format!("problems/{}", path.display()), source, None).map(Arc::new)
    };
    sources.sorted().collect_vec().into_par_iter().map(load).collect()
}

/// Its units in teaching order, read when first needed.
pub fn course() -> Result<&'static [Arc<ProblemSet>]> {
    COURSE.as_deref().map_err(Clone::clone)
}
