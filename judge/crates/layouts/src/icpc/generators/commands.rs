//! Turns the commands of `generators.yaml` into programs to run, with BAPCtools' seeds.

use std::path::{Path, PathBuf};

use regex_lite::Regex;
use sha2::{Digest, Sha512};

use super::case::{CaseEntry, SolutionKey};
use crate::icpc::package::IcpcPackage;
use crate::yaml::Yaml;
use judge_base::model::text::substitute;
use judge_base::model::{
    AnswerRecipe, AnswerSource, Description, Generator, GeneratorOutput, Id, Program, Recipe,
    Result,
};

/// Replaces `{name}` in a command. A generator may write `testcase.in` and `testcase.ans`.
const CASE_STEM: &str = "testcase";
const SEED_MODULUS: u64 = 1 << 31;

pub struct CommandResolver<'a> {
    package: &'a IcpcPackage<'a>,
    file: &'a Yaml,
    /// The `generators` key, which lists the files of each generator that has several.
    file_lists: Yaml,
    seed_placeholder: Regex,
}

impl<'a> CommandResolver<'a> {
    pub fn new(package: &'a IcpcPackage<'a>, file: &'a Yaml) -> Result<Self> {
        Ok(Self {
            package,
            file,
            file_lists: file.mapping("generators")?,
            seed_placeholder: Regex::new(r"\{seed(:[0-9]+)?\}").expect("the pattern is fixed"),
        })
    }

    /// A name that starts with `/` is relative to the package, and any other to `generators/`.
    pub fn path(&self, name: &str) -> PathBuf {
        if name.starts_with('/') {
            Id::new(name).path_in(self.package.folder)
        } else {
            self.package.folder.join("generators").join(name)
        }
    }

    pub fn existing_path(&self, case: &Id, name: &str) -> Result<PathBuf> {
        let path = self.path(name);
        if !path.exists() {
            return Err(self.file.error(format!("{case}: there is no `{name}`")));
        }
        Ok(path)
    }

    /// The file with this extension that the entry copies, if there is one.
    pub fn copied_file(&self, entry: &CaseEntry, extension: &str) -> Option<PathBuf> {
        let file = self.path(&format!("{}.{extension}", entry.copy.as_ref()?));
        file.is_file().then_some(file)
    }

    /// The recipe for one file of a case. `written` is the entry's command as the file has it.
    pub fn recipe(
        &self,
        case: &Id,
        entry: &CaseEntry,
        written: &str,
        output: GeneratorOutput,
    ) -> Result<Recipe> {
        let mut command = substitute(written, &self.package.constants);
        if let Some(count) = entry.count {
            command = command.replace("{count}", &count.to_string());
        }
        let words = split_command(&command);
        let Some((name, args)) = words.split_first() else {
            let message = format!("{case}: a quote in its command is not closed");
            return Err(self.file.error(message));
        };
        let first_seed = seed(entry, &command);
        let args_of_try = |retry: u64| {
            let seed = ((first_seed + retry) % SEED_MODULUS).to_string();
            let fill = |arg: &String| self.seed_placeholder.replace_all(arg, &seed).into_owned();
            args.iter().map(fill).collect()
        };
        let generator = Generator {
            program: self.generator(case, name)?,
            args: args_of_try(0),
            retries: (1..entry.inherited.tries).map(args_of_try).collect(),
            asked_by: Some((self.file.path.clone(), written.to_owned())),
            ..Generator::default()
        };
        Ok(Recipe::Program(Box::new(generator), output))
    }

    /// Where a case's answer comes from.
    pub fn answer_recipe(
        &self,
        case: &Id,
        entry: &CaseEntry,
        problem: &Description,
    ) -> Result<AnswerRecipe> {
        let otherwise = if problem.interactor.is_some() || problem.passes.value > 1 {
            AnswerSource::Blank
        } else {
            match &entry.inherited.solution {
                SolutionKey::Absent => AnswerSource::Reference,
                SolutionKey::Null => AnswerSource::GeneratorOnly,
                SolutionKey::Command(command) => {
                    AnswerSource::Program(Box::new(self.solution(case, command, problem)?))
                }
            }
        };
        Ok(AnswerRecipe {
            generator_file: case_file("ans"),
            otherwise,
        })
    }

    fn generator(&self, case: &Id, name: &str) -> Result<Program> {
        let files = self.file_lists.words(name)?.unwrap_or_default();
        let main = files.first().map_or(name, String::as_str);
        let mut program = self.program(&self.existing_path(case, main)?);
        for file in files.iter().skip(1) {
            program.resources.push(self.existing_path(case, file)?);
        }
        Ok(program)
    }

    fn solution(&self, case: &Id, command: &str, problem: &Description) -> Result<Program> {
        let name = command.split_whitespace().next().unwrap_or_default();
        let path = self.existing_path(case, name)?;
        if path.starts_with(self.package.folder.join("submissions")) {
            Ok(problem.solution_at(path))
        } else {
            Ok(self.program(&path))
        }
    }

    fn program(&self, path: &Path) -> Program {
        Program {
            // With BAPCtools' `validation.h`, a program generates only if its path has `generat`.
            seen_from: Some(self.package.folder.to_owned()),
            scripts: true,
            constants: self.package.constants.clone(),
            package_flags: self.package.dialect,
            ..Program::at(path)
        }
    }
}

/// The name under which a generator may write this file of its case.
pub fn case_file(extension: &str) -> String {
    format!("{CASE_STEM}.{extension}")
}

/// Where a generator writes an input. It may write the case's settings too, and those matter only
/// if the case has no settings file to replace them.
pub fn output_for_input(has_settings: bool) -> GeneratorOutput {
    let names = vec![case_file("in")];
    if has_settings {
        GeneratorOutput::FileOrStdout(names)
    } else {
        GeneratorOutput::WithSettings(names, case_file("yaml"))
    }
}

/// Splits a command as a shell would, and fills in `{name}`. An unclosed quote gives no words.
fn split_command(command: &str) -> Vec<String> {
    // To BAPCtools a `#` starts no comment, so it is hidden from the splitter.
    let words = shlex::split(&command.replace('#', "\0")).unwrap_or_default();
    let restore = |word: &String| word.replace('\0', "#").replace("{name}", CASE_STEM);
    words.iter().map(restore).collect()
}

/// The seed that BAPCtools uses: the SHA-512 of the salt, the count and the command, modulo 2^31.
fn seed(entry: &CaseEntry, command: &str) -> u64 {
    let count = match entry.count {
        None | Some(1) => String::new(),
        Some(count) => format!(":{}", i128::from(count) - 1),
    };
    let hash = Sha512::digest(format!("{}{count}{}", entry.inherited.salt, command.trim()));
    hash.iter().fold(0, |rest, byte| {
        (rest << 8 | u64::from(*byte)) % SEED_MODULUS
    })
}
