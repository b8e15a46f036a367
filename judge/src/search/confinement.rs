//! Keeping a search within one subtask.

use super::inputs::Inputs;
use judge_base::model::{Case, Error, Id, Problem, Result, Subtask};
use judge_engine::generate::narrowed;
use judge_engine::{Session, Validation};

/// The subtask that a flag names, or else the one that a case of this name would lie in.
pub fn subtask_for<'a>(
    problem: &'a Problem,
    named: Option<&str>,
    saved_as: Option<&str>,
) -> Result<Option<&'a Subtask>> {
    let fault = |cause: String| Error::at(&problem.origin().path, cause);
    let named = named
        .map(|name| problem.subtasks().named(name))
        .transpose()
        .map_err(fault)?;
    let home = saved_as.and_then(|name| problem.subtasks().of(&Id::new(format!("{name}-1"))));
    match (named, home) {
        (Some(named), Some(home))
            if named.name.value != home.name.value && home.limits.as_deref() != Some(&[]) =>
        {
            Err(fault(format!(
                "what is found in {} may break the limits of {}",
                named.name.value, home.name.value
            ))
            .remedy(format!("give --save a name below {}", named.name.value)))
        }
        _ => Ok(named.or(home)),
    }
}

impl<'a> Inputs<'a> {
    /// A subtask without limits is best known by its own generator, and shrinking within the whole format could leave it.
    pub fn within(
        session: &'a Session,
        problem: &'a Problem,
        mut validation: Validation<'a>,
        subtask: Option<&Subtask>,
    ) -> Result<Self> {
        let is_own = |name: &Id| {
            subtask.is_some_and(|subtask| {
                subtask.limits.is_none() && name.is_within(&subtask.name.value)
            })
        };
        let own = problem
            .authoring()
            .generate
            .iter()
            .filter(|block| is_own(&block.name))
            .find_map(|block| block.generator.clone());
        validation.format.take_if(|_| own.is_some());
        Self::new(session, problem, validation, own)
    }

    /// Gives those of the cases that the subtask holds.
    pub fn confine(
        &mut self,
        problem: &Problem,
        subtask: &Subtask,
        cases: Vec<Case>,
    ) -> Result<Vec<Case>> {
        let name = &subtask.name.value;
        self.is_confined = true;
        self.rules = problem.subtasks().rules_of(name);
        match (subtask.narrowing(), &self.validation.format) {
            (Some(limits), Some(format)) => {
                self.validation.format = Some(narrowed(format, limits)?)
            }
            _ if subtask.limits.is_none() => self.notes.push(format!("{name} has no `limits`: check that an input found here meets what that subtask promises")),
            _ => {}
        }
        if subtask.narrowing().is_some() {
            self.notes
                .push(format!("the search kept within the limits of {name}"));
        }
        let mut held = Vec::new();
        for case in cases {
            if case.id.is_within(name)
                || self
                    .validation
                    .subtasks
                    .hosts(&case)?
                    .iter()
                    .any(|host| host.name.value == *name)
            {
                held.push(case);
            }
        }
        Ok(held)
    }
}
