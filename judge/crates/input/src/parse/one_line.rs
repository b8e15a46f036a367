//! A format as it is typed in a command, on one line.

/// Turns `\n` into a line break, and `;` too unless it is within a class or between quotes.
pub fn with_line_breaks(typed: &str) -> String {
    let typed = typed.replace("\\n", "\n");
    let mut letters = typed.chars().peekable();
    let mut text = String::new();
    // This is the character that ends the open class or quote.
    let mut closer = None;
    while let Some(letter) = letters.next() {
        if letter == ';' && closer.is_none() {
            text.push('\n');
            while letters.next_if_eq(&' ').is_some() {}
            continue;
        }
        text.push(letter);
        match (closer, letter) {
            (Some(']'), '\\') => text.extend(letters.next()),
            (Some(end), _) if letter == end || letter == '\n' => closer = None,
            (None, '[') => closer = Some(']'),
            (None, '"') => closer = Some('"'),
            _ => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_semicolon_ends_a_line_unless_it_is_a_letter() {
        for (typed, text) in [
            ("n:1..9; a[n]:1..9", "n:1..9\na[n]:1..9"),
            ("op:a|b;x:1\\ny:2", "op:a|b\nx:1\ny:2"),
            (r#"s:[;\];"]; ";";x:1"#, "s:[;\\];\"]\n\";\"\nx:1"),
        ] {
            assert_eq!(super::with_line_breaks(typed), text);
        }
    }
}
