//! Values from SciPy, scikit-learn and R, as `scripts/reference_values.py` recorded them.

use crate::support::*;

#[test]
fn the_engine_agrees_with_the_libraries() {
    let cases: Vec<serde_json::Value> =
        serde_json::from_str(include_str!("../data/reference.json")).unwrap();
    assert!(cases.len() > 50);
    for case in cases {
        let [source, toml, query] =
            ["source", "problem", "query"].map(|key| case[key].as_str().unwrap());
        let expected: Vec<f64> = serde_json::from_value(case["value"].clone()).unwrap();
        let ours = floats(&value(&solver(toml), query));
        assert!(close(&ours, &expected), "{source}: {query} is {ours:?}, not {expected:?}\n{toml}");
    }
}
