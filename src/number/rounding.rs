//! Shortening a number, and recognizing a number that someone has shortened.

use super::{Form, Number, Scalar};
use dashu_int::IBig;

/// A whole number stands for a nearby value only from this many figures on: 117 for 116.67, but not 9 for 9.33.
const WHOLE_FIGURES: i32 = 3;
/// With fewer figures, cutting off loses too much to be honest rounding: 0.2 is not 0.26.
pub const CUT_OFF_FIGURES: i32 = 2;

/// How much of a number is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    Places(i32),
    Figures(i32),
}

/// What happens to the digits that are dropped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    /// Halves go away from zero.
    Nearest,
    CutOff,
    /// Away from zero, as the upper end of an exam's range is.
    Raised,
}

impl Number {
    fn power_of_ten(exponent: i32) -> Self {
        let power = match 10_i64.checked_pow(exponent.unsigned_abs()) {
            Some(power) => Self::whole(power),
            None => Self::rational(IBig::from(10).pow(exponent.unsigned_abs() as usize).into()),
        };
        if exponent < 0 { power.reciprocal() } else { power }
    }

    fn floor(&self) -> Self {
        let low = (self.value - self.error).floor();
        let high = (self.value + self.error).floor();
        match &self.form {
            Form::Small(ratio) => Self::whole(ratio.numer().div_euclid(*ratio.denom())),
            _ if low == high && high.abs() < 1e15 => Self::whole(high as i64),
            Form::Sum(sum) => Self::rational(sum.floor().into()),
            // Too close to a whole number to call, so it counts as that number.
            Form::Approximate => Self::rational(IBig::try_from(high).unwrap_or_default().into()),
        }
    }

    /// How many digits stand before the point. It is 0 for 0.5, and −1 for 0.05.
    fn whole_digits(&self) -> i32 {
        let size = self.value.abs() + self.error;
        if size.is_normal() { size.log10().floor() as i32 + 1 } else { 0 }
    }

    /// The significant figures that it was typed with.
    pub fn figures(&self) -> i32 {
        if self.is_zero() { 0 } else { self.whole_digits() + i32::from(self.places) }
    }

    pub fn shortened(&self, precision: Precision, direction: Direction) -> Self {
        if self.is_negative() {
            return -(-self.clone()).shortened(precision, direction);
        }
        let scale = Self::power_of_ten(match precision {
            Precision::Places(places) => places,
            Precision::Figures(figures) => figures - self.whole_digits(),
        });
        let scaled = self.clone() * scale.clone();
        let kept = match direction {
            Direction::Nearest => (scaled + Self::whole(2).reciprocal()).floor(),
            Direction::CutOff => scaled.floor(),
            Direction::Raised => -(-scaled).floor(),
        };
        kept / scale
    }

    /// As `shortened`, but a number that would keep too few figures to be cut off is rounded.
    pub fn honestly_shortened(&self, precision: Precision, direction: Direction) -> Self {
        let figures = match precision {
            Precision::Places(places) => self.whole_digits() + places,
            Precision::Figures(figures) => figures,
        };
        self.shortened(
            precision,
            if figures < CUT_OFF_FIGURES { Direction::Nearest } else { direction },
        )
    }

    pub fn rounded(&self, places: usize) -> Self {
        self.shortened(Precision::Places(places as i32), Direction::Nearest)
    }

    pub fn rounded_down(&self, places: usize) -> Self {
        let direction = if self.is_negative() { Direction::Raised } else { Direction::CutOff };
        self.shortened(Precision::Places(places as i32), direction)
    }

    pub fn rounded_up(&self, places: usize) -> Self {
        -(-self.clone()).rounded_down(places)
    }

    /// Whether `typed` is this number as a student may write it.
    pub fn may_be_written(&self, typed: &Self) -> bool {
        if self == typed {
            return true;
        }
        // No shortening moves a number further, and most wrong values stop here.
        let reach = 0.11 + 0.011 * self.value.abs() + self.error + typed.error;
        if (self.value - typed.value).abs() > reach {
            return false;
        }
        let gives = |precision, direction| self.honestly_shortened(precision, direction) == *typed;
        let places = i32::from(typed.places);
        if places == 0 {
            // The zeros that end a whole number may be kept figures, or may only hold the place.
            let is_kept_to = |figures: i32| {
                let precision = Precision::Places(figures - typed.figures());
                gives(precision, Direction::Nearest) || gives(precision, Direction::CutOff)
            };
            return (WHOLE_FIGURES..=typed.figures().min(15)).any(is_kept_to);
        }
        let precision = Precision::Places(places);
        gives(precision, Direction::Nearest)
            || gives(precision, Direction::CutOff)
            || (places >= 2 && gives(precision, Direction::Raised))
    }

    /// Whether `printed` is this number, exactly or properly rounded to the places written.
    pub fn rounds_to(&self, printed: &Self) -> bool {
        self == printed || (printed.places > 0 && self.rounded(printed.places()) == *printed)
    }

    /// This number, known only to within one unit in that decimal place.
    pub fn blurred(&self, places: usize) -> Self {
        Self::within(self.value, self.error + 0.1_f64.powi(places as i32))
    }

    /// The product, which keeps its typed figures if the factor only moves the point: 93.3 × 10⁻¹ is 9.33.
    pub fn times_keeping_figures(&self, factor: &Self) -> Self {
        let product = self.clone() * factor.clone();
        let exponent = factor.whole_digits() - 1;
        if self.places == 0 || *factor != Self::power_of_ten(exponent) {
            return product;
        }
        Self { places: u16::try_from(i32::from(self.places) - exponent).unwrap_or(0), ..product }
    }

    /// The same value in floating point, with which arithmetic is quick and ties still show.
    pub fn estimated(&self) -> Self {
        Self::within(self.float(), self.error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        Number::read(text).unwrap()
    }

    #[test]
    fn accepts_what_a_student_may_write() {
        for (truth, typed, is_accepted) in [
            ("28/3", "9.33", true),
            ("28/3", "9.34", true),
            ("28/3", "9.3", true),
            ("28/3", "9.4", false),
            ("28/3", "9", false),
            ("17/3", "5.6", true),
            ("-17/3", "-5.6", true),
            ("-28/3", "-9.4", false),
            ("7.5", "7.51", false),
            ("√2", "1.41421356237309504880", true),
            ("0.26", "0.3", true),
            ("0.26", "0.2", false),
            ("0.057", "0.05", false),
            ("0.0577", "0.057", true),
            ("350/3", "117", true),
            ("350/3", "116", true),
            ("350/3", "120", false),
            ("350/3", "118", false),
            ("99.7", "100", true),
            ("12.4", "12", false),
            ("1119.6", "1120", true),
            ("1445.7", "1450", true),
            ("1445.7", "1400", false),
            ("117", "116", false),
        ] {
            assert_eq!(
                number(truth).may_be_written(&number(typed)),
                is_accepted,
                "{truth} as {typed}"
            );
        }
    }

    #[test]
    fn shortens_to_places_or_figures() {
        for (exact, precision, direction, short) in [
            ("2.345", Precision::Places(2), Direction::Nearest, "2.35"),
            ("-2.349", Precision::Places(2), Direction::CutOff, "-2.34"),
            ("√2", Precision::Places(1), Direction::Raised, "1.5"),
            ("12345", Precision::Figures(3), Direction::Nearest, "12300"),
            ("0.001", Precision::Figures(2), Direction::CutOff, "0.001"),
            ("2/300", Precision::Figures(2), Direction::CutOff, "0.0066"),
        ] {
            assert_eq!(number(exact).shortened(precision, direction).text(), short);
        }
    }

    #[test]
    fn a_power_of_ten_keeps_the_typed_figures() {
        assert_eq!(number("93.3").times_keeping_figures(&number("1/10")).places(), 2);
        assert_eq!(number("93.3").times_keeping_figures(&number("3")).places(), 0);
    }
}
