//! A function problem's grader, built with a solution. The solution keeps its own file and lines, so that
//! errors point at them, and the name that the grader knows it by leads there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Sources, is_source, substitute};
use crate::BuildError;
use crate::language::imported_names;
use judge_base::model::paths::{extension_of, name_of, stem_of};
use judge_base::model::{Error, GraderFiles};

/// What a Python grader may import besides the solution, without being asked which that is.
const STANDARD_MODULES: &str = "__future__ abc argparse array atexit base64 bisect builtins collections contextlib copy ctypes dataclasses decimal enum faulthandler fileinput fractions functools gc hashlib heapq importlib inspect io itertools json logging math numbers numpy operator os pathlib pickle queue random re resource secrets select signal statistics string struct subprocess sys threading time traceback types typing warnings";
const USUAL_MODULES: [&str; 2] = ["solution", "task"];

static RUST_MODULE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*(?:#\[[^\]]*\][ \t]*)*((?:pub )?mod (\w+);)")
        .expect("the pattern is fixed")
});
static INCLUDED_SOURCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^\s*(?:#\s*include\s*|include!\()"([\w-]+\.(?:c|cc|cpp|rs))""#)
        .expect("the pattern is fixed")
});

impl Sources {
    /// Puts the files beside the solution, which makes way if it has the name of one.
    pub(super) fn add_grader(
        &mut self,
        grader: &GraderFiles,
        own: &mut [PathBuf],
    ) -> Result<(), BuildError> {
        let Some(paths) = grader.of(&self.language.name) else {
            let known: Vec<_> = grader.by_language.keys().map(String::as_str).collect();
            return Err(BuildError::Unavailable(format!(
                "the problem has no grader for {}, only for {}",
                self.language.name,
                known.join(", ")
            )));
        };
        for path in paths {
            let place = self.base.join(name_of(path));
            if let Some(clashing) = own.iter_mut().find(|file| **file == place)
                && let Some(text) = self.files.remove(&place)
            {
                clashing.set_file_name(format!("my_{}", name_of(path)));
                self.files.insert(clashing.clone(), text);
            }
            let mut text = self.read_file(path)?;
            substitute(&mut text, &grader.constants);
            self.files.insert(place.clone(), text);
            self.grader_files.push(place);
        }
        Ok(())
    }

    /// Makes the grader the main file, and has it find the solution.
    pub(super) fn link_grader(
        &mut self,
        grader: &GraderFiles,
        solution: &Path,
    ) -> Result<(), BuildError> {
        let sources: Vec<_> = self
            .grader_files
            .iter()
            .filter(|file| is_source(file, &self.language))
            .cloned()
            .collect();
        self.compiled.sort_by_key(|file| {
            sources
                .iter()
                .position(|own| own == file)
                .unwrap_or(usize::MAX)
        });
        let texts: Vec<_> = sources
            .into_iter()
            .map(|file| {
                let text = String::from_utf8_lossy(&self.files[&file]).into_owned();
                (file, text)
            })
            .collect();
        let captured = |pattern: &Regex, group: usize| -> BTreeSet<String> {
            texts
                .iter()
                .flat_map(|(_, text)| pattern.captures_iter(text))
                .map(|found| found[group].to_owned())
                .filter(|name| self.grader_lacks(name))
                .collect()
        };
        let chosen = |names: BTreeSet<String>| {
            choose(names, grader).map_err(|cause| {
                Error::at(
                    &grader.of(&self.language.name).unwrap_or_default()[0],
                    cause,
                )
            })
        };
        let extension = extension_of(solution);
        if let Some(included) = captured(&INCLUDED_SOURCE, 1).pop_first() {
            self.link_included(included, solution);
        } else if extension == "rs" {
            let module = chosen(captured(&RUST_MODULE, 2))?;
            self.link_rust_module(&module, solution, &texts);
        } else if extension.starts_with("py") {
            let is_standard = |name: &str| STANDARD_MODULES.split(' ').any(|known| known == name);
            let imported = texts
                .iter()
                .flat_map(|(_, text)| imported_names(text))
                .filter(|name| self.grader_lacks(name) && !is_standard(name));
            let module = chosen(imported.collect())?;
            self.link_python_module(&module, solution);
        }
        Ok(())
    }

    fn grader_lacks(&self, name: &str) -> bool {
        let is_named = |file: &PathBuf| name_of(file) == name || stem_of(file) == name;
        !self.grader_files.iter().any(is_named)
    }

    fn link_included(&mut self, included: String, solution: &Path) {
        self.compiled.retain(|file| file != solution);
        let own_name = quoted_name(solution);
        let line = if extension_of(solution) == "rs" {
            format!("include!({own_name});\n")
        } else {
            format!("#include {own_name}\n")
        };
        self.redirect(&included, solution, line);
        self.solution_name = Some(included);
    }

    fn link_rust_module(&mut self, module: &str, solution: &Path, texts: &[(PathBuf, String)]) {
        let own_name = quoted_name(solution);
        self.solution_name = Some(format!("{module}.rs"));
        for (file, text) in texts {
            let declared = RUST_MODULE
                .captures_iter(text)
                .find(|found| &found[2] == module);
            if let Some(at) = declared.and_then(|found| Some(found.get(1)?.start())) {
                let text = format!("{}#[path = {own_name}] {}", &text[..at], &text[at..]);
                self.files.insert(file.clone(), text.into());
            }
        }
    }

    fn link_python_module(&mut self, module: &str, solution: &Path) {
        let own_name = quoted_name(solution);
        let shim = format!(
            "__file__ = __file__[:-len('{module}.py')] + {own_name}\nexec(compile(open(__file__, 'rb').read(), __file__, 'exec'))\n"
        );
        self.redirect(&format!("{module}.py"), solution, shim);
        self.solution_name = Some(format!("{module}.py"));
        // The solution's syntax is checked too.
        self.language
            .build
            .iter_mut()
            .filter(|word| *word == "{source}")
            .for_each(|word| *word = "{sources}".to_owned());
    }

    fn redirect(&mut self, name: &str, solution: &Path, text: String) {
        let place = self.base.join(name);
        if place != solution {
            self.files.insert(place.clone(), text.into());
            self.grader_files.push(place);
        }
    }
}

fn quoted_name(file: &Path) -> String {
    serde_json::Value::from(name_of(file)).to_string()
}

/// Which of the modules that a grader lacks is the solution.
fn choose(mut names: BTreeSet<String>, grader: &GraderFiles) -> Result<String, &'static str> {
    if let Some(module) = &grader.module {
        return Ok(module.clone());
    }
    if names.len() > 1 {
        names.retain(|name| USUAL_MODULES.contains(&name.as_str()));
    }
    names.pop_first().filter(|_| names.is_empty()).ok_or("nothing tells under which name this grader imports the solution; say module = \"NAME\" under [grader]")
}
