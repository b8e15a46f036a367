//! The checker, interactor, validators and solutions, and what each solution's tag expects.

use std::path::Path;
use std::sync::Arc;

use roxmltree::Node;

use super::cases::{MAIN_TESTSET, testset_of};
use super::package::PolygonPackage;
use super::xml::{all, first};
use crate::parts;
use judge_base::model::WarningKind::IgnoredExpectation;
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::{
    CaseSpec, Checker, Description, Expectation, ExpectationRule, FileAccess, Id, Program,
    Protocol, Result, Scope, Solution, Tool, Verdict, Verdicts, Warning,
};

pub fn read_tools(package: &PolygonPackage, problem: &mut Description) -> Result<()> {
    // Errors about a tool name `problem.xml`, which declares it.
    let tool = |node: Node| {
        package.program(node).map(|program| Tool {
            program,
            ..Tool::new(package.file, Protocol::Testlib)
        })
    };
    let checker = package.require(package.root, "assets/checker")?;
    problem.checker = Checker::Programs(vec![tool(checker)?]);
    if let Some(interactor) = first(package.root, "assets/interactor") {
        problem.interactor = Some(tool(interactor)?);
    }
    for node in all(package.root, "assets/validators/validator") {
        let tool = tool(node)?;
        let validator = parts::validator(name_of(&tool.program.path), tool);
        problem.authoring.validators.push(validator);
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
        // `source` comes with all of the package's headers, as a tool needs them. A solution gets
        // only the resources above, so it takes just the path, the language and the flags.
        let source = package.program(node)?;
        let program = Program {
            language: source.language,
            package_flags: source.package_flags,
            // The solutions share a folder, and must not be taken for each other's modules.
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
        problem.solutions.push(solution);
    }
    Ok(())
}

/// Adds what solutions are expected to get in single groups and testsets. The solutions and the
/// cases must have been read by now.
pub fn read_extra_tags(package: &PolygonPackage, problem: &mut Description) {
    let nodes = all(package.root, "assets/solutions/solution");
    for (node, solution) in nodes.into_iter().zip(&mut problem.solutions) {
        for extra in all(node, "extra-tags/extra-tag") {
            let tag = extra.attribute("tag").unwrap_or("");
            let scope = scope_of(extra, &problem.cases);
            if let Some(mut expected) = expectation(tag)
                && !scope.cases.is_empty()
            {
                let mut rule = expected.rules.remove(0);
                rule.scope = Some(scope);
                solution.expectation.rules.push(rule);
            } else {
                let (id, name) = (&solution.id, scope.pattern);
                let message = format!("{id}: its tag `{tag}` for `{name}` cannot be checked");
                problem
                    .warnings
                    .push(Warning::new(IgnoredExpectation, message));
            }
        }
    }
}

/// The cases that an extra tag is about: those of a testset, or of one group in it.
fn scope_of(extra_tag: Node, cases: &[CaseSpec]) -> Scope {
    let testset = extra_tag.attribute("testset").unwrap_or(MAIN_TESTSET);
    let group = extra_tag.attribute("group");
    let is_meant = |case: &&CaseSpec| {
        testset_of(case) == testset && (group.is_none() || case.rules.group.as_deref() == group)
    };
    let ids = cases.iter().filter(is_meant).map(|case| case.id.clone());
    Scope {
        pattern: group.unwrap_or(testset).to_owned(),
        cases: Arc::new(ids.collect()),
        is_group: true,
    }
}

fn expectation(tag: &str) -> Option<Expectation> {
    const TLE: Verdicts = Verdicts::of(Verdict::TimeLimit);
    const MLE: Verdicts = Verdicts::of(Verdict::MemoryLimit);
    // Some case must get one of these verdicts. The tags that require none return early.
    let required = match tag {
        "main" | "accepted" => return Some(Expectation::accepted()),
        "do-not-run" => return Some(parts::permitting(Verdicts::ANY).into()),
        "time-limit-exceeded-or-accepted" => {
            let permitted = TLE.with(Verdict::Accepted);
            return Some(parts::permitting(permitted).into());
        }
        "rejected" | "failed" => Verdicts::FAILURES,
        "wrong-answer" | "presentation-error" => Verdicts::of(Verdict::WrongAnswer),
        "runtime-error" => Verdicts::of(Verdict::RuntimeError),
        "time-limit-exceeded" => TLE,
        "memory-limit-exceeded" => MLE,
        "time-limit-exceeded-or-memory-limit-exceeded" => TLE.union(MLE),
        _ => return None,
    };
    Some(ExpectationRule::requiring(required).into())
}
