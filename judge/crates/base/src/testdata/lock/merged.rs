//! Reads a lock, even one that a merge has left with conflict markers or with two entries for a case.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use super::{FILE_NAME, GeneratedLock, LockedCase, VERSION};
use crate::model::units::MIB;
use crate::model::{Error, Result};
use crate::read;
use crate::testdata::check_name;

#[derive(Default)]
pub struct MergedLock {
    /// The first entry for each case.
    pub lock: GeneratedLock,
    /// All the entries of each case whose entries disagree.
    pub rival_cases: BTreeMap<String, Vec<LockedCase>>,
    pub rival_dialogues: BTreeMap<String, Vec<String>>,
    has_markers: bool,
}

impl MergedLock {
    pub fn read_in(testdata: &Path) -> Result<Self> {
        let path = testdata.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        Self::of(&read::read_text(&path, 64 * MIB)?, &path)
    }

    pub fn needs_repair(&self) -> bool {
        self.has_markers || !self.rival_cases.is_empty() || !self.rival_dialogues.is_empty()
    }

    fn of(text: &str, path: &Path) -> Result<Self> {
        let damaged = |cause: &str| {
            Error::at(path, cause).remedy("restore it, or delete it and run `judge gen`")
        };
        let sides = sides_of_conflict(text);
        let mut merged = Self {
            has_markers: sides.is_some(),
            ..Self::default()
        };
        for side in sides.map_or(vec![text.to_owned()], Vec::from) {
            let parts = parts_of(&side).map_err(|error| {
                damaged(error.message()).quoting(&side, error.span().unwrap_or(0..0))
            })?;
            for part in parts {
                if part.version != VERSION {
                    let message = format!("unknown format version {}", part.version);
                    return Err(Error::at(path, message).remedy("use a newer judge"));
                }
                let lock = &mut merged.lock;
                add(&mut lock.cases, &mut merged.rival_cases, part.cases);
                add(
                    &mut lock.dialogues,
                    &mut merged.rival_dialogues,
                    part.dialogues,
                );
                lock.starter.extend(part.starter);
            }
        }
        let lock = &merged.lock;
        let ids = lock.cases.keys().chain(lock.dialogues.keys());
        for id in ids.chain(lock.starter.keys()) {
            check_name(id).map_err(|cause| damaged(&cause))?;
        }
        Ok(merged)
    }
}

/// The text as each branch has it, if it has conflict markers.
fn sides_of_conflict(text: &str) -> Option<[String; 2]> {
    let (mut sides, mut belongs_to) = ([String::new(), String::new()], [true, true]);
    let mut has_markers = false;
    for line in text.split_inclusive('\n') {
        belongs_to = match line.get(..7) {
            Some("<<<<<<<") => [true, false],
            // What follows this marker is the common ancestor's.
            Some("|||||||") => [false, false],
            Some("=======") => [false, true],
            Some(">>>>>>>") => [true, true],
            _ => {
                for (side, _) in sides.iter_mut().zip(belongs_to).filter(|it| it.1) {
                    *side += line;
                }
                continue;
            }
        };
        has_markers = true;
    }
    has_markers.then_some(sides)
}

/// The text as one lock. After a merge that kept the lines of both branches, keys may repeat, and
/// one branch may have written each entry as a table. Each entry is then a lock of its own.
fn parts_of(text: &str) -> Result<Vec<GeneratedLock>, toml::de::Error> {
    let is_mixed = text.lines().any(is_entry) && text.lines().any(is_heading);
    let whole = toml::from_str(text);
    let repeats_key = whole
        .as_ref()
        .is_err_and(|it| it.message().contains("duplicate key"));
    if is_mixed || repeats_key {
        let parts = entries_as_locks(text);
        if !parts.is_empty() {
            return Ok(parts);
        }
    }
    whole.map(|lock| vec![lock])
}

/// Reads each entry, whether it is one line or a table, as a lock of its own.
fn entries_as_locks(text: &str) -> Vec<GeneratedLock> {
    let is_version = |line: &&str| line.starts_with("version");
    let Some(version) = text.lines().find(is_version) else {
        return Vec::new();
    };
    let lines = text.lines().filter(|line| !is_version(line));
    let (entries, others): (Vec<_>, Vec<_>) = lines.partition(|line| is_entry(line));
    let mut texts = Vec::from_iter(entries.into_iter().map(str::to_owned));
    for table in others.chunk_by(|_, next| !is_heading(next)) {
        // Where both branches changed a key, the first line is one's and the last is the other's.
        let keyed = table[1..]
            .iter()
            .map(|line| (line.split(" = ").next(), *line));
        let first_lines = BTreeMap::from_iter(keyed.clone().rev());
        let last_lines = BTreeMap::from_iter(keyed);
        for lines in [first_lines, last_lines] {
            let body = Vec::from_iter(lines.into_values()).join("\n");
            texts.push(format!("{}\n{body}", table[0]));
        }
    }
    // An entry that the merge has torn apart is dropped, and its case then counts as unknown.
    let parse = |entry: &String| toml::from_str(&format!("{version}\n{entry}")).ok();
    texts.iter().filter_map(parse).collect()
}

fn is_entry(line: &str) -> bool {
    let tables = ["case.", "dialogue.", "starter."];
    tables.iter().any(|table| line.starts_with(table))
}

fn is_heading(line: &str) -> bool {
    line.starts_with('[')
}

fn add<T: Clone + PartialEq>(
    known: &mut BTreeMap<String, T>,
    rivals: &mut BTreeMap<String, Vec<T>>,
    more: BTreeMap<String, T>,
) {
    for (id, entry) in more {
        match known.entry(id) {
            Entry::Vacant(free) => _ = free.insert(entry),
            Entry::Occupied(first) if *first.get() != entry => {
                let all = rivals.entry(first.key().clone());
                all.or_insert_with(|| vec![first.get().clone()]).push(entry);
            }
            Entry::Occupied(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(id: &str, hash: &str) -> String {
        format!("case.{id} = {{ recipe = 'r', generator = 1, hash = '{hash}' }}\n")
    }

    #[test]
    fn what_a_merge_leaves_is_read_as_the_entries_of_both_branches() {
        let [a, other_a, b] = [("a", "1"), ("a", "2"), ("b", "3")].map(|it| line(it.0, it.1));
        let table = "[case.a]\nrecipe = 'r'\ngenerator = 1\n";
        for (text, cases, rivals, needs_repair) in [
            (format!("{a}{b}"), 2, 0, false),
            (format!("{a}version = 1\n{a}{b}"), 2, 0, false),
            (format!("{a}{b}{other_a}"), 2, 1, true),
            (format!("{table}{b}hash = '1'\n"), 2, 0, false),
            (format!("{a}{table}hash = '1'\nhash = '2'\n"), 1, 1, true),
            (format!("<<<<<<< x\n{a}=======\n{b}>>>>>>> y\n"), 2, 0, true),
            (
                format!("<<<<<<< x\n{a}||||||| z\n{b}=======\n{other_a}>>>>>>> y\n"),
                1,
                1,
                true,
            ),
            (
                format!("{table}<<<<<<< x\nhash = '1'\n=======\nhash = '2'\n>>>>>>> y\n"),
                1,
                1,
                true,
            ),
        ] {
            let merged = MergedLock::of(&format!("version = 1\n{text}"), Path::new("")).unwrap();
            let counts = (merged.lock.cases.len(), merged.rival_cases.len());
            assert_eq!(counts, (cases, rivals), "{text}");
            assert_eq!(merged.needs_repair(), needs_repair, "{text}");
        }
    }

    #[test]
    fn a_lock_reads_back_as_it_was_written() {
        let text = format!("version = 1\n{}", line(r#""a \"b\\ 'é""#, "1"));
        let read = |text: &str| MergedLock::of(text, Path::new("")).unwrap().lock;
        let written = read(&text).to_text().unwrap();
        assert!(read(&written) == read(&text), "{written}");
    }
}
