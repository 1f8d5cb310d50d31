//! New DIANA problems.

use crate::method::{Draft, Maker, Recipe};

pub const RECIPES: &[Recipe] = &[
    Recipe::new(
        "diana-split",
        "DIANA: the first split",
        "Start from the point farthest from the others on average, then see who follows.",
        |maker| {
            data(maker, Draft::new("Which two clusters does the first split give?", "split(1)"))
                .exposing(&["diana-no-followers"])
        },
    ),
    Recipe::new(
        "diana-height",
        "DIANA: heights",
        "The widest cluster splits next, at its diameter.",
        |maker| {
            data(maker, Draft::new("At what height is the second split?", "height(2)"))
                .rivals(["height(1)", "height(3)"])
                .exposing(&["diana-height-gap"])
        },
    ),
];

fn data(maker: &mut Maker, draft: Draft) -> Draft {
    match maker.by_level([None, Some(4), Some(5)]) {
        None => draft.lettered("points", maker.line(5, 20)),
        Some(count) => draft.lettered("distances", maker.matrix(count)),
    }
}
