//! The file that a contestant starts each solution from.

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
    /// The named one, or else the user's `template.*`, with this extension if one is wanted.
    pub fn find(named: Option<PathBuf>, extension: Option<&str>) -> Result<Option<Self>> {
        let configured = env::config_folder()
            .map(|folder| listing::entries(&folder))
            .transpose()?
            .unwrap_or_default();
        let fits =
            |path: &PathBuf| extension.is_none_or(|extension| extension_of(path) == extension);
        let usual = configured
            .into_iter()
            .find(|path| stem_of(path) == "template" && fits(path));
        named.or(usual).map(|path| Self::read(&path)).transpose()
    }

    fn read(path: &Path) -> Result<Self> {
        files::open(path)?;
        let extension = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Ok(Self {
            extension,
            text: std::fs::read(path).at(path)?,
        })
    }

    /// With `{{title}}` and `{{url}}` replaced. It may be in any encoding, so it stays bytes.
    pub fn filled(&self, title: &str, url: &str) -> Vec<u8> {
        let values = [("{{title}}", inert(title)), ("{{url}}", inert(url))];
        let (mut text, mut rest) = (Vec::new(), self.text.as_slice());
        while let Some((&first, after)) = rest.split_first() {
            match values
                .iter()
                .find_map(|(name, value)| Some((value, rest.strip_prefix(name.as_bytes())?)))
            {
                Some((value, after)) => {
                    text.extend(value.bytes());
                    rest = after;
                }
                None => {
                    text.push(first);
                    rest = after;
                }
            }
        }
        text
    }
}

/// A web page chose this text, so nothing in it may end a comment or a string, in any language.
fn inert(text: &str) -> String {
    let line = escape(shorten(
        &text.split_whitespace().collect::<Vec<_>>().join(" "),
        500,
    ));
    let plain = line
        .replace(['\\', '{', '}', '`', '$'], "")
        .replace('"', "”")
        .replace('\'', "’");
    ["*/", "/*", "*)", "(*", "?>"]
        .iter()
        .fold(plain, |text, end| {
            text.replace(end, &format!("{} {}", &end[..1], &end[1..]))
        })
}
