//! `judge stress`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::flags::{Rules, Running};
use super::{COULD_NOT_JUDGE, DEFECT, Exit, findings};
use crate::author::{self, NewCase, Source, Stress, store};
use crate::build::Cache;
use crate::load::{Loader, check_name, command_in, files};
use crate::model::text::{count, display_path};
use crate::model::units::{parse_time, show_time};
use crate::model::{Context, Error, Problem, Result, Verdict};
use crate::report::{self, Mark, Status};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Find an input on which a solution fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge stress mine.cpp -p sum --save secret/found
  judge stress a.cpp --against brute.py --format 'n:1..100\\na[n]:-9..9'
  judge stress a.cpp --against brute.py --generator 'gen.py {seed}' --out a-9.in")]
pub struct Args {
    /// The solution to test
    file: PathBuf,
    /// The problem whose format, reference and checker to use
    #[arg(short, long, value_name = "ID|DIR")]
    problem: Option<String>,
    /// A solution to take the answers from [default: the reference]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// The input format; \n stands for a line break
    #[arg(long, value_name = "TEXT")]
    format: Option<String>,
    /// A source file that prints an input, and its arguments; {seed} is replaced, or else added
    #[arg(long, value_name = "COMMAND")]
    generator: Option<String>,
    /// The first input's seed
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Stop searching after this long [default: 10 s, without --runs]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Write the failing input here; NAME.in also gets a NAME.ans
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Store the failing input as a case of the problem
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    running: Running,
}

/// Unlike in a time limit, a large bare number can only mean seconds here.
fn parse_duration(text: &str) -> Result<Duration, String> {
    parse_time(text).or_else(|cause| parse_time(&format!("{text}s")).or(Err(cause)))
}

fn existing(path: &Path) -> Result<PathBuf> {
    path.metadata()
        .and_then(|_| std::path::absolute(path))
        .at(path)
}

/// `NAME.in` gets its answer too, which makes it a case for `judge run`.
fn write_out(path: &Path, input: &[u8], answer: Option<&[u8]>) -> Result<()> {
    let replace = |path: &Path, content: &[u8]| {
        if let Some(backup) = store::back_up(path, content)? {
            let (path, backup) = (display_path(path), display_path(&backup));
            report::print_item(Mark::Advice, &format!("the earlier {path} is now {backup}"));
        }
        store::write_named(path, content)
    };
    replace(path, input)?;
    let mut text = format!("wrote {}", display_path(path));
    if let Some(answer) = answer.filter(|_| path.extension().is_some_and(|end| end == "in")) {
        let beside = path.with_extension("ans");
        replace(&beside, answer)?;
        text += &format!(" and {}", display_path(&beside));
    }
    report::print_item(Mark::Good, &text);
    Ok(())
}

impl Args {
    fn problem(&self, loader: &mut Loader, file: &Path) -> Result<Problem, Vec<Error>> {
        let found = match &self.problem {
            Some(name) => Some(loader.named(name)?),
            None => loader.around(file)?,
        };
        let mut problem = found.map_or_else(|| loader.blank(file, file), Ok)?;
        self.rules.apply(&mut problem)?;
        // Better said now than after the search.
        if let Some(path) = &self.out {
            if path.is_file() && files::is_source(path, &problem.languages) {
                let error = Error::at(path, "is a source file, and would be overwritten");
                return Err(error
                    .remedy("--out takes a name for the input, such as found.in")
                    .into());
            }
            store::probe_named(path)?;
        }
        if let Some(name) = &self.save {
            let name = name.strip_suffix(".in").unwrap_or(name);
            check_name(name).map_err(Error::new)?;
            let (taken, _) = store::paths(&problem, name)
                .map_err(|error| error.remedy("use --out FILE, or -p PROBLEM"))?;
            if taken.exists() {
                return Err(Error::at(&taken, "this case exists")
                    .remedy("choose another name for --save")
                    .into());
            }
        }
        Ok(problem)
    }

    /// The problem as the search sees it. A case that is saved must still fit the problem's own format.
    fn with_format(&self, mut problem: Problem) -> Result<Problem> {
        if let Some(text) = &self.format {
            let text = text.replace("\\n", "\n");
            author::parse_format(&text)?;
            problem.authoring.format = Some(text);
        }
        Ok(problem)
    }

    fn source(&self, problem: &Problem) -> Result<Source> {
        let Some(command) = &self.generator else {
            return Ok(Source::Problem);
        };
        let words = shlex::split(command)
            .ok_or_else(|| Error::new("--generator: a quote is not closed"))?;
        let found = command_in(&existing(Path::new("."))?, words.clone())
            .or_else(|cause| command_in(&problem.origin.path, words).or(Err(cause)));
        let (program, args) = found.map_err(|cause| {
            Error::new(format!("--generator: {cause}"))
                .remedy("start with the generator's source file")
        })?;
        Ok(Source::Generator(program, args))
    }

    pub fn run(&self) -> Exit {
        let cache = Arc::new(Cache::open()?);
        let (mut loader, file) = (Loader::for_authoring(cache.clone()), existing(&self.file)?);
        let stored = self.problem(&mut loader, &file)?;
        let problem = self.with_format(stored.clone())?;
        let session =
            self.running
                .session(cache, std::slice::from_ref(&problem), self.rules.debug)?;
        let stress = Stress {
            problem: &problem,
            solution: problem.solution_at(file),
            against: self
                .against
                .as_deref()
                .map(existing)
                .transpose()?
                .map(|path| problem.solution_at(path)),
            source: self.source(&problem)?,
            seed: self.seed,
            runs: self.runs,
            time: self.time.or(self.runs.is_none().then_some(DEFAULT_TIME)),
        };
        let status = Status::new();
        let outcome = stress.run(&session, &|text| status.set(text));
        drop(status);
        let outcome = outcome?;

        let (name, rate) = (
            display_path(&self.file),
            outcome.inputs as f64 / outcome.elapsed.as_secs_f64(),
        );
        report::print_line(&format!(
            "{name}  {} in {}, {rate:.0} a second",
            count(outcome.inputs, "input"),
            show_time(outcome.elapsed)
        ));
        let notes = || {
            outcome
                .notes
                .iter()
                .for_each(|note| report::print_item(Mark::Advice, note))
        };
        let Some(failure) = &outcome.failure else {
            report::print_item(Mark::Good, "no failing input found");
            notes();
            return Ok(0);
        };
        let verdict = failure.result.verdict;
        let (headline, mut code) = match &failure.of_reference {
            _ if verdict == Verdict::JudgeError => {
                ("this input could not be judged".to_owned(), COULD_NOT_JUDGE)
            }
            Some(reference) => (
                format!(
                    "the reference {reference} itself gets {verdict}, so this says nothing of {name}"
                ),
                COULD_NOT_JUDGE,
            ),
            None => (format!("{name} gets {verdict}"), DEFECT),
        };
        report::print_item(Mark::Bad, &headline);
        report::print_case(&failure.result);
        notes();
        if let Some(path) = &self.out {
            write_out(path, &failure.input, failure.answer.as_deref())?;
        }
        if let Some(name) = self.save.clone().filter(|_| code == DEFECT) {
            let new = NewCase {
                name,
                input: failure.input.clone(),
                answer: failure.answer.clone(),
                force: false,
            };
            code = code.max(findings::print(&author::add(&session, &stored, new)?));
        }
        Ok(code)
    }
}
