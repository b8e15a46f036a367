//! Reads the `data/` folder. [`read`] walks `sample/` and `secret/`, adds their cases to the
//! problem, and returns the tree in which the cases lie.

mod self_tests;
mod settings;
mod tree;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use tree::{DataEntry, DataFolder};

use super::package::{IcpcPackage, sorted_entries};
use crate::ignored;
use crate::yaml::Yaml;
use judge_base::model::WarningKind::{IgnoredCases, MissingCases, OnlySamples};
use judge_base::model::paths::name_of;
use judge_base::model::text::is_among;
use judge_base::model::units::{MIB, show_size};
use judge_base::model::{
    Case, CaseSpec, Checker, Context, Description, Error, Faults, Id, MAX_CASES, Result, Warning,
    ok_if_no_faults,
};
use judge_base::sys::files::{self, Identity, RealPath};
use judge_base::sys::listing::{self, MAX_DEPTH};
use judge_base::testdata::names::{CaseFile, suggests_input};

/// Links to folders can multiply the folders without forming a loop.
const MAX_FOLDERS: usize = 10_000;
/// Each case has its own copy of the arguments that a folder states once.
const MAX_ARGUMENT_BYTES: u64 = 16 * MIB;
/// These folders and files mean something to the ICPC tools, so skipping them needs no warning.
const UNUSED_FOLDERS: &str = "invalid_answer invalid_answers bad fuzz testing_tool_test";
const UNUSED_SUFFIXES: [&str; 3] = [".statement", ".download", ".out"];

struct DataWalk<'a> {
    package: &'a IcpcPackage<'a>,
    problem: &'a mut Description,
    root: &'a Path,
    /// The faults of single cases, which do not stop the walk.
    faults: Faults,
    /// The real paths of the folders that the walk is inside, to notice a loop of links.
    ancestors: Vec<PathBuf>,
    folders_read: usize,
    argument_bytes: u64,
    /// The files among the cases that look as if they were meant to be judged.
    misnamed: Vec<PathBuf>,
    /// The other such files and folders, which the format says to leave out.
    strays: Vec<PathBuf>,
    answers_without_input: Vec<PathBuf>,
    /// The index of the first case with each identity. Later cases reuse that case's run.
    first_with: HashMap<RunIdentity, usize>,
}

/// Everything that can make the run of one case differ from that of another.
#[derive(PartialEq, Eq, Hash)]
struct RunIdentity {
    input: Identity,
    answer: Option<Identity>,
    args: Vec<String>,
    checker_args: Vec<String>,
    files: Option<PathBuf>,
}

/// `root` is `data/`, or its completed copy if some cases are generated. `tests_root` is the same
/// for the tests of the validators and the checker.
pub fn read(
    package: &IcpcPackage,
    problem: &mut Description,
    root: &Path,
    tests_root: &Path,
) -> Result<DataFolder, Faults> {
    let data = package.folder.join("data");
    let no_cases = Error::at(&data, "no cases in sample/ or secret/");
    if !root.is_dir() {
        return Err(no_cases.into());
    }
    let mut walk = DataWalk {
        package,
        problem,
        root,
        faults: Faults::new(),
        ancestors: Vec::new(),
        folders_read: 0,
        argument_bytes: 0,
        misnamed: Vec::new(),
        strays: Vec::new(),
        answers_without_input: Vec::new(),
        first_with: HashMap::new(),
    };
    let tree = walk.read_folder(root, &Yaml::default())?;
    let mut faults = walk.finish();

    // `generators.yaml` may have said why cases are missing.
    let cause = problem.warnings.iter().find(|it| it.kind == MissingCases);
    if problem.cases.is_empty() && faults.is_empty() {
        return Err(match cause {
            Some(cause) => no_cases.remedy(cause).into(),
            None => no_cases.into(),
        });
    }
    if cause.is_none() && !problem.cases.iter().any(|case| case.id.is_within("secret")) {
        let message = "there are no secret cases; `--case sample` asks for just the samples";
        problem.warnings.push(Warning::new(OnlySamples, message));
    }
    // Each case has its own comparison. That of the last case, a secret one, stands for them all.
    if let Some(comparison) = problem.cases.last().and_then(|case| case.rules.comparison) {
        problem.checker = Checker::Builtin(comparison);
    }
    let root_settings = &tree.settings.effective;
    self_tests::read(package, problem, tests_root, root_settings, &mut faults)?;
    ok_if_no_faults(faults, tree)
}

impl DataWalk<'_> {
    /// Warns of what was left out, and returns the faults.
    fn finish(self) -> Faults {
        // The completed copy of `data/` lies in the cache, whose paths would tell the user nothing.
        let (problem, folder) = (self.problem, self.package.folder);
        let base = if self.root.starts_with(folder) {
            folder
        } else {
            self.root
        };
        let what = "what the format does not take for a case";
        let inputs = problem.cases.iter().filter_map(CaseSpec::stored_input);
        let mut warnings = ignored::among_cases(what, self.misnamed, suggests_input, inputs, base);
        warnings.extend(ignored::warning(IgnoredCases, what, self.strays, base));
        let (what, answers) = ("what has no input", self.answers_without_input);
        warnings.extend(ignored::warning(MissingCases, what, answers, base));
        problem.warnings.extend(warnings);
        self.faults
    }

    /// `above` holds the settings of the enclosing folder.
    fn read_folder(&mut self, path: &Path, above: &Yaml) -> Result<DataFolder> {
        self.enter(path)?;
        let settings = settings::of_folder(self.package, self.problem, path, above)?;
        let mut entries = sorted_entries(path)?;
        // Cases are ordered by their names without `.in`, so `2` comes before `2-b`.
        entries.sort_by_cached_key(|entry| {
            let name = name_of(entry);
            name.strip_suffix(".in").unwrap_or(&name).to_owned()
        });
        let mut children = Vec::new();
        for entry in entries {
            let name = name_of(&entry);
            if name.ends_with(".files") {
                // The case of the same name takes this folder.
            } else if !self.is_test_data(&entry, &name) {
                self.skip(entry, &name);
            } else if entry.is_dir() {
                let folder = self.read_folder(&entry, &settings.effective)?;
                children.push(DataEntry::Folder(folder));
            } else if self.problem.cases.len() >= MAX_CASES {
                return Err(listing::too_many(self.root));
            } else if case_file(&entry) == Some(CaseFile::Input) {
                match self.add_case(entry, &settings.effective) {
                    Ok(index) => children.push(DataEntry::Case(index)),
                    // A faulty settings file gives every case below it the same fault.
                    Err(fault) if self.faults.last() == Some(&fault) => {}
                    Err(fault) => self.faults.push(fault),
                }
                if self.argument_bytes > MAX_ARGUMENT_BYTES {
                    let limit = show_size(MAX_ARGUMENT_BYTES);
                    let message = format!("the arguments of all cases together exceed {limit}");
                    return Err(Error::at(&self.package.folder.join("data"), message));
                }
            } else if case_file(&entry) == Some(CaseFile::Answer) && !has_input(&entry) {
                self.answers_without_input.push(entry);
            }
        }
        self.ancestors.pop();
        Ok(DataFolder {
            id: Id::of(path, self.root),
            settings,
            children,
        })
    }

    /// Records that the walk enters a folder, unless links would make the walk endless.
    fn enter(&mut self, folder: &Path) -> Result<()> {
        let real = folder.real().at(folder)?;
        if self.ancestors.contains(&real) || self.ancestors.len() > MAX_DEPTH {
            let message = "this symbolic link leads in a loop, or the folders nest too deeply";
            return Err(Error::at(folder, message));
        }
        self.ancestors.push(real);
        self.folders_read += 1;
        if self.folders_read > MAX_FOLDERS {
            let message = format!("more than {MAX_FOLDERS} folders");
            return Err(Error::at(self.root, message));
        }
        Ok(())
    }

    fn is_test_data(&self, entry: &Path, name: &str) -> bool {
        if entry.parent() == Some(self.root) {
            return name == "sample" || name == "secret";
        }
        let is_case_file = matches!(case_file(entry), Some(CaseFile::Input | CaseFile::Answer));
        self.is_valid_name(name) && (is_case_file || entry.is_dir())
    }

    fn is_valid_name(&self, name: &str) -> bool {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        self.package.is_legacy() || name.chars().all(is_allowed)
    }

    /// Notes an entry that is no test data, if it looks as if it were.
    fn skip(&mut self, entry: PathBuf, name: &str) {
        let is_known = self_tests::FOLDERS.as_flattened().contains(&name)
            || is_among(UNUSED_FOLDERS, name)
            || UNUSED_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
        let may_be_data =
            entry.is_dir() || ignored::looks_like_case(&entry, &self.problem.languages);
        if is_known || !may_be_data {
            return;
        }
        if entry.parent() != Some(self.root) && self.is_valid_name(name) {
            self.misnamed.push(entry);
        } else {
            self.strays.push(entry);
        }
    }

    /// Returns the index of the new case.
    fn add_case(&mut self, input: PathBuf, above: &Yaml) -> Result<usize> {
        let answer = input.with_extension(CaseFile::Answer.extension());
        let answer = files::is_taken(&answer).then_some(answer);
        if answer.is_none() {
            if self.problem.interactor.is_none() {
                return Err(Error::at(&input, "this input has no .ans file"));
            }
            self.problem.needs_answer = false;
        }
        let rules = settings::case_rules(self.package, self.problem, &input, above)?;
        let for_validators = rules.validator_args.iter().flat_map(|(_, args)| args);
        let args = rules
            .args
            .iter()
            .chain(&rules.checker_args)
            .chain(for_validators);
        self.argument_bytes += args.map(|arg| arg.len() as u64 + 1).sum::<u64>();
        let identity = RunIdentity {
            input: regular_file_identity(&input)?,
            answer: answer.as_deref().map(regular_file_identity).transpose()?,
            args: rules.args.clone(),
            checker_args: rules.checker_args.clone(),
            files: rules.files.clone(),
        };
        let index = self.problem.cases.len();
        let first = *self.first_with.entry(identity).or_insert(index);
        let mut case = CaseSpec::from(Case {
            id: Id::of(&input.with_extension(""), self.root),
            input,
            answer,
            rules,
        });
        case.duplicate_of = (first != index).then_some(first);
        self.problem.cases.push(case);
        Ok(index)
    }
}

/// A sample that is only for the statement has no `.in`, but one of these other files.
fn has_input(answer: &Path) -> bool {
    let inputs = ["in", "in.statement", "in.download", "interaction"];
    inputs.iter().any(|it| answer.with_extension(it).exists())
}

/// Unlike in our own layout, an extension counts only in lower case: `1.IN` is no input.
fn case_file(path: &Path) -> Option<CaseFile> {
    CaseFile::of(path).filter(|file| name_of(path).ends_with(file.extension()))
}

fn regular_file_identity(path: &Path) -> Result<Identity> {
    if !path.metadata().at(path)?.is_file() {
        return Err(Error::at(path, "not a regular file"));
    }
    files::identity(path).at(path)
}
