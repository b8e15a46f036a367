//! `judge check`: finds defects that would make verdicts wrong, and advises on weak test data.
//!
//! [`PARTS`] lists what is checked. A new check is a function that returns findings and a row
//! there; its kinds of finding go into `Code`, in the base crate's `model/finding.rs`.

mod checker;
mod damaged_outputs;
mod duplicates;
mod generated;
mod grader;
mod incremental;
mod inputs;
mod recipes;
mod solutions;
mod statement_limits;
mod structure;
mod subtask_cases;
mod subtask_scores;
mod test_files;
mod time_limit;
mod validators;

pub use inputs::rests_on_doubtful_format;
pub use time_limit::TOO_SLOW_MARGIN;

use serde::{Deserialize, Serialize};

use super::starter_cases;
use crate::publish::statement;
use incremental::{Memory, Reads};
use judge_base::model::{
    Case, CaseResult, Finding, Level, Overview, Problem, Result, Solution, SolutionOverview,
    SolutionResult, TimeMargins, Verdict,
};
use judge_engine::generate::{ReadyCases, dialogues};
use judge_engine::{Jury, Membership, Session, SubtaskFormats};

/// The problem that is being checked, with what the parts need made ready.
pub struct CheckContext<'a> {
    session: &'a Session,
    problem: &'a Problem,
    /// The problem with its checkers and its interactor built.
    jury: &'a Jury<'a>,
    ready: &'a ReadyCases<'a>,
    /// All of the problem's cases, in order, with the generated ones in place.
    cases: &'a [Case],
    /// Which cases each subtask holds.
    membership: &'a Membership,
}

/// The `raw` argument of validation. An input that tests the validators reaches them byte for byte,
/// since cleaning could remove its flaw.
const RAW: bool = true;

type JudgedSolution<'a> = (&'a Solution, &'a SolutionResult);

type CheckPart = fn(&CheckContext) -> Result<Vec<Finding>>;

/// The parts of a check, in the order in which they run and are reported. The solutions come last.
const PARTS: &[(&str, Reads, CheckPart)] = &[
    ("structure", Reads::Cases, structure::check),
    ("starter", Reads::Cases, |context| {
        starter_cases::advice(context.jury)
    }),
    ("validity", Reads::Cases, inputs::check),
    ("statement", Reads::Anything, |context| {
        Ok(statement::soundness(context.problem))
    }),
    ("limits", Reads::Statements, statement_limits::check),
    ("duplicates", Reads::Cases, duplicates::check),
    ("generated", Reads::Cases, generated::check),
    ("recipes", Reads::Anything, recipes::check),
    ("dialogues", Reads::Cases, |context| {
        dialogues::freshness(context.jury, context.cases)
    }),
    ("grader", Reads::Solutions, grader::check),
    ("checker", Reads::Cases, checker::check),
    ("damage", Reads::Cases, damaged_outputs::check),
];

/// What a part has found.
#[derive(Default, Serialize, Deserialize)]
struct PartResult {
    findings: Vec<Finding>,
    solutions: Vec<SolutionOverview>,
    time: Option<TimeMargins>,
}

impl From<Vec<Finding>> for PartResult {
    fn from(findings: Vec<Finding>) -> Self {
        Self {
            findings,
            ..Self::default()
        }
    }
}

/// Checks a problem. `report` gets the findings part by part, since a large problem takes a while.
pub fn check(
    session: &Session,
    problem: &Problem,
    report: &mut dyn FnMut(Vec<Finding>),
) -> Overview {
    let mut overview = Overview {
        has_format: problem.authoring().format.is_some(),
        validators: problem.authoring().validators.len(),
        cases: problem.cases().len(),
        samples: problem.sample_indices().len(),
        ..Overview::default()
    };
    let checked = check_parts(session, problem, &mut |part| {
        overview.solutions.extend(part.solutions);
        overview.time = part.time.or(overview.time.take());
        report(part.findings);
    });
    if let Err(error) = checked {
        report(vec![error.into()]);
    }
    overview
}

fn check_parts(
    session: &Session,
    problem: &Problem,
    report: &mut dyn FnMut(PartResult),
) -> Result<()> {
    let jury = &Jury::new(session, problem)?;
    let indices = Vec::from_iter(0..problem.cases().len());
    let ready = &ReadyCases::unverified(jury, &indices)?;
    let cases = &ready.all();
    let mut memory = Memory::new(jury, cases);
    let membership = &match memory.recall("membership", Reads::Cases) {
        Some(known) => known,
        None => {
            let formats = SubtaskFormats::of(problem)?;
            let found = formats.membership(session, &indices, |index| cases[index].clone())?;
            memory.add("membership", Reads::Cases, &found);
            found
        }
    };
    let context = &CheckContext {
        session,
        problem,
        jury,
        ready,
        cases,
        membership,
    };
    let mut do_part = |name, reads, work: &dyn Fn() -> Result<PartResult>| {
        if let Some(mut known) = memory.recall::<PartResult>(name, reads) {
            known.findings.iter_mut().for_each(|it| it.reused = true);
            return report(known);
        }
        let part = work().unwrap_or_else(|error| vec![error.into()].into());
        if part.findings.iter().all(is_repeatable) {
            memory.add(name, reads, &part);
        }
        if !session.is_cancelled() {
            report(part);
        }
    };
    for (name, reads, part) in PARTS.iter().take_while(|_| !session.is_cancelled()) {
        do_part(name, *reads, &|| Ok(part(context)?.into()));
    }
    if !session.is_cancelled() {
        do_part("solutions", Reads::Solutions, &|| {
            Ok(solutions::check(context))
        });
        memory.save();
    }
    Ok(())
}

/// An error or a timeout may be the machine's fault, so it is never remembered.
fn is_repeatable(finding: &Finding) -> bool {
    let may_vary =
        |run: &CaseResult| matches!(run.verdict, Verdict::TimeLimit | Verdict::JudgeError);
    finding.level != Level::Error && !finding.case.as_deref().is_some_and(may_vary)
}

/// The faults, or `success` if there are none. A success that counts nothing is left out, since
/// nothing was tried.
fn faults_or(faults: Vec<Finding>, success: Finding) -> Vec<Finding> {
    if faults.is_empty() && success.count > 0 {
        vec![success]
    } else {
        faults
    }
}
