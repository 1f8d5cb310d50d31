//! New problems on bisecting K-Means.

use crate::method::{Draft, Recipe};

pub const RECIPES: &[Recipe] = &[Recipe::new(
    "bisecting",
    "Bisecting K-Means",
    "The cluster with the highest SSE splits next, even if it is not the largest.",
    |maker| {
        let text = "Which clusters result?";
        Draft::new(text, "clusters()")
            .with("points", maker.line(maker.by_level([5, 6, 8]), 30))
            .with("k", 3)
            .rivals(["clusters(method=agglomerative, k=3)"])
    },
)];
