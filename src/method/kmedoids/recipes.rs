//! New K-Medoids problems.

use crate::method::{Draft, Level, Maker, Recipe};

pub const RECIPES: &[Recipe] = &[
    Recipe::new(
        "medoid",
        "The medoid of a cluster",
        "Add up each point's distances to the others, and take the least total.",
        medoid,
    ),
    Recipe::new(
        "kmedoids-cost",
        "K-Medoids: the cost",
        "Send each point to its nearest medoid, and add the plain distances.",
        |maker| {
            started(maker, |_, _| {
                Draft::new("What is the total cost with the starting medoids?", "cost(after=0)")
            })
            .exposing(&["medoid-cost-squared"])
        },
    ),
    Recipe::new(
        "kmedoids-swap",
        "K-Medoids: a swap",
        "After the swap, every point goes to its nearest medoid again.",
        |maker| {
            let draft = |out: &str, new: &str| {
                Draft::new(
                    format!("What would the total cost be if {new} replaced {out} as a medoid?"),
                    format!("swap_cost({out}, {new})"),
                )
            };
            started(maker, draft)
                .rivals(["cost(after=0)", "cost()"])
                .exposing(&["medoid-cost-squared"])
        },
    ),
    Recipe::new(
        "kmedoids-pam",
        "K-Medoids: running PAM",
        "Make the best swap each round, until none lowers the cost.",
        |maker| {
            let count = maker.by_level([4, 5, 6]);
            let draft = Draft::new("What is the total cost when PAM stops?", "cost()")
                .lettered("points", maker.line(count, 20));
            draft
                .with("medoids", maker.letters(2, count))
                .demand("cost() < cost(after=0) and iterations() <= 3")
                .rivals(["cost(after=0)", "cost(after=1)"])
        },
    ),
];

fn medoid(maker: &mut Maker) -> Draft {
    let count = maker.by_level([5, 4, 5]);
    let all = maker.letters(count, count);
    let draft = Draft::new(
        "These points form one cluster. Which is its medoid?",
        format!("medoid({{{}}})", all.join(", ")),
    )
    .rivals(all)
    .with("method", "none");
    if maker.level != Level::Easy {
        return draft.lettered("points", maker.plane(count, 10)).with("metric", "manhattan");
    }
    let mut points = maker.line(count - 1, 14);
    points.push(maker.dice.between(25, 50));
    draft.lettered("points", maker.dice.shuffled(&points)).exposing(&["medoid-nearest-mean"])
}

/// Data and two medoids; `ask` gets one of them and another point.
fn started(maker: &mut Maker, ask: fn(&str, &str) -> Draft) -> Draft {
    let count = maker.by_level([5, 5, 7]);
    let names = maker.letters(3, count);
    let names = maker.dice.shuffled(&names);
    let draft = ask(&names[0], &names[2]).with("medoids", names[..2].to_vec());
    match maker.level {
        Level::Easy => draft.lettered("points", maker.line(count, 20)),
        _ => draft.lettered("points", maker.plane(count, 10)).with("metric", "manhattan"),
    }
}
