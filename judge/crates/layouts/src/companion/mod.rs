//! Imports the problems that the browser extension Competitive Companion sends to `judge listen`.
//!
//! [`Import`] is the extension's JSON. `manifest` turns it into a `problem.toml`, and `write`
//! stores that with the samples, unless `address` shows that the problem is there already.

mod address;
mod manifest;
mod write;

use serde::Deserialize;

pub(crate) use manifest::is_import;
pub use manifest::title_and_url;
pub use write::Imported;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Import {
    name: String,
    /// The contest's title.
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In MiB.
    memory_limit: Option<f64>,
    tests: Vec<Test>,
    input: Option<InputOrOutput>,
    output: Option<InputOrOutput>,
    batch: Option<Batch>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct InputOrOutput {
    /// `stdin`, `stdout`, `file`, or `regex` for a file whose name varies.
    r#type: String,
    file_name: Option<String>,
}

/// The problems that were sent together.
#[derive(Deserialize)]
struct Batch {
    id: Option<String>,
    size: u64,
}

impl Import {
    pub fn title(&self) -> &str {
        &self.name
    }

    /// The id that all problems share which the extension sent together.
    pub fn batch(&self) -> Option<&str> {
        self.batch.as_ref()?.id.as_deref()
    }
}
