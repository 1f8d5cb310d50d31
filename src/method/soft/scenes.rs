//! The steps of a soft method as scenes, and its worksheet.

use super::{Model, Soft, strongest};
use crate::data::Value;
use crate::method::centered::{ASSIGN, Centered, STOP, UPDATE, center_lines};
use crate::number::{Number, Scalar};
use crate::trace::{Cell, END, Grid, Place, Plot, Scene, Table, window};
use crate::words::{counted, numbered};
use itertools::Itertools;

pub fn scene<M: Model>(run: &Soft<M>, Place { round, stage, step }: Place) -> Scene {
    match (stage, &run.cut_short) {
        (ASSIGN, _) => membership(run, round, step),
        (UPDATE, _) => update(run, round, step),
        (STOP, why) => {
            let sentence = match why {
                _ if round < run.last() => "The clusters are still moving, so we go on.".into(),
                Some(why) => format!("{why} We stop."),
                None => "Nothing moved by more than a millionth of the data's range, so the run has converged.".into(),
            };
            let moved =
                format!("largest move ≈ {}", f64::most(run.moves(round)).number().decimal());
            let fit = run.model.fit_line(&run.space, run.components(round));
            Scene::new(sentence)
                .working([moved].into_iter().chain(fit))
                .table(parameters(run, round, None))
                .figure(plot(run, round, round, &[]))
        }
        _ if round == END => {
            let sentence = format!(
                "These are the memberships after {}. Each point is drawn in the cluster where it has most.",
                counted(run.last(), "iteration")
            );
            Scene::new(sentence)
                .table(parameters(run, END, None))
                .table(memberships(run, END, None))
                .figure(plot(run, END, END, &[]))
        }
        _ if run.given.is_some() => {
            Scene::new("We start from the given memberships. They give the first centers.")
                .working(run.center_lines(0, 0))
                .table(memberships(run, 0, None))
                .table(parameters(run, 0, None))
                .figure(plot(run, 0, 0, &[]))
        }
        _ => Scene::new(
            "We start from these parameters. Every point will belong to every cluster in part.",
        )
        .table(parameters(run, 0, None))
        .figure(
            run.space
                .plot(|_| None, &[])
                .map(|plot| run.space.with_centers(plot, &run.centers(0), "μ")),
        ),
    }
}

fn plot<M: Model>(run: &Soft<M>, centers: usize, shared: usize, active: &[usize]) -> Option<Plot> {
    let shares = run.shares::<f64>(shared);
    let cluster = |point: usize| {
        active
            .first()
            .is_none_or(|last| point <= *last)
            .then(|| strongest(&shares(point), shared, point, &mut run.space.chooser()))
    };
    let mut plot =
        run.space.with_centers(run.space.plot(cluster, active)?, &run.centers(centers), "μ");
    plot.frame.extend(run.centers(0).iter().map(|center| f64::all(center)));
    Some(plot)
}

fn memberships<M: Model>(run: &Soft<M>, round: usize, reached: Option<usize>) -> Table {
    let (shares, clusters) = (run.shares::<Number>(round), window(run.rounds[0].len(), &[], 8));
    let header = std::iter::once(String::new())
        .chain(clusters.iter().map(|cluster| numbered(M::SYMBOL, *cluster)));
    Table::new("Memberships", header).rows(run.space.len(), reached, |point| {
        let shares = reached.is_none_or(|reached| point <= reached).then(|| shares(point));
        let cell = |cluster: &usize| match &shares {
            Some(shares) => Cell::number(&shares[*cluster]).fresh(reached == Some(point)).best(
                reached == Some(point) && shares.iter().all(|other| *other <= shares[*cluster]),
            ),
            None => Cell::pending(),
        };
        std::iter::once(Cell::new(run.space.heading(point)))
            .chain(clusters.iter().map(cell))
            .collect()
    })
}

fn parameters<M: Model>(run: &Soft<M>, round: usize, reached: Option<usize>) -> Table {
    let components = run.components(round);
    let header = ["", "center"]
        .into_iter()
        .chain(run.model.parameters(&components[0]).into_iter().map(|(name, ..)| name));
    Table::new("Clusters", header).rows(components.len(), reached, |cluster| {
        let others =
            run.model.parameters(&components[cluster]).into_iter().map(|(.., values)| values);
        let cell = |values: Vec<Number>| match reached {
            Some(reached) if cluster > reached => Cell::pending(),
            _ => {
                Cell::value(&run.space.data, &Value::place(values)).fresh(reached == Some(cluster))
            }
        };
        std::iter::once(Cell::cluster(cluster))
            .chain(std::iter::once(components[cluster].center.clone()).chain(others).map(cell))
            .collect()
    })
}

fn share_query<M>(run: &Soft<M>, round: usize, point: usize, cluster: usize) -> String {
    format!("membership({}, {}, after={round})", run.space.data.reference(point), cluster + 1)
}

fn membership<M: Model>(run: &Soft<M>, round: usize, point: usize) -> Scene {
    let (name, shares) = (run.space.data.name(point), run.shares::<f64>(round)(point));
    let largest = (0..shares.len()).max_by(|a, b| shares[*a].total_cmp(&shares[*b]));
    let shown = window(shares.len(), largest.as_slice(), 2);
    let scene = Scene::new(M::RECIPES[0]).working(run.membership_lines(round, point, &shown));
    let scene = scene.table(memberships(run, round, Some(point))).figure(plot(
        run,
        round - 1,
        round,
        &[point],
    ));
    shown.into_iter().fold(scene, |scene, cluster| {
        scene.ask(
            format!("the membership of {name} in cluster {}", cluster + 1),
            share_query(run, round, point, cluster),
        )
    })
}

fn update<M: Model>(run: &Soft<M>, round: usize, cluster: usize) -> Scene {
    let new = run.refitted(round, cluster);
    let others = run
        .model
        .parameters(&new)
        .into_iter()
        .filter(|(.., values)| values.len() == 1)
        .collect_vec();
    let scene = Scene::new(M::RECIPES[1])
        .working(center_lines(&run.space, cluster, &new.center))
        .working(others.iter().map(|(name, _, values)| values[0].line(name)))
        .table(memberships(run, round, None))
        .table(parameters(run, round, Some(cluster)))
        .figure(plot(run, round, round, &[]))
        .ask(
            format!("the new {}", numbered("μ", cluster)),
            format!("center({}, after={round})", cluster + 1),
        );
    others.iter().fold(scene, |scene, (name, function, _)| {
        scene.ask(format!("the new {name}"), format!("{function}({}, after={round})", cluster + 1))
    })
}

pub fn sheet<M: Model>(run: &Soft<M>, round: usize) -> Vec<Grid> {
    let (clusters, after) = (
        0..run.rounds[0].len(),
        if round == END { String::new() } else { format!(", after={round}") },
    );
    let others = run
        .model
        .parameters(&run.rounds[0][0])
        .into_iter()
        .filter(|(.., values)| values.len() == 1)
        .map(|(name, function, _)| (name, function));
    let columns = std::iter::once(("center", "center")).chain(others).collect_vec();
    let row = |grid: Grid, cluster: usize| {
        grid.row(
            numbered("C", cluster),
            columns.iter().map(|(_, function)| format!("{function}({}{after})", cluster + 1)),
        )
    };
    let parameters =
        clusters.clone().fold(Grid::new("Clusters", columns.iter().map(|(name, _)| *name)), row);
    let row = |grid: Grid, point: usize| {
        grid.row(
            run.space.heading(point),
            clusters.clone().map(|cluster| share_query(run, round, point, cluster)),
        )
    };
    match round {
        0 if run.given.is_none() => vec![],
        0 | END => vec![parameters],
        _ => vec![
            (0..run.space.len()).fold(
                Grid::new(
                    "Memberships",
                    clusters.clone().map(|cluster| numbered(M::SYMBOL, cluster)),
                ),
                row,
            ),
            parameters,
        ],
    }
}
