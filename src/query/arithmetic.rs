//! The operators, and the functions that need no problem.

use crate::data::{Data, Value};
use crate::fault::{Result, refuse};
use crate::number::{DIGIT_LIMIT, Number, Scalar};

/// Signature, help and example.
pub const BUILTINS: [(&str, &str, &str); 14] = [
    ("sqrt(x)", "The square root, also written √x", "sqrt(8)"),
    ("abs(x)", "The size without the sign", "abs(-3)"),
    ("ln(x)", "The natural logarithm", "ln(2)"),
    ("log2(x)", "The logarithm to base 2", "log2(8)"),
    ("log10(x)", "The logarithm to base 10", "log10(1000)"),
    ("exp(x)", "e to the power x", "exp(1)"),
    ("round(x, places)", "Rounded, with halves going away from zero", "round(28/3, 2)"),
    ("min(list)", "The least of a list, or of several numbers", "min(4, 5)"),
    ("max(list)", "The greatest", "max([4, 5])"),
    ("sum(list)", "The total", "sum((2, 5))"),
    ("count(list)", "The number of items", "count({1, 2})"),
    ("any(x in list, claim)", "Whether the claim holds for some item", "any(x in [1, 2], x > 1)"),
    ("all(x in list, claim)", "Whether it holds for every item", "all(x in [1, 2], x > 1)"),
    ("first(x in list, claim)", "The first item for which it holds", "first(x in [1, 2], x > 1)"),
];

/// A point stands for its coordinates in arithmetic.
fn placed(data: &Data, value: &Value) -> Value {
    match value {
        Value::Point(point) if data.points().is_some() => data.item(*point),
        _ => value.clone(),
    }
}

fn number(data: &Data, value: &Value) -> Result<Number> {
    placed(data, value).number()
}

fn checked(number: Number) -> Result<Value> {
    if !number.is_finite() {
        refuse!("the result is too large to hold"; "use smaller numbers");
    }
    if number.digits() > DIGIT_LIMIT {
        refuse!("the result has more than {DIGIT_LIMIT} digits"; "use smaller numbers");
    }
    Ok(number.into())
}

fn root(number: Number) -> Result<Value> {
    if number.is_negative() {
        refuse!("{} has no square root", number.brief(); "check the sign");
    }
    checked(number.sqrt())
}

fn power(base: Number, exponent: Number) -> Result<Value> {
    if base.is_zero() && exponent.is_negative() {
        refuse!("this divides by zero"; "check the power of 0");
    }
    if base.is_negative() && exponent.as_whole().is_none() {
        refuse!("a negative number has no fractional power"; "check the sign");
    }
    // Refused before it is worked out, which could take minutes.
    let growth = base.float().abs().log10().abs().max(base.digits().saturating_sub(1) as f64);
    if base.is_exact() && !base.is_zero() && growth * exponent.float().abs() > DIGIT_LIMIT as f64 {
        refuse!("the result has more than {DIGIT_LIMIT} digits"; "use smaller numbers");
    }
    checked(base.pow(exponent))
}

pub(super) fn prefix(data: &Data, operator: &str, value: &Value) -> Result<Value> {
    match operator {
        "not" => Ok(Value::Truth(!value.truth()?)),
        "√" => root(number(data, value)?),
        "-" => Ok((-number(data, value)?).into()),
        _ => Ok(number(data, value)?.into()),
    }
}

pub(super) fn binary(data: &Data, operator: &str, left: &Value, right: &Value) -> Result<Value> {
    match operator {
        "==" | "!=" => return Ok(Value::Truth(data.same(left, right) == (operator == "=="))),
        "[" => {
            let mut items = placed(data, left).items()?;
            return Ok(items.swap_remove(right.index(items.len(), "item")?));
        }
        _ => {}
    }
    let each = |pairs: Vec<(Number, Number)>| {
        let axis =
            |(a, b): (Number, Number)| binary(data, operator, &a.into(), &b.into())?.number();
        pairs.into_iter().map(axis).collect::<Result<_>>().map(Value::Coordinates)
    };
    let (a, b) = match (placed(data, left), placed(data, right), operator) {
        (Value::Coordinates(a), Value::Coordinates(b), "+" | "-") if a.len() == b.len() => {
            return each(a.into_iter().zip(b).collect());
        }
        (Value::Coordinates(a), Value::Number(b), "*" | "/")
        | (Value::Number(b), Value::Coordinates(a), "*") => {
            return each(a.into_iter().map(|a| (a, b.clone())).collect());
        }
        (a, b, _) => (a.number()?, b.number()?),
    };
    match operator {
        "+" => checked(a + b),
        "-" => checked(a - b),
        "*" => checked(a.times_keeping_figures(&b)),
        "/" if b.is_zero() => refuse!("this divides by zero"; "check the denominator"),
        "/" => checked(a / b),
        "^" => power(a, b),
        "<" => Ok(Value::Truth(a < b)),
        "<=" => Ok(Value::Truth(a <= b)),
        ">" => Ok(Value::Truth(a > b)),
        _ => Ok(Value::Truth(a >= b)),
    }
}

/// The example of the built-in function with this name.
pub(super) fn builtin_example(name: &str) -> Option<&'static str> {
    BUILTINS
        .iter()
        .find(|(signature, ..)| signature.split('(').next() == Some(name))
        .map(|(.., example)| *example)
}

pub(super) fn builtin(data: &Data, name: &str, arguments: &[Value]) -> Result<Value> {
    match (name, arguments) {
        ("sqrt", [x]) => root(number(data, x)?),
        ("abs", [x]) => checked(number(data, x)?.abs()),
        ("exp", [x]) => checked(number(data, x)?.exp()),
        ("ln" | "log2" | "log10", [x]) => {
            logarithm(number(data, x)?, name.strip_prefix("log").and_then(|base| base.parse().ok()))
        }
        ("round", [x]) => Ok(placed(data, x).map_numbers(&|number| number.rounded(0))),
        ("round", [x, places]) => match usize::try_from(places.whole()?) {
            Ok(places) if places <= 100 => {
                Ok(placed(data, x).map_numbers(&|number| number.rounded(places)))
            }
            _ => refuse!("round takes 0 to 100 places"; "write it like round(x, 2)"),
        },
        ("count", [list]) => Ok(Value::count(list.items()?.len())),
        ("min" | "max" | "sum", [first, rest @ ..]) => {
            let items = placed(data, first)
                .items()
                .ok()
                .filter(|_| rest.is_empty())
                .unwrap_or_else(|| arguments.to_vec());
            let numbers =
                items.iter().map(|item| number(data, item)).collect::<Result<Vec<_>>>()?;
            match name {
                "sum" => checked(Number::total(numbers)),
                _ if numbers.is_empty() => refuse!("an empty list has no {name}"),
                "min" => Ok(Number::least(numbers).into()),
                _ => Ok(Number::most(numbers).into()),
            }
        }
        _ => {
            refuse!("{name} does not take these arguments"; "write it like {}", builtin_example(name).unwrap_or_default())
        }
    }
}

fn logarithm(x: Number, base: Option<i64>) -> Result<Value> {
    if x <= Number::whole(0) {
        refuse!("{} has no logarithm", x.brief(); "give a number above 0");
    }
    let Some(base) = base.map(Number::whole) else { return checked(x.ln()) };
    let estimate = x.clone().ln() / base.clone().ln();
    let whole = estimate.rounded(0);
    checked(if estimate.is_finite() && x.is_exact() && base.pow(whole.clone()) == x {
        whole
    } else {
        estimate
    })
}
