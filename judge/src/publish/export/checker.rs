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
use judge_layouts::export::{DefaultComparison, ExportFolder, ExportTarget, FileMap, GroupArgs};

pub struct ExportedChecker {
    /// Empty if the target's default comparison serves.
    pub files: FileMap,
    /// The checker's arguments for each group.
    pub args: Vec<GroupArgs>,
    /// Whether the checker says what each accepted output earns.
    pub gives_scores: bool,
    pub has_adapter: bool,
}

pub fn export(
    session: &Session,
    context: &ExportContext,
    groups: &[FlatGroup],
) -> Result<ExportedChecker> {
    let programs = judging_programs(session, context)?;
    note_needed_languages(context, &programs);
    let traits = CheckerTraits::of(context, &programs);
    let gives_scores = traits.scores != Scores::None && context.problem.is_scored();

    let unscored = CheckerTraits {
        scores: Scores::None,
        ..traits
    };
    let plain_args = CheckerArgs::new(context, groups, unscored)?;
    // Only the adapter passes a score on, or makes a partial one a wrong answer.
    let needs_adapter = traits.scores != Scores::None || !plain_args.are_all_passed();
    let unadapted = match &programs[..] {
        [] if plain_args.built_in.len() > 1 => {
            return Err(context.refusal("a comparison that differs between the cases of a group"));
        }
        [] => Some(FileMap::new()),
        [only] if !needs_adapter && runs_directly(context, only) => {
            Some(only.program.files.clone())
        }
        _ => None,
    };
    if let Some(files) = unadapted {
        return Ok(ExportedChecker {
            files,
            args: plain_args.by_group,
            gives_scores,
            has_adapter: false,
        });
    }

    let args = CheckerArgs::new(context, groups, traits)?;
    let mut files = adapter::sources(context, &programs, &args.built_in)?;
    if !context.target.builds_checker {
        files = with_executable(session, context, files)?;
    }
    Ok(ExportedChecker {
        files,
        args: args.by_group,
        gives_scores,
        has_adapter: true,
    })
}

/// Notes each program whose language the target may lack.
fn note_needed_languages(context: &ExportContext, programs: &[JudgingProgram]) {
    for JudgingProgram { program, .. } in programs {
        let language = program.language();
        let is_sure_to_run = if context.target.builds_checker {
            languages::is_always_installed(language)
        } else {
            // These become static executables.
            ["c", "cpp", "rust", "go"].contains(&language)
        };
        if !is_sure_to_run && !program.has_scripts {
            context.note(format!(
                "the checker is in {language}, which the contest system must have"
            ));
        }
    }
}

/// Whether the target would build and call the program as the judge does.
fn runs_directly(context: &ExportContext, judging: &JudgingProgram) -> bool {
    let (problem, target, program) = (context.problem, &context.target, &judging.program);
    let language = problem.languages().named(program.language());
    let has_users_flags = language.is_some_and(|language| !language.flags.is_empty());
    // The problem takes no score, but a target may complain of one. The adapter drops it.
    let may_give_score = program.mentions("score");
    // A program that joins the folder's name to `nextpass.in` would write somewhere else.
    let may_lose_pass =
        context.is_interactive() && problem.passes() > 1 && !target.interactor_folder_has_slash;
    // The adapter gives a checker a folder to write in, as the judge does.
    let may_fail_to_write = !context.is_interactive() && target.has_read_only_checker_folder;
    speaks_protocol(target, judging.protocol)
        && build_folder::builds_unaided(program)
        && !(has_users_flags || may_give_score || may_lose_pass || may_fail_to_write)
}

/// Whether the target can take the source of a program in this protocol.
fn speaks_protocol(target: &ExportTarget, protocol: Protocol) -> bool {
    target.builds_checker && protocol == target.protocol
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
    let name = if context.has_manager() {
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
    fn only_an_icpc_checker_can_do_without_the_adapter() {
        for (protocol, expected) in [
            (Protocol::Icpc, "kattis icpc domjudge"),
            (Protocol::Testlib, ""),
            (Protocol::Cms, ""),
        ] {
            let targets = targets_where(|target| speaks_protocol(target, protocol));
            assert_eq!(targets, expected, "{protocol:?}");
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
