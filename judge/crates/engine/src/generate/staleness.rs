//! The one rule for every layout and command: a case that differs from its recipe or from its
//! recorded hash is *stale*, and nothing is proved on it.

use super::cached::ReadyCases;
use super::comparison::{ComparedCases, Mismatches};
use super::lock_check::{compare_with_known_hashes, compare_with_lock};
use super::recipe_check::{compare_with_originals, compare_with_recipes};
use crate::case::Jury;
use judge_base::model::{Result, TestSet, Warning, WarningKind};

/// How the cases with the `wanted` indices differ from what their problem says of them.
pub fn mismatches(jury: &Jury, ready: &ReadyCases, wanted: &[usize]) -> Result<Mismatches> {
    let (session, problem, authoring) = (jury.session, jury.problem, jury.problem.authoring());
    let mut found = Mismatches::default();
    if !authoring.says_how_cases_are_made() || problem.description().test_set != TestSet::Own {
        return Ok(found);
    }
    let cases = &ComparedCases::new(session, problem, ready, wanted);
    let not_in_lock = compare_with_lock(cases, &mut found)?;
    if let Some(known) = &authoring.known_hashes {
        compare_with_known_hashes(cases, known, &mut found)?;
    }
    if !session.options.trusts_stored {
        compare_with_originals(cases, &mut found)?;
        compare_with_recipes(cases, &not_in_lock, &mut found)?;
        compare_with_recipes(cases, &authoring.recipes_of_stored, &mut found)?;
    }
    session.fail_if_cancelled()?;
    Ok(found)
}

/// The same as warnings. Those of stale cases fail a run.
pub fn mismatch_warnings(jury: &Jury, ready: &ReadyCases, wanted: &[usize]) -> Vec<Warning> {
    let warnings = match mismatches(jury, ready, wanted) {
        Ok(found) => found.warnings(),
        Err(_) if jury.session.is_cancelled() => Vec::new(),
        Err(cause) => {
            let message = format!("the generated cases may be stale: {cause}");
            vec![Warning::new(WarningKind::StaleCases, message)]
        }
    };
    Vec::from_iter(warnings.into_iter().map(|it| jury.problem.label(it)))
}

impl<'a> ReadyCases<'a> {
    /// All the problem's cases. Fails if one is stale.
    pub fn of(jury: &Jury<'a>) -> Result<Self> {
        Self::of_some(jury, 0..jury.problem.cases().len())
    }

    /// The same for the cases with the `wanted` indices. No other may be asked for afterwards.
    pub fn of_some(jury: &Jury<'a>, wanted: impl IntoIterator<Item = usize>) -> Result<Self> {
        let wanted = Vec::from_iter(wanted);
        let ready = Self::unverified(jury, &wanted)?;
        ready.refuse_stale(jury, &wanted)?;
        Ok(ready)
    }

    /// Fails if a wanted case is stale. Returns warnings for those that could not be compared.
    pub fn refuse_stale(&self, jury: &Jury, wanted: &[usize]) -> Result<Vec<Warning>> {
        let warnings = mismatch_warnings(jury, self, wanted);
        let is_stale = |warning: &&Warning| warning.kind == WarningKind::StaleCases;
        match warnings.iter().find(is_stale) {
            Some(stale) => Err(stale.clone().into_error()),
            None => Ok(warnings),
        }
    }
}
