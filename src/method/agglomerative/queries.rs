//! Queries about the matrix between clusters.

use super::linkage::{Kind, Member};
use super::{Agglomerative, UPDATE, scenes};
use crate::data::{EXACT_LIMIT, Value};
use crate::fault::{Result, refuse};
use crate::method::measures::partition::in_number_type;
use crate::method::{Call, Function, Reading, Working};
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Address, Blanks, END, LAST, Scene, stage};
use itertools::Itertools;

/// Nobody types a matrix with more rows, so it is judged only as a whole.
const CELLS_ENTERED: usize = 40;

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "linkage(X, Y)",
        "The linkage distance between two clusters",
        "linkage({P1, P2}, P3)",
        linkage,
    )
    .worked(work_entry)
    .explained(explain),
    Function::new(
        "matrix(after=i)",
        "The matrix between the clusters after i merges",
        "matrix(after=1)",
        matrix,
    )
    .worked(work_in_matrix),
];

enum Pair {
    /// Two clusters that stand at the same time, so that a matrix has their entry.
    Cell(usize, usize),
    Apart(Vec<Member>, Vec<Member>),
}

fn pair<'a>(call: &'a Call) -> Result<(&'a Agglomerative, Pair)> {
    let run: &Agglomerative = call.run_of()?;
    call.group(0).and(call.group(1))?;
    let groups = call.data().disjoint_groups(call.arguments)?;
    let nodes = [&groups[0], &groups[1]].map(|members| run.tree.node_with(members));
    if let [Some(a), Some(b)] = nodes
        && (a.max(b) < run.tree.size()
            || run.tree.clusters_after(run.tree.round_of(a.max(b))).contains(&a.min(b)))
    {
        return Ok((run, Pair::Cell(a, b)));
    }
    let members = |side: usize| match nodes[side] {
        Some(node) => Ok(run.members(node)),
        // Two points can merge in one way only.
        None if groups[side].len() == 2
            || !matches!(run.linkage.kind, Kind::Weighted | Kind::Median) =>
        {
            Ok(groups[side].iter().map(|point| Member { point: *point, depth: 1 }).collect())
        }
        None => {
            refuse!("{} never forms, and {} linkage depends on how a cluster was built", call.data().set(&groups[side]), run.linkage.name();
            "ask about clusters of this run")
        }
    };
    Ok((run, Pair::Apart(members(0)?, members(1)?)))
}

fn linkage(call: &Call) -> Result<Reading> {
    let (run, pair) = pair(call)?;
    let space = &run.tree.space;
    Ok(match pair {
        Pair::Cell(a, b) => Reading::blank(run.link(a, b), run.address(a, b)),
        Pair::Apart(x, y) => Reading::new(
            in_number_type!(space, T => run.linkage.defined::<T>(space, &x, &y).number()),
            Address::new(END, stage::MEASURE, 0),
        ),
    })
}

fn work_entry(call: &Call, _: Address) -> Result<Working> {
    Ok(match pair(call)? {
        (run, Pair::Cell(a, b)) => Working::of(scenes::entry_lines(run, a, b)),
        (_, Pair::Apart(..)) => Working::default(),
    })
}

fn work_in_matrix(call: &Call, at: Address) -> Result<Working> {
    let run: &Agglomerative = call.run_of()?;
    let nodes = run.tree.clusters_after(call.after()?);
    let mut cells = nodes.iter().take(CELLS_ENTERED).array_combinations();
    let cell = cells.find(|[a, b]| run.address(**a, **b) == at);
    Ok(Working::of(cell.into_iter().flat_map(|[a, b]| scenes::entry_lines(run, *a, *b))))
}

fn explain(call: &Call) -> Result<Vec<Scene>> {
    let (run, Pair::Apart(x, y)) = pair(call)? else { return Ok(vec![]) };
    let members: Vec<usize> = x.iter().chain(&y).map(|member| member.point).collect();
    let scene = Scene::new(format!(
        "No matrix of this run has these two clusters, so apply {} linkage to their points.",
        run.linkage.name()
    ));
    let [first, second] =
        [&members[..x.len()], &members[x.len()..]].map(|own| call.data().cluster(own));
    let name = format!("d({first}, {second})");
    let working = run
        .tree
        .space
        .is_exact()
        .then(|| run.linkage.defined::<Worked>(&run.tree.space, &x, &y).line(&name));
    Ok(vec![scene.working(working).table(run.tree.space.data_table(&members))])
}

fn matrix(call: &Call) -> Result<Reading> {
    let run: &Agglomerative = call.run_of()?;
    let round = call.after()?.min(run.tree.joins.len());
    let nodes = run.tree.clusters_after(round);
    if nodes.len() > EXACT_LIMIT {
        refuse!("this matrix has {} rows, and a query gives at most {EXACT_LIMIT}", nodes.len(); "ask after more merges, or for linkage(X, Y)");
    }
    let entry = |a: usize, b: usize| {
        if a == b { Number::count(run.linkage.similar.into()) } else { run.link(a, b) }
    };
    let rows = nodes.iter().map(|a| Value::numbers(nodes.iter().map(|b| entry(*a, *b)))).collect();
    let blank = |a: usize, b: usize| {
        if a == b || nodes.len() > CELLS_ENTERED {
            Blanks::None
        } else {
            Blanks::One(run.address(a, b))
        }
    };
    let blanks =
        nodes.iter().map(|a| Blanks::Each(nodes.iter().map(|b| blank(*a, *b)).collect())).collect();
    Ok(Reading::new(Value::List(rows), Address::new(round, UPDATE, LAST))
        .filling(Blanks::Each(blanks)))
}
