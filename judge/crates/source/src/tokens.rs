//! The lexer behind all that the judge reads from sources. It does just enough to tell code from
//! comments and literals.

/// The token that stands for any string or character literal.
const LITERAL: &str = "\"";

/// The languages that the lexer knows. `Cpp` covers C too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Cpp,
    Java,
    Python,
    Rust,
}

impl Syntax {
    /// Whether line breaks matter, so that the lexer keeps them.
    pub(crate) fn has_line_tokens(self) -> bool {
        matches!(self, Self::Cpp | Self::Python)
    }
}

/// Does the same as [`lexemes`], but gives every literal the same token.
pub fn tokens(source: &str, syntax: Syntax) -> Vec<&str> {
    let is_literal = |lexeme: &str| literal_length(lexeme, syntax).is_some();
    lexemes(source, syntax)
        .into_iter()
        .map(|lexeme| if is_literal(lexeme) { LITERAL } else { lexeme })
        .collect()
}

/// Splits `source` into words, literals and single punctuation marks, without comments.
///
/// In C++ and Python, a line break together with the indentation after it is a token too.
pub fn lexemes(source: &str, syntax: Syntax) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start_matches('\u{feff}');
    while let Some(first) = rest.chars().next() {
        let length = if let Some(length) = skipped_length(rest, syntax) {
            length
        } else if let Some(length) = literal_length(rest, syntax) {
            tokens.push(&rest[..length]);
            length
        } else if first == '\n' && syntax.has_line_tokens() {
            let length = 1 + prefix_length(&rest[1..], |c| c == ' ' || c == '\t');
            tokens.push(&rest[..length]);
            length
        } else if first.is_whitespace() {
            first.len_utf8()
        } else {
            // C++ may group digits with apostrophes, as in 1'000.
            let groups_digits = syntax == Syntax::Cpp && first.is_ascii_digit();
            let word = prefix_length(rest, |c| is_word_part(c) || (groups_digits && c == '\''));
            let length = word.max(first.len_utf8());
            tokens.push(&rest[..length]);
            length
        };
        rest = &rest[length..];
    }
    tokens
}

/// The text between the quotes of a string literal, if it has no escapes.
pub fn plain_string(lexeme: &str) -> Option<&str> {
    let is_raw = lexeme.starts_with('r');
    let quoted = lexeme.strip_prefix('r').unwrap_or(lexeme).trim_matches('#');
    let is_plain = quoted.starts_with(['"', '\'']) && (is_raw || !quoted.contains('\\'));
    is_plain.then(|| quoted.trim_matches(['"', '\'']))
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(is_word_part)
}

pub fn is_line_break(token: &str) -> bool {
    token.starts_with('\n')
}

/// The tokens outside all braces, with the outermost braces themselves.
pub fn top_level<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let mut depth = 0_usize;
    let mut outside = Vec::new();
    for &token in tokens {
        if token == "}" {
            depth = depth.saturating_sub(1);
        }
        if depth == 0 {
            outside.push(token);
        }
        if token == "{" {
            depth += 1;
        }
    }
    outside
}

/// What follows the first occurrence of `sequence`.
pub fn after<'a, 'b>(tokens: &'a [&'b str], sequence: &[&str]) -> Option<&'a [&'b str]> {
    let start = (0..tokens.len()).find(|&index| tokens[index..].starts_with(sequence))?;
    Some(&tokens[start + sequence.len()..])
}

pub fn contains(tokens: &[&str], sequence: &[&str]) -> bool {
    after(tokens, sequence).is_some()
}

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The length of the longest prefix of `text` whose characters all pass the test.
fn prefix_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

/// The length of the comment or line continuation that `text` starts with.
fn skipped_length(text: &str, syntax: Syntax) -> Option<usize> {
    let is_python = syntax == Syntax::Python;
    if text.starts_with(if is_python { "#" } else { "//" }) {
        let is_continued = |end: usize| {
            let line = text[..end].trim_end_matches([' ', '\t', '\r']);
            syntax == Syntax::Cpp && line.ends_with('\\')
        };
        let mut line_ends = text.match_indices('\n').map(|(end, _)| end);
        let end = line_ends.find(|&end| !is_continued(end));
        Some(end.unwrap_or(text.len()))
    } else if !is_python && text.starts_with("/*") {
        Some(block_comment_length(text, syntax))
    } else {
        let mut continuations = ["\\\n", "\\\r\n"].into_iter();
        continuations.find(|c| text.starts_with(c)).map(str::len)
    }
}

fn block_comment_length(text: &str, syntax: Syntax) -> usize {
    let nests = syntax == Syntax::Rust;
    let (mut depth, mut index) = (1, 2);
    while depth > 0 {
        match &text.as_bytes()[index..] {
            [] => break,
            [b'*', b'/', ..] => (depth, index) = (depth - 1, index + 2),
            [b'/', b'*', ..] if nests => (depth, index) = (depth + 1, index + 2),
            _ => index += 1,
        }
    }
    index
}

/// The length of the string or character literal that `text` starts with.
fn literal_length(text: &str, syntax: Syntax) -> Option<usize> {
    if let Some((body, closer)) = raw_string(text, syntax) {
        let rest = body.split_once(&closer).map_or("", |(_, rest)| rest);
        return Some(text.len() - rest.len());
    }
    let quotes: &[&str] = match syntax {
        Syntax::Python => &["\"\"\"", "'''", "\"", "'"],
        Syntax::Java => &["\"\"\"", "\"", "'"],
        Syntax::Cpp | Syntax::Rust => &["\"", "'"],
    };
    let quote = *quotes.iter().find(|quote| text.starts_with(**quote))?;
    let body = &text[quote.len()..];
    let is_lifetime = || !body.starts_with('\\') && body.chars().nth(1) != Some('\'');
    if syntax == Syntax::Rust && quote == "'" && is_lifetime() {
        return None;
    }

    let spans_lines = quote.len() > 1 || syntax == Syntax::Rust;
    let mut escaped = false;
    for (index, character) in body.char_indices() {
        if escaped {
            // A backslash escapes both characters of a CRLF.
            escaped = character == '\r';
        } else if body[index..].starts_with(quote) {
            return Some(index + 2 * quote.len());
        } else if character == '\n' && !spans_lines {
            // A stray quote, as in `#error don't`, must not swallow the rest of the file.
            return Some(index + quote.len());
        } else {
            escaped = character == '\\';
        }
    }
    Some(text.len())
}

/// If `text` starts with a raw string, returns the text after its opening, and its closing mark.
fn raw_string(text: &str, syntax: Syntax) -> Option<(&str, String)> {
    let (prefix, rest) = text.split_at(prefix_length(text, is_word_part));
    match (syntax, prefix) {
        (Syntax::Cpp, "R" | "LR" | "uR" | "UR" | "u8R") => {
            let (delimiter, body) = rest.strip_prefix('"')?.split_once('(')?;
            Some((body, format!("){delimiter}\"")))
        }
        (Syntax::Rust, "r" | "br" | "cr") => {
            let (hashes, rest) = rest.split_at(prefix_length(rest, |c| c == '#'));
            Some((rest.strip_prefix('"')?, format!("\"{hashes}")))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_words(syntax: Syntax, source: &str, expected: &str) {
        let mut words = tokens(source, syntax);
        words.retain(|token| is_word(token));
        assert_eq!(words.join(" "), expected);
    }

    #[test]
    fn comments_follow_each_language() {
        assert_words(Syntax::Cpp, "a /* /* */ b // \\\n no\n c /*/ no", "a b c");
        assert_words(Syntax::Java, "a // \\\n b", "a b");
        assert_words(Syntax::Rust, "a /* /* */ no */ b", "a b");
        assert_words(Syntax::Python, "a // b # no's\nc", "a b c");
    }

    #[test]
    fn literals_hide_what_they_hold() {
        assert_words(Syntax::Cpp, r#"a "\" // no" b '"' c "\\" d"#, "a b c d");
        assert_words(Syntax::Cpp, r#"a R"x( )" no )x" b"#, "a b");
        assert_words(Syntax::Java, "a \"\"\"\n \" no\n\"\"\" b", "a b");
        assert_words(Syntax::Python, "a '''\n' no''' b '#' c", "a b c");
        assert_words(Syntax::Rust, "a r#\" \" no \\\"# b \"\nno\" c", "a b c");
    }

    #[test]
    fn not_every_apostrophe_opens_a_literal() {
        assert_words(
            Syntax::Cpp,
            "1'000 a\n#error don't\nb",
            "1'000 a error don b",
        );
        assert_words(Syntax::Rust, r"<'a> b 'é' '\'' c", "a b c");
    }
}
