//! C and C++. The preprocessor says which `#include` lines are active, and what each brought in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::text_of;
use crate::reads::Named;
use crate::template::BINARY;
use crate::{BuildError, Builder, Style, flags};
use judge_base::model::{Languages, OwnFlags, Program, Result};
use judge_base::sys::files;
use judge_exec::Cancelled;

/// One reading of a file.
#[derive(Default)]
struct Inclusion {
    file: PathBuf,
    line: usize,
    /// By line: the name in an active `#include`, and what it brought in. A guarded header comes once.
    includes: HashMap<usize, (String, Option<Inclusion>)>,
    last_include: Option<usize>,
    /// What `-include` brought in before the first line.
    forced: Vec<Inclusion>,
}

pub fn bundle(
    builder: &Builder,
    languages: &Languages,
    program: &Program,
    name: &str,
    cancelled: Cancelled,
) -> Result<String, BuildError> {
    let mut preprocessing = languages.clone();
    for language in preprocessing
        .0
        .iter_mut()
        .filter(|language| language.name == name)
    {
        flags::drop_defines(language);
        language.flags.extend(["-E", "-dI"].map(str::to_owned));
        language.precompile.clear();
        language.static_flags.clear();
    }
    let built = builder.build(&preprocessing, program, Style::QuickToBuild, cancelled)?;
    let mut expansion = Expansion {
        home: built.folder(),
        libraries: Named::by(built.language()).own_folders(),
        expanded: Vec::new(),
        others: Vec::new(),
        text: defines(&program.own_flags),
        names: Vec::new(),
    };
    let source = inclusions(&text_of(&built.folder().join(BINARY))?);
    expansion.note_others(&source);
    expansion.add(&source)?;
    // The site has no such file, and the bundle needs none.
    let spellings = expansion
        .names
        .iter()
        .flat_map(|name| [format!("\"{name}\""), format!("<{name}>")]);
    let tests =
        spellings.flat_map(|name| ["", " "].map(|space| format!("__has_include{space}({name})")));
    Ok(tests.fold(expansion.text.clone(), |text, test| {
        text.replace(&test, "1")
    }))
}

/// The command line's macros, which the site would not get otherwise.
fn defines(flags: &OwnFlags) -> String {
    let joined = flags
        .words
        .iter()
        .filter_map(|word| word.strip_prefix("-D").filter(|rest| !rest.is_empty()));
    let apart = flags
        .words
        .windows(2)
        .filter(|pair| pair[0] == "-D")
        .map(|pair| pair[1].as_str());
    let in_words = joined
        .chain(apart)
        .map(|text| text.split_once('=').unwrap_or((text, "1")));
    let all = flags
        .defines
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_deref().unwrap_or("1")))
        .chain(in_words);
    all.map(|(name, value)| format!("#define {name} {value}\n"))
        .collect()
}

/// `# 12 "a.h" 1`: the next line's number, its file, and whether that was just entered (1) or returned to (2).
fn line_marker(line: &str) -> Option<(usize, String, &str)> {
    let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
    let (file, flags) = rest.rsplit_once('"')?;
    Some((
        number.parse().ok()?,
        unescaped(file),
        flags.split_whitespace().next().unwrap_or_default(),
    ))
}

/// Clang spells bytes beyond ASCII in octal.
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

fn inclusions(preprocessed: &str) -> Inclusion {
    let (mut current, mut outer) = (Inclusion::default(), Vec::new());
    for line in preprocessed.lines() {
        let Some((number, file, flag)) = line_marker(line) else {
            if let Some(name) = line
                .strip_prefix("#include ")
                .and_then(|rest| rest.split(['"', '<', '>']).nth(1))
            {
                current
                    .includes
                    .insert(current.line, (name.to_owned(), None));
                current.last_include = Some(current.line);
            }
            current.line += 1;
            continue;
        };
        if flag == "1" {
            outer.push(std::mem::take(&mut current));
        } else if flag == "2"
            && let Some(parent) = outer.pop()
        {
            let child = std::mem::replace(&mut current, parent);
            match current
                .last_include
                .take()
                .and_then(|line| current.includes.get_mut(&line))
            {
                Some((_, brought)) => *brought = Some(child),
                None => current.forced.push(child),
            }
        }
        // A `#line` may rename it later.
        if current.file.as_os_str().is_empty() {
            current.file = file.into();
        }
        current.line = number;
    }
    current
}

struct Expansion<'a> {
    /// Where the copies of the program's own files lie.
    home: &'a Path,
    libraries: Vec<PathBuf>,
    expanded: Vec<PathBuf>,
    /// The names by which the toolchain's own headers came in.
    others: Vec<String>,
    /// As they were included.
    names: Vec<String>,
    text: String,
}

impl Expansion<'_> {
    fn is_users(&self, file: &Path) -> bool {
        let is_local = file.is_relative() && self.home.join(file).is_file();
        is_local || self.libraries.iter().any(|folder| file.starts_with(folder))
    }

    fn note_others(&mut self, inclusion: &Inclusion) {
        for (name, header) in inclusion.includes.values() {
            let Some(header) = header else { continue };
            if !self.is_users(&header.file) {
                self.others.push(name.clone());
            }
            self.note_others(header);
        }
        for forced in &inclusion.forced {
            self.note_others(forced);
        }
    }

    fn was_expanded(&self, name: &str) -> bool {
        let tail: PathBuf = Path::new(name)
            .iter()
            .skip_while(|part| *part == ".." || *part == ".")
            .collect();
        self.expanded
            .iter()
            .any(|file| files::folded(file).ends_with(files::folded(&tail)))
    }

    fn add(&mut self, inclusion: &Inclusion) -> Result<()> {
        for forced in &inclusion.forced {
            if self.is_users(&forced.file) {
                self.add(forced)?;
            }
        }
        self.expanded.push(inclusion.file.clone());
        let text = text_of(&self.home.join(&inclusion.file))?;
        for (number, line) in (1..).zip(text.lines()) {
            let words: String = line.split_whitespace().collect();
            let include = inclusion
                .includes
                .get(&number)
                .filter(|_| words.starts_with("#include"));
            match include {
                Some((name, Some(header))) if self.is_users(&header.file) => {
                    self.names.push(name.clone());
                    self.add(header)?;
                }
                // A header of the user's may have a system header's name, but then not in angle brackets.
                Some((name, None))
                    if self.was_expanded(name)
                        && (line.contains('"') || !self.others.contains(name)) => {}
                _ if words.starts_with("#pragmaonce") => {}
                _ => self.text.extend([line, "\n"]),
            }
        }
        Ok(())
    }
}
