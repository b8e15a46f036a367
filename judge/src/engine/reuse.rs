//! `--incremental`: remembering results, and knowing when they still hold.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;

use super::{Judged, Prepared, Session, Trial};
use crate::build::Key;
use crate::exec::machine;
use crate::load::files;
use crate::model::{Case, Checker, Problem, Result, Verdict};

/// A hash of all that a case gives to programs.
pub fn case_key(case: &Case) -> Result<Key> {
    let mut key = Key::of("case").with_value((&case.args, &case.checker_args, case.comparison));
    for path in [&case.input].into_iter().chain(&case.answer) {
        key = key.with_file(path)?;
    }
    if let Some(folder) = &case.files {
        let mut paths = files::below(folder, |_| true, &mut Vec::new());
        paths.sort();
        for path in paths {
            key = key.with(files::relative(&path, folder)).with_file(&path)?;
        }
    }
    Ok(key)
}

/// A hash of the problem's rules, other than its programs and its time limit.
pub fn rules_key(problem: &Problem) -> Key {
    let comparison = match problem.checker {
        Checker::Builtin(comparison) => Some(comparison),
        Checker::Programs(_) => None,
    };
    let tools = problem.checker_programs().iter().chain(&problem.interactor);
    Key::of("rules")
        .with_value((
            comparison,
            tools.map(|tool| tool.protocol).collect::<Vec<_>>(),
            problem.needs_answer,
            problem.passes,
        ))
        .with_value((
            problem.memory_limit,
            problem.output_limit,
            problem.tool_limits,
        ))
        .with_value((&problem.input_file, &problem.output_file, problem.raw))
}

/// The results of one program under one set of rules. Each is added as it comes, on a line of its
/// own, so that a killed judge loses none.
pub struct Memory {
    known: HashMap<String, String>,
    log: Option<File>,
}

impl Memory {
    pub fn open(session: &Session, trial: &Trial) -> Self {
        static MACHINE: LazyLock<Key> = LazyLock::new(|| {
            Key::of("machine").with_value((machine::describe(), machine::stack_ceiling()))
        });
        let Prepared {
            checkers,
            interactor,
            problem,
            ..
        } = trial.prepared;
        let key = MACHINE
            .with(rules_key(problem))
            .with_value((trial.limits, session.options.sandbox));
        let key = checkers
            .iter()
            .chain(interactor)
            .chain([trial.program])
            .fold(key, |key, built| key.with(built.key));
        let cache = &session.builder.cache;
        let text = cache.read_note(key).unwrap_or_default();
        let lines = text.split(|byte| *byte == b'\n').filter_map(|line| {
            let (check, rest) = str::from_utf8(line).ok()?.split_once(' ')?;
            let (case, judged) = rest.split_once(' ').filter(|_| checksum(rest) == check)?;
            Some((case.to_owned(), judged.to_owned()))
        });
        Self {
            known: lines.collect(),
            log: cache.open_note(key),
        }
    }

    pub fn recall(&self, prepared: &Prepared, case: usize) -> Option<Judged> {
        let mut judged: Judged =
            serde_json::from_str(self.known.get(&key_of(prepared, case)?)?).ok()?;
        judged.result.reused = true;
        Some(judged)
    }

    pub fn remember(&self, prepared: &Prepared, case: usize, judged: &Judged) {
        let result = &judged.result;
        let is_firm = !(judged.is_volatile
            || result.close
            || result.rerun_alone
            || result.verdict == Verdict::JudgeError);
        // The files may have changed while it ran.
        let now = || {
            case_key(&prepared.cases[case])
                .ok()
                .map(|key| key.to_string())
        };
        if is_firm
            && let (Some(mut log), Some(key), Ok(text)) = (
                self.log.as_ref(),
                key_of(prepared, case),
                serde_json::to_string(judged),
            )
            && now().as_ref() == Some(&key)
        {
            let record = format!("{key} {text}");
            let _ = log.write_all(format!("\n{} {record}\n", checksum(&record)).as_bytes());
        }
    }
}

fn checksum(record: &str) -> String {
    blake3::hash(record.as_bytes()).to_hex()[..8].to_owned()
}

fn key_of(prepared: &Prepared, case: usize) -> Option<String> {
    let key = prepared.case_keys[case].get_or_init(|| case_key(&prepared.cases[case]).ok());
    key.map(|key| key.to_string())
}
