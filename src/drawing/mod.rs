//! The geometry and the symbols that every painter shares, whether it paints cells or SVG.

mod rises;
mod scale;

pub use rises::Rises;
pub use scale::{Demand, Grain, Scale, spread, ticks};

/// A cluster's shape. All are in the fonts that Windows consoles ship with.
pub fn symbol(cluster: Option<usize>) -> &'static str {
    const SYMBOLS: [&str; 12] = ["●", "■", "▲", "♦", "▼", "♣", "♥", "♠", "◄", "►", "#", "%"];
    cluster.map_or("○", |cluster| SYMBOLS[cluster % SYMBOLS.len()])
}
