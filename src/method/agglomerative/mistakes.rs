//! Faulty rules for agglomerative clustering.

use crate::method::hierarchy;
use crate::trace::Rule;

const AVERAGE: &str =
    "Average linkage is the mean over all cross pairs, so a larger cluster weighs more.";
const WARD: &str = "Ward's height is the increase in SSE.";

pub static COMPLETE_USES_MIN: Rule = Rule::mistake(
    "complete-uses-min",
    "update with the minimum",
    "Complete linkage keeps the larger of the two distances.",
);
pub static SINGLE_USES_MAX: Rule = Rule::mistake(
    "single-uses-max",
    "update with the maximum",
    "Single linkage keeps the smaller of the two distances.",
);
pub static MERGE_LARGEST: Rule = Rule::mistake(
    "merge-largest",
    "merge the pair with the largest entry",
    "Every linkage merges the nearest pair; the maximum is only for the update.",
);
pub static AVERAGE_UNWEIGHTED: Rule =
    Rule::mistake("average-unweighted", "take the plain mean of the two old rows", AVERAGE);
pub static AVERAGE_SUM_SIZES: Rule =
    Rule::mistake("average-sum-sizes", "divide by the sizes added instead of multiplied", AVERAGE);
pub static AVERAGE_AS_CENTROID: Rule =
    Rule::mistake("average-as-centroid", "measure between the centroids", AVERAGE);
pub static STALE_ROW: Rule = Rule::mistake(
    "stale-row",
    "keep the first member's row after a merge",
    "After a merge, every distance to the new cluster is worked out again.",
);
pub static CENTROID_AS_MEDIAN: Rule = Rule::mistake(
    "centroid-as-median",
    "take the midpoint of the two centroids",
    "The new centroid is the mean of all the members, so sizes matter.",
);
pub static CENTROID_UNSQUARED: Rule = Rule::mistake(
    "centroid-unsquared",
    "run the update formula on plain distances",
    "The centroid update works on squared distances.",
);
pub static WARD_TOTAL: Rule =
    Rule::mistake("ward-total", "use the merged cluster's whole SSE", WARD);
pub static WARD_ROOT: Rule = Rule::convention(
    "ward-scale",
    "swap the increase and √(2 × increase), which SciPy reports",
    WARD,
)
.unless_named("ward");
pub static WARD_DOUBLED: Rule =
    Rule::convention("ward-scale", "report twice the increase", WARD).unless_named("ward");
pub static HEIGHT_HALVED: Rule = Rule::convention(
    "height-halved",
    "draw each merge at half the distance, as phylogenetic trees do",
    "A merge's height is the full distance between its clusters.",
);
pub static SKIP_ZERO: Rule = Rule::mistake(
    "skip-zero",
    "pass over a zero between equal points",
    "The smallest entry off the diagonal merges first, even if it is 0.",
);

pub const RULES: &[&Rule] = &[
    &COMPLETE_USES_MIN,
    &SINGLE_USES_MAX,
    &MERGE_LARGEST,
    &AVERAGE_UNWEIGHTED,
    &AVERAGE_SUM_SIZES,
    &AVERAGE_AS_CENTROID,
    &STALE_ROW,
    &CENTROID_AS_MEDIAN,
    &CENTROID_UNSQUARED,
    &WARD_TOTAL,
    &WARD_ROOT,
    &WARD_DOUBLED,
    &HEIGHT_HALVED,
    &SKIP_ZERO,
    hierarchy::RULES[0],
    hierarchy::RULES[1],
    hierarchy::RULES[2],
];
