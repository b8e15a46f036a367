//! `{{constraints}}` and `{{subtasks}}`: the limits of the input format, in words and maths.

use super::blocks::Block;
use super::limits::{MAX_STATEMENT_BYTES, too_large};
use super::markdown::{self, Markup, Source};
use super::tex;
use judge_base::model::units::show_number;
use judge_base::model::{Error, Faults, Problem, Result, ok_if_no_faults};
use judge_engine::SubtaskFormats;
use judge_engine::generate::format_of;
use judge_input::Format;

/// The constraints that every input meets, as a list.
pub fn list(problem: &Problem, markup: Markup) -> Result<String, Faults> {
    let lines = general_constraints(problem)?;
    let items: String = lines.iter().map(|line| format!("- {line}\n")).collect();
    render(&items, problem, markup)
}

/// A table with a row for each subtask: its points, and the constraints that it adds to the general
/// ones. A problem without subtasks gets no table, and so an empty text.
pub fn subtask_table(problem: &Problem, markup: Markup) -> Result<String, Faults> {
    let subtasks = problem.subtasks().declared;
    if subtasks.is_empty() {
        return Ok(String::new());
    }
    let general = general_constraints(problem)?;
    let formats = SubtaskFormats::of(problem)?;
    let mut rows = String::new();
    for (number, subtask) in (1..).zip(subtasks) {
        let format = formats.narrowed_for(&subtask.name.value);
        let mut lines = format.map(Format::constraints).unwrap_or_default();
        lines.retain(|line| !general.contains(line));
        lines.extend(subtask.description.iter().map(|it| it.trim().to_owned()));
        // Only a subtask that states `limits` is known to add nothing. One without them is just a
        // folder of cases, which may be easier in some way that nobody wrote down.
        if lines.is_empty() && subtask.limits.is_some() {
            lines.push("No further constraints.".to_owned());
        }
        // A subtask is named after the folder of its cases, and `requires` lists folders. So
        // requiring `easy` means requiring the subtasks `easy/a` and `easy/b`.
        for (other_number, other) in (1..).zip(subtasks) {
            let mut required = subtask.requires.iter();
            if required.any(|folder| other.name.value.is_within(&folder.value)) {
                lines.push(format!("Subtask {other_number} must be solved too."));
            }
        }
        let points = show_number(subtask.points, 4);
        // In Markdown, a backslash at the end of a line is a line break.
        let text = render(&lines.join("\\\n"), problem, markup)?;
        rows += &match markup {
            Markup::Html => format!("<tr><td>{number}</td><td>{points}</td><td>{text}</td></tr>\n"),
            Markup::Tex => format!("{number} & {points} & {} \\\\ \\hline\n", text.trim()),
        };
        if rows.len() > MAX_STATEMENT_BYTES {
            return Err(too_large(&problem.origin().path).into());
        }
    }
    Ok(match markup {
        Markup::Html => format!(
            "<h2>Subtasks</h2>\n<table class=\"subtasks\"><thead><tr><th>Subtask</th>\
             <th>Points</th><th>Constraints</th></tr></thead>\n<tbody>{rows}</tbody></table>\n"
        ),
        Markup::Tex => format!(
            "\\section*{{Subtasks}}\n\n{}Subtask & Points & Constraints \\\\ \\hline\n{rows}{}",
            tex::table_start("r|r|p{10cm}|"),
            tex::TABLE_END
        ),
    })
}

/// Each constraint as a line of Markdown.
fn general_constraints(problem: &Problem) -> Result<Vec<String>> {
    let format = format_of(problem)?;
    Ok(format.as_ref().map(Format::constraints).unwrap_or_default())
}

/// Renders Markdown that comes from `problem.toml`, which any fault then points at.
fn render(text: &str, problem: &Problem, markup: Markup) -> Result<String, Faults> {
    let path = &problem.origin().path.join("problem.toml");
    let source = Source {
        text,
        path,
        authoring: problem.authoring(),
        title: None,
        sample_count: 0,
    };
    let mut rendered = markdown::render(&source, markup);
    let heading = rendered.heading.map(|heading| heading.rendered + "\n\n");
    match &rendered.blocks[..] {
        [Block::Text(text)] if rendered.images.is_empty() => {
            // A line's number would count from the start of the text, and not of the file.
            for fault in &mut rendered.faults {
                if let Some(quote) = fault.quote.take() {
                    fault.message += &format!(", in `{}`", quote.text);
                }
            }
            ok_if_no_faults(rendered.faults, heading.unwrap_or_default() + text)
        }
        _ => {
            let cause =
                "a subtask's description has a placeholder or an image that cannot go there";
            Err(Error::at(path, cause)
                .remedy("move it to the statement")
                .into())
        }
    }
}
