//! Whether an input is valid: by the format, and by validator programs.

use std::fs::File;

use crate::build::{BuildError, Built, Style};
use crate::compare::{Cleaned, Cleaning};
use crate::engine::{Session, Worker, tool_failure};
use crate::exec::Exit;
use crate::input::{Coverage, Format};
use crate::load::files::{extension_of, name_of};
use crate::model::text::shorten;
use crate::model::{
    Case, Context, Error, Language, Languages, Problem, Protocol, Result, Validator,
};

/// Checktestdata's own interpreter, then the one on PyPI.
const CTD_INTERPRETERS: [&str; 2] = ["checktestdata", "pyctd"];

pub struct Validation<'a> {
    problem: &'a Problem,
    pub format: Option<Format>,
    programs: Vec<(&'a Validator, Built)>,
    /// Why some validators cannot run here.
    pub skipped: Vec<String>,
}

pub fn parse_format(text: &str) -> Result<Format> {
    Format::parse(text).map_err(|error| {
        Error {
            path: "format".to_owned(),
            ..Error::new(&error.message)
        }
        .quoting(text, error.span)
    })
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
            .builder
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
    pub fn new(session: &Session, problem: &'a Problem) -> Result<Self> {
        let format = problem
            .authoring
            .format
            .as_deref()
            .map(parse_format)
            .transpose()?;
        let mut this = Self {
            problem,
            format,
            programs: Vec::new(),
            skipped: Vec::new(),
        };
        for validator in &problem.authoring.validators {
            let program = &validator.tool.program;
            let built = match is_ctd(validator) {
                true => build_ctd(session, validator).ok_or(BuildError::Unavailable(
                    "checktestdata is not installed".to_owned(),
                )),
                false => {
                    session
                        .builder
                        .build(&problem.languages, program, Style::QuickToStart, &|| {
                            session.is_cancelled()
                        })
                }
            };
            match built {
                Ok(built) => this.programs.push((validator, built)),
                // A package is still worth checking without one of its validators; our own problem
                // must not take in cases that nothing has validated.
                Err(BuildError::Unavailable(reason)) if problem.authoring.testdata.is_none() => {
                    this.skipped.push(format!(
                        "skipped the validator {}: {reason}",
                        name_of(&program.path)
                    ));
                }
                Err(failure) => return Err(failure.about(program, "validator")),
            }
        }
        Ok(this)
    }

    pub fn has_programs(&self) -> bool {
        !self.programs.is_empty()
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
        let cleaning = if raw {
            Cleaning::None
        } else {
            Cleaning::Stored
        };
        let text = File::open(&case.input)
            .and_then(|file| Cleaned::new(file, cleaning))
            .at(&case.input)?;
        Ok(format
            .validate(text, coverage)
            .err()
            .map(|invalid| invalid.to_string()))
    }

    pub fn by_programs(
        &self,
        worker: &mut Worker,
        case: &Case,
        raw: bool,
    ) -> Result<Option<String>> {
        for (validator, built) in &self.programs {
            let (source, input) = (
                &validator.tool.program.path,
                worker.give("input", &case.input, raw)?,
            );
            let is_for_it = |name: &Option<String>| {
                name.as_ref()
                    .is_none_or(|name| *name == validator.name || *name == name_of(source))
            };
            let given = case
                .validator_args
                .iter()
                .filter(|(name, _)| is_for_it(name) && !is_ctd(validator));
            let args: Vec<_> = given.flat_map(|(_, args)| args.clone()).collect();
            let (run, output) = worker.run_tool(self.problem, built, &args, Some(&input))?;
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
            if passing
                .iter()
                .any(|code| run.outcome.exit == Exit::Code(*code))
            {
                continue;
            }
            let printed =
                String::from_utf8_lossy(&output.bytes(1000).map_err(Error::new)?).into_owned();
            let said = format!("{}\n{}", printed.trim(), run.stderr.trim())
                .replace(&format!("{}/", built.folder().display()), "");
            let reason = match (said.trim(), run.outcome.exit) {
                ("", Exit::Code(0)) => {
                    "it exited with code 0, and in the icpc protocol only 42 accepts".to_owned()
                }
                ("", _) => format!("it {}", tool_failure(&run.outcome)),
                (said, _) => shorten(said, 1000),
            };
            return Ok(Some(format!("{} refuses it: {reason}", name_of(source))));
        }
        Ok(None)
    }
}
