//! The names by which a contest system knows problems and their files.

use std::path::Path;

use crate::publish::statement;
use judge_base::model::paths::name_of;
use judge_base::model::{Error, Problem, Result};
use judge_layouts::export::{ExportTarget, GraderSupport, ProblemLabel, plain_name};

/// Reduces `text` to what every target allows as the name of a problem's folder.
pub fn short_name(text: &str) -> String {
    let mut name = text.to_ascii_lowercase();
    name.retain(|c| c.is_ascii_alphanumeric());
    name.truncate(60);
    // A hash keeps apart names that differ only in letters of other scripts.
    if name.is_empty() || text.chars().any(|c| c.is_alphanumeric() && !c.is_ascii()) {
        name += &format!("p{}", &blake3::hash(text.as_bytes()).to_hex()[..6]);
    }
    name
}

/// `stem` and `ending`, with a number between them if that name is taken.
pub fn free_name(stem: &str, ending: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = format!("{stem}{ending}");
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}-{number}{ending}");
    }
    name
}

/// The [`plain_name`] of `text`, or `default` if nothing is left of it.
pub fn plain_name_or(text: &str, default: &str) -> String {
    let name = plain_name(text);
    if name.is_empty() {
        default.to_owned()
    } else {
        name
    }
}

pub fn label(problem: &Problem, letter: String, target: &ExportTarget) -> ProblemLabel {
    let id = name_of(Path::new(problem.id().as_str()));
    // Polygon names a package `ID-REVISION$linux`.
    let name = match id.split_once('$') {
        Some((name, _)) => name.trim_end_matches(|c: char| c.is_ascii_digit()),
        None => &id,
    };
    let mut name = short_name(name);
    // CMS names a solution's file after the task, and that file would replace the grader's.
    if target.graders == GraderSupport::OneSource && ["grader", "stub"].contains(&name.as_str()) {
        name += "task";
    }
    ProblemLabel {
        name,
        title: statement::title(problem),
        letter,
    }
}

/// Refuses two problems with the same short name, which a contest system could not tell apart.
pub fn refuse_equal_names(problems: &[(ProblemLabel, &Problem)]) -> Result<()> {
    for (position, (ProblemLabel { name, .. }, problem)) in problems.iter().enumerate() {
        let mut earlier = problems[..position].iter();
        if let Some((_, other)) = earlier.find(|(label, _)| label.name == *name) {
            let message = format!("this and {} would both be exported as `{name}`", other.id());
            return Err(Error::at(&problem.origin().path, message)
                .remedy("rename one; only the letters a to z and digits count"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::publish::export::fixtures::problem;
    use judge_base::model::Id;

    #[test]
    fn an_id_is_reduced_to_letters_and_digits() {
        for (id, name) in [
            ("Max-Subarray2", "maxsubarray2"),
            ("math/echo", "echo"),
            ("a-plus-b-17$linux", "aplusb"),
            ("grader", "gradertask"),
        ] {
            let problem = problem(|description| description.id = Id::new(id));
            assert_eq!(
                label(&problem, String::new(), &ExportTarget::CMS).name,
                name
            );
        }
    }

    #[test]
    fn names_in_other_scripts_stay_apart() {
        let names = ["Один", "Два"].map(short_name);
        assert_ne!(names[0], names[1]);
        assert!(names.iter().all(|name| short_name(name) == *name));
    }
}
