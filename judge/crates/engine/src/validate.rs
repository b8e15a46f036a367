//! Whether an input is valid: by the format, and by validator programs.

use crate::generate::format_of;
use crate::{Output, Session, SubtaskFormats, Worker, flaw, run_tool, tool_failure};
use judge_base::model::paths::{extension_of, name_of, without_folder};
use judge_base::model::text::shorten;
use judge_base::model::{
    Case, Code, Error, Finding, Language, Languages, Problem, Protocol, Result, Role, Validator,
};
use judge_compile::{BuildError, Built, Style};
use judge_exec::{Exit, Run};
use judge_input::{Coverage, Format};

/// Checktestdata's own interpreter, then the one on PyPI.
const CTD_INTERPRETERS: [&str; 2] = ["checktestdata", "pyctd"];

pub struct Validation<'a> {
    session: &'a Session,
    problem: &'a Problem,
    pub format: Option<Format>,
    pub subtasks: SubtaskFormats<'a>,
    programs: Vec<(&'a Validator, Built)>,
    /// Why some validators cannot run here.
    pub skipped: Vec<Finding>,
}

fn is_ctd(validator: &Validator) -> bool {
    extension_of(&validator.tool.program.path) == "ctd"
}

fn build_ctd(session: &Session, validator: &Validator) -> Option<Built> {
    CTD_INTERPRETERS.iter().find_map(|interpreter| {
        let language = Language {
            extensions: vec!["ctd".to_owned()],
            run: vec![(*interpreter).to_owned(), "{source}".to_owned()],
            ..Language::default()
        };
        session
            .build(
                &Languages(vec![language]),
                &validator.tool.program,
                Style::QuickToStart,
                &|| false,
            )
            .ok()
    })
}

impl<'a> Validation<'a> {
    pub fn new(session: &'a Session, problem: &'a Problem) -> Result<Self> {
        let format = format_of(problem)?;
        let mut this = Self {
            session,
            problem,
            format,
            subtasks: SubtaskFormats::of(problem)?,
            programs: Vec::new(),
            skipped: Vec::new(),
        };
        for validator in &problem.authoring().validators {
            let program = &validator.tool.program;
            let built = if is_ctd(validator) {
                build_ctd(session, validator).ok_or(BuildError::Unavailable(
                    "checktestdata is not installed".to_owned(),
                ))
            } else {
                session.build(problem.languages(), program, Style::QuickToStart, &|| {
                    session.is_cancelled()
                })
            };
            match built {
                Ok(built) => this.programs.push((validator, built)),
                // A package is still worth checking without one of its validators; our own problem
                // must not take in cases that nothing has validated.
                Err(BuildError::Unavailable(reason)) if problem.authoring().testdata.is_none() => {
                    let name = name_of(&program.path);
                    this.skipped.push(
                        Code::ValidatorSkipped
                            .about(&name, format!("skipped the validator {name}: {reason}")),
                    );
                }
                Err(failure) => return Err(failure.about(program, Role::Validator)),
            }
        }
        Ok(this)
    }

    pub fn has_programs(&self) -> bool {
        !self.programs.is_empty()
    }

    /// Starting one takes as long as many runs of a compiled solution.
    pub fn has_slow_programs(&self) -> bool {
        self.programs
            .iter()
            .any(|(_, built)| !built.starts_quickly())
    }

    pub fn is_empty(&self) -> bool {
        self.format.is_none() && !self.has_programs()
    }

    /// What is wrong with the input, if anything. A `raw` one is taken byte for byte.
    pub fn complaint(&self, worker: &mut Worker, case: &Case, raw: bool) -> Result<Option<String>> {
        match self.by_format(case, raw, &mut Coverage::default())? {
            None => self.by_programs(worker, case, raw),
            complaint => Ok(complaint),
        }
    }

    pub fn by_format(
        &self,
        case: &Case,
        raw: bool,
        coverage: &mut Coverage,
    ) -> Result<Option<String>> {
        let Some(format) = &self.format else {
            return Ok(None);
        };
        match flaw(format, case, raw, coverage)? {
            None => self.subtasks.breach(case, raw),
            flaw => Ok(flaw),
        }
    }

    pub fn by_programs(
        &self,
        worker: &mut Worker,
        case: &Case,
        raw: bool,
    ) -> Result<Option<String>> {
        for program in 0..self.programs.len() {
            if let Some(complaint) = self.by_program(worker, program, case, raw)? {
                return Ok(Some(complaint));
            }
        }
        Ok(None)
    }

    /// What a validator is given for this case. One that cannot run here is given nothing.
    pub fn arguments_of(&self, validator: &Validator, case: &Case) -> Vec<String> {
        let built = self
            .programs
            .iter()
            .find(|(own, _)| std::ptr::eq(*own, validator));
        built
            .map(|(_, built)| [validator.args.clone(), arguments(validator, built, case)].concat())
            .unwrap_or_default()
    }

    pub fn program_names(&self) -> Vec<String> {
        self.programs
            .iter()
            .map(|(validator, _)| name_of(&validator.tool.program.path))
            .collect()
    }

    /// By the program in this place among [`Self::program_names`].
    pub fn by_program(
        &self,
        worker: &mut Worker,
        program: usize,
        case: &Case,
        raw: bool,
    ) -> Result<Option<String>> {
        let (validator, built) = &self.programs[program];
        if validator.is_selective
            && case
                .rules
                .validator_args
                .iter()
                .all(|(name, _)| name.as_ref() != Some(&validator.name))
        {
            return Ok(None);
        }
        let source = &validator.tool.program.path;
        let input = self.session.scratch.cleaned_file(&case.input, raw)?;
        let args = self.arguments_of(validator, case);
        let (run, output) = run_tool(
            self.session,
            self.problem,
            worker,
            built,
            &args,
            Some(&input),
        )?;
        if run.outcome.stopped.is_some() {
            return Err(Error::at(
                source,
                format!("the validator {}", tool_failure(&run.outcome)),
            ));
        }
        let passing: &[i32] = match validator.tool.protocol {
            _ if is_ctd(validator) => &[0, 42],
            Protocol::Icpc => &[42],
            _ => &[0],
        };
        if passing.iter().any(|code| run.outcome.exited_with(*code)) {
            return Ok(None);
        }
        Ok(Some(format!(
            "{} refuses it: {}",
            name_of(source),
            reason_for_refusal(built, &run, &output)?
        )))
    }
}

fn arguments(validator: &Validator, built: &Built, case: &Case) -> Vec<String> {
    if is_ctd(validator) {
        return Vec::new();
    }
    if validator.tool.protocol == Protocol::Testlib
        && case.rules.validator_args.is_empty()
        && (built.takes_group || built.uses_testlib)
    {
        return case
            .rules
            .testlib_flags()
            .into_iter()
            .map(str::to_owned)
            .collect();
    }
    let is_its_name =
        |name: &String| *name == validator.name || *name == name_of(&validator.tool.program.path);
    let given = case.rules.validator_args.iter();
    let own = given.filter(|(name, _)| name.as_ref().is_none_or(is_its_name));
    own.flat_map(|(_, args)| args.clone()).collect()
}

fn reason_for_refusal(validator: &Built, run: &Run, output: &Output) -> Result<String> {
    let printed = output.bytes(1000).map_err(Error::new)?;
    let said = format!(
        "{}\n{}",
        String::from_utf8_lossy(&printed).trim(),
        run.stderr.trim()
    );
    let said = without_folder(&said, validator.folder());
    Ok(match (said.trim(), run.outcome.exit) {
        ("", Exit::Code(0)) => {
            "it exited with code 0, and in the icpc protocol only 42 accepts; protocol = \"testlib\" makes 0 accept".to_owned()
        }
        ("", _) => format!("it {}", tool_failure(&run.outcome)),
        (said, _) => shorten(said, 1000),
    })
}
