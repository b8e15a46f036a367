//! Reading the output of `cc -E -dI`: the program's tokens, and each `#include` that was reached.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use judge_base::model::Result;
use judge_base::sys::env;
use judge_base::sys::files::RealPath;
use judge_source::{FileSystem, Preprocessor, Syntax, encode, lexemes};

use crate::boundaries::Boundaries;
use crate::built::Built;
use crate::command::{BINARY, ConfiguredPaths};
use crate::disk::{Disk, is_in_any};
use crate::toolchain::installation::is_system_path;

/// All paths are real ones. The program's own files are the copies in the build's folder.
pub struct Preprocessed<'a> {
    pub built: Built,
    pub main: PathBuf,
    boundaries: &'a Boundaries,
    /// The user's folders of headers.
    libraries: Vec<PathBuf>,
    /// For each of the user's files, the line and the name of each `#include` that was reached.
    includes: HashMap<PathBuf, Vec<(usize, String)>>,
    /// Where the search path led for each name. The file is `None` if it is the system's.
    found: HashMap<String, Option<PathBuf>>,
    /// For each of the user's files, how many times it was open at once.
    nesting: HashMap<PathBuf, usize>,
    /// The values that `__FILE__` took in the user's files.
    file_names: HashSet<String>,
    /// The text, in parts that come from the user's files and from the system's by turns.
    parts: Vec<String>,
}

impl<'a> Preprocessed<'a> {
    /// `built` is a build whose "binary" is the preprocessor's output.
    pub fn read(built: Built, boundaries: &'a Boundaries) -> Result<Self> {
        let output = Disk.read_source(&built.folder().join(BINARY))?;
        let main = built.folder().join(built.source_names()[0]);
        let paths = ConfiguredPaths::of(built.language());
        let libraries = [paths.users_folders(), paths.files].concat();
        let mut result = Self {
            main: main.real().unwrap_or(main),
            built,
            boundaries,
            libraries: libraries.iter().flat_map(|path| path.real()).collect(),
            includes: HashMap::new(),
            found: HashMap::new(),
            nesting: HashMap::new(),
            file_names: HashSet::new(),
            parts: vec![String::new()],
        };
        result.parse(&output);
        Ok(result)
    }

    fn parse(&mut self, output: &str) {
        // The file being read, and those that include it. A system header is `None`.
        let mut file = Some(self.main.clone());
        let mut includers = Vec::new();
        let mut number = 0;
        // The name in the `#include` just before, if the search path has to find it.
        let mut searched = None;
        self.nesting.insert(self.main.clone(), 1);
        for line in output.lines() {
            if let Some(marker) = LineMarker::parse(line) {
                if marker.flags.contains(ENTERING) {
                    includers.push(std::mem::replace(&mut file, self.users_file(&marker)));
                    if let Some(name) = searched.take() {
                        self.found.entry(name).or_insert(file.clone());
                    }
                    if let Some(path) = &file {
                        let outer = includers.iter().filter(|open| **open == file).count();
                        let nesting = self.nesting.entry(path.clone()).or_default();
                        *nesting = (outer + 1).max(*nesting);
                    }
                } else if marker.flags.contains(RETURNING) {
                    file = includers.pop().unwrap_or(file);
                }
                if file.is_some() {
                    self.file_names.insert(marker.file);
                }
                number = marker.next_line;
                continue;
            }
            if let Some(rest) = line.strip_prefix("#include") {
                searched = None;
                if let (Some(file), Some(name)) = (&file, spelled_name(rest)) {
                    let includes = self.includes.entry(file.clone()).or_default();
                    includes.push((number, name.to_owned()));
                    if beside(file, name).is_none() {
                        searched = Some(name.to_owned());
                    }
                }
            } else {
                self.add_line(line, file.is_some());
            }
            number += 1;
        }
    }

    fn add_line(&mut self, line: &str, is_users: bool) {
        let is_in_users_part = self.parts.len() % 2 == 1;
        if is_users != is_in_users_part {
            self.parts.push(String::new());
        }
        if let Some(part) = self.parts.last_mut() {
            part.extend([line, "\n"]);
        }
    }

    fn users_file(&self, marker: &LineMarker) -> Option<PathBuf> {
        let file = self.built.folder().join(&marker.file).real().ok()?;
        // `-isystem` and `-idirafter` make system headers of the user's own.
        let is_users = !marker.flags.contains(SYSTEM_HEADER)
            || Path::new(&marker.file).is_relative()
            || is_in_any(&file, &self.libraries);
        (is_users && !is_system_path(&file)).then_some(file)
    }

    /// The text that comes from the user's files.
    pub fn users_code(&self) -> String {
        self.parts.iter().step_by(2).map(String::as_str).collect()
    }

    /// One of the user's files that was read besides the main one.
    pub fn any_header(&self) -> Option<&PathBuf> {
        self.nesting.keys().filter(|file| **file != self.main).min()
    }

    /// The user's tokens, and the lines of system headers, which are too long to be worth splitting.
    fn tokens(&self) -> Vec<&str> {
        let mut tokens = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            if index % 2 == 0 {
                tokens.extend(lexemes(part, Syntax::Cpp));
            } else {
                tokens.extend(part.lines());
            }
        }
        tokens.retain(|token| !token.trim_start().is_empty());
        tokens
    }

    fn is_file_name(&self, token: &str) -> bool {
        let name = || unescaped(token.trim_matches('"'));
        token.starts_with('"') && self.file_names.contains(&name())
    }

    /// A few tokens of each program from where the two first differ, other than in `__FILE__`.
    pub fn first_difference(&self, other: &Self) -> Option<[String; 2]> {
        let (own, others) = (self.tokens(), other.tokens());
        let is_same =
            |(a, b): &(&&str, &&str)| a == b || (self.is_file_name(a) && other.is_file_name(b));
        let same = own.iter().zip(&others).take_while(is_same).count();
        if same == own.len() && same == others.len() {
            return None;
        }
        let excerpt = |tokens: Vec<&str>| tokens[same..tokens.len().min(same + 8)].join(" ");
        Some([own, others].map(excerpt))
    }
}

impl Preprocessor for Preprocessed<'_> {
    fn users_header(&self, includer: &Path, name: &str) -> Option<PathBuf> {
        let header = match (beside(includer, name), self.found.get(name)) {
            (Some(header), _) => header,
            (None, Some(found)) => found.clone()?,
            // The preprocessor has skipped this name, or a guard has kept the file from being read.
            (None, None) => {
                let mut places = self.libraries.iter().map(|folder| folder.join(bare(name)));
                places.find(|place| place.is_file())?
            }
        };
        let header = header.real().ok()?;
        let is_off_limits = is_system_path(&header) || self.boundaries.is_test_data(&header);
        (!is_off_limits).then_some(header)
    }

    fn read(&self, file: &Path) -> Result<String> {
        // Compilers end a line at a lone CR too.
        Ok(Disk.read_source(file)?.replace('\r', "\n"))
    }

    fn included_at(&self, file: &Path, lines: RangeInclusive<usize>) -> Vec<&str> {
        let includes = self.includes.get(file).into_iter().flatten();
        let here = includes.filter(|(line, _)| lines.contains(line));
        here.map(|(_, name)| name.as_str()).collect()
    }

    fn nesting(&self, file: &Path) -> usize {
        self.nesting.get(file).copied().unwrap_or(0)
    }
}

/// The `"name"` or `<name>` after `#include`. Clang adds a comment to the line.
fn spelled_name(text: &str) -> Option<&str> {
    let text = text.strip_prefix(' ')?;
    let close = if text.starts_with('<') { '>' } else { '"' };
    Some(&text[..text.get(1..)?.find(close)? + 2])
}

fn bare(name: &str) -> PathBuf {
    env::printed_path(&encode(&name[1..name.len() - 1]))
}

/// A name in quotes means the file beside the one that includes it, if there is one.
fn beside(includer: &Path, name: &str) -> Option<PathBuf> {
    let file = includer.with_file_name(bare(name));
    ((name.starts_with('"') || bare(name).is_absolute()) && file.is_file()).then_some(file)
}

const ENTERING: char = '1';
const RETURNING: char = '2';
const SYSTEM_HEADER: char = '3';

/// A line such as `# 12 "a.h" 1`, which says where the next line comes from.
struct LineMarker<'a> {
    next_line: usize,
    file: String,
    flags: &'a str,
}

impl<'a> LineMarker<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
        let (file, flags) = rest.rsplit_once('"')?;
        Some(Self {
            next_line: number.parse().ok()?,
            file: unescaped(file),
            flags,
        })
    }
}

/// Undoes backslash escapes. Clang spells bytes beyond ASCII in octal.
fn unescaped(name: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), name.as_bytes());
    while let Some((&first, after)) = rest.split_first() {
        let octal = after
            .get(..3)
            .and_then(|digits| u8::from_str_radix(str::from_utf8(digits).ok()?, 8).ok());
        let (byte, length) = match (first, octal, after.first()) {
            (b'\\', Some(byte), _) => (byte, 4),
            (b'\\', None, Some(&escaped)) => (escaped, 2),
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
