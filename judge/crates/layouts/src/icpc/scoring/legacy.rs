//! Legacy scoring: every folder has a grader, the default one or a program.

use super::{DataFolder, uncount_sample};
use crate::icpc::package::Package;
use judge_base::model::{
    Aggregate, Description, Grader, Group, Points, Result, VerdictRule, Warning, WarningKind, Worth,
};

/// The finite ends of a folder's `range`.
pub fn range(folder: &DataFolder) -> Result<(Option<f64>, Option<f64>)> {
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

pub fn group(package: &Package, folder: &DataFolder, problem: &mut Description) -> Result<Group> {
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
        points: match (
            package.is("scoring"),
            package.is("score"),
            package.is_legacy,
        ) {
            (false, ..) => Points::Ignored,
            (_, true, _) => Points::Required,
            (_, _, true) => Points::Forbidden,
            _ => Points::Unbounded,
        },
    };
    folder.fill(&mut group, worth, problem, &|folder, problem| {
        self::group(package, folder, problem)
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
            _ => problem.warnings.push(Warning::new(
                WarningKind::IgnoredSetting,
                format!("the default grader has no flag `{flag}`, and ignores it"),
            )),
        }
    }
    Ok(group)
}
