//! Bundling Rust: each `mod name;` gets its file as its body, and each `include!` is expanded.

use std::path::{Path, PathBuf};

use judge_base::model::Result;
use judge_base::model::text::span_of;

use crate::bundle::{BundleRequest, Comments, InliningBudget, Joined};
use crate::files::FileSystem;
use crate::tokens::{Syntax, contains, lexemes, plain_string};

pub fn bundle(request: &BundleRequest) -> Result<Joined> {
    let mut expander = Expander {
        disk: request.disk,
        joined: Joined::default(),
        budget: InliningBudget::default(),
    };
    let main = Module::at(request.main.to_owned());
    let text = expander.expand(&main, Fragment::Item, 0)?;
    let mut joined = expander.joined;
    let code = Comments::Strip.apply(text.clone(), Syntax::Rust);
    joined.note_opened(&code);
    joined.text = request.comments.apply(text, Syntax::Rust);
    Ok(joined)
}

/// What a file is parsed as.
#[derive(Clone, Copy, PartialEq)]
enum Fragment {
    Item,
    Expression,
}

struct Expander<'a> {
    disk: &'a dyn FileSystem,
    joined: Joined,
    budget: InliningBudget,
}

impl Expander<'_> {
    fn expand(&mut self, module: &Module, fragment: Fragment, depth: usize) -> Result<String> {
        let source = self.disk.read_source(&module.file)?;
        self.budget.spend(&module.file, &source, depth)?;
        let tokens = lexemes(&source, Syntax::Rust);
        let mut text = String::new();
        // The source before this offset is in `text` already.
        let mut copied = 0;
        // Each open bracket has an entry: the inline module whose body it opens, if any.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let mut path_attribute = None;
        // The index of the token after the last item or inner attribute.
        let mut item_start = 0;
        for (index, token) in tokens.iter().enumerate() {
            let span = span_of(token, &source);
            let item = &tokens[item_start..=index];
            match *item {
                [.., "mod", name, "{"] | [.., "mod", "r", "#", name, "{"] => {
                    scopes.push(Some(path_attribute.take().unwrap_or(name)))
                }
                [.., "{" | "(" | "["] => scopes.push(None),
                [.., "}" | ")" | "]"] => drop(scopes.pop()),
                _ => {}
            }
            match *item {
                [.., "#", "[", "path", "=", literal, "]"] => {
                    path_attribute = Some(plain_string(literal).unwrap_or(literal))
                }
                [ref before @ .., start @ "include", "!", "(", literal, ")"] => {
                    let name = plain_string(literal).unwrap_or(literal);
                    let included = Module::at(module.file.with_file_name(name));
                    let is_in_module = scopes
                        .last()
                        .map_or(fragment == Fragment::Item, Option::is_some);
                    if !self.disk.has_file(&included.file) {
                        continue;
                    }
                    // An attribute would apply to only the first of the file's items. The line
                    // stays, so that the bundle builds only if a `cfg` switches it off.
                    if is_in_module && before.last() == Some(&"]") {
                        self.joined.left_out.insert(name.to_owned());
                        continue;
                    }
                    let start = match *before {
                        [.., path @ ("std" | "core"), ":", ":"] => path,
                        _ => start,
                    };
                    text += &source[copied..span_of(start, &source).start];
                    let is_item = is_in_module && matches!(before, [] | [_, ":", ":"]);
                    if is_item && let Some(end @ &";") = tokens.get(index + 1) {
                        text += &self.expand(&included, Fragment::Item, depth + 1)?;
                        copied = span_of(end, &source).end;
                    } else {
                        let value = self.expand(&included, Fragment::Expression, depth + 1)?;
                        text += &format!("({value})");
                        copied = span.end;
                    }
                }
                [.., "mod", name, ";"] | [.., "mod", "r", "#", name, ";"] => {
                    if item.contains(&"cfg_attr") && contains(item, &["path", "="]) {
                        let cause = format!("`cfg_attr` chooses the file of `mod {name}`");
                        self.joined.refuse(&module.file, cause);
                    }
                    let inline_path: PathBuf = scopes.iter().flatten().collect();
                    let candidates = module.candidates(name, &inline_path, path_attribute.take());
                    if let Some(body) = self.module_body(candidates, depth)? {
                        text.extend([&source[copied..span.start], &body]);
                        copied = span.end;
                    }
                }
                _ => {}
            }
            let is_in_module = scopes.last().is_none_or(Option::is_some);
            let ends_inner_attribute = is_in_module && matches!(item, ["#", "!", .., "]"]);
            if matches!(*token, ";" | "{" | "}") || ends_inner_attribute {
                item_start = index + 1;
            }
        }
        Ok(text + &source[copied..])
    }

    /// The braces and text that replace the `;` of a `mod`, if exactly one of its files exists. A
    /// missing module may be switched off by `cfg`. If not, the build reports it.
    fn module_body(&mut self, mut candidates: Vec<Module>, depth: usize) -> Result<Option<String>> {
        candidates.retain(|module| self.disk.has_file(&module.file));
        let [module] = &candidates[..] else {
            return Ok(None);
        };
        let body = self.expand(module, Fragment::Item, depth + 1)?;
        Ok(Some(format!(" {{\n{}\n}}", body.trim_end())))
    }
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
