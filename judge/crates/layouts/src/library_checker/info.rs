//! The keys of `info.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Table, Value};

use crate::misspelling::foreign_key;
use crate::toml_text::TomlText;
use judge_base::model::text::is_among;
use judge_base::model::{Result, Warning};

// Each of these is a list of keys.
const RULES: &str = "timelimit checker verifier tests solutions params";
const OTHERS: &str = "title forum";
const TEST_KEYS: &str = "name number";
const SOLUTION_KEYS: &str = "name expect allow_wa allow_re allow_tle function";

#[derive(Deserialize)]
pub struct Info {
    pub title: Option<String>,
    /// In seconds.
    pub timelimit: Spanned<f64>,
    pub checker: Option<String>,
    /// The input validator.
    pub verifier: Option<String>,
    pub tests: Vec<TestKeys>,
    #[serde(default)]
    pub solutions: Vec<SolutionKeys>,
    #[serde(default)]
    params: BTreeMap<String, Spanned<Value>>,
}

/// A series of cases.
#[derive(Deserialize)]
pub struct TestKeys {
    /// A generator in `gen/`, or `STEM.in` for the stored inputs `gen/STEM_00.in` and so on.
    pub name: Spanned<String>,
    /// How many cases there are.
    pub number: usize,
}

#[derive(Deserialize)]
pub struct SolutionKeys {
    /// A file in `sol/`.
    pub name: Spanned<String>,
    /// The verdict that some case must get.
    pub expect: Option<Spanned<String>>,
    #[serde(default)]
    pub allow_wa: bool,
    #[serde(default)]
    pub allow_re: bool,
    #[serde(default)]
    pub allow_tle: bool,
    /// The solution is a function, to be built with the files in `grader/`.
    #[serde(default)]
    pub function: bool,
}

impl Info {
    /// The text of `params.h`, which defines a macro for each parameter.
    pub fn params_header(&self, file: &TomlText) -> Result<String> {
        let line = |(name, value): (&String, &Spanned<Value>)| match value.get_ref() {
            Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
            Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
            Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
            _ => Err(file.error(value.span(), "a parameter is a number or a string")),
        };
        self.params.iter().map(line).collect()
    }

    /// What the site puts in the place of the placeholders of `task.md` that bear on the input.
    pub fn statement_placeholders(&self) -> BTreeMap<String, String> {
        let headings = ["statement", "constraints", "input", "output", "sample"];
        let mut all =
            BTreeMap::from(headings.map(|it| (format!("@{{keyword.{it}}}"), it.to_owned())));
        for (name, value) in &self.params {
            let text = match value.get_ref() {
                Value::Integer(number) => number.to_string(),
                Value::Float(number) => number.to_string(),
                _ => continue,
            };
            all.insert(format!("@{{param.{name}}}"), text);
        }
        all.extend(["en", "ja", "end"].map(|it| (format!("@{{lang.{it}}}"), String::new())));
        all
    }
}

/// Warns of the unknown keys in the file. Library Checker's own tools ignore them in silence.
pub fn unknown_keys(file: &TomlText, info: &Table) -> Vec<Warning> {
    let mut tables = vec![(info, RULES)];
    for (list, known) in [("tests", TEST_KEYS), ("solutions", SOLUTION_KEYS)] {
        if let Some(Value::Array(entries)) = info.get(list) {
            tables.extend(
                entries
                    .iter()
                    .filter_map(Value::as_table)
                    .map(|it| (it, known)),
            );
        }
    }
    let mut warnings = Vec::new();
    for (table, known) in tables {
        for key in table.keys() {
            if !is_among(known, key) && !is_among(OTHERS, key) {
                warnings.push(foreign_key(&file.path, key, known));
            }
        }
    }
    warnings
}
