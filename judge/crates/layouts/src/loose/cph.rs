//! The files of the cph editor extension.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::pairs;
use crate::loader::Loader;
use judge_base::cache::Key;
use judge_base::model::paths::name_of;
use judge_base::model::units::MIB;
use judge_base::model::{
    CaseSpec, Checker, Context, Description, Error, Place, Protocol, Result, TimeLimit, Tool,
    Warning, WarningKind,
};
use judge_base::read;
use judge_base::sys::listing;

const MAX_CPH_BYTES: u64 = 256 * MIB;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CphProblem {
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    #[serde(default)]
    interactive: bool,
    custom_checker_path: Option<String>,
    tests: Vec<CphTest>,
}

#[derive(Deserialize)]
struct CphTest {
    input: String,
    #[serde(default)]
    output: String,
}

/// cph's hash goes stale when a folder moves, so only the name is matched; the newest file wins.
pub fn file_for(source: &Path) -> Option<PathBuf> {
    let prefix = format!(".{}_", name_of(source));
    let is_its_own = |path: &PathBuf| {
        let name = name_of(path);
        let hash = name
            .strip_prefix(&prefix)
            .and_then(|rest| rest.strip_suffix(".prob"));
        hash.is_some_and(|hash| hash.chars().all(char::is_alphanumeric))
    };
    let listing = fs::read_dir(source.with_file_name(".cph")).ok()?;
    let own = listing
        .flatten()
        .map(|entry| entry.path())
        .filter(is_its_own);
    own.max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok())
}

pub fn read(
    loader: &mut Loader,
    problem: &mut Description,
    source: &Path,
    file: &Path,
) -> Result<()> {
    let text = read::read_text(file, MAX_CPH_BYTES)?;
    let cph: CphProblem = serde_json::from_str(&text).map_err(|cause| Error::at(file, cause))?;
    let write_cases = |folder: &Path| {
        for (number, test) in (1..).zip(&cph.tests) {
            fs::write(folder.join(format!("{number}.in")), &test.input).at(folder)?;
            if !test.output.trim().is_empty() {
                fs::write(folder.join(format!("{number}.ans")), &test.output).at(folder)?;
            }
        }
        Ok(())
    };
    let folder = loader
        .extraction
        .folder(Key::of("cph").with(&text), write_cases)?;
    let cases = pairs(&folder, listing::entries(&folder)?).cases;
    problem.cases = cases.into_iter().map(CaseSpec::from).collect();
    if let Some(millis) = cph.time_limit.filter(|millis| (1.0..1e8).contains(millis)) {
        problem.time_limit = TimeLimit::Fixed(Duration::from_millis(millis as u64));
    }
    if let Some(mib) = cph.memory_limit.filter(|mib| (1.0..1e6).contains(mib)) {
        problem.memory_limit = mib as u64 * MIB;
    }
    if cph.interactive {
        let warning = "cph calls this problem interactive; --interactor FILE judges it so";
        problem
            .warnings
            .push(Warning::new(WarningKind::Suspicious, warning));
    }
    if let Some(named) = cph
        .custom_checker_path
        .as_deref()
        .map(str::trim)
        .filter(|path| !path.is_empty())
    {
        let path = source.with_file_name(named);
        // The path goes stale when the folder moves.
        let beside = source.with_file_name(named.rsplit(['/', '\\']).next().unwrap_or(named));
        let path = if !path.exists() && beside.is_file() {
            beside
        } else {
            path
        };
        problem.checker = Checker::Programs(vec![Tool {
            place: Place::file(file),
            ..Tool::new(path, Protocol::Cph)
        }]);
        problem.needs_answer = false;
    }
    problem
        .origin
        .test_data
        .extend(file.parent().map(Path::to_owned));
    Ok(())
}
