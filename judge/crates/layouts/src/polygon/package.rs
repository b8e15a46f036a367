//! Reads numbers, paths and programs from the elements of `problem.xml`. Errors quote the element.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use roxmltree::Node;

use super::xml::{all, first};
use crate::archive::is_plain_relative;
use judge_base::model::paths::{extension_of, stem_of};
use judge_base::model::{CppStandard, Error, Program, Result, is_points};

pub struct PolygonPackage<'a> {
    pub folder: &'a Path,
    /// The path of `problem.xml`.
    pub file: &'a Path,
    pub text: &'a str,
    pub root: Node<'a, 'a>,
    headers: Vec<PathBuf>,
    /// The `<executable>` elements, by the stems of their sources.
    pub executables: HashMap<String, Node<'a, 'a>>,
}

/// A file of a test, whose path follows a pattern such as `tests/%02d.a`.
pub struct NumberedFile {
    /// The test's number, padded as the pattern says.
    pub digits: String,
    pub path: PathBuf,
}

impl<'a> PolygonPackage<'a> {
    pub fn new(folder: &'a Path, file: &'a Path, text: &'a str, root: Node<'a, 'a>) -> Self {
        let path_of = |node: Node<'a, 'a>| node.attribute("path").map(Path::new);
        let (mut headers, mut seen) = (Vec::new(), HashSet::new());
        let resources = all(root, "files/resources/file");
        for name in resources.into_iter().filter_map(path_of) {
            let is_header = ["h", "hpp"].contains(&extension_of(name).as_str());
            if is_header
                && is_plain_relative(name)
                && seen.insert(name)
                && folder.join(name).exists()
            {
                headers.push(folder.join(name));
            }
        }
        let mut executables = HashMap::new();
        for node in all(root, "files/executables/executable") {
            if let Some(source) = first(node, "source").and_then(path_of) {
                executables.entry(stem_of(source)).or_insert(node);
            }
        }
        Self {
            folder,
            file,
            text,
            root,
            headers,
            executables,
        }
    }

    pub fn error(&self, node: Node, message: impl Display) -> Error {
        Error::at(self.file, message).quoting(self.text, node.range())
    }

    /// The first element at a path below `node`, which must exist.
    pub fn require<'n>(&self, node: Node<'n, 'n>, path: &str) -> Result<Node<'n, 'n>> {
        first(node, path).ok_or_else(|| self.error(node, format!("<{path}> is missing")))
    }

    /// The number in the child element of this name.
    pub fn number<T: FromStr>(&self, parent: Node, name: &str) -> Result<T> {
        let node = self.require(parent, name)?;
        self.parse_number(node, node.text().unwrap_or(""))
    }

    /// The element's `points` attribute.
    pub fn points(&self, node: Node) -> Result<Option<f64>> {
        let Some(text) = node.attribute("points") else {
            return Ok(None);
        };
        let points = self.parse_number(node, text)?;
        if !is_points(&points) {
            return Err(self.error(node, format!("{points} is no number of points")));
        }
        Ok(Some(points))
    }

    fn parse_number<T: FromStr>(&self, node: Node, text: &str) -> Result<T> {
        let number = text.trim().parse();
        number.map_err(|_| self.error(node, format!("`{text}` is not a fitting number")))
    }

    /// The file that the element's `path` attribute names, which must exist.
    pub fn existing_path(&self, node: Node) -> Result<PathBuf> {
        let Some(name) = node.attribute("path") else {
            return Err(self.error(node, "the `path` is missing"));
        };
        let path = self.path_inside(node, name)?;
        if !path.exists() {
            return Err(self.error(node, format!("{name} is not in the package")));
        }
        Ok(path)
    }

    /// The `input`, `output` or `answer` file of a test, by the testset's `<KIND-path-pattern>`.
    pub fn test_file(&self, testset: Node, kind: &str, number: usize) -> Result<NumberedFile> {
        let node = self.require(testset, &format!("{kind}-path-pattern"))?;
        let parts = node.text().and_then(|pattern| {
            let (before, rest) = pattern.trim().split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
            Some((before, format!("{number:0width$}"), after))
        });
        let Some((before, digits, after)) = parts else {
            return Err(self.error(node, "this pattern has no %d"));
        };
        let path = self.path_inside(node, &format!("{before}{digits}{after}"))?;
        Ok(NumberedFile { digits, path })
    }

    fn path_inside(&self, node: Node, name: &str) -> Result<PathBuf> {
        if !is_plain_relative(Path::new(name)) {
            return Err(self.error(node, format!("{name} lies outside the package")));
        }
        Ok(self.folder.join(name))
    }

    /// The program in an element's `<source>`, with the package's headers beside it.
    pub fn program(&self, owner: Node) -> Result<Program> {
        let source = self.require(owner, "source")?;
        let source_type = source.attribute("type").unwrap_or("");
        let mut program = Program::at(self.existing_path(source)?);
        program.language = language(source_type).map(str::to_owned);
        program.package_flags.cpp = cpp_standard(source_type);
        program.resources.clone_from(&self.headers);
        Ok(program)
    }
}

/// The language of a source's `type`, where the file's extension does not tell it.
fn language(source_type: &str) -> Option<&'static str> {
    match source_type {
        "python.2" | "python.pypy2" => Some("python2"),
        other => other.starts_with("python.pypy3").then_some("pypy"),
    }
}

fn cpp_standard(source_type: &str) -> Option<CppStandard> {
    let compiler = source_type.strip_prefix("cpp.")?;
    let year = match compiler.rsplit_once("++") {
        Some((_, rest)) => rest.get(..2)?.parse().ok()?,
        None => compiler.strip_prefix("ms20")?.parse().ok()?,
    };
    [11, 14, 17, 20, 23, 26]
        .contains(&year)
        .then_some(CppStandard::Preferred(year))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_type_gives_the_language_and_the_standard() {
        for (source_type, name, year) in [
            ("cpp.g++17", None, Some(17)),
            ("cpp.ms2017", None, Some(17)),
            ("cpp.gcc14-64-msys2-g++23", None, Some(23)),
            ("cpp.g++", None, None),
            ("cpp.ms2010", None, None),
            ("python.pypy3-64", Some("pypy"), None),
            ("python.2", Some("python2"), None),
            ("python.3", None, None),
        ] {
            assert_eq!(language(source_type), name);
            assert_eq!(cpp_standard(source_type), year.map(CppStandard::Preferred));
        }
    }
}
