//! The work on one problem: what its parts share, and what concerns the whole.

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use judge_base::model::text::{count, listed};
use judge_base::model::units::{MIB, show_size, show_time};
use judge_base::model::{
    Case, Context, Error, Faults, Limits, Problem, ProblemResult, Program, Result, Role, RunResult,
    SAMPLES, TimeLimit, unless,
};
use judge_base::sys::files;
use judge_compile::Portable;
use judge_engine::generate::Reference;
use judge_engine::{Extent, Jury, RunScope, ScratchFile, Session, Settings, Silent};
use judge_layouts::shipment::{Label, Target};

pub struct Packing<'a> {
    pub jury: &'a Jury<'a>,
    pub session: &'a Session,
    pub problem: &'a Problem,
    pub target: Target,
    pub label: &'a Label,
    pub cases: Vec<Case>,
    /// What the target cannot express, or what is left out for another reason.
    pub omissions: Vec<String>,
}

/// Every solution on as many cases as is cheap. Whatever could not be judged is an error.
pub fn judge_all(session: &Session, problem: &Problem) -> (Option<ProblemResult>, RunResult) {
    let (mut settings, mut run) = (Settings::default(), RunResult::default());
    settings.stopping.extent = Extent::WhileCheap;
    judge_engine::run(
        session,
        std::slice::from_ref(problem),
        &RunScope::default(),
        &settings,
        &mut run,
        &mut Silent,
    );
    if !run.complete {
        run.errors.push(Error::new("interrupted"));
    }
    (run.problems.pop(), run)
}

pub fn read(file: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut files::open(file)?, &mut bytes).at(file)?;
    Ok(bytes)
}

impl<'a> Packing<'a> {
    pub fn new(jury: &'a Jury<'a>, target: Target, label: &'a Label, cases: Vec<Case>) -> Self {
        Self {
            jury,
            session: jury.session,
            problem: jury.problem,
            target,
            label,
            cases,
            omissions: Vec::new(),
        }
    }

    pub fn omit(&mut self, omission: impl Display) {
        self.omissions.push(omission.to_string());
    }

    /// For what would change a verdict.
    pub fn refusal(&self, what: impl Display) -> Error {
        Error::at(
            &self.problem.origin().path,
            format!("{} cannot express {what}", self.target),
        )
    }

    pub fn is_sample(&self, case: &Case) -> bool {
        case.id.is_within(SAMPLES) || self.problem.authoring().samples.contains(&case.id)
    }

    pub fn portable(&self, program: &Program, role: Role) -> Result<Portable> {
        self.session
            .builder
            .portable(self.problem.languages(), program)
            .map_err(|failure| failure.about(program, role))
    }

    pub fn refuse_what_has_no_form(&mut self) -> Result<(), Faults> {
        let (problem, target) = (self.problem, self.target);
        let description = problem.description();
        let refused = [
            (
                target != Target::Cms && problem.task().files() != (None, None),
                "an input or output file in place of the standard streams",
            ),
            (
                problem.passes() > 1 && matches!(target, Target::Kattis | Target::Cms),
                "several passes",
            ),
            (
                self.cases
                    .iter()
                    .any(|case| !case.rules.args.is_empty() || case.rules.files.is_some()),
                "arguments or files that a case gives to solutions",
            ),
            (
                description.takes_answers() && self.cases.iter().any(|case| case.answer.is_none()),
                "a case that has no answer",
            ),
            (
                target != Target::Cms && self.cases.iter().all(|case| self.is_sample(case)),
                "a problem that has only samples",
            ),
        ];
        let mut faults: Faults = refused
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, what)| self.refusal(what))
            .collect();
        if problem.chosen_solutions().next().is_none() && !problem.solutions().is_empty() {
            faults.push(Error::at(
                &problem.origin().path,
                "--solution matches none of its solutions",
            ));
        }
        if description.absent.count > 0 {
            faults.push(
                Error::at(
                    &problem.origin().path,
                    format!("it lacks {}", count(description.absent.count, "case")),
                )
                .remedy("generate them first"),
            );
        }
        if problem.signature().is_some() {
            self.omit("[signature]: contestants there hand in whole programs; the exported solutions got their drivers");
        }
        let authoring = problem.authoring();
        let self_tests = authoring.checker_tests.len()
            + authoring.invalid_inputs.len()
            + authoring.valid_inputs.len();
        if self_tests > 0 {
            self.omit(format!(
                "{} of the checker and the validators: left out",
                count(self_tests, "test")
            ));
        }
        let slowed: Vec<_> = problem
            .languages()
            .0
            .iter()
            .filter(|language| language.time_factor.is_some_and(|factor| factor != 1.0))
            .map(|language| &language.name)
            .collect();
        if !slowed.is_empty() {
            self.omit(format!(
                "the `time_factor` of {}: set it in the contest system",
                listed(&slowed)
            ));
        }
        unless(faults, ())
    }

    /// A checker may need no answer, but ICPC tools show one with each sample and try the checker on all.
    pub fn add_missing_answers(&mut self) -> Result<Vec<ScratchFile>> {
        let (jury, problem) = (self.jury, self.problem);
        let mut lacking: Vec<_> = self
            .cases
            .iter_mut()
            .filter(|case| case.answer.is_none())
            .collect();
        if lacking.is_empty()
            || problem.task().interactor().is_some()
            || problem.authoring().reference.is_none()
        {
            return Ok(Vec::new());
        }
        let reference = Reference::of(jury.session, problem)?;
        let answers = jury.session.map(&lacking, |worker, case| {
            reference.needed_answer(jury, worker, case)
        })?;
        let answers = answers.into_iter().collect::<Result<Vec<_>>>()?;
        for (case, answer) in lacking.iter_mut().zip(&answers) {
            case.answer = Some(answer.path.clone());
        }
        Ok(answers)
    }

    pub fn judge_original(&mut self) -> Result<ProblemResult, Faults> {
        let (result, run) = judge_all(self.session, self.problem);
        self.omissions.extend(run.warnings);
        unless(run.errors, result.unwrap_or_default())
    }

    pub fn limits(&mut self, original: &ProblemResult) -> Limits {
        let cpu = match self.problem.time_limit() {
            TimeLimit::Fixed(limit) => limit,
            TimeLimit::Inferred(_) => {
                let limit = Duration::from_millis(original.time_limit_ms);
                self.omit(format!("the problem states no time limit, so the export has the {} inferred on this machine; -t gives another", show_time(limit)));
                limit
            }
        };
        let limits = self.problem.limits(cpu);
        if !limits.memory.is_multiple_of(MIB) {
            self.omit(format!(
                "the memory limit is rounded up to {}",
                show_size(limits.memory.next_multiple_of(MIB))
            ));
        }
        if self.target == Target::Kattis {
            self.omit(format!("Kattis has no key for a time limit: {} is in .timelimit, and verifyproblem infers its own unless it is given -t", show_time(cpu)));
        }
        limits
    }
}
