//! Bundling Rust: each `mod name;` gets its file as its body, and each `include!` is expanded.

use std::path::{Path, PathBuf};

use judge_base::model::text::span_of;
use judge_base::model::{Error, Result};

use crate::bundle::BundleRequest;
use crate::files::FileSystem;
use crate::tokens::{Syntax, lexemes};

const MAX_DEPTH: usize = 32;

pub fn bundle(request: &BundleRequest) -> Result<String> {
    let text = Module::at(request.main.to_owned()).expand(request.disk, 0)?;
    Ok(request.comments.apply(text, Syntax::Rust))
}

struct Module {
    file: PathBuf,
    /// The folder that holds the files of its submodules.
    folder: PathBuf,
}

impl Module {
    /// A module whose submodules lie beside its file.
    fn at(file: PathBuf) -> Self {
        Self {
            folder: file.with_file_name(""),
            file,
        }
    }

    fn expand(&self, disk: &dyn FileSystem, depth: usize) -> Result<String> {
        if depth > MAX_DEPTH {
            return Err(Error::at(&self.file, "this module includes itself"));
        }
        let source = disk.read_source(&self.file)?;
        let tokens = lexemes(&source, Syntax::Rust);
        let mut text = String::new();
        // The source before this offset is in `text` already.
        let mut copied = 0;
        // Each open brace has an entry: the inline module whose body it opens, if any.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let mut path_attribute = None;
        for (index, token) in tokens.iter().enumerate() {
            let span = span_of(token, &source);
            match tokens[..=index] {
                [.., "#", "[", "path", "=", literal, "]"] => {
                    path_attribute = Some(literal.trim_matches('"'))
                }
                [.., "mod", name, "{"] => scopes.push(Some(path_attribute.take().unwrap_or(name))),
                [.., "{"] => scopes.push(None),
                [.., "}"] => drop(scopes.pop()),
                [.., start @ "include", "!", "(", literal, ")", ";"] => {
                    let included = self.file.with_file_name(literal.trim_matches('"'));
                    if disk.has_file(&included) {
                        text += &source[copied..span_of(start, &source).start];
                        text += &Self::at(included).expand(disk, depth + 1)?;
                        copied = span.end;
                    }
                }
                [.., "mod", name, ";"] => {
                    let inline_path: PathBuf = scopes.iter().flatten().collect();
                    let candidates = self.candidates(name, &inline_path, path_attribute.take());
                    // A missing module may be switched off by `cfg`. If not, the build reports it.
                    if let Some(module) =
                        candidates.iter().find(|module| disk.has_file(&module.file))
                    {
                        let body = module.expand(disk, depth + 1)?;
                        text += &source[copied..span.start];
                        text += &format!(" {{\n{}\n}}", body.trim_end());
                        copied = span.end;
                    }
                }
                _ => {}
            }
        }
        Ok(text + &source[copied..])
    }

    /// Where the submodule `name` may be. `inline_path` has the inline modules around its `mod`.
    fn candidates(
        &self,
        name: &str,
        inline_path: &Path,
        path_attribute: Option<&str>,
    ) -> Vec<Self> {
        let folder = self.folder.join(inline_path);
        match path_attribute {
            Some(path) if inline_path.as_os_str().is_empty() => {
                vec![Self::at(self.file.with_file_name(path))]
            }
            Some(path) => vec![Self::at(folder.join(path))],
            None => [format!("{name}.rs"), format!("{name}/mod.rs")]
                .map(|file| Self {
                    file: folder.join(file),
                    folder: folder.join(name),
                })
                .into(),
        }
    }
}
