//! Writes an import's `problem.toml`, and recognises such a file later by its first line, the
//! *header*: `# TITLE: URL`.

use std::fs;
use std::path::Path;

use super::{Import, address};
use crate::{discover, rules_file};
use judge_base::model::paths::name_of;
use judge_base::model::text::{escape, shorten};
use judge_base::model::{Warning, WarningKind};

impl Import {
    /// The text of the manifest. If the problem is interactive, the manifest names the file
    /// `interactor`, which the user has yet to write.
    pub(super) fn manifest(&self, interactor: &str, warnings: &mut Vec<Warning>) -> String {
        let (header, name) = (self.header(), quoted(&self.name));
        let mut text = format!("{header}\nversion = 1\nname = {name}\n");
        // A limit outside these ranges cannot be meant, so the default applies.
        if let Some(millis @ 1.0..8e7) = self.time_limit {
            text += &format!("time_limit = \"{}ms\"\n", millis.round());
        }
        if let Some(mib @ 1.0..1e6) = self.memory_limit {
            text += &format!("memory_limit = \"{} MiB\"\n", mib.round());
        }
        // Hacker Cup takes an output file, made from a downloaded input of any name.
        let input = self.input.as_ref();
        if input.is_some_and(|input| input.r#type == "regex") {
            let message = "its input file has no fixed name, so it is judged on stdin and stdout";
            warnings.push(Warning::new(WarningKind::IgnoredSetting, message));
        } else {
            for (key, stream) in [("input_file", &self.input), ("output_file", &self.output)] {
                let Some(stream) = stream else { continue };
                let name = name_of(Path::new(stream.file_name.as_deref().unwrap_or_default()));
                if stream.r#type == "file" && !name.is_empty() {
                    text += &format!("{key} = {}\n", quoted(&name));
                }
            }
        }
        if self.interactive == Some(true) {
            // Judging its samples as plain input and output would give wrong verdicts.
            text += &format!("\n[interactor]\nsource = {}\n", quoted(interactor));
            let message = format!(
                "it is interactive: write its {interactor} before judging, which \
                 `judge new SOURCE --kind interactive` starts, or play it with `judge exec`"
            );
            warnings.push(Warning::new(WarningKind::Suspicious, message));
        }
        text
    }

    /// Whether this manifest came from an earlier import of the same problem.
    pub(super) fn was_imported_as(&self, manifest: &Path) -> bool {
        let text = fs::read_to_string(manifest).unwrap_or_default();
        match (page_in(&text), page_in(&self.header())) {
            (Some(earlier), Some(page)) => address::is_same_problem(earlier, page),
            _ => false,
        }
    }

    fn header(&self) -> String {
        let origin = match self.url.as_deref() {
            None | Some("") => self.group.as_deref().unwrap_or_default(),
            Some(url) => url,
        };
        let title = escape(shorten(&self.name, 200));
        format!("# {title}: {}", escape(shorten(origin, 500)))
    }
}

/// The title and the address in a manifest's header.
fn page_in(manifest: &str) -> Option<address::Page<'_>> {
    let header = manifest.lines().next()?;
    header.strip_prefix("# ")?.rsplit_once(": ")
}

fn quoted(text: &str) -> String {
    toml::Value::from(escape(shorten(text, 500))).to_string()
}

/// Whether this is the text of a manifest that an import wrote.
pub fn is_import(manifest: &str) -> bool {
    let mut lines = manifest.lines();
    let (Some(header), Some("version = 1"), Some(third)) =
        (lines.next(), lines.next(), lines.next())
    else {
        return false;
    };
    let keys = third.parse::<toml::Table>().unwrap_or_default();
    let name = keys.get("name").and_then(toml::Value::as_str);
    name.is_some_and(|name| header.starts_with(&format!("# {name}:")))
}

/// The title and the address of the imported problem that this source belongs to.
pub fn title_and_url(source: &Path) -> Option<(String, String)> {
    let manifest = match discover::enclosing_problem(source) {
        Some(problem) => problem.join("problem.toml"),
        None => rules_file::file_for(source),
    };
    let text = fs::read_to_string(manifest).ok()?;
    if !is_import(&text) {
        return None;
    }
    let (title, url) = page_in(&text)?;
    Some((title.to_owned(), url.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifest_has_the_sensible_limits_and_the_files() {
        let files = r#""input": {"type": "file", "fileName": "x/a.in"}"#;
        let offline = r#""input": {"type": "regex"}, "output": {"type": "file", "fileName": "o"}"#;
        for (sent, keys, warning_count) in [
            (r#""timeLimit": 2500.4"#, "time_limit = \"2500ms\"\n", 0),
            (r#""timeLimit": 0, "memoryLimit": 1e9"#, "", 0),
            (files, "input_file = \"a.in\"\n", 0),
            (offline, "", 1),
            (
                r#""interactive": true"#,
                "\n[interactor]\nsource = \"i.cpp\"\n",
                1,
            ),
        ] {
            let json = format!(r#"{{"name": "A", "group": "Cup", "tests": [], {sent}}}"#);
            let import: Import = serde_json::from_str(&json).unwrap();
            let mut warnings = Vec::new();
            let text = import.manifest("i.cpp", &mut warnings);
            assert_eq!(text, format!("# A: Cup\nversion = 1\nname = \"A\"\n{keys}"));
            assert_eq!(warnings.len(), warning_count, "{sent}");
            assert!(is_import(&text) && !is_import(&text.replace("# A", "# B")));
        }
    }
}
