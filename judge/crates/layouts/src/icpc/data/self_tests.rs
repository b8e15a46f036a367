//! The folders of `data/` that test the validators, not the submissions.

use std::path::Path;

use super::settings;
use crate::cases;
use crate::icpc::package::IcpcPackage;
use crate::yaml::Yaml;
use judge_base::model::WarningKind::IgnoredCases;
use judge_base::model::{Authoring, Description, Faults, Id, Result, Warning};

/// Each folder's name, then its name in the drafts.
pub const FOLDERS: [[&str; 2]; 3] = [
    ["invalid_input", "invalid_inputs"],
    ["invalid_output", "invalid_outputs"],
    ["valid_output", "valid_outputs"],
];

/// Reads the folders in `root`, which is `data/` and has the settings `root_settings`.
pub fn read(
    package: &IcpcPackage,
    problem: &mut Description,
    root: &Path,
    root_settings: &Yaml,
    faults: &mut Faults,
) -> Result<()> {
    for [name, draft_name] in FOLDERS {
        for folder in [root.join(name), root.join(draft_name)] {
            let mut found = Authoring::default();
            for (id, files) in cases::grouped(&folder, problem, faults) {
                let id = Id::new(format!("{name}/{id}"));
                if let Err(fault) = cases::add_self_test(&mut found, id, files) {
                    problem.warnings.push(Warning::new(IgnoredCases, fault));
                }
            }
            let checker_cases = found.checker_tests.iter_mut().map(|test| &mut test.case);
            for case in checker_cases.chain(&mut found.invalid_inputs) {
                let mut parents: Vec<_> = case.input.ancestors().skip(1).collect();
                parents.retain(|parent| parent.starts_with(&folder));
                let mut above = root_settings.clone();
                for parent in parents.into_iter().rev() {
                    above = settings::of_folder(package, problem, parent, &above)?.effective;
                }
                case.rules = settings::case_rules(package, problem, &case.input, &above)?;
            }
            let authoring = &mut problem.authoring;
            authoring.checker_tests.extend(found.checker_tests);
            authoring.invalid_inputs.extend(found.invalid_inputs);
        }
    }
    Ok(())
}
