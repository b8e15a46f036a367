//! Runs a task's manager inside a shell script, which makes an ICPC interactor of it.
//!
//! A manager finds the case on stdin and in a file, talks to the solution through two pipes that its
//! arguments name, and prints a share of the points. The script gets the manager's command followed
//! by the interactor's arguments `INPUT ANSWER FEEDBACK_FOLDER`, and exits with 42 if the share is
//! above zero and with 43 if it is zero. With several processes, the names of their pipes follow.

use std::collections::BTreeSet;

use judge_base::model::text::shell_word;
use judge_base::model::{Language, Tool};

/// A copy of the language that runs its programs inside the script.
pub fn manager_language(
    language: Language,
    input_file: Option<String>,
    processes: usize,
) -> Language {
    let script = script(language.run.len(), input_file, processes);
    let shell = ["sh", "-c", &script, "sh"].map(str::to_owned);
    Language {
        name: format!("{} manager", language.name),
        run: [&shell[..], &language.run].concat(),
        ..language
    }
}

/// `words` is the number of words in the manager's command.
fn script(words: usize, input_file: Option<String>, processes: usize) -> String {
    let argument = |position: usize| format!("${{{position}}}");
    let arguments = |first: usize, count: usize| {
        String::from_iter((first..first + count).map(|at| format!("\"{}\" ", argument(at))))
    };
    let (manager, input, feedback) = (
        arguments(1, words),
        argument(words + 1),
        argument(words + 3),
    );
    // CMS always names the file `input.txt`, and task-maker names it after `infile`.
    let names = BTreeSet::from_iter(input_file.into_iter().chain(["input.txt".to_owned()]));
    let link = |name: String| format!(r#"ln -sf "{input}" ./{}"#, shell_word(&name));
    let mut steps = Vec::from_iter(names.into_iter().map(link));
    steps.push(format!(r#"score="{feedback}/score_multiplier.txt""#));
    if processes > 1 {
        let pipes = arguments(words + 4, 2 * processes);
        // A solution that has ended must not take the manager with it.
        steps.push("trap '' PIPE".to_owned());
        steps.push(format!(r#"{manager}{pipes}<"{input}" >"$score" || exit"#));
    } else {
        steps.push(over_standard_streams(&manager, &input));
    }
    steps.push(r#"exec awk '$1 ~ /^[0-9.]/ { exit ($1 > 0 ? 42 : 43) }' "$score""#.to_owned());
    steps.join("\n")
}

/// The lines that run the manager with its two pipes joined to the script's stdin and stdout.
/// [`Tool::PIPES_VARIABLE`] says which pipe is which, or asks the script to find that out.
fn over_standard_streams(manager: &str, input: &str) -> String {
    let mode = Tool::PIPES_VARIABLE;
    let lines = [
        // Files stand in for the pipes, until the manager opens one for writing and so empties it.
        &format!(r#"if [ "${mode}" = probe ]; then"#),
        "echo 'not written to' | tee first second >original",
        &format!(r#"{manager}first second <"{input}" >/dev/null &"#),
        "while kill -0 $! && cmp first original && cmp second original; do sleep 0.01; done",
        "exec cmp first original; fi",
        "pipes='/dev/fd/3 to_solution'",
        &format!(r#"[ "${mode}" != swapped ] || pipes='to_solution /dev/fd/3'"#),
        // Only `cat` holds our stdout, so the solution's input ends when the manager closes its pipe.
        "mkfifo to_solution || exit",
        "cat to_solution & relay=$!",
        "exec 3<&0 >/dev/null",
        &format!(r#"{manager}$pipes <"{input}" >"$score" || exit"#),
        // If the manager never opened its pipe, `cat` is still waiting for that.
        ": >to_solution & wait $relay; kill $! 2>/dev/null",
    ];
    lines.join("\n")
}
