//! The flags that change how solutions are built and started: `-D`, `--flags`, `--language` and
//! `--env`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use judge_base::model::placeholders::unknown_placeholder;
use judge_base::model::{Error, FileAccess, Problem, Program, Result, UserFlags};
use judge_base::sys::{env, shell};
use judge_layouts::{BuildOverrides, Overrides, with_full_paths};

#[derive(clap::Args)]
#[command(next_help_heading = "Building")]
pub struct BuildFlags {
    /// Define a macro, and set it as an environment variable; may be repeated
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = parse_define)]
    defines: Vec<(String, Option<String>)>,
    /// More flags for the solution's compiler or interpreter
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Use this language for the files that it fits, such as pypy; `judge doctor` lists them
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Give solutions an environment variable, with no new build; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_variable)]
    env: Vec<(String, String)>,
}

pub fn parse_variable(text: &str) -> Result<(String, String), String> {
    match parse_define(text) {
        Ok((name, Some(value))) => Ok((name, value)),
        _ => Err("use a name of letters, digits and `_`, then `=` and its value".to_owned()),
    }
}

/// The flags that give a solution these variables.
pub fn variable_flags(variables: &BTreeMap<String, String>) -> impl Iterator<Item = String> {
    variables
        .iter()
        .map(|(name, value)| format!("--env={name}={value}"))
}

fn parse_define(text: &str) -> Result<(String, Option<String>), String> {
    let (name, value) = text
        .split_once('=')
        .map_or((text, None), |(name, value)| (name, Some(value.to_owned())));
    let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_name {
        return Err("use a name of letters, digits and `_`, as in -DLOCAL".to_owned());
    }
    Ok((name.to_owned(), value))
}

impl BuildFlags {
    pub fn overrides(&self) -> Result<BuildOverrides> {
        let words = shell::split(&self.flags.join(" "))
            .ok_or_else(|| Error::new("--flags: a quote is not closed"))?;
        let values = self.defines.iter().flat_map(|(_, value)| value);
        let mut texts = words.iter().chain(values);
        if let Some(complaint) = texts.find_map(|text| unknown_placeholder(text)) {
            return Err(Error::new(format!("-D or --flags: {complaint}")));
        }
        let flags = UserFlags {
            defines: self.defines.clone(),
            words: with_full_paths(words, &env::working_folder()?),
            variables: self.env.iter().cloned().collect(),
            keeps_symbols: false,
        };
        Ok(BuildOverrides {
            flags: Arc::new(flags),
            language: self.language.clone(),
        })
    }

    /// These flags as a command's only overrides.
    pub fn as_only_overrides(&self) -> Result<Overrides> {
        Ok(Overrides {
            build: self.overrides()?,
            ..Overrides::default()
        })
    }

    /// The user's own solution to the problem, built with these flags.
    pub fn program_at(&self, file: PathBuf, problem: &Problem) -> Result<Program> {
        let (overrides, mut program) = (self.overrides()?, as_own_solution(file, problem));
        if !overrides.apply_to(&mut program, problem.languages())? {
            return Err(overrides.wrong_language_error(&program.path));
        }
        Ok(program)
    }

    /// The flags `--env`, as another command must repeat them.
    pub fn env_flags(&self) -> Vec<String> {
        variable_flags(&self.env.iter().cloned().collect()).collect()
    }

    /// These flags, as a rerun command must repeat them. `--env` is left out, since under `--sweep`
    /// each solution has its own variables.
    pub fn rerun_flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        for (name, value) in &self.defines {
            flags.push(match value {
                Some(value) => format!("-D{name}={value}"),
                None => format!("-D{name}"),
            });
        }
        flags.extend(self.flags.iter().map(|text| format!("--flags={text}")));
        if let Some(name) = &self.language {
            flags.push(format!("--language={name}"));
        }
        flags
    }
}

/// A file that the user names, as a solution. Unlike a submission, it may use any of the user's
/// files.
pub fn as_own_solution(file: PathBuf, problem: &Problem) -> Program {
    Program {
        file_access: FileAccess::Any,
        ..problem.description().solution_at(file)
    }
}
