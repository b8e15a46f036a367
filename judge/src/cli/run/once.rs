//! Loads everything that the flags select, and judges it once.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::args::Args;
use super::{heuristic, rerun};
use crate::cli::contest::contest_title;
use crate::cli::flags::{NOTHING_REUSED, patterns};
use crate::cli::loading::open_loader;
use crate::cli::{listing, recorded};
use crate::report::events::{self, ListedProblem};
use crate::report::{self, Terminal};
use judge_base::cache::{Cache, CacheEntry};
use judge_base::model::{
    Error, Event, Pattern, Problem, RESULT_VERSION, Result, RunResult, Warning, WarningKind,
};
use judge_engine::{
    JudgingSettings, Listener, Options, RunExtent, RunScope, Session, StoppingRule,
    UnexpectedResult,
};
use judge_layouts::{Loaded, Loader, Overrides, Selection, load_selection};

/// The problems of a run, loaded and not yet judged.
pub struct LoadedRun<'a> {
    args: &'a Args,
    /// The loader keeps unpacked archives from being evicted from the cache. It is `None` if
    /// loading could not start.
    loader: Option<(Loader, Arc<Cache>)>,
    pub loaded: Loaded,
}

pub struct FinishedRun {
    pub result: RunResult,
    /// The user's files that the compilers read, which `--watch` must watch too.
    pub libraries: BTreeSet<PathBuf>,
}

/// What is not settled by the flags, and under `--watch` differs from one run to the next.
#[derive(Default)]
pub struct ThisRun<'a> {
    /// A case to try first.
    pub first_case: Option<String>,
    /// The solutions with these files go first.
    pub first_sources: Vec<PathBuf>,
    /// Every case is run, as with `--all`.
    pub runs_all_cases: bool,
    /// Setting this ends the run early.
    pub cancel: Arc<AtomicBool>,
    /// The folder for the outputs of the named sources, in place of `--keep-output`.
    pub outputs: Option<&'a CacheEntry>,
}

impl<'a> LoadedRun<'a> {
    pub fn load(args: &'a Args) -> Self {
        Self::try_load(args).unwrap_or_else(|error| Self {
            args,
            loader: None,
            loaded: Loaded {
                errors: vec![error],
                ..Loaded::default()
            },
        })
    }

    fn try_load(args: &'a Args) -> Result<Self> {
        let overrides = Overrides {
            solutions: patterns(&args.solution),
            no_expect: args.no_expect,
            build: args.building.overrides()?,
            objective: args.heuristic.objective,
            seeds: args.heuristic.seeds.clone(),
            sweeps: args.sweep.clone(),
            needs_no_tools: args.list,
            ..args.rules.overrides()?
        };
        let selection = Selection {
            paths: args.paths.clone(),
            problem: args.problem.clone(),
            tests: args.tests.clone(),
            takes_loose_sources: true,
            allows_no_cases: args.list,
            skips_without_interactor: !args.strict,
            author_per: args.author_per,
        };
        let (cache, mut loader) = open_loader()?;
        let mut loaded = load_selection(&mut loader, &selection, &overrides);
        if !args.case.is_empty() {
            loaded.allow_missing_cases();
        }
        // An editor must list the cases even when they are not fit to judge, so as to mend them.
        if !args.list {
            loaded = loaded.ready_to_judge();
            heuristic::prepare(args, &overrides, &mut loaded)?;
        }
        note_missing_solutions(&mut loaded, &args.solution);
        Ok(Self {
            args,
            loader: Some((loader, cache)),
            loaded,
        })
    }

    pub fn list(&self) -> Vec<ListedProblem> {
        let Some((_, cache)) = &self.loader else {
            return Vec::new();
        };
        let scope = scope(self.args, Vec::new());
        let list = |problem| listing::list(problem, &scope, cache);
        self.loaded.problems.iter().map(list).collect()
    }

    /// Judges, and prints the results as they come.
    pub fn judge(self, this_run: ThisRun) -> FinishedRun {
        let args = self.args;
        if args.events {
            events::start(&self.list(), None);
        }
        let settings = settings(args, &this_run);
        let Loaded {
            problems,
            errors,
            warnings,
            named_sources,
        } = self.loaded;
        let mut result = RunResult {
            version: RESULT_VERSION,
            complete: true,
            errors,
            ..RunResult::default()
        };
        for warning in warnings {
            result.add_warning(warning, args.strict);
        }
        let options = options(args, this_run.cancel);
        if args.incremental && !options.can_reuse_results() {
            result.add_warning(
                Warning::new(WarningKind::Machine, NOTHING_REUSED),
                args.strict,
            );
        }
        let mut listener = RunListener {
            terminal: terminal(args, !named_sources.is_empty()),
            rerun_flags: args.rerun_flags(),
            time_factor: options.time_factor,
        };
        if problems.len() > 1 {
            result.title = contest_title(&problems);
        }
        let mut session = None;
        if let Some((_, cache)) = &self.loader {
            let started = args.running.sandbox_warning(&problems).and_then(|warning| {
                if let Some(warning) = warning {
                    result.add_warning(warning, args.strict);
                }
                Session::new(cache.clone(), &problems, options)
            });
            match started {
                Ok(started) => session = Some(started),
                Err(error) => result.errors.push(error),
            }
        }
        for error in &result.errors {
            listener.event(Event::Error(error));
        }
        for warning in &result.warnings {
            listener.event(Event::Warning(warning));
        }
        let mut libraries = BTreeSet::new();
        if let Some(session) = session {
            judge_engine::run(
                &session,
                &problems,
                &scope(args, this_run.first_sources),
                &settings,
                &mut result,
                &mut listener,
            );
            libraries = session.builder.libraries_used();
        }
        recorded::conclude(&result, &mut listener.terminal);
        listener.terminal.finish(&result);
        events::note_result(&result);
        FinishedRun { result, libraries }
    }
}

fn terminal(args: &Args, has_named_sources: bool) -> Terminal {
    let mut terminal = args.reports.terminal();
    if has_named_sources {
        terminal.show_more_stderr();
    }
    if args.watch {
        terminal.keep_verdicts_visible();
    }
    terminal
}

fn scope(args: &Args, first_sources: Vec<PathBuf>) -> RunScope {
    RunScope {
        cases: patterns(&args.case),
        skipped_cases: patterns(&args.skip_case),
        first_sources,
        shard: args.shard,
        trusts_generated: false,
    }
}

fn options(args: &Args, cancel: Arc<AtomicBool>) -> Options {
    Options {
        cancel,
        generation_progress: if args.reports.quiet {
            None
        } else {
            Some(&report::GenerationCounter)
        },
        kept_output: args.keep_output.clone(),
        debug: args.rules.run.debug,
        ..args.running.options()
    }
}

fn settings(args: &Args, this_run: &ThisRun) -> JudgingSettings {
    let own_folder = this_run.outputs.map(|folder| folder.path.clone());
    JudgingSettings {
        stopping: StoppingRule {
            extent: if args.all || this_run.runs_all_cases {
                RunExtent::AllCases
            } else {
                RunExtent::UntilSettled
            },
            fail_fast: args.fail_fast,
            at_first_timeout: false,
            first_case: this_run.first_case.clone(),
        },
        incremental: args.incremental,
        keeps_only_named: own_folder.is_some(),
        keep_output: own_folder.or(args.keep_output.clone()),
        reports_steps: args.events,
        records: Some(heuristic::record_settings(args)),
        strict: args.strict,
        transcribes: args.reports.verbose,
    }
}

/// Warns of problems without solutions, and of `--solution` patterns that match none. If no
/// solution is left at all, that is an error.
fn note_missing_solutions(loaded: &mut Loaded, patterns: &[String]) {
    let problems = &loaded.problems;
    let is_unsolved = |problem: &Problem| problem.chosen_solutions().next().is_none();
    if patterns.is_empty() {
        for problem in problems {
            if problems.len() > 1 && is_unsolved(problem) {
                let warning = Warning::new(WarningKind::Suspicious, "there are no solutions");
                loaded.warnings.push(problem.label(warning));
            }
        }
    } else if problems.iter().all(is_unsolved)
        && let Some(first) = problems.first()
    {
        let cause = format!("no solution matches `{}`", patterns.join("` or `"));
        let remedy =
            "--solution takes names as the report shows them; give a file's path without it";
        let error = Error::at(&first.origin().path, cause);
        loaded.errors.push(error.remedy(remedy));
    } else {
        for text in patterns {
            let pattern = Pattern::new(text);
            let mut solutions = problems.iter().flat_map(Problem::chosen_solutions);
            if !problems.is_empty() && !solutions.any(|solution| pattern.matches(&solution.id)) {
                loaded.warnings.push(Warning::new(
                    WarningKind::IgnoredSetting,
                    format!("no solution matches `{text}`"),
                ));
            }
        }
    }
}

/// Passes the engine's events to the terminal and to `--events`, and spells rerun commands.
struct RunListener {
    terminal: Terminal,
    rerun_flags: Vec<String>,
    time_factor: f64,
}

impl Listener for RunListener {
    fn event(&mut self, event: Event) {
        events::forward(&event);
        self.terminal.event(event);
    }

    fn rerun_command(&self, surprise: UnexpectedResult) -> Option<String> {
        let command = rerun::command(&surprise, &self.rerun_flags, self.time_factor);
        Some(command)
    }
}
