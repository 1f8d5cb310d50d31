//! Where in a run a value or a choice belongs.

use crate::data::{Data, Partition, Value};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The round of end results, after every real one.
pub const END: usize = usize::MAX;
/// The last step of a phase, however many it has.
pub const LAST: usize = usize::MAX;

/// Stages that all methods share. A method numbers its own between `START` and `MEASURE`.
pub mod stage {
    pub const COPY: u8 = 0;
    pub const ENCODE: u8 = 1;
    pub const SCALE: u8 = 2;
    pub const PAIR: u8 = 3;
    pub const START: u8 = 10;
    pub const MEASURE: u8 = 200;
    pub const RESULT: u8 = 250;
}

/// One step of a trace. Places sort in the order of the algorithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub round: usize,
    pub stage: u8,
    pub step: usize,
}

/// One value or choice inside a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    pub place: Place,
    pub part: u8,
    pub subject: u64,
}

impl Address {
    pub const fn new(round: usize, stage: u8, step: usize) -> Self {
        Self { place: Place { round, stage, step }, part: 0, subject: 0 }
    }

    pub const fn part(self, part: u8) -> Self {
        Self { part, ..self }
    }

    pub const fn about(self, subject: u64) -> Self {
        Self { subject, ..self }
    }

    pub const fn in_round(self, round: usize) -> Self {
        Self { place: Place { round, ..self.place }, ..self }
    }

    pub const fn step(self, step: usize) -> Self {
        Self { place: Place { step, ..self.place }, ..self }
    }
}

pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Names a cluster by its members. The name of a union is the wrapping sum of its parts' names.
pub fn group_name(members: &[usize]) -> u64 {
    members.iter().map(fingerprint).fold(0, u64::wrapping_add)
}

/// How a student's value for a query splits into entries.
#[derive(Clone, Debug, Default)]
pub enum Blanks {
    /// Judged, but never substituted.
    #[default]
    None,
    One(Address),
    /// One for each item of a list.
    Each(Vec<Blanks>),
    /// A partition: each point's cluster number, at the step of this address that is the point's position.
    Clusters(Address),
}

impl Blanks {
    pub fn each(addresses: impl IntoIterator<Item = Address>) -> Self {
        Self::Each(addresses.into_iter().map(Self::One).collect())
    }

    /// The entries that `typed` makes. `ours` is the engine's value, whose cluster numbering they take.
    pub fn split(&self, data: &Data, ours: &Value, typed: &Value) -> Vec<(Address, Value)> {
        match self {
            Self::None => vec![],
            Self::One(address) => vec![(*address, typed.clone())],
            Self::Each(blanks) => match (ours.items(), typed) {
                (Ok(ours), Value::List(_) | Value::Coordinates(_)) => {
                    itertools::izip!(blanks, &ours, typed.items().unwrap_or_default())
                        .flat_map(|(blank, ours, typed)| blank.split(data, ours, &typed))
                        .collect()
                }
                _ => vec![],
            },
            Self::Clusters(address) => {
                let (Ok(ours), Ok(theirs)) =
                    (Partition::read(data, ours), Partition::read(data, typed))
                else {
                    return vec![];
                };
                let number = theirs.matched_to(&ours);
                let entry = |(point, cluster): (usize, &usize)| {
                    (address.step(point), Value::count(number[*cluster] + 1))
                };
                theirs.of.iter().enumerate().map(entry).collect()
            }
        }
    }
}
