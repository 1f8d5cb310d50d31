//! New fuzzy c-means problems.

use crate::data::Value;
use crate::method::{Draft, Level, Recipe};
use crate::number::Number;

pub const RECIPES: &[Recipe] = &[
    Recipe::new(
        "fuzzy-membership",
        "Fuzzy c-means: memberships",
        "With m = 2 the memberships are in proportion to 1/d².",
        |maker| {
            let draft = Draft::new(
                "What is the membership of A in cluster 1 in the first iteration?",
                "membership(A, 1, after=1)",
            )
            .with("m", 2)
            .with("max_iterations", 1);
            let draft = match maker.level {
                Level::Hard => {
                    draft.lettered("points", maker.plane(3, 7)).with("centers", maker.plane(2, 7))
                }
                level => draft
                    .lettered("points", maker.row(3, 0, 12))
                    .with("centers", maker.line(2 + level as usize, 12)),
            };
            draft
                .demand("membership(A, 1, after=1) > 0.05")
                .exposing(&["fcm-exponent", "fcm-inverted"])
        },
    )
    .beyond_syllabus(),
    Recipe::new(
        "fuzzy-center",
        "Fuzzy c-means: centers",
        "Weight each point by its membership squared.",
        |maker| {
            let count = maker.by_level([3, 4, 5]);
            let tenth = |tenths: i64| Value::Number(Number::whole(tenths) / Number::whole(10));
            let rows: Vec<Vec<Value>> = maker
                .row(count, 1, 9)
                .into_iter()
                .map(|share| vec![tenth(share), tenth(10 - share)])
                .collect();
            let draft = Draft::new(
                "Which center do these memberships give for cluster 1?",
                "center(1, after=0)",
            )
            .with("points", maker.line(count, 12));
            draft
                .with("memberships", rows)
                .with("m", 2)
                .with("max_iterations", 1)
                .rivals(["center(2, after=0)"])
                .exposing(&["fcm-no-power"])
        },
    )
    .beyond_syllabus(),
];
