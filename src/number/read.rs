//! Reading numbers as they are typed in data.

use super::{Number, Scalar};
use crate::fault::{Result, refuse};
use crate::words::clipped;
use dashu_int::IBig;
use dashu_ratio::RBig;

pub const DIGIT_LIMIT: usize = 1000;
/// Books and word processors print all of these.
pub const MINUS_SIGNS: [char; 4] = ['-', '−', '–', '‐'];

impl Number {
    /// Reads a decimal, a fraction or a multiple of a root: `-0.1`, `1e3`, `28/3`, `2√5/5`.
    pub fn read(text: &str) -> Result<Self> {
        let Some((top, bottom)) = text.split_once('/') else { return signed(text) };
        let (top, bottom) = (signed(top)?, signed(bottom)?);
        if bottom.is_zero() {
            refuse!("`{}` divides by zero", clipped(text, 30); "give a denominator other than 0");
        }
        Ok(top / bottom)
    }
}

fn signed(text: &str) -> Result<Number> {
    let text = text.trim();
    let (negative, rest) = match text.strip_prefix(MINUS_SIGNS) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    };
    let magnitude = match rest.split_once('√') {
        Some(("", radicand)) => decimal(radicand, text)?.sqrt(),
        Some((factor, radicand)) => decimal(factor, text)? * decimal(radicand, text)?.sqrt(),
        None => decimal(rest, text)?,
    };
    Ok(if negative { -magnitude } else { magnitude })
}

fn decimal(text: &str, whole_text: &str) -> Result<Number> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let all_digits =
        |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if !all_digits(&digits) || !all_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent)) {
        refuse!("`{}` is not a number", clipped(whole_text, 30); "write it like 7, -2.5 or 28/3");
    }
    let exponent = exponent.parse::<i32>().map_or(i64::from(i32::MAX), i64::from);
    let places = fraction.len() as i64 - exponent;
    let (Some(digits), true) = (
        (digits.len() as i64 + (-places).max(0) <= DIGIT_LIMIT as i64)
            .then(|| digits.parse::<IBig>().ok())
            .flatten(),
        places <= DIGIT_LIMIT as i64,
    ) else {
        refuse!("`{}` has more than {DIGIT_LIMIT} digits", clipped(whole_text, 30); "use smaller numbers");
    };
    let scale = IBig::from(10).pow(places.unsigned_abs() as usize);
    let value = if places < 0 {
        RBig::from(digits * scale)
    } else {
        RBig::from_parts_signed(digits, scale)
    };
    Ok(Number { places: places.max(0) as u16, ..Number::rational(value) })
}
