//! Cutting a query into numbers, words and signs.

use crate::fault::{Fault, Result};
use crate::number::{MINUS_SIGNS, Number};
use std::ops::Range;
use winnow::Parser;
use winnow::ascii::{digit0, digit1};
use winnow::combinator::{alt, delimited, opt, preceded, repeat};
use winnow::error::EmptyError;
use winnow::token::{any, none_of, one_of, take_while};

type Lexed<T> = winnow::Result<T, EmptyError>;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number(Number),
    Word(String),
    Quoted(String),
    Sign(&'static str),
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
    pub follows_space: bool,
}

/// Each sign with the other ways to type it. Longer signs come first.
const SIGNS: [&[&str]; 25] = [
    &["=="],
    &["!=", "≠"],
    &["<=", "≤"],
    &[">=", "≥"],
    &["^", "**"],
    &["*", "×", "·", "⋅"],
    &["/", "÷"],
    &["=", "≈"],
    &[",", "，"],
    &["<"],
    &[">"],
    &["+"],
    &["-"],
    &["√"],
    &["²"],
    &["³"],
    &["("],
    &[")"],
    &["["],
    &["]"],
    &["{"],
    &["}"],
    &[";"],
    &["|"],
    &["&"],
];

pub fn tokens(text: &str) -> Result<Vec<Token>> {
    let (mut rest, mut tokens) = (text, Vec::<Token>::new());
    loop {
        rest = rest.trim_start();
        let start = text.len() - rest.len();
        let follows_space = tokens.last().is_some_and(|last| last.span.end < start);
        let Some(first) = rest.chars().next() else {
            tokens.push(Token { kind: Kind::End, span: start..start, follows_space });
            return Ok(tokens);
        };
        let kind = if let Some(digits) = opt(number).parse_next(&mut rest).ok().flatten() {
            Kind::Number(
                Number::read(digits).map_err(|fault| fault.at(start..start + digits.len()))?,
            )
        } else {
            let stray = |_| match first {
                '"' | '“' | '\'' => {
                    Fault::new("this quotation is not closed").help("end it with the same mark")
                }
                _ => Fault::new(format!("`{first}` has no meaning here"))
                    .help("remove it, or put the name that holds it in quotes"),
            };
            alt((sign, word, quoted))
                .parse_next(&mut rest)
                .map_err(stray)
                .map_err(|fault| fault.at(start..start + first.len_utf8()))?
        };
        tokens.push(Token { kind, span: start..text.len() - rest.len(), follows_space });
    }
}

fn number<'a>(input: &mut &'a str) -> Lexed<&'a str> {
    let mantissa = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    (mantissa, opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1))).take().parse_next(input)
}

fn sign(input: &mut &str) -> Lexed<Kind> {
    let spelled = SIGNS
        .iter()
        .find_map(|ways| Some((ways[0], ways.iter().find_map(|way| input.strip_prefix(way))?)));
    let (sign, rest) =
        spelled.or_else(|| Some(("-", input.strip_prefix(MINUS_SIGNS)?))).ok_or(EmptyError)?;
    *input = rest;
    Ok(Kind::Sign(sign))
}

fn word(input: &mut &str) -> Lexed<Kind> {
    let inner =
        |letter: char| (letter.is_alphanumeric() || letter == '_') && !"²³".contains(letter);
    (one_of(char::is_alphabetic), take_while(0.., inner))
        .take()
        .map(|word: &str| Kind::Word(word.into()))
        .parse_next(input)
}

fn quoted(input: &mut &str) -> Lexed<Kind> {
    let inside = |close: char| repeat(0.., alt((preceded('\\', any), none_of([close, '\\']))));
    alt((
        delimited('"', inside('"'), '"'),
        delimited('“', inside('”'), '”'),
        delimited('\'', inside('\''), '\''),
    ))
    .map(Kind::Quoted)
    .parse_next(input)
}
