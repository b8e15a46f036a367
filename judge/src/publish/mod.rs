//! Turns a finished problem into what others get: its statement, and packages for other judges.

pub mod export;
pub mod statement;
