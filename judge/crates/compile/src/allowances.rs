//! Ways round what an old or a foreign C or C++ toolchain lacks, learnt from its complaints.
//!
//! They are learnt anew for each build: a source can make a compiler say anything, and must not change how others are built.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use super::report::{self, TMP};
use judge_base::model::Language;
use judge_base::sys::files;

/// From the newest down, with the names that they had as drafts.
const STANDARDS: [&[&str]; 2] = [
    &[
        "gnu++26", "gnu++2c", "gnu++23", "gnu++2b", "gnu++20", "gnu++2a", "gnu++17", "gnu++14",
        "gnu++11",
    ],
    &["gnu17", "gnu11", "gnu99"],
];
const EVERYTHING: &str = "bits/stdc++.h";
const SANITIZERS: [&str; 2] = ["-fsanitize", "-fno-sanitize"];

#[derive(Default)]
pub struct Allowances {
    /// The table's flag, and the standard that stands in for its own.
    standard: Option<(String, &'static str)>,
    lacks_threads: bool,
    lacks_sanitizers: bool,
    lacks_everything_header: bool,
}

impl Allowances {
    /// Says whether the message shows a new way round, so that another try is worth it.
    pub fn learn(&mut self, message: &str, language: &Language) -> bool {
        let complains = |subjects: &[&str], signs: &[&str]| {
            let has = |line: &str, words: &[&str]| words.iter().any(|word| line.contains(word));
            message
                .lines()
                .any(|line| has(line, subjects) && has(line, signs))
        };
        let is_new = |known: &mut bool, is_seen: bool| is_seen && !std::mem::replace(known, true);
        let missing = [
            "cannot find",
            "not found",
            "No such file",
            "unsupported option",
            "unrecognized",
        ];
        if complains(&["-std="], &["unrecognized", "invalid value"]) && !language.is_customised {
            return self.lower_standard(language).is_some();
        }
        is_new(
            &mut self.lacks_everything_header,
            report::missed_names(message).contains(&EVERYTHING),
        ) || is_new(
            &mut self.lacks_sanitizers,
            complains(&["asan", "ubsan", "sanitize"], &missing),
        ) || is_new(
            &mut self.lacks_threads,
            complains(&["-lpthread", "-pthread"], &missing),
        )
    }

    fn lower_standard(&mut self, language: &Language) -> Option<()> {
        let mut flags = language
            .build
            .iter()
            .filter(|word| word.starts_with("-std="));
        // A second is the user's own choice.
        let flag = flags.next().filter(|_| flags.next().is_none())?;
        let refused = self
            .standard
            .as_ref()
            .map_or(&flag["-std=".len()..], |(_, tried)| tried);
        let older = STANDARDS
            .iter()
            .find_map(|all| all.iter().skip_while(|name| **name != refused).nth(1))?;
        self.standard = Some((flag.clone(), older));
        Some(())
    }

    /// `folder` is the build's.
    pub fn apply(&self, argv: &mut Vec<OsString>, folder: &Path) -> io::Result<()> {
        argv.retain(|word| {
            let word = word.to_string_lossy();
            !(self.lacks_threads && word.ends_with("pthread") && word.starts_with('-')
                || self.lacks_sanitizers && SANITIZERS.iter().any(|flag| word.starts_with(flag)))
        });
        if let Some((flag, standard)) = &self.standard {
            argv.iter_mut()
                .filter(|word| *word == flag.as_str())
                .for_each(|word| *word = format!("-std={standard}").into());
        }
        if self.lacks_everything_header {
            files::create(
                &folder.join(TMP).join(EVERYTHING),
                &include_bytes!("everything.h")[..],
            )?;
            argv.extend(["-idirafter", TMP].map(OsString::from));
        }
        Ok(())
    }

    /// What may be behind a compile error.
    pub fn hint(&self) -> Option<String> {
        let (flag, standard) = self.standard.as_ref()?;
        Some(format!(
            "this compiler is too old for {flag}, so it was given -std={standard}"
        ))
    }

    /// What a program that was built lacks.
    pub fn warning(&self) -> Option<String> {
        self.lacks_sanitizers.then(|| {
            "this toolchain has no sanitizers, so most bad indices and overflows go unseen"
                .to_owned()
        })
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
        let mut allowances = Allowances::default();
        for standard in ["20", "2a"] {
            assert!(allowances.learn(
                &format!("g++: error: unrecognized command line option '-std=gnu++{standard}'"),
                &language
            ));
        }
        let no_threads = "ld.exe: cannot find -lpthread";
        assert!(allowances.learn(no_threads, &language));
        assert!(!allowances.learn(no_threads, &language));
        let mut argv = words.map(OsString::from).to_vec();
        allowances.apply(&mut argv, Path::new("")).unwrap();
        assert_eq!(argv, ["g++", "-std=gnu++17", "a.cpp"]);
    }
}
