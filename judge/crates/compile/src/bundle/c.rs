//! Bundling C and C++. The preprocessor decides which `#include` lines are active, and those that
//! lead to the user's headers are replaced by the headers' text.

use std::path::{Path, PathBuf};

use judge_base::model::{Languages, Program, Result, UserFlags};
use judge_base::sys::files;
use judge_exec::Cancelled;
use judge_source::FileSystem;

use super::inclusions::{self, Directive, Inclusion};
use crate::builder::Builder;
use crate::command::{BINARY, ConfiguredPaths, flags};
use crate::compilation::BuildStyle;
use crate::disk::{Disk, is_in_any};
use crate::error::BuildError;

pub fn bundle(
    builder: &Builder,
    languages: &Languages,
    program: &Program,
    language_name: &str,
    cancelled: Cancelled,
) -> Result<String, BuildError> {
    // With these flags, the "binary" that the build makes is the preprocessor's output.
    let mut languages = languages.clone();
    let mut all = languages.0.iter_mut();
    if let Some(language) = all.find(|language| language.name == language_name) {
        flags::drop_defines(language);
        language.flags.extend(["-E", "-dI"].map(str::to_owned));
        language.precompile.clear();
        language.static_flags.clear();
    }
    let built = builder.build(&languages, program, BuildStyle::QuickToBuild, cancelled)?;
    let main = inclusions::parse(&Disk.read_source(&built.folder().join(BINARY))?);
    let mut writer = BundleWriter {
        build_folder: built.folder(),
        libraries: ConfiguredPaths::of(built.language()).users_paths(),
        system_names: Vec::new(),
        inlined_files: Vec::new(),
        inlined_names: Vec::new(),
        text: defines(&program.user_flags),
    };
    writer.note_system_headers(&main);
    writer.inline(&main)?;
    Ok(writer.finish())
}

/// A `#define` for each macro of the command line, which the site would not get otherwise.
fn defines(flags: &UserFlags) -> String {
    // A macro is given as `-DNAME=VALUE` or as `-D NAME=VALUE`, and its value is 1 by default.
    let words = &flags.words;
    let joined = words.iter().filter_map(|word| word.strip_prefix("-D"));
    let apart = words.windows(2).filter(|pair| pair[0] == "-D");
    let in_words = joined
        .filter(|rest| !rest.is_empty())
        .chain(apart.map(|pair| pair[1].as_str()));
    let mut text = String::new();
    for (name, value) in &flags.defines {
        text += &format!("#define {name} {}\n", value.as_deref().unwrap_or("1"));
    }
    for assignment in in_words {
        let (name, value) = assignment.split_once('=').unwrap_or((assignment, "1"));
        text += &format!("#define {name} {value}\n");
    }
    text
}

struct BundleWriter<'a> {
    /// The folder that holds the copies of the program's own files.
    build_folder: &'a Path,
    /// The user's folders of headers.
    libraries: Vec<PathBuf>,
    /// The names by which the toolchain's headers were included.
    system_names: Vec<String>,
    inlined_files: Vec<PathBuf>,
    /// The names by which the inlined headers were included.
    inlined_names: Vec<String>,
    text: String,
}

impl BundleWriter<'_> {
    fn belongs_to_user(&self, file: &Path) -> bool {
        let is_local = file.is_relative() && self.build_folder.join(file).is_file();
        is_local || is_in_any(file, &self.libraries)
    }

    fn note_system_headers(&mut self, inclusion: &Inclusion) {
        for Directive { name, header } in inclusion.directives.values() {
            let Some(header) = header else { continue };
            if !self.belongs_to_user(&header.file) {
                self.system_names.push(name.clone());
            }
            self.note_system_headers(header);
        }
        for forced in &inclusion.forced {
            self.note_system_headers(forced);
        }
    }

    /// Appends a file's text, with the user's headers in place of the lines that include them.
    fn inline(&mut self, inclusion: &Inclusion) -> Result<()> {
        for forced in &inclusion.forced {
            if self.belongs_to_user(&forced.file) {
                self.inline(forced)?;
            }
        }
        self.inlined_files.push(inclusion.file.clone());
        let text = Disk.read_source(&self.build_folder.join(&inclusion.file))?;
        for (number, line) in (1..).zip(text.lines()) {
            let compact: String = line.split_whitespace().collect();
            if compact.starts_with("#include")
                && let Some(Directive { name, header }) = inclusion.directives.get(&number)
            {
                match header {
                    Some(header) if self.belongs_to_user(&header.file) => {
                        self.inlined_names.push(name.clone());
                        self.inline(header)?;
                        continue;
                    }
                    None if self.repeats_inlined_header(name, line) => continue,
                    _ => {}
                }
            }
            if !compact.starts_with("#pragmaonce") {
                self.text.extend([line, "\n"]);
            }
        }
        Ok(())
    }

    /// Whether an `#include` line names a header that is in the bundle already. If a system header
    /// has the same name, only the form in quotes means the user's.
    fn repeats_inlined_header(&self, name: &String, line: &str) -> bool {
        let parts = Path::new(name).iter();
        let tail = PathBuf::from_iter(parts.skip_while(|part| *part == ".." || *part == "."));
        let is_named = |file: &PathBuf| files::folded(file).ends_with(files::folded(&tail));
        self.inlined_files.iter().any(is_named)
            && (line.contains('"') || !self.system_names.contains(name))
    }

    /// Makes `__has_include` true for each inlined header, which the site will not have as a file.
    fn finish(self) -> String {
        let mut text = self.text;
        for name in self.inlined_names {
            for spelling in [format!("\"{name}\""), format!("<{name}>")] {
                for space in ["", " "] {
                    text = text.replace(&format!("__has_include{space}({spelling})"), "1");
                }
            }
        }
        text
    }
}
