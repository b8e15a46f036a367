//! Reads the `[[generate]]` blocks. A block makes its cases with a `command`, with the lines of a
//! `script`, or else from the input format, in the shapes that it names or in those of `mix`.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use toml::Spanned;

use super::command::command_in;
use super::data_files;
use super::manifest::GenerateKeys;
use super::reader::ManifestReader;
use super::script::{self, ScriptLine};
use crate::misspelling::suggestion;
use crate::toml_text::OneOrMany;
use judge_base::model::text::span_of;
use judge_base::model::{CaseShape, GenerateBlock, Generator, Id, MAX_CASES, ScriptCase};
use judge_base::testdata::check_name;
use judge_input::{Family, Format};

const PROGRAM_REMEDY: &str = "start with a source file in the problem's folder";

impl ManifestReader<'_> {
    pub fn read_generate_blocks(&mut self, blocks: Vec<GenerateKeys>, format: Option<&Format>) {
        // Many lines share one generator, whose data files are looked for only once.
        let mut data_files: HashMap<PathBuf, Arc<[PathBuf]>> = HashMap::new();
        for keys in blocks {
            let mut block = self.block(keys, format);
            let in_script = block.script.iter_mut().map(|line| &mut line.generator);
            for Generator { program, .. } in block.generator.iter_mut().chain(in_script) {
                program.data_files = data_files
                    .entry(program.path.clone())
                    .or_insert_with_key(|path| data_files::beside(path, self.problem).into())
                    .clone();
            }
            self.problem.authoring.generate.push(block);
        }
    }

    fn block(&mut self, keys: GenerateKeys, format: Option<&Format>) -> GenerateBlock {
        let span = keys.name.span();
        let name = Id::new(keys.name.into_inner());
        self.check_block_name(span.clone(), &name);
        if keys.script.is_some() && (keys.command.is_some() || keys.count.is_some()) {
            let message = "a script says itself what runs, and how often";
            let remedy =
                "remove `command` and `count`; for several cases, repeat a line that has {seed}";
            self.fault(span.clone(), message, remedy);
        }
        let uses_format = keys.command.is_none() && keys.script.is_none();
        if uses_format && self.problem.authoring.format.is_none() {
            let remedy = "add a `command` or a `script`, or a `format` under [input]";
            self.fault(span.clone(), "nothing to generate these from", remedy);
        }
        let subtasks = self.problem.subtasks();
        let subtask = subtasks.of(&Id::new(format!("{name}-1")));
        let limits = subtask.and_then(|it| it.limits.clone()).unwrap_or_default();
        let mut shapes = Vec::new();
        if let Some(names) = keys.shape {
            if uses_format {
                let narrowed = format.and_then(|format| format.within(&limits).ok());
                shapes = self.shapes(names, narrowed.as_ref());
            } else {
                let message = "only cases that the format makes have a shape";
                let remedy = "remove `shape`, or the block's `command` or `script`";
                self.fault(names.span(), message, remedy);
            }
        }
        let count = self.count(span, keys.count, shapes.len());
        let seed = match keys.seed {
            Some(seed) => seed,
            // With one seed for all, the subtasks would share their small cases.
            None if uses_format && !limits.is_empty() => script::seed_of(&name),
            None => 1,
        };
        let script = keys.script.map(|script| self.script(&name, seed, &script));
        GenerateBlock {
            limits,
            count: script.as_ref().map_or(count, Vec::len),
            script: script.unwrap_or_default(),
            shapes,
            generator: keys.command.and_then(|command| self.command(command)),
            is_stored: keys.store.unwrap_or(true),
            name,
            seed,
        }
    }

    /// `shapes` is the number of shapes that the block names.
    fn count(&mut self, span: Range<usize>, stated: Option<u64>, shapes: usize) -> usize {
        let as_count = |count| usize::try_from(count).unwrap_or(usize::MAX);
        let count = stated.map_or(shapes.max(1), as_count);
        if !(1..=MAX_CASES).contains(&count) {
            let remedy = format!("use a count from 1 to {MAX_CASES}");
            self.fault(span, format!("cannot generate {count} cases"), &remedy);
        } else if count < shapes {
            let message = format!("a count of {count} leaves out some of the {shapes} shapes");
            self.fault(span, message, "remove `count`, for one case in each shape");
        }
        count
    }

    /// `format` is narrowed to the block's limits. There is none after a fault that has been noted.
    fn shapes(&mut self, names: Spanned<OneOrMany>, format: Option<&Format>) -> Vec<CaseShape> {
        let (span, names) = (names.span(), names.into_inner().into_vec());
        let suits = |family: &Family| format.is_none_or(|format| family.suits(format));
        let suited = Vec::from_iter(Family::all().filter(suits).map(Family::name));
        let choices = format!("these shapes suit the format: {}", suited.join(", "));
        if names.is_empty() {
            self.fault(span.clone(), "this list names no shape", &choices);
        }
        let mut shapes = Vec::new();
        for name in names {
            if suited.contains(&name.as_str()) {
                shapes.push(CaseShape::Named(name.into()));
            } else if Family::named(&name).is_some() {
                let message = format!("the format has nothing that the shape `{name}` is about");
                self.fault(span.clone(), message, &choices);
            } else {
                let near = suggestion(&name, Family::all().map(Family::name));
                let remedy = near.as_ref().unwrap_or(&choices);
                self.fault(span.clone(), format!("unknown shape `{name}`"), remedy);
            }
        }
        shapes
    }

    fn check_block_name(&mut self, span: Range<usize>, name: &Id) {
        if let Err(cause) = check_name(name) {
            self.fault(span.clone(), cause, "use a name such as \"secret/random\"");
        }
        let earlier = &self.problem.authoring.generate;
        if earlier.iter().any(|other| other.name == *name) {
            let message = format!("`{name}` is generated twice");
            self.fault(span.clone(), message, "give each block its own name");
        }
        let subtasks = self.problem.subtasks();
        let subtask = subtasks.of(name);
        if subtask.is_some_and(|it| it.name.value == *name && it.limits.is_some()) {
            let message =
                format!("`{name}-1` would lie beside that group, and not within its limits");
            let remedy = format!("use a name such as \"{name}/random\"");
            self.fault(span, message, &remedy);
        }
    }

    fn command(&mut self, command: Spanned<OneOrMany>) -> Option<Generator> {
        let (span, words) = (command.span(), command.into_inner().into_words());
        let constants = self.problem.authoring.constants.clone();
        let (generator, unknown) = words
            .and_then(|words| command_in(&self.folder, words, &constants))
            .map_err(|cause| self.fault(span.clone(), cause, PROGRAM_REMEDY))
            .ok()?;
        // In a problem without constants, braces are meant for the generator itself.
        if !constants.is_empty() {
            self.refuse_unknown_constants(span, &unknown);
        }
        Some(generator)
    }

    fn script(&mut self, name: &Id, seed: u64, script: &Spanned<String>) -> Vec<ScriptCase> {
        let mut parser = script::LineParser::new(seed);
        let lines = script::command_lines(script.get_ref());
        if lines.is_empty() {
            let remedy = "add one such as `gen.cpp 100 {seed}`";
            self.fault(script.span(), "this script has no line", remedy);
        }
        let mut cases = Vec::new();
        for text in lines {
            match parser.parse(text).and_then(|line| self.case_of(name, line)) {
                Ok(case) => cases.push(case),
                Err(cause) => self.fault_within(script, span_of(text, script.get_ref()), &cause),
            }
        }
        // A missing generator is reported once, however many lines name it.
        self.faults.dedup_by(|a, b| a.message == b.message);
        cases
    }

    fn case_of(&self, block: &Id, line: ScriptLine) -> Result<ScriptCase, String> {
        let constants = &self.problem.authoring.constants;
        let (generator, unknown) = command_in(&self.folder, line.words, constants)
            .map_err(|cause| format!("{cause}; {PROGRAM_REMEDY}"))?;
        if let Some(first) = unknown.first() {
            return Err(format!(
                "{first} is no constant; define it under [constants]"
            ));
        }
        Ok(ScriptCase {
            id: Id::new(format!("{block}-{}", line.suffix)),
            generator,
            seed: line.seed,
        })
    }
}
