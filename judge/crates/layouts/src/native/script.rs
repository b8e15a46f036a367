//! Parses a generator script, which has a command on each line, as Polygon's do.
//!
//! A case's name and seed follow from the words of its own line, and from how many identical lines
//! came before. So adding or moving other lines changes no case.

use std::collections::HashMap;

const MAX_SLUG_BYTES: usize = 24;
/// Seeds stay below this, since generators often read theirs into an `int`.
const SEED_BOUND: u64 = 1 << 31;

pub struct ScriptLine {
    pub words: Vec<String>,
    /// What the name of the line's case ends with.
    pub suffix: String,
    pub seed: u64,
}

/// Parses the lines of one script, in order.
pub struct LineParser {
    block_seed: u64,
    occurrences: HashMap<Vec<String>, u64>,
}

impl LineParser {
    pub fn new(block_seed: u64) -> Self {
        Self {
            block_seed,
            occurrences: HashMap::new(),
        }
    }

    pub fn parse(&mut self, text: &str) -> Result<ScriptLine, String> {
        let words = words_of(text)?;
        let occurrence = self.occurrences.entry(words.clone()).or_default();
        *occurrence += 1;
        let hash = hash_of(&format!("{}\n{occurrence}", words.join("\0")));
        Ok(ScriptLine {
            // The top 24 bits of the hash give six hexadecimal digits.
            suffix: format!("{}{:06x}", slug(&words), hash >> 40),
            seed: hash.wrapping_add(self.block_seed) % SEED_BOUND,
            words,
        })
    }
}

/// The lines that are neither blank nor comments.
pub fn command_lines(script: &str) -> Vec<&str> {
    let is_skipped = |line: &str| {
        // Polygon's scripts are FreeMarker templates, which have comments of their own.
        let is_template_comment = line.starts_with("<#--") && line.ends_with("-->");
        line.is_empty() || line.starts_with('#') || is_template_comment
    };
    let lines = script.lines().map(str::trim);
    lines.filter(|line| !is_skipped(line)).collect()
}

pub fn seed_of(text: &str) -> u64 {
    hash_of(text) % SEED_BOUND
}

/// The names and seeds of stored cases come from this, so it must never change.
fn hash_of(text: &str) -> u64 {
    let hash = blake3::hash(text.as_bytes());
    u64::from_be_bytes(std::array::from_fn(|index| hash.as_bytes()[index]))
}

/// Splits a line as a shell would, without the `> $` or `> 12` that numbers a test in Polygon.
fn words_of(line: &str) -> Result<Vec<String>, &'static str> {
    if line.starts_with("<#") || line.starts_with("</#") || line.contains("${") {
        return Err("FreeMarker is not expanded; paste the lines that Polygon's preview shows");
    }
    let mut command = line;
    if let Some((before, after)) = line.rsplit_once('>') {
        let target = after.split(" #").next().unwrap_or_default().trim();
        if target == "$" || target.parse::<u32>().is_ok() {
            command = before;
        } else if before.ends_with(' ') && target.starts_with('{') {
            return Err("a line makes one case, and this makes several; give each its own line");
        }
    }
    let words = shlex::split(command).ok_or("a quote in this line is not closed")?;
    let is_operator = |word| ["|", "<", ">", ">>", "&&", ";"].contains(&word);
    if command.split_whitespace().any(is_operator) && !command.contains(['"', '\'']) {
        return Err("no shell runs a line: it is one generator, and what that prints is the case");
    }
    Ok(words)
}

/// The start of the arguments, or else the program's name, with `-` after each part. It goes into
/// the case's name, so that a report shows which line made the case.
fn slug(words: &[String]) -> String {
    let shown = if words.len() > 1 { &words[1..] } else { words };
    let text = shown.join(" ");
    let parts = text.split(|c: char| !c.is_ascii_alphanumeric());
    let mut slug = String::new();
    for part in parts.filter(|part| !part.is_empty()) {
        if slug.len() + part.len() >= MAX_SLUG_BYTES {
            break;
        }
        slug += &format!("{part}-");
    }
    slug
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_one_command_without_polygons_numbering() {
        for (line, words) in [
            ("gen 1 > $", Some("gen,1")),
            ("gen 'a b' > 12 # big", Some("gen,a b")),
            ("gen '>' x", Some("gen,>,x")),
            ("gen > {1-3}", None),
            ("gen ${i}", None),
            ("gen | sort", None),
            ("gen 'a", None),
        ] {
            let found = words_of(line).ok().map(|words| words.join(","));
            assert_eq!(found.as_deref(), words, "{line}");
        }
    }

    #[test]
    fn only_an_identical_line_affects_the_name_and_seed_of_a_case() {
        let last_case = |script| {
            let mut parser = LineParser::new(1);
            let lines = command_lines(script).into_iter();
            let mut lines = Vec::from_iter(lines.map(|text| parser.parse(text).unwrap()));
            lines.pop().map(|line| (line.suffix, line.seed)).unwrap()
        };
        let alone = last_case("gen -n 5");
        assert!(alone.0.starts_with("n-5-"));
        assert_eq!(last_case("gen 1\n\ngen  -n 5 > $\n# gen 2"), alone);
        assert_ne!(last_case("gen -n 5\ngen -n 5"), alone);
    }
}
