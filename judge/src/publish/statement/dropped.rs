//! Finds text that the Markdown parser has dropped, such as a row's cell that has no column.

use std::collections::BTreeSet;
use std::ops::Range;

use pulldown_cmark::{Event, RefDefs, Tag};

use judge_base::model::Error;

/// The parser's events, each with the bytes of the Markdown that it comes from.
pub type Events<'a> = &'a [(Event<'a>, Range<usize>)];

pub fn is_web_address(address: &str) -> bool {
    address.starts_with("https://") || address.starts_with("http://")
}

/// Whether a link's target could name a file or a page, unlike the `j` of `a[i](j)`.
pub fn is_address(target: &str) -> bool {
    let is_name = target.contains(['.', '/', ':']) && target.contains(char::is_alphabetic);
    is_name || target.is_empty() || target.starts_with('#')
}

/// The first bytes of `markdown` that mean something, and that none of its events shows.
pub fn first_in(markdown: &str, events: Events, definitions: &RefDefs) -> Option<(usize, Error)> {
    let mut shown = shown_spans(markdown, events, definitions);
    shown.push(markdown.len()..markdown.len());
    shown.sort_by_key(|span| span.start);
    let mut end = 0;
    for span in shown {
        let gap = &markdown[end..span.start.max(end)];
        if let Some(at) = gap.find(|c: char| !c.is_whitespace() && !c.is_ascii_punctuation()) {
            let remedy = "give a table's row no more cells than its header has, \
                and write \\[ where a bracket defines no link";
            let error = Error::new("Markdown would drop this text").remedy(remedy);
            return Some((end + at, error));
        }
        end = end.max(span.end);
    }
    None
}

fn shown_spans(markdown: &str, events: Events, definitions: &RefDefs) -> Vec<Range<usize>> {
    let (mut shown, mut targets) = (Vec::new(), BTreeSet::new());
    for (event, span) in events {
        let up_to =
            |ends: &[char]| span.start..span.start + markdown[span.clone()].find(ends).unwrap_or(0);
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                targets.insert(dest_url.as_ref());
                shown.push(span.clone());
            }
            Event::Start(Tag::CodeBlock(_)) => shown.push(span.clone()),
            Event::Start(Tag::FootnoteDefinition(_)) => shown.push(up_to(&[']'])),
            // An item starts with its bullet or its number.
            Event::Start(Tag::Item) => shown.push(up_to(&['.', ')', '-', '+', '*'])),
            Event::Start(_) | Event::End(_) => {}
            _ => shown.push(span.clone()),
        }
    }
    for (_, definition) in definitions.iter() {
        let target = definition.dest.as_ref();
        // `[//]: # (text)` is a common way to write a comment.
        let is_comment = target.is_empty() || target == "#";
        if is_comment || is_web_address(target) || (is_address(target) && targets.contains(target))
        {
            shown.push(definition.span.clone());
        }
    }
    shown
}

/// The start of the first of `code_blocks` that the parser has not taken for code. Its comments
/// and formulas would be printed as they were typed.
pub fn first_false_code(code_blocks: &[Range<usize>], events: Events) -> Option<(usize, Error)> {
    let mut parsed = Vec::new();
    for (event, span) in events {
        if matches!(event, Event::Start(Tag::CodeBlock(_))) {
            parsed.push(span);
        }
    }
    let is_code = |block: &Range<usize>| {
        let started = parsed.partition_point(|span| span.start <= block.start);
        parsed[..started]
            .last()
            .is_some_and(|span| span.end >= block.end)
    };
    let error = Error::new("this could be code, or text that goes on from above")
        .remedy("put code between lines of ```, and move any comment that is just above");
    let block = code_blocks.iter().find(|block| !is_code(block))?;
    Some((block.start, error))
}
