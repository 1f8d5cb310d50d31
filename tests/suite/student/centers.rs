//! A student's pages for the methods that move centers.

use super::pen::{Pen, Point, mean, name, set, sets, square};
use super::sheet::Sheet;
use itertools::Itertools;

fn groups(clusters: &[usize], k: usize) -> Vec<Vec<usize>> {
    (0..k).map(|cluster| clusters.iter().positions(|own| *own == cluster).collect()).collect()
}

pub fn kmeans(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    let k = 2 + sheet.variant / 2 % 2;
    let mut centers = sheet.points[..k].to_vec();
    for round in 1..=3 {
        let mut clusters = vec![];
        for (point, place) in sheet.points.iter().enumerate() {
            let distance = |(center, at): (usize, &Point)| {
                let distance = sheet.distance(pen, place, at);
                pen.number(
                    format!("distance_to({}, {}, after={})", name(point), center + 1, round - 1),
                    distance,
                )
            };
            let distances = centers.iter().enumerate().map(distance).collect_vec();
            let query = format!("cluster_of({}, after={round})", name(point));
            clusters.push(pen.choose(query, &distances, |cluster| (cluster + 1).to_string()));
        }
        let groups = groups(&clusters, k);
        for (cluster, members) in
            groups.iter().enumerate().filter(|(_, members)| !members.is_empty())
        {
            centers[cluster] = pen.place(
                format!("center({}, after={round})", cluster + 1),
                mean(&sheet.points, members),
            );
        }
        let sse = groups
            .iter()
            .zip(&centers)
            .map(|(members, center)| sheet.sse(pen, members, center))
            .sum();
        pen.number(format!("sse(after={round})"), sse);
    }
    Some(sheet.toml("kmeans", &format!("centers = {:?}", (0..k).map(name).collect_vec())))
}

pub fn kmedoids(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    let matrix = sheet.matrix(pen);
    let cost = |medoids: &[usize]| -> f64 {
        matrix.iter().map(|row| row[medoids[0]].min(row[medoids[1]])).sum()
    };
    let is_one_swap = sheet.variant.is_multiple_of(3);
    let mut medoids = vec![0, 1];
    let mut current = pen.number("cost(after=0)".into(), cost(&medoids));
    for round in 1..=if is_one_swap { 1 } else { 2 } {
        let swaps =
            (0..2).cartesian_product(0..sheet.len()).filter(|(_, point)| !medoids.contains(point));
        let swaps = swaps.filter(|swap| !is_one_swap || *swap == (1, 3)).collect_vec();
        let swapped = |(slot, point): (usize, usize)| {
            if slot == 0 { vec![point, medoids[1]] } else { vec![medoids[0], point] }
        };
        let written = |swap: &(usize, usize)| {
            let query = format!(
                "swap_cost({}, {}, after={})",
                name(medoids[swap.0]),
                name(swap.1),
                round - 1
            );
            pen.number(query, cost(&swapped(*swap)))
        };
        let costs = swaps.iter().map(written).collect_vec();
        let best = pen.least(&costs);
        let has_gained = costs[best] < current - 1e-9;
        if has_gained {
            (medoids, current) = (swapped(swaps[best]), costs[best]);
        }
        pen.state(format!("medoids(after={round})"), set(&medoids));
        if !has_gained {
            break;
        }
    }
    if is_one_swap {
        pen.state("medoids()".into(), set(&medoids));
    }
    Some(sheet.toml(
        "kmedoids",
        &format!(
            "medoids = ['P1', 'P2']; {}",
            if is_one_swap { "swap = ['P2', 'P4']" } else { "" }
        ),
    ))
}

pub fn bisecting(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    sheet.is_manhattan = false;
    let mut groups = vec![(0..sheet.len()).collect_vec()];
    for round in 1..=2 {
        let scores = groups.iter().map(|members| -sheet.true_sse(members)).collect_vec();
        let halves = sheet.halves(&groups.remove(pen.least(&scores)))?;
        pen.state(format!("split({round})"), sets(&halves));
        groups.extend(halves);
        let sse = sheet.total_sse(pen, &groups);
        pen.number(format!("sse(after={round})"), sse);
    }
    Some(sheet.toml("bisecting", "k = 3"))
}

pub fn xmeans(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    sheet.is_manhattan = false;
    let clusters = sheet.halves(&(0..sheet.len()).collect_vec())?;
    pen.state("clusters(after=0)".into(), sets(&clusters));
    for members in clusters.iter().filter(|members| members.len() > 2) {
        for groups in [vec![members.clone()], sheet.halves(members)?] {
            let (r, m, k) =
                (members.len() as f64, sheet.points[0].len() as f64, groups.len() as f64);
            let sse = sheet.total_sse(pen, &groups);
            let variance = pen.term(sse / (m * (r - k)));
            let sizes: f64 = groups
                .iter()
                .map(|own| own.len() as f64)
                .map(|size| pen.term(size * (size / r).ln()))
                .sum();
            let density = pen.term(r * m / 2.0 * (std::f64::consts::TAU * variance).ln());
            let charge = pen.term(k * (m + 1.0) / 2.0 * r.ln());
            pen.number(
                format!("bic_of({})", sets(&groups)),
                sizes - density - m * (r - k) / 2.0 - charge,
            );
        }
    }
    Some(sheet.toml("xmeans", ""))
}

/// The partition into k with the least SSE, by trying them all. `None` at a tie.
fn best_groups(sheet: &Sheet, k: usize) -> Option<Vec<Vec<usize>>> {
    let all = (0..sheet.len())
        .map(|_| 0..k)
        .multi_cartesian_product()
        .map(|clusters| groups(&clusters, k));
    let proper =
        all.filter(|groups| groups.iter().all(|members| !members.is_empty()) && groups.is_sorted());
    let sse = |groups: &Vec<Vec<usize>>| {
        (groups.iter().map(|members| sheet.true_sse(members)).sum::<f64>() * 1e6) as i64
    };
    proper.min_set_by_key(sse).into_iter().exactly_one().ok()
}

pub fn elbow(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    for k in 1..=3 {
        let sse = sheet.total_sse(pen, &best_groups(sheet, k)?);
        pen.number(format!("best_sse({k})"), sse);
    }
    Some(sheet.toml("elbow", "k = 3"))
}

/// Writes every point's a, b and s, then their mean. `cut` is the last argument of each query, if any.
fn silhouettes(matrix: &[Vec<f64>], groups: &[Vec<usize>], cut: &str, pen: &mut Pen) {
    let mut scores = vec![];
    for (point, row) in matrix.iter().enumerate() {
        let (own, others): (Vec<_>, Vec<_>) =
            groups.iter().partition(|members| members.contains(&point));
        let total = |members: &[usize]| members.iter().map(|member| row[*member]).sum::<f64>();
        let query = |part: &str| {
            format!(
                "silhouette{part}({})",
                [&name(point), cut].iter().filter(|own| !own.is_empty()).join(", ")
            )
        };
        if own[0].len() == 1 {
            scores.push(0.0);
            continue;
        }
        let a = pen.number(query("_a"), total(own[0]) / (own[0].len() - 1) as f64);
        let b = others
            .iter()
            .map(|members| total(members) / members.len() as f64)
            .fold(f64::INFINITY, f64::min);
        let b = pen.number(query("_b"), b);
        scores.push(pen.number(query(""), (b - a) / a.max(b)));
    }
    pen.number(format!("silhouette({cut})"), scores.iter().sum::<f64>() / scores.len() as f64);
}

pub fn silhouette(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    let matrix = sheet.matrix(pen);
    for k in 2..=3 {
        silhouettes(&matrix, &best_groups(sheet, k)?, &format!("after={k}"), pen);
    }
    Some(sheet.toml("silhouette", "k = 3"))
}

/// With no method: given clusters, cosines, or z-scores.
pub fn measures(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    match sheet.variant / 2 % 4 {
        0 => return cosines(sheet, pen),
        1 => return z_scores(sheet, pen),
        _ => {}
    }
    let groups = vec![vec![0, 1], (2..sheet.len()).collect()];
    let matrix = sheet.matrix(pen);
    let means = groups.iter().map(|members| sheet.written_mean(pen, members)).collect_vec();
    let sse =
        groups.iter().zip(&means).map(|(members, center)| sheet.sse(pen, members, center)).sum();
    pen.number("sse()".into(), sse);
    silhouettes(&matrix, &groups, "", pen);
    let named = groups
        .iter()
        .map(|members| members.iter().map(|member| name(*member)).collect_vec())
        .collect_vec();
    Some(sheet.toml("none", &format!("clusters = {named:?}")))
}

fn cosines(sheet: &Sheet, pen: &mut Pen) -> Option<String> {
    let length = |point: &Point| point.iter().map(|value| value * value).sum::<f64>().sqrt();
    for [a, b] in (0..4).array_combinations() {
        let (x, y) = (&sheet.points[a], &sheet.points[b]);
        let product: f64 = x.iter().zip(y).map(|(x, y)| x * y).sum();
        let cosine = product / (pen.term(length(x)) * pen.term(length(y)));
        let similarity = pen.number(format!("similarity({}, {})", name(a), name(b)), cosine);
        pen.number(format!("distance({}, {})", name(a), name(b)), 1.0 - similarity);
    }
    Some(format!("points = {:?}; metric = 'cosine'", sheet.points))
}

fn z_scores(sheet: &Sheet, pen: &mut Pen) -> Option<String> {
    let center = mean(&sheet.points, &(0..sheet.len()).collect_vec())
        .into_iter()
        .map(|own| pen.term(own))
        .collect_vec();
    let deviation = |axis: usize| {
        let squares: f64 =
            sheet.points.iter().map(|point| (point[axis] - center[axis]).powi(2)).sum();
        pen.term((squares / sheet.len() as f64).sqrt())
    };
    let deviations = (0..center.len()).map(deviation).collect_vec();
    let scaled = |(point, place): (usize, &Point)| {
        let scores = itertools::izip!(place, &center, &deviations)
            .map(|(value, center, spread)| (value - center) / spread);
        pen.place(format!("vector({})", name(point)), scores.collect())
    };
    let scaled = sheet.points.iter().enumerate().map(scaled).collect_vec();
    for other in 1..sheet.len() {
        let distance = sheet.distance(pen, &scaled[0], &scaled[other]);
        pen.number(format!("distance(P1, {})", name(other)), distance);
    }
    Some(sheet.toml("none", "scale = 'zscore'"))
}

pub fn knn(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    let query = sheet.points.pop()?;
    let written = |(point, place): (usize, &Point)| {
        let distance = sheet.distance(pen, place, &query);
        pen.number(format!("query_distance({})", name(point)), distance)
    };
    let mut distances = sheet.points.iter().enumerate().map(written).collect_vec();
    let mut neighbors = vec![];
    for _ in 0..3 {
        neighbors.push(pen.least(&distances));
        distances[neighbors[neighbors.len() - 1]] = f64::INFINITY;
    }
    let class = |point: usize| ["a", "b"][point % 2];
    pen.state(
        "neighbors()".into(),
        format!("[{}]", neighbors.iter().map(|point| name(*point)).join(", ")),
    );
    pen.state(
        "predict()".into(),
        neighbors.iter().map(|point| class(*point)).sorted().nth(1)?.into(),
    );
    Some(sheet.toml(
        "knn",
        &format!(
            "k = 3; query = {query:?}; classes = {:?}",
            (0..sheet.len()).map(class).collect_vec()
        ),
    ))
}

pub fn voronoi(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    sheet.is_manhattan = false;
    for [a, b] in (0..3).array_combinations() {
        let (p, q) = (&sheet.points[a], &sheet.points[b]);
        let origin = vec![0.0; p.len()];
        let mut equation = p.iter().zip(q).map(|(p, q)| 2.0 * (q - p)).collect_vec();
        equation.push(square(q, &origin) - square(p, &origin));
        let lead = *equation.iter().find(|coefficient| **coefficient != 0.0)?;
        pen.place(
            format!("bisector({}, {})", name(a), name(b)),
            equation.iter().map(|own| own / lead).collect(),
        );
    }
    Some(sheet.toml("voronoi", "centers = ['P1', 'P2', 'P3']"))
}
