//! Turning what Competitive Companion sends into a self-contained problem folder.

mod flat;

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::template::Template;
use super::{discover, rules_file};
use judge_base::model::paths::{name_of, unfit_for_windows};
use judge_base::model::text::{escape, shorten};
use judge_base::model::{Context, Error, MAX_CASES, Result};
use judge_base::sys::folders;
use judge_base::sys::write::{self, Existing};

const MAX_NAME_BYTES: usize = 60;
/// Names that Windows reserves, or that the judge passes over.
const RESERVED: [&str; 7] = [
    "con",
    "prn",
    "aux",
    "nul",
    "problems",
    "solutions",
    "testdata",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Import {
    name: String,
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    time_limit: Option<f64>,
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
    r#type: String,
    file_name: Option<String>,
}

#[derive(Deserialize)]
struct Batch {
    size: u64,
}

pub struct Imported {
    /// Its folder, or its source.
    pub path: PathBuf,
    /// `None` if the problem was there already.
    pub samples: Option<usize>,
    pub warnings: Vec<String>,
}

/// Lower-case letters and digits of any script, joined by hyphens.
fn folder_name(title: &str) -> String {
    let title = shorten(title, 200).to_lowercase();
    let words: Vec<_> = title
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let name = words.join("-");
    match name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_end_matches('-') {
        "" => "problem".to_owned(),
        name if RESERVED.contains(&name) || unfit_for_windows(name).is_some() => {
            format!("{name}-1")
        }
        name => name.to_owned(),
    }
}

/// Whether this is the text of a problem.toml that an import wrote.
pub fn is_import(manifest: &str) -> bool {
    let mut lines = manifest.lines();
    let has_signature = lines
        .next()
        .is_some_and(|line| line.starts_with("# ") && line.contains(':'));
    has_signature
        && lines.next() == Some("version = 1")
        && lines.next().is_some_and(|line| {
            let name = line
                .parse::<toml::Table>()
                .ok()
                .and_then(|keys| Some(keys.get("name")?.as_str()?.to_owned()));
            name.is_some_and(|name| manifest[2..].starts_with(&format!("{name}:")))
        })
}

/// The title and the address of the problem that an import wrote for this source.
pub fn title_and_url(source: &Path) -> Option<(String, String)> {
    let own = discover::enclosing(source).map_or(rules_file::file_for(source), |problem| {
        problem.join("problem.toml")
    });
    let text = fs::read_to_string(own)
        .ok()
        .filter(|text| is_import(text))?;
    let (title, url) = text.lines().next()?[2..].rsplit_once(": ")?;
    Some((title.to_owned(), url.to_owned()))
}

fn quoted(text: &str) -> String {
    toml::Value::from(escape(shorten(text, 500))).to_string()
}

impl Import {
    /// The first line of problem.toml, by which the same problem is known when it is sent again.
    fn signature(&self) -> String {
        let origin = self
            .url
            .as_ref()
            .filter(|url| !url.is_empty())
            .or(self.group.as_ref());
        format!(
            "# {}: {}\n",
            escape(shorten(&self.name, 200)),
            escape(shorten(origin.map_or("", String::as_str), 500))
        )
    }

    fn manifest(&self, interactor: &str, warnings: &mut Vec<String>) -> String {
        let mut text = format!(
            "{}version = 1\nname = {}\n",
            self.signature(),
            quoted(&self.name)
        );
        if let Some(millis) = self.time_limit.filter(|millis| (1.0..8e7).contains(millis)) {
            text += &format!("time_limit = \"{}ms\"\n", millis.round());
        }
        if let Some(mib) = self.memory_limit.filter(|mib| (1.0..1e6).contains(mib)) {
            text += &format!("memory_limit = \"{} MiB\"\n", mib.round());
        }
        // Hacker Cup takes an output file, made from a downloaded input of any name.
        let is_offline = self
            .input
            .as_ref()
            .is_some_and(|input| input.r#type == "regex");
        if is_offline {
            warnings.push(
                "its input file has no fixed name, so it is judged on stdin and stdout".to_owned(),
            );
        }
        for (key, stream) in [("input_file", &self.input), ("output_file", &self.output)] {
            match stream.as_ref().map(|stream| {
                (
                    stream.r#type.as_str(),
                    stream
                        .file_name
                        .as_deref()
                        .map(|name| name_of(Path::new(name))),
                )
            }) {
                Some(("file", Some(name))) if !name.is_empty() && !is_offline => {
                    text += &format!("{key} = {}\n", quoted(&name))
                }
                _ => {}
            }
        }
        if self.interactive == Some(true) {
            // Judging its samples as plain input and output would give wrong verdicts.
            text += &format!("\n[interactor]\nsource = {}\n", quoted(interactor));
            warnings.push(format!("it is interactive: write its {interactor} before judging, or play it with `judge exec`"));
        }
        text
    }

    fn check_size(&self) -> Result<()> {
        if self.tests.len() > MAX_CASES {
            return Err(Error::new(format!("more than {MAX_CASES} samples")));
        }
        Ok(())
    }

    /// Whether this manifest came from the same problem.
    fn wrote(&self, manifest: &Path) -> bool {
        fs::read_to_string(manifest)
            .is_ok_and(|text| text.lines().next() == self.signature().lines().next())
    }

    fn filled(&self, template: &Template) -> Vec<u8> {
        template.filled(&self.name, self.url.as_deref().unwrap_or_default())
    }

    /// Writes a problem's folder below `root`.
    pub fn write(&self, root: &Path, template: Option<&Template>) -> Result<Imported> {
        self.check_size()?;
        let parent = match (&self.group, &self.batch) {
            (Some(contest), Some(batch)) if batch.size > 1 => root.join(folder_name(contest)),
            _ => root.to_owned(),
        };
        let name = folder_name(&self.name);
        let mut folder = parent.join(&name);
        for number in 2.. {
            if self.wrote(&folder.join("problem.toml")) {
                return Ok(Imported {
                    path: folder,
                    samples: None,
                    warnings: Vec::new(),
                });
            }
            if folder.symlink_metadata().is_err() {
                break;
            }
            folder = parent.join(format!("{name}-{number}"));
        }

        let mut warnings = Vec::new();
        let manifest = self.manifest("interactor.cpp", &mut warnings);
        let draft = folders::draft_in(&parent).at(&parent)?;
        let write = |name: &str, content: &[u8]| {
            write::write([(draft.path().join(name), content, Existing::Refuse)])
        };
        write("problem.toml", manifest.as_bytes())?;
        for (number, test) in (1..).zip(&self.tests) {
            write(
                &format!("testdata/sample/{number}.in"),
                test.input.as_bytes(),
            )?;
            write(
                &format!("testdata/sample/{number}.ans"),
                test.output.as_bytes(),
            )?;
        }
        fs::create_dir(draft.path().join("solutions")).at(&parent)?;
        if let Some(template) = template {
            write(
                &format!(
                    "solutions/{}",
                    name_of(&Path::new("main").with_extension(&template.extension))
                ),
                &self.filled(template),
            )?;
        }
        // This fails rather than replace a folder that has come to hold anything.
        fs::rename(draft.path(), &folder).at(&folder)?;
        Ok(Imported {
            path: folder,
            samples: Some(self.tests.len()),
            warnings,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::folder_name;

    #[test]
    fn any_title_gives_a_safe_name() {
        assert_eq!(folder_name("A. Two Sums (easy)"), "a-two-sums-easy");
        assert_eq!(folder_name("../../.ssh\0/x"), "ssh-x");
        assert_eq!(folder_name("Задача 猫"), "задача-猫");
        assert_eq!(folder_name("???"), "problem");
        assert_eq!(folder_name("NUL"), "nul-1");
        assert_eq!(folder_name(&"猫".repeat(999)).len(), 60);
    }
}
