//! Reports for programs and browsers: a result in, bytes out.

mod csv;
mod github;
mod html;
mod json;
mod junit;
#[cfg(test)]
mod tests;

pub use csv::csv;
pub use github::{github_annotations, github_summary};
pub use html::html;
pub use json::json;
pub use junit::junit;

use super::explain::{self, Room};
use super::line::{Line, PLAIN_WIDTH, Tone, plain};
use judge_base::model::text::{count, shorten};
use judge_base::model::{Error, RunResult, SolutionResult};

const INCOMPLETE: &str = "The run ended early, so these results are incomplete.";

fn omission(result: &RunResult) -> Option<String> {
    let left_out = result.cases_left_out;
    (left_out > 0).then(|| format!("This run left out {}.", count(left_out, "case")))
}

fn plain_explanation(solution: &SolutionResult) -> String {
    plain(&explain::solution(solution, Room::text(PLAIN_WIDTH)))
}

fn plain_error(error: &Error) -> String {
    let text = shorten(&error.to_string(), 4000);
    let lines = text.lines().map(|line| Line::new(Tone::Plain, line));
    plain(&lines.collect::<Vec<_>>())
}

/// Escaped and defused, on one line.
fn inert(text: &str) -> String {
    let mut line = plain(&[Line::new(Tone::Plain, text)]);
    line.pop();
    line
}

pub struct FileFormat {
    pub extensions: &'static [&'static str],
    /// What every version of it has near its start, once whitespace is taken out.
    pub sign: &'static str,
    pub render: fn(&RunResult) -> Vec<u8>,
}

pub static FILE_FORMATS: [FileFormat; 4] = [
    FileFormat {
        extensions: &["json"],
        sign: r#"{"version":1,"ok":"#,
        render: json,
    },
    FileFormat {
        extensions: &["xml"],
        sign: r#"?><testsuitesname="judge""#,
        render: junit,
    },
    FileFormat {
        extensions: &["html", "htm"],
        sign: "<title>judge",
        render: html,
    },
    FileFormat {
        extensions: &["csv"],
        sign: "\u{feff}problem,solution,verdict,score,",
        render: csv,
    },
];
