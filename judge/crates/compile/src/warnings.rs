//! The compiler's warnings about likely bugs.

const MOST_KEPT: usize = 6;
/// What GCC, Clang and Python end or begin such a warning with. Signedness and unused names are noise.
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

/// One line for each that is about the program's own files.
pub fn likely_bugs(message: &str) -> Vec<String> {
    let is_likely = |line: &&str| {
        line.contains("arning: ")
            && !line.starts_with(['/', ' '])
            && LIKELY_BUGS.iter().any(|sign| line.contains(sign))
    };
    let mut warnings: Vec<String> = Vec::new();
    for line in message.lines().filter(is_likely) {
        let warning = line.trim_start_matches("./").replacen("warning: ", "", 1);
        if warnings.len() < MOST_KEPT && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    warnings
}

/// A refusal without the warnings that would bury its errors.
pub fn without_warnings(message: &str) -> String {
    if !message.contains(": error: ") {
        return message.to_owned();
    }
    let mut is_in_warning = false;
    let is_kept = |line: &&str| {
        if !line.starts_with(' ') && !line.contains(": note: ") {
            is_in_warning = line.contains(": warning: ");
        }
        !is_in_warning
    };
    message
        .lines()
        .filter(is_kept)
        .collect::<Vec<_>>()
        .join("\n")
}
