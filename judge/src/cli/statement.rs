//! `judge statement`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::destination;
use super::exit::CommandResult;
use super::flags::Running;
use super::source::wrote;
use crate::author::statement::{Browser, Cover, MARK, PDF_MARK, page, statement};
use crate::compile::Cache;
use crate::formats::{Contest, Loader, Overrides, Selection, load_selection};
use crate::model::paths::{display_path, extension_of, name_of};
use crate::model::text::listed;
use crate::model::{Error, Faults, Problem, Result, unless};
use crate::report;
use crate::sys::write::{self, Existing};

/// Make a problem's statement, or a contest's booklet, as one HTML or PDF file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge statement sum                  writes sum.html
  judge statement --out booklet.pdf    every problem here, in the order of contest.toml")]
pub struct Args {
    /// Repositories or problems (by path or id) [default: here]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A .html or .pdf file; - is HTML on stdout [default: ID.html, or booklet.html]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let browser = self.out.as_deref().map(browser_for).transpose()?.flatten();
        let cache = Arc::new(Cache::open()?);
        let mut loader = Loader::new(cache.clone());
        let selection = Selection {
            paths: self.paths.clone(),
            ..Selection::default()
        };
        let loaded = load_selection(&mut loader, &selection, &Overrides::default());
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
        let is_booklet = contest
            .as_ref()
            .is_some_and(|contest| self.asks_for_all_of(contest));
        let lettered = lettered(&problems, contest.as_ref(), is_booklet)?;

        let session = self.running.session(cache, &problems, false)?;
        let (mut statements, mut faults) = (Vec::new(), Faults::new());
        for (letter, problem) in &lettered {
            match statement(&session, problem) {
                Ok(statement) => {
                    statement.warnings.iter().for_each(|warning| {
                        report::print_warning(&format!("{}: {warning}", problem.id()))
                    });
                    statements.push((letter.clone(), statement));
                }
                Err(own) => faults.extend(own),
            }
        }
        unless(faults, ())?;
        let cover = contest
            .as_ref()
            .filter(|_| is_booklet)
            .map(|contest| Cover {
                title: &contest.title,
                subtitle: contest.subtitle.as_deref(),
            });
        let html = page(cover, &statements);
        let out = self.out.unwrap_or_else(|| match &lettered[..] {
            [(_, only)] if !is_booklet => {
                format!("{}.html", name_of(Path::new(only.id().as_str()))).into()
            }
            _ => "booklet.html".into(),
        });
        match browser {
            Some(browser) => save(&out, &browser.print(&session, &html)?, PDF_MARK)?,
            None if destination::is_stdout(&out) => destination::print(html.as_bytes())?,
            None => save(&out, html.as_bytes(), MARK)?,
        }
        Ok(0)
    }

    /// Whether a path is the contest's folder, its `problems/`, or a folder above.
    fn asks_for_all_of(&self, contest: &Contest) -> bool {
        let here = [PathBuf::from(".")];
        let paths = if self.paths.is_empty() {
            &here[..]
        } else {
            &self.paths
        };
        paths
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .any(|folder| contest.path.with_file_name("problems").starts_with(folder))
    }
}

/// Better said before the work than after it.
fn browser_for(out: &Path) -> Result<Option<Browser>> {
    match extension_of(out).as_str() {
        _ if destination::is_stdout(out) => Ok(None),
        "html" | "htm" => write::probe_named(out).map(|()| None),
        "pdf" => write::probe_named(out)
            .and_then(|()| Browser::find())
            .map(Some),
        _ => Err(Error::at(out, "a statement is written as .html or .pdf")
            .remedy("end the name with one of them")),
    }
}

/// A booklet has only the contest's problems. One that is asked for by name needs no letter.
fn lettered<'a>(
    problems: &'a [Problem],
    contest: Option<&Contest>,
    is_booklet: bool,
) -> Result<Vec<(String, &'a Problem)>, Faults> {
    let mut lettered = contest
        .map(|contest| contest.arrange(problems, is_booklet))
        .transpose()?
        .unwrap_or_default();
    let others: Vec<_> = problems
        .iter()
        .filter(|problem| lettered.iter().all(|(_, own)| own.id() != problem.id()))
        .collect();
    match contest.filter(|_| is_booklet && !others.is_empty()) {
        Some(contest) => report::print_warning(&format!(
            "{} leaves out {}",
            display_path(&contest.path),
            listed(&Vec::from_iter(others.iter().map(|problem| problem.id())))
        )),
        None => lettered.extend(others.into_iter().map(|problem| (String::new(), problem))),
    }
    Ok(lettered)
}

/// An earlier file is kept as a copy, unless it has the mark.
fn save(out: &Path, content: &[u8], mark: &str) -> Result<()> {
    let earlier = write::named_file(out)
        .and_then(|file| std::fs::read(file).ok())
        .unwrap_or_default();
    let is_own = memchr::memmem::find(&earlier, mark.as_bytes()).is_some();
    wrote(
        out,
        write::write_named(
            out,
            content,
            if is_own {
                Existing::Discard
            } else {
                Existing::Keep
            },
        )?,
    );
    Ok(())
}
