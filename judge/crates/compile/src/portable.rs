//! A snapshot for another machine: its files, and the shell commands that build and start it there.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use judge_base::model::text::shell_word;
use judge_base::model::units::MIB;
use judge_base::model::{Id, Language};

use crate::command::{Placeholders, ProgramLayout};
use crate::snapshot::Snapshot;

/// A marker for the shell variable `$here`, which names the program's folder. It is replaced when a
/// word is quoted.
const HERE: &str = "\u{1}";
/// The folder for the files that came from the user's `include` folders.
const LIBRARY: &str = "library";
/// The value of `{memory}` in the commands.
const MEMORY: u64 = 1024 * MIB;

pub struct Portable {
    /// The files, by their paths in the program's folder. Constants and any driver are in place.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The files that the compiler is given, the main file first.
    pub compiled: Vec<String>,
    pub has_scripts: bool,
    /// The file name under which its grader looks for the solution.
    pub solution_name: Option<String>,
    /// The folder to start the program in, if it expects other files there.
    pub working_folder: Option<String>,
    language: Language,
    layout: ProgramLayout,
}

impl From<Snapshot> for Portable {
    fn from(snapshot: Snapshot) -> Self {
        let mut layout = snapshot.layout();
        let sources = &snapshot.files;
        let name = |path: &Path| Id::of(path, &sources.root).to_string();
        let mut files = BTreeMap::new();
        for (path, text) in &sources.copied {
            files.insert(name(path), text.clone());
        }
        for (path, text) in &sources.external {
            let mut folders = snapshot.language.include.iter();
            if let Some(folder) = folders.find(|folder| path.starts_with(folder)) {
                files.insert(format!("{LIBRARY}/{}", Id::of(path, folder)), text.clone());
            }
        }
        if files.len() > sources.copied.len() {
            layout.module_folders.push(LIBRARY.into());
        }
        let mut working_folder = None;
        if !layout.working_files.is_empty() {
            working_folder = Some(name(&sources.folder));
        }
        Self {
            files,
            compiled: snapshot.compiled.iter().map(|path| name(path)).collect(),
            has_scripts: snapshot.has_scripts,
            working_folder,
            layout,
            solution_name: snapshot.solution_name,
            language: Language {
                include: Vec::new(),
                ..snapshot.language
            },
        }
    }
}

/// Quotes a word for the shell, and spells out each [`HERE`].
fn quoted(word: &OsStr) -> String {
    if word.is_empty() {
        return "''".to_owned();
    }
    let word = word.to_string_lossy();
    let part = |part: &str| match part {
        "" => String::new(),
        // `shell_word` would keep this on one line, in a form that `sh` need not know.
        text if text.contains(char::is_control) => format!("'{}'", text.replace('\'', r"'\''")),
        text => shell_word(text),
    };
    Vec::from_iter(word.split(HERE).map(part)).join("\"$here\"")
}

impl Portable {
    pub fn language(&self) -> &str {
        &self.language.name
    }

    /// The language's code in ICPC packages.
    pub fn icpc_code(&self) -> &str {
        self.language.icpc_code()
    }

    /// Whether a bundle can make a single file of the program.
    pub fn can_be_bundled(&self) -> bool {
        judge_source::can_bundle(&self.language)
    }

    /// The class that holds `main`, where the language has one.
    pub fn class(&self) -> &str {
        &self.layout.class
    }

    pub fn mentions(&self, text: &str) -> bool {
        // testlib.h is left out, since it names everything that a checker could do.
        self.files.iter().any(|(name, file)| {
            !name.ends_with("testlib.h") && memchr::memmem::find(file, text.as_bytes()).is_some()
        })
    }

    /// The command that builds the program in its own folder. An interpreted program has none.
    pub fn build_command(&self, is_static: bool) -> Option<String> {
        let language = &self.language;
        if language.build.is_empty() || language.is_interpreted() {
            return None;
        }
        let mut placeholders =
            Placeholders::for_build(language, &self.layout, MEMORY, Path::new("."));
        placeholders.cache = format!("{HERE}/../../cache").into();
        let mut words = language.build.clone();
        if is_static {
            words.extend_from_slice(&language.static_flags);
        }
        Some(self.command(placeholders, &words))
    }

    /// The command that starts the program, given that `$here` names its folder.
    pub fn run_command(&self) -> String {
        let (root, tmp) = (Path::new(HERE), Path::new("."));
        let placeholders = Placeholders::new(&self.language, &self.layout, root, MEMORY, tmp);
        self.command(placeholders, &self.language.run)
    }

    fn command(&self, placeholders: Placeholders, words: &[String]) -> String {
        let placeholders = placeholders.for_linux();
        let mut line: Vec<OsString> = Vec::new();
        for (name, template) in &self.language.env {
            let value = placeholders.fill(template);
            // The user's home does not exist on the other machine.
            if !value.is_empty() && !template.contains("{home}") {
                line.push([name.into(), value].join(OsStr::new("=")));
            }
        }
        if !line.is_empty() {
            line.insert(0, "env".into());
        }
        line.extend(placeholders.fill_command(words));
        Vec::from_iter(line.iter().map(|word| quoted(word))).join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_stays_one_word_in_the_shell() {
        for (word, expected) in [
            ("", "''"),
            ("a b", "'a b'"),
            ("\u{1}", "\"$here\""),
            ("-I\u{1}/$x", "-I\"$here\"'/$x'"),
        ] {
            assert_eq!(quoted(OsStr::new(word)), expected);
        }
    }
}
