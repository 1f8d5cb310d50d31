//! A dendrogram that the problem gives, to be read and cut.

mod recipes;

use super::Method;
use super::hierarchy::{self, DECIDE, Growth, Hierarchy};
use super::run::Run;
use crate::data::{Content, Settings};
use crate::fault::{Result, refuse};
use crate::metric::Space;
use crate::trace::{END, Figure, Grid, Phase, Place, Scene, stage};

pub static METHOD: Method = Method {
    name: "dendrogram",
    synonyms: &[],
    title: "A given dendrogram",
    about: "Read and cut a tree that is given as `merges`",
    on_syllabus: true,
    is_comparable: true,
    settings: &[],
    functions: &[hierarchy::FUNCTIONS],
    rules: &hierarchy::RULES,
    recipes: recipes::RECIPES,
    start,
};

struct Given(Hierarchy);

fn start(space: &Space, _: &Settings) -> Result<Box<dyn Run>> {
    let Content::Merges(merges) = &space.data.content else {
        refuse!("a given dendrogram needs `merges`"; "to build one from data, use method = \"agglomerative\"")
    };
    let listed = Hierarchy::new(space, merges.clone(), Growth::UpwardWithInversions);
    // Merges may be listed in any order that builds the tree. They happened lowest first, each after its children.
    let mut ready: Vec<f64> = vec![f64::NEG_INFINITY; space.len()];
    for join in &listed.joins {
        ready.push(
            join.children
                .iter()
                .map(|child| ready[*child])
                .fold(crate::number::Scalar::float(&join.height), f64::max),
        );
    }
    let mut order: Vec<usize> = (0..merges.len()).collect();
    order.sort_by(|a, b| ready[space.len() + a].total_cmp(&ready[space.len() + b]));
    let merges = order.into_iter().map(|index| merges[index].clone()).collect();
    Ok(Box::new(Given(Hierarchy::new(space, merges, Growth::UpwardWithInversions))))
}

impl Run for Given {
    fn summary(&self) -> String {
        "a given dendrogram".into()
    }

    fn outline(&self) -> Vec<&'static str> {
        vec!["Read the merges upward", "Cut to get clusters"]
    }

    fn phases(&self) -> Vec<Phase> {
        let merges = (1..=self.0.joins.len()).map(|round| Phase::new(round, DECIDE, "Read", 1, 0));
        merges.chain([Phase::new(END, stage::RESULT, "Result", 1, 1)]).collect()
    }

    fn round_title(&self, round: usize) -> String {
        format!("Merge {round}")
    }

    fn scene(&self, place: Place) -> Scene {
        let (tree, round) = (&self.0, place.round);
        if round == END {
            return tree.result_scene();
        }
        let join = tree.join_of(round);
        let [a, b] = join.children.map(|child| tree.space.data.cluster(tree.members(child)));
        Scene::new(format!(
            "The lowest bar not yet read joins {a} and {b}, at height {}.",
            join.height
        ))
        .table(tree.log(round, Some(round)))
        .figure(Some(tree.after(round, true)))
    }

    fn sheet(&self, round: usize) -> Vec<Grid> {
        if round == END { vec![hierarchy::cuts_grid(&self.0)] } else { vec![] }
    }

    fn given_figure(&self) -> Option<Figure> {
        Some(self.0.whole().into())
    }

    fn hierarchy(&self) -> Option<&Hierarchy> {
        Some(&self.0)
    }
}
