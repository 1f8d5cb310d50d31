//! New K-Means problems.

use crate::method::{Draft, Level, Maker, Recipe};

pub const RECIPES: &[Recipe] = &[
    Recipe::new(
        "kmeans-assign",
        "K-Means: assigning points",
        "Compare each point's distances to the centers; squares will do.",
        assign,
    ),
    Recipe::new(
        "kmeans-update",
        "K-Means: updating centers",
        "Assign every point first, then take the mean of each cluster.",
        update,
    ),
    Recipe::new(
        "kmeans-sse",
        "K-Means: the SSE",
        "Update the centers, then add the squared distances to them.",
        sse,
    ),
    Recipe::new(
        "kmeans-converge",
        "K-Means: running to the end",
        "Repeat until an iteration moves no center.",
        converge,
    ),
    Recipe::new(
        "kmeans-ties",
        "K-Means: ties",
        "Watch for a point that is exactly halfway between two centers.",
        ties,
    ),
    Recipe::new(
        "kmeans-seeding",
        "k-means++ chances",
        "Square each point's distance to its nearest center, then divide by the total.",
        seeding,
    )
    .beyond_syllabus(),
];

/// Points and starting centers: on a line when easy, else in the plane.
fn started(maker: &mut Maker, draft: Draft) -> Draft {
    if maker.level == Level::Easy {
        return draft.with("points", maker.line(6, 25)).with("centers", maker.line(2, 25));
    }
    let (count, k) = maker.by_level([(6, 2), (5, 2), (7, 3)]);
    draft.lettered("points", maker.plane(count, 10)).with("centers", maker.letters(k, count))
}

const NONE_EMPTY: &str = "all(c in clusters(after=1), count(c) > 0)";

fn assign(maker: &mut Maker) -> Draft {
    let draft =
        Draft::new("Which clusters does the first assignment step form?", "clusters(after=1)");
    started(maker, draft).rivals(["clusters(after=2)", "clusters()"]).demand(NONE_EMPTY)
}

fn update(maker: &mut Maker) -> Draft {
    let center = maker.dice.between(1, 2);
    let name = crate::words::numbered("μ", center as usize - 1);
    let draft = match (maker.level, maker.dice.one_of(&[(1, "x"), (2, "y")])) {
        (Level::Easy, _) => Draft::new(
            format!("Where is {name} after one iteration?"),
            format!("center({center}, after=1)"),
        ),
        (_, (index, axis)) => Draft::new(
            format!("What is the {axis}-coordinate of {name} after one iteration?"),
            format!("center({center}, after=1)[{index}]"),
        ),
    };
    started(maker, draft)
        .demand(NONE_EMPTY)
        .demand(format!("count(clusters(after=1)[{center}]) > 2"))
        .exposing(&["old-center-in-mean", "divide-by-k"])
}

fn sse(maker: &mut Maker) -> Draft {
    let draft = Draft::new("What is the SSE after one iteration?", "sse(after=1)");
    started(maker, draft)
        .demand(NONE_EMPTY)
        .demand("all(c in centers(after=1), all(x in [c], round(sum(x), 1) == sum(x)))")
        .exposing(&["sse-unsquared"])
}

fn converge(maker: &mut Maker) -> Draft {
    let (count, most) = maker.by_level([(5, 3), (6, 3), (8, 4)]);
    let points = maker.line(count, 30);
    let center = maker.dice.between(1, 2);
    let text = format!(
        "Where is {} when K-Means has converged?",
        crate::words::numbered("μ", center as usize - 1)
    );
    let draft = Draft::new(text, format!("center({center})"))
        .with("centers", maker.some_of(2, &points))
        .with("points", points);
    draft.demand(format!("iterations() == {most}")).exposing(&["stop-after-one"])
}

fn ties(maker: &mut Maker) -> Draft {
    let (count, after) = maker.by_level([(5, 1), (6, 1), (6, 2)]);
    let (middle, reach) = (maker.dice.between(8, 16), maker.dice.between(2, 6));
    let mut points = maker.line(count, 25);
    points.retain(|point| *point != middle);
    points.insert(points.partition_point(|point| *point < middle), middle);
    let text = format!("Where is μ₁ after {}?", crate::words::counted(after, "iteration"));
    let draft = Draft::new(text, format!("center(1, after={after})"))
        .with("points", points)
        .with("centers", vec![middle - reach, middle + reach]);
    Draft { about_ties: true, ..draft.with("ties", "first").demand(NONE_EMPTY) }
}

fn seeding(maker: &mut Maker) -> Draft {
    let (count, chosen) = maker.by_level([(4, 1), (5, 2), (5, 2)]);
    let names = maker.letters(chosen + 1, count);
    let names = maker.dice.shuffled(&names);
    let position = usize::from(names[0].as_bytes()[0] - b'A') + 1;
    let so_far = crate::words::listed(names[1..].iter().cloned());
    let text = format!(
        "k-means++ has so far chosen {so_far}. What is the chance that {} is the next center?",
        names[0]
    );
    let draft =
        Draft::new(text, format!("seeding_chances([{}])[{position}]", names[1..].join(", ")))
            .with("method", "none");
    let draft = if maker.level == Level::Hard {
        draft.lettered("points", maker.plane(count, 8))
    } else {
        draft.lettered("points", maker.line(count, 14))
    };
    draft
        .demand(format!("seeding_chances([{}])[{position}] > 0.1", names[1..].join(", ")))
        .exposing(&["pp-linear"])
}
