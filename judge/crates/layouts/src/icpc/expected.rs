//! What a submission is expected to get by its folder, or by a comment in its source.

use std::path::PathBuf;

use super::scoring::Best;
use judge_base::model::{Expectation, Overall, Rule, TimeRole, Verdict, Verdicts};
use judge_base::read;
use judge_base::read::MAX_CONFIG_BYTES;

/// The format has no verdicts for memory and output. Tools report them as a crash, and some report
/// too much output as a wrong answer.
pub const RTE: Verdicts = Verdicts::of(Verdict::RuntimeError)
    .with(Verdict::MemoryLimit)
    .with(Verdict::OutputLimit);
pub const WA: Verdicts = Verdicts::of(Verdict::WrongAnswer).with(Verdict::OutputLimit);
pub const TLE: Verdicts = Verdicts::of(Verdict::TimeLimit);
pub const AC: Verdicts = Verdicts::ACCEPTED;

pub fn by_folder(kind: &str, is_legacy: bool, best: Best) -> Option<Expectation> {
    let (required, also_permitted) = match kind {
        "accepted" | "partially_accepted" => (Verdicts::NONE, Verdicts::NONE),
        "wrong_answer" => (WA, Verdicts::NONE),
        "time_limit_exceeded" => (TLE, if is_legacy { WA } else { Verdicts::NONE }),
        "run_time_error" => (
            RTE,
            if is_legacy {
                Verdicts::ANY
            } else {
                Verdicts::NONE
            },
        ),
        "rejected" => (Verdicts::FAILURES, Verdicts::NONE),
        "brute_force" => (TLE.union(RTE), Verdicts::NONE),
        _ => return None,
    };
    let is_partial = kind == "partially_accepted";
    let mut rule = Rule::new(required.union(also_permitted).union(AC), required);
    let sets_time_limit = if is_legacy || is_partial {
        kind == "accepted"
    } else {
        !rule.permitted.overlaps(TLE)
    };
    if sets_time_limit {
        rule.time_role = TimeRole::MustFit;
    }
    let mut overall = None;
    if best.is_graded || is_partial {
        rule.permitted = Verdicts::ANY;
        rule.required = Verdicts::NONE;
        let passing = if best.is_graded { AC } else { Verdicts::ANY };
        overall = Some(Overall {
            verdicts: if required.is_empty() {
                passing
            } else {
                required
            },
            short_of: is_partial.then_some(best.score.unwrap_or(f64::INFINITY)),
        });
    }
    Some(Expectation {
        overall,
        ..rule.into()
    })
}

/// DOMjudge's `@EXPECTED_RESULTS@:` comment.
pub fn by_comment(sources: &[PathBuf]) -> Option<Expectation> {
    let line = sources.iter().find_map(|file| {
        let text = read::read_text(file, MAX_CONFIG_BYTES).ok()?;
        Some(
            text.split_once("@EXPECTED_RESULTS@:")?
                .1
                .lines()
                .next()?
                .to_uppercase()
                .replace('-', "_"),
        )
    })?;
    let each = line.split([',', ' ', '\t']).map(|word| match word {
        "CORRECT" | "ACCEPTED" => AC,
        "WRONG_ANSWER" | "NO_OUTPUT" => WA,
        "TIMELIMIT" | "TIME_LIMIT_EXCEEDED" => TLE,
        "RUN_ERROR" | "RUN_TIME_ERROR" => RTE,
        "OUTPUT_LIMIT" => Verdicts::of(Verdict::OutputLimit),
        "COMPILER_ERROR" => Verdicts::of(Verdict::CompileError),
        _ => Verdicts::NONE,
    });
    let verdicts = each.fold(Verdicts::NONE, Verdicts::union);
    if verdicts.is_empty() {
        return None;
    }
    let overall = Some(Overall {
        verdicts,
        short_of: None,
    });
    Some(Expectation {
        overall,
        ..Rule::new(Verdicts::ANY.union(verdicts), Verdicts::NONE).into()
    })
}

/// A comment that states a score or groups' grades, as some contests' own scripts read them.
pub fn unchecked_tag(sources: &[PathBuf]) -> Option<&'static str> {
    let mut texts = sources
        .iter()
        .filter_map(|file| read::read_text(file, MAX_CONFIG_BYTES).ok());
    texts.find_map(|text| {
        ["@EXPECTED_SCORE@", "@EXPECTED_GRADES@"]
            .into_iter()
            .find(|tag| text.contains(tag))
    })
}
