//! Flattens a problem's tree of groups into the one shape that every target has: a sum of groups,
//! each of which earns the share of its points that its worst case does.
//!
//! The tree first becomes a list of `ScoreTerm`s, and each term then a folder. A *secret* case is
//! any that is no sample.

use std::collections::BTreeSet;

use super::context::ExportContext;
use judge_base::model::{
    Aggregate, Case, CaseRules, Group, Id, Member, Objective, Result, SAMPLES, SCORE_PRECISION,
    Subtask, VerdictRule,
};
use judge_engine::{Session, SubtaskFormats};
use judge_layouts::export::plain_name;

/// A group of the export, before the arguments of its checker and validators are known.
pub struct FlatGroup {
    /// `sample`, `secret`, or a folder in `secret`.
    pub folder: String,
    pub points: f64,
    /// Indices into the problem's cases, in order.
    pub cases: Vec<usize>,
    /// The rules by which validators can check every input of the group.
    pub input_rules: CaseRules,
    /// The subtask whose limits all its cases meet.
    pub subtask: Option<Id>,
    /// The cases that it holds only because it requires them to pass.
    pub required: BTreeSet<usize>,
    /// Whether each case earns an equal part of the points, whatever the others earn.
    pub is_sum: bool,
}

/// One term of the sum that is the problem's score.
struct ScoreTerm {
    name: Id,
    points: f64,
    cases: BTreeSet<usize>,
    /// Cases of other groups that must pass too.
    required: BTreeSet<usize>,
    is_sum: bool,
}

impl ScoreTerm {
    fn new(name: &str, points: f64, cases: &[usize]) -> Self {
        Self {
            name: Id::new(name),
            points,
            cases: cases.iter().copied().collect(),
            required: BTreeSet::new(),
            is_sum: false,
        }
    }
}

/// The groups of the export. The samples come first.
pub fn export(session: &Session, context: &ExportContext) -> Result<Vec<FlatGroup>> {
    let problem = context.problem;
    if problem.is_scored() && context.target.has_scoreboard_type {
        context.note(
            "it needs a DOMjudge that knows scoring problems, and a contest whose scoreboard type \
             is `score`",
        );
    }
    let subtasks = problem.subtasks();
    if subtasks.declared.is_empty() {
        return flatten(context, problem.groups().unwrap_or(&Group::default()));
    }
    // A subtask also holds the cases that meet its limits, so the inputs have to be read.
    let cases = &context.cases;
    let all = Vec::from_iter(0..cases.len());
    let formats = SubtaskFormats::of(problem)?;
    let membership = formats.membership(session, &all, |index| cases[index].clone())?;
    let root = subtasks.groups(problem.cases(), &membership.shared_cases);
    flatten(context, &root)
}

pub fn flatten(context: &ExportContext, root: &Group) -> Result<Vec<FlatGroup>> {
    let is_scored = context.problem.is_scored();
    let (samples, secret): (Vec<_>, Vec<_>) =
        (0..context.cases.len()).partition(|index| context.is_sample(&context.cases[*index]));
    let terms = if is_scored {
        scored_terms(context, root, &secret)
    } else {
        pass_fail_terms(&context.cases, root, &secret)
    };
    let terms = terms.map_err(|feature| context.refusal(feature))?;

    let mut groups = Vec::new();
    if !samples.is_empty() {
        let term = ScoreTerm::new(SAMPLES, 0.0, &samples);
        groups.push(flat_group(context, SAMPLES.to_owned(), term));
    }
    let needs_subfolders = is_scored || terms.len() > 1;
    // Tools order folders by name, so each starts with its number.
    let width = terms.len().to_string().len();
    for (number, term) in (1..).zip(terms) {
        let mut folder = "secret".to_owned();
        if needs_subfolders {
            let name = term.name.strip_prefix("secret/").unwrap_or(&term.name);
            folder += &format!("/{}", plain_name(&format!("{number:0width$}-{name}")));
        }
        groups.push(flat_group(context, folder, term));
    }
    Ok(groups)
}

fn flat_group(context: &ExportContext, folder: String, term: ScoreTerm) -> FlatGroup {
    let subtasks = context.problem.subtasks();
    let required = &term.required - &term.cases;
    // A required case need not meet the limits of the subtask that requires it.
    let mut declared = subtasks.declared.iter();
    let is_subtask = required.is_empty() && declared.any(|subtask| subtask.name.value == term.name);
    let cases: Vec<_> = term.cases.union(&term.required).copied().collect();
    let mut rules = cases.iter().map(|index| &context.cases[*index].rules);
    let input_rules = if is_subtask {
        subtasks.rules_of(&term.name)
    } else if let Some(first) = rules.next()
        && rules.all(|other| other.validator_args == first.validator_args)
    {
        first.clone()
    } else {
        context.problem.description().rules_for_any_input()
    };
    FlatGroup {
        folder,
        points: term.points,
        cases,
        input_rules,
        subtask: is_subtask.then_some(term.name),
        required,
        is_sum: term.is_sum,
    }
}

/// A way of scoring that no target has, as it is named in the refusal.
type Unsupported = &'static str;
type Terms = Result<Vec<ScoreTerm>, Unsupported>;

/// A term for each stretch of cases that give the checker and the validators the same arguments.
fn pass_fail_terms(cases: &[Case], root: &Group, secret: &[usize]) -> Terms {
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
fn scored_terms(context: &ExportContext, root: &Group, secret: &[usize]) -> Terms {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::publish::export::fixtures::{add_subtasks, context, problem};
    use judge_base::model::{AwardRule, Description, Scoring, Worth};
    use judge_layouts::export::ExportTarget;

    type Change = fn(&mut Description);

    /// The groups after the samples, or the refusal.
    fn layout(change: Change) -> String {
        let problem = problem(change);
        let root = problem.groups().cloned().unwrap_or_default();
        match flatten(&context(&problem, ExportTarget::ICPC), &root) {
            Ok(groups) => {
                assert_eq!((&*groups[0].folder, &*groups[0].cases), (SAMPLES, &[0][..]));
                let shown = |g: &FlatGroup| format!("{} {} {:?}", g.folder, g.points, g.cases);
                Vec::from_iter(groups[1..].iter().map(shown)).join(", ")
            }
            Err(error) => error.message,
        }
    }

    /// A group of the two secret cases, each of which is worth 1.
    fn both(aggregate: Aggregate) -> Group {
        Group {
            id: Id::new("all"),
            members: vec![Member::Case(1), Member::Case(2)],
            aggregate,
            max_score: Some(50.0),
            ..Group::default()
        }
    }

    fn score_by(description: &mut Description, mut root: Group) {
        let samples = Group {
            members: vec![Member::Case(0)],
            uncounted: true,
            ..Group::default()
        };
        root.members.insert(0, Member::Group(samples));
        description.scoring = Scoring::Scored(root, Objective::Highest);
    }

    #[test]
    fn groups_become_numbered_folders() {
        let rows: [(Change, &str); 9] = [
            (|_| {}, "secret 0 [1, 2]"),
            (
                |p| {
                    p.cases[1].rules.worth = Worth::up_to(12.5);
                    p.cases[2].rules.worth = Worth::up_to(12.5);
                    score_by(p, both(Aggregate::Sum));
                },
                "secret/1-small-1 25 [1, 2]",
            ),
            (
                |p| p.cases[2].rules.checker_args.push("x".into()),
                "secret/1-small 0 [1], secret/2-large 0 [2]",
            ),
            (
                |p| add_subtasks(p, &[]),
                "secret/1-small 30 [1], secret/2-large 70 [2]",
            ),
            (
                |p| add_subtasks(p, &["small"]),
                "secret/1-small 30 [1], secret/2-large 70 [1, 2]",
            ),
            (
                |p| score_by(p, both(Aggregate::Sum)),
                "secret/1-small-1 1 [1], secret/2-large-1 1 [2]",
            ),
            (
                |p| score_by(p, both(Aggregate::Min)),
                "secret/1-all 1 [1, 2]",
            ),
            (
                |p| score_by(p, both(Aggregate::AllOrNothing)),
                "secret/1-all 50 [1, 2]",
            ),
            (
                |p| {
                    p.cases[1].rules.worth = Worth::up_to(0.0);
                    score_by(p, both(Aggregate::Sum));
                },
                "secret/1-large-1 1 [2], secret/2-unscored 0 [1]",
            ),
        ];
        for (change, expected) in rows {
            assert_eq!(layout(change), expected);
        }
    }

    #[test]
    fn scoring_that_is_no_sum_of_groups_is_refused() {
        let rows: [(Change, &str); 8] = [
            (
                |p| {
                    p.cases[1].rules.worth = Worth::up_to(12.5);
                    p.cases[2].rules.worth = Worth::up_to(87.5);
                    score_by(p, both(Aggregate::Sum));
                },
                "no whole number",
            ),
            (
                |p| score_by(p, both(Aggregate::Average)),
                "the average or the greatest",
            ),
            (
                |p| score_by(p, both(Aggregate::Max)),
                "the average or the greatest",
            ),
            (
                |p| {
                    score_by(
                        p,
                        Group {
                            stop_on_failure: true,
                            ..both(Aggregate::Sum)
                        },
                    )
                },
                "stops at the first failure",
            ),
            (
                |p| {
                    let members = vec![Member::Group(both(Aggregate::Sum))];
                    score_by(
                        p,
                        Group {
                            members,
                            ..both(Aggregate::Min)
                        },
                    );
                },
                "within another kind of group",
            ),
            (
                |p| {
                    p.cases[1].rules.worth.award_rule = AwardRule::Unbounded;
                    score_by(p, both(Aggregate::Sum));
                },
                "without an upper bound",
            ),
            (
                |p| p.scoring = Scoring::Scored(both(Aggregate::Sum), Objective::Lowest),
                "better when it is lower",
            ),
            (
                |p| {
                    p.scoring = Scoring::Graded(Group {
                        accept_if_any: true,
                        ..both(Aggregate::Sum)
                    })
                },
                "although it fails a case",
            ),
        ];
        for (change, feature) in rows {
            let message = layout(change);
            assert!(
                message.starts_with("icpc cannot express") && message.contains(feature),
                "{message}"
            );
        }
    }
}
