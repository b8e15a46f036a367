//! Whether validator programs refuse what is nearly right.

use std::io::Read;

use judge_base::model::{Case, Code, Context, Finding, Problem, Result};
use judge_base::read;
use judge_engine::{Session, Validation};

/// A validator may be slow, and no flaw needs more.
const MOST_BYTES: u64 = 1 << 20;

/// The input with one flaw each, as far as it has room for it.
fn damaged(input: &[u8]) -> Vec<(&'static str, Vec<u8>)> {
    let inserted =
        |at: Option<usize>, text: &[u8]| at.map(|at| [&input[..at], text, &input[at..]].concat());
    let first = |byte: u8| input.iter().position(|own| *own == byte);
    let number = input
        .split(u8::is_ascii_whitespace)
        .find(|word| matches!(word, [b'1'..=b'9', ..]) && word.iter().all(u8::is_ascii_digit));
    let all = [
        ("junk", Some(b"?! %s\n-\n".to_vec())),
        (
            "junk after the end",
            inserted(Some(input.len()), b"?! %s\n"),
        ),
        ("a space at the start", inserted(Some(0), b" ")),
        ("a space at a line's end", inserted(first(b'\n'), b" ")),
        ("a doubled space", inserted(first(b' '), b" ")),
        (
            "a leading zero",
            inserted(
                number.map(|word| word.as_ptr().addr() - input.as_ptr().addr()),
                b"0",
            ),
        ),
    ];
    all.into_iter()
        .filter_map(|(flaw, text)| Some((flaw, text?)))
        .collect()
}

/// `valid` are cases that passed validation. The smallest with a space in it is damaged.
pub fn strictness(
    session: &Session,
    problem: &Problem,
    validation: &Validation,
    valid: &[&Case],
) -> Result<Vec<Finding>> {
    let names = validation.program_names();
    let size = |case: &Case| case.input.metadata().map_or(u64::MAX, |file| file.len());
    let mut small: Vec<_> = valid
        .iter()
        .copied()
        .filter(|case| !names.is_empty() && size(case) <= MOST_BYTES)
        .collect();
    small.sort_by_cached_key(|case| size(case));
    let mut texts = Vec::new();
    for case in small.into_iter().take(10) {
        let mut text = Vec::new();
        read::stored_text(&case.input, problem.is_raw())?
            .read_to_end(&mut text)
            .at(&case.input)?;
        texts.push((case, text));
    }
    let Some((case, text)) = texts
        .iter()
        .find(|(_, text)| text.contains(&b' '))
        .or(texts.first())
    else {
        return Ok(Vec::new());
    };
    // What the format allows, such as a space in a line of text, is no flaw.
    let mut flaws = damaged(text);
    flaws.retain(|(_, text)| {
        !validation
            .format
            .as_ref()
            .is_some_and(|format| format.accepts(text))
    });
    let accepted = session.map(&flaws, |worker, (_, text)| {
        let file = session.scratch.write(text.as_slice())?;
        let case = &Case {
            input: file.path.clone(),
            ..(*case).clone()
        };
        Ok((0..names.len())
            .map(|program| matches!(validation.by_program(worker, program, case, true), Ok(None)))
            .collect())
    })?;
    let accepted: Vec<Vec<bool>> = accepted.into_iter().collect::<Result<_>>()?;

    let finding = |(program, name): (usize, &String)| {
        let missed: Vec<_> = flaws
            .iter()
            .zip(&accepted)
            .filter(|(_, by)| by[program])
            .collect();
        let listed = missed
            .iter()
            .map(|((flaw, _), _)| *flaw)
            .collect::<Vec<_>>()
            .join(", ");
        let (code, message) = if missed.is_empty() {
            (
                Code::ValidatorStrict,
                format!("{name} refuses junk, stray spaces and leading zeros"),
            )
        } else if validation.format.is_some() {
            (
                Code::ValidatorStrict,
                format!("{name} accepts {listed}; the format refuses that"),
            )
        } else if missed.iter().all(|(_, by)| by.contains(&false)) {
            (
                Code::ValidatorStrict,
                format!("{name} accepts {listed}; another validator refuses that"),
            )
        } else {
            (
                Code::ValidatorLax,
                format!("{name} accepts {} with {listed}", case.id),
            )
        };
        code.about(name, message)
    };
    Ok(names.iter().enumerate().map(finding).collect())
}
