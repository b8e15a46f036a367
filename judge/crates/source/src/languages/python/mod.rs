//! Python. `lines.rs` splits a source into logical lines and `imports.rs` reads its imports; the
//! other files build on those two.

mod bundle;
mod driver;
mod embedded;
mod entry_point;
mod imports;
mod lines;
mod modules;

use std::path::Path;

use crate::bundle::Bundling;
use crate::grader::{GraderRedirect, GraderSources, RedirectResult, SolutionUse, name_literal};
use crate::rules::LanguageRules;
use crate::tokens::Syntax;
use judge_base::model::text::is_among;

pub const RULES: LanguageRules = LanguageRules {
    name: "python",
    extensions: &["py", "py2", "py3"],
    syntax: Some(Syntax::Python),
    implied_files: |_, line| imports::Import::parse(line).candidate_files(),
    collect_modules: modules::collect,
    imports_by_name: true,
    has_entry_point: entry_point::exists,
    driver: driver::write,
    redirect_grader,
    bundling: Bundling::Function(bundle::bundle),
    ..LanguageRules::DEFAULT
};

/// A grader's import of one of these is never taken for the solution.
const STANDARD_MODULES: &str = "\
    __future__ abc argparse array atexit base64 bisect builtins collections contextlib copy \
    ctypes dataclasses decimal enum faulthandler fileinput fractions functools gc hashlib heapq \
    importlib inspect io itertools json logging math numbers numpy operator os pathlib pickle \
    queue random re resource secrets select signal statistics string struct subprocess sys \
    threading time traceback types typing warnings";

/// Generates the module that the grader imports, as a stub that only runs the solution's file.
fn redirect_grader(grader: &GraderSources, solution: &Path) -> RedirectResult {
    let is_standard = |name: &str| is_among(STANDARD_MODULES, name);
    let texts = grader.texts.iter();
    let imported = texts.flat_map(|text| imports::top_level_modules(text));
    let module = grader.solution_module(imported.filter(|name| !is_standard(name)))?;
    let stub = format!(
        "__file__ = __file__[:-len('{module}.py')] + {}\n\
         exec(compile(open(__file__, 'rb').read(), __file__, 'exec'))\n",
        name_literal(solution)
    );
    Ok(Some(GraderRedirect {
        solution_name: format!("{module}.py"),
        solution_use: SolutionUse::Imported { stub },
    }))
}
