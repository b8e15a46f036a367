//! The one error type: a cause, and the file that it is about.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paths::display_path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something that could not be loaded or done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Error {
    /// The file or folder concerned; empty if there is none.
    pub path: String,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<Box<Quote>>,
}

/// The offending line of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Quote {
    /// From 1.
    pub line: usize,
    pub text: String,
    /// The offending bytes of `text`.
    pub span: Range<usize>,
}

impl Error {
    pub fn new(message: impl Display) -> Self {
        Self {
            path: String::new(),
            message: message.to_string(),
            remedy: None,
            quote: None,
        }
    }

    pub fn at(path: &Path, message: impl Display) -> Self {
        Self {
            path: display_path(path),
            ..Self::new(message)
        }
    }

    pub fn remedy(mut self, remedy: impl Display) -> Self {
        self.remedy = Some(remedy.to_string());
        self
    }

    /// Quotes the line of `source` on which `span` starts.
    pub fn quoting(mut self, source: &str, span: Range<usize>) -> Self {
        const CONTEXT: usize = 200;
        let start = source.floor_char_boundary(span.start);
        let line_start = source[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = source[start..].find('\n');
        let line_end = line_end.map_or(source.len(), |at| start + at);
        let from = source.floor_char_boundary(line_start.max(start.saturating_sub(CONTEXT)));
        let to = source.floor_char_boundary(line_end.min(start + CONTEXT));
        let end = source.floor_char_boundary(span.end.clamp(start, to));
        self.quote = Some(Box::new(Quote {
            line: source[..start].matches('\n').count() + 1,
            text: source[from..to].to_owned(),
            span: start - from..end - from,
        }));
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.quote, self.path.as_str()) {
            (_, "") => {}
            (Some(quote), path) => write!(f, "{path}:{}: ", quote.line)?,
            (None, path) => write!(f, "{path}: ")?,
        }
        f.write_str(&self.message)?;
        match &self.remedy {
            Some(remedy) => write!(f, "; {remedy}"),
            None => Ok(()),
        }
    }
}

/// Names the file that a failure is about.
pub trait Context<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> Context<T> for std::io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::at(path, cause))
    }
}

/// Several errors, which are reported together so that the user can fix them all at once.
pub type Faults = Vec<Error>;

impl From<Error> for Faults {
    fn from(error: Error) -> Self {
        vec![error]
    }
}

/// Gives `value` if there are no faults, and else the faults.
pub fn ok_if_no_faults<T>(faults: Faults, value: T) -> Result<T, Faults> {
    if faults.is_empty() {
        Ok(value)
    } else {
        Err(faults)
    }
}

/// A file and perhaps a line in it, kept so that an error found later can point there.
#[derive(Clone, Debug, Default)]
pub struct Place {
    path: String,
    quote: Option<Box<Quote>>,
}

/// A value, and the place where the problem's files state it.
#[derive(Clone, Debug)]
pub struct Stated<T> {
    pub value: T,
    pub place: Place,
}

impl Place {
    pub fn file(path: &Path) -> Self {
        Self {
            path: display_path(path),
            quote: None,
        }
    }

    /// The place that an error points at.
    pub fn of(error: Error) -> Self {
        Self {
            path: error.path,
            quote: error.quote,
        }
    }

    pub fn states<T>(self, value: T) -> Stated<T> {
        Stated { value, place: self }
    }

    pub fn error(&self, message: impl Display) -> Error {
        Error {
            path: self.path.clone(),
            quote: self.quote.clone(),
            ..Error::new(message)
        }
    }
}
