//! What the languages share when they bundle a program and the user's libraries into one file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_base::model::text::span_of;
use judge_base::model::units::MIB;
use judge_base::model::{Error, Result};

use crate::files::FileSystem;
use crate::names::{contains_any, opened, quoted};
use crate::tokens::{Syntax, is_line_break, lexemes};

/// How a language's bundle is made.
#[derive(Clone, Copy)]
pub enum Bundling {
    /// No libraries can be added to the source.
    Unsupported,
    /// `compile` runs the C preprocessor, and calls `inline_headers`.
    Preprocessor,
    /// This function makes the bundle from the text of the files.
    Function(fn(&BundleRequest) -> Result<Joined>),
}

pub struct BundleRequest<'a> {
    pub main: &'a Path,
    /// The language's `include` folders.
    pub libraries: &'a [PathBuf],
    /// The folders that the sources add to the search path for modules.
    pub module_folders: &'a [PathBuf],
    pub comments: Comments,
    pub disk: &'a dyn FileSystem,
}

/// A program's files, joined into one text.
#[derive(Default)]
pub struct Joined {
    pub text: String,
    /// The names of the data files that the code may open as it runs.
    pub opened: BTreeSet<String>,
    /// The files that are named only in code that is switched off, and so are not in the text.
    pub left_out: BTreeSet<String>,
    /// Why the text is not the same program as the source, if it is not.
    pub defect: Option<Error>,
}

impl Joined {
    /// Adds to [`Self::opened`]. `code` must be without comments.
    pub fn note_opened(&mut self, code: &str) {
        let names = opened(code, |line| quoted(line).collect());
        self.opened.extend(names.into_iter().map(str::to_owned));
    }

    /// Records a defect, unless there is one already.
    pub fn refuse(&mut self, file: &Path, cause: impl std::fmt::Display) {
        let message = format!("cannot be bundled: {cause}");
        self.defect.get_or_insert_with(|| Error::at(file, message));
    }
}

/// Bounds the work of inlining. A few files that each include the next one twice could otherwise
/// fill the memory.
#[derive(Default)]
pub(crate) struct InliningBudget(u64);

impl InliningBudget {
    const MAX_BYTES: u64 = 32 * MIB;
    /// Each file counts as at least this large, which bounds the number of files too.
    const MIN_FILE_BYTES: u64 = 1024;
    /// This is GCC's limit too.
    const MAX_DEPTH: usize = 200;

    pub fn spend(&mut self, file: &Path, text: &str, depth: usize) -> Result<()> {
        self.0 += Self::MIN_FILE_BYTES.max(text.len() as u64);
        if depth > Self::MAX_DEPTH {
            return Err(Error::at(file, "this file includes itself"));
        }
        if self.0 > Self::MAX_BYTES {
            return Err(Error::at(file, "the bundle grows too large at this file"));
        }
        Ok(())
    }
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
    if syntax == Syntax::Python {
        // A comment in the first two lines may name the interpreter or the encoding.
        let lines = source.lines().take(2).map(str::trim_start);
        let comments = lines.take_while(|line| line.is_empty() || line.starts_with('#'));
        let matters = |line: &&str| contains_any(&line.to_lowercase(), &["#!", "py", "coding"]);
        text = Vec::from_iter(comments.filter(matters)).join("\n");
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
        } else if gap.is_empty() || (syntax == Syntax::Cpp && gap.replace("\\\n", "").is_empty()) {
            // In C, a backslash at the end of a line joins even the halves of a word.
            ""
        } else if syntax == Syntax::Python && !gap.contains('\n') {
            // These spaces may be inside a literal, since an f-string can nest its own quotes.
            gap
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
            (Syntax::Cpp, "#define F\\\n(x) a\\\nb", "#define F(x) ab\n"),
            (
                Syntax::Python,
                "# mine\n# coding: latin-1\nf'{d['a  b']}'",
                "# coding: latin-1\nf'{d['a  b']}'\n",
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
