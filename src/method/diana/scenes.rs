//! The steps of DIANA as scenes, and its worksheet.

use super::splitting::{mean_distance, mean_gap};
use super::{CHOOSE, Diana, HEIGHT_GAP, MOVE, SEED, queries};
use crate::data::Value;
use crate::method::WORKSHEET_LIMIT;
use crate::method::hierarchy::DECIDE;
use crate::method::measures::partition::in_number_type;
use crate::metric::scenes::matrix_table;
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Cell, Grid, Place, Scene, Table, stage};
use itertools::Itertools;

const LOOKS_SHOWN: usize = 4;

pub fn scene(run: &Diana, Place { round, stage, step }: Place) -> Scene {
    let (tree, space) = (&run.tree, &run.tree.space);
    match stage {
        CHOOSE => choice(run, round),
        SEED => movement(run, round, 0),
        MOVE => movement(run, round, step + 1),
        DECIDE => {
            let join = tree.join_of(round);
            let [a, b] = join.children.map(|child| space.data.cluster(tree.members(child)));
            Scene::new(format!(
                "The cluster splits into {a} and {b}. The split is drawn at the cluster's diameter, {}.",
                join.height
            ))
            .working([format!("height {}", join.height.equals())])
            .table(tree.log(round, Some(round)))
            .figure(Some(tree.after(round, true)))
            .ask("the two halves, like {A, B} {C}", format!("split({round})"))
        }
        stage::RESULT => tree.result_scene().working(
            queries::coefficient::<Worked>(run)
                .ok()
                .map(|value| value.line("divisive coefficient")),
        ),
        _ => Scene::new("Top-down clustering starts with all the points in one cluster.")
            .table(distances(run, &members(run, 1), |_, cell| cell))
            .figure(space.plot(|_| Some(0), &[])),
    }
}

/// The cluster that a round splits, in point order.
fn members(run: &Diana, round: usize) -> Vec<usize> {
    if run.splits.is_empty() {
        vec![0]
    } else {
        run.tree.members(run.tree.node_of(round)).iter().copied().sorted().collect()
    }
}

pub fn height_line(run: &Diana, round: usize) -> String {
    let (space, members) = (&run.tree.space, members(run, round));
    let name = space.data.set(&members);
    let pairs = members.iter().array_combinations().map(|[a, b]| space.distance(*a, *b));
    match run.tree.join_of(round).children.map(|child| run.tree.members(child)) {
        _ if members.len() > WORKSHEET_LIMIT => {
            format!("height of {name} {}", run.splits[round - 1].height.equals())
        }
        [a, b] if space.hand.uses(&HEIGHT_GAP) => {
            mean_gap::<Worked>(space, a, b).line(&format!("mean gap in {name}"))
        }
        _ => Worked::most(pairs).line(&format!("diameter of {name}")),
    }
}

fn distances(run: &Diana, members: &[usize], mark: impl Fn(Number, Cell) -> Cell) -> Table {
    let space = &run.tree.space;
    let cell = |a: usize, b: usize| {
        let distance: Number = space.distance(members[a], members[b]);
        mark(distance.clone(), Cell::number(&distance))
    };
    matrix_table("Distances", members.len(), 0, &[], |index| space.data.name(members[index]), cell)
}

fn choice(run: &Diana, round: usize) -> Scene {
    let (tree, members, diameter) =
        (&run.tree, members(run, round), &run.splits[round - 1].diameter);
    let open = tree
        .clusters_after(round - 1)
        .into_iter()
        .filter(|node| *node >= tree.size())
        .collect_vec();
    let active = open.iter().position(|node| *node == tree.node_of(round));
    let table = Table::new("Diameters", ["cluster", "diameter"]).rows(open.len(), active, |row| {
        vec![
            Cell::new(tree.heading(open[row])),
            Cell::number(&run.splits[tree.round_of(open[row]) - 1].diameter)
                .best(Some(row) == active)
                .fresh(true),
        ]
    });
    let name = tree.space.data.set(&members);
    let reason = if open.len() == 1 {
        format!("{name} is the only cluster that can split.")
    } else {
        format!("No cluster is wider than {name}, so it splits next.")
    };
    let scene =
        Scene::new(format!("A cluster's diameter is the largest distance inside it. {reason}"))
            .working([format!("diameter {}", diameter.equals())]);
    let scene = scene
        .table(distances(run, &members, |distance, cell| cell.used(distance == *diameter)))
        .table(table);
    scene
        .figure(Some(tree.after(round - 1, false)).filter(|_| round > 1))
        .ask("the largest diameter", format!("height({round})"))
}

/// Why each point of a splinter group leaves, and why no other does.
pub fn splinter_lines(run: &Diana, round: usize) -> Vec<String> {
    let (moved, size) = (run.splits[round - 1].splinter.len(), members(run, round).len());
    let looks = (0..=moved.min(size - 2))
        .tail(LOOKS_SHOWN)
        .map(|gone| movement(run, round, gone))
        .collect_vec();
    let ending = looks.last().map(|last| last.sentence.clone());
    looks.into_iter().flat_map(|look| look.working).chain(ending).collect()
}

/// The look for the next point to leave, once `gone` have.
fn movement(run: &Diana, round: usize, gone: usize) -> Scene {
    let (space, splinter) = (&run.tree.space, &run.splits[round - 1].splinter);
    let (left, mover) = (&splinter[..gone], splinter.get(gone).copied());
    let leavers: std::collections::HashSet<usize> = left.iter().copied().collect();
    let rest =
        members(run, round).into_iter().filter(|point| !leavers.contains(point)).collect_vec();
    let mean = |point: usize, group: &[usize]| in_number_type!(space, T => mean_distance::<T>(space, point, group).number());
    let gain = |point: usize| mean(point, &rest) - mean(point, left);
    let best = || {
        rest.iter().copied().take(60).max_by(|a, b| gain(*a).float().total_cmp(&gain(*b).float()))
    };
    let shown = mover.or_else(best).unwrap_or(rest[0]);
    let header = if gone == 0 {
        &["", "to the others"][..]
    } else {
        &["", "to the rest", "to the splinter", "gain"]
    };
    let table = Table::new("Mean distances", header.iter().copied()).rows(
        rest.len(),
        rest.iter().position(|point| *point == shown),
        |row| {
            let point = rest[row];
            let values = if gone == 0 {
                vec![mean(point, &rest)]
            } else {
                vec![mean(point, &rest), mean(point, left), gain(point)]
            };
            let cells = values.iter().enumerate().map(|(column, value)| {
                Cell::number(value)
                    .fresh(true)
                    .best(mover == Some(point) && column + 1 == values.len())
            });
            std::iter::once(Cell::new(space.data.name(point))).chain(cells).collect()
        },
    );
    let name = space.data.name(shown);
    let worked = |group: &[usize]| {
        if space.is_exact() {
            mean_distance(space, shown, group)
        } else {
            Worked::of(&mean(shown, group))
        }
    };
    let scene = match mover {
        _ if gone == 0 && rest.len() == 2 => {
            Scene::new(format!("Two points can split in one way only. {name} leaves."))
        }
        _ if gone == 0 => Scene::new(format!(
            "{name} is the farthest from the others on average, so it starts the splinter group."
        ))
        .working([worked(&rest).line(&format!("mean for {name}"))]),
        Some(_) => Scene::new(format!(
            "{name} has the largest gain: on average it is nearer to {} than to the rest. It moves.",
            space.data.set(left)
        )),
        None if gain(shown) > Number::whole(0) => {
            Scene::new(format!("{name} is left where it is, though its gain is above 0."))
        }
        None => Scene::new(format!(
            "No gain is above 0, so no other point follows {}.",
            space.data.set(left)
        )),
    };
    let scene = scene.working((gone > 0).then(|| {
        (worked(&rest).subtotal() - worked(left).subtotal()).line(&format!("gain for {name}"))
    }));
    let side = |point: usize| {
        if leavers.contains(&point) || mover == Some(point) {
            Some(1)
        } else {
            rest.binary_search(&point).ok().map(|_| 0)
        }
    };
    let scene = match space.plot(side, mover.as_slice()) {
        Some(plot) => scene.table(table).figure(Some(plot)),
        None => scene.table(distances(run, &members(run, round), |_, cell| cell)).table(table),
    };
    match mover.filter(|_| rest.len() + gone > 2) {
        Some(_) => scene.ask("the point that leaves", format!("splinter({round})[{}]", gone + 1)),
        None => scene,
    }
}

pub fn sheet(run: &Diana, round: usize) -> Vec<Grid> {
    let (data, members) = (&run.tree.space.data, members(run, round));
    let mean = |point: &usize| {
        (
            data.name(*point),
            format!(
                "mean_distance({}, {})",
                data.reference(*point),
                data.text(&Value::group(&members))
            ),
        )
    };
    let means = Grid::list(
        "Mean distance to the others",
        members.iter().filter(|_| members.len() > 2).map(mean),
    );
    let split = [("splinter group", "splinter"), ("halves", "split"), ("height", "height")]
        .map(|(label, name)| (label, format!("{name}({round})")));
    vec![means.needing((round > 1).then(|| format!("split({round})"))), Grid::list("Split", split)]
}
