//! New problems on reading a dendrogram.

use crate::data::Value;
use crate::method::{Draft, Maker, Recipe};
use crate::words::letter;

pub const RECIPES: &[Recipe] = &[
    Recipe::new(
        "dendrogram-cut",
        "Cutting a dendrogram",
        "Count the upright lines that the cut crosses.",
        cut,
    ),
    Recipe::new(
        "dendrogram-cophenetic",
        "Heights in a dendrogram",
        "Follow both points upward until their lines meet.",
        cophenetic,
    ),
];

/// A random tree, and its heights.
fn tree(maker: &mut Maker, count: usize) -> (Value, Vec<i64>) {
    let heights: Vec<i64> = maker.line(count - 1, 9).into_iter().map(|step| 2 * step + 2).collect();
    let mut clusters: Vec<usize> = (0..count).collect();
    let mut merge = |height: &i64| {
        let gone = clusters.remove(1 + maker.dice.below(clusters.len() - 1));
        let kept = clusters.iter().copied().rfind(|first| *first < gone).unwrap_or(0);
        vec![
            Value::Name(letter(kept).into()),
            Value::Name(letter(gone).into()),
            Value::from(*height),
        ]
    };
    (heights.iter().map(&mut merge).collect::<Vec<_>>().into(), heights)
}

fn cut(maker: &mut Maker) -> Draft {
    let (merges, heights) = tree(maker, maker.by_level([5, 6, 8]));
    let height = maker.dice.one_of(&heights[..heights.len() - 1]) + 1;
    let draft = match maker.dice.below(2) {
        0 => Draft::new(
            format!("How many clusters does a cut at height {height} leave?"),
            format!("count(clusters(height={height}))"),
        ),
        _ => Draft::new(
            format!("Which clusters does a cut at height {height} leave?"),
            format!("clusters(height={height})"),
        )
        .rivals(heights.iter().map(|height| format!("clusters(height={height})"))),
    };
    draft.with("merges", merges)
}

fn cophenetic(maker: &mut Maker) -> Draft {
    let count = maker.by_level([5, 6, 8]);
    let (merges, _) = tree(maker, count);
    let pair = maker.letters(2, count);
    let text =
        format!("At what height do {} and {} first belong to the same cluster?", pair[0], pair[1]);
    Draft::new(text, format!("cophenetic({})", pair.join(", ")))
        .with("merges", merges)
        .rivals((1..count).map(|merge| format!("height({merge})")))
}
