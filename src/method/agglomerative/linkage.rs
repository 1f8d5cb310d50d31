//! The seven linkages: each as an update of the matrix, and by its definition.

use super::mistakes::*;
use super::ways::{BY_SSE, FROM_THE_POINTS};
use crate::fault::{Fault, Result};
use crate::method::measures::distances::written_mean;
use crate::method::measures::spread::cluster_sse;
use crate::metric::{Metric, Space, pair_address};
use crate::number::{Number, Scalar};
use crate::trace::{Address, END, Hand, LAST, Prefer, stage};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Single,
    Complete,
    Average,
    Weighted,
    Centroid,
    Median,
    Ward,
}

const KINDS: [(&str, Kind); 7] = [
    ("single", Kind::Single),
    ("complete", Kind::Complete),
    ("average", Kind::Average),
    ("weighted", Kind::Weighted),
    ("centroid", Kind::Centroid),
    ("median", Kind::Median),
    ("ward", Kind::Ward),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WardScale {
    Increase,
    Doubled,
    /// √(2 × increase), as in SciPy.
    Root,
}

#[derive(Clone, Copy, Debug)]
pub struct Linkage {
    pub kind: Kind,
    pub ward: WardScale,
    /// Whether the matrix holds similarities, so that larger is nearer.
    pub similar: bool,
}

/// A point of a cluster. Under weighted and median linkage, each merge above it halves its weight.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub point: usize,
    pub depth: usize,
}

/// Clusters `a` and `b` merge, and `c` is any other.
#[derive(Clone)]
pub struct Merging<T> {
    pub ac: T,
    pub bc: T,
    pub ab: T,
    pub sizes: [T; 3],
}

impl Linkage {
    pub fn new(space: &Space, name: &str, ward: &str) -> Result<Self> {
        if !space.is_similarity() {
            space.check_distances("agglomerative clustering")?;
        }
        space.check_pairwise("agglomerative clustering")?;
        let (hand, asked) = (
            &space.hand,
            KINDS.iter().find(|(own, _)| *own == name).map_or(Kind::Single, |(_, kind)| *kind),
        );
        let kind = match asked {
            Kind::Complete if hand.uses(&COMPLETE_USES_MIN) => Kind::Single,
            Kind::Single if hand.uses(&SINGLE_USES_MAX) => Kind::Complete,
            Kind::Average if hand.uses(&AVERAGE_UNWEIGHTED) => Kind::Weighted,
            Kind::Average if hand.uses(&AVERAGE_AS_CENTROID) => Kind::Centroid,
            Kind::Centroid if hand.uses(&CENTROID_AS_MEDIAN) => Kind::Median,
            kind => kind,
        };
        let ward = match (ward == "scipy") != hand.uses(&WARD_ROOT) {
            _ if hand.uses(&WARD_DOUBLED) => WardScale::Doubled,
            true => WardScale::Root,
            false => WardScale::Increase,
        };
        let linkage = Self { kind, ward, similar: space.is_similarity() };
        if linkage.is_geometric()
            && (linkage.similar || !matches!(space.metric, Metric::Euclidean | Metric::Given))
        {
            let fault = Fault::new(format!(
                "{name} linkage is about means, so it needs Euclidean distances"
            ));
            return Err(fault
                .help("use single, complete, average or weighted linkage")
                .on("linkage"));
        }
        Ok(linkage)
    }

    pub fn name(&self) -> &'static str {
        if self.kind == Kind::Ward { "Ward" } else { KINDS[self.kind as usize].0 }
    }

    pub fn is_geometric(&self) -> bool {
        matches!(self.kind, Kind::Centroid | Kind::Median | Kind::Ward)
    }

    /// Whether the update works on the squares of what the matrix shows.
    pub fn shows_roots(&self) -> bool {
        matches!(
            (self.kind, self.ward),
            (Kind::Centroid | Kind::Median, _) | (Kind::Ward, WardScale::Root)
        )
    }

    pub fn prefers(&self, hand: &Hand) -> Prefer {
        if self.similar != (self.kind == Kind::Complete && hand.uses(&MERGE_LARGEST)) {
            Prefer::Most
        } else {
            Prefer::Least
        }
    }

    /// What the update does, in a sentence.
    pub fn recipe(&self) -> &'static str {
        match (self.kind, self.similar) {
            (Kind::Single, false) => "Single linkage keeps the smaller of the two old distances.",
            (Kind::Single, true) => "Single linkage keeps the larger of the two old similarities.",
            (Kind::Complete, false) => {
                "Complete linkage keeps the larger of the two old distances."
            }
            (Kind::Complete, true) => {
                "Complete linkage keeps the smaller of the two old similarities."
            }
            (Kind::Average, _) => {
                "Average linkage is the mean over all cross pairs: weight each old entry by its cluster's size."
            }
            (Kind::Weighted, _) => {
                "Weighted linkage takes the plain mean of the two old entries, whatever the sizes."
            }
            (Kind::Centroid, _) => "Centroid linkage is the distance between the clusters' means.",
            (Kind::Median, _) => {
                "Median linkage puts the new center midway between the two old ones, and measures from there."
            }
            (Kind::Ward, _) => {
                "Ward's linkage is how much the SSE would rise if the two clusters merged."
            }
        }
    }

    /// Only Ward's starting cells differ from the distances.
    pub fn start_address(&self, a: usize, b: usize) -> Address {
        let pair = pair_address(a, b);
        if self.kind == Kind::Ward { Address::new(0, stage::START, pair.place.step) } else { pair }
    }

    /// The first matrix's entry for two points.
    pub fn start<T: Scalar>(&self, space: &Space, a: usize, b: usize) -> T {
        let hand = &space.hand;
        let [x, y] = [a, b].map(|point| [Member { point, depth: 0 }]);
        match self.kind {
            Kind::Ward if hand.takes(&FROM_THE_POINTS) || hand.takes(&BY_SSE) => {
                self.defined(space, &x, &y)
            }
            Kind::Ward => self.of_squared_gap(space.distance::<T>(a, b).square(), [1, 1], hand),
            Kind::Average if hand.uses(&AVERAGE_SUM_SIZES) => {
                space.distance::<T>(a, b) / T::count(2)
            }
            _ => space.distance(a, b),
        }
    }

    pub fn written_start(&self, space: &Space, a: usize, b: usize) -> Number {
        let entry = self.start(space, a, b);
        if self.kind == Kind::Ward {
            space.hand.number(self.start_address(a, b), entry)
        } else {
            entry
        }
    }

    /// The entry for two clusters of these sizes whose centers are this far apart, squared.
    fn of_squared_gap<T: Scalar>(&self, square: T, [a, b]: [usize; 2], hand: &Hand) -> T {
        match self.kind {
            Kind::Ward if a * b == 1 => self.on_its_scale(square / T::count(2)),
            Kind::Ward => {
                self.on_its_scale(hand.part(ward_factor(T::count(a), T::count(b))) * square)
            }
            _ => square.sqrt(),
        }
    }

    /// Ward's entry for this rise in SSE.
    pub fn on_its_scale<T: Scalar>(&self, increase: T) -> T {
        match self.ward {
            WardScale::Increase => increase,
            WardScale::Doubled => T::count(2) * increase,
            WardScale::Root => (T::count(2) * increase).sqrt(),
        }
    }

    /// The Lance–Williams update, on squares where `shows_roots`.
    #[inline(always)]
    pub fn combine<T: Scalar>(&self, Merging { ac, bc, ab, sizes: [a, b, c] }: Merging<T>) -> T {
        let size = (a.clone() + b.clone()).result();
        match self.kind {
            Kind::Single | Kind::Complete if (self.kind == Kind::Single) != self.similar => {
                T::least([ac, bc])
            }
            Kind::Single | Kind::Complete => T::most([ac, bc]),
            Kind::Average => (a * ac + b * bc).subtotal() / size,
            Kind::Weighted => (ac + bc).subtotal() / T::count(2),
            Kind::Centroid => {
                ((a.clone() * ac + b.clone() * bc) / size.clone()).subtotal()
                    - ((a * b).result() * ab / size.square()).subtotal()
            }
            Kind::Median => ((ac + bc) / T::count(2)).subtotal() - (ab / T::count(4)).subtotal(),
            Kind::Ward => {
                ((a + c.clone()).result() * ac + (b + c.clone()).result() * bc - c.clone() * ab)
                    .subtotal()
                    / (size + c).result()
            }
        }
    }

    /// The new entry as the matrix shows it; `None` if the data cannot be Euclidean.
    /// `inner` is the height at which each of the three clusters formed.
    pub fn update<T: Scalar>(&self, merging: Merging<T>, inner: [T; 3], hand: &Hand) -> Option<T> {
        let Merging { ac, bc, ab, sizes } = merging.clone();
        let [a, b, c] = sizes.clone();
        let entry = match self.kind {
            _ if hand.uses(&STALE_ROW) => ac,
            Kind::Average if hand.uses(&AVERAGE_SUM_SIZES) => {
                (ac * (a.clone() + c.clone()).result() + bc * (b.clone() + c.clone()).result())
                    / (a + b + c)
            }
            Kind::Centroid if hand.uses(&CENTROID_UNSQUARED) => self.combine(merging),
            Kind::Ward if hand.uses(&WARD_TOTAL) => {
                let [in_a, in_b, in_c] = inner;
                let rise = |total: T, x: &T, y: &T| (total - x.clone() - y.clone()).result();
                let rises = Merging {
                    ac: rise(ac, &in_a, &in_c),
                    bc: rise(bc, &in_b, &in_c),
                    ab: rise(ab.clone(), &in_a, &in_b),
                    sizes,
                };
                self.combine(rises).result() + ab + in_c
            }
            _ if self.shows_roots() => {
                let square = self.combine(Merging {
                    ac: ac.square(),
                    bc: bc.square(),
                    ab: ab.square(),
                    sizes,
                });
                return (square >= T::count(0)).then(|| square.subtotal().sqrt());
            }
            _ => self.combine(merging),
        };
        (self.similar || entry >= T::count(0)).then_some(entry)
    }

    pub fn not_euclidean(&self, space: &Space) -> Fault {
        let fault = Fault::new(format!(
            "{} linkage gives a negative distance here, so these distances are not Euclidean",
            self.name()
        ));
        fault.help("use single, complete, average or weighted linkage").on(space.data.key())
    }

    /// The entry for two clusters straight from their points.
    pub fn defined<T: Scalar>(&self, space: &Space, x: &[Member], y: &[Member]) -> T {
        let (hand, sizes) = (&space.hand, [x.len(), y.len()]);
        let cross =
            || itertools::iproduct!(x, y).map(|(a, b)| space.distance::<T>(a.point, b.point));
        let expected = |x: &[Member], y: &[Member], of: fn(T) -> T| {
            let pairs = itertools::iproduct!(self.weighted::<T>(x), self.weighted::<T>(y));
            T::total(pairs.map(|((a, u), (b, v))| (u * v).result() * of(space.distance(a, b))))
        };
        match (self.kind, space.vectors()) {
            (Kind::Single | Kind::Complete, _) if (self.kind == Kind::Single) != self.similar => {
                T::least(cross())
            }
            (Kind::Single | Kind::Complete, _) => T::most(cross()),
            (Kind::Average, _) => T::mean(cross()),
            (Kind::Weighted, _) => expected(x, y, |distance| distance),
            (Kind::Ward, Some(_)) if hand.takes(&BY_SSE) => {
                let sse = |members: &[Member]| {
                    let points = points_of(members);
                    hand.term(cluster_sse::<T>(space, &points, &written_mean(space, &points)))
                        .subtotal()
                };
                self.on_its_scale(sse(&[x, y].concat()) - sse(x) - sse(y))
            }
            (_, Some(_)) => {
                let square = space.square(&self.center::<T>(space, x), &self.center(space, y));
                self.of_squared_gap(square.subtotal(), sizes, hand)
            }
            (_, None) => {
                let within = expected(x, x, T::square) + expected(y, y, T::square);
                self.of_squared_gap(
                    (expected(x, y, T::square) - within / T::count(2)).result(),
                    sizes,
                    hand,
                )
            }
        }
    }

    /// Each point with its share of its cluster.
    fn weighted<T: Scalar>(&self, members: &[Member]) -> Vec<(usize, T)> {
        let divisor = |member: &Member| match self.kind {
            Kind::Weighted | Kind::Median => T::count(2).pow(T::count(member.depth)),
            _ => T::count(members.len()),
        };
        members
            .iter()
            .map(|member| (member.point, (T::count(1) / divisor(member)).result()))
            .collect()
    }

    fn center<T: Scalar>(&self, space: &Space, members: &[Member]) -> Vec<T> {
        let Some(points) = space.vectors() else { return vec![] };
        let center = match members {
            [only] => points.row(only.point).into_owned(),
            _ if self.kind != Kind::Median => written_mean(space, &points_of(members)),
            _ => {
                let weighted = self.weighted::<T>(members);
                let along = |axis: usize| {
                    T::total(
                        weighted
                            .iter()
                            .map(|(point, weight)| weight.clone() * points.at(*point, axis)),
                    )
                };
                // No query asks for a midpoint, but a student writes it down and may round it.
                space.hand.coordinates(
                    Address::new(END, stage::MEASURE, LAST),
                    (0..points.dimensions).map(along).collect(),
                )
            }
        };
        center.into_iter().map(T::result).collect()
    }
}

fn points_of(members: &[Member]) -> Vec<usize> {
    members.iter().map(|member| member.point).collect()
}

/// The rise in SSE on merging, for each unit of squared distance between the two means.
#[inline(always)]
pub fn ward_factor<T: Scalar>(a: T, b: T) -> T {
    a.clone() * b.clone() / (a + b)
}
