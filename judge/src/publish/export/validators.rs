//! The input validators of an export: the input format as a Python program, and the problem's own
//! validators.
//!
//! A target gives all validators the same arguments. So a group only passes its name, and each
//! validator looks its limits or its own arguments up by that name.

use std::io::BufRead;

use super::build_folder::{self, BUILT, BuildFolder, Linking};
use super::context::{ExportContext, in_subfolder, read_bytes};
use super::groups::FlatGroup;
use super::names::plain_name_or;
use judge_base::model::paths::{extension_of, name_of, stem_of};
use judge_base::model::text::shell_word;
use judge_base::model::{Case, Context, Protocol, Result, Role, Validator};
use judge_base::read;
use judge_compile::Portable;
use judge_engine::{Session, Validation};
use judge_input::standalone_validator;
use judge_layouts::export::{FileMap, ValidatorUse};

/// The argument that makes `input_format.py` demand exactly one newline at the end of an input.
/// ICPC tools expect that of a validator, but the input format does not demand it.
const EXACT_END: &str = "exact_end";

pub struct ExportedValidators {
    pub files: FileMap,
    /// The validators' arguments for each group.
    pub args: Vec<Vec<String>>,
}

/// Each group's name, with the arguments that one validator needs for its inputs.
type ArgsByGroup<'a> = Vec<(&'a str, Vec<String>)>;

pub fn export(
    session: &Session,
    context: &ExportContext,
    validation: &Validation,
    groups: &[FlatGroup],
) -> Result<ExportedValidators> {
    let (problem, usage) = (context.problem, context.target.validators);
    let validators = &problem.authoring().validators;
    let mut files = FileMap::new();
    let mut args = vec![Vec::new(); groups.len()];
    if usage == ValidatorUse::Unsupported {
        if !validators.is_empty() || problem.authoring().format.is_some() {
            context.note("CMS validates no inputs, so the validators are left out");
        }
        return Ok(ExportedValidators { files, args });
    }

    let mut narrowed_formats = Vec::new();
    for group in groups {
        if let Some(subtask) = &group.subtask
            && let Some(format) = validation.subtasks.narrowed_for(subtask)
        {
            narrowed_formats.push((group_name(group).to_owned(), format));
        }
    }
    let mut own_args: Vec<_> = validators
        .iter()
        .map(|validator| args_by_group(validation, validator, groups))
        .collect();
    let passes_names =
        !narrowed_formats.is_empty() || own_args.iter().flatten().any(|(_, args)| !args.is_empty());
    if passes_names {
        for (args, group) in args.iter_mut().zip(groups) {
            args.push(group_name(group).to_owned());
        }
    } else {
        // With no group to tell apart, a validator may need no script around it.
        own_args.iter_mut().for_each(Vec::clear);
    }

    if let Some(format) = &validation.format {
        let ends_exactly = all_end_exactly(context)?;
        // A target that probes validators with damaged inputs passes no arguments then, so the
        // demand for an exact end has to be part of the program.
        let is_built_in = ends_exactly && usage == ValidatorUse::RequiredAndProbed;
        let program = standalone_validator(format, &narrowed_formats, is_built_in);
        files.insert("input_format.py".to_owned(), program.into_bytes());
        // The problem's own validators must not get this argument. When groups pass their names,
        // those validators lie behind scripts, which drop it.
        let can_pass_argument = validators.is_empty() || passes_names;
        if ends_exactly && !is_built_in && can_pass_argument {
            for args in &mut args {
                args.push(EXACT_END.to_owned());
            }
        }
    }
    for (number, (validator, own_args)) in (1..).zip(validators.iter().zip(own_args)) {
        let path = &validator.tool.program.path;
        if validator.is_selective {
            let name = name_of(path);
            context.note(format!("{name} checks only some subtasks, and is left out"));
        } else if ["ctd", "viva"].contains(&extension_of(path).as_str()) {
            // ICPC tools interpret these two validator languages themselves.
            files.insert(name_of(path), read_bytes(path)?);
        } else {
            let mut folder = stem_of(path);
            if validators.len() > 1 {
                folder = format!("{number}-{folder}");
            }
            let program = context.portable(session, &validator.tool.program, Role::Validator)?;
            let own_files = validator_files(validator, program, own_args);
            files.extend(in_subfolder(
                &plain_name_or(&folder, "validator"),
                own_files,
            ));
        }
    }
    if files.is_empty() && usage != ValidatorUse::Optional {
        context.note("it has no format and no validator, and the format's tools demand one");
    }
    Ok(ExportedValidators { files, args })
}

/// Each of the cases that is invalid, with the complaint about it.
pub fn invalid_cases<'a>(
    session: &Session,
    validation: &Validation,
    cases: &'a [Case],
    raw: bool,
) -> Result<Vec<(&'a Case, String)>> {
    let complaints = session.map(cases, |worker, case| {
        validation.complaint(worker, case, raw)
    })?;
    let mut invalid = Vec::new();
    for (case, complaint) in cases.iter().zip(complaints) {
        if let Some(complaint) = complaint? {
            invalid.push((case, complaint));
        }
    }
    Ok(invalid)
}

fn group_name(group: &FlatGroup) -> &str {
    group.folder.rsplit('/').next().unwrap_or_default()
}

fn args_by_group<'a>(
    validation: &Validation,
    validator: &Validator,
    groups: &'a [FlatGroup],
) -> ArgsByGroup<'a> {
    let args_of = |group: &'a FlatGroup| {
        let case = Case {
            rules: group.input_rules.clone(),
            ..Case::default()
        };
        (group_name(group), validation.arguments_of(validator, &case))
    };
    groups.iter().map(args_of).collect()
}

/// Whether every input, as programs get it, ends in exactly one newline.
fn all_end_exactly(context: &ExportContext) -> Result<bool> {
    for Case { input, .. } in &context.cases {
        let mut text = read::stored_text(input, context.problem.is_raw())?;
        // Inputs can be large, so only the last two bytes of each chunk are kept.
        let mut ending = Vec::new();
        while let chunk @ [_, ..] = text.fill_buf().at(input)? {
            let length = chunk.len();
            ending.extend_from_slice(&chunk[length.saturating_sub(2)..]);
            text.consume(length);
        }
        if !matches!(ending[..], [.., before, b'\n'] if before != b'\n') {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The validator as it is, if the target can call it so. Otherwise it lies behind a `run` script
/// that chooses its arguments by the group's name, and translates its exit code.
fn validator_files(validator: &Validator, program: Portable, mut args: ArgsByGroup) -> FileMap {
    let is_icpc = validator.tool.protocol == Protocol::Icpc;
    if is_icpc && args.is_empty() && build_folder::builds_unaided(&program) {
        return program.files;
    }
    args.push(("*", validator.args.clone()));
    let mut run = "#!/bin/sh\ncase \"$1\" in\n".to_owned();
    for (pattern, words) in args {
        run += &format!("{pattern}) set --");
        for word in words {
            run += &format!(" {}", shell_word(&word));
        }
        run += " ;;\n";
    }
    // An ICPC validator exits with 42 for a valid input, and with 43 for an invalid one.
    let valid_code = if is_icpc { 42 } else { 0 };
    run += &format!(
        r#"esac
"$(cd "$(dirname "$0")" && pwd)/{BUILT}/validator/start" "$@"
[ $? = {valid_code} ] && exit 42
exit 43
"#
    );
    let mut folder = BuildFolder::new(Linking::Dynamic);
    folder.add_program("validator", &program, "");
    let mut files = folder.into_files();
    files.insert("run".to_owned(), run.into_bytes());
    files
}
