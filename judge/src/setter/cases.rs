//! What the tools that make, answer and show cases share.

use std::path::Path;

use judge_base::model::{Case, CaseResult, Code, Finding, Id, Problem, SAMPLES};
use judge_engine::generate::Reference;

/// A new input, under the rules that its name will give it.
pub fn unanswered(problem: &Problem, id: &Id, input: &Path) -> Case {
    Case {
        id: id.clone(),
        input: input.to_owned(),
        answer: None,
        rules: problem.description().rules_for_new_case(id),
    }
}

pub fn sample_indices(problem: &Problem) -> Vec<usize> {
    let cases = problem.cases();
    (0..cases.len())
        .filter(|index| cases[*index].id.is_within(SAMPLES))
        .collect()
}

pub fn reference_fails(reference: &Reference, id: &Id, failed: CaseResult) -> Finding {
    let message = format!(
        "the reference {} gets {} on {id}",
        reference.name, failed.verdict
    );
    Code::ReferenceFails.about(id, message).resting_on(failed)
}
