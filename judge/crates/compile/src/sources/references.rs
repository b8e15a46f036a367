//! The files that a source names outright. The search errs towards too many.

use std::path::{Component, Path, PathBuf};

/// Words on a line that make the file names on it worth looking for.
const MARKERS: [&str; 10] = [
    "uses", "include", "define", "embed", "incbin", "path", "require", "import", "from", "source",
];

/// The names that a text may refer to, relative to it or to an include folder.
pub fn references(path: &Path, text: &str) -> Vec<String> {
    let extension = path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let mut names = Vec::new();
    let is_relevant =
        |line: &&str| line.contains("mod ") || MARKERS.iter().any(|m| line.contains(m));
    for line in text
        .lines()
        .filter(|line| line.len() < 2000)
        .filter(is_relevant)
    {
        let quoted = line.split(['"', '\'', '<', '>']).skip(1).step_by(2);
        let quoted = quoted.map(|name| name.trim_end_matches('\\'));
        // A macro can turn a bare word into a name.
        let bare = line.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c));
        let files = quoted.chain(bare.filter(|word| word.trim_matches('.').contains('.')));
        for name in files.filter(|name| !name.is_empty()) {
            names.push(name.to_owned());
            if extension.ends_with("js") {
                names.extend([format!("{name}.js"), format!("{name}/index.js")]);
            }
        }
        match extension.as_str() {
            "rb" => names.extend(
                line.split(['"', '\''])
                    .skip(1)
                    .step_by(2)
                    .map(|name| format!("{name}.rb")),
            ),
            "hs" => names.extend(
                line.split_whitespace()
                    .map(|module| module.replace('.', "/") + ".hs"),
            ),
            "pas" | "dpr" => names.extend(
                line.split([' ', ',', ';'])
                    .flat_map(|unit| [unit.to_owned(), unit.to_lowercase()])
                    .map(|unit| unit + ".pas"),
            ),
            "rs" => names.extend(rust_modules(path, line)),
            "py" | "py2" | "py3" => names.extend(python_modules(line)),
            _ => {}
        }
    }
    names.sort();
    names.dedup();
    names
}

fn rust_modules(path: &Path, line: &str) -> Vec<String> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let declared = line
        .split("mod ")
        .skip(1)
        .filter_map(|rest| Some(rest.split_once(';')?.0.trim()));
    let places = declared.flat_map(|name| [name.to_owned(), format!("{stem}/{name}")]);
    places
        .flat_map(|place| [format!("{place}.rs"), format!("{place}/mod.rs")])
        .collect()
}

pub fn python_modules(line: &str) -> Vec<String> {
    let words: Vec<_> = line
        .split(|c: char| !c.is_alphanumeric() && !"_.".contains(c))
        .filter(|w| !w.is_empty())
        .collect();
    if !words.contains(&"import") && !words.contains(&"from") {
        return Vec::new();
    }
    let mut modules: Vec<_> = words
        .iter()
        .filter(|word| !["import", "from", "as"].contains(word))
        .map(|word| (*word).to_owned())
        .collect();
    if let ["from", package, "import", members @ ..] = words.as_slice() {
        let package = package.strip_suffix('.').unwrap_or(package);
        modules.extend(members.iter().map(|member| format!("{package}.{member}")));
    }
    let mut files = Vec::new();
    for module in modules {
        let name = module.trim_start_matches('.');
        let mut place = "../".repeat((module.len() - name.len()).saturating_sub(1));
        for part in name.split('.').filter(|part| !part.is_empty()) {
            files.extend([
                format!("{place}{part}.py"),
                format!("{place}{part}/__init__.py"),
            ]);
            place = format!("{place}{part}/");
        }
    }
    files
}

/// Follows `name` from `folder` without asking the file system. Also gives the highest folder on
/// the way, which a copy of the tree must contain.
pub fn resolve(folder: &Path, name: impl AsRef<Path>) -> (PathBuf, PathBuf) {
    let (mut path, mut highest) = (folder.to_owned(), folder.to_owned());
    for part in name.as_ref().components() {
        match part {
            Component::ParentDir => drop(path.pop()),
            Component::CurDir => {}
            part => path.push(part),
        }
        if highest.starts_with(&path) {
            highest.clone_from(&path);
        }
    }
    (path, highest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(file: &str, text: &str, name: &str) -> bool {
        references(Path::new(file), text)
            .iter()
            .any(|found| found == name)
    }

    #[test]
    fn each_language_names_its_files() {
        assert!(finds("a.cpp", "#  include \"my lib/x.h\"", "my lib/x.h"));
        assert!(finds("a.cpp", "#include <atcoder/all>", "atcoder/all"));
        assert!(finds("a.c", "#define H STR(x.h)", "x.h"));
        assert!(finds("a.rs", "pub mod util;", "util/mod.rs"));
        assert!(finds("a.rs", "#[path = \"../x.rs\"]", "../x.rs"));
        assert!(finds("a.py", "from lib import graph", "lib/graph.py"));
        assert!(finds("a.py", "from . import graph", "graph.py"));
        assert!(finds("a.js", "const x = require('./x')", "./x.js"));
        assert!(!finds("a.py", "print(graph)", "graph.py"));
    }
}
