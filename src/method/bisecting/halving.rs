//! Splitting one cluster in two, by 2-means from its farthest pair.

use crate::data::Value;
use crate::fault::{Result, refuse};
use crate::method::centered::Centered;
use crate::method::kmeans::KMeans;
use crate::method::measures::partition::{cluster_table, in_number_type};
use crate::metric::{Slack, Space};
use crate::number::{Number, Worked};
use crate::trace::{Address, Cell, Chooser, END, Plot, Prefer, Scene};
use itertools::Itertools;

pub struct Halving {
    pub members: Vec<usize>,
    pair: [usize; 2],
    run: KMeans,
}

impl Halving {
    /// The members must not all coincide. The pair is chosen at `pair_at`, and 2-means runs inside `run_at`.
    pub fn of(
        space: &Space,
        members: &[usize],
        pair_at: Address,
        run_at: Address,
        chooser: &mut Chooser,
    ) -> Result<Self> {
        space.hand.watch.check()?;
        let pairs = members
            .iter()
            .enumerate()
            .flat_map(|(index, a)| members[index + 1..].iter().map(move |b| [*a, *b]));
        let slack = members
            .iter()
            .map(|member| space.slack(*member))
            .reduce(Slack::widest)
            .unwrap_or_default();
        let pair = in_number_type!(space, T => {
            let distances = pairs.map(|pair| (pair, slack.number(&space.distance::<T>(pair[0], pair[1]))));
            chooser.best(pair_at, Prefer::Most, distances, |pair| Value::group(pair))
        });
        let (Some(pair), points) = (pair, space.coordinates("2-means")?) else {
            refuse!("one point cannot be split")
        };
        let run = KMeans::from_centers(
            &space.subset(members, run_at)?,
            pair.map(|point| points.row(point).into_owned()).into(),
        )?;
        chooser.ties.extend_from_slice(run.all_ties());
        Ok(Self { members: members.to_vec(), pair, run })
    }

    pub fn iterations(&self) -> usize {
        self.run.iterations()
    }

    /// The two groups after an iteration of 2-means, or at its `END`.
    pub fn halves(&self, iteration: usize) -> Vec<Vec<usize>> {
        self.run
            .partition(iteration)
            .groups()
            .into_iter()
            .map(|half| half.into_iter().map(|index| self.members[index]).collect())
            .collect()
    }

    pub fn divides(&self) -> bool {
        self.halves(END).iter().all(|half| !half.is_empty())
    }

    pub fn pair_scene(&self, space: &Space) -> Scene {
        let [a, b] = self.pair.map(|point| space.data.name(point));
        let plot =
            space.plot(|point| self.members.binary_search(&point).ok().map(|_| 0), &self.pair);
        Scene::new(format!(
            "{a} and {b} are the farthest pair in {}. They are the starting centers for 2-means.",
            space.data.set(&self.members)
        ))
        .working([space
            .measured::<Worked>(self.pair[0], self.pair[1])
            .line(&format!("d({a}, {b})"))])
        .table(space.data_table(&self.pair))
        .figure(plot)
    }

    pub fn plot(&self, space: &Space, iteration: usize) -> Option<Plot> {
        let partition = self.run.partition(iteration);
        let plot = space.plot(
            |point| self.members.binary_search(&point).ok().map(|index| partition.of[index]),
            &[],
        )?;
        Some(space.with_centers(plot, &self.run.centers(iteration), "μ"))
    }

    pub fn iteration_scene(&self, space: &Space, iteration: usize) -> Scene {
        let (halves, centers) = (self.halves(iteration), self.run.centers(iteration));
        let sentence = match iteration == self.iterations() {
            true => format!(
                "2-means, iteration {iteration}: neither center moves, so these are the halves."
            ),
            false => format!(
                "2-means, iteration {iteration}: each point goes to the nearer center, and each center moves to its mean."
            ),
        };
        let worked = halves.iter().enumerate().filter(|(_, half)| (1..=60).contains(&half.len()));
        let lines = worked
            .flat_map(|(half, members)| {
                crate::method::centered::center_lines(space, half, &space.mean(members))
            })
            .take(4)
            .collect_vec();
        let center = |half: usize| {
            vec![Cell::value(&space.data, &Value::place(Vec::<Number>::clone(&centers[half])))]
        };
        Scene::new(sentence)
            .working(lines)
            .table(cluster_table(space, &halves, &["center"], None, center))
            .figure(self.plot(space, iteration))
    }
}
