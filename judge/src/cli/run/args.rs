//! The flags of `judge run`.

use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;

use clap::ValueEnum;

use crate::cli::flags::{BuildFlags, RuleFlags, RunningFlags, parse_variable};
use crate::cli::reports::Reports;
use judge_base::model::{MAX_CASES, Objective, Shard};
use judge_layouts::AuthorPer;

/// Judge problems, packages or single solutions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge run                                every problem here, or every source with cases
  judge run a.cpp                          one file, on the cases found for it
  judge run a.cpp --watch                  again on every save
  judge run mine.py -p sum --case sample   one file, on a problem's samples
  judge run a.cpp --objective minimize     beside the tools/ of a heuristic contest
  judge run contest/ --html report.html    a folder of ICPC or Polygon packages
  judge run submissions/ -p sum --no-expect --csv results.csv")]
pub struct Args {
    /// Repositories, problems, packages or source files [default: here]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The problem to judge on, such as sum, or a.cpp for that file's cases and settings
    #[arg(short, long, value_name = "ID|DIR")]
    pub problem: Option<String>,
    /// Take the cases from this folder or zip
    #[arg(long, value_name = "DIR|ZIP")]
    pub tests: Option<PathBuf>,
    /// In a folder of submissions, what each person handed in [default: a guess]
    #[arg(long, value_name = "WHAT")]
    pub author_per: Option<AuthorPer>,
    /// Only these cases; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub case: Vec<String>,
    /// Not these cases; may be repeated
    #[arg(long, value_name = "GLOB", conflicts_with = "shard")]
    pub skip_case: Vec<String>,
    /// Only these solutions; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub solution: Vec<String>,
    /// Run every case, even once a solution's result is settled
    #[arg(long)]
    pub all: bool,
    /// End the run at the first surprise
    #[arg(long)]
    pub fail_fast: bool,
    /// Judge only part I of N; `judge merge` joins the parts
    #[arg(long, value_name = "I/N", value_parser = parse_shard, conflicts_with = "watch")]
    pub shard: Option<Shard>,
    /// Take any verdict but JE as fine
    #[arg(long)]
    pub no_expect: bool,
    /// Fail if a solution has to be skipped, or a case cannot be compared with its recipe
    #[arg(long)]
    pub strict: bool,
    /// Reuse the results of runs that nothing has changed for; needs the sandbox
    #[arg(long)]
    pub incremental: bool,
    /// Judge again whenever a source, a case or the problem changes, and take keys
    #[arg(long)]
    pub watch: bool,
    /// Write a JSON object a line on stdout as the run goes on, and the report on stderr
    #[arg(long)]
    pub events: bool,
    /// With --events, only list the cases and the solutions
    #[arg(long, requires = "events", conflicts_with_all = ["watch", "json", "junit", "html", "csv"])]
    pub list: bool,
    /// Save what each run printed, as DIR/PROBLEM/SOLUTION/CASE.out
    #[arg(long, value_name = "DIR")]
    pub keep_output: Option<PathBuf>,
    /// Judge each solution once for each value of this environment variable; may be repeated
    #[arg(long, value_name = "NAME=A,B,C", value_parser = parse_sweep)]
    pub sweep: Vec<(String, Vec<String>)>,
    #[command(flatten)]
    pub heuristic: HeuristicFlags,
    #[command(flatten)]
    pub rules: RuleFlags,
    #[command(flatten)]
    pub building: BuildFlags,
    #[command(flatten)]
    pub running: RunningFlags,
    #[command(flatten)]
    pub reports: Reports,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Heuristic contests")]
pub struct HeuristicFlags {
    /// Whether to maximize or minimize the score; beside the official tools/ it is remembered
    #[arg(long, value_name = "GOAL")]
    pub objective: Option<Objective>,
    /// The first N seeds, or a range such as 100-199 [default: those in tools/seeds.txt]
    #[arg(long, value_name = "N", value_parser = parse_seeds)]
    pub seeds: Option<Range<usize>>,
    /// A name for the run, by which `judge compare` knows it
    #[arg(long, value_name = "TEXT")]
    pub label: Option<String>,
}

fn parse_seeds(text: &str) -> Result<Range<usize>, String> {
    let number = |text: &str| text.trim().parse::<usize>().ok();
    let bounds = match text.split_once('-') {
        Some((first, last)) => number(first).zip(number(last).and_then(|it| it.checked_add(1))),
        None => number(text).map(|count| (0, count)),
    };
    match bounds {
        Some((start, end)) if start < end && end <= MAX_CASES => Ok(start..end),
        _ => Err(format!(
            "use a count such as 50, or a range such as 100-199, below {MAX_CASES}"
        )),
    }
}

fn parse_sweep(text: &str) -> Result<(String, Vec<String>), String> {
    let (name, values) = parse_variable(text)?;
    let values = Vec::from_iter(values.split(',').map(|value| value.trim().to_owned()));
    let distinct: HashSet<_> = values.iter().filter(|value| !value.is_empty()).collect();
    if distinct.len() < values.len() {
        return Err("use values that differ and are not empty, as in T=1,10,100".to_owned());
    }
    Ok((name, values))
}

fn parse_shard(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    match numbers {
        Some((index, count)) if (1..=count).contains(&index) => Ok(Shard { index, count }),
        _ => Err("use I/N with I from 1 to N, as in 2/8".to_owned()),
    }
}

impl Args {
    /// The flags that affect verdicts and that `judge stress` takes too, apart from `--env`.
    pub fn shared_flags(&self) -> Vec<String> {
        [
            self.rules.rerun_flags(),
            self.building.rerun_flags(),
            self.running.rerun_flags(),
        ]
        .concat()
    }

    /// All the flags that affect verdicts, apart from `--env`, as a rerun must repeat them.
    pub fn rerun_flags(&self) -> Vec<String> {
        let mut flags = self.shared_flags();
        let HeuristicFlags {
            objective, seeds, ..
        } = &self.heuristic;
        flags.extend(objective.map(|it| format!("--objective={}", it.name())));
        flags.extend(seeds.as_ref().map(|it| match it.start {
            0 => format!("--seeds={}", it.end),
            first => format!("--seeds={first}-{}", it.end - 1),
        }));
        if let Some(value) = self.author_per.and_then(|what| what.to_possible_value()) {
            flags.push(format!("--author-per={}", value.get_name()));
        }
        flags
    }
}
