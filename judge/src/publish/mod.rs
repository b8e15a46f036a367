//! Turns a finished problem into what others get: its statement, and packages for contest systems.
//!
//! `statement` stands alone. `export` uses it for the statement of a package.

pub mod export;
pub mod statement;
