//! `submissions.yaml`, which maps patterns of submissions to their settings and expected results.
//!
//! ```yaml
//! wrong_answer/greedy.*:              # A pattern of submissions.
//!   message: not optimal
//!   secret/small: {permitted: [AC]}   # A pattern of cases, for those submissions.
//! ```

use std::collections::BTreeSet;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use super::defaults::{AC, RTE, TLE, WA};
use crate::misspelling::unknown_key;
use crate::parts;
use crate::yaml::Yaml;
use judge_base::model::WarningKind::{IgnoredExpectation, IgnoredSetting};
use judge_base::model::text::is_among;
use judge_base::model::{
    Description, Expectation, ExpectationRule, Group, Id, Result, SAMPLES, Scope, Solution,
    TimeLimitUse, Verdicts, Warning,
};

const RULE_KEYS: [&str; 4] = ["permitted", "required", "message", "use_for_time_limit"];
/// The keys under a pattern of cases.
const CASE_KEYS: &str = "permitted required message use_for_time_limit score";
/// The further keys under a pattern of submissions.
const OTHER_KEYS: &str = "language entrypoint authors model_solution";

/// A pattern of submissions or of cases, and the keys under it.
pub struct PatternEntry {
    pub pattern: String,
    glob: GlobMatcher,
    pub keys: Yaml,
}

pub fn read(submissions: &Path, warnings: &mut Vec<Warning>) -> Result<Vec<PatternEntry>> {
    let file = Yaml::read(&submissions.join("submissions.yaml"))?;
    warnings.extend(file.repeated_key(IgnoredExpectation));
    let keys = file.map.keys();
    keys.map(|key| PatternEntry::new(key, &file)).collect()
}

impl PatternEntry {
    fn new(key: &str, parent: &Yaml) -> Result<Self> {
        let pattern: String = key.trim_end_matches('/').split_whitespace().collect();
        let glob = GlobBuilder::new(&pattern)
            .literal_separator(true)
            .empty_alternates(true)
            .build();
        Ok(Self {
            glob: glob.map_err(|cause| parent.error(cause))?.compile_matcher(),
            pattern,
            keys: parent.mapping(key)?,
        })
    }

    /// Whether the pattern matches the id or a folder above it. A `*` never crosses a `/`.
    pub fn matches(&self, id: &Id) -> bool {
        id.ancestors()
            .any(|part| !part.is_empty() && self.glob.is_match(part))
    }

    pub fn affects_judging(&self) -> bool {
        self.keys.map.keys().any(|key| key != "authors")
    }

    /// Applies this entry to a submission that it matches.
    pub fn apply(&self, solution: &mut Solution, problem: &mut Description) -> Result<()> {
        let keys = &self.keys;
        solution.patterns.push(self.pattern.clone());
        if let Some(code) = keys.text("language")? {
            solution.program.language = Some(language_of_code(&code).to_owned());
            // The other codes for Python ask for CPython.
            solution.program.package_flags.pypy &= code == "python3";
            solution.program.package_flags.gmp = code.ends_with("gmp");
        }
        if let Some(entry) = keys.text("entrypoint")? {
            solution.program.entry = Some(entry);
        }
        let expectation = &mut solution.expectation;
        if let Some((least, most)) = score_range(keys)? {
            if !problem.scoring.has_scores() {
                return Err(keys.error("`score` needs a problem of `type: scoring`"));
            }
            let (earlier_least, earlier_most) = expectation.score.unwrap_or((least, most));
            expectation.score = Some((least.max(earlier_least), most.min(earlier_most)));
        }
        if RULE_KEYS.iter().any(|key| keys.has(key)) {
            // An entry for the bare folder amends the folder's default rule. Others add a rule.
            if solution.id.parent() != Some(&self.pattern) {
                let rule = amended(parts::permitting(Verdicts::ANY), keys)?;
                expectation.rules.push(rule);
            } else if let Some(default) = expectation.rules.first_mut() {
                *default = amended(default.clone(), keys)?;
            }
        }
        let known = format!("{CASE_KEYS} {OTHER_KEYS}");
        for (key, value) in &keys.map {
            if is_among(&known, key) {
                continue;
            }
            if value.is_object() {
                Self::new(key, keys)?.apply_to_cases(expectation, problem)?;
            } else {
                let warning = unknown_key(&keys.path, key, &known, IgnoredExpectation);
                problem.warnings.push(warning);
            }
        }
        Ok(())
    }

    /// Applies an inner entry, whose pattern matches cases.
    fn apply_to_cases(
        &self,
        expectation: &mut Expectation,
        problem: &mut Description,
    ) -> Result<()> {
        let Self { pattern, keys, .. } = self;
        problem
            .warnings
            .extend(keys.check_keys(CASE_KEYS, IgnoredExpectation));
        let ids = problem.cases.iter().map(|case| &case.id);
        let cases: BTreeSet<_> = ids.filter(|id| self.matches(id)).cloned().collect();
        if cases.is_empty() {
            let message = format!("submissions.yaml: `{pattern}` matches no case");
            // Samples are optional, and cases that cannot be made have a warning of their own.
            let is_spelt_right = pattern == SAMPLES || problem.absent.count > 0;
            let kind = if is_spelt_right {
                IgnoredSetting
            } else {
                IgnoredExpectation
            };
            problem.warnings.push(Warning::new(kind, message));
            return Ok(());
        }
        if let Some(range) = score_range(keys)? {
            let groups = self.outermost_matching_groups(problem);
            if groups.is_empty() {
                let message =
                    format!("a `score` for `{pattern}`, which is no group, is not supported");
                return Err(keys.error(message));
            }
            for group in groups {
                expectation.group_scores.push((group.id.clone(), range));
            }
        }
        let mut rule = amended(parts::permitting(Verdicts::ANY), keys)?;
        rule.scope = Some(Scope {
            pattern: pattern.clone(),
            cases: cases.into(),
            is_group: false,
        });
        expectation.rules.push(rule);
        Ok(())
    }

    fn outermost_matching_groups<'a>(&self, problem: &'a Description) -> Vec<&'a Group> {
        let tree = problem.scoring.tree();
        let mut groups = tree.map(Group::flatten).unwrap_or_default();
        groups.retain(|group| {
            let parent = Id::new(group.id.parent().unwrap_or_default());
            self.matches(&group.id) && !self.matches(&parent)
        });
        groups
    }
}

/// The judge's name for a language code of the ICPC package format. Several codes may share one.
fn language_of_code(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" | "cpython" | "cpython3" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        "javaalgs4" => "java",
        "bash" => "shell",
        same => same,
    }
}

/// The least and the greatest score that the key `score` allows.
fn score_range(keys: &Yaml) -> Result<Option<(f64, f64)>> {
    let Some(words) = keys.words("score")? else {
        return Ok(None);
    };
    match words.iter().map(|word| word.parse()).collect::<Vec<_>>()[..] {
        [Ok(score)] => Ok(Some((score, score))),
        [Ok(least), Ok(most)] => Ok(Some((least, most))),
        _ => Err(keys.error("`score` must be a number or two")),
    }
}

/// The rule with the changes that these keys state.
fn amended(mut rule: ExpectationRule, keys: &Yaml) -> Result<ExpectationRule> {
    if let Some(permitted) = verdicts(keys, "permitted")? {
        rule.permitted = permitted;
        rule.time_limit_use = if permitted.overlaps(TLE) {
            TimeLimitUse::None
        } else {
            TimeLimitUse::MustFit
        };
    }
    rule.required = verdicts(keys, "required")?.unwrap_or(rule.required);
    rule.message = keys.text("message")?;
    match keys.text("use_for_time_limit")?.as_deref() {
        Some("lower") => rule.time_limit_use = TimeLimitUse::MustFit,
        Some("false") => rule.time_limit_use = TimeLimitUse::Exempt,
        Some("upper") => {
            rule.time_limit_use = TimeLimitUse::None;
            rule.required = TLE;
        }
        Some("true") | None => {}
        Some(other) => return Err(keys.error(format!("`use_for_time_limit` cannot be `{other}`"))),
    }
    Ok(rule)
}

/// Reads a list of verdicts. An empty list counts as absent.
fn verdicts(keys: &Yaml, key: &str) -> Result<Option<Verdicts>> {
    let mut all = Verdicts::NONE;
    for word in keys.words(key)?.unwrap_or_default() {
        all = all.union(match word.as_str() {
            "AC" => AC,
            "WA" => WA,
            "TLE" => TLE,
            "RTE" => RTE,
            _ => return Err(keys.error(format!("`{word}` is not AC, WA, TLE or RTE"))),
        });
    }
    Ok((!all.is_empty()).then_some(all))
}
