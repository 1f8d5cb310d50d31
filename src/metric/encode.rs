//! Turning bit strings, sets, documents and records into rows of numbers.

use super::mistakes::{IDF_BASE_TEN, IDF_BASE_TWO, IDF_NO_LOG};
use crate::data::{Content, Data, Points, Value};
use crate::fault::{Result, refuse};
use crate::number::{Number, Scalar};
use crate::trace::{Address, Hand, fingerprint, stage};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const CELL_LIMIT: usize = 4_000_000;

#[derive(Clone, Debug)]
pub(super) struct Encoded {
    pub points: Arc<Points>,
    pub axes: Vec<String>,
}

pub(super) fn encode(data: &Data, encoding: Option<&str>, hand: &Hand) -> Result<Option<Encoded>> {
    let flag = |present: bool| Number::count(present.into());
    let table = |axes: Vec<String>, cell: &dyn Fn(usize, usize, &str) -> Number| {
        if axes.len() * data.len() > CELL_LIMIT {
            refuse!("the encoded table would have more than {CELL_LIMIT} cells"; "use fewer items, or fewer different words");
        }
        let axes = if axes.is_empty() { vec![String::new()] } else { axes };
        let cells = itertools::iproduct!(0..data.len(), axes.iter().enumerate())
            .map(|(row, (axis, name))| cell(row, axis, name));
        Ok(Some(Encoded { points: Arc::new(Points::new(axes.len(), cells.collect())), axes }))
    };
    match (&data.content, encoding) {
        (Content::Points(points), None) => {
            let axes =
                (0..points.dimensions).map(|axis| data.column(axis, points.dimensions)).collect();
            Ok(Some(Encoded { points: points.clone(), axes }))
        }
        (Content::Strings(strings), None) if are_bits(strings) => {
            table((1..=strings[0].len()).map(|bit| bit.to_string()).collect(), &|row, bit, _| {
                flag(strings[row][bit] == '1')
            })
        }
        (Content::Sets(sets), None | Some("onehot")) => {
            let items: BTreeSet<&String> = sets.iter().flatten().collect();
            table(items.into_iter().cloned().collect(), &|row, _, item| {
                flag(sets[row].contains(item))
            })
        }
        (Content::Documents(documents), None | Some("count" | "tfidf")) => {
            let counts: Vec<_> = documents.iter().map(|document| word_counts(document)).collect();
            let spread = counts.iter().flat_map(BTreeMap::keys).counts();
            table(spread.keys().map(|word| (*word).clone()).sorted().collect(), &|row, _, word| {
                match counts[row].get(word) {
                    Some(count) if encoding == Some("tfidf") => hand.number(
                        weight_address(row, word),
                        weight(*count, counts.len(), spread[&word.to_string()], hand),
                    ),
                    count => Number::count(count.copied().unwrap_or(0)),
                }
            })
        }
        (Content::Records(records), Some("onehot")) => {
            let fields = 0..records[0].len();
            let words = |field: usize| {
                records
                    .iter()
                    .map(move |record| {
                        record[field].word().ok().filter(|_| is_word(&record[field]))
                    })
                    .unique()
            };
            let columns =
                fields.flat_map(|field| words(field).map(move |word| (field, word))).collect_vec();
            let axes = columns
                .iter()
                .map(|(field, word)| word.clone().unwrap_or_else(|| field_name(data, *field)))
                .collect();
            table(axes, &|row, axis, _| match (&records[row][columns[axis].0], &columns[axis].1) {
                (Value::Number(number), _) => number.clone(),
                (own, word) => flag(own.word().ok() == *word),
            })
        }
        // Words become codes, which only Gower and Hamming may use: they ask just whether two are equal.
        (Content::Records(records), None) => table(
            (0..records[0].len()).map(|field| field_name(data, field)).collect(),
            &|row, field, _| match &records[row][field] {
                Value::Number(number) => number.clone(),
                word => Number::count(
                    records.iter().position(|record| record[field] == *word).unwrap_or(0),
                ),
            },
        ),
        (_, None) => Ok(None),
        (_, Some(encoding)) => {
            refuse!("the {encoding} encoding does not apply to {}", data.key(); "onehot is for records; count and tfidf are for documents")
        }
    }
}

pub(super) fn is_word(field: &Value) -> bool {
    matches!(field, Value::Name(_))
}

pub(super) fn field_name(data: &Data, field: usize) -> String {
    data.columns.get(field).cloned().unwrap_or_else(|| format!("field {}", field + 1))
}

fn are_bits(strings: &[Vec<char>]) -> bool {
    let bits = |string: &Vec<char>| {
        !string.is_empty() && string.iter().all(|letter| matches!(letter, '0' | '1'))
    };
    strings.iter().all(bits) && strings.iter().map(Vec::len).all_equal()
}

fn word_counts(document: &str) -> BTreeMap<String, usize> {
    // Only white space and ASCII punctuation divide words, so that vowel signs stay inside theirs.
    let divides = |letter: char| {
        letter.is_whitespace()
            || (letter.is_ascii_punctuation() && letter != '\'')
            || "“”…—–।".contains(letter)
    };
    let words =
        document.split(divides).map(|word| word.trim_matches(['\'', '‘', '’']).to_lowercase());
    words.filter(|word| !word.is_empty()).counts().into_iter().collect()
}

fn weight_address(document: usize, word: &str) -> Address {
    Address::new(0, stage::ENCODE, document).about(fingerprint(word))
}

fn weight<T: Scalar>(count: usize, documents: usize, holding: usize, hand: &Hand) -> T {
    let rarity = T::count(documents) / T::count(holding.max(1));
    let idf = match () {
        () if hand.uses(&IDF_NO_LOG) => rarity,
        () if hand.uses(&IDF_BASE_TEN) => rarity.ln() / T::count(10).ln(),
        () if hand.uses(&IDF_BASE_TWO) => rarity.ln() / T::count(2).ln(),
        () => rarity.ln(),
    };
    T::count(count) * hand.term(idf)
}

/// The tf-idf weight of a word in one document, and its address.
pub fn term_weight<T: Scalar>(
    documents: &[String],
    document: usize,
    word: &str,
    hand: &Hand,
) -> (T, Address) {
    let word = word.to_lowercase();
    let count = |document: &String| word_counts(document).get(&word).copied().unwrap_or(0);
    let holding = documents.iter().filter(|document| count(document) > 0).count();
    let address = weight_address(document, &word);
    (
        hand.number(address, weight(count(&documents[document]), documents.len(), holding, hand)),
        address,
    )
}
