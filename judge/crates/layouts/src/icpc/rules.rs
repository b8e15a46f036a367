//! submissions.yaml: patterns of submissions, and the rules and settings for each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use serde_json::Value;

use super::dialect;
use super::expected::{AC, RTE, TLE, WA};
use crate::yaml::Yaml;
use judge_base::model::{
    Description, Expectation, Group, Id, Result, Rule, Scope, Solution, TimeRole, Verdicts,
    Warning, WarningKind,
};

const RULE_KEYS: [&str; 4] = ["permitted", "required", "message", "use_for_time_limit"];
const OTHER_KEYS: [&str; 5] = [
    "language",
    "entrypoint",
    "score",
    "authors",
    "model_solution",
];

pub struct PatternEntry {
    pub pattern: String,
    glob: GlobMatcher,
    pub keys: Yaml,
}

pub fn read(submissions: &Path) -> Result<Vec<PatternEntry>> {
    let config = Yaml::read(&submissions.join("submissions.yaml"), &BTreeMap::new())?;
    config
        .map
        .keys()
        .map(|pattern| PatternEntry::new(pattern, &config))
        .collect()
}

impl PatternEntry {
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
    pub fn matches(&self, id: &Id) -> bool {
        id.ancestors()
            .any(|part| !part.is_empty() && self.glob.is_match(part))
    }

    pub fn says(&self, key: &str, value: bool) -> bool {
        self.keys.get(key) == Some(&Value::Bool(value))
    }

    /// An entry for the submission's bare `folder` replaces the defaults; any other adds to them.
    pub fn apply(
        &self,
        folder: &str,
        solution: &mut Solution,
        problem: &mut Description,
    ) -> Result<()> {
        let keys = &self.keys;
        solution.patterns.push(self.pattern.clone());
        if let Some(code) = keys.text("language")? {
            solution.program.language = Some(dialect::language_named(&code).to_owned());
            solution.program.dialect.pypy &= code == "python3";
            solution.program.dialect.gmp = code.ends_with("gmp");
        }
        if let Some(entry) = keys.text("entrypoint")? {
            solution.program.entry = Some(entry);
        }
        let expectation = &mut solution.expectation;
        if let Some((least, most)) = score(keys)? {
            if !problem.scoring.has_scores() {
                return Err(keys.error("`score` needs a problem of `type: scoring`"));
            }
            let (earlier_least, earlier_most) = expectation.score.unwrap_or((least, most));
            expectation.score = Some((least.max(earlier_least), most.min(earlier_most)));
        }
        if RULE_KEYS.iter().any(|key| keys.get(key).is_some()) {
            match expectation.rules.first_mut() {
                Some(default) if self.pattern == folder => *default = rule(keys, default.clone())?,
                _ => expectation.rules.push(rule(keys, any_verdict())?),
            }
        }
        for (key, value) in &keys.map {
            if RULE_KEYS.contains(&key.as_str()) || OTHER_KEYS.contains(&key.as_str()) {
                continue;
            }
            if value.is_object() {
                Self::new(key, keys)?.apply_to_cases(expectation, problem)?;
            } else {
                problem.warnings.push(Warning::new(
                    WarningKind::IgnoredSetting,
                    format!("submissions.yaml: ignoring the unknown key `{key}`"),
                ));
            }
        }
        Ok(())
    }

    /// For an entry within another, whose pattern is one of cases.
    fn apply_to_cases(
        &self,
        expectation: &mut Expectation,
        problem: &mut Description,
    ) -> Result<()> {
        let Self { pattern, keys, .. } = self;
        let ids = problem.cases.iter().map(|case| &case.id);
        let cases: BTreeSet<_> = ids.filter(|id| self.matches(id)).cloned().collect();
        if cases.is_empty() {
            problem.warnings.push(Warning::new(
                WarningKind::IgnoredSetting,
                format!("submissions.yaml: `{pattern}` matches no case"),
            ));
            return Ok(());
        }
        if let Some(range) = score(keys)? {
            let is_outermost = |id: &Id| {
                !id.parent()
                    .is_some_and(|parent| self.matches(&Id::new(parent)))
            };
            let groups = problem.scoring.tree().into_iter().flat_map(Group::flatten);
            let named: Vec<_> = groups
                .map(|group| &group.id)
                .filter(|id| self.matches(id) && is_outermost(id))
                .collect();
            if named.is_empty() {
                return Err(keys.error(format!(
                    "a `score` for `{pattern}`, which is no group, is not supported"
                )));
            }
            expectation
                .group_scores
                .extend(named.into_iter().map(|id| (id.clone(), range)));
        }
        let scope = Scope {
            pattern: pattern.clone(),
            cases: cases.into(),
            is_group: false,
        };
        expectation.rules.push(Rule {
            scope: Some(scope),
            ..rule(keys, any_verdict())?
        });
        Ok(())
    }
}

fn any_verdict() -> Rule {
    Rule::new(Verdicts::ANY, Verdicts::NONE)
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
        rule.permitted = permitted;
        rule.time_role = if permitted.overlaps(TLE) {
            TimeRole::None
        } else {
            TimeRole::MustFit
        };
    }
    rule.required = verdicts("required")?.unwrap_or(rule.required);
    rule.message = keys.text("message")?;
    match keys.text("use_for_time_limit")?.as_deref() {
        Some("lower") => rule.time_role = TimeRole::MustFit,
        Some("false") => rule.time_role = TimeRole::Exempt,
        Some("upper") => {
            rule.time_role = TimeRole::None;
            rule.required = TLE;
        }
        Some("true") | None => {}
        Some(other) => return Err(keys.error(format!("`use_for_time_limit` cannot be `{other}`"))),
    }
    Ok(rule)
}
