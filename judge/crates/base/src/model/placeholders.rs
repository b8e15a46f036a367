//! The `{placeholders}` that commands in the language table may hold.

const PLACEHOLDERS: [&str; 11] = [
    "source", "sources", "binary", "dir", "class", "memory", "stack", "include", "home", "tmp",
    "cache",
];

/// Splits a word at its first `{name}`, into the text before, the name, and the text after.
pub fn split(word: &str) -> Option<(&str, &str, &str)> {
    word.match_indices('{').find_map(|(open, _)| {
        let (name, rest) = word[open + 1..].split_once('}')?;
        // `${name}` belongs to a shell that the command starts.
        let is_name = !name.is_empty() && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
        (is_name && !word[..open].ends_with('$')).then_some((&word[..open], name, rest))
    })
}

/// Returns an error message if the word holds a placeholder that does not exist.
pub fn unknown_placeholder(mut word: &str) -> Option<String> {
    while let Some((_, name, rest)) = split(word) {
        if !PLACEHOLDERS.contains(&name) {
            let known = PLACEHOLDERS.map(|name| format!("{{{name}}}")).join(", ");
            return Some(format!("unknown placeholder `{{{name}}}`: use {known}"));
        }
        word = rest;
    }
    None
}
