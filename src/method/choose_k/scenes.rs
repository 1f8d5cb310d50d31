//! The steps of choosing K as scenes, and the worksheet.

use super::{BEST, ChooseK, gap};
use crate::method::centered::Centered;
use crate::method::measures::silhouette::Silhouettes;
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Cell, Curve, END, Grid, Place, Scene, Table};

pub fn scene(run: &ChooseK, Place { round: k, stage, step }: Place) -> Scene {
    if k == END {
        return choice(run);
    }
    if stage == BEST {
        return run.optima[k - 1]
            .scene(&run.space)
            .ask(format!("the least SSE for K = {k}"), format!("best_sse({k})"));
    }
    if let (false, Ok(silhouettes)) =
        (run.by_elbow, Silhouettes::new(&run.space, Centered::clustering(run, k)))
    {
        if step < run.points_worked() {
            return silhouettes.point_scene(step, &format!(", after={k}"));
        }
        return silhouettes
            .mean_scene()
            .ask(format!("the mean silhouette for K = {k}"), format!("silhouette(after={k})"));
    }
    let sentence = if k == 1 {
        "With one cluster the SSE is at its highest. The curve starts here.".into()
    } else {
        format!("Going to K = {k} lowers the SSE by {}.", drop(run, k).number().brief())
    };
    Scene::new(sentence)
        .working((k > 1).then(|| drop(run, k).line("drop")))
        .table(table(run, k, false))
        .figure(Some(curve(run, k, false)))
}

fn drop(run: &ChooseK, k: usize) -> Worked {
    Worked::of(&run.optima[k - 2].sse) - Worked::of(&run.optima[k - 1].sse)
}

fn table(run: &ChooseK, reached: usize, chosen: bool) -> Table {
    let active = if chosen { run.best } else { reached };
    let header = ["K", "best SSE", "drop", if run.by_elbow { "gap" } else { "silhouette" }];
    Table::new("Scores", header[..3 + usize::from(chosen)].iter().copied()).rows(
        reached,
        Some(active - 1),
        |index| {
            let k = index + 1;
            let dropped =
                if k > 1 { Cell::number(&drop(run, k).number()) } else { Cell::pending() };
            let score = run.scores[index]
                .as_ref()
                .map_or_else(Cell::pending, Cell::number)
                .best(k == active);
            let cells = [
                Cell::new(k.to_string()),
                Cell::number(&run.optima[index].sse).best(!chosen && k == active),
                dropped,
            ];
            cells.into_iter().chain(chosen.then_some(score)).collect()
        },
    )
}

fn curve(run: &ChooseK, reached: usize, chosen: bool) -> Curve {
    let value = |k: usize| {
        if run.by_elbow {
            Some(run.optima[k - 1].sse.float())
        } else {
            run.scores[k - 1].as_ref().map(Number::float)
        }
    };
    Curve {
        title: if run.by_elbow { "Best SSE against K" } else { "Mean silhouette against K" }.into(),
        points: (1..=reached).filter_map(|k| Some((k, value(k)?))).collect(),
        active: Some(if chosen { run.best } else { reached }),
        span: (1, run.optima.len()),
        chord: chosen && run.by_elbow,
    }
}

fn choice(run: &ChooseK) -> Scene {
    let (best, largest) = (run.best, run.optima.len());
    let scene = match run.by_elbow {
        true => Scene::new(format!(
            "Join the curve's ends with a straight chord. The gap below it is widest at K = {best}: that is the elbow."
        ))
        .working([gap::<Worked>(&run.optima, best).line("gap")]),
        false => Scene::new(format!("The mean silhouette is highest at K = {best}, so we choose it.")),
    };
    scene
        .table(table(run, largest, true))
        .figure(Some(curve(run, largest, true)))
        .ask("the K to choose", "best_k()")
}

pub fn sheet(run: &ChooseK, round: usize) -> Vec<Grid> {
    if round == END {
        return vec![Grid::list("The choice", [("best K", "best_k()")])];
    }
    let header = ["best SSE", "mean silhouette"];
    let row = |grid: Grid, k: usize| {
        let silhouette = (!run.by_elbow).then(|| (k > 1).then(|| format!("silhouette(after={k})")));
        grid.row(
            format!("K = {k}"),
            std::iter::once(Some(format!("best_sse({k})"))).chain(silhouette),
        )
    };
    vec![
        (1..=run.optima.len()).fold(
            Grid::new("Each K", header[..2 - usize::from(run.by_elbow)].iter().copied()),
            row,
        ),
    ]
}
