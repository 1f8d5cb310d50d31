//! Recipes for new problems: each method's way to draw pencil-and-paper data and a question on them.

use crate::data::Value;
use crate::number::Dice;
use crate::words::letter;

#[derive(Debug)]
pub struct Recipe {
    pub skill: &'static str,
    pub title: &'static str,
    pub hint: &'static str,
    pub on_syllabus: bool,
    pub make: fn(&mut Maker) -> Draft,
}

impl Recipe {
    pub const fn new(
        skill: &'static str,
        title: &'static str,
        hint: &'static str,
        make: fn(&mut Maker) -> Draft,
    ) -> Self {
        Self { skill, title, hint, on_syllabus: true, make }
    }

    pub const fn beyond_syllabus(self) -> Self {
        Self { on_syllabus: false, ..self }
    }
}

/// A candidate. The generator keeps it only if the engine finds it sound.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub keys: Vec<(&'static str, Value)>,
    pub text: String,
    pub answer: String,
    /// Queries that give other plausible answers, to go with the mistakes' results.
    pub rivals: Vec<String>,
    /// Claims that must hold for the problem to be worth asking.
    pub demands: Vec<String>,
    /// Ids of the mistakes that the data must expose.
    pub exposes: Vec<&'static str>,
    /// Whether the answer must rest on a tie, under the stated rule.
    pub about_ties: bool,
}

impl Draft {
    pub fn new(text: impl Into<String>, answer: impl Into<String>) -> Self {
        Self { text: text.into(), answer: answer.into(), ..Self::default() }
    }

    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.keys.push((key, value.into()));
        self
    }

    /// Sets data whose items are named A, B, C and so on.
    pub fn lettered<T: Into<Value>>(self, key: &'static str, items: Vec<T>) -> Self {
        let labels: Vec<Value> =
            (0..items.len()).map(|index| Value::Name(letter(index).into())).collect();
        self.with(key, items).with("labels", labels)
    }

    pub fn rivals<S: Into<String>>(self, rivals: impl IntoIterator<Item = S>) -> Self {
        Self { rivals: rivals.into_iter().map(Into::into).collect(), ..self }
    }

    pub fn demand(mut self, claim: impl Into<String>) -> Self {
        self.demands.push(claim.into());
        self
    }

    pub fn exposing(self, ids: &[&'static str]) -> Self {
        Self { exposes: ids.to_vec(), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    Easy,
    Medium,
    Hard,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard"][self as usize]
    }
}

pub struct Maker {
    pub dice: Dice,
    pub level: Level,
}

impl Maker {
    /// The first when easy, the second when medium, the third when hard.
    pub fn by_level<T: Copy>(&self, options: [T; 3]) -> T {
        options[self.level as usize]
    }

    /// Different whole numbers below `limit`, rising.
    pub fn line(&mut self, count: usize, limit: usize) -> Vec<i64> {
        let mut values: Vec<i64> =
            self.dice.distinct(count, limit).into_iter().map(|value| value as i64).collect();
        values.sort_unstable();
        values
    }

    /// Different points with whole coordinates below `limit`.
    pub fn plane(&mut self, count: usize, limit: usize) -> Vec<Vec<i64>> {
        self.dice
            .distinct(count, limit * limit)
            .into_iter()
            .map(|cell| vec![(cell % limit) as i64, (cell / limit) as i64])
            .collect()
    }

    pub fn row(&mut self, length: usize, low: i64, high: i64) -> Vec<i64> {
        (0..length).map(|_| self.dice.between(low, high)).collect()
    }

    /// A lower triangle with its diagonal. No two distances are equal.
    pub fn matrix(&mut self, count: usize) -> Vec<Vec<i64>> {
        let cells = count * (count - 1) / 2;
        let mut pool =
            self.dice.distinct(cells, 2 * cells + 4).into_iter().map(|value| value as i64 + 1);
        (0..count).map(|row| pool.by_ref().take(row).chain([0]).collect()).collect()
    }

    /// Some of the items, in their order.
    pub fn some_of<T: Clone>(&mut self, count: usize, items: &[T]) -> Vec<T> {
        self.line(count, items.len())
            .into_iter()
            .map(|index| items[index as usize].clone())
            .collect()
    }

    /// Some of the names A, B, C that `count` lettered items have.
    pub fn letters(&mut self, wanted: usize, count: usize) -> Vec<String> {
        self.line(wanted, count).into_iter().map(|index| letter(index as usize).into()).collect()
    }

    /// Numbers on a line that fall into groups of these sizes.
    pub fn groups(&mut self, sizes: &[usize]) -> Vec<Vec<i64>> {
        let mut start = self.dice.between(0, 4);
        let mut group = |size: &usize| {
            let members: Vec<i64> =
                self.line(*size, size + 4).into_iter().map(|offset| start + offset).collect();
            start += *size as i64 + self.dice.between(6, 13);
            members
        };
        sizes.iter().map(&mut group).collect()
    }
}
