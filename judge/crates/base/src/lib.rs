//! What every other crate of the judge builds on. Start with [`model`].

pub mod cache;
pub mod compare;
pub mod model;
pub mod read;
#[allow(unsafe_code)]
pub mod sys;
pub mod testdata;
