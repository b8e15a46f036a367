//! Small functions on text: escaping and quoting what users wrote, and wording counts and lists.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt::Write;

/// Characters that would act on a terminal, or that nobody could see.
pub(crate) fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}')
        || matches!(c, '\u{2028}'..='\u{202f}' | '\u{2060}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The text as one line that cannot act on a terminal. Escaping twice changes nothing.
pub fn escape(text: impl AsRef<[u8]>) -> String {
    let mut escaped = String::new();
    for chunk in text.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = if !is_invisible(c) {
                escaped.write_char(c)
            } else if matches!(c, '\n' | '\r' | '\t') {
                write!(escaped, "{}", c.escape_default())
            } else if c.is_ascii() {
                write!(escaped, "\\x{:02x}", c as u32)
            } else {
                write!(escaped, "{}", c.escape_unicode())
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(escaped, "\\x{byte:02x}");
        }
    }
    escaped
}

/// At most `limit` characters, and `…` if there were more.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A number with its noun, as in "1 case" and "2 cases".
pub fn count<N: std::fmt::Display>(number: N, noun: &str) -> String {
    match number.to_string().as_str() {
        "1" => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// Quotes one word for a POSIX shell, on one line.
pub fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./+,@=".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    if !word.chars().any(is_invisible) {
        return format!("'{}'", word.replace('\'', r"'\''"));
    }
    shell_bytes(word.as_bytes())
}

/// Quotes any bytes as one word, in the `$'…'` form of bash and zsh.
pub(crate) fn shell_bytes(word: &[u8]) -> String {
    let bytes = word.iter().map(|&byte| {
        if byte.is_ascii_alphanumeric() || b"_-./+,@=".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("\\{byte:03o}")
        }
    });
    format!("$'{}'", bytes.collect::<String>())
}

/// Whether `word` is an item of `list`. Long lists of names are written as one string, with a space
/// between the items.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Replaces each `{{name}}` that is a known constant. What is put in is not searched again.
pub fn substitute(text: &str, constants: &BTreeMap<String, String>) -> String {
    let mut replaced = String::new();
    for piece in text.split_inclusive("}}") {
        let placeholder = piece.strip_suffix("}}").and_then(|it| it.rsplit_once("{{"));
        match placeholder.and_then(|(before, name)| Some([before, constants.get(name)?])) {
            Some(parts) => replaced.extend(parts),
            None => replaced += piece,
        }
    }
    replaced
}

/// The same for a file, whose other text need not be UTF-8. A binary file is left as it is.
pub fn substitute_in_file(bytes: &[u8], constants: &BTreeMap<String, String>) -> Vec<u8> {
    if str::from_utf8(bytes).is_err() && bytes.contains(&0) {
        return bytes.to_vec();
    }
    let mut replaced = Vec::new();
    for chunk in bytes.utf8_chunks() {
        replaced.extend(substitute(chunk.valid(), constants).bytes());
        replaced.extend(chunk.invalid());
    }
    replaced
}

/// Orders `2` before `10`, and a folder's entries together.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    /// Removes the leading digits, and returns a key that sorts as their value does.
    fn take_number<'a>(text: &mut &'a [u8]) -> (usize, &'a [u8]) {
        let length = text.iter().take_while(|b| b.is_ascii_digit()).count();
        let zeros = text[..length].iter().take_while(|b| **b == b'0').count();
        let digits = &text[zeros..length];
        *text = &text[length..];
        (digits.len(), digits)
    }
    let (mut a, mut b) = (left.as_bytes(), right.as_bytes());
    while let (Some(&x), Some(&y)) = (a.first(), b.first()) {
        let order = if x.is_ascii_digit() && y.is_ascii_digit() {
            take_number(&mut a).cmp(&take_number(&mut b))
        } else {
            a = &a[1..];
            b = &b[1..];
            // A slash sorts before every other byte.
            (x != b'/', x).cmp(&(y != b'/', y))
        };
        if order.is_ne() {
            return order;
        }
    }
    a.len().cmp(&b.len()).then_with(|| left.cmp(right))
}

/// Up to three names, and how many more there are.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = names.iter().take(3).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The runs of letters, digits and `_`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

/// Where `part`, which must be a slice of `text`, lies in it.
pub fn span_of(part: &str, text: &str) -> std::ops::Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_leaves_one_inert_line() {
        let escaped = escape(b"a\x1b[31m\0\xff\n\xe2\x80\xae\xce\xb1");
        assert_eq!(escaped, r"a\x1b[31m\x00\xff\n\u{202e}α");
        assert_eq!(escape(&escaped), escaped);
    }

    #[test]
    fn shell_words_are_quoted_only_when_needed() {
        assert_eq!(shell_word("sample/1"), "sample/1");
        assert_eq!(shell_word("it's $(x)"), r"'it'\''s $(x)'");
        assert_eq!(shell_word("a\nb'"), r"$'a\012b\047'");
    }

    #[test]
    fn a_constant_is_put_in_once_and_in_any_encoding() {
        let constants = [("A", "{{B}}"), ("B", "2")].map(|(name, it)| (name.into(), it.into()));
        for (text, wanted) in [
            (&b"{{A}} {{B}}{{B}} {{C}}"[..], &b"{{B}} 22 {{C}}"[..]),
            (b"{{{B}}} {{{{B}}, {1}}} }}{{", b"{2} {{2, {1}}} }}{{"),
            (b"caf\xe9 {{B}}", b"caf\xe9 2"),
            (b"\xff\0{{B}}", b"\xff\0{{B}}"),
        ] {
            assert_eq!(substitute_in_file(text, &constants.clone().into()), wanted);
        }
    }

    #[test]
    fn numbers_sort_by_value() {
        let mut names = ["a10", "a-b/1", "a2", "a/9", "a02", "a"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["a", "a/9", "a-b/1", "a02", "a2", "a10"]);
    }
}
