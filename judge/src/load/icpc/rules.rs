//! submissions.yaml: patterns of submissions, and the rules and settings for each.

use std::collections::BTreeMap;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use serde_json::Value;

use super::expected::{AC, RTE, TLE, WA};
use super::yaml::Yaml;
use crate::model::{Problem, Result, Rule, Solution, Verdicts};

const RULE_KEYS: [&str; 4] = ["permitted", "required", "message", "use_for_time_limit"];
const OTHER_KEYS: [&str; 5] = [
    "language",
    "entrypoint",
    "score",
    "authors",
    "model_solution",
];

pub struct Entry {
    pub pattern: String,
    glob: GlobMatcher,
    pub keys: Yaml,
}

pub fn read(submissions: &Path) -> Result<Vec<Entry>> {
    let config = Yaml::read(&submissions.join("submissions.yaml"), &BTreeMap::new())?;
    config
        .map
        .keys()
        .map(|pattern| Entry::new(pattern, &config))
        .collect()
}

impl Entry {
    fn new(pattern: &str, parent: &Yaml) -> Result<Self> {
        let compact: String = pattern.trim_end_matches('/').split_whitespace().collect();
        let glob = GlobBuilder::new(&compact)
            .literal_separator(true)
            .empty_alternates(true)
            .build();
        Ok(Self {
            glob: glob.map_err(|cause| parent.error(cause))?.compile_matcher(),
            pattern: compact,
            keys: parent.table(pattern)?,
        })
    }

    /// `*` never crosses a `/`, and matching a parent is enough.
    pub fn matches(&self, id: &str) -> bool {
        let mut parts = Path::new(id).ancestors();
        parts.any(|part| !part.as_os_str().is_empty() && self.glob.is_match(part))
    }

    pub fn says(&self, key: &str, value: bool) -> bool {
        self.keys.get(key) == Some(&Value::Bool(value))
    }
}

/// Applies the entries that match a submission in the folder `kind`.
pub fn apply_all(
    entries: &[&Entry],
    kind: &str,
    solution: &mut Solution,
    problem: &mut Problem,
) -> Result<()> {
    for entry in entries {
        apply(&entry.keys, entry.pattern == kind, solution, problem)?;
    }
    if entries
        .iter()
        .any(|entry| entry.says("use_for_time_limit", false))
    {
        let rules = solution.expectation.rules.iter_mut();
        rules.for_each(|rule| rule.sets_time_limit = false);
    }
    Ok(())
}

/// That of the bare folder replaces its defaults; any other entry adds to them.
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
        if !problem.scored {
            return Err(keys.error("`score` needs a problem of `type: scoring`"));
        }
        expectation.score = Some(
            expectation
                .score
                .map_or((least, most), |(a, b)| (least.max(a), most.min(b))),
        );
    }
    let any = || Rule::new(Verdicts::ANY, Verdicts::NONE);
    match expectation.rules.first_mut() {
        _ if !RULE_KEYS.iter().any(|key| keys.get(key).is_some()) => {}
        Some(default) if is_bare_folder => *default = rule(keys, default.clone())?,
        _ => expectation.rules.push(rule(keys, any())?),
    }
    for (pattern, value) in &keys.map {
        if RULE_KEYS.contains(&pattern.as_str()) || OTHER_KEYS.contains(&pattern.as_str()) {
            continue;
        }
        if !value.is_object() {
            problem.warnings.push(format!(
                "submissions.yaml: ignoring the unknown key `{pattern}`"
            ));
            continue;
        }
        let entry = Entry::new(pattern, keys)?;
        let (inner, matches) = (&entry.keys, |id: &str| entry.matches(id));
        let covered: Vec<_> = problem.cases.iter().map(|case| matches(&case.id)).collect();
        if !covered.contains(&true) {
            problem
                .warnings
                .push(format!("submissions.yaml: `{pattern}` matches no case"));
            continue;
        }
        if let Some(range) = score(inner)? {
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
        if entry.says("use_for_time_limit", false) {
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
            ..rule(inner, any())?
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
        keys.words(key)?
            .filter(|words| !words.is_empty())
            .map(set)
            .transpose()
    };
    if let Some(permitted) = verdicts("permitted")? {
        (rule.permitted, rule.sets_time_limit) = (permitted, !permitted.overlaps(TLE));
    }
    rule.required = verdicts("required")?.unwrap_or(rule.required);
    rule.message = keys.text("message")?;
    match keys.text("use_for_time_limit")?.as_deref() {
        Some("lower") => rule.sets_time_limit = true,
        Some("false") => rule.sets_time_limit = false,
        Some("upper") => (rule.sets_time_limit, rule.required) = (false, TLE),
        Some("true") | None => {}
        Some(other) => return Err(keys.error(format!("`use_for_time_limit` cannot be `{other}`"))),
    }
    Ok(rule)
}
