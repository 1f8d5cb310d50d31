//! A dendrogram in box lines: upright where its labels fit, and otherwise on its side.

use super::canvas::Canvas;
use super::{Role, clip, symbol, width};
use crate::trace::Dendrogram;
use itertools::Itertools;
use std::collections::BTreeMap;

/// Indexed by the sides that a cell joins: up 1, down 2, left 4, right 8.
const LIGHT: [&str; 16] = [" ", "│", "│", "│", "─", "┘", "┐", "┤", "─", "└", "┌", "├", "─", "┴", "┬", "┼"];
const HEAVY: [&str; 16] = [" ", "┃", "┃", "┃", "━", "┛", "┓", "┫", "━", "┗", "┏", "┣", "━", "┻", "┳", "╋"];
const LABEL_LIMIT: usize = 12;

fn label_width(tree: &Dendrogram) -> i32 {
    tree.leaves.iter().map(|leaf| width(&leaf.label)).max().unwrap_or(1).min(LABEL_LIMIT) as i32
}

fn axis_width(tree: &Dendrogram) -> i32 {
    let labels = tree.branches.iter().map(|branch| &branch.label).chain(tree.cut.iter().map(|(_, label)| label));
    labels.map(|label| width(label) as i32).max().filter(|widest| *widest > 0).map_or(0, |widest| widest + 1)
}

pub fn least_size(tree: &Dendrogram) -> (u16, u16) {
    let across = axis_width(tree).max(3) + tree.leaves.len() as i32 * (label_width(tree) + 1).max(3) + 1;
    (across.clamp(20, 44) as u16, (tree.leaves.len() as u16 + 2).clamp(5, 12))
}

/// How many cells from the leaves each branch stands, and the cut. A branch is nudged clear of its children
/// and of the cut, unless that would bend the scale.
fn rises(tree: &Dendrogram, room: i32) -> (Vec<i32>, Option<i32>) {
    // A cut at the height of a merge includes it, so it is drawn just above.
    let cut = tree.cut.as_ref().map(|(height, _)| tree.level(*height) + 1e-9);
    let levels = tree.branches.iter().map(|branch| tree.level(branch.height)).collect_vec();
    let distinct = levels.iter().copied().chain(cut).sorted_by(f64::total_cmp).dedup().collect_vec();
    let rank = |level: f64| distinct.partition_point(|other| *other < level).min(distinct.len() - 1);
    let family = tree
        .branches
        .iter()
        .zip(&levels)
        .flat_map(|(branch, level)| branch.children.map(|child| (child.checked_sub(tree.leaves.len()), *level)));
    let family = family.filter_map(|(child, level)| Some((levels[child?], level)));
    let apart = family.chain(cut.iter().flat_map(|cut| levels.iter().map(|level| (*level, *cut))));
    let apart = apart.map(|(a, b)| (rank(a.min(b)), rank(a.max(b)))).filter(|(low, high)| low < high).collect_vec();
    let true_cells =
        distinct.iter().map(|level| ((level * f64::from(room)).round() as i32).clamp(1, room.max(1))).collect_vec();
    let mut cells = true_cells.clone();
    for index in 1..cells.len() {
        let under = apart.iter().filter(|(_, high)| *high == index).map(|(low, _)| cells[*low] + 1);
        cells[index] = under.fold(cells[index].max(cells[index - 1]), i32::max);
    }
    for index in (0..cells.len()).rev() {
        let over = apart.iter().filter(|(low, _)| *low == index).map(|(_, high)| cells[*high] - 1);
        cells[index] = over.fold(cells[index].min(*cells.get(index + 1).unwrap_or(&room)), i32::min);
    }
    if cells.iter().zip(&true_cells).any(|(cell, own)| *cell < 1 || (cell - own).abs() > (room / 6).max(2)) {
        cells = true_cells;
    }
    (levels.iter().map(|level| cells[rank(*level)]).collect(), cut.map(|cut| cells[rank(cut)]))
}

pub fn paint(tree: &Dendrogram, canvas: &mut Canvas) {
    let upright_room = ((canvas.width - axis_width(tree) - 1) / (label_width(tree) + 1)).max(0) as usize;
    let sideways_room = (canvas.height - 1) as usize;
    let is_upright = tree.leaves.len() <= upright_room || upright_room >= sideways_room;
    let tree = &tree.clone().collapsed(if is_upright { upright_room } else { sideways_room }.max(2));
    let (count, is_cut) = (tree.leaves.len().max(1) as i32, tree.leaves.iter().any(|leaf| leaf.cluster.is_some()));
    let (labels, axis) = (label_width(tree), axis_width(tree));
    let slot = if is_upright {
        ((canvas.width - axis - 1) / count).clamp(1, 12)
    } else {
        ((canvas.height - 1) / count).clamp(1, 2)
    };
    let first =
        if is_upright { axis + 1 + (canvas.width - axis - 1 - slot * count).max(0) / 2 + (slot - 1) / 2 } else { 0 };
    let (foot, room) =
        if is_upright { (canvas.height - 2, canvas.height - 2) } else { (labels + 1, canvas.width - labels - 4) };
    let cell = |across: i32, rise: i32| if is_upright { (across, foot - rise) } else { (foot + rise, across) };
    let (branch_rises, cut) = rises(tree, room);
    let across = tree.positions().iter().map(|position| first + (position * f64::from(slot)) as i32).collect_vec();
    let rise = |node: usize| node.checked_sub(tree.leaves.len()).map_or(0, |branch| branch_rises[branch]);

    if let Some(cut) = cut {
        let span = if is_upright { axis..canvas.width } else { 0..canvas.height - 1 };
        for (x, y) in span.map(|across| cell(across, cut)) {
            canvas.shade(x, y, if is_upright { "╌" } else { "┊" }, Role::Notice);
        }
    }
    let mut strokes = Strokes::new();
    for (node, branch) in (tree.leaves.len()..).zip(&tree.branches) {
        let [a, b] = branch.children;
        let role = |node: usize| if branch.active { Role::Accent } else { tree.cluster(node).into() };
        stroke(&mut strokes, cell(across[a], rise(node)), cell(across[b], rise(node)), role(node));
        for child in [a, b] {
            stroke(&mut strokes, cell(across[child], rise(child)), cell(across[child], rise(node)), role(child));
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
        let text = if text == "…" && leaf.size > 1 { "+".into() } else { text };
        let place = if is_upright { (canvas.centered(x, &text), y + 1) } else { (labels - width(&text) as i32, y) };
        canvas.put(place.0, place.1, &text, role);
    }
    if is_upright && axis > 0 {
        (0..=foot).for_each(|y| canvas.shade(axis - 1, y, "│", Role::Faint));
    }
    let cut = cut.zip(tree.cut.as_ref()).map(|(rise, (_, label))| (rise, label, Role::Notice));
    let branches = tree.branches.iter().zip(&branch_rises).rev().sorted_by_key(|(branch, _)| !branch.active);
    let heights =
        branches.map(|(branch, rise)| (*rise, &branch.label, if branch.active { Role::Accent } else { Role::Text }));
    for (rise, label, role) in
        cut.into_iter().chain(heights).filter(|(_, label, _)| !label.is_empty()).unique_by(|(_, label, _)| *label)
    {
        let place = if is_upright {
            (axis - 1 - width(label) as i32, foot - rise)
        } else {
            (canvas.centered(foot + rise, label), canvas.height - 1)
        };
        if canvas.label([place], label, role) && is_upright {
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
