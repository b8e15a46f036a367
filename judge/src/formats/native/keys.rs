//! What the keys of `problem.toml` mean.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use toml::Spanned;

use super::manifest::{
    CheckerKeys, GenerateKeys, GroupKeys, InputKeys, Kind, Manifest, ProtocolName,
};
use crate::formats::cases::check_name;
use crate::formats::command::generator_in;
use crate::formats::toml_text::{TomlText, version_fault};
use crate::input::Format;
use crate::model::paths::name_of;
use crate::model::{
    Checker, Comparison, Description, Error, Faults, GenerateBlock, Id, MAX_CASES, Scoring,
    Subtask, TimeLimit, Tokens, Tool, Validator,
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
        if let Some(keys) = manifest.input {
            self.input(keys);
        }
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
        for keys in manifest.generate {
            self.generate(keys);
        }
        if !manifest.group.is_empty() {
            let subtasks = manifest.group.iter().map(|keys| self.subtask(keys));
            self.problem.scoring = Scoring::Subtasks(subtasks.collect());
        }
    }

    fn fault(&mut self, span: Range<usize>, message: impl Display, remedy: &str) {
        self.faults
            .push(self.file.error(span, message).remedy(remedy));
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

    fn tool(&mut self, source: &Spanned<String>, protocol: Option<ProtocolName>) -> Tool {
        if source.get_ref().is_empty() {
            self.fault(
                source.span(),
                "the program is not named",
                "give its path, relative to the problem's folder",
            );
        }
        let path = self.folder.join(source.get_ref().replace('\\', "/"));
        Tool {
            place: self.file.place(source.span()),
            ..Tool::new(path, protocol.unwrap_or_default().0)
        }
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

    fn input(&mut self, keys: InputKeys) {
        if let Some(source) = &keys.validator {
            let tool = self.tool(source, keys.protocol);
            self.problem.authoring.validators.push(Validator {
                name: source.get_ref().clone(),
                tool,
            });
        }
        if let Some(format) = keys.format {
            self.faults.extend(self.format_fault(&format));
            self.problem.authoring.format = Some(format.into_inner());
        }
    }

    fn format_fault(&self, format: &Spanned<String>) -> Option<Error> {
        let error = Format::parse(format.get_ref()).err()?;
        let written = self.file.text.get(format.span()).unwrap_or("");
        if let Some(offset) = written.find(format.get_ref()) {
            let start = format.span().start + offset;
            return Some(self.file.error(
                start + error.span.start..start + error.span.end,
                &error.message,
            ));
        }
        // Escapes make the string differ from its source, so it is quoted by itself.
        let mut fault =
            Error::at(&self.file.path, &error.message).quoting(format.get_ref(), error.span);
        if let (Some(quote), Some(in_file)) =
            (&mut fault.quote, self.file.error(format.span(), "").quote)
        {
            quote.line = in_file.line;
        }
        Some(fault)
    }

    fn generate(&mut self, keys: GenerateKeys) {
        let span = keys.name.span();
        let name = Id::new(keys.name.into_inner());
        let count = usize::try_from(keys.count.unwrap_or(1)).unwrap_or(usize::MAX);
        if let Err(cause) = check_name(&name) {
            self.fault(span.clone(), cause, "use a name such as \"secret/random\"");
        }
        if self
            .problem
            .authoring
            .generate
            .iter()
            .any(|other| other.name == name)
        {
            self.fault(
                span.clone(),
                format!("`{name}` is generated twice"),
                "give each block its own name",
            );
        }
        if !(1..=MAX_CASES).contains(&count) {
            self.fault(
                span.clone(),
                format!("cannot generate {count} cases"),
                &format!("use a count from 1 to {MAX_CASES}"),
            );
        }
        if keys.command.is_none() && self.problem.authoring.format.is_none() {
            self.fault(
                span,
                "nothing to generate these from",
                "add a `command`, or a `format` under [input]",
            );
        }
        let mut generator = None;
        if let Some(command) = keys.command {
            let span = command.span();
            match command
                .into_inner()
                .into_words()
                .and_then(|words| generator_in(self.folder, words))
            {
                Ok(found) => generator = Some(found),
                Err(cause) => self.fault(
                    span,
                    cause,
                    "start with a source file in the problem's folder",
                ),
            }
        }
        let seed = keys.seed.unwrap_or(1);
        self.problem.authoring.generate.push(GenerateBlock {
            name,
            count,
            seed,
            generator,
        });
    }

    fn subtask(&self, keys: &GroupKeys) -> Subtask {
        let folder = |name: &Spanned<String>| {
            let id = Id::new(
                name.get_ref()
                    .trim_start_matches("./")
                    .trim_end_matches('/'),
            );
            self.file.place(name.span()).states(id)
        };
        Subtask {
            name: folder(&keys.name),
            points: keys.points,
            requires: keys.requires.iter().map(folder).collect(),
        }
    }
}
