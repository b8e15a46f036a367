//! Cases that lie around a source file, as contestants and their tools leave them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::files::{self, entries, extension_of, is_compiled, name_of};
use super::{Faults, Loader};
use crate::build::Key;
use crate::model::text::{display_path, natural_order};
use crate::model::units::MIB;
use crate::model::{Case, Context, Error, Origin, Problem, Result, TimeLimit};

/// What may replace `in` or `input` in a name, the likeliest to be an answer first.
const ANSWER_WORDS: [&str; 8] = [
    "ans", "answer", "expected", "exp", "out", "output", "ok", "sol",
];
const MAX_CPH_BYTES: u64 = 256 * MIB;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CphProblem {
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    #[serde(default)]
    interactive: bool,
    tests: Vec<CphTest>,
}

#[derive(Deserialize)]
struct CphTest {
    input: String,
    #[serde(default)]
    output: String,
}

impl Loader {
    /// A problem with the default rules and no cases, named after `path`.
    pub fn blank(&mut self, path: &Path, source: &Path) -> Result<Problem, Faults> {
        let origin = Origin {
            path: path.to_owned(),
            ..Origin::default()
        };
        let id = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Ok(Problem::new(id, origin, self.languages(source)?))
    }

    pub(super) fn loose(&mut self, source: &Path) -> Result<Problem, Faults> {
        let mut problem = self.blank(source, source)?;
        if !files::is_source(source, &problem.languages) {
            let remedy =
                "name a source file, a problem or a package; judge.toml can add a language";
            return Err(Error::at(source, "not a source file of any known language")
                .remedy(remedy)
                .into());
        }
        let folder = source.parent().unwrap_or(source);
        if let Some(file) = cph_file(source) {
            self.cph(&mut problem, &file)?;
            if !problem.cases.is_empty() {
                return Ok(problem);
            }
        }
        let beside = entries(folder)?;
        let sources = beside
            .iter()
            .filter(|path| files::is_source(path, &problem.languages));
        let stems: Vec<_> = sources
            .filter_map(|path| Some(path.file_stem()?.to_string_lossy().to_lowercase()))
            .collect();
        let own = problem.id.to_lowercase();
        // Of `a.cpp` and `a1.cpp`, the longer name owns `a1.in`.
        let owner = |case: &Case| {
            let id = case.id.to_lowercase();
            stems
                .iter()
                .filter(|stem| is_named_after(&id, stem))
                .max_by_key(|stem| stem.len())
                .cloned()
        };
        let choose = |cases: &[Case], wanted: Option<&String>| -> Vec<Case> {
            cases
                .iter()
                .filter(|case| owner(case).as_ref() == wanted)
                .cloned()
                .collect()
        };

        let loose = pairs(folder, beside.clone());
        let mut choices = vec![(choose(&loose, Some(&own)), folder.to_owned())];
        for name in ["test", "tests"] {
            let tests = folder.join(name);
            if choices.iter().all(|(cases, _)| cases.is_empty()) && tests.is_dir() {
                let cases = pairs_below(&tests)?;
                choices.extend(
                    [Some(&own), None].map(|wanted| (choose(&cases, wanted), tests.clone())),
                );
            }
        }
        choices.push((choose(&loose, None), folder.to_owned()));
        let Some((cases, place)) = choices.into_iter().find(|(cases, _)| !cases.is_empty()) else {
            return Err(nothing_found(source, &problem.id, &loose).into());
        };
        problem.origin.cases_from = Some(match place == folder {
            true => format!("{} beside it", listed(&cases)),
            false => format!("{}/", display_path(&place)),
        });
        problem.origin.test_data.push(place);
        problem.cases = cases;
        Ok(problem)
    }

    fn cph(&mut self, problem: &mut Problem, file: &Path) -> Result<()> {
        let text = files::read_text(file, MAX_CPH_BYTES)?;
        let cph: CphProblem =
            serde_json::from_str(&text).map_err(|cause| Error::at(file, cause))?;
        let mut written = Vec::new();
        for (number, test) in (1..).zip(&cph.tests) {
            let has_answer = !test.output.trim().is_empty();
            written.push((
                number.to_string(),
                has_answer.then_some(&test.output),
                &test.input,
            ));
        }
        let key = Key::of("cph").with(&text);
        let entry = self.cache.get_or_fill(key, |folder| {
            written.iter().try_for_each(|(id, answer, input)| {
                fs::write(folder.join(format!("{id}.in")), input).at(folder)?;
                answer.map_or(Ok(()), |answer| {
                    fs::write(folder.join(format!("{id}.ans")), answer).at(folder)
                })
            })
        })?;
        problem.cases = pairs(&entry.path, entries(&entry.path)?);
        self.held.push(entry);
        if let Some(millis) = cph.time_limit.filter(|millis| (1.0..1e8).contains(millis)) {
            problem.time_limit = TimeLimit::Fixed(Duration::from_millis(millis as u64));
        }
        if let Some(mib) = cph.memory_limit.filter(|mib| (1.0..1e6).contains(mib)) {
            problem.memory_limit = mib as u64 * MIB;
        }
        if cph.interactive {
            problem.warnings.push(
                "cph calls this problem interactive; --interactor FILE judges it so".to_owned(),
            );
        }
        problem.origin.cases_from = Some(display_path(file));
        problem
            .origin
            .test_data
            .extend(file.parent().map(Path::to_owned));
        Ok(())
    }
}

/// Replaces a problem's cases with those in a folder, and drops what depended on the old ones.
pub fn use_folder(problem: &mut Problem, folder: &Path) -> Result<(), Faults> {
    let like = problem.cases.first().cloned().unwrap_or_default();
    problem.cases = pairs_below(folder)?;
    if problem.cases.is_empty() {
        return Err(Error::at(folder, "no cases here")
            .remedy("add NAME.in with NAME.ans or NAME.out")
            .into());
    }
    for case in &mut problem.cases {
        (case.comparison, case.checker_args) = (like.comparison, like.checker_args.clone());
    }
    (problem.grading, problem.scored, problem.completion) = (None, false, None);
    for solution in &mut problem.solutions {
        let expectation = &mut solution.expectation;
        expectation.rules.retain(|rule| rule.cases.is_none());
        expectation
            .rules
            .iter_mut()
            .for_each(|rule| (rule.required, rule.message) = Default::default());
        expectation.score = None;
        expectation.group_scores.clear();
        expectation.overall.take_if(|overall| {
            overall.short_of.is_some()
                || !overall.verdicts.contains(crate::model::Verdict::Accepted)
        });
    }
    problem.origin.cases_from = Some(format!("{}/", display_path(folder)));
    problem
        .origin
        .selector
        .extend(["--tests".to_owned(), files::as_argument(folder)]);
    problem.origin.test_data.push(folder.to_owned());
    Ok(())
}

/// cph's hash goes stale when a folder moves, so only the name is matched; the newest file wins.
fn cph_file(source: &Path) -> Option<PathBuf> {
    let prefix = format!(".{}_", name_of(source));
    let is_its_own = |path: &PathBuf| {
        let name = name_of(path);
        let hash = name
            .strip_prefix(&prefix)
            .and_then(|rest| rest.strip_suffix(".prob"));
        hash.is_some_and(|hash| hash.chars().all(char::is_alphanumeric))
    };
    let listing = fs::read_dir(source.with_file_name(".cph")).ok()?;
    let own = listing
        .flatten()
        .map(|entry| entry.path())
        .filter(is_its_own);
    own.max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok())
}

/// `a`, `a1`, `a-big` and `a/1` are named after `a`; `ab` is not, nor is `a12` after `a1`.
fn is_named_after(id: &str, stem: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    id.strip_prefix(stem).is_some_and(|rest| {
        !(rest.starts_with(char::is_alphabetic)
            || rest.starts_with(is_digit) && stem.ends_with(is_digit))
    })
}

/// What stands before and after the word `in` or `input` in an input file's name.
fn split_at_input_word(path: &Path) -> Option<(String, String)> {
    let (name, extension) = (name_of(path).to_lowercase(), extension_of(path));
    let is_text = ["", "in", "input", "txt", "dat"]
        .contains(&extension.trim_end_matches(|c: char| c.is_ascii_digit()));
    let places = name
        .rmatch_indices("in")
        .filter(|_| is_text && name != "makefile.in");
    places.into_iter().find_map(|(at, _)| {
        let (before, rest) = (&name[..at], &name[at + 2..]);
        let after = rest.strip_prefix("put").unwrap_or(rest);
        let is_word =
            !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic);
        is_word.then(|| (before.to_owned(), after.to_owned()))
    })
}

fn pairs_below(folder: &Path) -> Result<Vec<Case>, Faults> {
    let mut faults = Faults::new();
    let paths = files::below(folder, |_| true, &mut faults);
    super::unless(faults, pairs(folder, paths))
}

fn pairs(root: &Path, paths: Vec<PathBuf>) -> Vec<Case> {
    let folded = |path: &Path| path.with_file_name(name_of(path).to_lowercase());
    let by_name: std::collections::HashMap<_, _> =
        paths.iter().map(|path| (folded(path), path)).collect();
    let mut cases = Vec::new();
    for input in &paths {
        let Some((before, after)) =
            split_at_input_word(input).filter(|_| !input.is_dir() && !is_compiled(input))
        else {
            continue;
        };
        let names = ANSWER_WORDS
            .iter()
            .map(|word| input.with_file_name(format!("{before}{word}{after}")));
        let answer = names
            .filter_map(|name| by_name.get(&name))
            .find(|path| !path.is_dir() && !is_compiled(path));
        let has_plain_extension = ["in", "txt"].contains(&extension_of(input).as_str());
        cases.push(Case {
            id: files::relative(
                &if has_plain_extension {
                    input.with_extension("")
                } else {
                    input.clone()
                },
                root,
            ),
            input: input.clone(),
            answer: answer.map(|path| (*path).clone()),
            ..Case::default()
        });
    }
    cases.sort_by(|a, b| natural_order(&a.id, &b.id));
    cases
}

fn listed(cases: &[Case]) -> String {
    let names: Vec<_> = cases
        .iter()
        .take(3)
        .map(|case| name_of(&case.input))
        .collect();
    names.join(", ")
        + if cases.len() > names.len() {
            ", …"
        } else {
            ""
        }
}

/// `others` are the cases beside it, which all belong to other sources.
fn nothing_found(source: &Path, stem: &str, others: &[Case]) -> Error {
    let message = format!(
        "no cases found: looked for a problem around it or named `{stem}`, a file in .cph/, \
         {stem}.in or {stem}-1.in, a test/ or tests/ folder, and pairs such as in1 and out1"
    );
    if !others.is_empty() {
        let folder = files::as_argument(source.parent().unwrap_or(source));
        return Error::at(source, message).remedy(format!(
            "what lies beside it ({}) is named after other sources; `--tests {folder}` uses \
             it anyway, or save a case as {stem}.in and {stem}.ans",
            listed(others)
        ));
    }
    Error::at(source, message).remedy(format!(
        "save an input as {stem}.in and its answer as {stem}.ans, or use --tests DIR or -p PROBLEM"
    ))
}
