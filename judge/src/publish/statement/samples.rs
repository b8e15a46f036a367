//! `{{samples}}`: each sample's input and output, or its dialogue, as HTML.
//!
//! A *dialogue* is the record of what an interactor and a right solution said to each other.

use std::io::Read;
use std::path::Path;

use super::html::escaped;
use judge_base::model::units::show_size;
use judge_base::model::{Case, Context, Error, Level, Problem, Result, Warning, WarningKind};
use judge_base::read;
use judge_engine::generate::{ReadyCases, Reference, dialogues};
use judge_engine::{Jury, Session};

const MAX_SAMPLE_BYTES: u64 = 64 << 10;
/// With a longer line than this, the output stands below the input and not beside it.
const MAX_PAIRED_COLUMNS: usize = 42;

pub fn to_html(
    session: &Session,
    problem: &Problem,
    warnings: &mut Vec<Warning>,
) -> Result<String> {
    let samples = each_sample(session, problem, warnings)?;
    let mut html = String::new();
    for (number, sample) in (1..).zip(&samples) {
        let mut title = "Sample".to_owned();
        if samples.len() > 1 {
            title += &format!(" {number}");
        }
        html += &format!("<section class=\"sample\"><h2>{title}</h2>\n{sample}</section>\n");
    }
    Ok(html)
}

fn each_sample(
    session: &Session,
    problem: &Problem,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<String>> {
    let indices = problem.sample_indices();
    let is_interactive = problem.task().interactor().is_some();
    let stored_case = |index: &usize| problem.cases()[*index].stored();
    let mut stored: Vec<_> = indices.iter().filter_map(stored_case).collect();
    stored.retain(|case| case.answer.is_some() && !is_interactive);
    // If every sample is stored with its answer, no program has to be built.
    if stored.len() == indices.len() {
        let html = |case: &Case| input_and_output(problem, case, case.answer.as_deref());
        return stored.iter().map(html).collect();
    }

    let jury = &Jury::new(session, problem)?;
    let ready = ReadyCases::unless_all_stored(jury, indices.iter().copied())?;
    let cases: Vec<_> = indices.iter().map(|index| ready.case(*index)).collect();
    if is_interactive {
        for finding in dialogues::freshness(jury, &cases)? {
            if finding.level >= Level::Defect {
                warnings.push(Warning::new(WarningKind::StaleCases, finding.message));
            }
        }
        return cases.iter().map(|case| dialogue(problem, case)).collect();
    }
    let html = |case: &Case| {
        if case.answer.is_some() || problem.authoring().reference.is_none() {
            return input_and_output(problem, case, case.answer.as_deref());
        }
        let reference = Reference::of(session, problem)?;
        let answer = reference.needed_answer(jury, &mut session.worker(), case)?;
        input_and_output(problem, case, Some(&answer.path))
    };
    cases.iter().map(html).collect()
}

fn input_and_output(problem: &Problem, case: &Case, answer: Option<&Path>) -> Result<String> {
    let mut layout = "paired";
    let mut panels = String::new();
    for (label, file) in [("Input", Some(case.input.as_path())), ("Output", answer)] {
        let Some(file) = file else { continue };
        let text = read_sample(problem, case, file)?;
        let is_wide = |line: &str| line.chars().count() > MAX_PAIRED_COLUMNS;
        if text.lines().any(is_wide) {
            layout = "stacked";
        }
        let (class, text) = (label.to_lowercase(), preformatted(&text));
        panels += &format!("<div class=\"{class}\"><h3>{label}</h3>{text}</div>");
    }
    Ok(format!("<div class=\"{layout}\">{panels}</div>\n"))
}

fn dialogue(problem: &Problem, case: &Case) -> Result<String> {
    let file = dialogues::file_of(problem, case);
    if !file.exists() {
        let error = Error::at(&file, format!("{} has no dialogue to show", case.id));
        return Err(error.remedy("`judge gen` records it"));
    }
    Ok(dialogue_table(&read_sample(problem, case, &file)?))
}

/// A row for each turn. In `recorded`, the interactor's lines start with `<` and the solution's
/// with `>`. Any other line that is not blank separates two passes, or runs of the solution.
fn dialogue_table(recorded: &str) -> String {
    let mut lines: Vec<_> = recorded.lines().collect();
    lines.retain(|line| !line.trim().is_empty());
    let mut rows = String::new();
    for turn in lines.chunk_by(|one, next| one.as_bytes()[0] == next.as_bytes()[0]) {
        let said: Vec<_> = turn.iter().filter_map(|line| line.get(1..)).collect();
        let said = preformatted(&said.join("\n"));
        let cells = match turn[0].as_bytes()[0] {
            b'<' => format!("<td>{said}</td><td></td>"),
            b'>' => format!("<td></td><td>{said}</td>"),
            _ => "<td colspan=\"2\" class=\"pass\">Your program is started again</td>".to_owned(),
        };
        rows += &format!("<tr>{cells}</tr>");
    }
    format!(
        "<table class=\"dialogue\"><thead><tr><th>You read</th><th>You print</th></tr></thead>\
         <tbody>{rows}</tbody></table>\n"
    )
}

/// Browsers drop a line break after `<pre>`. Adding one keeps the text's own blank first line.
fn preformatted(text: &str) -> String {
    format!("<pre>\n{}</pre>", escaped(text))
}

fn read_sample(problem: &Problem, case: &Case, file: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let mut text = read::stored_text(file, problem.is_raw())?.take(MAX_SAMPLE_BYTES + 1);
    text.read_to_end(&mut bytes).at(file)?;
    if bytes.len() as u64 > MAX_SAMPLE_BYTES {
        let limit = show_size(MAX_SAMPLE_BYTES);
        let message = format!("{} is too long to print: over {limit}", case.id);
        return Err(Error::at(&problem.origin().path, message).remedy("move it out of sample/"));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dialogue_has_a_row_for_each_turn_and_for_each_new_pass() {
        for (recorded, rows, new_passes) in [
            ("<1\n<2\n>3\n", 2, 0),
            ("<1\n \n>2\n\n", 2, 0),
            ("<1\n---\n<2\n", 3, 1),
        ] {
            let table = dialogue_table(recorded);
            let counts = ["<tr><td", "started again"].map(|text| table.matches(text).count());
            assert_eq!(counts, [rows, new_passes], "{table}");
        }
    }
}
