//! The steps of k-NN as scenes, and its worksheet.

use super::{Knn, MEASURE, Query, RANK};
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Cell, Dot, END, Grid, Place, Plot, Scene, Table, window};
use crate::words::listed;
use itertools::Itertools;

pub fn scene(run: &Knn, Place { round, stage, step }: Place) -> Scene {
    let name = |point: usize| run.space.data.name(point);
    match stage {
        MEASURE => Scene::new(format!("Measure from {} to the new point. {}", name(step), run.space.recipe()))
            .working([run.measured::<Worked>(step).line(&format!("d({}, new)", name(step)))])
            .table(distances(run, step, 0))
            .figure(plot(run, 0, &[step]))
            .ask(format!("the distance from {} to the new point", name(step)), format!("query_distance({})", run.space.data.reference(step))),
        RANK => {
            let point = run.neighbors[round - 1];
            let tied = run.ties.iter().any(|tie| tie.address.place.round == round);
            let sentence = format!("{} the points left is {}, of class {}.", if tied { "One of the equally nearest of" } else { "The nearest of" }, name(point), run.names[run.classes[point]]);
            let scene = Scene::new(sentence).working([format!("d({}, new) {}", name(point), run.distance::<Number>(point).equals())]);
            scene.table(distances(run, usize::MAX, round)).figure(plot(run, round, &[point])).ask(format!("neighbor number {round}"), format!("neighbors()[{round}]"))
        }
        _ if round == END => vote(run),
        _ => Scene::new("k-NN is not clustering. The classes are given, k counts neighbors rather than clusters, and no center ever moves.")
            .table(data(run))
            .figure(plot(run, 0, &[])),
    }
}

fn class_cell(run: &Knn, point: usize) -> Cell {
    Cell::new(&run.names[run.classes[point]]).in_cluster(run.looks[run.classes[point]])
}

pub fn data(run: &Knn) -> Table {
    let mut table = run.space.data_table(&[]);
    table.header.push("class".into());
    let shown = window(run.space.len(), &[], table.rows.len());
    table.rows.iter_mut().zip(shown).for_each(|(row, point)| row.push(class_cell(run, point)));
    table
}

/// The points by class, with lines from the query to its first `joined` neighbors.
pub fn plot(run: &Knn, joined: usize, active: &[usize]) -> Option<Plot> {
    let (Query::Place(place), Some(points)) = (&run.query, run.space.vectors()) else {
        return None;
    };
    let mut plot = run.space.plot(|point| Some(run.looks[run.classes[point]]), active)?;
    plot.dots.push(Dot { at: f64::all(place), label: "new".into(), cluster: None, active: true });
    plot.segments = run.neighbors[..joined]
        .iter()
        .map(|point| [f64::all(place), points.row(*point).into_owned()])
        .collect();
    Some(Plot {
        legend: run.looks.iter().copied().zip(run.names.iter().cloned()).take(8).collect(),
        ..plot
    })
}

fn distances(run: &Knn, reached: usize, ranked: usize) -> Table {
    let active = ranked.checked_sub(1).map_or(reached, |last| run.neighbors[last]);
    Table::new("Distances to the new point", ["", "class", "distance", "rank"]).rows(
        run.space.len(),
        Some(active),
        |point| {
            let distance = if point <= reached {
                Cell::number(&run.distance(point)).fresh(point == reached).best(point == active)
            } else {
                Cell::pending()
            };
            let rank = run.neighbors[..ranked]
                .iter()
                .position(|own| *own == point)
                .map_or_else(Cell::pending, |rank| Cell::new((rank + 1).to_string()));
            vec![Cell::new(run.space.heading(point)), class_cell(run, point), distance, rank]
        },
    )
}

fn vote(run: &Knn) -> Scene {
    let (classes, winner) = (run.candidates(), &run.names[run.winner]);
    let table = Table::new("The vote", ["class", "neighbors", "votes"]).rows(
        classes.len(),
        classes.iter().position(|class| *class == run.winner),
        |row| {
            let voters = run
                .neighbors
                .iter()
                .copied()
                .filter(|point| run.classes[*point] == classes[row])
                .collect_vec();
            vec![
                class_cell(run, voters[0]),
                Cell::new(run.space.data.set(&voters)),
                Cell::number(&run.votes(classes[row])).best(classes[row] == run.winner),
            ]
        },
    );
    let level = classes
        .iter()
        .filter(|class| run.votes::<Number>(**class) == run.votes(run.winner))
        .map(|class| run.names[*class].clone())
        .collect_vec();
    let sentence = match level.len() {
        0 | 1 => {
            format!("The class {winner} has the most votes, so the new point is called {winner}.")
        }
        _ => format!(
            "The vote is level between {}. By default the class with the nearest member wins; here {winner} does.",
            listed(level)
        ),
    };
    let lines =
        classes.iter().take(3).map(|class| run.votes::<Worked>(*class).line(&run.names[*class]));
    Scene::new(sentence)
        .working(lines)
        .table(table)
        .figure(plot(run, run.neighbors.len(), &[]))
        .ask("the class of the new point", "predict()")
}

pub fn sheet(run: &Knn, round: usize) -> Vec<Grid> {
    if round == END {
        return vec![Grid::list(
            "The vote",
            [("neighbors", "neighbors()"), ("class", "predict()")],
        )];
    }
    vec![Grid::list(
        "Distances to the new point",
        run.voters().map(|point| {
            (
                run.space.heading(point),
                format!("query_distance({})", run.space.data.reference(point)),
            )
        }),
    )]
}
