//! The third step: turns what was observed into a verdict and a score. This file is pure.
//!
//! A case's *worth* is what it can score, and an *award* is what a checker gave.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::ending::{Decision, Ending};
use super::failure::Failure;
use judge_base::model::units::{millis, show_number};
use judge_base::model::{
    Award, AwardRule, Case, CaseResult, Evidence, KeptFiles, Objective, RecordedInput,
    SCORE_PRECISION, Transcript, Verdict, Worth,
};
use judge_exec::{Exit, Outcome, Stop, signals};

/// All that one run of a case showed.
///
/// It does not depend on the case's points, so cases with the same files can share it.
/// `--incremental` stores only repeatable observations, for which the skipped fields are not set.
#[derive(Clone, Serialize, Deserialize)]
pub struct Observation {
    pub ending: Ending,
    pub measured: Option<Measured>,
    /// The number of the last pass, in a problem that has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pass: Option<u32>,
    /// The ending in words, with any detail that the hints have added.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    #[serde(skip)]
    pub input: Option<Box<RecordedInput>>,
    #[serde(skip)]
    pub transcript: Option<Box<Transcript>>,
    #[serde(skip)]
    pub kept: Option<Box<KeptFiles>>,
    /// A first run timed out, perhaps because of others, so this is a second run made alone.
    #[serde(skip)]
    pub rerun_alone: bool,
    /// The observation comes from the cache of `--incremental`.
    #[serde(skip)]
    pub reused: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Measured {
    pub outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interactor_cpu: Option<Duration>,
    /// The time or the memory was close to its limit.
    #[serde(skip)]
    pub close: bool,
}

impl Observation {
    pub fn of(ending: Ending) -> Self {
        Self {
            message: ending.to_string(),
            ending,
            measured: None,
            pass: None,
            evidence: None,
            input: None,
            transcript: None,
            kept: None,
            rerun_alone: false,
            reused: false,
        }
    }

    /// Whether another run is sure to end alike, whatever else the machine is doing.
    pub fn is_repeatable(&self) -> bool {
        let Some(Measured { outcome, close, .. }) = self.measured else {
            return false;
        };
        let was_disturbed = match (outcome.stopped, outcome.exit) {
            (None, Exit::Signal(signal)) => signals::is_external(signal),
            (stopped, _) => matches!(stopped, Some(Stop::Deadline { .. })),
        };
        let is_broken = matches!(self.ending, Ending::Broken(_));
        let may_vary = close || was_disturbed || self.rerun_alone || is_broken;
        !may_vary
    }
}

/// The verdict before any award is weighed.
pub fn verdict_of(ending: &Ending) -> Verdict {
    match ending {
        Ending::Checked(Decision::Accepted { .. }) => Verdict::Accepted,
        Ending::Checked(Decision::Rejected { .. }) => Verdict::WrongAnswer,
        Ending::Checked(Decision::NoAnswer) => Verdict::Ran,
        Ending::Broken(_) => Verdict::JudgeError,
        Ending::Failed(failure) => match failure {
            Failure::Memory { .. } | Failure::HeapFull => Verdict::MemoryLimit,
            Failure::Cpu { .. } | Failure::Deadline { .. } => Verdict::TimeLimit,
            Failure::Output { .. } => Verdict::OutputLimit,
            Failure::Tasks { .. } | Failure::Signal(_) | Failure::ExitCode(_) => {
                Verdict::RuntimeError
            }
            Failure::MissingFile(_) | Failure::LeftEarly => Verdict::WrongAnswer,
        },
    }
}

pub fn grade(case: &Case, observation: Observation) -> CaseResult {
    let (worth, measured) = (case.rules.worth, observation.measured);
    let mut verdict = verdict_of(&observation.ending);
    let mut message = observation.message;
    let mut score = worth.rejected;
    if let Ending::Checked(Decision::Accepted { award, .. }) = observation.ending {
        match score_of(award, worth) {
            Ok(earned) => score = earned,
            Err((instead, reason)) => {
                verdict = instead;
                message = format!("{reason}\n{message}").trim_end().to_owned();
            }
        }
    }
    if let Some(pass) = observation.pass
        && verdict.is_failure()
    {
        message = format!("pass {pass}: {message}");
    }
    // An open-ended score has no value that stands for a failure.
    let has_score = verdict == Verdict::Accepted || worth.award_rule != AwardRule::Raw;
    let is_short_of = |most| Objective::Highest.is_worse(score, most);
    CaseResult {
        id: case.id.to_string(),
        verdict,
        message,
        score: has_score.then_some(score),
        partial: verdict == Verdict::Accepted && worth.most().is_some_and(is_short_of),
        cpu_ms: measured.map(|measured| millis(measured.outcome.cpu)),
        wall_ms: measured.map(|measured| millis(measured.outcome.wall)),
        memory_kib: measured.map(|measured| measured.outcome.peak_memory / 1024),
        interactor_cpu_ms: measured.and_then(|measured| measured.interactor_cpu.map(millis)),
        close: measured.is_some_and(|measured| measured.close),
        rerun_alone: observation.rerun_alone,
        reused: observation.reused,
        evidence: observation.evidence,
        input: observation.input,
        transcript: observation.transcript,
        kept: observation.kept,
    }
}

/// What an accepted output scores. If the problem's rules refuse its award, the error holds the
/// verdict to give in place of AC, and the reason.
fn score_of(award: Option<Award>, worth: Worth) -> Result<f64, (Verdict, String)> {
    let full = worth.accepted;
    let checker_error = |reason: &str| Err((Verdict::JudgeError, reason.to_owned()));
    let score = match (worth.award_rule, award) {
        (AwardRule::Required | AwardRule::Raw, None)
        | (AwardRule::Required, Some(Award::Share(_))) => {
            return checker_error("the checker must give each accepted output a score");
        }
        (AwardRule::Forbidden, Some(_)) => {
            return checker_error(
                "the checker gave a score where the problem takes none; \
                 `validation: custom score` allows one",
            );
        }
        (AwardRule::Ignored, _) | (_, None) => full,
        (_, Some(Award::Share(share))) => share * full,
        (AwardRule::Scaled(unit), Some(Award::Points(points))) => points * unit * full,
        (AwardRule::Bounded, Some(Award::Points(points)))
            if !(0.0..=full + SCORE_PRECISION).contains(&points) =>
        {
            let full = show_number(full, 6);
            return checker_error(&format!(
                "the checker gave {points} points, and the case is worth 0 to {full}"
            ));
        }
        (_, Some(Award::Points(points))) => points,
    };
    if worth.award_rule == AwardRule::AllOrNothing && score < full - SCORE_PRECISION {
        let reason = format!("only a partial score of {}", show_number(score, 6));
        return Err((Verdict::WrongAnswer, reason));
    }
    Ok(score)
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_base::model::Error;

    fn graded(ending: Ending, worth: Worth) -> (&'static str, f64) {
        let mut case = Case::default();
        case.rules.worth = worth;
        let result = grade(&case, Observation::of(ending));
        (result.verdict.code(), result.score.unwrap())
    }

    #[test]
    fn an_award_counts_as_the_cases_worth_says() {
        let share = |share| Some(Award::Share(share));
        let points = |points| Some(Award::Points(points));
        for (rule, award, expected) in [
            (AwardRule::AllOrNothing, None, ("AC", 10.0)),
            (AwardRule::AllOrNothing, share(1.0), ("AC", 10.0)),
            (AwardRule::AllOrNothing, share(0.99), ("WA", 0.0)),
            (AwardRule::AllOrNothing, points(9.0), ("WA", 0.0)),
            (AwardRule::Bounded, share(0.5), ("AC", 5.0)),
            (AwardRule::Bounded, points(7.0), ("AC", 7.0)),
            (AwardRule::Bounded, points(11.0), ("JE", 0.0)),
            (AwardRule::Bounded, points(-1.0), ("JE", 0.0)),
            (AwardRule::Scaled(0.01), points(50.0), ("AC", 5.0)),
            (AwardRule::Unbounded, points(99.0), ("AC", 99.0)),
            (AwardRule::Required, points(99.0), ("AC", 99.0)),
            (AwardRule::Required, share(1.0), ("JE", 0.0)),
            (AwardRule::Required, None, ("JE", 0.0)),
            (AwardRule::Forbidden, points(10.0), ("JE", 0.0)),
            (AwardRule::Ignored, points(1.0), ("AC", 10.0)),
        ] {
            let ending = Ending::Checked(Decision::Accepted {
                message: String::new(),
                award,
            });
            assert_eq!(
                graded(ending, Worth::new(10.0, rule)),
                expected,
                "{rule:?} {award:?}"
            );
        }
    }

    #[test]
    fn every_other_ending_has_its_verdict_and_the_score_of_a_rejection() {
        for (ending, verdict) in [
            (
                Ending::Checked(Decision::Rejected {
                    message: String::new(),
                    evidence: Box::default(),
                }),
                "WA",
            ),
            (Ending::Checked(Decision::NoAnswer), "RAN"),
            (Ending::Broken(Error::new("")), "JE"),
            (Ending::Failed(Failure::HeapFull), "MLE"),
            (Ending::Failed(Failure::Output { limit: 1 }), "OLE"),
            (Ending::Failed(Failure::Tasks { limit: 1 }), "RE"),
            (Ending::Failed(Failure::LeftEarly), "WA"),
        ] {
            assert_eq!(
                graded(
                    ending,
                    Worth {
                        rejected: -1.0,
                        ..Worth::default()
                    }
                ),
                (verdict, -1.0)
            );
        }
    }
}
