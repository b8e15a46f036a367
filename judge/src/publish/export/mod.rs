//! `judge export`: packages a problem for a contest system, and proves the package by judging it.
//!
//! Start with [`export`], which calls each stage in turn. A stage puts one part of the problem into
//! the target's terms, by the facts in the table of [`ExportTarget`]s. What a target cannot express
//! is a *refusal* if it could change a verdict, and otherwise an *omission*, which the user is told
//! of. A writer in the `layouts` crate then lays the parts out, and `proof` judges them by the
//! target's rules.

mod adapter;
mod attachments;
mod build_folder;
mod checker;
mod checker_args;
mod context;
#[cfg(test)]
mod fixtures;
mod graders;
mod groups;
mod languages;
mod metadata;
mod names;
mod package_statements;
mod proof;
mod refusals;
mod samples;
mod score_terms;
mod solutions;
mod statements;
mod validators;
mod verdict_folders;

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

pub use attachments::ATTACHMENT_FOLDERS;
use context::ExportContext;
pub use names::{label, refuse_equal_names, short_name};

use judge_base::cache::Cache;
use judge_base::model::{
    Case, Code, Context, Error, Faults, Finding, Problem, Result, ok_if_no_faults,
};
use judge_base::sys::{folders, sealed};
use judge_base::wording::ContestPhrases;
use judge_engine::generate::{ReadyCases, Reference, dialogues};
use judge_engine::{Jury, ScratchFile, Session, Validation};
use judge_layouts::export::{
    ExportFolder, ExportTarget, ExportedGroup, ExportedProblem, PackageLayout, ProblemLabel,
};
use judge_layouts::{cms, icpc};

/// What is the same for all problems of an export.
pub struct ExportSettings {
    pub target: ExportTarget,
    /// The codes of the languages whose statements are wanted. Empty if all are.
    pub languages: Vec<String>,
    pub phrases: ContestPhrases,
}

/// Writes the problem into the new `folder`, and proves it there.
pub fn export(
    session: &Session,
    cache: Arc<Cache>,
    problem: &Problem,
    label: &ProblemLabel,
    settings: &ExportSettings,
    folder: &Path,
) -> Result<Vec<Finding>, Faults> {
    let target = settings.target;
    let jury = &Jury::new(session, problem)?;
    let all_cases = Vec::from_iter(0..problem.cases().len());
    let ready = ReadyCases::unverified(jury, &all_cases)?;
    let not_compared = ready.refuse_stale(jury, &all_cases)?;
    let mut context = ExportContext {
        problem,
        target,
        label: label.clone(),
        cases: ready.all(),
        omissions: Default::default(),
    };
    refusals::check(&context)?;
    dialogues::refuse_stale(jury, &context.cases)?;
    super::statement::refuse_generated_shown_files(session, problem)?;
    for warning in not_compared {
        context.note(warning.message);
    }
    let validation = Validation::new(session, problem)?;
    let invalid =
        validators::invalid_cases(session, &validation, &context.cases, problem.is_raw())?;
    if !invalid.is_empty() {
        let finding = |(case, complaint): (&Case, String)| {
            Code::InputInvalid.about(&case.id, format!("{} is invalid: {complaint}", case.id))
        };
        return Ok(invalid.into_iter().map(finding).collect());
    }
    context
        .omissions
        .get_mut()
        .extend(validation.skipped.clone());
    let groups = groups::export(session, &context)?;
    let checker = checker::export(session, &context, &groups)?;
    let validators = validators::export(session, &context, &validation, &groups)?;
    let graders = graders::export(session, &context)?;
    let statements = statements::export(session, &context, &settings.languages, &settings.phrases)?;
    let _answer_files = add_missing_answers(jury, &mut context.cases)?;

    // Solutions are filed by their results on the original, which the proof compares with too.
    let (original, run) = proof::judge_all(session, problem);
    ok_if_no_faults(run.errors, ())?;
    for warning in run.warnings {
        context.note(warning);
    }
    let solutions = solutions::export(session, &context, &original, &groups, &graders)?;
    if !solutions.failed.is_empty() {
        return Ok(solutions.failed);
    }

    let groups = groups.into_iter().zip(checker.args).zip(validators.args);
    let groups = groups.map(|((group, checker_args), validator_args)| ExportedGroup {
        folder: group.folder,
        points: group.points,
        is_sum: group.is_sum,
        cases: group.cases,
        checker_args,
        validator_args,
    });
    let (input_file, output_file) = problem.task().files();
    let exported = ExportedProblem {
        target,
        about: metadata::about(&context),
        limits: metadata::limits(&context, &original),
        tool_time: problem.tool_limits().cpu,
        passes: problem.passes(),
        input_file: input_file.map(str::to_owned),
        output_file: output_file.map(str::to_owned),
        is_interactive: context.is_interactive(),
        is_scored: problem.is_scored(),
        gives_scores: checker.gives_scores,
        raw: problem.is_raw(),
        shown_files: metadata::shown_files(&context),
        unjudged_samples: metadata::unjudged_samples(&context),
        attachments: attachments::export(&context)?,
        groups: groups.collect(),
        languages: graders.languages,
        checker: checker.files,
        validators: validators.files,
        graders: graders.files,
        solutions: solutions.files,
        entry_points: solutions.entry_points,
        statements,
        label: context.label,
        cases: context.cases,
    };
    let origins = match target.layout {
        PackageLayout::ItalyYaml => cms::write(&exported, &ExportFolder(folder))?,
        _ => icpc::write(&exported, &ExportFolder(folder))?,
    };

    let proof = proof::Proof {
        original: problem,
        origins: &origins,
        solutions: &solutions.results,
        target,
        has_adapter: checker.has_adapter,
        gives_scores: checker.gives_scores,
    };
    let mut findings = context.omissions.into_inner();
    findings.extend(proof.findings(session, cache, folder)?);
    Ok(findings)
}

/// Has the reference answer the cases that have no answer. A checker may need none, but ICPC tools
/// show an answer with each sample and try the checker on every answer. The new files last as long
/// as the result is kept.
fn add_missing_answers(jury: &Jury, cases: &mut [Case]) -> Result<Vec<ScratchFile>> {
    let problem = jury.problem;
    let mut unanswered: Vec<_> = cases.iter_mut().collect();
    unanswered.retain(|case| case.answer.is_none());
    let has_reference = problem.authoring().reference.is_some();
    if unanswered.is_empty() || !has_reference || problem.task().interactor().is_some() {
        return Ok(Vec::new());
    }
    let reference = Reference::of(jury.session, problem)?;
    let answers = jury.session.map(&unanswered, |worker, case| {
        reference.needed_answer(jury, worker, case)
    })?;
    let answers = answers.into_iter().collect::<Result<Vec<_>>>()?;
    for (case, answer) in unanswered.iter_mut().zip(&answers) {
        case.answer = Some(answer.path.clone());
    }
    Ok(answers)
}

/// Refuses a contest of scored and pass-fail problems, if the target's contests hold only one kind.
pub fn refuse_mixed_contest(problems: &[&Problem], target: ExportTarget) -> Result<()> {
    let scored = problems.iter().find(|problem| problem.is_scored());
    let pass_fail = problems.iter().find(|problem| !problem.is_scored());
    if target.has_scoreboard_type
        && let (Some(scored), Some(pass_fail)) = (scored, pass_fail)
    {
        let (scored, pass_fail) = (scored.id(), pass_fail.id());
        let cause = format!(
            "{target} cannot express a contest in which {scored} is scored and {pass_fail} is not"
        );
        return Err(
            Error::new(cause).remedy("export each kind by itself, or give every problem points")
        );
    }
    Ok(())
}

/// Makes a contest of the exported problems that lie in `folder` under their short names.
pub fn complete_contest(
    title: &str,
    labels: &[ProblemLabel],
    is_scored: bool,
    target: ExportTarget,
    folder: &Path,
) -> Result<()> {
    if target.imports_flat_zips {
        for label in labels {
            replace_with_zip(&folder.join(&label.name))?;
        }
    }
    let (name, out) = (&short_name(title), &ExportFolder(folder));
    match target.layout {
        PackageLayout::ItalyYaml => cms::write_contest(name, title, labels, out),
        _ => icpc::write_contest(name, title, labels, is_scored, &target, out),
    }
}

fn replace_with_zip(folder: &Path) -> Result<()> {
    let path = folder.with_extension("zip");
    let archive = File::create_new(&path).at(&path)?;
    sealed::zip(folder, "", &archive, false)?;
    folders::remove_tree(folder).at(folder)
}
