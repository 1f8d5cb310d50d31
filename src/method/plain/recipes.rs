//! New problems on distances, encodings and measures.

use crate::data::Value;
use crate::method::{Draft, Level, Maker, Recipe};

pub const RECIPES: &[Recipe] = &[
    Recipe::new(
        "euclidean",
        "Euclidean distance",
        "Square the gaps, add, and take the root.",
        |maker| two_points(maker, "euclidean", -4).exposing(&["metric-swap"]),
    ),
    Recipe::new("manhattan", "Manhattan distance", "Add the gaps without their signs.", |maker| {
        two_points(maker, "manhattan", -4).exposing(&["manhattan-signed"]).rivals([
            "distance(A, B, metric=chebyshev)",
            "distance(A, B, metric=squared_euclidean)",
        ])
    }),
    Recipe::new(
        "centroid",
        "The mean of a cluster",
        "Average each coordinate on its own.",
        centroid,
    ),
    Recipe::new(
        "minkowski",
        "Chebyshev and Minkowski distance",
        "Chebyshev is the largest gap; Minkowski is the p-th root of the summed p-th powers.",
        |maker| {
            let draft = if maker.level == Level::Hard {
                two_points(maker, "minkowski", 0).with("p", 3)
            } else {
                two_points(maker, "chebyshev", -4)
            };
            draft.rivals(["distance(A, B, metric=manhattan)", "distance(A, B, metric=euclidean)"])
        },
    )
    .beyond_syllabus(),
    Recipe::new(
        "cosine",
        "Cosine distance",
        "Divide the dot product by both lengths, then subtract from 1.",
        |maker| {
            two_points(maker, "cosine", 0)
                .demand("distance(A, B) > 0.05")
                .exposing(&["cos-sim-as-dist"])
        },
    )
    .beyond_syllabus(),
    Recipe::new("hamming", "Hamming distance", "Count the positions that differ.", |maker| {
        bits(maker, "hamming", "distance")
    })
    .beyond_syllabus(),
    Recipe::new(
        "jaccard",
        "Jaccard similarity",
        "Positions where both have 0 count for nothing.",
        |maker| {
            bits(maker, "jaccard", "similarity")
                .exposing(&["jaccard-counts-00", "jaccard-sim-as-dist"])
        },
    )
    .beyond_syllabus(),
    Recipe::new("edit", "Edit distance", "Look for a shift that lines up most letters.", edit)
        .beyond_syllabus(),
    Recipe::new(
        "gower",
        "Gower distance",
        "Divide each numeric gap by its column's range, then average over the fields.",
        gower,
    )
    .beyond_syllabus(),
    Recipe::new(
        "scaling",
        "Scaling",
        "Subtract the mean or the least value, then divide by the spread.",
        scaling,
    )
    .beyond_syllabus(),
    Recipe::new("tfidf", "tf-idf", "Multiply the count by ln(N/df).", tfidf).beyond_syllabus(),
    Recipe::new(
        "silhouette",
        "Silhouettes",
        "a is within the cluster and leaves the point out; b is to the nearest other cluster.",
        silhouette,
    )
    .beyond_syllabus(),
];

fn two_points(maker: &mut Maker, metric: &'static str, low: i64) -> Draft {
    let dimensions = maker.by_level([2, 3, 4]);
    let points = vec![maker.row(dimensions, low, 7), maker.row(dimensions, low, 7)];
    Draft::new("What is the distance between A and B?", "distance(A, B)")
        .lettered("points", points)
        .with("metric", metric)
        .demand("distance(A, B) > 0")
}

fn centroid(maker: &mut Maker) -> Draft {
    let count = maker.by_level([3, 4, 6]);
    let all = format!("{{{}}}", maker.letters(count, count).join(", "));
    let draft = Draft::new(
        "These points form one cluster. What is the sum of the coordinates of its centroid?",
        format!("sum(mean({all}))"),
    );
    draft.lettered("points", maker.plane(count, 10)).rivals([
        format!("sum(mean({all})) * {count}"),
        format!("sum(mean({all})) / 2"),
        format!("mean({all})[1]"),
    ])
}

fn bits(maker: &mut Maker, metric: &'static str, function: &str) -> Draft {
    let length = maker.by_level([6, 9, 12]);
    let strings =
        [(); 2].map(|()| maker.row(length, 0, 1).iter().map(i64::to_string).collect::<String>());
    let draft =
        Draft::new(format!("What is the {function} between A and B?"), format!("{function}(A, B)"));
    draft
        .lettered("strings", strings.into())
        .with("metric", metric)
        .demand(format!("{function}(A, B) > 0"))
}

fn edit(maker: &mut Maker) -> Draft {
    let (length, edits) = maker.by_level([(4, 2), (5, 3), (7, 4)]);
    let letters: Vec<char> = "aeilnorst".chars().collect();
    let from: Vec<char> = (0..length).map(|_| maker.dice.one_of(&letters)).collect();
    let mut to = from.clone();
    for _ in 0..edits {
        let (at, letter) = (maker.dice.below(to.len()), maker.dice.one_of(&letters));
        let (removed, added) = maker.dice.one_of(&[(1, 0), (0, 1), (1, 1)]);
        to.splice(at..at + removed, std::iter::repeat_n(letter, added));
    }
    let draft = Draft::new("What is the edit distance between A and B?", "distance(A, B)")
        .with("metric", "edit");
    draft
        .lettered("strings", vec![String::from_iter(from), String::from_iter(to)])
        .demand("distance(A, B) > 1")
        .exposing(&["edit-as-hamming"])
}

fn gower(maker: &mut Maker) -> Draft {
    let (count, numbers) = maker.by_level([(3, 1), (4, 2), (5, 2)]);
    let mut record = |_| -> Vec<Value> {
        let measures = maker.row(numbers, 1, 9).into_iter().map(|value| Value::from(5 * value));
        measures.chain([Value::name(maker.dice.one_of(&["red", "blue", "green"]))]).collect()
    };
    let draft = Draft::new("What is the distance between A and B?", "distance(A, B)")
        .with("metric", "gower");
    draft.lettered("records", (0..count).map(&mut record).collect()).exposing(&["gower-no-range"])
}

fn scaling(maker: &mut Maker) -> Draft {
    let (count, scale, other) =
        maker.by_level([(4, "minmax", "zscore"), (4, "zscore", "minmax"), (5, "zscore", "minmax")]);
    let point = crate::words::letter(1 + maker.dice.below(count - 2));
    let draft = Draft::new(
        format!("What is the value of {point} after scaling?"),
        format!("vector({point})"),
    )
    .lettered("points", maker.line(count, 21));
    draft
        .with("scale", scale)
        .demand(format!("vector({point}) != 0"))
        .rivals([format!("vector({point}, scale={other})")])
}

fn tfidf(maker: &mut Maker) -> Draft {
    let words = ["rain", "wind", "sun", "fog", "snow"];
    let (count, length) = maker.by_level([(3, 3), (4, 4), (5, 5)]);
    let documents = (0..count)
        .map(|_| (0..length).map(|_| maker.dice.one_of(&words)).collect::<Vec<_>>().join(" "))
        .collect();
    let word = maker.dice.one_of(&words);
    let draft = Draft::new(
        format!("What is the tf-idf weight of “{word}” in document A?"),
        format!("tfidf(A, \"{word}\")"),
    );
    draft
        .lettered("documents", documents)
        .demand(format!("tfidf(A, \"{word}\") > 0"))
        .exposing(&["idf-no-log"])
}

fn silhouette(maker: &mut Maker) -> Draft {
    let groups = maker.groups(maker.by_level([&[2, 2][..], &[3, 2, 2], &[3, 3, 3]]));
    let point = maker.dice.one_of(&groups.concat());
    let draft = Draft::new(
        format!("What is the silhouette of the point {point}?"),
        format!("silhouette({point})"),
    );
    let exposed: &[&str] =
        if groups.len() > 2 { &["sil-self", "sil-b-all"] } else { &["sil-self"] };
    draft.with("points", groups.concat()).with("clusters", groups).exposing(exposed)
}
