//! The engine against naive code that follows the definitions, on inputs full of ties; and against kodama.

use crate::support::*;
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

type Point = Vec<f64>;
type Distance = fn(&[f64], &[f64]) -> f64;

const LINKAGES: [&str; 7] =
    ["single", "complete", "average", "weighted", "centroid", "median", "ward"];

fn grid(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Point>> {
    (1..3_usize).prop_flat_map(move |dimensions| {
        vec(vec((0..5).prop_map(f64::from), dimensions), count.clone())
    })
}

fn squared(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}

fn manhattan(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum()
}

fn mean(points: &[&Point]) -> Point {
    (0..points[0].len())
        .map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64)
        .collect()
}

/// The positions of the least scores, the first first.
fn least(scores: impl Iterator<Item = f64>) -> Vec<usize> {
    let scores = scores.collect_vec();
    let best = scores.iter().copied().fold(f64::MAX, f64::min);
    scores.iter().positions(|score| score - best < 1e-9).collect()
}

/// The engine's default must be the oracle's first, and the two must find the same results in all.
fn agree(toml: &str, query: &str, oracle: &[Vec<f64>]) {
    let ours = all_values(&solver(toml), query).iter().map(floats).collect_vec();
    let covers = |a: &[Vec<f64>], b: &[Vec<f64>]| {
        a.iter().all(|one| b.iter().any(|other| close(one, other)))
    };
    assert!(
        close(&ours[0], &oracle[0]) && covers(&ours, oracle) && covers(oracle, &ours),
        "{toml}\nours {ours:?}\noracle {oracle:?}"
    );
}

fn lloyd(points: &[Point], centers: &[Point], rounds: usize, distance: Distance) -> Vec<Vec<f64>> {
    let options =
        points.iter().map(|point| least(centers.iter().map(|center| distance(point, center))));
    let after = |clusters: Vec<usize>| {
        let moved = |(cluster, old): (usize, &Point)| match points
            .iter()
            .zip(&clusters)
            .filter(|(_, own)| **own == cluster)
            .map(|(point, _)| point)
            .collect_vec()
        {
            members if members.is_empty() => old.clone(),
            members => mean(&members),
        };
        let new = centers.iter().enumerate().map(moved).collect_vec();
        if rounds == 1 || close(&new.concat(), &centers.concat()) {
            vec![new.concat()]
        } else {
            lloyd(points, &new, rounds - 1, distance)
        }
    };
    options.multi_cartesian_product().flat_map(after).collect()
}

/// A cluster's points, each with the weight that halves at every merge.
type Cluster = Vec<(Point, f64)>;

fn link(linkage: &str, a: &Cluster, b: &Cluster) -> f64 {
    let pairs =
        || a.iter().cartesian_product(b).map(|((a, u), (b, v))| (squared(a, b).sqrt(), u * v));
    let centroid = |cluster: &Cluster| mean(&cluster.iter().map(|(point, _)| point).collect_vec());
    let midpoint = |cluster: &Cluster| {
        (0..a[0].0.len())
            .map(|axis| cluster.iter().map(|(point, weight)| point[axis] * weight).sum())
            .collect_vec()
    };
    let sse = |cluster: &Cluster| {
        cluster.iter().map(|(point, _)| squared(point, &centroid(cluster))).sum::<f64>()
    };
    match linkage {
        "single" => pairs().map(|(distance, _)| distance).fold(f64::MAX, f64::min),
        "complete" => pairs().map(|(distance, _)| distance).fold(0.0, f64::max),
        "average" => {
            pairs().map(|(distance, _)| distance).sum::<f64>() / (a.len() * b.len()) as f64
        }
        "weighted" => pairs().map(|(distance, weight)| distance * weight).sum(),
        "centroid" => squared(&centroid(a), &centroid(b)).sqrt(),
        "median" => squared(&midpoint(a), &midpoint(b)).sqrt(),
        _ => sse(&[a.clone(), b.clone()].concat()) - sse(a) - sse(b),
    }
}

fn heights(linkage: &str, clusters: &[Cluster]) -> Vec<Vec<f64>> {
    let pairs: Vec<[usize; 2]> = (0..clusters.len()).array_combinations().collect();
    let merged = |[a, b]: [usize; 2]| {
        let (height, mut next) = (link(linkage, &clusters[a], &clusters[b]), clusters.to_vec());
        next[a] = [next[a].clone(), next.remove(b)]
            .concat()
            .into_iter()
            .map(|(point, weight)| (point, weight / 2.0))
            .collect();
        heights(linkage, &next).into_iter().map(move |rest| [vec![height], rest].concat())
    };
    let best = least(pairs.iter().map(|[a, b]| link(linkage, &clusters[*a], &clusters[*b])));
    if pairs.is_empty() {
        vec![vec![]]
    } else {
        best.into_iter().flat_map(|pair| merged(pairs[pair])).collect()
    }
}

fn pam(points: &[Point], medoids: &[usize], distance: Distance, walks: bool) -> Vec<Vec<f64>> {
    let cost = |medoids: &[usize]| {
        points
            .iter()
            .map(|point| {
                medoids
                    .iter()
                    .map(|medoid| distance(point, &points[*medoid]))
                    .fold(f64::MAX, f64::min)
            })
            .sum::<f64>()
    };
    let swaps = (0..medoids.len())
        .cartesian_product((0..points.len()).filter(|point| !medoids.contains(point)));
    let swaps = swaps
        .map(|(slot, point)| [&medoids[..slot], &[point], &medoids[slot + 1..]].concat())
        .collect_vec();
    let best = least(swaps.iter().map(|swap| cost(swap)))
        .into_iter()
        .filter(|swap| cost(&swaps[*swap]) < cost(medoids) - 1e-9);
    let ends = best
        .take(if walks { usize::MAX } else { 1 })
        .flat_map(|swap| pam(points, &swaps[swap], distance, walks))
        .collect_vec();
    if ends.is_empty() { vec![vec![cost(medoids)]] } else { ends }
}

/// The diameter of every cluster that is split, on the first choice at each tie.
fn diana(points: &[&Point]) -> Vec<f64> {
    if points.len() < 2 {
        return vec![];
    }
    let total = |point: &Point, others: &[&Point]| {
        others.iter().map(|other| manhattan(point, other)).sum::<f64>()
    };
    let (mut rest, mut splinter) = (points.to_vec(), vec![]);
    while rest.len() > 1 {
        let gain = |point: &Point| {
            total(point, &rest) / (rest.len() - 1) as f64
                - total(point, &splinter) / splinter.len().max(1) as f64
        };
        let best = least(rest.iter().map(|point| -gain(point)))[0];
        if !splinter.is_empty() && gain(rest[best]) < 1e-9 {
            break;
        }
        splinter.push(rest.remove(best));
    }
    splinter.sort_by_key(|point| points.iter().position(|own| std::ptr::eq(*own, *point)));
    let diameter =
        points.iter().cartesian_product(points).map(|(a, b)| manhattan(a, b)).fold(0.0, f64::max);
    [vec![diameter], diana(&rest), diana(&splinter)]
        .concat()
        .into_iter()
        .sorted_by(|a, b| b.total_cmp(a))
        .collect()
}

fn kodama_heights(points: &[Point], linkage: &str) -> Vec<f64> {
    let mut condensed =
        points.iter().array_combinations().map(|[a, b]| squared(a, b).sqrt()).collect_vec();
    kodama::linkage(&mut condensed, points.len(), linkage.parse().unwrap())
        .steps()
        .iter()
        .map(|step| step.dissimilarity)
        .collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn kmeans_on_every_tie_branch(points in grid(2..7), k in 1..4_usize, is_manhattan: bool) {
        let centers = points.iter().cycle().take(k).cloned().collect_vec();
        let (metric, distance): (_, Distance) = if is_manhattan { ("manhattan", manhattan) } else { ("euclidean", squared) };
        let toml = format!("method = 'kmeans'; metric = '{metric}'; points = {points:?}; centers = {centers:?}");
        agree(&toml, "centers(after=2)", &lloyd(&points, &centers, 2, distance));
    }

    #[test]
    fn linkages_on_every_tie_branch(points in grid(1..7)) {
        for linkage in LINKAGES {
            let clusters = points.iter().map(|point| vec![(point.clone(), 1.0)]).collect_vec();
            agree(&format!("method = 'agglomerative'; linkage = '{linkage}'; points = {points:?}"), "heights()", &heights(linkage, &clusters));
        }
    }

    #[test]
    fn pam_on_every_tie_branch(points in grid(3..8)) {
        let toml = format!("method = 'kmedoids'; metric = 'manhattan'; points = {points:?}; medoids = ['P1', 'P2']");
        agree(&toml, "cost()", &pam(&points, &[0, 1], manhattan, true));
    }

    #[test]
    fn diana_under_ties(points in grid(2..9)) {
        let ours = floats(&value(&solver(&format!("method = 'diana'; metric = 'manhattan'; points = {points:?}")), "heights()"));
        assert!(close(&ours, &diana(&points.iter().collect_vec())));
    }

    #[test]
    fn best_sse_is_the_least_of_all(points in grid(3..8)) {
        let sse = |mask: usize| [0, 1].map(|side| {
            let members = points.iter().enumerate().filter(|(index, _)| mask >> index & 1 == side).map(|(_, point)| point).collect_vec();
            members.iter().map(|point| squared(point, &mean(&members))).sum::<f64>()
        }).iter().sum::<f64>();
        let best = (0..1 << points.len()).map(sse).fold(f64::MAX, f64::min);
        let ours = floats(&value(&solver(&format!("points = {points:?}")), "best_sse(2)"));
        assert!(close(&ours, &[best]));
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    /// The larger size takes the fast kernels.
    #[test]
    fn linkages_agree_with_kodama(seed: u64, dimensions in 1..7_usize, large in 201..1500_usize) {
        for (count, linkage) in [9, large].into_iter().cartesian_product(LINKAGES) {
            let points = blobs(count, dimensions, seed);
            let ours = solver(&format!("method = 'agglomerative'; linkage = '{linkage}'; ward = 'scipy'; points = {points:?}"));
            assert!(close(&floats(&value(&ours, "heights()")), &kodama_heights(&points, linkage)), "{linkage} on {count}");
        }
    }

    #[test]
    fn the_other_kernels_agree_with_the_definitions(seed: u64, dimensions in 1..7_usize, k in 2..6_usize) {
        let points = blobs(230, dimensions, seed);
        let start = (1..=k).map(|point| format!("P{point}")).collect_vec();
        let ours = |settings: &str, query: &str| floats(&value(&solver(&format!("points = {points:?}; {settings}")), query));
        assert!(close(&ours(&format!("method = 'kmeans'; centers = {start:?}"), "centers()"), &lloyd(&points, &points[..k], 300, squared)[0]));
        let medoids = format!("method = 'kmedoids'; metric = 'squared_euclidean'; medoids = {start:?}");
        assert!(close(&ours(&medoids, "cost()"), &pam(&points, &(0..k).collect_vec(), squared, false)[0]));
        assert!(close(&ours("method = 'diana'; metric = 'manhattan'", "heights()"), &diana(&points.iter().collect_vec())));
        let gap = |point: usize, cluster: usize| {
            let others = (cluster..points.len()).step_by(k).filter(|other| *other != point);
            others.clone().map(|other| squared(&points[point], &points[other]).sqrt()).sum::<f64>() / others.count() as f64
        };
        let score = |point: usize| {
            let (a, b) = (gap(point, point % k), (0..k).filter(|other| *other != point % k).map(|other| gap(point, other)).fold(f64::MAX, f64::min));
            (b - a) / a.max(b)
        };
        let clusters = (0..k).map(|cluster| (cluster..points.len()).step_by(k).map(|point| format!("P{}", point + 1)).collect_vec()).collect_vec();
        let silhouette = ours(&format!("clusters = {clusters:?}"), "silhouette()");
        assert!(close(&silhouette, &[(0..points.len()).map(score).sum::<f64>() / points.len() as f64]));
    }
}
