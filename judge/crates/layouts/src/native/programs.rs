//! Reads the keys that name the problem's own programs: `[checker]`, `[interactor]` and `[grader]`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use toml::Spanned;

use super::constants;
use super::manifest::{CheckerKeys, CheckerKind, Entries, ProtocolName, Tolerance};
use super::reader::ManifestReader;
use crate::toml_text::OneOrMany;
use judge_base::model::paths::{display_path, extension_of};
use judge_base::model::{Checker, Comparison, GraderFiles, TokenRules, Tool};

impl ManifestReader<'_> {
    /// A checker, an interactor or a validator. Whether its file exists is checked later.
    pub fn tool(&mut self, source: &Spanned<String>, protocol: Option<ProtocolName>) -> Tool {
        if source.get_ref().is_empty() {
            let remedy = "give its path, relative to the problem's folder";
            self.fault(source.span(), "the program is not named", remedy);
        }
        let mut tool = Tool::new(self.path(source.get_ref()), protocol.unwrap_or_default().0);
        tool.place = self.file.place(source.span());
        tool.program.constants = self.problem.authoring.constants.clone();
        tool
    }

    pub fn read_checker(&mut self, span: Range<usize>, keys: CheckerKeys) {
        let tolerance = |specific: Option<Tolerance>| Some(specific.or(keys.tolerance)?.0);
        let tokens = TokenRules {
            ignore_case: keys.ignore_case.unwrap_or(false),
            absolute: tolerance(keys.absolute_tolerance),
            relative: tolerance(keys.relative_tolerance),
            ..TokenRules::default()
        };
        let kind = match (keys.kind, &keys.source) {
            (Some(kind), _) => kind,
            (None, Some(_)) => CheckerKind::Program,
            (None, None) => CheckerKind::Tokens,
        };
        if kind != CheckerKind::Tokens && tokens != TokenRules::default() {
            let message = "tolerances and `ignore_case` apply only to tokens";
            let remedy = "use kind = \"tokens\", or remove them";
            self.fault(span.clone(), message, remedy);
        }
        let describes_program =
            keys.source.is_some() || keys.protocol.is_some() || keys.needs_answer == Some(false);
        if kind != CheckerKind::Program && describes_program {
            let message = "`source`, `protocol` and `needs_answer` apply only to a program";
            let remedy = "use kind = \"program\", or remove them";
            self.fault(span.clone(), message, remedy);
        }
        if let Some(needs_answer) = keys.needs_answer {
            self.problem.needs_answer = needs_answer;
        }
        self.problem.checker = match (kind, &keys.source) {
            (CheckerKind::Exact, _) => Checker::Builtin(Comparison::Exact),
            (CheckerKind::Tokens, _) => Checker::Builtin(Comparison::Tokens(tokens)),
            (CheckerKind::Program, Some(source)) => {
                Checker::Programs(vec![self.tool(source, keys.protocol)])
            }
            (CheckerKind::Program, None) => {
                let remedy = "add source = \"checker.cpp\"";
                return self.fault(span, "the checker program is not named", remedy);
            }
        };
    }

    /// Every key of `[grader]` but `module` is the name of a language.
    pub fn read_grader(&mut self, keys: Spanned<Entries<OneOrMany>>) {
        let span = keys.span();
        let mut grader = GraderFiles {
            by_language: BTreeMap::new(),
            module: None,
            constants: self.problem.authoring.constants.clone(),
        };
        for (key, value) in keys.into_inner() {
            if key.get_ref() == "module" {
                grader.module = self.module_name(value);
            } else if let Some(files) = self.grader_files(&key, value) {
                grader.by_language.insert(key.into_inner(), files);
            }
        }
        if grader.by_language.is_empty() && self.faults.is_empty() {
            let remedy = "add cpp = [\"grader.cpp\", \"task.h\"]";
            self.fault(span, "this names no grader", remedy);
        } else if self.problem.solution_template.signature.is_some() {
            let message = "a [signature] gives solutions an entry point too";
            self.fault(span, message, "keep one of the two");
        }
        self.problem.solution_template.grader = Some(Arc::new(grader));
    }

    fn module_name(&mut self, value: Spanned<OneOrMany>) -> Option<String> {
        let span = value.span();
        if let [name] = &value.into_inner().into_vec()[..]
            && constants::is_identifier(name)
        {
            return Some(name.clone());
        }
        self.fault(span, "this is no module's name", "use one such as \"task\"");
        None
    }

    fn grader_files(
        &mut self,
        key: &Spanned<String>,
        value: Spanned<OneOrMany>,
    ) -> Option<Vec<PathBuf>> {
        let Some(language) = self.problem.languages.named(key.get_ref()) else {
            let message = format!("there is no language `{key}`");
            self.fault(key.span(), message, "use c, cpp, java, python or rust");
            return None;
        };
        let (span, names) = (value.span(), value.into_inner().into_vec());
        let paths: Vec<_> = names.iter().map(|name| self.path(name)).collect();
        let is_source = |path: &PathBuf| language.extensions.contains(&extension_of(path));
        if let Some(missing) = paths.iter().find(|path| !path.is_file()) {
            let message = format!("`{}` does not exist", display_path(missing));
            let remedy = "name files, relative to the problem's folder";
            self.fault(span, message, remedy);
        } else if !paths.iter().any(is_source) {
            let message = format!("none of these is a source in {key}");
            self.fault(span, message, "list the grader, and then its headers");
        }
        Some(paths)
    }
}
