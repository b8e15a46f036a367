//! Keeps a CI service from taking a program's output in our log for a command.
//!
//! GitHub obeys a line that starts with `::` after any whitespace, and `##[` anywhere in a line.
//! Azure obeys `##vso[`, and TeamCity `##teamcity[`.

/// Breaks every such command with a backslash. A command counts even with ANSI styles inside it,
/// since those may be stripped later.
pub fn escape_commands(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for line in replace_brackets(text, r"\[").split_inclusive('\n') {
        let mut start = visible(line).skip_while(|(_, c)| c.is_whitespace());
        if let (Some((at, ':')), Some((_, ':'))) = (start.next(), start.next()) {
            escaped.extend([&line[..at], "\\", &line[at..]]);
        } else {
            escaped.push_str(line);
        }
    }
    escaped
}

/// Replaces the bracket of every `##[` and `##word[` with `bracket`. JSON and shell commands each
/// have their own way to write a bracket that means the same.
pub fn replace_brackets(text: &str, bracket: &str) -> String {
    let mut replaced = String::with_capacity(text.len());
    let (mut copied, mut previous, mut after_hashes) = (0, ' ', false);
    for (at, c) in visible(text) {
        if c == '[' && after_hashes {
            replaced.extend([&text[copied..at], bracket]);
            copied = at + 1;
        }
        after_hashes = (previous, c) == ('#', '#') || (after_hashes && c.is_ascii_alphabetic());
        previous = c;
    }
    replaced + &text[copied..]
}

/// The characters outside ANSI styles, with their offsets.
fn visible(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut in_style = false;
    text.char_indices().filter(move |&(_, c)| {
        let hidden = in_style || c == '\x1b';
        in_style = hidden && c != 'm';
        !hidden
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_broken_even_across_styles() {
        assert_eq!(escape_commands("a\n \u{3000}::x::"), "a\n \u{3000}\\::x::");
        assert_eq!(escape_commands("a ###[x] ##VSO[y]"), r"a ###\[x] ##VSO\[y]");
        assert_eq!(escape_commands("\x1b[1m:\x1b[0m:"), "\x1b[1m\\:\x1b[0m:");
        assert_eq!(escape_commands("##\x1b[1m["), "##\x1b[1m\\[");
    }

    #[test]
    fn other_text_is_left_alone() {
        let text = "std::vector a[2] #[test] ##.[\n: :";
        assert_eq!(escape_commands(text), text);
    }
}
