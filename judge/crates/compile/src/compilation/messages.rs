//! Reading a compiler's messages: its warnings, and the files that it missed.

use judge_source::contains_any;

const MAX_WARNINGS: usize = 6;
/// Parts of the warnings by which GCC, Clang and Python point at a likely bug. Warnings about
/// signedness and unused names are only noise.
const LIKELY_BUGS: [&str; 19] = [
    "-Woverflow",
    "-Winteger-overflow",
    "-Wconstant-conversion",
    "-Wliteral-conversion",
    "-Wshift-",
    "-Wreturn-type",
    "uninitialized]",
    "-Warray-bounds",
    "-Waggressive-loop",
    "-Wsequence-point",
    "-Wunsequenced",
    "-Wformat=",
    "-Wformat]",
    "-Wdiv",
    "-Wempty-body",
    "-Wreturn-local-addr",
    "used as truth value",
    "around comparison in operand",
    "SyntaxWarning: \"is",
];

/// One line for each likely bug in the program's own files, whose paths are relative.
pub fn likely_bugs(message: &str) -> Vec<String> {
    let is_likely = |line: &&str| {
        // Python writes `SyntaxWarning: `, and the compilers `warning: `.
        line.contains("arning: ")
            && !line.starts_with(['/', ' '])
            && contains_any(line, &LIKELY_BUGS)
    };
    let mut warnings: Vec<String> = Vec::new();
    for line in message.lines().filter(is_likely) {
        let warning = line.trim_start_matches("./").replacen("warning: ", "", 1);
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    warnings
}

/// A failed build's message, without the warnings that would bury its errors.
pub fn without_warnings(message: &str) -> String {
    if !message.contains(": error: ") {
        return message.to_owned();
    }
    let mut is_in_warning = false;
    let mut kept = Vec::new();
    for line in message.lines() {
        // Indented lines and notes belong to the warning or error above them.
        if !line.starts_with(' ') && !line.contains(": note: ") {
            is_in_warning = line.contains(": warning: ");
        }
        if !is_in_warning {
            kept.push(line);
        }
    }
    kept.join("\n")
}

/// The names of the files that a compiler says it could not find or open.
pub fn missed_files(message: &str) -> Vec<&str> {
    const SIGNS: [&str; 5] = [
        "No such file",
        "Permission denied",
        "file not found",
        "create file",
        "couldn't read",
    ];
    let lines = message.lines().filter(|line| contains_any(line, &SIGNS));
    let parts = lines
        .flat_map(|line| line.split(": "))
        .flat_map(|part| part.split(['"', '\'', '`', '‘', '’']));
    // Splitting at quotes also splits `couldn't read NAME`, which leaves `t read NAME`.
    parts
        .map(|part| part.trim().trim_start_matches("t read "))
        .filter(|name| !name.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compiler_names_what_it_missed() {
        for message in [
            "a.c:3:10: fatal error: my lib/x.h: No such file or directory",
            "a.c:3:10: fatal error: 'my lib/x.h' file not found",
            "error: couldn't read `my lib/x.h`: Permission denied (os error 13)",
            "error: couldn't read my lib/x.h: No such file or directory (os error 2)",
        ] {
            assert!(missed_files(message).contains(&"my lib/x.h"), "{message}");
        }
    }

    #[test]
    fn warnings_are_kept_only_for_likely_bugs_and_never_beside_errors() {
        let bug = "./a.c:1:1: warning: no return [-Wreturn-type]\n 1 | int f() {}\n";
        let noise = "a.c:2:1: warning: unused [-Wunused]\n/usr/b.h:1:1: warning: x [-Wdiv]\n";
        let warnings = format!("{bug}{bug}{noise}");
        assert_eq!(
            likely_bugs(&warnings),
            ["a.c:1:1: no return [-Wreturn-type]"]
        );
        let error = "a.c:3:1: error: x\n 3 | x";
        assert_eq!(without_warnings(&format!("{warnings}{error}")), error);
    }
}
