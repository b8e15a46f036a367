//! The problems that a command line names, as a contest has them.

use std::path::PathBuf;

use crate::report;
use judge_base::model::paths::display_path;
use judge_base::model::text::listed;
use judge_base::model::{Faults, Problem, unless};
use judge_base::sys::files::RealPath;
use judge_layouts::{Contest, Loader, Overrides, Selection, load_selection};

pub struct Chosen {
    pub problems: Vec<Problem>,
    contest: Option<Contest>,
    /// A path is the contest's folder, its `problems/`, or a folder above.
    is_whole: bool,
}

impl Chosen {
    pub fn load(
        loader: &mut Loader,
        paths: &[PathBuf],
        overrides: &Overrides,
    ) -> Result<Self, Faults> {
        let selection = Selection {
            paths: paths.to_vec(),
            ..Selection::default()
        };
        let loaded = load_selection(loader, &selection, overrides);
        loaded
            .warnings
            .iter()
            .for_each(|warning| report::print_warning(warning));
        let problems = unless(loaded.errors, loaded.problems)?;
        let contest = problems
            .first()
            .map(|first| Contest::around(&first.origin().path))
            .transpose()?
            .flatten();
        let here = [PathBuf::from(".")];
        let mut folders = if paths.is_empty() { &here[..] } else { paths }
            .iter()
            .filter_map(|path| path.real().ok());
        let is_whole = contest.as_ref().is_some_and(|contest| {
            folders.any(|folder| contest.path.with_file_name("problems").starts_with(folder))
        });
        Ok(Self {
            problems,
            contest,
            is_whole,
        })
    }

    /// The contest, if all of it is asked for.
    pub fn whole_contest(&self) -> Option<&Contest> {
        self.contest.as_ref().filter(|_| self.is_whole)
    }

    /// A whole contest has only its own problems. One that is asked for by name needs no letter.
    pub fn lettered(&self) -> Result<Vec<(String, &Problem)>, Faults> {
        let mut lettered = self
            .contest
            .as_ref()
            .map(|contest| contest.arrange(&self.problems, self.is_whole))
            .transpose()?
            .unwrap_or_default();
        let others: Vec<_> = self
            .problems
            .iter()
            .filter(|problem| lettered.iter().all(|(_, own)| own.id() != problem.id()))
            .collect();
        match self.whole_contest().filter(|_| !others.is_empty()) {
            Some(contest) => report::print_warning(&format!(
                "{} leaves out {}",
                display_path(&contest.path),
                listed(&Vec::from_iter(others.iter().map(|problem| problem.id())))
            )),
            None => lettered.extend(others.into_iter().map(|problem| (String::new(), problem))),
        }
        Ok(lettered)
    }
}
