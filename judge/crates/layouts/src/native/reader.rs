//! Copies a parsed manifest into a description, checking each key on the way.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

use super::constants;
use super::manifest::{AboutKeys, Entries, Literal, Manifest, Translatable, in_file_order};
use crate::toml_text::{OneOrMany, TomlText};
use judge_base::model::paths::name_of;
use judge_base::model::{Constants, Credit, Description, Error, Faults, Scoring, TimeLimit};

/// The most `[[group]]` blocks that a problem may have, and the most `[[generate]]` blocks.
const MAX_BLOCKS: usize = 10_000;
/// A group with `requires` lists all the cases that it requires, so many could fill the memory.
const MAX_REQUIRING_GROUPS: usize = 1000;

/// Notes each fault and reads on, so that one run reports them all.
pub struct ManifestReader<'a> {
    pub problem: &'a mut Description,
    /// The manifest's folder, to which its paths are relative.
    pub folder: PathBuf,
    pub file: &'a TomlText,
    pub faults: &'a mut Faults,
}

impl ManifestReader<'_> {
    pub fn read(
        manifest: Manifest,
        file: &TomlText,
        problem: &mut Description,
        faults: &mut Faults,
    ) {
        let mut reader = ManifestReader {
            problem,
            folder: file.path.parent().unwrap_or(&file.path).to_owned(),
            file,
            faults,
        };
        reader.read_limits(&manifest);
        reader.read_rest(manifest);
    }

    fn read_limits(&mut self, manifest: &Manifest) {
        let problem = &mut *self.problem;
        if let Some(time) = &manifest.time_limit {
            problem.time_limit = TimeLimit::Fixed(time.0);
        }
        if let Some(size) = &manifest.memory_limit {
            problem.memory_limit = size.0;
        }
        if let Some(size) = &manifest.output_limit {
            problem.output_limit = size.0;
        }
        if let Some(time) = &manifest.tool_time_limit {
            problem.tool_limits.cpu = time.0;
        }
        if let Some(passes) = &manifest.passes {
            problem.passes = self.file.place(passes.span()).states(*passes.get_ref());
        }
    }

    /// The order matters: programs use the constants, groups narrow the input format, and generated
    /// cases keep to the limits of their groups.
    fn read_rest(&mut self, manifest: Manifest) {
        let size_fault = too_many_blocks(&manifest);
        self.faults
            .extend(self.file.version_fault(manifest.version));
        if let Some(title) = manifest.name {
            self.problem.about.titles.extend([(String::new(), title)]);
        }
        self.problem.raw = manifest.raw;
        self.problem.solution_template.signature = manifest.signature.map(Arc::new);
        self.read_constants(&manifest.constants);
        if let Some(keys) = manifest.about {
            self.read_about(keys);
        }
        if let Some(keys) = manifest.grader {
            self.read_grader(keys);
        }
        self.problem.input_file = self.file_name(manifest.input_file, "stdin");
        self.problem.output_file = self.file_name(manifest.output_file, "stdout");
        if let Some(keys) = manifest.interactor.map(Spanned::into_inner) {
            self.problem.interactor = Some(self.tool(&keys.source, keys.protocol));
            self.problem.needs_answer = false;
        }
        if let Some(keys) = manifest.checker {
            self.read_checker(keys.span(), keys.into_inner());
        }
        let format = manifest.input.and_then(|keys| self.read_input(keys));
        if let Some(message) = size_fault {
            return self.faults.push(Error::at(&self.file.path, message));
        }
        if !manifest.group.is_empty() {
            let groups = manifest.group.into_iter();
            let subtasks = groups.map(|keys| self.subtask(keys, format.as_ref()));
            self.problem.scoring = Scoring::Subtasks(subtasks.collect());
        }
        if let Some(objective) = manifest.objective {
            if self.problem.scoring.has_scores() {
                let message = "a problem with an objective has no groups";
                self.fault(objective.span(), message, "remove one or the other");
            }
            self.problem.scoring = Scoring::Heuristic(objective.into_inner());
            self.problem.needs_answer = false;
        }
        self.read_generate_blocks(manifest.generate, format.as_ref());
    }

    /// Notes a fault at these bytes of the manifest.
    pub fn fault(&mut self, span: Range<usize>, message: impl Display, remedy: &str) {
        let error = self.file.error(span, message);
        self.faults.push(error.remedy(remedy));
    }

    /// Notes a fault at some bytes within the value of a string.
    pub fn fault_within(&mut self, string: &Spanned<String>, part: Range<usize>, message: &str) {
        let written = self.file.text.get(string.span()).unwrap_or("");
        if let Some(offset) = written.find(string.get_ref()) {
            let start = string.span().start + offset;
            let span = start + part.start..start + part.end;
            return self.faults.push(self.file.error(span, message));
        }
        // Escapes make the value differ from what is written, so the value itself is quoted.
        let mut fault = Error::at(&self.file.path, message).quoting(string.get_ref(), part);
        let in_file = self.file.error(string.span(), "").quote;
        if let (Some(quote), Some(in_file)) = (&mut fault.quote, in_file) {
            quote.line = in_file.line;
        }
        self.faults.push(fault);
    }

    /// Notes the first of a command's placeholders that name no constant, if there are any.
    pub fn refuse_unknown_constants(&mut self, span: Range<usize>, unknown: &[String]) {
        if let Some(first) = unknown.first() {
            let message = format!("{first} is no constant");
            self.fault(span, message, "define it under [constants]");
        }
    }

    /// The file that the manifest means by a path, which may have been written on Windows.
    pub fn path(&self, written: &str) -> PathBuf {
        self.folder.join(written.replace('\\', "/"))
    }

    fn read_about(&mut self, keys: AboutKeys) {
        if let Some(uuid) = &keys.uuid
            && uuid::Uuid::parse_str(uuid.get_ref()).is_err()
        {
            self.fault(uuid.span(), "this is no UUID", "`uuidgen` makes one");
        }
        let language = keys
            .language
            .and_then(|it| self.language(it.get_ref(), it.span()));
        let about = &mut self.problem.about;
        about.language = language;
        for name in keys.authors.map(OneOrMany::into_vec).unwrap_or_default() {
            let role = "authors".to_owned();
            about.credits.push(Credit { role, name });
        }
        about.sources.extend(keys.source);
        about.license = keys.license;
        about.uuid = keys.uuid.map(Spanned::into_inner);
    }

    fn language(&mut self, name: &str, span: Range<usize>) -> Option<String> {
        let code = self.file.language(name, span);
        code.map_err(|fault| self.faults.push(fault)).ok()
    }

    /// The texts by the codes of their languages. A lone text has the empty key.
    pub fn translations(&mut self, text: Spanned<Translatable>) -> BTreeMap<String, String> {
        let span = text.span();
        match text.into_inner() {
            Translatable::Text(text) => [(String::new(), text)].into(),
            Translatable::ByLanguage(texts) => {
                let coded =
                    |(name, text): (String, _)| Some((self.language(&name, span.clone())?, text));
                texts.into_iter().filter_map(coded).collect()
            }
        }
    }

    /// Each constant may use those above it.
    fn read_constants(&mut self, entries: &Entries<Literal>) {
        let mut constants = Constants::new();
        for (name, value) in in_file_order(entries) {
            if !constants::is_identifier(name.get_ref()) || name.get_ref() == "seed" {
                let message = format!("`{name}` cannot name a constant");
                let remedy = "use letters, digits and _, as in MAX_N; `seed` is taken";
                self.fault(name.span(), message, remedy);
            }
            let is_declared = |word: &str| entries.contains_key(word);
            let evaluated = match value.get_ref() {
                Literal::Integer(number) => Ok(number.to_string()),
                Literal::Decimal(number) => {
                    Ok(constants::decimal(&self.file.text[value.span()], *number))
                }
                // In `YES = "YES"`, the value is a text and does not refer to the constant.
                Literal::Text(text) if text == name.get_ref() => Ok(text.clone()),
                Literal::Text(text) => constants::evaluate(text, &constants, is_declared),
            };
            match evaluated {
                Ok(value) => _ = constants.insert(name.to_string(), value),
                Err(cause) => {
                    let remedy = "use a value such as 100000, \"2*10^5\", 0.001 or \"N-1\"";
                    self.fault(value.span(), cause, remedy);
                }
            }
        }
        self.problem.authoring.constants = Arc::new(constants);
    }

    /// The value of `input_file` or `output_file`, unless it means the standard `stream`.
    fn file_name(&mut self, name: Option<Spanned<String>>, stream: &str) -> Option<String> {
        let name = name?;
        let text = name.get_ref();
        if text.is_empty() || text == stream {
            return None;
        }
        if name_of(Path::new(text)) != *text {
            let message = format!("`{text}` is not a plain file name");
            self.fault(name.span(), message, "leave out the folder");
        }
        Some(name.into_inner())
    }
}

fn too_many_blocks(manifest: &Manifest) -> Option<String> {
    let groups = &manifest.group;
    let requiring = groups.iter().filter(|keys| !keys.requires.is_empty());
    let requiring = requiring.count();
    let counts = [
        (manifest.generate.len(), MAX_BLOCKS, "[[generate]] blocks"),
        (groups.len(), MAX_BLOCKS, "groups"),
        (requiring, MAX_REQUIRING_GROUPS, "groups with `requires`"),
    ];
    let (_, most, what) = counts.into_iter().find(|(count, most, _)| count > most)?;
    Some(format!("a problem may have {most} {what}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_base::model::{Id, Origin};

    #[test]
    fn keys_that_contradict_each_other_are_refused() {
        for (text, complaint) in [
            ("version = 2", "unknown format version 2"),
            (
                "[checker]\nkind = 'exact'\ntolerance = 0.1",
                "apply only to tokens",
            ),
            ("[checker]\nprotocol = 'cms'", "apply only to a program"),
            ("[checker]\nkind = 'program'", "is not named"),
            ("input_file = '../x'", "not a plain file name"),
            ("[about]\nuuid = '1'", "no UUID"),
            ("[constants]\nseed = 1", "cannot name a constant"),
            ("[input]\nformat = 'n:1..m'", "problem.toml:2:"),
            (
                "[[group]]\nname = 'a'\nlimits = { n = 1 }",
                "there is no format",
            ),
            ("[[generate]]\nname = 'a'", "nothing to generate these from"),
        ] {
            let file = TomlText::new("problem.toml".into(), text.to_owned());
            let mut problem = Description::new(Id::new("p"), Origin::default(), Arc::default());
            let mut faults = Faults::new();
            ManifestReader::read(file.parse().unwrap(), &file, &mut problem, &mut faults);
            assert_eq!(faults.len(), 1, "{text}");
            assert!(faults[0].to_string().contains(complaint), "{}", faults[0]);
        }
    }
}
