//! The keys that `judge run --watch` takes between runs.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::args::Args;
use crate::cli::destination;
use crate::report::events::{ListedCase, ListedProblem};
use crate::report::{self, Stream, key_case};
use judge_base::model::paths::{as_argument, display_path};
use judge_base::model::{CaseResult, Error, Result, RunResult, SolutionResult, Verdict};
use judge_base::sys::terminal::Keys;
use judge_base::sys::write::{self, Existing};
use judge_base::sys::{files, shell};

pub const POLL: Duration = Duration::from_millis(5);

/// Why the wait between two runs has ended.
#[derive(PartialEq)]
pub enum Request {
    /// A file has changed, or the watch is over.
    Changed,
    Rerun,
    /// The cases that were not run are needed, to show the failure after this one.
    FindMoreFailures(Option<CaseName>),
    /// A key has printed something, which the next report must not clear away.
    RunBelow,
    Stress,
    Quit,
}

impl Request {
    pub fn runs_all_cases(&self) -> bool {
        matches!(self, Self::Rerun | Self::FindMoreFailures(_))
    }
}

/// The ids of a problem, a solution and a case.
type CaseName = [String; 3];

/// A case that failed, or whose output only the user can judge.
struct OpenCase<'a> {
    problem: &'a ListedProblem,
    solution: &'a SolutionResult,
    result: &'a CaseResult,
}

impl OpenCase<'_> {
    fn name(&self) -> CaseName {
        [&self.problem.id, &self.solution.id, &self.result.id].map(String::clone)
    }

    fn listed(&self) -> Option<&ListedCase> {
        self.problem
            .cases
            .iter()
            .find(|case| case.id == self.result.id)
    }

    /// The output, and the path at which it would be the answer.
    fn acceptable(&self) -> Option<(&Path, &Path)> {
        let kept = self.result.kept.as_ref()?;
        if !kept.can_be_answer {
            return None;
        }
        Some((&kept.output, &self.listed()?.new_answer.as_ref()?.0))
    }
}

pub struct Prompt<'a> {
    args: &'a Args,
    result: &'a RunResult,
    problems: &'a [ListedProblem],
    open_cases: Vec<OpenCase<'a>>,
    /// The position in `open_cases` of the case that the keys are about.
    current: usize,
}

pub fn clear_screen() {
    let _ = destination::print(b"\x1b[H\x1b[2J");
}

impl<'a> Prompt<'a> {
    pub fn new(args: &'a Args, result: &'a RunResult, problems: &'a [ListedProblem]) -> Self {
        let mut open_cases = Vec::new();
        for judged in &result.problems {
            let Some(problem) = problems.iter().find(|it| it.id == judged.id) else {
                continue;
            };
            for solution in &judged.solutions {
                let has_failed = solution.as_expected == Some(false);
                let is_open = |case: &&CaseResult| match case.verdict {
                    Verdict::Ran => true,
                    Verdict::CompileError => false,
                    verdict => has_failed && verdict.is_failure(),
                };
                let cases = solution.cases.iter().filter(is_open);
                open_cases.extend(cases.map(|result| OpenCase {
                    problem,
                    solution,
                    result,
                }));
            }
        }
        // The keys start at the failure that the report has explained.
        let is_explained = |open: &OpenCase| {
            open.result.verdict.is_failure()
                && key_case(open.solution).is_some_and(|key| key.id == open.result.id)
        };
        let current = open_cases.iter().position(is_explained).unwrap_or(0);
        Self {
            args,
            result,
            problems,
            open_cases,
            current,
        }
    }

    /// Acts on keys while `must_wait` holds. `earlier` is what led to the last run.
    pub fn run(
        &mut self,
        mut keys: Keys,
        earlier: Request,
        must_wait: &dyn Fn() -> bool,
    ) -> Request {
        let has_run_all = earlier.runs_all_cases();
        if let Request::FindMoreFailures(name) = earlier {
            let is_named = |open: &OpenCase| Some(open.name()) == name;
            self.current = self
                .open_cases
                .iter()
                .position(is_named)
                .unwrap_or(self.current);
            self.show_next();
        }
        self.print_keys();
        while must_wait() {
            // Several characters at once are a paste or an arrow key, which must not act as keys.
            match keys.typed().as_str() {
                "q" => return Request::Quit,
                "r" | "\n" | "\r" => return Request::Rerun,
                "n" if !has_run_all && self.has_unrun_cases() => {
                    let current = self.open_cases.get(self.current);
                    return Request::FindMoreFailures(current.map(OpenCase::name));
                }
                "n" => self.show_next(),
                "a" => match self.accept() {
                    Ok(()) => return Request::RunBelow,
                    Err(error) => report::print_error(&error),
                },
                "s" => return Request::Stress,
                _ => {
                    std::thread::sleep(POLL);
                    continue;
                }
            }
            self.print_keys();
        }
        Request::Changed
    }

    fn print_keys(&self) {
        let mut keys = vec!["r rerun".to_owned()];
        if let Some(open) = self.open_cases.get(self.current) {
            keys.push("n next failure".to_owned());
            if open.acceptable().is_some() {
                keys.push(format!("a accept the output of {}", open.result.id));
            }
        }
        keys.extend(["s stress", "q quit"].map(str::to_owned));
        report::print_note(&format!("watching for changes: {}", keys.join(", ")));
    }

    fn has_unrun_cases(&self) -> bool {
        let mut cases = self.open_cases.iter().flat_map(|open| &open.solution.cases);
        cases.any(|case| case.verdict == Verdict::Skipped)
    }

    fn show_next(&mut self) {
        let count = self.open_cases.len();
        if count == 0 {
            return report::print_note("nothing has failed");
        }
        self.current = (self.current + 1) % count;
        let OpenCase {
            solution, result, ..
        } = &self.open_cases[self.current];
        clear_screen();
        let (number, verdict) = (self.current + 1, result.verdict);
        report::print_line(&format!(
            "{number} of {count}: {} gets {verdict}",
            solution.id
        ));
        Stream::Stdout.print_case(result);
    }

    fn accept(&self) -> Result<()> {
        let open = self.open_cases.get(self.current);
        let open = open.ok_or_else(|| {
            Error::new("there is nothing to accept: no case has failed or lacks an answer")
        })?;
        let Some((output, answer)) = open.acceptable() else {
            let remedy = "that takes a source that you named, a run that ended by itself, and a case in files of your own";
            let message = format!("the output of {} cannot be accepted", open.result.id);
            return Err(Error::new(message).remedy(remedy));
        };
        let backups = write::write([(answer, files::open(output)?, Existing::Keep)])?;
        clear_screen();
        report::print_good(&format!("wrote {}", display_path(answer)));
        for backup in backups {
            report::print_advice(&backup.to_string());
        }
        Ok(())
    }

    /// Searches for an input that breaks the first solution of the report, which is the one that
    /// was saved last, and stores it as a case.
    pub fn stress(&self) -> Result<()> {
        let first = self.result.problems.first().and_then(|judged| {
            let problem = self.problems.iter().find(|it| it.id == judged.id)?;
            let id = &judged.solutions.first()?.id;
            Some((problem, problem.solutions.iter().find(|it| it.id == *id)?))
        });
        let (problem, solution) =
            first.ok_or_else(|| Error::new("there is no solution to test"))?;
        let mut words = vec![
            "judge".to_owned(),
            "stress".to_owned(),
            as_argument(&solution.path.0),
        ];
        if let Some(name) = &self.args.problem {
            words.push(format!("--problem={name}"));
        }
        if let Some(path) = &solution.brute_force {
            words.extend(["--against".to_owned(), as_argument(&path.0)]);
        }
        // A setter's cases need the validators, which `--save` calls.
        if problem.is_contestants {
            if let Some(new) = &problem.new_case {
                words.extend(["--out".to_owned(), as_argument(&new.input.0)]);
            }
            let skipped = self.args.skip_case.iter();
            words.extend(skipped.map(|glob| format!("--skip-case={glob}")));
        }
        words.extend(self.args.shared_flags());
        words.extend(self.args.building.env_flags());
        clear_screen();
        report::print_note(&Vec::from_iter(words.iter().map(|word| shell::word(word))).join(" "));
        crate::cli::run_words(words.into_iter().map(OsString::from));
        report::print_line("");
        Ok(())
    }
}
