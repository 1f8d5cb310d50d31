//! A simulated student, who works in plain floats and shares no code with the engine.

mod centers;
mod pen;
mod sheet;
mod soft;
mod trees;

use crate::support::{marked, scaled};
use cluster_tutor::method::METHODS;
use cluster_tutor::number::Dice;
use cluster_tutor::tutor::{Marking, Verdict};
use itertools::Itertools;
use pen::{Pen, Style, Written};
use rayon::prelude::*;
use sheet::Sheet;

/// Fills in a page, and returns its problem. `None` if the student could not finish it.
type Solve = fn(&mut Sheet, &mut Pen) -> Option<String>;

/// Each method, with its share of the pages.
const SOLVERS: [(&str, Solve, usize); 14] = [
    ("kmeans", centers::kmeans, 4),
    ("agglomerative", trees::agglomerative, 7),
    ("kmedoids", centers::kmedoids, 2),
    ("diana", trees::diana, 1),
    ("bisecting", centers::bisecting, 1),
    ("knn", centers::knn, 1),
    ("none", centers::measures, 2),
    ("dendrogram", trees::dendrogram, 1),
    ("voronoi", centers::voronoi, 1),
    ("elbow", centers::elbow, 1),
    ("silhouette", centers::silhouette, 1),
    ("xmeans", centers::xmeans, 1),
    ("fuzzy", soft::fuzzy, 2),
    ("gmm", soft::gmm, 1),
];
/// With 26 shares, this makes 2,600 clean pages and as many with a slip.
const PAGES_IN_A_SHARE: usize = 100;

struct Page {
    toml: String,
    pen: Pen,
}

impl Page {
    fn new(solve: Solve, seed: u64, slip_at: Option<usize>) -> Option<Self> {
        let dice = &mut Dice::new(seed);
        let mut pen = Pen::new(Style::random(dice), seed, slip_at);
        let toml = solve(&mut Sheet::random(dice), &mut pen)?;
        let is_finite =
            pen.lines.iter().flat_map(|line| &line.numbers).all(|number| number.is_finite());
        (is_finite && !pen.lines.is_empty()).then_some(Self { toml, pen })
    }

    fn with_a_slip(solve: Solve, seed: u64) -> Option<Self> {
        let cells = Self::new(solve, seed, None)?.pen.cells;
        let page = Self::new(solve, seed, Some(Dice::new(!seed).below(cells)))?;
        page.pen.lines.iter().any(|line| line.is_slip).then_some(page)
    }

    fn lines(&self) -> Vec<String> {
        self.pen.lines.iter().map(|line| format!("{} = {}", line.query, line.text)).collect()
    }

    /// The lines that are called wrong or cannot be read, though the student made no slip in them.
    fn false_accusation(&self, marking: &Marking) -> Option<String> {
        let accused = self.pen.lines.iter().zip(&marking.lines).filter(|(line, _)| !line.is_slip);
        let accused = accused
            .filter(|(_, marked)| !marked.as_ref().is_ok_and(|own| own.verdict != Verdict::Wrong));
        let accused = accused.map(|(line, _)| &line.query).collect_vec();
        let slip = self.pen.lines.iter().find(|line| line.is_slip).map(|line| &line.query);
        (!accused.is_empty()).then(|| {
            format!(
                "{accused:?} with a slip at {slip:?}\n  {}\n  {:?}\n  {:?}",
                self.toml,
                self.pen.style,
                self.lines()
            )
        })
    }
}

/// Checks each method's share of pages. A page that cannot be made is replaced, so every one counts.
fn check_pages<R: Send>(
    make: fn(Solve, u64) -> Option<Page>,
    check: impl Fn(Page) -> R + Sync,
) -> Vec<R> {
    assert_eq!(
        SOLVERS.map(|(name, ..)| name).to_vec(),
        METHODS.iter().map(|method| method.name).collect_vec()
    );
    let of_method = |(_, solve, share): &(&str, Solve, usize)| {
        let count = scaled(share * PAGES_IN_A_SHARE);
        let pages =
            (0..10 * count as u64).filter_map(|seed| make(*solve, seed)).take(count).collect_vec();
        assert_eq!(pages.len(), count);
        pages.into_par_iter().map(&check).collect::<Vec<_>>()
    };
    SOLVERS.iter().flat_map(of_method).collect()
}

/// None on the usual pages. Beyond those, a longer run may meet one in a thousand.
fn assert_none(accusations: Vec<String>) {
    println!("{} pages have a right line that is called wrong", accusations.len());
    let usual: usize = SOLVERS.iter().map(|(.., share)| share * PAGES_IN_A_SHARE).sum();
    assert!(
        accusations.len() <= (scaled(usual) - usual) / 1000,
        "{} pages, such as:\n{}",
        accusations.len(),
        accusations.iter().take(40).join("\n")
    );
}

#[test]
fn no_line_of_a_clean_page_is_called_wrong() {
    let check = |page: Page| page.false_accusation(&marked(&page.toml, &page.lines()));
    assert_none(
        check_pages(|solve, seed| Page::new(solve, seed, None), check)
            .into_iter()
            .flatten()
            .collect(),
    );
}

#[test]
fn a_planted_slip_is_found_at_its_cell_and_carried() {
    let results = check_pages(Page::with_a_slip, |page| {
        let marking = marked(&page.toml, &page.lines());
        let is_found =
            marking.first_slip().is_some_and(|(position, _)| page.pen.lines[position].is_slip);
        (is_found, page.false_accusation(&marking))
    });
    let found = results.iter().filter(|(is_found, _)| *is_found).count();
    println!("{found} of {} slips were found at their cell", results.len());
    let is_enough = 100 * found >= 99 * results.len();
    assert_none(results.into_iter().filter_map(|(_, accusation)| accusation).collect());
    assert!(is_enough);
}

#[test]
fn a_random_wrong_value_is_seldom_accepted() {
    let with_numbers = |solve, seed| {
        Page::new(solve, seed, None)
            .filter(|page| page.pen.lines.iter().any(|line| !line.numbers.is_empty()))
    };
    // The value stands alone, where it has the most routes to be taken for.
    let are_accepted = check_pages(with_numbers, |Page { toml, mut pen }| {
        let lines = pen.lines.iter().filter(|line| !line.numbers.is_empty()).cloned().collect_vec();
        let Written { query, mut numbers, .. } = pen.dice.one_of(&lines);
        let axis = pen.dice.below(numbers.len());
        numbers[axis] = pen.wrong(numbers[axis]);
        let typed = numbers.iter().map(|number| pen.text(*number)).join(", ");
        let marking = marked(&toml, &[format!("{query} = ({typed})")]);
        marking.lines[0].as_ref().is_ok_and(|line| line.verdict != Verdict::Wrong)
    });
    let accepted = are_accepted.iter().filter(|is_accepted| **is_accepted).count();
    println!("{accepted} of {} wrong values were accepted", are_accepted.len());
    assert!(100 * accepted <= are_accepted.len());
}
