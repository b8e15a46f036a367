//! Cases that lie loose around a source file, as contestants and their tools leave them.
//!
//! Start at [`LooseReader::read`], which makes a problem of them. `places` decides which cases are
//! the source's, `pairs` matches inputs with answers, `cph` reads one editor extension's files,
//! `helpers` knows the sources that are no solutions, and `replace` carries out `--tests`.

mod cph;
mod helpers;
mod pairs;
mod places;
mod replace;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::disk::{Disk, RealDisk};
use crate::loader::Loader;
use crate::{ignored, native, rules_file, source_files};
pub use helpers::{brute_force_for, is_helper, remember_bundle};
use judge_base::model::paths::{as_argument, display_path, name_of, stem_of};
use judge_base::model::{
    Case, CaseSpec, Description, Error, Faults, Id, Problem, TestSet, Warning, WarningKind,
};
use judge_base::testdata::names::CaseFile;
pub use pairs::answers_beside;
pub use places::has_named_case;
use places::{CaseFolder, Ownership, SourceFolder};
pub use replace::replace_cases;

/// Reads the problems of loose sources. It lists each folder once, so it must not be kept while
/// files change.
pub struct LooseReader<'a> {
    pub loader: &'a mut Loader,
    folders: HashMap<PathBuf, SourceFolder>,
}

impl<'a> LooseReader<'a> {
    pub fn new(loader: &'a mut Loader) -> Self {
        let folders = HashMap::new();
        Self { loader, folders }
    }

    /// The problem that the files around a source describe. It may have no cases. A problem that
    /// has no source yet is given by its bare name, which is no file.
    pub fn read(&mut self, source: &Path) -> Result<Description, Faults> {
        let mut problem = self.loader.blank(source, source)?;
        let is_bare_name = source.extension().is_none() && !source.is_file();
        if !is_bare_name && !source_files::is_source(source, &problem.languages) {
            let error = Error::at(source, "not a source file of any known language");
            let remedy =
                "name a source file, a problem or a package; judge.toml can add a language";
            return Err(error.remedy(remedy).into());
        }
        problem.origin.is_contestants = true;
        problem.warnings.extend(packed_cases_warning(source));
        let mut origins = Vec::new();
        if let Some(file) = cph::read(&mut self.loader.extraction, &mut problem, source)?
            && !problem.cases.is_empty()
        {
            origins.push(display_path(&file));
        }
        let home = source.parent().unwrap_or(source);
        for folder in self.cases_around(source, &problem)? {
            origins.extend(add_cases(&mut problem, folder, home));
        }
        problem.test_set = TestSet::Loose(origins.join(" and "));
        let rules = rules_file::file_for(source);
        if RealDisk.is_taken(&rules) {
            native::read_rules(&mut problem, &rules)?;
        }
        Ok(problem)
    }

    /// Like [`Self::read`], but finding no case is an error.
    pub fn read_with_cases(&mut self, source: &Path) -> Result<Description, Faults> {
        let problem = self.read(source)?;
        if !problem.cases.is_empty() {
            return Ok(problem);
        }
        if let Some(warning) = packed_cases_warning(source) {
            return Err(Error::at(source, warning).into());
        }
        let home = self.cases_around(source, &problem)?.remove(0);
        Err(no_cases_error(source, home).into())
    }

    /// Whether a source is worth judging when the user names only its folder. A tool such as
    /// `gen.py` is not, unless a case is named after it.
    pub fn has_cases(&mut self, source: &Path) -> bool {
        let stem = stem_of(source).to_lowercase();
        let is_tool = helpers::is_tool(source);
        let is_named_after_it = |case: &CaseSpec| case.id.to_lowercase().starts_with(&stem);
        match self.read(source) {
            Ok(problem) if is_tool => problem.cases.iter().any(is_named_after_it),
            Ok(problem) => !problem.cases.is_empty(),
            // Faulty cases count, so that the fault is reported.
            Err(_) => !is_tool,
        }
    }

    /// `problem` has only the cases from cph so far.
    fn cases_around(
        &mut self,
        source: &Path,
        problem: &Description,
    ) -> Result<Vec<CaseFolder>, Faults> {
        let home = source.parent().unwrap_or(source);
        if !self.folders.contains_key(home) {
            let listed = SourceFolder::list(&RealDisk, home, &problem.languages)?;
            self.folders.insert(home.to_owned(), listed);
        }
        Ok(self.folders[home].cases_for(&RealDisk, source, !problem.cases.is_empty()))
    }
}

/// CompetiTest, a plugin for Neovim, can keep a source's cases in one binary file.
fn packed_cases_warning(source: &Path) -> Option<Warning> {
    let packed = source.with_extension("testcases");
    if !packed.is_file() {
        return None;
    }
    let message = format!(
        "the cases in {} are not read; `:CompetiTest convert singlefile_to_files` writes them as text",
        name_of(&packed)
    );
    Some(Warning::new(WarningKind::MissingCases, message))
}

/// The source has no case, so any that lie in its folder, `home`, are named after other sources.
fn no_cases_error(source: &Path, home: CaseFolder) -> Error {
    let stem = stem_of(source);
    let message = format!(
        "no cases found: looked for a problem around it or named `{stem}`, a file in .cph/, \
         {stem}.in or {stem}-1.in, a test/ or tests/ folder, and pairs such as in1 and out1"
    );
    let others: Vec<_> = home.cases.into_iter().map(|(case, _)| case).collect();
    let remedy = if others.is_empty() {
        format!(
            "save an input as {stem}.in and its answer as {stem}.ans, or use --tests DIR or -p PROBLEM"
        )
    } else {
        let (others, folder) = (first_names(&others), as_argument(&home.path));
        format!(
            "what lies beside it ({others}) is named after other sources; `--tests {folder}` uses \
             it anyway, or save a case as {stem}.in and {stem}.ans"
        )
    };
    Error::at(source, message).remedy(remedy)
}

/// Whether a file beside the source says what its limits and rules are.
pub fn has_own_rules(disk: &dyn Disk, source: &Path) -> bool {
    disk.is_file(source) && has_settings_file(disk, source)
}

fn has_settings_file(disk: &dyn Disk, source: &Path) -> bool {
    disk.is_taken(&rules_file::file_for(source)) || cph::has_file(disk, source)
}

/// Whether any file says what the problem's limits are, so that they are not just the defaults.
pub fn has_own_settings(problem: &Problem) -> bool {
    let origin = problem.origin();
    origin.name.is_some() || has_settings_file(&RealDisk, &origin.path)
}

/// Adds the source's cases from one folder, and warns of the files that were left out. `home` is
/// the source's own folder. Returns the words that tell the user where the cases are from.
fn add_cases(problem: &mut Description, folder: CaseFolder, home: &Path) -> Option<String> {
    let (mut own, mut unclear) = (Vec::new(), Vec::new());
    for (case, ownership) in folder.cases {
        log::debug!("{} {}", display_path(&case.input), ownership.explanation());
        if ownership == Ownership::NothingElse {
            problem.origin.unnamed_cases = Some(folder.path.clone());
        }
        if ownership.is_own() {
            own.push(case);
        } else if ownership == Ownership::Unclear {
            unclear.push(case.input);
        }
    }
    problem.absent.count += unclear.len();
    let what = "what is named after none of the sources here (--tests DIR judges it)";
    let warning = ignored::warning(WarningKind::IgnoredCases, what, unclear, home);
    problem.warnings.extend(warning);

    let mut lone_answers = folder.lone_answers;
    // Beside a source, a file such as `out.txt` is most likely what the source once printed.
    if folder.path == home && own.iter().all(|case| case.answer.is_some()) {
        let is_answer = |path: &Path| CaseFile::of(path) == Some(CaseFile::Answer);
        lone_answers.retain(|path| path.parent() != Some(home) || is_answer(path));
    }
    let warnings = pairs::lone_answer_warnings(lone_answers, &own, home);
    problem.warnings.extend(warnings);

    if own.is_empty() {
        return None;
    }
    let origin = if folder.path == home {
        format!("{} beside it", first_names(&own))
    } else {
        format!("{}/", display_path(&folder.path))
    };
    let taken: HashSet<_> = problem.cases.iter().map(|case| case.id.clone()).collect();
    for mut case in own {
        if taken.contains(&case.id) {
            case.id = Id::of(&case.input, home);
        }
        problem.cases.push(case.into());
    }
    problem.origin.test_data.push(folder.path);
    Some(origin)
}

fn first_names(cases: &[Case]) -> String {
    let shown = cases.iter().take(3);
    let mut names: Vec<_> = shown.map(|case| name_of(&case.input)).collect();
    if cases.len() > names.len() {
        names.push("…".to_owned());
    }
    names.join(", ")
}
