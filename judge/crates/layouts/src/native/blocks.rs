//! The `[[generate]]` blocks.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use toml::Spanned;

use super::keys::Reader;
use super::manifest::GenerateKeys;
use super::{data_files, script};
use crate::command::command_in;
use crate::constants::SEED;
use crate::toml_text::OneOrMany;
use judge_base::model::text::span_of;
use judge_base::model::{GenerateBlock, Generator, Id, MAX_CASES};
use judge_base::testdata::check_name;

const PROGRAM_REMEDY: &str = "start with a source file in the problem's folder";

impl Reader<'_> {
    pub(super) fn generate_all(&mut self, blocks: Vec<GenerateKeys>) {
        let mut data: HashMap<PathBuf, Arc<[PathBuf]>> = HashMap::new();
        for keys in blocks {
            let mut block = self.block(keys);
            for Generator { program, .. } in block
                .generator
                .iter_mut()
                .chain(block.script.iter_mut().map(|(_, generator)| generator))
            {
                program.data_files = data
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
        let limits = self
            .problem
            .subtasks()
            .of(&Id::new(format!("{name}-1")))
            .and_then(|subtask| subtask.limits.clone())
            .unwrap_or_default();
        // With one seed for all, the subtasks would share their small cases.
        let is_narrowed = !limits.is_empty() && keys.command.is_none() && keys.script.is_none();
        let seed = keys.seed.unwrap_or(if is_narrowed {
            script::seed_of(&name)
        } else {
            1
        });
        self.check_block_name(span.clone(), &name);
        if keys.script.is_some() && (keys.command.is_some() || keys.count.is_some()) {
            self.fault(
                span.clone(),
                "a script says itself what runs, and how often",
                "remove `command` and `count`; for several cases, repeat a line that has {seed}",
            );
        }
        if keys.command.is_none()
            && keys.script.is_none()
            && self.problem.authoring.format.is_none()
        {
            self.fault(
                span.clone(),
                "nothing to generate these from",
                "add a `command` or a `script`, or a `format` under [input]",
            );
        }
        let count = usize::try_from(keys.count.unwrap_or(1)).unwrap_or(usize::MAX);
        if !(1..=MAX_CASES).contains(&count) {
            self.fault(
                span,
                format!("cannot generate {count} cases"),
                &format!("use a count from 1 to {MAX_CASES}"),
            );
        }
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
        if self
            .problem
            .authoring
            .generate
            .iter()
            .any(|other| other.name == *name)
        {
            self.fault(
                span.clone(),
                format!("`{name}` is generated twice"),
                "give each block its own name",
            );
        }
        if self
            .problem
            .subtasks()
            .of(name)
            .is_some_and(|subtask| subtask.name.value == *name && subtask.limits.is_some())
        {
            self.fault(
                span,
                format!("`{name}-1` would lie beside that group, and not within its limits"),
                &format!("use a name such as \"{name}/random\""),
            );
        }
    }

    fn command(&mut self, command: Spanned<OneOrMany>) -> Option<Generator> {
        let (span, constants) = (command.span(), &self.problem.authoring.constants);
        let found = command
            .into_inner()
            .into_words()
            .and_then(|words| command_in(self.folder, words, constants));
        let (generator, unknown) = found
            .map_err(|cause| self.fault(span.clone(), cause, PROGRAM_REMEDY))
            .ok()?;
        // Without constants, braces are the generator's own business.
        if let Some(unknown) = unknown
            .first()
            .filter(|_| !self.problem.authoring.constants.is_empty())
        {
            self.fault(
                span,
                format!("{unknown} is no constant"),
                "define it under [constants]",
            );
        }
        Some(generator)
    }

    fn script(&mut self, name: &Id, seed: u64, script: &Spanned<String>) -> Vec<(Id, Generator)> {
        let lines = script::lines(script.get_ref(), seed);
        if lines.is_empty() {
            self.fault(
                script.span(),
                "this script has no line",
                "add one such as `gen.cpp 100 {seed}`",
            );
        }
        let mut cases = Vec::new();
        for line in lines {
            let case = line.and_then(|line| {
                match command_in(self.folder, line.words, &self.problem.authoring.constants) {
                    Err(cause) => Err((line.text, format!("{cause}; {PROGRAM_REMEDY}"))),
                    Ok((_, unknown)) if !unknown.is_empty() => Err((
                        line.text,
                        format!("{} is no constant; define it under [constants]", unknown[0]),
                    )),
                    Ok((mut generator, _)) => {
                        generator
                            .args
                            .iter_mut()
                            .for_each(|arg| *arg = arg.replace(SEED, &line.seed.to_string()));
                        Ok((Id::new(format!("{name}-{}", line.suffix)), generator))
                    }
                }
            });
            match case {
                Ok(case) => cases.push(case),
                Err((text, cause)) => self.faults.push(self.fault_within(
                    script,
                    span_of(text, script.get_ref()),
                    &cause,
                )),
            }
        }
        // A missing generator needs one message.
        self.faults.dedup_by(|a, b| a.message == b.message);
        cases
    }
}
