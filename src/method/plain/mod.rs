//! No method: the distances between the points, or the measures of a given partition.

mod recipes;

use super::Method;
use super::centered::{self, Centered};
use super::measures::distances::mean_scene;
use super::measures::partition::{Clustering, clusters_scene, loose};
use super::measures::silhouette::Silhouettes;
use super::measures::spread;
use super::run::Run;
use crate::data::{CLUSTERS, Partition, Settings, Value};
use crate::fault::{Blame, Result, refuse};
use crate::metric::scenes::{distance_grid, edit_grid, matrix_table, pair_at, pair_scenes};
use crate::metric::{Metric, Space};
use crate::number::Number;
use crate::trace::{Cell, END, Figure, Grid, Phase, Place, Scene, stage};
use crate::words::{counted, numbered};

const PAIRS_WORKED: usize = 15;
const MEAN: u8 = stage::MEASURE;
const SSE: u8 = stage::MEASURE + 1;
const SILHOUETTE: u8 = stage::MEASURE + 2;

pub static METHOD: Method = Method {
    name: "none",
    synonyms: &["distances"],
    title: "Distances and measures",
    about: "Distances between points; means, SSE and silhouettes of given clusters",
    on_syllabus: true,
    is_comparable: false,
    settings: &[&CLUSTERS],
    functions: &[centered::FUNCTIONS],
    rules: &[],
    recipes: recipes::RECIPES,
    start,
};

struct Plain {
    space: Space,
    partition: Option<Partition>,
    /// The pairs whose distances are worked out, one a round.
    pairs: Vec<(usize, usize)>,
}

fn start(space: &Space, settings: &Settings) -> Result<Box<dyn Run>> {
    let partition = settings.read(&CLUSTERS, |value| {
        let partition = Partition::read(&space.data, value)?;
        if partition.groups().iter().any(Vec::is_empty) {
            refuse!("a cluster is empty"; "remove it");
        }
        Ok(partition)
    })?;
    let measured = partition.is_none() && space.metric != Metric::Given;
    let pairs = (0..PAIRS_WORKED)
        .map(pair_at)
        .filter(|(a, b)| measured && *b < space.len() && space.check_pair(*a, *b).is_ok());
    let pairs: Vec<_> = pairs.collect();
    if measured && pairs.is_empty() && space.len() > 1 {
        space.check_pair(0, 1).on(space.data.key())?;
    }
    Ok(Box::new(Plain { space: space.clone(), partition, pairs }))
}

impl Plain {
    fn silhouettes(&self) -> Option<Silhouettes<'_>> {
        Silhouettes::new(
            &self.space,
            self.partition.as_ref().map(|_| Centered::clustering(self, END))?,
        )
        .ok()
    }

    fn groups(&self) -> Vec<Vec<usize>> {
        self.partition
            .as_ref()
            .filter(|_| self.space.vectors().is_some())
            .map_or_else(Vec::new, Partition::groups)
    }

    fn opening(&self) -> Scene {
        let space = &self.space;
        match &self.partition {
            _ if space.is_empty() => {
                Scene::new("This problem has questions only, and no data to step through.")
            }
            Some(partition) => Scene {
                working: vec![],
                ..clusters_scene(
                    space,
                    partition,
                    format!("The points are given in {}.", counted(partition.count, "cluster")),
                )
            },
            None => Scene::new(format!("There are {}.", counted(space.len(), "item")))
                .table(space.data_table(&[]))
                .figure(space.plot(|_| None, &[])),
        }
    }
}

impl Centered for Plain {
    fn space(&self) -> &Space {
        &self.space
    }

    fn iterations(&self) -> usize {
        0
    }

    fn clustering(&self, _: usize) -> Clustering {
        loose(
            &self.space,
            self.partition.clone().unwrap_or(Partition { of: vec![], count: 0 }),
            0,
            (),
        )
    }
}

impl Run for Plain {
    fn summary(&self) -> String {
        if self.partition.is_some() {
            "given clusters".into()
        } else {
            format!("{} distance", self.space.metric.title())
        }
    }

    fn outline(&self) -> Vec<&'static str> {
        if self.partition.is_some() {
            vec!["Take the clusters", "Find their means", "Add up the SSE", "Score each point"]
        } else {
            vec![]
        }
    }

    fn phases(&self) -> Vec<Phase> {
        let pair = |(index, (a, b)): (usize, &(usize, usize))| {
            Phase::new(
                index + 1,
                stage::PAIR,
                "Distance",
                pair_scenes(&self.space, *a, *b).len(),
                0,
            )
        };
        let groups = self.groups();
        let measures = [
            Phase::new(END, MEAN, "Means", groups.len(), 1),
            Phase::new(END, SSE, "SSE", (!groups.is_empty()).into(), 2),
            Phase::new(
                END,
                SILHOUETTE,
                "Silhouettes",
                self.silhouettes().map_or(0, |_| self.space.len() + 1),
                3,
            ),
            Phase::new(END, stage::RESULT, "Result", (self.pairs.len() > 1).into(), 0),
        ];
        std::iter::once(Phase::new(0, stage::START, "Start", 1, 0))
            .chain(self.pairs.iter().enumerate().map(pair))
            .chain(measures)
            .collect()
    }

    fn round_title(&self, round: usize) -> String {
        if round == 0 { "Start".into() } else { format!("Pair {round}") }
    }

    fn scene(&self, Place { round, stage, step }: Place) -> Scene {
        let space = &self.space;
        match (stage, &self.partition, self.silhouettes()) {
            (stage::PAIR, ..) => {
                pair_scenes(space, self.pairs[round - 1].0, self.pairs[round - 1].1)
                    .swap_remove(step)
            }
            (MEAN, ..) => mean_scene(space, &self.groups()[step]),
            (SSE, Some(partition), _) => {
                spread::sse_scene(space, partition, &spread::means(space, &self.groups()))
                    .ask("the SSE", "sse()")
            }
            (SILHOUETTE, _, Some(silhouettes)) if step < space.len() => {
                silhouettes.point_scene(step, "")
            }
            (SILHOUETTE, _, Some(silhouettes)) => {
                silhouettes.mean_scene().ask("the mean silhouette", "silhouette()")
            }
            (stage::RESULT, ..) => {
                let cell = |a, b| {
                    space.check_pair(a, b).map_or_else(
                        |_| Cell::pending(),
                        |()| Cell::number(&space.distance::<Number>(a, b)),
                    )
                };
                let table = matrix_table(
                    "Distances",
                    space.len(),
                    0,
                    &[],
                    |point| space.data.name(point),
                    cell,
                );
                Scene::new("Together the distances make the distance matrix.")
                    .table(table)
                    .figure(space.plot(|_| None, &[]))
            }
            _ => self.opening(),
        }
    }

    fn sheet(&self, round: usize) -> Vec<Grid> {
        let space = &self.space;
        let edit = self.pairs.first().and_then(|(a, b)| edit_grid(space, *a, *b));
        match round {
            0 if space.metric == Metric::Given || space.len() > 12 => vec![],
            0 => edit
                .into_iter()
                .chain(space.metric.has_similarity().then(|| distance_grid(space, "similarity")))
                .chain([distance_grid(space, "distance")])
                .collect(),
            _ => {
                let groups = self.groups();
                let mean = |(cluster, members): (usize, &Vec<usize>)| {
                    (
                        numbered("μ", cluster),
                        format!("mean({})", space.data.text(&Value::group(members))),
                    )
                };
                let means = Grid::list(
                    "Means and SSE",
                    groups
                        .iter()
                        .enumerate()
                        .map(mean)
                        .chain((!groups.is_empty()).then(|| ("SSE".into(), "sse()".into()))),
                );
                let row = |grid: Grid, point| {
                    grid.row(
                        space.heading(point),
                        ["_a", "_b", ""].map(|part| {
                            format!("silhouette{part}({})", space.data.reference(point))
                        }),
                    )
                };
                let silhouettes = self.silhouettes().map(|_| {
                    (0..space.len().min(40)).fold(Grid::new("Silhouettes", ["a", "b", "s"]), row)
                });
                std::iter::once(means)
                    .chain(
                        silhouettes.map(|grid| {
                            grid.row("mean", [None, None, Some("silhouette()".into())])
                        }),
                    )
                    .collect()
            }
        }
    }

    fn given_figure(&self) -> Option<Figure> {
        self.opening().figure
    }

    fn centered(&self) -> Option<&dyn Centered> {
        self.partition.as_ref().map(|_| self as &dyn Centered)
    }
}
