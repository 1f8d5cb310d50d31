//! The parts that screens are drawn from.

mod card;
mod field;
mod list;
mod outline;
mod page;
mod peers;
mod scene;
mod view;

pub use card::CardPane;
pub use field::Field;
pub use list::Cursor;
pub use outline::Outline;
pub use page::{Page, Scroll};
pub use peers::Peers;
pub use scene::{Hit, Stage, Zoom, size as table_size};
pub use view::{View, footer};
