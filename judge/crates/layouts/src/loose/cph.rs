//! Reads what the editor extension cph (Competitive Programming Helper) keeps for a source: its
//! cases, limits and checker, as JSON in `.cph/.SOURCE_HASH.prob`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::pairs::pair;
use crate::disk::{Disk, RealDisk};
use crate::extraction::Extraction;
use judge_base::cache::Key;
use judge_base::model::WarningKind::Suspicious;
use judge_base::model::paths::name_of;
use judge_base::model::units::MIB;
use judge_base::model::{
    CaseSpec, Checker, Context, Description, Error, Place, Protocol, Result, TimeLimit, Tool,
    Warning,
};
use judge_base::read::read_text;

const MAX_CPH_BYTES: u64 = 256 * MIB;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CphProblem {
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In MiB.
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

/// The hash in a file's name goes stale when the folder moves, so only the source's name is
/// matched, and the newest file wins.
pub fn file_for(disk: &dyn Disk, source: &Path) -> Option<PathBuf> {
    let prefix = format!(".{}_", name_of(source));
    disk.newest_in(&source.with_file_name(".cph"), &|name| {
        name.strip_prefix(&prefix)
            .and_then(|rest| rest.strip_suffix(".prob"))
            .is_some_and(|hash| hash.chars().all(char::is_alphanumeric))
    })
}

pub fn read(
    extraction: &mut Extraction,
    problem: &mut Description,
    source: &Path,
    file: &Path,
) -> Result<()> {
    let text = read_text(file, MAX_CPH_BYTES)?;
    let cph: CphProblem = serde_json::from_str(&text).map_err(|cause| Error::at(file, cause))?;
    let key = Key::of("cph").with(&text);
    let folder = extraction.folder(key, |folder| write_cases(&cph.tests, folder).at(folder))?;
    let cases = pair(&RealDisk, &folder, &RealDisk.entries(&folder)?).cases;
    problem.cases = cases.into_iter().map(CaseSpec::from).collect();
    let cph_folder = file.parent().map(Path::to_owned);
    problem.origin.test_data.extend(cph_folder);

    // A limit outside these ranges cannot be meant, so the default stays.
    if let Some(millis @ 1.0..1e8) = cph.time_limit {
        problem.time_limit = TimeLimit::Fixed(Duration::from_millis(millis as u64));
    }
    if let Some(mib @ 1.0..1e6) = cph.memory_limit {
        problem.memory_limit = mib as u64 * MIB;
    }
    if cph.interactive {
        let message = "cph calls this problem interactive; --interactor FILE judges it so";
        problem.warnings.push(Warning::new(Suspicious, message));
    }
    let checker = cph.custom_checker_path.unwrap_or_default();
    if !checker.trim().is_empty() {
        problem.checker = Checker::Programs(vec![Tool {
            place: Place::file(file),
            ..Tool::new(checker_path(checker.trim(), source), Protocol::Cph)
        }]);
        problem.needs_answer = false;
    }
    Ok(())
}

fn write_cases(tests: &[CphTest], folder: &Path) -> std::io::Result<()> {
    for (number, test) in (1..).zip(tests) {
        fs::write(folder.join(format!("{number}.in")), &test.input)?;
        if !test.output.trim().is_empty() {
            fs::write(folder.join(format!("{number}.ans")), &test.output)?;
        }
    }
    Ok(())
}

/// The stated path goes stale when the folder moves, so a file beside the source may stand in.
fn checker_path(stated: &str, source: &Path) -> PathBuf {
    let path = source.with_file_name(stated);
    let beside = source.with_file_name(stated.rsplit(['/', '\\']).next().unwrap_or(stated));
    if !path.exists() && beside.is_file() {
        beside
    } else {
        path
    }
}
