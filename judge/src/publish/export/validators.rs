//! Input validators for the ICPC targets: the format as a program, and the problem's own programs.

use std::io::BufRead;

use super::kit::{self, BUILT, Kit};
use super::packing::{Packing, read};
use super::sections::Planned;
use judge_base::model::paths::{extension_of, name_of, stem_of};
use judge_base::model::text::shell_word;
use judge_base::model::{Case, Context, Protocol, Result, Role, Validator};
use judge_base::read;
use judge_engine::Validation;
use judge_input::standalone_validator;
use judge_layouts::shipment::{Files, Target, plain_name};

/// ICPC tools expect a validator to demand one newline at the end, which the format does not.
const EXACT_END: &str = "exact_end";

/// Each section's name, and what one validator is given for its inputs.
type SectionArguments = Vec<(String, Vec<String>)>;

/// The one argument by which validators are told of a section.
fn name_of_section(planned: &Planned) -> String {
    planned
        .section
        .folder
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .to_owned()
}

fn arguments_by_section(
    validation: &Validation,
    validator: &Validator,
    sections: &[Planned],
) -> SectionArguments {
    let of_section = |planned: &Planned| {
        let case = Case {
            rules: planned.rules.clone(),
            ..Case::default()
        };
        (
            name_of_section(planned),
            validation.arguments_of(validator, &case),
        )
    };
    sections.iter().map(of_section).collect()
}

/// As programs get it.
fn has_exact_end(case: &Case, raw: bool) -> Result<bool> {
    let (mut text, mut end) = (read::stored_text(&case.input, raw)?, Vec::new());
    while let chunk @ [_, ..] = text.fill_buf().at(&case.input)? {
        let length = chunk.len();
        end = [
            &end[end.len().saturating_sub(1)..],
            &chunk[length.saturating_sub(2)..],
        ]
        .concat();
        text.consume(length);
    }
    Ok(matches!(end[..], [.., before, b'\n'] if before != b'\n'))
}

impl Packing<'_> {
    /// Also gives each section the validators' arguments.
    pub fn validators(&mut self, sections: &mut [Planned]) -> Result<Files> {
        let own = &self.problem.authoring().validators;
        if self.target == Target::Cms {
            if !own.is_empty() || self.problem.authoring().format.is_some() {
                self.omit("CMS validates no inputs, so the validators are left out");
            }
            return Ok(Files::new());
        }
        let validation = Validation::new(self.session, self.problem)?;
        let narrowed = |planned: &Planned| {
            let format = validation
                .subtasks
                .narrowed_for(planned.subtask.as_ref()?)?;
            Some((name_of_section(planned), format))
        };
        let formats: Vec<_> = sections.iter().filter_map(narrowed).collect();
        let arguments: Vec<_> = own
            .iter()
            .map(|validator| arguments_by_section(&validation, validator, sections))
            .collect();
        let tells_sections =
            !formats.is_empty() || arguments.iter().flatten().any(|(_, args)| !args.is_empty());
        let ends_exactly = validation.format.is_some()
            && self.cases.iter().try_fold(true, |all, case| {
                has_exact_end(case, self.problem.is_raw()).map(|own| all && own)
            })?;
        // BAPCtools tries a validator on damaged inputs without its arguments.
        let is_built_in = ends_exactly && self.target == Target::Icpc;
        let mut files = Files::new();
        if let Some(format) = &validation.format {
            let program = standalone_validator(format, &formats, is_built_in);
            files.insert("input_format.py".to_owned(), program.into_bytes());
        }
        for (index, arguments) in arguments.into_iter().enumerate() {
            files.extend(self.own_validator(index, tells_sections.then_some(arguments))?);
        }
        let is_strict = ends_exactly && !is_built_in && (own.is_empty() || tells_sections);
        for planned in sections {
            planned.section.validator_args = [
                tells_sections.then(|| name_of_section(planned)),
                is_strict.then(|| EXACT_END.to_owned()),
            ]
            .into_iter()
            .flatten()
            .collect();
        }
        if files.is_empty() && self.target != Target::Domjudge {
            self.omit("it has no format and no validator, and the format's tools demand one");
        }
        Ok(files)
    }

    /// The files of the problem's validator in this place, as they lie in the export.
    fn own_validator(
        &mut self,
        index: usize,
        arguments: Option<SectionArguments>,
    ) -> Result<Files> {
        let own = &self.problem.authoring().validators;
        let validator = &own[index];
        let path = &validator.tool.program.path;
        if validator.is_selective {
            self.omit(format!(
                "{} checks only some subtasks, and is left out",
                name_of(path)
            ));
            return Ok(Files::new());
        }
        if ["ctd", "viva"].contains(&extension_of(path).as_str()) {
            return Ok([(name_of(path), read(path)?)].into());
        }
        let folder = plain_name(&if own.len() == 1 {
            stem_of(path)
        } else {
            format!("{}-{}", index + 1, stem_of(path))
        });
        let program = self.validator(validator, arguments)?;
        Ok(program
            .into_iter()
            .map(|(name, content)| (format!("{folder}/{name}"), content))
            .collect())
    }

    /// Behind a script, if it has another protocol or if each section has its `arguments`.
    fn validator(
        &self,
        validator: &Validator,
        arguments: Option<SectionArguments>,
    ) -> Result<Files> {
        let program = self.portable(&validator.tool.program, Role::Validator)?;
        let is_icpc = validator.tool.protocol == Protocol::Icpc;
        if is_icpc && arguments.is_none() && kit::is_plain(&program) {
            return Ok(program.files);
        }
        let mut run = "#!/bin/sh\ncase \"$1\" in\n".to_owned();
        let otherwise = ("*".to_owned(), validator.args.clone());
        for (name, args) in arguments.into_iter().flatten().chain([otherwise]) {
            run += &format!(
                "{name}) set --{} ;;\n",
                args.iter()
                    .map(|word| format!(" {}", shell_word(word)))
                    .collect::<String>()
            );
        }
        run += "esac\n";
        run += &format!(
            "\"$(cd \"$(dirname \"$0\")\" && pwd)/{BUILT}/validator/start\" \"$@\"\n[ $? = {} ] && exit 42\nexit 43\n",
            if is_icpc { 42 } else { 0 }
        );
        let mut kit = Kit::new();
        kit.program("validator", &program, false);
        Ok(kit.finish(Some(run)))
    }
}
