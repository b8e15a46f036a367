//! Where a comment, inline code or a formula ends, and whether a `$` or a `\[` starts one at all.

use math_core::MathDisplay::{self, Block, Inline};

use crate::publish::statement::tex::DISPLAY_ENVIRONMENTS;
use judge_base::model::Error;

/// A formula's opening and closing delimiters. Codeforces has `$$$`, and GitHub has `` $` ``.
const DELIMITERS: [(&str, &str, MathDisplay); 6] = [
    ("$$$", "$$$", Inline),
    ("$$", "$$", Block),
    ("$`", "`$", Inline),
    ("$", "$", Inline),
    (r"\(", r"\)", Inline),
    (r"\[", r"\]", Block),
];
/// The search for the end of inline code stops here. Longer code is left to the Markdown parser.
const MAX_CODE_BYTES: usize = 4000;

/// What starts at a `$` or a backslash. Each `length` is in bytes from there.
pub enum Opening<'a> {
    Formula {
        display: MathDisplay,
        content: &'a str,
        length: usize,
    },
    Text {
        length: usize,
    },
    Fault {
        length: usize,
        error: Error,
    },
}

/// The length of the comment that `text` starts with. In `<!-->`, both ends share the hyphens.
pub fn comment_length(text: &str) -> Option<usize> {
    text[2..].find("-->").map(|at| 2 + at + "-->".len())
}

pub fn without_comments(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some(start) = text.find("<!--") {
        // The space keeps a command apart from a letter after the comment.
        kept = kept + &text[..start] + " ";
        text = &text[comment_length(&text[start..]).map_or(text.len(), |length| start + length)..];
    }
    kept + text
}

/// The length of the code that `text` starts with. It ends at the next run of as many backticks.
pub fn code_length(text: &str, ticks: usize) -> Option<usize> {
    let mut length = 0;
    for run in text.as_bytes().chunk_by(|a, b| *a == b'`' && *b == b'`') {
        length += run.len();
        if length > ticks && run[0] == b'`' && run.len() == ticks {
            return Some(length);
        }
        if length > MAX_CODE_BYTES {
            break;
        }
    }
    None
}

/// `text` starts with a `$` or a backslash, and `before` is all that precedes it.
pub fn opening<'a>(before: &str, text: &'a str) -> Opening<'a> {
    if let Some(environment) = environment(text) {
        return environment;
    }
    let mut delimiters = DELIMITERS.into_iter();
    let Some((opener, closer, display)) = delimiters.find(|it| text.starts_with(it.0)) else {
        let is_escape = text[1..].starts_with(|c: char| c.is_ascii_punctuation());
        let length = if is_escape { 2 } else { 1 };
        return Opening::Text { length };
    };
    let (length, body) = (opener.len(), &text[opener.len()..]);
    if opener == "$" && is_price(before, body) {
        return Opening::Text { length };
    }
    let Some(end) = end_of_formula(body, closer, display == Block && ends_line(body)) else {
        if opener == r"\[" && !ends_line(body) {
            return Opening::Text { length };
        }
        return unclosed(length, closer);
    };
    let (content, after) = (&body[..end], &body[end + closer.len()..]);
    if opener == r"\[" && are_escaped_brackets(before, content, after) {
        return Opening::Text { length };
    }
    if opener.starts_with('$') && may_be_prose(content, after) {
        let error = Error::new("this could be maths, or words between two dollar signs")
            .remedy("write a dollar sign as \\$, and maths without spaces at its ends");
        return Opening::Fault { length, error };
    }
    Opening::Formula {
        display,
        content,
        length: length + end + closer.len(),
    }
}

fn environment(text: &str) -> Option<Opening<'_>> {
    let named = text.strip_prefix(r"\begin{")?;
    let name = DISPLAY_ENVIRONMENTS
        .iter()
        .find(|name| named.starts_with(*name))?;
    let mut endings = ["}", "*}"].into_iter();
    let ending = endings.find(|ending| named[name.len()..].starts_with(ending))?;
    let closer = format!(r"\end{{{name}{ending}");
    let Some(end) = end_of_formula(text, &closer, true) else {
        return Some(unclosed(r"\begin".len(), &closer));
    };
    let length = end + closer.len();
    Some(Opening::Formula {
        display: Block,
        content: &text[..length],
        length,
    })
}

fn unclosed(length: usize, closer: &str) -> Opening<'static> {
    let remedy = format!("close its braces and end it with {closer}; a dollar sign is written \\$");
    let error = Error::new("bad maths: this formula has no end").remedy(remedy);
    Opening::Fault { length, error }
}

/// Where `closer` is in `body`, outside all braces and comments.
fn end_of_formula(body: &str, closer: &str, may_have_blank_lines: bool) -> Option<usize> {
    let (mut at, mut depth, mut is_in_comment) = (0, 0_usize, false);
    while let Some(rest) = body.as_bytes().get(at..) {
        match rest {
            // Stopping at the next `\[` keeps many of them from searching the same text.
            [b'\\', b'[', ..] if closer == r"\]" => return None,
            [b'-', b'-', b'>', ..] => is_in_comment = false,
            _ if is_in_comment => {}
            _ if depth == 0 && rest.starts_with(closer.as_bytes()) => return Some(at),
            [b'<', b'!', b'-', b'-', ..] => is_in_comment = true,
            [b'\\', next, ..] if *next != b'\n' => at += 1,
            [b'{', ..] => depth += 1,
            [b'}', ..] => depth = depth.saturating_sub(1),
            [b'\n', ..] if !may_have_blank_lines && ends_line(&body[at + 1..]) => return None,
            _ => {}
        }
        at += 1;
    }
    None
}

/// Whether `text` has only spaces before its first line break.
fn ends_line(text: &str) -> bool {
    let next = text.trim_start_matches([' ', '\t']);
    next.is_empty() || next.starts_with('\n')
}

/// Whether `text` has a command, such as `\le`, or a power.
fn has_tex(text: &str) -> bool {
    let mut pairs = text.as_bytes().windows(2);
    pairs.any(|pair| match pair {
        [b'\\', letter] => letter.is_ascii_alphabetic(),
        // `[^` starts a footnote's mark.
        _ => pair[0] != b'[' && pair[1] == b'^',
    })
}

/// Whether the `$` between `before` and `after` is that of `$5` or `5$`, which nothing closes.
fn is_price(before: &str, after: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    if before.ends_with(is_digit) && after.starts_with([' ', '\n', '.', ',', ')']) {
        return true;
    }
    if !after.starts_with(is_digit) {
        return false;
    }
    let (between, next) = after.split_once('$').unwrap_or((after, ""));
    if let Some((paragraph, _)) = between.split_once("\n\n") {
        return !has_tex(paragraph);
    }
    let next_opens = next.starts_with(is_digit)
        || (between.ends_with([' ', '\n', '(']) && starts_with_word(next));
    !has_tex(between) && (between.len() == after.len() || next_opens)
}

fn starts_with_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '\\')
}

/// Whether two dollar signs look as in `$HOME or $PATH`, or in `a $ and then a $`.
fn may_be_prose(content: &str, after: &str) -> bool {
    let is_space = char::is_whitespace;
    let (opens_loosely, closes_loosely) =
        (content.starts_with(is_space), content.ends_with(is_space));
    if has_tex(content) || content.contains("<!--") || !(opens_loosely || closes_loosely) {
        return false;
    }
    let words = Vec::from_iter(content.split_whitespace());
    let is_plain = |word: &&str| word.chars().all(char::is_alphanumeric);
    let is_long = |word: &&str| word.chars().filter(|c| c.is_alphabetic()).count() > 1;
    let is_phrase = |pair: &[&str]| pair.iter().all(is_plain) && pair.iter().any(is_long);
    words.windows(2).any(is_phrase) || (!opens_loosely && starts_with_word(after))
}

/// In Markdown, `a\[i\]` is also a way to write brackets that make no link.
fn are_escaped_brackets(before: &str, content: &str, after: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t']);
    let is_alone = (before.is_empty() || before.ends_with('\n')) && ends_line(after);
    let has_subscript = content.replace(r"\_", "").contains('_');
    !(is_alone || content.starts_with(char::is_whitespace) || has_tex(content) || has_subscript)
}
