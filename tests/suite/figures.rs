//! Figures tell the truth, read back from the cells that they are painted in.

use crate::support::*;
use cluster_tutor::number::Dice;
use cluster_tutor::terminal::paint::{self, Theme};
use cluster_tutor::trace::{Figure, looks_of_classes};
use itertools::Itertools;

/// The rows of a figure, and its caveat.
fn painted(figure: &Figure, (width, height): (u16, u16)) -> (Vec<Vec<char>>, String) {
    let mut caveat = String::new();
    let rows = paint::to_text(width, height, |area, buffer| {
        caveat = paint::figure(figure, [0, 1], area, buffer, Theme::default()).caveat;
    });
    (rows.iter().map(|row| row.chars().collect()).collect(), caveat)
}

fn first_figure(toml: &str) -> Figure {
    solver(toml).trace.statement(&[]).unwrap().figure.unwrap()
}

fn cells_with(rows: &[Vec<char>], wanted: char) -> Vec<(usize, usize)> {
    let in_row = |(y, row): (usize, &Vec<char>)| {
        row.iter().positions(|own| *own == wanted).map(|x| (x, y)).collect_vec()
    };
    rows.iter().enumerate().flat_map(in_row).collect()
}

/// What stands left of a row's tick.
fn row_label(row: &[char]) -> Option<String> {
    let label: String = row[..row.iter().position(|own| *own == '┤')?].iter().collect();
    Some(label.trim().to_string())
}

#[test]
fn a_square_of_points_is_drawn_square() {
    let figure =
        first_figure("method = 'kmeans'; k = 2; points = '(0,0) (3,0) (0,3) (3,3) (20,1)'");
    for size in [(60, 12), (78, 20), (118, 30)] {
        let cells = cells_with(&painted(&figure, size).0, '○').into_iter().sorted().collect_vec();
        let (across, up) = (cells[2].0 - cells[0].0, cells[1].1 - cells[0].1);
        assert!(across.abs_diff(2 * up) <= 1, "{across} columns and {up} rows at {size:?}");
    }
}

#[test]
fn no_point_stands_on_a_row_that_is_plainly_labelled_with_another_value() {
    let mut checked = 0;
    for seed in 0..200 {
        let dice = &mut Dice::new(seed);
        // One point to a column of the grid, so that each can be found again.
        let heights = (0..5).map(|_| dice.between(0, 14)).collect_vec();
        let points = heights.iter().enumerate().map(|(x, y)| format!("({},{y})", 4 * x)).join(" ");
        let size = (dice.between(34, 70) as u16, dice.between(6, 20) as u16);
        let (rows, _) =
            painted(&first_figure(&format!("method = 'kmeans'; k = 2; points = '{points}'")), size);
        let cells = cells_with(&rows, '○').into_iter().sorted().collect_vec();
        assert_eq!(cells.len(), 5, "{points} at {size:?}");
        for ((_, row), height) in cells.into_iter().zip(&heights) {
            if let Some(label) = row_label(&rows[row]).filter(|label| !label.starts_with('≈')) {
                assert_eq!(label, height.to_string(), "{points} at {size:?}");
                checked += 1;
            }
        }
    }
    assert!(checked > 200);
}

#[test]
fn each_height_of_a_dendrogram_has_its_own_labelled_row() {
    for seed in 0..100 {
        let dice = &mut Dice::new(seed);
        let points = (0..dice.between(3, 9)).map(|_| dice.between(0, 99)).unique().collect_vec();
        let run =
            solver(&format!("method = 'agglomerative'; linkage = 'complete'; points = {points:?}"));
        let figure = run.trace.story().unwrap().dendrogram().unwrap();
        let (rows, _) = painted(&figure, paint::whole_size(&figure));
        let heights = floats(&value(&run, "heights()"));
        let distinct = heights.iter().rev().dedup().map(f64::to_string).collect_vec();
        assert_eq!(
            rows.iter().filter_map(|row| row_label(row)).collect_vec(),
            distinct,
            "{points:?}"
        );
        for row in rows.iter().filter(|row| row.contains(&'┌')) {
            let height: f64 = row_label(row).unwrap().parse().unwrap();
            let joins = row.iter().filter(|own| **own == '┌').count();
            assert!(joins <= heights.iter().filter(|own| **own == height).count(), "{points:?}");
        }
    }
}

#[test]
fn a_dendrogram_without_room_folds_its_lowest_branches_and_says_so() {
    let run = solver(
        "method = 'agglomerative'; linkage = 'single'; points = [0, 1, 3, 6, 10, 15, 21, 28, 36]",
    );
    let (rows, caveat) = painted(&run.trace.story().unwrap().dendrogram().unwrap(), (28, 6));
    assert_eq!(rows.iter().filter_map(|row| row_label(row)).collect_vec(), ["8", "7", "6", "5"]);
    assert!(caveat.starts_with("(5) = 5 points"), "{caveat}");
}

#[test]
fn a_projection_says_that_it_is_one_and_no_question_shows_it() {
    let toml = "method = 'kmeans'; k = 2; points = '(0,0,0) (0,1,9) (5,5,0)'";
    assert!(painted(&first_figure(toml), (40, 12)).1.starts_with("2 of 3 axes"));
    let asked = problem(&format!(
        "{toml}; question = [{{ type = 'nat', text = 'SSE?', answer = 'sse()' }}]"
    ));
    assert!(
        cluster_tutor::tutor::Posed::new(&asked, 0).unwrap().statement().unwrap().figure.is_none()
    );
}

#[test]
fn a_class_named_after_a_shape_or_a_color_gets_it() {
    let symbols = |names: &[&str]| {
        let looks = looks_of_classes(&names.iter().map(|name| name.to_string()).collect_vec());
        looks.into_iter().map(|look| cluster_tutor::drawing::symbol(Some(look))).join("")
    };
    assert_eq!(symbols(&["square", "circle"]), "■●");
    assert_eq!(symbols(&["other", "Circles", "red"]), "■●♦");
}
