//! What `problem.yaml` says that the readers of the package's other parts need.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::source_files;
use crate::yaml::{self, Yaml};
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::{Constants, Languages, Objective, PackageFlags, Protocol, Result, Tool};
use judge_base::sys::listing;

const MAX_CONSTANT_BYTES: usize = 1024;

pub struct IcpcPackage<'a> {
    pub folder: &'a Path,
    pub version: FormatVersion,
    features: Vec<Feature>,
    /// The output validator gets these before the arguments of a case.
    pub validator_flags: Vec<String>,
    pub objective: Objective,
    pub constants: Arc<Constants>,
    /// The codes of the languages that submissions may use. `None` allows all.
    pub languages: Option<Vec<String>>,
    /// The size that a submission may have, in bytes, if the package states it.
    pub code_limit: Option<u64>,
    pub dialect: PackageFlags,
}

/// The stated `problem_format_version`, as far as it changes how a package is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FormatVersion {
    Legacy,
    /// The 2023-07 drafts and 2025-09.
    Modern,
}

/// A word of `type`, or of the legacy key `validation`.
#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    PassFail,
    Scoring,
    Interactive,
    MultiPass,
    DefaultValidator,
    CustomValidator,
    /// The output validator gives each case its score.
    ValidatorScores,
}

impl<'a> IcpcPackage<'a> {
    pub fn new(folder: &'a Path, config: &Yaml, dialect: PackageFlags) -> Result<Self> {
        let version = match config.text("problem_format_version")?.as_deref() {
            None | Some("legacy" | "legacy-icpc") => FormatVersion::Legacy,
            Some("2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft") => {
                FormatVersion::Modern
            }
            Some(other) => {
                return Err(config.error(format!("the format version `{other}` is not supported")));
            }
        };
        let objective_in = |key| config.mapping(key)?.text("objective");
        let code_kib = config.mapping("limits")?.limit("code")?;
        let features = features(config)?;
        let objective = objective_in("grading")?.or(objective_in("scoring")?);
        Ok(Self {
            folder,
            version,
            features,
            objective: match objective.as_deref() {
                Some("min") => Objective::Lowest,
                Some("max") | None => Objective::Highest,
                Some(_) => return Err(config.error("`objective` must be min or max")),
            },
            validator_flags: config.words("validator_flags")?.unwrap_or_default(),
            constants: Arc::new(constants(config)?),
            languages: config.words("languages")?.filter(|codes| codes != &["all"]),
            code_limit: code_kib.map(|kib| (kib * 1024.0) as u64),
            dialect,
        })
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub fn is_legacy(&self) -> bool {
        self.version == FormatVersion::Legacy
    }

    /// The validator or grader at `path`.
    pub fn tool(&self, path: PathBuf) -> Tool {
        let mut tool = Tool::new(path, Protocol::Icpc);
        tool.program.constants = self.constants.clone();
        // Validators stay with CPython, which has more libraries than PyPy and starts sooner.
        tool.program.package_flags.cpp = self.dialect.cpp;
        tool
    }

    /// The programs in a folder of the package, without the headers and notes among them.
    pub fn tools_in(&self, folder: &str, languages: &Languages) -> Result<Vec<Tool>> {
        let mut paths = sorted_entries(&self.folder.join(folder))?;
        paths.retain(|path| {
            if path.is_dir() {
                listing::entries(path).is_ok_and(|files| !files.is_empty())
            } else {
                // `.ctd` and `.viva` are the input formats of Checktestdata and VIVA.
                source_files::is_source(path, languages)
                    || ["ctd", "viva"].contains(&extension_of(path).as_str())
            }
        });
        Ok(paths.into_iter().map(|path| self.tool(path)).collect())
    }
}

/// A folder's entries as the ICPC tools list them: in byte order, and none that starts with `-`.
pub fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = listing::entries(folder)?;
    paths.retain(|path| !name_of(path).starts_with('-'));
    paths.sort();
    Ok(paths)
}

fn features(config: &Yaml) -> Result<Vec<Feature>> {
    let mut words = config.words("type")?.unwrap_or_default();
    words.extend(config.words("validation")?.unwrap_or_default());
    let feature = |word: &String| match word.as_str() {
        "pass-fail" => Ok(Feature::PassFail),
        "scoring" => Ok(Feature::Scoring),
        "interactive" => Ok(Feature::Interactive),
        "multi-pass" => Ok(Feature::MultiPass),
        "default" => Ok(Feature::DefaultValidator),
        "custom" => Ok(Feature::CustomValidator),
        "score" => Ok(Feature::ValidatorScores),
        _ => Err(config.error(format!("`{word}` problems are not supported"))),
    };
    words.iter().map(feature).collect()
}

/// The replacement for each `{{name}}` and `{{name.variant}}`.
fn constants(config: &Yaml) -> Result<Constants> {
    let mut constants = Constants::new();
    for (name, value) in &config.mapping("constants")?.map {
        // The tools spell a boolean in different ways, and the format has no such constant.
        let text_of = |value: &Value| match yaml::scalar(value) {
            Some(text) if !value.is_boolean() => Ok(text),
            _ => Err(config.error(format!(
                "the constant `{name}` must be a number or a string"
            ))),
        };
        for (variant, value) in value.as_object().into_iter().flatten() {
            constants.insert(format!("{name}.{variant}"), text_of(value)?);
        }
        let text = text_of(value.get("value").unwrap_or(value))?;
        constants.insert(format!("{name}.value"), text.clone());
        constants.insert(name.clone(), text);
    }
    // Replacements within replacements would grow without bound.
    for (name, value) in &constants {
        let refuse = |cause: &str| Err(config.error(format!("the constant `{name}` {cause}")));
        let mut placeholders = value.split("}}").filter_map(|part| part.rsplit_once("{{"));
        if placeholders.any(|(_, inner)| constants.contains_key(inner)) {
            return refuse("refers to a constant, which is not supported");
        }
        if value.len() > MAX_CONSTANT_BYTES {
            return refuse(&format!("is longer than {MAX_CONSTANT_BYTES} bytes"));
        }
    }
    Ok(constants)
}
