//! The data of the HTML page. All wording is done here, so that the script only lays it out.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::report::explain::{self, DisplaySize, Grid};
use crate::report::files::{INCOMPLETE, left_out_note, plain_error};
use crate::report::line::{Line, Tone};
use crate::report::scores::ScoreTable;
use crate::report::words::{self, Standing, name};
use judge_base::model::text::{count, escape};
use judge_base::model::units::show_millis;
use judge_base::model::{CaseResult, ProblemResult, RunResult, SolutionResult, Verdict};

pub const PAGE_SIZE: DisplaySize = DisplaySize {
    width: 116,
    lines: 40,
    stderr_lines: 40,
    block_pictures: false,
};
/// Once the pictures take this many bytes, only each solution's key case gets one.
const PICTURE_BYTES: usize = 16 << 20;

pub fn page(result: &RunResult) -> Value {
    let mut pictures = Pictures::default();
    let problems = result.problems.iter();
    let problems: Vec<_> = problems.map(|each| problem(each, &mut pictures)).collect();
    let mut notes = Vec::new();
    if !result.complete {
        notes.push(INCOMPLETE.to_owned());
    }
    notes.extend(left_out_note(result));
    notes.extend(words::machines_note(result));
    notes.extend(result.warnings.iter().cloned());
    json!({
        "title": result.title.as_ref().map(escape),
        "conclusion": words::conclusion(result),
        "errors": Vec::from_iter(result.errors.iter().map(plain_error)),
        "notes": Vec::from_iter(notes.iter().map(escape)),
        "problems": problems,
        "pixelRows": pictures.into_rows(),
    })
}

fn label(text: &str) -> String {
    escape(name(text))
}

fn problem(problem: &ProblemResult, pictures: &mut Pictures) -> Value {
    let solutions = || problem.solutions.iter();
    let cases = solutions().map(|s| &s.cases[..]).max_by_key(|c| c.len());
    let scores = ScoreTable::of(problem).map(|table| {
        json!({"names": table.names, "columns": table.columns, "leftOut": table.groups_left_out})
    });
    json!({
        "id": label(&problem.id),
        "standing": standing(problem),
        "facts": escape(words::problem_facts(problem)),
        "limit": problem.time_limit_ms,
        "cases": Vec::from_iter(cases.unwrap_or_default().iter().map(|case| label(&case.id))),
        "scores": scores,
        "solutions": Vec::from_iter(solutions().map(|each| solution(problem, each, pictures))),
    })
}

/// The problem's entry in the index.
fn standing(problem: &ProblemResult) -> Line {
    let standings = Vec::from_iter(problem.solutions.iter().map(Standing::of));
    let surprises = standings.iter().filter(|it| it.needs_attention()).count();
    let expected = standings
        .iter()
        .filter(|it| **it == Standing::AsExpected)
        .count();
    let all = count(standings.len(), "solution");
    let is_checked = !problem.solutions.iter().any(words::is_unchecked);
    match (surprises, expected) {
        (1.., _) => Line::new(Tone::Bad, format!("✗ {surprises} of {all} not as expected")),
        (0, 1..) if expected == standings.len() && is_checked => {
            Line::new(Tone::Good, format!("✓ {all} as expected"))
        }
        _ => Line::new(Tone::Caution, format!("• {expected} of {all} as expected")),
    }
}

fn solution(problem: &ProblemResult, solution: &SolutionResult, pictures: &mut Pictures) -> Value {
    let standing = Standing::of(solution);
    let key = words::key_case(solution);
    let key_index = key.and_then(|key| solution.cases.iter().position(|case| case.id == key.id));
    let mut cases = Vec::new();
    for (index, case) in solution.cases.iter().enumerate() {
        let mut picture = None;
        if Some(index) == key_index || pictures.bytes < PICTURE_BYTES {
            let grid = case.evidence.as_deref().and_then(Grid::of);
            picture = grid.and_then(|grid| pictures.add(&grid));
        }
        let has_details =
            case.evidence.is_some() || !case.message.is_empty() || case.verdict == Verdict::Ran;
        let lines = has_details.then(|| explain::case(case, PAGE_SIZE));
        let figures = figures(case);
        // A case is an array rather than an object, to save space: there may be 50,000 of them.
        cases.push(json!([case.verdict, case.cpu_ms, figures, lines, picture]));
    }
    let reason = key.map_or(&solution.message, |case| &case.message);
    json!({
        "id": label(&solution.id),
        "mark": words::mark(solution),
        "needsAttention": standing.needs_attention(),
        "verdict": solution.verdict,
        "outcome": escape(words::verdict_and_outcome(solution)),
        "reason": label(reason.lines().next().unwrap_or_default()),
        "score": words::score(problem, solution),
        "keyCase": key_index,
        "lines": explain::solution(solution, PAGE_SIZE),
        "cases": cases,
    })
}

fn figures(case: &CaseResult) -> String {
    let figures = [
        case.cpu_ms.map(show_millis),
        case.memory_kib.map(words::show_kib),
        words::case_score(case),
    ];
    let figures = figures.into_iter().flatten();
    let caveats = words::caveats(std::slice::from_ref(case));
    figures.chain(caveats).collect::<Vec<_>>().join(", ")
}

/// Rows of pixels, each stored once: they repeat within a picture and between solutions.
#[derive(Default)]
struct Pictures {
    indices: HashMap<String, usize>,
    bytes: usize,
}

impl Pictures {
    /// Stores the grid's rows, and returns the picture that refers to them. A pixel is a digit: 1
    /// for ink, plus 2 if it is marked.
    fn add(&mut self, grid: &Grid) -> Option<Value> {
        let background = grid.background()?;
        let panels = grid.panels().map(|panel| {
            let rows = (0..grid.rows).map(|row| {
                let pixels = (0..grid.columns).map(|column| {
                    let is_ink = panel.cell(row, column).is_some_and(|c| c != background);
                    char::from(b'0' + u8::from(is_ink) + 2 * u8::from(grid.is_marked(row, column)))
                });
                self.index_of(pixels.collect())
            });
            json!({"title": panel.title, "rows": Vec::from_iter(rows)})
        });
        Some(json!({"panels": Vec::from_iter(panels), "first": grid.first}))
    }

    fn index_of(&mut self, row: String) -> usize {
        let next = self.indices.len();
        *self.indices.entry(row).or_insert_with_key(|row| {
            self.bytes += row.len();
            next
        })
    }

    fn into_rows(self) -> Vec<String> {
        let mut rows = vec![String::new(); self.indices.len()];
        for (row, index) in self.indices {
            rows[index] = row;
        }
        rows
    }
}
