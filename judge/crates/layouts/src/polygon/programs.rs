//! The checker, interactor, validators and solutions, and what each solution's tag expects.

use std::path::Path;

use roxmltree::Node;

use super::package::PolygonPackage;
use super::xml::{all, first};
use judge_base::model::WarningKind::IgnoredSetting;
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::{
    Checker, Description, Expectation, ExpectationRule, FileAccess, Id, Place, Program, Protocol,
    Result, Solution, Tool, Validator, Verdict, Verdicts, Warning,
};

pub fn read_tools(package: &PolygonPackage, problem: &mut Description) -> Result<()> {
    let tool = |node: Node| {
        package.program(node).map(|program| Tool {
            program,
            protocol: Protocol::Testlib,
            place: Place::file(package.file),
        })
    };
    let checker = package.require(package.root, "assets/checker")?;
    problem.checker = Checker::Programs(vec![tool(checker)?]);
    if let Some(interactor) = first(package.root, "assets/interactor") {
        problem.interactor = Some(tool(interactor)?);
    }
    for node in all(package.root, "assets/validators/validator") {
        let tool = tool(node)?;
        problem.authoring.validators.push(Validator {
            name: name_of(&tool.program.path),
            tool,
            args: Vec::new(),
            is_selective: false,
        });
    }
    Ok(())
}

pub fn read_solutions(package: &PolygonPackage, problem: &mut Description) -> Result<()> {
    // A resource that is marked for solutions, such as a grader, is built with each of them.
    let resources = &mut problem.solution_template.resources;
    for file in all(package.root, "files/resources/file") {
        let is_for_solutions = |asset: &Node| asset.attribute("name") == Some("solution");
        if all(file, "assets/asset").iter().any(is_for_solutions) {
            resources.push(package.existing_path(file)?);
        }
    }
    let is_python = |path: &Path| extension_of(path) == "py";
    let has_python_grader = resources.iter().any(|path| is_python(path));

    for node in all(package.root, "assets/solutions/solution") {
        let tag = node.attribute("tag").unwrap_or("");
        let Some(expectation) = expectation(tag) else {
            return Err(package.error(node, format!("the tag `{tag}` is not supported")));
        };
        let source = package.program(node)?;
        let program = Program {
            language: source.language,
            package_flags: source.package_flags,
            file_access: FileAccess::Paths,
            ..problem.solution_at(source.path)
        };
        if tag == "main" {
            problem.authoring.reference = Some(program.clone());
        }
        let mut solution = Solution::new(Id::new(name_of(&program.path)), program, expectation);
        if tag == "do-not-run" {
            solution.skip = Some("tagged do-not-run".to_owned());
        } else if has_python_grader && is_python(&solution.program.path) {
            let message = "Python solutions with a grader resource are not supported";
            return Err(package.error(node, message));
        }
        if first(node, "extra-tags").is_some() {
            let id = &solution.id;
            let message = format!("{id}: its tags for single groups are not checked");
            problem.warnings.push(Warning::new(IgnoredSetting, message));
        }
        problem.solutions.push(solution);
    }
    Ok(())
}

fn expectation(tag: &str) -> Option<Expectation> {
    const TLE: Verdicts = Verdicts::of(Verdict::TimeLimit);
    const MLE: Verdicts = Verdicts::of(Verdict::MemoryLimit);
    let rule = match tag {
        "main" | "accepted" => return Some(Expectation::accepted()),
        "rejected" | "failed" => ExpectationRule::requiring(Verdicts::FAILURES),
        "wrong-answer" | "presentation-error" => {
            ExpectationRule::requiring(Verdicts::of(Verdict::WrongAnswer))
        }
        "runtime-error" => ExpectationRule::requiring(Verdicts::of(Verdict::RuntimeError)),
        "time-limit-exceeded" => ExpectationRule::requiring(TLE),
        "memory-limit-exceeded" => ExpectationRule::requiring(MLE),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            ExpectationRule::requiring(TLE.union(MLE))
        }
        "time-limit-exceeded-or-accepted" => {
            ExpectationRule::new(TLE.with(Verdict::Accepted), Verdicts::NONE)
        }
        "do-not-run" => ExpectationRule::new(Verdicts::ANY, Verdicts::NONE),
        _ => return None,
    };
    Some(rule.into())
}
