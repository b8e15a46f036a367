//! The `{placeholders}` that commands in the language table may hold.

const PLACEHOLDERS: [&str; 11] = [
    "source", "sources", "binary", "dir", "class", "memory", "stack", "include", "home", "tmp",
    "cache",
];

/// The first `{name}` in a word: what precedes it, the name, and what follows.
pub fn split(word: &str) -> Option<(&str, &str, &str)> {
    word.match_indices('{').find_map(|(open, _)| {
        let (name, rest) = word[open + 1..].split_once('}')?;
        // `${name}` belongs to a shell that the command starts.
        let is_name = !name.is_empty() && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
        (is_name && !word[..open].ends_with('$')).then_some((&word[..open], name, rest))
    })
}

/// Says what is wrong with a word's placeholders, if anything.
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
