//! `judge export`: exports each problem into scratch space, and moves the result into place only
//! once all are *proved*: imported and judged again, by the target's rules.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::contest::{ContestSelection, parse_language};
use super::destination::resolved;
use super::exit::{self, COULD_NOT_JUDGE, CommandResult};
use super::flags::{RunningFlags, patterns};
use super::loading::open_loader;
use crate::publish::export::{
    ATTACHMENT_FOLDERS, ExportSettings, complete_contest, export, label, refuse_equal_names,
    refuse_mixed_contest, short_name,
};
use crate::report::{self, Status};
use judge_base::model::paths::{display_path, name_of};
use judge_base::model::units::parse_time;
use judge_base::model::{Error, Faults, Problem, Result, ok_if_no_faults};
use judge_base::sys::sealed;
use judge_layouts::export::{ExportTarget, ProblemLabel};
use judge_layouts::{Overrides, letter};

/// Package a problem or a contest for a contest system, and prove it by judging it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge export sum --to kattis                        writes export/kattis/sum/
  judge export --to cms --out final                   the whole contest here
  judge export polygon.zip --to domjudge -o a.zip     converts a package")]
pub struct Args {
    /// Repositories, problems (by path or id) or packages [default: here]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The contest system, or the version of the package format
    #[arg(long, value_name = "TARGET")]
    to: ExportTarget,
    /// A folder, or a .zip file [default: export/TARGET/NAME]
    #[arg(short, long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Only these solutions; may be repeated
    #[arg(long, value_name = "GLOB")]
    solution: Vec<String>,
    /// Only the statements in this language; may be repeated [default: all]
    #[arg(long, value_name = "LANG", value_parser = parse_language)]
    lang: Vec<String>,
    /// The export's CPU time per case, in place of the problem's: 2, 0.5, 500ms
    #[arg(short, long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let (cache, mut loader) = open_loader()?;
        let overrides = Overrides {
            time_limit: self.time_limit,
            solutions: patterns(&self.solution),
            ..Overrides::default()
        };
        let selection = ContestSelection::load(&mut loader, &self.paths, &overrides)?;
        let contents = ExportContents::of(&selection, self.to)?;
        let out = self.out.unwrap_or_else(|| contents.default_path(self.to));
        sealed::check_destination(&out)?;
        for (_, problem) in &contents.problems {
            refuse_overlap(problem, &out)?;
        }

        let session = self.running.session(cache.clone(), &selection.problems)?;
        let draft = session.scratch.folder("export");
        let settings = ExportSettings {
            target: self.to,
            languages: self.lang,
            phrases: selection.phrases().clone(),
        };
        let mut code = 0;
        for (label, problem) in &contents.problems {
            if session.is_cancelled() {
                break;
            }
            report::print_line(problem.id());
            let status = Status::new();
            status.set("exporting and judging");
            let folder = draft.path.join(&label.name);
            let outcome = export(&session, cache.clone(), problem, label, &settings, &folder);
            drop(status);
            code = code.max(match outcome {
                Ok(findings) => exit::conclude(&findings),
                Err(faults) => {
                    faults.iter().for_each(report::print_error);
                    COULD_NOT_JUDGE
                }
            });
        }
        report::print_line("");
        if code != 0 || session.is_cancelled() {
            report::print_line("nothing was written");
            return Ok(code);
        }
        contents.move_into_place(self.to, &draft.path, &out)?;
        Ok(0)
    }
}

/// What is exported: one problem, or a contest.
struct ExportContents<'a> {
    /// The short name of the problem or the contest.
    name: String,
    /// `None` if one problem is exported alone.
    contest_title: Option<&'a str>,
    problems: Vec<(ProblemLabel, &'a Problem)>,
}

impl<'a> ExportContents<'a> {
    fn of(selection: &'a ContestSelection, target: ExportTarget) -> Result<Self, Faults> {
        let mut lettered = selection.with_letters()?;
        let gaps = lettered.iter().flat_map(|(_, problem)| problem.gaps());
        let mut faults: Faults = gaps.cloned().collect();
        for (_, problem) in &lettered {
            // The warnings themselves were printed when the problem was loaded.
            if problem.failing_warnings().next().is_some() {
                let cause = "it is not exported, since a warning above leaves its results in doubt";
                faults.push(Error::at(&problem.origin().path, cause));
            }
        }
        ok_if_no_faults(faults, ())?;
        let contest_title = match selection.whole_contest() {
            Some(contest) => Some(contest.title.as_str()),
            None if lettered.len() == 1 => None,
            None => Some("Contest"),
        };
        let problems = Vec::from_iter(lettered.iter().map(|(_, problem)| *problem));
        refuse_mixed_contest(&problems, target)?;
        // In a contest every problem needs a letter, so if one has none, all get new ones.
        if contest_title.is_some() && lettered.iter().any(|(letter, _)| letter.is_empty()) {
            for (position, entry) in lettered.iter_mut().enumerate() {
                entry.0 = letter(position);
            }
        }
        let problems: Vec<_> = lettered
            .into_iter()
            .map(|(letter, problem)| (label(problem, letter, &target), problem))
            .collect();
        refuse_equal_names(&problems)?;
        Ok(Self {
            name: contest_title.map_or_else(|| problems[0].0.name.clone(), short_name),
            contest_title,
            problems,
        })
    }

    fn default_path(&self, target: ExportTarget) -> PathBuf {
        let mut path = Path::new("export").join(target.name).join(&self.name);
        if target.imports_flat_zips && self.contest_title.is_none() {
            path.set_extension("zip");
        }
        path
    }

    /// Makes `out` from the proved problems, which lie in `draft` under their short names.
    fn move_into_place(&self, target: ExportTarget, draft: &Path, out: &Path) -> Result<()> {
        let source = if let Some(title) = self.contest_title {
            let labels = Vec::from_iter(self.problems.iter().map(|(label, _)| label.clone()));
            let is_scored = self.problems.iter().any(|(_, problem)| problem.is_scored());
            complete_contest(title, &labels, is_scored, target, draft)?;
            draft.to_owned()
        } else {
            draft.join(&self.name)
        };
        let folder_in_zip = if target.imports_flat_zips {
            String::new()
        } else {
            format!("{}/", self.name)
        };
        for backup in sealed::write_export(&source, &folder_in_zip, out)? {
            report::print_warning(backup);
        }
        report::print_good(&format!("wrote {}", display_path(out)));
        if target.needs_contest_times && self.contest_title.is_some() {
            report::print_advice(
                "contest.yaml has a start_time in 2099 and a duration of 5 hours: set the real ones",
            );
        }
        let is_problem_folder = self.contest_title.is_none() && !sealed::is_zip(out);
        let name = name_of(out);
        if target.restricts_folder_name && is_problem_folder && short_name(&name) != name {
            let advice =
                "the format allows only lower-case letters and digits in the folder's name";
            report::print_advice(advice);
        }
        Ok(())
    }
}

/// Refuses an `out` that would replace the problem, or become a part of it.
fn refuse_overlap(problem: &Problem, out: &Path) -> Result<()> {
    let real_out = resolved(out)?;
    // The problem's own folder may hold an export, except where it is searched for files.
    let origin = problem.origin();
    let mut searched = origin.folders.clone();
    searched.retain(|folder| !origin.path.starts_with(folder));
    searched.extend(origin.test_data.clone());
    let package_folders = ["submissions", "sol"].into_iter().chain(ATTACHMENT_FOLDERS);
    searched.extend(package_folders.map(|name| origin.path.join(name)));
    let would_be_read = searched.iter().any(|part| real_out.starts_with(part));
    if would_be_read || origin.path.starts_with(&real_out) {
        let error = Error::at(out, format!("{} is read from here", problem.id()));
        return Err(error.remedy("give another --out"));
    }
    Ok(())
}
