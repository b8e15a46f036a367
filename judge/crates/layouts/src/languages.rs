//! Reads the language table. The repository's `judge.toml` overrides the user's, which overrides
//! the built-in table, key by key.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use crate::toml_text::{OneOrMany, TomlText};
use crate::user_flags::{located, with_full_paths};
use judge_base::model::paths::name_of;
use judge_base::model::placeholders::unknown_placeholder;
use judge_base::model::{Error, Faults, Language, Languages, Words, ok_if_no_faults};
use judge_base::sys::env;
use judge_source::BUILT_IN_LANGUAGES;

const FILE_NAME: &str = "judge.toml";

/// The built-in `languages.toml`.
#[derive(Deserialize)]
struct BuiltInTable {
    language: LanguageEntries,
    facts: BTreeMap<String, Facts>,
}

type LanguageEntries = BTreeMap<Spanned<String>, LanguageKeys>;

/// What only the built-in table can say of a language. [`Language`] describes most of the fields.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Facts {
    variant_of: Option<String>,
    icpc_code: Option<String>,
    also_compiles: Option<String>,
    gmp_binding: Option<String>,
    has_cargo: bool,
    /// A user's complete definition replaces the built-in one, and inherits nothing. This is for
    /// languages that users had to define themselves in the first release.
    is_replaceable: bool,
}

/// A `judge.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JudgeToml {
    version: Option<Spanned<u32>>,
    #[serde(default)]
    language: LanguageEntries,
    #[serde(default)]
    listen: ListenSettings,
}

/// The table `[listen]`, which sets the defaults of `judge listen`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListenSettings {
    pub flat: Option<bool>,
    pub template: Option<PathBuf>,
}

/// A table `[language.NAME]`. docs/reference/languages.md describes the keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LanguageKeys {
    extensions: Option<OneOrMany>,
    first_line: Option<String>,
    build: Option<CommandTemplate>,
    run: Option<CommandTemplate>,
    version: Option<CommandTemplate>,
    flags: Option<CommandTemplate>,
    define: Option<String>,
    warning_flags: Option<CommandTemplate>,
    debug_flags: Option<CommandTemplate>,
    static_flags: Option<CommandTemplate>,
    precompile: Option<CommandTemplate>,
    include: Option<OneOrMany>,
    read: Option<OneOrMany>,
    env: Option<BTreeMap<String, String>>,
    out_of_memory: Option<String>,
    time_factor: Option<Spanned<f64>>,
}

/// A command whose placeholders all exist.
#[derive(Deserialize)]
#[serde(try_from = "OneOrMany")]
struct CommandTemplate(Words);

impl TryFrom<OneOrMany> for CommandTemplate {
    type Error = String;

    fn try_from(given: OneOrMany) -> Result<Self, String> {
        let words = given.into_words()?;
        match words.iter().find_map(|word| unknown_placeholder(word)) {
            Some(complaint) => Err(complaint),
            None => Ok(Self(words)),
        }
    }
}

/// The `judge.toml` files that apply in a folder. A later one overrides an earlier one.
pub fn config_files(folder: &Path) -> Vec<PathBuf> {
    let user = env::config_folder().map(|folder| folder.join(FILE_NAME));
    let is_there = |file: &PathBuf| file.symlink_metadata().is_ok();
    let mut above = folder.ancestors().map(|above| above.join(FILE_NAME));
    let files = [user.filter(is_there), above.find(is_there)];
    files.into_iter().flatten().collect()
}

/// The built-in table, with these `judge.toml` files applied in order.
pub fn read(files: &[PathBuf]) -> Result<Languages, Faults> {
    read_texts(files.iter().map(|file| TomlText::read(file)))
}

fn read_texts(
    files: impl IntoIterator<Item = Result<TomlText, Error>>,
) -> Result<Languages, Faults> {
    let built_in = TomlText::new("built-in languages".into(), BUILT_IN_LANGUAGES.to_owned());
    let BuiltInTable { language, facts } = built_in.parse()?;
    let mut table = Languages::default();
    ok_if_no_faults(apply(&built_in, language, &facts, &mut table), ())?;
    for file in files {
        let file = file?;
        let settings: JudgeToml = file.parse()?;
        let mut faults = Faults::from_iter(file.version_fault(settings.version));
        faults.extend(apply(&file, settings.language, &facts, &mut table));
        ok_if_no_faults(faults, ())?;
    }
    // A variant may run the same sources as its original, so it needs the same modules.
    for index in 0..table.0.len() {
        if let Some(name) = &table.0[index].variant_of
            && let Some(original) = table.named(name)
        {
            let include = original.include.clone();
            table.0[index].include.extend(include);
        }
    }
    Ok(table)
}

pub fn listen_settings(folder: &Path) -> Result<ListenSettings, Faults> {
    let mut all = ListenSettings::default();
    for file in config_files(folder) {
        let ListenSettings { flat, template } = TomlText::read(&file)?.parse::<JudgeToml>()?.listen;
        all.flat = flat.or(all.flat);
        let template = template.map(|path| located(&path, &file.with_file_name("")));
        all.template = template.or(all.template);
    }
    Ok(all)
}

impl Facts {
    /// A language that has these facts, and no commands yet.
    fn new_language(&self, name: &str) -> Language {
        Language {
            name: name.to_owned(),
            variant_of: self.variant_of.clone(),
            icpc_code: self.icpc_code.clone(),
            also_compiles: self.also_compiles.clone(),
            gmp_binding: self.gmp_binding.clone(),
            has_cargo: self.has_cargo,
            ..Language::default()
        }
    }
}

/// Adds one file's entries to the table, or lays them over the languages that it has.
fn apply(
    file: &TomlText,
    entries: LanguageEntries,
    all_facts: &BTreeMap<String, Facts>,
    table: &mut Languages,
) -> Faults {
    let mut faults = Faults::new();
    let folder = file.path.parent().unwrap_or(Path::new(""));
    let no_facts = Facts::default();
    for (name, mut keys) in entries {
        let facts = all_facts.get(name.get_ref()).unwrap_or(&no_facts);
        let sets_extensions = keys.extensions.is_some();
        let sets_command = keys.build.is_some() || keys.run.is_some();
        let starts_afresh = facts.is_replaceable && sets_extensions && sets_command;
        let position = table.0.iter().position(|it| it.name == *name.get_ref());
        let mut language = match position {
            Some(index) if !starts_afresh => {
                let mut known = table.0[index].clone();
                known.is_customised |= sets_command;
                known
            }
            _ => facts.new_language(name.get_ref()),
        };
        if let Some(factor) = keys.time_factor.take() {
            if !(0.01..=100.0).contains(factor.get_ref()) {
                let error = file.error(factor.span(), "unlikely time factor");
                faults.push(error.remedy("use 0.01 to 100"));
            }
            language.time_factor = Some(factor.into_inner());
        }
        overlay(&mut language, keys, folder);
        if language.extensions.is_empty() || language.run.is_empty() {
            let remedy = format!(
                "a new language needs `extensions` and `run`; the known ones are {}",
                table.listed_names()
            );
            let error = file.error(name.span(), format!("the language `{name}` is incomplete"));
            faults.push(error.remedy(remedy));
        }
        match position {
            Some(index) if !sets_extensions => table.0[index] = language,
            _ => {
                // The last language to claim an extension wins it.
                table.0.retain(|other| other.name != language.name);
                table.0.push(language);
            }
        }
    }
    faults
}

/// Sets the keys that are given. Relative paths start from `folder`.
fn overlay(language: &mut Language, keys: LanguageKeys, folder: &Path) {
    if let Some(extensions) = keys.extensions {
        let without_dot = |extension: &String| extension.trim_start_matches('.').to_owned();
        language.extensions = extensions.into_vec().iter().map(without_dot).collect();
        language.first_line = None;
    }
    if let Some(CommandTemplate(build)) = keys.build {
        // The built-in extra flags suit the built-in command, and may clash with another.
        language.static_flags.clear();
        let tool = name_of(Path::new(build.first().map_or("", String::as_str)));
        let is_gcc_or_clang = ["gcc", "g++", "clang"].iter().any(|it| tool.contains(it));
        if !is_gcc_or_clang || build.iter().any(|word| word.starts_with("-Werror")) {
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
        if let Some(CommandTemplate(given)) = given {
            *words = given;
        }
    }
    if let Some(CommandTemplate(flags)) = keys.flags {
        language.flags.extend(with_full_paths(flags, folder));
    }
    language.define = keys.define.or(language.define.take());
    let locate = |path: String| located(Path::new(&path), folder);
    if let Some(include) = keys.include {
        language.include = include.into_vec().into_iter().map(locate).collect();
    }
    let readable = keys.read.into_iter().flat_map(OneOrMany::into_vec);
    language.read.extend(readable.map(locate));
    language.env.extend(keys.env.unwrap_or_default());
    let first_line = keys.first_line.map(|word| word.to_lowercase());
    language.first_line = first_line.or(language.first_line.take());
    language.out_of_memory = keys.out_of_memory.or(language.out_of_memory.take());
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The built-in table under one `judge.toml`.
    fn table_with(settings: &str) -> Result<Languages, Faults> {
        read_texts([Ok(TomlText::new(FILE_NAME.into(), settings.to_owned()))])
    }

    #[test]
    fn a_file_gets_its_language_from_its_extension_and_first_line() {
        let table = read(&[]).unwrap();
        for (file, first_line, name) in [
            ("a.c", "", "c"),
            ("a.C", "", "cpp"),
            ("a.CPP", "", "cpp"),
            ("a.py", "import pypy", "python"),
            ("a.py", "#!/usr/bin/env PyPy3", "pypy"),
            ("a.py", "# python2", "python2"),
            ("a.py2", "", "python2"),
        ] {
            assert_eq!(table.of(Path::new(file), first_line).unwrap().name, name);
        }
    }

    #[test]
    fn facts_survive_a_users_settings_and_are_not_among_them() {
        let table = table_with("[language.pypy]\nextensions = 'py'\nrun = 'x {source}'").unwrap();
        let pypy = table.named("pypy").unwrap();
        assert_eq!([pypy.family(), pypy.icpc_code()], ["python", "python3"]);
        assert!(pypy.is_customised && !pypy.build.is_empty());
        assert!(table_with("[facts.c]\nhas_cargo = true").is_err());
        assert!(table_with("[language.c]\nhas_cargo = true").is_err());
    }
}
