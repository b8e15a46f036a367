//! `judge mutate --save NAME`: storing the inputs that close the holes as `NAME-1`, `NAME-2`, ….
//!
//! A *hole* is a wrong mutant that the cases accept, and an input *closes* it by making it fail.

use judge_base::model::{Error, MutatedSolution, Problem};
use judge_engine::{Jury, Output, Session, Validation};

use crate::search::numbered_cases::store_numbered;
use crate::setter::NewCase;

/// Stores the inputs under the first free numbers, and records their names in `report`. An input
/// that cannot be stored gives an error, and the others are stored all the same.
pub fn save_inputs(
    session: &Session,
    problem: &Problem,
    name: &str,
    report: &mut MutatedSolution,
) -> Vec<Error> {
    let tools =
        Jury::new(session, problem).and_then(|jury| Ok((jury, Validation::new(session, problem)?)));
    let (jury, validation) = match tools {
        Ok(tools) => tools,
        Err(_) if session.is_cancelled() => return Vec::new(),
        Err(error) => return vec![error],
    };
    let store = |text: &str| {
        if has_lost_bytes(text) {
            let message = "an input was not stored, since it is not UTF-8 text";
            return Err(Error::at(&problem.origin().path, message));
        }
        let new = NewCase {
            has_blank_answer: false,
            name: name.to_owned(),
            input: Output::of_bytes(text.into()),
            answer: None,
            force: false,
        };
        store_numbered(&jury, &validation, new).map(|id| id.to_string())
    };
    let mut errors = Vec::new();
    for input in report.inputs.iter_mut().chain(&mut report.larger_inputs) {
        if session.is_cancelled() {
            break;
        }
        match store(&input.text) {
            Ok(id) => input.saved = Some(id),
            Err(error) => errors.push(error),
        }
    }
    errors
}

/// The report holds an input as text, in which U+FFFD stands for any bytes that were not UTF-8.
fn has_lost_bytes(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_base::model::ClosingInput;

    #[test]
    fn an_input_that_the_report_has_altered_is_told_from_the_others() {
        assert!(has_lost_bytes(&ClosingInput::of(b"a\xff\n").text));
        assert!(!has_lost_bytes(&ClosingInput::of("é\n".as_bytes()).text));
    }
}
