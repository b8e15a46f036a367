//! Knows the sources in a contestant's folder that solve no problem of their own: tools, brute
//! forces and bundles.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::source_files;
use judge_base::cache::{Cache, Key};
use judge_base::model::Languages;
use judge_base::model::paths::stem_of;
use judge_base::model::text::is_among;
use judge_base::sys::files::RealPath;
use judge_base::sys::listing;

/// A source with one of these words in its name is a tool, though cases may lie beside it.
const TOOL_WORDS: &str = "gen generator checker check interactor validator template tool stress \
                          submit bundle bundled";
const BRUTE_FORCE_WORDS: &str = "brute bruteforce naive slow";

/// The parts of a source's name, in lower case.
fn words_of(source: &Path) -> Vec<String> {
    let stem = stem_of(source).to_lowercase();
    let words = stem.split(|c: char| !c.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty()).map(str::to_owned))
}

fn has_word_among(list: &str, source: &Path) -> bool {
    let stem = stem_of(source).to_lowercase();
    let mut words = stem.split(|c: char| !c.is_alphabetic());
    words.any(|word| is_among(list, word))
}

pub fn is_tool(source: &Path) -> bool {
    has_word_among(TOOL_WORDS, source)
}

/// The cache key of a bundle that has these bytes and lies in the same folder as `beside`.
fn bundle_key(beside: &Path, bytes: impl Read) -> Option<Key> {
    let folder = beside.parent()?.real().ok()?;
    Key::of("bundle").with_value(folder).with_stream(bytes).ok()
}

/// Lets a source's bundle be known later by its bytes, since the user may save it under any name.
pub fn remember_bundle(cache: &Cache, source: &Path, bytes: &[u8]) {
    if let Some(key) = bundle_key(source, bytes) {
        cache.write_note(key, &[]);
    }
}

/// Whether the source is a tool, a brute force or a bundle, none of which needs cases.
pub fn is_helper(cache: &Cache, source: &Path) -> bool {
    let is_bundle = || cache.read_note(bundle_key(source, File::open(source).ok()?)?);
    is_tool(source) || has_word_among(BRUTE_FORCE_WORDS, source) || is_bundle().is_some()
}

/// The brute force beside a source: `a-brute.py` for `a.cpp`, or else a plain `brute.py`.
pub fn brute_force_for(source: &Path, languages: &Languages) -> Option<PathBuf> {
    let mut beside = listing::entries(source.parent()?).ok()?;
    beside.retain(|path| path != source && source_files::is_source(path, languages));
    choose_brute_force(source, beside)
}

fn choose_brute_force(source: &Path, beside: Vec<PathBuf>) -> Option<PathBuf> {
    let named = |wanted: &[String]| {
        beside.iter().find(|path| {
            let mut words = words_of(path);
            let length = words.len();
            words.retain(|word| !is_among(BRUTE_FORCE_WORDS, word));
            words.len() < length && words == wanted
        })
    };
    named(&words_of(source)).or_else(|| named(&[])).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_brute_force_named_after_the_source_wins_and_another_problems_is_never_taken() {
        for (beside, chosen) in [
            ("brute.py a_brute.py", Some("a_brute.py")),
            ("naive-A.cpp", Some("naive-A.cpp")),
            ("b-brute.py brute.py", Some("brute.py")),
            ("b-brute.py a2-brute.py a.py gen.py", None),
        ] {
            let paths = beside.split(' ').map(PathBuf::from).collect();
            let found = choose_brute_force(Path::new("a.cpp"), paths);
            assert_eq!(found, chosen.map(PathBuf::from), "{beside}");
        }
    }
}
