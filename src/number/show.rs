//! Writing numbers out: exactly, as decimals, or both.

use super::Number;
use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use std::fmt;

/// Longer exact forms give way to decimals on screen.
const READABLE: usize = 11;

impl Number {
    /// The exact form, which the query parser reads back. An approximate number gives twelve digits.
    pub fn text(&self) -> String {
        let Some(sum) = self.sum() else { return significant(self.settled(), 12) };
        if let Some(value) = sum.as_rational() {
            return terminating(&value).unwrap_or_else(|| value.to_string());
        }
        let mut text = String::new();
        for (radicand, value) in sum.terms() {
            text += match (text.is_empty(), *value < RBig::ZERO) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            let top = value.numerator().unsigned_abs();
            if !top.is_one() || radicand.is_one() {
                text += &top.to_string();
            }
            if !radicand.is_one() {
                text += &format!("√{radicand}");
            }
            if !value.denominator().is_one() {
                text += &format!("/{}", value.denominator());
            }
        }
        text
    }

    /// Rounded to three places, or to three digits if it is small, with no sign of approximation.
    pub fn decimal(&self) -> String {
        let value = self.settled();
        let text = match value.abs() {
            f64::INFINITY if self.is_exact() => self.text(),
            size if (0.1..1e12).contains(&size) => {
                trimmed(format!("{:.3}", value * (1.0 + 4.0 * f64::EPSILON)))
            }
            _ => significant(value, 3),
        };
        text.replacen('-', "−", 1)
    }

    /// Exactly `places` decimals, as an answer key prints them.
    pub fn fixed(&self, places: usize) -> String {
        let rounded =
            self.rounded(places).sum().and_then(|sum| sum.as_rational()).unwrap_or_default();
        with_point(&(rounded * IBig::from(10).pow(places)).floor(), places)
    }

    /// The exact form, where it is short enough to read.
    pub fn readable(&self) -> Option<String> {
        let text = self.is_exact().then(|| self.text())?;
        let long_root = text
            .split('√')
            .skip(1)
            .any(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() > 4);
        let limit = if text.contains(['/', '√']) { READABLE } else { READABLE + 4 };
        (text.chars().count() <= limit && !long_root).then(|| text.replace('-', "−"))
    }

    /// One short form: `28/3`, or `≈4.746`.
    pub fn brief(&self) -> String {
        self.readable().unwrap_or_else(|| format!("≈{}", self.decimal()))
    }

    /// The narrowest form, for crowded tables: `9.33`.
    pub fn compact(&self) -> String {
        match self.readable().filter(|text| !text.contains(['/', '√']) && text.chars().count() <= 6)
        {
            Some(text) => text,
            None if (1.0..1e12).contains(&self.value.abs()) => {
                format!("{:.2}", self.value * (1.0 + 4.0 * f64::EPSILON)).replace('-', "−")
            }
            None => self.decimal(),
        }
    }

    /// The end of a line of working: `= 28/3 ≈ 9.333`, or `≈ 4.746`.
    pub fn equals(&self) -> String {
        match self.readable() {
            Some(_) => format!("= {self}"),
            None => format!("≈ {}", self.decimal()),
        }
    }

    /// Hides the noise left by an approximate cancellation.
    fn settled(&self) -> f64 {
        if !self.is_exact() && self.value.abs() <= self.error { 0.0 } else { self.value }
    }
}

/// The exact form with its decimal beside it.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.readable() {
            Some(exact) if exact.contains(['/', '√']) => {
                write!(out, "{exact} ≈ {}", self.decimal())
            }
            _ => out.write_str(&self.brief()),
        }
    }
}

fn terminating(value: &RBig) -> Option<String> {
    let places =
        (0..=20).find(|places| (UBig::from(10_u8).pow(*places) % value.denominator()).is_zero())?;
    Some(with_point(&(value * IBig::from(10).pow(places)).floor(), places))
}

fn with_point(scaled: &IBig, places: usize) -> String {
    let mut digits = format!("{:0>width$}", scaled.unsigned_abs().to_string(), width = places + 1);
    if places > 0 {
        digits.insert(digits.len() - places, '.');
    }
    if *scaled < IBig::ZERO { format!("-{digits}") } else { digits }
}

fn significant(value: f64, digits: i32) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size if (1e-4..1e12).contains(&size) => trimmed(format!(
            "{value:.*}",
            (digits - 1 - size.log10().floor() as i32).max(0) as usize
        )),
        _ => format!("{value:.*e}", digits as usize - 1),
    }
}

/// Without the zeros that end its decimals.
pub fn trimmed(text: String) -> String {
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}
