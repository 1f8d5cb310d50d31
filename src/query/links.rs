//! The links of a chain such as `(6 + 7 + 15)/3 = 28/3 = 9.33`.

use super::evaluate::Mode;
use super::{Solver, handwriting, split_line};
use crate::data::Value;
use itertools::Itertools;

/// Where no decimal shows how many places a student keeps.
const USUAL_PLACES: usize = 2;

/// Two neighboring forms in a chain that are not equal.
#[derive(Clone, Debug)]
pub struct FalseLink {
    pub left: String,
    /// What the left form comes to.
    pub value: Value,
    pub right: String,
}

/// The forms between the equals signs. A lone value is a chain of one.
pub(super) fn forms(text: &str) -> Vec<&str> {
    let (mut forms, mut rest) = (vec![], text.trim());
    while let Ok((form, after)) = split_line(rest) {
        forms.push(form);
        rest = after;
    }
    forms.push(rest.trim_start_matches('~'));
    forms
}

impl Solver {
    /// The first false link in a typed value of the same kind as `like`. Forms that are names, such as `μ2`, are skipped.
    pub fn false_link(&self, text: &str, like: &Value) -> Option<FalseLink> {
        let forms = forms(text);
        if forms.len() < 2
            || like.all_numbers().is_empty()
            || handwriting::named_items(text).is_some()
        {
            return None;
        }
        let read = |form: &str, mode: Mode| self.read_form(form, like, mode).ok();
        let read_forms =
            forms.into_iter().filter_map(|form| Some((form, read(form, Mode::Plain)?)));
        let is_false = |((left, value), (right, next)): &((&str, Value), (&str, Value))| {
            let places = next
                .all_numbers()
                .iter()
                .map(|number| number.places())
                .filter(|places| *places > 0)
                .min();
            // Either side may hold numbers that were rounded, or have been worked out with some.
            let blurred =
                [left, right].map(|form| read(form, Mode::Blurred(places.unwrap_or(USUAL_PLACES))));
            let may_meet = match &blurred {
                [Some(left), Some(right)] => self.data().same(left, right),
                _ => true,
            };
            !may_meet && !self.data().written_as(value, next)
        };
        let ((left, value), (right, _)) = read_forms.tuple_windows().find(is_false)?;
        Some(FalseLink { left: left.into(), value, right: right.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_may_be_loose_only_by_rounding() {
        let calculator = Solver::calculator().unwrap();
        for (chain, false_form) in [
            ("(6+7+15)/3 = 28/3 = 9.33", None),
            ("μ2 = 28/3 ≈ 9.3", None),
            ("sqrt(1.33^2 + 2^2) = sqrt(1.77 + 4) = sqrt(5.77) = 2.40", None),
            ("sqrt(13) + sqrt(5) + sqrt(2) = 7.24", None),
            ("3.61 + 2.24 = 5.84", None),
            ("350/3 = 117", None),
            ("(6+7+16)/2 = 9.33", Some("(6+7+16)/2")),
            ("(6+7+15)/3 = 29/3 = 9.67", Some("(6+7+15)/3")),
            ("28/3 = 28/3 = 9", Some("28/3")),
            ("3^2 + 4^2 = 25 = 5", Some("25")),
        ] {
            let found = calculator.false_link(chain, &Value::count(0));
            assert_eq!(found.as_ref().map(|link| link.left.as_str()), false_form, "{chain}");
        }
    }
}
