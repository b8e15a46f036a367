//! Bundling Python. Each module is embedded as a literal, under its path from the main file's
//! folder. A hook shows these paths to Python's own import system, so that `sys.path`, `__path__`
//! and the standard modules keep their order. `embedded.rs` finds the modules.

use judge_base::model::Result;

use super::embedded::{Embedded, read};
use super::lines::{LogicalLine, logical_lines};
use crate::bundle::{BundleRequest, Joined};
use crate::bytes::encode;

const IMPORT_HOOK: &str = include_str!("../templates/import_hook.py.in");

pub fn bundle(request: &BundleRequest) -> Result<Joined> {
    let source = read(request, request.main)?;
    let Embedded {
        roots,
        files,
        mut joined,
    } = Embedded::find(request, &source)?;
    if files.is_empty() {
        joined.text = source;
        return Ok(joined);
    }
    let roots = Vec::from_iter(roots.iter().map(|root| path_literal(root))).join(", ");
    let mut table = String::new();
    for (name, text) in &files {
        let literal = text_literal(text, is_utf8(&source) && is_utf8(text));
        table += &format!("{}: {literal},\n", path_literal(name));
    }
    let (preamble, rest) = source.split_at(preamble_end(&source));
    joined.text = format!(
        "{preamble}{IMPORT_HOOK}_load_bundled([{roots}], {{\n{table}}})\ndel _load_bundled\n{rest}"
    );
    Ok(joined)
}

/// Whether the file's bytes are UTF-8, and its first two lines declare no other encoding.
fn is_utf8(text: &str) -> bool {
    let declares_other = |line: &str| {
        let line = line.to_lowercase().replace(['-', '_'], "");
        line.contains("coding") && !line.contains("utf8")
    };
    str::from_utf8(&encode(text)).is_ok() && !text.lines().take(2).any(declares_other)
}

/// A literal for a module's text. Unless `is_utf8`, it holds bytes, which Python then decodes as it
/// would the module's file.
fn text_literal(text: &str, is_utf8: bool) -> String {
    let escaped = text.replace('\\', r"\\").replace("'''", r"\'\'\'");
    if is_utf8 {
        return format!("'''\\\n{escaped}'''");
    }
    let mut ascii = String::new();
    for byte in encode(&escaped) {
        if byte.is_ascii() {
            ascii.push(byte.into());
        } else {
            ascii += &format!("\\x{byte:02x}");
        }
    }
    format!("b'''\\\n{ascii}'''")
}

/// A literal in ASCII, which means the same in any encoding of the main file.
fn path_literal(path: &str) -> String {
    let mut literal = String::new();
    for character in path.chars() {
        if character.is_ascii_alphanumeric() || "_-./ ".contains(character) {
            literal.push(character);
        } else {
            literal += &format!("\\U{:08x}", u32::from(character));
        }
    }
    format!("\"{literal}\"")
}

/// The end of what must precede the hook: the `#!` line, the docstring and `__future__` imports.
fn preamble_end(source: &str) -> usize {
    let must_be_first = |line: &LogicalLine| match line.statements().next().unwrap_or_default() {
        [] | ["from", "__future__", ..] => true,
        [only] | ["r" | "R" | "u" | "U", only] => only.starts_with(['"', '\'']),
        _ => false,
    };
    let preamble = logical_lines(source).into_iter().take_while(must_be_first);
    preamble.last().map_or(0, |line| line.end)
}
