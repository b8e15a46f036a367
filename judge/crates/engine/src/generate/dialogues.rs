//! The dialogues of an interactive problem's samples, as `NAME.interaction` beside their inputs.

use std::fs;
use std::io::Read;
use std::path::PathBuf;

use super::cached::ReadyCases;
use super::locked::stored_hash;
use super::reference::Reference;
use crate::case::{BuiltSolution, Jury};
use judge_base::model::text::listed;
use judge_base::model::{
    Case, CaseResult, Code, Context, Finding, Id, Language, Languages, Problem, Program, Reach,
    Result, SAMPLES,
};
use judge_base::read;
use judge_base::sys::programs;
use judge_base::sys::write::{self, Existing};
use judge_base::testdata::CasePaths;
use judge_base::testdata::lock::Lock;
use judge_compile::Style;

#[derive(PartialEq)]
enum Stored {
    Missing,
    Same,
    /// A person wrote it, and the interactor answers just so.
    Possible,
    Recorded,
    Edited,
    Foreign,
}

struct Dialogue<'a> {
    id: &'a Id,
    /// The reference's, today.
    text: Vec<u8>,
    stored: Stored,
    /// Two runs differ, so no dialogue is the reference's own.
    varies: bool,
}

/// Where a sample's dialogue is, or would be.
pub fn file_of(problem: &Problem, case: &Case) -> PathBuf {
    CasePaths::of(problem, &case.id).map_or(case.input.with_extension("interaction"), |paths| {
        paths.dialogue()
    })
}

fn has_dialogues(problem: &Problem) -> bool {
    problem.task().interactor().is_some()
        && problem.authoring().testdata.is_some()
        && problem.authoring().reference.is_some()
}

/// What each side says. Where both speak at once, chance decides how their lines mix.
fn sides(dialogue: &[u8]) -> [Vec<&[u8]>; 2] {
    [b"<", b">"].map(|mark| {
        dialogue
            .split(|byte| *byte == b'\n')
            .filter_map(|line| line.strip_prefix(mark))
            .collect()
    })
}

fn is_same(one: &[u8], other: &[u8]) -> bool {
    sides(one).map(|lines| lines.concat()) == sides(other).map(|lines| lines.concat())
}

/// Plays the solution's part to the interactor.
fn is_possible(jury: &Jury, case: &Case, dialogue: &[u8]) -> bool {
    let Jury {
        session, problem, ..
    } = *jury;
    let [_, said] = sides(dialogue);
    let language = Language {
        extensions: vec!["said".to_owned()],
        run: programs::PRINT_FILE
            .iter()
            .chain(&["{source}"])
            .map(|&word| word.to_owned())
            .collect(),
        ..Language::default()
    };
    let text: Vec<_> = said
        .iter()
        .flat_map(|line| [line, b"\n".as_slice()].concat())
        .collect();
    let program = Program {
        text: Some(text.into()),
        reach: Reach::Alone,
        ..Program::at(problem.origin().path.join("dialogue.said"))
    };
    session
        .build(
            &Languages(vec![language]),
            &program,
            Style::QuickToBuild,
            &|| session.is_cancelled(),
        )
        .is_ok_and(|player| {
            let entrant =
                BuiltSolution::new(problem, &player, Reference::time_limit(session, problem));
            talk(jury, entrant, case).is_ok_and(|played| is_same(&played, dialogue))
        })
}

fn talk(jury: &Jury, entrant: BuiltSolution, case: &Case) -> Result<Vec<u8>, Box<CaseResult>> {
    let mut result = jury.judge(
        &mut jury.session.worker(),
        &BuiltSolution {
            is_transcribed: true,
            ..entrant
        },
        case,
    );
    match result.transcript.take() {
        Some(transcript) if !result.verdict.is_failure() => Ok(transcript.dialogue),
        _ => Err(Box::new(result)),
    }
}

/// The error within is the reference's failure.
fn dialogue<'a>(
    jury: &Jury,
    reference: &Reference,
    lock: &Lock,
    case: &'a Case,
) -> Result<Result<Dialogue<'a>, Box<CaseResult>>> {
    let problem = jury.problem;
    let run = || talk(jury, reference.entrant(problem), case);
    let text = match run() {
        Ok(text) => text,
        Err(failure) => return Ok(Err(failure)),
    };
    let path = CasePaths::of(problem, &case.id)?.dialogue();
    let Some(hash) = stored_hash(problem, &path)? else {
        return Ok(Ok(Dialogue {
            id: &case.id,
            text,
            stored: Stored::Missing,
            varies: false,
        }));
    };
    let mut earlier = Vec::new();
    read::stored_text(&path, problem.is_raw())?
        .read_to_end(&mut earlier)
        .at(&path)?;
    let stored = match lock.dialogues.get(case.id.as_str()) {
        _ if is_same(&earlier, &text) => Stored::Same,
        Some(recorded) if *recorded == hash => Stored::Recorded,
        _ if is_possible(jury, case, &earlier) => Stored::Possible,
        Some(_) => Stored::Edited,
        None => Stored::Foreign,
    };
    let varies = stored == Stored::Recorded && run().is_ok_and(|again| !is_same(&again, &text));
    Ok(Ok(Dialogue {
        id: &case.id,
        text,
        stored,
        varies,
    }))
}

fn differs(id: &Id, varies: bool) -> Finding {
    let message = if varies {
        format!(
            "the dialogue of {id} differs from run to run, so the stored one is not checked; fix the seeds of the reference and the interactor"
        )
    } else {
        format!(
            "the dialogue of {id} was written by hand, and is not what the interactor says; `judge gen --answers` replaces it"
        )
    };
    Code::DialogueDiffers.about(id, message)
}

fn up_to_date(count: usize) -> Option<Finding> {
    (count > 0).then(|| Code::DialoguesUpToDate.counts(count, "sample dialogue", "up to date"))
}

/// For `judge check`. That the reference fails is found with the other solutions.
pub fn freshness(jury: &Jury, cases: &[Case]) -> Result<Vec<Finding>> {
    let problem = jury.problem;
    if !has_dialogues(problem) {
        return Ok(Vec::new());
    }
    let (reference, lock) = (Reference::of(jury.session, problem)?, Lock::read(problem)?);
    let (mut findings, mut current) = (Vec::new(), 0);
    for case in cases.iter().filter(|case| case.id.is_within(SAMPLES)) {
        let Ok(Dialogue {
            id, stored, varies, ..
        }) = dialogue(jury, &reference, &lock, case)?
        else {
            continue;
        };
        match stored {
            Stored::Same | Stored::Possible => current += 1,
            Stored::Missing => findings.push(Code::DialogueMissing.about(
                id,
                format!("{id} has no dialogue to show; `judge gen` records it"),
            )),
            Stored::Recorded if !varies => findings.push(Code::DialogueStale.about(
                id,
                format!("the dialogue of {id} is out of date; run `judge gen`"),
            )),
            Stored::Edited => findings.push(Code::DialogueStale.about(
                id,
                format!(
                    "the dialogue of {id} was edited, and is not what the interactor says; run `judge gen --answers`"
                ),
            )),
            _ => findings.push(differs(id, varies)),
        }
    }
    findings.extend(up_to_date(current));
    Ok(findings)
}

/// For `judge gen`. What a person wrote is replaced only if `renews_all`, and then kept as a copy.
pub fn record(jury: &Jury, renews_all: bool) -> Result<Vec<Finding>> {
    let problem = jury.problem;
    if !has_dialogues(problem) {
        return Ok(Vec::new());
    }
    let samples = problem.sample_indices();
    let ready = ReadyCases::for_some(jury, samples.iter().copied())?;
    // `gen` may just have removed one.
    let cases: Vec<_> = samples
        .into_iter()
        .map(|index| ready.case(index))
        .filter(|case| case.input.exists())
        .collect();
    let earlier = Lock::read(problem)?;
    let mut lock = earlier.clone();
    let (mut findings, mut written, mut current) = (Vec::new(), Vec::new(), 0);
    let reference = (!cases.is_empty())
        .then(|| Reference::of(jury.session, problem))
        .transpose()?;
    for (case, reference) in cases
        .iter()
        .filter_map(|case| Some((case, reference.as_ref()?)))
        .take_while(|_| !jury.session.is_cancelled())
    {
        let Dialogue {
            id,
            text,
            stored,
            varies,
        } = match dialogue(jury, reference, &earlier, case)? {
            Ok(dialogue) => dialogue,
            Err(failed) => {
                findings.push(reference.failure_on(&case.id, *failed));
                continue;
            }
        };
        let path = CasePaths::of(problem, id)?.dialogue();
        let existing = match stored {
            Stored::Same => {
                current += 1;
                continue;
            }
            Stored::Possible if !renews_all => {
                current += 1;
                continue;
            }
            Stored::Missing => Existing::Refuse,
            Stored::Recorded if !varies || renews_all => Existing::Discard,
            _ if renews_all => Existing::Keep,
            _ => {
                findings.push(differs(id, varies));
                continue;
            }
        };
        findings.extend(
            write::write([(&path, text.as_slice(), existing)])?
                .iter()
                .map(|backup| Code::BackedUp.about(id, backup)),
        );
        lock.dialogues
            .extend(stored_hash(problem, &path)?.map(|hash| (id.to_string(), hash)));
        written.push(id);
    }
    remove_obsolete(problem, &cases, &mut lock)?;
    if lock != earlier {
        lock.write(problem)?;
    }
    findings.extend((!written.is_empty()).then(|| {
        Code::Stored.about_all(
            &written,
            format!("recorded the dialogue of {}", listed(&written)),
        )
    }));
    findings.extend(up_to_date(current));
    Ok(findings)
}

/// Forgets the dialogues of samples that are gone. One that was edited keeps its file.
fn remove_obsolete(problem: &Problem, samples: &[Case], lock: &mut Lock) -> Result<()> {
    for (id, recorded) in lock.dialogues.clone() {
        if samples.iter().any(|case| case.id.as_str() == id) {
            continue;
        }
        let path = CasePaths::of(problem, &Id::new(&id))?.dialogue();
        if stored_hash(problem, &path)? == Some(recorded) {
            fs::remove_file(&path).at(&path)?;
        }
        lock.dialogues.remove(&id);
    }
    Ok(())
}
