//! Joins the author's text with the blocks that the problem supplies.

use super::blocks::Block;
use super::constraints;
use super::document::{Document, DocumentKind};
use super::limits::{MAX_STATEMENT_BYTES, too_large};
use super::markdown::{Rendered, Section};
use super::markup::Markup;
use super::sample_html::ShownSample;
use judge_base::model::Faults;

pub enum Samples {
    Shown(Vec<ShownSample>),
    /// The target's tools add the samples, each where a command says. The commands are empty if
    /// the tools put all samples at the end.
    Commands {
        next: &'static str,
        rest: &'static str,
    },
}

/// In a statement, the subtasks and the samples come last if the text gives them no place.
pub fn body(
    rendered: &Rendered,
    document: &Document,
    markup: Markup,
    samples: Samples,
) -> Result<String, Faults> {
    let mut last = Vec::new();
    if document.kind == DocumentKind::Statement {
        if !document.problem.subtasks().declared.is_empty() {
            last.push(Block::Subtasks);
        }
        if matches!(samples, Samples::Shown(_)) {
            last.push(Block::Samples);
        }
    }
    last.retain(|block| !rendered.blocks.contains(block));
    let (samples, next_command, rest_command) = match samples {
        Samples::Shown(samples) => (samples, "", ""),
        Samples::Commands { next, rest } => (Vec::new(), next, rest),
    };
    let mut constraints = String::new();
    if rendered.blocks.contains(&Block::Constraints) {
        constraints = constraints::list(document, markup)?;
    }
    let (mut body, mut samples) = (String::new(), samples.into_iter());
    let (is_only_sample, no_section) = (samples.len() == 1, Section::default());
    // A heading has nothing below it if the tools put its samples elsewhere.
    let mut ends_with_bare_heading = false;
    for (index, block) in rendered.blocks.iter().chain(&last).enumerate() {
        let section = rendered.sections.get(&index).unwrap_or(&no_section);
        let title_level = sample_title_level(block, section, is_only_sample);
        let to_html = |sample: ShownSample| sample.section(title_level);
        let text = match block {
            Block::Text(text) => text,
            Block::Constraints => &constraints,
            Block::Subtasks => &constraints::subtask_table(document, markup, section)?,
            Block::NextSample => &samples.next().map_or(next_command.to_owned(), to_html),
            Block::Samples => &(String::from_iter(samples.by_ref().map(to_html)) + rest_command),
        };
        if ends_with_bare_heading && text.starts_with(r"\section*{") {
            // The next section follows at once, so the bare heading is removed.
            let before = body.trim_end().rfind('\n');
            body.truncate(before.map_or(0, |at| at + 1));
        }
        ends_with_bare_heading = text.is_empty() && (ends_with_bare_heading || section.is_empty);
        body += text;
        if body.len() > MAX_STATEMENT_BYTES {
            return Err(too_large(&document.path).into());
        }
    }
    Ok(body)
}

/// The level of the heading above each sample of the block. Directly below the author's heading, a
/// sample needs one only to be told from the others.
fn sample_title_level(block: &Block, section: &Section, is_only_sample: bool) -> Option<u8> {
    let is_numbered = *block == Block::NextSample && section.heading.contains(char::is_numeric);
    if !section.is_empty {
        Some(2)
    } else if is_only_sample || is_numbered {
        None
    } else {
        Some(3)
    }
}
