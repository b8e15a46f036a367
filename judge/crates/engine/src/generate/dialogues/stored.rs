//! Compares a sample's stored dialogue with what the programs say today.

use std::collections::BTreeSet;
use std::io::Read;

use crate::case::{BuiltSolution, Jury};
use crate::generate::planned::stored_hash;
use crate::generate::reference::Reference;
use crate::output::Output;
use judge_base::model::{
    Case, CaseResult, Context, FileAccess, Language, Languages, Program, Result,
};
use judge_base::read;
use judge_base::sys::programs;
use judge_base::testdata::CasePaths;
use judge_base::testdata::lock::GeneratedLock;
use judge_compile::BuildStyle;

/// How a sample's stored dialogue compares with the one that the reference has today.
#[derive(Clone, Copy)]
pub enum StoredDialogue {
    Missing,
    Same,
    /// A person wrote it, and the interactor does reply as it says.
    Possible,
    /// The judge recorded it, and the dialogue has changed since.
    Outdated,
    /// The judge recorded it, but no two runs have the same dialogue.
    Varying,
    /// The judge recorded it, and a person changed it to one that cannot happen.
    Edited,
    /// A person wrote it, and it cannot happen.
    Impossible,
}

/// Runs a solution on the case. The error is the solution's result, if it fails.
pub fn dialogue_of(
    jury: &Jury,
    mut solution: BuiltSolution,
    case: &Case,
) -> Result<Vec<u8>, Box<CaseResult>> {
    solution.is_transcribed = true;
    let mut result = jury.judge(&mut jury.session.worker(), &solution, case);
    match result.transcript.take() {
        Some(transcript) if !result.verdict.is_failure() => Ok(transcript.dialogue),
        _ => Err(Box::new(result)),
    }
}

/// `today` is the dialogue that the reference has just had.
pub fn compare_stored(
    jury: &Jury,
    reference: &Reference,
    lock: &GeneratedLock,
    case: &Case,
    today: &[u8],
) -> Result<StoredDialogue> {
    let problem = jury.problem;
    let path = CasePaths::of(problem, &case.id)?.dialogue();
    let Some(hash) = stored_hash(problem, &path)? else {
        return Ok(StoredDialogue::Missing);
    };
    let mut stored = Vec::new();
    let mut file = read::stored_text(&path, problem.is_raw())?;
    file.read_to_end(&mut stored).at(&path)?;
    let recorded = lock.dialogues.get(case.id.as_str());
    Ok(if is_same(&stored, today) {
        StoredDialogue::Same
    } else if recorded == Some(&hash) {
        match dialogue_of(jury, reference.as_solution(problem), case) {
            Ok(again) if !is_same(&again, today) => StoredDialogue::Varying,
            _ => StoredDialogue::Outdated,
        }
    } else if is_possible(jury, case, &stored) {
        StoredDialogue::Possible
    } else if recorded.is_some() {
        StoredDialogue::Edited
    } else {
        StoredDialogue::Impossible
    })
}

/// What one side of a dialogue said.
#[derive(Default)]
struct Side {
    /// Its lines, joined with nothing between them.
    text: Vec<u8>,
    /// The offsets in `text` at which a line of the dialogue ends.
    line_ends: BTreeSet<usize>,
    /// Those at which the side certainly ended its line. The dialogue also starts a new line
    /// wherever the other side cuts in.
    certain_ends: BTreeSet<usize>,
}

impl Side {
    fn of(dialogue: &[u8], mark: u8) -> Self {
        let mut side = Self::default();
        let mut follows_own_line = false;
        for line in dialogue.split(|byte| *byte == b'\n') {
            let own = line.strip_prefix(&[mark]);
            if let Some(own) = own {
                if follows_own_line {
                    side.certain_ends.insert(side.text.len());
                }
                side.text.extend(own);
                side.line_ends.insert(side.text.len());
            }
            follows_own_line = own.is_some();
        }
        side
    }
}

/// Compares each side by itself. Where both speak at once, chance decides how their lines mix.
fn is_same(one: &[u8], other: &[u8]) -> bool {
    [b'<', b'>'].into_iter().all(|mark| {
        let (one, other) = (Side::of(one, mark), Side::of(other, mark));
        one.text == other.text
            && one.certain_ends.is_subset(&other.line_ends)
            && other.certain_ends.is_subset(&one.line_ends)
    })
}

/// Whether the jury gives the dialogue's replies to a program that just prints the
/// solution's lines of it.
fn is_possible(jury: &Jury, case: &Case, dialogue: &[u8]) -> bool {
    let (session, problem) = (jury.session, jury.problem);
    let printed = |lines: &[&[u8]]| {
        let own = lines.iter().filter_map(|line| line.strip_prefix(b">"));
        Vec::from_iter(own.flat_map(|line| [line, b"\n"].concat()))
    };
    let lines = Vec::from_iter(dialogue.split(|byte| *byte == b'\n'));
    if problem.task().interactor().is_none() {
        let passes = lines.split(|line| line.trim_ascii() == b"---");
        let outputs = Vec::from_iter(passes.map(printed).map(Output::of_bytes));
        return matches!(jury.replay(case, &outputs), Ok(Some(it)) if is_same(&it, dialogue));
    }
    // The lines become a source in a language whose interpreter prints its source.
    let command = programs::PRINT_FILE.iter().chain(&["{source}"]);
    let languages = Languages(vec![Language {
        extensions: vec!["said".to_owned()],
        run: command.map(|&word| word.to_owned()).collect(),
        ..Language::default()
    }]);
    let program = Program {
        text: Some(printed(&lines).into()),
        file_access: FileAccess::Alone,
        ..Program::at(problem.origin().path.join("dialogue.said"))
    };
    let cancelled = &|| session.is_cancelled();
    let Ok(built) = session.build(&languages, &program, BuildStyle::QuickToBuild, cancelled) else {
        return false;
    };
    let replayer = BuiltSolution::new(problem, &built, Reference::time_limit(session, problem));
    dialogue_of(jury, replayer, case).is_ok_and(|replayed| is_same(&replayed, dialogue))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dialogues_differ_in_their_lines_but_not_in_how_the_sides_mix() {
        for (one, other, are_same) in [
            ("<1\n>a\n<2\n", "<1\n<2\n>a\n", true),
            ("<12\n>a\n", "<1\n>a\n<2\n", true),
            ("<1\n<2\n>a\n", "<1\n>a\n<\n<2\n", true),
            ("<1\n>a\n", "<1\n>b\n", false),
            ("<1\n<23\n>a\n", "<12\n<3\n>a\n", false),
            (">1\n>2\n", ">12\n", false),
        ] {
            for (one, other) in [(one, other), (other, one)] {
                let found = is_same(one.as_bytes(), other.as_bytes());
                assert_eq!(found, are_same, "{one:?} {other:?}");
            }
        }
    }
}
