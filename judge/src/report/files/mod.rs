//! Reports for programs and browsers. Each is a pure function from a result to bytes, and
//! [`FILE_FORMATS`] lists them.

mod csv;
mod github;
mod html;
mod junit;
#[cfg(test)]
mod tests;

use super::json::json;
pub use csv::csv;
pub use github::{github_annotations, github_summary};
pub use html::{InputPictures, audit_html, comparison_html, html};
pub use junit::junit;

use super::explain::{self, DisplaySize};
use super::line::{Line, PLAIN_WIDTH, plain};
use judge_base::model::text::{count, shorten};
use judge_base::model::{Error, RunResult, SolutionResult};

const INCOMPLETE: &str = "The run ended early, so these results are incomplete.";

fn left_out_note(result: &RunResult) -> Option<String> {
    let left_out = result.cases_left_out;
    (left_out > 0).then(|| format!("This run left out {}.", count(left_out, "case")))
}

fn plain_explanation(solution: &SolutionResult) -> String {
    plain(&explain::solution(solution, DisplaySize::text(PLAIN_WIDTH)))
}

fn plain_error(error: &Error) -> String {
    let text = shorten(&error.to_string(), 4000);
    let lines = text.lines().map(Line::plain);
    plain(&lines.collect::<Vec<_>>())
}

/// The text on one line, escaped so that neither a terminal nor a CI service acts on it.
fn inert(text: &str) -> String {
    let mut line = plain(&[Line::plain(text)]);
    line.pop();
    line
}

pub struct FileFormat {
    pub extensions: &'static [&'static str],
    /// Text that every release has written near the start of such a report, with whitespace
    /// removed. An earlier report is recognised by it.
    pub marker: &'static str,
    pub render: fn(&RunResult) -> Vec<u8>,
}

pub static FILE_FORMATS: [FileFormat; 4] = [
    FileFormat {
        extensions: &["json"],
        marker: r#"{"version":1,"ok":"#,
        render: json,
    },
    FileFormat {
        extensions: &["xml"],
        marker: r#"?><testsuitesname="judge""#,
        render: junit,
    },
    FileFormat {
        extensions: &["html", "htm"],
        marker: "<title>judge",
        render: html,
    },
    FileFormat {
        extensions: &["csv"],
        marker: "\u{feff}problem,solution,verdict,score,",
        render: csv,
    },
];
