//! The solutions of an export. Each is made self-contained, and filed under the verdict that it got
//! on the original problem.

use std::collections::BTreeMap;
use std::path::Path;

use super::context::{ExportContext, in_subfolder, read_bytes};
use super::graders::ExportedGraders;
use super::groups::FlatGroup;
use super::languages;
use super::names::{free_name, plain_name_or};
use super::verdict_folders::{ACCEPTED, folder_for};
use judge_base::model::paths::{extension_of, name_of, stem_of};
use judge_base::model::units::show_number;
use judge_base::model::{
    Code, FileAccess, Finding, Problem, ProblemResult, Program, Result, Role, Solution,
    SolutionResult, Verdict,
};
use judge_compile::Portable;
use judge_engine::Session;
use judge_layouts::export::{ExportTarget, FileMap, GraderSupport, is_plain_file_name};
use judge_layouts::is_built_in_language;

#[derive(Default)]
pub struct ExportedSolutions<'a> {
    pub files: FileMap,
    /// The main file or class of solutions that are folders, by their ids in the export.
    pub entry_points: BTreeMap<String, String>,
    /// Each solution's id in the export, with its result on the original problem.
    pub results: Vec<(String, &'a SolutionResult)>,
    /// A finding for each solution that should be right and fails, or should fail and is not caught.
    pub failed: Vec<Finding>,
}

impl ExportedSolutions<'_> {
    /// `stem` and `ending`, with a number between them if another solution has that id already.
    fn free_id(&self, stem: &str, ending: &str) -> String {
        free_name(stem, ending, |id| {
            self.results.iter().any(|(other, _)| other == id)
        })
    }
}

pub fn export<'a>(
    session: &Session,
    context: &ExportContext,
    original: &'a ProblemResult,
    groups: &[FlatGroup],
    graders: &ExportedGraders,
) -> Result<ExportedSolutions<'a>> {
    let (problem, target) = (context.problem, &context.target);
    let mut exported = ExportedSolutions::default();
    let mut has_accepted = false;
    for (solution, result) in problem.chosen_solutions().zip(&original.solutions) {
        let id = &result.id;
        if let Some(finding) = unexpected_result(context, solution, result)? {
            exported.failed.push(finding);
            continue;
        }
        if let Some(reason) = reason_to_leave_out(problem, solution, result) {
            context.note(format!("{id} is left out, since {reason}"));
            continue;
        }

        let program = self_contained(session, context, &solution.program)?;
        if let Some(reason) = reason_target_cannot_run(context, &program, graders) {
            context.note(format!("{id} is left out, since {reason}"));
            continue;
        }
        let extension = languages::extension(program.language(), main_file(&program));
        let folder = folder_for(target, result, groups);
        let stem = stem_in_export(context, solution, folder);
        let new_id = match shape(target, &program, graders) {
            SolutionShape::File(mut content) => {
                if is_java_named_after_task(target, &program) {
                    content = as_class_of_task(&context.label.name, &program, &content, graders);
                }
                let new_id = exported.free_id(&stem, &format!(".{extension}"));
                exported.files.insert(new_id.clone(), content);
                new_id
            }
            SolutionShape::Folder(files) if takes_folder(context, &program, &files) => {
                let new_id = exported.free_id(&stem, &format!("-{extension}"));
                exported.files.extend(in_subfolder(&new_id, files));
                if let Some(entry) = entry_point(&program) {
                    exported
                        .entry_points
                        .insert(new_id.clone(), entry.to_owned());
                }
                new_id
            }
            SolutionShape::Folder(_) => {
                context.note(format!(
                    "{id} is left out, since it has several files that {target} cannot take"
                ));
                continue;
            }
        };
        exported.results.push((new_id, result));
        has_accepted |= folder == ACCEPTED;
    }
    if !has_accepted && exported.failed.is_empty() {
        let cause = "no solution is accepted in full, so nothing could prove an export";
        return Err(context.error(cause).remedy("add a right one"));
    }
    Ok(exported)
}

/// The finding for a result that fails the export. A judge error or a failed reference ends it at once.
fn unexpected_result(
    context: &ExportContext,
    solution: &Solution,
    result: &SolutionResult,
) -> Result<Option<Finding>> {
    let (id, verdict, expected) = (&result.id, result.verdict, &result.expected);
    let place = result.place_of_verdict();
    let is_unexpected = result.as_expected == Some(false);
    let is_failed_reference = is_unexpected && context.problem.is_reference(&solution.program);
    if result.has_judge_error() || is_failed_reference {
        let error = context.error(format!("{id} gets {verdict}{place}, expected {expected}"));
        return Err(error.remedy("`judge check` says more"));
    }
    if !is_unexpected || is_still_caught(solution, result) {
        return Ok(None);
    }
    let score = match result.score {
        Some(score) => format!(" and {} points", show_number(score, 4)),
        None => String::new(),
    };
    let message = format!(
        "{id} gets {verdict}{place}{score}, expected {expected}; --solution can leave it out"
    );
    Ok(Some(Code::SolutionUnexpected.about(id, message)))
}

/// Whether a solution that is not as expected only fails in another way than it should. One that
/// passes, or earns points, shows that the export would judge contestants wrongly.
fn is_still_caught(solution: &Solution, result: &SolutionResult) -> bool {
    let earns_nothing = result.score.is_none_or(|score| score == 0.0);
    !solution.expectation.is_right() && result.verdict.is_failure() && earns_nothing
}

fn reason_to_leave_out(
    problem: &Problem,
    solution: &Solution,
    result: &SolutionResult,
) -> Option<String> {
    let all_have_grader = problem.description().solution_template.grader.is_some();
    if result.as_expected.is_none() {
        Some(format!("it cannot be judged here: {}", result.message))
    } else if result.as_expected == Some(false) {
        let (verdict, expected) = (result.verdict, &result.expected);
        Some(format!("it gets {verdict}, expected {expected}"))
    } else if solution.program.grader.is_some() && !all_have_grader {
        Some("it needs a grader that other solutions do without".to_owned())
    } else if result.verdict == Verdict::CompileError {
        Some("it does not compile".to_owned())
    } else {
        None
    }
}

fn reason_target_cannot_run(
    context: &ExportContext,
    program: &Portable,
    graders: &ExportedGraders,
) -> Option<&'static str> {
    let (target, language) = (&context.target, program.language());
    let needs_class = is_java_named_after_task(target, program) && graders.files.is_empty();
    if !is_built_in_language(language) {
        Some("only a judge.toml knows its language")
    } else if matches!(language, "java" | "kotlin") && !context.has_room_for_jvm() {
        Some("it would get no heap")
    } else if needs_class && context.label.name.starts_with(|c: char| c.is_ascii_digit()) {
        Some("its class would need the task's name, which starts with a digit")
    } else {
        None
    }
}

/// Whether this is a Java solution whose file the target names after the task.
fn is_java_named_after_task(target: &ExportTarget, program: &Portable) -> bool {
    target.graders == GraderSupport::OneSource && program.language() == "java"
}

/// A Java source that builds as `TASK.java`. Without a grader, the class `TASK` starts it.
fn as_class_of_task(
    task: &str,
    program: &Portable,
    source: &[u8],
    graders: &ExportedGraders,
) -> Vec<u8> {
    // The judge has named the file after its public class.
    let mut source = languages::without_public(source, &stem_of(main_file(program).as_ref()));
    if graders.files.is_empty() && program.class() != task {
        source.push(b'\n');
        source.extend(languages::java_launcher(task, program.class()));
    }
    source
}

/// Whether the target would build the solution from these files, as the judge does.
fn takes_folder(context: &ExportContext, program: &Portable, files: &FileMap) -> bool {
    if !context.target.submits_solutions {
        return context.target.has_solution_folders;
    }
    let language_of = |name: &str| {
        let language = context.problem.languages().of(name.as_ref(), "");
        language.map(|language| &language.name)
    };
    let own = language_of(main_file(program));
    let is_taken = |name: &String| {
        is_plain_file_name(name) && language_of(name).is_none_or(|it| Some(it) == own)
    };
    // `rustc` refuses to be given several sources.
    let is_rust = |name: &&String| extension_of(name.as_ref()) == "rs";
    files.keys().all(is_taken) && files.keys().filter(is_rust).count() < 2
}

/// The class or the script that starts the solution. A compiler finds the start of any other.
fn entry_point(program: &Portable) -> Option<&str> {
    if program.language() == "java" {
        Some(program.class())
    } else if program.build_command(false).is_none() {
        Some(main_file(program))
    } else {
        None
    }
}

/// The solution without its grader, and with its libraries in one file if the language allows that.
fn self_contained(
    session: &Session,
    context: &ExportContext,
    program: &Program,
) -> Result<Portable> {
    // Every solution of the problem is given these files, but only one that names them needs them.
    let text = read_bytes(&program.path).unwrap_or_default();
    let mut given_files = program.given_files.to_vec();
    given_files.retain(|(path, _)| memchr::memmem::find(&text, name_of(path).as_bytes()).is_some());
    let mut alone = Program {
        given_files: given_files.into(),
        grader: None,
        overlay: None,
        resources: Vec::new(),
        ..program.clone()
    };
    let portable = context.portable(session, &alone, Role::Solution)?;
    let is_source_with_libraries =
        portable.files.len() != 1 && !program.path.is_dir() && alone.given_files.is_empty();
    if !is_source_with_libraries || !portable.can_be_bundled() {
        return Ok(portable);
    }
    let (builder, is_cancelled) = (&session.builder, &|| session.is_cancelled());
    let (languages, drops_comments) = (context.problem.languages(), false);
    let bundle = builder.bundle(languages, program, drops_comments, is_cancelled);
    let bundle = bundle.map_err(|failure| failure.about(program, Role::Solution))?;
    if bundle.defect.is_some() {
        return Ok(portable);
    }
    alone.text = Some(bundle.bytes.into());
    alone.file_access = FileAccess::Alone;
    context.portable(session, &alone, Role::Solution)
}

fn main_file(program: &Portable) -> &str {
    program.compiled.first().map_or("", String::as_str)
}

/// The solution's path in the export, without an extension. `folder` is that of its verdict, so
/// `slow.py` becomes `time_limit_exceeded/slow`, or `time_limit_exceeded-slow` if the target has
/// no such folders. There the reference is called just `solution`.
fn stem_in_export(context: &ExportContext, solution: &Solution, folder: &str) -> String {
    let short_id = solution.id.strip_prefix(&format!("{folder}/"));
    let stem = Path::new(short_id.unwrap_or(&solution.id)).with_extension("");
    let name = plain_name_or(&stem.to_string_lossy(), "solution");
    if context.target.has_solution_folders {
        format!("{folder}/{name}")
    } else if folder == ACCEPTED && context.problem.is_reference(&solution.program) {
        "solution".to_owned()
    } else {
        format!("{folder}-{name}")
    }
}

enum SolutionShape {
    File(Vec<u8>),
    Folder(FileMap),
}

/// A solution is a folder if it has several files, or if its one file must keep a certain name.
fn shape(target: &ExportTarget, program: &Portable, graders: &ExportedGraders) -> SolutionShape {
    let code = program.icpc_code();
    let mut grader_files = FileMap::new();
    for (path, content) in &graders.files {
        if let Some(name) = path.strip_prefix(&format!("{code}/")) {
            grader_files.insert(name.to_owned(), content.clone());
        }
    }
    let copies_grader =
        target.graders == GraderSupport::IncludeFolderAndCopies && !grader_files.is_empty();

    let (main, class) = (main_file(program), program.class());
    let is_java = program.language() == "java";
    let mut required_name = graders.solution_names.get(code).cloned();
    if is_java {
        required_name.get_or_insert(name_of(Path::new(main)));
    }
    let mut files = program.files.clone();
    let is_one_file = files.len() == 1;
    if is_one_file && let Some((name, content)) = files.pop_first() {
        let must_keep_name = required_name.is_some() && target.has_solution_folders;
        if !copies_grader && !must_keep_name {
            return SolutionShape::File(content);
        }
        files.insert(required_name.unwrap_or(name), content);
    }
    // ICPC tools start `Main`, or the class that is named like the only file. For any other class
    // they need a launcher, unless a grader holds the entry point.
    let tools_find_class = class == "Main" || (is_one_file && main == format!("{class}.java"));
    if is_java && grader_files.is_empty() && !tools_find_class {
        let launcher = languages::java_launcher("Main", class);
        files.entry("Main.java".to_owned()).or_insert(launcher);
    }
    // Each tool knows only one of the usual names. Without it, it starts the first Python file.
    let is_python = matches!(program.language(), "python" | "pypy");
    if is_python && !is_one_file && grader_files.is_empty() {
        for name in languages::PYTHON_ENTRY_POINTS {
            let launcher = languages::python_launcher(main);
            files.entry(name.to_owned()).or_insert(launcher);
        }
    }
    if copies_grader {
        files.extend(grader_files);
    }
    SolutionShape::Folder(files)
}
