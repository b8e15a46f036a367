//! What judges an output on the target: the target's default comparison, the problem's checker as
//! it is, or the problem's programs behind the *adapter*, which translates their protocols.

use super::adapter::{self, JudgingProgram};
use super::checker_args::{CheckerArgs, CheckerTraits, Scores};
use super::context::{ExportContext, in_subfolder, read_bytes};
use super::groups::FlatGroup;
use super::{build_folder, languages};
use judge_base::model::{Comparison, FileAccess, Program, Protocol, Result, Role};
use judge_base::sys::{SYSTEM, System};
use judge_engine::Session;
use judge_layouts::export::{DefaultComparison, ExportFolder, ExportTarget, FileMap};

pub struct ExportedChecker {
    /// Empty if the target's default comparison serves.
    pub files: FileMap,
    /// The checker's arguments for each group.
    pub args: Vec<Vec<String>>,
    /// Whether the checker says what each accepted output earns.
    pub gives_scores: bool,
}

pub fn export(
    session: &Session,
    context: &ExportContext,
    groups: &[FlatGroup],
) -> Result<ExportedChecker> {
    let target = &context.target;
    let programs = judging_programs(session, context)?;
    let traits = CheckerTraits::of(context, &programs);
    let args = CheckerArgs::new(context, groups, traits)?;
    let gives_scores = traits.scores != Scores::None && context.problem.is_scored();
    if gives_scores && groups.iter().any(|group| group.has_required_cases) {
        context.note(
            "a group holds the cases that it requires, so a partial score on one of those lowers \
             its own",
        );
    }
    for JudgingProgram { program, .. } in &programs {
        let language = program.language();
        let builds_anywhere = program.has_scripts || languages::is_always_installed(language);
        if target.builds_checker && !builds_anywhere {
            context.note(format!(
                "the checker is in {language}, which the contest system must have"
            ));
        }
    }
    let has_answers = context.cases.iter().any(|case| case.answer.is_some());
    if context.is_interactive() && has_answers && !target.interactor_gets_answer {
        // "Manager" is CMS's word for an interactor.
        context
            .note("a manager sees no answer, so the interactor and the checker get an empty one");
    }

    let files = match &programs[..] {
        [] => FileMap::new(),
        [JudgingProgram { program, protocol }]
            if runs_directly(target, *protocol, traits.scores)
                && build_folder::builds_unaided(program) =>
        {
            program.files.clone()
        }
        _ => {
            let sources = adapter::sources(context, &programs, &args.fixed);
            if target.builds_checker {
                sources
            } else {
                with_executable(session, context, sources)?
            }
        }
    };
    Ok(ExportedChecker {
        files,
        args: args.by_group,
        gives_scores,
    })
}

/// Whether the target can call a program of this protocol without the adapter. Scores always need
/// the adapter, which converts them to the target's form.
fn runs_directly(target: &ExportTarget, protocol: Protocol, scores: Scores) -> bool {
    target.builds_checker && protocol == target.protocol && scores == Scores::None
}

fn is_default_comparison(target: &ExportTarget, comparison: Comparison) -> bool {
    match comparison {
        Comparison::Tokens(_) => target.default_comparison == DefaultComparison::Tokens,
        Comparison::Lines => target.default_comparison == DefaultComparison::Lines,
        Comparison::Exact => false,
    }
}

/// The interactor, and then the checkers. A comparison that the target lacks becomes `compare.cpp`.
fn judging_programs(session: &Session, context: &ExportContext) -> Result<Vec<JudgingProgram>> {
    let task = context.problem.task();
    let mut programs = Vec::new();
    let mut add = |program: &Program, protocol| {
        if protocol == Protocol::Cph {
            return Err(context.refusal("a checker in the cph protocol"));
        }
        let program = context.portable(session, program, Role::Checker)?;
        programs.push(JudgingProgram { program, protocol });
        Ok(())
    };
    for tool in task.interactor().into_iter().chain(task.checkers()) {
        add(&tool.program, tool.protocol)?;
    }
    if let Some(comparison) = task.comparison()
        && !is_default_comparison(&context.target, comparison)
    {
        let program = Program {
            text: Some(include_bytes!("compare.cpp").as_slice().into()),
            file_access: FileAccess::Alone,
            ..Program::at(session.scratch.path().join("compare.cpp"))
        };
        add(&program, Protocol::Icpc)?;
    }
    Ok(programs)
}

/// Builds the adapter for a target that takes only an executable. The sources go along in
/// `source/`, so that it can be built again on another machine.
fn with_executable(
    session: &Session,
    context: &ExportContext,
    sources: FileMap,
) -> Result<FileMap> {
    if SYSTEM != System::Linux {
        let cause =
            format!("CMS needs its checker as a Linux program, which {SYSTEM} cannot build");
        return Err(context.error(cause).remedy("export it on Linux"));
    }
    let folder = session.scratch.folder("checker");
    ExportFolder(&folder.path).write_all("", &sources)?;
    let program = Program {
        scripts: true,
        file_access: FileAccess::Alone,
        ..Program::at(&folder.path)
    };
    let built = session.build_needed(context.problem, &program, Role::Checker)?;
    // CMS looks for the program under these names.
    let name = if context.is_interactive() {
        "manager"
    } else {
        "checker"
    };
    let mut files = in_subfolder("source", sources);
    files.insert(name.to_owned(), read_bytes(&built.folder().join("run"))?);
    Ok(files)
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use judge_base::model::TokenRules;

    fn targets_where(holds: impl Fn(&ExportTarget) -> bool) -> String {
        let targets = ExportTarget::value_variants()
            .iter()
            .filter(|target| holds(target));
        Vec::from_iter(targets.map(|target| target.name)).join(" ")
    }

    #[test]
    fn only_an_icpc_checker_without_scores_needs_no_adapter() {
        for (protocol, scores, expected) in [
            (Protocol::Icpc, Scores::None, "kattis icpc domjudge"),
            (Protocol::Icpc, Scores::Shares, ""),
            (Protocol::Icpc, Scores::Points, ""),
            (Protocol::Testlib, Scores::None, ""),
            (Protocol::Cms, Scores::None, ""),
        ] {
            let targets = targets_where(|target| runs_directly(target, protocol, scores));
            assert_eq!(targets, expected, "{protocol:?} {scores:?}");
        }
    }

    #[test]
    fn a_comparison_needs_no_checker_only_where_it_is_the_default() {
        for (comparison, expected) in [
            (
                Comparison::Tokens(TokenRules::default()),
                "kattis icpc domjudge",
            ),
            (Comparison::Lines, "cms"),
            (Comparison::Exact, ""),
        ] {
            assert_eq!(
                targets_where(|target| is_default_comparison(target, comparison)),
                expected
            );
        }
    }
}
