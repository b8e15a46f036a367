//! The `data/` folder: cases, their arguments, and the tree that they lie in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::arguments::{comparison, named_arguments};
use super::package::{Package, sorted_entries};
use judge_base::model::{Warning, WarningKind};
use judge_base::sys::files::RealPath;

use crate::yaml::Yaml;
use crate::{cases, strays};
use judge_base::model::paths::name_of;
use judge_base::model::{
    Authoring, Case, CaseRules, CaseSpec, Checker, Context, Description, Error, Faults, Id,
    MAX_CASES, Result, unless,
};
use judge_base::sys::files::{self, Identity};
use judge_base::sys::listing::{self, MAX_DEPTH};

const KEYS: &str = "on_reject grading grader_flags accept_score reject_score range \
    input_validator_flags output_validator_flags args input_validator_args output_validator_args \
    input_visualizer_args output_visualizer_args static_validator_args static_validation_score \
    max_score score_aggregation require_pass scoring full_feedback hint description \
    static_validation";
/// The folders that test the validators: each under its name, and under its name in the drafts.
const SELF_TESTS: [[&str; 2]; 3] = [
    ["invalid_input", "invalid_inputs"],
    ["invalid_output", "invalid_outputs"],
    ["valid_output", "valid_outputs"],
];
/// Links to folders can multiply them without forming a loop.
const MAX_FOLDERS: usize = 10_000;
/// Other folders that the format, or its tools, give a meaning to.
const OTHER_FOLDERS: [&str; 5] = [
    "invalid_answer",
    "invalid_answers",
    "bad",
    "fuzz",
    "testing_tool_test",
];

pub struct DataFolder {
    /// Its path below `data/`.
    pub id: Id,
    /// Its own file, and that laid over those of the folders above.
    pub own: Yaml,
    pub inherited: Yaml,
    pub children: Vec<Child>,
}

pub enum Child {
    Case(usize),
    Folder(DataFolder),
}

struct Reader<'a> {
    package: &'a Package<'a>,
    problem: &'a mut Description,
    root: PathBuf,
    faults: Faults,
    folders_read: usize,
    passed_over: Vec<PathBuf>,
    /// The first case with each pair of files and each set of arguments.
    originals: HashMap<RunIdentity, usize>,
}

/// All that tells the run of one case from that of another.
#[derive(PartialEq, Eq, Hash)]
struct RunIdentity {
    input: Identity,
    answer: Option<Identity>,
    args: Vec<String>,
    checker_args: Vec<String>,
    files: Option<PathBuf>,
}

pub fn read(
    package: &Package,
    problem: &mut Description,
    root: &Path,
) -> Result<DataFolder, Faults> {
    let root = root.to_owned();
    let mut reader = Reader {
        package,
        problem,
        root: root.clone(),
        faults: Faults::new(),
        folders_read: 0,
        passed_over: Vec::new(),
        originals: HashMap::new(),
    };
    let no_cases = || {
        Error::at(
            &package.folder.join("data"),
            "no cases in sample/ or secret/",
        )
    };
    if !root.is_dir() {
        return Err(no_cases().into());
    }
    let tree = reader.folder(&root, &Yaml::default(), &mut Vec::new())?;
    let cases = &reader.problem.cases;
    if cases.is_empty() && reader.faults.is_empty() {
        if let Some(fault) = reader.problem.absent.fault.clone() {
            return Err(fault.into());
        }
        return Err(no_cases().into());
    }
    if !cases.iter().any(|case| case.id.is_within("secret")) {
        reader.problem.warnings.push(Warning::new(
            WarningKind::MissingCases,
            "there are no secret cases",
        ));
    }
    let passed_over = std::mem::take(&mut reader.passed_over);
    reader.problem.warnings.extend(strays::warning(
        WarningKind::IgnoredCases,
        "what the format does not take for a case",
        passed_over,
        package.folder,
    ));
    if let Checker::Builtin(comparison) = &mut reader.problem.checker {
        *comparison = reader
            .problem
            .cases
            .last()
            .and_then(|case| case.rules.comparison)
            .unwrap_or(*comparison);
    }
    for names in SELF_TESTS {
        for name in names {
            reader.self_tests(&root.join(name), names[0], &tree.inherited)?;
        }
    }
    unless(reader.faults, tree)
}

impl Reader<'_> {
    /// The file at `path`, and that laid over `above`.
    fn settings(&mut self, path: &Path, above: &Yaml) -> Result<(Yaml, Yaml)> {
        let own = Yaml::read(path, &self.package.constants)?;
        own.warn_of_unknown_keys(KEYS, &mut self.problem.warnings);
        let is_set = |key: &str| own.get(key).is_some_and(|value| value != false);
        if is_set("static_validation_score") || is_set("static_validation") {
            return Err(own.error("static validation is not supported"));
        }
        let mut inherited = above.clone();
        if !own.map.is_empty() {
            inherited.path.clone_from(&own.path);
            inherited.map.extend(own.map.clone());
        }
        Ok((own, inherited))
    }

    fn group_settings(&mut self, folder: &Path, above: &Yaml) -> Result<(Yaml, Yaml)> {
        let old = folder.join("testdata.yaml");
        self.settings(
            &if old.exists() {
                old
            } else {
                folder.join("test_group.yaml")
            },
            above,
        )
    }

    /// `ancestors` are the real paths of the folders above, to notice a loop of links.
    fn folder(
        &mut self,
        path: &Path,
        above: &Yaml,
        ancestors: &mut Vec<PathBuf>,
    ) -> Result<DataFolder> {
        let real = path.real().at(path)?;
        if ancestors.contains(&real) || ancestors.len() > MAX_DEPTH {
            return Err(Error::at(
                path,
                "this symbolic link leads in a loop, or the folders nest too deeply",
            ));
        }
        self.folders_read += 1;
        if self.folders_read > MAX_FOLDERS {
            return Err(Error::at(
                &self.root,
                format!("more than {MAX_FOLDERS} folders"),
            ));
        }
        ancestors.push(real);
        let (own, inherited) = self.group_settings(path, above)?;
        let mut entries = sorted_entries(path)?;
        entries.sort_by_cached_key(|entry| {
            let name = name_of(entry);
            name.strip_suffix(".in").unwrap_or(&name).to_owned()
        });
        let mut children = Vec::new();
        for entry in entries {
            let name = name_of(&entry);
            if name.ends_with(".files") || self.passes_over(&entry) {
                continue;
            }
            if entry.is_dir() {
                children.push(Child::Folder(self.folder(&entry, &inherited, ancestors)?));
            } else if self.problem.cases.len() >= MAX_CASES {
                return Err(listing::too_many(&self.root));
            } else if name.ends_with(".in") {
                match self.case(entry, &inherited) {
                    Ok(index) => children.push(Child::Case(index)),
                    Err(fault) if !self.faults.contains(&fault) => self.faults.push(fault),
                    Err(_) => {}
                }
            } else if name.ends_with(".ans")
                && !entry.with_extension("in").exists()
                && !entry.with_extension("in.statement").exists()
            {
                self.problem.warnings.push(Warning::new(
                    WarningKind::IgnoredCases,
                    format!("{} has no input", Id::of(&entry, self.package.folder)),
                ));
            }
        }
        ancestors.pop();
        Ok(DataFolder {
            id: Id::of(path, &self.root),
            own,
            inherited,
            children,
        })
    }

    /// Takes note of it, too, if it looks as if it was meant to count.
    fn passes_over(&mut self, entry: &Path) -> bool {
        let name = name_of(entry);
        let is_at_root = entry.parent() == Some(&self.root);
        let is_allowed = self.package.is_legacy
            || name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
        let is_read = if is_at_root {
            ["sample", "secret"].contains(&name.as_str())
        } else {
            entry.is_dir() || name.ends_with(".in") || name.ends_with(".ans")
        };
        if is_allowed && is_read {
            return false;
        }
        let is_known = SELF_TESTS
            .as_flattened()
            .iter()
            .chain(&OTHER_FOLDERS)
            .any(|known| *known == name)
            || [".statement", ".download", ".out"]
                .iter()
                .any(|end| name.ends_with(end));
        if !is_known && (entry.is_dir() || strays::looks_like_case(entry, &self.problem.languages))
        {
            self.passed_over.push(entry.to_owned());
        }
        true
    }

    fn case(&mut self, input: PathBuf, group: &Yaml) -> Result<usize> {
        let identity = |path: &Path| {
            if !path.metadata().at(path)?.is_file() {
                return Err(Error::at(path, "not a regular file"));
            }
            files::identity(path).at(path)
        };
        let answer = Some(input.with_extension("ans")).filter(|path| files::is_taken(path));
        if answer.is_none() && self.problem.interactor.is_none() {
            return Err(Error::at(&input, "this input has no .ans file"));
        }
        self.problem.needs_answer &= answer.is_some();
        let rules = CaseRules {
            files: Some(input.with_extension("files")).filter(|path| path.is_dir()),
            ..self.rules(&input, group)?
        };
        let run = RunIdentity {
            input: identity(&input)?,
            answer: answer.as_deref().map(identity).transpose()?,
            args: rules.args.clone(),
            checker_args: rules.checker_args.clone(),
            files: rules.files.clone(),
        };
        let index = self.problem.cases.len();
        let first = *self.originals.entry(run).or_insert(index);
        let id = Id::of(&input.with_extension(""), &self.root);
        self.problem.cases.push(CaseSpec {
            twin: (first != index).then_some(first),
            ..Case {
                id,
                input,
                answer,
                rules,
            }
            .into()
        });
        Ok(index)
    }

    fn rules(&mut self, input: &Path, group: &Yaml) -> Result<CaseRules> {
        let mut rules = CaseRules::default();
        let (_, settings) = self.settings(&input.with_extension("yaml"), group)?;
        let either = |new: &str, old: &str| settings.get(new).or(settings.get(old));
        let malformed =
            || settings.error("validator arguments must be text, a list or a mapping of those");
        rules.args = settings.words("args")?.unwrap_or_default();
        rules.checker_args.clone_from(&self.package.validator_flags);
        let output_args =
            named_arguments(either("output_validator_args", "output_validator_flags"))
                .ok_or_else(malformed)?;
        let is_selective = output_args.iter().any(|(name, _)| name.is_some());
        if is_selective && self.problem.checker.programs().len() > 1 {
            return Err(
                settings.error("flags for one of several output validators are not supported")
            );
        }
        rules
            .checker_args
            .extend(output_args.into_iter().flat_map(|(_, args)| args));
        rules.validator_args =
            named_arguments(either("input_validator_args", "input_validator_flags"))
                .ok_or_else(malformed)?;
        rules.validator_args.push((None, rules.args.clone()));
        if self.problem.interactor.is_none() && self.problem.checker.programs().is_empty() {
            let file = if settings.map.is_empty() {
                self.package.folder.join("problem.yaml")
            } else {
                settings.path.clone()
            };
            rules.comparison =
                Some(comparison(&rules.checker_args).map_err(|cause| Error::at(&file, cause))?);
        }
        Ok(rules)
    }

    fn self_tests(&mut self, folder: &Path, kind: &str, above: &Yaml) -> Result<()> {
        let mut found = Authoring::default();
        for (id, files) in cases::grouped(folder, self.problem, &mut self.faults) {
            if let Err(fault) =
                cases::add_self_test(&mut found, Id::new(format!("{kind}/{id}")), files)
            {
                self.problem
                    .warnings
                    .push(Warning::new(WarningKind::Suspicious, fault));
            }
        }
        let checker_cases = found.checker_tests.iter_mut().map(|test| &mut test.case);
        for case in checker_cases.chain(&mut found.invalid_inputs) {
            let parents = case.input.ancestors().skip(1);
            let parents: Vec<_> = parents
                .take_while(|parent| parent.starts_with(folder))
                .collect();
            let mut settings = above.clone();
            for parent in parents.into_iter().rev() {
                let (_, inherited) = self.group_settings(parent, &settings)?;
                settings = inherited;
            }
            case.rules = self.rules(&case.input, &settings)?;
        }
        let authoring = &mut self.problem.authoring;
        authoring.checker_tests.append(&mut found.checker_tests);
        authoring.invalid_inputs.append(&mut found.invalid_inputs);
        Ok(())
    }
}
