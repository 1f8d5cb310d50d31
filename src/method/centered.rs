//! The family of methods whose clusters have centers, and the queries they share.

use super::measures::partition::Clustering;
use super::{Call, Function, Numbering, Reading, Working};
use crate::data::{CENTERS, K, Settings, Value};
use crate::fault::{Blame, Fault, Result, refuse};
use crate::metric::Space;
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Address, Blanks, END, LAST, Prefer, Rule};
use crate::words::numbered;

pub const ASSIGN: u8 = 20;
pub const UPDATE: u8 = 30;
pub const SCORE: u8 = 40;
pub const STOP: u8 = 50;
pub const CLUSTER_LIMIT: usize = 1000;
/// A larger cluster shows its center without the sum.
pub const MEMBERS_WORKED: usize = 200;

pub static STOP_AFTER_ONE: Rule = Rule::mistake(
    "stop-after-one",
    "stop after the first iteration",
    "Keep going until an iteration moves no center.",
);
pub static RUN_PAST_ASKED: Rule = Rule::mistake(
    "run-past-asked",
    "run on to the end",
    "Each iteration has its own result; stop at the one asked for.",
);
pub static ITERATION_COUNT: Rule = Rule::convention(
    "iteration-count",
    "leave out the last iteration, in which nothing moves",
    "The count includes the last iteration, in which nothing moves.",
);

/// A round past the end, or `END`, means the end.
pub trait Centered {
    fn space(&self) -> &Space;
    fn iterations(&self) -> usize;
    fn clustering(&self, round: usize) -> Clustering;

    fn centers(&self, round: usize) -> Vec<Vec<Number>> {
        self.clustering(round)
            .partition
            .groups()
            .iter()
            .map(|members| self.space().mean(members))
            .collect()
    }

    /// Each center as a query gives it.
    fn center_values(&self, round: usize) -> Vec<Value> {
        self.centers(round).into_iter().map(Value::place).collect()
    }

    /// From a point to a center as it stands after `round`.
    fn distance_to(&self, point: usize, center: usize, round: usize) -> (Number, Address) {
        let at = if round == END {
            Address::new(END, STOP, point).about(center as u64)
        } else {
            distance_address(round + 1, point, center)
        };
        let space = self.space();
        (space.hand.number(at, space.distance_to_place(point, &self.centers(round)[center])), at)
    }

    /// That distance with its name and its arithmetic.
    fn worked_distance(&self, point: usize, center: usize, round: usize) -> Named {
        worked_distance(self.space(), point, center, &self.centers(round)[center])
    }

    /// The arithmetic of a center as it stands after `round`.
    fn center_lines(&self, center: usize, round: usize) -> Vec<String> {
        let members = self.clustering(round).partition.members(center);
        let mean = if members.len() > MEMBERS_WORKED {
            Worked::all(&self.centers(round)[center])
        } else {
            self.space().mean(&members)
        };
        center_lines(self.space(), center, &mean)
    }

    /// The values, one for each cluster, that decide where a point stands after `round`.
    fn grounds(&self, _point: usize, _round: usize) -> Option<Grounds> {
        None
    }
}

/// A value with what its line of working calls it.
pub struct Named {
    pub name: String,
    pub value: Worked,
}

impl Named {
    pub fn line(&self) -> String {
        self.value.line(&self.name)
    }
}

pub struct Grounds {
    pub values: Vec<Named>,
    pub prefer: Prefer,
}

pub fn worked_distance(space: &Space, point: usize, center: usize, place: &[Number]) -> Named {
    Named {
        name: format!("d({}, {})", space.data.name(point), numbered("μ", center)),
        value: space.distance_to_place(point, &Worked::all(place)),
    }
}

pub const fn distance_address(round: usize, point: usize, center: usize) -> Address {
    Address::new(round, ASSIGN, point).about(center as u64)
}

pub const fn cluster_address(round: usize, point: usize) -> Address {
    Address::new(round, ASSIGN, point).part(2)
}

pub const fn center_address(round: usize, center: usize) -> Address {
    Address::new(round, UPDATE, center).part(1)
}

pub fn round_asked(call: &Call) -> Result<usize> {
    let hand = &call.space().hand;
    Ok(match call.after()? {
        END if hand.uses(&STOP_AFTER_ONE) => 1,
        round if round > 0 && hand.uses(&RUN_PAST_ASKED) => END,
        round => round,
    })
}

/// The `centers` setting, checked against `k` if both are given.
pub fn given_centers(space: &Space, settings: &Settings) -> Result<Option<Vec<Vec<Number>>>> {
    let center = |value: &Value| {
        let place = space.locate(value)?;
        space.check_row(&f64::all(&place), || "a center".into())?;
        Ok(place)
    };
    let copied = |(index, place)| space.hand.copied(center_address(0, index), place);
    let centers: Option<Vec<_>> = settings.read(&CENTERS, |value| {
        Ok(value.each(center)?.into_iter().enumerate().map(copied).collect())
    })?;
    centers.iter().try_for_each(|centers| check_count(centers.len(), settings)).on("centers")?;
    Ok(centers)
}

/// Refuses a start with no clusters, too many, or another number than `k`.
pub fn check_count(count: usize, settings: &Settings) -> Result<()> {
    if !(1..=CLUSTER_LIMIT).contains(&count) {
        refuse!("the start has {count} clusters"; "give from 1 to {CLUSTER_LIMIT}");
    }
    match settings.read(&K, Value::whole)? {
        Some(k) if k != count as i64 => {
            Err(Fault::new(format!("k is {k}, but the start has {count} clusters"))
                .help("make them agree, or remove `k`")
                .on("k"))
        }
        _ => Ok(()),
    }
}

/// A line of working for each of a center's first axes.
pub fn center_lines(space: &Space, center: usize, coordinates: &[Worked]) -> Vec<String> {
    let name = |axis: usize| {
        if coordinates.len() == 1 {
            numbered("μ", center)
        } else {
            format!("{} {}", numbered("μ", center), space.axes()[axis])
        }
    };
    coordinates.iter().take(4).enumerate().map(|(axis, value)| value.line(&name(axis))).collect()
}

pub const FUNCTIONS: &[Function] = &[
    Function::new("centers(after=t)", "Every center, in order", "centers(after=1)", centers)
        .numbered(Numbering::List)
        .worked(work_center),
    Function::new("center(i, after=t)", "Center i", "center(2, after=1)", center)
        .numbered(Numbering::Argument(0))
        .worked(work_center),
    Function::new(
        "distance_to(p, i, after=t)",
        "From a point to center i as it stands after t",
        "distance_to(P1, 2, after=0)",
        distance_to,
    )
    .numbered(Numbering::Argument(1))
    .worked(work_distance)
    .only_compared(),
    Function::new("iterations()", "How many iterations the run takes", "iterations()", iterations)
        .worked(|call, _| iteration_lines(call).map(Working::of))
        .with_rules(const { &[&ITERATION_COUNT] }),
    Function::new(
        "moved(after=t)",
        "The points that changed cluster in iteration t",
        "moved(after=2)",
        moved,
    ),
];

fn family<'a>(call: &'a Call) -> Result<&'a dyn Centered> {
    call.run()?.centered().ok_or_else(|| call.wrong_method())
}

fn centers(call: &Call) -> Result<Reading> {
    let round = round_asked(call)?;
    let values = family(call)?.center_values(round);
    let blanks = Blanks::each((0..values.len()).map(|center| center_address(round, center)));
    Ok(Reading::new(Value::List(values), center_address(round, LAST)).filling(blanks))
}

fn center(call: &Call) -> Result<Reading> {
    let round = round_asked(call)?;
    let mut values = family(call)?.center_values(round);
    let center = call.index(0, values.len(), "center")?;
    Ok(Reading::blank(values.swap_remove(center), center_address(round, center)))
}

fn work_center(call: &Call, at: Address) -> Result<Working> {
    let (run, round) = (family(call)?, round_asked(call)?);
    let centers = (0..run.center_values(round).len())
        .filter(|center| [*center, LAST].contains(&at.place.step));
    Ok(Working::of(centers.take(3).flat_map(|center| run.center_lines(center, round))))
}

fn work_distance(call: &Call, at: Address) -> Result<Working> {
    Ok(Working::of([family(call)?
        .worked_distance(call.point(0)?, at.subject as usize, call.after()?)
        .line()]))
}

fn distance_to(call: &Call) -> Result<Reading> {
    let (run, round) = (family(call)?, call.after()?);
    let (distance, at) = run.distance_to(
        call.point(0)?,
        call.index(1, run.center_values(round).len(), "center")?,
        round,
    );
    Ok(Reading { horizon: round, ..Reading::blank(distance, at) })
}

fn iterations(call: &Call) -> Result<Reading> {
    let count =
        family(call)?.iterations().saturating_sub(call.space().hand.uses(&ITERATION_COUNT).into());
    Ok(Reading::new(Value::count(count), Address::new(END, STOP, LAST)))
}

/// The clusters of the last few iterations.
fn iteration_lines(call: &Call) -> Result<Vec<String>> {
    let run = family(call)?;
    let line = |round: usize| {
        format!(
            "after iteration {round}: {}",
            call.data().brief(&run.clustering(round).partition.value())
        )
    };
    let last = run.iterations();
    Ok((last.saturating_sub(3).max(1)..=last).map(line).collect())
}

fn moved(call: &Call) -> Result<Reading> {
    let (run, asked) = (family(call)?, call.after()?);
    let round = asked.min(run.iterations());
    let (before, after) = (run.clustering(round.saturating_sub(1)), run.clustering(round));
    let moved: Vec<usize> = (0..call.space().len())
        .filter(|point| before.partition.of[*point] != after.partition.of[*point])
        .collect();
    let history = [(round.saturating_sub(1), crate::trace::fingerprint(&before.partition))];
    let reading =
        Reading::new(Value::group(&moved), cluster_address(asked, LAST)).reading_rounds(history);
    Ok(Reading { ties: [before.ties, after.ties].concat(), ..reading })
}
