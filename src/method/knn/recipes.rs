//! New k-NN problems.

use crate::method::{Draft, Recipe};

pub const RECIPES: &[Recipe] = &[Recipe::new(
    "knn",
    "k-nearest neighbors",
    "Sort the points by their distance to the new one, then count the classes in turn.",
    |maker| {
        let count = maker.by_level([5, 7, 9]);
        let mut points = maker.plane(count + 1, 8);
        let query = points.swap_remove(count);
        let classes: Vec<&str> =
            (0..count).map(|_| maker.dice.one_of(&["circle", "square"])).collect();
        let odd: Vec<String> = (1..=count).step_by(2).map(|k| k.to_string()).collect();
        let answer = format!("first(n in [{}], predict(k=n) == square)", odd.join(", "));
        let draft = Draft::new(
            "What is the least odd k for which k-NN calls the new point a square?",
            &answer,
        )
        .demand(format!("{answer} > {}", maker.dice.below(2)));
        draft
            .lettered("points", points)
            .with("classes", classes)
            .with("query", query)
            .with("k", 1)
            .rivals(odd)
    },
)];
