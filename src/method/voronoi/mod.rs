//! The geometry of nearest-center rules: bisectors, and why the regions are convex.

mod bisector;
mod hull;
mod recipes;

use super::run::Run;
use super::{Function, Method, centered};
use crate::data::{CENTERS, Settings, Value};
use crate::fault::{Blame, Result, refuse};
use crate::metric::Space;
use crate::number::Number;
use crate::trace::{END, Figure, Grid, Phase, Place, Plot, Scene, stage};
use crate::words::numbered;
use itertools::Itertools;

const CENTER_LIMIT: usize = 12;

pub const FUNCTIONS: &[Function] = &[bisector::FUNCTION, hull::FUNCTION];

pub static METHOD: Method = Method {
    name: "voronoi",
    synonyms: &["bisector", "geometry"],
    title: "Nearest-center regions",
    about: "The boundary between each two centers, and why the regions are convex",
    on_syllabus: true,
    is_comparable: false,
    settings: &[&CENTERS],
    functions: &[],
    rules: &[],
    recipes: recipes::RECIPES,
    start,
};

struct Voronoi {
    space: Space,
    centers: Vec<Vec<Number>>,
    /// What a query calls each center.
    references: Vec<String>,
    pairs: Vec<[usize; 2]>,
}

/// Without `centers`, the points are the centers.
fn start(space: &Space, settings: &Settings) -> Result<Box<dyn Run>> {
    let points = space.coordinates("a boundary")?;
    let typed = settings
        .read(&CENTERS, Value::items)?
        .unwrap_or_else(|| (0..space.len().min(CENTER_LIMIT + 1)).map(Value::Point).collect());
    let centers = centered::given_centers(space, settings)?
        .unwrap_or_else(|| (0..typed.len()).map(|point| points.row(point).into_owned()).collect());
    if !(2..=CENTER_LIMIT).contains(&centers.len()) {
        refuse!("boundaries are worked out for 2 to {CENTER_LIMIT} centers"; "give that many as `centers`");
    }
    let pairs: Vec<[usize; 2]> = (0..centers.len()).array_combinations().collect();
    pairs
        .iter()
        .try_for_each(|[a, b]| bisector::check(space, &centers[*a], &centers[*b]))
        .on("centers")?;
    let references = typed.iter().map(|value| space.data.text(value)).collect();
    Ok(Box::new(Voronoi { space: space.clone(), centers, references, pairs }))
}

impl Voronoi {
    fn query(&self, [a, b]: [usize; 2]) -> String {
        format!("bisector({}, {})", self.references[a], self.references[b])
    }

    fn plot(&self) -> Option<Plot> {
        Some(self.space.with_centers(self.space.plot(|_| None, &[])?, &self.centers, "μ"))
    }
}

impl Run for Voronoi {
    fn summary(&self) -> String {
        "boundaries between centers".into()
    }

    fn outline(&self) -> Vec<&'static str> {
        vec!["Equate two distances", "Cancel the squares", "Overlap the half-spaces"]
    }

    fn phases(&self) -> Vec<Phase> {
        let pair = |round: usize| {
            [
                Phase::new(round, stage::START, "Equate", 1, 0),
                Phase::new(round, stage::START + 1, "Simplify", 1, 1),
            ]
        };
        (1..=self.pairs.len())
            .flat_map(pair)
            .chain([Phase::new(END, stage::RESULT, "Regions", 1, 2)])
            .collect()
    }

    fn round_title(&self, round: usize) -> String {
        format!("Boundary {round}")
    }

    fn scene(&self, place: Place) -> Scene {
        let Some(pair @ [a, b]) = self.pairs.get(place.round.wrapping_sub(1)).copied() else {
            let sentence = "A region is where its center beats every other: an overlap of half-spaces. Each half-space holds the \
                            segment between any two of its points, so the overlap does too. That is why the regions are convex.";
            let line = |[a, b]: &[usize; 2]| {
                format!(
                    "{} | {}:  {}",
                    numbered("μ", *a),
                    numbered("μ", *b),
                    bisector::equation(&self.space, &self.centers[*a], &self.centers[*b])
                )
            };
            return Scene::new(sentence)
                .working(self.pairs.iter().take(3).map(line))
                .figure(self.plot().map(|plot| self.space.with_regions(plot, &self.centers)));
        };
        let [equate, simplify] = bisector::scenes(&self.space, &self.centers[a], &self.centers[b]);
        if place.stage == stage::START {
            equate
        } else {
            simplify.ask(bisector::FORM, self.query(pair))
        }
    }

    fn sheet(&self, round: usize) -> Vec<Grid> {
        let blank = |pair: &[usize; 2]| {
            (
                format!("{} and {}", numbered("μ", pair[0]), numbered("μ", pair[1])),
                self.query(*pair),
            )
        };
        if round == END {
            vec![Grid::list(
                &crate::words::capitalized(bisector::FORM),
                self.pairs.iter().map(blank),
            )]
        } else {
            vec![]
        }
    }

    fn given_figure(&self) -> Option<Figure> {
        self.plot().map(Figure::from)
    }
}
