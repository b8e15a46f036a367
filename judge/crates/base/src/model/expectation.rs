//! What a solution is expected to get.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::id::Id;
use super::{Verdict, Verdicts};

/// Every part must hold.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    pub rules: Vec<Rule>,
    /// The least and the greatest score.
    pub score: Option<(f64, f64)>,
    /// The same for the groups with these ids.
    pub group_scores: Vec<(Id, (f64, f64))>,
    pub overall: Option<Overall>,
    /// It must score something, and less than this.
    pub partial_below: Option<f64>,
    /// These hold only once [`Self::among`] has been told each subtask's cases.
    pub groups: Vec<GroupRule>,
}

#[derive(Clone, Debug)]
pub struct GroupRule {
    pub group: Id,
    pub rule: Rule,
}

#[derive(Clone, Debug)]
pub struct Rule {
    /// `None` covers every case.
    pub scope: Option<Scope>,
    /// Every case gets one of these.
    pub permitted: Verdicts,
    /// Some case gets one of these, unless there are none.
    pub required: Verdicts,
    /// Some case's message holds this.
    pub message: Option<String>,
    pub time_role: TimeRole,
}

/// The cases that a pattern matches.
#[derive(Clone, Debug)]
pub struct Scope {
    pub pattern: String,
    pub cases: Arc<BTreeSet<Id>>,
    /// The pattern is a subtask's name.
    pub is_group: bool,
}

/// The say that the runs under a rule have in an inferred time limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeRole {
    None,
    /// The limit leaves room for them.
    MustFit,
    /// They do not count, whatever other rules say.
    Exempt,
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
            scope: None,
            permitted,
            required,
            message: None,
            time_role: TimeRole::None,
        }
    }

    /// Passes or fails in one of these ways, and fails at least once.
    pub fn requiring(required: Verdicts) -> Self {
        Self::new(required.with(Verdict::Accepted), required)
    }

    pub fn covers(&self, case: &str) -> bool {
        self.scope
            .as_ref()
            .is_none_or(|scope| scope.cases.contains(case))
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
            scope: rule.scope.clone(),
            time_role: rule.time_role,
            ..Rule::new(Verdicts::ANY.with(Verdict::CompileError), Verdicts::NONE)
        };
        Self {
            rules: other.rules.iter().map(loosened).collect(),
            ..Self::default()
        }
    }

    /// What still holds on cases other than the problem's own, which need not catch anything.
    pub fn on_other_cases(&self) -> Self {
        let general = self.rules.iter().filter(|rule| rule.scope.is_none());
        let loosened = general.map(|rule| Rule {
            required: Verdicts::NONE,
            message: None,
            ..rule.clone()
        });
        let may_pass = |overall: &Overall| {
            overall.short_of.is_none() && overall.verdicts.contains(Verdict::Accepted)
        };
        Self {
            rules: loosened.collect(),
            overall: self.overall.clone().filter(may_pass),
            ..Self::default()
        }
    }

    /// With its rules for subtasks in force, on the cases that each holds.
    pub fn among(&self, cases_of: impl Fn(&Id) -> Arc<BTreeSet<Id>>) -> Self {
        let scoped = self.groups.iter().map(|GroupRule { group, rule }| Rule {
            scope: Some(Scope {
                pattern: group.to_string(),
                cases: cases_of(group),
                is_group: true,
            }),
            ..rule.clone()
        });
        Self {
            rules: self.rules.iter().cloned().chain(scoped).collect(),
            ..self.clone()
        }
    }

    pub fn permits_compile_error(&self) -> bool {
        self.rules
            .iter()
            .all(|rule| rule.permitted.contains(Verdict::CompileError))
    }

    pub fn permits(&self, case: &str, verdict: Verdict) -> bool {
        let mut rules = self.rules.iter().filter(|rule| rule.covers(case));
        match verdict {
            Verdict::Skipped | Verdict::Ran => true,
            Verdict::JudgeError => false,
            _ => rules.all(|rule| rule.permitted.contains(verdict)),
        }
    }

    /// Whether it must pass every case.
    pub fn is_right(&self) -> bool {
        let only_passes = |r: &Rule| r.scope.is_none() && r.permitted == Verdicts::ACCEPTED;
        let in_full = |o: &Overall| o.verdicts == Verdicts::ACCEPTED && o.short_of.is_none();
        self.rules.iter().any(only_passes) || self.overall.as_ref().is_some_and(in_full)
    }

    pub fn sets_time_limit(&self, case: &str) -> bool {
        let has = |role| {
            self.rules
                .iter()
                .any(|rule| rule.time_role == role && rule.covers(case))
        };
        has(TimeRole::MustFit) && !has(TimeRole::Exempt)
    }
}
