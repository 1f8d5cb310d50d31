//! How a simulated student writes numbers down, rounds them, and slips.

use cluster_tutor::number::Dice;
use itertools::Itertools;

pub type Point = Vec<f64>;

#[derive(Clone, Copy, Debug)]
pub enum Digits {
    Places(i32),
    Figures(i32),
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub digits: Digits,
    pub cuts_off: bool,
    /// Decides anew for each value whether to round it or to cut it off.
    pub is_mixed: bool,
    /// Goes on from what is on the page, and not from the calculator's memory.
    pub uses_the_page: bool,
    pub rounds_terms: bool,
    /// The share of the lines that are typed in.
    pub typed_share: f64,
}

impl Style {
    pub fn random(dice: &mut Dice) -> Self {
        use Digits::{Figures, Places};
        let digits = dice.one_of(&[
            Places(1),
            Places(2),
            Places(2),
            Places(3),
            Places(4),
            Figures(3),
            Figures(4),
        ]);
        let uses_the_page = dice.below(4) > 0;
        Self {
            digits,
            cuts_off: dice.below(3) == 0,
            // One place is too coarse for anyone to tell mixed rounding from a slip.
            is_mixed: dice.below(6) == 0 && !matches!(digits, Places(1)),
            uses_the_page,
            rounds_terms: uses_the_page && dice.below(2) == 0,
            typed_share: dice.one_of(&[1.0, 1.0, 0.6, 0.3]),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Written {
    pub query: String,
    pub text: String,
    /// Empty for a choice.
    pub numbers: Vec<f64>,
    pub is_slip: bool,
}

pub struct Pen {
    pub style: Style,
    pub dice: Dice,
    pub lines: Vec<Written>,
    /// How many cells have been met in which a slip could be made, and at which of them one is.
    pub cells: usize,
    pub slip_at: Option<usize>,
}

impl Pen {
    pub fn new(style: Style, seed: u64, slip_at: Option<usize>) -> Self {
        Self { style, dice: Dice::new(seed), lines: vec![], cells: 0, slip_at }
    }

    fn places(&self, value: f64) -> i32 {
        match self.style.digits {
            Digits::Places(places) => places,
            Digits::Figures(_) if value.abs() < 1e-12 => 0,
            Digits::Figures(figures) => {
                figures - 1 - (value.abs() * (1.0 + 1e-12)).log10().floor() as i32
            }
        }
    }

    fn shorten(&mut self, value: f64) -> f64 {
        let scale = 10_f64.powi(self.places(value));
        let scaled = value.abs() * scale + 1e-7;
        let cuts_off =
            if self.style.is_mixed { self.dice.below(2) == 0 } else { self.style.cuts_off };
        // No teacher lets a lone figure be cut off.
        let kept = if cuts_off && scaled >= 10.0 { scaled.floor() } else { scaled.round() };
        value.signum() * kept / scale
    }

    pub fn text(&mut self, value: f64) -> String {
        let (places, short) = (self.places(value).max(0) as usize, self.shorten(value) + 0.0);
        format!("{short:.places$}")
    }

    /// A value that is on the student's page, but has no cell to be typed in.
    pub fn noted(&mut self, value: f64) -> f64 {
        if self.style.uses_the_page { self.shorten(value) } else { value }
    }

    /// A term on the way to a value.
    pub fn term(&mut self, value: f64) -> f64 {
        if self.style.rounds_terms { self.shorten(value) } else { value }
    }

    /// 5% to 50% out, and by five units of the last place at least.
    pub fn wrong(&mut self, value: f64) -> f64 {
        let error = (value.abs() * (0.05 + 0.45 * self.dice.fraction()))
            .max(5.0 * 10_f64.powi(-self.places(value)));
        if self.dice.below(2) == 0 && error < value { value - error } else { value + error }
    }

    fn slips_now(&mut self) -> bool {
        self.cells += 1;
        self.slip_at == Some(self.cells - 1)
    }

    fn put(&mut self, query: String, text: String, numbers: Vec<f64>, is_slip: bool) {
        if self.dice.fraction() < self.style.typed_share || is_slip {
            self.lines.push(Written { query, text, numbers, is_slip });
        }
    }

    /// Writes coordinates, and returns those that the student goes on with.
    pub fn place(&mut self, query: String, mut values: Point) -> Point {
        let is_slip = self.slips_now();
        if is_slip {
            let axis = self.dice.below(values.len());
            values[axis] = self.wrong(values[axis]);
        }
        let texts = values.iter().map(|value| self.text(*value)).collect_vec();
        let written = texts.iter().map(|text| text.parse().unwrap()).collect_vec();
        self.put(query, format!("({})", texts.join(", ")), written.clone(), is_slip);
        if self.style.uses_the_page || is_slip { written } else { values }
    }

    pub fn number(&mut self, query: String, value: f64) -> f64 {
        self.place(query, vec![value])[0]
    }

    /// A result that follows from the lines before it with no further choice.
    pub fn state(&mut self, query: String, text: String) {
        self.put(query, text, vec![], false);
    }

    /// One of the least scores, at random.
    pub fn least(&mut self, scores: &[f64]) -> usize {
        let least = scores.iter().copied().fold(f64::INFINITY, f64::min);
        let tied = scores.iter().positions(|score| *score <= least + 1e-9).collect_vec();
        self.dice.one_of(&tied)
    }

    /// Writes the option with the least score or, as a slip, one that is clearly worse.
    pub fn choose(
        &mut self,
        query: String,
        scores: &[f64],
        text: impl Fn(usize) -> String,
    ) -> usize {
        let best = self.least(scores);
        let worse = scores
            .iter()
            .positions(|score| *score > scores[best] + 0.1 * scores[best].abs() + 0.3)
            .collect_vec();
        let is_slip = !worse.is_empty() && self.slips_now();
        let chosen = if is_slip { self.dice.one_of(&worse) } else { best };
        self.put(query, text(chosen), vec![], is_slip);
        chosen
    }
}

pub fn square(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}

pub fn mean(points: &[Point], members: &[usize]) -> Point {
    let along = |axis: usize| {
        members.iter().map(|member| points[*member][axis]).sum::<f64>() / members.len() as f64
    };
    (0..points[0].len()).map(along).collect()
}

pub fn name(point: usize) -> String {
    format!("P{}", point + 1)
}

pub fn set(members: &[usize]) -> String {
    format!("{{{}}}", members.iter().map(|member| name(*member)).join(", "))
}

pub fn sets(groups: &[Vec<usize>]) -> String {
    format!("[{}]", groups.iter().map(|members| set(members)).join(", "))
}
