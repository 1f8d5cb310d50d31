//! A student's pages for the methods that build a tree.

use super::pen::{Pen, Point, name, set, sets, square};
use super::sheet::Sheet;
use itertools::Itertools;

const LINKAGES: [&str; 7] =
    ["single", "complete", "average", "weighted", "centroid", "median", "ward"];

#[derive(Clone)]
struct Cluster {
    members: Vec<usize>,
    center: Point,
}

impl Cluster {
    fn size(&self) -> f64 {
        self.members.len() as f64
    }
}

/// By the update formula, from the entries `ac`, `bc` and `ab` and the three sizes.
fn updated(linkage: &str, [ac, bc, ab]: [f64; 3], [a, b, c]: [f64; 3]) -> f64 {
    match linkage {
        "single" => ac.min(bc),
        "complete" => ac.max(bc),
        "average" => (a * ac + b * bc) / (a + b),
        "weighted" => (ac + bc) / 2.0,
        "centroid" => {
            ((a * ac * ac + b * bc * bc) / (a + b) - a * b * ab * ab / (a + b).powi(2)).sqrt()
        }
        "median" => ((ac * ac + bc * bc) / 2.0 - ab * ab / 4.0).sqrt(),
        _ => ((a + c) * ac + (b + c) * bc - c * ab) / (a + b + c),
    }
}

/// From the points or the means. Ward's has a second such route, through the SSEs.
fn afresh(
    sheet: &Sheet,
    pen: &mut Pen,
    linkage: &str,
    matrix: &[Vec<f64>],
    [x, y]: [&Cluster; 2],
) -> f64 {
    match linkage {
        "average" => {
            x.members.iter().cartesian_product(&y.members).map(|(a, b)| matrix[*a][*b]).sum::<f64>()
                / (x.size() * y.size())
        }
        "ward" if (sheet.variant / 28).is_multiple_of(3) && sheet.variant.is_multiple_of(2) => {
            let union = sheet.total_sse(pen, &[[&x.members[..], &y.members].concat()]);
            union - sheet.sse(pen, &x.members, &x.center) - sheet.sse(pen, &y.members, &y.center)
        }
        "ward" if sheet.variant.is_multiple_of(2) => {
            x.size() * y.size() / (x.size() + y.size()) * pen.term(square(&x.center, &y.center))
        }
        "ward" => {
            x.size() * y.size() / (x.size() + y.size())
                * pen.term(square(&x.center, &y.center).sqrt()).powi(2)
        }
        _ => sheet.distance(pen, &x.center, &y.center),
    }
}

pub fn agglomerative(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    let linkage = LINKAGES[sheet.variant / 2 % 7];
    let has_means = ["centroid", "median", "ward"].contains(&linkage);
    let works_afresh =
        (sheet.variant / 14).is_multiple_of(2) && (has_means || linkage == "average");
    sheet.is_manhattan &= !has_means;
    let lone =
        |(point, place): (usize, &Point)| Cluster { members: vec![point], center: place.clone() };
    let mut clusters = sheet.points.iter().enumerate().map(lone).collect_vec();
    let distances = if linkage == "ward" && works_afresh {
        vec![vec![0.0; sheet.len()]; sheet.len()]
    } else {
        sheet.matrix(pen)
    };
    let mut matrix = distances.clone();
    for [a, b] in (0..sheet.len()).array_combinations().filter(|_| linkage == "ward") {
        let entry = match works_afresh {
            true => afresh(sheet, pen, linkage, &distances, [&clusters[a], &clusters[b]]),
            false => distances[a][b].powi(2) / 2.0,
        };
        matrix[a][b] = pen.number(format!("linkage({}, {})", name(a), name(b)), entry);
        matrix[b][a] = matrix[a][b];
    }
    let mut living = (0..sheet.len()).collect_vec();
    for round in 1..sheet.len() {
        let pairs = living.iter().copied().array_combinations::<2>().collect_vec();
        let entries = pairs.iter().map(|[a, b]| matrix[*a][*b]).collect_vec();
        let halves =
            |pair: usize| sets(&pairs[pair].map(|cluster| clusters[cluster].members.clone()));
        let [a, b] = pairs[pen.choose(format!("merge({round})"), &entries, halves)];
        pen.number(format!("height({round})"), matrix[a][b]);
        living.retain(|cluster| *cluster != b);
        let members = [&clusters[a].members[..], &clusters[b].members].concat();
        let midpoint = clusters[a]
            .center
            .iter()
            .zip(&clusters[b].center)
            .map(|(a, b)| (a + b) / 2.0)
            .collect_vec();
        let center = match linkage {
            "centroid" | "ward" if works_afresh => sheet.written_mean(pen, &members),
            _ => midpoint.into_iter().map(|value| pen.noted(value)).collect(),
        };
        let new = Cluster { members, center };
        for c in living.iter().copied().filter(|c| *c != a) {
            let entry = match works_afresh {
                true => afresh(sheet, pen, linkage, &distances, [&new, &clusters[c]]),
                false => updated(
                    linkage,
                    [matrix[a][c], matrix[b][c], matrix[a][b]],
                    [a, b, c].map(|own| clusters[own].size()),
                ),
            };
            // A student who reaches a negative distance knows that something is wrong, and starts again.
            let entry = Some(entry).filter(|entry| *entry >= 0.0)?;
            matrix[a][c] = pen.number(
                format!("linkage({}, {})", set(&new.members), set(&clusters[c].members)),
                entry,
            );
            matrix[c][a] = matrix[a][c];
        }
        clusters[a] = new;
    }
    Some(sheet.toml("agglomerative", &format!("linkage = '{linkage}'")))
}

pub fn diana(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    let matrix = sheet.matrix(pen);
    let diameter = |members: &[usize]| {
        members.iter().array_combinations().map(|[a, b]| matrix[*a][*b]).fold(0.0, f64::max)
    };
    let mean = |point: usize, group: &[usize]| {
        let others = group.iter().filter(|other| **other != point);
        others.clone().map(|other| matrix[point][*other]).sum::<f64>() / others.count() as f64
    };
    let mut clusters = vec![(0..sheet.len()).collect_vec()];
    for round in 1..=2 {
        let widths = clusters.iter().map(|members| -diameter(members)).collect_vec();
        let mut rest = clusters.remove(pen.least(&widths));
        let height = diameter(&rest);
        let first = |point: &usize| match round {
            1 => -pen.number(
                format!("mean_distance({}, {})", name(*point), set(&rest)),
                mean(*point, &rest),
            ),
            _ => -pen.noted(mean(*point, &rest)),
        };
        let means = rest.iter().map(first).collect_vec();
        let mut splinter = vec![rest.remove(pen.least(&means))];
        while rest.len() > 1 {
            let losses = rest
                .iter()
                .map(|point| pen.noted(mean(*point, &splinter)) - pen.noted(mean(*point, &rest)))
                .collect_vec();
            let best = pen.least(&losses);
            if losses[best] > -1e-9 {
                break;
            }
            splinter.push(rest.remove(best));
        }
        pen.state(format!("split({round})"), sets(&[splinter.clone(), rest.clone()]));
        pen.number(format!("height({round})"), height);
        clusters.extend([splinter, rest]);
    }
    Some(sheet.toml("diana", ""))
}

/// A chain, in which each point joins all those before it.
pub fn dendrogram(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    let heights =
        (1..sheet.len()).map(|merge| (merge * 1000 + sheet.variant) as f64 / 500.0).collect_vec();
    for (point, height) in (1..).zip(&heights) {
        pen.number(format!("cophenetic(P1, {})", name(point)), *height);
    }
    pen.state("clusters(k=2)".into(), sets(&[(0..heights.len()).collect(), vec![heights.len()]]));
    let merges = (1..)
        .zip(&heights)
        .map(|(point, height)| format!("['P1', '{}', {height}]", name(point)))
        .join(", ");
    Some(format!("merges = [{merges}]"))
}
