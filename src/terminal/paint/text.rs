//! Measuring, clipping and wrapping text in cells.

use ratatui::text::{Line, Span};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub fn width(text: &str) -> usize {
    text.width()
}

pub fn clip(text: &str, most: usize) -> String {
    if width(text) <= most {
        return text.into();
    }
    let mut used = 0;
    let fits = |letter: &char| {
        used += letter.width().unwrap_or(0);
        used < most
    };
    text.chars().take_while(fits).chain((most > 0).then_some('…')).collect()
}

/// Breaks a styled line to a width. Rows after the first are indented by `hang`.
pub fn wrap(line: &Line, width: usize, hang: usize) -> Vec<Line<'static>> {
    let plain: String = line.spans.iter().map(|span| &*span.content).collect();
    let indent = " ".repeat(hang.min(width / 2));
    let options = textwrap::Options::new(width.max(1))
        .subsequent_indent(&indent)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    let mut done = 0;
    let styled = |(index, row): (usize, std::borrow::Cow<str>)| {
        let indent = if index == 0 { "" } else { &indent };
        let row = row.strip_prefix(indent).unwrap_or(&row);
        let start = done + plain[done..].find(row).unwrap_or(0);
        done = start + row.len();
        let (mut spans, mut offset) = (vec![Span::raw(indent.to_string())], 0);
        for span in &line.spans {
            let part = plain.get(start.max(offset)..done.min(offset + span.content.len()));
            spans.extend(
                part.map(|part| Span::styled(part.to_string(), line.style.patch(span.style))),
            );
            offset += span.content.len();
        }
        Line::from(spans)
    };
    textwrap::wrap(&plain, &options).into_iter().enumerate().map(styled).collect()
}

/// One ASCII character for each, so that columns stay in line.
pub fn ascii(letter: char) -> char {
    const NEAREST: [(&str, char); 22] = [
        ("─━┈╌−–—", '-'),
        ("│┃┊▏", '|'),
        ("┌┐└┘├┤┬┴┼┏┓┗┛┣┫┳┻╋╭╮╰╯", '+'),
        ("●•", '*'),
        ("○", 'o'),
        ("▲↑", '^'),
        ("■█▇▆", '#'),
        ("♦", '$'),
        ("▼↓", 'v'),
        ("◄←‹≤", '<'),
        ("►→›≥", '>'),
        ("·…░", '.'),
        ("√", 'V'),
        ("≈", '~'),
        ("×", 'x'),
        ("✓", '+'),
        ("✗", 'X'),
        ("≠", '#'),
        ("▁▂", '_'),
        ("▃▄▅", '='),
        ("²", '"'),
        ("Σ", 'S'),
    ];
    let nearest =
        || NEAREST.iter().find(|(letters, _)| letters.contains(letter)).map(|(_, plain)| *plain);
    let spelled = || deunicode::deunicode_char(letter)?.chars().next();
    if letter.is_ascii() { letter } else { nearest().or_else(spelled).unwrap_or('?') }
}
