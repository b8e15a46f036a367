//! The statements of an export. Each `statement.md` and its translations are turned into the form that
//! the target reads.

use super::context::{ExportContext, read_bytes};
use super::package_statements::pass_on;
use crate::publish::statement::{
    self, Browser, Document, DocumentKind, ExportedImage, HtmlStatement, IcpcStatement, Page,
    Script,
};
use judge_base::model::paths::name_of;
use judge_base::model::{Error, Faults, Problem, Result};
use judge_base::wording::{ContestPhrases, ENGLISH};
use judge_engine::Session;
use judge_layouts::export::{ExportedStatements, FileMap, StatementForm};

/// `languages` are those that are wanted, or empty for all.
pub fn export(
    session: &Session,
    context: &ExportContext,
    languages: &[String],
    phrases: &ContestPhrases,
) -> Result<ExportedStatements, Faults> {
    let (problem, form) = (context.problem, context.target.statement_form);
    let mut exported = if problem.description().about.statements.is_empty() {
        only_title(context)?
    } else if !problem.is_native() {
        pass_on(context, languages)?
    } else {
        converted(
            session,
            context,
            &documents_in(problem, languages, phrases)?,
        )?
    };
    // The importer that reads PDFs stops at a task without one.
    if form == StatementForm::Pdf && !exported.files.keys().any(|name| name.ends_with(".pdf")) {
        let name = context.statement_name(ENGLISH, &[ENGLISH], "pdf")?;
        context.note(format!("{name} only says that the statement is missing"));
        exported.files.insert(name, placeholder_pdf().into_bytes());
    }
    Ok(exported)
}

/// What stands for the statement of a problem that has none.
fn only_title(context: &ExportContext) -> Result<ExportedStatements> {
    context.note("it has no statement");
    let about = &context.problem.description().about;
    let language = about.language.clone().unwrap_or(ENGLISH.to_owned());
    let (title, mut files) = (context.label.title.clone(), FileMap::new());
    // The tools that read TeX demand a statement, so they get one that is only a title.
    if matches!(
        context.target.statement_form,
        StatementForm::Tex | StatementForm::TexOrMarkdown
    ) {
        let name = context.statement_name(&language, &[&language], "tex")?;
        files.insert(name, statement::tex_title(&title).into_bytes());
    }
    let titles = vec![(language, title)];
    Ok(ExportedStatements { files, titles })
}

fn documents_in<'a>(
    problem: &'a Problem,
    languages: &[String],
    phrases: &ContestPhrases,
) -> Result<Vec<Document<'a>>> {
    if languages.is_empty() {
        return Document::all(problem, DocumentKind::Statement, phrases);
    }
    let mut documents: Vec<Document> = Vec::new();
    for language in languages {
        let document = Document::find(problem, DocumentKind::Statement, Some(language), phrases)?;
        if documents.iter().all(|other| other.path != document.path) {
            documents.push(document);
        }
    }
    Ok(documents)
}

/// A page with one sentence, which needs no browser.
fn placeholder_pdf() -> String {
    let text = "BT /F 14 Tf 72 770 Td (The statement is missing.) Tj ET";
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R \
         /Resources << /Font << /F 5 0 R >> >> >>",
        &format!("<< /Length {} >>\nstream\n{text}\nendstream", text.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ];
    let size = objects.len() + 1;
    let mut pdf = "%PDF-1.4\n".to_owned();
    let mut offsets = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        offsets += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let start = pdf.len();
    format!("{pdf}{offsets}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n")
}

fn converted(
    session: &Session,
    context: &ExportContext,
    documents: &[Document],
) -> Result<ExportedStatements, Faults> {
    let languages = Vec::from_iter(documents.iter().map(Document::language));
    let name = |language, extension| context.statement_name(language, &languages, extension);
    let page_of = |documents: &[Document]| -> Result<Page, Faults> {
        let html = |document| HtmlStatement::of(session, document, &context.label.letter);
        Ok(Page {
            statements: documents.iter().map(html).collect::<Result<_, _>>()?,
            ..Page::default()
        })
    };
    let mut files = FileMap::new();
    match context.target.statement_form {
        StatementForm::Tex | StatementForm::TexOrMarkdown => {
            for document in documents {
                let (statement, extension) = for_icpc_tools(context, document)?;
                let name = name(document.language(), extension)?;
                files.insert(name, statement.text.into_bytes());
                for image in statement.images {
                    add_image(session, context, image, &mut files)?;
                }
            }
        }
        StatementForm::Html => {
            let html = page_of(documents)?.to_html(&[]);
            files.insert(name(languages[0], "html")?, html.into_bytes());
        }
        StatementForm::Pdf => {
            let pages = documents
                .chunks(1)
                .map(page_of)
                .collect::<Result<Vec<_>, _>>()?;
            match Browser::find() {
                Ok(browser) => {
                    for (page, language) in pages.iter().zip(&languages) {
                        files.insert(name(language, "pdf")?, browser.print(session, page)?);
                    }
                }
                Err(cause) => context.note(format!("the statement is left out: {}", cause.message)),
            }
        }
    }
    for omission in documents.iter().filter_map(Document::lacking_phrases) {
        context.note(omission);
    }
    if let Some(advice) = statement::unstated_language(context.problem) {
        context.note(advice.message);
    }
    let title = |document: &Document| (document.language().to_owned(), document.title());
    let titles = documents.iter().map(title).collect();
    Ok(ExportedStatements { files, titles })
}

fn add_image(
    session: &Session,
    context: &ExportContext,
    image: ExportedImage,
    files: &mut FileMap,
) -> Result<()> {
    let Some(name) = image.name else {
        let image = name_of(&image.file);
        context.note(format!(
            "the format cannot show this kind of image, so the statement has the description of \
             {image} in its place"
        ));
        return Ok(());
    };
    let bytes = if image.needs_printing {
        let Ok(browser) = Browser::find() else {
            let cause = "TeX needs this image as a PDF, and no browser is here to print one";
            let remedy = "install Chromium or Chrome, or use a PNG image";
            return Err(Error::at(&image.file, cause).remedy(remedy));
        };
        browser.print_svg(session, &image.file)?
    } else {
        read_bytes(&image.file)?
    };
    files.insert(name, bytes);
    Ok(())
}

/// The statement as TeX that the target can set, or else as Markdown, with that form's extension.
fn for_icpc_tools(
    context: &ExportContext,
    document: &Document,
) -> Result<(IcpcStatement, &'static str), Faults> {
    let mut tex = IcpcStatement::in_tex(document, context.target.places_samples)?;
    let first_in = |script| tex.text.chars().find(|c| Script::of(*c) >= script);
    let (name, target) = (name_of(&document.path), context.target);
    let Some(character) = first_in(Script::GreekOrCyrillic) else {
        return Ok((tex, "tex"));
    };
    if target.statement_form == StatementForm::TexOrMarkdown {
        context.note(format!(
            "{name} is exported as Markdown, since pdfLaTeX cannot set `{character}`; \
             BAPCtools makes no PDF of that"
        ));
        return Ok((IcpcStatement::in_markdown(document)?, "md"));
    }
    let is_lacking = |c: &char| c.is_alphabetic() && Script::of(*c) == Script::Other;
    if let Some(letter) = tex.text.chars().find(is_lacking) {
        let cause = format!("{target} takes only TeX, and its fonts have no `{letter}`");
        let remedy = "export to icpc, or choose the other languages with --lang";
        return Err(Error::at(&document.path, cause).remedy(remedy).into());
    }
    if let Some(sign) = first_in(Script::Other) {
        context.note(format!(
            "{name} has `{sign}`, which the fonts of the format's tools may lack: look at their PDF"
        ));
    }
    if tex
        .text
        .contains(|c| Script::of(c) == Script::GreekOrCyrillic)
    {
        tex.add_fonts();
    }
    Ok((tex, "tex"))
}
