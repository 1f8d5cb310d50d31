//! Distances, encodings and scaling, with their scenes and mistakes.

mod edit;
mod encode;
mod formula;
pub mod mistakes;
mod rows;
mod scale;
pub mod scenes;
mod slack;
mod space;

pub use edit::{cell_address, edit_table};
pub use encode::term_weight;
pub use formula::{Metric, squared_distance};
pub use rows::{Columns, Rows};
pub use scale::scaled_address;
pub use slack::Slack;
pub use space::{BY_SQUARING, Space, copied_address, pair_address};

use crate::data::Setting;

pub static METRIC: Setting =
    Setting::new("metric", "How the distance between two points is measured")
        .of(&[
            &["euclidean", "l2", "euclid"],
            &["squared_euclidean", "sqeuclidean", "squared"],
            &["manhattan", "l1", "cityblock", "taxicab"],
            &["chebyshev", "supremum", "linf", "maximum", "chessboard"],
            &["minkowski"],
            &["cosine"],
            &["hamming"],
            &["jaccard"],
            &["edit", "levenshtein"],
            &["gower"],
        ])
        .open();
pub static POWER: Setting = Setting::new("p", "The power of the Minkowski distance")
    .only_with("metric", "minkowski")
    .like("3");
pub static SCALE: Setting = Setting::new("scale", "How each column is rescaled first")
    .also(&["scaling"])
    .of(&[&["none"], &["zscore", "z", "standard", "standardize"], &["minmax", "range"]]);
pub static ENCODING: Setting = Setting::new("encoding", "How records or documents become numbers")
    .of(&[&["count", "counts"], &["tfidf"], &["onehot"]])
    .open();

/// The settings that any problem may have.
pub static SETTINGS: [&Setting; 4] = [&METRIC, &POWER, &SCALE, &ENCODING];
