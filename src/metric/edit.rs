//! Edit distance: its table, and the edits that the table spells out.

use super::mistakes::EDIT_SUBSTITUTION;
use super::pair_address;
use crate::number::{Number, Scalar};
use crate::trace::{Address, Hand};

/// The cell for the first `i` letters of point `a` and the first `j` of point `b`.
pub fn cell_address(a: usize, b: usize, i: usize, j: usize) -> Address {
    let (i, j) = if a <= b { (i, j) } else { (j, i) };
    pair_address(a, b).part(0).about((i as u64) << 32 | j as u64)
}

/// A cell from the three before it: a deletion, an insertion, or a substitution that is free on a match.
pub(super) fn cell<T: Scalar>(table: &[Vec<T>], i: usize, j: usize, same: bool, hand: &Hand) -> T {
    let substitution = if same { 0 } else { 1 + usize::from(hand.uses(&EDIT_SUBSTITUTION)) };
    let step = |from: &T, cost: usize| (from.clone() + T::count(cost)).subtotal();
    T::least([
        step(&table[i - 1][j], 1),
        step(&table[i][j - 1], 1),
        step(&table[i - 1][j - 1], substitution),
    ])
}

/// The distances between all prefixes of two of the strings.
pub fn edit_table<T: Scalar>(
    strings: &[Vec<char>],
    a: usize,
    b: usize,
    hand: &Hand,
) -> Vec<Vec<T>> {
    let (from, to) = (&strings[a], &strings[b]);
    let mut table: Vec<Vec<T>> = vec![(0..=to.len()).map(T::count).collect()];
    for i in 1..=from.len() {
        table.push(vec![T::count(i)]);
        for j in 1..=to.len() {
            let value = cell(&table, i, j, from[i - 1] == to[j - 1], hand).result();
            table[i].push(hand.number(cell_address(a, b, i, j), value));
        }
    }
    table
}

/// One cheapest path back through the table: its cells, and its edits in words.
pub(super) fn edits(
    table: &[Vec<Number>],
    from: &[char],
    to: &[char],
) -> (Vec<(usize, usize)>, Vec<String>) {
    let (mut i, mut j) = (from.len(), to.len());
    let (mut path, mut words) = (vec![(i, j)], vec![]);
    while i + j > 0 {
        let follows = |before: &Number, cost: bool| {
            before.clone() + Number::count(cost.into()) == table[i][j]
        };
        if i > 0 && j > 0 && follows(&table[i - 1][j - 1], from[i - 1] != to[j - 1]) {
            (i, j) = (i - 1, j - 1);
            words.extend((from[i] != to[j]).then(|| format!("change {} to {}", from[i], to[j])));
        } else if j == 0 || (i > 0 && follows(&table[i - 1][j], true)) {
            i -= 1;
            words.push(format!("delete {}", from[i]));
        } else {
            j -= 1;
            words.push(format!("insert {}", to[j]));
        }
        path.push((i, j));
    }
    words.reverse();
    (path, words)
}
