//! Finds the part of an expectation that a solution does not meet, and puts it into words that
//! follow "expected".

use super::groups::{Grade, is_within};
use super::tally::SolutionTally;
use judge_base::model::units::show_number;
use judge_base::model::{Expectation, ExpectationRule, Verdict, Verdicts};

const PARTIAL: &str = "a partial score";

/// The main point of the expectation.
pub fn describe(expectation: &Expectation) -> String {
    if !expectation.groups.is_empty() {
        let groups = expectation.groups.iter();
        let each = groups.map(|each| describe_in_group(&each.rule, &each.group));
        return Vec::from_iter(each).join(", ");
    }
    if expectation.partial_below.is_some() {
        return PARTIAL.to_owned();
    }
    if let Some(overall) = &expectation.overall {
        return match overall.short_of {
            Some(_) => PARTIAL.to_owned(),
            None => overall.verdicts.to_string(),
        };
    }
    let general = || expectation.rules.iter().filter(|rule| rule.scope.is_none());
    if let Some(rule) = general().find(|rule| !rule.required.is_empty()) {
        rule.required.to_string()
    } else if let Some(rule) = general().find(|rule| !rule.permitted.includes(Verdicts::ANY)) {
        rule.permitted.to_string()
    } else if let Some(range) = expectation.score {
        describe_range(range)
    } else {
        Verdicts::ANY.to_string()
    }
}

/// What was expected in place of a case's verdict, if some verdict was not permitted.
pub fn broken_permission(expectation: &Expectation, tally: &SolutionTally) -> Option<String> {
    let case = tally.unexpected_result()?;
    let is_broken =
        |rule: &&ExpectationRule| rule.covers(&case.id) && !rule.permitted.contains(case.verdict);
    if let Some(rule) = expectation.rules.iter().find(is_broken) {
        if let Some(group) = rule.scope.as_ref().filter(|scope| scope.is_group) {
            return Some(describe_in_group(rule, &group.pattern));
        }
        if rule.required.is_empty() {
            return Some(rule.permitted.to_string());
        }
    }
    Some(describe(expectation))
}

/// The first required verdict, message or score that is missing. Only a run on all the problem's
/// cases can show that. `verdict` is the solution's.
pub fn unmet_requirement(
    expectation: &Expectation,
    tally: &SolutionTally,
    verdict: Verdict,
) -> Option<String> {
    let mut rules = expectation.rules.iter().zip(&tally.rules);
    if let Some((rule, _)) = rules.find(|(_, progress)| !progress.is_met()) {
        return Some(describe_requirement(rule));
    }
    let grade = tally.overall.unwrap_or(Grade::new(verdict, 0.0));
    let scores = |score| is_within(grade.score, (score, score));
    if let Some(overall) = &expectation.overall
        && (overall.short_of.is_some_and(scores) || !overall.verdicts.contains(grade.verdict))
    {
        return Some(describe(expectation));
    }
    if let Some(best) = expectation.partial_below
        && (scores(0.0) || scores(best))
    {
        return Some(PARTIAL.to_owned());
    }
    if let Some(range) = expectation.score
        && !is_within(grade.score, range)
    {
        return Some(describe_range(range));
    }
    expectation.group_scores.iter().find_map(|(id, range)| {
        let group = tally.groups.iter().find(|group| group.id == id.as_str());
        let score = group.map_or(0.0, |group| group.score);
        (!is_within(score, *range)).then(|| format!("{} in {id}", describe_range(*range)))
    })
}

fn describe_range((least, most): (f64, f64)) -> String {
    let [from, to] = [least, most].map(|score| show_number(score, 6));
    if least == most {
        format!("a score of {from}")
    } else {
        format!("a score from {from} to {to}")
    }
}

fn describe_requirement(rule: &ExpectationRule) -> String {
    let required = rule.required;
    match (&rule.message, &rule.scope) {
        (Some(text), _) => format!("the message \"{text}\""),
        (None, Some(scope)) if scope.is_group => describe_in_group(rule, &scope.pattern),
        (None, Some(scope)) => format!("{required} on one of its rule's cases, {}", scope.pattern),
        (None, None) => required.to_string(),
    }
}

fn describe_in_group(rule: &ExpectationRule, group: &str) -> String {
    if rule.required.is_empty() {
        format!("{} in {group}", rule.permitted)
    } else {
        format!("{} in {group}", rule.required)
    }
}
