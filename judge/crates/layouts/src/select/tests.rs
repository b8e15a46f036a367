//! What each command line chooses, on disks that are only tables.

use std::path::{Path, PathBuf};

use super::basis::{Basis, LooseSources};
use super::targets::{Chosen, Selection, choose};
use crate::disk::Disk;
use crate::disk::fixtures::{TableDisk, shown};
use judge_base::model::WarningKind;

/// One problem keeps its files in the shared folders, and the other in its own.
const REPOSITORY: &str = "problems/round/a/problem.toml solutions/round/a/x.cpp \
    testdata/round/a/1.in problems/two-sum/problem.toml problems/two-sum/testdata/1.in \
    problems/two-sum/solutions/slow/y.cpp docs/notes.md docs/z.cpp docs/z.in TwoSum.cpp mine.cpp";

/// Sources end in `.cpp`, and have cases if `NAME.in` lies beside them.
impl LooseSources for &TableDisk {
    fn sources_in(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut entries = self.entries(folder).unwrap();
        entries.retain(|path| path.extension() == Some("cpp".as_ref()));
        entries
    }

    fn has_cases(&mut self, source: &Path) -> bool {
        self.is_file(&source.with_extension("in"))
    }

    fn is_helper(&mut self, _source: &Path) -> bool {
        false
    }
}

/// What `judge run` chooses, given these arguments.
fn run(disk: &TableDisk, arguments: &str) -> Chosen {
    let mut selection = Selection {
        takes_loose_sources: true,
        ..Selection::default()
    };
    let mut words = arguments.split_whitespace();
    while let Some(word) = words.next() {
        match word {
            "-p" => selection.problem = words.next().map(String::from),
            "--tests" => selection.tests = words.next().map(PathBuf::from),
            path => selection.paths.push(path.into()),
        }
    }
    choose(disk, &mut &*disk, &selection)
}

/// Spells each target as its basis, then `*` if it is whole, then its sources.
fn targets(chosen: &Chosen) -> String {
    let mut all = Vec::new();
    for target in &chosen.targets {
        let mut words = vec![match &target.basis {
            Basis::Problem(path) => shown(path),
            Basis::Loose(_) => "loose".to_owned(),
            Basis::Flat(path) => format!("flat:{}", shown(path)),
            Basis::Tests(_) => "tests".to_owned(),
        }];
        if target.is_whole {
            words.push("*".to_owned());
        }
        words.extend(target.sources.iter().map(|source| shown(&source.path)));
        all.push(words.join(" "));
    }
    all.join(", ")
}

/// Asserts the targets, and the first reason that was recorded.
#[track_caller]
fn assert_chooses(disk: &TableDisk, arguments: &str, wanted: &str, reason: &str) {
    let chosen = run(disk, arguments);
    assert_eq!(chosen.errors, [], "{arguments}");
    assert_eq!(targets(&chosen), wanted, "{arguments}");
    assert_eq!(format!("{:?}", chosen.reasons[0].1), reason, "{arguments}");
}

#[test]
fn without_arguments_the_current_folder_chooses() {
    let all = "problems/round/a *, problems/two-sum *";
    for (folder, wanted, reason) in [
        (".", all, "BelowFolder"),
        ("problems", all, "BelowFolder"),
        ("docs", all, "InRepository"),
        ("solutions", all, "BesideSharedFolder"),
        ("testdata", all, "BesideSharedFolder"),
        ("problems/round", "problems/round/a *", "BelowFolder"),
        ("solutions/round/a", "problems/round/a *", "AroundFolder"),
        (
            "problems/two-sum/testdata",
            "problems/two-sum *",
            "AroundFolder",
        ),
    ] {
        assert_chooses(
            &TableDisk::new(REPOSITORY).working_in(folder),
            "",
            wanted,
            reason,
        );
    }
}

#[test]
fn an_argument_stands_for_whole_problems_or_for_sources() {
    let disk = TableDisk::new(&format!("{REPOSITORY} c.zip"));
    for (arguments, wanted, reason) in [
        ("round/a", "problems/round/a *", "BelowFolder"),
        (
            "problems/two-sum/problem.toml",
            "problems/two-sum *",
            "BelowFolder",
        ),
        ("testdata/round/a", "problems/round/a *", "AroundFolder"),
        ("c.zip", "c.zip *", "Archive"),
        ("-p a", "problems/round/a *", "NamedProblem"),
        ("problems -p a", "problems/round/a *", "NamedProblem"),
        (
            "TwoSum.cpp docs -p a",
            "problems/round/a TwoSum.cpp docs",
            "OnNamedProblem",
        ),
        (
            "solutions/round/a",
            "problems/round/a solutions/round/a",
            "InProblem",
        ),
        (
            "solutions/round/a/x.cpp",
            "problems/round/a solutions/round/a/x.cpp",
            "InProblem",
        ),
        ("TwoSum.cpp", "problems/two-sum TwoSum.cpp", "Namesake"),
        (
            "TwoSum.cpp two-sum",
            "problems/two-sum * TwoSum.cpp",
            "Namesake",
        ),
        (
            "mine.cpp docs/z.cpp",
            "loose mine.cpp, loose docs/z.cpp",
            "LooseCases",
        ),
        ("mine.cpp docs --tests t", "tests mine.cpp docs", "OnTests"),
    ] {
        assert_chooses(&disk, arguments, wanted, reason);
    }
}

#[test]
fn a_problem_may_lie_in_a_folder_that_is_named_like_one_of_solutions() {
    let disk = TableDisk::new("submissions/p/problem.yaml submissions/p/data/secret/1.in");
    assert_chooses(
        &disk,
        "submissions/p/data",
        "submissions/p *",
        "AroundFolder",
    );
}

#[test]
fn a_source_belongs_to_no_problem_if_several_have_its_name() {
    let disk = TableDisk::new("a.cpp problems/1/a/problem.toml problems/2/a/problem.toml");
    assert_chooses(&disk, "a.cpp", "loose a.cpp", "LooseCases");
}

#[test]
fn a_flat_problem_is_named_by_its_source_its_rules_or_its_cases() {
    let disk = TableDisk::new(
        "a.cpp a-1.in x.cpp y.cpp b.problem.toml c1.in old/d.cpp old/z.cpp \
         sum.cpp sum/problem.toml",
    );
    for (arguments, wanted) in [
        ("x.cpp y.cpp -p a", "flat:a.cpp x.cpp y.cpp"),
        ("a.cpp x.cpp -p a", "flat:a.cpp a.cpp x.cpp"),
        ("x.cpp -p a.cpp", "flat:a.cpp x.cpp"),
        ("x.cpp -p A", "flat:a.cpp x.cpp"),
        ("x.cpp -p a.problem.toml", "flat:a.cpp x.cpp"),
        ("-p a", "flat:a.cpp * a.cpp"),
        (". -p a", "flat:a.cpp * a.cpp"),
        ("old -p a", "flat:a.cpp old"),
        ("x.cpp -p b", "flat:b x.cpp"),
        ("x.cpp -p c", "flat:c x.cpp"),
        ("x.cpp -p old/d", "flat:old/d.cpp x.cpp"),
        ("old/z.cpp -p d", "flat:old/d.cpp old/z.cpp"),
        ("x.cpp -p sum", "sum x.cpp"),
        ("x.cpp -p sum.cpp", "sum x.cpp"),
        ("x.cpp -p d", ""),
        ("x.cpp -p c.cpp", ""),
    ] {
        let chosen = run(&disk, arguments);
        assert_eq!(targets(&chosen), wanted, "{arguments}");
        assert_eq!(chosen.errors.is_empty(), !wanted.is_empty(), "{arguments}");
    }
}

#[test]
fn a_source_keeps_its_own_rules_on_other_cases() {
    let disk = TableDisk::new("a.cpp a.problem.toml b.cpp .cph/.b.cpp_1f.prob c.cpp d.cpp");
    let wanted = "loose a.cpp, loose b.cpp, tests c.cpp d.cpp";
    assert_chooses(
        &disk,
        "a.cpp b.cpp c.cpp d.cpp --tests t",
        wanted,
        "OwnRulesOnTests",
    );
}

#[test]
fn a_folder_without_problems_stands_for_its_sources_that_have_cases() {
    let sources = "a.cpp a.in b.cpp b.in c.cpp";
    let disk = TableDisk::new(sources);
    for arguments in ["", "."] {
        assert_chooses(
            &disk,
            arguments,
            "loose a.cpp, loose b.cpp",
            "FolderOfSources",
        );
        assert_eq!(
            run(&disk, arguments).warnings[0].kind,
            WarningKind::IgnoredSolutions
        );
    }
    let disk = TableDisk::new(&format!("{sources} p/problem.toml"));
    assert_chooses(&disk, "", "p *", "BelowFolder");
}

#[test]
fn finding_nothing_is_an_error_that_says_why() {
    for (files, arguments, complaint) in [
        ("a.cpp", "", "in or below this folder"),
        (REPOSITORY, "docs", "in or below this folder"),
        (REPOSITORY, "gone", "no such file"),
        (REPOSITORY, "mine.cpp -p gone", "no problem `gone`"),
        ("x/y/problem.rbx.yml", "", "the layout of rbx"),
        ("problem.toml a/problem.toml", "", "lies inside the problem"),
    ] {
        let chosen = run(&TableDisk::new(files), arguments);
        assert_eq!(
            (&*targets(&chosen), chosen.errors.len()),
            ("", 1),
            "{files}"
        );
        assert!(chosen.errors[0].message.contains(complaint), "{files}");
    }
}

#[test]
fn a_likely_problem_beside_the_chosen_ones_is_a_warning() {
    for (other, count) in [
        ("problems/q/tests/1.in", 1),
        ("problems/q/problem.tml testdata/q/1.in", 1),
        ("problems/q/problem.rbx.yml", 1),
        ("testdata_tools/x/problem.yaml", 1),
        ("problems/images/a.png", 0),
    ] {
        let disk = TableDisk::new(&format!("problems/p/problem.toml {other}"));
        let kinds = Vec::from_iter(run(&disk, "").warnings.iter().map(|warning| warning.kind));
        assert_eq!(kinds, vec![WarningKind::IgnoredProblems; count], "{other}");
        assert_eq!(run(&disk, "-p p").warnings, [], "{other}");
    }
}

#[test]
fn what_a_renamed_problem_left_behind_is_named() {
    use WarningKind::{IgnoredSolutions, MissingCases};
    for (other, wanted) in [
        (
            "testdata/old/secret/1.in",
            Some((MissingCases, "testdata/old")),
        ),
        (
            "testdata/round/b/1.in",
            Some((MissingCases, "testdata/round/b")),
        ),
        (
            "solutions/old/reference.cpp",
            Some((IgnoredSolutions, "solutions/old")),
        ),
        (
            "testdata/round/a/gone/1.in testdata/1.in testdata/.old/1.in",
            None,
        ),
        ("testdata/words/list.txt solutions/library/graph.py", None),
    ] {
        let disk = TableDisk::new(&format!("problems/round/a/problem.toml {other}"));
        let warnings = run(&disk, "").warnings;
        let found = warnings
            .iter()
            .map(|it| (it.kind, it.message.rsplit(' ').next().unwrap()));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(wanted), "{other}");
    }
}
