//! Finds the cases in the usual places around a source file, and decides which are that source's.
//! One folder often holds the sources and cases of several problems.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::cph;
use super::pairs::{Pairs, pair, pair_below};
use crate::disk::Disk;
use crate::{rules_file, source_files};
use judge_base::model::paths::stem_of;
use judge_base::model::text::is_among;
use judge_base::model::{Case, Faults, Id, Languages};
use judge_base::testdata::names;

/// The folders beside a source that hold cases, in the order in which they run.
const CASE_FOLDERS: [&str; 5] = ["test", "tests", "sample", "samples", "testcases"];
/// A case whose name has only these words, such as `sample-2`, is not named after a problem.
const GENERIC_WORDS: &str = "in input inputs sample test case example txt dat fail failing failed \
                             found bad wa hack counter my custom edge big small max";

/// A folder, and the cases that were found in it.
pub struct CaseFolder {
    pub path: PathBuf,
    /// Those that are named after the source come first.
    pub cases: Vec<(Case, Ownership)>,
    /// The answers without an input, except those that are named after another source.
    pub lone_answers: Vec<PathBuf>,
}

/// Whether a case belongs to the source, and why. [`Ownership::explanation`] says what each means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ownership {
    NamedAfterSource,
    NothingElse,
    SoleProblem,
    NamedAfterOther,
    UnusedScratch,
    Unclear,
}

impl Ownership {
    pub fn is_own(self) -> bool {
        use Ownership::{NamedAfterSource, NothingElse, SoleProblem};
        matches!(self, NamedAfterSource | NothingElse | SoleProblem)
    }

    /// The words that follow the path of the case's input in the debug log.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::NamedAfterSource => "is used: it is named after the source",
            Self::NothingElse => "is used: the source has no other cases",
            Self::SoleProblem => "is used: no other source here has cases",
            Self::NamedAfterOther => "is not used: it is named after another source",
            Self::UnusedScratch => "is not used: it is an editor's empty scratch file",
            Self::Unclear => "is not used: it may belong to another problem",
        }
    }
}

/// What lies in one folder of sources. Pairing its files is slow, so all its sources share this.
pub struct SourceFolder {
    path: PathBuf,
    sources: Vec<PathBuf>,
    /// The stems of the sources and of the rules files, in lower case. A rules file names a problem
    /// even before it has a source.
    problem_names: HashSet<String>,
    /// The folder's entries, with those of an `in/` and an `out/` in it.
    beside: Vec<PathBuf>,
    pairs_beside: Pairs,
    /// The pairs in each of the [`CASE_FOLDERS`].
    case_folders: Vec<(PathBuf, Pairs)>,
}

impl SourceFolder {
    pub fn list(disk: &dyn Disk, path: &Path, languages: &Languages) -> Result<Self, Faults> {
        let mut beside = disk.entries(path)?;
        let is_source = |file: &&PathBuf| source_files::is_source(file, languages);
        let sources: Vec<_> = beside.iter().filter(is_source).cloned().collect();
        let of_rules = beside.iter().filter_map(|file| rules_file::stem_in(file));
        let stems = sources.iter().map(|file| stem_of(file)).chain(of_rules);
        let problem_names = stems.map(|stem| stem.to_lowercase()).collect();

        let is_in_or_out = |it: &&PathBuf| names::is_input_or_answer_folder(it) && disk.is_dir(it);
        let in_and_out: Vec<_> = beside.iter().filter(is_in_or_out).cloned().collect();
        // An `out/` without an `in/` is more likely a compiler's.
        if in_and_out.len() > 1 {
            for folder in in_and_out {
                beside.extend(disk.entries(&folder)?);
            }
        }
        let mut case_folders = Vec::new();
        for name in CASE_FOLDERS {
            for entry in &beside {
                let own_name = entry.file_name().unwrap_or_default();
                // A broken link counts, so that it is reported.
                if own_name.eq_ignore_ascii_case(name) && !disk.is_file(entry) {
                    case_folders.push((entry.clone(), pair_below(disk, entry)?));
                }
            }
        }
        Ok(Self {
            path: path.to_owned(),
            sources,
            problem_names,
            pairs_beside: pair(disk, path, &beside),
            beside,
            case_folders,
        })
    }

    /// The cases in this folder, and then those in each folder of cases, with whose they are.
    /// `has_cph_cases` says that the source already has cases from the editor extension cph.
    pub fn cases_for(
        &self,
        disk: &dyn Disk,
        source: &Path,
        has_cph_cases: bool,
    ) -> Vec<CaseFolder> {
        let names = ProblemNames {
            own: lower_stem(source),
            all: &self.problem_names,
            twins: self.twins_of(source),
        };
        let found = self.pairs_for(disk, source).into_iter();
        let mut folders: Vec<_> = found
            .map(|(path, pairs)| names.assign(path, pairs))
            .collect();
        let any_case = |wanted: Ownership| {
            let mut cases = folders.iter().flat_map(|folder| &folder.cases);
            cases.any(|(_, ownership)| *ownership == wanted)
        };
        let is_other_in_cph =
            |other: &PathBuf| lower_stem(other) != names.own && cph::has_file(disk, other);
        let has_several_problems = any_case(Ownership::NamedAfterOther)
            || (disk.is_dir(&self.path.join(".cph")) && self.sources.iter().any(is_other_in_cph));
        let has_cases = has_cph_cases || any_case(Ownership::NamedAfterSource);
        self.assign_unnamed(disk, &mut folders, has_cases, has_several_problems);
        folders
    }

    /// The pairs beside the source, and then those in each folder of cases.
    fn pairs_for(&self, disk: &dyn Disk, source: &Path) -> Vec<(PathBuf, Pairs)> {
        // `a/1.in` is named after `a.cpp`, just as `a1.in` is.
        let namesake = self.path.join(stem_of(source));
        let in_namesake = disk.entries(&namesake).unwrap_or_default();
        let beside = if in_namesake.is_empty() {
            self.pairs_beside.clone()
        } else {
            pair(disk, &self.path, &[&self.beside[..], &in_namesake].concat())
        };
        let mut found = vec![(self.path.clone(), beside)];
        found.extend_from_slice(&self.case_folders);
        found
    }

    /// The stems of the sources that differ from this one only in letter case. `a.cpp` and `A.java`
    /// are no twins, since they are likely to solve one problem.
    fn twins_of(&self, source: &Path) -> Vec<String> {
        // Where file names ignore letter case, `A.cpp` may have been typed for the listed `a.cpp`.
        // The source is then no twin of itself.
        if !self.sources.iter().any(|listed| listed == source) {
            return Vec::new();
        }
        let (own, lower) = (stem_of(source), lower_stem(source));
        let is_same_language = |other: &&PathBuf| other.extension() == source.extension();
        let stems = self
            .sources
            .iter()
            .filter(is_same_language)
            .map(|it| stem_of(it));
        Vec::from_iter(stems.filter(|stem| *stem != own && stem.to_lowercase() == lower))
    }

    /// Decides on the cases that are named after no source. A folder of cases has the better claim
    /// to be the source's only cases, so the source's own folder is settled last.
    fn assign_unnamed(
        &self,
        disk: &dyn Disk,
        folders: &mut [CaseFolder],
        mut has_cases: bool,
        has_several_problems: bool,
    ) {
        let (own_folder, case_folders) = folders.split_at_mut(1);
        for folder in case_folders.iter_mut().chain(own_folder) {
            let is_home = folder.path == self.path;
            for (case, ownership) in &mut folder.cases {
                if *ownership != Ownership::Unclear {
                    continue;
                }
                // A scratch file that is in use holds whatever was tried last, so it stays unclear.
                // Beside the source, any unusual name may be that of a problem with no source yet.
                let is_scratch = is_home && names::is_scratch_name(&case.id);
                if !is_scratch && !has_several_problems && (!is_home || is_generic(&case.id)) {
                    *ownership = Ownership::SoleProblem;
                } else if !has_cases {
                    *ownership = Ownership::NothingElse;
                } else if is_scratch && disk.is_empty(&case.input) {
                    *ownership = Ownership::UnusedScratch;
                }
            }
            has_cases |= folder.cases.iter().any(|(_, ownership)| ownership.is_own());
        }
    }
}

/// Whether some case is named after the source, as `a-1.in` is after `a.cpp`.
pub fn has_named_case(disk: &dyn Disk, source: &Path) -> bool {
    let home = source.parent().unwrap_or(source);
    // The other sources do not matter here, so no language needs to be known.
    let Ok(folder) = SourceFolder::list(disk, home, &Languages::default()) else {
        return false;
    };
    let (name, found) = (lower_stem(source), folder.pairs_for(disk, source));
    let mut cases = found.iter().flat_map(|(_, pairs)| &pairs.cases);
    cases.any(|case| is_named_after(&case.id.to_lowercase(), &name))
}

fn lower_stem(path: &Path) -> String {
    stem_of(path).to_lowercase()
}

/// The names that the cases around one source may be named after.
struct ProblemNames<'a> {
    /// In lower case, as `all` are. With `-p`, the source need not exist and may not be among them.
    own: String,
    all: &'a HashSet<String>,
    /// As they are written.
    twins: Vec<String>,
}

impl ProblemNames<'_> {
    /// Judges by names alone, which leaves some cases [`Ownership::Unclear`].
    fn assign(&self, path: PathBuf, pairs: Pairs) -> CaseFolder {
        let mut cases = Vec::new();
        for case in pairs.cases {
            let ownership = self.ownership(&case.id);
            cases.push((case, ownership));
        }
        cases.sort_by_key(|(_, ownership)| *ownership != Ownership::NamedAfterSource);
        let mut lone_answers = pairs.lone_answers;
        lone_answers.retain(|it| self.ownership(&Id::of(it, &path)) != Ownership::NamedAfterOther);
        CaseFolder {
            path,
            cases,
            lone_answers,
        }
    }

    fn ownership(&self, id: &str) -> Ownership {
        if self.twins.iter().any(|twin| is_named_after(id, twin)) {
            return Ownership::NamedAfterOther;
        }
        let id = id.to_lowercase();
        // Of `a.cpp` and `a1.cpp`, the longer name owns `a1.in`.
        let longest_first = (1..=id.len()).rev().filter_map(|end| id.get(..end));
        for name in longest_first.filter(|name| is_named_after(&id, name)) {
            if name == self.own {
                return Ownership::NamedAfterSource;
            }
            if self.all.contains(name) {
                return Ownership::NamedAfterOther;
            }
        }
        Ownership::Unclear
    }
}

/// `a`, `a1`, `a-big` and `a/1` are named after `a`; `ab` is not, nor is `a12` after `a1`.
fn is_named_after(id: &str, name: &str) -> bool {
    let Some(rest) = id.strip_prefix(name) else {
        return false;
    };
    let is_digit = |c: char| c.is_ascii_digit();
    let continues_number = name.ends_with(is_digit) && rest.starts_with(is_digit);
    !continues_number && !rest.starts_with(char::is_alphabetic)
}

fn is_generic(id: &str) -> bool {
    id.to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .all(|word| word.is_empty() || is_among(GENERIC_WORDS, word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::fixtures::{TableDisk, at, shown};
    use judge_base::model::Language;

    /// What is found for `a.cpp` among these files.
    fn found(files: &str) -> Vec<CaseFolder> {
        let disk = TableDisk::new(&format!("a.cpp {files}"));
        listed(&disk).cases_for(&disk, &at("a.cpp"), false)
    }

    fn listed(disk: &TableDisk) -> SourceFolder {
        let languages = Languages(vec![Language {
            extensions: vec!["cpp".to_owned()],
            ..Language::default()
        }]);
        SourceFolder::list(disk, &at(""), &languages).unwrap()
    }

    #[test]
    fn one_listing_gives_each_source_its_own_cases() {
        let disk = TableDisk::new("a.cpp a/1.in é.cpp É-1.in c.cpp tests/c2.in");
        let folder = listed(&disk);
        for (source, wanted) in [("a.cpp", "a/1"), ("é.cpp", "É-1"), ("c.cpp", "c2")] {
            let found = folder.cases_for(&disk, &at(source), false);
            let cases = found.iter().flat_map(|folder| &folder.cases);
            let own = cases.filter(|(_, ownership)| ownership.is_own());
            assert_eq!(Vec::from_iter(own.map(|(case, _)| &*case.id)), [wanted]);
        }
    }

    #[test]
    fn the_usual_ways_to_name_a_pair_are_known() {
        for pair in [
            "a-1.in a-1.ans",
            "a_1.in a_1.out",
            "A1.IN A1.OUT",
            "a.in1 a.out1",
            "1.in 1.out",
            "in1 out1",
            "in.txt out.txt",
            "input1.txt output1.txt",
            "input.txt expected.txt",
            "a/2.in a/2.out",
            "Tests/02 Tests/02.a",
            "samples/1.in samples/1.a",
            "tests/I.1 tests/O.1",
            "tests/in/1.in tests/out/1.out",
            "tests/input/input00.txt tests/output/output00.txt",
            "tests/in/test1.txt tests/out/test1.txt",
            "test/big/Inputs/1 test/big/Expected/1",
            "in/1.txt out/1.txt",
        ] {
            let mut pairs = Vec::new();
            for folder in found(pair) {
                assert!(folder.lone_answers.is_empty(), "{pair}");
                for (case, ownership) in folder.cases {
                    assert!(ownership.is_own(), "{pair}");
                    let answer = case.answer.expect(pair);
                    pairs.push(format!("{} {}", shown(&case.input), shown(&answer)));
                }
            }
            assert_eq!(pairs, [pair]);
        }
    }

    #[test]
    fn a_case_goes_to_the_source_with_the_best_claim() {
        for (files, wanted) in [
            (
                "a10.in a2.in ab.in",
                "a2:NamedAfterSource a10:NamedAfterSource ab:Unclear",
            ),
            (
                "a1.cpp a1.in a12.in",
                "a12:NamedAfterSource a1:NamedAfterOther",
            ),
            (
                "A.cpp a1.in A2.in",
                "a1:NamedAfterSource A2:NamedAfterOther",
            ),
            ("A.problem.toml A2.in", "A2:NamedAfterSource"),
            ("b.problem.toml b-1.in", "b-1:NamedAfterOther"),
            ("cow.in input.txt=", "cow:NothingElse input:NothingElse"),
            (
                "cow.in 1.in tests/x.in",
                "1:SoleProblem cow:Unclear x:SoleProblem",
            ),
            ("samples/s.in tests/t.in", "t:SoleProblem s:SoleProblem"),
            (
                "a.in 2.in= fail.in",
                "a:NamedAfterSource 2:SoleProblem fail:SoleProblem",
            ),
            ("a.in input.txt=", "a:NamedAfterSource input:UnusedScratch"),
            ("a.in input.txt", "a:NamedAfterSource input:Unclear"),
            ("a.in b.cpp test/1.in", "a:NamedAfterSource 1:SoleProblem"),
            (
                "a.in b.cpp b.in test/1.in",
                "a:NamedAfterSource b:NamedAfterOther 1:Unclear",
            ),
            (
                "a.in b.cpp .cph/.b.cpp_1f.prob 1.in",
                "a:NamedAfterSource 1:Unclear",
            ),
            ("requirements.in out/1.txt in=compiled", ""),
        ] {
            let cases = found(files).into_iter().flat_map(|folder| folder.cases);
            let cases = Vec::from_iter(cases.map(|(case, why)| format!("{}:{why:?}", case.id)));
            assert_eq!(cases.join(" "), wanted, "{files}");
        }
    }

    #[test]
    fn a_compiled_file_is_no_answer_and_lone_answers_are_kept() {
        let folder = found("a.in a.out=compiled a2.ans b.cpp b.ans").remove(0);
        assert_eq!(folder.cases[0].0.answer, None);
        assert_eq!(folder.lone_answers, [at("a2.ans")]);
    }
}
