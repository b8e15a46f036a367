//! JUnit XML: a suite per problem and a test per solution, which passes if it was as expected.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{INCOMPLETE, inert, plain_error, plain_explanation};
use crate::report::words::{self, Standing};
use judge_base::model::{ProblemResult, RunResult, SolutionResult};

pub fn junit(result: &RunResult) -> Vec<u8> {
    let mut report = Report::new("judge");
    report.set_time(duration(result.wall_ms));
    for problem in &result.problems {
        let mut suite = TestSuite::new(inert(&problem.id));
        if result.cases_left_out > 0 {
            let number = result.cases_left_out.to_string();
            suite.add_property(("cases_left_out".to_owned(), number));
        }
        let tests = problem.solutions.iter();
        suite.add_test_cases(tests.map(|solution| test(problem, solution)));
        report.add_test_suite(suite);
    }
    let mut run_errors = TestSuite::new("judge");
    for error in &result.errors {
        let name = if error.path.is_empty() {
            "error"
        } else {
            &error.path
        };
        run_errors.add_test_case(run_error(name, &plain_error(error)));
    }
    if !result.complete {
        run_errors.add_test_case(run_error("incomplete", INCOMPLETE));
    }
    if !run_errors.test_cases.is_empty() {
        report.add_test_suite(run_errors);
    }
    let xml = report.to_string().expect("writing to memory cannot fail");
    xml.into_bytes()
}

fn test(problem: &ProblemResult, solution: &SolutionResult) -> TestCase {
    let standing = Standing::of(solution);
    let mut status = match standing {
        Standing::AsExpected => TestCaseStatus::success(),
        Standing::Unexpected => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Standing::JudgeError => TestCaseStatus::non_success(NonSuccessKind::Error),
        Standing::Skipped | Standing::Uncaught => TestCaseStatus::skipped(),
    };
    status.set_message(inert(&words::verdict_and_outcome(solution)));
    if standing.needs_attention() {
        status.set_type(solution.verdict.code());
        status.set_description(plain_explanation(solution));
    }
    let millis = solution.cases.iter().filter_map(|case| case.cpu_ms).sum();
    let mut test = TestCase::new(inert(&solution.id), status);
    test.set_classname(inert(&problem.id));
    test.set_time(duration(millis));
    test
}

/// A failed test that stands for an error of the run itself.
fn run_error(name: &str, description: &str) -> TestCase {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(description.lines().next().unwrap_or_default());
    status.set_description(description);
    let mut test = TestCase::new(inert(name), status);
    test.set_classname("judge");
    test
}

fn duration(millis: f64) -> Duration {
    // The cast saturates, so no stored figure can overflow a sum of durations.
    Duration::from_micros((millis * 1000.0) as u64)
}
