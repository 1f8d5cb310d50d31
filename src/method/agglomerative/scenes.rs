//! The steps of agglomerative clustering as scenes, and its worksheet.

use super::linkage::{Kind, Linkage, Merging, WardScale};
use super::{Agglomerative, MERGE, UPDATE};
use crate::data::Value;
use crate::method::hierarchy::{DECIDE, cuts_grid};
use crate::metric::Metric;
use crate::metric::scenes::{distance_grid, matrix_step, matrix_table};
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Cell, END, Grid, Place, Scene, Table, stage};
use crate::words::counted;
use itertools::Itertools;

pub fn scene(run: &Agglomerative, Place { round, stage, step }: Place) -> Scene {
    match stage {
        stage::PAIR => matrix_step(&run.tree.space, step),
        DECIDE => find(run, round),
        MERGE => merge(run, round),
        UPDATE => update(run, round, step),
        stage::RESULT => run.tree.result_scene(),
        _ => start(run),
    }
}

/// The matrix after a round. `mark` gets each cell with its two nodes.
fn matrix(
    run: &Agglomerative,
    title: &str,
    round: usize,
    active: &[usize],
    mark: impl Fn([usize; 2], Cell) -> Cell,
) -> Table {
    let nodes = run.tree.clusters_after(round);
    let active = nodes.iter().positions(|node| active.contains(node)).collect_vec();
    let cell = |a: usize, b: usize| {
        mark([nodes[a], nodes[b]], Cell::number(&run.link(nodes[a], nodes[b])))
    };
    matrix_table(
        title,
        nodes.len(),
        run.linkage.similar.into(),
        &active,
        |index| run.tree.heading(nodes[index]),
        cell,
    )
}

fn title(run: &Agglomerative) -> &'static str {
    if (run.linkage.kind, run.linkage.ward) == (Kind::Ward, WardScale::Increase) {
        "Rise in SSE"
    } else {
        run.tree.space.matrix_title()
    }
}

fn name(run: &Agglomerative, node: usize) -> String {
    run.tree.space.data.cluster(run.tree.members(node))
}

fn entry_name(run: &Agglomerative, a: usize, b: usize) -> String {
    format!("{}({}, {})", if run.linkage.similar { "s" } else { "d" }, name(run, a), name(run, b))
}

fn link_query(run: &Agglomerative, a: usize, b: usize) -> String {
    let [a, b] = [a, b].map(|node| run.tree.space.data.text(&Value::group(run.tree.members(node))));
    format!("linkage({a}, {b})")
}

fn start(run: &Agglomerative) -> Scene {
    let space = &run.tree.space;
    let mut scene = Scene::new(format!(
        "We start with {}, one for each point. The matrix compares every pair.",
        counted(space.len(), "cluster")
    ));
    if run.linkage.kind == Kind::Ward && space.len() > 1 {
        scene.sentence =
            "Each point starts as a cluster. Merging two points raises the SSE by half their squared distance.".into();
        scene = scene.working(entry_lines(run, 0, 1));
    }
    let scene = scene.table(matrix(run, title(run), 0, &[], |_, cell| cell));
    match space.plot(|_| None, &[]) {
        Some(plot) => scene.figure(Some(plot)),
        None => scene.figure(Some(run.tree.after(0, false))),
    }
}

fn find(run: &Agglomerative, round: usize) -> Scene {
    let [a, b] = run.tree.join_of(round).children;
    let (best, extreme) =
        (run.link(a, b), if run.linkage.similar { "largest" } else { "smallest" });
    let tied =
        run.ties.iter().find(|tie| tie.address.place.round == round).map(|tie| tie.options.len());
    let pair = format!("{} and {}", name(run, a), name(run, b));
    let sentence = match tied {
        Some(count) => {
            format!(
                "{count} pairs share the {extreme} entry, {}. Any of them may merge; here {pair} do.",
                best.brief()
            )
        }
        None if round == run.tree.joins.len() => format!("Only {pair} are left, so they merge."),
        None => format!("The {extreme} entry is {}, so {pair} are the nearest pair.", best.brief()),
    };
    let mark = |[x, y]: [usize; 2], cell: Cell| {
        cell.used(tied.is_some() && run.link(x, y) == best).best([x, y] == [a, b])
    };
    Scene::new(sentence)
        .working([format!("{} {}", entry_name(run, a, b), best.equals())])
        .table(matrix(run, title(run), round - 1, &[a, b], mark))
        .figure(Some(run.tree.after(round - 1, false)))
        .ask("the two clusters that merge, like {A, B} {C}", format!("merge({round})"))
        .ask("the height of the merge", format!("height({round})"))
}

fn merge(run: &Agglomerative, round: usize) -> Scene {
    let (join, left) = (run.tree.join_of(round), run.tree.size() - round);
    let mut sentence = format!(
        "They become {}, joined at height {}. That leaves {}.",
        name(run, run.tree.node_of(round)),
        join.height,
        counted(left, "cluster")
    );
    if round > 1 && !run.linkage.similar && join.height < run.tree.join_of(round - 1).height {
        sentence += " This is lower than the merge before: an inversion.";
    }
    let root =
        Linkage { ward: WardScale::Root, ..run.linkage }.on_its_scale(Worked::of(&join.height));
    let scipy = ((run.linkage.kind, run.linkage.ward) == (Kind::Ward, WardScale::Increase))
        .then(|| root.line("on SciPy's scale, the height"));
    Scene::new(sentence)
        .working(scipy)
        .table(run.tree.log(round, Some(round)))
        .figure(Some(run.tree.after(round, true)))
}

/// The arithmetic of the entry between two clusters that stand at the same time.
pub fn entry_lines(run: &Agglomerative, x: usize, y: usize) -> Vec<String> {
    let (tree, space) = (&run.tree, &run.tree.space);
    let (c, new) = (x.min(y), x.max(y));
    let Some(join) = tree.join(new) else {
        let start = run.linkage.start::<Worked>(space, c, new);
        // Where the entry is just the distance, its formula says more.
        let measured = Some(space.measured::<Worked>(c, new)).filter(|measured| *measured == start);
        return vec![measured.unwrap_or(start).line(&entry_name(run, c, new))];
    };
    let [a, b] = join.children;
    let link = |x: usize, y: usize| Worked::of(&run.link(x, y));
    let merging = Merging {
        ac: link(a, c),
        bc: link(b, c),
        ab: link(a, b),
        sizes: [a, b, c].map(|node| Worked::count(tree.members(node).len())),
    };
    let inner = [a, b, c].map(|node| {
        Worked::of(&tree.join(node).map_or_else(|| Number::whole(0), |join| join.height.clone()))
    });
    let updated = run
        .linkage
        .update(merging, inner, &space.hand)
        .map(|entry| entry.line(&entry_name(run, new, c)));
    let from_points = (run.linkage.is_geometric() && space.vectors().is_some())
        || (run.linkage.kind == Kind::Average
            && tree.members(new).len() * tree.members(c).len() > 2);
    let defined = (from_points && tree.size() <= 30)
        .then(|| run.linkage.defined::<Worked>(space, &run.members(new), &run.members(c)));
    let defined = defined
        .filter(|entry| entry.number() == run.link(new, c))
        .map(|entry| entry.line("from the points: d"));
    updated.into_iter().chain(defined).collect()
}

fn update(run: &Agglomerative, round: usize, step: usize) -> Scene {
    let (tree, others) = (&run.tree, run.others(round));
    let ([a, b], new, c) = (tree.join_of(round).children, tree.node_of(round), others[step]);
    let before = matrix(run, "Before", round - 1, &[a, b, c], |pair, cell| {
        let has = |node: usize| pair.contains(&node);
        cell.used(
            (has(c) && (has(a) || has(b))) || (run.linkage.is_geometric() && has(a) && has(b)),
        )
    });
    let after = matrix(run, "After", round, &[new, c], |pair, cell| {
        match others.iter().position(|other| pair.contains(&new) && pair.contains(other)) {
            Some(own) if own > step => Cell::pending(),
            own => cell.best(own == Some(step)).fresh(own == Some(step)),
        }
    });
    Scene::new(run.linkage.recipe())
        .working(entry_lines(run, new, c))
        .table(before)
        .table(after)
        .figure(Some(tree.after(round, true)))
        .ask(entry_name(run, new, c), link_query(run, new, c))
}

pub fn sheet(run: &Agglomerative, round: usize) -> Vec<Grid> {
    let tree = &run.tree;
    match round {
        0 if tree.space.metric == Metric::Given => vec![],
        0 => vec![distance_grid(&tree.space, "distance")],
        END => vec![
            Grid::list(
                "At the end",
                [("last height", "height(-1)"), ("all heights", "heights()"), ("tree", "tree()")]
                    .into_iter()
                    .filter(|_| tree.size() > 1),
            ),
            cuts_grid(tree),
        ],
        _ => {
            let (new, others) = (tree.node_of(round), run.others(round));
            let row = others
                .iter()
                .map(|other| (format!("to {}", name(run, *other)), link_query(run, new, *other)));
            let matrix = Grid::list(&format!("New row: {}", name(run, new)), row)
                .needing((1..=round).map(|round| format!("merge({round})")));
            vec![
                Grid::list(
                    "Merge",
                    [
                        ("which two join", format!("merge({round})")),
                        ("height", format!("height({round})")),
                    ],
                ),
                matrix,
            ]
        }
    }
}
