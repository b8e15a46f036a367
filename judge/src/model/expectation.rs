//! What a solution is expected to get.

use std::sync::Arc;

use super::{Verdict, Verdicts};

/// Every part must hold.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    pub rules: Vec<Rule>,
    /// The least and the greatest score.
    pub score: Option<(f64, f64)>,
    /// The same for the groups with these ids.
    pub group_scores: Vec<(String, (f64, f64))>,
    pub overall: Option<Overall>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    /// For each case of the problem, whether the rule covers it; `None` covers all.
    pub cases: Option<Arc<[bool]>>,
    /// Every case gets one of these.
    pub permitted: Verdicts,
    /// Some case gets one of these, unless there are none.
    pub required: Verdicts,
    /// Some case's message holds this.
    pub message: Option<String>,
    /// An inferred time limit leaves room for the covered runs.
    pub sets_time_limit: bool,
}

/// A demand on the graded result of a legacy ICPC package.
#[derive(Clone, Debug)]
pub struct Overall {
    pub verdicts: Verdicts,
    /// The best score, which a partial solution must miss.
    pub short_of: Option<f64>,
}

impl Rule {
    pub fn new(permitted: Verdicts, required: Verdicts) -> Self {
        Self {
            cases: None,
            permitted,
            required,
            message: None,
            sets_time_limit: false,
        }
    }

    /// Passes or fails in one of these ways, and fails at least once.
    pub fn requiring(required: Verdicts) -> Self {
        Self::new(required.with(Verdict::Accepted), required)
    }

    pub fn covers(&self, case: usize) -> bool {
        self.cases.as_ref().is_none_or(|covered| covered[case])
    }
}

impl From<Rule> for Expectation {
    fn from(rule: Rule) -> Self {
        Self {
            rules: vec![rule],
            ..Self::default()
        }
    }
}

impl Expectation {
    pub fn accepted() -> Self {
        Rule::new(Verdicts::ACCEPTED, Verdicts::NONE).into()
    }

    /// Demands nothing, but has the same say in an inferred time limit as `other`.
    pub fn anything_like(other: &Self) -> Self {
        let loosened = |rule: &Rule| Rule {
            cases: rule.cases.clone(),
            sets_time_limit: rule.sets_time_limit,
            ..Rule::new(Verdicts::ANY.with(Verdict::CompileError), Verdicts::NONE)
        };
        Self {
            rules: other.rules.iter().map(loosened).collect(),
            ..Self::default()
        }
    }

    pub fn permits(&self, case: usize, verdict: Verdict) -> bool {
        let mut rules = self.rules.iter().filter(|rule| rule.covers(case));
        match verdict {
            Verdict::Skipped | Verdict::Ran => true,
            Verdict::JudgeError => false,
            _ => rules.all(|rule| rule.permitted.contains(verdict)),
        }
    }

    /// Whether it must pass every case.
    pub fn is_right(&self) -> bool {
        let only_passes = |r: &Rule| r.cases.is_none() && r.permitted == Verdicts::ACCEPTED;
        let in_full = |o: &Overall| o.verdicts == Verdicts::ACCEPTED && o.short_of.is_none();
        self.rules.iter().any(only_passes) || self.overall.as_ref().is_some_and(in_full)
    }

    pub fn sets_time_limit(&self, case: usize) -> bool {
        let mut rules = self.rules.iter();
        rules.any(|rule| rule.sets_time_limit && rule.covers(case))
    }
}
