//! Three generations of scoring rules, each turned into the same tree of groups.

use super::Package;
use super::data::{Child, Folder};
use crate::model::{
    Aggregate, Error, Grader, Group, Member, Points, Problem, Result, VerdictRule, Worth,
};

const LEGACY_KEYS: [&str; 6] = [
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
];

/// What legacy expectations are measured against.
#[derive(Clone, Copy, Default)]
pub struct Best {
    /// Graders give the verdict that counts.
    pub is_graded: bool,
    pub score: Option<f64>,
}

impl Folder {
    fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.children.iter().filter_map(|child| match child {
            Child::Folder(folder) => Some(folder),
            Child::Case(_) => None,
        })
    }

    fn uses(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.own.get(key).is_some())
            || self.folders().any(|folder| folder.uses(keys))
    }

    fn cases(&self) -> Vec<usize> {
        let below = self.children.iter().flat_map(|child| match child {
            Child::Case(case) => vec![*case],
            Child::Folder(folder) => folder.cases(),
        });
        below.collect()
    }

    /// Gives `group` this folder's children: cases of this `worth`, and the groups that `inner` makes.
    fn fill(
        &self,
        group: &mut Group,
        worth: Worth,
        problem: &mut Problem,
        inner: &dyn Fn(&Folder, &mut Problem) -> Result<Group>,
    ) -> Result<()> {
        for child in &self.children {
            group.members.push(match child {
                Child::Folder(folder) if folder.cases().is_empty() => continue,
                Child::Folder(folder) => Member::Group(inner(folder, problem)?),
                Child::Case(case) => {
                    problem.cases[*case].worth = worth;
                    Member::Case(*case)
                }
            });
        }
        Ok(())
    }
}

pub fn read(package: &Package, problem: &mut Problem, data: &Folder) -> Result<Best> {
    problem
        .cases
        .iter_mut()
        .for_each(|case| case.worth = Worth::new(0.0, Points::Ignored));
    let uses_graders =
        package.is_legacy && !data.uses(&["max_score", "scoring"]) || data.uses(&LEGACY_KEYS);
    let root = match problem.scored {
        true if uses_graders => legacy(package, data, problem)?,
        true if data.uses(&["scoring"]) => draft(data, problem, 1.0)?,
        true => current(data, problem)?,
        false if data.uses(&["grading", "grader_flags"]) => legacy(package, data, problem)?,
        false => return Ok(Best::default()),
    };
    let least = if package.minimises {
        range(data)?.0
    } else {
        None
    };
    let best = Best {
        is_graded: uses_graders,
        score: if package.minimises {
            least
        } else {
            root.max_score
        },
    };
    problem.grading = Some(root);
    Ok(best)
}

/// The finite ends of a folder's `range`.
fn range(folder: &Folder) -> Result<(Option<f64>, Option<f64>)> {
    let words = folder
        .inherited
        .words("range")?
        .unwrap_or(vec!["-inf".into(), "inf".into()]);
    match words
        .iter()
        .map(|word| word.parse::<f64>())
        .collect::<Vec<_>>()[..]
    {
        [Ok(least), Ok(most)] => Ok((
            least.is_finite().then_some(least),
            most.is_finite().then_some(most),
        )),
        _ => Err(folder.inherited.error("`range` must be two numbers")),
    }
}

fn legacy(package: &Package, folder: &Folder, problem: &mut Problem) -> Result<Group> {
    let settings = &folder.inherited;
    let one_of = |key, default: &str, other: &str| match settings.text(key)? {
        Some(value) if value != default && value != other => {
            Err(settings.error(format!("`{key}` must be {default} or {other}")))
        }
        value => Ok(value.as_deref() == Some(other)),
    };
    let mut group = Group {
        id: folder.id.clone(),
        verdict: VerdictRule::WorstFailure,
        stop_on_failure: !one_of("on_reject", "break", "continue")?,
        max_score: range(folder)?.1,
        ..Group::default()
    };
    let worth = Worth {
        accepted: settings.number("accept_score")?.unwrap_or(1.0),
        rejected: settings.number("reject_score")?.unwrap_or(0.0),
        points: match (problem.scored, package.is("score"), package.is_legacy) {
            (false, ..) => Points::Ignored,
            (_, true, _) => Points::Required,
            (_, _, true) => Points::Forbidden,
            _ => Points::Unbounded,
        },
    };
    folder.fill(&mut group, worth, problem, &|folder, problem| {
        legacy(package, folder, problem)
    })?;

    let flags = settings.words("grader_flags")?.unwrap_or_default();
    if one_of("grading", "default", "custom")? {
        let grader = <[_; 1]>::try_from(package.programs(problem, "graders")?);
        let [grader] = grader.map_err(|_| {
            settings.error("`grading: custom` needs exactly one program in graders/")
        })?;
        group.grader = Some(Box::new(Grader {
            program: grader.program,
            args: flags,
        }));
        return Ok(group);
    }
    for flag in flags {
        match flag.as_str() {
            "worst_error" | "no_errors" => group.verdict = VerdictRule::WorstFailure,
            "first_error" => group.verdict = VerdictRule::FirstFailure,
            "always_accept" => group.verdict = VerdictRule::AlwaysAccept,
            "sum" => group.aggregate = Aggregate::Sum,
            "avg" => group.aggregate = Aggregate::Average,
            "min" => group.aggregate = Aggregate::Min,
            "max" => group.aggregate = Aggregate::Max,
            "accept_if_any_accepted" => group.accept_if_any = true,
            "ignore_sample" => uncount_sample(&mut group),
            _ => {
                let warning = format!("the default grader has no flag `{flag}`, and ignores it");
                if !problem.warnings.contains(&warning) {
                    problem.warnings.push(warning);
                }
            }
        }
    }
    Ok(group)
}

fn uncount_sample(root: &mut Group) {
    for member in &mut root.members {
        if let Member::Group(group) = member {
            group.uncounted |= group.id == "sample";
        }
    }
}

/// The 2023-07 drafts' `scoring: {score, aggregation}`.
fn draft(folder: &Folder, problem: &mut Problem, score: f64) -> Result<Group> {
    let scoring = folder.own.table("scoring")?;
    let score = scoring.number("score")?.unwrap_or(score);
    let aggregate = match scoring.text("aggregation")?.as_deref() {
        Some("min") => Aggregate::Min,
        None if folder.id.contains('/') => Aggregate::Min,
        Some("sum") | None => Aggregate::Sum,
        Some(other) => {
            return Err(scoring.error(format!("the aggregation `{other}` is not supported")));
        }
    };
    let mut group = Group {
        id: folder.id.clone(),
        aggregate,
        stop_on_failure: aggregate == Aggregate::Min,
        max_score: scoring.number("max_score")?,
        ..Group::default()
    };
    folder.fill(
        &mut group,
        Worth::new(score, Points::Scaled(1.0)),
        problem,
        &|folder, problem| draft(folder, problem, score),
    )?;
    uncount_sample(&mut group);
    Ok(group)
}

fn current(data: &Folder, problem: &mut Problem) -> Result<Group> {
    let mut root = Group::default();
    for folder in data.folders() {
        root.members.push(Member::Group(match folder.id.as_str() {
            "sample" => Group {
                id: folder.id.clone(),
                members: folder.cases().into_iter().map(Member::Case).collect(),
                uncounted: true,
                max_score: Some(0.0),
                ..Group::default()
            },
            _ => {
                let secret = current_group(folder, data, problem)?;
                root.max_score = secret.max_score;
                secret
            }
        }));
    }
    Ok(root)
}

fn current_group(folder: &Folder, data: &Folder, problem: &mut Problem) -> Result<Group> {
    let (own, is_secret) = (&folder.own, folder.id == "secret");
    let max_score = match own.text("max_score")?.as_deref() {
        Some("unbounded") => None,
        _ => own.number("max_score")?.or(is_secret.then_some(100.0)),
    };
    let aggregate = match own.text("score_aggregation")?.as_deref() {
        Some("sum") => Aggregate::Sum,
        Some("min") => Aggregate::Min,
        None if is_secret => Aggregate::Sum,
        Some("pass-fail") | None => Aggregate::AllOrNothing,
        Some(other) => {
            return Err(own.error(format!("the score aggregation `{other}` is not supported")));
        }
    };
    if aggregate == Aggregate::AllOrNothing && max_score.is_none() {
        return Err(own.error("a pass-fail group needs a `max_score`"));
    }
    let mut group = Group {
        id: folder.id.clone(),
        aggregate,
        stop_on_failure: aggregate != Aggregate::Sum,
        max_score,
        requires: required_cases(folder, data)?,
        ..Group::default()
    };
    let is_group = |folder: &&Folder| is_secret && folder.own.path.exists();
    let (inner, cases): (Vec<_>, _) = (folder.folders().filter(is_group).collect(), folder.cases());
    if inner.is_empty() {
        let worth = match (aggregate, max_score) {
            (Aggregate::AllOrNothing, _) => Worth::new(0.0, Points::Forbidden),
            (_, None) => Worth::new(0.0, Points::Required),
            (Aggregate::Sum, Some(most)) => Worth::new(most / cases.len() as f64, Points::Bounded),
            (_, Some(most)) => Worth::new(most, Points::Bounded),
        };
        cases
            .iter()
            .for_each(|case| problem.cases[*case].worth = worth);
        group.members = cases.into_iter().map(Member::Case).collect();
    } else if inner
        .iter()
        .map(|folder| folder.cases().len())
        .sum::<usize>()
        < cases.len()
    {
        return Err(Error::at(
            &own.path.with_file_name(""),
            "secret/ holds both groups and cases outside them",
        ));
    }
    for folder in inner {
        group
            .members
            .push(Member::Group(current_group(folder, data, problem)?));
    }
    Ok(group)
}

/// The cases behind `require_pass`, and behind that of the groups that it names.
fn required_cases(folder: &Folder, data: &Folder) -> Result<Vec<usize>> {
    let all: Vec<_> = data
        .folders()
        .flat_map(|top| [top].into_iter().chain(top.folders()))
        .collect();
    let (mut pending, mut seen, mut cases) = (vec![folder], Vec::new(), Vec::new());
    while let Some(next) = pending.pop() {
        for name in next.own.words("require_pass")?.unwrap_or_default() {
            let found = all.iter().find(|other| other.id == name);
            let found = found.ok_or_else(|| {
                next.own
                    .error(format!("`require_pass` names the unknown group `{name}`"))
            })?;
            if !seen.contains(&name) {
                cases.extend(found.cases());
                pending.push(found);
                seen.push(name);
            }
        }
    }
    cases.sort_unstable();
    Ok(cases)
}
