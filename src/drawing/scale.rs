//! Laying values over cells or pixels.

use crate::number::Number;

/// Values from `low` to `high` laid over the cells from `first` to `last`, which may run backward.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    pub first: i32,
    pub last: i32,
}

impl Scale {
    pub fn new((low, high): (f64, f64), first: i32, last: i32) -> Self {
        Self { low, high, first, last }
    }

    pub fn position(&self, value: f64) -> f64 {
        let share =
            if self.high == self.low { 0.5 } else { (value - self.low) / (self.high - self.low) };
        f64::from(self.first) + share.clamp(-9.0, 9.0) * f64::from(self.last - self.first)
    }

    pub fn cell(&self, value: f64) -> i32 {
        // Values on the edge between two cells must all fall the same way.
        (self.position(value) + NOISE).round() as i32
    }

    pub fn value(&self, cell: i32) -> f64 {
        let share = if self.first == self.last {
            0.5
        } else {
            f64::from(cell - self.first) / f64::from(self.last - self.first)
        };
        self.low + share * (self.high - self.low)
    }
}

/// What one axis of a figure has to show.
pub struct Demand {
    pub extent: (f64, f64),
    /// The distance in cells from the first one to the last.
    pub room: i32,
    /// Values that should stand in the very middle of a cell.
    pub exact: Vec<f64>,
    /// How many of its cells are as long as a row is tall.
    pub cells_per_row: i32,
}

/// A whole number of cells for a round value, so that ticks are evenly spaced and each is where it says.
#[derive(Clone, Copy, Debug)]
pub struct Grain {
    step: f64,
    cells: i32,
}

const MOST_CELLS_IN_A_STEP: i32 = 40;
/// A figure may shrink by less than this to put its points on exact cells.
const MOST_SHRINKING: f64 = 2.0;
const NOISE: f64 = 1e-6;

impl Grain {
    /// One grain for each axis, such that a unit is equally long on all of them.
    pub fn fitting<const AXES: usize>(demands: [&Demand; AXES]) -> [Self; AXES] {
        let per_row = |demand: &Demand| {
            (demand.extent.1 - demand.extent.0) * f64::from(demand.cells_per_row)
                / f64::from(demand.room.max(1))
        };
        let roughly = demands.map(per_row).into_iter().fold(f64::MIN_POSITIVE, f64::max);
        let on_each_axis = |grain: Self| demands.map(|demand| (grain.along(demand), demand));
        let fits = |grain: &Self| on_each_axis(*grain).iter().all(|(own, demand)| own.fits(demand));
        let has_ticks = |grain: &Self| {
            let is_long = |(own, demand): &(Self, &Demand)| {
                own.cells_over(demand.extent) >= f64::from(2 * own.cells)
            };
            grain.cells == 1 || on_each_axis(*grain).iter().any(is_long)
        };
        let is_exact = |grain: &Self| {
            on_each_axis(*grain)
                .iter()
                .all(|(own, demand)| demand.exact.iter().all(|value| own.holds(*value)))
        };
        let candidates: Vec<Self> = Self::near(roughly).filter(fits).filter(has_ticks).collect();
        let finest =
            Self::finest(candidates.iter().copied()).unwrap_or(Self { step: roughly, cells: 1 });
        let exact = Self::finest(candidates.into_iter().filter(is_exact));
        let chosen = exact
            .filter(|exact| exact.per_cell() < MOST_SHRINKING * finest.per_cell())
            .unwrap_or(finest);
        demands.map(|demand| chosen.along(demand))
    }

    fn near(per_cell: f64) -> impl Iterator<Item = Self> {
        let power = per_cell.log10().floor() as i32;
        let steps = round_values(power - 1).take(12);
        itertools::iproduct!(1..=MOST_CELLS_IN_A_STEP, steps)
            .map(|(cells, step)| Self { step, cells })
    }

    /// Of equally fine ones, the first.
    fn finest(grains: impl Iterator<Item = Self>) -> Option<Self> {
        grains.reduce(
            |best, other| {
                if other.per_cell() < best.per_cell() * (1.0 - NOISE) { other } else { best }
            },
        )
    }

    fn along(self, demand: &Demand) -> Self {
        Self { cells: self.cells * demand.cells_per_row, ..self }
    }

    fn per_cell(self) -> f64 {
        self.step / f64::from(self.cells)
    }

    /// The number of a value's cell, counted from that of 0.
    fn index(self, value: f64) -> f64 {
        (value / self.per_cell()).round()
    }

    /// The outermost cells that a range can touch.
    fn ends(self, (low, high): (f64, f64)) -> (f64, f64) {
        let edge = 2.0 * NOISE * self.per_cell();
        (self.index(low - edge), self.index(high + edge))
    }

    fn cells_over(self, extent: (f64, f64)) -> f64 {
        self.ends(extent).1 - self.ends(extent).0
    }

    fn fits(self, demand: &Demand) -> bool {
        self.cells_over(demand.extent) <= f64::from(demand.room.max(1))
    }

    pub fn holds(self, value: f64) -> bool {
        (value / self.per_cell() - self.index(value)).abs() < NOISE
    }

    /// Centers the extent between two cells, but wastes none on negative values that the data do not have.
    pub fn scale(self, extent: (f64, f64), first: i32, last: i32) -> Scale {
        let room = f64::from(first.abs_diff(last));
        let centered = self.ends(extent).0 - ((room - self.cells_over(extent)) / 2.0).floor();
        let start = if extent.0 >= 0.0 { centered.max(0.0) } else { centered };
        Scale::new((start * self.per_cell(), (start + room) * self.per_cell()), first, last)
    }

    /// Round values on exact cells, at least `gap` cells apart.
    pub fn ticks(self, scale: Scale, gap: i32) -> Vec<(f64, String)> {
        let is_wide_enough = |times: &f64| {
            times * f64::from(self.cells) >= f64::from(gap)
                && times * self.step >= least_step((scale.low, scale.high))
        };
        let times = round_values(0).take(30).find(is_wide_enough).unwrap_or(1.0);
        multiples(times * self.step, (scale.low, scale.high))
    }
}

/// 1, 2, 5, 10, 20 and so on, times ten to this power.
fn round_values(power: i32) -> impl Iterator<Item = f64> + Clone {
    (power..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)))
}

/// Whole numbers read best, where there are three of them.
fn least_step((low, high): (f64, f64)) -> f64 {
    if high - low >= 2.0 { 1.0 - NOISE } else { 0.0 }
}

fn multiples(step: f64, (low, high): (f64, f64)) -> Vec<(f64, String)> {
    const MOST_TICKS: i32 = 200;
    let values =
        (0..MOST_TICKS).map(|index| ((low / step - NOISE).ceil() + f64::from(index)) * step);
    let inside = values.take_while(|value| *value <= high + step * NOISE);
    inside.map(|value| (value, Number::approximate(value).decimal())).collect()
}

/// At most about `most` round values in a range, for a painter that has no cells to keep to.
pub fn ticks(extent: (f64, f64), most: i32) -> Vec<(f64, String)> {
    let rough = ((extent.1 - extent.0) / f64::from(most.max(1)))
        .max(least_step(extent))
        .max(f64::MIN_POSITIVE);
    let step = round_values(rough.log10().floor() as i32).take(4).find(|step| *step >= rough);
    step.map(|step| multiples(step, extent)).unwrap_or_default()
}

/// Moves rising positions as little as will leave `gap` between neighbors, and none beyond `last`.
pub fn spread(mut positions: Vec<i32>, gap: i32, last: i32) -> Vec<i32> {
    for index in 1..positions.len() {
        positions[index] = positions[index].max(positions[index - 1] + gap);
    }
    let mut limit = last;
    for position in positions.iter_mut().rev() {
        *position = limit.min(*position);
        limit = *position - gap;
    }
    positions
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::Dice;
    use itertools::Itertools;

    #[test]
    fn a_unit_is_as_long_across_as_up_and_ticks_are_even() {
        for seed in 0..500 {
            let dice = &mut Dice::new(seed);
            let unit = 10_f64.powi(dice.between(-4, 4) as i32);
            let [across, up] = [(2, 100), (1, 30)].map(|(cells_per_row, most)| {
                let low = dice.between(-50, 50) as f64 * unit;
                let extent = (low, low + dice.between(1, 60) as f64 * unit);
                Demand { extent, room: dice.between(4, most) as i32, exact: vec![], cells_per_row }
            });
            let [x, y] = Grain::fitting([&across, &up]);
            assert!((y.per_cell() / x.per_cell() - 2.0).abs() < 1e-9);
            for (grain, demand) in [(x, across), (y, up)] {
                let scale = grain.scale(demand.extent, 0, demand.room);
                let (low, high) = demand.extent;
                let backward = grain.scale(demand.extent, demand.room, 0);
                let cells =
                    [scale.cell(low), scale.cell(high), backward.cell(low), backward.cell(high)];
                assert!(cells.iter().all(|cell| (0..=demand.room).contains(cell)), "{cells:?}");
                let places = grain
                    .ticks(scale, 2)
                    .iter()
                    .map(|(value, _)| scale.position(*value))
                    .collect_vec();
                assert!(
                    places.iter().all(|place| (place - place.round()).abs() < 1e-6),
                    "{places:?}"
                );
                assert!(
                    places.iter().tuple_windows().map(|(a, b)| (b - a).round() as i32).all_equal()
                );
            }
        }
    }

    #[test]
    fn whole_numbers_get_rows_of_their_own_where_there_are_enough() {
        for room in 8..40 {
            let exact = vec![2.0, 4.0, 5.0, 9.0, 10.0];
            let [grain] =
                Grain::fitting([&Demand { extent: (2.0, 10.0), room, exact, cells_per_row: 1 }]);
            assert!(grain.holds(5.0), "{room} rows");
        }
    }

    #[test]
    fn crowded_positions_are_spread_within_the_room() {
        assert_eq!(spread(vec![1, 1, 5, 9, 9], 1, 9), [1, 2, 5, 8, 9]);
    }
}
