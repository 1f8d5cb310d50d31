//! The family of methods in which a point belongs to every cluster in part.

mod scenes;

use super::centered::{
    self, ASSIGN, Centered, STOP, UPDATE, center_address, cluster_address, distance_address, round_asked,
};
use super::kmeans::seeding::Seeding;
use super::measures::partition::{Clustering, in_number_type};
use super::run::{Pages, Run};
use super::{Call, Function, Numbering, Reading};
use crate::data::{CENTERS, K, Partition, Settings, Value};
use crate::fault::Result;
use crate::metric::{Metric, Space, squared_distance};
use crate::number::{Number, Scalar};
use crate::trace::{Address, Chooser, END, Figure, Grid, Phase, Place, Prefer, Scene, Tie, stage};

/// The run stops when no center moves farther.
const TOLERANCE: f64 = 1e-6;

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

    /// A point's memberships, which add up to 1.
    fn shares<T: Scalar>(&self, space: &Space, components: &[Component<T>], point: usize) -> Vec<T>;

    /// A cluster's new parameters from each point's membership in it. They go through the hand at `at`.
    fn refit<T: Scalar>(&self, space: &Space, shares: &[T], old: &Component<T>, at: Address) -> Component<T>;

    /// Why the run cannot go on from this component.
    fn collapse(&self, _component: &Component<Number>) -> Option<&'static str> {
        None
    }

    /// Working that leads up to a point's memberships.
    fn share_lines(&self, _space: &Space, _components: &[Component<Number>], _point: usize) -> Vec<String> {
        vec![]
    }

    /// The parameters besides the center: each one's name, query function and value.
    fn parameters<T: Scalar>(&self, _component: &Component<T>) -> Vec<(&'static str, &'static str, Vec<T>)> {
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
    ties: Vec<Tie>,
}

/// The mean of the points under these weights; the old center if they are all zero.
pub fn weighted_mean<T: Scalar>(space: &Space, weights: &[T], old: &[T]) -> Vec<T> {
    let total = T::total(weights.iter().cloned());
    let Some(points) = space.vectors().filter(|_| total.float() > 0.0) else { return old.to_vec() };
    let along = |axis: usize| {
        T::total(weights.iter().enumerate().map(|(point, weight)| weight.clone() * points.at(point, axis)))
    };
    (0..points.dimensions).map(|axis| along(axis).subtotal() / total.clone().subtotal()).collect()
}

const fn share_address(round: usize, point: usize, cluster: usize) -> Address {
    Address::new(round, ASSIGN, point).part(1).about(cluster as u64)
}

fn written_shares<M: Model, T: Scalar>(
    model: &M,
    space: &Space,
    components: &[Component<T>],
    round: usize,
    point: usize,
) -> Vec<T> {
    let hand = &space.hand;
    if !hand.writes() {
        return model.shares(space, components, point);
    }
    // An entered distance counts as if the center stood that far away, in the same direction.
    let seen = |(cluster, component): (usize, &Component<T>)| {
        let (row, entry) =
            (space.vectors()?.row::<T>(point), hand.entry(distance_address(round, point, cluster))?.number().ok()?);
        let ratio =
            T::of(&entry) / Some(space.between(&row, &component.center)).filter(|distance| distance.float() > 0.0)?;
        let ratio = if space.metric == Metric::SquaredEuclidean { ratio.abs().sqrt() } else { ratio };
        let center = row
            .iter()
            .zip(&component.center)
            .map(|(own, center)| own.clone() + (center.clone() - own.clone()) * ratio.clone());
        Some(Component { center: center.collect(), shape: component.shape.clone() })
    };
    let components: Vec<_> =
        components.iter().enumerate().map(|own| seen(own).unwrap_or_else(|| own.1.clone())).collect();
    let shares = model.shares(space, &components, point).into_iter().enumerate();
    let mut shares: Vec<T> =
        shares.map(|(cluster, share)| hand.number(share_address(round, point, cluster), share)).collect();
    // The one share that is not entered is what the others leave.
    let open: Vec<usize> =
        (0..shares.len()).filter(|cluster| hand.entry(share_address(round, point, *cluster)).is_none()).collect();
    if let ([last], 2..) = (open.as_slice(), shares.len()) {
        let left = T::count(1) - (T::total(shares.iter().cloned()) - shares[*last].clone());
        shares[*last] = T::most([left, T::count(0)]).result();
    }
    shares
}

fn strongest<T: Scalar>(shares: &[T], round: usize, point: usize, chooser: &mut Chooser) -> usize {
    chooser
        .best(cluster_address(round, point), Prefer::Most, shares.iter().enumerate(), |cluster| {
            Value::count(cluster + 1)
        })
        .unwrap_or(0)
}

impl<M: Model> Soft<M> {
    pub fn run(
        space: &Space,
        model: M,
        start: Vec<Component<Number>>,
        given: Option<Vec<Vec<Number>>>,
        most: usize,
    ) -> Result<Box<dyn Run>> {
        let mut run = Self { space: space.clone(), model, given, rounds: vec![start], cut_short: None, ties: vec![] };
        run.cut_short = in_number_type!(space, T => run.iterate::<T>(space, most)?);
        Ok(Box::new(run))
    }

    fn iterate<T: Scalar>(&mut self, space: &Space, most: usize) -> Result<Option<String>> {
        let mut chooser = space.chooser();
        for round in 1..=most {
            space.hand.watch.tick(round, 0)?;
            let old: Vec<Component<T>> =
                self.rounds[round - 1].iter().map(|component| component.convert(T::of)).collect();
            let mut columns = vec![Vec::with_capacity(space.len()); old.len()];
            for point in 0..space.len() {
                let shares = written_shares(&self.model, space, &old, round, point);
                strongest(&shares, round, point, &mut chooser);
                columns.iter_mut().zip(shares).for_each(|(column, share)| column.push(share));
            }
            self.ties.append(&mut chooser.ties);
            let refit = |cluster: usize| {
                self.model.refit(space, &columns[cluster], &old[cluster], center_address(round, cluster))
            };
            // Exact fractions would grow without end, and error bounds likewise, so each iteration starts from floats.
            let afresh = |value: &T| {
                Some(value.number())
                    .filter(|number| number.readable().is_some())
                    .unwrap_or_else(|| value.float().number())
            };
            let new: Vec<Component<Number>> = (0..old.len()).map(|cluster| refit(cluster).convert(afresh)).collect();
            let collapse = new.iter().enumerate().find_map(|(cluster, component)| {
                Some(format!("Cluster {} {}.", cluster + 1, self.model.collapse(component)?))
            });
            self.rounds.push(new);
            if collapse.is_some() || (self.largest_move(round) <= TOLERANCE && round >= space.hand.last_round()) {
                return Ok(collapse);
            }
        }
        Ok(Some(format!("The limit of {} is reached.", crate::words::counted(most, "iteration"))))
    }

    fn largest_move(&self, round: usize) -> f64 {
        let moves = self.rounds[round].iter().zip(&self.rounds[round - 1]);
        moves
            .map(|(new, old)| squared_distance(&f64::all(&new.center), &f64::all(&old.center)).sqrt())
            .fold(0.0, f64::max)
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
        let components: Vec<Component<T>> =
            self.rounds[round.saturating_sub(1)].iter().map(|component| component.convert(T::of)).collect();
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
    .numbered(Numbering::Argument(1));

    fn membership(call: &Call) -> Result<Reading> {
        let (run, point, round) = (call.run_of::<Self>()?, call.point(0)?, round_asked(call)?);
        let cluster = call.index(1, run.rounds[0].len(), "cluster")?;
        let at = share_address(if round == 0 { run.sharing_round(0) } else { round }, point, cluster);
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
        Clustering::new(Partition { of, count: self.rounds[0].len() }, cluster_address(round.max(own), 0))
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

    fn ties(&self) -> &[Tie] {
        &self.ties
    }

    fn given_figure(&self) -> Option<Figure> {
        Some(
            self.space
                .with_centers(self.space.plot(|_| None, &[]).filter(|_| self.given.is_none())?, &self.centers(0), "μ")
                .into(),
        )
    }

    fn centered(&self) -> Option<&dyn Centered> {
        Some(self)
    }
}

/// The given centers or else, if `may_seed` and there is a `k`, those that k-means++ draws with seed 0.
pub fn starting_centers(space: &Space, settings: &Settings, may_seed: bool) -> Result<Option<Vec<Vec<Number>>>> {
    if settings.get(&CENTERS).is_some() || !may_seed {
        return centered::given_centers(space, settings);
    }
    let Some(k) = settings.count(&K, 1, space.len().min(centered::CLUSTER_LIMIT))? else { return Ok(None) };
    let centers = Seeding::spread_out(space, k, 0).centers(space);
    centered::check_count(centers.len(), settings)?;
    Ok(Some(centers))
}
