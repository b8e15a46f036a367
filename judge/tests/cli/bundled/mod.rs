//! The problems that come with the judge, and class-style solutions.

mod classes;
mod examples;
