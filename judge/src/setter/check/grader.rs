//! Checks that each public grader works with a right solution. A public grader is the one in
//! `attachments/`, which contestants are given to test their functions with.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::CheckContext;
use judge_base::model::paths::{display_path, extension_of, name_of, stem_of};
use judge_base::model::{Case, Code, Faults, Finding, GraderFiles, Program, Result, Verdict};
use judge_base::sys::listing;
use judge_compile::{BuildError, BuildStyle, language_of};
use judge_engine::generate::Reference;
use judge_engine::{BuiltSolution, Jury};

pub fn check(context: &CheckContext) -> Result<Vec<Finding>> {
    let (jury, problem, cases) = (context.jury, context.problem, context.cases);
    let Some(grader) = &problem.description().solution_template.grader else {
        return Ok(Vec::new());
    };
    let folder = problem.origin().path.join("attachments");
    let attachments = listing::below(&folder, |_| true, &mut Faults::new());
    let mut findings = Vec::new();
    for (language, private) in &grader.by_language {
        let known = problem.languages().named(language);
        let extensions = known.map_or(&[][..], |language| &language.extensions);
        let is_source = |file: &&PathBuf| extensions.contains(&extension_of(file));
        let main_name = private.iter().find(is_source).map(|main| name_of(main));
        let is_grader = |file: &&PathBuf| {
            Some(name_of(file)) == main_name || stem_of(file).to_lowercase().contains("grader")
        };
        for main in attachments.iter().filter(is_source).filter(is_grader) {
            // Contestants have only the files beside the public grader: its headers, and their
            // copies of the private grader's other files.
            let is_part = |file: &&PathBuf| {
                let is_copy = private.iter().any(|own| name_of(own) == name_of(file));
                let is_header = extension_of(file).starts_with('h');
                file.parent() == main.parent() && !is_grader(file) && (is_copy || is_header)
            };
            let mut files = vec![main.clone()];
            files.extend(attachments.iter().filter(is_part).cloned());
            let public = GraderFiles {
                by_language: BTreeMap::from([(language.clone(), files)]),
                module: grader.module.clone(),
                constants: Arc::default(),
            };
            findings.push(try_out(jury, main, public, cases.first())?);
        }
    }
    Ok(findings)
}

/// Builds the public grader with the reference, or else with another right solution in its
/// language.
fn try_out(
    jury: &Jury,
    main: &Path,
    public: GraderFiles,
    sample: Option<&Case>,
) -> Result<Finding> {
    let (session, problem) = (jury.session, jury.problem);
    let name = display_path(main);
    let untried = |reason: &str| {
        Code::PublicGraderUntried.about(&name, format!("{name} was not tried: {reason}"))
    };
    let languages = problem.languages();
    let fits = |program: &Program| public.of(&language_of(program, languages)).is_some();
    let mut right = Vec::from_iter(problem.solutions());
    right.retain(|solution| solution.expectation.is_right() && fits(&solution.program));
    let reference = right
        .iter()
        .find(|each| problem.is_reference(&each.program));
    let Some(solution) = reference.or(right.first()) else {
        return Ok(untried("no right solution is in its language"));
    };
    let program = Program {
        grader: Some(Arc::new(public)),
        ..solution.program.clone()
    };
    let id = &solution.id;
    let cancelled = &|| session.is_cancelled();
    let built = match session.build(languages, &program, BuildStyle::QuickToBuild, cancelled) {
        Ok(built) => built,
        Err(BuildError::Rejected(cause)) => {
            let message = format!("{name} does not build with {id}:\n{cause}");
            return Ok(Code::PublicGraderFails.about(&name, message));
        }
        Err(BuildError::Unavailable(reason)) => return Ok(untried(&reason)),
        Err(BuildError::Failed(error)) => return Err(error),
    };
    // An interpreter finds a missing function only when it runs. Only a crash counts, since the
    // public grader may print something other than the real one does.
    if let Some(case) = sample
        && built.language().is_interpreted()
        && problem.task().interactor().is_none()
    {
        let solution = BuiltSolution::new(problem, &built, Reference::time_limit(session, problem));
        let result = jury.judge(&mut session.worker(), &solution, case);
        if result.verdict == Verdict::RuntimeError {
            let finding = Code::PublicGraderFails.about(&name, format!("{name} crashes with {id}"));
            return Ok(finding.with_run(result));
        }
    }
    Ok(Code::PublicGraderBuilds.about(&name, format!("{name} builds with {id}")))
}
