//! `judge statement`: writes one problem's statement, or a contest's booklet.

use std::path::{Path, PathBuf};

use super::contest::ContestSelection;
use super::destination;
use super::exit::CommandResult;
use super::flags::RunningFlags;
use super::loading::open_loader;
use super::source::report_written;
use crate::publish::statement::{Browser, Cover, HtmlStatement, markdown_file, page};
use judge_base::model::WarningKind::{IgnoredRule, MissingCases};
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::{Error, Faults, Problem, Result, ok_if_no_faults};
use judge_base::sys::files::RealPath;
use judge_base::sys::write::{self, Existing};
use judge_layouts::Overrides;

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
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let output = match &self.out {
            Some(out) => StatementOutput::for_path(out)?,
            None => StatementOutput::Html,
        };
        let (cache, mut loader) = open_loader()?;
        let selection = ContestSelection::load(&mut loader, &self.paths, &Overrides::default())?;
        let lettered = selection.with_letters()?;
        for path in &self.paths {
            refuse_other_file(path, &selection.problems)?;
        }

        let session = self.running.session(cache, &selection.problems)?;
        let (mut statements, mut faults) = (Vec::new(), Faults::new());
        for (letter, problem) in &lettered {
            // A misspelt limit would be printed with its default value, and a missing case may be
            // a sample.
            let mut warnings = problem.failing_warnings();
            if warnings.any(|warning| matches!(warning.kind, IgnoredRule | MissingCases)) {
                let cause = "its statement is not made, since a warning above leaves it in doubt";
                faults.push(Error::at(&problem.origin().path, cause));
            }
            match HtmlStatement::of(&session, problem, letter) {
                Ok(statement) => statements.push(statement),
                Err(more) => faults.extend(more),
            }
        }
        ok_if_no_faults(faults, ())?;

        let cover = selection.whole_contest().map(|contest| Cover {
            title: &contest.title,
            subtitle: contest.subtitle.as_deref(),
        });
        let stem = match &lettered[..] {
            [(_, only)] if cover.is_none() => name_of(Path::new(only.id().as_str())),
            _ => "booklet".to_owned(),
        };
        let out = self.out.unwrap_or(format!("{stem}.html").into());
        let html = page(cover, &statements);
        match output {
            StatementOutput::Stdout => destination::print(html.as_bytes())?,
            StatementOutput::Html => save_sealed(&out, html.as_bytes(), "<!--", " -->")?,
            StatementOutput::Pdf(browser) => {
                save_sealed(&out, &browser.print(&session, &html)?, "%", "")?
            }
        }
        Ok(0)
    }
}

/// A file selects the problem around it. But whoever names `editorial.md` expects that file to be
/// printed, and not the statement beside it.
fn refuse_other_file(path: &Path, problems: &[Problem]) -> Result<()> {
    let is_manifest = matches!(extension_of(path).as_str(), "toml" | "yaml" | "xml");
    if !path.is_file() || is_manifest {
        return Ok(());
    }
    let is_named = |file: &Path| file.real().ok() == path.real().ok();
    let is_printed = |problem: &Problem| {
        is_named(&problem.origin().path) || markdown_file(problem).is_ok_and(|it| is_named(&it))
    };
    if problems.iter().any(is_printed) {
        return Ok(());
    }
    let error = Error::at(path, "this is not the statement that its problem prints");
    Err(error.remedy("name the problem's folder"))
}

enum StatementOutput {
    Stdout,
    Html,
    Pdf(Browser),
}

impl StatementOutput {
    /// Also checks that the file can be made, so that a failure comes before the work.
    fn for_path(out: &Path) -> Result<Self> {
        if destination::is_stdout(out) {
            return Ok(Self::Stdout);
        }
        match extension_of(out).as_str() {
            "html" | "htm" => write::probe_named(out).map(|()| Self::Html),
            "pdf" => write::probe_named(out).and_then(|()| Browser::find().map(Self::Pdf)),
            _ => Err(Error::at(out, "a statement is written as .html or .pdf")
                .remedy("end the name with one of them")),
        }
    }
}

/// Writes the file with a seal: a last line that holds its hash, in a comment. An earlier file is
/// kept as a backup, unless its seal shows that it is the judge's own and unedited.
fn save_sealed(out: &Path, content: &[u8], comment_start: &str, comment_end: &str) -> Result<()> {
    let seal_of = |content: &[u8]| {
        let hash = blake3::hash(content);
        format!("\n{comment_start} judge statement {hash}{comment_end}\n").into_bytes()
    };
    let seal = seal_of(content);
    let earlier = write::named_file(out).and_then(|file| std::fs::read(file).ok());
    let earlier = earlier.unwrap_or_default();
    let (earlier_content, ending) = earlier.split_at(earlier.len().saturating_sub(seal.len()));
    let existing = if ending == seal_of(earlier_content) {
        Existing::Discard
    } else {
        Existing::Keep
    };
    let sealed = [content, &seal].concat();
    report_written(out, write::write_named(out, &sealed, existing)?);
    Ok(())
}
