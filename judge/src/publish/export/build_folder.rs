//! Packs programs as a flat folder with a `build` script. DOMjudge flattens a checker's folder, so
//! the script puts the files back into their subfolders before it compiles them. The other targets
//! take this shape too.

use std::collections::BTreeSet;

use super::languages;
use judge_base::model::paths::extension_of;
use judge_base::model::text::shell_word;
use judge_compile::Portable;
use judge_layouts::export::FileMap;

/// The subfolder in which the script builds everything.
pub const BUILT: &str = "built";
/// The file into which the adapter's script packs that folder.
pub const PACKED: &str = "packed";
const RESERVED_NAMES: [&str; 4] = ["build", "run", BUILT, PACKED];

#[derive(Clone, Copy, PartialEq)]
pub enum Linking {
    Dynamic,
    /// For programs that are built here and run on another machine.
    Static,
}

pub struct BuildFolder {
    files: FileMap,
    script: String,
    linking: Linking,
}

/// Whether every ICPC tool builds the program as the judge does, with no script of ours.
pub fn builds_unaided(program: &Portable) -> bool {
    if program.files.keys().any(|name| name.contains('/')) {
        return false;
    }
    let is_header = |extension: &String| ["h", "hh", "hpp"].contains(&extension.as_str());
    let is_c_source = |extension: &String| ["c", "cc", "cpp"].contains(&extension.as_str());
    // Targets start a program in another folder, where it would not find a file of data or a script
    // of its own. DOMjudge also makes only `build` and `run` executable.
    let mut extensions = Vec::new();
    for name in program.files.keys() {
        if !(program.has_scripts && (name == "build" || name == "run")) {
            extensions.push(extension_of(name.as_ref()));
        }
    }
    extensions.retain(|extension| !is_header(extension));
    if program.has_scripts {
        return extensions.iter().all(is_c_source);
    }
    let has_one_source = matches!(&extensions[..], [only] if is_c_source(only) || only == "py");
    has_one_source && languages::is_always_installed(program.language())
}

impl BuildFolder {
    pub fn new(linking: Linking) -> Self {
        Self {
            files: FileMap::new(),
            script: format!(
                "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\nrm -rf {BUILT}\nmkdir {BUILT}\n"
            ),
            linking,
        }
    }

    /// Adds a file, and returns its name in the flat folder: `a/b.h` becomes `a-b.h`, or `2-a-b.h`
    /// if a different file has that name already.
    pub fn add_file(&mut self, path: &str, content: &[u8]) -> String {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
        let flat = path.replace(|c| !is_plain(c), "-");
        let flat = flat.trim_start_matches(['.', '-']);
        let mut name = flat.to_owned();
        let mut number = 1;
        while name.is_empty()
            || RESERVED_NAMES.contains(&name.as_str())
            || self.files.get(&name).is_some_and(|other| other != content)
        {
            number += 1;
            name = format!("{number}-{flat}");
        }
        self.files.insert(name.clone(), content.to_vec());
        name
    }

    /// Appends a line to the `build` script.
    pub fn add_command(&mut self, command: &str) {
        self.script += &format!("{command}\n");
    }

    /// Adds a program, which `built/NAME/start` starts once the script has run. `link_flags` end
    /// its build command, if it has one.
    pub fn add_program(&mut self, name: &str, program: &Portable, link_flags: &str) {
        let folder = format!("{BUILT}/{name}/files");
        self.add_command("");
        let mut made_folders = BTreeSet::new();
        for (path, content) in &program.files {
            let destination = format!("{folder}/{path}");
            let (parent, _) = destination.rsplit_once('/').unwrap_or_default();
            if made_folders.insert(parent.to_owned()) {
                self.add_command(&format!("mkdir -p {}", shell_word(parent)));
            }
            let flat = self.add_file(path, content);
            self.add_command(&format!("cp {flat} {}", shell_word(&destination)));
        }

        let mut start = "#!/bin/sh\nhere=${0%/*}/files\n".to_owned();
        if let Some(inner) = &program.working_folder {
            start += &format!("cd \"$here\"/{}\n", shell_word(inner));
        }
        start += &format!("exec {} \"$@\"\n", program.run_command());
        let start = self.add_file(&format!("start-{name}"), start.as_bytes());
        self.add_command(&format!("cp {start} {BUILT}/{name}/start"));
        self.add_command(&format!("chmod -R +x {BUILT}/{name}"));
        if let Some(command) = program.build_command(self.linking == Linking::Static) {
            self.add_command(&format!(
                "(cd {folder} && here=$PWD && {command}{link_flags})"
            ));
        }
    }

    pub fn into_files(mut self) -> FileMap {
        self.files.insert("build".to_owned(), self.script.into());
        self.files
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_file_is_lost_to_another_of_its_flat_name() {
        let mut folder = BuildFolder::new(Linking::Dynamic);
        for (path, content, name) in [
            ("a/b.h", "1", "a-b.h"),
            ("a-b.h", "1", "a-b.h"),
            ("../a/b.h", "2", "2-a-b.h"),
            ("run", "3", "2-run"),
            ("данные", "4", "2-"),
        ] {
            assert_eq!(folder.add_file(path, content.as_bytes()), name);
        }
    }
}
