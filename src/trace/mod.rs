//! What a run is made of: addresses, the hand that fills them, and the scenes that show them.

mod address;
mod chooser;
mod dendrogram;
mod figure;
mod hand;
mod rule;
mod scene;
mod timeline;
mod watch;

pub use address::{Address, Blanks, END, LAST, Place, fingerprint, group_name, stage};
pub use chooser::{Chooser, Prefer, Reordering, Tie};
pub use dendrogram::{Branch, Dendrogram, Leaf};
pub use figure::{Bar, Bars, Curve, Dot, Figure, Plot, Regions, looks_of_classes, thinned};
pub use hand::{Hand, Layer, Rounding};
pub use rule::{MISCOPIED_NUMBER, NEIGHBORING_VALUE, Rule, Way, Ways};
pub use scene::{Ask, Cell, Grid, Mark, Scene, Table, window};
pub use timeline::{Pace, Phase, Timeline};
pub use watch::{Allowance, Watch};
