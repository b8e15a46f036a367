//! A command with its variables, as a line for the user's shell or as a script.

use std::ffi::{OsStr, OsString};

use super::{SYSTEM, System, shell};
use crate::model::text::shell_word;

const SCRIPT_START: &str = match SYSTEM {
    System::Windows => "@echo off\nrem Written by `judge build`.\n",
    System::Linux | System::MacOs => "#!/bin/sh\n# Written by `judge build`.\n",
};

pub struct Launch {
    pub words: Vec<OsString>,
    pub variables: Vec<(OsString, OsString)>,
}

impl Launch {
    pub fn line(&self) -> String {
        if SYSTEM == System::Windows {
            let settings = self.variables.iter().map(|(name, value)| {
                format!(
                    "$env:{} = '{}'; ",
                    name.display(),
                    value.to_string_lossy().replace('\'', "''")
                )
            });
            let words = Vec::from_iter(
                self.words
                    .iter()
                    .map(|word| shell::word(&word.to_string_lossy())),
            );
            return settings.chain([shell::command(&words)]).collect();
        }
        let settings = self
            .variables
            .iter()
            .map(|(name, value)| [name.as_os_str(), value].join(OsStr::new("=")));
        let words = self
            .variables
            .first()
            .map(|_| "env".into())
            .into_iter()
            .chain(settings)
            .chain(self.words.iter().cloned());
        Vec::from_iter(words.map(|word| sparingly_quoted(&word.to_string_lossy()))).join(" ")
    }

    /// It passes its own arguments on.
    pub fn script(&self) -> String {
        if SYSTEM != System::Windows {
            return format!("{SCRIPT_START}exec {} \"$@\"\n", self.line());
        }
        let text = |word: &OsString| word.to_string_lossy().replace('%', "%%");
        let settings = String::from_iter(
            self.variables
                .iter()
                .map(|(name, value)| format!("set \"{}={}\"\n", text(name), text(value))),
        );
        let words = String::from_iter(self.words.iter().map(|word| format!("\"{}\" ", text(word))));
        format!("{SCRIPT_START}setlocal\n{settings}{words}%*\n").replace('\n', "\r\n")
    }

    /// Whether a script is one of these. Its lines end in LF by now.
    pub fn is_script(text: &str) -> bool {
        text.starts_with(SCRIPT_START)
    }
}

/// Only where `$(judge build …)` would not work anyway.
fn sparingly_quoted(word: &str) -> String {
    let without_colons = word.replace(':', "");
    if shell_word(&without_colons) == without_colons {
        word.to_owned()
    } else {
        shell_word(word)
    }
}
