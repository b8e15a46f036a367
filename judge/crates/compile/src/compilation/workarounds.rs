//! Workarounds for what an old or unusual C or C++ toolchain lacks, learnt from its error messages.
//!
//! They are learnt anew for each build. A source can make a compiler say anything, and must not
//! change how other sources are built.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use judge_base::model::Language;
use judge_base::sys::files;
use judge_source::contains_any;

use super::dependency_report::TMP;
use super::messages::missed_files;

/// The C++ and C standards from the newest down, with the names that they had as drafts.
const STANDARDS: [&[&str]; 2] = [
    &[
        "gnu++26", "gnu++2c", "gnu++23", "gnu++2b", "gnu++20", "gnu++2a", "gnu++17", "gnu++14",
        "gnu++11",
    ],
    &["gnu17", "gnu11", "gnu99"],
];
const BITS_STDCPP: &str = "bits/stdc++.h";
const SANITIZERS: [&str; 2] = ["-fsanitize", "-fno-sanitize"];

#[derive(Default)]
pub struct Workarounds {
    standard: Option<OlderStandard>,
    lacks_threads: bool,
    lacks_sanitizers: bool,
    lacks_bits_stdcpp: bool,
}

struct OlderStandard {
    /// The language's own `-std=` flag, which the compiler has refused.
    refused_flag: String,
    name: &'static str,
}

impl Workarounds {
    /// Learns a workaround from the message. Returns whether it is new, so that another try may
    /// help.
    pub fn learn(&mut self, message: &str, language: &Language) -> bool {
        let complains = |subjects: &[&str], signs: &[&str]| {
            let mut lines = message.lines();
            lines.any(|line| contains_any(line, subjects) && contains_any(line, signs))
        };
        let missing = [
            "cannot find",
            "not found",
            "No such file",
            "unsupported option",
            "unrecognized",
        ];
        if complains(&["-std="], &["unrecognized", "invalid value"]) && !language.is_customised {
            let Some(older) = self.next_older_standard(language) else {
                return false;
            };
            self.standard = Some(older);
            return true;
        }
        if !self.lacks_bits_stdcpp && missed_files(message).contains(&BITS_STDCPP) {
            self.lacks_bits_stdcpp = true;
        } else if !self.lacks_sanitizers && complains(&["asan", "ubsan", "sanitize"], &missing) {
            self.lacks_sanitizers = true;
        } else if !self.lacks_threads && complains(&["-lpthread", "-pthread"], &missing) {
            self.lacks_threads = true;
        } else {
            return false;
        }
        true
    }

    fn next_older_standard(&self, language: &Language) -> Option<OlderStandard> {
        let mut flags = Vec::from_iter(&language.build);
        flags.retain(|word| word.starts_with("-std="));
        // A second `-std=` is the user's own choice, which stands.
        let [flag] = flags[..] else { return None };
        let refused = match &self.standard {
            Some(tried) => tried.name,
            None => &flag["-std=".len()..],
        };
        let name = STANDARDS
            .iter()
            .find_map(|all| all.iter().skip_while(|name| **name != refused).nth(1))?;
        Some(OlderStandard {
            refused_flag: flag.clone(),
            name,
        })
    }

    /// Edits the compiler's arguments, and writes any missing header into the build's `folder`.
    pub fn apply(&self, argv: &mut Vec<OsString>, folder: &Path) -> io::Result<()> {
        argv.retain(|word| {
            let word = word.to_string_lossy();
            let needs_threads = word.starts_with('-') && word.ends_with("pthread");
            let needs_sanitizers = SANITIZERS.iter().any(|flag| word.starts_with(flag));
            let is_unsupported = (needs_threads && self.lacks_threads)
                || (needs_sanitizers && self.lacks_sanitizers);
            !is_unsupported
        });
        if let Some(OlderStandard { refused_flag, name }) = &self.standard {
            for word in argv.iter_mut().filter(|word| **word == **refused_flag) {
                *word = format!("-std={name}").into();
            }
        }
        if self.lacks_bits_stdcpp {
            let header = include_bytes!("everything.h");
            files::create(&folder.join(TMP).join(BITS_STDCPP), &header[..])?;
            argv.extend(["-idirafter", TMP].map(OsString::from));
        }
        Ok(())
    }

    /// A note for a compile error that a workaround may have caused.
    pub fn hint(&self) -> Option<String> {
        let OlderStandard { refused_flag, name } = self.standard.as_ref()?;
        Some(format!(
            "this compiler is too old for {refused_flag}, so it was given -std={name}"
        ))
    }

    /// A warning about what the built program lacks.
    pub fn warning(&self) -> Option<String> {
        let text = "this toolchain has no sanitizers, so most bad indices and overflows go unseen";
        self.lacks_sanitizers.then(|| text.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_mingw_gets_a_standard_that_it_knows_and_no_threads() {
        let words = ["g++", "-std=gnu++20", "-pthread", "a.cpp"];
        let language = Language {
            build: words.map(str::to_owned).to_vec(),
            ..Language::default()
        };
        let mut workarounds = Workarounds::default();
        for standard in ["20", "2a"] {
            assert!(workarounds.learn(
                &format!("g++: error: unrecognized command line option '-std=gnu++{standard}'"),
                &language
            ));
        }
        let no_threads = "ld.exe: cannot find -lpthread";
        assert!(workarounds.learn(no_threads, &language));
        assert!(!workarounds.learn(no_threads, &language));
        let mut argv = words.map(OsString::from).to_vec();
        workarounds.apply(&mut argv, Path::new("")).unwrap();
        assert_eq!(argv, ["g++", "-std=gnu++17", "a.cpp"]);
    }
}
