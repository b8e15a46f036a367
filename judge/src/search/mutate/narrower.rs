//! Mutants with a narrower type. One that breaks for any other reason than its range would be caught by
//! any case, and so hide the overflow that it stands for.

use super::code::{Code, Splice, is_name};
use crate::search::dictionary::number;
use judge_base::model::Mistake;
use judge_source::Syntax;

const NARROWER_TYPES: [(&str, &str); 13] = [
    ("long", "int"),
    ("int64_t", "int"),
    ("uint64_t", "uint32_t"),
    ("ll", "int"),
    ("__int128", "long long"),
    ("__int128_t", "long long"),
    ("double", "float"),
    ("Long", "Integer"),
    ("i64", "i32"),
    ("u64", "u32"),
    ("i128", "i64"),
    ("u128", "u64"),
    ("f64", "f32"),
];

type Replacements = &'static [(&'static str, &'static str)];

/// Types that change together, and the conversions of `printf` and `scanf` that change with them.
const FAMILIES: [(&[&str], Replacements); 4] = [
    (
        &["long", "Long", "int64_t", "i64"],
        &[
            ("%lld", "%d"),
            ("%lli", "%d"),
            ("%llu", "%u"),
            ("%ld", "%d"),
            ("%I64d", "%d"),
        ],
    ),
    (&["u64", "uint64_t"], &[]),
    (&["i128", "u128"], &[]),
    (&["double", "f64"], &[("%lf", "%f"), ("Lf", "f")]),
];
/// What a person who thinks in 32 bits writes instead.
const NARROW_WORDS: [(&str, &str); 7] = [
    ("LLONG_MAX", "INT_MAX"),
    ("LLONG_MIN", "INT_MIN"),
    ("LONG_MAX", "INT_MAX"),
    ("LONG_MIN", "INT_MIN"),
    ("nextLong", "nextInt"),
    ("parseLong", "parseInt"),
    ("stoll", "stoi"),
];

fn narrower_type(code: &Code, index: usize) -> Option<Splice> {
    let token = code.at(index);
    let length = match (code.before(index), token, code.at(index + 1)) {
        _ if code.syntax == Syntax::Python => return None,
        ("long", "long" | "double" | "ll", _) | ("define" | "using" | "int64_t", "ll", _) => {
            return None;
        }
        (_, "long", "double") => return Some(code.replace(index..index + 2, "float")),
        (_, "long", "long") => 2 + usize::from(code.at(index + 2) == "int"),
        (_, "long", "int") => 2,
        _ => 1,
    };
    let (_, narrow) = NARROWER_TYPES.iter().find(|(wide, _)| *wide == token)?;
    Some(code.replace(index..index + length, *narrow))
}

fn without_suffix(code: &Code, index: usize) -> Option<Splice> {
    let token = code.at(index);
    (number(token).is_some() && token.ends_with(['l', 'L']))
        .then(|| code.replace(index..index + 1, token.trim_end_matches(['l', 'L'])))
}

pub fn narrower_here(code: &Code, index: usize) -> Vec<(Mistake, Splice)> {
    let narrower = narrower_type(code, index).filter(|_| !is_bound_to_a_conversion(code, index));
    Vec::from_iter(
        narrower
            .or_else(|| without_suffix(code, index))
            .map(|splice| (Mistake::NarrowerType, splice)),
    )
}

/// Whether the statement names an alias, or something that `printf` or `scanf` takes as a wide value.
fn is_bound_to_a_conversion(code: &Code, index: usize) -> bool {
    let is_wide = |place: &usize| {
        code.at(*place).starts_with('"')
            && ["%l", "%I64", "Lf"]
                .iter()
                .any(|sign| code.at(*place).contains(sign))
    };
    let ends = |start: usize| {
        code.find_outside(start, |token| [";", ")", "{"].contains(&token))
            .unwrap_or(start)
    };
    let converted: Vec<_> = (0..code.len())
        .filter(is_wide)
        .flat_map(|place| place..ends(place))
        .map(|place| code.at(place))
        .collect();
    let is_alias = ["typedef", "using", "#define"]
        .iter()
        .any(|word| code.line_of(index).starts_with(word));
    !converted.is_empty()
        && (is_alias
            || (index..ends(index))
                .any(|place| is_name(code.at(place)) && converted.contains(&code.at(place))))
}

/// For each family of types that the source uses, the whole program without it.
pub fn narrower_everywhere(code: &Code, live: &[usize]) -> Vec<Vec<Splice>> {
    let mut mutants = Vec::new();
    for (types, conversions) in FAMILIES {
        let of_type =
            |index: usize| narrower_type(code, index).filter(|_| types.contains(&code.at(index)));
        let is_64_bits = types.iter().any(|name| ["i64", "u64"].contains(name));
        let companion = |index: usize| {
            let token = code.at(index);
            let new = match NARROW_WORDS.iter().find(|(wide, _)| *wide == token) {
                _ if token.starts_with('"') => conversions
                    .iter()
                    .fold(token.to_owned(), |text, (wide, narrow)| {
                        text.replace(wide, narrow)
                    }),
                _ if !is_64_bits => return None,
                Some((_, narrow)) => (*narrow).to_owned(),
                None if number(token)? > i32::MAX.into() => "1000000000".to_owned(),
                None => return without_suffix(code, index),
            };
            (new != token).then(|| code.replace(index..index + 1, new))
        };
        if live.iter().any(|&index| of_type(index).is_some()) {
            mutants.push(
                live.iter()
                    .filter_map(|&index| of_type(index).or_else(|| companion(index)))
                    .collect(),
            );
        }
    }
    mutants
}
