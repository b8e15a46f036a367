//! One row per solution, for a spreadsheet.

use super::{INCOMPLETE, inert};
use crate::report::words;
use judge_base::model::units::show_number;
use judge_base::model::{ProblemResult, RunResult, SolutionResult, Verdict};

const HEADER: [&str; 10] = [
    "problem",
    "solution",
    "verdict",
    "score",
    "as_expected",
    "passed",
    "cases",
    "first_failed_case",
    "max_cpu_ms",
    "max_memory_kib",
];

pub fn csv(result: &RunResult) -> Vec<u8> {
    let (title, left_out) = match result.cases_left_out {
        0 => ("", String::new()),
        count => (",cases_left_out", format!(",{count}")),
    };
    // Without the byte order mark, Excel reads UTF-8 names in a legacy code page.
    let mut table = format!("\u{feff}{}{title}\r\n", HEADER.join(","));
    for problem in &result.problems {
        for solution in &problem.solutions {
            table += &(row(problem, solution).join(",") + &left_out + "\r\n");
        }
    }
    if !result.complete {
        table += &(text(INCOMPLETE) + &",".repeat(HEADER.len() - 1) + &left_out + "\r\n");
    }
    table.into_bytes()
}

fn row(problem: &ProblemResult, solution: &SolutionResult) -> [String; HEADER.len()] {
    let cases = &solution.cases;
    [
        Some(text(&problem.id)),
        Some(text(&solution.id)),
        Some(solution.verdict.to_string()),
        // Adding zero turns the -0 of an empty sum into 0.
        solution.score.map(|score| show_number(score + 0.0, 6)),
        solution.as_expected.map(|answer| answer.to_string()),
        Some(words::count_of(Verdict::Accepted, cases).to_string()),
        Some(cases.len().to_string()),
        words::first_failure(cases).map(|case| text(&case.id)),
        words::max_millis(cases).map(|millis| show_number(millis, 3)),
        words::max_kib(cases).map(|kib| kib.to_string()),
    ]
    .map(Option::unwrap_or_default)
}

/// A field that no spreadsheet takes for a formula. In many locales `;` also starts a cell.
fn text(text: &str) -> String {
    let starts_formula = |c| matches!(c, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠');
    let text = inert(text);
    let cells = text.split(';').map(|cell| {
        let start = cell.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(starts_formula);
        format!("{}{cell}", if is_formula { "'" } else { "" })
    });
    let field = cells.collect::<Vec<_>>().join(";");
    if field.contains([',', ';', '"']) {
        format!("\"{}\"", field.replace('"', "\"\""))
    } else {
        field
    }
}
