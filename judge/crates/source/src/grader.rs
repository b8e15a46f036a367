//! Redirecting a grader to the solution's file. A grader is the problem's code that calls a
//! solution which is only a function.
//!
//! A grader refers to the solution by a fixed name, such as `solution.py`. The solution keeps its
//! own name and lines, so that errors point at them. So the fixed name is redirected, usually by a
//! *stub*: a generated file of that name, which only loads the solution.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use judge_base::model::paths::{name_of, stem_of};
use regex_lite::Regex;

/// Of several modules that a grader lacks, one with such a name is the solution.
const USUAL_MODULES: [&str; 2] = ["solution", "task"];

static INCLUDED_SOURCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^\s*(?:#\s*include\s*|include!\()"([\w-]+\.(?:c|cc|cpp|rs))""#)
        .expect("the pattern is fixed")
});

/// A grader in one language.
pub struct GraderSources<'a> {
    /// All of its files, headers included.
    pub files: &'a [PathBuf],
    /// The texts of the files that are compiled.
    pub texts: Vec<String>,
    /// The solution's module, if the problem names it.
    pub module: Option<&'a str>,
}

pub struct GraderRedirect {
    /// The file name under which the grader looks for the solution.
    pub solution_name: String,
    pub solution_use: SolutionUse,
}

/// How a grader uses the solution. Each `stub` is the text for the file `solution_name`.
#[derive(Debug, PartialEq)]
pub enum SolutionUse {
    /// By `#include` in C or C++, by `include!` in Rust, or as a Pascal unit.
    Included { stub: String },
    /// By `import` in Python, at run time.
    Imported { stub: String },
    /// By `mod` in Rust. These texts, which give the module a `#[path]`, replace
    /// [`GraderSources::texts`].
    Declared { texts: Vec<String> },
}

/// Nothing tells under which name the grader imports the solution.
#[derive(Debug, PartialEq)]
pub struct AmbiguousModule;

/// There is no redirect if compiling the grader and the solution together is enough.
pub type RedirectResult = Result<Option<GraderRedirect>, AmbiguousModule>;

impl GraderSources<'_> {
    /// Whether none of the grader's files has this name, with or without its extension.
    fn lacks(&self, name: &str) -> bool {
        let is_named = |file: &PathBuf| name_of(file) == name || stem_of(file) == name;
        !self.files.iter().any(is_named)
    }

    /// Redirects by this stub, if the grader includes a source file that it lacks.
    pub(crate) fn redirect_include(&self, stub: String) -> Option<GraderRedirect> {
        let texts = self.texts.iter();
        let includes = texts.flat_map(|text| INCLUDED_SOURCE.captures_iter(text));
        let names = includes.map(|found| found[1].to_owned());
        Some(GraderRedirect {
            solution_name: names.filter(|name| self.lacks(name)).min()?,
            solution_use: SolutionUse::Included { stub },
        })
    }

    /// Decides which of the modules that the grader uses is the solution.
    pub(crate) fn solution_module(
        &self,
        used: impl Iterator<Item = String>,
    ) -> Result<String, AmbiguousModule> {
        if let Some(module) = self.module {
            return Ok(module.to_owned());
        }
        let mut missing: BTreeSet<_> = used.filter(|name| self.lacks(name)).collect();
        if missing.len() > 1 {
            missing.retain(|name| USUAL_MODULES.contains(&name.as_str()));
        }
        match missing.pop_first() {
            Some(only) if missing.is_empty() => Ok(only),
            _ => Err(AmbiguousModule),
        }
    }
}

/// Redirects a grader that has a line such as `#include "solution.cpp"`.
pub fn redirect_c_include(grader: &GraderSources, solution: &Path) -> RedirectResult {
    Ok(grader.redirect_include(format!("#include {}\n", name_literal(solution))))
}

/// The file's name as a string literal.
pub fn name_literal(file: &Path) -> String {
    serde_json::Value::from(name_of(file)).to_string()
}
