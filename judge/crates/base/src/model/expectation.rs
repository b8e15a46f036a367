//! What a solution is expected to get.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::id::Id;
use super::{Verdict, Verdicts};

/// The verdicts and the score that a solution must get. Every part must hold.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    pub rules: Vec<ExpectationRule>,
    /// The least and the greatest score that the solution may get.
    pub score: Option<(f64, f64)>,
    /// The least and the greatest score in each of these groups.
    pub group_scores: Vec<(Id, (f64, f64))>,
    pub overall: Option<OverallExpectation>,
    /// The solution must score more than nothing, and less than this.
    pub partial_below: Option<f64>,
    /// Rules for single subtasks. They take effect through [`Self::with_subtask_cases`], since a
    /// subtask's cases are not known until the inputs have been read.
    pub groups: Vec<GroupRule>,
    /// The solution should fail on the problem's own cases, and these are others.
    pub fails_elsewhere: bool,
    /// A score is stated for the problem's own cases, and these are others.
    pub is_scored_elsewhere: bool,
}

#[derive(Clone, Debug)]
pub struct GroupRule {
    pub group: Id,
    pub rule: ExpectationRule,
}

/// The verdicts that a solution must get on a set of cases.
#[derive(Clone, Debug)]
pub struct ExpectationRule {
    /// The cases that the rule covers. `None` stands for all of them.
    pub scope: Option<Scope>,
    /// Every case must get one of these verdicts.
    pub permitted: Verdicts,
    /// Some case must get one of these verdicts, unless the set is empty.
    pub required: Verdicts,
    /// The checker's message on some case must contain this text.
    pub message: Option<String>,
    pub time_limit_use: TimeLimitUse,
}

/// The cases that a pattern matches.
#[derive(Clone, Debug)]
pub struct Scope {
    pub pattern: String,
    pub cases: Arc<BTreeSet<Id>>,
    /// The pattern is a subtask's name.
    pub is_group: bool,
}

/// How the runs that a rule covers affect an inferred time limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeLimitUse {
    /// The rule says nothing about it.
    None,
    /// The limit must leave room for these runs.
    MustFit,
    /// These runs are ignored, whatever other rules say.
    Exempt,
}

/// What a legacy ICPC package expects of the result that its graders give to the whole run.
#[derive(Clone, Debug)]
pub struct OverallExpectation {
    pub verdicts: Verdicts,
    /// For a partial solution, the best score, which it must not reach.
    pub short_of: Option<f64>,
}

impl ExpectationRule {
    pub fn new(permitted: Verdicts, required: Verdicts) -> Self {
        Self {
            scope: None,
            permitted,
            required,
            message: None,
            time_limit_use: TimeLimitUse::None,
        }
    }

    /// A rule that some case must get one of these verdicts, and every other case one of them or
    /// AC.
    pub fn requiring(required: Verdicts) -> Self {
        Self::new(required.with(Verdict::Accepted), required)
    }

    pub fn covers(&self, case: &str) -> bool {
        self.scope
            .as_ref()
            .is_none_or(|scope| scope.cases.contains(case))
    }
}

impl From<ExpectationRule> for Expectation {
    fn from(rule: ExpectationRule) -> Self {
        Self {
            rules: vec![rule],
            ..Self::default()
        }
    }
}

impl Expectation {
    pub fn accepted() -> Self {
        ExpectationRule::new(Verdicts::ACCEPTED, Verdicts::NONE).into()
    }

    /// An expectation that demands nothing, but affects an inferred time limit as `other` does.
    pub fn anything_like(other: &Self) -> Self {
        let loosened = |rule: &ExpectationRule| ExpectationRule {
            scope: rule.scope.clone(),
            time_limit_use: rule.time_limit_use,
            ..ExpectationRule::new(Verdicts::ANY.with(Verdict::CompileError), Verdicts::NONE)
        };
        Self {
            rules: other.rules.iter().map(loosened).collect(),
            ..Self::default()
        }
    }

    /// The part that still holds on cases that are not the problem's. Those need not make a wrong
    /// solution fail, so no failure is required.
    pub fn on_other_cases(&self) -> Self {
        let general = self.rules.iter().filter(|rule| rule.scope.is_none());
        let loosened = general.map(|rule| ExpectationRule {
            required: Verdicts::NONE,
            message: None,
            ..rule.clone()
        });
        let may_pass = |overall: &OverallExpectation| {
            overall.short_of.is_none() && overall.verdicts.contains(Verdict::Accepted)
        };
        Self {
            rules: loosened.collect(),
            overall: self.overall.clone().filter(may_pass),
            fails_elsewhere: self.should_fail(),
            is_scored_elsewhere: self.states_score(),
            ..Self::default()
        }
    }

    /// The expectation with its rules for subtasks in force. `cases_of` gives a subtask's cases.
    pub fn with_subtask_cases(&self, cases_of: impl Fn(&Id) -> Arc<BTreeSet<Id>>) -> Self {
        let mut expectation = self.clone();
        for GroupRule { group, rule } in &self.groups {
            let scope = Some(Scope {
                pattern: group.to_string(),
                cases: cases_of(group),
                is_group: true,
            });
            expectation.rules.push(ExpectationRule {
                scope,
                ..rule.clone()
            });
        }
        expectation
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

    /// Whether the solution must pass every case.
    pub fn is_right(&self) -> bool {
        let only_passes =
            |r: &ExpectationRule| r.scope.is_none() && r.permitted == Verdicts::ACCEPTED;
        let in_full =
            |o: &OverallExpectation| o.verdicts == Verdicts::ACCEPTED && o.short_of.is_none();
        self.rules.iter().any(only_passes) || self.overall.as_ref().is_some_and(in_full)
    }

    /// Whether the solution must fail some case of the problem, or lose points on one.
    pub fn should_fail(&self) -> bool {
        let are_failures =
            |verdicts: Verdicts| !verdicts.is_empty() && !verdicts.contains(Verdict::Accepted);
        let in_groups = self.groups.iter().map(|each| &each.rule);
        let mut rules = self.rules.iter().chain(in_groups);
        let fails_overall = |overall: &OverallExpectation| {
            overall.short_of.is_some() || are_failures(overall.verdicts)
        };
        self.fails_elsewhere
            || self.partial_below.is_some()
            || self.overall.as_ref().is_some_and(fails_overall)
            || rules.any(|rule| are_failures(rule.required))
    }

    pub fn states_score(&self) -> bool {
        self.score.is_some() || !self.group_scores.is_empty() || self.is_scored_elsewhere
    }

    /// Whether an inferred time limit must leave room for the solution's run on this case.
    pub fn sets_time_limit(&self, case: &str) -> bool {
        let covering = || self.rules.iter().filter(|rule| rule.covers(case));
        let has = |wanted| covering().any(|rule| rule.time_limit_use == wanted);
        has(TimeLimitUse::MustFit) && !has(TimeLimitUse::Exempt)
    }
}
