//! Names and explains the exceptions that end programs, which take the place of Unix's signals.
//! Windows reports an exception's code as the exit code.

use windows_sys::Win32::Foundation::{
    DBG_TERMINATE_PROCESS, STATUS_ACCESS_VIOLATION, STATUS_BREAKPOINT, STATUS_CONTROL_C_EXIT,
    STATUS_DLL_NOT_FOUND, STATUS_ENTRYPOINT_NOT_FOUND, STATUS_FATAL_APP_EXIT,
    STATUS_HEAP_CORRUPTION, STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO,
    STATUS_INTEGER_OVERFLOW, STATUS_NO_MEMORY, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};

use crate::outcome::Exit;

/// The code with which the judge ends a job.
pub(super) const KILLED: i32 = DBG_TERMINATE_PROCESS;
const UNCAUGHT_IN_GCC: i32 = 0x2047_4343;
const UNCAUGHT_IN_MSVC: i32 = 0xE06D_7363_u32 as i32;

/// The name of an exception that programs commonly end with.
fn known_name(code: i32) -> Option<&'static str> {
    Some(match code {
        STATUS_ACCESS_VIOLATION => "an access violation",
        STATUS_STACK_OVERFLOW => "a stack overflow",
        STATUS_INTEGER_DIVIDE_BY_ZERO => "a division by zero",
        STATUS_INTEGER_OVERFLOW => "an integer overflow",
        STATUS_ILLEGAL_INSTRUCTION => "an illegal instruction",
        STATUS_BREAKPOINT => "a breakpoint",
        STATUS_HEAP_CORRUPTION => "a corrupted heap",
        STATUS_STACK_BUFFER_OVERRUN | STATUS_FATAL_APP_EXIT => "an abort",
        UNCAUGHT_IN_GCC | UNCAUGHT_IN_MSVC => "an uncaught exception",
        STATUS_NO_MEMORY => "a lack of memory",
        STATUS_DLL_NOT_FOUND => "a missing DLL",
        STATUS_ENTRYPOINT_NOT_FOUND => "a DLL of another version",
        STATUS_CONTROL_C_EXIT => "Ctrl-C",
        KILLED => "a request to end",
        _ => return None,
    })
}

/// Tells an exception from an exit code that the program chose.
pub(super) fn exit_of(code: i32) -> Exit {
    // Testing the top bit alone would be wrong, since `return -1` gives 0xFFFFFFFF.
    if code as u32 >> 16 == 0xC000 || known_name(code).is_some() {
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
    let cause = match code {
        STATUS_ACCESS_VIOLATION => "an index out of range, a null pointer or endless recursion",
        STATUS_STACK_OVERFLOW => "endless recursion",
        STATUS_INTEGER_DIVIDE_BY_ZERO => "an integer division or remainder by zero",
        STATUS_INTEGER_OVERFLOW => "the smallest integer divided by -1",
        STATUS_ILLEGAL_INSTRUCTION => {
            "a function that does not return its value, or an instruction that this CPU lacks"
        }
        STATUS_BREAKPOINT => "a function that does not return its value",
        STATUS_HEAP_CORRUPTION => "a write out of range, or memory that was freed twice",
        STATUS_STACK_BUFFER_OVERRUN | STATUS_FATAL_APP_EXIT => {
            "a failed assertion, an uncaught exception or a corrupted heap"
        }
        STATUS_NO_MEMORY => "huge global arrays",
        STATUS_DLL_NOT_FOUND => "a compiler whose folder is not on the PATH",
        STATUS_ENTRYPOINT_NOT_FOUND => "a second MinGW on the PATH",
        _ => return name(code),
    };
    format!("{}: usually {cause}", name(code))
}

pub fn name(code: i32) -> String {
    let name = known_name(code).unwrap_or("an exception");
    format!("{name} (0x{code:08X})")
}

/// What an exit code means, if the system gives it a meaning.
pub fn explain_code(code: i32) -> Option<&'static str> {
    (code == 3).then_some(
        "as an abort does on Windows: usually a failed assertion or an uncaught exception",
    )
}
