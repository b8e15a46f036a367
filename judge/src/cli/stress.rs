//! `judge stress`: turns its flags into a `StressJob`, and writes or stores the failing input.
//! The *suspect* is the solution that the search tries to break.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::attack::AttackArgs;
use super::exit::{self, COULD_NOT_JUDGE, CommandResult, DEFECT};
use super::flags::{
    BuildFlags, FormatFlags, RuleFlags, RunningFlags, as_own_solution, parse_duration, patterns,
    take_rules,
};
use super::listing::start_events;
use super::loading::{existing, open_loader};
use super::source::{load_problem, problem_for, refuse_source, unfollowed_rule};
use crate::report::{self, KeptInput, Status, events};
use crate::search::{self, Budget, StressJob, Strictness};
use crate::setter::{self, NewCase};
use judge_base::cache::{Cache, Key};
use judge_base::model::paths::display_path;
use judge_base::model::{Context, Error, Generator, Problem, Program, Result};
use judge_base::sys::write::{self, Existing};
use judge_base::sys::{env, shell};
use judge_base::testdata::CasePaths;
use judge_base::testdata::names::CaseFile;
use judge_engine::{NamedStatement, Output};
use judge_layouts::{Loader, answers_beside, command_in, has_surer_problem};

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
    file: Option<PathBuf>,
    /// The problem whose format, reference and checker to use, such as sum or a.cpp
    #[arg(short, long, value_name = "ID|DIR")]
    problem: Option<String>,
    /// A solution to take the answers from [default: the reference]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    #[command(flatten)]
    source: FormatFlags,
    /// A source file that prints an input, and its arguments; {seed} is replaced, or else added
    #[arg(long, value_name = "COMMAND", conflicts_with = "statement")]
    generator: Option<String>,
    /// Keep to this subtask's limits and cases
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Leave out these cases of your own; may be repeated
    #[arg(long, value_name = "GLOB", requires = "file")]
    skip_case: Vec<String>,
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
    out: Option<PathBuf>,
    /// Store the failing input as a case; without FILE, one for each solution that is let through, as NAME-1, NAME-2 and so on
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Write what is found as JSON lines on stdout, and the report on stderr
    #[arg(long)]
    events: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    building: BuildFlags,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(&self) -> CommandResult {
        if self.events {
            events::open();
        }
        let Some(typed) = &self.file else {
            return self.attack();
        };
        let (cache, mut loader) = open_loader()?;
        let file = existing(typed)?;
        let mut overrides = self.rules.overrides()?;
        overrides.skipped_cases = patterns(&self.skip_case);
        let owner = self.owner_of_problem(&mut loader, &file)?;
        let mut problem = problem_for(&mut loader, &owner, self.problem.as_deref(), &overrides)?;
        let statement = self.source.statement(Some(&problem))?;
        if take_rules(statement.as_ref(), &problem, &mut overrides)? {
            problem = load_problem(&mut loader, &owner, self.problem.as_deref(), &overrides)?;
        }
        let problem = &problem;
        if let Some(warning) = unfollowed_rule(problem) {
            return Err(warning.into_error().into());
        }
        if problem.description().official_tools.is_some() {
            let error = Error::at(
                &problem.origin().path,
                "only the tools can make this contest's inputs",
            );
            return Err(error
                .remedy("try new seeds with `judge run --seeds 1000-1999`")
                .into());
        }
        self.check_destinations(problem)?;
        let job = self.job(problem, file, statement)?;
        start_events(problem, &cache);
        let debug = self.rules.run.debug;
        let session = self.running.session_for(cache, problem, debug)?;
        let name = &display_path(typed);
        let result = {
            let status = Status::new();
            let show_failure =
                |so_far: &_, found: &_| report::print_stress_failure(name, so_far, found);
            job.run(&session, problem, &|text| status.set(text), &show_failure)?
        };

        let keep =
            |input: &[u8], answer: Option<&[u8]>| keep_in_cache(session.cache(), input, answer);
        report::print_stress_result(name, &result, &keep)?;
        let Some(found) = result.failure.map(|failure| failure.counterexample) else {
            if !result.thresholds.is_empty() && (self.out.is_some() || self.save.is_some()) {
                report::print_note(
                    "no input was written or stored, since the problem may forbid those above",
                );
            }
            return Ok(0);
        };
        if let Some(path) = &self.out {
            write_out(path, &found.input, found.answer.as_deref())?;
        } else if self.save.is_none() || !found.blames_suspect() || result.doubt.is_some() {
            let path = keep(&found.input, found.answer.as_deref())?;
            report::print_advice(&format!(
                "the input is kept as {path}; --out FILE names a place"
            ));
        }
        // The failure may instead be the reference's, or a judge error.
        if !found.blames_suspect() {
            return Ok(COULD_NOT_JUDGE);
        }
        let Some(name) = self.save.clone() else {
            return Ok(DEFECT);
        };
        if let Some(doubt) = result.doubt {
            report::print_warning(format!("{name} was not stored: {doubt}"));
            return Ok(DEFECT);
        }
        let has_blank_answer =
            result.has_blank_answers && found.answer.as_ref().is_some_and(Vec::is_empty);
        let new = NewCase {
            name,
            input: Output::of_bytes(found.input),
            answer: found.answer.map(Output::of_bytes),
            has_blank_answer,
            force: false,
        };
        Ok(exit::conclude(&setter::add(&session, problem, new)?).max(DEFECT))
    }

    fn attack(&self) -> CommandResult {
        let mut overrides = self.rules.overrides()?;
        overrides.build = self.building.overrides()?;
        let job_for = |problem: &Problem, solution: &Program, statement| {
            self.job(problem, solution.path.clone(), statement)
        };
        let args = AttackArgs {
            source: &self.source,
            problem: self.problem.as_deref(),
            group: self.group.as_deref(),
            save_as: self.save.as_deref(),
            overrides,
            running: &self.running,
            debug: self.rules.run.debug,
            has_against: self.against.is_some(),
            job_for: &job_for,
            keep: keep_in_cache,
        };
        args.run()
    }

    /// The source whose problem is used without `-p`. Someone else's file takes that of `--against`.
    fn owner_of_problem(&self, loader: &mut Loader, file: &Path) -> Result<PathBuf> {
        if let (None, Some(typed)) = (&self.problem, &self.against) {
            let against = existing(typed)?;
            if has_surer_problem(loader, &against, file) {
                let name = display_path(typed);
                report::print_note(&format!("using the cases and the settings of {name}"));
                return Ok(against);
            }
        }
        Ok(file.to_owned())
    }

    /// Refuses a bad `--out` or `--save` before the search, so that its result is not lost.
    fn check_destinations(&self, problem: &Problem) -> Result<()> {
        if let Some(path) = &self.out {
            let remedy = "--out takes a name for the input, such as found.in";
            refuse_source(path, problem, remedy)?;
        }
        if let Some(name) = &self.save {
            let paths = CasePaths::of(problem, &setter::new_case_id(name)?)
                .map_err(|error| error.remedy("use --out FILE, or -p PROBLEM"))?;
            if paths.input.exists() {
                let error = Error::at(&paths.input, "this case exists");
                return Err(error.remedy("choose another name for --save"));
            }
        }
        Ok(())
    }

    fn job(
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
        let save = self.file.as_ref().and(self.save.as_deref());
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

/// Puts an input and its answer into the cache, which leaves the user's folders as they are.
fn keep_in_cache(cache: &Cache, input: &[u8], answer: Option<&[u8]>) -> Result<KeptInput> {
    const NAME: &str = "found";
    let file = |folder: &Path, kind: CaseFile| folder.join(NAME).with_extension(kind.extension());
    let draft = cache.draft()?;
    for (kind, bytes) in [(CaseFile::Input, Some(input)), (CaseFile::Answer, answer)] {
        if let Some(bytes) = bytes {
            let path = file(&draft.path, kind);
            fs::write(&path, bytes).at(&path)?;
        }
    }
    let key = Key::of("found input")
        .with(input)
        .with_value(answer.is_some())
        .with(answer.unwrap_or_default());
    let entry = cache.publish(key, draft)?;
    Ok(KeptInput {
        input: file(&entry.path, CaseFile::Input),
        answer: answer.map(|_| file(&entry.path, CaseFile::Answer)),
    })
}

/// Writes the input. `NAME.in` gets its answer too, which makes it a case for `judge run`.
fn write_out(path: &Path, input: &[u8], answer: Option<&[u8]>) -> Result<()> {
    let mut backups = write::write_named(path, input, Existing::Keep)?;
    let mut text = format!("wrote {}", display_path(path));
    if CaseFile::of(path) == Some(CaseFile::Input) {
        if let Some(answer) = answer {
            let answer_path = path.with_extension(CaseFile::Answer.extension());
            backups.extend(write::write([(&answer_path, answer, Existing::Keep)])?);
            text += &format!(" and {}", display_path(&answer_path));
        } else {
            // The answer to an earlier input would fail a right solution on this one.
            for earlier in answers_beside(path) {
                backups.extend(write::set_aside(&earlier)?);
            }
        }
    }
    for backup in backups {
        report::print_advice(&backup.to_string());
    }
    report::print_good(&text);
    Ok(())
}
