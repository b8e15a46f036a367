//! An *assignment*, some solutions to judge on some cases, once it is ready to run: the problem's
//! programs are built, and its cases are in place.

use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;

use super::assignment::{Assignment, Cases};
use crate::case::Jury;
use crate::generate::{ReadyCases, mismatch_warnings};
use crate::keys::case_key;
use crate::membership::{Membership, SubtaskFormats, limited_subtasks};
use crate::score::{Grade, grader_input, parse_grader_output};
use crate::session::Session;
use crate::tool::{ToolCall, run_tool, tool_failure};
use crate::worker::Worker;
use judge_base::cache::Key;
use judge_base::model::text::shorten;
use judge_base::model::{
    Case, Error, Group, GroupGrader, Problem, Result, Role, TimeLimit, Warning,
};
use judge_compile::Built;

pub struct ReadyAssignment<'a> {
    pub jury: Jury<'a>,
    cases: CaseSource<'a>,
    /// For each case, the index of the case whose run gives its result. That is the case itself,
    /// unless it has a *twin*: an earlier case with the same files and rules.
    pub run_of: Vec<usize>,
    pub membership: Membership,
    /// How the cases differ from their recipes and their recorded hashes.
    pub mismatches: Vec<Warning>,
    /// The problem's groups with the cases that subtasks share, if they share any.
    extended_groups: Option<Group>,
    /// The programs that score groups, by their paths.
    graders: HashMap<&'a Path, Built>,
    /// The hash of each case, once `--incremental` has needed it.
    case_keys: OnceLock<Vec<OnceLock<Result<Key>>>>,
}

enum CaseSource<'a> {
    Own(ReadyCases<'a>),
    Other(&'a [Case]),
}

impl<'a> ReadyAssignment<'a> {
    pub fn new(session: &'a Session, assignment: &'a Assignment<'a>) -> Result<Self> {
        let problem = assignment.problem;
        let mut graders = HashMap::new();
        let groups = problem.groups().into_iter().flat_map(Group::flatten);
        for GroupGrader { program, .. } in groups.filter_map(|group| group.grader.as_deref()) {
            if !graders.contains_key(program.path.as_path()) {
                let built = session.build_needed(problem, program, Role::Grader)?;
                graders.insert(program.path.as_path(), built);
            }
        }
        let jury = Jury::new(session, problem)?;
        let mut membership = Membership::default();
        let mut mismatches = Vec::new();
        let (cases, run_of) = match &assignment.cases {
            Cases::Own(wanted) => {
                let ready = match assignment.time_limit {
                    TimeLimit::Fixed(_) => ReadyCases::unverified(&jury, wanted)?,
                    // A time limit is inferred from all cases, even if only some are wanted.
                    TimeLimit::Inferred(_) => {
                        ReadyCases::unverified(&jury, &Vec::from_iter(0..problem.cases().len()))?
                    }
                };
                mismatches = mismatch_warnings(&jury, &ready, wanted);
                let formats = SubtaskFormats::of(problem)?;
                membership = formats.membership(session, wanted, |index| ready.case(index))?;
                if wanted.len() == problem.cases().len() && !session.is_cancelled() {
                    refuse_empty_subtask(problem, &membership)?;
                }
                let cases = problem.cases().iter().enumerate();
                let run_of = cases.map(|(index, case)| case.duplicate_of.unwrap_or(index));
                (CaseSource::Own(ready), run_of.collect())
            }
            Cases::Other(cases) => (CaseSource::Other(cases), (0..cases.len()).collect()),
        };
        let shared = &membership.shared_cases;
        let mut extended_groups = None;
        if !shared.is_empty() {
            extended_groups = Some(problem.subtasks().groups(problem.cases(), shared));
        }
        Ok(Self {
            extended_groups,
            membership,
            mismatches,
            jury,
            cases,
            run_of,
            graders,
            case_keys: OnceLock::new(),
        })
    }

    /// The root of the groups by which these cases are scored, if they are in groups.
    pub fn groups(&self) -> Option<&Group> {
        match self.cases {
            CaseSource::Own(_) => self.extended_groups.as_ref().or(self.jury.problem.groups()),
            CaseSource::Other(_) => None,
        }
    }

    pub fn case(&self, index: usize) -> Case {
        match &self.cases {
            CaseSource::Own(ready) => ready.case(index),
            CaseSource::Other(cases) => cases[index].clone(),
        }
    }

    /// The hash of a case as it was when its hash was first asked for.
    pub fn first_case_key(&self, index: usize) -> Result<Key> {
        let no_keys = || vec![OnceLock::new(); self.run_of.len()];
        let key = &self.case_keys.get_or_init(no_keys)[index];
        key.get_or_init(|| self.current_case_key(index)).clone()
    }

    pub fn current_case_key(&self, index: usize) -> Result<Key> {
        case_key(&self.case(index), self.jury.problem.is_raw())
    }

    /// Has an ICPC package's grader combine the grades of a group's members.
    pub fn run_grader(
        &self,
        worker: &mut Worker,
        grader: &GroupGrader,
        members: &[Grade],
    ) -> Result<Grade> {
        let (session, problem) = (self.jury.session, self.jury.problem);
        let source = grader.program.path.as_path();
        let (built, args) = (&self.graders[source], &grader.args);
        let input = session.scratch.input(grader_input(members).as_bytes())?;
        worker.tool_folder.reset()?;
        let call = ToolCall { args, env: &[] };
        let (run, output) = run_tool(session, problem, worker, built, call, Some(&input))?;
        if !run.outcome.exited_with(0) {
            let (ending, stderr) = (tool_failure(&run.outcome), shorten(&run.stderr, 1000));
            return Err(Error::at(source, format!("the grader {ending}\n{stderr}")));
        }
        let text = output.text(200).map_err(Error::new)?;
        parse_grader_output(&text).ok_or_else(|| {
            let text = text.trim();
            let message = format!("the grader printed `{text}`, not a verdict and a score");
            Error::at(source, message)
        })
    }
}

/// Rejects a subtask with no cases, since its score would mean nothing.
fn refuse_empty_subtask(problem: &Problem, membership: &Membership) -> Result<()> {
    for subtask in limited_subtasks(problem) {
        let name = &subtask.name.value;
        if membership.cases_of(problem, name).is_empty() {
            let cause = format!("no case lies below `{name}` or meets its limits");
            let remedy = format!("add a [[generate]] with name = \"{name}/random\"");
            return Err(subtask.name.place.error(cause).remedy(remedy));
        }
    }
    Ok(())
}
