//! The groups of an export: a folder for the samples, and one for each term of the score.

use std::collections::BTreeSet;

use super::context::ExportContext;
use super::score_terms::{ScoreTerm, pass_fail_terms, scored_terms};
use judge_base::model::{CaseRules, Group, Id, Result, SAMPLES};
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::publish::export::fixtures::{add_subtasks, context, problem};
    use judge_base::model::{Aggregate, AwardRule, Description, Member, Objective, Scoring, Worth};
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
