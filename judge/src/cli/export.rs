//! `judge export`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::contest::Chosen;
use super::exit::{self, COULD_NOT_JUDGE, CommandResult};
use super::flags::Running;
use crate::publish::export::{complete_contest, export, label, refuse_namesakes, short_name};
use crate::report::{self, Mark, Status};
use judge_base::cache::Cache;
use judge_base::model::paths::{display_path, name_of};
use judge_base::model::units::parse_time;
use judge_base::model::{Context, Error, Faults, Pattern, Problem, Result, unless};
use judge_base::sys::files::RealPath;
use judge_base::sys::publish;
use judge_layouts::shipment::{Label, Target};
use judge_layouts::{Loader, Overrides, letter};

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
    to: Target,
    /// A folder, or a .zip file [default: export/TARGET/NAME]
    #[arg(short, long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Only these solutions; may be repeated
    #[arg(long, value_name = "GLOB")]
    solution: Vec<String>,
    /// The export's CPU time per case, in place of the problem's: 2, 0.5, 500ms
    #[arg(short, long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let cache = Arc::new(Cache::open()?);
        let mut loader = Loader::new(cache.clone());
        let overrides = Overrides {
            time_limit: self.time_limit,
            solutions: self
                .solution
                .iter()
                .map(|text| Pattern::new(text))
                .collect(),
            ..Overrides::default()
        };
        let chosen = Chosen::load(&mut loader, &self.paths, &overrides)?;
        let (title, problems) = labelled(&chosen)?;
        let labels: Vec<Label> = problems.iter().map(|(label, _)| label.clone()).collect();
        let name = title
            .map(short_name)
            .or(labels.first().map(|only| only.name.clone()))
            .unwrap_or_default();
        let out = self.out(&name, title.is_some());
        publish::probe(&out)?;
        for (_, problem) in &problems {
            refuse_overlap(problem, &out)?;
        }

        let session = self
            .running
            .session(cache.clone(), &chosen.problems, false)?;
        let draft = session.scratch.folder("export");
        let mut code = 0;
        for (label, problem) in problems.iter().take_while(|_| !session.is_cancelled()) {
            report::print_line(problem.id());
            let status = Status::new();
            status.set("exporting and judging");
            let outcome = export(
                &session,
                cache.clone(),
                problem,
                label,
                self.to,
                &draft.path.join(&label.name),
            );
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
        let source = match title {
            Some(title) => {
                complete_contest(title, &labels, self.to, &draft.path)?;
                draft.path.clone()
            }
            None => draft.path.join(&name),
        };
        self.publish(&source, &name, title.is_some(), &out)?;
        Ok(0)
    }

    fn out(&self, name: &str, is_contest: bool) -> PathBuf {
        self.out.clone().unwrap_or_else(|| {
            let is_zip = self.to == Target::Domjudge && !is_contest;
            Path::new("export")
                .join(self.to.to_string())
                .join(name)
                .with_extension(if is_zip { "zip" } else { "" })
        })
    }

    fn publish(&self, source: &Path, name: &str, is_contest: bool, out: &Path) -> Result<()> {
        let top = if self.to == Target::Domjudge {
            String::new()
        } else {
            format!("{name}/")
        };
        for backup in publish::publish(source, &top, out)? {
            report::print_warning(&backup.to_string());
        }
        report::print_item(Mark::Good, &format!("wrote {}", display_path(out)));
        let is_package = matches!(self.to, Target::Kattis | Target::Icpc)
            && !is_contest
            && !publish::is_zip(out);
        if is_package && short_name(&name_of(out)) != name_of(out) {
            report::print_item(
                Mark::Advice,
                "the format allows only lower-case letters and digits in the folder's name",
            );
        }
        Ok(())
    }
}

type Labelled<'a> = Vec<(Label, &'a Problem)>;

/// With the contest's title, unless one problem is exported alone.
fn labelled(chosen: &Chosen) -> Result<(Option<&str>, Labelled<'_>), Faults> {
    let mut lettered = chosen.lettered()?;
    let gaps = lettered.iter().flat_map(|(_, problem)| problem.gaps());
    unless(gaps.cloned().collect(), ())?;
    let title = chosen
        .whole_contest()
        .map(|contest| contest.title.as_str())
        .or((lettered.len() != 1).then_some("Contest"));
    if title.is_some() && lettered.iter().any(|(letter, _)| letter.is_empty()) {
        for (position, (own, _)) in lettered.iter_mut().enumerate() {
            *own = letter(position);
        }
    }
    let problems: Vec<_> = lettered
        .into_iter()
        .map(|(letter, problem)| (label(problem, letter), problem))
        .collect();
    refuse_namesakes(&problems)?;
    Ok((title, problems))
}

/// An export must neither replace its problem nor become a part of it.
fn refuse_overlap(problem: &Problem, out: &Path) -> Result<()> {
    let whole = std::path::absolute(out).at(out)?;
    let real = whole
        .ancestors()
        .find_map(|folder| Some(folder.real().ok()?.join(whole.strip_prefix(folder).ok()?)))
        .unwrap_or(whole.clone());
    let origin = problem.origin();
    let own = ["submissions", "sol", "attachments", "att"].map(|name| origin.path.join(name));
    let apart = origin
        .folders
        .iter()
        .filter(|folder| !origin.path.starts_with(folder));
    let mut parts = origin.test_data.iter().chain(apart).chain(&own);
    if origin.path.starts_with(&real) || parts.any(|part| real.starts_with(part)) {
        return Err(
            Error::at(out, format!("{} is read from here", problem.id()))
                .remedy("give another --out"),
        );
    }
    Ok(())
}
