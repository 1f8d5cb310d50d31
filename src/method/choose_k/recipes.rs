//! New problems on choosing K.

use crate::method::{Draft, Recipe};

pub const ELBOW: &[Recipe] = &[Recipe::new(
    "elbow",
    "The elbow curve",
    "On a line the best clusters are runs of neighbors; break at the wide gaps.",
    |maker| {
        let sizes = maker.by_level([&[2, 2][..], &[2, 2, 2], &[3, 2, 3]]);
        let k = maker.dice.between(2, sizes.len() as i64);
        let text = format!(
            "The elbow curve shows the least possible SSE for each K. By how much does it drop from K = {} to K = {k}?",
            k - 1
        );
        let draft = Draft::new(text, format!("best_sse({}) - best_sse({k})", k - 1))
            .with("points", maker.groups(sizes).concat())
            .with("k", 4);
        draft.rivals([format!("best_sse({k})"), format!("best_sse({})", k - 1)])
    },
)
.beyond_syllabus()];

pub const SILHOUETTE: &[Recipe] = &[Recipe::new(
    "silhouette-k",
    "Choosing K by silhouettes",
    "Find each point's silhouette in the best two clusters, then average.",
    |maker| {
        let points = maker.groups(maker.by_level([&[2, 1][..], &[2, 2], &[3, 2]])).concat();
        let text = "What mean silhouette does the method record for K = 2, on the two clusters with the least SSE?";
        Draft::new(text, "silhouette(after=2)").with("points", points).with("k", 2).exposing(&["sil-self"])
    },
)
.beyond_syllabus()];
