//! Parses a TOML file, with errors that quote the faulty line and offer a remedy.

use std::ops::Range;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::misspelling::suggestion;
use judge_base::model::text::shorten;
use judge_base::model::{Error, Faults, Place, Result, ok_if_no_faults};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::shell;
use judge_base::wording::language_code;

/// At most this many faults of one file are reported.
pub const MAX_FAULTS: usize = 10;
/// A quote shows at most this many bytes on each side of the start of a fault.
const QUOTE_RADIUS: usize = 400;
/// The version of `problem.toml`, `judge.toml` and `contest.toml`.
const VERSION: u32 = 1;

pub struct TomlText {
    pub path: PathBuf,
    pub text: String,
    line_starts: Vec<usize>,
}

impl TomlText {
    pub fn new(path: PathBuf, text: String) -> Self {
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(at, _)| at + 1));
        Self {
            path,
            text,
            line_starts,
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path, MAX_CONFIG_BYTES)?;
        Ok(Self::new(path.to_owned(), text))
    }

    /// An error that quotes these bytes. It must be quick even in a large file, since the place of
    /// every group is noted this way.
    pub fn error(&self, span: Range<usize>, message: impl std::fmt::Display) -> Error {
        let line = self.line_starts.partition_point(|at| *at <= span.start);
        let from = self.line_starts[line - 1].max(span.start.saturating_sub(QUOTE_RADIUS));
        let to = span.start.saturating_add(QUOTE_RADIUS);
        let [from, to] = [from, to].map(|at| self.text.floor_char_boundary(at));
        let within = span.start - from..span.end.saturating_sub(from);
        let mut error = Error::at(&self.path, message).quoting(&self.text[from..to], within);
        if let Some(quote) = &mut error.quote {
            quote.line = line;
        }
        error
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        Place::of(self.error(span, ""))
    }

    /// The fault in the file's `version` key, if it has one.
    pub fn version_fault(&self, version: Option<Spanned<u32>>) -> Option<Error> {
        let version = version.filter(|version| *version.get_ref() != VERSION)?;
        let error = self.error(version.span(), format!("unknown format version {version}"));
        let remedy = format!("this judge reads version {VERSION}; a newer one may read this");
        Some(error.remedy(remedy))
    }

    /// The code of the human language that is named at `span`.
    pub fn language(&self, name: &str, span: Range<usize>) -> Result<String> {
        language_code(name).ok_or_else(|| {
            let error = self
                .place(span)
                .error(format!("`{name}` is no language's code"));
            error.remedy("use one such as en, ru or pt-BR")
        })
    }

    /// Reports several faults at once. The parser stops at the first, so each faulty line is
    /// blanked and the text is parsed again.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Faults> {
        let (mut text, mut faults) = (self.text.clone(), Faults::new());
        loop {
            let error = match toml::from_str(&text) {
                Ok(value) => return ok_if_no_faults(faults, value),
                Err(error) => error,
            };
            // A key that is missing now may have been on a blanked line.
            if !faults.is_empty() && error.message().starts_with("missing field") {
                return Err(faults);
            }
            let span = error.span().unwrap_or(0..0);
            faults.push(self.explain(error.message(), span.clone()));
            let line = line_around(&text, span.start);
            // Only a whole `key = value` can be blanked without changing what other lines mean.
            let content = text[line.clone()].trim();
            let stands_alone = !content.starts_with('[')
                && content.parse::<toml::Table>().is_ok_and(|t| !t.is_empty());
            if !stands_alone || faults.len() == MAX_FAULTS {
                faults.sort_by_key(|fault| fault.quote.as_ref().map(|quote| quote.line));
                return Err(faults);
            }
            text.replace_range(line.clone(), &" ".repeat(line.len()));
        }
    }

    /// Rewords a message of the parser, which offers nothing but its text to go by.
    fn explain(&self, message: &str, span: Range<usize>) -> Error {
        if let Some(rest) = message.strip_prefix("unknown field `")
            && let Some((key, rest)) = rest.split_once("`, ")
        {
            // The rest lists the known keys, each in backticks.
            let known: Vec<_> = rest.split('`').skip(1).step_by(2).collect();
            let remedy = suggestion(key, known.iter().copied())
                .unwrap_or_else(|| format!("the keys here are {}", known.join(", ")));
            let message = format!("unknown key `{}`", shorten(key, 60));
            return self.error(span, message).remedy(remedy);
        }
        if let Some(key) = message.strip_prefix("missing field ") {
            let message = format!("the key {key} is missing");
            return self.error(span, message).remedy("add it to this table");
        }
        let rest = self.text.get(span.start..).unwrap_or("");
        let (cause, remedy) = cause_and_remedy(message, rest.lines().next().unwrap_or(""));
        self.error(span, shorten(cause.trim(), 200)).remedy(remedy)
    }
}

/// The bytes of the line that holds this position, without the line's end.
fn line_around(text: &str, position: usize) -> Range<usize> {
    let at = text.floor_char_boundary(position);
    let start = text[..at].rfind('\n').map_or(0, |at| at + 1);
    let length = text[at..].find('\n').unwrap_or(text.len() - at);
    start..at + length
}

/// `written` is the rest of the line, from the fault on.
fn cause_and_remedy<'a>(message: &'a str, written: &str) -> (&'a str, String) {
    let lacks_quotes = message.contains("must be quoted");
    let is_blank = matches!(written.trim().chars().next(), None | Some('#'));
    if written.contains(['“', '”', '‘', '’']) {
        (message, "use straight quotes".to_owned())
    } else if lacks_quotes && is_blank {
        let remedy = "give one, or remove the line";
        ("the value is missing", remedy.to_owned())
    } else if lacks_quotes {
        (message, "put the value in double quotes".to_owned())
    } else if message.starts_with("duplicate key") {
        (message, "keep only one of the two".to_owned())
    } else if let Some((cause, wanted)) = message.split_once(": use ") {
        (cause, format!("use {wanted}"))
    } else if let Some((cause, wanted)) = message.split_once(", expected ") {
        (cause, format!("expected {wanted}"))
    } else {
        (message, "correct this".to_owned())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "wrong kind of value: use a string or a list of strings"
)]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl OneOrMany {
    pub fn into_vec(self) -> Vec<String> {
        match self {
            Self::One(one) => vec![one],
            Self::Many(many) => many,
        }
    }

    /// Reads the value as a command. A string is split as a shell would, but nothing is expanded.
    pub fn into_words(self) -> Result<Vec<String>, String> {
        match self {
            Self::One(line) => {
                shell::split(&line).ok_or("a quote in this command is not closed".into())
            }
            Self::Many(words) => Ok(words),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::native::Manifest;
    use judge_base::read::clean_bytes;

    const PIECES: &str = "time_limit|memory_limit|kind|name|x|é|=|=| |\n|\n|\r|[checker]|[[group]]|[expect]|\
        [|]|{|}|,|.|\"|'|\"\"\"|\\|#|1|-1|1e999|nan|\"2 s\"|\"é\"|true|\0|\u{feff}";

    #[test]
    fn each_fault_gets_its_line_and_a_remedy() {
        for (text, wanted) in [
            (
                "timelimit = 2",
                &["1: unknown key `timelimit`; did you mean `time_limit`?"][..],
            ),
            ("time_limit =", &["1: the value is missing"]),
            ("time_limit = # later\n", &["1: the value is missing"]),
            ("time_limit = 2s", &["; put the value in double quotes"]),
            ("name = “a”", &["; use straight quotes"]),
            ("raw = true\nraw = true", &["; keep only one of the two"]),
            ("[interactor]", &["the key `source` is missing"]),
            ("name = 1\n\nraw = 1", &["p.toml:1:", "p.toml:3:"]),
        ] {
            let file = TomlText::new("p.toml".into(), text.to_owned());
            let faults = file.parse::<Manifest>().err().unwrap();
            assert_eq!(faults.len(), wanted.len(), "{text}");
            for (fault, wanted) in faults.iter().zip(wanted) {
                assert!(fault.to_string().contains(wanted), "{fault}");
            }
        }
    }

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_bytes_parse_or_get_a_quoted_error(
            pieces in prop::collection::vec(prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), 0..12),
            noise in prop::collection::vec(any::<u8>(), 0..3),
        ) {
            let bytes = clean_bytes(&[pieces.concat().into_bytes(), noise].concat());
            let file = TomlText::new("p.toml".into(), String::from_utf8_lossy(&bytes).into_owned());
            for fault in file.parse::<Manifest>().err().unwrap_or_default() {
                let quote = fault.quote.unwrap();
                prop_assert!(fault.remedy.is_some() && quote.text.get(quote.span).is_some());
            }
        }
    }
}
