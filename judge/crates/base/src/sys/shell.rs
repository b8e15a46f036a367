//! Quotes and splits commands for the user's shell: PowerShell on Windows, and a POSIX shell
//! elsewhere.

use std::path::Path;

use super::{SYSTEM, System};
use crate::model::paths::as_argument;
use crate::model::text::{powershell_word, shell_bytes, shell_word};

/// Quotes one argument, if it needs that.
pub fn word(text: &str) -> String {
    if SYSTEM == System::Windows {
        powershell_word(text)
    } else {
        shell_word(text)
    }
}

/// Quotes a path as an argument, even if it is not UTF-8.
pub fn path(path: &Path) -> String {
    if path.to_str().is_none() && SYSTEM != System::Windows {
        return shell_bytes(path.as_os_str().as_encoded_bytes());
    }
    word(&as_argument(path))
}

/// Joins words that are already quoted into a command.
pub fn command(words: &[String]) -> String {
    let line = words.join(" ");
    // PowerShell would only print a quoted name.
    if SYSTEM == System::Windows && line.starts_with(['\'', '(']) {
        format!("& {line}")
    } else {
        line
    }
}

/// Splits a command that the user wrote, or returns `None` if a quote is left open. On Windows a
/// backslash only escapes a quote or a space, since paths are full of backslashes.
pub fn split(command: &str) -> Option<Vec<String>> {
    if SYSTEM != System::Windows {
        return shlex::split(command);
    }
    // The other backslashes are hidden from `shlex` behind a character that no command contains.
    const PLACEHOLDER: &str = "\0";
    let hidden = command.replace('\\', PLACEHOLDER);
    let escaped = ['"', '\'', ' '].iter().fold(hidden, |text, c| {
        text.replace(&format!("{PLACEHOLDER}{c}"), &format!("\\{c}"))
    });
    let restored = |word: &String| word.replace(PLACEHOLDER, "\\");
    Some(shlex::split(&escaped)?.iter().map(restored).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_in_a_path_is_kept_on_windows_alone() {
        let path = if cfg!(windows) {
            r"C:\my lib"
        } else {
            r"C:my lib"
        };
        assert_eq!(
            split(r#"-I C:\my\ lib -DA=\"b\""#).unwrap(),
            ["-I", path, "-DA=\"b\""]
        );
    }
}
