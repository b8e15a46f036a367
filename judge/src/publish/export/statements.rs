//! The statement of an export. A `statement.md` is turned into the form that the target reads. A
//! package, which is a problem in someone else's layout, has its statements passed on as they are,
//! under the names that the target looks for.

use std::path::{Path, PathBuf};

use super::context::{ExportContext, read_bytes, read_folder};
use crate::publish::statement::{self, Browser, HtmlStatement, TexStatement};
use judge_base::model::Faults;
use judge_base::model::paths::{extension_of, name_of};
use judge_engine::Session;
use judge_layouts::export::{ExportTarget, FileMap, StatementForm};

/// Polygon's names for human languages, with their ISO 639 codes.
const ISO_CODES: [(&str, &str); 12] = [
    ("english", "en"),
    ("russian", "ru"),
    ("chinese", "zh"),
    ("ukrainian", "uk"),
    ("spanish", "es"),
    ("portuguese", "pt"),
    ("french", "fr"),
    ("german", "de"),
    ("italian", "it"),
    ("polish", "pl"),
    ("japanese", "ja"),
    ("korean", "ko"),
];

/// The code of a human language. A name that is unknown, and looks like no code, counts as English.
pub fn iso_code(language: &str) -> &str {
    match ISO_CODES.iter().find(|(name, _)| *name == language) {
        Some((_, code)) => code,
        None if (2..=5).contains(&language.len()) => language,
        None => "en",
    }
}

pub fn export(session: &Session, context: &ExportContext) -> Result<FileMap, Faults> {
    let (problem, target, label) = (context.problem, &context.target, &context.label);
    let english =
        |extension, content| FileMap::from([(file_name(target, "en", extension), content)]);
    if problem.description().about.statements.is_empty() {
        context.note("it has no statement");
        // The tools that read TeX demand a statement, so they get one that is only a title.
        return Ok(match target.statement_form {
            StatementForm::Tex => english("tex", statement::tex_title(&label.title).into_bytes()),
            StatementForm::Html | StatementForm::Pdf => FileMap::new(),
        });
    }
    let is_package = problem.authoring().testdata.is_none();
    if is_package {
        return pass_on(context);
    }

    if target.statement_form == StatementForm::Tex {
        let tex = TexStatement::of(problem, &label.title)?;
        if let Some(letter) = tex.first_non_latin_letter() {
            context.note(format!(
                "the statement has `{letter}`, which the fonts of the format's tools may lack: \
                 look at their PDF"
            ));
        }
        let mut files = english("tex", tex.text.into_bytes());
        for image in tex.images {
            if let Some(name) = image.name {
                files.insert(name, read_bytes(&image.file)?);
            } else {
                context.note(format!(
                    "TeX shows only PNG and JPEG images, so the statement has the description of \
                     {} in its place",
                    name_of(&image.file)
                ));
            }
        }
        return Ok(files);
    }

    let html = HtmlStatement::of(session, problem, &label.letter)?;
    let page = statement::page(None, &[html]);
    if target.statement_form == StatementForm::Html {
        return Ok(english("html", page.into_bytes()));
    }
    match Browser::find() {
        Ok(browser) => Ok(english("pdf", browser.print(session, &page)?)),
        Err(cause) => {
            context.note(format!("the statement is left out: {}", cause.message));
            Ok(FileMap::new())
        }
    }
}

fn file_name(target: &ExportTarget, language: &str, extension: &str) -> String {
    if target.has_translations {
        format!("{}.{language}.{extension}", target.statement_stem)
    } else {
        format!("{}.{extension}", target.statement_stem)
    }
}

/// One of a package's statements.
struct StatementFile<'a> {
    language: &'a str,
    path: PathBuf,
    /// The position of its form in the target's order. `None` if the target cannot read it.
    rank: Option<usize>,
}

/// Copies the best statement in each language, or the best of all if the target takes only one.
fn pass_on(context: &ExportContext) -> Result<FileMap, Faults> {
    let target = &context.target;
    let statements = best_first(context);
    // A statement that the target cannot read is passed on only if there is no other.
    let any_readable = statements.iter().any(|file| file.rank.is_some());
    let mut files = FileMap::new();
    let mut languages = Vec::new();
    for file in &statements {
        let (language, path) = (file.language, &file.path);
        if (any_readable && file.rank.is_none()) || languages.contains(&language) {
            continue;
        }
        languages.push(language);
        let extension = extension_of(path);
        // Any form but a PDF may need the images beside it.
        if extension != "pdf" {
            let mut beside = read_folder(&path.with_file_name(""))?;
            let is_statement = |path: PathBuf| statements.iter().any(|other| other.path == path);
            beside.retain(|name, _| !is_statement(path.with_file_name(name)));
            files.extend(beside);
        }
        let content = context.with_constants(read_bytes(path)?);
        files.insert(file_name(target, language, &extension), content);
        if !target.has_translations {
            break;
        }
    }
    if !any_readable {
        let forms = target.statement_extensions.join(" or ");
        let forms = forms.replace("tex", "TeX with its own commands, not Polygon's");
        context.note(format!(
            "the statement is passed on in a form that {target} does not read; it needs {forms}"
        ));
    } else if !target.has_translations {
        let kept = languages[0];
        if statements.iter().any(|file| file.language != kept) {
            context.note(format!("only the statement in `{kept}` is passed on"));
        }
    }
    Ok(files)
}

/// The package's statements in the target's order of forms, with those that it cannot read last.
/// Among equals, English comes first, and then TeX.
fn best_first<'a>(context: &ExportContext<'a>) -> Vec<StatementFile<'a>> {
    let problem = context.problem;
    let rank = |path: &Path| {
        let extension = extension_of(path);
        // Polygon's TeX needs Polygon's style file, which no target has.
        let is_icpc =
            name_of(path).starts_with("problem.") && problem.authoring().package_data.is_some();
        if extension == "tex" && !is_icpc {
            return None;
        }
        let mut readable = context.target.statement_extensions.iter();
        readable.position(|form| *form == extension)
    };
    let mut files = Vec::new();
    for statement in &problem.description().about.statements {
        let path = problem.origin().folder().join(&statement.path);
        if path.is_file() {
            files.push(StatementFile {
                language: iso_code(&statement.language),
                rank: rank(&path),
                path,
            });
        }
    }
    files.sort_by_key(|file| {
        // `false` sorts before `true`.
        let (is_unreadable, is_tex) = (file.rank.is_none(), extension_of(&file.path) == "tex");
        (is_unreadable, file.rank, file.language != "en", !is_tex)
    });
    files
}
