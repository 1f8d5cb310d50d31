//! One number of the question, copied wrongly and then used throughout.

use super::branch::Reach;
use super::cause::Cause;
use super::line::Claim;
use super::trial::{Trial, Witness};
use super::{Judgement, Marking, Verdict};
use crate::data::{CENTERS, Content, Value};
use crate::method::{Numbering, WORKSHEET_LIMIT};
use crate::metric::{copied_address, pair_address};
use crate::number::Number;
use crate::query::Solver;
use crate::trace::{Address, Allowance, MISCOPIED_NUMBER};
use crate::words::numbered;
use itertools::Itertools;

const MISCOPY_WORK: usize = 800_000;
const MOST_NAMED: usize = 3;

/// Something that the question gives: a point, a starting center or an entry of its matrix.
#[derive(Clone)]
struct Given {
    address: Address,
    name: String,
    numbers: Vec<Number>,
}

pub(super) struct Miscopy {
    address: Address,
    copied: Value,
    deed: String,
}

impl Miscopy {
    /// The miscopies that give the first two wrong values, and leave the true lines before them true.
    /// One wrong value is too little to go on, since some miscopy gives almost any.
    pub fn that_fit(marking: &Marking) -> Vec<Self> {
        let truth = &marking.truth;
        let judged = || marking.judged().map(|(_, judgement)| judgement);
        let is_slip = |judgement: &&Judgement| judgement.value_verdict == Verdict::Wrong;
        let Some(slips) = judged().filter(is_slip).next_array::<2>() else { return vec![] };
        let is_worked_out = |slip: &&Judgement| {
            slip.own.numbering() != Numbering::Result && !slip.claim.typed.all_numbers().is_empty()
        };
        if truth.data().len() > WORKSHEET_LIMIT || !slips.iter().any(is_worked_out) {
            return vec![];
        }
        let earlier = judged().take_while(|judgement| !is_slip(judgement));
        let earlier = earlier.filter(|judgement| judgement.value_verdict.is_true()).collect_vec();
        let trials = slips.map(|slip| Trial::new(&slip.claim, truth, &[]));
        let gives_the_slips = |miscopy: &Self| {
            let hand = |slip: &Judgement| slip.hand.clone().entering([miscopy.entry()]);
            trials
                .iter()
                .zip(slips)
                .all(|(trial, slip)| trial.bears_out(&hand(slip), &Reach::OwnChoices).is_some())
        };
        let keeps_the_earlier = |miscopy: &Self| {
            let run = Solver::quick(truth.spec(), truth.hand().clone().entering([miscopy.entry()]));
            run.is_ok_and(|run| earlier.iter().all(|judgement| judgement.claim.holds(&run)))
        };
        let allowance = Allowance::new(&truth.hand().watch, MISCOPY_WORK);
        let candidates = givens(truth).into_iter().flat_map(|given| given.miscopies(truth));
        let affordable = candidates
            .take_while(|_| !allowance.is_spent())
            .unique_by(|miscopy| miscopy.deed.clone());
        affordable.filter(gives_the_slips).filter(keeps_the_earlier).take(MOST_NAMED).collect()
    }

    /// The first, naming the others too, since the page does not tell them apart.
    pub fn one_of(alike: Vec<Self>) -> Option<Self> {
        let deed = alike.iter().map(|miscopy| &miscopy.deed).join(", or if you ");
        alike.into_iter().next().map(|first| Self { deed, ..first })
    }

    pub fn entry(&self) -> (Address, Value) {
        (self.address, self.copied.clone())
    }

    pub fn cause(&self, claim: &Claim, witness: &Witness) -> Cause {
        Cause { deed: self.deed.clone(), ..Cause::of_rule(&MISCOPIED_NUMBER, claim, witness) }
    }
}

fn givens(truth: &Solver) -> Vec<Given> {
    let data = truth.data();
    let point = |point: usize| {
        let name = if data.named_by_value() { "a point".into() } else { data.name(point) };
        Some(Given {
            address: copied_address(point),
            name,
            numbers: data.item(point).coordinates().ok()?,
        })
    };
    let mut givens = match &data.content {
        Content::Points(_) => (0..data.len()).filter_map(point).collect(),
        Content::Distances(matrix) | Content::Similarities(matrix) => {
            let entry = |[a, b]: [usize; 2]| Given {
                address: pair_address(a, b),
                name: format!("the entry for {} and {}", data.name(a), data.name(b)),
                numbers: vec![matrix.get(a, b)],
            };
            (0..data.len()).array_combinations().map(entry).collect()
        }
        _ => vec![],
    };
    let start =
        truth.spec().settings.get(&CENTERS).and_then(|_| truth.ask("centers(after=0)").ok());
    let centers =
        start.map(|start| start.entries(&start.value)).unwrap_or_default().into_iter().enumerate();
    givens.extend(centers.filter_map(|(center, (address, place))| {
        Some(Given {
            address,
            name: format!("the starting {}", numbered("μ", center)),
            numbers: place.coordinates().ok()?,
        })
    }));
    givens
}

impl Given {
    fn miscopies(self, truth: &Solver) -> Vec<Miscopy> {
        let with = |axis: usize, number: Number| {
            let mut numbers = self.numbers.clone();
            numbers[axis] = number;
            numbers
        };
        let misread = self.numbers.iter().enumerate();
        let misread = misread.flat_map(|(axis, number)| {
            misreadings(number).into_iter().map(move |own| with(axis, own))
        });
        let reversed = self.numbers.iter().rev().cloned().collect_vec();
        let given = truth.data().brief(&Value::place(self.numbers.clone()));
        let miscopy = |numbers: Vec<Number>| {
            let copied = Value::place(numbers);
            let deed =
                format!("copy {} as {} instead of {given}", self.name, truth.data().brief(&copied));
            Miscopy { address: self.address, copied, deed }
        };
        misread.chain([reversed]).filter(|numbers| *numbers != self.numbers).map(miscopy).collect()
    }
}

/// With one digit changed, two swapped, one lost, the point moved or the sign turned.
fn misreadings(number: &Number) -> Vec<Number> {
    let letters = number.text().chars().collect_vec();
    let mut texts = vec![];
    for at in letters.iter().positions(char::is_ascii_digit) {
        let (before, after) = (&letters[..at], &letters[at + 1..]);
        texts.extend(('0'..='9').map(|digit| [before, &[digit], after].concat()));
        texts.push([before, after].concat());
        if let [next, rest @ ..] = after {
            texts.push([before, &[*next, letters[at]], rest].concat());
        }
    }
    let read = texts.iter().filter_map(|letters| Number::read(&String::from_iter(letters)).ok());
    let ten = Number::whole(10);
    read.chain([-number.clone(), number.clone() * ten.clone(), number.clone() / ten]).collect()
}

#[cfg(test)]
mod tests {
    use crate::tutor::marking::tests::{marked, verdicts};

    const PLANE: &str =
        "method = 'kmeans'; points = 'A(1,1) B(2,1) C(5,4) D(7,4) E(7,7)'; centers = ['A', 'C']";

    #[test]
    fn one_miscopied_coordinate_is_one_slip() {
        let lines = [
            "distance_to(B, 1, after=0) = 1",
            "distance_to(D, 1, after=0) = 3",
            "distance_to(D, 2, after=0) = 4",
            "center(1, after=1) = (1.33, 2)",
        ];
        assert_eq!(verdicts(PLANE, &lines), "right wrong carried carried");
        let marking = marked(PLANE, &lines);
        assert_eq!(
            marking.first_slip().unwrap().1.causes[0].deed,
            "copy D as (1, 4) instead of (7, 4)"
        );
    }

    #[test]
    fn miscopies_that_fit_equally_are_all_named() {
        let city = "method = 'kmeans'; metric = 'manhattan'; points = 'A(0,0) B(3,0) C(7,7) D(9,1)'; centers = ['A', 'B']";
        let marking =
            marked(city, &["distance_to(C, 1, after=0) = 13", "distance_to(C, 2, after=0) = 10"]);
        let deed = &marking.first_slip().unwrap().1.causes[0].deed;
        assert!(deed.contains("as (6, 7)") && deed.contains("as (7, 6)"), "{deed}");
    }

    #[test]
    fn a_matrix_entry_may_be_miscopied_too() {
        let average = "method = 'agglomerative'; linkage = 'average'; distances = [[1], [17, 9], [30, 40, 50]]";
        let lines = ["linkage({P1, P2}, P3) = 10.5", "cophenetic(P1, P3) = 10.5"];
        assert_eq!(verdicts(average, &lines), "wrong carried");
    }

    #[test]
    fn two_unrelated_slips_stay_two() {
        let lines = ["distance_to(B, 1, after=0) = 3", "distance_to(D, 2, after=0) = 5"];
        assert_eq!(verdicts(PLANE, &lines), "wrong wrong");
    }
}
