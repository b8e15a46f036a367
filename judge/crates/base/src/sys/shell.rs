//! Commands as the user's own shell takes them: PowerShell on Windows, and a POSIX shell elsewhere.

use std::path::Path;

use super::{SYSTEM, System};
use crate::model::paths::as_argument;
use crate::model::text::{powershell_word, shell_bytes, shell_word};

pub fn word(text: &str) -> String {
    if SYSTEM == System::Windows {
        powershell_word(text)
    } else {
        shell_word(text)
    }
}

/// A path as an argument, even if it is not UTF-8.
pub fn path(path: &Path) -> String {
    if path.to_str().is_none() && SYSTEM != System::Windows {
        return shell_bytes(path.as_os_str().as_encoded_bytes());
    }
    word(&as_argument(path))
}

/// Words that are quoted already, as a command.
pub fn command(words: &[String]) -> String {
    let line = words.join(" ");
    // PowerShell would only print a quoted name.
    if SYSTEM == System::Windows && line.starts_with(['\'', '(']) {
        format!("& {line}")
    } else {
        line
    }
}

/// Splits a command that the user wrote; nothing if a quote is left open. On Windows a backslash escapes only a quote
/// or a space, since paths are full of them.
pub fn split(command: &str) -> Option<Vec<String>> {
    if SYSTEM != System::Windows {
        return shlex::split(command);
    }
    const KEPT: &str = "\0";
    let kept = command.replace('\\', KEPT);
    let escaped = ['"', '\'', ' '].iter().fold(kept, |text, c| {
        text.replace(&format!("{KEPT}{c}"), &format!("\\{c}"))
    });
    Some(
        shlex::split(&escaped)?
            .iter()
            .map(|word| word.replace(KEPT, "\\"))
            .collect(),
    )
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
