//! The keys of `info.toml`. Those that change no verdict are passed over, as its own tools do.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

use crate::toml_text::TomlText;
use judge_base::model::Result;

#[derive(Deserialize)]
pub struct Info {
    pub title: Option<String>,
    pub timelimit: Spanned<f64>,
    #[serde(default = "usual_checker")]
    pub checker: String,
    #[serde(default = "usual_verifier")]
    pub verifier: String,
    pub tests: Vec<TestKeys>,
    #[serde(default)]
    pub solutions: Vec<SolutionKeys>,
    #[serde(default)]
    params: BTreeMap<String, Spanned<Value>>,
}

fn usual_checker() -> String {
    "checker.cpp".to_owned()
}

fn usual_verifier() -> String {
    "verifier.cpp".to_owned()
}

#[derive(Deserialize)]
pub struct TestKeys {
    pub name: Spanned<String>,
    pub number: usize,
}

#[derive(Deserialize)]
pub struct SolutionKeys {
    pub name: Spanned<String>,
    pub expect: Option<Spanned<String>>,
    #[serde(default)]
    pub allow_wa: bool,
    #[serde(default)]
    pub allow_re: bool,
    #[serde(default)]
    pub allow_tle: bool,
    /// It is built with the grader.
    #[serde(default)]
    pub function: bool,
}

impl Info {
    /// The text of `params.h`.
    pub fn header(&self, file: &TomlText) -> Result<String> {
        let line = |(name, value): (&String, &Spanned<Value>)| match value.get_ref() {
            Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
            Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
            Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
            _ => Err(file.error(value.span(), "a parameter is a number or a string")),
        };
        self.params.iter().map(line).collect()
    }
}
