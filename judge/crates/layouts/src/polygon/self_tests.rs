//! The testsets that test the validator and the checker, not the solutions.

use std::path::PathBuf;

use roxmltree::Node;

use super::cases::{MAIN_TESTSET, rules};
use super::package::PolygonPackage;
use super::xml::all;
use judge_base::model::WarningKind::IgnoredCases;
use judge_base::model::{Case, CheckerTest, Description, Id, Result, Warning};

pub fn read_validator_tests(package: &PolygonPackage, problem: &mut Description) -> Result<()> {
    problem.authoring.validator_tests_have_crlf = true;
    for testset in all(package.root, "assets/validators/validator/testset") {
        for (number, test) in (1..).zip(all(testset, "tests/test")) {
            let input = package.test_file(testset, "input", number)?.path;
            let case = case_at(package, test, input);
            let tests = match test.attribute("verdict") {
                Some("invalid") => &mut problem.authoring.invalid_inputs,
                Some("valid") => &mut problem.authoring.valid_inputs,
                _ => continue,
            };
            if case.input.exists() {
                tests.push(case);
            } else {
                let message = format!("the validator test {} is missing", case.id);
                problem.warnings.push(Warning::new(IgnoredCases, message));
            }
        }
    }
    Ok(())
}

pub fn read_checker_tests(package: &PolygonPackage, problem: &mut Description) -> Result<()> {
    for testset in all(package.root, "assets/checker/testset") {
        for (number, test) in (1..).zip(all(testset, "tests/test")) {
            let valid = match test.attribute("verdict") {
                Some("ok") => true,
                Some("wrong-answer" | "presentation-error") => false,
                _ => continue,
            };
            let path = |kind| package.test_file(testset, kind, number).map(|it| it.path);
            let mut case = case_at(package, test, path("input")?);
            let (output, answer) = (path("output")?, path("answer")?);
            if case.input.exists() && output.exists() && answer.exists() {
                case.answer = Some(answer);
                problem.authoring.checker_tests.push(CheckerTest {
                    case,
                    output,
                    valid,
                });
            } else {
                let message = format!("files of the checker test {} are missing", case.id);
                problem.warnings.push(Warning::new(IgnoredCases, message));
            }
        }
    }
    Ok(())
}

fn case_at(package: &PolygonPackage, test: Node, input: PathBuf) -> Case {
    Case {
        id: Id::of(&input, package.folder),
        input,
        answer: None,
        rules: rules(test, MAIN_TESTSET),
    }
}
