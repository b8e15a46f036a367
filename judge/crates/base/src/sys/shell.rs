//! Quotes and splits commands for the user's shell: PowerShell on Windows, and a POSIX shell
//! elsewhere.

use std::path::Path;

use super::{SYSTEM, System};
use crate::model::paths::as_argument;
use crate::model::text::{is_invisible, shell_bytes, shell_word};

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

/// Quotes one word for PowerShell, on one line.
fn powershell_word(word: &str) -> String {
    // PowerShell splits a flag with one dash at a dot or a colon.
    let is_short_flag = word.starts_with('-') && !word.starts_with("--");
    let is_plain = |c: char| {
        c.is_alphanumeric() || "_-/+=".contains(c) || (".:".contains(c) && !is_short_flag)
    };
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    powershell_string(word)
}

/// Quotes any text as a string of PowerShell, on one line.
pub(super) fn powershell_string(word: &str) -> String {
    // Typographic quotes end a string too.
    let quote = |c: char| {
        if matches!(c, '\'' | '‘' | '’' | '‚' | '‛') {
            format!("{c}{c}")
        } else if is_invisible(c) {
            format!("'+[char]{}+'", c as u32)
        } else {
            c.to_string()
        }
    };
    let text: String = word.chars().map(quote).collect();
    if word.chars().any(is_invisible) {
        format!("('{text}')")
    } else {
        format!("'{text}'")
    }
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
    fn powershell_words_are_quoted_only_when_needed() {
        for (word, quoted) in [
            ("C:/a/1.in", "C:/a/1.in"),
            ("--time-factor=1.5", "--time-factor=1.5"),
            ("-DE=1.5", "'-DE=1.5'"),
            ("@a,b", "'@a,b'"),
            ("it's ’$(x)", "'it''s ’’$(x)'"),
            ("a\u{a0}b", "('a'+[char]160+'b')"),
        ] {
            assert_eq!(powershell_word(word), quoted);
        }
    }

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
