//! A Polygon package, full or standard.

mod about;
mod cases;
mod programs;
mod scoring;
mod xml;

use std::path::Path;
use std::time::Duration;

use roxmltree::Node;

use judge_base::model::paths::name_of;
use judge_base::model::units::MIB;
use judge_base::model::{Description, Faults, Result, TimeLimit};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use xml::{Package, all, first};

/// Elements that would change verdicts or scores.
const UNSUPPORTED: [&str; 4] = ["interactor/runs", "scorer", "arbiter", "strategy"];

pub fn read(problem: &mut Description, folder: &Path) -> Result<(), Faults> {
    let file = &folder.join("problem.xml");
    let text = &read_text(file, MAX_CONFIG_BYTES)?;
    let document = xml::parse(file, text)?;
    let package = Package {
        folder,
        file,
        text,
        root: document.root_element(),
    };
    let judging = package.need(package.root, "judging")?;
    package.refuse_unsupported(judging)?;
    let testsets = all(judging, "testset");
    let testset = testsets
        .iter()
        .find(|set| set.attribute("name") == Some("tests"));
    let testset =
        *testset.ok_or_else(|| package.error(judging, "there is no testset named `tests`"))?;

    problem.time_limit = TimeLimit::Fixed(Duration::from_millis(
        package.number::<u32>(testset, "time-limit")?.max(1).into(),
    ));
    problem.memory_limit = package
        .number::<u64>(testset, "memory-limit")?
        .clamp(1, 1 << 40);
    problem.tool_limits.cpu = Duration::from_secs(60);
    problem.output_limit = 256 * MIB;
    let stream_file = |key, stream| {
        Some(name_of(Path::new(judging.attribute(key)?)))
            .filter(|name| !name.is_empty() && name != stream)
    };
    problem.about = about::read(package.root);
    problem.origin.test_data.push(folder.join("tests"));
    package.programs(problem)?;
    // An interactive solution has only the dialogue: the input file would give away the secret.
    if problem.interactor.is_none() {
        problem.input_file = stream_file("input-file", "stdin");
        problem.output_file = stream_file("output-file", "stdout");
    }
    package.cases(problem, testset)?;
    package.self_tests(problem)?;
    package.scoring(problem, judging, testset)?;
    Ok(())
}

impl Package<'_> {
    fn refuse_unsupported(&self, judging: Node) -> Result<()> {
        if judging
            .attribute("run-count")
            .is_some_and(|count| count != "1")
        {
            return Err(self.error(judging, "`run-count` above 1 is not supported"));
        }
        for path in UNSUPPORTED {
            if let Some(node) = first(self.root, &format!("assets/{path}")) {
                let name = node.tag_name().name();
                return Err(self.error(node, format!("<{name}> is not supported")));
            }
        }
        Ok(())
    }
}
