//! Faulty rules for distances, encodings and scaling.

use crate::trace::Rule;

pub static NO_SQRT: Rule = Rule::mistake(
    "no-sqrt",
    "stop at the sum of squares",
    "Euclidean distance takes the square root of that sum.",
);
pub static METRIC_SWAP: Rule = Rule::mistake(
    "metric-swap",
    "mix up Euclidean and Manhattan distance",
    "Euclidean is the root of the squared gaps; Manhattan adds the gaps.",
);
pub static MANHATTAN_SIGNED: Rule = Rule::mistake(
    "manhattan-signed",
    "add the differences with their signs",
    "Manhattan distance adds absolute differences.",
);
pub static COSINE_FLIPPED: Rule = Rule::mistake(
    "cos-sim-as-dist",
    "mix up cosine similarity and cosine distance",
    "The distance is 1 minus the similarity.",
);
pub static JACCARD_FLIPPED: Rule = Rule::mistake(
    "jaccard-sim-as-dist",
    "mix up Jaccard similarity and Jaccard distance",
    "The distance is 1 minus the similarity.",
);
pub static JACCARD_ZEROS: Rule = Rule::mistake(
    "jaccard-counts-00",
    "count shared zeros as matches",
    "Jaccard ignores what both lack.",
);
pub static HAMMING_FRACTION: Rule = Rule::convention(
    "hamming-fraction",
    "divide the mismatches by the length",
    "Hamming distance is a count.",
);
pub static EDIT_AS_HAMMING: Rule = Rule::mistake(
    "edit-as-hamming",
    "compare position by position and never shift",
    "An insertion or a deletion can bring the rest into line.",
);
pub static EDIT_SUBSTITUTION: Rule = Rule::convention(
    "edit-sub-2",
    "charge 2 for a substitution",
    "Every edit costs 1, a substitution too.",
);
pub static GOWER_NO_RANGE: Rule = Rule::mistake(
    "gower-no-range",
    "leave a numeric gap undivided",
    "Gower divides each numeric gap by its column's range.",
);
pub static ZSCORE_SAMPLE: Rule = Rule::convention(
    "zscore-sample",
    "scale by the sample standard deviation",
    "A z-score uses the population standard deviation (divide by n).",
);
pub static IDF_NO_LOG: Rule =
    Rule::mistake("idf-no-log", "use N/df with no logarithm", "tf-idf is count × ln(N/df).");
pub static IDF_BASE_TEN: Rule =
    Rule::convention("idf-base", "take the logarithm to base 10", "tf-idf is count × ln(N/df).");
pub static IDF_BASE_TWO: Rule =
    Rule::convention("idf-base", "take the logarithm to base 2", "tf-idf is count × ln(N/df).");

pub static RULES: [&Rule; 14] = [
    &NO_SQRT,
    &METRIC_SWAP,
    &MANHATTAN_SIGNED,
    &COSINE_FLIPPED,
    &JACCARD_FLIPPED,
    &JACCARD_ZEROS,
    &HAMMING_FRACTION,
    &EDIT_AS_HAMMING,
    &EDIT_SUBSTITUTION,
    &GOWER_NO_RANGE,
    &ZSCORE_SAMPLE,
    &IDF_NO_LOG,
    &IDF_BASE_TEN,
    &IDF_BASE_TWO,
];
