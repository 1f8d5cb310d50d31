//! The registry of methods. Each has a folder with its settings, algorithm, scenes, queries, mistakes and recipes.

mod agglomerative;
mod bisecting;
mod centered;
mod choose_k;
mod diana;
mod function;
mod fuzzy;
mod given;
mod gmm;
mod hierarchy;
mod kmeans;
mod kmedoids;
mod knn;
mod measures;
mod plain;
mod recipe;
mod run;
mod soft;
mod spec;
mod story;
mod voronoi;
mod xmeans;

pub use function::{Call, Function, Numbering, Reading, Sees, Working};
pub use recipe::{Draft, Level, Maker, Recipe};
pub use run::{Pages, Trace, WORKSHEET_LIMIT};
pub use spec::Spec;
pub use story::Story;

use crate::data::{Setting, Settings, TIES};
use crate::fault::{Fault, Result};
use crate::metric::{self, Space};
use crate::trace::{MISCOPIED_NUMBER, NEIGHBORING_VALUE, Rule};
use crate::words::spells;
use itertools::Itertools;
use run::Run;
use std::sync::LazyLock;

/// In teaching order.
pub static METHODS: &[&Method] = &[
    &kmeans::METHOD,
    &agglomerative::METHOD,
    &kmedoids::METHOD,
    &diana::METHOD,
    &bisecting::METHOD,
    &knn::METHOD,
    &plain::METHOD,
    &given::METHOD,
    &voronoi::METHOD,
    &choose_k::ELBOW,
    &choose_k::SILHOUETTE,
    &xmeans::METHOD,
    &fuzzy::METHOD,
    &gmm::METHOD,
];

#[derive(Debug)]
pub struct Method {
    pub name: &'static str,
    pub synonyms: &'static [&'static str],
    pub title: &'static str,
    pub about: &'static str,
    /// Whether GATE's syllabus names it.
    pub on_syllabus: bool,
    /// Whether its run is worth showing beside another method's on the same data.
    pub is_comparable: bool,
    pub settings: &'static [&'static Setting],
    /// Its own query functions and its family's.
    pub functions: &'static [&'static [Function]],
    pub rules: &'static [&'static Rule],
    pub recipes: &'static [Recipe],
    start: fn(&Space, &Settings) -> Result<Box<dyn Run>>,
}

impl Method {
    pub fn named(name: &str) -> Result<&'static Self> {
        let answers = |method: &&&Self| {
            std::iter::once(&method.name).chain(method.synonyms).any(|own| spells(name, own))
        };
        let unknown = || {
            Fault::unknown("method", name, METHODS.iter().map(|method| method.name)).on("method")
        };
        METHODS.iter().find(answers).copied().ok_or_else(unknown)
    }

    /// The one that a new problem on points starts with.
    pub fn first_for_points() -> &'static Self {
        &kmeans::METHOD
    }

    /// The one that a new problem with no coordinates starts with.
    pub fn first_for_distances() -> &'static Self {
        &agglomerative::METHOD
    }

    /// Whether it only stands for data to which no method has been given.
    pub fn is_no_method(&self) -> bool {
        std::ptr::eq(self, &plain::METHOD)
    }

    /// Its own settings, then those that any problem may have.
    pub fn all_settings(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        let ties = self.settings.iter().all(|setting| setting.name != TIES.name).then_some(&TIES);
        self.settings.iter().copied().chain(metric::SETTINGS).chain(ties)
    }

    pub fn takes(&self, name: &str) -> bool {
        self.all_settings().any(|setting| setting.answers_to(name))
    }

    /// Its own functions, then those that any problem has.
    pub fn all_functions(&self) -> impl Iterator<Item = &'static Function> + use<> {
        self.functions.iter().copied().chain(COMMON_FUNCTIONS).flatten()
    }
}

/// The functions of any data and of any partition.
pub static COMMON_FUNCTIONS: [&[Function]; 6] = [
    measures::distances::FUNCTIONS,
    measures::partition::FUNCTIONS,
    measures::silhouette::FUNCTIONS,
    measures::optimum::FUNCTIONS,
    kmeans::seeding::FUNCTIONS,
    voronoi::FUNCTIONS,
];

pub fn all_settings() -> impl Iterator<Item = &'static Setting> {
    static ALL: LazyLock<Vec<&Setting>> = LazyLock::new(|| {
        METHODS
            .iter()
            .flat_map(|method| method.all_settings())
            .unique_by(|setting| setting.name)
            .collect()
    });
    ALL.iter().copied()
}

pub fn all_recipes() -> impl Iterator<Item = (&'static Method, &'static Recipe)> {
    METHODS.iter().flat_map(|method| method.recipes.iter().map(move |recipe| (*method, recipe)))
}

/// Every mistake and convention, once for each id.
pub fn all_rules() -> impl Iterator<Item = &'static Rule> {
    let of_method = |method: &&'static Method| {
        method.rules.iter().chain(method.all_functions().flat_map(|function| function.rules))
    };
    let particular =
        metric::mistakes::RULES.iter().chain(METHODS.iter().flat_map(of_method)).copied();
    [&MISCOPIED_NUMBER, &NEIGHBORING_VALUE].into_iter().chain(particular).unique_by(|rule| rule.id)
}
