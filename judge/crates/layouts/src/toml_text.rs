//! Parsing TOML into errors that quote the line and offer a remedy.

use std::ops::Range;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use judge_base::model::text::shorten;
use judge_base::model::{Error, Faults, Place, Result, unless};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::shell;

const MAX_FAULTS: usize = 10;

pub struct TomlText {
    pub path: PathBuf,
    pub text: String,
    line_starts: Vec<usize>,
}

impl TomlText {
    pub fn new(path: PathBuf, text: String) -> Self {
        let line_starts = [0]
            .into_iter()
            .chain(text.match_indices('\n').map(|(at, _)| at + 1))
            .collect();
        Self {
            path,
            text,
            line_starts,
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(
            path.to_owned(),
            read_text(path, MAX_CONFIG_BYTES)?,
        ))
    }

    /// Takes no longer in a large file, since every group's place is noted.
    pub fn error(&self, span: Range<usize>, message: impl std::fmt::Display) -> Error {
        const QUOTED_AT_MOST: usize = 400;
        let line = self
            .line_starts
            .partition_point(|start| *start <= span.start);
        let from = self.text.floor_char_boundary(
            self.line_starts[line - 1].max(span.start.saturating_sub(QUOTED_AT_MOST)),
        );
        let to = self
            .text
            .floor_char_boundary(span.start.saturating_add(QUOTED_AT_MOST));
        let mut error = Error::at(&self.path, message).quoting(
            &self.text[from..to],
            span.start - from..span.end.saturating_sub(from),
        );
        if let Some(quote) = &mut error.quote {
            quote.line = line;
        }
        error
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        Place::of(self.error(span, ""))
    }

    /// A parser stops at the first fault, so each faulty line is blanked to find the next.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Faults> {
        let (mut text, mut faults) = (self.text.clone(), Faults::new());
        loop {
            let error = match toml::from_str(&text) {
                Ok(value) => return unless(faults, value),
                Err(error) => error,
            };
            if !faults.is_empty() && error.message().starts_with("missing field") {
                return Err(faults);
            }
            let span = error.span().unwrap_or(0..0);
            faults.push(self.explain(error.message(), span.clone()));
            let at = text.floor_char_boundary(span.start);
            let start = text[..at].rfind('\n').map_or(0, |at| at + 1);
            let line = start
                ..text[at..]
                    .find('\n')
                    .map_or(text.len(), |length| at + length);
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

    fn explain(&self, message: &str, span: Range<usize>) -> Error {
        if let Some(rest) = message.strip_prefix("unknown field `")
            && let Some((key, rest)) = rest.split_once("`, ")
        {
            let known: Vec<_> = rest.split('`').skip(1).step_by(2).collect();
            let remedy = suggestion(key, known.iter().copied());
            let remedy =
                remedy.unwrap_or_else(|| format!("the keys here are {}", known.join(", ")));
            return self
                .error(span, format!("unknown key `{}`", shorten(key, 60)))
                .remedy(remedy);
        }
        if let Some(key) = message.strip_prefix("missing field ") {
            return self
                .error(span, format!("the key {key} is missing"))
                .remedy("add it to this table");
        }
        let rest = self
            .text
            .get(span.start..)
            .unwrap_or("")
            .lines()
            .next()
            .unwrap_or("");
        let (cause, remedy) = match message
            .split_once(": use ")
            .or_else(|| message.split_once(", expected "))
        {
            _ if rest.contains(['“', '”', '‘', '’']) => {
                (message, "use straight quotes".to_owned())
            }
            _ if message.contains("must be quoted")
                && matches!(rest.trim().chars().next(), None | Some('#')) =>
            {
                (
                    "the value is missing",
                    "give one, or remove the line".to_owned(),
                )
            }
            _ if message.contains("must be quoted") => {
                (message, "put the value in double quotes".to_owned())
            }
            _ if message.starts_with("duplicate key") => {
                (message, "keep only one of the two".to_owned())
            }
            Some((cause, wanted)) if message.contains(": use ") => (cause, format!("use {wanted}")),
            Some((cause, wanted)) => (cause, format!("expected {wanted}")),
            None => (message, "correct this".to_owned()),
        };
        self.error(span, shorten(cause.trim(), 200)).remedy(remedy)
    }
}

/// "did you mean …?", if one of the known names is near.
pub fn suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let typed = shorten(typed, 100).to_lowercase();
    let scored = known.map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name));
    let (score, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score > 0.8).then(|| format!("did you mean `{name}`?"))
}

const VERSION: u32 = 1;

/// `problem.toml` and `judge.toml` have the same version.
pub fn version_fault(file: &TomlText, version: Option<Spanned<u32>>) -> Option<Error> {
    let version = version.filter(|version| *version.get_ref() != VERSION)?;
    let error = file.error(version.span(), format!("unknown format version {version}"));
    Some(error.remedy(format!(
        "this judge reads version {VERSION}; a newer one may read this"
    )))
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

    /// As a command: a string is split as a shell would, but nothing is expanded.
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
    use judge_base::compare::clean_bytes;

    const PIECES: &str = "time_limit|memory_limit|kind|name|x|é|=|=| |\n|\n|\r|[checker]|[[group]]|[expect]|\
        [|]|{|}|,|.|\"|'|\"\"\"|\\|#|1|-1|1e999|nan|\"2 s\"|\"é\"|true|\0|\u{feff}";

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
