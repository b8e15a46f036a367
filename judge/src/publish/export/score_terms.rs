//! Rewrites a problem's tree of groups as a sum of terms, each of which earns the share of its
//! points that its worst case does. That is the one way of scoring that every target has.
//!
//! A *secret* case is any that is no sample.

use std::collections::BTreeSet;

use super::context::ExportContext;
use judge_base::model::{
    Aggregate, Case, Group, Id, Member, Objective, SCORE_PRECISION, Subtask, VerdictRule,
};

/// One term of the sum that is the problem's score.
pub struct ScoreTerm {
    pub name: Id,
    pub points: f64,
    pub cases: BTreeSet<usize>,
    /// Cases of other groups that must pass too.
    pub required: BTreeSet<usize>,
    /// Whether each case earns an equal part of the points, whatever the others earn.
    pub is_sum: bool,
}

impl ScoreTerm {
    pub fn new(name: &str, points: f64, cases: &[usize]) -> Self {
        Self {
            name: Id::new(name),
            points,
            cases: cases.iter().copied().collect(),
            required: BTreeSet::new(),
            is_sum: false,
        }
    }
}

/// A way of scoring that no target has, as it is named in the refusal.
type Unsupported = &'static str;
type Terms = Result<Vec<ScoreTerm>, Unsupported>;

/// A term for each stretch of cases that give the checker and the validators the same arguments.
pub fn pass_fail_terms(cases: &[Case], root: &Group, secret: &[usize]) -> Terms {
    let forgives_failures = |group: &Group| {
        group.grader.is_some()
            || group.accept_if_any
            || group.uncounted
            || group.verdict == VerdictRule::AlwaysAccept
    };
    if root.flatten().into_iter().any(forgives_failures) {
        return Err("graders that accept a solution although it fails a case");
    }
    let arguments = |index: &usize| {
        let rules = &cases[*index].rules;
        (&rules.checker_args, &rules.validator_args, &rules.group)
    };
    let stretches = secret.chunk_by(|one, next| arguments(one) == arguments(next));
    let folder_of = |index: usize| cases[index].id.parent().unwrap_or("cases");
    let term = |stretch: &[usize]| ScoreTerm::new(folder_of(stretch[0]), 0.0, stretch);
    Ok(stretches.map(term).collect())
}

/// The terms of a scored problem, which together hold every secret case.
pub fn scored_terms(context: &ExportContext, root: &Group, secret: &[usize]) -> Terms {
    if context.problem.objective() == Some(Objective::Lowest) {
        return Err("a score that is better when it is lower");
    }
    let mut terms = terms_of(root, &context.cases)?;
    // The samples get a group of their own anyway.
    let is_secret = |case: &usize| secret.binary_search(case).is_ok();
    terms.retain(|term| term.points > 0.0 || term.cases.iter().any(is_secret));
    // Contestants know subtasks by their order in the statement. Any other term comes last.
    let declared = context.problem.subtasks().declared;
    terms.sort_by_key(|term| {
        let is_term = |subtask: &Subtask| subtask.name.value == term.name;
        declared.iter().position(is_term).unwrap_or(declared.len())
    });
    let covered: BTreeSet<_> = terms.iter().flat_map(|term| &term.cases).collect();
    let mut left_over = secret.to_vec();
    left_over.retain(|case| !covered.contains(case));
    if !left_over.is_empty() {
        terms.push(ScoreTerm::new("unscored", 0.0, &left_over));
    }
    if context.target.has_fractional_points {
        Ok(terms)
    } else {
        with_whole_points(terms)
    }
}

/// Joins single cases that are worth the same fraction into sums, such as 100 points for 7 cases.
fn with_whole_points(terms: Vec<ScoreTerm>) -> Terms {
    let is_whole = |points: f64| (points - points.round()).abs() < SCORE_PRECISION;
    let mut joined: Vec<ScoreTerm> = Vec::new();
    for mut term in terms {
        term.is_sum = !is_whole(term.points) && term.cases.len() == 1 && term.required.is_empty();
        if let Some(sum) = joined.last_mut()
            && sum.is_sum
            && term.is_sum
            && sum.cases.is_disjoint(&term.cases)
            && (sum.points / sum.cases.len() as f64 - term.points).abs() < SCORE_PRECISION
        {
            sum.points += term.points;
            sum.cases.extend(term.cases);
        } else {
            joined.push(term);
        }
    }
    for term in &mut joined {
        if !is_whole(term.points) {
            return Err("a group whose points are no whole number");
        }
        term.points = term.points.round();
    }
    Ok(joined)
}

/// The terms whose sum is the group's score.
fn terms_of(group: &Group, cases: &[Case]) -> Terms {
    if group.grader.is_some() {
        return Err("a program that grades a group");
    }
    let mut terms = Vec::new();
    for member in &group.members {
        match member {
            Member::Case(index) => terms.push(case_term(group, cases, *index, 1.0)?),
            Member::Scaled(index, factor) => terms.push(case_term(group, cases, *index, *factor)?),
            Member::Group(inner) if inner.uncounted => {}
            Member::Group(inner) => {
                let inner = terms_of(inner, cases)?;
                if inner.len() > 1 && group.aggregate != Aggregate::Sum && group.members.len() > 1 {
                    return Err("a sum of scores within another kind of group");
                }
                terms.extend(inner);
            }
        }
    }
    let scoring_terms = terms.iter().filter(|term| term.points > 0.0).count();
    match group.aggregate {
        Aggregate::Min | Aggregate::AllOrNothing => terms = Vec::from_iter(merged(group, terms)),
        Aggregate::Sum if group.stop_on_failure && scoring_terms > 1 => {
            return Err("a sum of scores that stops at the first failure");
        }
        Aggregate::Average | Aggregate::Max if scoring_terms > 0 && terms.len() > 1 => {
            return Err("the average or the greatest of scores");
        }
        Aggregate::Sum | Aggregate::Average | Aggregate::Max => {
            // A single case that earns nothing needs no group of its own.
            let is_single_case =
                |term: &ScoreTerm| term.cases.iter().all(|index| cases[*index].id == term.name);
            terms.retain(|term| term.points > 0.0 || !is_single_case(term));
        }
    }
    for term in &mut terms {
        term.required.extend(&group.requires);
    }
    Ok(terms)
}

/// The term for one case of `group`, whose score counts `factor` times.
fn case_term(
    group: &Group,
    cases: &[Case],
    index: usize,
    factor: f64,
) -> Result<ScoreTerm, Unsupported> {
    let Case { id, rules, .. } = &cases[index];
    let mut best = rules.worth.most().map(|best| best * factor);
    // In a group that scores its worst case, a case with no upper bound takes the group's.
    if group.aggregate == Aggregate::Min {
        best = best.or(group.max_score);
    }
    match best {
        Some(points) if rules.worth.rejected == 0.0 => Ok(ScoreTerm::new(id, points, &[index])),
        _ => Err("scores without an upper bound, or for a rejected output"),
    }
}

/// The one term of a group whose score is that of its worst member.
fn merged(group: &Group, members: Vec<ScoreTerm>) -> Option<ScoreTerm> {
    let mut points = members.iter().map(|term| term.points).reduce(f64::min)?;
    if group.aggregate == Aggregate::AllOrNothing {
        points = group.max_score.unwrap_or(points);
    }
    let mut term = ScoreTerm::new(&group.id, points, &[]);
    for member in members {
        term.cases.extend(member.cases);
        term.required.extend(member.required);
    }
    Some(term)
}
