//! The values of settings, queries and typed answers.

use crate::fault::{Result, refuse};
use crate::number::Number;

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Value {
    Number(Number),
    Truth(bool),
    Name(String),
    /// One of the problem's points, by position.
    Point(usize),
    Coordinates(Vec<Number>),
    List(Vec<Value>),
    Set(Vec<Value>),
}

impl Value {
    pub fn count(count: usize) -> Self {
        Self::Number(Number::whole(count as i64))
    }

    pub fn name(name: &str) -> Self {
        Self::Name(name.into())
    }

    /// A place in space: a plain number in one dimension.
    pub fn place(mut coordinates: Vec<Number>) -> Self {
        if coordinates.len() == 1 {
            Self::Number(coordinates.remove(0))
        } else {
            Self::Coordinates(coordinates)
        }
    }

    pub fn numbers(numbers: impl IntoIterator<Item = Number>) -> Self {
        Self::List(numbers.into_iter().map(Self::Number).collect())
    }

    pub fn group(members: &[usize]) -> Self {
        let mut members = members.to_vec();
        members.sort_unstable();
        Self::Set(members.into_iter().map(Self::Point).collect())
    }

    pub fn groups(groups: &[Vec<usize>]) -> Self {
        Self::List(groups.iter().map(|members| Self::group(members)).collect())
    }

    pub fn sequence(points: &[usize]) -> Self {
        Self::List(points.iter().copied().map(Self::Point).collect())
    }

    /// Two clusters, in no order.
    pub fn pair(a: &[usize], b: &[usize]) -> Self {
        let (a, b) = if a.iter().min() <= b.iter().min() { (a, b) } else { (b, a) };
        Self::Set(vec![Self::group(a), Self::group(b)])
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Truth(_) => "true or false",
            Self::Name(_) => "a name",
            Self::Point(_) => "a point",
            Self::Coordinates(_) => "coordinates",
            Self::List(_) => "a list",
            Self::Set(_) => "a set",
        }
    }

    /// A number, or text that spells one.
    pub fn number(&self) -> Result<Number> {
        match self {
            Self::Number(number) => Ok(number.clone()),
            Self::Name(text) => Number::read(text),
            _ => refuse!("expected a number, found {}", self.kind()),
        }
    }

    pub fn whole(&self) -> Result<i64> {
        let number = self.number()?;
        match number.as_whole() {
            Some(whole) => Ok(whole),
            None => refuse!("expected a whole number of ordinary size, found {}", number.brief()),
        }
    }

    /// A position among `count` things, from 0. Users count from 1, and -1 is the last.
    pub fn index(&self, count: usize, noun: &str) -> Result<usize> {
        let typed = self.whole()?;
        let index = if typed < 0 { typed + count as i64 } else { typed - 1 };
        match usize::try_from(index).ok().filter(|index| *index < count) {
            Some(index) => Ok(index),
            None if count == 0 => refuse!("there is no {noun} here"),
            None => refuse!("there is no {noun} {typed}"; "use 1 to {count}, or -1 for the last"),
        }
    }

    pub fn truth(&self) -> Result<bool> {
        match self {
            Self::Truth(truth) => Ok(*truth),
            _ => {
                refuse!("expected true or false, found {}", self.kind(); "compare it with something, as in `x == 3`")
            }
        }
    }

    /// A name, or a number used as one.
    pub fn word(&self) -> Result<String> {
        match self {
            Self::Name(name) => Ok(name.clone()),
            Self::Number(number) => Ok(number.text()),
            Self::Truth(truth) => Ok(truth.to_string()),
            _ => refuse!("expected a word, found {}", self.kind()),
        }
    }

    pub fn items(&self) -> Result<Vec<Value>> {
        match self {
            Self::List(items) | Self::Set(items) => Ok(items.clone()),
            Self::Coordinates(numbers) => Ok(numbers.iter().cloned().map(Self::Number).collect()),
            _ => {
                refuse!("expected a list, found {}", self.kind(); "put the items in brackets: [a, b]")
            }
        }
    }

    /// Reads every item, blaming the one that fails.
    pub fn each<T>(&self, mut read: impl FnMut(&Value) -> Result<T>) -> Result<Vec<T>> {
        self.items()?
            .iter()
            .enumerate()
            .map(|(index, item)| read(item).map_err(|fault| fault.item(index)))
            .collect()
    }

    /// A number or a list of them.
    pub fn coordinates(&self) -> Result<Vec<Number>> {
        match self {
            Self::List(_) | Self::Coordinates(_) => self.each(Self::number),
            _ => Ok(vec![self.number()?]),
        }
    }

    pub fn all_numbers(&self) -> Vec<&Number> {
        match self {
            Self::Number(number) => vec![number],
            Self::Coordinates(numbers) => numbers.iter().collect(),
            Self::List(items) | Self::Set(items) => {
                items.iter().flat_map(Self::all_numbers).collect()
            }
            _ => vec![],
        }
    }

    pub fn is_exact(&self) -> bool {
        self.all_numbers().iter().all(|number| number.is_exact())
    }

    pub fn is_whole(&self) -> bool {
        self.all_numbers().iter().all(|number| number.as_whole().is_some())
    }

    pub fn map_numbers(&self, change: &impl Fn(&Number) -> Number) -> Self {
        let inside = |items: &[Self]| items.iter().map(|item| item.map_numbers(change)).collect();
        match self {
            Self::Number(number) => Self::Number(change(number)),
            Self::Coordinates(numbers) => Self::Coordinates(numbers.iter().map(change).collect()),
            Self::List(items) => Self::List(inside(items)),
            Self::Set(items) => Self::Set(inside(items)),
            other => other.clone(),
        }
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<i64> for Value {
    fn from(whole: i64) -> Self {
        Self::Number(Number::whole(whole))
    }
}

impl From<String> for Value {
    fn from(name: String) -> Self {
        Self::Name(name)
    }
}

impl From<&str> for Value {
    fn from(name: &str) -> Self {
        Self::name(name)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
