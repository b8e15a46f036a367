//! `judge compare`: ranks the recorded runs of a heuristic problem.

use std::path::{Path, PathBuf};

use super::destination;
use super::exit::CommandResult;
use super::flags::{RunningFlags, patterns, variable_flags};
use super::loading::open_loader;
use crate::compare::{Comparison, ComparisonRequest, Order, cases_by_hash, choose};
use crate::report::{self, InputPictures};
use judge_base::model::paths::as_argument;
use judge_base::model::{CaseResult, Error, Id, Objective, Problem, Result};
use judge_base::sys::files::RealPath;
use judge_base::sys::{env, shell};
use judge_engine::{Records, StoredRun, Visualiser};
use judge_layouts::{Overrides, enclosing_problem, find_problem, load_around};

/// How many of the inputs that lost most, and of those that won most, are pictured.
const PICTURED_EACH_WAY: usize = 3;

/// Rank the recorded runs of a heuristic problem, and tell a gain from noise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge compare                          every recorded run
  judge compare greedy annealing --by N  two runs by their labels, split by the input's N
  judge compare 7 b.cpp --html cmp.html  run 7 against the latest of b.cpp, with pictures")]
pub struct Args {
    /// Runs by number, label or source file; the first is the one to beat [default: all]
    #[arg(value_name = "RUN")]
    runs: Vec<String>,
    /// The problem whose runs are meant [default: the one here]
    #[arg(short, long, value_name = "ID|DIR")]
    problem: Option<String>,
    /// Split the table by this parameter of the inputs
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// The score that orders the table
    #[arg(long, value_name = "SCORE", default_value = "relative")]
    sort: Order,
    /// maximize or minimize [default: the problem's own]
    #[arg(long, value_name = "GOAL")]
    objective: Option<Objective>,
    /// Write a self-contained web page, with plots and the visualiser's pictures
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Picture these cases; may be repeated [default: those that changed most]
    #[arg(long, value_name = "GLOB", requires = "html")]
    case: Vec<String>,
    /// Write the comparison as JSON; - is stdout
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let stream = destination::probe_json_and_html(self.json.as_deref(), self.html.as_deref())?;
        let records = self.records()?;
        let (all, faults) = records.read()?;
        faults.iter().for_each(report::print_warning);
        let (runs, note) = if self.runs.is_empty() {
            choose::by_default(&all)
        } else {
            (choose::all_named(&records, &all, &self.runs)?, None)
        };
        let Some(latest) = runs.iter().max_by_key(|run| run.number) else {
            return Err(no_runs(&records.home).into());
        };
        // The problem is not needed to compare, so it may be gone or broken.
        let anchor =
            enclosing_problem(&records.home).unwrap_or(records.home.join(&latest.header.source));
        let (cache, mut loader) = open_loader()?;
        let problem = load_around(&mut loader, &anchor, &Overrides::default());
        let stated = problem.as_ref().ok().and_then(Problem::heuristic);
        let mut comparison = Comparison::of(&ComparisonRequest {
            runs: &runs,
            all: &all,
            has_baseline: self.runs.len() > 1,
            objective: self.objective.or(stated).unwrap_or(latest.header.objective),
            order: self.sort,
            command: &|run, case| rerun_command(&records, run, case, stated),
        })?;
        comparison.notes.extend(note);
        if let Some(name) = &self.by {
            comparison.split_by(name)?;
        }
        let lines = report::comparison::for_terminal(&comparison, stream.width());
        stream.print(&lines);
        if let Some(path) = &self.json {
            destination::write(path, &report::json(&comparison))?;
        }
        if let Some(path) = &self.html {
            let inputs = self.inputs_to_picture(&comparison)?;
            let pictured = problem.and_then(|problem| {
                let session = self.running.session_for(cache, &problem, false)?;
                let Some(visualiser) = Visualiser::of(&session, &problem)? else {
                    report::print_note(
                        "the page has no pictures, since the problem has no visualiser",
                    );
                    return Ok(Vec::new());
                };
                Ok(pictures(visualiser, &records, &all, &comparison, &inputs))
            });
            let page =
                report::comparison_html(&comparison, pictured.as_deref().unwrap_or_default());
            destination::write(path, &page)?;
            pictured?;
        }
        Ok(0)
    }

    /// The records of the named problem, or else those around here or around a named source.
    fn records(&self) -> Result<Records> {
        let mut places = Vec::new();
        if let Some(name) = &self.problem {
            let folder = Path::new(name).real();
            places.push(folder.or_else(|_| find_problem(name, &[]))?);
        } else {
            places.push(env::working_folder()?);
            places.extend(self.runs.iter().filter_map(|it| Path::new(it).real().ok()));
        }
        // In a repository, a problem's solutions lie outside its folder.
        let around =
            |place: &PathBuf| Records::around(&enclosing_problem(place).unwrap_or(place.clone()));
        let records = places.iter().find_map(around);
        records.ok_or_else(|| no_runs(&places[0]))
    }

    fn inputs_to_picture(&self, comparison: &Comparison) -> Result<Vec<usize>> {
        let mut inputs = Vec::from_iter(0..comparison.inputs.len());
        if !self.case.is_empty() {
            let patterns = patterns(&self.case);
            let id = |input: usize| Id::new(&comparison.inputs[input].id);
            for pattern in &patterns {
                if !inputs.iter().any(|input| pattern.matches(&id(*input))) {
                    let message = format!("no shared case matches `{}`", pattern.text);
                    return Err(Error::new(message));
                }
            }
            inputs.retain(|input| patterns.iter().any(|it| it.matches(&id(*input))));
            return Ok(inputs);
        }
        if let Some(pair) = &comparison.pair {
            inputs.sort_by(|a, b| pair.gains[*a].total_cmp(&pair.gains[*b]));
        }
        if inputs.len() > 2 * PICTURED_EACH_WAY {
            inputs.drain(PICTURED_EACH_WAY..inputs.len() - PICTURED_EACH_WAY);
        }
        Ok(inputs)
    }
}

/// Draws the outputs that the pair's runs, or the only run, have kept for these inputs.
fn pictures(
    mut visualiser: Visualiser,
    records: &Records,
    all: &[StoredRun],
    comparison: &Comparison,
    inputs: &[usize],
) -> Vec<InputPictures> {
    let numbers = match &comparison.pair {
        Some(pair) => vec![pair.before, pair.after],
        None => vec![comparison.runs[0].number],
    };
    let numbered = |number: &u64| all.iter().find(|run| run.number == *number);
    let shown = numbers.iter().filter_map(numbered);
    let shown = Vec::from_iter(shown.map(|run| (run.number, cases_by_hash(run))));
    let mut pictured = Vec::new();
    for &input in inputs {
        let hash = comparison.inputs[input].hash.as_str();
        let (file, mut pictures) = (records.input(hash), Vec::new());
        for (number, cases) in &shown {
            let picture = match StoredRun::output(all, cases[hash]) {
                Some(output) if file.is_file() => visualiser.draw(&file, &output),
                _ => Err(Error::new("this output is not kept here")),
            };
            pictures.push((*number, picture));
        }
        pictured.push(InputPictures { input, pictures });
    }
    pictured
}

fn no_runs(place: &Path) -> Error {
    let remedy =
        "`judge run` records each run of a problem with an objective; -p names the problem";
    Error::at(place, "no run is recorded here").remedy(remedy)
}

/// The command names the source itself while that is unchanged, and otherwise the run's copy.
/// `stated` is the problem's own objective. If there is one, the run's `--objective` is left out.
fn rerun_command(
    records: &Records,
    run: &StoredRun,
    case: &CaseResult,
    stated: Option<Objective>,
) -> String {
    let original = records.home.join(&run.header.source);
    let is_unchanged = run.is_source_unchanged(&original);
    let source = if is_unchanged {
        original.clone()
    } else {
        run.source()
    };
    let mut words = vec![as_argument(&source)];
    // Loose cases are found by the source that they lie beside.
    let problem = enclosing_problem(&records.home).unwrap_or(original);
    if enclosing_problem(&source).unwrap_or(source) != problem {
        words.push(format!("--problem={}", as_argument(&problem)));
    }
    words.push(format!("--case={}", case.id));
    for flag in &run.header.flags {
        if let Some(tests) = flag.strip_prefix("--tests=") {
            let folder = as_argument(&records.home.join(tests));
            words.push(format!("--tests={folder}"));
        } else if stated.is_none() || !flag.starts_with("--objective=") {
            words.push(flag.clone());
        }
    }
    words.extend(variable_flags(&run.header.env));
    let quoted = words.iter().map(|word| shell::word(word));
    format!("judge run {}", Vec::from_iter(quoted).join(" "))
}
