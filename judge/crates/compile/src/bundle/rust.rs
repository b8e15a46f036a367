//! Rust. Each `mod name;` gets its file as its body.

use std::path::{Path, PathBuf};

use super::text_of;
use judge_base::model::text::span_of;
use judge_base::model::{Error, Result};
use judge_source::tokens::{Syntax, lexemes};

const MOST_DEPTH: usize = 32;

pub fn bundle(main: &Path) -> Result<String> {
    expanded(main, main.with_file_name(""), 0)
}

/// `home` is the folder in which the file's modules lie.
fn expanded(file: &Path, home: PathBuf, depth: usize) -> Result<String> {
    if depth > MOST_DEPTH {
        return Err(Error::at(file, "this module includes itself"));
    }
    let source = text_of(file)?;
    let tokens = lexemes(&source, Syntax::Rust);
    let (mut text, mut copied) = (String::new(), 0);
    // For each open brace, the module that it is the body of.
    let mut open: Vec<Option<&str>> = Vec::new();
    let mut path = None;
    for (index, token) in tokens.iter().enumerate() {
        match tokens[..=index] {
            [.., "#", "[", "path", "=", literal, "]"] => path = Some(literal.trim_matches('"')),
            [.., "mod", name, "{"] => open.push(Some(path.take().unwrap_or(name))),
            [.., "{"] => open.push(None),
            [.., "}"] => drop(open.pop()),
            [.., start @ "include", "!", "(", literal, ")", ";"]
                if let included = file.with_file_name(literal.trim_matches('"'))
                    && included.is_file() =>
            {
                text += &source[copied..span_of(start, &source).start];
                text += &expanded(&included, included.with_file_name(""), depth + 1)?;
                copied = span_of(token, &source).end;
            }
            [.., "mod", name, ";"] => {
                let inline: PathBuf = open.iter().flatten().collect();
                let folder = home.join(&inline);
                let places = match path.take() {
                    Some(path) => {
                        let place = if inline.as_os_str().is_empty() {
                            file.with_file_name(path)
                        } else {
                            folder.join(path)
                        };
                        vec![(place.with_file_name(""), place)]
                    }
                    None => [format!("{name}.rs"), format!("{name}/mod.rs")]
                        .map(|place| (folder.join(name), folder.join(place)))
                        .into(),
                };
                // One that is missing may be switched off by `cfg`; if not, the build says so.
                if let Some((home, place)) = places.into_iter().find(|(_, place)| place.is_file()) {
                    let span = span_of(token, &source);
                    text += &format!(
                        "{} {{\n{}\n}}",
                        &source[copied..span.start],
                        expanded(&place, home, depth + 1)?.trim_end()
                    );
                    copied = span.end;
                }
            }
            _ => {}
        }
    }
    Ok(text + &source[copied..])
}
