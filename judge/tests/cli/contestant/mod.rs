//! The contestant's loop: a source file, a few samples and no set-up.

pub mod background;
mod failures;
mod finding_cases;
mod help;
mod listen;
mod watch;
