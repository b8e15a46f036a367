//! What the keys of `problem.toml` mean.

use super::manifest::AboutKeys;
use judge_base::model::Credit;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use toml::Spanned;

use super::manifest::{CheckerKeys, Entries, Kind, Literal, Manifest, ProtocolName, in_file_order};
use crate::constants;
use crate::toml_text::{OneOrMany, TomlText, version_fault};
use judge_base::model::paths::{display_path, extension_of, name_of};
use judge_base::model::{
    Checker, Comparison, Constants, Description, Error, Faults, GraderFiles, Scoring, TimeLimit,
    Tokens, Tool,
};

/// Of `[[group]]` and of `[[generate]]`.
const MAX_BLOCKS: usize = 10_000;
/// Each lists all the cases that it requires, which could otherwise fill the memory.
const MAX_REQUIRING_GROUPS: usize = 1000;

pub struct Reader<'a> {
    pub problem: &'a mut Description,
    pub folder: &'a Path,
    pub file: &'a TomlText,
    pub faults: &'a mut Faults,
}

impl Reader<'_> {
    pub fn read(mut self, manifest: Manifest) {
        self.faults
            .extend(version_fault(self.file, manifest.version));
        let problem = &mut *self.problem;
        problem
            .about
            .titles
            .extend(manifest.name.map(|name| (String::new(), name)));
        if let Some(time) = manifest.time_limit {
            problem.time_limit = TimeLimit::Fixed(time.0);
        }
        if let Some(size) = manifest.memory_limit {
            problem.memory_limit = size.0;
        }
        if let Some(size) = manifest.output_limit {
            problem.output_limit = size.0;
        }
        if let Some(time) = manifest.tool_time_limit {
            problem.tool_limits.cpu = time.0;
        }
        if let Some(passes) = manifest.passes {
            problem.passes = self.file.place(passes.span()).states(passes.into_inner());
        }
        problem.raw = manifest.raw;
        problem.solution_template.signature = manifest.signature.map(Arc::new);
        self.constants(&manifest.constants);
        if let Some(keys) = manifest.about {
            self.about(keys);
        }
        if let Some(keys) = manifest.grader {
            self.grader(keys);
        }
        self.problem.input_file = manifest
            .input_file
            .and_then(|name| self.file_name(name, "stdin"));
        self.problem.output_file = manifest
            .output_file
            .and_then(|name| self.file_name(name, "stdout"));
        if let Some(keys) = manifest.interactor.map(Spanned::into_inner) {
            self.problem.interactor = Some(self.tool(&keys.source, keys.protocol));
            self.problem.needs_answer = false;
        }
        if let Some(keys) = manifest.checker {
            self.checker(keys.span(), keys.into_inner());
        }
        let format = manifest.input.and_then(|keys| self.input(keys));
        let requiring = manifest
            .group
            .iter()
            .filter(|keys| !keys.requires.is_empty())
            .count();
        let counts = [
            (manifest.generate.len(), MAX_BLOCKS, "[[generate]] blocks"),
            (manifest.group.len(), MAX_BLOCKS, "groups"),
            (requiring, MAX_REQUIRING_GROUPS, "groups with `requires`"),
        ];
        if let Some((_, most, what)) = counts.into_iter().find(|(count, most, _)| count > most) {
            self.faults.push(Error::at(
                &self.file.path,
                format!("a problem may have {most} {what}"),
            ));
            return;
        }
        if !manifest.group.is_empty() {
            let subtasks = manifest
                .group
                .into_iter()
                .map(|keys| self.subtask(keys, format.as_ref()))
                .collect();
            self.problem.scoring = Scoring::Subtasks(subtasks);
        }
        self.generate_all(manifest.generate);
    }

    pub(super) fn fault(&mut self, span: Range<usize>, message: impl Display, remedy: &str) {
        self.faults
            .push(self.file.error(span, message).remedy(remedy));
    }

    fn about(&mut self, keys: AboutKeys) {
        if let Some(uuid) = keys
            .uuid
            .as_ref()
            .filter(|uuid| uuid::Uuid::parse_str(uuid.get_ref()).is_err())
        {
            self.fault(uuid.span(), "this is no UUID", "`uuidgen` makes one");
        }
        let about = &mut self.problem.about;
        let authors = keys.authors.map(OneOrMany::into_vec).unwrap_or_default();
        about.credits.extend(authors.into_iter().map(|name| Credit {
            role: "authors".to_owned(),
            name,
        }));
        about.sources.extend(keys.source);
        about.license = keys.license;
        about.uuid = keys.uuid.map(Spanned::into_inner);
    }

    /// Each may use those above it.
    fn constants(&mut self, entries: &Entries<Literal>) {
        let mut constants = Constants::new();
        for (name, value) in in_file_order(entries) {
            if !constants::is_name(name.get_ref()) || name.get_ref() == "seed" {
                self.fault(
                    name.span(),
                    format!("`{name}` cannot name a constant"),
                    "use letters, digits and _, as in MAX_N; `seed` is taken",
                );
            }
            match constants::value_of(&value.get_ref().text(), &constants, |word| {
                entries.contains_key(word)
            }) {
                Ok(value) => drop(constants.insert(name.to_string(), value)),
                Err(cause) => self.fault(
                    value.span(),
                    cause,
                    "use a value such as 100000, \"2*10^5\", 0.001 or \"N-1\"",
                ),
            }
        }
        self.problem.authoring.constants = Arc::new(constants);
    }

    fn grader(&mut self, keys: Spanned<Entries<OneOrMany>>) {
        let span = keys.span();
        let mut grader = GraderFiles {
            by_language: BTreeMap::new(),
            module: None,
            constants: self.problem.authoring.constants.clone(),
        };
        let languages = self.problem.languages.clone();
        for (name, files) in keys.into_inner() {
            let (place, mut names) = (files.span(), files.into_inner().into_vec());
            if name.get_ref() == "module" {
                grader.module = names
                    .pop()
                    .filter(|module| names.is_empty() && constants::is_name(module));
                if grader.module.is_none() {
                    self.fault(
                        place,
                        "this is no module's name",
                        "use one such as \"task\"",
                    );
                }
                continue;
            }
            let Some(language) = languages.named(name.get_ref()) else {
                self.fault(
                    name.span(),
                    format!("there is no language `{name}`"),
                    "use c, cpp, java, python or rust",
                );
                continue;
            };
            let paths: Vec<_> = names
                .iter()
                .map(|name| self.folder.join(name.replace('\\', "/")))
                .collect();
            if let Some(missing) = paths.iter().find(|path| !path.is_file()) {
                self.fault(
                    place,
                    format!("`{}` does not exist", display_path(missing)),
                    "name files, relative to the problem's folder",
                );
            } else if !paths
                .iter()
                .any(|path| language.extensions.contains(&extension_of(path)))
            {
                self.fault(
                    place,
                    format!("none of these is a source in {name}"),
                    "list the grader, and then its headers",
                );
            }
            grader.by_language.insert(name.into_inner(), paths);
        }
        if grader.by_language.is_empty() && self.faults.is_empty() {
            self.fault(
                span,
                "this names no grader",
                "add cpp = [\"grader.cpp\", \"task.h\"]",
            );
        } else if self.problem.solution_template.signature.is_some() {
            self.fault(
                span,
                "a [signature] gives solutions an entry point too",
                "keep one of the two",
            );
        }
        self.problem.solution_template.grader = Some(Arc::new(grader));
    }

    fn file_name(&mut self, name: Spanned<String>, stream: &str) -> Option<String> {
        let text = name.get_ref();
        if text.is_empty() || text == stream {
            return None;
        }
        if name_of(Path::new(text)) != *text {
            self.fault(
                name.span(),
                format!("`{text}` is not a plain file name"),
                "leave out the folder",
            );
        }
        Some(name.into_inner())
    }

    pub(super) fn tool(
        &mut self,
        source: &Spanned<String>,
        protocol: Option<ProtocolName>,
    ) -> Tool {
        if source.get_ref().is_empty() {
            self.fault(
                source.span(),
                "the program is not named",
                "give its path, relative to the problem's folder",
            );
        }
        let path = self.folder.join(source.get_ref().replace('\\', "/"));
        let mut tool = Tool {
            place: self.file.place(source.span()),
            ..Tool::new(path, protocol.unwrap_or_default().0)
        };
        tool.program.constants = self.problem.authoring.constants.clone();
        tool
    }

    fn checker(&mut self, span: Range<usize>, keys: CheckerKeys) {
        let tokens = Tokens {
            ignore_case: keys.ignore_case.unwrap_or(false),
            absolute: keys
                .absolute_tolerance
                .or(keys.tolerance)
                .map(|given| given.0),
            relative: keys
                .relative_tolerance
                .or(keys.tolerance)
                .map(|given| given.0),
            ..Tokens::default()
        };
        let implied = if keys.source.is_some() {
            Kind::Program
        } else {
            Kind::Tokens
        };
        let kind = keys.kind.unwrap_or(implied);
        if kind != Kind::Tokens && tokens != Tokens::default() {
            let message = "tolerances and `ignore_case` apply only to tokens";
            self.fault(
                span.clone(),
                message,
                "use kind = \"tokens\", or remove them",
            );
        }
        let describes_program =
            keys.source.is_some() || keys.protocol.is_some() || keys.needs_answer == Some(false);
        if kind != Kind::Program && describes_program {
            let message = "`source`, `protocol` and `needs_answer` apply only to a program";
            self.fault(
                span.clone(),
                message,
                "use kind = \"program\", or remove them",
            );
        }
        match (kind, &keys.source) {
            (Kind::Exact, _) => self.problem.checker = Checker::Builtin(Comparison::Exact),
            (Kind::Tokens, _) => {
                self.problem.checker = Checker::Builtin(Comparison::Tokens(tokens))
            }
            (Kind::Program, Some(source)) => {
                self.problem.checker = Checker::Programs(vec![self.tool(source, keys.protocol)])
            }
            (Kind::Program, None) => self.fault(
                span,
                "the checker program is not named",
                "add source = \"checker.cpp\"",
            ),
        }
        if let Some(needs_answer) = keys.needs_answer {
            self.problem.needs_answer = needs_answer;
        }
    }
}
