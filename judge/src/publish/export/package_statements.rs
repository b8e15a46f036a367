//! Passes on the statements of a package, which is a problem in someone else's layout. They stay as
//! they are, under the names that the target looks for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::context::{ExportContext, read_bytes, read_folder};
use crate::publish::statement::title_in;
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::text::listed;
use judge_base::model::{Faults, Result};
use judge_base::wording::{ENGLISH, base_language};
use judge_layouts::export::{ExportedStatements, FileMap, Translations};

/// Words in the paths of the files beside a statement that hold its editorial. Polygon's properties
/// quote the tutorial.
const EDITORIAL_WORDS: [&str; 4] = ["editorial", "solution", "tutorial", "problem-properties"];

/// One of a package's statements.
struct RankedStatement {
    language: String,
    path: PathBuf,
    /// The position of its form in the target's order. `None` if the target cannot read it.
    rank: Option<usize>,
}

impl RankedStatement {
    fn is_in(&self, code: &str) -> bool {
        self.language == code || base_language(&self.language) == code
    }
}

/// Copies the best statement in each language, or the best of all if the target takes only one.
/// `wanted` lists languages, or is empty for all.
pub fn pass_on(context: &ExportContext, wanted: &[String]) -> Result<ExportedStatements, Faults> {
    let statements = best_first(context);
    let chosen = choose(context, &statements, wanted)?;
    let mut languages = Vec::from_iter(chosen.iter().map(|file| file.language.as_str()));

    let (mut files, mut editorials) = (FileMap::new(), BTreeSet::new());
    // Polygon has a folder for each language, and an export has one for them all.
    let mut used = BTreeSet::new();
    for RankedStatement { language, path, .. } in chosen {
        let extension = extension_of(path);
        let content = context.with_constants(read_bytes(path)?);
        // Any form but a PDF may need the images beside it.
        if extension != "pdf" {
            for (name, bytes) in read_folder(&path.with_file_name(""))? {
                let neighbour = path.with_file_name(&name);
                if statements.iter().any(|other| other.path == neighbour) {
                    continue;
                }
                // A file that the statement uses is a part of it, even one called `solution.png`.
                if is_named_in(&content, &name) {
                    if !used.insert(name.clone()) && files[&name] != bytes {
                        let cause = format!("its statements use different files named `{name}`");
                        let remedy = "rename one, or choose a language with --lang";
                        return Err(context.error(cause).remedy(remedy).into());
                    }
                    files.insert(name, bytes);
                } else if has_editorial_word(&name) {
                    editorials.insert(name);
                } else {
                    files.entry(name).or_insert(bytes);
                }
            }
        }
        let name = context.statement_name(language, &languages, &extension)?;
        files.insert(name, content);
    }
    editorials.retain(|name| !files.contains_key(name));
    if !editorials.is_empty() {
        let names = listed(&Vec::from_iter(editorials));
        context.note(format!(
            "left out from beside the statement, as parts of an editorial: {names}"
        ));
    }

    if languages.is_empty() {
        languages.push(ENGLISH);
    }
    let with_title = |language: &str| {
        let title = title_in(context.problem, language).unwrap_or(&context.label.title);
        (language.to_owned(), title.to_owned())
    };
    let titles = languages.into_iter().map(with_title).collect();
    Ok(ExportedStatements { files, titles })
}

/// Those of the `statements`, which are given best first, that go into the export.
fn choose<'a>(
    context: &ExportContext,
    statements: &'a [RankedStatement],
    wanted: &[String],
) -> Result<Vec<&'a RankedStatement>> {
    let target = &context.target;
    for code in wanted {
        if !statements.iter().any(|file| file.is_in(code)) {
            return Err(context.error(format!("it has no statement in {code}")));
        }
    }
    let mut chosen: Vec<&RankedStatement> = Vec::new();
    for file in statements {
        let is_wanted = wanted.is_empty() || wanted.iter().any(|code| file.is_in(code));
        if is_wanted && chosen.iter().all(|other| other.language != file.language) {
            chosen.push(file);
        }
    }
    let wanted_count = chosen.len();

    // A statement that the target cannot read is passed on only if there is no other.
    let any_readable = chosen.iter().any(|file| file.rank.is_some());
    if any_readable {
        chosen.retain(|file| file.rank.is_some());
    } else {
        let forms = target.statement_extensions.join(" or ");
        let forms = forms.replace("tex", "TeX with its own commands, not Polygon's");
        context.note(format!(
            "the statement is passed on in a form that {target} does not read; it needs {forms}"
        ));
    }
    let takes_several = match target.translations {
        Translations::ByCode => true,
        Translations::ByName => any_readable,
        Translations::OneFile => false,
    };
    if !takes_several {
        chosen.truncate(1);
    }
    if chosen.len() < wanted_count {
        let languages = listed(&Vec::from_iter(chosen.iter().map(|file| &file.language)));
        context.note(format!("only the statement in `{languages}` is passed on"));
    }
    Ok(chosen)
}

/// Whether the statement uses the file. TeX may leave out the extension.
fn is_named_in(statement: &[u8], path: &str) -> bool {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let in_braces = format!("{{{stem}}}");
    let mut names = [path, &in_braces].into_iter();
    names.any(|name| memchr::memmem::find(statement, name.as_bytes()).is_some())
}

fn has_editorial_word(path: &str) -> bool {
    let path = path.to_lowercase();
    EDITORIAL_WORDS.iter().any(|word| path.contains(word))
}

/// The package's statements in the target's order of forms, with those that it cannot read last.
/// Among equals, English comes first, and then TeX.
fn best_first(context: &ExportContext) -> Vec<RankedStatement> {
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
            files.push(RankedStatement {
                language: statement.language_code(),
                rank: rank(&path),
                path,
            });
        }
    }
    files.sort_by_key(|file| {
        // `false` sorts before `true`.
        let (is_unreadable, is_tex) = (file.rank.is_none(), extension_of(&file.path) == "tex");
        (is_unreadable, file.rank, file.language != ENGLISH, !is_tex)
    });
    files
}
