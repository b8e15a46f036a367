//! The problems that `judge check`, `statement` or `export` is asked for, and the contest they are in.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use super::loading::load_paths;
use crate::report;
use judge_base::model::paths::display_path;
use judge_base::model::text::listed;
use judge_base::model::{Faults, Problem, ok_if_no_faults};
use judge_base::sys::files::RealPath;
use judge_base::wording::{ContestPhrases, language_code};
use judge_layouts::{Contest, Loader, Overrides};

pub struct ContestSelection {
    pub problems: Vec<Problem>,
    /// The `contest.toml` around the first problem.
    contest: Option<Contest>,
    is_whole_contest: bool,
}

/// Reads the value of `--lang`.
pub fn parse_language(text: &str) -> Result<String, &'static str> {
    language_code(text).ok_or("use a language's code, such as en, ru or pt-BR")
}

/// Whether one of the paths is the contest's `problems/`, or a folder above that.
fn is_whole(contest: &Contest, paths: &[PathBuf]) -> bool {
    let here = [PathBuf::from(".")];
    let paths = if paths.is_empty() { &here } else { paths };
    let problems_folder = contest.path.with_file_name("problems");
    let mut real_paths = paths.iter().filter_map(|path| path.real().ok());
    real_paths.any(|path| problems_folder.starts_with(path))
}

fn contest_files(problems: &[Problem]) -> BTreeSet<Option<PathBuf>> {
    let file_of = |problem: &Problem| Contest::file_for(&problem.origin().path);
    problems.iter().map(file_of).collect()
}

/// The title of the one contest that all these problems are in.
pub fn contest_title(problems: &[Problem]) -> Option<String> {
    let mut files = contest_files(problems);
    if files.len() > 1 {
        return None;
    }
    let file = files.pop_first().flatten()?;
    Some(Contest::read(file).ok()?.title)
}

/// The order in which problems are checked: that of their contests, with the others last.
#[derive(Default)]
pub struct CheckOrder<'a> {
    pub lettered: Vec<(String, &'a Problem)>,
    /// The letter and the id of each problem that is listed, if the paths are one whole contest.
    pub listed: Vec<(String, String)>,
    pub faults: Faults,
}

impl<'a> CheckOrder<'a> {
    /// `problems` were loaded from `paths`. `are_all` is false if some could not be loaded, which
    /// must not be reported a second time, as missing.
    pub fn of(problems: &'a [Problem], paths: &[PathBuf], are_all: bool) -> Self {
        let (files, mut order) = (contest_files(problems), Self::default());
        let is_only = files.len() == 1;
        for file in files.into_iter().flatten() {
            let contest = match Contest::read(file) {
                Ok(contest) => contest,
                Err(faults) => {
                    order.faults.extend(faults);
                    continue;
                }
            };
            let is_whole = is_whole(&contest, paths);
            let arranged = contest
                .arrange(problems, is_whole && are_all)
                .or_else(|faults| {
                    order.faults.extend(faults);
                    contest.arrange(problems, false)
                });
            // A contest that lists no problems arranges all that it is given, even another contest's.
            let is_own = |problem: &Problem| {
                is_only || Contest::file_for(&problem.origin().path).as_ref() == Some(&contest.path)
            };
            let arranged = arranged.unwrap_or_default().into_iter();
            order.lettered.extend(arranged.filter(|it| is_own(it.1)));
            if is_whole && is_only {
                let listed = contest.listed.into_iter().map(|it| (it.letter, it.id));
                order.listed.extend(listed);
            }
        }
        // Every problem is added again without a letter, and only its first entry is kept.
        let unlettered = problems.iter().map(|it| (String::new(), it));
        order.lettered.extend(unlettered);
        let mut placed = HashSet::new();
        let is_first = |(_, it): &(_, &Problem)| placed.insert(std::ptr::from_ref(*it));
        order.lettered.retain(is_first);
        order
    }
}

impl ContestSelection {
    pub fn load(
        loader: &mut Loader,
        paths: &[PathBuf],
        overrides: &Overrides,
    ) -> Result<Self, Faults> {
        let loaded = load_paths(loader, paths, overrides);
        loaded.warnings.iter().for_each(report::print_warning);
        let problems = ok_if_no_faults(loaded.errors, loaded.problems)?;
        let contest = match problems.first() {
            Some(first) => Contest::around(&first.origin().path)?,
            None => None,
        };
        let is_whole_contest = contest.as_ref().is_some_and(|it| is_whole(it, paths));
        Ok(Self {
            problems,
            contest,
            is_whole_contest,
        })
    }

    pub fn contest(&self) -> Option<&Contest> {
        self.contest.as_ref()
    }

    pub fn phrases(&self) -> &ContestPhrases {
        static NONE: ContestPhrases = ContestPhrases::new();
        self.contest.as_ref().map_or(&NONE, |it| &it.phrases)
    }

    /// The contest, if all of it is asked for.
    pub fn whole_contest(&self) -> Option<&Contest> {
        if self.is_whole_contest {
            self.contest.as_ref()
        } else {
            None
        }
    }

    /// The problems in the contest's order, each with its letter. A problem that the contest does
    /// not list is left out of a whole contest. Otherwise it comes last, with an empty letter.
    pub fn with_letters(&self) -> Result<Vec<(String, &Problem)>, Faults> {
        let mut lettered = match &self.contest {
            Some(contest) => contest.arrange(&self.problems, self.is_whole_contest)?,
            None => Vec::new(),
        };
        let mut unlisted: Vec<_> = self.problems.iter().collect();
        unlisted.retain(|problem| lettered.iter().all(|(_, other)| other.id() != problem.id()));
        if let Some(contest) = self.whole_contest()
            && !unlisted.is_empty()
        {
            let ids: Vec<_> = unlisted.iter().map(|problem| problem.id()).collect();
            let path = display_path(&contest.path);
            report::print_warning(format!("{path} leaves out {}", listed(&ids)));
        } else {
            lettered.extend(unlisted.into_iter().map(|problem| (String::new(), problem)));
        }
        Ok(lettered)
    }
}
