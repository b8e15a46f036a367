//! problem.yaml, and the validators that it calls for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::domjudge;
use crate::reading;
use crate::yaml::{self, Yaml};
use judge_base::model::paths::{extension_of, name_of, stem_of};
use judge_base::model::units::{MIB, show_time};
use judge_base::model::{
    Checker, Description, Dialect, Error, Inference, Limits, Protocol, Result, TimeLimit, Tool,
    Validator, Warning, WarningKind,
};
use judge_base::sys::listing;

const LIMIT_KEYS: &str = "time_limit time_multiplier time_multipliers time_safety_margin \
    time_resolution memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes";

const MAX_CONSTANT_BYTES: usize = 1024;

/// What problem.yaml says that the other parts need.
pub struct Package<'a> {
    pub folder: &'a Path,
    pub is_legacy: bool,
    /// The words of `type` and `validation`.
    kinds: Vec<String>,
    pub validator_flags: Vec<String>,
    pub minimises: bool,
    pub constants: Arc<BTreeMap<String, String>>,
    /// The codes of the languages that submissions may use, unless they may use any.
    pub languages: Option<Vec<String>>,
    pub code_limit: u64,
    pub dialect: Dialect,
}

/// A folder's entries, in the format's order: by their bytes.
pub fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = listing::entries(folder)?;
    paths.retain(|path| !name_of(path).starts_with('-'));
    paths.sort();
    Ok(paths)
}

/// The replacement for each `{{name}}` and `{{name.variant}}`.
fn constants(config: &Yaml) -> Result<BTreeMap<String, String>> {
    let mut constants = BTreeMap::new();
    for (name, value) in &config.table("constants")?.map {
        let variants = value.as_object().into_iter().flatten();
        constants.extend(variants.filter_map(|(variant, value)| {
            Some((format!("{name}.{variant}"), yaml::scalar(value)?))
        }));
        if let Some(value) = yaml::scalar(value.get("value").unwrap_or(value)) {
            constants.extend([
                (format!("{name}.value"), value.clone()),
                (name.clone(), value),
            ]);
        }
    }
    // Replacements within replacements would grow without bound.
    for (name, value) in &constants {
        let mut inner = value.split("}}").filter_map(|part| part.rsplit_once("{{"));
        if inner.any(|(_, inner)| constants.contains_key(inner)) {
            return Err(config.error(format!(
                "the constant `{name}` refers to a constant, which is not supported"
            )));
        }
        if value.len() > MAX_CONSTANT_BYTES {
            return Err(config.error(format!(
                "the constant `{name}` is longer than {MAX_CONSTANT_BYTES} bytes"
            )));
        }
    }
    Ok(constants)
}

impl<'a> Package<'a> {
    pub fn new(folder: &'a Path, config: &Yaml, dialect: Dialect) -> Result<Self> {
        let is_legacy = match config.text("problem_format_version")?.as_deref() {
            None | Some("legacy" | "legacy-icpc") => true,
            Some("2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft") => false,
            Some(other) => {
                return Err(config.error(format!("the format version `{other}` is not supported")));
            }
        };
        let kinds = [config.words("type")?, config.words("validation")?]
            .into_iter()
            .flatten()
            .flatten();
        let kinds: Vec<_> = kinds.collect();
        let supported = [
            "pass-fail",
            "scoring",
            "interactive",
            "multi-pass",
            "default",
            "custom",
            "score",
        ];
        if let Some(kind) = kinds
            .iter()
            .find(|kind| !supported.contains(&kind.as_str()))
        {
            return Err(config.error(format!("`{kind}` problems are not supported")));
        }
        let objective = config
            .table("grading")?
            .text("objective")?
            .or(config.table("scoring")?.text("objective")?);
        Ok(Self {
            folder,
            is_legacy,
            kinds,
            dialect,
            validator_flags: config.words("validator_flags")?.unwrap_or_default(),
            minimises: objective.as_deref() == Some("min"),
            constants: Arc::new(constants(config)?),
            languages: config.words("languages")?.filter(|codes| codes != &["all"]),
            code_limit: (config.table("limits")?.limit("code", 128.0)? * 1024.0) as u64,
        })
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }

    pub fn limits(&self, problem: &mut Description, limits: &Yaml) -> Result<()> {
        limits.warn_of_unknown_keys(LIMIT_KEYS, &mut problem.warnings);
        let size = |key, default| Ok::<_, Error>((limits.limit(key, default)? * MIB as f64) as u64);
        let time = |key, default| limits.limit(key, default).map(Duration::from_secs_f64);
        problem.memory_limit = size("memory", 2048.0)?;
        problem.output_limit = size("output", 8.0)?;
        // The format's tools do not count what a solution says to an interactor.
        if self.is("interactive") {
            problem.output_limit = problem.tool_limits.output;
        }
        problem.tool_limits = Limits {
            cpu: time("validation_time", 60.0)?,
            memory: size("validation_memory", 2048.0)?,
            ..problem.tool_limits
        };
        if self.is("multi-pass") {
            problem.passes.value = limits.limit("validation_passes", 2.0)?.max(2.0) as u32;
        }

        let in_yaml = limits
            .get("time_limit")
            .map(|_| time("time_limit", 1.0))
            .transpose()?;
        let stated = [in_yaml]
            .into_iter()
            .chain(domjudge::time_limits(self.folder)?);
        let mut stated = stated.flatten();
        problem.time_limit = match stated.next() {
            Some(limit) => {
                if stated.any(|other| other != limit) {
                    problem.warnings.push(Warning::new(
                        WarningKind::Suspicious,
                        format!(
                            "the package states differing time limits; using {}",
                            show_time(limit)
                        ),
                    ));
                }
                TimeLimit::Fixed(limit)
            }
            None => {
                let default =
                    limits.limit("time_multiplier", if self.is_legacy { 5.0 } else { 2.0 })?;
                let multipliers = limits.table("time_multipliers")?;
                let factor = multipliers.limit("ac_to_time_limit", default)?;
                if factor < 1.0 {
                    return Err(limits.error("the time multiplier must be at least 1"));
                }
                TimeLimit::Inferred(Inference {
                    factor,
                    resolution: time("time_resolution", 1.0)?,
                })
            }
        };
        Ok(())
    }

    fn tool(&self, path: PathBuf) -> Tool {
        let mut tool = Tool::new(path, Protocol::Icpc);
        tool.program.constants = self.constants.clone();
        // Validators stay with CPython, which has more libraries and starts sooner.
        tool.program.dialect.cpp = self.dialect.cpp;
        tool
    }

    /// The programs in a folder, without the headers and notes that lie among them.
    pub fn programs(&self, problem: &Description, name: &str) -> Result<Vec<Tool>> {
        let is_program = |path: &PathBuf| {
            if path.is_dir() {
                listing::entries(path).is_ok_and(|inner| !inner.is_empty())
            } else {
                reading::is_source(path, &problem.languages)
                    || ["ctd", "viva"].contains(&extension_of(path).as_str())
            }
        };
        let paths = sorted_entries(&self.folder.join(name))?
            .into_iter()
            .filter(is_program);
        Ok(paths.map(|path| self.tool(path)).collect())
    }

    pub fn validators(&self, problem: &mut Description) -> Result<()> {
        for name in ["input_validators", "input_format_validators"] {
            for tool in self.programs(problem, name)? {
                let name = stem_of(&tool.program.path);
                problem.authoring.validators.push(Validator {
                    name,
                    tool,
                    args: Vec::new(),
                    is_selective: false,
                });
            }
        }

        let single = self.folder.join("output_validator");
        let mut tools = match &sorted_entries(&single)?[..] {
            [] => self.programs(problem, "output_validators")?,
            [only] if only.is_dir() => vec![self.tool(only.clone())],
            _ => vec![self.tool(single.clone())],
        };
        let is_needed = ["custom", "interactive", "multi-pass"]
            .iter()
            .any(|kind| self.is(kind));
        if !is_needed && (self.is_legacy || self.is("default")) && !tools.is_empty() {
            problem.warnings.push(Warning::new(
                WarningKind::IgnoredSetting,
                "the output validator is not used, since `validation` is not `custom`",
            ));
            tools.clear();
        }
        let takes_only_one = self.is("interactive") || self.is("multi-pass");
        if is_needed && tools.is_empty() || takes_only_one && tools.len() > 1 {
            let message = format!(
                "this problem needs an output validator, and has {}",
                tools.len()
            );
            return Err(Error::at(&self.folder.join("problem.yaml"), message));
        }
        if self.is("interactive") {
            problem.interactor = tools.pop();
        } else if !tools.is_empty() {
            problem.checker = Checker::Programs(tools);
        }
        Ok(())
    }
}
