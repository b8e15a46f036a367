//! The user's own flags and defines, in a language's commands.

use judge_base::model::{Language, OwnFlags, Words};

/// Those of `judge.toml` come first, so that the command line's win.
pub fn apply(own: &OwnFlags, language: &mut Language) {
    let mut flags = std::mem::take(&mut language.flags);
    for (name, value) in &own.defines {
        let assignment = value
            .as_ref()
            .map_or(name.clone(), |value| format!("{name}={value}"));
        match language.define.as_deref() {
            Some("-D") => flags.push(format!("-D{assignment}")),
            Some(flag) => flags.push(format!("{flag}{name}")),
            None => {}
        }
        let value = value.as_deref().unwrap_or("1");
        if let Some(property) = language
            .run
            .iter()
            .position(|word| word.starts_with("-DONLINE_JUDGE="))
        {
            language.run.insert(property, format!("-D{name}={value}"));
        }
        language.env.entry(name.clone()).or_insert(value.to_owned());
    }
    flags.extend_from_slice(&own.words);
    if own.keeps_symbols {
        let is_about_symbols = |word: &&String| *word == "-g" || word.ends_with("strip=none");
        flags.extend(
            language
                .debug_flags
                .iter()
                .filter(is_about_symbols)
                .cloned(),
        );
    }
    // An interpreted language's build is only a check.
    let command = if language.is_interpreted() {
        &mut language.run
    } else {
        &mut language.build
    };
    insert(command, flags);
}

/// Flags go before the sources, and libraries after them.
fn insert(command: &mut Words, flags: Words) {
    let (libraries, others): (Words, Words) =
        flags.into_iter().partition(|word| word.starts_with("-l"));
    let sources = command
        .iter()
        .position(|word| word.starts_with("{source"))
        .unwrap_or(command.len());
    command.splice(sources..sources, others);
    command.extend(libraries);
}

/// Takes out what the user's settings define, which a contest's judge does not.
pub fn drop_defines(language: &mut Language) {
    drop_flag(language, "-D");
    if !language.is_interpreted() {
        drop_from(&mut language.flags, "--cfg");
    }
}

/// Takes out the user's folders of headers and modules.
pub fn drop_libraries(language: &mut Language) {
    language.include.clear();
    language.env.retain(|_, value| value != "{include}");
    for flag in ["-I", "-isystem", "-iquote", "-include"] {
        drop_flag(language, flag);
    }
}

fn drop_flag(language: &mut Language, flag: &str) {
    if language.is_interpreted() {
        return;
    }
    drop_from(&mut language.build, flag);
    drop_from(&mut language.flags, flag);
}

fn drop_from(words: &mut Words, flag: &str) {
    let mut is_value = false;
    words.retain(|word| {
        let is_dropped = is_value || word.starts_with(flag) && !word.contains("ONLINE_JUDGE");
        is_value = word == flag;
        !is_dropped
    });
}
