//! The steps of X-means as scenes, and its worksheet.

use super::{KEEP, RERUN, TEST, Test, XMeans, groups_asked};
use crate::data::Value;
use crate::fault::Result;
use crate::method::Call;
use crate::method::measures::partition::{cluster_table, clusters_scene};
use crate::method::measures::spread::Bic;
use crate::number::Worked;
use crate::trace::{Cell, END, Grid, Place, Scene, Table};
use crate::words::{counted, numbered};

pub fn scene(run: &XMeans, Place { round, stage, step }: Place) -> Scene {
    let (space, partition) = (&run.space, &run.partitions[round.min(run.rounds.len())]);
    match stage {
        TEST => test(run, round, step),
        KEEP => {
            let sentence = match run.rounds[round - 1].iter().filter(|test| test.kept).count() {
                0 => "No split raises the BIC, so the search ends.".into(),
                kept => format!(
                    "We keep {}. A split is kept when it raises the BIC and K stays within {}.",
                    counted(kept, "split"),
                    run.most
                ),
            };
            let before = &run.partitions[round - 1];
            Scene::new(sentence)
                .table(scores(run, round, usize::MAX))
                .figure(space.plot(|point| Some(before.of[point]), &[]))
        }
        RERUN => clusters_scene(
            space,
            partition,
            "K-Means runs on all the points again, from the old and the new centers.".into(),
        )
        .ask("the clusters after this round", format!("clusters(after={round})")),
        _ if round == END => clusters_scene(
            space,
            partition,
            format!("X-means ends with {}.", counted(partition.count, "cluster")),
        ),
        _ if run.opening.is_none() => clusters_scene(
            space,
            partition,
            "The points cannot be told apart, so they stay one cluster.".into(),
        ),
        _ => clusters_scene(
            space,
            partition,
            "X-means starts with K = 2: 2-means from the two farthest points.".into(),
        ),
    }
}

fn scores(run: &XMeans, round: usize, reached: usize) -> Table {
    let tests = &run.rounds[round - 1];
    let groups: Vec<Vec<usize>> = tests.iter().map(|test| test.members.clone()).collect();
    cluster_table(
        &run.space,
        &groups,
        &["BIC whole", "BIC split"],
        Some(reached).filter(|step| *step < tests.len()),
        |step| match &tests[step].scores {
            _ if step > reached => vec![Cell::pending(), Cell::pending()],
            Some([whole, split]) => [(whole, whole >= split), (split, split > whole)]
                .map(|(score, best)| Cell::number(score).best(best).fresh(step == reached))
                .into(),
            None => vec![Cell::new("undefined"), Cell::new("undefined")],
        },
    )
}

/// The queries for a cluster's score whole and split, where they are defined.
fn queries(run: &XMeans, test: &Test) -> Option<[String; 2]> {
    let halves = test.halving.as_ref().filter(|_| test.scores.is_some())?.halves(END);
    Some(
        [vec![test.members.clone()], halves]
            .map(|groups| format!("bic_of({})", run.space.data.text(&Value::groups(&groups)))),
    )
}

fn test(run: &XMeans, round: usize, step: usize) -> Scene {
    let (space, test, name) = (&run.space, &run.rounds[round - 1][step], numbered("C", step));
    let table = scores(run, round, step);
    let (Some(halving), Some([whole, split]), Some([whole_query, split_query])) =
        (&test.halving, &test.scores, queries(run, test))
    else {
        let scene = Scene::new(format!(
            "Split in two, every point of {name} would lie on its center. The BIC is then undefined, so {name} stays whole."
        ));
        return scene
            .table(table)
            .figure(space.plot(|point| test.members.contains(&point).then_some(step), &[]));
    };
    let halves = halving.halves(END);
    let verdict = if split > whole {
        "rises, so two clusters fit better"
    } else {
        "does not rise, so one cluster is enough"
    };
    let line = |groups: &[Vec<usize>], name: &str| {
        Bic::<Worked>::of(space, groups).ok().map(|bic| {
            [bic.variance.line("variance"), bic.likelihood.line("loglik"), bic.score.line(name)]
        })
    };
    Scene::new(format!(
        "2-means divides {name} into {} and {}. The BIC {verdict}.",
        space.data.set(&halves[0]),
        space.data.set(&halves[1])
    ))
    .working(
        line(std::slice::from_ref(&test.members), "BIC whole")
            .into_iter()
            .chain(line(&halves, "BIC split"))
            .flatten(),
    )
    .table(table)
    .figure(halving.plot(space, END))
    .ask(format!("the BIC of {name} whole"), whole_query)
    .ask(format!("the BIC of {name} split by 2-means"), split_query)
}

pub fn explain(call: &Call) -> Result<Vec<Scene>> {
    Ok(vec![crate::method::measures::spread::bic_scene(call.space(), &groups_asked(call)?)?])
}

pub fn sheet(run: &XMeans, round: usize) -> Vec<Grid> {
    let after = if round == END { String::new() } else { format!("after={round}") };
    let tests = run.rounds.get(round.wrapping_sub(1)).into_iter().flatten();
    let row = |grid: Grid, test: &Test| {
        queries(run, test)
            .into_iter()
            .fold(grid, |grid, queries| grid.row(run.space.data.set(&test.members), queries))
    };
    let scores = tests
        .fold(Grid::new("BIC of each cluster", ["whole", "split"]), row)
        .needing([format!("clusters(after={})", round.wrapping_sub(1))]);
    vec![scores, Grid::list("Clusters", [("clusters", format!("clusters({after})"))])]
}
