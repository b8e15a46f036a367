//! Asking a compiler which files it read.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use judge_base::model::paths::stem_of;
use judge_base::model::units::MIB;
use judge_base::sys::{env, files};
use judge_exec::Request;

/// The build's temporary folder, relative to its own.
pub const TMP: &str = ".judge-tmp";
const RULE: &str = ".judge-tmp/read.d";
const LIST: &str = ".judge-tmp/read.txt";

/// GCC and Clang are asked through their environment, which also reaches them behind a script.
pub fn ask(request: &mut Request, may_change_folder: bool) {
    let folder = if may_change_folder {
        format!("{}/", request.folder.to_string_lossy())
    } else {
        String::new()
    };
    let questions = [
        ("SUNPRO_DEPENDENCIES", format!("{folder}{RULE} program")),
        ("CC_PRINT_HEADERS", "1".to_owned()),
        ("CC_PRINT_HEADERS_FILE", format!("{folder}{LIST}")),
    ];
    // GCC ends the file's name at a space.
    if !folder.contains([' ', char::REPLACEMENT_CHARACTER]) {
        request
            .env
            .extend(questions.map(|(name, value)| (name.into(), value.into())));
    }
    let emits = |word: &OsString| word.as_encoded_bytes().starts_with(b"--emit");
    if stem_of(Path::new(&request.argv[0])) == "rustc" && !request.argv.iter().any(emits) {
        request
            .argv
            .push(format!("--emit=link,dep-info={RULE}").into());
    }
}

/// The files outside the build's own folder; nothing if the compiler did not say.
pub fn answer(folder: &Path) -> Option<Vec<PathBuf>> {
    let read = |name| {
        let mut text = Vec::new();
        files::open_untrusted(&folder.join(name))?
            .take(16 * MIB)
            .read_to_end(&mut text)
            .ok()?;
        Some(text)
    };
    let mut paths = match (read(RULE), read(LIST)) {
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

/// The words of a rule for `make`.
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
    words
        .iter()
        .filter(|word| !word.is_empty())
        .map(|word| env::printed_path(word))
        .collect()
}

/// The names of the files that a compiler says it could not find or open.
pub fn missed_names(message: &str) -> Vec<&str> {
    const SIGNS: [&str; 5] = [
        "No such file",
        "Permission denied",
        "file not found",
        "create file",
        "couldn't read",
    ];
    let lines = message
        .lines()
        .filter(|line| SIGNS.iter().any(|sign| line.contains(sign)));
    let parts = lines
        .flat_map(|line| line.split(": "))
        .flat_map(|part| part.split(['"', '\'', '`', '‘', '’']));
    parts
        .map(|part| part.trim().trim_start_matches("t read "))
        .filter(|name| !name.is_empty())
        .collect()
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

    #[test]
    fn each_compiler_names_what_it_missed() {
        for message in [
            "a.c:3:10: fatal error: my lib/x.h: No such file or directory",
            "a.c:3:10: fatal error: 'my lib/x.h' file not found",
            "error: couldn't read `my lib/x.h`: Permission denied (os error 13)",
            "error: couldn't read my lib/x.h: No such file or directory (os error 2)",
        ] {
            assert!(missed_names(message).contains(&"my lib/x.h"), "{message}");
        }
    }
}
