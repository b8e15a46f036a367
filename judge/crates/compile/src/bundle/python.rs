//! Python. The modules travel as strings, and an import hook serves them, so each keeps its own names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::text_of;
use crate::sources::{python_modules, resolve};
use judge_base::model::Result;
use judge_base::model::paths::stem_of;
use judge_base::model::text::span_of;
use judge_base::sys::files::RealPath;
use judge_source::tokens::{Syntax, lexemes};

const HOOK: &str = include_str!("hook.py.in");

/// `roots` are the folders in which imports look.
pub fn bundle(
    main: &Path,
    roots: &[PathBuf],
    trimmed: &dyn Fn(String) -> String,
) -> Result<String> {
    let source = trimmed(text_of(main)?);
    let mut modules = BTreeMap::new();
    let mut unread = vec![(None, source.clone())];
    while let Some((package, text)) = unread.pop() {
        for file in imported_files(&text, package.as_deref()) {
            let Some(found) = roots
                .iter()
                .map(|root| root.join(&file))
                .find(|found| found.is_file())
            else {
                continue;
            };
            let is_package = stem_of(&file) == "__init__";
            let name = dotted(&if is_package {
                file.with_file_name("")
            } else {
                file.with_extension("")
            });
            if !modules.contains_key(&name) && found.real().ok() != main.real().ok() {
                let text = trimmed(text_of(&found)?);
                modules.insert(name, (is_package, text.clone()));
                unread.push((file.parent().map(Path::to_owned), text));
            }
        }
    }
    if modules.is_empty() {
        return Ok(source);
    }
    // A folder without an `__init__.py` is a package too.
    for name in Vec::from_iter(modules.keys().cloned()) {
        for (dot, _) in name.match_indices('.') {
            modules
                .entry(name[..dot].to_owned())
                .or_insert((true, String::new()));
        }
    }
    let entries = modules.iter().map(|(name, (is_package, text))| {
        let literal = text.replace('\\', r"\\").replace("'''", r"\'\'\'");
        format!(
            "\"{name}\": ({}, '''\\\n{literal}\n'''),\n",
            u8::from(*is_package)
        )
    });
    let (head, rest) = source.split_at(end_of_head(&source));
    Ok([
        head,
        &HOOK.replace("MODULES\n", &entries.collect::<String>()),
        rest,
    ]
    .concat())
}

fn dotted(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join(".")
}

/// What a text's imports may mean, relative to a root. `package` is the folder that the text lies in.
fn imported_files(text: &str, package: Option<&Path>) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for (statement, _) in statements(text) {
        let Some(start) = statement
            .iter()
            .position(|word| ["from", "import"].contains(word))
        else {
            continue;
        };
        let line = statement[start..]
            .join(" ")
            .replace(" .", ".")
            .replace(". ", ".");
        let line = line
            .replacen("from.", "from .", 1)
            .replace(".import ", ". import ");
        let home = package
            .filter(|_| line.starts_with("from ."))
            .unwrap_or(Path::new(""));
        files.extend(
            python_modules(&line)
                .iter()
                .map(|name| resolve(home, name).0),
        );
    }
    files
}

/// Each statement's words, and where its line ends.
fn statements(text: &str) -> Vec<(Vec<&str>, usize)> {
    let (mut all, mut words, mut depth) = (Vec::new(), Vec::new(), 0);
    for lexeme in lexemes(text, Syntax::Python) {
        depth += i32::from(["(", "[", "{"].contains(&lexeme))
            - i32::from([")", "]", "}"].contains(&lexeme));
        let ends_line = lexeme.starts_with('\n');
        if depth <= 0 && (ends_line || lexeme == ";") {
            all.push((std::mem::take(&mut words), span_of(lexeme, text).start + 1));
        } else if !ends_line {
            words.push(lexeme);
        }
    }
    all.push((words, text.len()));
    all
}

/// The end of what must come first: the `#!` line, the docstring and imports from `__future__`.
fn end_of_head(source: &str) -> usize {
    let must_be_first = |words: &[&str]| match words {
        [] | ["from", "__future__", ..] => true,
        [only] => only.starts_with(['"', '\'']),
        _ => false,
    };
    let head = statements(source)
        .into_iter()
        .take_while(|(words, _)| must_be_first(words));
    head.last().map_or(0, |(_, end)| end)
}
