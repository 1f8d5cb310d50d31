//! Rewriting the ways that people write values into the query language's.

use itertools::Itertools;

const FRACTIONS: [(char, &str); 9] = [
    ('½', "1/2"),
    ('⅓', "1/3"),
    ('⅔', "2/3"),
    ('¼', "1/4"),
    ('¾', "3/4"),
    ('⅕', "1/5"),
    ('⅙', "1/6"),
    ('⅚', "5/6"),
    ('⅛', "1/8"),
];
const ROMAN: [&str; 8] = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii"];

/// The values of `C1 = {2, 3}, C2 = {4}` or `Cluster 1: A, B; Cluster 2: C`; `None` unless several are named.
pub fn named_items(text: &str) -> Option<Vec<&str>> {
    let parts = text.split(['=', ':']).collect_vec();
    let [first, middle @ .., last] = parts.as_slice() else { return None };
    let before_name = |part: &'_ str| {
        let name = part.trim_end().trim_end_matches(char::is_alphanumeric).trim_end();
        let has_noun = name.to_lowercase().ends_with("cluster")
            && name.is_char_boundary(name.len() - "cluster".len());
        let has_name = has_noun || part[name.len()..].trim_start().starts_with(char::is_alphabetic);
        has_name.then(|| if has_noun { name.len() - "cluster".len() } else { name.len() })
    };
    let values = middle
        .iter()
        .map(|part| Some(part[..before_name(part)?].trim_end().trim_end_matches("and")));
    let values: Vec<&str> = values
        .chain([Some(*last)])
        .map(|value| Some(value?.trim_matches([' ', ',', ';'])))
        .collect::<Option<_>>()?;
    (before_name(first) == Some(0) && values.len() > 1 && !values.contains(&"")).then_some(values)
}

/// `root 13`, `3.66…`, `3⅔` and, in a lone number, `8 1/6`.
pub fn arithmetic(text: &str, is_lone: bool) -> String {
    let mut text = text
        .replace("...", "")
        .replace('…', "")
        .replace("root", "√")
        .replace("sqrt(", "√(")
        .replace("sqrt", "√");
    for (sign, fraction) in FRACTIONS {
        text = text.replace(sign, &format!(" {fraction}"));
    }
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (sign, size) =
        text.strip_prefix(['-', '−']).map_or(("", text.as_str()), |size| ("-", size));
    match size.split_whitespace().collect_tuple() {
        Some((whole, part))
            if is_lone
                && is_digits(whole)
                && part.split('/').filter(|part| is_digits(part)).count() == 2 =>
        {
            format!("{sign}({whole} + {part})")
        }
        _ => text,
    }
}

/// `C-E`, `C∪E`, `ACE/BD` and `((A(CE))(BD))`, with braces and commas.
pub fn grouping(text: &str) -> String {
    let group = |text: &str| {
        let pieces = text.chars().map(|letter| match letter {
            '(' | '[' | '{' => ",{".into(),
            ')' | ']' | '}' => "},".into(),
            '-' | '–' | '+' | '∪' | '&' | ' ' => ",".into(),
            _ => letter.to_string(),
        });
        let items = pieces
            .collect::<String>()
            .split(',')
            .filter(|item| !item.is_empty() && *item != "and")
            .join(",");
        items.replace("{,", "{").replace(",}", "}")
    };
    let groups = text.split(['/', '|', ';']).map(group).collect_vec();
    if let [only] = groups.as_slice() {
        only.clone()
    } else {
        groups.iter().map(|group| format!("{{{group}}}")).join(",")
    }
}

/// `C1`, `μ₂`, `cluster 3` and `II`.
pub fn cluster_number(text: &str) -> Option<usize> {
    let digit = |letter: char| {
        "₀₁₂₃₄₅₆₇₈₉"
            .chars()
            .position(|own| own == letter)
            .and_then(|digit| char::from_digit(digit as u32, 10))
    };
    let text: String =
        text.to_lowercase().chars().map(|letter| digit(letter).unwrap_or(letter)).collect();
    let number = ["cluster", "c", "k", "mu", "m", "μ", "µ"]
        .iter()
        .find_map(|name| text.strip_prefix(name))
        .unwrap_or(&text)
        .trim();
    number
        .strip_suffix(".0")
        .unwrap_or(number)
        .parse::<u32>()
        .ok()
        .map(|number| number as usize)
        .or_else(|| ROMAN.iter().position(|own| *own == number).map(|position| position + 1))
}
