//! The data as given, and the scenes that prepare and measure them.

mod pair;
mod prepare;

pub use pair::{distance_grid, edit_grid, edit_line, matrix_step, pair_at, pair_scenes};
pub use prepare::{preparation, preparation_grids, preparation_scene};

use super::{Metric, Space};
use crate::data::{Content, Value};
use crate::number::{Number, Scalar};
use crate::trace::{Cell, Dot, Mark, Plot, Table, thinned, window};

const MATRIX_SHOWN: usize = 14;
const COLUMNS_SHOWN: usize = 12;

/// A symmetric matrix, shown above its diagonal. `cell` is asked for rows and columns with `row < column`.
pub fn matrix_table(
    title: &str,
    size: usize,
    diagonal: usize,
    active: &[usize],
    name: impl Fn(usize) -> String,
    cell: impl Fn(usize, usize) -> Cell,
) -> Table {
    let shown = window(size, active, if size <= MATRIX_SHOWN { size } else { 8 });
    let names: Vec<String> = shown.iter().map(|index| name(*index)).collect();
    let mut table = Table::new(title, std::iter::once(String::new()).chain(names.clone()));
    for (row, heading) in shown.iter().zip(names) {
        let entry = |column: &usize| match row.cmp(column) {
            std::cmp::Ordering::Less => cell(*row, *column),
            std::cmp::Ordering::Equal => {
                Cell { mark: Mark::Faint, ..Cell::new(diagonal.to_string()) }
            }
            std::cmp::Ordering::Greater => Cell::default(),
        };
        table
            .rows
            .push(std::iter::once(Cell::new(heading)).chain(shown.iter().map(entry)).collect());
    }
    let find = |wanted: fn(&Cell) -> bool| {
        table
            .rows
            .iter()
            .enumerate()
            .find_map(|(row, cells)| Some((row, cells.iter().position(wanted)?)))
    };
    table.focus = find(|cell| cell.fresh)
        .or_else(|| find(|cell| cell.mark == Mark::Best))
        .or_else(|| find(|cell| cell.mark == Mark::Used));
    table.omitted = size - shown.len();
    table
}

impl Space {
    pub fn matrix_title(&self) -> &'static str {
        if self.is_similarity() { "Similarities" } else { "Distances" }
    }

    /// The data as the problem gives them.
    pub fn data_table(&self, active: &[usize]) -> Table {
        let data = &self.data;
        let named = |point: usize, cells: Vec<Cell>| {
            let name = Cell::new(crate::words::clipped(&data.label(point), 18));
            std::iter::once(name)
                .chain(
                    cells
                        .into_iter()
                        .take(COLUMNS_SHOWN)
                        .map(|cell| cell.used(active.contains(&point))),
                )
                .collect()
        };
        let table = |header: Vec<String>, cells: &dyn Fn(usize) -> Vec<Cell>| {
            let header =
                std::iter::once(String::new()).chain(header.into_iter().take(COLUMNS_SHOWN));
            Table::new("Data", header)
                .rows(self.len(), active.last().copied(), |point| named(point, cells(point)))
        };
        match &data.content {
            Content::Distances(matrix) | Content::Similarities(matrix) => {
                let cell = |a, b| {
                    Cell::number(&matrix.get(a, b)).used(active.contains(&a) && active.contains(&b))
                };
                matrix_table(
                    self.matrix_title(),
                    self.len(),
                    self.is_similarity().into(),
                    active,
                    |point| data.name(point),
                    cell,
                )
            }
            Content::Points(points) => table(self.axes().to_vec(), &|point| {
                points.row(point).iter().take(COLUMNS_SHOWN).map(Cell::number).collect()
            }),
            Content::Records(records) => {
                let header = (0..records[0].len())
                    .map(|field| super::encode::field_name(data, field))
                    .collect();
                table(header, &|point| {
                    records[point].iter().map(|field| Cell::value(data, field)).collect()
                })
            }
            Content::Merges(merges) => Table::new("Merges", ["", "joins", "with", "at height"])
                .rows(merges.len(), None, |index| {
                    let (a, b, height) = &merges[index];
                    vec![
                        Cell::new((index + 1).to_string()),
                        Cell::new(data.name(*a)),
                        Cell::new(data.name(*b)),
                        Cell::number(height),
                    ]
                }),
            _ => table(vec![data.key().trim_end_matches('s').into()], &|point| {
                vec![Cell::new(crate::words::clipped(
                    &data.brief(&data.item(point)).replace('\n', " "),
                    60,
                ))]
            }),
        }
    }

    /// A point's name with its coordinates, where those are short and say something more.
    pub fn heading(&self, point: usize) -> String {
        match self.vectors().filter(|points| points.dimensions <= 3 && self.is_exact()) {
            Some(points) if !self.data.named_by_value() || self.scaling.is_some() => {
                let place = self.data.decimal(&Value::Coordinates(points.row(point).into_owned()));
                format!("{} {place}", self.data.name(point))
            }
            _ => self.data.name(point),
        }
    }

    /// The points in their clusters, where there are coordinates to draw.
    pub fn plot(&self, cluster: impl Fn(usize) -> Option<usize>, active: &[usize]) -> Option<Plot> {
        let points = self.vectors().filter(|_| self.data.points().is_some())?;
        let dot = |point: usize| {
            let active = active.iter().take(40).any(|own| *own == point);
            let label =
                if self.len() <= 26 || active { self.data.name(point) } else { String::new() };
            Dot { at: points.row(point).into_owned(), label, cluster: cluster(point), active }
        };
        let dots: Vec<Dot> = thinned(self.len(), active).into_iter().map(dot).collect();
        let omitted = self.len() - dots.len();
        // The active points differ from step to step, and must not change the scale.
        let frame = if omitted > 0 {
            self.corners.get_or_init(|| points.corners()).to_vec()
        } else {
            vec![]
        };
        Some(Plot { axes: self.axes().to_vec(), omitted, dots, frame, ..Plot::default() })
    }

    /// Adds centers to a plot, named by `symbol`.
    pub fn with_centers(&self, mut plot: Plot, centers: &[Vec<Number>], symbol: &str) -> Plot {
        let center = |(cluster, at): (usize, &Vec<Number>)| Dot {
            at: f64::all(at),
            label: crate::words::numbered(symbol, cluster),
            cluster: Some(cluster),
            active: false,
        };
        plot.centers = centers.iter().enumerate().map(center).collect();
        plot
    }

    /// Adds the regions that are nearest to each center.
    pub fn with_regions(&self, mut plot: Plot, centers: &[Vec<Number>]) -> Plot {
        if matches!(self.metric, Metric::Hamming | Metric::Jaccard)
            || (self.metric == Metric::Cosine && plot.axes.len() == 1)
        {
            return plot;
        }
        if plot.axes.len() == 1 {
            let mut sorted: Vec<&Number> = centers.iter().map(|center| &center[0]).collect();
            sorted.sort_by(|a, b| a.float().total_cmp(&b.float()));
            sorted.dedup();
            let middles =
                sorted.windows(2).map(|pair| Number::mean([pair[0].clone(), pair[1].clone()]));
            plot.boundaries = middles.map(|middle| (middle.float(), middle.compact())).collect();
        }
        if plot.axes.len() != 2 {
            return plot;
        }
        let (metric, hand) = (self.metric.clone(), crate::trace::Hand::default());
        let centers: Vec<Vec<f64>> = centers.iter().map(|center| f64::all(center)).collect();
        plot.with_regions(move |place| {
            let distances =
                centers.iter().map(|center| metric.between(&place, center, &hand)).enumerate();
            distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(center, _)| center)
        })
    }

    /// How a distance is measured, as a sentence.
    pub fn recipe(&self) -> &'static str {
        if self.is_a_line() {
            "On a line, the distance is the gap between the two numbers."
        } else {
            self.metric.recipe()
        }
    }

    fn is_a_line(&self) -> bool {
        self.metric == Metric::Euclidean
            && self.vectors().is_some_and(|points| points.dimensions == 1)
    }

    /// The metric, encoding and scaling, as phrases for a problem's statement.
    pub fn described(&self) -> Vec<String> {
        let metric = (self.metric != Metric::Given && !self.is_a_line())
            .then(|| format!("{} distance", self.metric.title()));
        let encoding = self.encoding.map(|encoding| {
            format!("{} encoding", encoding.replace("onehot", "one-hot").replace("tfidf", "tf-idf"))
        });
        let scaling = self.scaling.as_ref().map(|scaling| {
            format!("{} scaling", if scaling.zscore { "z-score" } else { "min-max" })
        });
        [encoding, scaling, metric].into_iter().flatten().collect()
    }
}
