//! The built-in course: ordinary problem sets, embedded at build time.

use super::{ProblemSet, load_text};
use crate::fault::Result;
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use std::sync::{Arc, LazyLock};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");

static COURSE: LazyLock<Result<Vec<Arc<ProblemSet>>>> = LazyLock::new(|| {
    let files = FILES.files().filter(|file| file.path().extension().is_some_and(|extension| extension == "toml"));
    let load = |file: &include_dir::File| {
        load_text(&format!("problems/{}", file.path().display()), file.contents_utf8().unwrap_or_default(), None)
    };
    files.sorted_by_key(|file| file.path()).map(|file| load(file).map(Arc::new)).collect()
});

/// Its units in teaching order, read when first needed.
pub fn course() -> Result<&'static [Arc<ProblemSet>]> {
    COURSE.as_deref().map_err(Clone::clone)
}
