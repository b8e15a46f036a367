//! `judge bundle`: joins a solution and its libraries into one file, and hands that over only after
//! it has built alone and passed the cases.

use std::path::PathBuf;

use super::destination::{self, report_written};
use super::exit::{COULD_NOT_JUDGE, CommandResult, DEFECT};
use super::flags::{BuildFlags, RuleFlags, RunningFlags, patterns};
use super::loading::without_tools;
use super::source::{LoadedSource, SourceArgs, unfollowed_rule};
use crate::report::{self, Mark, Stream};
use judge_base::model::paths::name_of;
use judge_base::model::text::count;
use judge_base::model::units::{parse_size, show_size};
use judge_base::model::{
    Choice, Error, Expectation, FileAccess, Id, Program, Result, Role, Solution, TimeLimit, Verdict,
};
use judge_base::sys::write::{self, Existing};
use judge_compile::{BuildError, BuildStyle, Bundle};
use judge_engine::generate::Reference;
use judge_engine::{Assignment, Cases, JudgingSettings, Silent};

/// Make one file to submit from a solution and your libraries, and judge it first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge bundle a.cpp | xclip -selection clipboard
  judge bundle a.cpp -o submit.cpp --max-size 64KB")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Write it here [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Drop comments and blank lines
    #[arg(long)]
    strip_comments: bool,
    /// Drop comments if the bundle is larger than this, and fail if it still is: 64KB, 65535
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    max_size: Option<u64>,
    /// Leave out these cases of your own; may be repeated
    #[arg(long, value_name = "GLOB")]
    skip_case: Vec<String>,
    /// Hand it over even if it fails a case, or may lack a file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    building: BuildFlags,
    #[command(flatten)]
    running: RunningFlags,
}

/// Texts in a bundle that can make it pass here and fail on a site, each with the advice to print.
const CAVEATS: [(&str, &str); 2] = [
    (
        "ONLINE_JUDGE",
        "it was judged with ONLINE_JUDGE defined, which Kattis and some other sites do not define",
    ),
    ("#define LOCAL 1", "it defines LOCAL, on the site too"),
];

/// A heuristic contest may list thousands of seeds, each of which takes the whole time limit.
const MOST_HEURISTIC_CASES: usize = 4;

fn parse_bytes(text: &str) -> Result<u64, String> {
    text.parse().or_else(|_| parse_size(text))
}

impl Args {
    pub fn run(self) -> CommandResult {
        let (building, running, debug) = (&self.building, &self.running, self.rules.run.debug);
        let load = |overrides| self.source.load(&overrides, building, running, debug);
        let mut overrides = self.rules.overrides()?;
        overrides.skipped_cases = patterns(&self.skip_case);
        // A contestant often has no interactor for an interactive problem. The bundle is then made
        // all the same, and `obstacle` says why it is not judged.
        let (source, mut obstacle) = match load(overrides) {
            Ok(source) => (source, None),
            Err(faults) => (load(without_tools())?, faults.into_iter().next()),
        };
        let out = self.out.as_deref();
        let out = out.filter(|out| !destination::is_stdout(out));
        if let Some(out) = out {
            source.refuse_own_file(out)?;
            write::probe_named(out)?;
        }
        let Some(bundle) = self.bundle(&source)? else {
            return Ok(DEFECT);
        };
        let bytes = &bundle.bytes[..];
        let program = Program {
            text: Some(bytes.into()),
            file_access: FileAccess::Alone,
            ..source.program.clone()
        };
        if !builds_alone(&source, &program)? {
            return Ok(DEFECT);
        }
        let size = show_size(bytes.len() as u64);
        let has_cases = !source.problem.cases().is_empty();
        if obstacle.is_none() && has_cases {
            obstacle = source.problem.gaps().first().cloned();
        }
        let code = if let Some(defect) = &bundle.defect {
            report::print_error(defect);
            DEFECT
        } else if let Some(cause) = obstacle {
            report_unjudged(&size, &cause.to_string())
        } else if has_cases {
            judge(&source, program, &size)?
        } else {
            report_unjudged(&size, "there are no cases")
        };
        if source.session.is_cancelled() {
            return Ok(code);
        }
        print_caveats(&bundle);
        if code != 0 && !self.force {
            let advice = "nothing was handed over; --force does so anyway";
            Stream::Stderr.print_item(Mark::Advice, advice);
            return Ok(code);
        }
        judge_layouts::remember_bundle(source.session.cache(), &source.program.path, bytes);
        match out {
            Some(out) => report_written(out, write::write_named(out, bytes, Existing::Keep)?),
            None => destination::print(bytes)?,
        }
        Ok(0)
    }

    /// If the bundle cannot be made or is too large, this prints why and returns `None`.
    fn bundle(&self, source: &LoadedSource) -> Result<Option<Bundle>> {
        let (builder, languages) = (&source.session.builder, source.problem.languages());
        let cancelled = &|| source.session.is_cancelled();
        let make = |drops_comments| {
            let made = builder.bundle(languages, &source.program, drops_comments, cancelled);
            source.report_compile_error(made)
        };
        let mut bundle = make(self.strip_comments)?;
        let Some(most) = self.max_size else {
            return Ok(bundle);
        };
        let is_too_large = |bundle: &Bundle| bundle.bytes.len() as u64 > most;
        if !self.strip_comments && bundle.as_ref().is_some_and(is_too_large) {
            report::print_note("its comments are dropped, to make it smaller");
            bundle = make(true)?;
        }
        if let Some(large) = bundle.take_if(|bundle| is_too_large(bundle)) {
            let bytes = count(large.bytes.len(), "byte");
            let message =
                format!("the bundle has {bytes} without its comments, and may have {most}");
            report::print_error(&Error::at(&source.program.path, message));
        }
        Ok(bundle)
    }
}

/// If the bundle does not compile, this prints why.
fn builds_alone(source: &LoadedSource, bundle: &Program) -> Result<bool> {
    match source.try_build(bundle, BuildStyle::QuickToBuild) {
        Ok(_) => Ok(true),
        Err(BuildError::Rejected(message)) => {
            let message = format!("the bundle does not build alone:\n{message}");
            report::print_error(&Error::at(&bundle.path, message));
            Ok(false)
        }
        Err(failure) => Err(failure.about(bundle, Role::Bundle)),
    }
}

fn print_caveats(bundle: &Bundle) {
    for note in &bundle.notes {
        Stream::Stderr.print_item(Mark::Advice, note);
    }
    let text = String::from_utf8_lossy(&bundle.bytes);
    for (_, caveat) in CAVEATS.iter().filter(|(sign, _)| text.contains(sign)) {
        Stream::Stderr.print_item(Mark::Advice, caveat);
    }
}

/// Says why the bundle was not judged, and returns the exit code.
fn report_unjudged(size: &str, reason: &str) -> u8 {
    let text = format!("the bundle ({size}) builds alone, and was not judged: {reason}");
    Stream::Stderr.print_item(Mark::Advice, &text);
    0
}

/// Judges the bundle on the problem's cases, prints the result, and returns the exit code.
fn judge(source: &LoadedSource, program: Program, size: &str) -> Result<u8> {
    let (problem, session) = (&source.problem, &source.session);
    let id = Id::new(name_of(&program.path));
    let solution = Solution {
        choice: Choice::Named,
        ..Solution::new(id, program, Expectation::accepted())
    };
    let mut chosen = problem.cases().len();
    if problem.heuristic().is_some() {
        chosen = chosen.min(MOST_HEURISTIC_CASES);
    }
    let assignment = Assignment {
        problem,
        solutions: vec![&solution],
        cases: Cases::Own((0..chosen).collect()),
        time_limit: TimeLimit::Fixed(Reference::time_limit(session, problem)),
    };
    let settings = JudgingSettings::default();
    let judgement = judge_engine::judge(session, &[assignment], &settings, &mut Silent);
    if let Some(error) = judgement.errors.into_iter().next() {
        return Err(error);
    }
    let mut results = judgement.problems.iter().flat_map(|each| &each.solutions);
    let Some(result) = results.next() else {
        return Ok(COULD_NOT_JUDGE);
    };
    if result.as_expected != Some(true) {
        Stream::Stderr.print_item(Mark::Bad, &format!("the bundle gets {}", result.verdict));
        Stream::Stderr.print_solution(result);
        return Ok(if result.has_judge_error() {
            COULD_NOT_JUDGE
        } else {
            DEFECT
        });
    }
    let accepted = report::count_of(Verdict::Accepted, &result.cases);
    let unanswered = report::count_of(Verdict::Ran, &result.cases);
    let cases = count(accepted, "case");
    let mut line = format!("the bundle ({size}) builds alone, and gets AC on {cases}");
    if problem.heuristic().is_some() {
        line += &format!(", with a score of {}", result.score.unwrap_or_default());
    }
    if let left_out @ 1.. = problem.cases().len() - chosen {
        line += &format!("; {left_out} more were not run");
    }
    let unchecked = unanswered + problem.description().absent.count;
    if unchecked > 0 {
        line += &format!("; {unchecked} more could not be checked");
    }
    let is_in_doubt = unfollowed_rule(problem).is_some();
    if is_in_doubt {
        line += "; a warning above leaves that in doubt";
    }
    let mark = if accepted > 0 && !is_in_doubt {
        Mark::Good
    } else {
        Mark::Advice
    };
    Stream::Stderr.print_item(mark, &line);
    Ok(0)
}
