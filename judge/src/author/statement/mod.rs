//! `judge statement`: a problem's Markdown, with what the problem itself says, as one page of HTML.
//!
//! `markdown` reads a text into events, with its constants, maths and images in place. `parts` makes what comes from
//! the problem, `page` puts problems on a page, and `pdf` has a browser print that.

mod markdown;
mod page;
mod parts;
mod pdf;

pub use page::{Cover, MARK, page};
pub use pdf::{Browser, PDF_MARK};

use std::path::PathBuf;

use markdown::{Block, Markdown};

use crate::engine::Session;
use crate::formats::reading;
use crate::model::{Code, Error, Faults, Finding, Problem, Result, unless};

/// One problem's part of a page.
pub struct Statement {
    pub title: String,
    /// Each a label and a value, as plain text.
    facts: Vec<(&'static str, String)>,
    body: String,
    pub warnings: Vec<String>,
}

fn source_of(problem: &Problem) -> Result<PathBuf> {
    let (origin, statements) = (problem.origin(), &problem.description().about.statements);
    let in_markdown = statements
        .iter()
        .filter(|statement| statement.path.ends_with(".md"));
    match in_markdown.min_by_key(|statement| statement.language != "en") {
        Some(statement) => Ok(origin
            .unpacked
            .as_ref()
            .unwrap_or(&origin.path)
            .join(&statement.path)),
        None if statements.is_empty() => {
            Err(Error::at(&origin.path, "this problem has no statement")
                .remedy("write statement.md in its folder"))
        }
        None => Err(Error::at(&origin.path, "its statement is not in Markdown")),
    }
}

fn read(problem: &Problem) -> Result<Markdown> {
    let path = source_of(problem)?;
    Ok(Markdown::read(
        &reading::read_text(&path, reading::MAX_CONFIG_BYTES)?,
        &path,
        problem,
    ))
}

pub fn statement(session: &Session, problem: &Problem) -> Result<Statement, Faults> {
    let Markdown {
        heading,
        mut blocks,
        faults,
        ..
    } = read(problem)?;
    unless(faults, ())?;
    for part in [Block::Subtasks, Block::Samples] {
        if !blocks.contains(&part) {
            blocks.push(part);
        }
    }
    let (mut body, mut warnings) = (String::new(), Vec::new());
    for block in blocks {
        body += &match block {
            Block::Html(html) => html,
            Block::Constraints => parts::constraints(problem)?,
            Block::Subtasks => parts::subtasks(problem)?,
            Block::Samples => parts::samples(session, problem, &mut warnings)?,
        };
    }
    let titles = &problem.description().about.titles;
    let title = titles
        .get("en")
        .or(titles.values().next())
        .cloned()
        .or(heading)
        .unwrap_or(problem.id().to_string());
    Ok(Statement {
        title,
        facts: parts::facts(problem),
        body,
        warnings,
    })
}

/// For `judge check`. A statement that takes nothing from the problem may be written for any other tool.
pub fn soundness(problem: &Problem) -> Vec<Finding> {
    let own = problem
        .authoring()
        .testdata
        .as_ref()
        .and_then(|_| read(problem).ok());
    match own.filter(|markdown| markdown.uses_placeholders) {
        None => Vec::new(),
        Some(Markdown { faults, .. }) if faults.is_empty() => {
            vec![Code::StatementSound.says("the statement's names and maths are sound")]
        }
        Some(Markdown { faults, .. }) => faults
            .iter()
            .map(|fault| Code::StatementFaulty.about(&fault.path, fault))
            .collect(),
    }
}
