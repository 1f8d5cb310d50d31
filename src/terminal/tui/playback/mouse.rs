//! Finding the point or center under the mouse.

use super::PlaybackPane;
use crate::app::playback::{Playback, WhatIfAction};
use crate::fault::Result;
use crate::number::Scalar;
use crate::terminal::tui::widgets::Hit;
use crate::trace::Figure;
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

/// How many columns from a piece a click may land, to grab it or to remove it.
const GRABBING_REACH: u32 = 3;
const REMOVING_REACH: u32 = 1;

impl PlaybackPane {
    /// The left button drags. The right one removes what it hits, or else adds a point.
    pub fn mouse(
        &mut self,
        playback: &Playback,
        mouse: MouseEvent,
    ) -> Result<Option<WhatIfAction>> {
        let at = Position::new(mouse.column, mouse.row);
        let axes = self.stage.axes(playback.story().space.axes().len());
        let place = |hit: &Hit| axes.into_iter().zip(hit.place(at)).collect();
        let button = match mouse.kind {
            MouseEventKind::Down(button) => button,
            MouseEventKind::Drag(MouseButton::Left) => {
                return Ok(self.dragged_on.as_ref().map(place).map(WhatIfAction::DragTo));
            }
            _ => {
                self.dragged_on = None;
                return Ok(None);
            }
        };
        let Some(hit) = self.stage.hits.borrow().iter().find(|hit| hit.area.contains(at)).cloned()
        else {
            return Ok(None);
        };
        let (piece, gap) = nearest_piece(playback, &hit, axes, at)?;
        Ok(match button {
            MouseButton::Left if gap <= GRABBING_REACH => {
                self.dragged_on = Some(hit);
                Some(WhatIfAction::Grab(piece))
            }
            MouseButton::Right if gap <= REMOVING_REACH => Some(WhatIfAction::Remove(piece)),
            MouseButton::Right => {
                Some(WhatIfAction::AddPointAt { place: place(&hit), like: piece })
            }
            _ => None,
        })
    }
}

/// With its distance in columns. A row counts as two.
fn nearest_piece(
    playback: &Playback,
    hit: &Hit,
    axes: [usize; 2],
    at: Position,
) -> Result<(usize, u32)> {
    let pieces = playback.pieces()?;
    let columns_to = |place: &[f64]| {
        let along = itertools::izip!(axes, &hit.scales, hit.place(at), [1, 2]);
        along
            .map(|(axis, scale, value, weight)| {
                weight * scale.cell(place[axis]).abs_diff(scale.cell(value))
            })
            .sum::<u32>()
    };
    // On a number line the centers stand above the points.
    let is_above = hit.scales.len() == 1 && at.y < hit.area.y + hit.area.height / 2;
    let to_points =
        pieces.points.iter().map(|point| columns_to(&f64::all(point)) + 3 * u32::from(is_above));
    let drawn_centers = match &playback.scenes[0].figure {
        Some(Figure::Plot(plot)) => plot.centers.as_slice(),
        _ => &[],
    };
    let to_centers =
        drawn_centers.iter().take(pieces.centers.len()).map(|center| columns_to(&center.at));
    Ok(to_points.chain(to_centers).enumerate().min_by_key(|(_, gap)| *gap).unwrap_or((0, u32::MAX)))
}
