//! The `submissions/` folder, and what each submission is expected to get.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use serde_json::Value;

use super::scoring::Best;
use super::yaml::Yaml;
use super::{Package, entries};
use crate::load::Faults;
use crate::load::files::{self, MAX_CONFIG_BYTES, name_of};
use crate::model::{Expectation, Overall, Problem, Result, Rule, Solution, Verdict, Verdicts};

/// The format has no verdicts for memory and output. Tools report them as a crash, and some report
/// too much output as a wrong answer.
const RTE: Verdicts = Verdicts::of(Verdict::RuntimeError)
    .with(Verdict::MemoryLimit)
    .with(Verdict::OutputLimit);
const WA: Verdicts = Verdicts::of(Verdict::WrongAnswer).with(Verdict::OutputLimit);
const TLE: Verdicts = Verdicts::of(Verdict::TimeLimit);
const AC: Verdicts = Verdicts::ACCEPTED;

const KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
    "authors",
    "model_solution",
];

pub fn read(package: &Package, problem: &mut Problem, best: Best) -> Result<()> {
    let root = package.folder.join("submissions");
    let config = Yaml::read(&root.join("submissions.yaml"), &BTreeMap::new())?;
    let mut patterns = Vec::new();
    for pattern in config.map.keys() {
        patterns.push((
            pattern.as_str(),
            matcher(pattern, &config)?,
            config.table(pattern)?,
        ));
    }
    for folder in entries(&root)?.into_iter().filter(|path| path.is_dir()) {
        let kind = name_of(&folder);
        for path in entries(&folder)? {
            let id = files::relative(&path, &root);
            let sources = match path.is_dir() {
                true => files::below(&path, |_| true, &mut Faults::new()),
                false => vec![path.clone()],
            };
            let matching: Vec<_> = patterns
                .iter()
                .filter(|(_, matches, _)| matches(&id))
                .collect();
            let has_language = matching
                .iter()
                .any(|(.., keys)| keys.get("language").is_some());
            if !has_language
                && !sources
                    .iter()
                    .any(|file| files::is_source(file, &problem.languages))
            {
                continue;
            }
            let standard =
                by_folder(&kind, package.is_legacy, best).or_else(|| by_comment(&sources));
            if standard.is_none() && package.is_legacy && matching.is_empty() {
                problem.warnings.push(format!(
                    "ignoring submissions/{id}: the format has no folder `{kind}`"
                ));
                continue;
            }
            let expectation =
                standard.unwrap_or_else(|| Rule::new(Verdicts::ANY, Verdicts::NONE).into());
            let mut solution = Solution::new(id, problem.solution_at(path), expectation);
            for (pattern, _, keys) in &matching {
                apply(keys, **pattern == kind, &mut solution, problem)?;
            }
            if matching
                .iter()
                .any(|(.., keys)| keys.get("use_for_time_limit") == Some(&Value::Bool(false)))
            {
                solution
                    .expectation
                    .rules
                    .iter_mut()
                    .for_each(|rule| rule.sets_time_limit = false);
            }
            let is_model = matching
                .iter()
                .any(|(.., keys)| keys.get("model_solution") == Some(&Value::Bool(true)));
            let is_compiled = problem
                .languages
                .of(&solution.program.path, "")
                .is_some_and(|language| language.name == "cpp");
            if is_model
                || kind == "accepted"
                    && (problem.authoring.reference.is_none() || is_compiled && patterns.is_empty())
            {
                problem.authoring.reference = Some(solution.program.clone());
            }
            problem.solutions.push(solution);
        }
    }
    Ok(())
}

/// `*` never crosses a `/`, and matching a parent is enough.
fn matcher(pattern: &str, config: &Yaml) -> Result<impl Fn(&str) -> bool + use<>> {
    let compact: String = pattern.split_whitespace().collect();
    let glob = GlobBuilder::new(compact.trim_end_matches('/'))
        .literal_separator(true)
        .empty_alternates(true)
        .build();
    let glob = glob.map_err(|cause| config.error(cause))?.compile_matcher();
    Ok(move |id: &str| {
        Path::new(id)
            .ancestors()
            .any(|part| !part.as_os_str().is_empty() && glob.is_match(part))
    })
}

fn by_folder(kind: &str, is_legacy: bool, best: Best) -> Option<Expectation> {
    let (required, also_permitted) = match kind {
        "accepted" | "partially_accepted" => (Verdicts::NONE, Verdicts::NONE),
        "wrong_answer" => (WA, Verdicts::NONE),
        "time_limit_exceeded" => (TLE, if is_legacy { WA } else { Verdicts::NONE }),
        "run_time_error" => (
            RTE,
            if is_legacy {
                Verdicts::ANY
            } else {
                Verdicts::NONE
            },
        ),
        "rejected" => (Verdicts::FAILURES, Verdicts::NONE),
        "brute_force" => (TLE.union(RTE), Verdicts::NONE),
        _ => return None,
    };
    let is_partial = kind == "partially_accepted";
    let mut rule = Rule::new(required.union(also_permitted).union(AC), required);
    rule.sets_time_limit = if is_legacy || is_partial {
        kind == "accepted"
    } else {
        !rule.permitted.overlaps(TLE)
    };
    let mut overall = None;
    if best.is_graded || is_partial {
        (rule.permitted, rule.required) = (Verdicts::ANY, Verdicts::NONE);
        let passing = if best.is_graded { AC } else { Verdicts::ANY };
        overall = Some(Overall {
            verdicts: if required.is_empty() {
                passing
            } else {
                required
            },
            short_of: is_partial.then_some(best.score.unwrap_or(f64::INFINITY)),
        });
    }
    Some(Expectation {
        overall,
        ..rule.into()
    })
}

/// DOMjudge's `@EXPECTED_RESULTS@:` comment.
fn by_comment(sources: &[PathBuf]) -> Option<Expectation> {
    let line = sources.iter().find_map(|file| {
        let text = files::read_text(file, MAX_CONFIG_BYTES).ok()?;
        Some(
            text.split_once("@EXPECTED_RESULTS@:")?
                .1
                .lines()
                .next()?
                .to_uppercase()
                .replace('-', "_"),
        )
    })?;
    let each = line.split([',', ' ', '\t']).map(|word| match word {
        "CORRECT" | "ACCEPTED" => AC,
        "WRONG_ANSWER" | "NO_OUTPUT" => WA,
        "TIMELIMIT" | "TIME_LIMIT_EXCEEDED" => TLE,
        "RUN_ERROR" | "RUN_TIME_ERROR" => RTE,
        "OUTPUT_LIMIT" => Verdicts::of(Verdict::OutputLimit),
        "COMPILER_ERROR" => Verdicts::of(Verdict::CompileError),
        _ => Verdicts::NONE,
    });
    let verdicts = each.fold(Verdicts::NONE, Verdicts::union);
    let overall = Some(Overall {
        verdicts,
        short_of: None,
    });
    Some(Expectation {
        overall,
        ..Rule::new(Verdicts::ANY.union(verdicts), Verdicts::NONE).into()
    })
}

/// Applies one entry of submissions.yaml. That of the bare folder replaces its defaults.
fn apply(
    keys: &Yaml,
    is_bare_folder: bool,
    solution: &mut Solution,
    problem: &mut Problem,
) -> Result<()> {
    if let Some(code) = keys.text("language")? {
        let name = match code.as_str() {
            "python3" => "python",
            "bash" => "shell",
            name => name,
        };
        solution.program.language = Some(name.to_owned());
    }
    solution.program.entry = keys.text("entrypoint")?.or(solution.program.entry.take());
    let expectation = &mut solution.expectation;
    if let Some((least, most)) = score(keys)? {
        expectation.score = Some(
            expectation
                .score
                .map_or((least, most), |(a, b)| (least.max(a), most.min(b))),
        );
    }
    let any = || Rule::new(Verdicts::ANY, Verdicts::NONE);
    match expectation.rules.first_mut() {
        Some(default) if is_bare_folder => *default = rule(keys, default.clone())?,
        _ => expectation.rules.push(rule(keys, any())?),
    }
    for pattern in keys.map.keys().filter(|key| !KEYS.contains(&key.as_str())) {
        let (inner, matches) = (keys.table(pattern)?, matcher(pattern, keys)?);
        let covered: Vec<_> = problem.cases.iter().map(|case| matches(&case.id)).collect();
        if !covered.contains(&true) {
            problem
                .warnings
                .push(format!("submissions.yaml: `{pattern}` matches no case"));
            continue;
        }
        if let Some(range) = score(&inner)? {
            let groups = problem.grading.iter().flat_map(|root| root.flatten());
            let named: Vec<_> = groups
                .filter(|group| {
                    matches(&group.id)
                        && !Path::new(&group.id)
                            .parent()
                            .is_some_and(|p| matches(&p.to_string_lossy()))
                })
                .collect();
            if named.is_empty() {
                return Err(keys.error(format!(
                    "a `score` for `{pattern}`, which is no group, is not supported"
                )));
            }
            expectation
                .group_scores
                .extend(named.iter().map(|group| (group.id.clone(), range)));
        }
        if inner.get("use_for_time_limit") == Some(&Value::Bool(false)) {
            // The covered runs are exempt under the wider rules too.
            let rest: Vec<_> = (0..covered.len())
                .map(|case| !covered[case] && expectation.sets_time_limit(case))
                .collect();
            expectation
                .rules
                .iter_mut()
                .for_each(|rule| rule.sets_time_limit = false);
            expectation.rules.push(Rule {
                cases: Some(rest.into()),
                sets_time_limit: true,
                ..any()
            });
        }
        expectation.rules.push(Rule {
            cases: Some(covered.into()),
            ..rule(&inner, any())?
        });
    }
    Ok(())
}

fn score(keys: &Yaml) -> Result<Option<(f64, f64)>> {
    let range =
        |words: Vec<String>| match words.iter().map(|word| word.parse()).collect::<Vec<_>>()[..] {
            [Ok(score)] => Ok((score, score)),
            [Ok(least), Ok(most)] => Ok((least, most)),
            _ => Err(keys.error("`score` must be a number or two")),
        };
    keys.words("score")?.map(range).transpose()
}

fn rule(keys: &Yaml, mut rule: Rule) -> Result<Rule> {
    let verdicts = |key| {
        let set = |words: Vec<String>| {
            words
                .iter()
                .try_fold(Verdicts::NONE, |set, word| match word.as_str() {
                    "AC" => Ok(set.union(AC)),
                    "WA" => Ok(set.union(WA)),
                    "TLE" => Ok(set.union(TLE)),
                    "RTE" => Ok(set.union(RTE)),
                    _ => Err(keys.error(format!("`{word}` is not AC, WA, TLE or RTE"))),
                })
        };
        keys.words(key)?.map(set).transpose()
    };
    if let Some(permitted) = verdicts("permitted")? {
        (rule.permitted, rule.sets_time_limit) = (permitted, !permitted.overlaps(TLE));
    }
    rule.required = verdicts("required")?.unwrap_or(rule.required);
    rule.message = keys.text("message")?;
    match keys.text("use_for_time_limit")?.as_deref() {
        Some("lower") => rule.sets_time_limit = true,
        Some("false" | "upper") => rule.sets_time_limit = false,
        Some("true") | None => {}
        Some(other) => return Err(keys.error(format!("`use_for_time_limit` cannot be `{other}`"))),
    }
    Ok(rule)
}
