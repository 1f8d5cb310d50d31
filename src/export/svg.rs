//! Figures as SVG.

use crate::drawing::{Rises, Scale, spread, symbol, ticks};
use crate::trace::{Bars, Curve, Dendrogram, Dot, Figure, Plot};
use itertools::Itertools;
use maud::{Markup, html};

const INK: &str = "#111";
const FAINT: &str = "#888";
const COLORS: [&str; 6] = ["#0b62b5", "#b5179e", "#1a7f37", "#c0392b", "#8a6100", "#5a3fc0"];
const NAMED_LIMIT: usize = 30;
/// The side of the squares at which regions are sampled.
const GRAIN: usize = 2;
const LETTER_WIDTH: i32 = 7;
const LINE_HEIGHT: i32 = 11;
/// The least gap between two different heights of a dendrogram.
const HEIGHT_GAP: i32 = 3;
const MOST_BEND: f64 = 1.5;

type Place = (i32, i32);

pub fn svg(figure: &Figure) -> Markup {
    let mut caveat = figure.caveat();
    let ((width, height), body) = match figure {
        Figure::Plot(plot) if plot.axes.len() < 2 => number_line(plot),
        Figure::Plot(plot) => scatter(plot),
        Figure::Dendrogram(tree) => {
            let rises = Rises::new(tree, HEIGHT_GAP, tree_height(tree));
            caveat = rises.caveat(tree, MOST_BEND);
            dendrogram(tree, &rises)
        }
        Figure::Curve(own) => curve(own),
        Figure::Bars(own) => bars(own),
    };
    let foot = height;
    let (width, height) = match caveat.chars().count() as i32 {
        0 => (width, height),
        letters => (width.max(LETTER_WIDTH * letters), height + LINE_HEIGHT + 4),
    };
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
            role="img" font-family="sans-serif" font-size="11" text-anchor="middle" {
            title { (figure.title()) }
            (body)
            @if !caveat.is_empty() { (text((4, foot + 6), &caveat, INK, "start")) }
        }
    }
}

fn color(cluster: Option<usize>) -> &'static str {
    cluster.map_or(INK, |cluster| COLORS[cluster % COLORS.len()])
}

fn path(places: &[Place], color: &str, is_dashed: bool) -> Markup {
    let points = places.iter().map(|(x, y)| format!("{x},{y}")).join(" ");
    html! { polyline points=(points) fill="none" stroke=(color) stroke-dasharray=[is_dashed.then_some("4 3")] {} }
}

fn text((x, y): Place, words: &str, color: &str, anchor: &str) -> Markup {
    html! { text x=(x) y=(y + 4) fill=(color) text-anchor=(anchor) { (words) } }
}

fn dot(place: Place, dot: &Dot) -> Markup {
    match dot.cluster {
        None => {
            html! { circle cx=(place.0) cy=(place.1) r="3.5" fill=(if dot.active { "#fff" } else { INK }) stroke=(INK) {} }
        }
        cluster => text(place, symbol(cluster), color(cluster), "middle"),
    }
}

fn number_line(plot: &Plot) -> (Place, Markup) {
    let scale = Scale::new(plot.extent(0), 20, 400);
    let x = |place: &[f64]| scale.cell(place[0]);
    let named = plot
        .dots
        .iter()
        .filter(|_| plot.dots.len() <= NAMED_LIMIT)
        .map(|dot| (dot.at[0], dot.label.clone()));
    let mut labels = named.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
    if labels.is_empty() {
        labels = ticks(plot.extent(0), 8);
    }
    let mut last_end = i32::MIN;
    let mut row = |x: i32, label: &str| {
        let half = 4 * label.chars().count() as i32;
        if x - half < last_end {
            60
        } else {
            last_end = x + half;
            48
        }
    };
    let body = html! {
        (path(&[(5, 34), (415, 34)], FAINT, false))
        @for (at, _) in &plot.boundaries { (path(&[(scale.cell(*at), 14), (scale.cell(*at), 42)], FAINT, true)) }
        @for center in &plot.centers {
            (text((x(&center.at), 8), &center.label, color(center.cluster), "middle"))
            (path(&[(x(&center.at), 16), (x(&center.at), 28)], color(center.cluster), false))
        }
        @for own in &plot.dots { (dot((x(&own.at), 34), own)) }
        @for (at, label) in &labels { (text((scale.cell(*at), row(scale.cell(*at), label)), label, INK, "middle")) }
    };
    ((420, 68), body)
}

/// Axes with a grid, around two scales.
fn frame(x: Scale, y: Scale, only_whole: bool) -> Markup {
    let (left, foot) = (x.first - 12, y.first + 12);
    html! {
        @for (value, label) in ticks((x.low, x.high), ((x.last - x.first) / 24).clamp(2, 10)).into_iter().filter(|(value, _)| !only_whole || value.fract() == 0.0) {
            (path(&[(x.cell(value), foot), (x.cell(value), y.last - 12)], "#ddd", false))
            (text((x.cell(value), foot + 9), &label, FAINT, "middle"))
        }
        @for (value, label) in ticks((y.low, y.high), ((y.first - y.last) / 15).clamp(2, 10)) {
            (path(&[(left, y.cell(value)), (x.last + 12, y.cell(value))], "#ddd", false))
            (text((left - 3, y.cell(value)), &label, FAINT, "end"))
        }
        (path(&[(left, y.last - 12), (left, foot), (x.last + 12, foot)], FAINT, false))
    }
}

fn scatter(plot: &Plot) -> (Place, Markup) {
    let (across, up) = (plot.extent(0), plot.extent(1));
    let unit = (220.0 / (across.1 - across.0)).min(150.0 / (up.1 - up.0));
    // A short axis is given more range, so that a unit stays as long across as up.
    let [(across, width), (up, height)] = [across, up].map(|(low, high)| {
        let length = ((high - low) * unit).ceil().max(60.0);
        let spare = (length / unit - (high - low)) / 2.0;
        ((low - spare, high + spare), length as i32)
    });
    let has_names = plot.axes != ["x", "y"];
    let (x, y) = (Scale::new(across, 48, 48 + width), Scale::new(up, 16 + height, 16));
    let at = |place: &[f64]| (x.cell(place[0]), y.cell(place[1]));
    let samples = itertools::iproduct!(
        (x.first - 12..x.last + 12).step_by(GRAIN),
        (y.last - 12..y.first + 12).step_by(GRAIN)
    );
    let border = plot.regions.as_ref().filter(|_| plot.axes.len() == 2).map(|regions| {
        let owner = |column: i32, row: i32| regions.at([x.value(column), y.value(row)]);
        let differs = |(column, row): &Place| {
            [owner(column + GRAIN as i32, *row), owner(*column, row + GRAIN as i32)]
                != [owner(*column, *row); 2]
        };
        samples.filter(differs).map(|(column, row)| format!("M{column} {row}h1")).join("")
    });
    let body = html! {
        (frame(x, y, false))
        @if let Some(border) = border { path d=(border) stroke=(FAINT) {} }
        @for [from, to] in &plot.segments { (path(&[at(from), at(to)], FAINT, true)) }
        @for own in &plot.dots {
            @let (column, row) = at(&own.at);
            (dot((column, row), own))
            @if plot.dots.len() <= NAMED_LIMIT { (text((column + 6, row - 7), &own.label, INK, "start")) }
        }
        @for center in &plot.centers {
            @let (column, row) = at(&center.at);
            path d={ "M" (column - 5) " " (row - 5) "l10 10m0 -10l-10 10" } stroke=(color(center.cluster)) {}
            (text((column + 6, row + 7), &center.label, color(center.cluster), "start"))
        }
        @for (row, (look, name)) in (16..).step_by(14).zip(&plot.legend) {
            (text((x.last + 34, row), &format!("{} {name}", symbol(Some(*look))), color(Some(*look)), "start"))
        }
        @if has_names {
            (text((4, height + 52), &format!("→ {}", plot.axes[0]), INK, "start"))
            (text((4, height + 64), &format!("↑ {}", plot.axes[1]), INK, "start"))
        }
    };
    (
        (
            width + if plot.legend.is_empty() { 90 } else { 160 },
            height + if has_names { 72 } else { 48 },
        ),
        body,
    )
}

/// Tall enough for a label at each height.
fn tree_height(tree: &Dendrogram) -> i32 {
    let levels = tree.distinct_levels(tree.heights()).len() as i32;
    if tree.has_heights() { (LINE_HEIGHT * levels).max(130) } else { (HEIGHT_GAP * levels).max(60) }
}

fn dendrogram(tree: &Dendrogram, rises: &Rises) -> (Place, Markup) {
    let widest =
        tree.leaves.iter().map(|leaf| leaf.label.chars().count() as i32).max().unwrap_or(1);
    let (slot, has_axis) = ((7 * widest + 8).clamp(26, 90), tree.has_heights());
    let (left, room) = (if has_axis { 60 } else { 0 }, tree_height(tree));
    let (width, foot, positions) =
        (left + slot * tree.leaves.len() as i32, room + 10, tree.positions());
    let rise = |height: f64| rises.of(tree.level(height));
    let at = |node: usize| {
        let rise = if node < tree.leaves.len() { 0 } else { rise(tree.height(node)) };
        (left + ((positions[node] + 0.5) * f64::from(slot)) as i32, foot - rise)
    };
    let heights = tree
        .branches
        .iter()
        .filter(|_| has_axis)
        .map(|branch| (rise(branch.height), &branch.label));
    let heights = heights.sorted().dedup_by(|a, b| a.0 == b.0).collect_vec();
    // Labels need more room than lines do, so a short stroke leads from each to its height.
    let label_rises = spread(heights.iter().map(|(rise, _)| *rise).collect(), LINE_HEIGHT, room);
    let body = html! {
        @if has_axis { (path(&[(left, 4), (left, foot)], FAINT, false)) }
        @for ((rise, label), label_rise) in heights.into_iter().zip(label_rises) {
            (path(&[(left, foot - rise), (width, foot - rise)], "#ddd", true))
            (path(&[(left - 10, foot - label_rise), (left, foot - rise)], FAINT, false))
            (text((left - 12, foot - label_rise), label, INK, "end"))
        }
        @for (node, branch) in (tree.leaves.len()..).zip(&tree.branches) {
            @let [a, b] = branch.children.map(at);
            (path(&[a, (a.0, at(node).1), (b.0, at(node).1), b], color(tree.cluster(node)), false))
        }
        @for (node, leaf) in tree.leaves.iter().enumerate() { (text((at(node).0, foot + 10), &leaf.label, color(leaf.cluster), "middle")) }
        @if let Some(row) = tree.cut_level().map(|level| foot - rises.of(level)) {
            (path(&[(left, row), (width, row)], COLORS[3], true))
        }
    };
    ((width, foot + 20), body)
}

fn curve(curve: &Curve) -> (Place, Markup) {
    let values = || curve.points.iter().map(|(_, value)| *value);
    let y = Scale::new(
        (values().fold(0.0, f64::min), values().fold(f64::MIN_POSITIVE, f64::max)),
        140,
        30,
    );
    let x = Scale::new((curve.span.0 as f64, curve.span.1 as f64), 60, 270);
    let places =
        curve.points.iter().map(|(at, value)| (x.cell(*at as f64), y.cell(*value))).collect_vec();
    let body = html! {
        (text((165, 6), &curve.title, INK, "middle"))
        (frame(x, y, true))
        (path(&places, COLORS[0], false))
        @if let (true, [first, .., last]) = (curve.chord, places.as_slice()) { (path(&[*first, *last], FAINT, true)) }
        @for (place, (at, _)) in places.iter().zip(&curve.points) {
            circle cx=(place.0) cy=(place.1) r=(if curve.active == Some(*at) { 5 } else { 3 }) fill=(COLORS[0]) {}
        }
    };
    ((290, 172), body)
}

fn bars(bars: &Bars) -> (Place, Markup) {
    let scale = Scale::new(bars.range, 70, 250);
    let (zero, height) = (scale.cell(0_f64.max(bars.range.0)), 14 * bars.bars.len() as i32 + 18);
    let body = html! {
        (text((160, 6), &bars.title, INK, "middle"))
        @for (row, bar) in (24..).step_by(14).zip(&bars.bars) {
            @let end = scale.cell(bar.value);
            (text((64, row), &bar.label, INK, "end"))
            rect x=(zero.min(end)) y=(row - 5) width=(zero.abs_diff(end)) height="10" fill=(color(bar.cluster)) {}
            (text((zero.max(end) + 4, row), &bar.text, INK, "start"))
        }
        (path(&[(zero, 16), (zero, height)], FAINT, false))
    };
    ((310, height), body)
}
