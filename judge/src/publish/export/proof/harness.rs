//! The *harness*: a script that stands in for the target around an export's adapter. It starts the
//! adapter as the target would, and makes a judge error of any reply that the target would refuse
//! or miscount.

use std::path::Path;

use crate::publish::export::context::{in_subfolder, read_bytes, read_folder};
use judge_base::model::{Checker, Faults, Problem, Protocol, Role, Tool};
use judge_engine::Session;
use judge_layouts::export::{ExportFolder, ExportTarget, FileMap, ScoreForm};

/// Calls a CMS manager as an ICPC interactor. The harness's own folder is read-only in the sandbox,
/// and `TMPDIR` stands for the manager's `/dev/shm`.
const MANAGER: &str = r#"cd "${0%/*}"
exec 3<&0 4>&1
./one-process ./adapter /dev/fd/3 /dev/fd/4 <"$1" >"$3/score_multiplier.txt" || exit 1
exec awk '{ exit ($1 > 0 ? 42 : 43) }' "$3/score_multiplier.txt"
"#;

/// The same for several processes, whose pipes the judge names after the usual arguments.
const MANAGER_OF_SEVERAL: &str = r#"cd "${0%/*}"
input=$1 score=$3/score_multiplier.txt
shift 3
./one-process ./adapter "$@" <"$input" >"$score" || exit 1
exec awk '{ exit ($1 > 0 ? 42 : 43) }' "$score"
"#;

/// The export with its adapter behind a harness, which is written into the new `folder`.
pub fn around(
    session: &Session,
    export: &Problem,
    target: &ExportTarget,
    gives_scores: bool,
    folder: &Path,
) -> Result<Problem, Faults> {
    let mut description = export.description().clone();
    let is_interactive = description.interactor.is_some();
    let Some(Tool { program, .. }) = export.task().tools().next() else {
        return Problem::new(description);
    };
    // Only the executable is taken, since targets move it away from the other files. Its sources
    // tell the sandbox which toolchains it may need.
    let (executable, sources);
    if target.builds_checker {
        let built = session.build_needed(export, program, Role::Checker)?;
        executable = read_bytes(&built.folder().join("run"))?;
        sources = program.path.clone();
    } else {
        executable = read_bytes(&program.path)?;
        sources = program.path.with_file_name("source");
    }
    let mut files: FileMap = in_subfolder("source", read_folder(&sources)?);
    files.insert("adapter".to_owned(), executable);

    let mut add_script = |name: &str, text: &str| {
        files.insert(name.to_owned(), format!("#!/bin/sh\n{text}").into_bytes())
    };
    let (mut protocol, processes) = (Protocol::Icpc, export.task().processes());
    if target.protocol == Protocol::Icpc {
        add_script("run", &icpc_script(target, gives_scores));
    } else if is_interactive {
        let script = if processes > 1 {
            MANAGER_OF_SEVERAL
        } else {
            MANAGER
        };
        add_script("run", script);
        add_script("build", "gcc -o one-process one-process.c\n");
        let source = include_bytes!("one-process.c");
        files.insert("one-process.c".to_owned(), source.into());
    } else {
        add_script("run", "exec \"${0%/*}/adapter\" \"$@\"\n");
        protocol = target.protocol;
    }
    ExportFolder(folder).write_all("", &files)?;
    let harness = Tool {
        processes,
        ..Tool::new(folder, protocol)
    };
    if is_interactive {
        description.interactor = Some(harness);
    } else {
        description.checker = Checker::Programs(vec![harness]);
    }
    Problem::new(description)
}

/// Runs an ICPC checker or interactor, and holds it to the target's rules for the score's file.
fn icpc_script(target: &ExportTarget, gives_scores: bool) -> String {
    // The harness's own folder is read-only, as the working folder of DOMjudge's checkers is.
    let mut script = "cd \"${0%/*}\"\n".to_owned();
    script += "\"${0%/*}/adapter\" \"$@\"\ncode=$?\ncd \"$3\"\n";
    if target.score_form == ScoreForm::Points {
        script += "rm -f score_multiplier.txt\n";
    }
    script += if gives_scores && target.skips_unscored_cases {
        r#"[ $code != 42 ] && [ $code != 43 ] || [ -e score.txt ] && exit $code
echo 'it left no score.txt, so the case would not count in its group' >&2
"#
    } else {
        r#"[ -e score.txt ] || [ -e score_multiplier.txt ] && [ $code = 43 ] || exit $code
echo 'it gave a score to an output that it rejected' >&2
"#
    };
    script + "exit 1\n"
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use judge_base::sys::{SYSTEM, System};

    #[test]
    fn a_reply_that_the_target_would_miscount_is_a_judge_error() {
        if SYSTEM == System::Windows {
            return;
        }
        let (kattis, icpc) = (ExportTarget::KATTIS, ExportTarget::ICPC);
        let domjudge = ExportTarget::DOMJUDGE;
        for (target, file, code, expected) in [
            (kattis, "score.txt", 42, 42),
            (kattis, "other", 43, 43),
            (kattis, "score.txt", 43, 1),
            (icpc, "score_multiplier.txt", 43, 1),
            (domjudge, "score.txt", 43, 43),
            (domjudge, "other", 43, 1),
            (domjudge, "other", 42, 1),
            (domjudge, "score_multiplier.txt", 42, 1),
            (domjudge, "other", 5, 5),
        ] {
            let folder = tempfile::tempdir().unwrap();
            // A function takes the adapter's place, so that no program has to be written.
            let script = icpc_script(&target, true).replace("\"${0%/*}/adapter\"", "adapter");
            let script = format!("adapter() {{ echo 1 >{file}; return {code}; }}\n{script}");
            let mut shell = Command::new("sh");
            shell.args(["-c", &script, "./run", "in", "ans", "."]);
            let status = shell.current_dir(&folder).output().unwrap().status;
            assert_eq!(status.code(), Some(expected), "{target} {file} {code}");
        }
    }
}
