//! Decides whether an input is valid: by the problem's format, and by its validator programs.
//!
//! Each check gives a complaint about an invalid input, and `None` for a valid one. An input that
//! is `raw` is taken byte for byte; any other is cleaned first, as it is for solutions.

use super::generate::format_of;
use super::keys::{case_key, extra_files};
use super::membership::{SubtaskFormats, format_violation};
use super::output::Output;
use super::remembered::Repeatable;
use super::scratch::{ScratchFolder, scratch_failure};
use super::session::Session;
use super::tool::{ToolCall, run_tool, tool_failure};
use super::worker::Worker;
use judge_base::model::paths::{extension_of, name_of, without_folder};
use judge_base::model::text::shorten;
use judge_base::model::{
    Case, Code, Error, Finding, Language, Languages, Problem, Protocol, Result, Role, Validator,
};
use judge_base::sys::files;
use judge_compile::{BuildError, BuildStyle, Built};
use judge_exec::{Exit, Run, signals};
use judge_input::{Coverage, Format};

/// The programs that run a Checktestdata script: the original, and then the one on PyPI.
const CTD_INTERPRETERS: [&str; 2] = ["checktestdata", "pyctd"];

/// All that a problem has for validating inputs, parsed and built.
pub struct Validation<'a> {
    session: &'a Session,
    problem: &'a Problem,
    pub format: Option<Format>,
    pub subtasks: SubtaskFormats<'a>,
    programs: Vec<(&'a Validator, Built)>,
    /// A finding for each validator that cannot run on this machine.
    pub skipped: Vec<Finding>,
}

impl<'a> Validation<'a> {
    pub fn new(session: &'a Session, problem: &'a Problem) -> Result<Self> {
        let mut this = Self {
            session,
            problem,
            format: format_of(problem)?,
            subtasks: SubtaskFormats::of(problem)?,
            programs: Vec::new(),
            skipped: Vec::new(),
        };
        for validator in &problem.authoring().validators {
            let program = &validator.tool.program;
            match build(session, problem, validator) {
                Ok(built) => this.programs.push((validator, built)),
                // A package is still worth checking without one of its validators. A problem in
                // our own layout must not take in cases that nothing has validated.
                Err(BuildError::Unavailable(reason)) if !problem.is_native() => {
                    let name = name_of(&program.path);
                    let message = format!("skipped the validator {name}: {reason}");
                    let finding = Code::ValidatorSkipped.about(&name, message);
                    this.skipped.push(finding);
                }
                Err(failure) => return Err(failure.about(program, Role::Validator)),
            }
        }
        Ok(this)
    }

    pub fn programs(&self) -> impl Iterator<Item = &Built> {
        self.programs.iter().map(|(_, built)| built)
    }

    pub fn has_programs(&self) -> bool {
        !self.programs.is_empty()
    }

    /// Whether starting some validator takes as long as many runs of a compiled solution.
    pub fn has_slow_programs(&self) -> bool {
        let mut programs = self.programs.iter();
        programs.any(|(_, built)| !built.starts_quickly())
    }

    pub fn is_empty(&self) -> bool {
        self.format.is_none() && !self.has_programs()
    }

    pub fn program_names(&self) -> Vec<String> {
        let programs = self.programs.iter();
        Vec::from_iter(programs.map(|(validator, _)| name_of(&validator.tool.program.path)))
    }

    /// Checks the input by the format, and then by the programs.
    pub fn complaint(&self, worker: &mut Worker, case: &Case, raw: bool) -> Result<Option<String>> {
        match self.by_format(case, raw, &mut Coverage::default())? {
            None => self.by_programs(worker, case, raw),
            complaint => Ok(complaint),
        }
    }

    /// Checks the input by the format, and by the limits of the subtask in whose folder it lies.
    pub fn by_format(
        &self,
        case: &Case,
        raw: bool,
        coverage: &mut Coverage,
    ) -> Result<Option<String>> {
        let Some(format) = &self.format else {
            return Ok(None);
        };
        match format_violation(format, case, raw, coverage)? {
            None => self.subtasks.limits_violation(case, raw),
            complaint => Ok(complaint),
        }
    }

    /// Checks the input by each program, up to the first that refuses it.
    pub fn by_programs(
        &self,
        worker: &mut Worker,
        case: &Case,
        raw: bool,
    ) -> Result<Option<String>> {
        for position in 0..self.programs.len() {
            if let Some(complaint) = self.by_program(worker, position, case, raw)? {
                return Ok(Some(complaint));
            }
        }
        Ok(None)
    }

    /// Checks the input by the program at this position among [`Self::program_names`].
    pub fn by_program(
        &self,
        worker: &mut Worker,
        position: usize,
        case: &Case,
        raw: bool,
    ) -> Result<Option<String>> {
        let validator = self.programs[position].0;
        let Some(stated) = &case.rules.validator_calls else {
            // A selective validator runs only on the cases that name it.
            if validator.is_selective {
                return Ok(None);
            }
            let args = &self.arguments_of(validator, case);
            return self.by_call(worker, position, case, raw, ToolCall { args, env: &[] });
        };
        for call in stated.calls.iter().filter(|it| it.name == validator.name) {
            let (args, env) = (&call.args, &[&stated.env[..], &call.env].concat());
            let complaint = self.by_call(worker, position, case, raw, ToolCall { args, env })?;
            if complaint.is_some() {
                return Ok(complaint);
            }
        }
        Ok(None)
    }

    /// Runs the program at `position` once.
    fn by_call(
        &self,
        worker: &mut Worker,
        position: usize,
        case: &Case,
        raw: bool,
        call: ToolCall,
    ) -> Result<Option<String>> {
        let (validator, built) = &self.programs[position];
        let (session, source) = (self.session, &validator.tool.program.path);
        let key = || {
            let key = session.work_key("validation", self.problem, [built])?;
            let key = key.with_value((source, validator.tool.protocol, call.args, call.env));
            let mut unanswered = case.clone();
            unanswered.answer = None;
            Ok(key.with(case_key(&unanswered, raw)?))
        };
        session.unless_known(key, || {
            let input = session.scratch.cleaned_file(&case.input, raw)?;
            worker.tool_folder.reset()?;
            add_case_files(&worker.tool_folder, built, case)?;
            let (run, output) = run_tool(session, self.problem, worker, built, call, Some(&input))?;
            if run.outcome.stopped.is_some() {
                let message = format!("the validator {}", tool_failure(&run.outcome));
                return Err(Error::at(source, message));
            }
            let mut codes = accepting_codes(validator).iter();
            if codes.any(|code| run.outcome.exited_with(*code)) {
                return Ok((None, Repeatable::Yes));
            }
            let reason = reason_for_refusal(built, &run, &output)?;
            let complaint = format!("{} refuses it: {reason}", name_of(source));
            let repeatable = match run.outcome.exit {
                Exit::Signal(signal) if signals::is_external(signal) => Repeatable::No,
                _ => Repeatable::Yes,
            };
            Ok((Some(complaint), repeatable))
        })
    }

    /// The arguments that a validator gets for this case. A skipped validator gets none.
    pub fn arguments_of(&self, validator: &Validator, case: &Case) -> Vec<String> {
        let mut programs = self.programs.iter();
        let Some((_, built)) = programs.find(|(known, _)| std::ptr::eq(*known, validator)) else {
            return Vec::new();
        };
        [validator.args.clone(), case_args(validator, built, case)].concat()
    }
}

/// Copies the files that a case gives to solutions into a validator's working folder.
fn add_case_files(folder: &ScratchFolder, validator: &Built, case: &Case) -> Result<()> {
    for (name, source) in extra_files(&case.rules)? {
        let path = name.path_in(&folder.path);
        let mut own = validator.working_files();
        if own.any(|(own, _)| folder.path.join(own) == path) {
            let error = Error::at(&source, "a validator has a file of this name too");
            return Err(error.remedy("rename one of them"));
        }
        files::create(&path, files::open(&source)?).map_err(scratch_failure)?;
    }
    Ok(())
}

/// Whether the validator is a script in Checktestdata, a language for describing inputs.
fn is_ctd(validator: &Validator) -> bool {
    extension_of(&validator.tool.program.path) == "ctd"
}

fn build(session: &Session, problem: &Problem, validator: &Validator) -> Result<Built, BuildError> {
    let (program, style) = (&validator.tool.program, BuildStyle::QuickToStart);
    let cancelled = &|| session.is_cancelled();
    if !is_ctd(validator) {
        return session.build(problem.languages(), program, style, cancelled);
    }
    for interpreter in CTD_INTERPRETERS {
        let language = Language {
            extensions: vec!["ctd".to_owned()],
            run: vec![interpreter.to_owned(), "{source}".to_owned()],
            ..Language::default()
        };
        if let Ok(built) = session.build(&Languages(vec![language]), program, style, &|| false) {
            return Ok(built);
        }
    }
    let reason = "checktestdata is not installed";
    Err(BuildError::Unavailable(reason.to_owned()))
}

fn accepting_codes(validator: &Validator) -> &'static [i32] {
    if is_ctd(validator) {
        &[0, 42]
    } else if validator.tool.protocol == Protocol::Icpc {
        &[42]
    } else {
        &[0]
    }
}

/// The arguments that a case adds to those that the validator always gets.
fn case_args(validator: &Validator, built: &Built, case: &Case) -> Vec<String> {
    let rules = &case.rules;
    if is_ctd(validator) {
        return Vec::new();
    }
    if validator.tool.protocol == Protocol::Testlib
        && rules.validator_args.is_empty()
        && (built.takes_group || built.uses_testlib)
    {
        return Vec::from_iter(rules.testlib_flags().into_iter().map(str::to_owned));
    }
    let is_its_name =
        |name: &String| *name == validator.name || *name == name_of(&validator.tool.program.path);
    let given = rules.validator_args.iter();
    let meant = given.filter(|(name, _)| name.as_ref().is_none_or(is_its_name));
    meant.flat_map(|(_, args)| args.clone()).collect()
}

fn reason_for_refusal(validator: &Built, run: &Run, output: &Output) -> Result<String> {
    let stdout = output.text(1000).map_err(Error::new)?;
    let said = format!("{}\n{}", stdout.trim(), run.stderr.trim());
    let said = without_folder(&said, validator.folder());
    Ok(match (said.trim(), run.outcome.exit) {
        ("", Exit::Code(0)) => "it exited with code 0, and in the icpc protocol only 42 accepts; \
                                protocol = \"testlib\" makes 0 accept"
            .to_owned(),
        ("", _) => format!("it {}", tool_failure(&run.outcome)),
        (said, _) => shorten(said, 1000),
    })
}
