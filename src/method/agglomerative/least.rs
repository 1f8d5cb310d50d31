//! Finding the least of many floats, and the first that ties with it.

use multiversion::multiversion;

const BLOCK: usize = 128;

/// The least of some values. An empty slice gives infinity.
#[derive(Clone, Copy)]
pub struct Least {
    pub value: f64,
    /// Where the first block that holds it starts.
    block_start: usize,
    /// The least of the blocks before that one.
    before: f64,
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn least(values: &[f64]) -> Least {
    let smaller = |a: f64, b: f64| if b < a { b } else { a };
    let mut least = Least { value: f64::INFINITY, block_start: 0, before: f64::INFINITY };
    for (block, values) in values.chunks(BLOCK).enumerate() {
        let best = least.value;
        let (chunks, rest) = values.as_chunks::<16>();
        let lanes = chunks.iter().fold([best; 16], |lanes, chunk| {
            std::array::from_fn(|lane| smaller(lanes[lane], chunk[lane]))
        });
        if lanes.iter().chain(rest).fold(false, |any, value| any | (*value < best)) {
            let value = lanes.iter().chain(rest).copied().fold(best, smaller);
            least = Least { value, block_start: block * BLOCK, before: best };
        }
    }
    least
}

impl Least {
    /// The positions of the values up to `ceiling`, in order.
    #[inline]
    pub fn positions_up_to(self, ceiling: f64, values: &[f64]) -> impl Iterator<Item = usize> {
        let start = if self.before <= ceiling { 0 } else { self.block_start };
        (start..values.len()).filter(move |position| values[*position] <= ceiling)
    }

    /// The first of those positions, or 0 if there is none.
    #[inline]
    pub fn first_up_to(self, ceiling: f64, values: &[f64]) -> usize {
        self.positions_up_to(ceiling, values).next().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_in_an_earlier_block_comes_first() {
        let mut values = vec![9.0; 3 * BLOCK];
        values[5] = 0.1 + 0.2;
        values[2 * BLOCK] = 0.3;
        let found = least(&values);
        assert_eq!(found.first_up_to(found.value, &values), 2 * BLOCK);
        assert_eq!(found.first_up_to(found.value + 1e-15, &values), 5);
    }
}
