//! The exceptions that end programs. Windows gives their codes as exit codes.

use windows_sys::Win32::Foundation::{
    DBG_TERMINATE_PROCESS, STATUS_ACCESS_VIOLATION, STATUS_BREAKPOINT, STATUS_CONTROL_C_EXIT,
    STATUS_DLL_NOT_FOUND, STATUS_ENTRYPOINT_NOT_FOUND, STATUS_FATAL_APP_EXIT,
    STATUS_HEAP_CORRUPTION, STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO,
    STATUS_INTEGER_OVERFLOW, STATUS_NO_MEMORY, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};

use crate::outcome::Exit;

/// The code with which the judge ends a job.
pub(super) const KILLED: i32 = DBG_TERMINATE_PROCESS;
const ABORTED: &str = "a failed assertion, an uncaught exception or a corrupted heap";
const UNCAUGHT_IN_GCC: i32 = 0x2047_4343;
const UNCAUGHT_IN_MSVC: i32 = 0xE06D_7363_u32 as i32;

/// Each one's name, and its usual cause in a solution.
const KNOWN: [(i32, &str, &str); 16] = [
    (
        STATUS_ACCESS_VIOLATION,
        "an access violation",
        "an index out of range, a null pointer or endless recursion",
    ),
    (
        STATUS_STACK_OVERFLOW,
        "a stack overflow",
        "endless recursion",
    ),
    (
        STATUS_INTEGER_DIVIDE_BY_ZERO,
        "a division by zero",
        "an integer division or remainder by zero",
    ),
    (
        STATUS_INTEGER_OVERFLOW,
        "an integer overflow",
        "the smallest integer divided by -1",
    ),
    (
        STATUS_ILLEGAL_INSTRUCTION,
        "an illegal instruction",
        "a function that does not return its value, or an instruction that this CPU lacks",
    ),
    (
        STATUS_BREAKPOINT,
        "a breakpoint",
        "a function that does not return its value",
    ),
    (
        STATUS_HEAP_CORRUPTION,
        "a corrupted heap",
        "a write out of range, or memory that was freed twice",
    ),
    (STATUS_STACK_BUFFER_OVERRUN, "an abort", ABORTED),
    (STATUS_FATAL_APP_EXIT, "an abort", ABORTED),
    (UNCAUGHT_IN_GCC, "an uncaught exception", ""),
    (UNCAUGHT_IN_MSVC, "an uncaught exception", ""),
    (STATUS_NO_MEMORY, "a lack of memory", "huge global arrays"),
    (
        STATUS_DLL_NOT_FOUND,
        "a missing DLL",
        "a compiler whose folder is not on the PATH",
    ),
    (
        STATUS_ENTRYPOINT_NOT_FOUND,
        "a DLL of another version",
        "a second MinGW on the PATH",
    ),
    (STATUS_CONTROL_C_EXIT, "Ctrl-C", ""),
    (KILLED, "a request to end", ""),
];

fn known(code: i32) -> Option<(&'static str, &'static str)> {
    KNOWN
        .iter()
        .find(|known| known.0 == code)
        .map(|&(_, name, cause)| (name, cause))
}

pub(super) fn exit_of(code: i32) -> Exit {
    // Not all codes with the top bit: `return -1` gives 0xFFFFFFFF.
    if code as u32 >> 16 == 0xC000 || known(code).is_some() {
        Exit::Signal(code)
    } else {
        Exit::Code(code)
    }
}

/// Whether something outside a run usually causes this.
pub fn is_external(code: i32) -> bool {
    [STATUS_CONTROL_C_EXIT, KILLED].contains(&code)
}

/// An exception's name, and its usual cause in a solution.
pub fn explain(code: i32) -> String {
    match known(code) {
        Some((_, cause)) if !cause.is_empty() => format!("{}: usually {cause}", name(code)),
        _ => name(code),
    }
}

pub fn name(code: i32) -> String {
    format!(
        "{} (0x{code:08X})",
        known(code).map_or("an exception", |(name, _)| name)
    )
}

/// An exit code that says more than that the program chose it.
pub fn explain_code(code: i32) -> Option<&'static str> {
    (code == 3).then_some(
        "as an abort does on Windows: usually a failed assertion or an uncaught exception",
    )
}
