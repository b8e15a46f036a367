//! A generator script: a command on each line, as Polygon's are written.

use std::collections::HashMap;

const LONGEST_SLUG: usize = 24;
/// Generators often read their seed into an `int`.
const SEEDS: u64 = 1 << 31;

pub struct Line<'a> {
    pub text: &'a str,
    pub words: Vec<String>,
    /// What its case's name ends with. Like the seed, it depends on no other line, unless that is just the same.
    pub suffix: String,
    pub seed: u64,
}

/// Names and seeds of stored cases come from this, so it must never change.
fn number_of(text: &str) -> u64 {
    blake3::hash(text.as_bytes()).as_bytes()[..8]
        .iter()
        .fold(0, |number, byte| number << 8 | u64::from(*byte))
}

pub fn seed_of(text: &str) -> u64 {
    number_of(text) % SEEDS
}

/// The lines that make a case. The error holds the faulty line.
pub fn lines(script: &str, seed: u64) -> Vec<Result<Line<'_>, (&str, String)>> {
    let mut repeats: HashMap<Vec<String>, u64> = HashMap::new();
    let is_command = |text: &&str| {
        !(text.is_empty()
            || text.starts_with('#')
            || text.starts_with("<#--") && text.ends_with("-->"))
    };
    let line = |text| {
        let words = words_of(text).map_err(|cause| (text, cause.to_owned()))?;
        let repeat = repeats
            .entry(words.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1);
        let identity = format!("{}\n{repeat}", words.join("\0"));
        let suffix = format!("{}{:06x}", slug(&words), number_of(&identity) >> 40);
        Ok(Line {
            text,
            suffix,
            seed: number_of(&identity).wrapping_add(seed) % SEEDS,
            words,
        })
    };
    script
        .lines()
        .map(str::trim)
        .filter(is_command)
        .map(line)
        .collect()
}

/// Without the `> $` or `> 12` that numbers a test in Polygon.
fn words_of(line: &str) -> Result<Vec<String>, &'static str> {
    if line.starts_with("<#") || line.starts_with("</#") || line.contains("${") {
        return Err("FreeMarker is not expanded; paste the lines that Polygon's preview shows");
    }
    let command = match line.rsplit_once('>').map(|(command, target)| {
        (
            command,
            target.split(" #").next().unwrap_or_default().trim(),
        )
    }) {
        Some((command, target)) if target == "$" || target.parse::<u32>().is_ok() => command,
        Some((command, target)) if command.ends_with(' ') && target.starts_with('{') => {
            return Err("a line makes one case, and this makes several; give each its own line");
        }
        _ => line,
    };
    let words = shlex::split(command).ok_or("a quote in this line is not closed")?;
    if command
        .split_whitespace()
        .any(|word| ["|", "<", ">", ">>", "&&", ";"].contains(&word))
        && !command.contains(['"', '\''])
    {
        return Err("no shell runs a line: it is one generator, and what that prints is the case");
    }
    Ok(words)
}

/// The start of the arguments, or else the program, so that a report shows which line it is about.
fn slug(words: &[String]) -> String {
    let telling = &words[usize::from(words.len() > 1)..];
    let parts = telling
        .iter()
        .flat_map(|word| word.split(|c: char| !c.is_ascii_alphanumeric()))
        .filter(|part| !part.is_empty());
    let mut slug = String::new();
    for part in parts {
        if slug.len() + part.len() >= LONGEST_SLUG {
            break;
        }
        slug += &format!("{part}-");
    }
    slug
}
