//! A number that remembers its formula, so the working on screen is the code that ran.

use super::{Number, Scalar};
use std::ops::{Add, Div, Mul, Neg, Sub};

/// A longer sum or list shows its start and its last term.
const TERMS_SHOWN: usize = 8;

#[derive(Clone, Debug)]
pub struct Worked {
    value: Number,
    /// The formula in full, then with its subtotals worked out.
    stages: [Formula; 2],
}

#[derive(Clone, Debug)]
struct Formula {
    text: String,
    binding: Binding,
    /// Whether any number in it was rounded for display.
    rounded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Power,
    Atom,
}

impl Formula {
    fn of(number: &Number) -> Self {
        let exact = number.readable();
        let rounded = exact.is_none();
        let text = exact.unwrap_or_else(|| number.decimal());
        let binding = match () {
            () if text.contains([' ', '−']) => Binding::Sum,
            () if text.contains(['/', '√']) => Binding::Product,
            () => Binding::Atom,
        };
        Self { text, binding, rounded }
    }

    fn at(&self, binding: Binding) -> String {
        if self.binding >= binding { self.text.clone() } else { format!("({})", self.text) }
    }

    /// As a later term of a sum, where only a leading minus needs brackets.
    fn added(&self) -> String {
        if self.text.starts_with('−') { format!("({})", self.text) } else { self.text.clone() }
    }
}

impl Worked {
    /// `name = formula = subtotals = result`, leaving out the parts that say nothing new.
    pub fn line(&self, name: &str) -> String {
        let result = Formula::of(&self.value).text;
        let mut parts: Vec<&Formula> =
            self.stages.iter().filter(|stage| stage.text != result).collect();
        parts.dedup_by(|a, b| a.text == b.text);
        let steps: String = parts
            .iter()
            .map(|part| format!(" {} {}", if part.rounded { '≈' } else { '=' }, part.text))
            .collect();
        format!("{name}{steps} {}", self.value.equals())
    }

    fn built(
        value: Number,
        parts: &[&Self],
        binding: Binding,
        write: impl Fn(&[&Formula]) -> String,
    ) -> Self {
        let stage = |index: usize| {
            let parts: Vec<&Formula> = parts.iter().map(|part| &part.stages[index]).collect();
            Formula { text: write(&parts), binding, rounded: parts.iter().any(|part| part.rounded) }
        };
        Self { value, stages: [stage(0), stage(1)] }
    }

    fn named(self, name: &str, function: fn(Number) -> Number) -> Self {
        Self::built(function(self.number()), &[&self], Binding::Atom, |parts| {
            format!("{name}({})", parts[0].text)
        })
    }

    fn gathered(
        terms: impl IntoIterator<Item = Self>,
        name: Option<&str>,
        fold: fn(Vec<Number>) -> Number,
    ) -> Self {
        let mut terms: Vec<Self> = terms.into_iter().collect();
        if terms.len() <= 1 {
            return terms.pop().unwrap_or_else(|| Self::count(0));
        }
        let value = fold(terms.iter().map(Self::number).collect());
        let elided = terms.len() > TERMS_SHOWN;
        if elided {
            terms.drain(TERMS_SHOWN - 3..terms.len() - 1);
        }
        let binding = if name.is_some() { Binding::Atom } else { Binding::Sum };
        Self::built(value, &terms.iter().collect::<Vec<_>>(), binding, |parts| {
            let write = |(index, part): (usize, &&Formula)| {
                if name.is_none() && index > 0 { part.added() } else { part.text.clone() }
            };
            let mut texts: Vec<String> = parts.iter().enumerate().map(write).collect();
            if elided {
                texts.insert(texts.len() - 1, "…".into());
            }
            name.map_or_else(|| texts.join(" + "), |name| format!("{name}({})", texts.join(", ")))
        })
    }
}

impl Scalar for Worked {
    fn of(number: &Number) -> Self {
        let formula = Formula::of(number);
        Self { value: number.clone(), stages: [formula.clone(), formula] }
    }

    fn number(&self) -> Number {
        self.value.clone()
    }

    fn float(&self) -> f64 {
        self.value.float()
    }

    fn two_pi() -> Self {
        Self::built(Number::two_pi(), &[], Binding::Product, |_| "2π".into())
    }

    fn square(self) -> Self {
        Self::built(self.number().square(), &[&self], Binding::Power, |parts| {
            format!("{}²", parts[0].at(Binding::Atom))
        })
    }

    fn sqrt(self) -> Self {
        Self::built(self.number().sqrt(), &[&self], Binding::Power, |parts| {
            format!("√{}", parts[0].at(Binding::Atom))
        })
    }

    fn abs(self) -> Self {
        Self::built(self.number().abs(), &[&self], Binding::Atom, |parts| {
            format!("|{}|", parts[0].text)
        })
    }

    fn ln(self) -> Self {
        self.named("ln", Number::ln)
    }

    fn exp(self) -> Self {
        self.named("exp", Number::exp)
    }

    fn pow(self, exponent: Self) -> Self {
        match exponent.value.as_whole() {
            Some(1) => self,
            Some(2) => self.square(),
            _ => Self::built(
                self.number().pow(exponent.number()),
                &[&self, &exponent],
                Binding::Power,
                |parts| format!("{}^{}", parts[0].at(Binding::Atom), parts[1].at(Binding::Atom)),
            ),
        }
    }

    fn total(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::gathered(terms, None, Number::total)
    }

    fn least(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::gathered(terms, Some("min"), Number::least)
    }

    fn most(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::gathered(terms, Some("max"), Number::most)
    }

    fn subtotal(mut self) -> Self {
        self.stages[1] = Formula::of(&self.value);
        self
    }

    fn result(self) -> Self {
        Self::of(&self.value)
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $binding:expr, $write:expr) => {
        impl $name for Worked {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let write: fn(&Formula, &Formula) -> String = $write;
                let value = self.number().$method(other.number());
                Self::built(value, &[&self, &other], $binding, |parts| write(parts[0], parts[1]))
            }
        }
    };
}

operator!(Add, add, Binding::Sum, |a, b| format!("{} + {}", a.text, b.added()));
operator!(Sub, sub, Binding::Sum, |a, b| format!("{} − {}", a.text, b.at(Binding::Product)));
operator!(Mul, mul, Binding::Product, |a, b| format!(
    "{} × {}",
    a.at(Binding::Product),
    b.at(Binding::Product)
));
operator!(Div, div, Binding::Product, |a, b| format!(
    "{}/{}",
    a.at(Binding::Power),
    b.at(Binding::Power)
));

impl Neg for Worked {
    type Output = Self;

    fn neg(self) -> Self {
        Self::built(-self.number(), &[&self], Binding::Sum, |parts| {
            format!("−{}", parts[0].at(Binding::Product))
        })
    }
}

impl PartialEq for Worked {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl PartialOrd for Worked {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        self.value.partial_cmp(&other.value)
    }
}
