//! Small helpers for building sentences.

use itertools::Itertools;

/// A symbol with a subscript counted from 1: `numbered("μ", 0)` is `μ₁`.
pub fn numbered(symbol: &str, index: usize) -> String {
    let digits = (index + 1).to_string();
    symbol
        .chars()
        .chain(digits.bytes().filter_map(|digit| char::from_u32(0x2080 + u32::from(digit - b'0'))))
        .collect()
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a, b and c`, cut short when the list is long.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > 7 {
        let rest = items.len() - 5;
        items.truncate(5);
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.iter().join(", ")),
        None => "none".into(),
    }
}

pub fn capitalized(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

pub fn clipped(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        text.into()
    } else {
        text.chars().take(most - 1).chain(['…']).collect()
    }
}

/// Text with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    let reorders = |letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let safe = |letter: char| match letter {
        '\r' => None,
        '\t' => Some(' '),
        '\n' => Some('\n'),
        _ if letter.is_control() || reorders(letter) => Some('\u{fffd}'),
        _ => Some(letter),
    };
    text.chars().filter_map(safe).collect()
}

/// A name with case, hyphens, underscores and spaces removed, for matching.
pub fn folded(name: &str) -> String {
    letters(name).flat_map(char::to_lowercase).collect()
}

/// Whether a typed name is one of our own, which are ASCII, once both are folded.
pub fn spells(typed: &str, own: &str) -> bool {
    letters(typed).map(|letter| letter.to_ascii_lowercase()).eq(letters(own))
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| !matches!(letter, '-' | '_' | ' ' | '–' | '\'' | '’'))
}

/// The option letter for a position: 0 is `A`.
pub fn letter(index: usize) -> char {
    char::from(b'A' + (index % 26) as u8)
}

/// `m:ss`.
pub fn clock(seconds: u64) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
