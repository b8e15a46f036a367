//! `judge statement`: writes one problem's statement, or a contest's booklet.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::contest::{ContestSelection, parse_language};
use super::destination::{self, report_written, resolved};
use super::exit::CommandResult;
use super::flags::RunningFlags;
use super::loading::open_loader;
use crate::publish::export::ATTACHMENT_FOLDERS;
use crate::publish::statement::{
    Browser, Document, DocumentKind, EDITORIAL_MARK, HtmlStatement, Page, unstated_language,
};
use crate::report;
use judge_base::model::WarningKind::{IgnoredRule, MissingCases};
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::text::listed;
use judge_base::model::{Error, Faults, Problem, Result, ok_if_no_faults};
use judge_base::sys::files::RealPath;
use judge_base::sys::write::{self, Existing};
use judge_base::wording::base_language;
use judge_engine::Session;
use judge_layouts::{Contest, Overrides};

/// Make a problem's statement, or a contest's booklet, as one HTML or PDF file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge statement sum                  writes sum.html
  judge statement --out booklet.pdf    every problem here, in the order of contest.toml
  judge statement --lang ru            from each statement.ru.md
  judge statement --editorial          from each editorial.md")]
pub struct Args {
    /// Repositories or problems (by path or id) [default: here]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A .html or .pdf file; - is HTML on stdout [default: ID.html, or booklet.html]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The translation into this language, such as ru [default: each problem's own]
    #[arg(long, value_name = "LANG", value_parser = parse_language)]
    lang: Option<String>,
    /// The editorials, in place of the statements
    #[arg(long)]
    editorial: bool,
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
        let documents = self.documents(&selection, &lettered)?;
        for path in &self.paths {
            refuse_other_file(path, &documents)?;
        }
        let out = self.out.clone();
        let out = out.unwrap_or_else(|| self.default_path(&selection, &lettered));
        if self.editorial {
            refuse_attachment(&out, &selection.problems)?;
        }

        let session = self.running.session(cache, &selection.problems)?;
        let page = page(&session, &selection, &documents)?;
        let (mut content, [start, end]) = match &output {
            StatementOutput::Pdf(browser) => (browser.print(&session, &page)?, ["%", ""]),
            _ => (page.to_html(&[]).into_bytes(), ["<!--", " -->"]),
        };
        if self.editorial {
            content.extend(format!("\n{start} {EDITORIAL_MARK}{end}").bytes());
        }
        match output {
            StatementOutput::Stdout => destination::print(&content)?,
            _ => save_sealed(&out, &content, start, end)?,
        }
        Ok(0)
    }

    /// Each problem's text with its letter. There is at least one.
    fn documents<'a>(
        &self,
        selection: &ContestSelection,
        lettered: &'a [(String, &Problem)],
    ) -> Result<Vec<(&'a str, Document<'a>)>, Faults> {
        let kind = if self.editorial {
            DocumentKind::Editorial
        } else {
            DocumentKind::Statement
        };
        let (mut documents, mut faults) = (Vec::new(), Faults::new());
        for (letter, problem) in lettered {
            match Document::find(problem, kind, self.lang.as_deref(), selection.phrases()) {
                Ok(document) => documents.push((letter.as_str(), document)),
                Err(fault) => faults.push(fault),
            }
        }
        // Editorials are often written last, and those that exist are worth printing.
        if self.editorial && !documents.is_empty() {
            for fault in faults.drain(..) {
                report::print_warning(format!("{} is left out: {}", fault.path, fault.message));
            }
        }
        let languages = documents.iter().map(|(_, it)| base_language(it.language()));
        let languages = Vec::from_iter(BTreeSet::from_iter(languages));
        if languages.len() > 1 {
            let mixed = listed(&languages);
            report::print_warning(format!(
                "the problems are in {mixed}; --lang chooses one language"
            ));
        }
        if documents.is_empty() && faults.is_empty() {
            faults.push(Error::new("there is no problem to print"));
        }
        ok_if_no_faults(faults, documents)
    }

    fn default_path(
        &self,
        selection: &ContestSelection,
        lettered: &[(String, &Problem)],
    ) -> PathBuf {
        let stem = match lettered {
            [(_, only)] if selection.whole_contest().is_none() => {
                name_of(Path::new(only.id().as_str()))
            }
            _ => "booklet".to_owned(),
        };
        let kind = if self.editorial { "-editorial" } else { "" };
        let language = self
            .lang
            .as_ref()
            .map_or(String::new(), |it| format!(".{it}"));
        format!("{stem}{kind}{language}.html").into()
    }
}

/// The page with all the documents, of which there is at least one.
fn page(
    session: &Session,
    selection: &ContestSelection,
    documents: &[(&str, Document)],
) -> Result<Page, Faults> {
    let mut page = empty_page(selection, &documents[0].1);
    let mut faults = Faults::new();
    for (letter, document) in documents {
        // A misspelt limit would be printed with its default value, and a missing case may be a
        // sample.
        let mut warnings = document.problem.failing_warnings();
        if warnings.any(|warning| matches!(warning.kind, IgnoredRule | MissingCases)) {
            let cause = "its statement is not made, since a warning above leaves it in doubt";
            faults.push(Error::at(&document.problem.origin().path, cause));
        }
        match HtmlStatement::of(session, document, letter) {
            Ok(statement) => page.statements.push(statement),
            Err(more) => faults.extend(more),
        }
        let unstated = unstated_language(document.problem).map(|it| it.message);
        for warning in document.lacking_phrases().into_iter().chain(unstated) {
            report::print_warning(format!("{}: {warning}", document.problem.id()));
        }
    }
    ok_if_no_faults(faults, page)
}

/// A page with the contest's names, in the language of the `first` text.
fn empty_page(selection: &ContestSelection, first: &Document) -> Page {
    let wording = &first.wording;
    let translated = |key, own: Option<&str>| wording.get(key).or(own).map(str::to_owned);
    let subtitle = |contest: &Contest| translated("subtitle", contest.subtitle.as_deref());
    Page {
        contest: translated("title", selection.contest().map(|it| it.title.as_str())),
        cover: selection
            .whole_contest()
            .map(|it| Vec::from_iter(subtitle(it))),
        editorial: (first.kind == DocumentKind::Editorial).then(|| wording.label("editorial")),
        statements: Vec::new(),
    }
}

/// A file selects the problem around it. But whoever names `editorial.md` expects that file to be
/// printed, and not the statement beside it.
fn refuse_other_file(path: &Path, documents: &[(&str, Document)]) -> Result<()> {
    let is_manifest = matches!(extension_of(path).as_str(), "toml" | "yaml" | "xml");
    if !path.is_file() || is_manifest {
        return Ok(());
    }
    let is_named = |file: &Path| file.real().ok() == path.real().ok();
    let is_printed =
        |(_, it): &(_, Document)| is_named(&it.problem.origin().path) || is_named(&it.path);
    if documents.iter().any(is_printed) {
        return Ok(());
    }
    let error = Error::at(path, "this is not the statement that its problem prints");
    Err(error.remedy("name the problem's folder; --lang and --editorial choose another text"))
}

/// Contestants get all that lies among a problem's attachments.
fn refuse_attachment(out: &Path, problems: &[Problem]) -> Result<()> {
    let real_out = resolved(out)?;
    let mut folders = problems
        .iter()
        .flat_map(|it| ATTACHMENT_FOLDERS.map(|name| it.origin().path.join(name)));
    if folders.any(|folder| resolved(&folder).is_ok_and(|it| real_out.starts_with(it))) {
        let error = Error::at(out, "contestants would get the editorial as an attachment");
        return Err(error.remedy("give another --out"));
    }
    Ok(())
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
