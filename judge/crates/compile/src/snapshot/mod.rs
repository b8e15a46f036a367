//! A snapshot: a copy, in memory, of all the files that a program is made from.
//!
//! Start at [`Snapshot::read`], whose stages are in `stages.rs`. The other files are the parts of
//! those stages, and `files.rs` holds what they have read.

mod cargo;
mod dependencies;
mod files;
mod grader;
mod language;
mod program_files;
mod stages;
#[cfg(test)]
mod tests;
mod withheld;

use std::path::{Path, PathBuf};

use judge_base::cache::Key;
use judge_base::model::paths::{extension_of, name_of, stem_of};
use judge_base::model::{Context, Id, Language, Languages, Program, Result};
use judge_base::sys::files::RealPath;
use judge_source::{FileSystem, resolve, rules_of};

use crate::boundaries::Boundaries;
use crate::command::{BINARY, ProgramLayout, WorkingFile};
use crate::disk::{Disk, source_text};
use crate::error::BuildError;
use dependencies::DependencyCollector;
use files::SourceFiles;
use stages::OwnFiles;

pub use program_files::ProgramFiles;
pub use withheld::WithheldFiles;

pub struct Snapshot {
    pub program: Program,
    pub files: SourceFiles,
    /// The language, with the user's flags in its commands.
    pub language: Language,
    /// Whether the program is a folder with its own `build` or `run` script.
    pub has_scripts: bool,
    /// The files that the compiler is given, the main file first.
    pub compiled: Vec<PathBuf>,
    /// The file name under which a grader looks for the solution.
    pub solution_name: Option<String>,
    /// The value of `{class}`.
    pub class: String,
    /// Whether the source is only a class, and was given an entry point that calls it.
    pub has_driver: bool,
}

/// Every file that a change to the program could be made in, as far as its sources show.
pub fn files_of(program: &Program, languages: &Languages) -> Vec<PathBuf> {
    match Snapshot::read(program, languages, &Boundaries::default()) {
        Ok(snapshot) => snapshot.files.origins,
        Err(_) => vec![program.path.clone()],
    }
}

/// The name of the program's language, which is empty if the program cannot be read.
pub fn language_of(program: &Program, languages: &Languages) -> String {
    Snapshot::read(program, languages, &Boundaries::default())
        .map(|snapshot| snapshot.language.name)
        .unwrap_or_default()
}

/// A hash of all that a program is made from. It does not depend on this machine's toolchains, nor
/// on whether git has given the files CRLF.
pub fn source_key(program: &Program, languages: &Languages) -> Key {
    let key = match Snapshot::read(program, languages, &Boundaries::default()) {
        Ok(snapshot) => snapshot.key_with(|key, bytes| match str::from_utf8(bytes) {
            Ok(text) => key.with(text.replace("\r\n", "\n")),
            Err(_) => key.with(bytes),
        }),
        // The program's build will fail in the same way, and tell the user.
        Err(cause) => {
            let path = program.path.display();
            log::debug!("{path}: hashed by its name alone: {cause:?}");
            Key::of("unreadable").with(name_of(&program.path))
        }
    };
    key.with_value(&program.user_flags.variables)
}

impl Snapshot {
    pub fn read(
        program: &Program,
        languages: &Languages,
        boundaries: &Boundaries,
    ) -> Result<Self, BuildError> {
        let mut snapshot = OwnFiles::read(program, boundaries)?
            .assemble(program, languages, boundaries)?
            .collect_dependencies(program, boundaries)?;
        // From here on no files are read.
        snapshot.append_driver();
        // The class is chosen afterwards, since a driver brings its own.
        snapshot.name_classes();
        // Scripts are always run at the top of the copy.
        if let Some(folder) = &program.seen_from
            && !snapshot.has_scripts
        {
            let named = program.path.strip_prefix(folder).ok();
            snapshot.show_place_below(&folder.real().at(folder)?, named);
        }
        Ok(snapshot)
    }

    /// Gives an entry point to a solution that is only a class.
    fn append_driver(&mut self) {
        if let Some(signature) = &self.program.signature
            && let Some(main) = self.compiled.first()
            && let Some(text) = self.files.copied.get_mut(main)
            && let Some(driver) =
                judge_source::driver(&self.language, signature, &String::from_utf8_lossy(text))
        {
            text.extend(driver.bytes());
            self.has_driver = true;
        }
    }

    /// Chooses the main class, and names each file after its public class where that is required.
    fn name_classes(&mut self) {
        let mut main_class = self.program.entry.clone();
        for path in &mut self.compiled {
            if let Some(class_names) = rules_of(path).class_names
                && let Some(text) = self.files.copied.remove(path)
            {
                let names = class_names(&String::from_utf8_lossy(&text));
                main_class = main_class.or(names.main_class);
                let stem = names.public_type.unwrap_or_else(|| stem_of(path));
                path.set_file_name(format!("{stem}.{}", extension_of(path)));
                self.files.copied.insert(path.clone(), text);
            }
        }
        let main_stem = self.compiled.first().map(|main| stem_of(main));
        self.class = main_class.or(main_stem).unwrap_or_default();
    }

    /// Makes the command's path show where the program lies below `folder`. The binary is at the
    /// top of the copy, so the path goes down to the program's folder and up again.
    ///
    /// `named` is the program's path below `folder`. If that is a link, its own place is shown.
    fn show_place_below(&mut self, folder: &Path, named: Option<&Path>) {
        let files = &mut self.files;
        files.raise_root_to(folder);
        let mut place = files.folder.clone();
        if let Some(link) = named.map(|named| folder.join(named))
            && link.is_symlink()
            && let Some(Ok(parent)) = link.parent().map(Path::real)
            && parent.starts_with(&files.root)
        {
            // The copy has only the folders that hold a file.
            files.copied.insert(parent.join(".judge-place"), Vec::new());
            place = parent;
        }
        let down = Id::of(&place, &files.root);
        let up = "../".repeat(files.relative(&place).iter().count());
        for word in &mut self.language.run {
            if word == "{binary}" {
                *word = format!("{{dir}}/{down}/{up}{BINARY}");
            }
        }
    }

    /// Adds the files that a compiler has missed, if the program may have them. Returns whether any
    /// was new.
    pub fn add_missed(&mut self, names: &[&str], boundaries: &Boundaries) -> bool {
        let (files, language) = (&mut self.files, &mut self.language);
        DependencyCollector::new(files, language, &self.program, boundaries).collect_missed(names)
    }

    /// A hash of the files and commands. It does not depend on where the program lies, nor on the
    /// system's path separator.
    pub fn key(&self) -> Key {
        self.key_with(|key, text| key.with(text))
    }

    fn key_with(&self, with_content: impl Fn(Key, &[u8]) -> Key) -> Key {
        let (files, language) = (&self.files, &self.language);
        let name = |path: &PathBuf| Id::of(path, &files.root);
        let (build, run) = (&language.build, &language.run);
        let mut key = Key::of("sources")
            .with_value((build, run, &language.env, language.time_factor))
            .with_value(Vec::from_iter(self.compiled.iter().map(name)))
            .with_value(Vec::from_iter(files.module_folders.iter().map(name)))
            .with_value(Vec::from_iter(files.working_files.iter().map(name)))
            .with_value((&self.class, &self.program.entry));
        for (path, text) in &files.copied {
            key = with_content(key.with(name(path).as_bytes()), text);
        }
        for (path, text) in &files.external {
            key = with_content(key.with(name_of(path)), text);
        }
        if let Some(folder_name) = &self.program.working_folder_name {
            key = key.with(folder_name);
        }
        key
    }

    pub fn layout(&self) -> ProgramLayout {
        let files = &self.files;
        let relative = |path: &PathBuf| files.relative(path).into();
        let working_file = |path: &PathBuf| {
            let name = path.strip_prefix(&files.folder).ok()?.into();
            let place = relative(path);
            Some(WorkingFile { name, place })
        };
        let working_files = files.working_files.iter().filter_map(working_file);
        ProgramLayout {
            compiled: self.compiled.iter().map(relative).collect(),
            module_folders: files.module_folders.iter().map(relative).collect(),
            working_files: working_files.collect(),
            class: self.class.clone(),
            warnings: Vec::new(),
        }
    }
}

/// The disk as the program's build sees it, with the problem's constants filled in.
impl FileSystem for Snapshot {
    fn has_file(&self, path: &Path) -> bool {
        Disk.has_file(path)
    }

    fn has_folder(&self, path: &Path) -> bool {
        Disk.has_folder(path)
    }

    fn is_link(&self, path: &Path) -> bool {
        Disk.is_link(path)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Disk.real_path(path)
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        Disk.entries(folder)
    }

    fn read_source(&self, file: &Path) -> Result<String> {
        let place = resolve(Path::new(""), file).path;
        match self.files.copied.get(&place) {
            Some(bytes) => Ok(source_text(bytes)),
            None => Disk.read_source(file),
        }
    }
}
