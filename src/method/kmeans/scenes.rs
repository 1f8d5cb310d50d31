//! The steps of K-Means as scenes, and its worksheet.

use super::KMeans;
use super::lloyd::{Ending, Update};
use crate::data::Value;
use crate::method::centered::{
    ASSIGN, Centered, MEMBERS_WORKED, Named, SCORE, STOP, UPDATE, center_lines, distance_address,
    worked_distance,
};
use crate::method::measures::partition::cluster_table;
use crate::method::measures::spread;
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Cell, END, Grid, Place, Plot, Scene, Table, stage, window};
use crate::words::{counted, listed, numbered};
use itertools::Itertools;

const CENTERS_SHOWN: usize = 8;

pub fn scene(run: &KMeans, Place { round, stage, step }: Place) -> Scene {
    match (stage, &run.seeding) {
        (stage::START, Some(seeding)) => seeding.scene(&run.space, step),
        (ASSIGN, _) => assignment(run, round, step),
        (UPDATE, _) => update(run, round, step),
        (SCORE, _) => {
            let scene =
                spread::sse_scene(&run.space, &run.partition(round), &run.scored_centers(round));
            let figure = plot(
                run,
                &run.rounds[round].centers,
                |point| Some(run.cluster_at(round, point)),
                &[],
            );
            scene.figure(figure).ask("the SSE", format!("sse(after={round})"))
        }
        (STOP, _) => stop(run, round),
        (stage::RESULT, _) => result(run),
        _ => start(run),
    }
}

fn shown(run: &KMeans, place: &[Number]) -> String {
    run.space.data.brief(&Value::place(place.to_vec()))
}

fn place_cell(run: &KMeans, place: &[Number]) -> Cell {
    Cell::value(&run.space.data, &Value::place(place.to_vec()))
}

fn plot(
    run: &KMeans,
    centers: &[Vec<Number>],
    cluster: impl Fn(usize) -> Option<usize>,
    active: &[usize],
) -> Option<Plot> {
    let mut plot = run.space.with_centers(run.space.plot(cluster, active)?, centers, "μ");
    plot.frame.extend(run.rounds[0].centers.iter().map(|center| f64::all(center)));
    Some(plot)
}

fn start(run: &KMeans) -> Scene {
    let (space, start) = (&run.space, &run.rounds[0]);
    let centers =
        listed(
            start.centers.iter().enumerate().map(|(center, place)| {
                format!("{} = {}", numbered("μ", center), shown(run, place))
            }),
        );
    let figure = plot(
        run,
        &start.centers,
        |point| start.partition.as_ref().map(|partition| partition.of[point]),
        &[],
    );
    let Some(groups) = start.partition.as_ref().map(|partition| partition.groups()) else {
        let sentence = format!(
            "We start with {} and K = {}. The centers are {centers}.",
            counted(space.len(), "point"),
            run.k()
        );
        return Scene::new(sentence).table(space.data_table(&[])).figure(figure);
    };
    let table = cluster_table(space, &groups, &["center"], None, |cluster| {
        vec![place_cell(run, &start.centers[cluster]).fresh(true)]
    });
    Scene::new(format!("We start from the given clusters. Their centers are {centers}."))
        .working(groups.iter().enumerate().take(2).flat_map(|(cluster, members)| {
            center_lines(
                space,
                cluster,
                &worked_center(run, members, &start.centers[cluster], &start.centers[cluster]),
            )
        }))
        .table(table)
        .figure(figure)
        .ask("the starting centers", "centers(after=0)")
}

/// Large clusters show the result without the sum.
fn worked_center(run: &KMeans, members: &[usize], old: &[Number], new: &[Number]) -> Vec<Worked> {
    if members.len() > MEMBERS_WORKED {
        Worked::all(new)
    } else {
        run.plan.center(&run.space, members, &Worked::all(old), run.k())
    }
}

pub fn center_working(run: &KMeans, center: usize, round: usize) -> Vec<String> {
    let new = &run.centers(round)[center];
    if round == 0 && run.rounds[0].partition.is_none() {
        return vec![format!("{} starts at {}", numbered("μ", center), shown(run, new))];
    }
    let old = &run.rounds[round.min(run.last()).saturating_sub(1)].centers[center];
    let members = run.clustering(round).partition.members(center);
    center_lines(&run.space, center, &worked_center(run, &members, old, new))
}

/// The centers that a point is compared with in a round.
fn met(run: &KMeans, round: usize, point: usize) -> &[Vec<Number>] {
    run.rounds[round].met.get(point).unwrap_or(&run.rounds[round - 1].centers)
}

pub fn assignment_distances(run: &KMeans, round: usize, point: usize) -> Vec<Named> {
    let written = |(center, place): (usize, &Vec<Number>)| {
        let Named { name, value } = worked_distance(&run.space, point, center, place);
        Named { name, value: run.space.hand.number(distance_address(round, point, center), value) }
    };
    met(run, round, point).iter().enumerate().map(written).collect()
}

fn assignment(run: &KMeans, round: usize, point: usize) -> Scene {
    let (space, online) = (&run.space, run.plan.update == Update::Online);
    let Some(points) = space.vectors() else { return Scene::default() };
    let met = |point: usize| met(run, round, point);
    let distances = |point: usize| {
        met(point)
            .iter()
            .map(|center| space.between::<Number>(&points.row(point), center))
            .collect_vec()
    };
    let (cluster, name, own) =
        (run.cluster_at(round, point), space.data.name(point), distances(point));
    let before = |point: usize| {
        if round > 1 {
            Some(run.cluster_at(round - 1, point))
        } else {
            run.rounds[0].partition.as_ref().map(|start| start.of[point])
        }
    };
    let columns = window(run.k(), &[cluster], CENTERS_SHOWN);
    let heading = |center: &usize| match (points.dimensions, online) {
        (1, false) => {
            format!("to {} = {}", numbered("μ", *center), met(point)[*center][0].compact())
        }
        _ => format!("to {}", numbered("μ", *center)),
    };
    let header =
        std::iter::once(String::new()).chain(columns.iter().map(heading)).chain(["cluster".into()]);
    let table = Table::new("Distances", header).rows(space.len(), Some(point), |row| {
        let (distances, joined) = if row <= point {
            (distances(row), Some(run.cluster_at(round, row)))
        } else {
            (vec![], None)
        };
        let distance = |center: &usize| {
            distances.get(*center).map_or_else(Cell::pending, |distance| {
                Cell::number(distance).best(row == point && *center == cluster)
            })
        };
        let cells =
            columns.iter().map(distance).chain([joined.map_or_else(Cell::pending, Cell::cluster)]);
        std::iter::once(Cell::new(space.heading(row)))
            .chain(cells.map(|cell| cell.fresh(row == point)))
            .collect()
    });
    let equals = own
        .iter()
        .positions(|distance| *distance == own[cluster])
        .map(|center| numbered("μ", center))
        .collect_vec();
    let verdict = match before(point) {
        Some(old) if old == cluster => format!("stays in {}", numbered("C", cluster)),
        Some(old) => format!("moves from {} to {}", numbered("C", old), numbered("C", cluster)),
        None => format!("joins {}", numbered("C", cluster)),
    };
    let mut sentence = match equals.as_slice() {
        [only] => format!("{name} is nearest to {only}, so it {verdict}."),
        _ => format!(
            "{name} is equally near {}. Either choice is right; here it {verdict}.",
            listed(equals)
        ),
    };
    if online && before(point) != Some(cluster) {
        let next = run.rounds[round].met.get(point + 1).unwrap_or(&run.rounds[round].centers);
        sentence += &format!(
            " {} moves at once, to {}.",
            numbered("μ", cluster),
            shown(run, &next[cluster])
        );
    }
    let worked = window(run.k(), &[cluster], 4);
    let line = |center: &usize| worked_distance(space, point, *center, &met(point)[*center]).line();
    let figure = plot(
        run,
        met(point),
        |other| if other <= point { Some(run.cluster_at(round, other)) } else { before(other) },
        &[point],
    );
    let mut scene = Scene::new(sentence)
        .working(worked.iter().map(line))
        .table(table)
        .figure(figure.map(|plot| space.with_regions(plot, met(point))));
    for center in worked.into_iter().filter(|_| !online) {
        scene = scene.ask(
            format!(
                "the distance from {name} to {} = {}",
                numbered("μ", center),
                shown(run, &met(point)[center])
            ),
            distance_query(run, round, point, center),
        );
    }
    scene.ask(
        format!("the number of the cluster that {name} joins"),
        cluster_query(run, round, point),
    )
}

fn distance_query(run: &KMeans, round: usize, point: usize, center: usize) -> String {
    format!("distance_to({}, {}, after={})", run.space.data.reference(point), center + 1, round - 1)
}

fn cluster_query(run: &KMeans, round: usize, point: usize) -> String {
    format!("cluster_of({}, after={round})", run.space.data.reference(point))
}

fn moves(run: &KMeans, round: usize, groups: &[Vec<usize>], active: Option<usize>) -> Table {
    let (old, new) = (&run.rounds[round - 1].centers, &run.rounds[round].centers);
    cluster_table(&run.space, groups, &["old center", "new center"], active, |cluster| {
        let done = active.is_none_or(|active| cluster <= active);
        let new = if done {
            place_cell(run, &new[cluster])
                .best(active == Some(cluster))
                .fresh(active == Some(cluster))
        } else {
            Cell::pending()
        };
        vec![place_cell(run, &old[cluster]), new]
    })
}

fn update(run: &KMeans, round: usize, cluster: usize) -> Scene {
    let (old, new) = (&run.rounds[round - 1].centers, &run.rounds[round].centers);
    let groups = run.partition(round).groups();
    let (name, members) = (numbered("μ", cluster), &groups[cluster]);
    let kind = if run.plan.update == Update::Median { "median" } else { "mean" };
    let sentence = match members.len() {
        0 => format!(
            "{} is empty, so {name} stays at {}.",
            numbered("C", cluster),
            shown(run, &new[cluster])
        ),
        _ if old[cluster] == new[cluster] => format!(
            "The {kind} of {} is still {}, so {name} stays.",
            run.space.data.set(members),
            shown(run, &new[cluster])
        ),
        _ => format!(
            "{name} moves from {} to {}, the {kind} of {}.",
            shown(run, &old[cluster]),
            shown(run, &new[cluster]),
            run.space.data.set(members)
        ),
    };
    let centers = new[..=cluster].iter().chain(&old[cluster + 1..]).cloned().collect_vec();
    let figure =
        plot(run, &centers, |point| Some(run.cluster_at(round, point)), &[]).map(|mut plot| {
            plot.segments = (0..=cluster)
                .map(|center| [f64::all(&old[center]), f64::all(&new[center])])
                .collect();
            plot.centers[cluster].active = true;
            plot
        });
    Scene::new(sentence)
        .working(center_lines(
            &run.space,
            cluster,
            &worked_center(run, members, &old[cluster], &new[cluster]),
        ))
        .table(moves(run, round, &groups, Some(cluster)))
        .figure(figure)
        .ask(format!("the new {name}"), format!("center({}, after={round})", cluster + 1))
}

fn settled_plot(run: &KMeans, round: usize) -> Option<Plot> {
    let centers = &run.rounds[round].centers;
    plot(run, centers, |point| Some(run.cluster_at(round, point)), &[])
        .map(|plot| run.space.with_regions(plot, centers))
}

fn stop(run: &KMeans, round: usize) -> Scene {
    let (old, new) = (&run.rounds[round - 1].centers, &run.rounds[round].centers);
    let moved = listed(
        (0..run.k())
            .filter(|center| old[*center] != new[*center])
            .map(|center| numbered("μ", center)),
    );
    let sentence = match run.ending {
        _ if round < run.last() => format!("{moved} moved, so the points must be assigned again."),
        Ending::Converged(_) => {
            "No center moved, so another iteration would change nothing. K-Means has converged."
                .into()
        }
        Ending::Cycle(earlier) => format!(
            "The centers are back where they were after iteration {earlier}. The run would cycle for ever, so we stop."
        ),
        Ending::Limit => {
            format!(
                "{moved} moved, but the limit of {} is reached, so we stop.",
                counted(round, "iteration")
            )
        }
    };
    Scene::new(sentence)
        .table(moves(run, round, &run.partition(round).groups(), None))
        .figure(settled_plot(run, round))
}

fn result(run: &KMeans) -> Scene {
    let (groups, centers) = (run.partition(END).groups(), run.centers(END));
    let iterations = counted(run.iterations(), "iteration");
    let sentence = match run.ending {
        Ending::Converged(_) => {
            format!("It took {iterations}, counting the last, in which nothing moved.")
        }
        _ => format!("These are the clusters after {iterations}. The run did not converge."),
    };
    Scene::new(sentence)
        .working((run.k() <= 4 && centers[0].len() <= 2).then(|| {
            format!("centers: {}", listed(centers.iter().map(|center| shown(run, center))))
        }))
        .working([format!("SSE {}", spread::sse_about(&run.space, &groups, &centers).equals())])
        .table(cluster_table(&run.space, &groups, &["center"], None, |cluster| {
            vec![place_cell(run, &centers[cluster])]
        }))
        .figure(settled_plot(run, run.last()))
}

pub fn sheet(run: &KMeans, round: usize) -> Vec<Grid> {
    let after = if round == END { String::new() } else { format!(", after={round}") };
    let centers = || {
        (0..run.k()).map(|center| (numbered("μ", center), format!("center({}{after})", center + 1)))
    };
    let of_round = |function: &str| format!("{function}({})", after.trim_start_matches(", "));
    match round {
        0 if run.rounds[0].partition.is_none() => vec![],
        0 => vec![Grid::list("Starting centers", centers())],
        END => {
            let others =
                [("SSE".into(), of_round("sse")), ("iterations".into(), of_round("iterations"))];
            vec![Grid::list(
                "At the end",
                [("clusters".into(), of_round("clusters"))]
                    .into_iter()
                    .chain(centers())
                    .chain(others),
            )]
        }
        _ => {
            let columns = 0..if run.plan.update == Update::Online { 0 } else { run.k() };
            let header = columns
                .clone()
                .map(|center| format!("to {}", numbered("μ", center)))
                .chain(["cluster no.".into()]);
            let table = (0..run.space.len()).fold(
                Grid::new("Distances and clusters", header),
                |grid, point| {
                    let distances =
                        columns.clone().map(|center| distance_query(run, round, point, center));
                    grid.row(
                        run.space.heading(point),
                        distances.chain([cluster_query(run, round, point)]),
                    )
                },
            );
            vec![
                table,
                Grid::list("New centers", centers().chain([("SSE".into(), of_round("sse"))])),
            ]
        }
    }
}
