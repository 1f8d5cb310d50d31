//! Honest rounding in the values that a student did not enter.
//!
//! The problem is run again by each route that books teach, in each style of rounding. A value is accepted if one of
//! those runs gives it. Students also mix styles, so a value that lies among those of the careful styles passes too.

use super::branch::Reach;
use super::trial::{Trial, Witness};
use crate::data::Value;
use crate::method::{Numbering, WORKSHEET_LIMIT};
use crate::number::Direction::{CutOff, Nearest};
use crate::number::Precision::{Figures, Places};
use crate::number::{CUT_OFF_FIGURES, Number, Precision, Scalar};
use crate::query::Outcome;
use crate::trace::Layer::{Cell, Part, Term};
use crate::trace::{Allowance, Hand, Layer, Rounding, Ways};
use itertools::{Itertools, iproduct};

/// The usual precision comes first, so that most searches end soon.
const USUAL: [Precision; 2] = [Places(2), Figures(3)];
const COARSE: [Precision; 2] = [Places(1), Figures(2)];
const FINE: [Precision; 3] = [Places(3), Figures(4), Places(4)];
const LAYERS: [&[Layer]; 4] = [&[Cell], &[Cell, Term], &[Cell, Term, Part], &[Term]];

/// What the earlier lines show of how this student rounds.
#[derive(Clone, Copy, Default)]
pub(super) struct Habit {
    keeps_one_place: bool,
}

impl Habit {
    pub fn learn(&mut self, typed: &Value, unrounded: &Value) {
        let mut pairs = typed.all_numbers().into_iter().zip(unrounded.all_numbers());
        // 2.5 for 2.504 is two places with the last zero left off.
        self.keeps_one_place |=
            pairs.any(|(typed, whole)| typed.places() == 1 && whole.rounded(2) != *typed);
    }
}

/// A run of one of these hands that gives the value, even if rounding changed one of its choices.
pub(super) fn by_any_route(
    trial: &Trial,
    hands: &[Hand],
    habit: Habit,
    allowance: &Allowance,
) -> Option<Witness> {
    Search::new(trial, hands, habit, allowance)?.run()
}

/// As `by_any_route`, but only where the value is close to that of the hand as it stands.
pub(super) fn close_by(
    trial: &Trial,
    hands: &[Hand],
    habit: Habit,
    allowance: &Allowance,
) -> Option<Witness> {
    let mut search = Search::new(trial, hands, habit, allowance)?;
    search.routes.retain(|route| route.is_close);
    search.run()
}

/// One of the student's hands taking one of the books' routes, before any rounding.
struct Route {
    start: Witness,
    ways: Ways,
    /// Whether rounding could take its value to the student's with no choice changed.
    is_close: bool,
}

/// A route in one style of rounding.
struct Run {
    route: usize,
    rounding: Rounding,
    result: Witness,
}

struct Search<'a> {
    trial: &'a Trial<'a>,
    habit: Habit,
    allowance: &'a Allowance,
    /// The student's numbers. A choice, such as a cluster's number, has none.
    typed: Vec<Number>,
    routes: Vec<Route>,
    runs: Vec<Run>,
}

impl<'a> Search<'a> {
    fn new(
        trial: &'a Trial<'a>,
        hands: &[Hand],
        habit: Habit,
        allowance: &'a Allowance,
    ) -> Option<Self> {
        // Nobody works a larger problem by hand.
        if trial.data().len() > WORKSHEET_LIMIT {
            return None;
        }
        let usual = hands.iter().find_map(|hand| trial.outcome(hand))?;
        let is_choice = usual.numbering() == Numbering::Result;
        let typed =
            trial.claim.typed.all_numbers().into_iter().filter(|_| !is_choice).cloned().collect();
        let mut search = Self { trial, habit, allowance, typed, routes: vec![], runs: vec![] };
        for (ways, hand) in iproduct!(std::iter::once(&[][..]).chain(usual.ways()), hands) {
            let hand = hand.clone().taking(ways);
            if let Some(outcome) = trial.outcome(&hand) {
                let is_close = is_near(&search.numbers(&outcome), &search.typed, 0.25, 0.3);
                search.routes.push(Route { start: Witness { hand, outcome }, ways, is_close });
            }
        }
        Some(search)
    }

    fn run(mut self) -> Option<Witness> {
        let unrounded = self
            .routes
            .iter()
            .map(|route| &route.start)
            .find(|start| self.is_written_as(&start.outcome));
        if let Some(start) = unrounded {
            return Some(start.clone());
        }
        self.try_styles(&USUAL)
            .or_else(|| self.among_the_runs())
            .or_else(|| self.try_styles(&COARSE))
            .or_else(|| self.try_styles(&FINE))
            .or_else(|| self.among_the_runs())
            .or_else(|| self.on_a_tie())
    }

    /// An outcome's numbers, in the order and on the scale of the student's.
    fn numbers(&self, outcome: &Outcome) -> Vec<Number> {
        let numbers = outcome.value.all_numbers().into_iter().cloned();
        numbers
            .map(|number| if self.trial.claim.is_squared { number.square() } else { number })
            .collect()
    }

    /// Also takes 3 for 2.996: two places, with the zeros left off.
    fn is_written_as(&self, outcome: &Outcome) -> bool {
        let numbers = self.numbers(outcome);
        let is_kept = |(own, typed): (&Number, &Number)| {
            own.may_be_written(typed) || own.rounded(2) == *typed
        };
        let are_kept =
            numbers.len() == self.typed.len() && numbers.iter().zip(&self.typed).all(is_kept);
        self.trial.claim.fits(self.trial.data(), outcome) || (are_kept && !numbers.is_empty())
    }

    fn is_worth_trying(&self, route: &Route, precision: Precision, layers: &[Layer]) -> bool {
        let is_choice = self.typed.is_empty();
        let suits_the_typed = match precision {
            Figures(2) => self.typed.iter().all(|typed| typed.places() > 0 && typed.figures() <= 2),
            // Nobody gives more places than they kept, unless those made two figures at least.
            Places(places) => {
                let is_plausible = |typed: &Number| {
                    let extra = typed.places() as i32 - places;
                    extra <= 0 || typed.figures() - extra >= CUT_OFF_FIGURES
                };
                is_choice || self.typed.iter().any(is_plausible)
            }
            Figures(_) => true,
        };
        // A value far away needs a changed choice, which is made between cells, or else very coarse terms.
        let may_be_far = is_choice
            || layers == LAYERS[0]
            || (precision == Places(1) && self.habit.keeps_one_place);
        let may_get_there = route.is_close || (!FINE.contains(&precision) && may_be_far);
        suits_the_typed && may_get_there
    }

    fn try_styles(&mut self, precisions: &[Precision]) -> Option<Witness> {
        let styles = iproduct!(precisions.iter().copied(), [Nearest, CutOff], LAYERS);
        for ((precision, direction, layers), route) in iproduct!(styles, 0..self.routes.len()) {
            if self.allowance.is_spent()
                || !self.is_worth_trying(&self.routes[route], precision, layers)
            {
                continue;
            }
            let Witness { hand, outcome } = &self.routes[route].start;
            // The line's own value is compared with what was typed, so it is not rounded first.
            let spared =
                outcome.entries(&outcome.value).into_iter().map(|(address, _)| address).collect();
            let rounding = Rounding { precision, direction, layers };
            let hand = hand.clone().rounding(rounding, spared);
            let Some(outcome) = self.trial.outcome(&hand) else { continue };
            let result = Witness { hand, outcome };
            if self.is_written_as(&result.outcome) {
                return Some(result);
            }
            self.runs.push(Run { route, rounding, result });
        }
        None
    }

    /// Whether a style keeps enough digits that a student who typed this value may have mixed it with others.
    fn is_careful(&self, precision: Precision) -> bool {
        match precision {
            Places(1) => {
                self.habit.keeps_one_place && self.typed.iter().all(|typed| typed.places() <= 1)
            }
            Places(_) => true,
            Figures(figures) => {
                figures >= 3 && self.typed.iter().all(|typed| typed.figures() <= figures)
            }
        }
    }

    /// A route whose careful styles give values on both sides of the student's.
    fn among_the_runs(&self) -> Option<Witness> {
        let places = self.typed.iter().map(Number::places).max()?;
        let unit = 0.1_f64.powi(places.max(1) as i32);
        let brackets = |route: &&Route| {
            let start = self.numbers(&route.start.outcome);
            let is_sibling = |run: &&Run| self.routes[run.route].ways == route.ways;
            let runs = self
                .runs
                .iter()
                .filter(is_sibling)
                .filter(|run| self.is_careful(run.rounding.precision));
            // A run that lands further off has changed a choice, and says nothing of the values between.
            let values = runs
                .map(|run| self.numbers(&run.result.outcome))
                .filter(|own| is_near(own, &start, 0.02, 3.0 * unit));
            let values = values.chain([start.clone()]).collect_vec();
            let is_inside = |(index, typed)| {
                is_among(values.iter().map(|numbers: &Vec<Number>| &numbers[index]), typed)
            };
            self.typed
                .iter()
                .enumerate()
                .all(|(index, typed): (usize, &Number)| is_inside((index, typed)))
        };
        self.routes
            .iter()
            .filter(|route| route.is_close)
            .find(brackets)
            .map(|route| route.start.clone())
    }

    /// Rounding can make two values equal, and the student may then take either.
    fn on_a_tie(&self) -> Option<Witness> {
        let starts =
            self.routes.iter().filter(|route| !route.ways.is_empty()).map(|route| &route.start);
        let results = starts.chain(self.runs.iter().map(|run| &run.result));
        let tied = results.filter(|result| !result.outcome.ties().is_empty()).collect_vec();
        [Reach::OwnChoices, Reach::AnyBranch(self.allowance.clone())].iter().find_map(|reach| {
            let mut affordable = tied.iter().take_while(|_| !self.allowance.is_spent());
            affordable.find_map(|result| self.trial.bears_out(&result.hand, reach))
        })
    }
}

/// Whether each number is within a share of the other's size, plus a margin.
fn is_near(numbers: &[Number], others: &[Number], share: f64, margin: f64) -> bool {
    let is_near = |(a, b): (&Number, &Number)| {
        (a.float() - b.float()).abs() <= share * b.float().abs() + margin
    };
    !numbers.is_empty() && numbers.len() == others.len() && numbers.iter().zip(others).all(is_near)
}

/// Whether `typed` lies in the span of these values. The span is widened a little, since they are only a sample.
fn is_among<'a>(values: impl Iterator<Item = &'a Number> + Clone, typed: &Number) -> bool {
    let least = Number::least(values.clone().cloned());
    let most = Number::most(values.cloned());
    let margin = (most.clone() - least.clone()) / Number::whole(2);
    let (low, high) = (least - margin.clone(), most + margin);
    (&low..=&high).contains(&typed) || low.may_be_written(typed) || high.may_be_written(typed)
}

#[cfg(test)]
mod tests {
    use crate::tutor::marking::tests::verdicts;

    const SPREAD: &str =
        "points = [[10, 29], [18, 25], [27, 21], [29, 3], [11, 12], [23, 10], [1, 15]]";

    #[test]
    fn ward_may_be_worked_from_rounded_means() {
        let ward = "method = 'agglomerative'; linkage = 'ward'; points = [0, 1, 3, 11]";
        let entry = "linkage({P1,P2,P3},{P4}) = 70.13";
        assert_eq!(verdicts(ward, &["mean({P1,P2,P3}) = 1.33", entry]), "right rounding");
        assert_eq!(verdicts(ward, &[entry]), "rounding");
        assert_eq!(verdicts(ward, &["mean({P1,P2,P3}) = 2", "height(3) = 60.75"]), "wrong carried");
    }

    #[test]
    fn a_sum_may_be_of_rounded_or_cut_off_terms() {
        assert_eq!(
            verdicts(&format!("method = 'kmeans'; k = 1; {SPREAD}"), &["sse() = 1119.22"]),
            "rounding"
        );
        let medoids = format!("method = 'kmedoids'; medoids = ['P1', 'P2']; {SPREAD}");
        assert_eq!(verdicts(&medoids, &["cost(after=0) = 81.64"]), "rounding");
        assert_eq!(verdicts(&medoids, &["cost(after=0) = 81.84"]), "wrong");
    }

    #[test]
    fn one_figure_is_never_cut_off() {
        assert_eq!(
            verdicts("method = 'agglomerative'; points = [0, 0.26, 1]", &["height(1) = 0.2"]),
            "wrong"
        );
    }
}
