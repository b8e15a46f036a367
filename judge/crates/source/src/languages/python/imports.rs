//! Reading Python's `import` statements.

use std::collections::BTreeSet;

use super::lines::logical_lines;
use crate::names::words;

/// The words of an import. A dotted name, such as `..a.b`, is one word.
pub struct Import(Vec<String>);

impl Import {
    /// Takes any line with `import` or `from` for an import, even a comment. That has to stay so,
    /// since the hashes in `generated.lock` cover the files that are found this way.
    pub fn parse(line: &str) -> Self {
        let mut words: Vec<_> = words(line, "_.").map(str::to_owned).collect();
        if !words.iter().any(|word| word == "import" || word == "from") {
            words.clear();
        }
        Self(words)
    }

    /// The import among one statement's tokens, as in `if fast: from . a import b`.
    fn in_statement(tokens: &[&str]) -> Option<Self> {
        if !tokens.contains(&"import") {
            return None;
        }
        let is_keyword = |token: &&str| matches!(*token, "from" | "import");
        let start = tokens.iter().position(is_keyword)?;
        let mut line = String::new();
        let mut previous = "";
        for &token in &tokens[start..] {
            let continues_name =
                (token == "." && previous != "from") || (previous == "." && token != "import");
            if !continues_name {
                line.push(' ');
            }
            line.push_str(token);
            previous = token;
        }
        Some(Self::parse(&line))
    }

    fn words(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }

    /// The modules that are loaded for certain: the `a` of `from a import b` or `import a as b`.
    fn modules(&self) -> Vec<&str> {
        match &self.words()[..] {
            ["from", package, ..] => vec![*package],
            // Each word after `import`, except for an `as` and the word that follows it.
            words => words
                .windows(2)
                .filter(|pair| !pair.contains(&"as"))
                .map(|pair| pair[1])
                .collect(),
        }
    }

    /// The dotted names that the import may load. `from a import b` gives `a` and `a.b`, and
    /// `from a import *` gives `a` and `a.*`.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::from_iter(self.modules().into_iter().map(str::to_owned));
        if let ["from", package, after @ ..] = &self.words()[..] {
            let pairs = after.windows(2).filter(|pair| !pair.contains(&"as"));
            let mut members: Vec<_> = pairs.map(|pair| pair[1]).collect();
            if members.is_empty() {
                members.push("*");
            }
            let package = package.strip_suffix('.').unwrap_or(package);
            names.extend(members.iter().map(|member| format!("{package}.{member}")));
        }
        names
    }

    /// Every file that the import may load. Each word counts as a possible module.
    pub fn candidate_files(&self) -> Vec<String> {
        let words = self.words();
        let mut files: Vec<_> = words
            .iter()
            .filter(|word| !matches!(**word, "import" | "from" | "as"))
            .flat_map(|module| module_files(module))
            .collect();
        if let ["from", package, "import", members @ ..] = &words[..] {
            let package = package.strip_suffix('.').unwrap_or(package);
            for member in members {
                files.extend(module_files(&format!("{package}.{member}")));
            }
        }
        files
    }
}

/// The files of a module and of the packages around it. Each leading dot after the first goes up
/// one folder.
fn module_files(module: &str) -> Vec<String> {
    let name = module.trim_start_matches('.');
    let leading_dots = module.len() - name.len();
    let mut folder = "../".repeat(leading_dots.saturating_sub(1));
    let mut files = Vec::new();
    for part in name.split('.').filter(|part| !part.is_empty()) {
        files.push(format!("{folder}{part}.py"));
        files.push(format!("{folder}{part}/__init__.py"));
        folder = format!("{folder}{part}/");
    }
    files
}

/// The imports in a source's code, however they are spread over lines.
pub fn imports(source: &str) -> Vec<Import> {
    logical_lines(source)
        .iter()
        .flat_map(|line| line.statements())
        .filter_map(Import::in_statement)
        .collect()
}

/// The first part of the name of each module that a source imports, relative imports aside.
pub fn top_level_modules(source: &str) -> BTreeSet<String> {
    imports(source)
        .iter()
        .flat_map(Import::modules)
        .filter_map(|module| module.split('.').next())
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_in_code_however_it_is_laid_out() {
        for (source, modules) in [
            ("import a.b, c", "a c"),
            ("import a as b, c", "a c"),
            ("import a, \\\n  b", "a b"),
            ("from a.b import (\n  c,\n)", "a"),
            ("x = 1; import a\nif x: from b import *", "a b"),
            ("from . import a\nfrom .b import c", ""),
            ("# import a\n'''\nimport b\n'''\nyield from c", ""),
        ] {
            let found = Vec::from_iter(top_level_modules(source));
            assert_eq!(found.join(" "), modules, "{source}");
        }
    }
}
