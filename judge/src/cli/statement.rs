//! `judge statement`.

use super::contest::Chosen;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::destination;
use super::exit::CommandResult;
use super::flags::Running;
use super::source::wrote;
use crate::publish::statement::{Browser, Cover, page, statement};
use judge_base::cache::Cache;
use judge_base::model::paths::{extension_of, name_of};
use judge_layouts::{Loader, Overrides};

use crate::report;
use judge_base::model::{Error, Faults, Result, unless};
use judge_base::sys::write::{self, Existing};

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
        let chosen = Chosen::load(&mut loader, &self.paths, &Overrides::default())?;
        let lettered = chosen.lettered()?;

        let session = self.running.session(cache, &chosen.problems, false)?;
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
        let cover = chosen.whole_contest().map(|contest| Cover {
            title: &contest.title,
            subtitle: contest.subtitle.as_deref(),
        });
        let html = page(cover, &statements);
        let out = self.out.unwrap_or_else(|| match &lettered[..] {
            [(_, only)] if chosen.whole_contest().is_none() => {
                format!("{}.html", name_of(Path::new(only.id().as_str()))).into()
            }
            _ => "booklet.html".into(),
        });
        match browser {
            Some(browser) => save(&out, &browser.print(&session, &html)?, ("%", ""))?,
            None if destination::is_stdout(&out) => destination::print(html.as_bytes())?,
            None => save(&out, html.as_bytes(), ("<!--", " -->"))?,
        }
        Ok(0)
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

/// Ends the file with a comment that holds its hash. An earlier file is kept as a copy, unless its own still fits.
fn save(out: &Path, content: &[u8], (opening, closing): (&str, &str)) -> Result<()> {
    let seal = |content: &[u8]| {
        format!(
            "\n{opening} judge statement {}{closing}\n",
            blake3::hash(content)
        )
    };
    let earlier = write::named_file(out)
        .and_then(|file| std::fs::read(file).ok())
        .unwrap_or_default();
    let (before, ending) = earlier.split_at(earlier.len().saturating_sub(seal(b"").len()));
    let existing = if ending == seal(before).as_bytes() {
        Existing::Discard
    } else {
        Existing::Keep
    };
    wrote(
        out,
        write::write_named(out, &[content, seal(content).as_bytes()].concat(), existing)?,
    );
    Ok(())
}
