//! The stages of reading a snapshot: [`OwnFiles`], then [`Assembled`], then [`Snapshot`].
//!
//! The hashes in `generated.lock` depend on the order in which the stages read files.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use judge_base::model::paths::stem_of;
use judge_base::model::{
    Context, FileAccess, Language, Languages, Program, Result, UserFlags, recorded_run_of,
};
use judge_base::read::clean_bytes;
use judge_base::sys::files::RealPath;
use judge_source::is_header;

use super::dependencies::DependencyCollector;
use super::files::{SourceFiles, substitute_constants};
use super::grader::AddedGrader;
use super::language::{self, is_compiled_in, is_source};
use super::{Snapshot, cargo};
use crate::boundaries::Boundaries;
use crate::command::flags;
use crate::error::BuildError;

/// The program's file, or the files in its folder. These alone decide its language.
pub struct OwnFiles {
    files: SourceFiles,
    paths: Vec<PathBuf>,
    /// Whether the program is a folder with its own `build` or `run` script.
    has_scripts: bool,
}

/// The program together with what its problem adds: a grader, resources and constants.
pub struct Assembled {
    files: SourceFiles,
    language: Language,
    has_scripts: bool,
    /// The files that the compiler is given, the main file first.
    compiled: Vec<PathBuf>,
    grader: AddedGrader,
}

impl OwnFiles {
    pub fn read(program: &Program, boundaries: &Boundaries) -> Result<Self> {
        let path = &program.path;
        let is_folder = path.is_dir();
        let folder = if is_folder {
            path
        } else {
            path.parent().unwrap_or(path)
        };
        let mut files = SourceFiles::new(folder.join(".").real().at(path)?);
        let paths = match &program.text {
            Some(text) => {
                let place = files.folder.join(path.file_name().unwrap_or_default());
                files.copied.insert(place.clone(), text.to_vec());
                vec![place]
            }
            None => files.add_beside_program(path, &program.file_access, boundaries)?,
        };
        let has_scripts = is_folder
            && program.scripts
            && (files.has_beside_program("build") || files.has_beside_program("run"));
        Ok(Self {
            files,
            paths,
            has_scripts,
        })
    }

    pub fn assemble(
        self,
        program: &Program,
        languages: &Languages,
        boundaries: &Boundaries,
    ) -> Result<Assembled, BuildError> {
        let (mut files, mut own, has_scripts) = (self.files, self.paths, self.has_scripts);
        let mut language = if has_scripts {
            language::for_scripts(&files, languages)
        } else {
            language::choose(&files, program, languages)?
        };
        language::adapt(&mut language, &files, program, languages);

        let mut grader = match &program.grader {
            Some(grader) => AddedGrader::add(grader, &language, &mut files, &mut own)?,
            None => AddedGrader::default(),
        };
        // These files are laid over the program's own, and replace any of the same name.
        let mut overlaid = Vec::new();
        let overlay = overlay_folder(program, &language);
        for path in program.resources.iter().chain(&overlay) {
            overlaid.extend(files.add_beside_program(path, &program.file_access, boundaries)?);
        }
        for (path, text) in &mut files.copied {
            let is_script = has_scripts && text.starts_with(b"#!");
            if is_source(path, &language) || is_script {
                *text = clean_bytes(text);
            }
            substitute_constants(text, &program.constants);
        }

        let mut compiled = sort_out_sources(&mut files, &language);
        // If the user has named the language, no file need have one of its extensions.
        if compiled.is_empty() {
            compiled.clone_from(&own);
        }
        put_main_first(&mut compiled, program, &files.folder, &overlaid);

        // The given files come last, since they are neither cleaned nor compiled.
        for (path, text) in program.given_files.iter().cloned() {
            files.raise_root_to(path.parent().unwrap_or(&path));
            if !is_header(&path) {
                files.working_files.insert(path.clone());
            }
            files.copied.insert(path, text);
        }
        if let (Some(settings), Some(solution)) = (&program.grader, own.first()) {
            grader.connect(settings, solution, &mut files, &mut language, &mut compiled)?;
        }
        Ok(Assembled {
            files,
            language,
            has_scripts,
            compiled,
            grader,
        })
    }
}

impl Assembled {
    /// Adds the files that the sources refer to, and settles the commands.
    pub fn collect_dependencies(
        mut self,
        program: &Program,
        boundaries: &Boundaries,
    ) -> Result<Snapshot> {
        let apply_flags = |language: &mut Language| match program.file_access {
            // `language::adapt` has added the few flags that such a program keeps.
            FileAccess::Alone => flags::apply(&UserFlags::default(), language),
            _ => flags::apply(&program.user_flags, language),
        };
        let without_flags = self.language.clone();
        // The flags come first, since a folder that one names is searched too.
        apply_flags(&mut self.language);
        if let Some(run) = recorded_run_of(&program.path) {
            flags::use_recorded_libraries(&mut self.language, run);
        }
        let mut collector =
            DependencyCollector::new(&mut self.files, &mut self.language, program, boundaries);
        collector.collect_named(&self.grader.files);
        collector.collect_modules(&self.grader.files);
        collector.collect_data_files();
        collector.collect_from_command();

        let (files, access) = (&mut self.files, &program.file_access);
        if let Some(project) = &program.cargo_project {
            cargo::prepare_project(&mut self.language, files, project, &stem_of(&program.path))?;
        } else if let Some(mut with_cargo) =
            cargo::prepare(without_flags, files, &self.compiled, access)?
        {
            apply_flags(&mut with_cargo);
            self.language = with_cargo;
        }
        Ok(Snapshot {
            program: program.clone(),
            files: self.files,
            language: self.language,
            has_scripts: self.has_scripts,
            compiled: self.compiled,
            solution_name: self.grader.solution_name,
            class: String::new(),
            has_driver: false,
        })
    }
}

/// Returns the files in the language, and marks those that the program needs as it runs.
fn sort_out_sources(files: &mut SourceFiles, language: &Language) -> Vec<PathBuf> {
    let mut compiled = Vec::new();
    for path in files.copied.keys() {
        if is_source(path, language) {
            compiled.push(path.clone());
        }
        // A program of several files finds them in its working folder.
        if files.copied.len() > 1 && !is_compiled_in(path, language) {
            files.working_files.insert(path.clone());
        }
    }
    compiled
}

/// The part of an ICPC `include/` folder that is for this language.
fn overlay_folder(program: &Program, language: &Language) -> Option<PathBuf> {
    let root = program.overlay.as_ref()?;
    [root.join(language.icpc_code()), root.join("default")]
        .into_iter()
        .find(|folder| folder.is_dir())
}

/// The main file is a `main` that the problem adds, or else the entry that the program names, or
/// else its own `main`, or else any file of its own.
fn put_main_first(
    compiled: &mut [PathBuf],
    program: &Program,
    folder: &Path,
    overlaid: &[PathBuf],
) {
    compiled.sort_by_key(|path| {
        let stem = stem_of(path);
        let entry = program.entry.as_ref();
        let is_entry = entry.is_some_and(|entry| *path == folder.join(entry) || *entry == stem);
        let is_main = stem.eq_ignore_ascii_case("main") || stem == "__main__";
        let is_overlaid = overlaid.contains(path);
        // The preferences, strongest first. `Reverse` puts `true` before `false`.
        Reverse((is_main && is_overlaid, is_entry, is_main, !is_overlaid))
    });
}
