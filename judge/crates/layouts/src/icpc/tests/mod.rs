//! Reads small ICPC packages, and looks at their descriptions. No test here starts a process.

mod data;
mod failures;
mod generators;
mod problem;
mod scoring;
mod submissions;

use crate::fixtures::TestPackage;
use judge_base::model::Context;

const CURRENT: &str = "problem_format_version: 2025-09\n";
const DRAFT: &str = "problem_format_version: 2023-07-draft\n";

fn package(config: &str, cases: &[&str]) -> TestPackage {
    let package = TestPackage::new(|problem, folder| {
        super::read_with(problem, folder, |files| {
            let copy = tempfile::tempdir_in(folder.parent().unwrap()).at(folder)?;
            files.write_to(copy.path())?;
            Ok(copy.keep())
        })
    });
    package.write("problem.yaml", config);
    for id in cases {
        package
            .write(&format!("data/{id}.in"), "")
            .write(&format!("data/{id}.ans"), "");
    }
    package
}
