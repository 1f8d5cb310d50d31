//! The queries that every tree answers.

use super::cut::{COUNT_MERGES, DROP_SINGLETONS, STRICT};
use super::{DECIDE, Growth, Hierarchy, height_address};
use crate::data::Value;
use crate::fault::{Result, refuse};
use crate::method::measures::partition::in_number_type;
use crate::method::{Call, Function, Reading, Sees, Working};
use crate::number::{Number, Scalar};
use crate::trace::{Address, Blanks, END, LAST, Rule, Scene, fingerprint, group_name, stage};

static DIRECT: Rule = Rule::mistake(
    "cophenetic-direct",
    "give the distance between the two points",
    "The cophenetic distance is the height at which they first share a cluster.",
);
pub const RULES: [&Rule; 3] = [&STRICT, &COUNT_MERGES, &DROP_SINGLETONS];

const WHOLE_TREE: Address = Address::new(END, stage::RESULT, 0);

pub const FUNCTIONS: &[Function] = &[
    Function::new("merge(i)", "The two clusters of merge i", "merge(2)", halves)
        .interpreting(from_one_cluster)
        .counting_steps(),
    Function::new("split(i)", "The two clusters of split i", "split(1)", halves)
        .interpreting(from_one_cluster)
        .counting_steps(),
    Function::new("height(i)", "The height of merge or split i", "height(-1)", height)
        .worked(work_height)
        .counting_steps(),
    Function::new("heights()", "Every height, in order", "heights()", heights).worked(work_height),
    Function::new("tree()", "The whole tree, as nested sets", "tree()", tree).drawn_as_a_tree(),
    Function::new(
        "forms(set)",
        "Whether these points are a cluster at any stage",
        "forms({P1, P2})",
        forms,
    ),
    Function::new(
        "cophenetic(a, b)",
        "The height at which two points first share a cluster",
        "cophenetic(P1, P3)",
        cophenetic,
    )
    .explained(explain_cophenetic)
    .with_rules(const { &[&DIRECT] }),
    Function::new(
        "cophenetic_correlation()",
        "The correlation of cophenetic with original distances",
        "cophenetic_correlation()",
        correlation,
    ),
];

fn family<'a>(call: &'a Call) -> Result<&'a Hierarchy> {
    call.run()?.hierarchy().ok_or_else(|| call.wrong_method())
}

fn round(call: &Call, tree: &Hierarchy) -> Result<usize> {
    Ok(call.index(
        0,
        tree.joins.len(),
        if tree.growth == Growth::Downward { "split" } else { "merge" },
    )? + 1)
}

fn halves(call: &Call) -> Result<Reading> {
    let tree = family(call)?;
    let round = round(call, tree)?;
    Ok(Reading::blank(tree.halves(round), Address::new(round, DECIDE, 0)))
}

/// A merge written as the cluster that it makes, or a split as one of its halves.
fn from_one_cluster(call: &Call, typed: &Value) -> Option<Value> {
    let tree = family(call).ok()?;
    let members = call.data().group(&Value::Set(typed.items().ok()?)).ok()?;
    let before =
        tree.clusters_after(round(call, tree).ok()? - 1).into_iter().map(|node| tree.members(node));
    let touched: Vec<&[usize]> =
        before.filter(|cluster| cluster.iter().any(|point| members.contains(point))).collect();
    match touched.as_slice() {
        [whole] if tree.growth == Growth::Downward && whole.len() > members.len() => {
            Some(Value::pair(
                &members,
                &whole.iter().copied().filter(|point| !members.contains(point)).collect::<Vec<_>>(),
            ))
        }
        [a, b] if tree.growth != Growth::Downward && a.len() + b.len() == members.len() => {
            Some(Value::pair(a, b))
        }
        _ => None,
    }
}

fn height(call: &Call) -> Result<Reading> {
    let tree = family(call)?;
    let round = round(call, tree)?;
    Ok(Reading::blank(tree.join_of(round).height.clone(), height_address(round))
        .seeing(Sees::Heights))
}

fn work_height(call: &Call, at: Address) -> Result<Working> {
    let round = at.place.round;
    Ok(Working::of(if round == END { vec![] } else { call.run()?.height_lines(round) }))
}

fn heights(call: &Call) -> Result<Reading> {
    let tree = family(call)?;
    let rounds = 1..=tree.joins.len();
    let reading = Reading::new(
        Value::numbers(rounds.clone().map(|round| tree.join_of(round).height.clone())),
        WHOLE_TREE,
    );
    let history =
        rounds.clone().map(|round| (round, fingerprint((round, &tree.join_of(round).height))));
    Ok(reading.reading_rounds(history).filling(Blanks::each(rounds.map(height_address))))
}

/// Each round's two halves, and its height if that matters, but not its number: the order of rounds does not shape a tree.
fn shape_history(tree: &Hierarchy, with_heights: bool) -> impl Iterator<Item = (usize, u64)> {
    (1..=tree.joins.len()).filter(|_| tree.space.is_exact()).map(move |round| {
        let join = tree.join_of(round);
        (
            round,
            fingerprint((
                join.children.map(|child| group_name(tree.members(child))),
                with_heights.then_some(&join.height),
            )),
        )
    })
}

fn tree(call: &Call) -> Result<Reading> {
    let tree = family(call)?;
    Ok(Reading::new(tree.shape(tree.first.len() - 1), WHOLE_TREE)
        .seeing(Sees::Shape)
        .reading_rounds(shape_history(tree, false)))
}

fn forms(call: &Call) -> Result<Reading> {
    let tree = family(call)?;
    let node = tree.node_with(&call.group(0)?);
    let at = node
        .filter(|node| *node >= tree.size())
        .map_or(WHOLE_TREE, |node| Address::new(tree.round_of(node), DECIDE, LAST));
    Ok(Reading::new(Value::Truth(node.is_some()), at).seeing(Sees::Shape))
}

fn cophenetic(call: &Call) -> Result<Reading> {
    let (tree, a, b) = (family(call)?, call.point(0)?, call.point(1)?);
    let node = tree.meeting(a, b);
    let direct = tree.space.hand.uses(&DIRECT) && tree.space.check_pair(a, b).is_ok();
    Ok(match tree.join(node).filter(|_| !direct) {
        Some(join) => Reading {
            horizon: tree.round_of(node),
            sees: Sees::Heights,
            ..Reading::new(join.height.clone(), WHOLE_TREE)
        },
        None => Reading::new(tree.space.distance::<Number>(a, b), WHOLE_TREE),
    })
}

fn explain_cophenetic(call: &Call) -> Result<Vec<Scene>> {
    let (tree, a, b) = (family(call)?, call.point(0)?, call.point(1)?);
    let (node, names) = (tree.meeting(a, b), [a, b].map(|point| call.data().name(point)));
    let scene = Scene::new(format!(
        "Follow {} and {} up the tree. The height at which they meet is their cophenetic distance.",
        names[0], names[1]
    ))
    .working([format!(
        "cophenetic({}, {}) {}",
        names[0],
        names[1],
        cophenetic(call)?.value.number()?.equals()
    )])
    .table(tree.log(tree.joins.len(), (a != b).then(|| tree.round_of(node))));
    Ok(vec![scene.figure(Some(tree.marking(node)))])
}

fn correlation(call: &Call) -> Result<Reading> {
    let tree = family(call)?;
    tree.space.check_pair(0, 0)?;
    let Some(value) =
        in_number_type!(tree.space, T => pearson::<T>(tree).map(|value| value.number()))
    else {
        refuse!("the correlation is undefined, because the distances or the heights are all equal");
    };
    Ok(Reading::new(value, WHOLE_TREE).reading_rounds(shape_history(tree, true)))
}

fn pearson<T: Scalar>(tree: &Hierarchy) -> Option<T> {
    let pairs = || {
        tree.joins.iter().flat_map(|join| {
            let [left, right] = join.children.map(|child| tree.members(child));
            itertools::iproduct!(left, right)
                .map(|(a, b)| (tree.space.distance::<T>(*a, *b), T::of(&join.height)))
        })
    };
    let (distance_mean, height_mean) =
        (T::mean(pairs().map(|pair| pair.0)), T::mean(pairs().map(|pair| pair.1)));
    let [both, distances, heights] =
        pairs().fold([0; 3].map(T::count), |[both, distances, heights], (distance, height)| {
            let (x, y) = (distance - distance_mean.clone(), height - height_mean.clone());
            [both + x.clone() * y.clone(), distances + x.square(), heights + y.square()]
        });
    (distances > T::count(0) && heights > T::count(0)).then(|| both / (distances * heights).sqrt())
}
