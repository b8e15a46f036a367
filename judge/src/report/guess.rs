//! The words for a format that was guessed from the cases, or read from a statement.

use judge_base::model::text::{count, listed};
use judge_base::model::{GuessedFormat, StatementUse};
use judge_input::{NOT_UNDERSTOOD, STILL_A_GUESS};

use super::terminal::{Mark, Stream};

/// Prints the format as `--format` takes it, so that the user can correct it and give it back.
pub fn print_guess(guess: &GuessedFormat, stream: Stream) {
    let origin = if guess.statement.is_some() {
        "read"
    } else {
        "guessed"
    };
    let text = format!(
        "the format, {origin} from {}:\n{}",
        basis_of(guess),
        guess.text
    );
    stream.print_item(Mark::Advice, &text);
    for line in guess.statement.iter().flat_map(open_points) {
        stream.print_item(Mark::Advice, &line);
    }
}

/// Where the format comes from, and then what is in doubt, one to a line.
pub fn doubts_about(guess: &GuessedFormat) -> Vec<String> {
    let basis = basis_of(guess);
    match &guess.statement {
        Some(statement) => [vec![format!("read from {basis}")], open_points(statement)].concat(),
        None => vec![format!(
            "{STILL_A_GUESS}all of it, from {basis}; check its bounds and rules against the statement"
        )],
    }
}

fn basis_of(guess: &GuessedFormat) -> String {
    let mut sources = Vec::from_iter(guess.statement.iter().map(|it| it.name.clone()));
    sources.push(count(guess.cases, "case"));
    if guess.widened {
        sources.push("the validators".to_owned());
    }
    listed(&sources)
}

fn open_points(statement: &StatementUse) -> Vec<String> {
    let unread = statement.unread.iter();
    let mut lines = Vec::from_iter(unread.map(|it| format!("{NOT_UNDERSTOOD}{it}")));
    if !statement.guessed.is_empty() {
        lines.push(format!("{STILL_A_GUESS}{}", statement.guessed.join("; ")));
    }
    lines
}
