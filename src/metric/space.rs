//! A problem's data with its metric, encoding and scaling applied.

use super::encode::{Encoded, encode, is_word};
use super::formula::{hamming, written_square};
use super::mistakes::*;
use super::scale::{Scaling, shift_and_spread};
use super::{ENCODING, METRIC, Metric, POWER, SCALE, edit_table};
use crate::data::{Content, Data, EXACT_LIMIT, PAIRWISE_LIMIT, Points, Settings, Triangle, Value};
use crate::fault::{Blame, Fault, Result, refuse};
use crate::number::{Number, Scalar};
use crate::trace::{Address, Chooser, Hand, Rule, Way, fingerprint, stage};
use crate::words::counted;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug)]
pub struct Space {
    pub data: Arc<Data>,
    pub metric: Metric,
    pub hand: Hand,
    pub(super) encoding: Option<&'static str>,
    pub(super) encoded: Option<Encoded>,
    pub(super) scaling: Option<Scaling>,
    /// The rows that distances are measured on: encoded, then scaled.
    pub(super) vectors: Option<Arc<Points>>,
    /// Whether some columns hold codes for words, which have no mean.
    coded: bool,
    /// Exact distances, kept because tie branches need them again and again.
    known: Arc<OnceLock<Vec<OnceLock<Number>>>>,
    /// For each column, whether it holds whole numbers only.
    pub(super) whole_columns: OnceLock<Vec<bool>>,
    /// The least and the greatest value of each column.
    pub(super) corners: OnceLock<[Vec<f64>; 2]>,
}

/// Parts of a pair's step: cells of its working, then its similarity, then its distance.
pub fn pair_address(a: usize, b: usize) -> Address {
    Address::new(0, stage::PAIR, if a == b { usize::MAX } else { Triangle::index(a, b) }).part(2)
}

/// Where a student copies a point's coordinates from the question.
pub const fn copied_address(point: usize) -> Address {
    Address::new(0, stage::COPY, point)
}

pub static BY_SQUARING: Way = Way("find a distance first, and then square it");

/// What one coordinate of a distance adds to the watch's count of work.
const WORK_OF_AN_AXIS: usize = 4;

/// The rows as the hand copies them.
fn copied(mut encoded: Encoded, hand: &Hand) -> Encoded {
    let points = &encoded.points;
    if points.values.is_exact()
        && (hand.is_estimating() || !hand.leaves_alone(0, stage::COPY..stage::ENCODE))
    {
        let row = |point: usize| hand.copied(copied_address(point), points.row(point).into_owned());
        encoded.points =
            Arc::new(Points::new(points.dimensions, (0..points.len()).flat_map(row).collect()));
    }
    encoded
}

impl Space {
    /// Scaling is fitted to the first `fitted` points, so that a point to classify cannot shift it.
    pub fn new(data: Arc<Data>, settings: &Settings, hand: Hand, fitted: usize) -> Result<Self> {
        let encoding = settings.get(&ENCODING).map(|_| settings.choice(&ENCODING));
        let encoded =
            encode(&data, encoding, &hand).on("encoding")?.map(|encoded| copied(encoded, &hand));
        let words: Vec<bool> = match &data.content {
            Content::Records(records) if encoding.is_none() => {
                records[0].iter().map(is_word).collect()
            }
            _ => vec![],
        };
        let coded = words.contains(&true);
        let scaling = match (settings.choice(&SCALE), &encoded) {
            ("none", _) => None,
            (scale, Some(encoded)) if !coded => {
                Some(Scaling::fit(&encoded.points, fitted, scale == "zscore", &hand))
            }
            _ => {
                return Err(Fault::new(format!(
                    "these {} have no columns of numbers to scale",
                    data.key()
                ))
                .help("remove `scale`")
                .on("scale"));
            }
        };
        let vectors = encoded.as_ref().map(|encoded| match &scaling {
            Some(scaling) => Arc::new(scaling.apply(&encoded.points, &hand)),
            None => encoded.points.clone(),
        });
        let (metric, (known, whole_columns, corners)) = (Metric::Given, Default::default());
        let mut space = Self {
            data,
            metric,
            hand,
            encoding,
            encoded,
            scaling,
            vectors,
            coded,
            known,
            whole_columns,
            corners,
        };
        space.metric = space.choose_metric(settings, &words).on("metric")?;
        Ok(space)
    }

    fn choose_metric(&self, settings: &Settings, words: &[bool]) -> Result<Metric> {
        let (content, kind) = (&self.data.content, self.data.key());
        let name = match (settings.get(&METRIC), content) {
            (
                None,
                Content::Distances(_)
                | Content::Similarities(_)
                | Content::Merges(_)
                | Content::Nothing,
            ) => {
                return Ok(Metric::Given);
            }
            (None, Content::Strings(_)) => "edit",
            (None, Content::Sets(_)) if self.encoding.is_none() => "jaccard",
            (None, Content::Records(_)) if self.coded => "gower",
            _ => settings.choice(&METRIC),
        };
        let vectors = match (name, content, &self.vectors) {
            (_, Content::Nothing, _) | ("euclidean", Content::Distances(_), _) => {
                return Ok(Metric::Given);
            }
            ("edit", Content::Strings(_), _) => return Ok(Metric::Edit),
            ("hamming", Content::Strings(_), _) => return Ok(Metric::Hamming),
            ("edit", ..) => {
                refuse!("edit distance compares strings, and these are {kind}"; "give `strings`, or choose another metric")
            }
            (_, Content::Strings(_), None) => {
                refuse!("{name} distance needs numbers or bit strings of one length"; "for words use edit or hamming")
            }
            (_, _, None) => {
                refuse!("these {kind} are already measured, so no metric applies"; "remove `metric`")
            }
            (_, _, Some(vectors)) => vectors,
        };
        let range = |axis: usize| {
            let column: Vec<Number> =
                (0..vectors.len()).map(|point| vectors.at(point, axis)).collect();
            (words.get(axis) != Some(&true)).then(|| shift_and_spread(&column, false, &self.hand).1)
        };
        let binary = || {
            matches!(content, Content::Documents(_))
                || vectors.values.floats().iter().all(|value| [0.0, 1.0].contains(value))
        };
        Ok(match name {
            "gower" => Metric::Gower((0..vectors.dimensions).map(range).collect()),
            "hamming" => Metric::Hamming,
            _ if self.coded => {
                refuse!("{name} distance needs numbers, and these records hold words"; "use gower, or set encoding = \"onehot\"")
            }
            "jaccard" if binary() => Metric::Jaccard,
            "jaccard" => {
                refuse!("Jaccard compares sets or rows of 0s and 1s"; "for other numbers try cosine")
            }
            "squared_euclidean" => Metric::SquaredEuclidean,
            "manhattan" => Metric::Manhattan,
            "chebyshev" => Metric::Chebyshev,
            "cosine" => Metric::Cosine,
            "minkowski" => self.minkowski(settings, vectors)?,
            _ => Metric::Euclidean,
        })
    }

    fn minkowski(&self, settings: &Settings, vectors: &Points) -> Result<Metric> {
        let Some(power) = settings.read(&POWER, Value::number)? else {
            refuse!("Minkowski distance needs its power"; "add p = 3, say")
        };
        let sizes = vectors
            .values
            .floats()
            .iter()
            .filter(|value| **value != 0.0)
            .map(|value| value.abs().log10().abs());
        if !(1.0..=100.0).contains(&power.float())
            || (sizes.fold(0.0, f64::max) + 1.0) * power.float() > 300.0
        {
            return Err(Fault::new(format!(
                "p = {} is out of range for these numbers",
                power.brief()
            ))
            .help("use 1 to 100; the limit is chebyshev")
            .on("p"));
        }
        Ok(Metric::Minkowski(power))
    }

    /// The same space for a hand that differs only in its tie choices.
    pub fn on_branch(&self, hand: Hand) -> Self {
        Self { hand, ..self.clone() }
    }

    /// Some of the points, for a run inside a step of this one.
    pub fn subset(&self, members: &[usize], step: Address) -> Result<Self> {
        let points = Arc::new(self.coordinates("splitting")?.subset(members));
        let data = Arc::new(Data::of(Content::Points(points.clone())));
        let (hand, metric) = (self.hand.inside(step), self.metric.clone());
        Ok(Self {
            data,
            metric,
            hand,
            vectors: Some(points),
            encoded: None,
            scaling: None,
            known: Arc::default(),
            whole_columns: OnceLock::new(),
            corners: OnceLock::new(),
            ..*self
        })
    }

    pub fn len(&self) -> usize {
        self.data.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_exact(&self) -> bool {
        match (&self.vectors, &self.data.content) {
            (Some(vectors), _) => vectors.values.is_exact(),
            (_, Content::Distances(matrix) | Content::Similarities(matrix)) => {
                matrix.values.is_exact()
            }
            _ => self.len() <= EXACT_LIMIT,
        }
    }

    /// Whether the hand changes no distance, so that floats straight from the rows give the same ones.
    pub(super) fn is_as_given(&self) -> bool {
        self.hand.leaves_alone(0, stage::PAIR..stage::START)
            && !self.metric.rules().iter().any(|rule| self.hand.uses(rule))
    }

    pub fn chooser(&self) -> Chooser<'_> {
        Chooser::new(&self.hand, &self.data, self.is_exact())
    }

    pub fn is_similarity(&self) -> bool {
        matches!(self.data.content, Content::Similarities(_))
    }

    /// The rows, where they are true coordinates.
    pub fn vectors(&self) -> Option<&Arc<Points>> {
        self.vectors.as_ref().filter(|_| !self.coded && self.metric != Metric::Edit)
    }

    pub fn axes(&self) -> &[String] {
        self.encoded.as_ref().map_or(&[], |encoded| &encoded.axes)
    }

    pub fn coordinates(&self, purpose: &str) -> Result<&Arc<Points>> {
        let help = match self.data.content {
            Content::Nothing => "add `points`",
            Content::Records(_) => {
                "set encoding = \"onehot\", or use a method that needs only distances, such as kmedoids"
            }
            _ => "give `points`, or use a method that needs only distances, such as kmedoids",
        };
        let fault = || {
            Fault::new(format!("{purpose} needs coordinates, and there are none here"))
                .help(help)
                .on(self.data.key())
        };
        self.vectors().ok_or_else(fault)
    }

    /// A place typed in the data's own units, or a point's label, as coordinates in this space.
    pub fn locate(&self, value: &Value) -> Result<Vec<Number>> {
        let points = self.coordinates("a position")?;
        let labelled = match value {
            Value::Point(point) => Some(*point),
            _ => value.word().ok().and_then(|label| self.data.by_label(&label)),
        };
        if let Some(point) = labelled {
            return Ok(points.row(point).into_owned());
        }
        if matches!(value, Value::Name(name) if name.starts_with(char::is_alphabetic)) {
            return Err(self.data.no_such_point(value));
        }
        let place = Data::place(value)?;
        if place.len() != points.dimensions {
            refuse!("{} has {}, but the points have {}", self.data.brief(value), counted(place.len(), "coordinate"), points.dimensions;
                "give as many coordinates as the points have, or a point's label");
        }
        Ok(self.scaling.as_ref().map_or_else(|| place.clone(), |scaling| scaling.row(&place)))
    }

    /// Refuses a row that has no direction, where the metric needs one.
    pub fn check_row(&self, row: &[f64], name: impl Fn() -> String) -> Result<()> {
        if self.metric == Metric::Cosine && row.iter().all(|value| *value == 0.0) {
            refuse!("{} is the zero vector, so its cosine is undefined", name(); "remove it, or use another metric");
        }
        Ok(())
    }

    /// Refuses two points whose distance is undefined.
    pub fn check_pair(&self, a: usize, b: usize) -> Result<()> {
        match (&self.data.content, &self.vectors) {
            (Content::Merges(_), _) => {
                refuse!("a given dendrogram has no distances between points"; "ask for cophenetic(a, b)")
            }
            (Content::Strings(strings), _)
                if self.metric == Metric::Hamming && strings[a].len() != strings[b].len() =>
            {
                refuse!("Hamming distance needs equal lengths, and {} and {} differ", self.data.name(a), self.data.name(b); "use edit distance")
            }
            (_, Some(vectors)) => [a, b].iter().try_for_each(|point| {
                self.check_row(&vectors.row(*point), || self.data.name(*point))
            }),
            _ => Ok(()),
        }
    }

    /// Refuses data on which some distance is undefined.
    pub fn check_distances(&self, purpose: &str) -> Result<()> {
        if self.is_empty() {
            refuse!("{purpose} needs data"; "add `points` or `distances`");
        }
        if self.is_similarity() {
            return Err(Fault::new(format!("{purpose} needs distances, not similarities"))
                .help("give `distances`, such as 1 − s")
                .on("similarities"));
        }
        let checked =
            if matches!(self.metric, Metric::Cosine | Metric::Hamming) { self.len() } else { 1 };
        (0..checked).try_for_each(|point| self.check_pair(0, point)).on(self.data.key())
    }

    /// Refuses more points than anything that visits every pair can take.
    pub fn check_pairwise(&self, purpose: &str) -> Result<()> {
        if self.len() > PAIRWISE_LIMIT {
            refuse!("{purpose} takes at most {PAIRWISE_LIMIT} points, and there are {}", self.len(); "use a sample, or K-Means");
        }
        Ok(())
    }

    #[inline]
    pub fn between<T: Scalar>(&self, a: &[T], b: &[T]) -> T {
        if T::TRACED {
            self.hand.watch.spend(WORK_OF_AN_AXIS * a.len());
        }
        self.metric.between(a, b, &self.hand)
    }

    /// From a point to a place such as a center, as written.
    #[inline]
    pub fn distance_to_place<T: Scalar>(&self, point: usize, place: &[T]) -> T {
        let Some(points) = self.vectors() else { return T::count(0) };
        let measured = self.between(&points.row(point), place);
        if !T::TRACED || !self.is_exact() || self.hand.leaves_alone(0, stage::PAIR..stage::START) {
            return measured;
        }
        self.hand.entered_or(self.place_address(point, &T::numbers(place)), measured)
    }

    /// Where the distance from a point to a place is written. A center that stands on a point shares that point's blank.
    pub fn place_address(&self, point: usize, place: &[Number]) -> Address {
        let is_there = |other: &usize| {
            self.vectors().is_some_and(|points| *points.row::<Number>(*other) == *place)
        };
        match (0..self.len().min(EXACT_LIMIT)).find(is_there) {
            Some(other) => pair_address(point, other),
            None => {
                let decimals: Vec<Number> =
                    place.iter().map(|coordinate| coordinate.rounded(9)).collect();
                pair_address(point, point).about(fingerprint((point, decimals)))
            }
        }
    }

    /// The squared Euclidean distance, whatever the metric, as a term of a sum.
    #[inline]
    pub fn square<T: Scalar>(&self, a: &[T], b: &[T]) -> T {
        let hand = &self.hand;
        if T::TRACED {
            hand.watch.spend(WORK_OF_AN_AXIS * a.len());
        }
        let square = written_square(a, b, hand);
        if hand.takes(&BY_SQUARING) {
            hand.part(hand.term(square.sqrt()).square())
        } else {
            hand.term(square)
        }
    }

    /// The distance between two points (or their similarity, where that is what the data give), as written.
    #[inline]
    pub fn distance<T: Scalar>(&self, a: usize, b: usize) -> T {
        if a == b {
            return T::count(self.is_similarity().into());
        }
        if !T::TRACED || !self.is_exact() {
            return self.measured::<T>(a, b).result();
        }
        let known =
            self.known.get_or_init(|| vec![OnceLock::new(); Triangle::index(self.len(), 0)]);
        let written = || match self.metric {
            Metric::Given => {
                self.hand.copied(pair_address(a, b), vec![self.measured(a, b)]).remove(0)
            }
            _ => self.hand.number(pair_address(a, b), self.measured(a, b)),
        };
        self.hand.watch.spend(1);
        T::of(known[Triangle::index(a, b)].get_or_init(written))
    }

    /// The formula for the distance between two different points.
    #[inline]
    pub fn measured<T: Scalar>(&self, a: usize, b: usize) -> T {
        match (&self.data.content, &self.vectors) {
            (Content::Distances(matrix) | Content::Similarities(matrix), _) => matrix.get(a, b),
            (Content::Strings(strings), _)
                if self.metric == Metric::Edit && !self.hand.uses(&EDIT_AS_HAMMING) =>
            {
                let (i, j) = (strings[a].len(), strings[b].len());
                // Counts are exact in floats, but only numbers take a student's entries.
                match self.hand.leaves_alone(0, stage::PAIR..stage::START) {
                    true => T::count(edit_table::<f64>(strings, a, b, &self.hand)[i][j] as usize),
                    false => T::of(&edit_table::<Number>(strings, a, b, &self.hand)[i][j]),
                }
            }
            (Content::Strings(strings), _)
                if matches!(self.metric, Metric::Edit | Metric::Hamming) =>
            {
                hamming(&strings[a], &strings[b], &self.hand)
            }
            _ if self.metric.has_similarity() => T::count(1) - self.similarity::<T>(a, b).result(),
            (_, Some(vectors)) => self.between(&vectors.row(a), &vectors.row(b)),
            (_, None) => T::count(0),
        }
    }

    /// For similarity matrices, cosine, Jaccard and Gower.
    pub fn similarity<T: Scalar>(&self, a: usize, b: usize) -> T {
        match &self.vectors {
            Some(vectors) if self.metric.has_similarity() => {
                let similarity =
                    self.metric.similarity(&vectors.row(a), &vectors.row(b), &self.hand);
                self.hand.number(pair_address(a, b).part(1), similarity)
            }
            _ if self.is_similarity() => self.distance(a, b),
            _ => T::count(1) - self.distance(a, b),
        }
    }

    /// The mean of some points, axis by axis. Empty without coordinates.
    pub fn mean<T: Scalar>(&self, members: &[usize]) -> Vec<T> {
        let Some(points) = self.vectors() else { return vec![] };
        (0..points.dimensions)
            .map(|axis| T::mean(members.iter().map(|member| points.at(*member, axis))))
            .collect()
    }

    /// The faulty rules that could touch this space.
    pub fn rules(&self) -> Vec<&'static Rule> {
        let mut rules = self.metric.rules();
        rules
            .extend(self.scaling.as_ref().filter(|scaling| scaling.zscore).map(|_| &ZSCORE_SAMPLE));
        if matches!(self.data.content, Content::Documents(_)) {
            rules.extend([&IDF_NO_LOG, &IDF_BASE_TEN, &IDF_BASE_TWO]);
        }
        rules
    }
}
