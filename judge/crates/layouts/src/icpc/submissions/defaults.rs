//! What a submission is expected to get before `submissions.yaml` applies: by the name of its
//! folder, or by a comment in its source.

use crate::icpc::package::FormatVersion;
use crate::icpc::scoring::Grading;
use crate::parts;
use judge_base::model::{
    Expectation, ExpectationRule, OverallExpectation, TimeLimitUse, Verdict, Verdicts, is_points,
};

// The ICPC package format has only these four verdicts. Its tools report too much memory or output
// as a crash, and some of them report too much output as a wrong answer.
pub const AC: Verdicts = Verdicts::ACCEPTED;
pub const WA: Verdicts = Verdicts::of(Verdict::WrongAnswer).with(Verdict::OutputLimit);
pub const TLE: Verdicts = Verdicts::of(Verdict::TimeLimit);
pub const RTE: Verdicts = Verdicts::of(Verdict::RuntimeError)
    .with(Verdict::MemoryLimit)
    .with(Verdict::OutputLimit);

pub const SCORE_TAG: &str = "@EXPECTED_SCORE@";
/// This tag states the groups' grades for some contests' own scripts. No contest system reads it.
pub const GRADES_TAG: &str = "@EXPECTED_GRADES@";

/// Returns `None` unless the folder has a standard name.
pub fn by_folder(folder: &str, version: FormatVersion, grading: Grading) -> Option<Expectation> {
    let required = match folder {
        "partially_accepted" => return Some(partially_accepted(grading)),
        "accepted" => Verdicts::NONE,
        "wrong_answer" => WA,
        "time_limit_exceeded" => TLE,
        "run_time_error" => RTE,
        "rejected" => Verdicts::FAILURES,
        "brute_force" => TLE.union(RTE),
        _ => return None,
    };
    let permitted = match (version, folder) {
        (FormatVersion::Legacy, "time_limit_exceeded") => AC.union(TLE).union(WA),
        (FormatVersion::Legacy, "run_time_error") => Verdicts::ANY,
        _ => AC.union(required),
    };
    let mut expectation = if grading.uses_graders {
        overall(if required.is_empty() { AC } else { required }, None)
    } else {
        ExpectationRule::new(permitted, required).into()
    };
    let sets_time_limit = match version {
        FormatVersion::Legacy => folder == "accepted",
        FormatVersion::Modern => !permitted.overlaps(TLE),
    };
    if sets_time_limit {
        expectation.rules[0].time_limit_use = TimeLimitUse::MustFit;
    }
    Some(expectation)
}

/// The submission must miss the best score. Where graders decide, they must still accept it.
fn partially_accepted(grading: Grading) -> Expectation {
    let best_score = Some(grading.best_score.unwrap_or(f64::INFINITY));
    if grading.uses_graders {
        overall(AC, best_score)
    } else {
        overall(Verdicts::ANY, best_score)
    }
}

/// Demands one of the verdicts of the submission as a whole, and nothing of single cases.
fn overall(verdicts: Verdicts, short_of: Option<f64>) -> Expectation {
    Expectation {
        overall: Some(OverallExpectation { verdicts, short_of }),
        ..parts::permitting(Verdicts::ANY.union(verdicts)).into()
    }
}

/// Reads DOMjudge's `@EXPECTED_RESULTS@:` comment. The tag for scores may list verdicts too.
pub fn by_comment(texts: &[String]) -> Option<Expectation> {
    let line = after_tag(texts, "@EXPECTED_RESULTS@").or(after_tag(texts, SCORE_TAG))?;
    let line = line.to_uppercase().replace('-', "_");
    let listed = line.split([',', ' ', '\t']).map(|word| match word {
        "CORRECT" | "ACCEPTED" => AC,
        "WRONG_ANSWER" | "NO_OUTPUT" => WA,
        "TIMELIMIT" | "TIME_LIMIT_EXCEEDED" => TLE,
        "RUN_ERROR" | "RUN_TIME_ERROR" => RTE,
        "OUTPUT_LIMIT" => Verdicts::of(Verdict::OutputLimit),
        "COMPILER_ERROR" => Verdicts::of(Verdict::CompileError),
        _ => Verdicts::NONE,
    });
    let verdicts = listed.fold(Verdicts::NONE, Verdicts::union);
    (!verdicts.is_empty()).then(|| overall(verdicts, None))
}

/// Reads DOMjudge's `@EXPECTED_SCORE@:` comment, if that gives a number.
pub fn score_by_comment(texts: &[String]) -> Option<f64> {
    let word = after_tag(texts, SCORE_TAG)?.split_whitespace().next()?;
    word.parse().ok().filter(is_points)
}

/// The rest of the line after the tag and its colon, in the first text that has them.
fn after_tag<'a>(texts: &'a [String], tag: &str) -> Option<&'a str> {
    let tag = format!("{tag}:");
    texts
        .iter()
        .find_map(|text| text.split_once(&tag)?.1.lines().next())
}
