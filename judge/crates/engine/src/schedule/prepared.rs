//! An assignment that is ready to run: the problem's programs built, and every case in place.

use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;

use super::assignment::{Assignment, Cases};
use crate::case::Jury;
use crate::generate::ReadyCases;
use crate::keys::case_key;
use crate::membership::{Membership, SubtaskFormats};
use crate::score::groups::{self, Grade};
use crate::session::Session;
use crate::tool::{run_tool, tool_failure};
use crate::worker::Worker;
use judge_base::cache::Key;
use judge_base::model::text::shorten;
use judge_base::model::{Case, Error, Grader, Group, Problem, Result, Role, TimeLimit};
use judge_compile::Built;

pub struct Prepared<'a> {
    pub jury: Jury<'a>,
    cases: Source<'a>,
    /// For each case, the one whose run serves for it: itself, or its twin.
    pub run_of: Vec<usize>,
    pub membership: Membership,
    /// The problem's tree with the cases that subtasks hold for their limits, if there are any.
    own_groups: Option<Group>,
    graders: HashMap<&'a Path, Built>,
    /// Each case's hash, once something has needed it.
    case_keys: OnceLock<Vec<OnceLock<Result<Key>>>>,
}

enum Source<'a> {
    Own(ReadyCases<'a>),
    Other(&'a [Case]),
}

impl<'a> Prepared<'a> {
    pub fn new(session: &'a Session, assignment: &'a Assignment<'a>) -> Result<Self> {
        let problem = assignment.problem;
        let mut graders = HashMap::new();
        let groups = problem.groups().into_iter().flat_map(Group::flatten);
        for Grader { program, .. } in groups.filter_map(|group| group.grader.as_deref()) {
            if !graders.contains_key(program.path.as_path()) {
                graders.insert(
                    program.path.as_path(),
                    session.build_needed(problem, program, Role::Grader)?,
                );
            }
        }
        let jury = Jury::new(session, problem)?;
        let mut membership = Membership::default();
        let (cases, run_of): (_, Vec<_>) = match &assignment.cases {
            Cases::Own(wanted) => {
                let runs = (0..)
                    .zip(problem.cases())
                    .map(|(index, case)| case.twin.unwrap_or(index));
                // A time limit is inferred from all cases.
                let ready = match assignment.time_limit {
                    TimeLimit::Fixed(_) => ReadyCases::for_some(&jury, wanted.iter().copied())?,
                    TimeLimit::Inferred(_) => ReadyCases::of(&jury)?,
                };
                membership = SubtaskFormats::of(problem)?
                    .membership(session, wanted, |index| ready.case(index))?;
                if wanted.len() == problem.cases().len() && !session.is_cancelled() {
                    refuse_empty_subtask(problem, &membership)?;
                }
                (Source::Own(ready), runs.collect())
            }
            Cases::Other(cases) => (Source::Other(cases), (0..cases.len()).collect()),
        };

        Ok(Self {
            own_groups: (!membership.shared_cases.is_empty()).then(|| {
                problem
                    .subtasks()
                    .groups(problem.cases(), &membership.shared_cases)
            }),
            membership,
            jury,
            cases,
            run_of,
            graders,
            case_keys: OnceLock::new(),
        })
    }

    pub fn groups(&self) -> Option<&Group> {
        match self.cases {
            Source::Own(_) => self.own_groups.as_ref().or(self.jury.problem.groups()),
            Source::Other(_) => None,
        }
    }

    pub fn case(&self, index: usize) -> Case {
        match &self.cases {
            Source::Own(ready) => ready.case(index),
            Source::Other(cases) => cases[index].clone(),
        }
    }

    /// As the case was when this was first asked.
    pub fn case_key(&self, index: usize) -> Result<Key> {
        let keys = self
            .case_keys
            .get_or_init(|| vec![OnceLock::new(); self.run_of.len()]);
        keys[index]
            .get_or_init(|| self.current_case_key(index))
            .clone()
    }

    pub fn current_case_key(&self, index: usize) -> Result<Key> {
        case_key(&self.case(index), self.jury.problem.is_raw())
    }

    pub fn run_grader(
        &self,
        worker: &mut Worker,
        grader: &Grader,
        members: &[Grade],
    ) -> Result<Grade> {
        let Jury {
            session, problem, ..
        } = self.jury;
        let source = grader.program.path.as_path();
        let input = session
            .scratch
            .input(groups::grader_input(members).as_bytes())?;
        let (run, output) = run_tool(
            session,
            problem,
            worker,
            &self.graders[source],
            &grader.args,
            Some(&input),
        )?;
        if !run.outcome.exited_with(0) {
            let message = format!(
                "the grader {}\n{}",
                tool_failure(&run.outcome),
                shorten(&run.stderr, 1000)
            );
            return Err(Error::at(source, message));
        }
        let printed = output.bytes(200).map_err(Error::new)?;
        let text = String::from_utf8_lossy(&printed);
        groups::parse_grader_output(&text).ok_or_else(|| {
            Error::at(
                source,
                format!(
                    "the grader printed `{}`, not a verdict and a score",
                    text.trim()
                ),
            )
        })
    }
}

/// Any solution would get its points, or none.
fn refuse_empty_subtask(problem: &Problem, membership: &Membership) -> Result<()> {
    let hosts = problem
        .subtasks()
        .declared
        .iter()
        .filter(|subtask| subtask.limits.is_some());
    match hosts
        .map(|subtask| &subtask.name)
        .find(|name| membership.cases_of(problem, &name.value).is_empty())
    {
        Some(name) => Err(name
            .place
            .error(format!(
                "no case lies below `{}` or meets its limits",
                name.value
            ))
            .remedy(format!(
                "add a [[generate]] with name = \"{}/random\"",
                name.value
            ))),
        None => Ok(()),
    }
}
