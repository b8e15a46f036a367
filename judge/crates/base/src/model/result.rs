//! Results, in the shape of the JSON report. Fields may be added, never removed or changed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::evidence::{KeptFiles, Transcript};
use super::{Error, Evidence, Objective, RecordedInput, RecordedRun, ShardInfo, Verdict, Warning};

pub const RESULT_VERSION: u32 = 1;

/// The results of `judge run` or `judge merge`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RunResult {
    pub version: u32,
    /// Whether the exit code is 0.
    pub ok: bool,
    /// False after an interruption or `--fail-fast`.
    pub complete: bool,
    /// How many cases of these problems were not asked for, or are not here.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cases_left_out: usize,
    /// What could not be loaded or done.
    pub errors: Vec<Error>,
    #[serde(default)]
    pub warnings: Vec<String>,
    #[serde(default)]
    pub wall_ms: f64,
    /// Where it ran: several after a merge of shards from differing hardware.
    #[serde(default)]
    pub machines: Vec<Machine>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardInfo>,
    /// The title of the contest that the problems are in, if there are several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub problems: Vec<ProblemResult>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Machine {
    pub cpu: String,
    pub kernel: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ProblemResult {
    pub id: String,
    pub time_limit_ms: u64,
    /// The limit came from the running times of the right solutions.
    #[serde(default)]
    pub time_limit_inferred: bool,
    #[serde(default)]
    pub memory_limit_kib: u64,
    /// How output is checked, in a few words.
    #[serde(default)]
    pub checker: String,
    #[serde(default)]
    pub case_count: usize,
    /// Where the cases were found, if they had to be looked for.
    #[serde(default)]
    pub cases_from: Option<String>,
    #[serde(default)]
    pub max_score: Option<f64>,
    /// Only a heuristic problem has one. Its cases have open-ended scores, and no answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<Objective>,
    /// The groups of a `problem.toml`, in the order in which it declares them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub declared_groups: Vec<String>,
    pub solutions: Vec<SolutionResult>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct SolutionResult {
    pub id: String,
    /// The verdict of the first case that failed, or AC.
    pub verdict: Verdict,
    /// Null if the solution was skipped.
    pub as_expected: Option<bool>,
    /// The solution should fail, and passed the cases that ran. Those were not all of the
    /// problem's own, so it is still `as_expected`.
    #[serde(default, skip_serializing_if = "is_false")]
    pub uncaught: bool,
    pub score: Option<f64>,
    /// The verdict that an ICPC package's graders give the whole run, if the solution's expectation
    /// is about that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub graded_verdict: Option<Verdict>,
    /// The source file or folder.
    #[serde(default)]
    pub path: String,
    #[serde(default)]
    pub language: String,
    /// What was expected, in words that can follow "expected": `AC`, `WA`, `a score of 30`.
    #[serde(default)]
    pub expected: String,
    /// The case to look at: the first that was not permitted, else the first that failed.
    #[serde(default)]
    pub decisive_case: Option<String>,
    /// A message that is about no single case: the compiler's, or the reason for a SKIP or a JE.
    #[serde(default)]
    pub message: String,
    /// The compiler's warnings about likely bugs, if the solution failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The shell command, already quoted, that repeats an unexpected result.
    #[serde(default)]
    pub rerun: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// How the run was recorded, if the problem is heuristic.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<Box<RecordedRun>>,
    /// The same cases in the same order for every solution of a problem.
    pub cases: Vec<CaseResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GroupResult {
    pub id: String,
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CaseResult {
    pub id: String,
    pub verdict: Verdict,
    pub cpu_ms: Option<f64>,
    pub wall_ms: Option<f64>,
    pub memory_kib: Option<u64>,
    /// Free wording, which may span lines.
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interactor_cpu_ms: Option<f64>,
    /// The output was accepted, but with less than the case's full score.
    #[serde(default, skip_serializing_if = "is_false")]
    pub partial: bool,
    /// Time or memory came within 10% of its limit, on either side.
    #[serde(default, skip_serializing_if = "is_false")]
    pub close: bool,
    /// The case timed out while the machine was busy, and so was run again alone.
    #[serde(default, skip_serializing_if = "is_false")]
    pub rerun_alone: bool,
    /// Taken from an earlier run by `--incremental`.
    #[serde(default, skip_serializing_if = "is_false")]
    pub reused: bool,
    /// Kept for the decisive case, and for a solution's first 20 that failed or had no answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    /// What a recorded run knows of the input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<Box<RecordedInput>>,
    #[serde(skip)]
    pub transcript: Option<Box<Transcript>>,
    #[serde(skip)]
    pub kept: Option<Box<KeptFiles>>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

fn is_false(flag: &bool) -> bool {
    !flag
}

impl RunResult {
    /// Records the warning, as an error if it fails the run. `strict` is the flag `--strict`.
    pub fn add_warning(&mut self, warning: Warning, strict: bool) {
        if warning.fails_run(strict) {
            self.errors.push(warning.into_error());
        } else {
            self.warnings.push(warning.to_string());
        }
    }

    pub fn solutions(&self) -> impl Iterator<Item = &SolutionResult> {
        self.problems.iter().flat_map(|problem| &problem.solutions)
    }

    /// Sets `ok`. A run in which nothing was judged has failed, unless it is only a shard.
    pub fn conclude(&mut self) {
        let judged_any = self
            .solutions()
            .any(|solution| solution.verdict != Verdict::Skipped);
        if self.complete && self.shard.is_none() && self.errors.is_empty() && !judged_any {
            let error = if self.solutions().next().is_some() {
                Error::new("nothing was judged: every solution was skipped")
                    .remedy("each one's row gives the reason; `judge doctor` shows the toolchains")
            } else {
                Error::new("nothing to judge: there are no solutions")
                    .remedy("name a source file, or add one to the solutions folder")
            };
            self.errors.push(error);
        }
        self.ok = self.complete && self.exit_code() == 0;
    }

    /// The exit code, unless the run was interrupted.
    pub fn exit_code(&self) -> u8 {
        if !self.errors.is_empty() || self.solutions().any(SolutionResult::has_judge_error) {
            2
        } else if self.solutions().any(|s| s.as_expected == Some(false)) {
            1
        } else {
            0
        }
    }
}

impl SolutionResult {
    pub fn has_judge_error(&self) -> bool {
        let mut verdicts = self.cases.iter().map(|case| case.verdict);
        self.verdict == Verdict::JudgeError || verdicts.any(|v| v == Verdict::JudgeError)
    }

    /// The words " on CASE", to follow the solution's verdict, or an empty string.
    pub fn place_of_verdict(&self) -> String {
        self.decisive_case
            .as_ref()
            .map(|case| format!(" on {case}"))
            .unwrap_or_default()
    }

    pub fn decisive(&self) -> Option<&CaseResult> {
        let id = self.decisive_case.as_ref()?;
        self.cases.iter().find(|case| case.id == *id)
    }
}

impl CaseResult {
    pub fn skipped(id: &str) -> Self {
        Self {
            id: id.to_owned(),
            ..Self::default()
        }
    }
}
