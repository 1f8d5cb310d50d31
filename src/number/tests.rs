use super::*;

fn n(text: &str) -> Number {
    Number::read(text).unwrap()
}

#[test]
fn ties_are_equalities() {
    assert_eq!(n("0.1") + n("0.2"), n("0.3"));
    assert_eq!((n("√8") + n("√2")).text(), "3√2");
    assert_eq!((n("√2") * n("√6")).text(), "2√3");
    // The square of a large prime hides in the first radicand.
    let hidden = (n("1000003").square() * n("1000033")).sqrt();
    assert!((hidden - n("1000003√1000033")).is_zero());
}

#[test]
fn near_misses_are_not_ties() {
    let big = n("1e40");
    assert!((big.clone() + n("1")).sqrt() > big.clone().sqrt());
    assert!(big.clone().sqrt() * n("2") > (big.clone() + n("1")).sqrt() + (big - n("1")).sqrt());
    assert!(n("1e-400") > n("0") && n("1e400") < n("2e400"));
    assert!(n("9223372036854775807") + n("1") > n("9223372036854775807"));
}

#[test]
fn shows_exact_forms_beside_decimals() {
    assert_eq!(n("28/3").to_string(), "28/3 ≈ 9.333");
    assert_eq!(n("-15/2").to_string(), "−7.5");
    assert_eq!(n("1/2").sqrt().text(), "√2/2");
    assert_eq!(n("2").ln().to_string(), "≈0.693");
    assert_eq!(n("-0.005").fixed(2), "-0.01");
}

#[test]
fn refuses_what_is_not_a_usable_number() {
    for text in ["1/0", "1e999999999", "1e-99999999999999", "", "1.2.3", "--1", "e5", "nan"] {
        assert!(Number::read(text).is_err(), "{text}");
    }
}

#[test]
fn writes_its_own_working() {
    let terms = Worked::all(&[n("6"), n("-7"), n("29")]);
    assert_eq!(Worked::mean(terms).line("μ"), "μ = (6 + (−7) + 29)/3 = 28/3 ≈ 9.333");
}
