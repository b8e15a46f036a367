//! An AtCoder heuristic contest: a folder that holds the official `tools/`. That is a cargo project
//! with `gen`, which makes inputs from seeds, `vis`, which scores and draws an output, and in an
//! interactive contest `tester`.
//!
//! The tools state neither the objective nor the limits, so those are kept in [`SETTINGS`].

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use regex_lite::Regex;

use crate::{native, parts};
use judge_base::model::text::{count, span_of};
use judge_base::model::units::MIB;
use judge_base::model::{
    Answer, CaseSpec, Checker, Description, Error, Faults, Generator, GeneratorOutput, Id, Input,
    MAX_CASES, OfficialTools, Protocol, Result, Scoring, TimeLimit, Tool,
};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::files::is_taken;

/// The rules file beside `tools/`.
pub const SETTINGS: &str = "tools.problem.toml";
/// The official list has this many seeds.
const USUAL_SEEDS: usize = 100;

fn source_of(binary: &str, contest: &Path) -> PathBuf {
    Id::new(format!("tools/src/bin/{binary}.rs")).path_in(contest)
}

fn tool(binary: &str, contest: &Path) -> Tool {
    let mut tool = Tool::new(source_of(binary, contest), Protocol::Atcoder);
    tool.program.cargo_project = Some(contest.join("tools"));
    tool
}

pub fn read(problem: &mut Description, folder: &Path) -> Result<(), Faults> {
    let text_of = |path: &Path| read_text(path, MAX_CONFIG_BYTES).unwrap_or_default();
    let (visualiser, mut tester) = (tool("vis", folder), tool("tester", folder));
    if tester.program.path.is_file() {
        // Its usage line is the only place that says how it is called.
        tester.takes_input_path = text_of(&tester.program.path).contains("<input> <command>");
        problem.interactor = Some(tester);
    } else {
        problem.checker = Checker::Programs(vec![visualiser.clone()]);
    }
    problem.needs_answer = false;
    problem.memory_limit = 1024 * MIB;
    let seeds = listed_seeds(folder)?.into_iter().enumerate();
    problem.cases = Vec::from_iter(seeds.map(|(index, seed)| case(folder, index, seed)));

    let is_time_limit_assumed = !read_settings(problem, &folder.join(SETTINGS))?;
    problem.official_tools = Some(OfficialTools {
        visualiser,
        leading_names: leading_names(&text_of(&folder.join("tools/src/lib.rs"))),
        has_table: text_of(&source_of("gen", folder)).contains("verbose"),
        is_time_limit_assumed,
    });
    Ok(())
}

/// Reads the rules file, if there is one. Returns whether it states a time limit.
fn read_settings(problem: &mut Description, file: &Path) -> Result<bool, Faults> {
    // No file can state a limit of zero, so that is still there afterwards if it states none.
    let unstated = TimeLimit::Fixed(Duration::ZERO);
    let default = std::mem::replace(&mut problem.time_limit, unstated);
    if is_taken(file) {
        native::read_rules(problem, file)?;
    }
    if problem.time_limit == unstated {
        problem.time_limit = default;
        return Ok(false);
    }
    Ok(true)
}

fn listed_seeds(contest: &Path) -> Result<Vec<String>> {
    let path = contest.join("tools").join(Generator::SEEDS_FILE);
    if !is_taken(&path) {
        return Ok((0..USUAL_SEEDS).map(|seed| seed.to_string()).collect());
    }
    let text = read_text(&path, MAX_CONFIG_BYTES)?;
    let lines = text.split(['\n', '\r']).map(str::trim);
    // In some contests, more words after the seed fix the input's parameters.
    let seed = |line: &str| match line.split_whitespace().next().map(str::parse::<u64>) {
        Some(Ok(_)) => Ok(line.to_owned()),
        _ => Err(Error::at(&path, "this is no seed").quoting(&text, span_of(line, &text))),
    };
    let seeds: Vec<_> = (lines.filter(|line| !line.is_empty()).map(seed)).collect::<Result<_>>()?;
    match seeds.len() {
        0 => Err(Error::at(&path, "there are no seeds").remedy("write one on each line")),
        1..=MAX_CASES => Ok(seeds),
        _ => Err(Error::at(&path, format!("there may be {MAX_CASES} seeds"))),
    }
}

/// The tools name an input after its seed's index in the list, and so does the judge.
fn case(contest: &Path, index: usize, seed: String) -> CaseSpec {
    let generator = Generator {
        program: tool("gen", contest).program,
        args: vec![Generator::SEEDS_FILE.to_owned()],
        listed_seed: Some(seed),
        ..Generator::default()
    };
    let written = GeneratorOutput::File(vec!["in/0000.txt".to_owned()]);
    let input = Input::generated_by(generator, written);
    parts::case(Id::new(format!("{index:04}")), input, Answer::None)
}

/// `--seeds`: keeps the cases at these indices. Past the end of the tools' list, the seed is the
/// case's index.
pub fn choose_seeds(problem: &mut Description, indices: &Range<usize>) -> Result<()> {
    let (folder, cases) = (&problem.origin.path, &mut problem.cases);
    if problem.official_tools.is_some() && problem.origin.tests.is_none() {
        let more = cases.len()..indices.end;
        cases.extend(more.map(|index| case(folder, index, index.to_string())));
    } else if !matches!(problem.scoring, Scoring::Heuristic(_)) {
        let error = Error::at(folder, "--seeds is for a problem with an objective");
        return Err(error.remedy("--case chooses among the cases of any other"));
    } else if indices.end > cases.len() {
        let message = format!("there are only {}", count(cases.len(), "case"));
        return Err(Error::at(folder, message).remedy("a [[generate]] block's `count` makes more"));
    } else {
        problem.absent.count += cases.len() - indices.len();
    }
    *cases = cases.drain(indices.clone()).collect();
    Ok(())
}

/// The names that the tools' own parser gives to the numbers before the input's first array.
fn leading_names(library: &str) -> Vec<String> {
    let numbers = r"(?s)fn (?:parse|read)_input.*?input! *\{\s*from [^,]*,((?:\s*(?:mut )?\w+: *[uif]\w+\s*,)*)";
    let pattern = Regex::new(numbers).expect("the pattern is valid");
    let found = pattern.captures(library).and_then(|found| found.get(1));
    let fields = found.map_or("", |fields| fields.as_str()).split(',');
    let names = fields.filter_map(|field| field.split_once(':')?.0.split_whitespace().last());
    names.map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_before_the_first_array_are_named() {
        for (fields, names) in [
            (
                "W: usize, mut k: i64,\n eps: f64, a: [u8; W], z: u8,",
                "W k eps",
            ),
            ("s: Chars, n: usize,", ""),
        ] {
            let source =
                format!("pub fn parse_input(f: &str) {{ input! {{\n from f,\n{fields} }} }}");
            assert_eq!(leading_names(&source).join(" "), names);
        }
        assert!(leading_names("fn main() {}").is_empty());
    }
}
