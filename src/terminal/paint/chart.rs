//! A curve over whole numbers, and horizontal bars.

use super::axes::{Frame, Span};
use super::canvas::Canvas;
use super::{Role, Scale, clip, symbol, width};
use crate::trace::{Bars, Curve, window};
use itertools::Itertools;

pub fn curve(curve: &Curve, canvas: &mut Canvas) {
    let values = || curve.points.iter().map(|(_, value)| *value).filter(|value| value.is_finite());
    let (low, high) = (values().fold(0.0, f64::min), values().fold(f64::MIN_POSITIVE, f64::max));
    let (first, last) = (curve.span.0 as f64, curve.span.1 as f64);
    let across = Span { extent: (first, last.max(first + 2.0)), exact: vec![first, first + 1.0] };
    let frame = Frame::new(&across, &Span { extent: (low, high), exact: vec![] }, false, canvas);
    frame.paint(canvas);
    let cell = |(at, value): &(usize, f64)| (frame.x.cell(*at as f64), frame.y.cell(*value));
    if let (true, [first, .., last]) = (curve.chord, curve.points.as_slice()) {
        canvas.dotted(cell(first), cell(last), Role::Faint);
    }
    curve
        .points
        .iter()
        .tuple_windows()
        .for_each(|(a, b)| canvas.dotted(cell(a), cell(b), Role::Text));
    for point in &curve.points {
        let (column, row) = cell(point);
        match curve.active == Some(point.0) {
            true => canvas.put(column - 1, row, "[●]", Role::Accent),
            false => canvas.put(column, row, "●", Role::Text),
        }
    }
}

pub fn bars(bars: &Bars, canvas: &mut Canvas) {
    let active = bars.bars.iter().positions(|bar| bar.active).collect_vec();
    let shown = window(bars.bars.len(), &active, canvas.height as usize)
        .into_iter()
        .map(|index| &bars.bars[index])
        .collect_vec();
    let widest = |texts: Vec<&String>| {
        texts.into_iter().map(|text| width(text)).max().unwrap_or(0).min(canvas.width as usize / 4)
    };
    let left = widest(shown.iter().map(|bar| &bar.label).collect());
    let right = widest(shown.iter().map(|bar| &bar.text).collect());
    let scale = Scale::new(bars.range, left as i32 + 4, canvas.width - right as i32 - 2);
    let zero = scale.cell(0_f64.max(bars.range.0));
    for (row, bar) in (0..).zip(shown) {
        let (end, role) =
            (scale.cell(bar.value), if bar.active { Role::Strong } else { Role::Text });
        canvas.put(0, row, if bar.active { "►" } else { " " }, Role::Accent);
        canvas.put(
            1,
            row,
            if bar.cluster.is_some() { symbol(bar.cluster) } else { " " },
            bar.cluster.into(),
        );
        canvas.put(3, row, &clip(&bar.label, left), role);
        (zero.min(end)..=zero.max(end)).for_each(|x| canvas.put(x, row, "■", bar.cluster.into()));
        canvas.put(zero, row, "│", Role::Faint);
        canvas.put(zero.max(end) + 2, row, &bar.text, role);
    }
}
