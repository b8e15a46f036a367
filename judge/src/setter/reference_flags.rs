//! Points out stored answers that depend on the command line.

use judge_base::model::{Code, Finding, Level, Problem};

/// The reference answers with `-D`, `--flags` and `--env`, since it may need them. But its answers
/// are stored and the flags are not, so a later run may find those answers wrong.
pub fn warning(problem: &Problem) -> Option<Finding> {
    let flags = &problem.authoring().reference.as_ref()?.user_flags;
    let mut given = Vec::new();
    for (flag, values) in [
        ("-D", flags.defines.len()),
        ("--flags", flags.words.len()),
        ("--env", flags.variables.len()),
    ] {
        if values > 0 {
            given.push(flag);
        }
    }
    if given.is_empty() || !problem.takes_answers() {
        return None;
    }
    let message = format!(
        "the reference answered with your {}, and may answer otherwise without; \
         `judge check` shows whether it does",
        given.join(" and ")
    );
    Some(Finding {
        level: Level::Suggestion,
        ..Code::Stored.says(message)
    })
}
