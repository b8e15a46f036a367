//! Pairs loose inputs with their answers. The naming rules are in [`names`].

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::disk::Disk;
use crate::ignored;
use judge_base::model::paths::name_of;
use judge_base::model::text::natural_order;
use judge_base::model::{Case, Faults, Id, Warning};
use judge_base::sys::files::is_compiled;
use judge_base::testdata::names::{self, CaseFile};

#[derive(Clone)]
pub struct Pairs {
    /// In natural order. A case may lack an answer.
    pub cases: Vec<Case>,
    /// The files that look like answers, and belong to no input.
    pub lone_answers: Vec<PathBuf>,
}

/// An answer that is numbered or ends in `.ans` shows that a case has lost its input. Any other,
/// such as `output.txt`, may be what a program once printed.
pub fn lone_answer_warnings(answers: Vec<PathBuf>, cases: &[Case], root: &Path) -> Vec<Warning> {
    let is_of_case = |path: &Path| {
        CaseFile::of(path) == Some(CaseFile::Answer)
            || name_of(path).contains(|c: char| c.is_ascii_digit())
    };
    let what = "what looks like an answer, and has no input";
    let answered = cases.iter().filter(|case| case.answer.is_some());
    let inputs = answered.map(|case| case.input.as_path());
    ignored::among_cases(what, answers, is_of_case, inputs, root)
}

/// The files beside `NAME.in` that would be taken for its answer.
pub fn answers_beside(input: &Path) -> Vec<PathBuf> {
    names::loose_answer_extensions()
        .iter()
        .map(|extension| input.with_extension(extension))
        .filter(|answer| answer.is_file() && !is_compiled(answer))
        .collect()
}

pub fn pair_below(disk: &dyn Disk, folder: &Path) -> Result<Pairs, Faults> {
    Ok(pair(disk, folder, &disk.files_below(folder)?))
}

/// Pairs some `paths` below `root`, to which the cases' ids are relative.
pub fn pair(disk: &dyn Disk, root: &Path, paths: &[PathBuf]) -> Pairs {
    let lower_case = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut by_lower_case: HashMap<_, Vec<_>> = HashMap::new();
    for path in paths {
        by_lower_case
            .entry(lower_case(path))
            .or_default()
            .push(path);
    }
    // A compiler's `a.out` is not the answer to `a.in`.
    let is_data = |path: &Path| !disk.is_dir(path) && !disk.is_compiled(path);
    let is_polygon_input = |path: &Path| {
        path.extension().is_none() && disk.is_file(&path.with_extension(names::POLYGON_ANSWER))
    };
    let mut cases = Vec::new();
    let mut used = HashSet::new();
    for input in paths {
        let is_input = names::is_loose_input(input, root) || is_polygon_input(input);
        if !is_input || !is_data(input) {
            continue;
        }
        let namesakes = &by_lower_case[&lower_case(input)];
        let mut answers = Vec::new();
        for path in names::loose_answer_paths(input, root) {
            if let Some(spellings) = by_lower_case.get(&lower_case(&path)) {
                answers.extend(own_answers(input, namesakes, spellings));
            }
        }
        cases.push(Case {
            id: Id::of(&names::loose_case_name(input), root),
            input: input.clone(),
            answer: answers.iter().copied().find(|path| is_data(path)).cloned(),
            ..Case::default()
        });
        used.insert(input);
        used.extend(answers);
    }
    cases.sort_by(|a, b| natural_order(&a.id, &b.id));
    let is_lone_answer = |path: &&PathBuf| {
        !used.contains(path) && names::is_loose_answer(path, root) && is_data(path)
    };
    let lone_answers = paths.iter().filter(is_lone_answer).cloned().collect();
    Pairs {
        cases,
        lone_answers,
    }
}

/// Those of the `answers` that are spelt more like `input` than like its `namesakes`, the nearest
/// first. The paths in each list differ only in letter case, so most lists have one item.
fn own_answers<'a>(
    input: &Path,
    namesakes: &[&PathBuf],
    answers: &[&'a PathBuf],
) -> Vec<&'a PathBuf> {
    let distance =
        |a: &Path, b: &Path| strsim::levenshtein(&a.to_string_lossy(), &b.to_string_lossy());
    let mut own = answers.to_vec();
    own.retain(|answer| {
        let mut others = namesakes.iter().filter(|other| **other != input);
        others.all(|other| distance(input, answer) < distance(other, answer))
    });
    own.sort_by_key(|answer| distance(input, answer));
    own
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::fixtures::{TableDisk, at, shown};
    use judge_base::model::WarningKind::{IgnoredCases, MissingCases};

    #[test]
    fn names_that_differ_in_letter_case_keep_their_own_answers() {
        for (files, wanted) in [
            ("a.in a.ans A.in A.ans", "A.in:A.ans a.in:a.ans"),
            ("a.in a.out A.in A.ans", "A.in:A.ans a.in:a.out"),
            ("a.in a.ans A.in", "A.in: a.in:a.ans"),
            ("a.in A.ans a.ans", "a.in:a.ans"),
            ("A.IN a.ans", "A.IN:a.ans"),
            (
                "g/1.in g/1.ans G/1.in G/1.ans",
                "G/1.in:G/1.ans g/1.in:g/1.ans",
            ),
            ("in/x out/x in/X out/X", "in/X:out/X in/x:out/x"),
        ] {
            let cases = pair_below(&TableDisk::new(files), &at("")).unwrap().cases;
            let pairs = cases.iter().map(|case| {
                let answer = case.answer.as_deref().map(shown).unwrap_or_default();
                format!("{}:{answer}", shown(&case.input))
            });
            assert_eq!(Vec::from_iter(pairs).join(" "), wanted, "{files}");
        }
    }

    #[test]
    fn a_lone_answer_is_a_failure_unless_it_may_be_a_programs_output() {
        let cases = pair_below(&TableDisk::new("1.in 1.out"), &at(""))
            .unwrap()
            .cases;
        for (name, kind) in [
            ("1.my.out", IgnoredCases),
            ("big.ans", MissingCases),
            ("tests/01.out", MissingCases),
            ("output.txt", IgnoredCases),
            ("main.out", IgnoredCases),
        ] {
            assert_eq!(
                lone_answer_warnings(vec![at(name)], &cases, &at(""))[0].kind,
                kind
            );
        }
    }
}
