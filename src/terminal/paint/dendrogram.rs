//! A dendrogram in box lines: upright where its labels fit, and otherwise on its side.

use super::canvas::Canvas;
use super::{Role, clip, symbol, width};
use crate::drawing::Rises;
use crate::trace::Dendrogram;
use itertools::Itertools;
use std::collections::BTreeMap;

/// Indexed by the sides that a cell joins: up 1, down 2, left 4, right 8.
const LIGHT: [&str; 16] =
    [" ", "│", "│", "│", "─", "┘", "┐", "┤", "─", "└", "┌", "├", "─", "┴", "┬", "┼"];
const HEAVY: [&str; 16] =
    [" ", "┃", "┃", "┃", "━", "┛", "┓", "┫", "━", "┗", "┏", "┣", "━", "┻", "┳", "╋"];
const LABEL_LIMIT: usize = 12;
/// A height may stand this many cells from its true place without a word.
const MOST_BEND: f64 = 1.5;

fn label_width(tree: &Dendrogram) -> i32 {
    tree.leaves.iter().map(|leaf| width(&leaf.label)).max().unwrap_or(1).min(LABEL_LIMIT) as i32
}

fn axis_width(tree: &Dendrogram) -> i32 {
    let others = tree.cut.iter().chain(&tree.final_heights).map(|(_, label)| label);
    let labels = tree.branches.iter().map(|branch| &branch.label).chain(others);
    labels
        .map(|label| width(label) as i32)
        .max()
        .filter(|widest| *widest > 0)
        .map_or(0, |widest| widest + 1)
}

/// Upright, with a place for each leaf and a row for each height.
pub fn whole_size(tree: &Dendrogram) -> (i32, i32) {
    let across = axis_width(tree) + tree.leaves.len() as i32 * (label_width(tree) + 1) + 1;
    (across, tree.distinct_levels(tree.heights()).len() as i32 + 2)
}

fn fits(tree: &Dendrogram, is_upright: bool, canvas: &Canvas) -> bool {
    let (across, up) = whole_size(tree);
    if is_upright {
        across <= canvas.width && up <= canvas.height
    } else {
        (tree.leaves.len() as i32) < canvas.height && label_width(tree) + up + 2 <= canvas.width
    }
}

/// Folds branches until the rest can be drawn truly.
fn fitted(tree: &Dendrogram, is_upright: bool, canvas: &Canvas) -> Dendrogram {
    let mut tree = tree.clone();
    while !fits(&tree, is_upright, canvas) && tree.branches.len() > 1 {
        tree.fold_lowest();
    }
    tree
}

/// Returns what a reader must know about the drawing.
pub fn paint(tree: &Dendrogram, canvas: &mut Canvas) -> String {
    let [upright, sideways] = [true, false].map(|is_upright| fitted(tree, is_upright, canvas));
    let is_upright = upright.leaves.len() >= sideways.leaves.len()
        && (fits(&upright, true, canvas) || !fits(&sideways, false, canvas));
    let tree = if is_upright { upright } else { sideways };
    let room = if is_upright { canvas.height - 2 } else { canvas.width - label_width(&tree) - 4 };
    let rises = Rises::new(&tree, 1, room);
    paint_whole(&tree, &rises, is_upright, canvas);
    rises.caveat(&tree, MOST_BEND)
}

fn paint_whole(tree: &Dendrogram, rises: &Rises, is_upright: bool, canvas: &mut Canvas) {
    let (count, is_cut) =
        (tree.leaves.len().max(1) as i32, tree.leaves.iter().any(|leaf| leaf.cluster.is_some()));
    let (labels, axis) = (label_width(tree), axis_width(tree));
    let slot = if is_upright {
        ((canvas.width - axis - 1) / count).clamp(1, LABEL_LIMIT as i32 + 1)
    } else {
        ((canvas.height - 1) / count).clamp(1, 2)
    };
    let first = if is_upright {
        axis + 1 + (canvas.width - axis - 1 - slot * count).max(0) / 2 + (slot - 1) / 2
    } else {
        0
    };
    let foot = if is_upright { canvas.height - 2 } else { labels + 1 };
    let cell = |across: i32, rise: i32| {
        if is_upright { (across, foot - rise) } else { (foot + rise, across) }
    };
    let branch_rises = tree.heights().map(|height| rises.of(tree.level(height))).collect_vec();
    let cut = tree.cut_level().map(|level| rises.of(level));
    let across = tree
        .positions()
        .iter()
        .map(|position| first + (position * f64::from(slot)) as i32)
        .collect_vec();
    let rise =
        |node: usize| node.checked_sub(tree.leaves.len()).map_or(0, |branch| branch_rises[branch]);

    if let Some(cut) = cut {
        let span = if is_upright { axis..canvas.width } else { 0..canvas.height - 1 };
        for (x, y) in span.map(|across| cell(across, cut)) {
            canvas.shade(x, y, if is_upright { "╌" } else { "┊" }, Role::Notice);
        }
    }
    let mut strokes = Strokes::new();
    for (node, branch) in (tree.leaves.len()..).zip(&tree.branches) {
        let [a, b] = branch.children;
        let role =
            |node: usize| if branch.active { Role::Accent } else { tree.cluster(node).into() };
        stroke(&mut strokes, cell(across[a], rise(node)), cell(across[b], rise(node)), role(node));
        for child in [a, b] {
            stroke(
                &mut strokes,
                cell(across[child], rise(child)),
                cell(across[child], rise(node)),
                role(child),
            );
        }
    }
    for ((x, y), (sides, role)) in strokes {
        canvas.put(x, y, if role == Role::Accent { HEAVY[sides] } else { LIGHT[sides] }, role);
    }
    for (leaf, across) in tree.leaves.iter().zip(&across) {
        let ((x, y), role) = (cell(*across, 0), leaf.cluster.into());
        if is_cut || canvas.is_free(x, y) {
            canvas.put(x, y, if is_cut { symbol(leaf.cluster) } else { "·" }, role);
        }
        let text = clip(&leaf.label, if is_upright { (slot - 1).max(1) } else { labels } as usize);
        let place = if is_upright {
            (canvas.centered(x, &text), y + 1)
        } else {
            (labels - width(&text) as i32, y)
        };
        canvas.put(place.0, place.1, &text, role);
    }
    if is_upright && axis > 0 {
        (0..=foot).for_each(|y| canvas.shade(axis - 1, y, "│", Role::Faint));
    }
    let cut = cut.zip(tree.cut.as_ref()).map(|(rise, (_, label))| (rise, label, Role::Notice));
    let branches =
        tree.branches.iter().zip(&branch_rises).rev().sorted_by_key(|(branch, _)| !branch.active);
    let heights = branches.map(|(branch, rise)| {
        (*rise, &branch.label, if branch.active { Role::Accent } else { Role::Text })
    });
    for (rise, label, role) in cut
        .into_iter()
        .chain(heights)
        .filter(|(_, label, _)| !label.is_empty())
        .unique_by(|(rise, ..)| *rise)
    {
        let place = if is_upright {
            (axis - 1 - width(label) as i32, foot - rise)
        } else {
            (canvas.centered(foot + rise, label), canvas.height - 1)
        };
        if canvas.label([place], label, role).is_some() && is_upright {
            canvas.shade(axis - 1, place.1, "┤", Role::Faint);
        }
    }
}

type Strokes = BTreeMap<(i32, i32), (usize, Role)>;

fn stroke(strokes: &mut Strokes, from: (i32, i32), to: (i32, i32), role: Role) {
    let (start, end) = (from.min(to), from.max(to));
    let (back, forward) = if start.0 == end.0 { (1, 2) } else { (4, 8) };
    for cell in itertools::iproduct!(start.0..=end.0, start.1..=end.1) {
        let sides = if cell == start { 0 } else { back } | if cell == end { 0 } else { forward };
        strokes.entry(cell).or_insert((0, role)).0 |= sides;
    }
}
