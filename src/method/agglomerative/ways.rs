//! The routes that books teach besides updating the matrix.

use super::linkage::Kind;
use crate::metric::BY_SQUARING;
use crate::trace::{Way, Ways};

pub static FROM_THE_POINTS: Way =
    Way("work each entry out afresh, from the points' distances or the clusters' means");
pub static BY_SSE: Way = Way("take the two clusters' SSEs from that of their union");

static PAIRWISE: &[Ways] = &[&[&FROM_THE_POINTS]];
static WARD: &[Ways] = &[&[&FROM_THE_POINTS], &[&FROM_THE_POINTS, &BY_SQUARING], &[&BY_SSE]];

pub fn ways_of(kind: Kind) -> &'static [Ways] {
    match kind {
        // Every entry is one of the first matrix, by any route.
        Kind::Single | Kind::Complete => &[],
        Kind::Average | Kind::Weighted | Kind::Centroid | Kind::Median => PAIRWISE,
        Kind::Ward => WARD,
    }
}
