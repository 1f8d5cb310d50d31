//! The distance between two points, worked step by step.

use super::matrix_table;
use crate::data::{Content, Triangle};
use crate::metric::edit::{cell, edits};
use crate::metric::{Metric, Space, edit_table};
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Cell, Grid, Scene, Table, window};
use crate::words::{counted, listed};

/// Longer strings go straight to the finished table.
const EDIT_ROWS_WORKED: usize = 12;

/// The two points of the pair with this index.
pub fn pair_at(index: usize) -> (usize, usize) {
    let high = (1 + 8 * index).isqrt().div_ceil(2);
    (index - Triangle::index(high, 0), high)
}

fn query(space: &Space, function: &str, a: usize, b: usize) -> String {
    format!("{function}({}, {})", space.data.reference(a), space.data.reference(b))
}

pub fn pair_scenes(space: &Space, a: usize, b: usize) -> Vec<Scene> {
    match &space.data.content {
        Content::Strings(strings) if space.metric == Metric::Edit => {
            edit_scenes(space, strings, a, b)
        }
        _ => vec![measuring(space, a, b).table(side_by_side(space, a, b))],
    }
}

/// One cell of the starting matrix, with the cells before it filled in.
pub fn matrix_step(space: &Space, index: usize) -> Scene {
    let (a, b) = pair_at(index);
    let entry = |row: usize, column: usize| match Triangle::index(row, column) {
        at if at <= index => {
            Cell::number(&space.distance(row, column)).fresh(at == index).best(at == index)
        }
        _ => Cell::pending(),
    };
    measuring(space, a, b).table(matrix_table(
        "Distances",
        space.len(),
        0,
        &[a, b],
        |point| space.data.name(point),
        entry,
    ))
}

fn measuring(space: &Space, a: usize, b: usize) -> Scene {
    let names = format!("({}, {})", space.data.name(a), space.data.name(b));
    let mut scene = Scene::new(space.recipe());
    if space.metric.has_similarity() || space.is_similarity() {
        scene = scene.working([space.similarity::<Worked>(a, b).line(&format!("s{names}"))]);
        scene = scene.ask(format!("the similarity s{names}"), query(space, "similarity", a, b));
    }
    if !space.is_similarity() {
        let distance = if a == b { Worked::count(0) } else { space.measured(a, b) };
        scene = scene
            .working([distance.line(&format!("d{names}"))])
            .ask(format!("the distance d{names}"), query(space, "distance", a, b));
    }
    let plot = space.plot(|_| None, &[a, b]).zip(space.vectors()).map(|(mut plot, points)| {
        plot.segments.push([points.row(a).into_owned(), points.row(b).into_owned()]);
        plot
    });
    scene.figure(plot)
}

/// The two items, position by position, with the positions that count marked.
fn side_by_side(space: &Space, a: usize, b: usize) -> Table {
    let (header, mut rows): (Vec<String>, [Vec<Cell>; 2]) =
        match (&space.data.content, space.vectors()) {
            (_, Some(points)) => (
                space.axes().to_vec(),
                [a, b].map(|point| points.row(point).iter().map(Cell::number).collect()),
            ),
            (Content::Strings(strings), _) => (
                (1..=strings[a].len()).map(|position| position.to_string()).collect(),
                [a, b]
                    .map(|point| strings[point].iter().map(|letter| Cell::new(*letter)).collect()),
            ),
            (Content::Records(records), _) => (
                space.axes().to_vec(),
                [a, b].map(|point| {
                    records[point].iter().map(|field| Cell::value(&space.data, field)).collect()
                }),
            ),
            _ => return space.data_table(&[a, b]),
        };
    let [first, second] = &mut rows;
    for (first, second) in first.iter_mut().zip(second) {
        let counts = match space.metric {
            Metric::Hamming => first.text != second.text,
            Metric::Jaccard => first.text != "0" && second.text != "0",
            _ => false,
        };
        (*first, *second) = (first.clone().used(counts), second.clone().used(counts));
    }
    let mut table = Table::new(
        "The two items",
        std::iter::once(String::new()).chain(header.into_iter().take(40)),
    );
    let titled = |name: String, cells: Vec<Cell>| {
        std::iter::once(Cell::new(name)).chain(cells.into_iter().take(40)).collect()
    };
    table.rows = [a, b]
        .into_iter()
        .zip(rows)
        .map(|(point, cells)| titled(space.data.label(point), cells))
        .collect();
    if let Metric::Gower(ranges) = &space.metric {
        table.rows.push(titled(
            "range".into(),
            ranges
                .iter()
                .map(|range| range.as_ref().map_or_else(Cell::pending, Cell::number))
                .collect(),
        ));
    }
    table
}

fn prefix(letters: &[char]) -> String {
    crate::words::clipped(&letters.iter().collect::<String>(), 24)
}

/// The arithmetic of the edit table's cell for two prefixes, neither of them empty.
pub fn edit_line(space: &Space, table: &[Vec<Number>], from: &[char], to: &[char]) -> String {
    let corner: Vec<Vec<Worked>> = table[from.len() - 1..=from.len()]
        .iter()
        .map(|row| Worked::all(&row[to.len() - 1..=to.len()]))
        .collect();
    cell(&corner, 1, 1, from.last() == to.last(), &space.hand).line(&format!(
        "d({}, {})",
        prefix(from),
        prefix(to)
    ))
}

fn edit_scenes(space: &Space, strings: &[Vec<char>], a: usize, b: usize) -> Vec<Scene> {
    let (from, to) = (&strings[a], &strings[b]);
    let numbers: Vec<Vec<Number>> = edit_table(strings, a, b, &space.hand);
    let shown = window(to.len() + 1, &[to.len()], 24);
    let table = |active: usize, entry: &dyn Fn(usize, usize, Cell) -> Cell| {
        let letter = |letters: &[char], at: usize| {
            at.checked_sub(1).map_or('-', |at| letters[at]).to_string()
        };
        let header = std::iter::once(String::new()).chain(shown.iter().map(|j| letter(to, *j)));
        Table::new("Edit table", header).rows(from.len() + 1, Some(active), |i| {
            std::iter::once(Cell::new(letter(from, i)))
                .chain(shown.iter().map(|j| entry(i, *j, Cell::number(&numbers[i][*j]))))
                .collect()
        })
    };
    let worked_rows =
        if from.len().max(to.len()) <= EDIT_ROWS_WORKED && !to.is_empty() { from.len() } else { 0 };
    let mut scenes: Vec<Scene> = (1..=worked_rows)
        .map(|row| {
            let name = format!("d({}, {})", prefix(&from[..row]), prefix(to));
            Scene::new(format!(
                "Row {}: each cell is the least of above + 1 (delete), left + 1 (insert) and diagonal + 1 (change; + 0 if the letters match).",
                from[row - 1]
            ))
            .working([edit_line(space, &numbers, &from[..row], to)])
            .table(table(row, &|i, j, cell| if i > row && j > 0 { Cell::pending() } else { cell.fresh(i == row && j > 0).best(i == row && j == to.len()) }))
            .ask(format!("the last cell of the row, {name}"), edit_query(space, a, b, row, to.len()))
        })
        .collect();
    let (path, words) = edits(&numbers, from, to);
    let distance: Worked = if a == b { Worked::count(0) } else { space.measured(a, b) };
    let summary = format!(
        "{} becomes {} in {}: {}.",
        prefix(from),
        prefix(to),
        counted(words.len(), "edit"),
        listed(words)
    );
    scenes.push(
        Scene::new(format!(
            "The last cell is the distance, and the marked path gives the edits. {summary}"
        ))
        .working([distance.line(&format!("d({}, {})", prefix(from), prefix(to)))])
        .table(table(from.len(), &|i, j, cell| {
            cell.used(path.contains(&(i, j))).best((i, j) == path[0])
        })),
    );
    scenes
}

fn edit_query(space: &Space, a: usize, b: usize, i: usize, j: usize) -> String {
    format!("prefix_distance({}, {}, {i}, {j})", space.data.reference(a), space.data.reference(b))
}

/// The blanks of one pair's edit table.
pub fn edit_grid(space: &Space, a: usize, b: usize) -> Option<Grid> {
    let Content::Strings(strings) = &space.data.content else { return None };
    let (from, to) = (&strings[a], &strings[b]);
    let title = format!("Edit table for {} and {}", space.data.name(a), space.data.name(b));
    let row = |grid: Grid, i: usize| {
        grid.row(from[i - 1], (1..=to.len()).map(|j| edit_query(space, a, b, i, j)))
    };
    (space.metric == Metric::Edit && from.len().max(to.len()) <= EDIT_ROWS_WORKED)
        .then(|| (1..=from.len()).fold(Grid::new(title, to.clone()), row))
}

/// The blanks of the matrix between all points.
pub fn distance_grid(space: &Space, function: &str) -> Grid {
    let count = space.len();
    let title = format!(
        "{} between the points",
        if function == "distance" { "Distances" } else { "Similarities" }
    );
    let grid = Grid::new(title, (1..count).map(|point| space.data.name(point)));
    (0..count.saturating_sub(1)).fold(grid, |grid, a| {
        grid.row(
            space.data.name(a),
            (1..count).map(|b| (a < b).then(|| query(space, function, a, b))),
        )
    })
}
