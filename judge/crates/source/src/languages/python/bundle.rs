//! Bundling Python. Each module is embedded as a string and loaded by an import hook, so that it
//! keeps its own namespace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_base::model::Result;
use judge_base::model::paths::stem_of;

use super::imports::imports;
use super::lines::{LogicalLine, logical_lines};
use crate::bundle::BundleRequest;
use crate::files::resolve;
use crate::tokens::Syntax;

const IMPORT_HOOK: &str = include_str!("../templates/import_hook.py.in");

struct Module {
    is_package: bool,
    text: String,
}

pub fn bundle(request: &BundleRequest) -> Result<String> {
    let source = read(request, request.main)?;
    let mut modules = imported_modules(request, &source)?;
    if modules.is_empty() {
        return Ok(source);
    }
    // A folder without an `__init__.py` is a package too.
    for name in Vec::from_iter(modules.keys().cloned()) {
        for (dot, _) in name.match_indices('.') {
            modules.entry(name[..dot].to_owned()).or_insert(Module {
                is_package: true,
                text: String::new(),
            });
        }
    }
    let mut table = String::new();
    for (name, module) in modules {
        let is_package = u8::from(module.is_package);
        let literal = module.text.replace('\\', r"\\").replace("'''", r"\'\'\'");
        table += &format!("\"{name}\": ({is_package}, '''\\\n{literal}\n'''),\n");
    }
    let (preamble, rest) = source.split_at(preamble_end(&source));
    Ok([preamble, &IMPORT_HOOK.replace("MODULES\n", &table), rest].concat())
}

fn read(request: &BundleRequest, file: &Path) -> Result<String> {
    let text = request.disk.read_source(file)?;
    Ok(request.comments.apply(text, Syntax::Python))
}

/// The user's modules that the main source imports, directly or not, by their dotted names.
fn imported_modules(request: &BundleRequest, source: &str) -> Result<BTreeMap<String, Module>> {
    let disk = request.disk;
    let mut modules = BTreeMap::new();
    let mut unread = vec![imported_files(source, Path::new(""))];
    while let Some(files) = unread.pop() {
        for file in files {
            let mut places = request.module_roots.iter().map(|root| root.join(&file));
            let Some(found) = places.find(|place| disk.has_file(place)) else {
                continue;
            };
            let package = file.with_file_name("");
            let is_package = stem_of(&file) == "__init__";
            let module = file.with_extension("");
            let name = dotted(if is_package { &package } else { &module });
            if !modules.contains_key(&name)
                && disk.real_path(&found) != disk.real_path(request.main)
            {
                let text = read(request, &found)?;
                unread.push(imported_files(&text, &package));
                modules.insert(name, Module { is_package, text });
            }
        }
    }
    Ok(modules)
}

fn dotted(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join(".")
}

/// The files that a module in the folder `package` may import. All paths are relative to a module
/// root.
fn imported_files(text: &str, package: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for import in imports(text) {
        let top = Path::new("");
        let folder = if import.is_relative() { package } else { top };
        for name in import.candidate_files() {
            files.push(resolve(folder, name).path);
        }
    }
    files
}

/// The end of what must precede the hook: the `#!` line, the docstring and `__future__` imports.
fn preamble_end(source: &str) -> usize {
    let must_be_first = |line: &LogicalLine| match line.statements().next().unwrap_or_default() {
        [] | ["from", "__future__", ..] => true,
        [only] => only.starts_with(['"', '\'']),
        _ => false,
    };
    let preamble = logical_lines(source).into_iter().take_while(must_be_first);
    preamble.last().map_or(0, |line| line.end)
}
