//! New problems on boundaries.

use crate::method::{Draft, Maker, Recipe};

pub const RECIPES: &[Recipe] = &[Recipe::new(
    "bisector",
    "The boundary between two centers",
    "Set the two squared distances equal; the squares of x and y cancel.",
    bisector,
)];

fn bisector(maker: &mut Maker) -> Draft {
    let points = maker.plane(2, maker.by_level([6, 9, 13]));
    let y = maker.by_level([0, 0, 1]) * maker.dice.between(1, 6);
    let text = format!(
        "A and B are two centers. The boundary between their regions passes through (x, {y}). What is x?"
    );
    let draft = Draft::new(text, format!("bisector(A, B)[3] - {y} * bisector(A, B)[2]"))
        .lettered("points", points);
    draft.demand("bisector(A, B)[1] == 1 and bisector(A, B)[2] != 0").rivals([
        "mean({A, B})[1]",
        "2 * bisector(A, B)[3]",
        "-bisector(A, B)[3]",
    ])
}
