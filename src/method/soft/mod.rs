//! The family of methods in which a point belongs to every cluster in part.

mod scenes;

use super::centered::{
    ASSIGN, Centered, Grounds, Named, STOP, UPDATE, center_address, center_lines, cluster_address,
    distance_address, round_asked,
};
use super::measures::partition::{Clustering, in_number_type};
use super::run::{Pages, Run};
use super::{Call, Function, Numbering, Reading, WORKSHEET_LIMIT, Working};
use crate::data::{Partition, Value};
use crate::fault::Result;
use crate::metric::{BY_SQUARING, Metric, Space};
use crate::number::{Number, Scalar, Worked};
use crate::trace::{
    Address, Chooser, END, Figure, Grid, Phase, Place, Prefer, Scene, Tie, Way, Ways, stage,
};
use crate::words::numbered;

/// The run stops when nothing moves by more than this share of the data's range.
const TOLERANCE: f64 = 1e-6;
/// With more points, a new center is shown without its sums.
const POINTS_WORKED: usize = 30;
/// What one membership, and all that follows from it, adds to the watch's count of work.
const WORK_OF_A_SHARE: usize = 30;
const WORK_OF_A_FLOAT_SHARE: usize = 3;

static FIRST_BY_REMAINDER: Way = Way("take a point's first membership as what the others leave");
static LAST_BY_REMAINDER: Way = Way("take a point's last membership as what the others leave");
pub static BY_RECIPROCALS: Way = Way("share a point out in proportion to 1/d²");
pub static WAYS: &[Ways] = &[
    &[&BY_SQUARING],
    &[&LAST_BY_REMAINDER],
    &[&BY_SQUARING, &LAST_BY_REMAINDER],
    &[&FIRST_BY_REMAINDER],
    // A mixture has no reciprocals, so these come last.
    &[&BY_RECIPROCALS],
    &[&BY_RECIPROCALS, &BY_SQUARING],
];

/// A cluster's parameters. Fuzzy c-means has only a center.
#[derive(Clone)]
pub struct Component<T> {
    pub center: Vec<T>,
    /// The model's other parameters, laid out as it likes.
    pub shape: Vec<T>,
}

impl<T: Scalar> Component<T> {
    pub fn convert<U: Scalar>(&self, convert: impl Fn(&T) -> U) -> Component<U> {
        Component {
            center: self.center.iter().map(&convert).collect(),
            shape: self.shape.iter().map(&convert).collect(),
        }
    }
}

pub trait Model: Send + Sync + 'static {
    const TITLE: &'static str;
    /// The symbol for a membership.
    const SYMBOL: &'static str;
    const OUTLINE: [&'static str; 4];
    /// What the two halves of an iteration do, in a sentence each.
    const RECIPES: [&'static str; 2];

    const WAYS: &'static [Ways];

    /// A point's memberships in a round. They add up to 1.
    fn shares<T: Scalar>(
        &self,
        space: &Space,
        components: &[Component<T>],
        round: usize,
        point: usize,
    ) -> Vec<T>;

    /// A cluster's new parameters from each point's membership in it. They go through the hand at `at`.
    fn refit<T: Scalar>(
        &self,
        space: &Space,
        shares: &[T],
        old: &Component<T>,
        at: Address,
    ) -> Component<T>;

    /// Why the run cannot go on from this component.
    fn collapse(&self, _component: &Component<Number>) -> Option<&'static str> {
        None
    }

    /// Working that leads up to a point's memberships.
    fn share_lines(
        &self,
        _space: &Space,
        _components: &[Component<Worked>],
        _round: usize,
        _point: usize,
    ) -> Vec<String> {
        vec![]
    }

    /// How wide a cluster is along each axis, if that is one of its parameters.
    fn widths(&self, _component: &Component<Number>) -> Vec<f64> {
        vec![]
    }

    /// The parameters besides the center: each one's name, query function and value.
    fn parameters<T: Scalar>(
        &self,
        _component: &Component<T>,
    ) -> Vec<(&'static str, &'static str, Vec<T>)> {
        vec![]
    }

    /// A line of working about the whole model.
    fn fit_line(&self, _space: &Space, _components: &[Component<Number>]) -> Option<String> {
        None
    }
}

pub struct Soft<M> {
    pub space: Space,
    pub model: M,
    /// The memberships that the problem starts from, if it does.
    given: Option<Vec<Vec<Number>>>,
    /// At the start, then after each iteration.
    rounds: Vec<Vec<Component<Number>>>,
    /// Why the run ended, unless it converged.
    cut_short: Option<String>,
    /// Each axis's greatest value less its least.
    ranges: Vec<f64>,
}

/// The mean of the points under these weights; the old center if they are all zero.
pub fn weighted_mean<T: Scalar>(space: &Space, weights: &[T], old: &[T]) -> Vec<T> {
    let total = T::total(weights.iter().cloned());
    let Some(points) = space.vectors().filter(|_| total.float() > 0.0) else { return old.to_vec() };
    let along = |axis: usize| {
        T::total(
            weights
                .iter()
                .enumerate()
                .map(|(point, weight)| space.hand.part(weight.clone() * points.at(point, axis))),
        )
    };
    (0..points.dimensions).map(|axis| along(axis).subtotal() / total.clone().subtotal()).collect()
}

const fn share_address(round: usize, point: usize, cluster: usize) -> Address {
    Address::new(round, ASSIGN, point).part(1).about(cluster as u64)
}

/// The square of a point's distance from a cluster's center in a round.
pub fn squared_gap<T: Scalar>(
    space: &Space,
    center: &[T],
    round: usize,
    point: usize,
    cluster: usize,
) -> T {
    let hand = &space.hand;
    match space.vectors() {
        Some(points) if space.metric.is_euclidean() && !hand.takes(&BY_SQUARING) => {
            space.square(&points.row(point), center)
        }
        _ => {
            let distance = hand.number(
                distance_address(round, point, cluster),
                space.distance_to_place(point, center),
            );
            if space.metric == Metric::SquaredEuclidean {
                distance
            } else {
                hand.part(distance.square())
            }
        }
    }
}

fn written_shares<M: Model, T: Scalar>(
    model: &M,
    space: &Space,
    components: &[Component<T>],
    round: usize,
    point: usize,
) -> Vec<T> {
    let hand = &space.hand;
    let at = |cluster: usize| share_address(round, point, cluster);
    let shares = model.shares(space, components, round, point).into_iter().enumerate();
    let mut shares: Vec<T> =
        shares.map(|(cluster, share)| hand.number(at(cluster), share)).collect();
    for (way, cluster) in [(&FIRST_BY_REMAINDER, 0), (&LAST_BY_REMAINDER, shares.len() - 1)] {
        if hand.takes(way) {
            let others = T::total(shares.iter().cloned()) - shares[cluster].clone();
            shares[cluster] =
                hand.number(at(cluster), T::most([T::count(1) - others, T::count(0)]).result());
        }
    }
    shares
}

fn strongest<T: Scalar>(shares: &[T], round: usize, point: usize, chooser: &mut Chooser) -> usize {
    let options = shares.iter().map(T::number).enumerate();
    chooser
        .best(cluster_address(round, point), Prefer::Most, options, |cluster| {
            Value::count(cluster + 1)
        })
        .unwrap_or(0)
}

pub fn ranges(space: &Space) -> Vec<f64> {
    let Some(points) = space.vectors() else { return vec![] };
    let [least, greatest] = points.corners();
    greatest.iter().zip(least).map(|(greatest, least)| greatest - least).collect()
}

impl<M: Model> Soft<M> {
    pub fn run(
        space: &Space,
        model: M,
        start: Vec<Component<Number>>,
        given: Option<Vec<Vec<Number>>>,
        most: usize,
    ) -> Result<Box<dyn Run>> {
        let mut run = Self {
            space: space.clone(),
            model,
            given,
            rounds: vec![start],
            cut_short: None,
            ranges: ranges(space),
        };
        run.cut_short = run.iterate(most)?;
        Ok(Box::new(run))
    }

    /// Returns why the run ended, unless it converged.
    fn iterate(&mut self, most: usize) -> Result<Option<String>> {
        let hand = self.space.hand.clone();
        for round in hand.rounds(most) {
            hand.watch.tick(round, 0)?;
            let new = if self.needs_numbers(round) {
                self.refit_all::<Number>(round)
            } else {
                self.refit_all::<f64>(round)
            };
            let collapse = new.iter().enumerate().find_map(|(cluster, component)| {
                Some(format!("Cluster {} {}.", cluster + 1, self.model.collapse(component)?))
            });
            self.rounds.push(new);
            if collapse.is_some() || (self.has_settled(round) && hand.may_stop_after(round)) {
                return Ok(collapse);
            }
        }
        Ok(Some(format!("The limit of {} is reached.", crate::words::counted(most, "iteration"))))
    }

    /// Once the centers are no longer exact, floats do as well, unless the hand has a part in the round.
    fn needs_numbers(&self, round: usize) -> bool {
        let (space, hand) = (&self.space, &self.space.hand);
        let is_exact = self.rounds[round - 1]
            .iter()
            .flat_map(|component| &component.center)
            .all(Number::is_exact);
        let is_written = !hand.leaves_alone(round, ASSIGN..STOP)
            || !hand.leaves_alone(0, stage::PAIR..stage::START);
        space.is_exact() && (is_written || (is_exact && space.len() <= WORKSHEET_LIMIT))
    }

    fn refit_all<T: Scalar>(&self, round: usize) -> Vec<Component<Number>> {
        let space = &self.space;
        let old: Vec<Component<T>> =
            self.rounds[round - 1].iter().map(|component| component.convert(T::of)).collect();
        let work = if T::TRACED { WORK_OF_A_SHARE } else { WORK_OF_A_FLOAT_SHARE };
        space.hand.watch.spend(work * space.len() * old.len());
        let mut columns = vec![Vec::with_capacity(space.len()); old.len()];
        for point in 0..space.len() {
            let shares = written_shares(&self.model, space, &old, round, point);
            columns.iter_mut().zip(shares).for_each(|(column, share)| column.push(share));
        }
        // Exact fractions would grow without end, and error bounds likewise, so each iteration starts from floats.
        let afresh = |value: &T| {
            Some(value.number())
                .filter(|number| number.readable().is_some())
                .unwrap_or_else(|| value.float().number())
        };
        let refit = |cluster: usize| {
            self.model.refit(
                space,
                &columns[cluster],
                &old[cluster],
                center_address(round, cluster),
            )
        };
        (0..old.len()).map(|cluster| refit(cluster).convert(afresh)).collect()
    }

    /// For each cluster and axis in turn, how far its center moved in a round, and then how much its width changed.
    fn moves(&self, round: usize) -> impl Iterator<Item = f64> {
        let extent = |component: &Component<Number>| {
            [f64::all(&component.center), self.model.widths(component)].concat()
        };
        let pairs = self.rounds[round].iter().zip(&self.rounds[round - 1]);
        pairs.flat_map(move |(new, old)| {
            extent(new).into_iter().zip(extent(old)).map(|(new, old)| (new - old).abs())
        })
    }

    fn has_settled(&self, round: usize) -> bool {
        // On an axis where all the points agree, the centers do too, whatever the floats say.
        self.moves(round)
            .zip(self.ranges.iter().cycle())
            .all(|(moved, range)| moved <= TOLERANCE * range || *range == 0.0)
    }

    fn last(&self) -> usize {
        self.rounds.len() - 1
    }

    pub fn components(&self, round: usize) -> &[Component<Number>] {
        &self.rounds[round.min(self.last())]
    }

    /// The iteration whose memberships stand after `round`. Without given ones, the start has those of the first.
    fn sharing_round(&self, round: usize) -> usize {
        if round == 0 && self.given.is_some() { 0 } else { round.clamp(1, self.last()) }
    }

    fn shares<T: Scalar>(&self, round: usize) -> impl Fn(usize) -> Vec<T> {
        let round = self.sharing_round(round);
        let components: Vec<Component<T>> = self.rounds[round.saturating_sub(1)]
            .iter()
            .map(|component| component.convert(T::of))
            .collect();
        move |point| match &self.given {
            Some(given) if round == 0 => T::all(&given[point]),
            _ => written_shares(&self.model, &self.space, &components, round, point),
        }
    }

    pub const MEMBERSHIP: Function = Function::new(
        "membership(p, i, after=t)",
        "A point's membership in cluster i, as computed in iteration t",
        "membership(P1, 1, after=1)",
        Self::membership,
    )
    .worked(Self::work_membership)
    .numbered(Numbering::Argument(1));

    fn share_name(&self, point: usize, cluster: usize) -> String {
        format!("{}({})", numbered(M::SYMBOL, cluster), self.space.data.name(point))
    }

    /// The working of a point's memberships in these clusters, in an iteration.
    fn membership_lines(&self, round: usize, point: usize, clusters: &[usize]) -> Vec<String> {
        let before = self.components(round - 1);
        let worked: Vec<Component<Worked>> =
            before.iter().map(|component| component.convert(Worked::of)).collect();
        let shares = self.model.shares(&self.space, &worked, round, point);
        let lines =
            clusters.iter().map(|cluster| shares[*cluster].line(&self.share_name(point, *cluster)));
        self.model
            .share_lines(&self.space, &worked, round, point)
            .into_iter()
            .chain(lines)
            .collect()
    }

    fn work_membership(call: &Call, at: Address) -> Result<Working> {
        let run = call.run_of::<Self>()?;
        let (point, cluster) = (at.place.step, at.subject as usize);
        Ok(match run.sharing_round(round_asked(call)?) {
            0 => Working::of([format!("{} is given", run.share_name(point, cluster))]),
            round => Working::of(run.membership_lines(round, point, &[cluster])),
        })
    }

    /// A cluster's parameters after a round: with their working for small data.
    pub fn refitted(&self, round: usize, cluster: usize) -> Component<Worked> {
        let round = round.min(self.last());
        if self.space.len() > POINTS_WORKED || (round == 0 && self.given.is_none()) {
            return self.components(round)[cluster].convert(Worked::of);
        }
        let shares = self.shares::<Number>(round);
        let column: Vec<Worked> =
            (0..self.space.len()).map(|point| Worked::of(&shares(point)[cluster])).collect();
        let old = self.components(round.saturating_sub(1))[cluster].convert(Worked::of);
        self.model.refit(&self.space, &column, &old, center_address(round, cluster))
    }

    fn membership(call: &Call) -> Result<Reading> {
        let (run, point, round) = (call.run_of::<Self>()?, call.point(0)?, round_asked(call)?);
        let cluster = call.index(1, run.rounds[0].len(), "cluster")?;
        let at =
            share_address(if round == 0 { run.sharing_round(0) } else { round }, point, cluster);
        Ok(Reading::blank(run.shares::<Number>(round)(point).swap_remove(cluster), at))
    }
}

impl<M: Model> Centered for Soft<M> {
    fn space(&self) -> &Space {
        &self.space
    }

    fn iterations(&self) -> usize {
        self.last()
    }

    fn clustering(&self, round: usize) -> Clustering {
        let (own, mut chooser) = (self.sharing_round(round), self.space.chooser());
        let of = in_number_type!(self.space, T => {
            let shares = self.shares::<T>(own);
            (0..self.space.len()).map(|point| strongest(&shares(point), own, point, &mut chooser)).collect()
        });
        let partition = Partition { of, count: self.rounds[0].len() };
        Clustering {
            ties: chooser.ties,
            ..Clustering::new(partition, cluster_address(round.max(own), 0))
        }
    }

    fn center_lines(&self, center: usize, round: usize) -> Vec<String> {
        center_lines(&self.space, center, &self.refitted(round, center).center)
    }

    fn grounds(&self, point: usize, round: usize) -> Option<Grounds> {
        let named = |(cluster, share): (usize, &Number)| Named {
            name: self.share_name(point, cluster),
            value: Worked::of(share),
        };
        let values = self.shares::<Number>(round)(point).iter().enumerate().map(named).collect();
        Some(Grounds { values, prefer: Prefer::Most })
    }

    fn centers(&self, round: usize) -> Vec<Vec<Number>> {
        self.components(round).iter().map(|component| component.center.clone()).collect()
    }
}

impl<M: Model> Run for Soft<M> {
    fn summary(&self) -> String {
        format!("{}, K = {}", M::TITLE, self.rounds[0].len())
    }

    fn outline(&self) -> Vec<&'static str> {
        M::OUTLINE.into()
    }

    fn phases(&self) -> Vec<Phase> {
        let iteration = |round: usize| {
            [
                Phase::new(round, ASSIGN, "Memberships", self.space.len(), 1),
                Phase::new(round, UPDATE, "Update", self.rounds[0].len(), 2),
                Phase::new(round, STOP, "Stop?", 1, 3),
            ]
        };
        let start = std::iter::once(Phase::new(0, stage::START, "Start", 1, 0));
        start
            .chain((1..=self.last()).flat_map(iteration))
            .chain([Phase::new(END, stage::RESULT, "Result", 1, 3)])
            .collect()
    }

    fn round_title(&self, round: usize) -> String {
        if round == 0 { "Start".into() } else { format!("Iteration {round}") }
    }

    fn scene(&self, place: Place) -> Scene {
        scenes::scene(self, place)
    }

    fn sheet(&self, round: usize) -> Vec<Grid> {
        scenes::sheet(self, round)
    }

    fn pages(&self) -> Pages {
        Pages::Open
    }

    /// No later step depends on the cluster in which a point has most, so the run keeps no ties.
    fn tie_at(&self, Place { round, stage, step }: Place) -> Option<Tie> {
        let mut chooser = self.space.chooser();
        if stage == ASSIGN {
            strongest(&self.shares::<Number>(round)(step), round, step, &mut chooser);
        }
        chooser.ties.pop()
    }

    fn ways(&self) -> &'static [Ways] {
        M::WAYS
    }

    fn given_figure(&self) -> Option<Figure> {
        Some(
            self.space
                .with_centers(
                    self.space.plot(|_| None, &[]).filter(|_| self.given.is_none())?,
                    &self.centers(0),
                    "μ",
                )
                .into(),
        )
    }

    fn centered(&self) -> Option<&dyn Centered> {
        Some(self)
    }
}
