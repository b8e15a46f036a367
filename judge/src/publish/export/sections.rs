//! A tree of groups as what every target has: a sum of groups, each of which earns what its worst case does.

use std::collections::BTreeSet;

use super::packing::Packing;
use judge_base::model::{
    Aggregate, Case, CaseRules, Group, Id, Member, Objective, Result, SAMPLES, VerdictRule,
};
use judge_engine::SubtaskFormats;
use judge_layouts::shipment::{Section, Target, plain_name};

/// A section, and what its arguments are made from.
pub struct Planned {
    pub section: Section,
    /// Those that validators check all its inputs by.
    pub rules: CaseRules,
    /// The subtask whose limits they all meet.
    pub subtask: Option<Id>,
    /// It holds cases only because it requires them.
    pub has_required_cases: bool,
}

struct Part {
    name: Id,
    points: f64,
    own: BTreeSet<usize>,
    required: BTreeSet<usize>,
}

/// The error says what has no such form.
fn parts(group: &Group, cases: &[Case]) -> Result<Vec<Part>, &'static str> {
    if group.grader.is_some() {
        return Err("a program that grades a group");
    }
    let mut found = Vec::new();
    for member in &group.members {
        let (case, factor) = match member {
            Member::Group(inner) if inner.uncounted => continue,
            Member::Group(inner) => {
                let inner = parts(inner, cases)?;
                if inner.len() > 1 && group.aggregate != Aggregate::Sum && group.members.len() > 1 {
                    return Err("a sum of scores within another kind of group");
                }
                found.extend(inner);
                continue;
            }
            Member::Case(case) => (*case, 1.0),
            Member::Scaled(case, factor) => (*case, *factor),
        };
        let Case { id, rules, .. } = &cases[case];
        let most = rules.worth.most().map(|most| most * factor).or(group
            .max_score
            .filter(|_| group.aggregate == Aggregate::Min));
        let points = most
            .filter(|_| rules.worth.rejected == 0.0)
            .ok_or("scores without an upper bound, or for a rejected output")?;
        found.push(Part {
            name: id.clone(),
            points,
            own: [case].into(),
            required: BTreeSet::new(),
        });
    }
    let scoring = found.iter().filter(|part| part.points > 0.0).count();
    match group.aggregate {
        Aggregate::Min | Aggregate::AllOrNothing => {
            let least = found.iter().map(|part| part.points).reduce(f64::min);
            let whole = least.map(|least| Part {
                name: group.id.clone(),
                points: group
                    .max_score
                    .filter(|_| group.aggregate == Aggregate::AllOrNothing)
                    .unwrap_or(least),
                own: found.iter().flat_map(|part| &part.own).copied().collect(),
                required: found
                    .iter()
                    .flat_map(|part| &part.required)
                    .copied()
                    .collect(),
            });
            found = Vec::from_iter(whole);
        }
        Aggregate::Sum if group.stop_on_failure && scoring > 1 => {
            return Err("a sum of scores that stops at the first failure");
        }
        Aggregate::Average | Aggregate::Max if scoring > 0 && found.len() > 1 => {
            return Err("the average or the greatest of scores");
        }
        // A case that earns nothing is no group of its own.
        _ => found.retain(|part| {
            part.points > 0.0
                || part.own.len() > 1
                || part.name != cases[*part.own.first().unwrap_or(&0)].id
        }),
    }
    found
        .iter_mut()
        .for_each(|part| part.required.extend(&group.requires));
    Ok(found)
}

impl Packing<'_> {
    /// The samples come first.
    pub fn sections(&mut self) -> Result<Vec<Planned>> {
        let (samples, secret): (Vec<_>, Vec<_>) =
            (0..self.cases.len()).partition(|index| self.is_sample(&self.cases[*index]));
        let parts = if self.problem.is_scored() {
            self.scored_parts(&secret)?
        } else {
            self.plain_parts(&secret)?
        };
        let (width, is_flat) = (
            parts.len().to_string().len(),
            parts.len() == 1 && !self.problem.is_scored(),
        );
        let mut sections = Vec::new();
        if !samples.is_empty() {
            sections.push(self.planned(
                SAMPLES.to_owned(),
                Part {
                    name: Id::new(SAMPLES),
                    points: 0.0,
                    own: samples.into_iter().collect(),
                    required: BTreeSet::new(),
                },
            ));
        }
        for (number, part) in (1..).zip(parts) {
            let name = plain_name(&format!(
                "{number:0width$}-{}",
                part.name.strip_prefix("secret/").unwrap_or(&part.name)
            ));
            sections.push(self.planned(
                if is_flat {
                    "secret".to_owned()
                } else {
                    format!("secret/{name}")
                },
                part,
            ));
        }
        Ok(sections)
    }

    fn planned(&self, folder: String, part: Part) -> Planned {
        let subtasks = self.problem.subtasks();
        let has_only_own = part.required.is_subset(&part.own);
        let subtask = subtasks
            .declared
            .iter()
            .any(|subtask| subtask.name.value == part.name)
            && has_only_own;
        let cases: Vec<_> = part.own.union(&part.required).copied().collect();
        let rules = match &cases[..] {
            _ if subtask => subtasks.rules_of(&part.name),
            [first, rest @ ..]
                if rest.iter().all(|other| {
                    self.cases[*other].rules.validator_args
                        == self.cases[*first].rules.validator_args
                }) =>
            {
                self.cases[*first].rules.clone()
            }
            _ => self.problem.description().rules_for_any_input(),
        };
        Planned {
            section: Section {
                folder,
                points: part.points,
                cases,
                ..Section::default()
            },
            rules,
            subtask: subtask.then_some(part.name),
            has_required_cases: !has_only_own,
        }
    }

    /// A part for each run of cases that programs are given the same arguments for.
    fn plain_parts(&self, secret: &[usize]) -> Result<Vec<Part>> {
        let is_plain = |group: &&Group| {
            group.grader.is_none()
                && !group.accept_if_any
                && !group.uncounted
                && group.verdict != VerdictRule::AlwaysAccept
        };
        if !self
            .problem
            .groups()
            .is_none_or(|root| root.flatten().iter().all(is_plain))
        {
            return Err(self.refusal("graders that accept a solution although it fails a case"));
        }
        let arguments = |index: &usize| {
            let rules = &self.cases[*index].rules;
            (&rules.checker_args, &rules.validator_args, &rules.group)
        };
        let runs = secret.chunk_by(|one, next| arguments(one) == arguments(next));
        Ok(runs
            .map(|run| Part {
                name: Id::new(self.cases[run[0]].id.parent().unwrap_or("cases")),
                points: 0.0,
                own: run.iter().copied().collect(),
                required: BTreeSet::new(),
            })
            .collect())
    }

    fn scored_parts(&mut self, secret: &[usize]) -> Result<Vec<Part>> {
        let problem = self.problem;
        if problem.objective() == Some(Objective::Lowest) {
            return Err(self.refusal("a score that is better when it is lower"));
        }
        let root = match problem.subtasks() {
            subtasks if subtasks.declared.is_empty() => {
                problem.groups().cloned().unwrap_or_default()
            }
            subtasks => {
                let all = Vec::from_iter(0..self.cases.len());
                let membership =
                    SubtaskFormats::of(problem)?
                        .membership(self.session, &all, |index| self.cases[index].clone())?;
                subtasks.groups(problem.cases(), &membership.shared_cases)
            }
        };
        let mut parts = parts(&root, &self.cases).map_err(|what| self.refusal(what))?;
        parts.retain(|part| {
            part.points > 0.0
                || part
                    .own
                    .iter()
                    .any(|case| secret.binary_search(case).is_ok())
        });
        // Contestants know subtasks by their places in the statement.
        let declared = problem.subtasks().declared;
        parts.sort_by_key(|part| {
            declared
                .iter()
                .position(|subtask| subtask.name.value == part.name)
                .unwrap_or(usize::MAX)
        });
        let held: BTreeSet<_> = parts.iter().flat_map(|part| &part.own).copied().collect();
        let own: BTreeSet<_> = secret
            .iter()
            .copied()
            .filter(|case| !held.contains(case))
            .collect();
        parts.extend((!own.is_empty()).then(|| Part {
            name: Id::new("unscored"),
            points: 0.0,
            own,
            required: BTreeSet::new(),
        }));

        if self.target == Target::Domjudge {
            self.omit("only a DOMjudge that knows scoring problems gives points; an older one demands every case");
        }
        Ok(parts)
    }
}
