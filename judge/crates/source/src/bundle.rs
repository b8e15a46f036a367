//! What the languages share when they bundle a program and the user's libraries into one file.

use std::path::{Path, PathBuf};

use judge_base::model::Result;
use judge_base::model::text::span_of;

use crate::files::FileSystem;
use crate::tokens::{Syntax, is_line_break, lexemes};

/// How a language's bundle is made.
#[derive(Clone, Copy)]
pub enum Bundling {
    /// No libraries are added to the source.
    Unsupported,
    /// `compile` runs the C preprocessor, and follows what it included.
    Preprocessor,
    /// This function makes the bundle from the text of the files.
    Function(fn(&BundleRequest) -> Result<String>),
}

pub struct BundleRequest<'a> {
    pub main: &'a Path,
    /// The folders in which an import looks, in order.
    pub module_roots: &'a [PathBuf],
    pub comments: Comments,
    pub disk: &'a dyn FileSystem,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Comments {
    Keep,
    /// Blank lines and needless spaces go too.
    Strip,
}

impl Comments {
    pub fn apply(self, source: String, syntax: Syntax) -> String {
        match self {
            Self::Keep => source,
            Self::Strip => strip_comments(&source, syntax),
        }
    }
}

fn strip_comments(source: &str, syntax: Syntax) -> String {
    let mut text = String::new();
    if syntax == Syntax::Python && source.starts_with("#!") {
        text.extend(source.lines().next());
    }
    let mut previous_end = 0;
    // A line break is held back until a token follows it, which drops blank lines.
    let mut line_break = None;
    for lexeme in lexemes(source, syntax) {
        let span = span_of(lexeme, source);
        let gap = &source[previous_end..span.start];
        previous_end = span.end;
        if is_line_break(lexeme) {
            let needs_indentation = syntax == Syntax::Python;
            line_break = Some(if needs_indentation { lexeme } else { "\n" });
            continue;
        }
        let separator = if let Some(line_break) = line_break.take() {
            line_break
        } else if gap.is_empty() {
            ""
        } else if gap.contains('\n') && !syntax.has_line_tokens() {
            "\n"
        } else {
            " "
        };
        if !text.is_empty() {
            text += separator;
        }
        text += lexeme;
    }
    text + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stripping_keeps_literals_and_the_line_breaks_that_matter() {
        for (syntax, source, stripped) in [
            (
                Syntax::Cpp,
                "int/**/a; // b\n\n  f(\"/* c */\");",
                "int a;\nf(\"/* c */\");\n",
            ),
            (
                Syntax::Cpp,
                "#define F /* a */ \\\n  1\nF",
                "#define F 1\nF\n",
            ),
            (
                Syntax::Python,
                "#!pypy\n# a\nif x:\n\n  y # b",
                "#!pypy\nif x:\n  y\n",
            ),
            (
                Syntax::Rust,
                "//! A.\nmod a; // b\n\n  mod c;",
                "mod a;\nmod c;\n",
            ),
        ] {
            assert_eq!(strip_comments(source, syntax), stripped);
        }
    }
}
