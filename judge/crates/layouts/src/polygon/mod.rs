//! Reads a Polygon package, which `problem.xml` describes. Start at [`read`].
//!
//! A full package stores every test, which is Polygon's word for a case. A standard package stores
//! only the manual inputs, so the other inputs and all answers are generated.

mod about;
mod cases;
mod package;
mod programs;
mod scoring;
mod self_tests;
#[cfg(test)]
mod tests;
mod xml;

use std::path::Path;
use std::time::Duration;

use roxmltree::Node;

use judge_base::model::paths::name_of;
use judge_base::model::units::MIB;
use judge_base::model::{Description, Faults, Result, TimeLimit};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use package::PolygonPackage;
use xml::{all, first};

/// Ignoring these elements of `<assets>` would change verdicts or scores.
const UNSUPPORTED_ASSETS: [&str; 4] = ["interactor/runs", "scorer", "arbiter", "strategy"];

pub fn read(problem: &mut Description, folder: &Path) -> Result<(), Faults> {
    let file = &folder.join("problem.xml");
    let text = &read_text(file, MAX_CONFIG_BYTES)?;
    let document = xml::parse(file, text)?;
    let package = &PolygonPackage::new(folder, file, text, document.root_element());
    let judging = package.require(package.root, "judging")?;
    refuse_unsupported(package, judging)?;
    let testset = all(judging, "testset")
        .into_iter()
        .find(|testset| testset.attribute("name") == Some(cases::MAIN_TESTSET))
        .ok_or_else(|| package.error(judging, "there is no testset named `tests`"))?;

    let milliseconds: u32 = package.number(testset, "time-limit")?;
    let bytes: u64 = package.number(testset, "memory-limit")?;
    problem.time_limit = TimeLimit::Fixed(Duration::from_millis(milliseconds.max(1).into()));
    problem.memory_limit = bytes.clamp(1, 1 << 40);
    problem.output_limit = 256 * MIB;
    problem.tool_limits.cpu = Duration::from_secs(60);
    problem.about = about::read(package.root);
    problem.origin.test_data.push(folder.join("tests"));

    programs::read_tools(package, problem)?;
    programs::read_solutions(package, problem)?;
    // An interactive solution gets no input file, since that would give away the secret.
    if problem.interactor.is_none() {
        problem.input_file = io_file(judging, "input-file", "stdin");
        problem.output_file = io_file(judging, "output-file", "stdout");
    }
    cases::read(package, problem, testset)?;
    let main_cases = problem.cases.len();
    cases::read_other_testsets(package, problem, judging, testset)?;
    programs::read_extra_tags(package, problem);
    self_tests::read_validator_tests(package, problem)?;
    self_tests::read_checker_tests(package, problem)?;
    scoring::read(package, problem, judging, testset, main_cases)?;
    Ok(())
}

fn refuse_unsupported(package: &PolygonPackage, judging: Node) -> Result<()> {
    if judging.attribute("run-count").unwrap_or("1") != "1" {
        return Err(package.error(judging, "`run-count` above 1 is not supported"));
    }
    for path in UNSUPPORTED_ASSETS {
        if let Some(node) = first(package.root, &format!("assets/{path}")) {
            let name = node.tag_name().name();
            return Err(package.error(node, format!("<{name}> is not supported")));
        }
    }
    Ok(())
}

/// The file that a solution reads or writes in place of the standard `stream`, if there is one.
fn io_file(judging: Node, attribute: &str, stream: &str) -> Option<String> {
    let name = name_of(Path::new(judging.attribute(attribute)?));
    (!name.is_empty() && name != stream).then_some(name)
}
