//! A student's pages for fuzzy c-means and Gaussian mixtures, each with two clusters.

use super::pen::{Pen, Point, name, square};
use super::sheet::Sheet;
use itertools::Itertools;

/// Writes a point's two memberships. The second is worked out in full, or as what the first leaves.
fn memberships(
    sheet: &Sheet,
    pen: &mut Pen,
    round: usize,
    point: usize,
    shares: [f64; 2],
) -> [f64; 2] {
    let query = |cluster: usize| format!("membership({}, {cluster}, after={round})", name(point));
    let first = pen.number(query(1), shares[0]);
    [
        first,
        pen.number(
            query(2),
            if (sheet.variant / 2).is_multiple_of(2) { shares[1] } else { (1.0 - first).max(0.0) },
        ),
    ]
}

fn weighted_mean(points: &[Point], weights: &[f64]) -> Point {
    let along = |axis: usize| {
        points.iter().zip(weights).map(|(point, weight)| point[axis] * weight).sum::<f64>()
    };
    (0..points[0].len()).map(|axis| along(axis) / weights.iter().sum::<f64>()).collect()
}

pub fn fuzzy(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    sheet.is_manhattan = false;
    let start = sheet.points.split_off(sheet.len() - 2);
    let mut centers = start.clone();
    for round in 1..=2 {
        let mut rows = vec![];
        for (point, place) in sheet.points.iter().enumerate() {
            let squares = [0, 1].map(|cluster| match square(place, &centers[cluster]) {
                square if sheet.variant.is_multiple_of(2) => pen.term(square),
                square => pen
                    .number(
                        format!(
                            "distance_to({}, {}, after={})",
                            name(point),
                            cluster + 1,
                            round - 1
                        ),
                        square.sqrt(),
                    )
                    .powi(2),
            });
            let shares = [0, 1].map(|own| 1.0 / (1.0 + pen.term(squares[own] / squares[1 - own])));
            rows.push(memberships(sheet, pen, round, point, shares));
        }
        for (cluster, center) in centers.iter_mut().enumerate() {
            let weights = rows.iter().map(|row| pen.term(row[cluster].powi(2))).collect_vec();
            *center = pen.place(
                format!("center({}, after={round})", cluster + 1),
                weighted_mean(&sheet.points, &weights),
            );
        }
    }
    Some(sheet.toml("fuzzy", &format!("centers = {start:?}")))
}

pub fn gmm(sheet: &mut Sheet, pen: &mut Pen) -> Option<String> {
    sheet.is_manhattan = false;
    sheet.points = sheet
        .points
        .iter()
        .map(|point| vec![point[0] % 10.0])
        .map(|point| vec![(point[0] * 10.0).round() / 10.0])
        .collect();
    let (mut means, mut variances, mut weights) = ([2.0, 7.0], [4.0, 9.0], [0.4, 0.6]);
    let settings = format!("centers = {means:?}; variances = {variances:?}; weights = {weights:?}");
    for round in 1..=2 {
        let mut rows = vec![];
        for (point, place) in sheet.points.iter().enumerate() {
            let terms = [0, 1].map(|own| {
                let bell = (-square(place, &[means[own]]) / (2.0 * variances[own])).exp();
                weights[own] * pen.term(bell / (std::f64::consts::TAU * variances[own]).sqrt())
            });
            rows.push(memberships(
                sheet,
                pen,
                round,
                point,
                terms.map(|term| term / (terms[0] + terms[1])),
            ));
        }
        for own in 0..2 {
            let query = |function: &str| format!("{function}({}, after={round})", own + 1);
            let shares = rows.iter().map(|row| row[own]).collect_vec();
            means[own] = pen.place(query("center"), weighted_mean(&sheet.points, &shares))[0];
            let squares = sheet
                .points
                .iter()
                .map(|point| vec![pen.term(square(point, &[means[own]]))])
                .collect_vec();
            variances[own] = pen.place(query("variance"), weighted_mean(&squares, &shares))[0];
            weights[own] =
                pen.number(query("weight"), shares.iter().sum::<f64>() / sheet.len() as f64);
        }
    }
    Some(sheet.toml("gmm", &settings))
}
