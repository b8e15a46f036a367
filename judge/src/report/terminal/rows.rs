//! The one line that the terminal gives to a problem, to a solution and to a case.

use crate::report::line::{Line, Tone};
use crate::report::words::{self, Standing, name};
use judge_base::model::units::show_millis;
use judge_base::model::{CaseResult, ProblemResult, SolutionResult, Verdict};

/// A longer name overflows its column, so as not to push every other line out of the terminal.
const WIDEST_NAME_COLUMN: usize = 36;

pub fn problem(problem: &ProblemResult, width: usize) -> Vec<Line> {
    let facts = format!("  {}", words::problem_facts(problem));
    let line = Line::new(Tone::Strong, name(&problem.id)).with(Tone::Faint, facts);
    line.wrap(width, 4)
}

pub fn solution(
    problem: &ProblemResult,
    solution: &SolutionResult,
    name_width: usize,
    width: usize,
) -> Vec<Line> {
    let standing = Standing::of(solution);
    let verdict_tone = match standing {
        Standing::AsExpected if solution.verdict.is_failure() => Tone::Plain,
        _ => Tone::of(solution.verdict),
    };
    let mut line = Line::spaces(2)
        .then(words::mark(solution))
        .with(Tone::Plain, format!(" {}", name(&solution.id)))
        .pad_to(4 + name_width.min(WIDEST_NAME_COLUMN))
        .with(Tone::Plain, "   ")
        .with(verdict_tone, format!("{:<3}", solution.verdict))
        .with(Tone::Plain, " ");
    // A wrapped row goes on below its notes, unless that would leave less than half the width.
    let column = line.width();
    let hang = if column <= width / 2 { column } else { 6 };

    let cases = &solution.cases;
    let unchecked = words::count_of(Verdict::Ran, cases);
    let mut notes = Vec::new();
    if !solution.verdict.is_failure() && standing != Standing::Skipped {
        let done = words::count_of(solution.verdict, cases);
        let digits = cases.len().to_string().len();
        line.push(Tone::Plain, format!("{done:>digits$}/{}", cases.len()));
        line.push(Tone::Plain, figures(cases) + "  ");
        if unchecked > 0 && solution.verdict != Verdict::Ran {
            notes.push((Tone::Plain, format!("{unchecked} without an answer")));
        }
    }
    notes.push((Tone::Plain, words::outcome(solution)));
    if let Some(score) = words::score(problem, solution) {
        notes.push((Tone::Strong, format!("score {score}")));
    }
    notes.push(caveats(cases));
    let line = with_notes(line, notes);
    // The reason for a skip is prose, and is wrapped. Any other row stays on one line, so that it
    // can be searched for.
    match standing {
        Standing::Skipped => line.wrap(width, hang),
        _ => vec![line],
    }
}

pub fn cases(cases: &[CaseResult], width: usize) -> Vec<Line> {
    let id_line = |case: &CaseResult| Line::plain(name(&case.id));
    let ids: Vec<_> = cases.iter().map(id_line).collect();
    let id_width = ids.iter().map(Line::width).max().unwrap_or(0);
    let rows = cases.iter().zip(ids).map(|(case, id)| {
        let case_alone = std::slice::from_ref(case);
        let line = Line::spaces(6)
            .then(id.pad_to(id_width.min(WIDEST_NAME_COLUMN)))
            .with(Tone::of(case.verdict), format!("  {}", case.verdict))
            .with(Tone::Plain, " ".repeat(4 - case.verdict.code().len()))
            .with(Tone::Plain, figures(case_alone) + "  ");
        let message = case.message.lines().next().unwrap_or_default();
        let notes = [
            (Tone::Strong, words::case_score(case).unwrap_or_default()),
            caveats(case_alone),
            (Tone::Faint, name(message)),
        ];
        with_notes(line, notes).cut(width)
    });
    rows.collect()
}

/// The greatest time and memory, in columns.
fn figures(cases: &[CaseResult]) -> String {
    let time = words::max_millis(cases).map(show_millis);
    let memory = words::max_kib(cases).map(words::show_kib);
    let (time, memory) = (time.unwrap_or_default(), memory.unwrap_or_default());
    format!("  {time:>6}  {memory:>7}")
}

fn caveats(cases: &[CaseResult]) -> (Tone, String) {
    let doubtful = cases.iter().any(|case| case.close || case.rerun_alone);
    let tone = if doubtful { Tone::Caution } else { Tone::Faint };
    (tone, words::caveats(cases).join(", "))
}

/// Appends the notes that are not empty, with commas between them.
fn with_notes(mut line: Line, notes: impl IntoIterator<Item = (Tone, String)>) -> Line {
    let notes = notes.into_iter().filter(|(_, note)| !note.is_empty());
    for (index, (tone, note)) in notes.enumerate() {
        line.push(Tone::Plain, if index > 0 { ", " } else { "" });
        line.push(tone, note);
    }
    line
}
