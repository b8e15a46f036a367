//! What every stage of an export is given.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use super::samples;
use judge_base::model::text::substitute_in_file;
use judge_base::model::{
    Case, Code, Context, Error, Faults, Finding, Id, Problem, Program, Result, Role,
    ok_if_no_faults,
};
use judge_base::sys::{files, listing};
use judge_base::wording::language_name;
use judge_compile::Portable;
use judge_engine::Session;
use judge_layouts::export::{ExportTarget, FileMap, ProblemLabel, Translations};

/// The problem that is exported, and where to.
pub struct ExportContext<'a> {
    pub problem: &'a Problem,
    pub target: ExportTarget,
    pub label: ProblemLabel,
    /// The problem's cases, with the generated ones made.
    pub cases: Vec<Case>,
    /// What the export leaves out or changes, as the stages have noted it so far.
    pub omissions: RefCell<Vec<Finding>>,
}

impl ExportContext<'_> {
    /// An error about the problem as a whole.
    pub fn error(&self, message: impl Display) -> Error {
        Error::at(&self.problem.origin().path, message)
    }

    /// The error for a feature that the target lacks, and that could change a verdict.
    pub fn refusal(&self, feature: impl Display) -> Error {
        self.error(format!("{} cannot express {feature}", self.target))
    }

    /// Records an omission: something that the export leaves out or changes. The user is told.
    pub fn note(&self, omission: impl Display) {
        let finding = Code::ExportOmits.says(omission);
        self.omissions.borrow_mut().push(finding);
    }

    pub fn is_interactive(&self) -> bool {
        self.problem.task().interactor().is_some()
    }

    /// Whether the target judges it by a manager, which cannot start processes of its own.
    pub fn has_manager(&self) -> bool {
        self.target
            .needs_manager(self.is_interactive(), self.problem.passes())
    }

    /// Whether the memory limit leaves a Java or Kotlin solution any heap on the target.
    pub fn has_room_for_jvm(&self) -> bool {
        self.problem.description().memory_limit > self.target.jvm_reserve
    }

    /// Whether the case is a sample in the export. One that shows other files than those that are
    /// judged stays secret on a target that would show the judged ones.
    pub fn is_sample(&self, case: &Case) -> bool {
        samples::is_declared(self.problem, case)
            && (self.target.has_shown_files || !samples::hides_judged_files(self.problem, case))
    }

    /// The name of the statement's file in `language`, in an export that has `all` these languages.
    pub fn statement_name(&self, language: &str, all: &[&str], extension: &str) -> Result<String> {
        let stem = self.target.statement_stem;
        let stem = match self.target.translations {
            Translations::ByCode => &format!("{stem}.{language}"),
            Translations::ByName if all.len() > 1 => {
                let name = language_name(language);
                let is_alone = all.iter().filter(|it| language_name(it) == name).count() == 1;
                match name {
                    Some(name) if is_alone => name,
                    _ => {
                        let error =
                            self.refusal(format!("`{language}` beside the other languages"));
                        return Err(error.remedy("choose among them with --lang"));
                    }
                }
            }
            Translations::ByName | Translations::OneFile => stem,
        };
        Ok(format!("{stem}.{extension}"))
    }

    /// The program's files, with the commands that build and start it on another machine.
    pub fn portable(&self, session: &Session, program: &Program, role: Role) -> Result<Portable> {
        let portable = session.builder.portable(self.problem.languages(), program);
        portable.map_err(|failure| failure.about(program, role))
    }

    /// Replaces each `{{name}}` with the problem's constant, unless the content is no text.
    pub fn with_constants(&self, content: Vec<u8>) -> Vec<u8> {
        let text = substitute_in_file(&content, &self.problem.authoring().constants);
        let template = &self.problem.description().solution_template;
        substitute_in_file(&text, &template.constants)
    }
}

pub fn read_bytes(file: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    files::open(file)?.read_to_end(&mut bytes).at(file)?;
    Ok(bytes)
}

/// Reads every file below the folder.
pub fn read_folder(folder: &Path) -> Result<FileMap, Faults> {
    let mut faults = Faults::new();
    let mut contents = FileMap::new();
    for file in listing::below(folder, |_| true, &mut faults) {
        contents.insert(Id::of(&file, folder).to_string(), read_bytes(&file)?);
    }
    ok_if_no_faults(faults, contents)
}

/// Moves the files into a subfolder.
pub fn in_subfolder(
    subfolder: &str,
    files: impl IntoIterator<Item = (String, Vec<u8>)>,
) -> FileMap {
    let moved = |(name, content)| (format!("{subfolder}/{name}"), content);
    files.into_iter().map(moved).collect()
}
