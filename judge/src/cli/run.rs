//! `judge run`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::flags::{Rules, Running};
use super::reports::Reports;
use super::{Exit, watch};
use crate::build::Cache;
use crate::engine::{self, Options, Session, Settings};
use crate::load::{Loaded, Loader, Pattern, Selection};
use crate::model::{Error, Event, Expectation, Problem, RESULT_VERSION, RunResult, Shard};

/// Judge problems, packages or single solutions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge run                                every problem here
  judge run a.cpp                          one file, on the cases found for it
  judge run a.cpp --watch                  again on every save
  judge run mine.py -p sum --case sample   one file, on a problem's samples
  judge run contest/ --html report.html    a folder of ICPC or Polygon packages
  judge run submissions/ -p sum --no-expect --csv results.csv")]
pub struct Args {
    /// Repositories, problems, packages or source files [default: here]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The problem to judge on
    #[arg(short, long, value_name = "ID|DIR")]
    problem: Option<String>,
    /// Take the cases from this folder
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Only these cases; may be repeated
    #[arg(long, value_name = "GLOB")]
    case: Vec<String>,
    /// Only these solutions; may be repeated
    #[arg(long, value_name = "GLOB")]
    solution: Vec<String>,
    /// Run every case, even once a solution's result is settled
    #[arg(long)]
    all: bool,
    /// End the run at the first surprise
    #[arg(long)]
    fail_fast: bool,
    /// Judge only part I of N; `judge merge` joins the parts
    #[arg(long, value_name = "I/N", value_parser = parse_shard, conflicts_with = "watch")]
    shard: Option<Shard>,
    /// Take any verdict but JE as fine
    #[arg(long)]
    no_expect: bool,
    /// Fail if a solution has to be skipped
    #[arg(long)]
    strict: bool,
    /// Reuse the results of runs that nothing has changed for
    #[arg(long)]
    incremental: bool,
    /// Judge again whenever a source, a case or the problem changes
    #[arg(long)]
    watch: bool,
    /// Save what each run printed, as DIR/PROBLEM/SOLUTION/CASE.out
    #[arg(long, value_name = "DIR")]
    pub keep_output: Option<PathBuf>,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    pub reports: Reports,
}

fn parse_shard(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    let shard = numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .map(|(index, count)| Shard { index, count });
    shard.ok_or("use I/N with I from 1 to N, as in 2/8".to_owned())
}

/// One judging of everything that the flags select.
pub struct Round<'a> {
    args: &'a Args,
    /// Holds the cache entries that the problems lie in.
    loader: Option<(Loader, Arc<Cache>)>,
    pub loaded: Loaded,
}

impl Args {
    pub fn run(&self) -> Exit {
        self.reports.probe()?;
        if self.watch {
            return watch::run(self);
        }
        let result = self.load().judge(None, Arc::default());
        Ok(self.reports.write(&result))
    }

    pub fn load(&self) -> Round<'_> {
        let mut round = Round {
            args: self,
            loader: None,
            loaded: Loaded::default(),
        };
        match Cache::open().map(Arc::new) {
            Ok(cache) => {
                let selection = Selection {
                    paths: self.paths.clone(),
                    problem: self.problem.clone(),
                    tests: self.tests.clone(),
                };
                let mut loader = Loader::new(cache.clone());
                round.loaded = loader.select(&selection);
                round.loader = Some((loader, cache));
            }
            Err(error) => round.loaded.errors.push(error),
        }
        let Loaded {
            problems,
            errors,
            warnings,
            ..
        } = &mut round.loaded;
        problems.retain_mut(|problem| {
            self.adjust(problem)
                .map_err(|error| errors.push(error))
                .is_ok()
        });
        let is_idle =
            |problem: &&Problem| problem.solutions.iter().all(|solution| !solution.selected);
        if self.solution.is_empty() && problems.len() > 1 {
            warnings.extend(
                problems
                    .iter()
                    .filter(is_idle)
                    .map(|problem| format!("{}: there are no solutions", problem.id)),
            );
        } else if !self.solution.is_empty()
            && !problems.is_empty()
            && problems.iter().all(|problem| is_idle(&problem))
        {
            let cause = format!("no solution matches `{}`", self.solution.join("` or `"));
            let remedy =
                "--solution takes names as the report shows them; give a file's path without it";
            errors.push(Error::at(&problems[0].origin.path, cause).remedy(remedy));
        }
        round
    }

    fn adjust(&self, problem: &mut Problem) -> Result<(), Error> {
        let patterns: Vec<_> = self
            .solution
            .iter()
            .map(|text| Pattern::new(text))
            .collect();
        for solution in &mut problem.solutions {
            solution.selected &=
                patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(&solution.id));
            if self.no_expect {
                solution.expectation = Expectation::anything_like(&solution.expectation);
            }
        }
        self.rules.apply(problem)
    }
}

impl Round<'_> {
    /// Prints as it goes. `suspect` is a case to try first.
    pub fn judge(self, suspect: Option<String>, cancel: Arc<AtomicBool>) -> RunResult {
        let (
            args,
            Loaded {
                problems,
                mut errors,
                mut warnings,
                named,
            },
        ) = (self.args, self.loaded);
        let session = self.loader.as_ref().and_then(|(_, cache)| {
            let session = args.running.sandbox_gaps().and_then(|gaps| {
                warnings.extend(gaps);
                Session::new(
                    cache.clone(),
                    &problems,
                    Options {
                        cancel,
                        ..args.running.options(args.rules.debug)
                    },
                )
            });
            session.map_err(|error| errors.push(error)).ok()
        });
        let mut terminal = args.reports.terminal();
        errors
            .iter()
            .for_each(|error| terminal.event(Event::Error(error)));
        warnings
            .iter()
            .for_each(|warning| terminal.event(Event::Warning(warning)));
        let mut result = RunResult {
            version: RESULT_VERSION,
            complete: true,
            errors,
            warnings,
            ..RunResult::default()
        };
        if let Some(session) = session {
            let settings = Settings {
                cases: args.case.iter().map(|text| Pattern::new(text)).collect(),
                all: args.all,
                fail_fast: args.fail_fast,
                seek_second_failure: false,
                suspect,
                shard: args.shard,
                incremental: args.incremental,
                keep_output: args.keep_output.clone(),
                strict: args.strict,
                named,
                rerun_flags: [args.rules.rerun_flags(), args.running.rerun_flags()].concat(),
            };
            engine::run(&session, &problems, &settings, &mut result, &mut |event| {
                terminal.event(event)
            });
        }
        terminal.finish(&result);
        result
    }
}
