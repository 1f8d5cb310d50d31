//! What every method's finished run can do, and the trace that holds one.

use super::centered::{self, Centered};
use super::hierarchy::Hierarchy;
use super::measures::partition::Clustering;
use super::{Call, Spec, Story};
use crate::data::CENTERS;
use crate::fault::{Result, refuse};
use crate::metric::{Space, scenes};
use crate::trace::{Figure, Grid, Hand, Phase, Place, Rule, Scene, Table, Tie, Ways};
use crate::words::capitalized;
use std::any::Any;
use std::sync::{Arc, OnceLock};

/// Nobody works a larger problem by hand, so its worksheet has final answers only.
pub const WORKSHEET_LIMIT: usize = 40;
/// What setting up a run and reading from it add to the watch's count of work.
const WORK_OF_A_START: usize = 250;

/// The rounds on a worksheet, besides the start and the final answers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pages {
    Fixed(usize),
    /// The student adds rounds, because their number is part of the answer.
    Open,
}

pub(super) trait Run: Any + Send + Sync {
    /// The method and its main setting, for a title bar.
    fn summary(&self) -> String;
    fn outline(&self) -> Vec<&'static str>;
    fn phases(&self) -> Vec<Phase>;
    fn round_title(&self, round: usize) -> String;
    fn scene(&self, place: Place) -> Scene;
    /// The blanks of one round; `END` gives the final answers.
    fn sheet(&self, round: usize) -> Vec<Grid>;

    fn pages(&self) -> Pages {
        Pages::Fixed(0)
    }

    /// Those that can change what the run does later, in the order met.
    fn ties(&self) -> &[Tie] {
        &[]
    }

    /// The tie that a step settles, whether or not anything later rests on it.
    fn tie_at(&self, place: Place) -> Option<Tie> {
        self.ties().iter().find(|tie| tie.address.place == place).cloned()
    }

    /// The other routes that books teach through it.
    fn ways(&self) -> &'static [Ways] {
        &[]
    }

    /// For a tree, the arithmetic behind one round's height.
    fn height_lines(&self, _round: usize) -> Vec<String> {
        vec![]
    }

    /// Whether `ties` lists every choice among equals.
    fn knows_its_ties(&self) -> bool {
        true
    }

    /// Runs with equal fingerprints after a round have the same future.
    fn state(&self, _round: usize) -> Option<u64> {
        None
    }

    /// The figure that belongs to the question, with no result in it.
    fn given_figure(&self) -> Option<Figure> {
        None
    }

    /// What a question must say of a method that books define in several ways.
    fn given_rule(&self) -> Option<&'static str> {
        None
    }

    /// The data as a question gives them, where they are more than the points.
    fn given_table(&self) -> Option<Table> {
        None
    }

    fn centered(&self) -> Option<&dyn Centered> {
        None
    }

    fn hierarchy(&self) -> Option<&Hierarchy> {
        None
    }

    /// The partition that a query means.
    fn clustering(&self, call: &Call) -> Result<Clustering> {
        match (self.centered(), self.hierarchy()) {
            (Some(run), _) => Ok(run.clustering(centered::round_asked(call)?)),
            (_, Some(hierarchy)) => hierarchy.clustering(call),
            _ => {
                refuse!("this problem has no clusters"; "give it a clustering `method`, or a partition as `clusters`")
            }
        }
    }
}

/// A problem run by one hand. The method starts only when something needs it.
pub struct Trace {
    pub spec: Spec,
    pub space: Space,
    run: OnceLock<Result<Arc<dyn Run>>>,
}

impl Trace {
    pub fn new(spec: &Spec, hand: Hand) -> Result<Self> {
        hand.watch.spend(WORK_OF_A_START);
        let space = Space::new(spec.data.clone(), &spec.settings, hand, spec.data.len())?;
        Ok(Self { spec: spec.clone(), space, run: OnceLock::new() })
    }

    pub fn of(spec: &Spec) -> Result<Self> {
        Self::new(spec, Hand::default())
    }

    /// The same run with some ties settled differently.
    pub fn with_picks_of(&self, other: &Hand) -> Self {
        self.space.hand.watch.spend(WORK_OF_A_START);
        let space = self.space.on_branch(self.space.hand.clone().on_branch_of(other));
        Self { spec: self.spec.clone(), space, run: OnceLock::new() }
    }

    pub(super) fn run(&self) -> Result<&Arc<dyn Run>> {
        let start = || (self.spec.method.start)(&self.space, &self.spec.settings).map(Arc::from);
        self.run.get_or_init(start).as_ref().map_err(Clone::clone)
    }

    fn started(&self) -> Option<&Arc<dyn Run>> {
        self.run.get()?.as_ref().ok()
    }

    pub fn story(&self) -> Result<Story> {
        Ok(Story::new(self, self.run()?.clone(), vec![]))
    }

    /// The story with a function's own working at its end; that working alone, if the function needed no run.
    pub fn story_ending_in(&self, scenes: Vec<Scene>) -> Result<Story> {
        let run = self
            .started()
            .filter(|run| run.pages() != Pages::Fixed(0) || run.hierarchy().is_some());
        Ok(Story::new(self, run.cloned().unwrap_or_else(|| Arc::new(super::story::Aside)), scenes))
    }

    /// The ties met so far: none, if nothing has needed the run.
    pub fn ties(&self) -> &[Tie] {
        self.started().map_or(&[], |run| run.ties())
    }

    pub fn knows_its_ties(&self) -> bool {
        self.started().is_none_or(|run| self.space.is_exact() && run.knows_its_ties())
    }

    pub fn state(&self, round: usize) -> Option<u64> {
        self.started()?.state(round)
    }

    pub fn ways(&self) -> &'static [Ways] {
        self.started().map_or(&[], |run| run.ways())
    }

    pub fn rules(&self) -> Vec<&'static Rule> {
        self.space.rules().into_iter().chain(self.spec.method.rules.iter().copied()).collect()
    }

    /// The problem as a question gives it: no results, and nothing about the settings in `except`.
    pub fn statement(&self, except: &[String]) -> Result<Scene> {
        if self.space.is_empty() {
            return Ok(Scene::default());
        }
        let method = (self.spec.method.name != "none"
            && !except.iter().any(|name| name == "method"))
        .then(|| self.spec.method.title.to_string());
        let measure = if except
            .iter()
            .any(|name| crate::metric::SETTINGS.iter().any(|setting| setting.answers_to(name)))
        {
            vec![]
        } else {
            self.space.described()
        };
        let phrases: Vec<String> =
            method.into_iter().chain(self.spec.phrases(except)).chain(measure).collect();
        let mut figure =
            self.run()?.given_figure().or_else(|| self.space.plot(|_| None, &[]).map(Figure::from));
        if let Some(Figure::Plot(plot)) = &mut figure {
            plot.centers.retain(|_| !except.iter().any(|name| CENTERS.answers_to(name)));
        }
        let table = self.run()?.given_table().unwrap_or_else(|| self.space.data_table(&[]));
        Ok(Scene::new(capitalized(&phrases.join(" · ")))
            .working(self.run()?.given_rule().map(String::from))
            .table(table)
            .figure(figure))
    }

    pub fn pages(&self) -> Result<Pages> {
        Ok(if self.space.len() > WORKSHEET_LIMIT { Pages::Fixed(0) } else { self.run()?.pages() })
    }

    /// One page of the worksheet: its title and its blanks.
    pub fn sheet(&self, round: usize) -> Result<(String, Vec<Grid>)> {
        let run = self.run()?;
        let mut grids = match round {
            0 if self.space.len() > WORKSHEET_LIMIT => vec![],
            0 => scenes::preparation_grids(&self.space).into_iter().chain(run.sheet(0)).collect(),
            _ => run.sheet(round),
        };
        grids.retain(|grid| grid.queries().next().is_some());
        Ok((
            if round == crate::trace::END {
                "Final answers".into()
            } else {
                run.round_title(round)
            },
            grids,
        ))
    }
}
