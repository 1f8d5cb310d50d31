//! Faulty rules for K-Means.

use crate::method::centered::{RUN_PAST_ASKED, STOP_AFTER_ONE};
use crate::trace::Rule;

const MEAN: &str = "A new center is the sum of its members over their number.";

pub static OLD_CENTER_IN_MEAN: Rule =
    Rule::mistake("old-center-in-mean", "count the old center as one more member", MEAN);
pub static MIDPOINT_UPDATE: Rule =
    Rule::mistake("midpoint-update", "move only halfway from the old center to the mean", MEAN);
pub static DIVIDE_BY_N: Rule =
    Rule::mistake("divide-by-n", "divide by the number of all the points", MEAN);
pub static DIVIDE_BY_K: Rule = Rule::mistake("divide-by-k", "divide by K", MEAN);
pub static MEDIAN_UPDATE: Rule =
    Rule::mistake("median-update", "take the median instead of the mean", MEAN);
pub static MEDIAN_UNDER_MANHATTAN: Rule = Rule::convention(
    "median-update",
    "move centers to the median under Manhattan distance",
    "Centers move to the mean, whatever the metric.",
)
.unless_named("update");
pub static SSE_OLD_CENTERS: Rule = Rule::convention(
    "sse-old-centers",
    "measure the SSE about the centers before the update",
    "The SSE is measured about the updated centers.",
);

pub const RULES: &[&Rule] = &[
    &OLD_CENTER_IN_MEAN,
    &MIDPOINT_UPDATE,
    &DIVIDE_BY_N,
    &DIVIDE_BY_K,
    &MEDIAN_UPDATE,
    &MEDIAN_UNDER_MANHATTAN,
    &STOP_AFTER_ONE,
    &RUN_PAST_ASKED,
    &SSE_OLD_CENTERS,
];
