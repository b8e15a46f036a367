//! The keys that say which inputs are valid: `[input]`, and each `[[group]]` with its limits.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;

use super::keys::Reader;
use super::manifest::{
    Entries, GroupKeys, InputKeys, Literal, ProtocolName, ValidatorKeys, Validators, in_file_order,
};
use crate::constants;
use crate::toml_text::OneOrMany;
use judge_base::model::{Error, Id, Limit, Subtask, Validator};
use judge_input::Format;

impl Reader<'_> {
    /// Gives the format, if it has no fault.
    pub(super) fn input(&mut self, keys: InputKeys) -> Option<Format> {
        if let Some(validators) = keys.validator {
            let span = validators.span();
            let all = match validators.into_inner() {
                Validators::One(one) => vec![one],
                Validators::Many(many) => many,
            };
            for validator in all {
                let (command, protocol) = match validator {
                    ValidatorKeys::Command(command) => (command, keys.protocol),
                    ValidatorKeys::Table { command, protocol } => {
                        (command, protocol.or(keys.protocol))
                    }
                };
                self.validator(span.clone(), command, protocol);
            }
        }
        let text = keys.format?;
        let format = Format::with_constants(text.get_ref(), &self.problem.authoring.constants);
        let format = format
            .map_err(|error| {
                self.faults
                    .push(self.fault_within(&text, error.span, &error.message))
            })
            .ok();
        self.problem.authoring.format = Some(text.into_inner());
        format
    }

    fn validator(&mut self, span: Range<usize>, command: String, protocol: Option<ProtocolName>) {
        // A path may have spaces and backslashes in it.
        let is_path =
            !command.contains(' ') || self.folder.join(command.replace('\\', "/")).exists();
        let mut args = if is_path {
            vec![command]
        } else {
            self.arguments(span.clone(), OneOrMany::One(command))
        };
        let name = if args.is_empty() {
            String::new()
        } else {
            args.remove(0)
        };
        let tool = self.tool(&Spanned::new(span, name.clone()), protocol);
        self.problem.authoring.validators.push(Validator {
            name,
            tool,
            args,
            is_selective: false,
        });
    }

    fn arguments(&mut self, span: Range<usize>, given: OneOrMany) -> Vec<String> {
        let mut words = given
            .into_words()
            .map_err(|cause| self.fault(span.clone(), cause, "close it"))
            .unwrap_or_default();
        if let Some(unknown) =
            constants::fill(&mut words, &self.problem.authoring.constants).first()
        {
            self.fault(
                span,
                format!("{unknown} is no constant"),
                "define it under [constants]",
            );
        }
        words
    }

    /// Points at some bytes of a string.
    pub(super) fn fault_within(
        &self,
        string: &Spanned<String>,
        part: Range<usize>,
        message: &str,
    ) -> Error {
        let written = self.file.text.get(string.span()).unwrap_or("");
        if let Some(offset) = written.find(string.get_ref()) {
            let start = string.span().start + offset;
            return self
                .file
                .error(start + part.start..start + part.end, message);
        }
        // Escapes make the string differ from its source, so it is quoted by itself.
        let mut fault = Error::at(&self.file.path, message).quoting(string.get_ref(), part);
        if let (Some(quote), Some(in_file)) =
            (&mut fault.quote, self.file.error(string.span(), "").quote)
        {
            quote.line = in_file.line;
        }
        fault
    }

    pub(super) fn subtask(&mut self, keys: GroupKeys, format: Option<&Format>) -> Subtask {
        let limits = keys.limits.map(|limits| self.limits(&limits, format));
        let validator_args = keys
            .validator_args
            .map(|args| self.arguments(args.span(), args.into_inner()))
            .unwrap_or_default();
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
            limits,
            validator_args,
            description: keys.description,
        }
    }

    fn limits(
        &mut self,
        table: &Spanned<Entries<Literal>>,
        format: Option<&Format>,
    ) -> Arc<[Limit]> {
        let entries = in_file_order(table.get_ref());
        let limits: Arc<[Limit]> = entries
            .iter()
            .map(|(name, value)| Limit {
                name: name.to_string(),
                value: value.get_ref().text(),
            })
            .collect();
        match format
            .filter(|_| !limits.is_empty())
            .map(|format| format.within(&limits))
        {
            None if !limits.is_empty() && self.problem.authoring.format.is_none() => self.fault(
                table.span(),
                "there is no format for these limits to narrow",
                "add a `format` under [input]",
            ),
            None => {}
            Some(Err(error)) => {
                let (name, value) = entries[error.position];
                self.faults.push(
                    self.file
                        .error(name.span().start..value.span().end, error.message),
                );
            }
            Some(Ok(narrowed)) => {
                let fault = narrowed.contradiction().map(|cause| {
                    self.file
                        .error(table.span(), format!("these limits cannot be met: {cause}"))
                });
                self.faults.extend(fault);
            }
        }
        limits
    }
}
