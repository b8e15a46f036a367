//! Parses XML, and finds elements in it.

use std::path::Path;

use roxmltree::{Document, Node};

use judge_base::model::{Error, Result};

const MAX_NESTING: usize = 64;

pub fn parse<'a>(file: &Path, text: &'a str) -> Result<Document<'a>> {
    if is_too_deep(text) {
        let message = format!("nested more than {MAX_NESTING} deep");
        return Err(Error::at(file, message));
    }
    Document::parse(text).map_err(|cause| Error::at(file, cause))
}

/// Counts the depth of the tags beforehand, since the parser recurses and could overflow the stack.
fn is_too_deep(mut text: &str) -> bool {
    // Comments, character data and processing instructions may hold text that looks like tags.
    const OPAQUE: [(&str, &str); 3] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
    let mut depth = 0usize;
    while let Some((_, tag)) = text.split_once('<') {
        let opaque = OPAQUE
            .iter()
            .find_map(|(start, end)| Some((tag.strip_prefix(start)?, end)));
        if let Some((inside, end)) = opaque {
            text = inside.split_once(end).map_or("", |(_, rest)| rest);
            continue;
        }
        let (inside, rest) = tag.split_at(end_of_tag(tag));
        text = rest;
        if inside.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !inside.ends_with('/') {
            depth += 1;
        }
        if depth > MAX_NESTING {
            return true;
        }
    }
    false
}

/// The position of the first `>` outside quotes.
fn end_of_tag(tag: &str) -> usize {
    let mut quote = None;
    let end = tag.bytes().position(|byte| {
        match quote {
            None if byte == b'"' || byte == b'\'' => quote = Some(byte),
            Some(open) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b'>'
    });
    end.unwrap_or(tag.len())
}

/// The elements at a path below `node`, such as `assets/checker`.
pub fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        let children = nodes.iter().flat_map(Node::children);
        children.filter(|child| child.has_tag_name(name)).collect()
    })
}

pub fn first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).into_iter().next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_looks_like_a_closing_tag_hides_the_depth() {
        for level in [
            "<a>",
            "<a>\"/>",
            "<a b='/>'>",
            "<a><!-- </a> -->",
            "<a><![CDATA[</a>]]>",
        ] {
            let error = parse(Path::new("a.xml"), &level.repeat(100_000)).unwrap_err();
            assert_eq!(error.to_string(), "a.xml: nested more than 64 deep");
        }
        assert!(!is_too_deep(&"<a><b/></a>".repeat(100)));
    }
}
