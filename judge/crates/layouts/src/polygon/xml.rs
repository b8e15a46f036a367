//! problem.xml as a tree, with errors that quote it.

use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use roxmltree::{Document, Node};

use judge_base::model::{Error, Result, is_points};

const MAX_NESTING: usize = 64;

pub struct Package<'a> {
    pub folder: &'a Path,
    pub file: &'a Path,
    pub text: &'a str,
    pub root: Node<'a, 'a>,
}

pub fn parse<'a>(file: &Path, text: &'a str) -> Result<Document<'a>> {
    if is_too_deep(text) {
        let message = format!("nested more than {MAX_NESTING} deep");
        return Err(Error::at(file, message));
    }
    Document::parse(text).map_err(|cause| Error::at(file, cause))
}

/// The parser recurses, so depth is counted before it starts.
fn is_too_deep(mut text: &str) -> bool {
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

/// The place of the first `>` outside quotes.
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

/// The elements at a path such as `assets/checker`.
pub fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(name))
            .collect()
    })
}

pub fn first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).into_iter().next()
}

impl<'a> Package<'a> {
    pub fn error(&self, node: Node, message: impl std::fmt::Display) -> Error {
        Error::at(self.file, message).quoting(self.text, node.range())
    }

    pub fn need(&self, node: Node<'a, 'a>, name: &str) -> Result<Node<'a, 'a>> {
        first(node, name).ok_or_else(|| self.error(node, format!("<{name}> is missing")))
    }

    fn parse<T: FromStr>(&self, node: Node, text: &str) -> Result<T> {
        text.trim()
            .parse()
            .map_err(|_| self.error(node, format!("`{text}` is not a fitting number")))
    }

    pub fn number<T: FromStr>(&self, parent: Node<'a, 'a>, name: &str) -> Result<T> {
        let node = self.need(parent, name)?;
        self.parse(node, node.text().unwrap_or(""))
    }

    pub fn points(&self, node: Node) -> Result<Option<f64>> {
        let points = node.attribute("points").map(|text| self.parse(node, text));
        match points.transpose()? {
            Some(points) if !is_points(&points) => {
                Err(self.error(node, format!("{points} is no number of points")))
            }
            points => Ok(points),
        }
    }

    fn inside(&self, node: Node, name: &str) -> Result<PathBuf> {
        let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !Path::new(name).components().all(is_plain) {
            return Err(self.error(node, format!("{name} lies outside the package")));
        }
        Ok(self.folder.join(name))
    }

    /// The file that an element's `path` names.
    pub fn path(&self, node: Node) -> Result<PathBuf> {
        let name = node
            .attribute("path")
            .ok_or_else(|| self.error(node, "the `path` is missing"))?;
        Some(self.inside(node, name)?)
            .filter(|path| path.exists())
            .ok_or_else(|| self.error(node, format!("{name} is not in the package")))
    }

    /// Fills in a pattern such as `tests/%02d.a`. Gives the number as it spells it, and the file.
    pub fn numbered(
        &self,
        testset: Node<'a, 'a>,
        name: &str,
        number: usize,
    ) -> Result<(String, PathBuf)> {
        let node = self.need(testset, name)?;
        let parts = node.text().and_then(|pattern| {
            let (before, rest) = pattern.trim().split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
            Some((before, format!("{number:0width$}"), after))
        });
        let (before, digits, after) =
            parts.ok_or_else(|| self.error(node, "this pattern has no %d"))?;
        let path = self.inside(node, &format!("{before}{digits}{after}"))?;
        Ok((digits, path))
    }
}
