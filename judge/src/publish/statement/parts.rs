//! What a statement takes from its problem.

use std::io::Read;
use std::path::Path;

use super::markdown::{Markdown, Medium};
use super::page::escaped;
use super::tex;
use judge_base::model::units::{show_number, show_size, show_time};
use judge_base::model::{Case, Context, Error, Faults, Level, Problem, Result, TimeLimit};
use judge_base::read;
use judge_engine::generate::{ReadyCases, Reference, dialogues, format_of};
use judge_engine::{Jury, Session, SubtaskFormats};
use judge_input::Format;

const MAX_SAMPLE_BYTES: u64 = 64 << 10;
/// Wider samples stand one above the other.
const NARROW_COLUMNS: usize = 42;

pub fn facts(problem: &Problem) -> Vec<(&'static str, String)> {
    let time = match problem.time_limit() {
        TimeLimit::Fixed(limit) => Some(show_time(limit)),
        TimeLimit::Inferred(_) => None,
    };
    let (input, output) = problem.task().files();
    let all = [
        ("Time limit", time),
        ("Memory limit", Some(show_size(problem.memory_limit()))),
        ("Input file", input.map(str::to_owned)),
        ("Output file", output.map(str::to_owned)),
    ];
    all.into_iter()
        .filter_map(|(label, value)| Some((label, value?)))
        .collect()
}

fn from_manifest(text: &str, problem: &Problem, medium: Medium) -> Result<String, Faults> {
    Markdown::to_text(
        text,
        &problem.origin().path.join("problem.toml"),
        problem,
        medium,
    )
}

fn general_constraints(problem: &Problem) -> Result<Vec<String>> {
    Ok(format_of(problem)?
        .as_ref()
        .map(Format::constraints)
        .unwrap_or_default())
}

pub fn constraints(problem: &Problem, medium: Medium) -> Result<String, Faults> {
    let lines = general_constraints(problem)?;
    from_manifest(
        &lines
            .iter()
            .map(|line| format!("- {line}\n"))
            .collect::<String>(),
        problem,
        medium,
    )
}

pub fn subtasks(problem: &Problem, medium: Medium) -> Result<String, Faults> {
    let declared = problem.subtasks().declared;
    if declared.is_empty() {
        return Ok(String::new());
    }
    let general = general_constraints(problem)?;
    let formats = SubtaskFormats::of(problem)?;
    let mut rows = String::new();
    for (number, subtask) in (1..).zip(declared) {
        let own = formats.narrowed_for(&subtask.name.value);
        let mut lines: Vec<_> = own.map(Format::constraints).unwrap_or_default();
        lines.retain(|line| !general.contains(line));
        lines.extend(subtask.description.clone());
        lines.extend(
            (lines.is_empty() && subtask.limits.is_some())
                .then(|| "No further constraints.".to_owned()),
        );
        let required = (1..).zip(declared).filter(|(_, other)| {
            subtask
                .requires
                .iter()
                .any(|name| other.name.value.is_within(&name.value))
        });
        lines.extend(
            required.map(|(number, _): (usize, _)| format!("Subtask {number} must be solved too.")),
        );
        let (points, text) = (
            show_number(subtask.points, 4),
            from_manifest(&lines.join("\\\n"), problem, medium)?,
        );
        rows += &match medium {
            Medium::Html => format!("<tr><td>{number}</td><td>{points}</td><td>{text}</td></tr>\n"),
            Medium::Tex => format!("{number} & {points} & {} \\\\ \\hline\n", text.trim()),
        };
    }
    if medium == Medium::Tex {
        return Ok(format!(
            "\\section*{{Subtasks}}\n\n{}Subtask & Points & Constraints \\\\ \\hline\n{rows}{}",
            tex::table_start("r|r|p{10cm}|"),
            tex::TABLE_END
        ));
    }
    Ok(format!(
        "<h2>Subtasks</h2>\n<table class=\"subtasks\"><thead><tr><th>Subtask</th><th>Points</th><th>Constraints</th></tr></thead>\n<tbody>{rows}</tbody></table>\n"
    ))
}

pub fn samples(session: &Session, problem: &Problem, warnings: &mut Vec<String>) -> Result<String> {
    let wanted = problem.sample_indices();
    let is_interactive = problem.task().interactor().is_some();
    let stored: Option<Vec<Case>> = wanted
        .iter()
        .map(|index| {
            problem.cases()[*index]
                .stored()
                .filter(|case| case.answer.is_some() && !is_interactive)
        })
        .collect();
    let texts = match stored {
        Some(cases) => cases
            .iter()
            .map(|case| batch(problem, case, case.answer.as_deref()))
            .collect::<Result<Vec<_>>>()?,
        None => with_programs(&Jury::new(session, problem)?, &wanted, warnings)?,
    };
    let title = |number: usize| {
        if texts.len() == 1 {
            "Sample".to_owned()
        } else {
            format!("Sample {number}")
        }
    };
    Ok((1..)
        .zip(&texts)
        .map(|(number, text)| {
            format!(
                "<section class=\"sample\"><h2>{}</h2>\n{text}</section>\n",
                title(number)
            )
        })
        .collect())
}

/// Some have to be made or answered first, or are dialogues.
fn with_programs(jury: &Jury, wanted: &[usize], warnings: &mut Vec<String>) -> Result<Vec<String>> {
    let Jury {
        session, problem, ..
    } = *jury;
    let ready = ReadyCases::for_some(jury, wanted.iter().copied())?;
    let cases: Vec<_> = wanted.iter().map(|index| ready.case(*index)).collect();
    if problem.task().interactor().is_some() {
        let stale = dialogues::freshness(jury, &cases)?
            .into_iter()
            .filter(|finding| finding.level >= Level::Defect);
        warnings.extend(stale.map(|finding| finding.message));
        return cases.iter().map(|case| dialogue(problem, case)).collect();
    }
    let answered = |case: &Case| match &case.answer {
        None if problem.authoring().reference.is_some() => {
            let answer = Reference::of(session, problem)?.needed_answer(
                jury,
                &mut session.worker(),
                case,
            )?;
            batch(problem, case, Some(&answer.path))
        }
        answer => batch(problem, case, answer.as_deref()),
    };
    cases.iter().map(answered).collect()
}

fn text_of(problem: &Problem, case: &Case, file: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    read::stored_text(file, problem.is_raw())?
        .take(MAX_SAMPLE_BYTES + 1)
        .read_to_end(&mut bytes)
        .at(file)?;
    if bytes.len() as u64 > MAX_SAMPLE_BYTES {
        return Err(Error::at(
            &problem.origin().path,
            format!(
                "{} is too long to print: over {}",
                case.id,
                show_size(MAX_SAMPLE_BYTES)
            ),
        )
        .remedy("move it out of sample/"));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The line break after `<pre>` is dropped by browsers, so that a blank first line is not.
fn panel(class: &str, label: &str, text: &str) -> String {
    format!(
        "<div class=\"{class}\"><h3>{label}</h3><pre>\n{}</pre></div>",
        escaped(text)
    )
}

fn batch(problem: &Problem, case: &Case, answer: Option<&Path>) -> Result<String> {
    let (input, output) = (
        text_of(problem, case, &case.input)?,
        answer
            .map(|file| text_of(problem, case, file))
            .transpose()?,
    );
    let is_wide = output
        .iter()
        .chain([&input])
        .flat_map(|text| text.lines())
        .any(|line| line.chars().count() > NARROW_COLUMNS);
    let output = output
        .map(|text| panel("output", "Output", &text))
        .unwrap_or_default();
    Ok(format!(
        "<div class=\"{}\">{}{output}</div>\n",
        if is_wide { "stacked" } else { "paired" },
        panel("input", "Input", &input)
    ))
}

fn dialogue(problem: &Problem, case: &Case) -> Result<String> {
    let file = dialogues::file_of(problem, case);
    if !file.exists() {
        return Err(
            Error::at(&file, format!("{} has no dialogue to show", case.id))
                .remedy("`judge gen` records it"),
        );
    }
    let text = text_of(problem, case, &file)?;
    let lines: Vec<_> = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let turns = lines
        .chunk_by(|one, next| one.bytes().next() == next.bytes().next())
        .map(|turn| {
            let said = escaped(
                &turn
                    .iter()
                    .map(|line| line.strip_prefix(['<', '>']).unwrap_or(line))
                    .collect::<Vec<_>>()
                    .join("\n"),
            );
            match turn[0].bytes().next() {
                Some(b'<') => format!("<tr><td><pre>\n{said}</pre></td><td></td></tr>"),
                Some(b'>') => format!("<tr><td></td><td><pre>\n{said}</pre></td></tr>"),
                _ => "<tr><td colspan=\"2\" class=\"pass\">Your program is started again</td></tr>"
                    .to_owned(),
            }
        });
    Ok(format!(
        "<table class=\"dialogue\"><thead><tr><th>You read</th><th>You print</th></tr></thead><tbody>{}</tbody></table>\n",
        turns.collect::<String>()
    ))
}
