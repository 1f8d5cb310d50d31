//! Queries about any partition, whichever method made it.

use super::spread::{self, SSE_MEAN, SSE_UNSQUARED};
use crate::data::{Partition, Value};
use crate::fault::Result;
use crate::method::centered::{Grounds, Named, round_asked};
use crate::method::{Call, Function, Numbering, Reading, Sees, Working};
use crate::metric::Space;
use crate::number::{Number, Scalar};
use crate::trace::{
    Address, Blanks, Cell, END, Hand, LAST, Prefer, Scene, Table, Tie, fingerprint, stage, window,
};
use crate::words::listed;
use std::sync::Arc;

/// A partition, and where in the run it stands.
#[derive(Clone)]
pub struct Clustering {
    pub partition: Arc<Partition>,
    /// Where the first point's cluster is written; the others follow step by step.
    pub at: Address,
    pub horizon: usize,
    pub history: Vec<(usize, u64)>,
    /// Points that could as well be in another cluster, where nothing later rests on that.
    pub ties: Vec<Tie>,
    pub sees: Sees,
    /// Where the run itself works out the SSE, and the centers it uses. Otherwise they are the means.
    pub scored: Option<(Address, Vec<Vec<Number>>)>,
}

impl Clustering {
    pub fn new(partition: impl Into<Arc<Partition>>, at: Address) -> Self {
        Self {
            partition: partition.into(),
            at,
            horizon: at.place.round,
            history: vec![],
            ties: vec![],
            sees: Sees::Round,
            scored: None,
        }
    }

    /// With the student's entries for a partition that no choice of the run has already taken in.
    pub fn written(self, hand: &Hand) -> Self {
        Self { partition: hand.partition(self.at, self.partition), ..self }
    }

    /// The address of a measure of this partition.
    pub fn measure(&self, stage: u8, step: usize) -> Address {
        Address::new(self.at.place.round, stage::MEASURE + stage, step).about(self.at.subject)
    }

    /// A reading that depends on the same rounds as the partition.
    pub fn reading(&self, reading: Reading) -> Reading {
        Reading {
            horizon: self.horizon,
            history: self.history.clone(),
            ties: self.ties.clone(),
            sees: self.sees,
            ..reading
        }
    }

    /// A reading that depends on where these points are, and on no others.
    fn reading_of(&self, points: &[usize], reading: Reading) -> Reading {
        let mut reading = self.reading(reading);
        let is_of_a_point = |tie: &Tie| tie.address.place.stage == self.at.place.stage;
        reading.ties.retain(|tie| !is_of_a_point(tie) || points.contains(&tie.address.place.step));
        reading
    }
}

pub const FUNCTIONS: &[Function] = &[
    Function::new("clusters(cut)", "The clusters", "clusters(after=1)", clusters)
        .numbered(Numbering::List)
        .worked(work_assignment)
        .explained(explain_cut),
    Function::new(
        "cluster_of(p, cut)",
        "The number of a point's cluster",
        "cluster_of(P1, after=1)",
        cluster_of,
    )
    .interpreting(by_its_medoid)
    .numbered(Numbering::Result)
    .worked(work_assignment)
    .explained(explain_cut),
    Function::new(
        "together(a, b, cut)",
        "Whether two points share a cluster",
        "together(P1, P2, after=1)",
        together,
    )
    .explained(explain_cut),
    Function::new(
        "sse(cut)",
        "The sum of squared Euclidean distances to the centers",
        "sse(after=1)",
        sse,
    )
    .explained(explain_sse)
    .worked(|call, _| Ok(Working::of(sse_scene(call)?.working)))
    .with_ways(spread::WAYS)
    .with_rules(const { &[&SSE_UNSQUARED, &SSE_MEAN] }),
    Function::new("bic(cut)", "The partition's BIC score; higher is better", "bic(after=1)", bic)
        .explained(explain_bic)
        .with_ways(spread::WAYS),
];

pub fn asked(call: &Call) -> Result<Clustering> {
    call.run()?.clustering(call)
}

fn clusters(call: &Call) -> Result<Reading> {
    let clustering = asked(call)?;
    let mut groups = clustering.partition.groups();
    if call.named("height").is_some() {
        crate::method::hierarchy::miscount(&call.space().hand, &mut groups);
    }
    Ok(clustering.reading(
        Reading::new(Value::groups(&groups), clustering.at.step(LAST))
            .filling(Blanks::Clusters(clustering.at)),
    ))
}

fn cluster_of(call: &Call) -> Result<Reading> {
    let (clustering, point) = (asked(call)?, call.point(0)?);
    let reading =
        Reading::blank(Value::count(clustering.partition.of[point] + 1), clustering.at.step(point));
    Ok(clustering.reading_of(&[point], reading))
}

/// Why the point at this address is in its cluster.
fn work_assignment(call: &Call, at: Address) -> Result<Working> {
    let (Some(run), point) =
        (call.run()?.centered().filter(|_| at.place.step != LAST), at.place.step)
    else {
        return Ok(Working::default());
    };
    let partition = asked(call)?.partition;
    let cluster = partition.of[point];
    let Some(Grounds { values, prefer }) = run.grounds(point, round_asked(call)?) else {
        let members = call.data().set(&partition.members(cluster));
        return Ok(Working::of([format!("{} is in {members}", call.data().name(point))]));
    };
    let shown: Vec<&Named> =
        window(values.len(), &[cluster], 4).into_iter().map(|index| &values[index]).collect();
    let results = listed(
        shown.iter().map(|named| format!("{} {}", named.name, named.value.number().equals())),
    );
    let best = if prefer == Prefer::Least { "smallest" } else { "largest" };
    Ok(Working {
        comparison: Some(format!("Compare {results}: the {best} wins.")),
        ..Working::of(shown.iter().map(|named| named.line()))
    })
}

fn by_its_medoid(call: &Call, typed: &Value) -> Option<Value> {
    let centers = call.run().ok()?.centered()?.center_values(call.after().ok()?);
    centers
        .iter()
        .position(|center| call.data().same(typed, center))
        .map(|cluster| Value::count(cluster + 1))
}

fn together(call: &Call) -> Result<Reading> {
    let (clustering, a, b) = (asked(call)?, call.point(0)?, call.point(1)?);
    let together = clustering.partition.of[a] == clustering.partition.of[b];
    Ok(clustering
        .reading_of(&[a, b], Reading::new(Value::Truth(together), clustering.at.step(a.max(b)))))
}

fn explain_cut(call: &Call) -> Result<Vec<Scene>> {
    call.run()?.hierarchy().map(|hierarchy| hierarchy.explain_cut(call)).into_iter().collect()
}

fn sse(call: &Call) -> Result<Reading> {
    let (space, clustering) = (call.space(), asked(call)?);
    space.coordinates("the SSE")?;
    let groups = clustering.partition.groups();
    let (at, centers) = clustering
        .scored
        .clone()
        .unwrap_or_else(|| (clustering.measure(1, 0), spread::means(space, &groups)));
    Ok(clustering.reading(Reading::blank(
        space.hand.number(at, spread::sse_about(space, &groups, &centers)),
        at,
    )))
}

fn sse_scene(call: &Call) -> Result<Scene> {
    let (space, clustering) = (call.space(), asked(call)?);
    let centers = clustering.scored.map_or_else(
        || spread::means(space, &clustering.partition.groups()),
        |(_, centers)| centers,
    );
    Ok(spread::sse_scene(space, &clustering.partition, &centers))
}

fn explain_sse(call: &Call) -> Result<Vec<Scene>> {
    let has_own_step = asked(call)?.scored.is_some_and(|(at, _)| at.place.round != 0);
    Ok(if has_own_step { vec![] } else { vec![sse_scene(call)?] })
}

fn bic(call: &Call) -> Result<Reading> {
    let (space, clustering) = (call.space(), asked(call)?);
    space.coordinates("the BIC")?;
    let at = clustering.measure(3, 0);
    let score =
        spread::Bic::<Number>::of(space, &clustering.partition.in_point_order().groups())?.score;
    Ok(clustering.reading(Reading::blank(space.hand.number(at, score), at)))
}

fn explain_bic(call: &Call) -> Result<Vec<Scene>> {
    Ok(vec![spread::bic_scene(call.space(), &asked(call)?.partition.in_point_order().groups())?])
}

const MEMBERS_LISTED: usize = 40;

/// A row for each cluster: its number, its members and any further cells.
pub fn cluster_table(
    space: &Space,
    groups: &[Vec<usize>],
    extra: &[&str],
    active: Option<usize>,
    cells: impl Fn(usize) -> Vec<Cell>,
) -> Table {
    let header = ["", "members"].iter().chain(extra).copied();
    Table::new("Clusters", header).rows(groups.len(), active, |cluster| {
        let members = Cell {
            short: Some(space.data.set(&groups[cluster]).replace(", ", ",")),
            ..Cell::new(space.data.set_of_at_most(&groups[cluster], MEMBERS_LISTED))
        };
        [Cell::cluster(cluster), members].into_iter().chain(cells(cluster)).collect()
    })
}

/// A partition that is an end result, or one that no step of the run decides point by point.
pub fn loose(
    space: &Space,
    partition: Partition,
    round: usize,
    about: impl std::hash::Hash,
) -> Clustering {
    let at = Address::new(round, stage::MEASURE - 1, 0).about(if round == END {
        fingerprint(about)
    } else {
        0
    });
    Clustering::new(partition, at).written(&space.hand)
}

/// Runs a formula in the number type that suits a space.
macro_rules! in_number_type {
    ($space:expr, $number:ident => $body:expr) => {
        if $space.is_exact() {
            type $number = $crate::number::Number;
            $body
        } else {
            type $number = f64;
            $body
        }
    };
}
pub(in crate::method) use in_number_type;

/// The scene for a finished partition.
pub fn clusters_scene(space: &Space, partition: &Partition, sentence: String) -> Scene {
    let groups = partition.groups();
    let plot = space.plot(|point| Some(partition.of[point]), &[]);
    let total =
        space.vectors().map(|_| format!("SSE {}", spread::sse(space, &groups).number().equals()));
    Scene::new(sentence)
        .working(total)
        .table(cluster_table(space, &groups, &[], None, |_| vec![]))
        .figure(plot)
}
