//! Tests the validators: on the inputs that are stored for that, and on slightly damaged cases.

use super::test_files::TestFiles;
use super::{CheckContext, RAW, faults_or};
use crate::setter::case_files::{input_size, stored_start};
use judge_base::model::{Case, Code, Context, Finding, Level, Problem, Result};
use judge_base::read::{Cleaned, Cleaning};
use judge_base::sys::files;
use judge_engine::Validation;

/// Only a case up to this size is damaged, since a validator may be slow.
const MAX_DAMAGED_BYTES: u64 = 1 << 20;

const JUNK: &str = "junk";
const JUNK_AFTER_END: &str = "junk after the end";
const LEADING_ZERO: &str = "a leading zero";

/// Validates the inputs that the problem marks as invalid or as valid.
pub fn run_tests(context: &CheckContext, validation: &Validation) -> Result<Vec<Finding>> {
    let (session, problem) = (context.session, context.problem);
    let authoring = problem.authoring();
    let cleaning = if authoring.validator_tests_have_crlf {
        Cleaning::Output
    } else {
        Cleaning::None
    };
    let inputs = authoring.invalid_inputs.iter().map(|case| &case.input);
    let made = TestFiles::make(session, problem, inputs)?;
    let complaints = |tests| {
        session.map(tests, |worker, case: &Case| {
            let input = &made.path_of(&case.input);
            let text = Cleaned::new(files::open(input)?, cleaning).at(input)?;
            let copy = session.scratch.write(text)?;
            let mut case = case.clone();
            case.input = copy.path.clone();
            validation.complaint(worker, &case, RAW)
        })
    };

    let invalid = &authoring.invalid_inputs;
    let mut accepted = Vec::new();
    for (Case { id, .. }, complaint) in invalid.iter().zip(complaints(invalid)?) {
        if complaint?.is_none() {
            let mut finding =
                Code::ValidatorTestFailed.about(id, format!("{id} passes validation"));
            // A validator that was skipped might have refused the input.
            if !validation.skipped.is_empty() {
                finding.level = Level::Suggestion;
            }
            accepted.push(finding);
        }
    }
    let success = Code::ValidatorTestsPassed.counts(invalid.len(), "invalid input", "refused");
    let mut findings = faults_or(accepted, success);

    let valid = &authoring.valid_inputs;
    let mut refused = Vec::new();
    for (Case { id, .. }, complaint) in valid.iter().zip(complaints(valid)?) {
        if let Some(cause) = complaint? {
            let message = format!("{id} is marked valid, but {cause}");
            refused.push(Code::ValidatorTestFailed.about(id, message));
        }
    }
    let success = Code::ValidatorTestsPassed.counts(valid.len(), "valid test input", "accepted");
    findings.extend(faults_or(refused, success));
    Ok(findings)
}

/// Copies of the input with one flaw each, and the flaws' names. A flaw is left out if the input has
/// no place for it.
fn damaged(input: &[u8]) -> Vec<(&'static str, Vec<u8>)> {
    let inserted =
        |at: Option<usize>, text: &[u8]| at.map(|at| [&input[..at], text, &input[at..]].concat());
    let first = |byte: u8| input.iter().position(|own| *own == byte);
    let number = input
        .split(u8::is_ascii_whitespace)
        .find(|word| matches!(word, [b'1'..=b'9', ..]) && word.iter().all(u8::is_ascii_digit));
    let number_start = number.map(|word| word.as_ptr().addr() - input.as_ptr().addr());
    let end = Some(input.len());
    let all = [
        (JUNK, Some(b"?! %s\n-\n".to_vec())),
        (JUNK_AFTER_END, inserted(end, b"?! %s\n")),
        ("a space at the start", inserted(Some(0), b" ")),
        ("a space at a line's end", inserted(first(b'\n'), b" ")),
        ("a doubled space", inserted(first(b' '), b" ")),
        (LEADING_ZERO, inserted(number_start, b"0")),
    ];
    all.into_iter()
        .filter_map(|(flaw, text)| Some((flaw, text?)))
        .collect()
}

/// Sums up these flaws, as in "junk and stray spaces".
fn kinds_of_flaw(flaws: &[(&str, Vec<u8>)]) -> String {
    let mut kinds = Vec::from_iter(flaws.iter().map(|(flaw, _)| match *flaw {
        JUNK | JUNK_AFTER_END => "junk",
        LEADING_ZERO => "leading zeros",
        _ => "stray spaces",
    }));
    kinds.dedup();
    match &kinds[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => kinds.concat(),
    }
}

/// One of the smallest cases and its text. A case with a space is preferred, since it can take more
/// kinds of flaw.
fn case_to_damage<'a>(
    problem: &Problem,
    valid: &[&'a Case],
) -> Result<Option<(&'a Case, Vec<u8>)>> {
    let mut small = valid.to_vec();
    small.retain(|case| input_size(case) <= MAX_DAMAGED_BYTES);
    small.sort_by_cached_key(|case| input_size(case));
    let mut texts = Vec::new();
    for case in small.into_iter().take(10) {
        texts.push((case, stored_start(&case.input, problem.is_raw(), u64::MAX)?));
    }
    let with_space = texts.iter().position(|(_, text)| text.contains(&b' '));
    Ok(texts.into_iter().nth(with_space.unwrap_or(0)))
}

/// Says for each validator program which flaws it accepts. `valid` lists the cases that passed
/// validation.
pub fn check_strictness(
    context: &CheckContext,
    validation: &Validation,
    valid: &[&Case],
) -> Result<Vec<Finding>> {
    let (session, problem) = (context.session, context.problem);
    let names = validation.program_names();
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let Some((case, text)) = case_to_damage(problem, valid)? else {
        return Ok(Vec::new());
    };
    // What the format allows, such as a space in a line of text, is no flaw.
    let mut flaws = damaged(&text);
    if let Some(format) = &validation.format {
        flaws.retain(|(_, text)| !format.accepts(text));
    }
    if flaws.is_empty() {
        return Ok(Vec::new());
    }
    let accepted = session.map(&flaws, |worker, (_, text)| {
        let file = session.scratch.write(text.as_slice())?;
        let case = &Case {
            input: file.path.clone(),
            ..case.clone()
        };
        Ok((0..names.len())
            .map(|program| matches!(validation.by_program(worker, program, case, RAW), Ok(None)))
            .collect())
    })?;
    // `accepted[flaw][program]` says whether that validator accepts that flaw.
    let accepted: Vec<Vec<bool>> = accepted.into_iter().collect::<Result<_>>()?;

    let refused = kinds_of_flaw(&flaws);
    let finding = |(program, name): (usize, &String)| {
        let mut missed = Vec::from_iter(flaws.iter().zip(&accepted));
        missed.retain(|(_, by)| by[program]);
        let listed = Vec::from_iter(missed.iter().map(|((flaw, _), _)| *flaw)).join(", ");
        let message = if missed.is_empty() {
            format!("{name} refuses {refused}")
        } else if validation.format.is_some() {
            format!("{name} accepts {listed}; the format refuses that")
        } else if missed.iter().all(|(_, by)| by.contains(&false)) {
            format!("{name} accepts {listed}; another validator refuses that")
        } else {
            let message = format!("{name} accepts {} with {listed}", case.id);
            return Code::ValidatorLax.about(name, message);
        };
        Code::ValidatorStrict.about(name, message)
    };
    Ok(names.iter().enumerate().map(finding).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_flaws_that_were_tried_are_named() {
        let kinds = |input: &str| kinds_of_flaw(&damaged(input.as_bytes()));
        assert_eq!(kinds("1 2\n"), "junk, stray spaces and leading zeros");
        assert_eq!(kinds("abc\n"), "junk and stray spaces");
    }

    #[test]
    fn an_input_gets_each_flaw_that_it_has_a_place_for() {
        for (input, copies) in [
            (
                "0 12\n",
                &["0 12\n?! %s\n", " 0 12\n", "0 12 \n", "0  12\n", "0 012\n"][..],
            ),
            ("a1", &["a1?! %s\n", " a1"]),
        ] {
            let made = damaged(input.as_bytes());
            let made: Vec<_> = made
                .iter()
                .map(|(_, text)| str::from_utf8(text).unwrap())
                .collect();
            // The first is junk in place of the input.
            assert_eq!(made[1..], *copies, "{input:?}");
        }
    }
}
