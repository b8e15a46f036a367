//! The flags of `judge stress`, and the `StressJob` that they describe.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::cli::flags::{
    BuildFlags, FormatFlags, RuleFlags, RunningFlags, as_own_solution, parse_duration,
};
use crate::cli::loading::existing;
use crate::search::{self, Budget, StressJob, Strictness};
use judge_base::model::{Error, Generator, Problem, Program, Result};
use judge_base::sys::{env, shell};
use judge_engine::NamedStatement;
use judge_layouts::command_in;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Find an input on which a solution fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge stress a.cpp --statement a.txt
  judge stress a.cpp --statement - --against brute.py
  judge stress mine.cpp -p sum --save secret/found
  judge stress -p sum --save secret/found
  judge stress a.cpp --against brute.py --format 'n:1..100; a[n]:-9..9'
  judge stress a.cpp --against brute.py --generator 'gen.py {seed}' --out a-9.in")]
pub struct Args {
    /// The solution to test [default: every solution of the problem]
    pub file: Option<PathBuf>,
    /// The problem whose format, reference and checker to use, such as sum or a.cpp
    #[arg(short, long, value_name = "ID|DIR")]
    pub problem: Option<String>,
    /// A solution to take the answers from [default: the reference]
    #[arg(long, value_name = "FILE")]
    pub against: Option<PathBuf>,
    #[command(flatten)]
    pub source: FormatFlags,
    /// A source file that prints an input, and its arguments; {seed} is replaced, or else added
    #[arg(long, value_name = "COMMAND", conflicts_with = "statement")]
    generator: Option<String>,
    /// Keep to this subtask's limits and cases
    #[arg(long, value_name = "NAME")]
    pub group: Option<String>,
    /// Leave out these cases of your own; may be repeated
    #[arg(long, value_name = "GLOB", requires = "file")]
    pub skip_case: Vec<String>,
    /// The first input's seed
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// Stop after this many distinct valid inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Stop searching after this long, for each solution [default: 10 s, without --runs]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Write the failing input here; NAME.in also gets a NAME.ans
    #[arg(long, value_name = "FILE", requires = "file")]
    pub out: Option<PathBuf>,
    /// Store the failing input as a case; without FILE, one for each solution that is let through, as NAME-1, NAME-2 and so on
    #[arg(long, value_name = "NAME")]
    pub save: Option<String>,
    /// Write what is found as JSON lines on stdout, and the report on stderr
    #[arg(long)]
    pub events: bool,
    #[command(flatten)]
    pub rules: RuleFlags,
    #[command(flatten)]
    pub building: BuildFlags,
    #[command(flatten)]
    pub running: RunningFlags,
}

impl Args {
    /// The search for an input on which the solution in `file` fails.
    pub fn job(
        &self,
        problem: &Problem,
        file: PathBuf,
        statement: Option<NamedStatement>,
    ) -> Result<StressJob> {
        let overrides = self.building.overrides()?;
        let mut against = None;
        if let Some(path) = &self.against {
            let mut program = as_own_solution(existing(path)?, problem);
            // The flags for one compiler would mean nothing to another.
            if overrides.language.is_some() || program.path.extension() == file.extension() {
                overrides.apply_to(&mut program, problem.languages())?;
            }
            against = Some(program);
        }
        // `--language` must fit at least one of the two programs.
        let mut suspect = as_own_solution(file, problem);
        let fits_suspect = overrides.apply_to(&mut suspect, problem.languages())?;
        let fits = |program: &Program| program.language == overrides.language;
        if self.file.is_some() && !fits_suspect && !against.as_ref().is_some_and(fits) {
            return Err(overrides.wrong_language_error(&suspect.path));
        }

        let generator = |command| find_generator(command, problem);
        // An attack chooses a subtask for each solution, whatever `--save` names.
        let save = match self.file {
            Some(_) => self.save.as_deref(),
            None => None,
        };
        let group = self.group.as_deref();
        Ok(StressJob {
            suspect,
            against,
            out: self.out.clone(),
            aim: None,
            generator: self.generator.as_deref().map(generator).transpose()?,
            format: self.source.format(Some(problem))?.map(|(_, format)| format),
            statement,
            subtask: search::subtask_for(problem, group, save)?.cloned(),
            budget: Budget {
                seed: self.seed,
                runs: self.runs,
                time: match (self.time, self.runs) {
                    (None, None) => Some(DEFAULT_TIME),
                    (time, _) => time,
                },
                strictness: Strictness::Strict,
            },
        })
    }
}

/// Looks for the command's source file in the working folder, and then in the problem's.
fn find_generator(command: &str, problem: &Problem) -> Result<Generator> {
    let words =
        shell::split(command).ok_or_else(|| Error::new("--generator: a quote is not closed"))?;
    let find_in = |folder: &Path| command_in(folder, words.clone(), &problem.authoring().constants);
    let found = find_in(&env::working_folder()?)
        .or_else(|first_cause| find_in(&problem.origin().path).or(Err(first_cause)));
    match found {
        Ok((generator, _)) => Ok(generator),
        Err(cause) => Err(Error::new(format!("--generator: {cause}"))
            .remedy("start with the generator's source file")),
    }
}
