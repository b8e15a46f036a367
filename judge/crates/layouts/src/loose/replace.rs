//! `--tests`: replaces a problem's cases with the loose ones in a folder or an archive.

use std::collections::HashMap;
use std::path::Path;

use super::pairs::{lone_answer_warnings, pair, pair_below};
use crate::disk::{Disk, RealDisk};
use crate::loader::{Loader, name_by_archive};
use judge_base::model::WarningKind::{IgnoredCases, MissingCases, OnlySamples};
use judge_base::model::paths::display_path;
use judge_base::model::{Case, CaseSpec, Description, Error, Faults, Origin, TestSet};
use judge_base::sys::files::RealPath;

pub fn replace_cases(
    loader: &mut Loader,
    problem: &mut Description,
    tests: &Path,
) -> Result<(), Faults> {
    // The warnings about the cases that are replaced no longer apply.
    let warnings = &mut problem.warnings;
    warnings.retain(|warning| !matches!(warning.kind, IgnoredCases | MissingCases | OnlySamples));
    let mut shown = display_path(tests);
    if RealDisk.is_archive(tests) {
        let folder = loader.extraction.unpacked(tests)?;
        let origin = Origin {
            path: tests.to_owned(),
            unpacked: Some(folder.clone()),
            ..Origin::default()
        };
        read_cases(problem, &folder).map_err(|faults| name_by_archive(&origin, faults))?;
        problem.origin.test_data.push(folder);
    } else {
        read_cases(problem, tests)?;
        shown.push('/');
    }
    problem.test_set = TestSet::Loose(shown);
    problem.origin.tests = Some(tests.to_owned());
    problem.origin.test_data.push(tests.to_owned());
    problem.absent = Default::default();
    for solution in &mut problem.solutions {
        solution.expectation = solution.expectation.on_other_cases();
    }
    Ok(())
}

fn read_cases(problem: &mut Description, folder: &Path) -> Result<(), Faults> {
    let mut pairs = pair_below(&RealDisk, folder)?;
    // In a folder such as `in/`, only the folder's own name says that the files are inputs.
    if pairs.cases.is_empty()
        && let Some(parent) = folder.parent()
    {
        pairs = pair(&RealDisk, parent, &RealDisk.files_below(folder)?);
    }
    if pairs.cases.is_empty() {
        let remedy = "add NAME.in with NAME.ans or NAME.out";
        return Err(Error::at(folder, "no cases here").remedy(remedy).into());
    }
    let warnings = lone_answer_warnings(pairs.lone_answers, &pairs.cases, folder);
    problem.warnings.extend(warnings);
    inherit_rules(&mut pairs.cases, problem);
    problem.cases = pairs.cases.into_iter().map(CaseSpec::from).collect();
    Ok(())
}

/// Gives each new case the rules of the problem's own case with the same file, or else the same id.
fn inherit_rules(cases: &mut [Case], problem: &Description) {
    // One input may be linked into several groups, so only the links to its folder are resolved.
    let resolved = |input: &Path| Some(input.parent()?.real().ok()?.join(input.file_name()?));
    let (mut by_file, mut by_id) = (HashMap::new(), HashMap::new());
    for own in &problem.cases {
        if let Some(file) = own.stored_input().and_then(resolved) {
            by_file.insert(file, &own.rules);
        }
        by_id.insert(&own.id, &own.rules);
    }
    let usual = problem.rules_for_any_input();
    for case in cases {
        let of_file = resolved(&case.input).and_then(|file| by_file.get(&file));
        let inherited = of_file.or(by_id.get(&case.id)).copied();
        case.rules = inherited.unwrap_or(&usual).clone();
    }
}
