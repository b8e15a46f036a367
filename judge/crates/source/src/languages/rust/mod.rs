//! Rust. `driver.rs` writes the entry point for a struct, and `bundle.rs` inlines modules.

mod bundle;
mod driver;

use std::path::Path;
use std::sync::LazyLock;

use judge_base::model::paths::stem_of;
use regex_lite::Regex;

use crate::bundle::Bundling;
use crate::grader::{GraderRedirect, GraderSources, RedirectResult, SolutionUse, name_literal};
use crate::rules::LanguageRules;
use crate::tokens::{Syntax, contains, tokens, top_level};

pub const RULES: LanguageRules = LanguageRules {
    name: "rust",
    extensions: &["rs"],
    syntax: Some(Syntax::Rust),
    implied_files,
    has_entry_point,
    driver: driver::write,
    redirect_grader,
    bundling: Bundling::Function(bundle::bundle),
    ..LanguageRules::DEFAULT
};

static MODULE_DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*(?:#\[[^\]]*\][ \t]*)*(?<item>(?:pub )?mod (?<name>\w+);)")
        .expect("the pattern is fixed")
});

/// The four files that `mod name;` may mean.
fn implied_files(file: &Path, line: &str) -> Vec<String> {
    line.split("mod ")
        .skip(1)
        .filter_map(|rest| Some(rest.split_once(';')?.0.trim()))
        .flat_map(|name| [name.to_owned(), format!("{}/{name}", stem_of(file))])
        .flat_map(|place| [format!("{place}.rs"), format!("{place}/mod.rs")])
        .collect()
}

fn has_entry_point(text: &str) -> bool {
    contains(&top_level(&tokens(text, Syntax::Rust)), &["fn", "main"])
}

/// A grader has either `include!("solution.rs")`, or `mod solution;`, which gets a `#[path]`.
fn redirect_grader(grader: &GraderSources, solution: &Path) -> RedirectResult {
    let path = name_literal(solution);
    if let Some(redirect) = grader.redirect_include(format!("include!({path});\n")) {
        return Ok(Some(redirect));
    }
    let mut texts = grader.texts.clone();
    let declarations = texts
        .iter()
        .flat_map(|text| MODULE_DECLARATION.captures_iter(text));
    let declared = Vec::from_iter(declarations.map(|found| found["name"].to_owned()));
    // A CMS task names its module after itself, but a grader for task-maker says `mod source;`.
    let is_declared = |module: &&str| declared.iter().any(|name| name == module);
    let grader = GraderSources {
        files: grader.files,
        texts: Vec::new(),
        module: grader.module.filter(is_declared),
    };
    let module = grader.solution_module(declared.into_iter())?;
    for text in &mut texts {
        let start = MODULE_DECLARATION
            .captures_iter(text)
            .find(|found| found["name"] == module)
            .and_then(|found| Some(found.name("item")?.start()));
        if let Some(start) = start {
            text.insert_str(start, &format!("#[path = {path}] "));
        }
    }
    Ok(Some(GraderRedirect {
        solution_name: format!("{module}.rs"),
        solution_use: SolutionUse::Declared { texts },
    }))
}
