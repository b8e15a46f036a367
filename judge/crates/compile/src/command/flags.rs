//! Putting the user's flags and defines into a language's commands, and taking them out.

use std::path::Path;

use judge_base::model::{Language, UserFlags, Words, recorded_library};
use judge_base::sys::files::RealPath;

/// The JVM's system property that CMS sets where others set `ONLINE_JUDGE`.
pub const CMS_PROPERTY: &str = "-Deval=true";

/// Adds the flags from `judge.toml` and then those from the command line, so that the latter win.
pub fn apply(own: &UserFlags, language: &mut Language) {
    let mut flags = std::mem::take(&mut language.flags);
    for (name, value) in &own.defines {
        match (language.define.as_deref(), value) {
            // Of the flags that define a name, only `-D` is given a value.
            (Some("-D"), Some(value)) => flags.push(format!("-D{name}={value}")),
            (Some(flag), _) => flags.push(format!("{flag}{name}")),
            (None, _) => {}
        }
        let value = value.as_deref().unwrap_or("1");
        // The JVM gets a system property, in the same way as for `ONLINE_JUDGE`.
        let is_property =
            |word: &String| word.starts_with("-DONLINE_JUDGE=") || word == CMS_PROPERTY;
        if let Some(property) = language.run.iter().position(is_property) {
            language.run.insert(property, format!("-D{name}={value}"));
        }
        let variable = language.env.entry(name.clone()).or_default();
        if variable.is_empty() {
            value.clone_into(variable);
        }
    }
    flags.extend_from_slice(&own.words);
    if own.keeps_symbols {
        let is_about_symbols = |word: &&String| *word == "-g" || word.ends_with("strip=none");
        let debug_flags = language.debug_flags.iter();
        flags.extend(debug_flags.filter(is_about_symbols).cloned());
    }
    // An interpreted language's build is only a syntax check, so the interpreter gets the flags.
    let command = if language.is_interpreted() {
        &mut language.run
    } else {
        &mut language.build
    };
    insert(command, flags);
}

/// Has the copy of a solution in a recorded run find its libraries as they were in that run.
pub fn use_recorded_libraries(language: &mut Language, run: &Path) {
    let copy_of = |path: &Path| {
        let copy = recorded_library(&path.real().unwrap_or(path.to_owned())).path_in(run);
        (path.is_absolute() && copy.exists()).then_some(copy)
    };
    for folder in &mut language.include {
        *folder = copy_of(folder).unwrap_or(folder.clone());
    }
    for word in language.build.iter_mut().skip(1) {
        let flag = if word.starts_with("-I") { "-I" } else { "" };
        if let Some(copy) = copy_of(Path::new(&word[flag.len()..])) {
            *word = format!("{flag}{}", copy.display());
        }
    }
}

/// Flags go before the sources, and libraries after them.
fn insert(command: &mut Words, flags: Words) {
    let (libraries, others): (Words, Words) =
        flags.into_iter().partition(|word| word.starts_with("-l"));
    let sources = command.iter().position(|word| word.starts_with("{source"));
    let sources = sources.unwrap_or(command.len());
    command.splice(sources..sources, others);
    command.extend(libraries);
}

/// Removes the user's own defines, which a contest's judge would not have.
pub fn drop_defines(language: &mut Language) {
    drop_flag(language, "-D");
    if !language.is_interpreted() {
        drop_from(&mut language.flags, "--cfg");
    }
}

/// Removes the user's folders of headers and modules.
pub fn drop_libraries(language: &mut Language) {
    language.include.clear();
    language.env.retain(|_, value| value != "{include}");
    for flag in ["-I", "-isystem", "-iquote", "-idirafter", "-include"] {
        drop_flag(language, flag);
    }
}

/// An interpreter's flags stay, since they mean other things: Python's `-I` names no folder.
fn drop_flag(language: &mut Language, flag: &str) {
    if !language.is_interpreted() {
        drop_from(&mut language.build, flag);
        drop_from(&mut language.flags, flag);
    }
}

/// Removes a flag with its value, as in `-DA` or `-D A`. `-DONLINE_JUDGE` is not the user's, and
/// stays.
pub fn drop_from(words: &mut Words, flag: &str) {
    let mut is_value = false;
    words.retain(|word| {
        let is_dropped = is_value || (word.starts_with(flag) && !word.contains("ONLINE_JUDGE"));
        is_value = word == flag;
        !is_dropped
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Words {
        text.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn flags_and_defines_go_where_each_language_takes_them() {
        let own = UserFlags {
            defines: vec![("A".to_owned(), Some("2".to_owned()))],
            words: words("-lm -O3"),
            ..UserFlags::default()
        };
        for (define, commands, expected) in [
            (
                Some("-D"),
                ["cc {sources}", "x"],
                ["cc -DA=2 -O3 {sources} -lm", "x"],
            ),
            (
                Some("--cfg="),
                ["cc {source}", "x"],
                ["cc --cfg=A -O3 {source} -lm", "x"],
            ),
            (
                None,
                ["check", "py {source}"],
                ["check", "py -O3 {source} -lm"],
            ),
            (
                None,
                ["cc", "x -DONLINE_JUDGE=1"],
                ["cc -O3 -lm", "x -DA=2 -DONLINE_JUDGE=1"],
            ),
        ] {
            let [build, run] = commands.map(words);
            let mut language = Language {
                define: define.map(str::to_owned),
                build,
                run,
                ..Language::default()
            };
            apply(&own, &mut language);
            assert_eq!([language.build.join(" "), language.run.join(" ")], expected);
            assert_eq!(language.env["A"], "2");
        }
    }

    #[test]
    fn only_the_users_defines_and_libraries_are_dropped() {
        let build = words("cc -DONLINE_JUDGE -D A -DB -I lib -isystem/x -O2 {sources}");
        let mut language = Language {
            build,
            ..Language::default()
        };
        drop_defines(&mut language);
        drop_libraries(&mut language);
        assert_eq!(language.build, words("cc -DONLINE_JUDGE -O2 {sources}"));
    }
}
