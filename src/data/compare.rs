//! When two values say the same thing about the same data.

use super::{Data, Value};
use crate::number::Number;
use itertools::Itertools;

/// Whether the second number stands for the first.
type Agree<'a> = &'a dyn Fn(&Number, &Number) -> bool;

impl Data {
    pub fn same(&self, a: &Value, b: &Value) -> bool {
        self.agree(a, b, &Number::eq)
    }

    /// Whether a student may write `truth` as `typed`.
    pub fn written_as(&self, truth: &Value, typed: &Value) -> bool {
        self.agree(truth, typed, &Number::may_be_written)
    }

    pub fn agree(&self, a: &Value, b: &Value, numbers: Agree) -> bool {
        use Value::{Coordinates, List, Name, Number as Plain, Point, Set, Truth};
        match (a, b) {
            (Plain(a), Plain(b)) => numbers(a, b),
            (Truth(a), Truth(b)) => a == b,
            (Point(a), Point(b)) => a == b,
            (Name(a), Name(b)) => a.eq_ignore_ascii_case(b),
            (Set(a), Set(b) | List(b)) | (List(a), Set(b)) => self.same_members(a, b, numbers),
            (Set(_), Coordinates(_))
                if self.points().is_none_or(|points| points.dimensions == 1) =>
            {
                b.items().is_ok_and(|items| self.agree(a, &Set(items), numbers))
            }
            // A lone point may go without its braces.
            (Set(items), one) => {
                matches!(items.as_slice(), [only] if self.agree(only, one, numbers))
            }
            (one, Set(items)) => {
                matches!(items.as_slice(), [only] if self.agree(one, only, numbers))
            }
            (Point(point), other) | (other, Point(point)) => self.candidates(other).contains(point),
            (List(_) | Coordinates(_), List(_) | Coordinates(_)) => {
                a.items().into_iter().zip(b.items()).any(|(a, b)| {
                    a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| self.agree(a, b, numbers))
                })
            }
            (Name(name), Plain(number)) | (Plain(number), Name(name)) => {
                Number::read(name).is_ok_and(|read| read == *number)
            }
            _ => false,
        }
    }

    /// Pairs the items off. An empty cluster need not be written.
    fn same_members(&self, a: &[Value], b: &[Value], numbers: Agree) -> bool {
        let present = |item: &&Value| !matches!(item, Value::Set(items) if items.is_empty());
        let (a, b) =
            (a.iter().filter(present).collect_vec(), b.iter().filter(present).collect_vec());
        if a.len() != b.len() {
            return false;
        }
        let points = |items: &[&Value]| -> Option<Vec<usize>> {
            let point =
                |item: &&Value| if let Value::Point(point) = item { Some(*point) } else { None };
            Some(
                items
                    .iter()
                    .map(point)
                    .collect::<Option<Vec<_>>>()?
                    .into_iter()
                    .sorted_unstable()
                    .collect(),
            )
        };
        if let (Some(a), Some(b)) = (points(&a), points(&b)) {
            return a == b;
        }
        let mut partner = vec![None; b.len()];
        let fits = |i: usize, j: usize| self.agree(a[i], b[j], numbers);
        (0..a.len()).all(|item| pair_off(item, &fits, &mut partner, &mut vec![false; b.len()]))
    }
}

/// Finds `item` a partner, moving earlier items to others that suit them if it must.
fn pair_off(
    item: usize,
    fits: &dyn Fn(usize, usize) -> bool,
    partner: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    let free_first = (0..partner.len()).sorted_by_key(|other| partner[*other].is_some());
    for other in free_first {
        if !tried[other] && fits(item, other) {
            tried[other] = true;
            if partner[other].is_none_or(|holder| pair_off(holder, fits, partner, tried)) {
                partner[other] = Some(item);
                return true;
            }
        }
    }
    false
}
