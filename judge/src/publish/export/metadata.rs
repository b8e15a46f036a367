//! The small parts of an export: credits, limits, and what samples show.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use uuid::Uuid;

use super::context::ExportContext;
use super::samples;
use judge_base::model::units::{MIB, show_size, show_time};
use judge_base::model::{About, Limits, ProblemResult, TimeLimit};
use judge_layouts::export::TimeLimitPlace;

/// The licences that the ICPC format knows, besides `unknown`.
const LICENSES: [&str; 6] = [
    "public domain",
    "cc0",
    "cc by",
    "cc by-sa",
    "educational",
    "permission",
];

/// The credits and the licence, as far as the target takes them.
pub fn about(context: &ExportContext) -> About {
    let mut about = context.problem.description().about.clone();
    let has_credits = !about.credits.is_empty() || !about.sources.is_empty();
    if !context.target.keeps_credits {
        if has_credits || about.license.is_some() {
            context.note("CMS has no place for the authors, the source or the licence");
        }
        return about;
    }
    // The uuid follows from the names, so that every export of the problem gets the same one.
    if about.uuid.is_none() {
        let seed = format!("{}\n{}", context.label.name, context.label.title);
        about.uuid = Some(Uuid::new_v5(&Uuid::NAMESPACE_OID, seed.as_bytes()).to_string());
    }
    if let Some(license) = about.license.take() {
        let license = license.to_lowercase();
        match reason_to_drop_license(&license, has_credits) {
            Some(reason) => context.note(format!(
                "the licence `{license}` is left out, since {reason}"
            )),
            None => about.license = Some(license),
        }
    }
    about
}

fn reason_to_drop_license(license: &str, has_credits: bool) -> Option<String> {
    // These two need no owner of the rights.
    if matches!(license, "unknown" | "public domain") {
        None
    } else if !LICENSES.contains(&license) {
        Some(format!("the format knows only {}", LICENSES.join(", ")))
    } else if !has_credits {
        Some("no author or source holds the rights".to_owned())
    } else {
        None
    }
}

/// The problem's limits. If it states no time limit, the one inferred in the run `original` serves.
pub fn limits(context: &ExportContext, original: &ProblemResult) -> Limits {
    let cpu = match context.problem.time_limit() {
        TimeLimit::Fixed(limit) => limit,
        TimeLimit::Inferred(_) => {
            let limit = Duration::from_millis(original.time_limit_ms);
            context.note(format!(
                "the problem states no time limit, so the export has the {} inferred on this \
                 machine; -t gives another",
                show_time(limit)
            ));
            limit
        }
    };
    let limits = context.problem.limits(cpu);
    if !limits.memory.is_multiple_of(MIB) {
        let rounded = show_size(limits.memory.next_multiple_of(MIB));
        context.note(format!("the memory limit is rounded up to {rounded}"));
    }
    if !context.has_room_for_jvm() {
        let (target, reserve) = (context.target, show_size(context.target.jvm_reserve));
        context.note(format!(
            "{target} stops judging Java or Kotlin after a submission to a problem with at most \
             {reserve}: allow neither for this problem"
        ));
    }
    if context.target.time_limit == TimeLimitPlace::Inferred {
        context.note(format!(
            "Kattis has no key for a time limit: {} is in .timelimit, and verifyproblem infers its \
             own unless it is given -t",
            show_time(cpu)
        ));
    }
    limits
}

/// The files that show each sample, by the sample's index and then by their extensions.
pub fn shown_files(context: &ExportContext) -> BTreeMap<usize, BTreeMap<&'static str, PathBuf>> {
    let cases = context.cases.iter().enumerate();
    cases
        .filter(|(_, case)| context.is_sample(case))
        .map(|(index, case)| (index, samples::shown_files(context.problem, case)))
        .collect()
}

/// The files of samples without a case, as far as the target shows them.
pub fn unjudged_samples(context: &ExportContext) -> BTreeMap<String, PathBuf> {
    let mut files = samples::unjudged_files(context.problem);
    files.retain(|name, _| samples::is_shown_by(&context.target, name));
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_licence_must_be_known_and_have_an_owner() {
        for (license, has_credits, is_kept) in [
            ("cc by-sa", true, true),
            ("cc by-sa", false, false),
            ("public domain", false, true),
            ("unknown", false, true),
            ("mit", true, false),
        ] {
            assert_eq!(
                reason_to_drop_license(license, has_credits).is_none(),
                is_kept,
                "{license}"
            );
        }
    }
}
