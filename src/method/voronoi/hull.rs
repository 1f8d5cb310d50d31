//! Whether a place lies in the convex hull of some points.

use crate::data::{EXACT_LIMIT, Value};
use crate::fault::{Result, refuse};
use crate::method::{Call, Function, Reading};
use crate::number::{Number, Scalar};
use crate::trace::{Address, Dot, END, Scene, stage};
use itertools::Itertools;

pub const FUNCTION: Function = Function::new(
    "in_hull(point, set)",
    "Whether a place is in the convex hull of the set",
    "in_hull((4, 3), {P1, P2})",
    |call| {
        let (place, corners) = asked(call)?;
        Ok(Reading {
            horizon: 0,
            ..Reading::new(
                Value::Truth(blend(&place, &corners).is_some()),
                Address::new(END, stage::MEASURE, 0),
            )
        })
    },
)
.explained(explain);

fn asked(call: &Call) -> Result<(Vec<Number>, Vec<Vec<Number>>)> {
    let corners = call.arguments[1].each(|corner| call.space().locate(corner))?;
    if !(1..=EXACT_LIMIT).contains(&corners.len()) {
        refuse!("the set has {} points", corners.len(); "give from 1 to {EXACT_LIMIT}");
    }
    Ok((call.space().locate(&call.arguments[0])?, corners))
}

/// Weights, none negative and adding to 1, that blend the corners into `place`.
/// This is the first phase of the simplex method, with Bland's rule so that it cannot cycle.
fn blend(place: &[Number], corners: &[Vec<Number>]) -> Option<Vec<Number>> {
    let (count, zero) = (corners.len(), Number::whole(0));
    let offsets = |axis: usize| {
        corners
            .iter()
            .map(|corner| corner[axis].clone() - place[axis].clone())
            .chain([zero.clone()])
            .collect()
    };
    let mut rows: Vec<Vec<Number>> =
        (0..place.len()).map(offsets).chain([vec![Number::whole(1); count + 1]]).collect();
    // Numbers from `count` on stand for the artificial variables, which must all reach zero.
    let mut basis: Vec<usize> = (count..count + rows.len()).collect();
    for _ in 0..100 * (count + rows.len()) {
        let gain = |column: usize| {
            Number::total(
                rows.iter()
                    .zip(&basis)
                    .filter(|(_, own)| **own >= count)
                    .map(|(row, _)| row[column].clone()),
            )
        };
        if gain(count).is_zero() {
            return Some(
                (0..count)
                    .map(|corner| {
                        basis
                            .iter()
                            .position(|own| *own == corner)
                            .map_or(zero.clone(), |row| rows[row][count].clone())
                    })
                    .collect(),
            );
        }
        let column = (0..count).find(|column| gain(*column) > zero)?;
        let ratios = (0..rows.len())
            .filter(|row| rows[*row][column] > zero)
            .map(|row| (rows[row][count].clone() / rows[row][column].clone(), basis[row], row));
        let (.., leaving) = ratios.reduce(|a, b| if b < a { b } else { a })?;
        let pivot: Vec<Number> = rows[leaving]
            .iter()
            .map(|value| value.clone() / rows[leaving][column].clone())
            .collect();
        for row in &mut rows {
            let factor = row[column].clone();
            row.iter_mut()
                .zip(&pivot)
                .for_each(|(value, pivot)| *value = value.clone() - factor.clone() * pivot.clone());
        }
        (rows[leaving], basis[leaving]) = (pivot, column);
    }
    None
}

fn explain(call: &Call) -> Result<Vec<Scene>> {
    let (space, (place, corners)) = (call.space(), asked(call)?);
    let shown = |place: &[Number]| space.data.brief(&Value::place(place.to_vec()));
    let (name, hull) = (
        shown(&place),
        if corners.len() == 2 {
            "on the segment between the two points"
        } else {
            "inside the hull of the points"
        },
    );
    let scene = match blend(&place, &corners) {
        Some(weights) => {
            let mut terms = weights
                .iter()
                .zip(&corners)
                .filter(|(weight, _)| !weight.is_zero())
                .map(|(weight, corner)| format!("{} × {}", weight.brief(), shown(corner)));
            Scene::new(format!("{name} is {hull}. A convex region that holds them holds it too."))
                .working([format!("{name} = {}", terms.join(" + "))])
        }
        None => Scene::new(format!(
            "{name} is not {hull}, so a straight boundary can pass between it and them."
        )),
    };
    let plot = space.plot(|_| None, &[]).map(|mut plot| {
        plot.dots.push(Dot { at: f64::all(&place), label: name, cluster: None, active: true });
        plot.segments =
            corners.iter().take(8).map(|corner| f64::all(corner)).array_combinations().collect();
        plot
    });
    Ok(vec![scene.figure(plot)])
}
