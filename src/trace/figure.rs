//! Figures as geometry, for any painter to draw.

use super::Dendrogram;
use itertools::Itertools;
use std::fmt;
use std::sync::Arc;

const DOT_LIMIT: usize = 400;

#[derive(Clone, Debug)]
pub enum Figure {
    Plot(Plot),
    Dendrogram(Dendrogram),
    Curve(Curve),
    Bars(Bars),
}

impl Figure {
    pub fn title(&self) -> &str {
        match self {
            Self::Plot(plot) if plot.axes.len() == 1 => "Number line",
            Self::Plot(_) => "Plot",
            Self::Dendrogram(_) => "Dendrogram",
            Self::Curve(curve) => &curve.title,
            Self::Bars(bars) => &bars.title,
        }
    }

    /// Whether it shows two of more columns, so that points may look nearer than they are.
    pub fn is_projection(&self) -> bool {
        matches!(self, Self::Plot(plot) if plot.axes.len() > 2)
    }

    /// What it leaves out, or nothing.
    pub fn caveat(&self) -> String {
        match self {
            Self::Plot(plot) => {
                let (columns, shown) = (plot.axes.len(), plot.dots.len());
                let flattened =
                    self.is_projection().then(|| format!("2 of {columns} axes: gaps look smaller"));
                let thinned = (plot.omitted > 0)
                    .then(|| format!("{shown} of {} points", shown + plot.omitted));
                flattened.into_iter().chain(thinned).join("; ")
            }
            Self::Dendrogram(tree) => tree.caveat(),
            _ => String::new(),
        }
    }

    /// The figure without anything that tells what comes next.
    pub fn without_hints(self) -> Self {
        match self {
            Self::Plot(mut plot) => {
                plot.dots.iter_mut().for_each(|dot| dot.active = false);
                Self::Plot(Plot { regions: None, boundaries: vec![], ..plot })
            }
            Self::Dendrogram(dendrogram) => Self::Dendrogram(dendrogram.without_hints()),
            other => other,
        }
    }
}

macro_rules! figure_from {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Figure {
            fn from(figure: $kind) -> Self {
                Self::$kind(figure)
            }
        }
    )*};
}
figure_from!(Plot, Dendrogram, Curve, Bars);

/// Points in any number of dimensions. One axis makes a number line; with more, the painter picks two.
#[derive(Clone, Debug, Default)]
pub struct Plot {
    pub axes: Vec<String>,
    pub dots: Vec<Dot>,
    pub centers: Vec<Dot>,
    /// Lines from one place to another, such as the path of a center.
    pub segments: Vec<[Vec<f64>; 2]>,
    /// Places that stay in view, so that the scale holds still from step to step.
    pub frame: Vec<Vec<f64>>,
    pub regions: Option<Regions>,
    /// Where regions meet on a number line.
    pub boundaries: Vec<(f64, String)>,
    /// The symbols that stand for classes, with the classes' names.
    pub legend: Vec<(usize, String)>,
    /// Points that a large plot leaves out.
    pub omitted: usize,
}

/// Which center owns a place in the plane.
#[derive(Clone)]
pub struct Regions(Arc<dyn Fn([f64; 2]) -> usize + Send + Sync>);

impl Regions {
    pub fn at(&self, place: [f64; 2]) -> usize {
        self.0(place)
    }
}

impl fmt::Debug for Regions {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Regions")
    }
}

#[derive(Clone, Debug, Default)]
pub struct Dot {
    pub at: Vec<f64>,
    pub label: String,
    pub cluster: Option<usize>,
    pub active: bool,
}

impl Plot {
    pub fn with_regions(self, owner: impl Fn([f64; 2]) -> usize + Send + Sync + 'static) -> Self {
        Self { regions: Some(Regions(Arc::new(owner))), ..self }
    }

    /// The least and greatest value on an axis, never equal.
    pub fn extent(&self, axis: usize) -> (f64, f64) {
        let places = self.dots.iter().chain(&self.centers).map(|dot| &dot.at).chain(&self.frame);
        let values =
            places.filter_map(|place| place.get(axis).copied()).filter(|value| value.is_finite());
        match values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
            Some((low, high)) if low < high => (low, high),
            Some((only, _)) => (only - only.abs().max(2.0) / 2.0, only + only.abs().max(2.0) / 2.0),
            None => (0.0, 1.0),
        }
    }
}

/// The points that a plot of `total` shows: an even sample, and the active ones.
pub fn thinned(total: usize, active: &[usize]) -> Vec<usize> {
    let shown = total.min(DOT_LIMIT);
    let mut points: Vec<usize> = (0..shown)
        .map(|index| index * total / shown)
        .chain(active.iter().copied().take(40))
        .collect();
    points.sort_unstable();
    points.dedup();
    points
}

/// The shapes and colors of the first few cluster symbols.
const LOOKS: [[&str; 2]; 4] =
    [["circle", "blue"], ["square", "purple"], ["triangle", "green"], ["diamond", "red"]];

/// A symbol for each class. One that is named after a shape or a color gets it, and no other does.
pub fn looks_of_classes(names: &[String]) -> Vec<usize> {
    let named_look = |name: &String| {
        let name = name.to_lowercase();
        LOOKS.iter().position(|words| words.contains(&name.trim_end_matches('s')))
    };
    let owners: Vec<Option<usize>> = (0..LOOKS.len())
        .map(|look| names.iter().position(|name| named_look(name) == Some(look)))
        .collect();
    let mut free = (0..).filter(|look| owners.get(*look).is_none_or(Option::is_none));
    let look = |class: usize| {
        owners.iter().position(|owner| *owner == Some(class)).or_else(|| free.next())
    };
    (0..names.len()).filter_map(look).collect()
}

/// A value for each whole number, such as the SSE for each K.
#[derive(Clone, Debug, Default)]
pub struct Curve {
    pub title: String,
    pub points: Vec<(usize, f64)>,
    pub active: Option<usize>,
    /// The whole numbers that the axis spans.
    pub span: (usize, usize),
    /// Whether to draw the straight line between the ends.
    pub chord: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Bars {
    pub title: String,
    pub bars: Vec<Bar>,
    pub range: (f64, f64),
}

#[derive(Clone, Debug, Default)]
pub struct Bar {
    pub label: String,
    pub value: f64,
    pub text: String,
    pub cluster: Option<usize>,
    pub active: bool,
}
