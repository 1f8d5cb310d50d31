//! New problems on agglomerative clustering.

use crate::method::{Draft, Level, Maker, Recipe};

pub const RECIPES: &[Recipe] = &[
    Recipe::new(
        "first-merge",
        "The first merge",
        "Work out every pair's distance; the smallest merges first.",
        first_merge,
    ),
    Recipe::new(
        "single-linkage",
        "Single linkage",
        "After each merge keep the smaller of the two old distances.",
        |maker| height(maker, "single").exposing(&["single-uses-max"]),
    ),
    Recipe::new(
        "complete-linkage",
        "Complete linkage",
        "Merge the smallest entry, but update with the larger old distance.",
        |maker| height(maker, "complete").exposing(&["complete-uses-min"]),
    ),
    Recipe::new(
        "average-linkage",
        "Average linkage",
        "Average over all pairs with one point in each cluster.",
        |maker| height(maker, "average").exposing(&["average-unweighted"]),
    ),
    Recipe::new(
        "linkage-tree",
        "Drawing the dendrogram",
        "Do the merges in order, and compare which points pair up.",
        tree,
    ),
    Recipe::new(
        "linkage-clusters",
        "Clusters from a linkage",
        "Stop merging when that many clusters are left.",
        clusters,
    ),
    Recipe::new(
        "centroid-linkage",
        "Centroid linkage",
        "Keep each cluster's mean, and measure between means.",
        |maker| on_a_line(maker, "centroid").exposing(&["centroid-as-median"]),
    )
    .beyond_syllabus(),
    Recipe::new(
        "ward-linkage",
        "Ward's linkage",
        "The rise in SSE is ab/(a + b) times the squared gap between the means.",
        |maker| on_a_line(maker, "ward").exposing(&["ward-total"]),
    )
    .beyond_syllabus(),
];

fn first_merge(maker: &mut Maker) -> Draft {
    let (count, dimensions) = maker.by_level([(4, 2), (4, 3), (5, 3)]);
    let points: Vec<Vec<i64>> = (0..count).map(|_| maker.row(dimensions, -2, 6)).collect();
    let draft = Draft::new("Which two points merge first?", "merge(1)")
        .lettered("points", points)
        .demand("height(1) > 1");
    draft.with("metric", maker.dice.one_of(&["manhattan", "euclidean"])).exposing(&["metric-swap"])
}

fn height(maker: &mut Maker, linkage: &'static str) -> Draft {
    let count = maker.by_level([4, 5, if linkage == "average" { 5 } else { 6 }]);
    let merge =
        if maker.level == Level::Hard { count - 1 } else { count - 1 - maker.dice.below(2) };
    let text = if merge == count - 1 {
        "At what height do the last two clusters merge?".into()
    } else {
        format!("At what height is merge number {merge}?")
    };
    let draft = Draft::new(text, format!("height({merge})"))
        .lettered("distances", maker.matrix(count))
        .with("linkage", linkage);
    draft.rivals([format!("height({})", merge - 1), format!("height({merge}, linkage=average)")])
}

fn on_a_line(maker: &mut Maker, linkage: &'static str) -> Draft {
    let points = maker.line(maker.by_level([4, 4, 5]), maker.by_level([12, 20, 24]));
    Draft::new("At what height do the last two clusters merge?", "height(-1)")
        .with("points", points)
        .with("linkage", linkage)
}

fn with_rival_linkage(
    maker: &mut Maker,
    text: &str,
    function: &str,
    cut: &str,
    counts: [usize; 3],
) -> Draft {
    let (linkage, other) = maker.dice.one_of(&[("single", "complete"), ("complete", "single")]);
    let rival =
        format!("{function}({cut}{}linkage={other})", if cut.is_empty() { "" } else { ", " });
    let draft = Draft::new(text, format!("{function}({cut})"))
        .lettered("distances", maker.matrix(maker.by_level(counts)))
        .with("linkage", linkage);
    draft.demand(format!("{function}({cut}) != {rival}")).rivals([rival])
}

fn tree(maker: &mut Maker) -> Draft {
    with_rival_linkage(maker, "Which dendrogram does the clustering give?", "tree", "", [4, 5, 5])
}

fn clusters(maker: &mut Maker) -> Draft {
    with_rival_linkage(
        maker,
        "The merging stops at two clusters. Which are they?",
        "clusters",
        "k=2",
        [4, 5, 6],
    )
}
