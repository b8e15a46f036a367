//! Tells variables from words. Pasted text marks neither, so `an` may be an article or `a_n`.

use std::collections::{BTreeMap, BTreeSet};

use super::term::Variable;
use super::tokens::{Token, Tokens};
use judge_base::model::text::is_among;

/// English and French words that look like variables.
const SHORT_WORDS: &str = "am an as at be by do go he id if in is it me my no of oh ok on or so to \
                           up us we th st nd rd vs ie eg au ce de du en et il la le ne ni ou où sa se un";
/// After one of these, `a` is a variable and not an article.
const AFTER_VARIABLE: &str = "and or is are to of in on with where which that denotes denoting \
                              consisting lines integers has et";
/// The two ends of a series are at most this many tokens from its ellipsis.
const SERIES_REACH: usize = 14;

/// What `a_1, …, a_n` says about `a`.
#[derive(Clone, Default)]
pub struct Series {
    /// The subscript of the first value.
    pub first: Option<i128>,
    /// The variables in the subscript of the last.
    pub counts: Vec<String>,
    /// What is added to such a variable to give the number of values.
    pub offsets: Vec<(String, i64)>,
}

fn is_relation(token: Option<&Token>) -> bool {
    matches!(
        token,
        Some(Token::Symbol('≤' | '<' | '≥' | '>' | '≠' | '=' | '∈'))
    )
}

/// Replaces the words that are variables. Returns the series, by their stems.
pub fn mark_variables(sentences: &mut [Tokens]) -> BTreeMap<String, Series> {
    let long_names = compared_words(sentences);
    for Tokens { tokens, .. } in sentences.iter_mut() {
        for at in 0..tokens.len() {
            if let Token::Word(word) = &tokens[at]
                && word.is_ascii()
                && (long_names.contains(word) || looks_like_variable(word, tokens.get(at + 1)))
            {
                tokens[at] = Token::Variable(with_lost_subscript(word));
            }
        }
    }
    split_products(sentences);
    let mut all = Vec::from_iter(sentences.iter_mut().flat_map(|it| &mut it.tokens));
    let series = find_series(&mut all);
    for token in all {
        if let Token::Variable(variable) = token {
            mark_indexed(variable, &series);
        }
    }
    series
}

/// The words that some formula compares, as `cost` in `cost ≤ 9`, and that are therefore variables.
fn compared_words(sentences: &[Tokens]) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for Tokens { tokens, .. } in sentences {
        for (at, token) in tokens.iter().enumerate() {
            let is_between_signs =
                at > 0 && is_relation(tokens.get(at - 1)) && is_relation(tokens.get(at + 1));
            if let Token::Word(word) = token
                && is_in_comparison(tokens, at)
                && (is_between_signs || !is_among(SHORT_WORDS, word))
                && !is_among("a min max len the and sum all", &word.to_lowercase())
            {
                words.insert(word.clone());
            }
        }
    }
    words
}

/// Takes `nm` for a product, if it comes only beside signs and both its letters are variables.
fn split_products(sentences: &mut [Tokens]) {
    let (mut letters, mut names) = (BTreeSet::new(), BTreeSet::new());
    for Tokens { tokens, .. } in sentences.iter() {
        for (at, token) in tokens.iter().enumerate() {
            let Token::Variable(Variable {
                stem, subscript, ..
            }) = token
            else {
                continue;
            };
            let is_in_fraction = tokens.get(at + 1) == Some(&Token::Symbol('}'));
            let follows_bound = is_in_fraction || (at > 0 && is_relation(tokens.get(at - 1)));
            let follows = |words: &[&str]| {
                tokens[..at].ends_with(&Vec::from_iter(
                    words.iter().map(|it| Token::Word((*it).to_owned())),
                ))
            };
            let is_total = follows(&["sum", "of"]) || follows(&["product"]);
            if stem.len() == 1 && subscript.is_empty() {
                letters.insert(stem.clone());
            } else if !follows_bound && !is_total && !is_relation(tokens.get(at + 1)) {
                names.insert(stem.clone());
            }
        }
    }
    for Tokens {
        tokens, is_spaced, ..
    } in sentences
    {
        for at in (0..tokens.len()).rev() {
            if let Token::Variable(Variable {
                stem, subscript, ..
            }) = &tokens[at]
                && stem.len() == 2
                && subscript.is_empty()
                && !names.contains(stem)
                && let factors = [&stem[..1], &stem[1..]]
                && factors
                    .iter()
                    .all(|it| letters.contains(*it) && !["i", "j"].contains(it))
            {
                let factors = factors.map(|it| Token::Variable(Variable::new(it, "")));
                tokens.splice(at..=at, factors);
                is_spaced.insert(at + 1, false);
            }
        }
    }
}

fn is_in_comparison(tokens: &[Token], at: usize) -> bool {
    let before = at.checked_sub(1).map(|before| &tokens[before]);
    let after = tokens.get(at + 1);
    let is_word = |token| matches!(token, Some(&Token::Word(_)));
    let is_bar = |token| token == Some(&Token::Symbol('|'));
    (is_relation(before) && !is_word(after))
        || (is_relation(after) && !is_word(before))
        || (is_bar(before) && is_bar(after))
}

fn looks_like_variable(word: &str, next: Option<&Token>) -> bool {
    if ["a", "A", "I"].contains(&word) {
        return match next {
            Some(Token::Word(next)) => next.len() == 1 || is_among(AFTER_VARIABLE, next),
            Some(Token::Number(_) | Token::Quoted(_)) => false,
            _ => true,
        };
    }
    let is_scripted = regex!(r"^[a-zA-Z]('?(\d\w?\w?|ij|i\d)|'[ijn]?)$").is_match(word);
    // `Ai` and `AN` are variables, but `An` starts a sentence.
    is_scripted || (word.len() <= 2 && !is_among(SHORT_WORDS, &word.to_lowercase()))
}

/// Takes `ai` for `a_i`, and `x1` for `x_1`.
pub fn with_lost_subscript(word: &str) -> Variable {
    match regex!(r"^([a-zA-Z]'?)(\d\w*|i|j|ij|i\d)$").captures(word) {
        Some(found) => Variable::new(&found[1], &found[2]),
        None => Variable::new(word, ""),
    }
}

/// Finds each stem that has a subscript both before and after an ellipsis.
fn find_series(tokens: &mut [&mut Token]) -> BTreeMap<String, Series> {
    let mut all: BTreeMap<String, Series> = BTreeMap::new();
    for at in 0..tokens.len() {
        if !matches!(tokens[at], Token::Symbol('…' | ':')) {
            continue;
        }
        // A colon may stand for vertical dots, but then the series starts at a number.
        let is_colon = *tokens[at] == Token::Symbol(':');
        let (before, after) = tokens.split_at_mut(at);
        let is_prose = |token: &Token| matches!(token, Token::Word(word) if word.len() > 3);
        let before = before.iter().rev().take(SERIES_REACH);
        let starts = before
            .take_while(|it| !is_prose(it))
            .filter_map(|it| match &**it {
                Token::Variable(variable) if !variable.subscript.is_empty() => Some(variable),
                _ => None,
            });
        for start in starts {
            if is_colon
                && !start
                    .subscript
                    .starts_with(|first: char| first.is_ascii_digit())
            {
                continue;
            }
            let after = after.iter_mut().take(SERIES_REACH);
            for token in after.take_while(|it| !is_prose(it)) {
                let Some(end) = as_end_of_series(token, start) else {
                    continue;
                };
                let series = all.entry(start.stem.clone()).or_default();
                let first = start.subscript.parse().ok();
                series.first = first.into_iter().chain(series.first).min();
                let counts = end.subscript.matches(char::is_alphabetic);
                series.counts.extend(counts.map(str::to_owned));
                series.offsets.extend(offset(start, &end));
                **token = Token::Variable(end);
                break;
            }
        }
    }
    all
}

/// `("n", -1)` for `a_2, …, a_n`, which has `n-1` values.
fn offset(start: &Variable, end: &Variable) -> Option<(String, i64)> {
    let first: i8 = start.subscript.parse().ok()?;
    let last = regex!(r"^([a-zA-Z])([+-]\d)?$").captures(&end.subscript)?;
    let shift: i64 = last.get(2).map_or(Ok(0), |it| it.as_str().parse()).ok()?;
    Some((last[1].to_owned(), shift + 1 - i64::from(first)))
}

/// The token as a later value of the series, which may have lost its subscript, as `an` has.
fn as_end_of_series(token: &Token, start: &Variable) -> Option<Variable> {
    let word = match token {
        Token::Variable(it) if !it.subscript.is_empty() => {
            return (it.stem == start.stem && it.subscript != start.subscript).then(|| it.clone());
        }
        Token::Variable(it) => &it.stem,
        Token::Word(word) => word,
        _ => return None,
    };
    let subscript = word.strip_prefix(&start.stem)?;
    (1..=2)
        .contains(&subscript.len())
        .then(|| Variable::new(&start.stem, subscript))
}

fn mark_indexed(variable: &mut Variable, series: &BTreeMap<String, Series>) {
    if series.contains_key(&variable.stem) {
        // Beside `c_1, …, c_n`, a `c_0` is a value of its own.
        let is_before = variable.subscript == "0" && series[&variable.stem].first == Some(1);
        // So is the `r_s` of a start, beside `r_1, …, r_n`.
        let is_named = regex!("^[a-h]$|^[r-z]$").is_match(&variable.subscript)
            && !series[&variable.stem].counts.contains(&variable.subscript);
        variable.is_indexed = !variable.subscript.is_empty() && !is_before && !is_named;
    } else if let Some(found) = regex!(r"^(?:i,?(\d)|(\d),?i)$").captures(&variable.subscript) {
        // `x_{i,1}` and `x_{i,2}` are two values of one row.
        let digit = found.get(1).or(found.get(2)).map_or("", |it| it.as_str());
        *variable = Variable::new(&format!("{}{digit}", variable.stem), "i");
    }
}
