//! The file that a contestant starts each solution from.

use std::io::Read;
use std::path::{Path, PathBuf};

use judge_base::model::paths::{extension_of, stem_of};
use judge_base::model::text::{escape, shorten};
use judge_base::model::{Context, Result};
use judge_base::sys::{env, files, listing};

pub struct Template {
    pub extension: String,
    text: Vec<u8>,
}

impl Template {
    /// Reads the `named` file, or else the `template.*` in the user's configuration folder. If an
    /// `extension` is given, only a configured template with that extension is taken.
    pub fn find(named: Option<PathBuf>, extension: Option<&str>) -> Result<Option<Self>> {
        let configured = match env::config_folder() {
            Some(folder) => listing::entries(&folder)?,
            None => Vec::new(),
        };
        let usual = configured.into_iter().find(|path| {
            stem_of(path) == "template" && extension.is_none_or(|it| extension_of(path) == it)
        });
        named.or(usual).map(|path| Self::read(&path)).transpose()
    }

    fn read(path: &Path) -> Result<Self> {
        let mut text = Vec::new();
        files::open(path)?.read_to_end(&mut text).at(path)?;
        let extension = path.extension().unwrap_or_default();
        let extension = extension.to_string_lossy().into_owned();
        Ok(Self { extension, text })
    }

    /// The text with `{{title}}` and `{{url}}` replaced. It stays bytes, since it may be in any
    /// encoding.
    pub fn filled(&self, title: &str, url: &str) -> Vec<u8> {
        let (mut text, mut rest) = (Vec::new(), self.text.as_slice());
        while !rest.is_empty() {
            if let Some(after) = rest.strip_prefix(b"{{title}}") {
                text.extend(harmless(title).bytes());
                rest = after;
            } else if let Some(after) = rest.strip_prefix(b"{{url}}") {
                text.extend(harmless(url).bytes());
                rest = after;
            } else {
                text.push(rest[0]);
                rest = &rest[1..];
            }
        }
        text
    }
}

/// A web page chose this text, so nothing in it may end a comment or a string, in any language.
fn harmless(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut line = escape(shorten(&line, 500))
        .replace(['\\', '{', '}', '`', '$'], "")
        .replace('"', "”")
        .replace('\'', "’");
    for delimiter in ["*/", "/*", "*)", "(*", "?>"] {
        let (first, second) = delimiter.split_at(1);
        line = line.replace(delimiter, &format!("{first} {second}"));
    }
    line
}
