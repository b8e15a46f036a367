//! `judge statement`: a problem's Markdown, with what the problem itself says, as one page of HTML.
//!
//! `markdown` reads a text into events, with its constants, maths and images in place. `parts` makes what comes from
//! the problem, `page` puts problems on a page, and `pdf` has a browser print that. `tex` is for exports.

mod markdown;
mod page;
mod parts;
mod pdf;
mod tex;

use std::path::PathBuf;

use markdown::{Block, Markdown, Medium};
pub use page::{Cover, page};
pub use pdf::Browser;

use judge_base::model::{Code, Error, Faults, Finding, Problem, Result, unless};
use judge_base::read;
use judge_engine::Session;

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
        Some(statement) => Ok(origin.folder().join(&statement.path)),
        None if statements.is_empty() => {
            Err(Error::at(&origin.path, "this problem has no statement")
                .remedy("write statement.md in its folder"))
        }
        None => Err(Error::at(&origin.path, "its statement is not in Markdown")),
    }
}

fn read(problem: &Problem, medium: Medium) -> Result<Markdown> {
    let path = source_of(problem)?;
    Ok(Markdown::read(
        &read::read_text(&path, read::MAX_CONFIG_BYTES)?,
        &path,
        problem,
        medium,
    ))
}

/// With a place for each part that the text gives none.
fn read_whole(problem: &Problem, medium: Medium) -> Result<Markdown, Faults> {
    let mut markdown = read(problem, medium)?;
    for part in [Block::Subtasks, Block::Samples] {
        if !markdown.blocks.contains(&part) {
            markdown.blocks.push(part);
        }
    }
    unless(std::mem::take(&mut markdown.faults), markdown)
}

fn body(
    blocks: Vec<Block>,
    problem: &Problem,
    medium: Medium,
    mut samples: impl FnMut() -> Result<String>,
) -> Result<String, Faults> {
    blocks
        .into_iter()
        .map(|block| match block {
            Block::Text(text) => Ok(text),
            Block::Constraints => parts::constraints(problem, medium),
            Block::Subtasks => parts::subtasks(problem, medium),
            Block::Samples => Ok(samples()?),
        })
        .collect()
}

/// The one that the problem states, or else the statement's heading, or else the id.
pub fn title(problem: &Problem) -> String {
    title_or(problem, || read(problem, Medium::Html).ok()?.heading)
}

fn title_or(problem: &Problem, heading: impl FnOnce() -> Option<String>) -> String {
    let titles = &problem.description().about.titles;
    let stated = titles
        .get("en")
        .or(titles.get("english"))
        .or(titles.values().next())
        .cloned();
    stated.or_else(heading).unwrap_or(problem.id().to_string())
}

pub fn statement(session: &Session, problem: &Problem) -> Result<Statement, Faults> {
    let Markdown {
        blocks, heading, ..
    } = read_whole(problem, Medium::Html)?;
    let mut warnings = Vec::new();
    let body = body(blocks, problem, Medium::Html, || {
        parts::samples(session, problem, &mut warnings)
    })?;
    Ok(Statement {
        title: title_or(problem, || heading),
        facts: parts::facts(problem),
        body,
        warnings,
    })
}

/// For ICPC tools, which add the limits and the samples themselves.
pub struct Tex {
    pub text: String,
    /// Each with the name that the text knows it by, unless TeX cannot show it.
    pub images: Vec<(Option<String>, PathBuf)>,
}

impl Tex {
    /// The first that is of no Latin script.
    pub fn unset_letter(&self) -> Option<char> {
        self.text
            .chars()
            .find(|c| *c > '\u{17f}' && !"–—‘’“”„…".contains(*c))
    }
}

pub fn in_tex(problem: &Problem, title: &str) -> Result<Tex, Faults> {
    let Markdown { blocks, images, .. } = read_whole(problem, Medium::Tex)?;
    let body = body(blocks, problem, Medium::Tex, || Ok(String::new()))?;
    Ok(Tex {
        text: format!("{}\n{}\n", tex_title(title), body.trim_end()),
        images: images
            .into_iter()
            .enumerate()
            .map(|(position, file)| (tex::image_name(position, &file), file))
            .collect(),
    })
}

pub fn tex_title(title: &str) -> String {
    format!("\\problemname{{{}}}\n", tex::escaped(title))
}

/// For `judge check`. A statement that takes nothing from the problem may be written for any other tool.
pub fn soundness(problem: &Problem) -> Vec<Finding> {
    let own = problem
        .authoring()
        .testdata
        .as_ref()
        .and_then(|_| read(problem, Medium::Html).ok());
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
