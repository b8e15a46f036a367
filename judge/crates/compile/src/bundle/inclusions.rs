//! Reading the output of `cc -E -dI`, which shows each active `#include` and what it brought in.

use std::collections::HashMap;
use std::path::PathBuf;

/// One pass of the preprocessor through a file. A file that is included twice has two.
#[derive(Default)]
pub struct Inclusion {
    pub file: PathBuf,
    /// The active `#include` lines, by their line numbers.
    pub directives: HashMap<usize, Directive>,
    /// The headers that `-include` brought in before the first line.
    pub forced: Vec<Inclusion>,
    /// While parsing: the number of the next line.
    next_line: usize,
    /// While parsing: the line of the directive whose header may be entered next.
    open_directive: Option<usize>,
}

pub struct Directive {
    /// The name between the quotes or angle brackets.
    pub name: String,
    /// This is `None` if a guard kept the header from being read again.
    pub header: Option<Inclusion>,
}

/// Returns the main file's inclusion, which holds all others.
pub fn parse(preprocessed: &str) -> Inclusion {
    let mut current = Inclusion::default();
    let mut parents = Vec::new();
    for line in preprocessed.lines() {
        let Some(marker) = LineMarker::parse(line) else {
            if let Some(rest) = line.strip_prefix("#include ")
                && let Some(name) = rest.split(['"', '<', '>']).nth(1)
            {
                let name = name.to_owned();
                let directive = Directive { name, header: None };
                current.directives.insert(current.next_line, directive);
                current.open_directive = Some(current.next_line);
            }
            current.next_line += 1;
            continue;
        };
        if marker.flag == ENTERING {
            parents.push(std::mem::take(&mut current));
        } else if marker.flag == RETURNING
            && let Some(parent) = parents.pop()
        {
            let header = std::mem::replace(&mut current, parent);
            let line = current.open_directive.take();
            match line.and_then(|line| current.directives.get_mut(&line)) {
                Some(directive) => directive.header = Some(header),
                None => current.forced.push(header),
            }
        }
        // Only the first name is the file's own, since a `#line` may rename it.
        if current.file.as_os_str().is_empty() {
            current.file = marker.file.into();
        }
        current.next_line = marker.next_line;
    }
    current
}

const ENTERING: &str = "1";
const RETURNING: &str = "2";

/// A line such as `# 12 "a.h" 1`, which says where the next line comes from.
struct LineMarker<'a> {
    next_line: usize,
    file: String,
    flag: &'a str,
}

impl<'a> LineMarker<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
        let (file, flags) = rest.rsplit_once('"')?;
        Some(Self {
            next_line: number.parse().ok()?,
            file: unescaped(file),
            flag: flags.split_whitespace().next().unwrap_or_default(),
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
