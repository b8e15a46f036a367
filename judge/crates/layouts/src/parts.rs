//! Builds the parts of a description that several readers need in the same form.

use std::path::Path;

use judge_base::model::{
    Answer, Authoring, Case, CaseSpec, ExpectationRule, Id, Input, Original, StoredCopy, Tool,
    Validator, Verdicts,
};

/// How many generated cases a package may describe.
pub const MAX_RECIPES: usize = 20_000;

/// A case with the default rules.
pub fn case(id: Id, input: Input, answer: Answer) -> CaseSpec {
    CaseSpec {
        id,
        input,
        answer,
        ..Case::default().into()
    }
}

/// Notes where the input stored at `path` is meant to come from, so that a stale one is noticed.
pub fn add_recipe_of_stored(authoring: &mut Authoring, id: &Id, path: &Path, source: Input) {
    let id = id.clone();
    match source {
        Input::Generated(recipe) => authoring.recipes_of_stored.push((id, *recipe)),
        Input::Stored(original) => authoring.copies_of_stored.push(StoredCopy {
            id,
            path: path.to_owned(),
            original: Original::File(original),
        }),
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
    ExpectationRule::new(permitted, Verdicts::NONE)
}
