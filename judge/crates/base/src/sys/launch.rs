//! Writes the command that starts a built program, as a line for the user's shell or as a script.
//! `judge build` prints the line or saves the script.

use std::ffi::{OsStr, OsString};

use super::{SYSTEM, System, shell};
use crate::model::text::shell_word;

const SCRIPT_START: &str = match SYSTEM {
    System::Windows => "@echo off\nrem Written by `judge build`.\n",
    System::Linux | System::MacOs => "#!/bin/sh\n# Written by `judge build`.\n",
};

/// A program with its arguments, and the environment variables that it needs.
pub struct Launch {
    pub words: Vec<OsString>,
    pub variables: Vec<(OsString, OsString)>,
}

impl Launch {
    /// The command as one line for PowerShell on Windows, and for a POSIX shell elsewhere.
    pub fn line(&self) -> String {
        if SYSTEM == System::Windows {
            self.powershell_line()
        } else {
            self.posix_line()
        }
    }

    fn powershell_line(&self) -> String {
        let mut line = String::new();
        for (name, value) in &self.variables {
            let value = shell::powershell_string(&value.to_string_lossy());
            line += &format!("$env:{} = {value}; ", name.display());
        }
        let quoted = |word: &OsString| shell::word(&word.to_string_lossy());
        line + &shell::command(&Vec::from_iter(self.words.iter().map(quoted)))
    }

    fn posix_line(&self) -> String {
        let mut words = Vec::new();
        if !self.variables.is_empty() {
            words.push(OsString::from("env"));
        }
        for (name, value) in &self.variables {
            words.push([name.as_os_str(), value].join(OsStr::new("=")));
        }
        words.extend_from_slice(&self.words);
        let quoted = words
            .iter()
            .map(|word| sparingly_quoted(&word.to_string_lossy()));
        Vec::from_iter(quoted).join(" ")
    }

    /// A batch file or a shell script that runs the command, and passes its own arguments on.
    pub fn script(&self) -> String {
        if SYSTEM != System::Windows {
            return format!("{SCRIPT_START}exec {} \"$@\"\n", self.line());
        }
        let text = |word: &OsString| word.to_string_lossy().replace('%', "%%");
        let mut settings = String::new();
        for (name, value) in &self.variables {
            settings += &format!("set \"{}={}\"\n", text(name), text(value));
        }
        let words = String::from_iter(self.words.iter().map(|word| format!("\"{}\" ", text(word))));
        format!("{SCRIPT_START}setlocal\n{settings}{words}%*\n").replace('\n', "\r\n")
    }
}

/// Quotes a word, but not for a colon alone. The shell does not remove quotes from the result of
/// `$(judge build …)`, so needless ones would break that use.
fn sparingly_quoted(word: &str) -> String {
    let without_colons = word.replace(':', "");
    if shell_word(&without_colons) == without_colons {
        word.to_owned()
    } else {
        shell_word(word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_quote_in_a_variable_ends_its_powershell_string() {
        let launch = Launch {
            words: vec!["java".into()],
            variables: vec![("CLASSPATH".into(), "O’Neil's".into())],
        };
        let line = "$env:CLASSPATH = 'O’’Neil''s'; java";
        assert_eq!(launch.powershell_line(), line);
    }
}
