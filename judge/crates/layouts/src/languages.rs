//! `judge.toml`: the repository's over the user's over the built-in table, key by key.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::own_flags::{located, with_full_paths};
use super::toml_text::{OneOrMany, TomlText, version_fault};
use judge_base::model::paths::name_of;
use judge_base::model::placeholders::unknown_placeholder;
use judge_base::model::{Faults, Language, Languages, Words, unless};
use judge_base::sys::env;
use judge_source::BUILT_IN_LANGUAGES;

const FILE_NAME: &str = "judge.toml";
/// Version 1 did not have these built in. A whole definition of one still stands by itself.
const LATER_LANGUAGES: [&str; 6] = ["ruby", "haskell", "ocaml", "pascal", "csharp", "php"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    version: Option<Spanned<u32>>,
    #[serde(default)]
    language: BTreeMap<Spanned<String>, Keys>,
    #[serde(default)]
    listen: ListenSettings,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListenSettings {
    pub flat: Option<bool>,
    pub template: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    extensions: Option<OneOrMany>,
    first_line: Option<String>,
    build: Option<Command>,
    run: Option<Command>,
    version: Option<Command>,
    flags: Option<Command>,
    define: Option<String>,
    warning_flags: Option<Command>,
    debug_flags: Option<Command>,
    static_flags: Option<Command>,
    precompile: Option<Command>,
    include: Option<OneOrMany>,
    read: Option<OneOrMany>,
    env: Option<BTreeMap<String, String>>,
    out_of_memory: Option<String>,
    time_factor: Option<Spanned<f64>>,
}

#[derive(Deserialize)]
#[serde(try_from = "OneOrMany")]
struct Command(Words);

impl TryFrom<OneOrMany> for Command {
    type Error = String;

    fn try_from(given: OneOrMany) -> Result<Self, String> {
        let words = given.into_words()?;
        match words.iter().find_map(|word| unknown_placeholder(word)) {
            Some(complaint) => Err(complaint),
            None => Ok(Self(words)),
        }
    }
}

/// The files that apply in a folder, the weaker first.
pub fn config_files(folder: &Path) -> Vec<PathBuf> {
    let user = env::config_folder().map(|folder| folder.join(FILE_NAME));
    let nearest = folder
        .ancestors()
        .map(|above| above.join(FILE_NAME))
        .find(|file| file.symlink_metadata().is_ok());
    user.filter(|file| file.symlink_metadata().is_ok())
        .into_iter()
        .chain(nearest)
        .collect()
}

pub fn read(files: &[PathBuf]) -> Result<Languages, Faults> {
    let mut table = Languages::default();
    let built_in = TomlText::new("built-in languages".into(), BUILT_IN_LANGUAGES.to_owned());
    apply(&built_in, &mut table)?;
    for file in files {
        apply(&TomlText::read(file)?, &mut table)?;
    }
    // One source may be run by either.
    let modules = table.named("python").map(|python| python.include.clone());
    if let Some(pypy) = table.0.iter_mut().find(|language| language.name == "pypy") {
        pypy.include.extend(modules.unwrap_or_default());
    }
    Ok(table)
}

pub fn listen_settings(folder: &Path) -> Result<ListenSettings, Faults> {
    let mut all = ListenSettings::default();
    for file in config_files(folder) {
        let ListenSettings { flat, template } = TomlText::read(&file)?.parse::<Config>()?.listen;
        all.flat = flat.or(all.flat);
        all.template = template
            .map(|path| located(&path, &file.with_file_name("")))
            .or(all.template);
    }
    Ok(all)
}

fn apply(file: &TomlText, table: &mut Languages) -> Result<(), Faults> {
    let config: Config = file.parse()?;
    let mut faults = Faults::from_iter(version_fault(file, config.version));
    let folder = file.path.parent().unwrap_or(Path::new(""));
    for (name, mut keys) in config.language {
        let known = table
            .0
            .iter()
            .position(|language| language.name == *name.get_ref());
        let is_whole = keys.extensions.is_some() && (keys.build.is_some() || keys.run.is_some());
        let known =
            known.filter(|_| !(is_whole && LATER_LANGUAGES.contains(&name.get_ref().as_str())));
        let mut language = known.map_or_else(Language::default, |index| table.0[index].clone());
        language.name.clone_from(name.get_ref());
        if let Some(factor) = keys.time_factor.take() {
            if !(0.01..=100.0).contains(factor.get_ref()) {
                faults.push(
                    file.error(factor.span(), "unlikely time factor")
                        .remedy("use 0.01 to 100"),
                );
            }
            language.time_factor = Some(factor.into_inner());
        }
        language.is_customised |= known.is_some() && (keys.build.is_some() || keys.run.is_some());
        let claims_extensions = keys.extensions.is_some();
        overlay(&mut language, keys, folder);
        if language.extensions.is_empty() || language.run.is_empty() {
            let remedy = format!(
                "a new language needs `extensions` and `run`; the known ones are {}",
                table.listed_names()
            );
            faults.push(
                file.error(name.span(), format!("the language `{name}` is incomplete"))
                    .remedy(remedy),
            );
        }
        match known {
            Some(index) if !claims_extensions => table.0[index] = language,
            _ => {
                table.0.retain(|other| other.name != language.name);
                table.0.push(language);
            }
        }
    }
    unless(faults, ())
}

fn overlay(language: &mut Language, keys: Keys, folder: &Path) {
    if let Some(extensions) = keys.extensions {
        let bare = extensions
            .into_vec()
            .into_iter()
            .map(|e| e.trim_start_matches('.').to_owned());
        language.extensions = bare.collect();
        language.first_line = None;
    }
    if let Some(Command(build)) = keys.build {
        // These suit the built-in command, and may clash with another.
        language.static_flags.clear();
        let is_usual = build.first().is_some_and(|tool| {
            ["gcc", "g++", "clang"]
                .iter()
                .any(|name| name_of(Path::new(tool)).contains(name))
        });
        if !is_usual || build.iter().any(|word| word.starts_with("-Werror")) {
            language.warning_flags.clear();
        }
        if language.run.is_empty() {
            language.run = vec!["{binary}".to_owned()];
        }
        language.build = build;
    }
    for (words, given) in [
        (&mut language.run, keys.run),
        (&mut language.version, keys.version),
        (&mut language.warning_flags, keys.warning_flags),
        (&mut language.debug_flags, keys.debug_flags),
        (&mut language.static_flags, keys.static_flags),
        (&mut language.precompile, keys.precompile),
    ] {
        if let Some(Command(given)) = given {
            *words = given;
        }
    }
    if let Some(Command(flags)) = keys.flags {
        language.flags.extend(with_full_paths(flags, folder));
    }
    language.define = keys.define.or(language.define.take());
    let locate = |path: String| located(Path::new(&path), folder);
    if let Some(include) = keys.include {
        language.include = include.into_vec().into_iter().map(locate).collect();
    }
    language.read.extend(
        keys.read
            .into_iter()
            .flat_map(OneOrMany::into_vec)
            .map(locate),
    );
    language.env.extend(keys.env.unwrap_or_default());
    language.first_line = keys
        .first_line
        .map(|word| word.to_lowercase())
        .or(language.first_line.take());
    language.out_of_memory = keys.out_of_memory.or(language.out_of_memory.take());
}
