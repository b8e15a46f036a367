//! The labels and sentences that the judge adds to a statement, in the statement's language.
//!
//! Each language is a file of *phrases* by their keys. To add one, translate `en.toml` and list it
//! in [`BUILT_IN`]. A contest may override any phrase, or give those of another language.

mod codes;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

pub use codes::{ENGLISH, base_language, language_code, language_name};

pub type Phrases = BTreeMap<String, String>;
/// A contest's own phrases, by language.
pub type ContestPhrases = BTreeMap<String, Phrases>;

/// These translate the keys of `contest.toml`, so no language has them built in.
const CONTEST_KEYS: [&str; 2] = ["title", "subtitle"];

static BUILT_IN: LazyLock<BTreeMap<&str, Phrases>> = LazyLock::new(|| {
    let files = [
        (ENGLISH, include_str!("en.toml")),
        ("es", include_str!("es.toml")),
        ("fr", include_str!("fr.toml")),
        ("ru", include_str!("ru.toml")),
        ("zh", include_str!("zh.toml")),
    ];
    let parsed = |text| toml::from_str(text).expect("the files are fixed");
    files.map(|(code, text)| (code, parsed(text))).into()
});

pub struct Wording {
    pub language: String,
    phrases: Phrases,
    /// The keys for which English has had to serve so far.
    lacking: RefCell<BTreeSet<&'static str>>,
}

impl Wording {
    /// `language` is a code. One such as `es-MX` has the phrases of `es` too.
    pub fn new(language: &str, contest: &ContestPhrases) -> Self {
        let base = base_language(language);
        let mut phrases = Phrases::new();
        // These regions write Traditional Chinese, and the built-in phrases are Simplified.
        if !["zh-HK", "zh-MO", "zh-TW"].contains(&language) {
            phrases = BUILT_IN.get(base).cloned().unwrap_or_default();
        }
        for code in [base, language] {
            phrases.extend(contest.get(code).cloned().unwrap_or_default());
        }
        Self {
            language: language.to_owned(),
            phrases,
            lacking: RefCell::default(),
        }
    }

    pub fn english() -> Self {
        Self::new(ENGLISH, &ContestPhrases::new())
    }

    /// The phrase, if this language has it.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.phrases.get(key).map(String::as_str)
    }

    /// The phrase with its values filled in.
    pub fn say(&self, key: &'static str, values: &[(&str, &str)]) -> String {
        let phrase = self.get(key).unwrap_or_else(|| {
            self.lacking.borrow_mut().insert(key);
            &BUILT_IN[ENGLISH][key]
        });
        let mut parts = phrase.split('{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let filled = |(name, value): &(&str, &str)| {
                Some([value, part.strip_prefix(name)?.strip_prefix('}')?].concat())
            };
            text += &values
                .iter()
                .find_map(filled)
                .unwrap_or(format!("{{{part}"));
        }
        text
    }

    /// A phrase that has no values.
    pub fn label(&self, key: &'static str) -> String {
        self.say(key, &[])
    }

    pub fn lacking(&self) -> BTreeSet<&'static str> {
        self.lacking.borrow().clone()
    }
}

pub fn english_phrase(key: &str) -> Option<&'static str> {
    BUILT_IN[ENGLISH].get(key).map(String::as_str)
}

/// Every key that a contest may give.
pub fn keys() -> impl Iterator<Item = &'static str> {
    BUILT_IN[ENGLISH]
        .keys()
        .map(String::as_str)
        .chain(CONTEST_KEYS)
}

/// A `{name}` that the key's phrase must have and `phrase` lacks. Without it a limit would be lost.
pub fn missing_value(key: &str, phrase: &str) -> Option<String> {
    let parts = english_phrase(key)?.split('{').skip(1);
    let mut names = parts.filter_map(|part| Some(format!("{{{}}}", part.split_once('}')?.0)));
    names.find(|name| !phrase.contains(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_language_has_every_phrase_with_all_its_values() {
        for (code, phrases) in BUILT_IN.iter() {
            assert!(phrases.keys().eq(BUILT_IN[ENGLISH].keys()), "{code}");
            for (key, phrase) in phrases {
                assert_eq!(missing_value(key, phrase), None, "{code} {key}");
                let english = english_phrase(key).unwrap();
                assert_eq!(phrase.matches('{').count(), english.matches('{').count());
            }
        }
    }

    #[test]
    fn a_contests_phrase_comes_first_and_english_last() {
        let own = Phrases::from([("or".into(), "{last} $x^{2}$ {others}".into())]);
        let contest = ContestPhrases::from([("es-MX".into(), own.clone()), ("de".into(), own)]);
        for (code, sample, lacking) in [("es-MX", "Ejemplo", 0), ("de", "Sample", 1)] {
            let wording = Wording::new(code, &contest);
            let said = wording.say("or", &[("others", "a"), ("last", "{others}")]);
            assert_eq!(said, "{others} $x^{2}$ a");
            assert_eq!(wording.label("sample"), sample);
            assert_eq!(wording.lacking().len(), lacking);
        }
    }
}
