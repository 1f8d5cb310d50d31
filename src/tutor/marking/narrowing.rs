//! Which empty cell to ask for next, when the first wrong entry may only inherit a slip.

use super::{Judgement, Marking};
use crate::data::Value;
use crate::method::Numbering;
use crate::number::{Number, Scalar};
use crate::query::{Outcome, Query, Solver};
use crate::trace::{Allowance, MISCOPIED_NUMBER};
use itertools::Itertools;

/// Only this many of the cells nearest to the wrong entry are suspected.
const SUSPECT_LIMIT: usize = 150;
/// And only as many of those as this much work can try. See `Watch::spend`.
const NARROWING_WORK: usize = 700_000;

/// A cell whose value would tell the causes of a slip apart.
pub struct TellingCell {
    pub position: usize,
    /// What it holds under each cause.
    pub values: Vec<Value>,
}

impl Judgement {
    /// Where several causes fit, the earliest of the cells on which they differ most.
    pub fn telling_cell(&self, cells: &[Query]) -> Option<TellingCell> {
        if self.causes.len() < 2 {
            return None;
        }
        let runs =
            self.causes.iter().map(|cause| Solver::as_by_hand(&self.spec, cause.hand.clone()).ok());
        let runs: Vec<Solver> = runs.collect::<Option<_>>()?;
        let cell = |(position, query): (usize, &Query)| {
            let outcomes: Vec<Outcome> =
                runs.iter().map(|run| run.evaluate(query).ok()).collect::<Option<_>>()?;
            let is_earlier = outcomes[0].address() < self.own.address();
            is_earlier.then(|| TellingCell {
                position,
                values: outcomes.into_iter().map(|own| own.value).collect(),
            })
        };
        let pairs_told_apart = |cell: &TellingCell| {
            cell.values.iter().array_combinations().filter(|[a, b]| !self.data().same(a, b)).count()
        };
        let cells = cells.iter().enumerate().take(4 * SUSPECT_LIMIT).filter_map(cell);
        cells
            .filter(|cell| pairs_told_apart(cell) > 0)
            .min_by_key(|cell| std::cmp::Reverse(pairs_told_apart(cell)))
    }
}

/// The position in `empty` of the cell that tells the slip's causes apart, or else most evenly splits the places where
/// the slip could be.
/// `None` once the slip can be nowhere but in the first wrong entry itself.
pub fn narrowing_blank(marking: &Marking, empty: &[Query]) -> Option<usize> {
    let (truth, (_, slip)) = (&marking.truth, marking.first_slip()?);
    // A false link, a wrong order or a miscopied number is the slip itself.
    let is_miscopied = slip.mistake().is_some_and(|rule| std::ptr::eq(rule, &MISCOPIED_NUMBER));
    if slip.claim.false_link.is_some() || slip.is_out_of_order || is_miscopied {
        return None;
    }
    if let Some(telling) = slip.telling_cell(empty) {
        return Some(telling.position);
    }
    let earlier = marking
        .judged()
        .map(|(_, judgement)| judgement)
        .take_while(|own| !std::ptr::eq(*own, slip));
    let earlier = earlier.filter(|judgement| judgement.verdict.is_true()).collect_vec();
    let read = |(position, query): (usize, &Query)| Some((position, truth.evaluate(query).ok()?));
    let cells = empty
        .iter()
        .enumerate()
        .filter_map(read)
        .filter(|(_, cell)| cell.address() < slip.own.address());
    let cells = cells.sorted_by_key(|(_, cell)| cell.address()).tail(SUSPECT_LIMIT).collect_vec();
    let wanted = truth.evaluate(&slip.claim.query).ok()?.value;

    let changes = |solver: &Solver, query: &Query, value: &Value| {
        !solver.evaluate(query).is_ok_and(|outcome| truth.data().same(&outcome.value, value))
    };
    // For a cell where the slip could be: whether it gives the very value typed, and which cells would show it.
    let symptoms = |(own, (_, cell)): (usize, &(usize, Outcome))| -> Option<(bool, Vec<bool>)> {
        let slips = possible_slips(cell);
        if slips.is_empty() {
            // A choice that we cannot vary, such as a merge: suspect it unless a later entry was right.
            let is_cleared =
                earlier.last().is_some_and(|judgement| judgement.own.address() > cell.address());
            let is_choice = !cell.entries(&cell.value).is_empty();
            return (is_choice && !is_cleared)
                .then(|| (false, (0..cells.len()).map(|other| other >= own).collect()));
        }
        let slipped = |value: &Value| {
            Solver::quick(truth.spec(), truth.hand().clone().entering(cell.entries(value))).ok()
        };
        let fits = |solver: &Solver| {
            changes(solver, &slip.claim.query, &wanted)
                && earlier.iter().all(|judgement| judgement.claim.holds(solver))
        };
        let solver = slips
            .iter()
            .filter_map(slipped)
            .filter(fits)
            .min_by_key(|solver| !slip.claim.holds(solver))?;
        let shows =
            cells.iter().map(|(position, other)| changes(&solver, &empty[*position], &other.value));
        Some((slip.claim.holds(&solver), shows.collect()))
    };
    let allowance = Allowance::new(&truth.hand().watch, NARROWING_WORK);
    let nearest_first = cells.iter().enumerate().rev().take_while(|_| !allowance.is_spent());
    let suspects = nearest_first.filter_map(symptoms).max_set_by_key(|(explains, _)| *explains);
    let showing = |cell: &usize| suspects.iter().filter(|(_, shows)| shows[*cell]).count();
    // A choice is quicker to give than a distance, and a right one clears the distances behind it.
    let is_choice = |cell: &usize| {
        cells[*cell].1.numbering() == Numbering::Result
            || cells[*cell].1.value.all_numbers().is_empty()
    };
    // The wrong entry itself is one more suspect, which no earlier cell shows.
    let imbalance = |cell: &usize| (2 * showing(cell)).abs_diff(suspects.len() + 1);
    (0..cells.len())
        .filter(|cell| showing(cell) > 0)
        .min_by_key(|cell| (imbalance(cell), !is_choice(cell)))
        .map(|cell| cells[cell].0)
}

/// Wrong values for a cell: slightly off, far too large and far too small.
fn possible_slips(cell: &Outcome) -> Vec<Value> {
    let whole = Number::whole;
    match cell.value.whole() {
        Ok(cluster) if cell.numbering() == Numbering::Result => {
            (1..=4).filter(|other| *other != cluster).map(Value::from).collect()
        }
        _ if cell.value.all_numbers().is_empty() => vec![],
        _ => vec![
            cell.value.map_numbers(&|number| number.clone() + whole(1) / whole(4)),
            cell.value.map_numbers(&|number| number.clone().abs() * whole(10) + whole(50)),
            cell.value.map_numbers(&|number| number.clone() / whole(100)),
        ],
    }
}
