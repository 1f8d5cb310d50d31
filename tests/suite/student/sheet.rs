//! The data of a simulated problem, and the sums that several methods share.

use super::pen::{Pen, Point, mean, name, set, square};
use cluster_tutor::number::Dice;
use itertools::Itertools;

pub struct Sheet {
    pub points: Vec<Point>,
    pub is_manhattan: bool,
    /// Picks among a method's variants and routes.
    pub variant: usize,
}

impl Sheet {
    /// Distinct points: whole and full of ties, whole and far apart, or with one decimal.
    pub fn random(dice: &mut Dice) -> Self {
        let (count, dimensions) = (dice.between(5, 7) as usize, dice.one_of(&[1, 2, 2, 3]));
        let (limit, unit) = dice.one_of(&[(9, 1.0), (30, 1.0), (99, 10.0)]);
        let rows = std::iter::repeat_with(|| {
            (0..dimensions).map(|_| dice.between(0, limit)).collect_vec()
        });
        let rows = rows.unique().take(count).collect_vec();
        let points =
            rows.iter().map(|row| row.iter().map(|whole| *whole as f64 / unit).collect()).collect();
        Self { points, is_manhattan: dice.below(4) == 0, variant: dice.below(840) }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn toml(&self, method: &str, settings: &str) -> String {
        let metric = if self.is_manhattan { "manhattan" } else { "euclidean" };
        format!("method = '{method}'; points = {:?}; metric = '{metric}'; {settings}", self.points)
    }

    pub fn distance(&self, pen: &mut Pen, a: &[f64], b: &[f64]) -> f64 {
        if self.is_manhattan || a.len() == 1 {
            return a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum();
        }
        pen.term(square(a, b)).sqrt()
    }

    /// Writes the distance between every two points.
    pub fn matrix(&self, pen: &mut Pen) -> Vec<Vec<f64>> {
        let mut matrix = vec![vec![0.0; self.len()]; self.len()];
        for (a, b) in (0..self.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let distance = self.distance(pen, &self.points[a], &self.points[b]);
            matrix[a][b] = pen.number(format!("distance({}, {})", name(a), name(b)), distance);
            matrix[b][a] = matrix[a][b];
        }
        matrix
    }

    pub fn written_mean(&self, pen: &mut Pen, members: &[usize]) -> Point {
        match members {
            [only] => self.points[*only].clone(),
            _ => pen.place(format!("mean({})", set(members)), mean(&self.points, members)),
        }
    }

    /// From the squares, or from the distances.
    pub fn sse(&self, pen: &mut Pen, members: &[usize], center: &[f64]) -> f64 {
        let term = |member: &usize| match square(&self.points[*member], center) {
            square if self.variant.is_multiple_of(2) => pen.term(square),
            square => pen.term(square.sqrt()).powi(2),
        };
        members.iter().map(term).sum()
    }

    /// About means that are noted but not typed in.
    pub fn total_sse(&self, pen: &mut Pen, groups: &[Vec<usize>]) -> f64 {
        let share = |members: &Vec<usize>| {
            let center =
                mean(&self.points, members).into_iter().map(|value| pen.noted(value)).collect_vec();
            self.sse(pen, members, &center)
        };
        groups.iter().map(share).sum()
    }

    pub fn true_sse(&self, members: &[usize]) -> f64 {
        members
            .iter()
            .map(|member| square(&self.points[*member], &mean(&self.points, members)))
            .sum()
    }

    /// The halves that 2-means gives from the farthest pair, worked with all digits. `None` at a tie.
    pub fn halves(&self, members: &[usize]) -> Option<Vec<Vec<usize>>> {
        let gap =
            |[a, b]: &[usize; 2]| (square(&self.points[*a], &self.points[*b]) * 1e6).round() as i64;
        let pair = members
            .iter()
            .copied()
            .array_combinations()
            .max_set_by_key(gap)
            .into_iter()
            .exactly_one()
            .ok()?;
        let mut centers = pair.map(|point| self.points[point].clone());
        loop {
            let lead = |point: &usize| {
                square(&self.points[*point], &centers[1])
                    - square(&self.points[*point], &centers[0])
            };
            if members.iter().any(|point| lead(point).abs() < 1e-9) {
                return None;
            }
            let (first, second): (Vec<_>, Vec<_>) =
                members.iter().partition(|point| lead(point) > 0.0);
            let moved = [&first, &second].map(|half| mean(&self.points, half));
            if moved == centers {
                return Some(vec![first, second]);
            }
            centers = moved;
        }
    }
}
