//! Builds the parts of a description that several readers need in the same form.

use judge_base::model::{
    Answer, Case, CaseSpec, ExpectationRule, Id, Input, Tool, Validator, Verdicts,
};

/// A case with the default rules.
pub fn case(id: Id, input: Input, answer: Answer) -> CaseSpec {
    CaseSpec {
        id,
        input,
        answer,
        ..Case::default().into()
    }
}

/// A validator that runs on every case. A *selective* one, which only CMS tasks have, runs just on
/// the cases that name it.
pub fn validator(name: String, tool: Tool) -> Validator {
    Validator {
        name,
        tool,
        args: Vec::new(),
        is_selective: false,
    }
}

/// The rule that every case gets one of these verdicts. None of them has to occur.
pub fn permitting(permitted: Verdicts) -> ExpectationRule {
    let required = Verdicts::NONE;
    ExpectationRule::new(permitted, required)
}
