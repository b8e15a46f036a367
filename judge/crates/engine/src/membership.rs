//! Which cases each subtask holds: those of its folder, and others that meet its limits.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::generate::{format_of, narrowed};
use super::session::Session;
use judge_base::model::{Case, Id, Problem, Result, SharedCases, Subtask};
use judge_base::read;
use judge_input::{Coverage, Format};

/// The format, and what each subtask's limits leave of it.
pub struct SubtaskFormats<'a> {
    problem: &'a Problem,
    whole: Option<Format>,
    /// Only the subtasks that have limits. There is no format for empty ones.
    pub limited: Vec<(&'a Subtask, Option<Format>)>,
}

#[derive(Default)]
pub struct Membership {
    pub shared_cases: SharedCases,
    /// One sentence for each case that is not where its input says it should be.
    pub misfits: Vec<String>,
}

/// What is wrong with a case's input, if anything. A `raw` one is taken byte for byte.
pub fn flaw(
    format: &Format,
    case: &Case,
    raw: bool,
    coverage: &mut Coverage,
) -> Result<Option<String>> {
    Ok(format
        .validate(read::stored_text(&case.input, raw)?, coverage)
        .err()
        .map(|invalid| invalid.to_string()))
}

impl<'a> SubtaskFormats<'a> {
    pub fn of(problem: &'a Problem) -> Result<Self> {
        let whole = format_of(problem)?;
        let hosts = problem
            .subtasks()
            .declared
            .iter()
            .filter(|subtask| subtask.limits.is_some());
        let limited = hosts.map(|subtask| {
            Ok((
                subtask,
                whole
                    .as_ref()
                    .zip(subtask.narrowing())
                    .map(|(format, limits)| narrowed(format, limits))
                    .transpose()?,
            ))
        });
        Ok(Self {
            problem,
            limited: limited.collect::<Result<_>>()?,
            whole,
        })
    }

    /// The format as this subtask's limits narrow it, if they do.
    pub fn narrowed_for(&self, name: &str) -> Option<&Format> {
        let (_, format) = self
            .limited
            .iter()
            .find(|(subtask, _)| subtask.name.value.as_str() == name)?;
        format.as_ref()
    }

    /// How the case breaks the limits of the subtask in whose folder it lies.
    pub fn breach(&self, case: &Case, raw: bool) -> Result<Option<String>> {
        match self
            .limited
            .iter()
            .find(|(subtask, _)| case.id.is_within(&subtask.name.value))
        {
            Some((subtask, Some(format))) => Ok(flaw(format, case, raw, &mut Coverage::default())?
                .map(|flaw| format!("it breaks the limits of {}: {flaw}", subtask.name.value))),
            _ => Ok(None),
        }
    }

    /// The other subtasks that hold the case.
    pub fn hosts(&self, case: &Case) -> Result<Vec<&'a Subtask>> {
        let mut hosts = Vec::new();
        for (subtask, format) in self
            .limited
            .iter()
            .filter(|(subtask, _)| subtask.may_share(&case.id))
        {
            let refusal = format
                .as_ref()
                .map(|format| {
                    flaw(
                        format,
                        case,
                        self.problem.is_raw(),
                        &mut Coverage::default(),
                    )
                })
                .transpose()?;
            hosts.extend(refusal.flatten().is_none().then_some(*subtask));
        }
        Ok(hosts)
    }

    /// `case` gives each of the `wanted`.
    pub fn membership(
        &self,
        session: &Session,
        wanted: &[usize],
        case: impl Fn(usize) -> Case + Sync,
    ) -> Result<Membership> {
        let mut membership = Membership::default();
        if self.limited.is_empty() {
            return Ok(membership);
        }
        let places = session.map(wanted, |_, index| self.place(&case(*index)))?;
        for (index, place) in wanted.iter().zip(places) {
            let (hosts, misfit) = place?;
            for host in hosts {
                membership
                    .shared_cases
                    .entry(host.name.value.clone())
                    .or_default()
                    .insert(*index);
            }
            membership.misfits.extend(misfit);
        }
        Ok(membership)
    }

    fn place(&self, case: &Case) -> Result<(Vec<&'a Subtask>, Option<String>)> {
        let (hosts, raw) = (self.hosts(case)?, self.problem.is_raw());
        let could_fit = self
            .limited
            .iter()
            .any(|(subtask, format)| format.is_some() && subtask.may_share(&case.id));
        let misfit = match (self.breach(case, raw)?, &self.whole) {
            (Some(breach), _) => Some(format!("{} is invalid: {breach}", case.id)),
            (None, Some(whole))
                if could_fit && hosts.iter().all(|host| host.narrowing().is_none()) =>
            {
                flaw(whole, case, raw, &mut Coverage::default())?.map(|flaw| {
                    format!(
                        "{} is invalid, so nothing tells which limits it meets: {flaw}",
                        case.id
                    )
                })
            }
            _ => None,
        };
        Ok((hosts, misfit))
    }
}

impl Membership {
    /// By index.
    pub fn cases_of(&self, problem: &Problem, subtask: &Id) -> Vec<usize> {
        let is_held = |index: &usize| {
            problem.cases()[*index].id.is_within(subtask)
                || self
                    .shared_cases
                    .get(subtask)
                    .is_some_and(|shared_cases| shared_cases.contains(index))
        };
        (0..problem.cases().len()).filter(is_held).collect()
    }

    pub fn ids_of(&self, problem: &Problem, subtask: &Id) -> Arc<BTreeSet<Id>> {
        Arc::new(
            self.cases_of(problem, subtask)
                .into_iter()
                .map(|index| problem.cases()[index].id.clone())
                .collect(),
        )
    }
}
