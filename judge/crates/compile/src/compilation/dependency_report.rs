//! Having a compiler report the files that it read. GCC and rustc write a rule for `make`, and
//! Clang writes a list.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use judge_base::model::paths::stem_of;
use judge_base::model::units::MIB;
use judge_base::sys::{env, files};
use judge_exec::Request;

/// The compiler's temporary folder, relative to the build's folder.
pub const TMP: &str = ".judge-tmp";
const MAKE_RULE: &str = ".judge-tmp/read.d";
const HEADER_LIST: &str = ".judge-tmp/read.txt";

/// Asks for a report, in `folder` or else in the compiler's working folder. GCC and Clang are asked
/// through their environment, which also reaches them behind a script.
pub fn request(request: &mut Request, folder: Option<&Path>) {
    let folder = folder.map_or(String::new(), |folder| format!("{}/", folder.display()));
    // GCC reads this as a file's name, a space, and the rule's target.
    let rule = format!("{folder}{MAKE_RULE} program");
    let variables = [
        ("SUNPRO_DEPENDENCIES", rule),
        ("CC_PRINT_HEADERS", "1".to_owned()),
        ("CC_PRINT_HEADERS_FILE", format!("{folder}{HEADER_LIST}")),
    ];
    // GCC ends the file's name at a space.
    if !folder.contains([' ', char::REPLACEMENT_CHARACTER]) {
        let variables = variables.map(|(name, value)| (name.into(), value.into()));
        request.env.extend(variables);
    }
    let emits = |word: &OsString| word.as_encoded_bytes().starts_with(b"--emit");
    if stem_of(Path::new(&request.argv[0])) == "rustc" && !request.argv.iter().any(emits) {
        let flag = format!("--emit=link,dep-info={MAKE_RULE}");
        request.argv.push(flag.into());
    }
}

/// The reported files that are outside the build's folder, or `None` if there is no report.
pub fn read(folder: &Path) -> Option<Vec<PathBuf>> {
    let contents = |name| {
        let mut text = Vec::new();
        let file = files::open_untrusted(&folder.join(name))?;
        file.take(16 * MIB).read_to_end(&mut text).ok()?;
        Some(text)
    };
    let mut paths = match (contents(MAKE_RULE), contents(HEADER_LIST)) {
        (Some(rule), _) => prerequisites(&rule),
        (None, Some(list)) => list
            .split(|byte| *byte == b'\n')
            .map(|line| env::printed_path(line.trim_ascii_end()))
            .collect(),
        (None, None) => return None,
    };
    paths.retain(|path| path.is_absolute() && !path.starts_with(folder) && path.is_file());
    Some(paths)
}

/// The words of a rule for `make`, with their escapes undone.
fn prerequisites(rule: &[u8]) -> Vec<PathBuf> {
    let mut words = vec![Vec::new()];
    let mut rest = rule;
    while let Some(word) = words.last_mut() {
        rest = match rest {
            [] => break,
            [b'\\', escaped @ (b' ' | b'#' | b':'), rest @ ..]
            | [b'$', escaped @ b'$', rest @ ..] => {
                word.push(*escaped);
                rest
            }
            [b'\\', b'\r' | b'\n', rest @ ..] | [b' ' | b'\r' | b'\n', rest @ ..] => {
                words.push(Vec::new());
                rest
            }
            [byte, rest @ ..] => {
                word.push(*byte);
                rest
            }
        };
    }
    words.retain(|word| !word.is_empty());
    words.iter().map(|word| env::printed_path(word)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_gives_its_names_whatever_they_hold() {
        let names = prerequisites(b"program: /my\\ lib/a.h \\\n /c\\#$$.h\n");
        assert_eq!(
            names,
            ["program:", "/my lib/a.h", "/c#$.h"].map(PathBuf::from)
        );
    }
}
