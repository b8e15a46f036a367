//! Reads the `[[generate]]` blocks. A block makes its cases with a `command`, with the lines of a
//! `script`, or else from the input format.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use toml::Spanned;

use super::command::command_in;
use super::constants::SEED;
use super::data_files;
use super::manifest::GenerateKeys;
use super::reader::ManifestReader;
use super::script::{self, ScriptLine};
use crate::toml_text::OneOrMany;
use judge_base::model::text::span_of;
use judge_base::model::{GenerateBlock, Generator, Id, MAX_CASES};
use judge_base::testdata::check_name;

const PROGRAM_REMEDY: &str = "start with a source file in the problem's folder";

impl ManifestReader<'_> {
    pub fn read_generate_blocks(&mut self, blocks: Vec<GenerateKeys>) {
        // Many lines share one generator, whose data files are looked for only once.
        let mut data_files: HashMap<PathBuf, Arc<[PathBuf]>> = HashMap::new();
        for keys in blocks {
            let mut block = self.block(keys);
            let in_script = block.script.iter_mut().map(|(_, generator)| generator);
            for Generator { program, .. } in block.generator.iter_mut().chain(in_script) {
                program.data_files = data_files
                    .entry(program.path.clone())
                    .or_insert_with_key(|path| data_files::beside(path, self.problem).into())
                    .clone();
            }
            self.problem.authoring.generate.push(block);
        }
    }

    fn block(&mut self, keys: GenerateKeys) -> GenerateBlock {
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
        let count = usize::try_from(keys.count.unwrap_or(1)).unwrap_or(usize::MAX);
        if !(1..=MAX_CASES).contains(&count) {
            let remedy = format!("use a count from 1 to {MAX_CASES}");
            self.fault(span, format!("cannot generate {count} cases"), &remedy);
        }

        let subtasks = self.problem.subtasks();
        let subtask = subtasks.of(&Id::new(format!("{name}-1")));
        let limits = subtask.and_then(|it| it.limits.clone()).unwrap_or_default();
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
            generator: keys.command.and_then(|command| self.command(command)),
            is_stored: keys.store.unwrap_or(true),
            name,
            seed,
        }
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

    /// The id and the generator of the case that each line makes.
    fn script(&mut self, name: &Id, seed: u64, script: &Spanned<String>) -> Vec<(Id, Generator)> {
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

    fn case_of(&self, block: &Id, line: ScriptLine) -> Result<(Id, Generator), String> {
        let constants = &self.problem.authoring.constants;
        let (mut generator, unknown) = command_in(&self.folder, line.words, constants)
            .map_err(|cause| format!("{cause}; {PROGRAM_REMEDY}"))?;
        if let Some(first) = unknown.first() {
            return Err(format!(
                "{first} is no constant; define it under [constants]"
            ));
        }
        for arg in &mut generator.args {
            *arg = arg.replace(SEED, &line.seed.to_string());
        }
        Ok((Id::new(format!("{block}-{}", line.suffix)), generator))
    }
}
